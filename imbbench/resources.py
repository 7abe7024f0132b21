"""Where the bundled configs and datasets are."""

from pathlib import Path

_PACKAGE = Path(__file__).parent
# A wheel carries them inside the package; a checkout has them at its top level.
_ROOT = _PACKAGE / "bundled" if (_PACKAGE / "bundled").is_dir() else _PACKAGE.parent

CONFIGS = _ROOT / "configs"
PUBLISHED = CONFIGS / "published"
DATASETS = _ROOT / "datasets"

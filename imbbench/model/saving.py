"""Saves a fitted model with skops, and loads one without running code that its user has not trusted."""

import json
import warnings
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from os import PathLike
from pathlib import Path
from typing import Any

import sklearn
import skops.io
from sklearn.exceptions import InconsistentVersionWarning

import imbbench.model
from imbbench import own_code
from imbbench.errors import InputError
from imbbench.methods.saved_types import SAVED_TYPES
from imbbench.model import Model
from imbbench.output_file import Output
from imbbench.terms import listed

FORMAT_VERSION = 1
ABOUT = "imbbench.json"
"""A member of the skops archive that skops itself ignores. It can be read when the model cannot."""

_TRUSTED = SAVED_TYPES | {
    *(f"imbbench.model.{name}" for name in imbbench.model.__all__),
    "sklearn.calibration._CalibratedClassifier",
    "sklearn.calibration._SigmoidCalibration",
}
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, KeyError, ValueError, TypeError, NotImplementedError)


def dump_model(model: Model, about: dict[str, Any], sources: own_code.Sources) -> bytes:
    """`about` needs `versions` and `refit`, the command that makes the model again.

    `sources` are the user's modules that the model's classes come from. They are saved as text.
    """
    code = {name: vars(source) | {"code": source.code.decode("latin-1")} for name, source in sources.items()}
    archive = BytesIO(skops.io.dumps(model, compression=zipfile.ZIP_DEFLATED, compresslevel=1))
    with zipfile.ZipFile(archive, "a") as members:
        members.writestr(
            ABOUT, json.dumps({"format_version": FORMAT_VERSION} | about | {"code": code}, indent=1)
        )
    return archive.getvalue()


def is_model_file(path: Path) -> bool:
    try:
        with zipfile.ZipFile(path) as members:
            return ABOUT in members.namelist()
    except zipfile.BadZipFile:
        return False


MODEL_FILE = Output("model", is_model_file)


def read_about(path: Path) -> dict[str, Any]:
    try:
        with zipfile.ZipFile(path) as members:
            about = json.loads(members.read(ABOUT))
        is_newer = about["format_version"] > FORMAT_VERSION
        if not is_newer and not (isinstance(about["refit"], str) and about["versions"]["scikit-learn"]):
            raise ValueError
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}. Give the file that `imbbench fit` wrote.") from None
    except _DAMAGE:
        raise InputError(
            f"{path}: this is no imbbench model, or it is damaged. `imbbench fit` writes one."
        ) from None
    if is_newer:
        raise InputError(f"{path}: the model was saved by a newer imbbench. Upgrade imbbench.")
    return about


def load_model(path: str | PathLike[str], *, trust: bool = False) -> Model:
    """Open a model that `imbbench fit` saved.

    Parameters
    ----------
    path : str or path
        The model's file.
    trust : bool, default=False
        Whether to open a model that holds classes other than those of imbbench's own methods. That runs code
        from the file, so trust it only as you would a script from the same person.

    Returns
    -------
    model : Model
        A fitted scikit-learn classifier. Its `about_` holds the config, the data's hash and library versions.
    """
    with opened_model(Path(path), trust) as model:
        return model


@contextmanager
def opened_model(path: Path, trust: bool) -> Iterator[Model]:
    """Within the block, `import` also serves the user's modules that were saved with the model."""
    about = read_about(path)
    refit, saved_with = f"Fit it again with: {about['refit']}", about["versions"]["scikit-learn"]
    if saved_with != sklearn.__version__:
        warnings.warn(
            f"{path} was fitted with scikit-learn {saved_with}, and this is {sklearn.__version__}, so its scores "
            f"may be wrong. {refit}",
            stacklevel=4,
        )
    try:
        yield _loaded(path, about, trust, refit)
    finally:
        own_code.activate({})


def _loaded(path: Path, about: dict[str, Any], trust: bool, refit: str) -> Model:
    try:
        needed = skops.io.get_untrusted_types(file=path)
        if (foreign := sorted(set(needed) - _TRUSTED)) and not trust:
            raise InputError(
                f"{path}: the model holds {listed(foreign)}, which is not part of imbbench's methods, so opening it "
                "runs that code. If you trust whoever made the file, add --trust, or trust=True in Python."
            )
        if trust:
            saved = about.pop("code").items()
            own_code.activate(
                {
                    name: own_code.Source(**each | {"code": each["code"].encode("latin-1")})
                    for name, each in saved
                }
            )
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", InconsistentVersionWarning)  # Said above, once.
            model = skops.io.load(path, trusted=needed)
        if not (isinstance(model, Model) and hasattr(model, "schema_")):
            raise ValueError("it holds no fitted model")
    except InputError:
        raise
    except ModuleNotFoundError as error:
        raise InputError(f"{path}: the model needs the library {error.name}. Install it.") from None
    except Exception as error:
        raise InputError(f"{path}: the model cannot be opened ({str(error)[:200]}). {refit}") from None
    model.about_ = {key: value for key, value in about.items() if key != "code"}
    return model

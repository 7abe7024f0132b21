"""What `imbbench plot` writes and says."""

import warnings

import pytest

from imbbench.analysis.figures import KINDS, style
from imbbench.errors import InputError
from tests.analysis.drawing import stored
from tests.analysis.stored import store, store_means


def test_a_figure_that_could_show_nothing_says_why_only_when_asked_for(user):
    store_means(user, {"a": [0.7, 0.8], "b": [0.6, 0.7]})
    assert user("plot", "results", "--format=svg").stdout.split() == ["results/e/figures/means.svg"]
    for kind in KINDS.keys() - {"means"}:
        assert f"Not drawn ({kind}): " in user.refused("plot", "results", "--figure", kind)
    assert "needs 3 datasets" in user.refused("plot", "results", "--figure=gain", "--control=a")
    assert "no method or resampler" in user.refused("plot", "results", "--control=c")


@pytest.mark.parametrize(("form", "start"), [("png", b"\x89PNG"), ("svg", b"<?xml"), ("pdf", b"%PDF")])
def test_a_figure_replaces_only_one_that_imbbench_drew(tmp_path, form, start):
    figure, _ = style.panels("", 1, 1, 1)
    for _ in range(2):
        style.write(figure, path := tmp_path / f"a.{form}")
    assert path.read_bytes().startswith(start)
    figure.savefig(path)
    with pytest.raises(InputError, match="left as it is"):
        style.write(figure, path)
    style.write(figure, path, in_own_folder=True)


def test_a_label_steers_no_file_and_a_missing_glyph_is_one_note(user):
    store(user, {("../../up", "in-fold", "none", label): [0.5, 0.6] for label in ("\U00013000 $x", "../b")})
    done = user("plot", "results", "--format=svg")
    assert done.stderr.count("drawn as boxes") == 1
    assert [path.relative_to(stored(user)).as_posix() for path in user.folder.rglob("*.svg")] == [
        "figures/means.svg"
    ]
    said = []
    with style.styled(said.append):
        warnings.warn("Glyph 77824 (\\N{EGYPTIAN HIEROGLYPH A001}) missing from current font.", stacklevel=1)
    assert len(said) == 1

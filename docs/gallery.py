"""Draws the pictures of figures.md into docs/gallery/: `python -m docs.gallery`."""

import io
import tempfile
import warnings
from collections.abc import Iterator
from contextlib import redirect_stderr
from functools import cache, partial
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.figure import Figure

import imbbench
from imbbench.analysis.audit.verdicts import audits_of
from imbbench.analysis.figures import KINDS, style
from imbbench.analysis.figures.request import Request
from imbbench.analysis.figures.resampling import before_and_after, surplus
from imbbench.analysis.figures.rows import Rows
from imbbench.analysis.stats.scores import Scores
from imbbench.methods import MethodNote
from imbbench.methods.registry import NO_RESAMPLER, RESAMPLERS
from imbbench.model import Recipe
from imbbench.results.read import read_results

DOCS = Path(__file__).parent
_ABLATED = {"name": "knn", "ablate": {"one-neighbour": {"n_neighbors": 1}, "manhattan": {"p": 1}}}
_SWEPT = {"name": "tree", "sweep": {"max_depth": [1, 3, 9], "min_samples_leaf": [1, 5, 25]}}
_SMALL_RUNS: dict[str, dict[str, Any]] = {
    "example": {
        "resamplers": ["none", "smote", "rus"],
        "classifiers": ["logistic"],
        "methods": [{"classifier": _ABLATED}, {"classifier": _SWEPT}],
    },
    "noise": {"classifiers": ["logistic", "knn", "tree"], "vary": {"label_noise": [0, 0.1, 0.2, 0.3]}},
}
_LOGISTIC = {"only_methods": ["logistic", "smote + logistic", "rus + logistic"]}
# For each kind of figure: its experiment, and what it is asked to show.
_EXAMPLES: dict[str, tuple[str, dict[str, Any]]] = {
    **dict.fromkeys(
        ("roc", "pr", "calibration", "threshold", "confusion", "resampling"), ("example", _LOGISTIC)
    ),
    **dict.fromkeys(("means", "time", "ranks"), ("leaderboard-multi-class", {})),
    **dict.fromkeys(("leak", "published", "clustering"), ("ecfcm", {"only_datasets": ["glass2"]})),
    "levels": ("noise", {}),
    "ablation": ("example", {}),
    "heat-map": ("example", {}),
    "gain": ("akmeans", {"control": "akmeans"}),
    "sweep": ("akmeans-alpha", {}),
    "bins": ("akmeans-alpha", {}),
    "runs": ("enwsvm", {"only_datasets": ["bupa", "pima"]}),
    "svm-errors": ("enwsvm-random", {}),
    "decision-graph": ("dpcr-elm-rates", {}),
}


def sampler_figures() -> Iterator[tuple[str, Figure]]:
    """On two overlapping classes. The rare one has two clusters and a few stray rows."""
    random = np.random.default_rng(0)
    clusters = [((0, 0), 1.1, 260), ((2.2, 1.2), 0.5, 26), ((-1.2, 2.4), 0.3, 10), ((0, 0), 1.2, 4)]
    X = np.vstack([random.normal(centre, spread, (count, 2)) for centre, spread, count in clusters])
    y = np.repeat([0, 1], [260, 40])

    @cache
    def resampled(name: str) -> Rows:
        method = RESAMPLERS[name]
        sampler = Recipe(method.public_path, dict(method.preset)).build(seed=0)
        with warnings.catch_warnings(action="ignore", category=MethodNote):
            return Rows(*sampler.fit_resample(X, y))

    # The others change nothing that could be seen, or need nominal columns.
    removes = {
        name: surplus(Rows(X, y), resampled(name)).any()
        for name, method in RESAMPLERS.items()
        if name not in (NO_RESAMPLER, "shuffle") and not (method.categories or method.nominal_parameter)
    }
    for stem, wanted in (("samplers-that-add", False), ("samplers-that-remove", True)):
        samplers = {name: partial(resampled, name) for name in removes if removes[name] == wanted}
        yield stem, before_and_after("", "Two made-up classes", ["common", "rare"], Rows(X, y), samplers)


def kind_figures(scratch: Path) -> Iterator[tuple[str, Figure]]:
    @cache
    def scores(name: str) -> Scores:
        if name not in _SMALL_RUNS:
            return Scores.of(read_results(DOCS.parent / "results" / name))
        config = {"name": name, "datasets": ["ecoli3"], "metrics": ["auc", "gmean"]} | _SMALL_RUNS[name]
        with redirect_stderr(io.StringIO()):
            imbbench.benchmark(config, out=scratch, jobs=1)
        return Scores.of(read_results(scratch / name))

    for kind, draw in KINDS.items():
        name, asked = _EXAMPLES[kind]
        audits = audits_of([scores(name).results]) if kind == "published" else []
        yield kind, next(draw(Request(scores(name), audits, **asked)))


def main() -> None:
    (folder := DOCS / "gallery").mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch, style.styled(print):
        for stem, figure in (*sampler_figures(), *kind_figures(Path(scratch))):
            style.save(figure, folder / f"{stem}.png", "png", dpi=110)


if __name__ == "__main__":
    main()

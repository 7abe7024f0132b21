"""Figures. A kind that has nothing to show for an experiment raises `Unsuited`, with the reason."""

from collections.abc import Callable, Iterator, Sequence

from matplotlib.figure import Figure

from imbbench.analysis.figures import (
    comparisons,
    curves,
    gain,
    grids,
    illustrations,
    resampling,
    scores,
    series,
    speed,
    style,
)
from imbbench.analysis.figures.request import CannotDraw, Request, Unsuited
from imbbench.analysis.views.caveats import partial_notice

KINDS: dict[str, Callable[[Request], Iterator[Figure]]] = {
    "leak": scores.leak,
    "published": scores.published,
    "means": scores.means,
    "ranks": comparisons.ranks,
    "time": speed.time,
    "sweep": series.sweeps,
    "levels": series.levels,
    "ablation": series.ablation,
    "heat-map": grids.heat_maps,
    "gain": gain.gain,
    "runs": series.runs,
    "roc": curves.roc,
    "pr": curves.precision_recall,
    "calibration": curves.calibration,
    "threshold": curves.threshold,
    "confusion": grids.confusion,
    "resampling": resampling.resampling,
    "clustering": illustrations.clustering,
    "svm-errors": illustrations.svm_errors,
    "bins": illustrations.bins,
    "decision-graph": illustrations.decision_graph,
}


def draw(
    request: Request, kinds: Sequence[str], say: Callable[[str], None], explain_unsuited: bool = False
) -> Iterator[Figure]:
    """A figure's label is its file's stem. Save each before asking for the next, while the style holds."""
    kinds_by_reason: dict[str, list[str]] = {}
    font_notes: set[str] = set()
    for kind in kinds:
        try:
            with style.styled(font_notes.add):
                for number, figure in enumerate(KINDS[kind](request), 1):
                    figure.set_label(figure.get_label() or (f"{kind}-{number}" if number > 1 else kind))
                    if partial_notice(request.results):
                        figure.suptitle(f"PARTIAL RESULT. {figure.get_suptitle()}")
                    yield figure
        except CannotDraw as reason:
            if explain_unsuited or not isinstance(reason, Unsuited):
                kinds_by_reason.setdefault(str(reason), []).append(kind)
    for note in font_notes:
        say(note)
    for text, undrawn in kinds_by_reason.items():
        say(f"Not drawn ({', '.join(undrawn)}): {text}")

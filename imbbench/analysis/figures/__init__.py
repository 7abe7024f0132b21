"""Figures. Each kind draws nothing for an experiment that it does not apply to."""

from collections.abc import Callable, Iterator, Sequence

from imbbench.analysis.caveats import partial_notice
from imbbench.analysis.figures import critical_difference, curves, illustrations, published, scores, style
from imbbench.analysis.figures.request import CannotDraw, Drawn, Request

KINDS: dict[str, Callable[[Request], Iterator[Drawn]]] = {
    "leak": scores.leak,
    "published": published.published,
    "means": scores.means,
    "ranks": critical_difference.ranks,
    "sweep": scores.sweeps,
    "runs": scores.runs,
    "roc": curves.roc,
    "pr": curves.precision_recall,
    "calibration": curves.calibration,
    "clustering": illustrations.clustering,
    "svm-errors": illustrations.svm_errors,
    "bins": illustrations.bins,
    "decision-graph": illustrations.decision_graph,
}


def draw(request: Request, kinds: Sequence[str], skipped: Callable[[str], None]) -> Iterator[Drawn]:
    """Save each figure before asking for the next, while the style still applies."""
    kinds_by_reason: dict[str, list[str]] = {}
    font_notes: set[str] = set()
    for kind in kinds or KINDS:
        try:
            with style.styled(font_notes.add):
                for stem, figure in KINDS[kind](request):
                    if partial_notice(request.results):
                        figure.suptitle(f"PARTIAL RESULT. {figure.get_suptitle()}")
                    yield stem, figure
        except CannotDraw as reason:
            kinds_by_reason.setdefault(str(reason), []).append(kind)
    for note in font_notes:
        skipped(note)
    for text, undrawn in kinds_by_reason.items():
        skipped(f"Not drawn: {', '.join(undrawn)}: {text}")

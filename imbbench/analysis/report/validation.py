"""The page on a saved model: the verdict, and then its scores, curves, thresholds and columns."""

from collections.abc import Callable
from pathlib import Path

from imbbench.analysis.document import Block, Bullets, Figure, Item, Paragraph
from imbbench.analysis.figures import style
from imbbench.analysis.figures.validation import curves, intervals
from imbbench.analysis.report.page import SCREEN_DPI, Part, Section, rendered
from imbbench.analysis.stats.columns import study_columns
from imbbench.analysis.stats.validation import Validation
from imbbench.analysis.views import validation as view
from imbbench.terms import counted

_INCHES = 4.6


def validation_page(checked: Validation, say: Callable[[str], None]) -> str:
    with style.styled(say, _INCHES):
        chart, pictures = (
            [Figure(each.get_suptitle(), style.content(each, "png", SCREEN_DPI)) for each in draw(checked)]
            for draw in (intervals, curves)
        )
    falls, shifted = study_columns(checked.rows, view.main_metric(checked))
    thresholds: list[Block] = []
    if checked.is_binary and checked.rows.predictions.score is not None:
        luck = "If you choose a threshold from this table, expect it to do a little worse on the next rows."
        thresholds = [view.thresholds_table(checked), Paragraph(luck)]
    about, source, notes = checked.model.about_, checked.rows.scoring.source, checked.rows.notes
    if "method" in about:
        rows = counted(about["rows"], "row")
        notes = [f"The model is {about['method']}, fitted on {rows} of {about['dataset']}.", *notes]
    parts = [
        Part("Scores", view.score_tables(checked), True),
        Part("Curves", pictures, True, is_grid=True),
        Part("Thresholds", thresholds, True),
        Part("The columns that the model leans on", view.importance_blocks(checked, falls), True),
        Part("The columns that have shifted since training", view.shift_blocks(checked, shifted), True),
        Part("Notes", [Bullets("", list(map(Item, notes)))] if notes else [], True),
    ]
    answer = [*(Paragraph(text, is_caution=True) for text in view.cautions(checked)), *view.verdict(checked)]
    name = source.name if isinstance(source, Path) else "New rows"
    return rendered([Section(name, view.QUESTION, answer, chart, parts, [])], view.definitions(checked))

"""What a comparison gives up to end within `--minutes`."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from imbbench import terms
from imbbench.execution.estimate import duration

_FEWEST_FOLDS = 3
_FEWEST_ROWS, _FEWEST_MINORITY_ROWS = 2000, 100
_ROWS_KEPT_PER_STEP = 0.7
# The estimate can be too low, so a plan does not fill its budget.
_SHARE_OF_BUDGET = 0.8


class Scope(NamedTuple):
    """How much a comparison does."""

    learners: tuple[str, ...]
    folds: int
    repeats: int
    rows: int


def _smaller_scopes(whole: Scope, minority: int) -> Iterator[Scope]:
    """From the one that loses least. The first two learners are worth more than all the rows."""
    fewest_folds = min(whole.folds, _FEWEST_FOLDS)
    fewest_rows = max(_FEWEST_ROWS, _FEWEST_MINORITY_ROWS * whole.rows / minority)
    yield from (whole._replace(repeats=repeats) for repeats in range(whole.repeats, 1, -1))
    for count in range(len(whole.learners), 0, -1):
        learners, rows = whole.learners[:count], whole.rows
        yield Scope(learners, whole.folds, 1, rows)
        yield Scope(learners, fewest_folds, 1, rows)
        while count <= 2 and (rows := int(float(f"{rows * _ROWS_KEPT_PER_STEP:.2g}"))) >= fewest_rows:
            yield Scope(learners, fewest_folds, 1, rows)


def fit_budget(
    whole: Scope, minority: int, minutes: float, seconds_of: Callable[[Scope], float]
) -> tuple[Scope, str]:
    """The first scope that fits or else the quickest, and sentences that say what was given up."""
    scopes, allowed = list(_smaller_scopes(whole, minority)), 60 * minutes
    scope = next((each for each in scopes if seconds_of(each) <= _SHARE_OF_BUDGET * allowed), None)
    scope = scope or min(scopes, key=seconds_of)
    sentences = []
    if losses := _losses(whole, scope):
        sentences.append(
            f"To save time (--minutes {minutes:g}), the comparison {terms.joined(losses)}. "
            f"In full it would take about {duration(seconds_of(whole))}."
        )
    if seconds_of(scope) > allowed:
        sentences.append(f"No sound comparison fits in --minutes {minutes:g}, so this is the quickest one.")
    return scope, " ".join(sentences)


def _losses(whole: Scope, scope: Scope) -> list[str]:
    losses = []
    if scope.repeats < whole.repeats:
        losses.append(f"uses {terms.counted(scope.repeats, 'repeat')} in place of {whole.repeats}")
    if scope.folds < whole.folds:
        losses.append(f"uses {scope.folds} folds in place of {whole.folds}")
    if dropped := whole.learners[len(scope.learners) :]:
        losses.append(f"leaves out {terms.joined(dropped)}")
    if scope.rows < whole.rows:
        losses.append(f"measures on {scope.rows:,} of the {whole.rows:,} rows")
    return losses

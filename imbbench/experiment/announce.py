"""What a run tells its user before it starts."""

from collections import defaultdict
from collections.abc import Iterator

from imbbench import terms
from imbbench.experiment.plan import Plan
from imbbench.terms import counted


def data_announcements(plan: Plan) -> Iterator[str]:
    for dataset in plan.datasets:
        positives, rows = int(dataset.matrix.y.sum()), len(dataset.matrix.y)
        target = f"target '{dataset.target}', " if dataset.target else ""
        yield (
            f"{dataset.name}: {target}positive class '{dataset.positive}' ({counted(positives, 'row')}), "
            f"{rows - positives:,} negative, {counted(dataset.matrix.X.shape[1], 'feature')}."
        )
        yield from (f"  note: {note}" for note in dataset.notes)
        yield from (f"  warning: {warning}" for warning in dataset.warnings)


def announcements(plan: Plan) -> Iterator[str]:
    yield from data_announcements(plan)
    infeasible: dict[tuple[str, str], int] = defaultdict(int)
    for cell in plan.cells:
        if cell.obstacle:
            infeasible[cell.dataset.name, cell.obstacle] += 1
    for (name, obstacle), cells in infeasible.items():
        yield f"infeasible: {name}, {counted(cells, 'cell')}: {obstacle}"
    if any(cell.protocol == terms.BEFORE_SPLIT for cell in plan.cells):
        yield f"warning: {terms.LEAK_NOTICE}"
    feasible = [cell for cell in plan.cells if not cell.obstacle]
    fits, inner = (
        sum(cell.n_folds for cell in feasible),
        sum(cell.n_folds * cell.inner_fits for cell in feasible),
    )
    inside = f", and {inner:,} more on inner folds" if inner else ""
    yield (
        f"{plan.config.name}: {counted(len(plan.datasets), 'dataset')} × {counted(len(plan.methods), 'method')}: "
        f"{counted(len(plan.cells), 'cell')}, {counted(fits, 'fit')}{inside}."
    )

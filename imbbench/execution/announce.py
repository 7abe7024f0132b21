"""What a run tells its user before it starts."""

from collections import Counter
from collections.abc import Iterator

from imbbench import terms
from imbbench.data.labels import with_counts
from imbbench.execution.plan import Plan
from imbbench.execution.planned_dataset import PlannedDataset
from imbbench.terms import counted

# More bundled datasets than this are announced in one line. A user's own always get a line each.
_FEW_BUNDLED = 8


def data_announcements(plan: Plan) -> Iterator[str]:
    datasets = {dataset.family: dataset for dataset in plan.datasets}
    bundled = [name for name, dataset in datasets.items() if dataset.bundled]
    in_one_line = bundled if len(bundled) > _FEW_BUNDLED else []
    if in_one_line:
        yield f"{len(bundled)} datasets: {terms.listed(bundled)}. `imbbench datasets` describes them."
    for name, dataset in datasets.items():
        if name not in in_one_line:
            target = f"target '{dataset.target}', " if dataset.target else ""
            yield f"{name}: {target}{_classes(dataset)}, {counted(dataset.features, 'feature')}."
    notes = [(name, text) for name, dataset in datasets.items() for text in dataset.notes]
    warnings = [(name, text) for name, dataset in datasets.items() for text in dataset.warnings]
    for kind, messages in (("note", notes), ("warning", warnings)):
        lines = terms.grouped(messages) if len(datasets) > 1 else (text for _, text in messages)
        yield from (f"  {kind}: {line}" for line in lines)


def _classes(dataset: PlannedDataset) -> str:
    sizes = dataset.class_sizes
    if len(sizes) > 2:
        return f"{len(sizes)} classes, {with_counts(dict(zip(dataset.classes, sizes, strict=True)))}"
    return f"positive class '{dataset.classes[1]}' ({counted(sizes[1], 'row')}), {sizes[0]:,} negative"


def _decomposed(plan: Plan) -> Iterator[str]:
    asked = {spec.label for _, spec in plan.methods if spec.step and spec.step.decompose}
    needed = (cell.classifier.label for cell in plan.cells if cell.fit(0).classifier.decompose)
    if labels := [label for label in dict.fromkeys(needed) if label not in asked]:
        yield (
            f"note: These take two classes only, so on more they run once for each pair of classes, as with "
            f"`decompose: ovo`: {terms.listed(labels, 10)}."
        )


def announcements(plan: Plan) -> Iterator[str]:
    yield from data_announcements(plan)
    yield from _decomposed(plan)
    infeasible = Counter(
        (cell.dataset.name, cell.why_infeasible) for cell in plan.cells if cell.why_infeasible
    )
    messages = ((name, f"{counted(cells, 'cell')}: {reason}") for (name, reason), cells in infeasible.items())
    yield from (f"infeasible: {line}" for line in terms.grouped(messages))
    if any(cell.protocol == terms.BEFORE_SPLIT for cell in plan.cells):
        yield f"warning: {terms.LEAK_NOTICE}"
    feasible = [cell for cell in plan.cells if not cell.why_infeasible]
    fits = sum(cell.n_folds for cell in feasible)
    inner = sum(cell.n_folds * cell.inner_fits for cell in feasible)
    n_datasets = len({dataset.family for dataset in plan.datasets})
    levels = f" × {counted(len(plan.datasets) // n_datasets, 'level')}" if plan.config.vary else ""
    inside = f", and {inner:,} more on inner folds" if inner else ""
    yield (
        f"{plan.config.name}: {counted(n_datasets, 'dataset')}{levels} × {counted(len(plan.methods), 'method')}: "
        f"{counted(len(plan.cells), 'cell')}, {counted(fits, 'fit')}{inside}."
    )

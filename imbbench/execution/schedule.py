"""Which tasks are left, longest first. They are made one at a time, so memory does not grow with their number."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain, product

from imbbench import terms
from imbbench.config.spec import Spec
from imbbench.execution.cache import Cache
from imbbench.execution.estimate import Estimate
from imbbench.execution.plan import Cell, Plan
from imbbench.execution.task import Task
from imbbench.execution.workload import Workload


class Schedule:
    def __init__(self, plan: Plan, cache: Cache | None = None) -> None:
        """Without a cache, every fit is still to do."""
        self._cache = cache
        groups: dict[tuple[str, str, str], list[Cell]] = defaultdict(list)
        left: dict[str, int] = {}
        for cell in plan.cells:
            # Cells that differ only in their labels share a key, and are computed once.
            if cell.why_infeasible or cell.key in left:
                continue
            done = self._done(cell)
            left[cell.key] = sum(fold not in done for fold in cell.folds())
            if left[cell.key]:
                groups[cell.dataset.key, cell.protocol, cell.resampler.digest].append(cell)
        self.n_fits, self.estimate = sum(left.values()), Estimate()
        self.seconds: dict[str, float] = {}
        """The likely time of one fit of each unfinished cell, by key."""
        design, workloads = plan.settings.design, {}
        for dataset in plan.datasets:
            splits = design.scheme, dataset.repeats, dataset.split == "test-file"
            workloads[dataset.key] = Workload.of(dataset.problem, design.preparation, *splits)
            self.estimate.add_reading(dataset.problem.data.X.size)
        self._groups = []
        for (key, protocol, _), cells in groups.items():
            cells = [cells[position] for position in sharing_order([cell.classifier for cell in cells])]
            keys, classifiers = [cell.key for cell in cells], [cell.classifier for cell in cells]
            seconds = self.estimate.add_fits(
                workloads[key], protocol, cells[0].resampler, classifiers, [left[each] for each in keys]
            )
            self.seconds.update(zip(keys, seconds, strict=True))
            self._groups.append(cells)

    def _done(self, cell: Cell) -> set[tuple[int, int]]:
        return self._cache.done(cell.key) if self._cache else set()

    def tasks(self, split_by_split: bool = False) -> Iterator[Task]:
        """A run that may be stopped goes split by split, so that its methods have splits in common."""
        groups = sorted(self._groups, key=self._task_seconds, reverse=not split_by_split)
        tasks = chain.from_iterable(map(self._tasks_of, groups))
        return (
            iter(sorted(tasks, key=lambda task: (task.repeat, task.fits[0].fold)))
            if split_by_split
            else tasks
        )

    def _tasks_of(self, cells: list[Cell]) -> Iterator[Task]:
        first, done = cells[0], {cell.key: self._done(cell) for cell in cells}
        for repeat, folds in product(range(first.dataset.repeats), _folds_by_task(first)):
            wanted = product(folds, cells)
            if fits := tuple(cell.fit(fold) for fold, cell in wanted if (repeat, fold) not in done[cell.key]):
                yield Task(first.dataset.key, first.protocol, repeat, first.resampler.step, fits)

    def _task_seconds(self, cells: list[Cell]) -> float:
        return len(_folds_by_task(cells[0])[0]) * sum(self.seconds[cell.key] for cell in cells)


def _folds_by_task(cell: Cell) -> list[list[int]]:
    folds = list(range(cell.dataset.folds))
    return [folds] if cell.protocol == terms.BEFORE_SPLIT else [[fold] for fold in folds]


def sharing_order(classifiers: Sequence[Spec]) -> list[int]:
    """Their positions, with those that differ only in threshold or calibration in a row, so that they share a fit."""
    positions: dict[str, list[int]] = defaultdict(list)
    for position, classifier in enumerate(classifiers):
        positions[repr(classifier.step)].append(position)
    return [position for alike in positions.values() for position in alike]

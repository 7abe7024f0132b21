"""A run's likely time and memory, and the number of workers that fit in memory. Nothing is fitted here."""

import math
import timeit
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from joblib import cpu_count

from imbbench import terms
from imbbench.config.spec import Spec
from imbbench.evaluation import bootstrap
from imbbench.execution.workload import Workload
from imbbench.methods.cost import UNMEASURED
from imbbench.model import Recipe
from imbbench.results.experiment import Pair

# The main process starts, reads the data and derives each fit's metrics. No worker shares that.
_START_SECONDS, _READING_SECONDS_PER_CELL = 1.5, 3e-7
_METRICS_SECONDS, _METRICS_SECONDS_PER_ROW = 0.0005, 1.2e-7
_PRINTING_SECONDS, _BUSY_SLOWNESS = 0.5, 3
_MAIN_BYTES, _WORKER_BYTES, _COPIES_WHILE_READING = 190e6, 40e6, 3
_PROBE_SECONDS = 0.00011
"""What the probe took on the machine where the methods' costs were measured."""
_DOUBLINGS_OF_NOISE = 0.75
_NEVER_SHORT_BYTES = 200e6
_LONG_FIT_SECONDS = 60
_STEEP_ROW_POWER = 1.5


@cache
def machine_slowness() -> float:
    """1 for the machine where the costs were measured. It is a power of two, so that noise seldom changes a plan."""
    probe = min(timeit.repeat(lambda: sum(i * i % 7 for i in range(2000)), number=1, repeat=30))
    doublings = math.log2(probe / _PROBE_SECONDS)
    return 1.0 if abs(doublings) < _DOUBLINGS_OF_NOISE else 2.0 ** round(doublings)


def available_bytes() -> float:
    """The free memory, within a Linux container's limit, of which psutil knows nothing."""
    import psutil

    available = float(psutil.virtual_memory().available)
    with suppress(OSError, ValueError):  # No such file, or the word "max".
        limit = int(Path("/sys/fs/cgroup/memory.max").read_text())
        return min(available, limit - psutil.Process().memory_info().rss)
    return available


@dataclass
class Estimate:
    """Adds up the fits that are to be done."""

    fit_seconds: float = 0
    """The sum over all fits, on one core of this machine."""
    _main_seconds: float = _START_SECONDS
    _scoring_seconds: float = 0
    _longest_task: float = 0
    _n_tasks: int = 0
    _longest_fit: tuple[float, str] = (0, "")
    """Its seconds, and what to say of it."""
    _data_bytes: float = 0
    _fit_bytes: float = 0
    _refusals: dict[str, str] = field(default_factory=dict)
    _guessed: dict[str, None] = field(default_factory=dict)

    def add_reading(self, cells: int) -> None:
        self._data_bytes += 8 * cells
        self._main_seconds += _READING_SECONDS_PER_CELL * cells

    def add_fits(
        self, work: Workload, protocol: str, resampler: Spec, classifiers: Sequence[Spec], splits: list[int]
    ) -> list[float]:
        """The seconds of one fit of each classifier. They share a resampling, and each has its `splits` left."""
        each = [machine_slowness() * fit for fit in work.fit_seconds(protocol, resampler, classifiers)]
        splits_per_task = work.folds if protocol == terms.BEFORE_SPLIT else 1
        self._longest_task = max(self._longest_task, splits_per_task * sum(each))
        self._n_tasks += math.ceil(max(splits) / splits_per_task)
        scoring = _METRICS_SECONDS + _METRICS_SECONDS_PER_ROW * work.size.rows * work.test_share
        for classifier, seconds, n_splits in zip(classifiers, each, splits, strict=True):
            self.fit_seconds += n_splits * seconds
            self._scoring_seconds += scoring * (bootstrap.SAMPLES if work.has_test_file else n_splits)
            method = str(Pair(resampler.label, classifier.label))
            if (rows := work.refused_rows(resampler, classifier)) and (
                limit := classifier.registered.row_limit
            ):
                self._refusals[method] = (
                    f"{method} is likely to fail: {classifier.name} takes at most {limit.rows:,} training rows by "
                    f"default, and will get about {_round(rows):,}. Set its parameter `{limit.lifted_by}`."
                )
            else:
                self._fit_bytes = max(self._fit_bytes, work.fit_bytes(resampler, classifier))
            if seconds > max(_LONG_FIT_SECONDS, self._longest_fit[0]):
                slowest = f"The slowest is {method}, at about {duration(seconds)} a fit."
                self._longest_fit = (
                    seconds,
                    slowest + _gain_from_halving(resampler) + _gain_from_halving(classifier),
                )
        self._guessed |= {spec.family: None for spec in (resampler, *classifiers) if _is_guessed(spec)}
        return each

    def workers(self, jobs: int | None) -> int:
        """`jobs` if it is given. Otherwise one for each core, or as many as the free memory holds."""
        workers = self._wanted_workers(jobs)
        if jobs is None and self._is_short_of_memory(workers):
            return max(1, int(available_bytes() // (_WORKER_BYTES + self._fit_bytes)))
        return workers

    def _wanted_workers(self, jobs: int | None) -> int:
        return max(1, min(jobs or cpu_count(), self._n_tasks))

    def _is_short_of_memory(self, workers: int) -> bool:
        needed = workers * (_WORKER_BYTES + self._fit_bytes)
        return needed > _NEVER_SHORT_BYTES and needed > available_bytes()

    def fitting_seconds(self, workers: int) -> float:
        """By the clock, from the first fit to the last."""
        return max(self.fit_seconds / min(workers, cpu_count()), self._longest_task)

    def seconds(self, workers: int) -> float:
        """By the clock, for the whole command."""
        return machine_slowness() * (self._main_seconds + self._scoring_seconds) + self.fitting_seconds(
            workers
        )

    @property
    def closing_seconds(self) -> float:
        """To keep free after the last fit, for scoring and printing, even on a busy machine."""
        return _BUSY_SLOWNESS * machine_slowness() * (self._scoring_seconds + _PRINTING_SECONDS)

    def peak_bytes(self, workers: int) -> float:
        """Of all the processes together."""
        main = _MAIN_BYTES + _COPIES_WHILE_READING * self._data_bytes
        return main + workers * (_WORKER_BYTES + self._fit_bytes)

    def sentences(self, jobs: int | None, on_cluster: bool = False) -> Iterator[str]:
        """What a user is told before the first fit."""
        workers = 1 if on_cluster else self.workers(jobs)
        time, memory = duration(self.seconds(workers)), _amount(self.peak_bytes(workers))
        if on_cluster:
            yield f"One worker would take about {time} and {memory} of memory. The cluster's workers share that time."
        else:
            yield f"This will take about {time} and {memory} of memory, with {terms.counted(workers, 'worker')}."
            yield from self._memory_sentences(workers, jobs)
        yield from filter(None, [self._longest_fit[1], *self._refusals.values()])
        if self._guessed:
            yield (
                f"That is only a guess for {terms.listed(self._guessed)}: imbbench has not timed "
                "methods that are imported or given other parts."
            )

    def _memory_sentences(self, workers: int, jobs: int | None) -> Iterator[str]:
        if workers < (wanted := self._wanted_workers(jobs)):
            yield (
                f"Memory is short ({_amount(available_bytes())} is free), so it uses "
                f"{terms.counted(workers, 'worker')} in place of {wanted}. --jobs sets the number yourself."
            )
        if self._is_short_of_memory(workers):
            remedy = "fewer --jobs" if workers > 1 else "fewer rows or columns"
            yield f"Only {_amount(available_bytes())} is free, so fits may fail for lack of memory. Try {remedy}."


def _is_guessed(spec: Spec) -> bool:
    if spec.recipe is None:
        return False
    has_parts = any(isinstance(value, Recipe) for value in spec.recipe.params.values())
    return spec.is_imported or has_parts or spec.registered.cost is UNMEASURED


def _gain_from_halving(spec: Spec) -> str:
    if (power := spec.registered.cost.row_power) < _STEEP_ROW_POWER:
        return ""
    return f" With half the rows, {spec.name} is about {2**power:.0f} times as fast."


def duration(seconds: float) -> str:
    """In round figures, as befits an estimate."""
    for unit, length in (("day", 86_400), ("hour", 3600), ("minute", 60)):
        if seconds >= 2 * length:
            return terms.counted(_round(seconds / length), unit)
    return terms.counted(max(1, _round(seconds)), "second")


def _amount(n_bytes: float) -> str:
    return f"{n_bytes / 1e9:,.1f} GB" if n_bytes >= 995e6 else f"{_round(n_bytes / 1e6)} MB"


def _round(value: float) -> int:
    return round(float(f"{value:.2g}"))

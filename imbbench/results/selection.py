"""Narrows stored experiments to some of their datasets, resamplers and classifiers."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from imbbench.errors import InputError, suggest
from imbbench.results.experiment import Experiment
from imbbench.results.record import StoredMethod


@dataclass(frozen=True)
class Selection:
    """The names to keep, as `--dataset`, `--resampler` and `--classifier` give them. No name keeps all.

    A sweep's family name stands for all its values. A method without a resampler has the resampler `none`.
    """

    datasets: Sequence[str] = ()
    resamplers: Sequence[str] = ()
    classifiers: Sequence[str] = ()

    def __bool__(self) -> bool:
        return bool(self.datasets or self.resamplers or self.classifiers)

    def refuse_unknown(self, experiments: Sequence[Experiment]) -> None:
        """A name must be in at least one of the experiments."""
        runs = [results.run for results in experiments]
        for option, asked, known in (
            (
                "--dataset",
                self.datasets,
                [name for run in runs for each in run.datasets for name in (each.family, each.name)],
            ),
            ("--resampler", self.resamplers, [name for run in runs for name in _names(run.resamplers)]),
            ("--classifier", self.classifiers, [name for run in runs for name in _names(run.classifiers)]),
        ):
            if unknown := [name for name in asked if name not in known]:
                raise InputError(
                    f"{option} {unknown[0]}: there is none of that name. {suggest(unknown[0], known)}"
                )

    def of(self, results: Experiment) -> Experiment | None:
        """The results as if only the selection had been run, or None if it holds none of their cells.

        The order and the config stay the run's. If anything is left out, `whole` leads back to all of it.
        """
        run = results.run
        datasets = [
            each.name
            for each in run.datasets
            if not self.datasets or {each.name, each.family} & set(self.datasets)
        ]
        methods = [
            method
            for method in results.methods
            if _is_named(method.resampler, run.resamplers, self.resamplers)
            and _is_named(method.classifier, run.classifiers, self.classifiers)
        ]
        if not datasets or not methods:
            return None
        if len(datasets) == len(run.datasets) and len(methods) == len(run.methods):
            return results
        kept = results.only(datasets, methods)
        # Its tables are no longer the paper's, so they must not take their numbers.
        changes: dict[str, Any] = {"config": run.config.model_copy(update={"first_table": None})}
        if len(methods) < len(run.methods):
            changes |= {"kind": "run", "goal": None}
        return replace(kept, run=kept.run.model_copy(update=changes), whole=results.whole or results)


def _names(parts: Mapping[str, StoredMethod]) -> list[str]:
    return [name for label, part in parts.items() for name in (part.family, label)]


def _is_named(label: str, parts: Mapping[str, StoredMethod], names: Sequence[str]) -> bool:
    return not names or label in names or parts[label].family in names

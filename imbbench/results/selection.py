"""Narrows stored experiments to some of their datasets, resamplers and classifiers."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from imbbench.errors import refuse_unknown

if TYPE_CHECKING:  # `--help` loads this file, and must not load pandas.
    from imbbench.results.experiment import Experiment


@dataclass(frozen=True)
class Selection:
    """The names to keep, as `--dataset`, `--resampler` and `--classifier` give them. No name keeps all.

    A sweep's family name stands for all its values. A method without a resampler has the resampler `none`.
    """

    datasets: Sequence[str] = ()
    resamplers: Sequence[str] = ()
    classifiers: Sequence[str] = ()

    def __bool__(self) -> bool:
        return any(self._asked.values())

    @property
    def _asked(self) -> dict[str, Sequence[str]]:
        return {"dataset": self.datasets, "resampler": self.resamplers, "classifier": self.classifiers}

    def refuse_unknown(self, experiments: Sequence["Experiment"]) -> None:
        """A name must be in at least one of the experiments."""
        for kind, asked in self._asked.items():
            known = [name for each in experiments for names in _names(each, kind) for name in names]
            refuse_unknown(f"--{kind}", asked, known)

    def of(self, results: "Experiment") -> "Experiment | None":
        """The results as if only the selection had been run, or None if it holds none of their cells.

        The order and the config stay the run's. If anything is left out, `whole` leads back to all of it.
        """
        datasets, resamplers, classifiers = (
            [label for family, label in _names(results, kind) if not asked or {family, label} & set(asked)]
            for kind, asked in self._asked.items()
        )
        methods = [
            each
            for each in results.methods
            if each.resampler in resamplers and each.classifier in classifiers
        ]
        if not datasets or not methods:
            return None
        if datasets == list(results.datasets) and methods == results.methods:
            return results
        kept = results.only(datasets, methods)
        run = kept.run if methods == results.methods else kept.run.changed(kind="run", goal=None)
        # Its tables are no longer the paper's, so they must not take their numbers.
        return replace(kept, run=run.changed({"first_table": None}), whole=results.whole or results)


def _names(results: "Experiment", kind: str) -> list[tuple[str, str]]:
    """The family and the label of each dataset, resampler or classifier."""
    if kind == "dataset":
        return [(each.family, each.name) for each in results.run.datasets]
    return [(part.family, label) for label, part in results.run.parts(kind).items()]

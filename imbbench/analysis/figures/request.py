"""What a figure is asked to show."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from imbbench import terms
from imbbench.analysis.stats.pick import featured
from imbbench.analysis.stats.scores import Scores
from imbbench.results.experiment import Experiment, Pair

if TYPE_CHECKING:
    from imbbench.analysis.audit.verdicts import Audit


class CannotDraw(Exception):
    """Something that the figure needs is missing."""


class Unsuited(CannotDraw):
    """The figure could show nothing about this experiment. Only a user who asked for it is told."""


@dataclass(frozen=True)
class Request:
    scores: Scores
    audits: Sequence["Audit"] = ()
    only_datasets: Sequence[str] = ()
    only_methods: Sequence[str] = ()
    control: str | None = None
    trust: bool = False
    """Whether the user's own resamplers may be imported and run."""
    name: Callable[[Pair | str], str] = str
    """How a method, or the label of one of its parts, is written."""

    @property
    def results(self) -> Experiment:
        return self.scores.results

    @property
    def protocol(self) -> str:
        return self.scores.protocol

    def title(self, subject: str) -> str:
        """A run that was only in-fold has no protocol to tell apart."""
        title = f"{self.results.name}: {subject}"
        if self.results.protocols == [terms.IN_FOLD]:
            return title
        return f"{title}, {terms.PROTOCOL_TITLES[self.protocol]}"

    def datasets(self, most: int = 6) -> list[str]:
        named = [name for name in self.results.datasets if name in self.only_datasets]
        return named or list(self.results.datasets)[:most]

    def with_two_classes(self, most: int = 6) -> "Request":
        """The same request, for datasets with two classes only. A reader who misses the figure is told why."""
        stored = self.results.datasets
        asked = self.datasets(len(stored))
        names = [name for name in asked if len(stored[name].classes) == 2]
        if not names:
            verb = "has" if len(asked) == 1 else "have"
            raise CannotDraw(f"two classes are needed, and {terms.listed(asked, 3)} {verb} more.")
        return replace(self, only_datasets=names if self.only_datasets else names[:most])

    @property
    def named_methods(self) -> list[Pair]:
        return [method for method in self.results.methods if str(method) in self.only_methods]

    def methods(self, most: int = 8, among: Sequence[Pair] | None = None) -> list[Pair]:
        """Those that were named, or else the best, in the config's order."""
        ordered = [method for method in self.scores.means if among is None or method in among]
        best = featured(self.scores, ordered, most)
        return self.named_methods or [method for method in self.results.methods if method in best]

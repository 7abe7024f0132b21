"""One experiment of a paper: its control, whom that meets, and what they are called."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from imbbench import terms
from imbbench.analysis.paper.bibliography import method_keys, method_title
from imbbench.analysis.stats.control import (
    ControlComparison,
    NothingToCompare,
    compare_with_control,
    control_families,
    variants_of,
)
from imbbench.analysis.stats.ranking import Ranking, rank
from imbbench.analysis.stats.scores import Scores, contenders
from imbbench.analysis.views.words import has_leaking_cells
from imbbench.methods.registry import NO_RESAMPLER
from imbbench.results.experiment import Experiment, Pair
from imbbench.results.record import StoredMethod


@dataclass(frozen=True, eq=False)
class Study:
    scores: Scores
    """By the paper's first metric."""
    control: str
    other_metrics: Sequence[str] = ()

    @property
    def results(self) -> Experiment:
        return self.scores.results

    @cached_property
    def rivals(self) -> dict[Pair, list[Pair]]:
        """By control. A resampler is one control with each classifier."""
        try:
            return control_families(self.results, self.control)
        except NothingToCompare:
            # A study of levels needs no rival, and one of a sweep need not run the method's default.
            alone = [each for each in self.results.methods if self.control in (each.resampler, str(each))]
            if not (alone and self.factors) and not self.is_swept:
                raise
            return {each: [] for each in alone}

    @cached_property
    def methods(self) -> list[Pair]:
        """Those that the paper shows: the controls, their rivals, and the variants of either."""
        family = self.results.family
        met = {family(each) for control, rivals in self.rivals.items() for each in (control, *rivals)}
        return [each for each in self.results.methods if not met or family(each) in met]

    def groups(self, most_rows: int | None = None) -> dict[Pair, list[Pair]]:
        """Each control, and then its rivals. Of too many the best are kept, and the classifier without resampling."""
        groups = {}
        for control, rivals in self.rivals.items():
            room = max(3, most_rows // len(self.rivals) - 1) if most_rows else len(rivals)
            if len(rivals) > room or not self.by_resampler:
                best = [each for each in self.scores.means if each in rivals]
                kept = sorted(best, key=lambda each: each != Pair(NO_RESAMPLER, control.classifier))[:room]
                rivals = [each for each in best if each in kept]
            groups[control] = [control, *rivals]
        return groups

    def variants(self, control: Pair) -> list[Pair]:
        own = variants_of(self.results, control)
        return [each for each in own if not self.by_resampler or each.classifier == control.classifier]

    @property
    def has_rivals(self) -> bool:
        return any(self.rivals.values())

    @property
    def factors(self) -> list[str]:
        return [factor for factor, levels in self.results.run.config.vary.items() if len(levels) > 1]

    @property
    def is_swept(self) -> bool:
        family = self.parts[self.control].family if self.control in self.parts else self.control
        return any(part.swept and part.family == family for part in self.parts.values())

    @property
    def by_resampler(self) -> bool:
        """Whether the control meets the other resamplers under each classifier in turn."""
        return self.control in self.results.run.resamplers

    def compared(self, scores: Scores) -> ControlComparison:
        try:
            return compare_with_control(scores, self.control)
        except NothingToCompare:
            return ControlComparison(scores, self.control, [], [], [])

    @cached_property
    def comparisons(self) -> dict[str, ControlComparison]:
        """By metric. One for which the control has no number is left out, unless it is the first."""
        others = {metric: self.compared(self.scores.by(metric)) for metric in self.other_metrics}
        return {self.scores.metric: self.compared(self.scores)} | {
            metric: each for metric, each in others.items() if each.families or each.variants
        }

    @cached_property
    def rankings(self) -> dict[tuple[str, Pair], Ranking]:
        """By metric and control, of that control and its rivals."""
        rankings: dict[tuple[str, Pair], Ranking] = {}
        for control, rivals in self.rivals.items():
            scores = self.scores
            if {control, *rivals} != set(contenders(self.results)):
                narrowed = self.results.only(self.results.datasets, [control, *rivals])
                scores = Scores.of(narrowed, scores.metric, scores.protocol, scores.by_dataset)
            rankings |= {(metric, control): rank(scores.by(metric)) for metric in self.comparisons}
        return rankings

    @property
    def leaks(self) -> bool:
        return self.scores.protocol == terms.BEFORE_SPLIT and has_leaking_cells(self.results)

    @property
    def caveat(self) -> str:
        """For every caption of a result, as a float may be lifted out of the paper."""
        n_datasets = sum(bool(each.copies_across) for each in self.results.run.datasets)
        copies = f"In {terms.counted(n_datasets, 'dataset')}, some test rows have copies in training."
        leak = "All rows were resampled before splitting, which leaks."
        return f"{leak if self.leaks else ''} {copies if n_datasets else ''}".strip()

    @cached_property
    def parts(self) -> dict[str, StoredMethod]:
        return self.results.run.resamplers | self.results.run.classifiers

    @property
    def shown_parts(self) -> dict[str, StoredMethod]:
        labels = {label for method in self.methods for label in method} - {NO_RESAMPLER}
        return {label: part for label, part in self.parts.items() if label in labels}

    def with_classifier(self, control: Pair) -> str:
        """Words that can follow a metric's name."""
        return f" with {self.name(control.classifier)}" if self.by_resampler else ""

    @cached_property
    def _titles(self) -> dict[str, str]:
        """Two labels that would share a title keep their own."""
        titles = {label: method_title(label, part) for label, part in self.parts.items()}
        counts = Counter(titles.values())
        return {label: title if counts[title] == 1 else label for label, title in titles.items()}

    def name(self, method: Pair | str) -> str:
        """What the field calls a method, or the label of one of its parts."""
        if isinstance(method, Pair):
            return " + ".join(map(self.name, method if method.resamples else [method.classifier]))
        named = (self.name(each) for each in self.results.methods if each.resamples and str(each) == method)
        return self._titles.get(method) or next(named, method)

    def short_name(self, method: Pair) -> str:
        """What tells it from the others of its comparison."""
        return self.name(method.resampler if self.by_resampler else method)

    def rival_name(self, method: Pair) -> str:
        """What tells it from the rivals in all the comparisons."""
        return self.name(method) if len(self.rivals) > 1 else self.short_name(method)

    def keys(self, method: Pair) -> list[str]:
        """Those of the references for what `short_name` names."""
        labels = [method.resampler] if self.by_resampler else method
        return list(dict.fromkeys(key for label in labels for key in method_keys(self.parts[label])))

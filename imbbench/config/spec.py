"""One resampler or classifier of an experiment: a config's entry, at one point of its sweep."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from imbbench import terms
from imbbench.methods.registry import Method
from imbbench.model import Decision, Recipe, Step
from imbbench.model.settings import refits_on_inner_folds
from imbbench.results.digest import digest


@dataclass(frozen=True)
class Spec:
    label: str
    name: str
    family: str
    """The label without the sweep's values."""
    step: Step | None
    """None for the resampler `none`."""
    registered: Method
    swept: dict[str, Any] = field(default_factory=dict)
    decision: Decision = field(default_factory=Decision)
    is_imported: bool = False
    """Whether it, or a part of it, is named by `import` and so may load the user's own files."""
    variant: str | None = None
    """Its name under `ablate`. A variant has the family of its own method."""
    ablated: dict[str, Any] = field(default_factory=dict)
    """The parameters in which a variant differs from its own method."""

    @property
    def recipe(self) -> Recipe | None:
        return self.step.recipe if self.step else None

    @cached_property
    def digest(self) -> str:
        return digest(self.step, self.decision)

    @property
    def candidates(self) -> list[dict[str, Any]]:
        return self.step.candidates if self.step else [{}]

    @property
    def settings(self) -> list[dict[str, Any]]:
        """All its parameters, for each of `candidates`."""
        return [self.step.recipe.params | each for each in self.candidates] if self.step else [{}]

    @property
    def uses_inner_folds(self) -> bool:
        return bool(self.step and self.step.tune) or self.decision.uses_inner_folds


def needs_one_hot(resampler: Spec, classifier: Spec, protocol: str = terms.IN_FOLD) -> bool:
    """Whether each category becomes a column at some point. SMOTE-NC and SMOTE-N make such columns inside."""
    assert classifier.step is not None
    recipe = resampler.recipe
    if recipe and not (protocol == terms.IN_FOLD and all(map(recipe.picks_at_random, resampler.candidates))):
        return True
    return not classifier.step.takes_codes


def refits(resampler: Spec, classifier: Spec) -> bool:
    """Whether the pair is fitted again on each inner fold."""
    assert classifier.step is not None
    return refits_on_inner_folds(resampler.step, classifier.step, classifier.decision)

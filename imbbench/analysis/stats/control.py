"""Tests one method, the control, against each of its rivals, and apart from those against its own variants."""

from dataclasses import dataclass

from imbbench import terms
from imbbench.analysis.stats.pairs import PairTest, pair_tests, too_few_votes
from imbbench.analysis.stats.scores import Scores, contenders, require_direction
from imbbench.errors import InputError, suggest
from imbbench.results.experiment import Experiment, Pair


class NothingToCompare(InputError):
    """The experiment lacks the control, or anything to compare it with."""


@dataclass(frozen=True)
class Family:
    """The tests that Holm's correction covers together. There is at least one."""

    control: Pair
    classifier: str | None
    """What all its methods share, if the control was named as a resampler."""
    tests: list[PairTest]

    @property
    def of_variants(self) -> bool:
        others = variants_of(self.tests[0].scores.results, self.control)
        return all(test.other in others for test in self.tests)

    @property
    def too_few(self) -> bool:
        return too_few_votes(self.tests)


@dataclass(frozen=True)
class ControlComparison:
    scores: Scores
    label: str
    families: list[Family]
    """Against rivals."""
    variants: list[Family]
    unmet: list[Pair]
    """The methods that share no classifier with a control that is a resampler."""
    all_pairs: bool = False
    """No control was named, so each method, from the best mean down, meets those after it."""
    rope: float | None = None
    """It asks for the Bayesian tests, in place of those of significance."""

    @property
    def every_family(self) -> list[Family]:
        return [*self.families, *self.variants]


def families_of(
    scores: Scores, control: Pair, others: list[Pair], classifier: str | None = None
) -> list[Family]:
    """One, or none if no dataset has a number for both the control and another."""
    tests = pair_tests(scores, ((control, other) for other in others))
    return [Family(control, classifier, tests)] if tests else []


def compare_with_control(scores: Scores, label: str, rope: float | None = None) -> ControlComparison:
    """`label` is what `--control` takes: see `control_families`."""
    results = scores.results
    require_direction(results, scores.metric)
    planned, families, variants = control_families(results, label), [], []
    for control, rivals in planned.items():
        classifier = None if _is_named(control, label) else control.classifier
        own = [each for each in variants_of(results, control) if classifier in (None, each.classifier)]
        families += families_of(scores, control, rivals, classifier)
        variants += families_of(scores, control, own, classifier)
    met = {results.family(method) for control, rivals in planned.items() for method in (control, *rivals)}
    unmet = [method for method in contenders(results) if results.family(method) not in met]
    return ControlComparison(scores, label, families, variants, unmet, rope=rope)


def compare_all(scores: Scores, rope: float) -> ControlComparison:
    require_direction(scores.results, scores.metric)
    best, *others = methods = list(scores.means)
    if not others:
        raise NothingToCompare(f"{scores.results.name} has only the method {best}, and nothing to compare.")
    families = [each for n, own in enumerate(methods, 1) for each in families_of(scores, own, methods[n:])]
    return ControlComparison(scores, str(best), families, [], [], all_pairs=True, rope=rope)


def variants_of(results: Experiment, method: Pair) -> list[Pair]:
    """The other variants and sweep values of the same method."""
    family = results.family(method)
    return [each for each in results.methods if each != method and results.family(each) == family]


def control_families(results: Experiment, label: str) -> dict[Pair, list[Pair]]:
    """Each control with its rivals. One that has only variants has none.

    A method, as tables name it, meets all the others. A resampler meets the other resamplers, `none` among
    them, under each classifier in turn.
    """
    named = [method for method in results.methods if _is_named(method, label)][:1]
    families = {}
    for control in named or [method for method in results.methods if method.resampler == label]:
        rivals = (each for each in contenders(results) if results.family(each) != results.family(control))
        families[control] = [each for each in rivals if named or each.classifier == control.classifier]
    if not families:
        raise NothingToCompare(f"--control {label}: {_why_unknown(results, label)}")
    if not any(rivals or variants_of(results, control) for control, rivals in families.items()):
        lacking = "other method" if named else "other resampler under the same classifier"
        raise NothingToCompare(f"--control {label}: {results.name} has no {lacking} to compare it with.")
    return {control: rivals for control, rivals in families.items() if rivals} or families


def has_control(results: Experiment, label: str) -> bool:
    return any(_is_named(method, label) or method.resampler == label for method in results.methods)


def _is_named(method: Pair, label: str) -> bool:
    return label in (str(method), " + ".join(method), "+".join(method))


def _why_unknown(results: Experiment, label: str) -> str:
    if results.whole and has_control(results.whole, label):
        return "the selection leaves it out. Name it with --resampler or --classifier too."
    resamplers, classifiers = results.run.resamplers, results.run.classifiers
    swept = [name for name, part in resamplers.items() if part.family == label]
    candidates = swept or [
        str(method)
        for method in results.methods
        if label in (method.classifier, classifiers[method.classifier].family)
    ]
    if candidates:
        return f"name one method in full: {terms.listed(f'{name!r}' for name in candidates)}."
    known = [*resamplers, *map(str, results.methods)]
    return f"{results.name} has no method or resampler of that name. {suggest(label, known)}"

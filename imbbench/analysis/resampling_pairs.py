"""Whether resampling helped on one dataset, judged on pairs that were fixed before the run."""

import math
from dataclasses import dataclass

import numpy as np

from imbbench import terms
from imbbench.analysis import statistics
from imbbench.analysis.classes import multi_class
from imbbench.analysis.document import Entry, Table, number, p_value
from imbbench.analysis.summary import mean_difference, value_format
from imbbench.comparison.panel import THRESHOLD, Question, planned_pairs
from imbbench.results.experiment import Experiment, Pair

_HELPED, _HURT, _UNCLEAR, _NOT_RUN = "helped", "hurt", "unclear", "not run"


@dataclass(frozen=True)
class _Test:
    question: Question
    resampled: Pair
    baseline: Pair
    difference: statistics.Uncertain
    p: float
    """After Holm's correction."""
    is_gain: bool

    @property
    def outcome(self) -> str:
        if math.isnan(self.difference.mean):
            return _NOT_RUN
        if self.p >= statistics.ALPHA:
            return _UNCLEAR
        return _HELPED if self.is_gain else _HURT


def _tests(results: Experiment) -> list[_Test]:
    planned = planned_pairs(results.methods, bool(results.run.config.costs))
    differences = [
        mean_difference(results, resampled, baseline, question.metric, terms.IN_FOLD)
        for question, resampled, baseline in planned
    ]
    # A pair that failed stays in the family, so that a failure cannot make another pair look better.
    adjusted = statistics.holm([float(np.nan_to_num(difference.p(), nan=1)) for difference in differences])
    return [
        _Test(*pair, difference, p, results.metrics[pair[0].metric].direction * difference.mean > 0)
        for pair, difference, p in zip(planned, differences, adjusted, strict=True)
    ]


def pairs_table(results: Experiment) -> Table:
    rows: list[list[Entry]] = []
    for test in _tests(results):
        spec = value_format(results, test.question.metric)
        rows.append(
            [
                str(test.resampled),
                str(test.baseline),
                results.metrics[test.question.metric].title,
                number(test.difference.mean, f"+{spec}"),
                number(test.difference.margin(), spec),
                "" if math.isnan(test.difference.error) else p_value(test.p),
                test.outcome,
            ]
        )
    has_test_file = results.run.datasets[0].split == "test-file"
    kind = "paired bootstrap tests" if has_test_file else "Nadeau–Bengio corrected t-tests"
    title = f"Resampling, in {len(rows)} pairs fixed beforehand; {kind} with Holm's correction"
    return Table(title, ["resampled", "against", "metric", "change", "± (95%)", "p", "verdict"], rows, 2)


def resampling_answer(results: Experiment) -> str:
    tests = _tests(results)
    fair = [test for test in tests if test.question.is_fair and test.outcome != _NOT_RUN]
    if not fair:
        return "There is no verdict, as the methods that it needs have no scores."
    if all(math.isnan(test.difference.error) for test in fair):
        return "There is no verdict, as one split cannot tell a gain from chance."
    if helped := [test for test in fair if test.outcome == _HELPED]:
        methods = terms.joined(dict.fromkeys(test.resampled for test in helped))
        measures = terms.joined(dict.fromkeys(test.question.text for test in helped))
        return (
            f"Yes: resampling helped for {methods}, in {measures}. That compares each with the same model "
            "unresampled, and another model may beat both."
        )
    is_hurt = any(test.outcome == _HURT for test in fair)
    sentences = [
        "No: resampling did not help"
        + (", and in places it hurt." if is_hurt else " by more than the noise.")
    ]
    if at_default := [test for test in tests if test.outcome == _HELPED]:
        title = results.metrics[at_default[0].question.metric].title
        tuning = "tuning a weight for each class" if multi_class(results) else "tuning the threshold"
        untuned = "over the untuned model" if multi_class(results) else "at the default threshold"
        was_tuned = any(test.baseline.classifier.endswith(THRESHOLD) for test in fair)
        caveat = (
            f"did not clearly beat {tuning}"
            if was_tuned
            else f"{tuning}, which could not run, may do that too"
        )
        sentences.append(f"It improved {title} {untuned}, but {caveat}.")
    if any(test.outcome == _UNCLEAR for test in fair):
        sentences.append("A gain within the noise could have gone unseen.")
    return " ".join(sentences)

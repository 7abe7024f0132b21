"""Whether resampling helped in a comparison: the answer, and the tests behind it."""

import math

from imbbench import terms
from imbbench.analysis import document
from imbbench.analysis.document import Entry, Table
from imbbench.analysis.stats.cells import sets_threshold
from imbbench.analysis.stats.resampling import resampling_tests
from imbbench.analysis.stats.scores import Scores
from imbbench.analysis.views import words
from imbbench.analysis.views.control import gain_entry

_VERDICTS = {1: "helped", -1: "hurt", 0: "unclear"}


def pairs_table(scores: Scores) -> Table:
    rows = []
    for resampled, baseline, asked, _, test in resampling_tests(scores):
        row: dict[str, Entry] = {"resampled": str(resampled), "against": str(baseline), "metric": asked.title}
        row |= {"gain (interval)": gain_entry(test), "p": document.p_value(test.p_adjusted)} if test else {}
        rows.append(row | {"verdict": _VERDICTS[test.outcome] if test else "not run"})
    title = (
        f"Resampling, in {len(rows)} pairs fixed beforehand, by {words.pair_test_title(scores)}. "
        "Holm's correction widens the 95% intervals as it raises p"
    )
    return document.by_rows(title, rows, 2)


def resampling_answer(scores: Scores) -> str:
    results, tuning = scores.results, words.what_is_tuned(scores.results)
    made = [(each.test, each.is_fair) for each in resampling_tests(scores) if each.test]
    if not (fair := [test for test, is_fair in made if is_fair]):
        return "We cannot tell, as the methods that it needs have no scores."
    if all(math.isnan(test.p) for test in fair):
        return "We cannot tell, as one split cannot tell a gain from chance."
    helped, hurt = ([test for test in fair if test.outcome == outcome] for outcome in (1, -1))
    methods = terms.joined(dict.fromkeys(test.method for test in helped or hurt or fair))
    tuned = [test for test in fair if sets_threshold(results, test.other)]
    if helped:
        measures = (test.scores.title + (f" against {tuning}" if test in tuned else "") for test in helped)
        return (
            f"Yes: resampling helped for {methods}, in {terms.joined(dict.fromkeys(measures))}. That compares each "
            "with the same model unresampled, and another model may beat both."
        )
    unclear = "We cannot tell: no gain is larger than the noise, which may hide a small one."
    text = "No." if hurt == fair else unclear
    text += f" It clearly hurt {methods}." if hurt else ""
    if any(test.outcome > 0 for test, _ in made):
        untuned = "over the untuned model" if words.multi_class(results) else "at the default threshold"
        yet = f"did not clearly beat {tuning}" if tuned else f"{tuning}, which could not run, may do that too"
        text += f" It improved {scores.title} {untuned}, but {yet}."
    return text

"""What `imbbench compare` says: which method to use, how well it does, and whether resampling helped."""

import math
import shlex

import numpy as np

from imbbench import terms
from imbbench.analysis.document import (
    Block,
    Entry,
    Heading,
    Paragraph,
    Table,
    by_rows,
    interval,
    p_value,
    paragraph,
    score,
)
from imbbench.analysis.stats.cells import chosen_thresholds, class_scores, repeat_counts, sets_threshold
from imbbench.analysis.stats.pick import ResamplingTest, pick_method, resampling_tests
from imbbench.analysis.stats.ranking import rank
from imbbench.analysis.stats.scores import Scores
from imbbench.analysis.views import words
from imbbench.analysis.views.caveats import caption, cautions, missing_cells
from imbbench.analysis.views.classes import CLASS_SCORES_DEFINED
from imbbench.analysis.views.control import gain_entry
from imbbench.analysis.views.headline import how_sure
from imbbench.results.experiment import CellName, Experiment, Pair, cell_name

_CHANCE_AUC = 0.5
# With fewer, every split or bootstrap sample can agree by luck, and the noise then looks like none.
_FEWEST_TESTED_ROWS = 10
_LEARNERS = {
    "logistic": "logistic regression",
    "random-forest": "a random forest",
    "blend": "a blend of several learners",
}
_RESAMPLERS = {
    "smote": "after SMOTE has added made-up rows of the rare {}",
    "smote-nc": "after SMOTE has added made-up rows of the rare {}",
    "ros": "after rows of the rare {} have been copied at random",
    "rus": "after rows of the common {} have been dropped at random",
}


def is_comparison(results: Experiment) -> bool:
    """Its pairs were fixed before the run, so a later selection among them is not judged."""
    is_whole = not results.whole and len(results.datasets) == 1 and terms.IN_FOLD in results.protocols
    return results.run.kind == "comparison" and is_whole


def verdict_blocks(results: Experiment) -> list[Block]:
    """A heading, the answer in paragraphs, and its tables. Nothing, unless `is_comparison`."""
    if not is_comparison(results):
        return []
    scores, heading = Scores.of(results), Heading("Which method should I use?")
    resampling = Paragraph(f"Did resampling help? {resampling_answer(scores)}")
    if (pick := pick_method(scores)) is None:
        return [
            heading,
            Paragraph("No method can be recommended, as none has a score on every split."),
            resampling,
        ]
    command = [
        "imbbench",
        "fit",
        results.config_source,
        "--method",
        str(pick),
        "--out",
        f"{results.name}.skops",
    ]
    rows = "all the training rows" if results.run.datasets[0].split == "test-file" else "all the rows"
    return [
        heading,
        Paragraph(_recommendation(scores, pick)),
        *(_class_outcome if words.multi_class(results) else _outcome)(results, pick),
        Paragraph(_confidence(scores, pick)),
        resampling,
        Paragraph(f"To train it on {rows} and save it, run:"),
        Paragraph(shlex.join(command), is_command=True),
        _table(scores, pick),
    ]


def comparison_blocks(results: Experiment) -> list[Block]:
    """The verdict as a page of its own, with what a reader must know of the run."""
    heading, *verdict = verdict_blocks(results)
    defined = [words.metric_defined(results, metric) for metric in ("recall", "precision", "auc")]
    if words.multi_class(results):
        defined += [
            CLASS_SCORES_DEFINED,
            'With several classes, "threshold" stands for a tuned weight for each class.',
        ]
    more = f"`imbbench table {shlex.quote(str(results.folder))} --all` adds every score and each test."
    design = f"The scores come from {words.describe_design(results)}."
    return [
        heading,
        *cautions(results),
        *verdict,
        *missing_cells(results, ["auc"], [terms.IN_FOLD]),
        *paragraph(results.run.config.note),
        *paragraph(design, words.interval_basis(Scores.of(results)), *defined, more),
    ]


def _what_is_tuned(results: Experiment) -> str:
    return "a tuned weight for each class" if words.multi_class(results) else "a tuned threshold"


def _described(results: Experiment, method: Pair) -> str:
    name, noun = (
        results.run.classifiers[method.classifier].name,
        "classes" if words.multi_class(results) else "class",
    )
    learner = _LEARNERS.get(name, name.replace("-", " "))
    if method.resamples:
        how = _RESAMPLERS.get(results.run.resamplers[method.resampler].name)
        return f"{learner} {how.format(noun) if how else f'after {method.resampler}'}"
    if sets_threshold(results, method):
        return f"{learner} with {_what_is_tuned(results)}"
    return (
        f"{learner} with more weight on the rare {noun}"
        if results.roles[method].remedy == "weights"
        else learner
    )


def _recommendation(scores: Scores, pick: Pair) -> str:
    results, value = scores.results, words.mean_text(scores, pick, with_interval=True)
    sentences = [f"Use {pick}, which is {_described(results, pick)}."]
    if costs := results.run.config.costs:
        prices = "at the config's prices"
        if not words.multi_class(results):
            prices = f"where a miss costs {costs['fn']:,g} and a false alarm {costs['fp']:,g}"
        sentences += [
            f"Its errors cost {value} for each row on average, {prices}.",
            _without_a_model(results, pick),
        ]
    else:
        sentences += [
            f"Its {scores.title} is {value}, where 1 is perfect.",
            words.metric_defined(results, scores.metric),
        ]
    auc = scores.by("auc")
    sentences.append(f"Its AUC is {words.mean_text(auc, pick, with_interval=True)}.")
    if any(end <= _CHANCE_AUC for end in auc.mean(pick)):
        sentences.append("That is not clearly above 0.5, which is chance, so do not rely on this model yet.")
    return " ".join(sentences)


def _confidence(scores: Scores, pick: Pair) -> str:
    results, others = scores.results, [method for method in scores.ordered if method != pick]
    if not others:
        return "No other method has a score to compare it with."
    rival = f"{others[0]} ({words.mean_text(scores, others[0])})"
    if (rarest := _counts(results, pick).sum(axis=1).min()) < _FEWEST_TESTED_ROWS:
        text = (
            f"The tests hold only {terms.counted(round(rarest), 'row')} of the rarest class, which is too few to trust "
            f"the intervals or the verdict on resampling. The pick may be no better than {rival}."
        )
    elif pick != scores.leader:
        text = (
            f"The pick is within noise: {rival} scored as well or a little better, but not by enough to prefer "
            f"it to a method with {_what_is_tuned(results)}."
        )
    else:
        text = f"The next is {rival}. {how_sure(rank(scores), pick)}"
    return (
        f"{text} It was picked from {len(scores.methods)} methods by these same tests, so its score is an "
        "optimistic estimate: expect a little worse on new rows."
    )


def _table(scores: Scores, pick: Pair) -> Table:
    spec, rows = words.value_format(scores.results, scores.metric), []
    for method in scores.ordered:
        row: dict[str, Entry] = {"method": f"{method} (the pick)" if method == pick else str(method)}
        row[scores.title] = words.mean_entry(scores, method)
        row["95% interval"] = interval(*scores.means[method][1:], spec)
        others = map(scores.by, ("recall", "precision", "auc"))
        rows.append(row | {each.title: words.mean_entry(each, method) for each in others})
    title = f"{words.dataset_title(scores.results.run.datasets[0])}. The methods, by {scores.title}"
    return by_rows(title, rows, caption=caption(scores, words.interval_basis(scores)))


def _without_a_model(results: Experiment, method: Pair) -> str:
    dataset, rows_of_class = results.run.datasets[0], _counts(results, method).sum(axis=1)
    by_constant_prediction = rows_of_class @ np.array(dataset.costs) / rows_of_class.sum()
    cheapest = int(by_constant_prediction.argmin())
    course = f"call every row '{dataset.classes[cheapest]}'"
    if not words.multi_class(results):
        course = "flag every row" if cheapest == 1 else "flag no row"
    cost = format(by_constant_prediction[cheapest], words.value_format(results, "cost"))
    return f"Without a model, the cheapest course is to {course}, which costs {cost}."


def _cell(results: Experiment, method: Pair) -> CellName:
    return cell_name(results.run.datasets[0].name, terms.IN_FOLD, method)


def _counts(results: Experiment, method: Pair) -> np.ndarray:
    return repeat_counts(results, _cell(results, method))


def _in_the_tests(results: Experiment) -> str:
    return "In the average repeat of the tests" if results.run.datasets[0].repeats > 1 else "In the tests"


def _outcome(results: Experiment, method: Pair) -> list[Block]:
    positive = results.run.datasets[0].positive
    thresholds = chosen_thresholds(results, _cell(results, method))
    text = f"It flags a row as '{positive}' when its probability is above 0.5, the default threshold."
    if thresholds.size:
        low, middle, high = (f"{value:.3g}" for value in np.quantile(thresholds, [0, 0.5, 1]))
        spread = "" if low == high else f" ({low} to {high} over the splits)"
        text = f"It flags a row as '{positive}' when its probability reaches a threshold of about {middle}{spread}."
    (tn, fp), (fn, tp) = _counts(results, method)
    if math.isnan(tp):
        return [Paragraph(text)]
    text = (
        f"{text} {_in_the_tests(results)}, it caught {tp:,.0f} of the {tp + fn:,.0f} '{positive}' rows "
        f"({tp / (tp + fn):.0%}) and raised {terms.counted(round(fp), 'false alarm')} among the {tn + fp:,.0f} "
        "other rows."
    )
    return [Paragraph(text)]


def _class_outcome(results: Experiment, method: Pair) -> list[Block]:
    classes, recall = results.run.datasets[0].classes, class_scores(results, _cell(results, method)).recall
    sentences = ["It predicts the likeliest class."]
    if sets_threshold(results, method):
        sentences = [
            "It multiplies each class's probability by that class's weight, and predicts the largest."
        ]
    if missed := [f"'{label}'" for label, value in zip(classes, recall, strict=True) if value == 0]:
        sentences.append(f"In the tests, it recognised no row of these classes: {terms.listed(missed)}.")
    elif np.nanmin(recall) < 1:
        worst = int(np.nanargmin(recall))
        sentences.append(
            f"In the tests, it did worst on '{classes[worst]}', and recognised {recall[worst]:.0%} of those rows."
        )
    return [*paragraph(*sentences), _class_table(results, method)]


def _class_table(results: Experiment, method: Pair) -> Table:
    classes, counts = results.run.datasets[0].classes, _counts(results, method)
    recall, precision = class_scores(results, _cell(results, method))
    errors = counts - np.diag(counts.diagonal())
    rows: list[list[Entry]] = [
        [
            label,
            f"{counts[k].sum():,.0f}",
            f"{counts[k, k]:,.0f}",
            score(recall[k]),
            score(precision[k]),
            classes[errors[k].argmax()] if errors[k].any() else "",
        ]
        for k, label in enumerate(classes)
    ]
    header = ["class", "test rows", "recognised", "recall", "precision", "most often taken for"]
    return Table(f"{_in_the_tests(results)}, {method} did as follows on each class", header, rows)


def _verdict(each: ResamplingTest) -> str:
    return {1: "helped", -1: "hurt", 0: "unclear"}[each.test.outcome] if each.test else "not run"


def pairs_table(scores: Scores) -> Table:
    rows: list[list[Entry]] = [
        [
            *(str(each.resampled), str(each.baseline), each.scores.title),
            *((gain_entry(each.test), p_value(each.test.p_adjusted)) if each.test else ("", "")),
            _verdict(each),
        ]
        for each in resampling_tests(scores)
    ]
    title = (
        f"Resampling, in {len(rows)} pairs fixed beforehand, by {words.pair_test_title(scores)}. "
        "Holm's correction widens the 95% intervals as it raises p"
    )
    return Table(title, ["resampled", "against", "metric", "gain (interval)", "p", "verdict"], rows, 2)


def resampling_answer(scores: Scores) -> str:
    results, planned = scores.results, resampling_tests(scores)
    tests = [(each, each.test) for each in planned if each.test]
    if not (fair := [(each, test) for each, test in tests if each.is_fair]):
        return "We cannot tell, as the methods that it needs have no scores."
    if all(math.isnan(test.p) for _, test in fair):
        return "We cannot tell, as one split cannot tell a gain from chance."
    helped, unclear, hurt = (
        [each for each, test in fair if test.outcome == outcome] for outcome in (1, 0, -1)
    )
    if helped:
        methods = terms.joined(dict.fromkeys(each.resampled for each in helped))
        tuned = f" against {_what_is_tuned(results)}"
        measures = (
            each.scores.title + (tuned if sets_threshold(results, each.baseline) else "") for each in helped
        )
        return (
            f"Yes: resampling helped for {methods}, in {terms.joined(dict.fromkeys(measures))}. That compares each "
            "with the same model unresampled, and another model may beat both."
        )
    sentences = [
        "We cannot tell: no gain is larger than the noise, and a smaller one would go unseen."
        if unclear
        else "No."
    ]
    if hurt:
        sentences.append(f"It clearly hurt {terms.joined(dict.fromkeys(each.resampled for each in hurt))}.")
    if any(test.outcome > 0 for _, test in tests):
        untuned = "over the untuned model" if words.multi_class(results) else "at the default threshold"
        was_tuned = any(sets_threshold(results, each.baseline) for each, _ in fair)
        caveat = "did not clearly beat {}" if was_tuned else "{}, which could not run, may do that too"
        sentences.append(
            f"It improved {scores.title} {untuned}, but {caveat.format(_what_is_tuned(results))}."
        )
    return " ".join(sentences)

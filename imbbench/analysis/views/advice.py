"""What `imbbench compare` says: which method to use, how well it does, and whether resampling helped."""

import math
import shlex
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from imbbench import terms
from imbbench.analysis import document
from imbbench.analysis.document import Block, Entry, Heading, Paragraph, Table, paragraph, score
from imbbench.analysis.stats.cells import chosen_thresholds, class_scores, repeat_counts, sets_threshold
from imbbench.analysis.stats.pick import pick_method, resampling_tests
from imbbench.analysis.stats.ranking import rank
from imbbench.analysis.stats.scores import Scores
from imbbench.analysis.views import words
from imbbench.analysis.views.caveats import cautions, missing_cells
from imbbench.analysis.views.control import gain_entry
from imbbench.analysis.views.ranks import how_sure
from imbbench.analysis.views.tables import means_table
from imbbench.results.experiment import CellName, Experiment, Pair, cell_name

_CHANCE_AUC = 0.5
_VERDICTS = {1: "helped", -1: "hurt", 0: "unclear"}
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
        none = Paragraph("No method can be recommended, as none has a score on every split.")
        return [heading, none, resampling]
    options = shlex.join([results.config_source, "--method", str(pick), "--out", f"{results.name}.skops"])
    is_frame = results.run.datasets[0].kind == "frame"  # No command can find its rows.
    command = 'imbbench.save_model(results.fit(), "model.skops")' if is_frame else f"imbbench fit {options}"
    rows = "all the training rows" if scores.on_test_file else "all the rows"
    return [
        heading,
        *paragraph(*_recommendation(scores, pick)),
        *(_class_outcome if words.multi_class(results) else _outcome)(results, pick),
        Paragraph(_confidence(scores, pick)),
        resampling,
        Paragraph(f"To train it on {rows} and save it, run:"),
        Paragraph(command, is_command=True),
        _table(scores, pick),
    ]


def comparison_blocks(results: Experiment) -> list[Block]:
    """The verdict as a page of its own, with what a reader must know of the run."""
    heading, *verdict = verdict_blocks(results)
    closing = paragraph(
        f"The scores come from {words.describe_design(results)}.",
        words.interval_basis(Scores.of(results)),
        *(words.metric_defined(results, metric) for metric in ("recall", "precision", "auc")),
        f'Here, "threshold" stands for {_what_is_tuned(results)}.' if words.multi_class(results) else "",
        f"`imbbench table {shlex.quote(str(results.folder))} --all` adds every score and each test.",
    )
    gaps = missing_cells(results, ["auc"], [terms.IN_FOLD])
    return [heading, *cautions(results), *verdict, *gaps, *paragraph(results.run.config.note), *closing]


def _what_is_tuned(results: Experiment) -> str:
    return "a tuned weight for each class" if words.multi_class(results) else "a tuned threshold"


def _described(results: Experiment, method: Pair) -> str:
    name = results.run.classifiers[method.classifier].name
    noun = "classes" if words.multi_class(results) else "class"
    resampling = _RESAMPLERS.get(results.run.resamplers[method.resampler].name, "after resampling")
    remedies = {
        "threshold": f"with {_what_is_tuned(results)}",
        "weights": f"with more weight on the rare {noun}",
        "resampling": resampling.format(noun),
    }
    learner = _LEARNERS.get(name, name.replace("-", " "))
    return f"{learner} {remedies[remedy]}" if (remedy := results.roles[method].remedy) else learner


def _recommendation(scores: Scores, pick: Pair) -> Iterator[str]:
    results, value = scores.results, words.mean_text(scores, pick, with_interval=True)
    yield f"Use {pick}, which is {_described(results, pick)}."
    if costs := results.run.config.costs:
        dataset, class_sizes = results.run.datasets[0], _counts(results, pick).sum(axis=1)
        by_constant_prediction = class_sizes @ np.array(dataset.costs) / class_sizes.sum()
        cheapest = int(by_constant_prediction.argmin())
        prices, course = "at the config's prices", f"call every row '{dataset.classes[cheapest]}'"
        if not words.multi_class(results):
            prices = f"where a miss costs {costs['fn']:,g} and a false alarm {costs['fp']:,g}"
            course = "flag every row" if cheapest else "flag no row"
        cost = format(by_constant_prediction[cheapest], words.value_format(results, "cost"))
        yield f"Its errors cost {value} for each row on average, {prices}."
        yield f"Without a model, the cheapest course is to {course}, which costs {cost}."
    else:
        yield f"Its {scores.title} is {value}, where 1 is perfect. {words.metric_defined(results, scores.metric)}"
    yield f"Its AUC is {words.mean_text(scores.by('auc'), pick, with_interval=True)}."
    if any(end <= _CHANCE_AUC for end in scores.by("auc").mean(pick)):
        yield "That is not clearly above 0.5, which is chance, so do not rely on this model yet."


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
    table = means_table(scores, ["recall", "precision", "auc"])
    table.rows[scores.ordered.index(pick)][0] = f"{pick} (the pick)"
    title = f"{words.dataset_title(scores.results.run.datasets[0])}. The methods, by {scores.title}"
    return replace(table, title=title, rows=table.rows[: len(scores.methods)])


def _cell(results: Experiment, method: Pair) -> CellName:
    return cell_name(results.run.datasets[0].name, terms.IN_FOLD, method)


def _counts(results: Experiment, method: Pair) -> np.ndarray:
    return repeat_counts(results, _cell(results, method))


def _in_the_tests(results: Experiment) -> str:
    return "In the average repeat of the tests" if results.run.datasets[0].repeats > 1 else "In the tests"


def _outcome(results: Experiment, method: Pair) -> Sequence[Block]:
    positive, rule = results.run.datasets[0].positive, "is above 0.5, the default threshold"
    if (thresholds := chosen_thresholds(results, _cell(results, method))).size:
        low, middle, high = (f"{value:.3g}" for value in np.quantile(thresholds, [0, 0.5, 1]))
        rule = f"reaches a threshold of about {middle}"
        rule += f" ({low} to {high} over the splits)" if low != high else ""
    sentences = [f"It flags a row as '{positive}' when its probability {rule}."]
    (tn, fp), (fn, tp) = _counts(results, method)
    if not math.isnan(tp):
        sentences.append(
            f"{_in_the_tests(results)}, it caught {tp:,.0f} of the {tp + fn:,.0f} '{positive}' rows "
            f"({tp / (tp + fn):.0%}) and raised {terms.counted(round(fp), 'false alarm')} among the {tn + fp:,.0f} "
            "other rows."
        )
    return paragraph(*sentences)


def _class_outcome(results: Experiment, method: Pair) -> Sequence[Block]:
    classes, counts = results.run.datasets[0].classes, _counts(results, method)
    recall, precision = class_scores(results, _cell(results, method))
    text = "It predicts the likeliest class."
    if sets_threshold(results, method):
        text = "It multiplies each class's probability by that class's weight, and predicts the largest."
    if missed := [f"'{label}'" for label, value in zip(classes, recall, strict=True) if value == 0]:
        text += f" In the tests, it recognised no row of these classes: {terms.listed(missed)}."
    elif (least := np.nanmin(recall)) < 1:
        worst = classes[np.nanargmin(recall)]
        text += f" In the tests, it did worst on '{worst}', and recognised {least:.0%} of those rows."
    errors = counts - np.diag(counts.diagonal())
    columns: dict[str, Sequence[Entry]] = {
        "class": classes,
        "test rows": [f"{count:,.0f}" for count in counts.sum(axis=1)],
        "recognised": [f"{count:,.0f}" for count in counts.diagonal()],
        "recall": list(map(score, recall)),
        "precision": list(map(score, precision)),
        "most often taken for": [classes[row.argmax()] if row.any() else "" for row in errors],
    }
    title = f"{_in_the_tests(results)}, {method} did as follows on each class"
    return [Paragraph(text), document.by_columns(title, list(columns.items()))]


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
    results, tuning = scores.results, _what_is_tuned(scores.results)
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

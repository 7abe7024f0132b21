"""What `imbbench compare` says: which method to use, and how well it does."""

import math
import shlex
from collections.abc import Iterator, Sequence
from itertools import chain

import numpy as np

from imbbench import terms
from imbbench.analysis import document
from imbbench.analysis.document import Block, Entry, Heading, Paragraph, Table, paragraph, score
from imbbench.analysis.stats import trivial
from imbbench.analysis.stats.cells import (
    chosen_thresholds,
    class_scores,
    prevalence,
    repeat_counts,
    sets_threshold,
)
from imbbench.analysis.stats.pick import LEAST_GAIN, Pick, is_comparison, pick_of, promised
from imbbench.analysis.stats.scores import Scores
from imbbench.analysis.views import words
from imbbench.analysis.views.caveats import caption, cautions, missing_cells
from imbbench.analysis.views.resampling import resampling_answer
from imbbench.results.experiment import Experiment, Pair

# With fewer, every split or bootstrap sample can agree by luck, and the noise then looks like none.
_FEWEST_TESTED_ROWS = 10
_FEWEST_RARE_SHOWN = 5
_IN_A_SENTENCE = {"recall": "recall", "precision": "precision", "log_loss": "log loss", "acc": "accuracy"}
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


def verdict_blocks(results: Experiment) -> list[Block]:
    """A heading, the answer in paragraphs, and its tables. Nothing, unless `is_comparison`."""
    if not is_comparison(results):
        return []
    scores, heading = Scores.of(results), Heading("Which method should I use?")
    resampling = Paragraph(f"Did resampling help? {resampling_answer(scores)}")
    if (pick := pick_of(results)) is None:
        none = Paragraph("No method can be recommended, as none has a score on every split.")
        return [heading, none, resampling]
    answer = _recommendation(pick) if pick.is_worth_using else chain(_not_shown(pick), _rows_to_settle(pick))
    if not pick.is_worth_trying:
        return [heading, *paragraph(*answer), resampling, _table(pick)]
    options = shlex.join(
        [results.config_source, "--method", str(pick.method), "--out", f"{results.name}.skops"]
    )
    is_frame = results.run.datasets[0].kind == "frame"  # No command can find its rows.
    command = 'imbbench.save_model(results.fit(), "model.skops")' if is_frame else f"imbbench fit {options}"
    rows = "all the training rows" if scores.on_test_file else "all the rows"
    return [
        heading,
        *paragraph(*answer),
        *(_class_outcome if words.multi_class(results) else _outcome)(pick),
        *paragraph(*_reason(pick)),
        resampling,
        Paragraph(f"To train it on {rows} and save it, run:"),
        Paragraph(command, is_command=True),
        _table(pick),
    ]


def comparison_blocks(results: Experiment) -> list[Block]:
    """The verdict as a page of its own, with what a reader must know of the run."""
    (heading, *verdict), scores = verdict_blocks(results), Scores.of(results)
    closing = paragraph(
        f"The scores come from {words.describe_design(results)}.",
        words.interval_basis(scores) if any(mean.low <= mean.high for mean in scores.means.values()) else "",
        *(words.metric_defined(results, metric) for metric in _shown_metrics(scores)),
        f'Here, "threshold" stands for {words.what_is_tuned(results)}.' if words.multi_class(results) else "",
        f"`imbbench table {shlex.quote(str(results.folder))} --all` adds every score and each test.",
    )
    gaps = missing_cells(results, ["auc"], [terms.IN_FOLD])
    return [heading, *cautions(results), *verdict, *gaps, *paragraph(results.run.config.note), *closing]


def _shown_metrics(scores: Scores) -> list[str]:
    return list(dict.fromkeys([scores.metric, "recall", "precision", "auc"]))


def _described(results: Experiment, method: Pair) -> str:
    name = results.run.classifiers[method.classifier].name
    noun = "classes" if words.multi_class(results) else "class"
    resampling = _RESAMPLERS.get(results.run.resamplers[method.resampler].name, "after resampling")
    remedies = {
        "threshold": f"with {_threshold_rule(results, method)}",
        "weights": f"with more weight on the rare {noun}",
        "resampling": resampling.format(noun),
    }
    learner = _LEARNERS.get(name, name.replace("-", " "))
    return f"{learner} {remedies[remedy]}" if (remedy := results.roles[method].remedy) else learner


def _threshold_rule(results: Experiment, method: Pair) -> str:
    match results.run.classifiers[method.classifier].threshold:
        case {"share": share}:
            return f"a threshold that aims to flag {100 * share:.3g}% of the rows"
        case dict(aim):
            return f"a threshold that aims at a {min(aim)} of {100 * aim[min(aim)]:.4g}%"
        case float(cut):
            costs = results.costs
            follows = costs and math.isclose(cut, costs[0][1] / (costs[0][1] + costs[1][0]))
            return "the threshold that follows from the costs" if follows else "a fixed threshold"
    return words.what_is_tuned(results)


def _text(pick: Pick, metric: str) -> str:
    """What the pick promises, with its interval."""
    (mean, low, high), spec = pick.promise(metric), words.value_format(pick.scores.results, metric)
    ends = document.interval(low, high, spec)
    return document.number(mean, spec) + (f" (95% interval {ends})" if ends else "")


def _rule_name(rule: trivial.Rule) -> str:
    classes, flagged = rule.results.run.datasets[0].classes, rule.shares[-1]
    if len(classes) > 2:
        is_one_class = rule.shares.max() == 1
        return (
            f"call every row '{classes[rule.shares.argmax()]}'" if is_one_class else "name a class at random"
        )
    return {0: "flag no row", 1: "flag every row"}.get(flagged, f"flag {100 * flagged:.3g}% at random")


def _without_a_model(pick: Pick) -> str:
    scores, rule = pick.scores, pick.best_rule
    value = format(
        scores.direction * rule.merit(scores.metric) + 0, words.value_format(scores.results, scores.metric)
    )
    if scores.metric == "cost":
        return f"Without a model, the cheapest course is to {_rule_name(rule)}, which costs {value}."
    if scores.results.metrics[scores.metric].of_counts:
        return f"Without a model, the best course is to {_rule_name(rule)}, for which it is {value}."
    return f"Without a model, it is {value}."


def _achieved(pick: Pick, metric: str) -> str:
    results = pick.scores.results
    if metric != "cost":
        return f"Its {_IN_A_SENTENCE.get(metric, results.metrics[metric].title)} is {_text(pick, metric)}."
    prices, costs = "at the config's prices", results.run.config.costs
    if costs and not words.multi_class(results):
        prices = f"where a miss costs {costs['fn']:,g} and a false alarm {costs['fp']:,g}"
    return f"Its errors cost {_text(pick, metric)} for each row on average, {prices}."


def _recommendation(pick: Pick) -> Iterator[str]:
    results, goal = pick.scores.results, pick.scores.metric
    yield f"Use {pick.method}, which is {_described(results, pick.method)}."
    yield _achieved(pick, goal)
    yield _without_a_model(pick)
    if pick.over_rules.size <= pick.over_rules.margin:
        yield "The gain is smaller than the interval, so its size is uncertain."
    others = ["recall"] * ("recall" in trivial.target(results)) + ["cost"] * bool(results.run.config.costs)
    yield from (_achieved(pick, metric) for metric in [*others, "auc"] if metric != goal)
    if pick.promise("auc").low <= trivial.CHANCE_AUC:
        yield f"The intervals are cautious. {_by_chance(pick)}"


def _by_chance(pick: Pick) -> str:
    auc, most = (trivial.CHANCE_AUC + each for each in pick.over_chance)
    return f"On these rows, chance alone gives an AUC of up to {min(most, 1):.3f}, and it has {auc:.3f}."


def _not_shown(pick: Pick) -> Iterator[str]:
    scores, is_bet = pick.scores, pick.is_worth_trying
    if is_bet:
        yield "No model is shown to beat the trivial rules. Until more rows can tell, the best bet is"
        yield f"{pick.method}, which is {_described(scores.results, pick.method)}."
    else:
        yield "No model is recommended, as none is shown to beat the trivial rules."
        yield f"The likeliest to do so is {pick.method}."
    yield _achieved(pick, scores.metric)
    yield _without_a_model(pick)
    if is_bet and pick.over_rules.size <= 0:
        yield "So the model did no better in the tests, but they hold too few rare rows to show a small gain."
    if not pick.ranker:
        yield _by_chance(pick)
        return
    auc = promised(scores.by("auc"), pick.ranker).estimate
    yield f"The columns do help to rank rows, as chance cannot explain the AUC of {auc:.3f} that {pick.ranker} has."
    if is_bet:
        yield "In imbbench's own trials, most such bets paid on new rows and some lost, so check it on later rows."
    else:
        yield "A model may therefore still show which rows to look at first."


def _rows_to_settle(pick: Pick) -> Iterator[str]:
    dataset = pick.scores.results.run.datasets[0]
    if pick.ranker:
        lead, gain = pick.over_rules, pick.least_gain
        question = f"{pick.method} can do {LEAST_GAIN:.0%} better than the trivial rule"
    else:
        lead, gain = pick.over_chance, max(LEAST_GAIN, pick.over_chance.size)
        question = f"its AUC is as high as {trivial.CHANCE_AUC + gain:.2f}"
    if not lead.may_reach(gain) and lead.growth_to_show(gain) <= 1:
        yield f"The rows are enough to make it unlikely that {question}, so look for better columns."
    elif not math.isnan(lead.margin):
        needed = float(f"{dataset.positives * max(lead.growth_to_show(gain), 2):.2g}")
        yield (
            f"We cannot tell whether {question}. About {needed:,.0f} '{dataset.positive}' rows, in place of "
            f"{dataset.positives:,}, would settle that."
        )


def _reason(pick: Pick) -> Iterator[str]:
    scores, results = pick.scores, pick.scores.results
    others = [method for method in scores.ordered if method != pick.method and method in pick.candidates]
    if not others:
        yield "No other method has a score to compare it with."
    else:
        rival = pick.default if pick.default in others and pick.reason in ("lead", "simpler") else others[0]
        rival_text = f"{rival} ({words.mean_text(scores, rival)})"
        yield {
            "default": f"The default is picked, as no method clearly beats it. The best other is {rival_text}.",
            "best": f"It did best of the methods with {words.what_is_tuned(results)}, and none other clearly beats it.",
            "lead": f"It is picked as it clearly beats {rival_text if rival == pick.default else 'the tuned methods'}.",
            "simpler": f"It is picked as it does about as well as {rival_text}, and is simpler.",
        }[pick.reason]
    if not _text(pick, scores.metric).startswith(plain := words.mean_text(scores, pick.method)):
        yield (
            f"Any choice among methods is partly luck, so the figures for {pick.method} are more cautious than its "
            f"tests, which gave {plain}."
        )
    if (rarest := repeat_counts(results, pick.cell(pick.method)).sum(axis=1).min()) < _FEWEST_TESTED_ROWS:
        yield (
            f"The tests hold only {terms.counted(round(rarest), 'row')} of the rarest class, which is too few to trust "
            "the intervals or the verdict on resampling."
        )


def _table(pick: Pick) -> Table:
    """The candidates and the trivial rules, best first. The pick has what it promises."""
    scores, results = pick.scores, pick.scores.results
    metrics = _shown_metrics(scores)
    rows, ends = dict[str, list[float]](), dict[str, str]()
    for method in pick.candidates:
        name = f"{method} (the pick)" if method == pick.method and pick.is_worth_trying else str(method)
        means = [promised(scores.by(metric), method) for metric in metrics]
        rows[name] = [each.estimate for each in means]
        ends[name] = document.interval(
            means[0].low, means[0].high, words.value_format(results, scores.metric)
        )
    allowed = (rule for rule in pick.rules if rule.meets_target)
    for rule in [pick.best_rule] if words.multi_class(results) else allowed:
        rows[f"{_rule_name(rule)} (no model)"] = list(map(rule.mean, metrics))
    names = sorted(rows, key=lambda name: np.nan_to_num(-scores.direction * rows[name][0], nan=np.inf))
    columns: list[document.Column] = [("method", names)]
    for position, metric in enumerate(metrics):
        entries = [score(rows[name][position], spec=words.value_format(results, metric)) for name in names]
        columns.append((results.metrics[metric].title, entries))
    if any(ends.values()):
        columns.insert(2, ("95% interval", [ends.get(name, "") for name in names]))
    title = f"{words.dataset_title(results.run.datasets[0])}. The methods, by {scores.title}"
    return document.by_columns(
        title, columns, caption=caption(scores, words.interval_basis(scores), metrics=metrics)
    )


def _outcome(pick: Pick) -> Sequence[Block]:
    results, cell = pick.scores.results, pick.cell(pick.method)
    positive, share, rule = results.run.datasets[0].positive, prevalence(results, cell), "is above 0.5"
    if (thresholds := chosen_thresholds(results, cell)).size:
        low, middle, high = (f"{value:.3g}" for value in np.quantile(thresholds, [0, 0.5, 1]))
        rule = (
            f"reaches {middle}"
            if low == high
            else f"reaches about {middle} ({low} to {high} over the splits)"
        )
    rows = 10 ** max(3, math.ceil(math.log10(_FEWEST_RARE_SHOWN / share)))
    rare = round(rows * share)
    caught, alarms = (
        round(rare * pick.promise("recall").estimate),
        round((rows - rare) * pick.promise("fpr").estimate),
    )
    return paragraph(
        f"Of {rows:,} rows, about {rare:,} are '{positive}'. It flags {terms.counted(caught + alarms, 'row')}: "
        f"it catches {caught:,} and misses {rare - caught:,}, with {terms.counted(alarms, 'false alarm')}.",
        f"A row is flagged when its probability {rule}.",
    )


def _class_outcome(pick: Pick) -> Sequence[Block]:
    results, method = pick.scores.results, pick.method
    classes, counts = results.run.datasets[0].classes, repeat_counts(results, pick.cell(method))
    recall, precision = class_scores(results, pick.cell(method))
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
    tests = "the average repeat of the tests" if results.run.datasets[0].repeats > 1 else "the tests"
    title = f"In {tests}, {method} did as follows on each class"
    return [Paragraph(text), document.by_columns(title, list(columns.items()))]

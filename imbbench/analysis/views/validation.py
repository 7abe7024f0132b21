"""What `imbbench evaluate` says: whether a saved model holds on labelled rows, overall and group by group."""

import math
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd

from imbbench.analysis.document import (
    Block,
    Bullets,
    Entry,
    Heading,
    Item,
    Paragraph,
    Score,
    Table,
    by_rows,
    number,
    paragraph,
    with_interval,
)
from imbbench.analysis.stats.columns import MOST_COLUMNS
from imbbench.analysis.stats.significance import Effect
from imbbench.analysis.stats.validation import (
    FEWEST_RARE_ROWS,
    TITLES,
    Subset,
    Validation,
    is_clearly_below,
)
from imbbench.evaluation.decide import values_to_cut
from imbbench.evaluation.metrics import METRICS, Confusion, threshold_curve
from imbbench.model.summary import Shift
from imbbench.terms import counted, joined

QUESTION = "Does the model hold on these rows?"
_SHOWN = (
    "auc",
    "ap",
    "f1",
    "recall",
    "precision",
    "specificity",
    "brier",
    "cost",
    *list(TITLES)[len(METRICS) :],
)
_MEANINGS = {
    "saving": "Saving is how much less a row costs than under the cheapest course without a model.",
    "observed_over_expected": "Observed / expected is the number of rare rows over the sum of their risks: 1 is right.",
    "calibration_slope": "The calibration slope and intercept are those of a logistic fit on the risks' log-odds: 1 "
    "and 0 are right.",
    "net_benefit": "Net benefit is the share of rows caught, less the share of false alarms times the threshold's "
    "odds: flagging no row gives 0.",
}
# Smaller differences are not named, however many rows make them sure: in a score, and in risks against 1.
_LEAST_GAP, _LEAST_MISCALIBRATION = 0.02, 0.1
# A score that misses its promise by more gets no "Yes", however unsure the two are.
_DOUBTFUL_GAP = 0.05
_CHANCE, _RIGHT, _NO_SAVING = Effect(0.5, 0.5, 0.5), Effect(1, 1, 1), Effect(0, 0, 0)
_FEW_GROUPS, _MOST_LISTED = 10, 15
_FLAGGED_SHARES = np.array([0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.5, 0.7, 0.9])


def main_metric(checked: Validation) -> str:
    """For both, 0.5 is chance with two classes."""
    return "auc" if "auc" in checked.metrics else "bacc"


def cautions(checked: Validation) -> list[str]:
    rows, texts = checked.rows, []
    if rows.is_training_data:
        texts.append(
            "These are the rows of the training file. A model does better on rows that it was trained on, so these "
            "scores say nothing of new ones."
        )
    elif rows.earlier_rows:
        texts.append(
            f"By {rows.scoring.time!r}, the model's training period still covers {counted(rows.earlier_rows, 'row')} "
            "here. If it was trained on them, the scores are too high, so take them out."
        )
    return texts + rows.scoring.column_notes()


def verdict(checked: Validation) -> list[Block]:
    faults = [*_faults(checked), *_group_faults(checked)]
    return [
        *paragraph(*_answer(checked, bool(faults))),
        *([Bullets("", list(map(Item, faults)))] if faults else []),
        *paragraph(*_outcome(checked)),
        *paragraph(*unjudged(checked)),
    ]


def validation_blocks(checked: Validation) -> list[Block]:
    warnings = (Paragraph(text, is_caution=True) for text in cautions(checked))
    closing = [*paragraph(*checked.rows.notes), *paragraph(*definitions(checked))]
    return [Heading(QUESTION), *warnings, *verdict(checked), *score_tables(checked), *closing]


def _entry(effect: Effect, digits: int = 3) -> Score:
    """A cost can be of any size."""
    size = np.nanmax([*np.abs(effect), 1])
    return with_interval(*effect, f",.{max(0, digits - int(np.log10(min(size, 1e9))))}f")


def _answer(checked: Validation, has_faults: bool) -> Iterator[str]:
    whole, metric = checked.whole, main_metric(checked)
    found, promised = whole.scores[metric], checked.promised.get(metric)
    chance = _CHANCE.estimate if metric == "auc" else 1 / np.count_nonzero(whole.counts.sum(axis=1))
    if checked.rows.is_training_data:
        yield "We cannot tell from the training rows."
    elif not whole.is_judged:
        scarcity = _scarcity(checked, whole)
        yield f"We cannot tell, as there {'is' if whole.rare_rows == 1 else 'are'} {scarcity}."
        yield f"It takes {FEWEST_RARE_ROWS} of each class to judge by."
    elif not found.low > chance:
        is_worse = found.high < chance + _LEAST_GAP or (promised and is_clearly_below(found, promised))
        yield f"{'No' if is_worse else 'We cannot tell'}: it may be no better than chance."
    elif "saving" in whole.scores and is_clearly_below(whole.scores["saving"], _NO_SAVING):
        yield "No: its errors cost more than having no model."
    elif "saving" in whole.scores and not whole.scores["saving"].low > 0:
        yield "We cannot tell: it is better than chance, but not clearly cheaper than having no model."
    elif has_faults:
        yield "Only in part."
    elif promised and promised.estimate - found.estimate > _DOUBTFUL_GAP:
        yield "We cannot tell: it scores lower than was promised, but chance could explain that."
    else:
        yield "Yes, as far as these rows can show."
    promise = (
        f"and cross-validation promised {_entry(promised)}" if promised else f"where {chance:.2g} is chance"
    )
    if not math.isnan(found.estimate):
        yield f"Its {TITLES[metric]} here is {_entry(found)}, {promise}."
    if not (checked.is_binary or whole.rare_rows):
        yield "The scores here cover only the classes that have rows, so they cannot test a promise over all classes."


def _scarcity(checked: Validation, subset: Subset) -> str:
    rarest = np.flatnonzero(subset.counts.sum(axis=1) == subset.rare_rows)
    names = [f"'{checked.classes[k]}'" for k in rarest]
    if subset.rare_rows:
        return f"only {counted(subset.rare_rows, 'row')} of {names[-1]}"
    return f"no rows of {joined(names, 5)}"


def _faults(checked: Validation) -> Iterator[str]:
    if checked.rows.is_training_data or not checked.whole.is_judged:
        return
    scores = checked.whole.scores
    # The other metrics move with the classes' shares, or trade one kind of error for the other.
    promises = {
        name: each for name, each in checked.promised.items() if name in (main_metric(checked), "recall")
    }
    for name, promised in promises.items():
        if is_clearly_below(scores[name], promised, len(promises), _LEAST_GAP):
            found = f"{scores[name].estimate:.3f} against {promised.estimate:.3f}"
            yield f"Its {TITLES[name]} is clearly lower than was promised, at {found}."
    rule = checked.model.decision.threshold
    for name, target in rule.items() if checked.is_own_rule and isinstance(rule, dict) else ():
        if name in scores and is_clearly_below(scores[name], Effect(target, target, target), 1, _LEAST_GAP):
            yield f"Its {TITLES[name]} clearly misses the target of {target:g}, at {_entry(scores[name])}."
    if checked.is_binary and not (called := checked.whole.counts.sum(axis=0)).all():
        yield f"It flags {'every' if called[1] else 'no'} row, which needs no model. Try another threshold."
    if checked.has_risks:
        harmless = " That does not change which rows the capacity flags." * bool(
            checked.rows.scoring.capacity
        )
        if wrong := _miscalibration(scores["observed_over_expected"], "too high", "too low", 2):
            observed = f"{checked.rows.truth.mean():.1%} of the rows are '{checked.classes[1]}'"
            yield f"Its risks are {wrong}: they average {scores['mean_risk'].estimate:.1%}, and {observed}.{harmless}"
        slope = scores["calibration_slope"]
        if wrong := _miscalibration(slope, "lie too far apart", "lie too close together", 2):
            yield f"Its high and low risks {wrong}, as the calibration slope is {_entry(slope, 2)}.{harmless}"


def _miscalibration(ratio: Effect, below: str, above: str, tests: int) -> str:
    if is_clearly_below(ratio, _RIGHT, tests, _LEAST_MISCALIBRATION):
        return below
    return above if is_clearly_below(_RIGHT, ratio, tests, _LEAST_MISCALIBRATION) else ""


def _group_faults(checked: Validation) -> Iterator[str]:
    tests = 3 * sum(each.is_judged for subsets in checked.by.values() for each in subsets.values())
    for column in () if checked.rows.is_training_data else checked.by:
        for metric in (main_metric(checked), "recall", "observed_over_expected"):
            found: dict[str, list[str]] = {}
            for value, own, others in checked.against_the_others(column, metric):
                if metric in METRICS:
                    is_lower = is_clearly_below(own, others, tests, _LEAST_GAP)
                    fault = f"{TITLES[metric]} is clearly lower" * is_lower
                    detail = f"{own.estimate:.2f} against {others.estimate:.2f} elsewhere"
                else:  # What is wrong everywhere has been said of the whole.
                    differs = is_clearly_below(own, others, tests) or is_clearly_below(others, own, tests)
                    fault = _miscalibration(own, "risks are too high", "risks are too low", tests) * differs
                    detail = f"{own.estimate:.2f} times the expected number of '{checked.classes[1]}' rows"
                found.setdefault(fault, []).append(f"{column}={value} ({detail})")
            yield from (f"Its {fault} for {joined(named, 5)}." for fault, named in found.items() if fault)


def unjudged(checked: Validation) -> Iterator[str]:
    for column, subsets in checked.by.items():
        if few := [
            f"{column}={value} ({_scarcity(checked, each)})"
            for value, each in subsets.items()
            if not each.is_judged
        ]:
            yield f"It takes {FEWEST_RARE_ROWS} rows of each class to judge a group, which rules out {joined(few, 8)}."


def _outcome(checked: Validation) -> Iterator[str]:
    counts, scoring, scores = checked.whole.counts, checked.rows.scoring, checked.whole.scores
    rows, scale = counts.sum(), "risk" if checked.has_risks else "score"
    if not checked.is_binary:
        yield f"It names the right class for {counts.trace():,} of the {counted(rows, 'row')}."
    else:
        if scoring.capacity:
            yield f"The {scoring.capacity} with the highest {scale} are flagged."
        elif checked.threshold is not None:
            yield f"A row is flagged at a {scale} of {checked.threshold:.3g} or more."
        (_, fp), (fn, tp) = counts
        yield (
            f"It flags {tp + fp:,} of {counted(rows, 'row')}, and catches {tp:,} of the {tp + fn:,} that are "
            f"'{checked.classes[1]}'."
        )
        flagged, caught, missed = (_of_1000(count / rows) for count in (tp + fp, tp, fn))
        yield f"Of 1,000 rows, {flagged} are flagged, {caught} caught and {missed} missed."
    if checked.costs is not None:
        constant = counts.sum(axis=1) @ np.array(checked.costs) / rows
        saving, low, high = scores["saving"]
        outcome = (
            f"saves {_entry(scores['saving'])}"
            if saving >= 0
            else f"loses {_entry(Effect(-saving, -high, -low))}"
        )
        course = f"calling every row '{checked.classes[constant.argmin()]}'"
        yield (
            f"Its errors cost {_entry(scores['cost']).mean} a row. Without a model, {course} is cheapest, at "
            f"{_entry(Effect(constant.min())).mean}. The model {outcome}."
        )


def _of_1000(share: float) -> str:
    return f"{1000 * share:,.0f}" if share >= 0.01 else f"{1000 * share:.2g}"


def score_tables(checked: Validation) -> list[Table]:
    scores, promised, counts = checked.whole.scores, checked.promised, checked.whole.counts
    lines: list[dict[str, Any]] = [
        {"metric": TITLES[name], "on these rows": _entry(scores[name])}
        | {"cross-validation promised": _entry(promised[name]) if name in promised else ""}
        for name in dict.fromkeys([main_metric(checked), *promised, *_SHOWN])
        if name in scores
    ]
    tables = [by_rows("Scores, with 95% intervals", lines)]
    if not checked.is_binary:
        lines = [
            {"class": label, "rows": f"{true:,}", "predicted": f"{called:,}", "recognised": f"{right:,}"}
            | {
                "recall": number(right / (true or math.nan)),
                "precision": number(right / (called or math.nan)),
            }
            for label, true, called, right in zip(
                checked.classes, counts.sum(axis=1), counts.sum(axis=0), counts.diagonal(), strict=True
            )
        ]
        tables.append(by_rows("Each class", lines))
    for column, subsets in checked.by.items():
        lines = [{f"{column} ": value} | _group_line(checked, subset) for value, subset in subsets.items()]
        tables.append(by_rows(f"By {column}", lines))
    return tables


def _group_line(checked: Validation, subset: Subset) -> dict[str, Entry]:
    counts, metric = subset.counts, main_metric(checked)
    line: dict[str, Entry] = {"rows": f"{counts.sum():,}"}
    if checked.is_binary:
        line |= {"rare\nrows": f"{counts[1].sum():,}", "flagged": f"{counts[:, 1].sum() / counts.sum():.1%}"}
    if not subset.is_judged:
        return line | {TITLES[metric]: "too few to judge"}
    shown = (name for name in (metric, "recall", "observed_over_expected") if name in subset.scores)
    return line | {TITLES[name]: _entry(subset.scores[name], 2) for name in shown}


def definitions(checked: Validation) -> Iterator[str]:
    for name in (main_metric(checked), "recall", "precision"):
        yield ("" if checked.is_binary else METRICS[name].meaning_for_several) or METRICS[name].meaning
    yield from (text for name, text in _MEANINGS.items() if name in checked.whole.scores)
    if checked.is_binary and not checked.has_risks:
        yield "Calibration and net benefit need probabilities, which `calibrate: sigmoid` would give this model."
    if not checked.model.about_.get("promised"):
        yield "The model holds no scores from cross-validation. `fit` stores them if the config has been run."
    elif not checked.is_own_rule:
        rule = "capacity" if checked.rows.scoring.capacity else "threshold"
        yield (
            "Recall, precision and the other scores that depend on which rows are flagged have no promise here. "
            f"Cross-validation measured them at the model's own threshold, and not at the {rule} that you gave."
        )
    if (column := checked.rows.group_column) and (count := checked.whole.n_groups) > 1:
        few = ", and so few make them wide" * (count < _FEW_GROUPS)
        yield f"The intervals count the rows of each {column!r} as one case. There are {count:,}{few}."
    elif column:
        yield f"All rows have the same {column!r}, so the intervals hold for that one alone."


def thresholds_table(checked: Validation) -> Table:
    """At round thresholds, so that `predict --threshold` can repeat a line."""
    truth, values = checked.rows.truth, values_to_cut(checked.rows.predictions)
    cuts = {float(f"{cut:.3g}") for cut in np.quantile(values, 1 - _FLAGGED_SHARES)}
    lines = {f"{cut:g}": (cut, counts_at(checked, np.array(cut))) for cut in cuts}
    if checked.threshold is not None:
        name = "the capacity" if checked.rows.scoring.capacity else f"{checked.threshold:.3g}"
        lines[f"{name} (in use)"] = checked.threshold, Confusion(checked.whole.counts, checked.costs)
    rows = []
    for name, (_, counts) in sorted(lines.items(), key=lambda line: -line[1][0]):
        tp, fp, fn = counts.tp[1], counts.fp[1], counts.fn[1]
        outcome = {"flagged": tp + fp, "caught": tp, "missed": fn}
        row = {"threshold": name} | {title: _of_1000(count / len(truth)) for title, count in outcome.items()}
        for metric in filter(checked.metrics.__contains__, ("recall", "precision", "cost")):
            row[TITLES[metric]] = _entry(Effect(float(METRICS[metric].from_counts(counts)))).mean
        rows.append(row)
    return by_rows("Of 1,000 rows, at each threshold", rows)


def counts_at(checked: Validation, thresholds: np.ndarray) -> Confusion:
    levels, tps, fps = threshold_curve(checked.rows.truth, values_to_cut(checked.rows.predictions))
    reached = np.searchsorted(-levels, -thresholds, side="right")
    tp, fp = np.append(0, tps)[reached], np.append(0, fps)[reached]
    return Confusion.of_two_classes(tp, fp, fps[-1] - fp, tps[-1] - tp, checked.costs)


def importance_blocks(checked: Validation, falls: pd.Series) -> Sequence[Block]:
    if falls.empty:
        return paragraph(f"This takes rows of two classes or more, and at most {MOST_COLUMNS} columns.")
    title = f"fall in {TITLES[main_metric(checked)]}"
    lines = [{"column": name, title: f"{fall:z.3f}"} for name, fall in falls[:_MOST_LISTED].items()]
    text = (
        "The score falls this far when a column is shuffled, in a sample of the rows. That shows what the model uses, "
        "and not what causes the outcome. Two columns that tell the same can both seem unused."
    )
    return [
        Paragraph(text),
        by_rows(f"The first {len(lines)} of {len(falls)}" * (len(lines) < len(falls)), lines),
    ]


def shift_blocks(checked: Validation, shifted: Sequence[Shift]) -> Sequence[Block]:
    if not checked.model.summary_:
        return paragraph("This model was saved without summaries of its columns. Fit it again to get them.")
    lines = [
        {"column": column, "largest change": rows, "in training": f"{before:.0%}", "here": f"{now:.0%}"}
        | {"stability index": f"{index:.2f}"}
        for column, index, rows, before, now in shifted[:_MOST_LISTED]
    ]
    text = (
        f"{counted(len(shifted), 'column')} shifted. A column is listed if its population stability index is over "
        "0.1, and chance does not explain that. Over 0.25 is a large shift."
    )
    return [Paragraph(text), by_rows("", lines, 2)] if lines else paragraph("No column has clearly shifted.")

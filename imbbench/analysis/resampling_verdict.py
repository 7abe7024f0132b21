"""What `imbbench compare` says: which method to use, how well it does, and whether resampling helped."""

import shlex

from imbbench import terms
from imbbench.analysis.caveats import missing_cells, partial_notice
from imbbench.analysis.classes import dataset_title, metric_defined, multi_class
from imbbench.analysis.design import describe_design
from imbbench.analysis.document import Block, Entry, Heading, Paragraph, Table, interval, number
from imbbench.analysis.pick import Pick, pick_method
from imbbench.analysis.pick_outcome import cost_without_a_model, described, outcome_blocks, what_is_tuned
from imbbench.analysis.resampling_pairs import resampling_answer
from imbbench.analysis.summary import MethodMean, interval_basis, method_mean, value_format
from imbbench.comparison.panel import is_panel
from imbbench.results import files
from imbbench.results.experiment import Experiment, Pair, cell_name

_CHANCE_AUC = 0.5
# With fewer, every split or bootstrap sample can agree by luck, and the noise then looks like none.
_FEWEST_TESTED_ROWS = 10
_TWO_CLASSES_DEFINED = (
    "Recall is the share of the rare class that is caught. Precision is the share of flags that are right.",
)
_SEVERAL_CLASSES_DEFINED = (
    "A class's recall is the share of its rows that is recognised. Its precision is the share of the rows "
    "predicted as that class that really are, and is n/a if there are none.",
    "A method's F1, recall and precision are macro means, in which all classes count equally.",
    'With several classes, "threshold" stands for a tuned weight for each class.',
)


def is_comparison(results: Experiment) -> bool:
    """Whether the experiment is the panel of `imbbench compare`."""
    # The pairs were fixed before the run, so a later choice among them is not judged.
    if results.whole:
        return False
    return len(results.datasets) == 1 and terms.IN_FOLD in results.protocols and is_panel(results.methods)


def verdict_blocks(results: Experiment) -> list[Block]:
    """A heading, the answer in paragraphs, and its tables. Nothing, unless `is_comparison`."""
    if not is_comparison(results):
        return []
    heading, pick = Heading("Which method should I use?"), pick_method(results)
    resampling = Paragraph(f"Did resampling help? {resampling_answer(results)}")
    if pick is None:
        return [
            heading,
            Paragraph("No method can be recommended, as none has a score on every split."),
            resampling,
        ]
    return [
        heading,
        Paragraph(_recommendation(results, pick)),
        *outcome_blocks(results, pick.chosen.method),
        Paragraph(_how_sure(results, pick)),
        resampling,
        *_fit_command(results, pick.chosen.method),
        _table(results, pick),
    ]


def comparison_blocks(results: Experiment) -> list[Block]:
    """The verdict as a page of its own, with what a reader must know of the run."""
    heading, *verdict = verdict_blocks(results)
    folder = shlex.quote(str(results.folder))
    closing = [
        f"The scores come from {describe_design(results)}.",
        interval_basis(results),
        *(_SEVERAL_CLASSES_DEFINED if multi_class(results) else _TWO_CLASSES_DEFINED),
        metric_defined(results, "auc"),
        f"`imbbench table {folder} --all` adds the other metrics and each test of resampling.",
    ]
    return [
        heading,
        *partial_notice(results),
        *verdict,
        *missing_cells(results, ["auc"], [terms.IN_FOLD]),
        *(Paragraph(text) for text in (results.run.config.note, " ".join(closing)) if text),
    ]


def _with_interval(results: Experiment, mean: MethodMean, metric: str) -> str:
    spec = value_format(results, metric)
    ends = interval(mean.low, mean.high, spec)
    return number(mean.mean, spec) + (f" (95% interval {ends})" if ends else "")


def _recommendation(results: Experiment, pick: Pick) -> str:
    method, score = pick.chosen.method, _with_interval(results, pick.chosen, pick.metric)
    auc = method_mean(results, method, "auc", terms.IN_FOLD)
    sentences = [f"Use {method}, which is {described(results, method)}."]
    if costs := results.run.config.costs:
        prices = "at the config's prices"
        if not multi_class(results):
            prices = f"where a miss costs {costs['fn']:,g} and a false alarm {costs['fp']:,g}"
        sentences += [
            f"Its errors cost {score} for each row on average, {prices}.",
            cost_without_a_model(results, method),
        ]
    else:
        sentences += [f"Its F1 is {score}, where 1 is perfect.", metric_defined(results, "f1")]
    sentences.append(f"Its AUC is {_with_interval(results, auc, 'auc')}.")
    if auc.mean <= _CHANCE_AUC or auc.low <= _CHANCE_AUC:
        sentences.append("That is not clearly above 0.5, which is chance, so do not rely on this model yet.")
    return " ".join(sentences)


def _how_sure(results: Experiment, pick: Pick) -> str:
    others = [each for each in pick.scored if each is not pick.chosen]
    if not others:
        return "No other method has a score to compare it with."
    best, spec = others[0], value_format(results, pick.metric)
    rival = f"{best.method} ({number(best.mean, spec)})"
    cell = cell_name(results.run.datasets[0].name, terms.IN_FOLD, pick.chosen.method)
    counts = results.confusion(cell, pooled=True).counts
    if (rarest := counts[0].sum(axis=1).min()) < _FEWEST_TESTED_ROWS:
        text = (
            f"The tests hold only {terms.counted(round(rarest), 'row')} of the rarest class, which is too few to trust "
            f"the intervals or the verdict on resampling. The pick may be no better than {rival}."
        )
    elif pick.clearly_behind is None:
        text = f"One split cannot tell whether it is really better than {rival}."
    elif pick.scored[0] is not pick.chosen:
        text = (
            f"The pick is within noise: {rival} scored as well or a little better, but not by enough to prefer "
            f"it to a method with {what_is_tuned(results)}."
        )
    elif close := [each for each in others if each.method not in pick.clearly_behind]:
        how_many = "each" if close == others else len(close)
        text = (
            f"The pick is within noise: its lead over {how_many} of the other {len(others)} methods could be "
            f"chance. The nearest is {close[0].method} ({number(close[0].mean, spec)})."
        )
    else:
        text = f"Its lead over every other method is too large to be chance. The next is {rival}."
    return (
        f"{text} It was picked from {len(pick.scored)} methods by these same tests, so its score is an "
        "optimistic estimate: expect a little worse on new rows."
    )


def _fit_command(results: Experiment, method: Pair) -> list[Block]:
    config = results.folder / files.CONFIG
    # A copy of the config under another name leaves none beside its results.
    path = shlex.quote(str(config)) if config.exists() else "CONFIG"
    command = f"imbbench fit {path} {shlex.join(['--method', str(method), '--out', f'{results.name}.skops'])}"
    rows = "all the training rows" if results.run.datasets[0].split == "test-file" else "all the rows"
    return [Paragraph(f"To train it on {rows} and save it, run:"), Paragraph(command, is_command=True)]


def _table(results: Experiment, pick: Pick) -> Table:
    spec, title = value_format(results, pick.metric), results.metrics[pick.metric].title
    rows: list[list[Entry]] = [
        [
            f"{each.method} (the pick)" if each is pick.chosen else str(each.method),
            number(each.mean, spec),
            interval(each.low, each.high, spec),
            *(
                number(method_mean(results, each.method, metric, terms.IN_FOLD).mean)
                for metric in ("recall", "precision", "auc")
            ),
        ]
        for each in pick.scored
    ]
    header = ["method", title, "95% interval", "recall", "precision", "AUC"]
    return Table(f"{dataset_title(results.run.datasets[0])}. The methods, by {title}", header, rows)

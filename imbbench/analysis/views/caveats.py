"""What a reader must know beside the numbers: warnings, gaps and their causes, and the notes of the run."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

from imbbench import terms
from imbbench.analysis.document import Bullets, Item, Paragraph
from imbbench.analysis.stats.cells import why_not_stored, why_undefined
from imbbench.analysis.stats.scores import Scores
from imbbench.analysis.views import words
from imbbench.results.experiment import Experiment, Pair

_WARNING = "Warning on "


def cautions(results: Experiment) -> list[Paragraph]:
    """All that a reader must know before relying on these results. Every command shows the same."""
    texts = partial_notice(results), _selection(results), *data_warnings(results), copies_notice(results)
    return [Paragraph(text, is_caution=True) for text in texts if text]


def warning_lines(results: Experiment, protocols: Sequence[str] = ()) -> list[str]:
    """The same for standard error, beside an output that has no place for them and shows these protocols."""
    leak = [terms.LEAK_NOTICE] if terms.BEFORE_SPLIT in protocols else []
    return [*(each.text.removeprefix(_WARNING) for each in cautions(results)), *leak]


def partial_notice(results: Experiment) -> str:
    planned = sum(results.planned_cells.values())
    if len(results.scores) == planned:
        return ""
    held = f"scores.csv holds {len(results.scores):,} of the {planned:,} folds that {results.name} plans"
    return f"PARTIAL RESULT: {held}. Run its config again to complete it."


def _selection(results: Experiment) -> str:
    if not (whole := results.whole):
        return ""
    sizes = {"datasets": (results.datasets, whole.datasets), "methods": (results.methods, whole.methods)}
    shares = [f"{len(kept)} of the {len(run)} {noun}" for noun, (kept, run) in sizes.items() if kept != run]
    return f"This is a selection of {terms.joined(shares)} that {results.name} ran."


def data_warnings(results: Experiment) -> list[str]:
    """What only the user can settle, such as columns that give the label away."""
    warnings = ((dataset.family, text) for dataset in results.run.datasets for text in dataset.warnings)
    return [_WARNING + line for line in terms.grouped(warnings)]


def copies_notice(*experiments: Experiment) -> str:
    datasets = (each for results in experiments for each in results.run.datasets)
    counts = Counter({each.family: each.copies_across for each in datasets if each.copies_across})
    if not counts:
        return ""
    where = terms.listed((f"{count:,} in {name}" for name, count in counts.most_common()), 4)
    return (
        f"Some test rows have a copy among their training rows ({where}), which flatters a method that memorises. "
        "`duplicates: group` keeps copies on one side of every split."
    )


def left_out(scores: Scores) -> str:
    """Which datasets and methods the means, ranks and tests do without. `missing_cells` says why."""
    if not scores.methods:
        return ""
    text = ""
    if datasets := terms.listed((name for name in scores.results.datasets if name not in scores.datasets), 3):
        text += f"The means of {scores.title} leave out {datasets}, where some scores are missing. "
    if methods := terms.listed((method for method in scores.means if method not in scores.methods), 3):
        text += f"There is no mean {scores.title} for {methods}, as some folds have no number."
    return text.strip()


def caption(scores: Scores, *notes: str, metrics: Sequence[str] = ()) -> str:
    """For a table that sums up the datasets: its own notes, with what the page says around it."""
    results, metrics = scores.results, metrics or [scores.metric]
    basis = f"The scores come from {words.describe_design(results)}.", words.votes_text(scores)
    gaps = (left_out(scores.by(metric)) for metric in metrics)
    return " ".join(filter(None, [*notes, *basis, *gaps, words.definitions(results, metrics)]))


def missing_cells(results: Experiment, metrics: Sequence[str], protocols: Sequence[str]) -> list[Bullets]:
    """Each cause once, with the methods and datasets that it affects."""
    stored = [metric for metric in metrics if metric in results.run.metrics]
    causes: dict[str, list[tuple[str, str]]] = defaultdict(list)
    for cell in results.planned_cells:
        dataset, protocol, method = cell[0], cell[1], Pair(*cell[2:])
        if protocol in protocols or not method.resamples:
            name = f"{method} ({protocol})" if protocol == terms.BEFORE_SPLIT else str(method)
            causes[name] += [(dataset, why) for each in stored if (why := why_undefined(results, cell, each))]
    lines = [*(why_not_stored(results, each) for each in metrics if each not in stored), *_lines(causes)]
    return [Bullets("Why some cells have no number (n/a)", list(map(Item, lines)))] if lines else []


def data_notes(results: Experiment) -> Iterator[str]:
    """What was decided for the user when the datasets were read, each kind of remark once."""
    return terms.grouped((dataset.family, text) for dataset in results.run.datasets for text in dataset.notes)


def method_notes(results: Experiment) -> Iterator[str]:
    """Each kind of note once for each method that this run fitted, with one example of its numbers."""
    noted = results.scores.loc[results.scores["notes"] != "", ["dataset", "resampler", "classifier", "notes"]]
    examples: dict[str, dict[tuple[str, str], tuple[str, str]]] = defaultdict(dict)
    own = set(results.own_methods)
    for dataset, resampler, classifier, notes in noted.drop_duplicates().itertuples(index=False):
        for note in str(notes).split(" | ") if (resampler, classifier) in own else ():
            role, _, text = note.partition(": ")
            label = resampler if role == "resampler" else classifier
            examples[label].setdefault((dataset, terms.without_numbers(text)), (dataset, text))
    return _lines({label: each.values() for label, each in examples.items()})


def _lines(messages: Mapping[str, Iterable[tuple[str, str]]]) -> Iterator[str]:
    """From each method's (dataset, text) pairs. Methods of which the same is said share a line."""
    methods = defaultdict(list)
    for method, own in messages.items():
        for line in terms.grouped(own):
            methods[line].append(method)
    return (f"{terms.listed(names, 6)} on {line}" for line, names in methods.items())

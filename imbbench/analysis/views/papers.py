"""The papers' two answers, one row each, and the documents that `table`, `audit` and the report make of them."""

import shlex
from collections.abc import Iterator, Sequence
from dataclasses import replace

import pandas as pd

from imbbench import terms
from imbbench.analysis.audit import rules
from imbbench.analysis.audit.cells import CELL_COLUMNS
from imbbench.analysis.audit.comparisons import RATIO_FREE_METRICS
from imbbench.analysis.audit.papers import Reading, TableShape
from imbbench.analysis.audit.rules import Verdict
from imbbench.analysis.audit.verdicts import CLOSE, ENOUGH, Answer, Audit, Rerun
from imbbench.analysis.document import Block, Entry, Heading, Paragraph, Table, paragraph
from imbbench.analysis.views import papers_claims, papers_tables, words
from imbbench.analysis.views.caveats import cautions, copies_notice, missing_cells, partial_notice
from imbbench.analysis.views.overview import Overview, experiment_blocks
from imbbench.evaluation.metrics import METRICS
from imbbench.results.experiment import Experiment, Pair

_TIDY_COLUMNS = [
    *["paper", "experiment", "kind", *(name for name in CELL_COLUMNS if name != "decimals")],
    *["claim", "verdict", "evidence", "direction", "size", "cautions", "counted"],
]
_TALLY = {
    Verdict.HOLDS: "confirmed",
    Verdict.FAILS: "contradicted",
    Verdict.NOISE: "too close to call",
    Verdict.NOT_RUN: "not run",
}
_LARGE_GAIN = "A gain over a very low score is a very large percentage, and can decide the mean gain."
_LEAK_EXPLAINED = (
    "A paper leaks if it resamples all rows and then splits them (before-split), since test rows then shape the "
    "training rows. Leak-free (in-fold) resamples only the training rows."
)


def summary(audits: Sequence[Audit]) -> list[Block]:
    """A row for each paper, then what its words mean, then whatever limits the answers."""
    key = [
        "A paper reproduces if we get its numbers or, where those are lost, its claims. Its gain is real if it beats "
        'its rivals by more than chance. That answer is "no" if it clearly loses to one, and "not shown" if it is too '
        "close to call.",
        _LEAK_EXPLAINED if any(audit.paper.leaks for audit in audits) else "",
        "A reading is one way to fill in what a paper leaves unclear. An answer stands only if all readings give it."
        if any(audit.paper.file.guesses for audit in audits)
        else "",
    ]
    texts = [text for audit in audits for text in limits_of(audit)]
    texts.append(copies_notice(*(audit.results for audit in audits if audit.results)))
    limits = [Paragraph(text, is_caution=True) for text in texts if text]
    return [replace(summary_table(audits), caption=" ".join(key).strip()), *paragraph(*key), *limits]


def summary_table(audits: Sequence[Audit]) -> Table:
    rows: list[list[Entry]] = []
    for audit in audits:
        by_reading = {each.reading: (each.reproduces, _reproduced_part(each)) for each in audit.reruns}
        reproduces = _answer(audit.reproduces, by_reading)
        by_reading = {each.reading: (each.gain_is_real, "") for each in audit.reruns}
        is_real = _answer(audit.gain_is_real, by_reading) if audit.paper.main_claims else "It claims none"
        rows.append([audit.paper.title, reproduces, is_real, _key_figure(audit)])
    header = ["paper", "Does it reproduce?", "Is its gain real?", "The figure that shows it"]
    title = f"{terms.counted(len(audits), 'paper')}, rerun" if audits[1:] else "The paper, rerun"
    return Table(title, header, rows, len(header), rules=range(len(rows)))


def _answer(overall: Answer, by_reading: dict[Reading, tuple[Answer, str]]) -> str:
    """Each reading gives its answer, and any words that qualify it."""
    named = papers_claims.readings_named(by_reading)
    if overall is not Answer.DEPENDS:
        return overall if len(named) > 1 else "".join(*named)
    best_first = sorted(named.items(), key=lambda each: list(Answer).index(each[0][0]))
    answers = (f"{word.lower()}{more} with {name}" for (word, more), name in best_first)
    return f"{overall}: {'; '.join(answers)}"


def _reproduced_part(rerun: Rerun) -> str:
    if rerun.reproduces is not Answer.PARTLY or not rerun.paper.cells:
        return ""
    metrics = terms.joined(METRICS[name].title for name in rerun.reproduced_metrics)
    return f" (in {metrics}{', but its gain did not come back' if rerun.gain_is_lost else ''})"


def _key_figure(audit: Audit) -> str:
    """Under the first reading or, where the readings give different answers, under the first for each."""
    sentences = []
    firsts = audit.first_of_each(lambda rerun: rerun.gain_is_real)
    for rerun in (each for each in firsts if each.key_findings):
        comparisons = {protocol: finding.comparison for protocol, finding in rerun.key_findings.items()}
        text = papers_claims.describe_means(leak_free := comparisons[terms.IN_FOLD], audit.paper)
        if audit.paper.leaks:
            spec = words.value_format(leak_free.results, leak_free.metric)
            ours, theirs = comparisons[terms.BEFORE_SPLIT].figures
            text = f"leak-free, {text} (with the leak, {ours:{spec}} and {theirs:{spec}})"
        reading = papers_claims.with_reading(rerun.reading) if firsts[1:] else ""
        sentences.append(papers_claims.sentence(reading, f"{text}."))
    return " ".join(sentences)


def limits_of(audit: Audit) -> Iterator[str]:
    """Why the answers may not be those of the whole paper."""
    title = audit.paper.title
    for results in audit.used:
        if keys := results.run.departures:
            what = terms.joined("splits" if key == "cv" else key for key in keys)
            splits = f" It uses {words.describe_design(results)}." if "cv" in keys else ""
            yield (
                f"CAUTION: {results.folder} differs from the bundled config '{results.run.based_on}' in its {what}, "
                f"so it is not quite the paper's experiment.{splits}"
            )
        if notice := partial_notice(results):
            yield notice
    if audit.results and audit.unrun:
        unrun = terms.listed(f"{each.description} ({each.label})" for each in audit.unrun)
        yield f"The answers for {title} leave out the readings that are not among these results: {unrun}."
    rerun = audit.reruns[0]
    if lacking := rerun.needed - set(rerun.experiments):
        yield f"{title} needs the results of {terms.joined(sorted(lacking))}. Give a folder that holds all its runs."
    absent = rerun.cells[rerun.cells["gap"].isna()]
    for dataset, resampler, classifier in absent.iloc[:1, :3].to_numpy():
        yield (
            f"{len(absent)} of {title}'s {len(rerun.cells)} published values have no result, such as {dataset}, "
            f"{Pair(resampler, classifier)}. Names must match the experiment's labels."
        )


def reproduction(audit: Audit) -> str:
    """The counts behind the first answer."""
    how = "under the paper's protocol" if audit.paper.leaks else "in our rerun"
    counts = papers_claims.readings_named({rerun.reading: _counts(rerun) for rerun in audit.reruns})
    if audit.paper.cells:
        opening = f"A metric reproduces if {ENOUGH:.0%} of its published values come out within {CLOSE} {how}"
    elif n_claims := audit.reruns[0].claim_counts.total():
        opening = f"We have none of its scores, so we check the {terms.counted(n_claims, 'claim')} on its method {how}"
    else:
        return ""
    if len(counts) == 1:
        return f"{opening}: {next(iter(counts))}."
    return " ".join([f"{opening}.", *(f"With {name}: {text}." for text, name in counts.items())])


def _counts(rerun: Rerun) -> str:
    if rerun.paper.cells:
        close = rerun.close_values.items()
        counts = terms.joined(f"{each.sum()} of {len(each)} {METRICS[name].title}" for name, each in close)
        return f"{counts} values do{', but its gain did not come back' if rerun.gain_is_lost else ''}"
    tally = [(rerun.claim_counts[verdict], word) for verdict, word in _TALLY.items()]
    return terms.joined([f"{n} {'is' if n == 1 else 'are'} {word}" for n, word in tally if n] or [""])


def _metrics_of(audit: Audit) -> list[str]:
    """Those that its tables show."""
    paper = audit.paper
    shaped = (name for shape in paper.file.tables for name in shape.metrics)
    published = [cell.metric for cell in paper.cells] + [gain.metric for gain in paper.gains]
    return list(dict.fromkeys([*published, *shaped, *paper.file.more_metrics]))


def _cautions(results: Experiment) -> list[Paragraph]:
    """Those that `summary` has not given."""
    given = partial_notice(results), copies_notice(results)
    return [each for each in cautions(results) if each.text not in given]


def _tables(audit: Audit, results: Experiment, shapes: Sequence[TableShape] = ()) -> list[Table]:
    """The published ones, and lost ones of these shapes. One that is lifted out takes the notice on copies along."""
    lost = (table for shape in shapes for table in papers_tables.lost_tables(audit.paper, shape, results))
    tables = *papers_tables.published_tables(audit.reruns[0], results), *lost
    return [replace(table, caption=f"{table.caption} {copies_notice(results)}") for table in tables]


def paper_tables(audit: Audit, after: Sequence[Audit] = ()) -> list[Block]:
    """The paper's own tables, with what is needed to read them, less the metrics that those it comes `after` define."""
    paper, rerun, results = audit.paper, audit.reruns[0], audit.results
    if results is None:
        return []
    metrics = _metrics_of(audit)
    defined = {name for each in after for name in _metrics_of(each)}
    return [
        Heading(paper.title),
        *paragraph(paper.file.about, reproduction(audit)),
        *_cautions(results),
        *(paragraph(*_how_to_read(audit, results, metrics, defined)) if metrics else []),
        *_tables(audit, results, paper.file.tables),
        *missing_cells(results, metrics, results.protocols),
        *paragraph(_LARGE_GAIN if (rerun.gains["reproduced"] > 100).any() else "", paper.file.caveat),
    ]


def _how_to_read(audit: Audit, results: Experiment, metrics: list[str], defined: set[str]) -> Iterator[str]:
    paper = audit.paper
    if paper.cells or paper.gains:
        yield papers_tables.columns_explained(paper)
    yield f"Our scores are means over {words.describe_design(results)}."
    if any(shape.layout != "by-dataset" and not shape.datasets for shape in paper.file.tables):
        which = "dataset that the paper names" if paper.file.datasets else "dataset"
        yield f"In a mean, each {which} has one vote."
    yield from (words.metric_defined(results, metric) for metric in metrics if metric not in defined)
    yield words.multi_class_caption(results, [metric for metric in metrics if metric == "gmean"])
    if paper.leaks and (bound := [METRICS[name].title for name in metrics if name not in RATIO_FREE_METRICS]):
        yield (
            f"Before-split also rebalances the test rows, so its {terms.joined(bound)} cannot be compared with "
            "the same on real test rows."
        )


def table_blocks(overviews: Sequence[Overview], audits: Sequence[Audit]) -> list[Block]:
    """What `table` and `run` print: the papers' answers, their own tables, and then the other experiments."""
    audits = [audit for audit in audits if audit.results]
    if not audits:
        return experiment_blocks(overviews)
    shown = [each.results for each in audits if _metrics_of(each) and not each.reruns[0].is_another_design]
    rest = [each for each in overviews if each.show_all or each.results not in shown]
    folder = overviews[0].results.folder
    flags = [f"--published={each.paper.path}" for each in audits if not each.paper.is_bundled]
    path = shlex.join(map(str, [folder.parent if overviews[1:] else folder, *flags]))
    more = f"`imbbench audit {path}` gives the evidence for each claim."
    if not overviews[0].show_all:
        more += f" `imbbench table {path} --all` adds every method and metric, and the spread of each score."
    return [
        *summary(audits),
        *(block for index, audit in enumerate(audits) for block in paper_tables(audit, audits[:index])),
        Paragraph(more),
        *(rest[0].in_full(numbered=False) if rest and not overviews[1:] else []),
        *(experiment_blocks(rest, after_papers=True) if rest and overviews[1:] else []),
    ]


def audit_document(audits: Sequence[Audit]) -> list[Block]:
    blocks = summary(audits)
    if any(audit.paper.file.claims for audit in audits):
        blocks += paragraph(
            "Below, a claim's direction is which method comes out ahead, and its size is the figure that the paper "
            'gives. "Within noise" means that the splits differ too much to decide, and a p-value under 0.05 counts '
            "as more than chance. Every verdict is about our reproduction."
        )
    for audit in audits:
        file = audit.paper.file
        blocks += [Heading(file.title), *paragraph(file.citation), *paragraph(file.caveat)]
        if results := audit.results:
            blocks += [*_cautions(results), *paragraph(reproduction(audit))]
            blocks += paragraph(papers_tables.columns_explained(audit.paper) if audit.paper.cells else "")
            blocks += _tables(audit, results)
        blocks += [*papers_claims.claims(audit), *papers_tables.inconsistent_rows(audit)]
    return blocks


def csv_warnings(audits: Sequence[Audit]) -> list[str]:
    """What the tidy form cannot say."""
    leaks = [terms.LEAK_NOTICE] if any(audit.used and audit.paper.leaks for audit in audits) else []
    return [*leaks, *(text for audit in audits for text in limits_of(audit))]


def tidy_audit(audits: Sequence[Audit]) -> pd.DataFrame:
    rows = []
    for audit in audits:
        paper = {"paper": audit.paper.title}
        for rerun in audit.first_of_each(Rerun.experiment_of):
            name = rerun.experiment_of()
            for kind, frame in (("cell", rerun.cells), ("gain", rerun.gains)):
                rows += [paper | {"experiment": name, "kind": kind} | row for row in frame.to_dict("records")]
        for claim in audit.paper.file.claims:
            verdicts = audit.verdicts(claim)
            row = {
                "experiment": audit.reruns[0].experiment_of(claim),
                "kind": "claim",
                "claim": claim.text,
                "verdict": rules.least_favourable(list(verdicts.values())).value,
                "evidence": " ".join(papers_claims.evidence(audit, claim)),
                "cautions": " ".join(papers_claims.claim_cautions(audit, claim)),
                "counted": not claim.baseline,
            }
            rows.append(paper | row | {part.value: verdict.value for part, verdict in verdicts.items()})
    return pd.DataFrame(rows, columns=_TIDY_COLUMNS)

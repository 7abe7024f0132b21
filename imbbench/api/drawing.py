"""Figures and papers from stored results. `imbbench plot` and `imbbench paper` call these too."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from imbbench import own_code, terms
from imbbench.analysis.stats.control import control_families
from imbbench.analysis.stats.pairs import check_rope
from imbbench.analysis.stats.scores import Scores, default_metric, require_direction
from imbbench.analysis.views.caveats import missing_cells, warning_lines
from imbbench.config.load import load_config
from imbbench.errors import InputError, refuse_unknown
from imbbench.evaluation.metrics import metric_named
from imbbench.results.experiment import Experiment
from imbbench.results.join import difference, join

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from imbbench.analysis.paper.study import Study

Say = Callable[[str], None]


@contextmanager
def code_of(config: str | Path | None, experiments: Sequence[Experiment]) -> Iterator[set[str]]:
    """Makes the modules beside a config importable, and gives the names of the experiments that it ran."""
    if config is None:
        yield set()
        return
    loaded = load_config(config)
    if loaded.config.name not in (names := [results.name for results in experiments]):
        raise InputError(
            f"--config {config}: that runs {loaded.config.name}, and these results are of {terms.listed(names)}. "
            "Give the config of that run, or run this one first."
        )
    own_code.activate({}, loaded.folder.absolute())
    try:
        yield {loaded.config.name}
    finally:
        own_code.activate({})


def plot(
    results: Experiment,
    figure: str | None,
    say: Say,
    *,
    metric: str | None = None,
    control: str | None = None,
    by_dataset: bool = False,
    trust: bool = False,
) -> "Figure":
    """The first figure of a kind. By default, that of the levels or the variants if there are any, or the means."""
    from imbbench.analysis import figures

    refuse_unknown("figure", [figure] if figure else [], list(figures.KINDS))
    if control:
        control_families(results, control)
    scores = Scores.of(results, metric, by_dataset=by_dataset)
    request, remarks = figures.Request(scores, control=control, trust=trust), list[str]()
    for kind in [figure] if figure else ["levels", "ablation", "means"]:
        remarks.clear()
        for drawn in figures.draw(request, [kind], remarks.append, explain_unsuited=True):
            drawn.draw_without_rendering()  # Ticks are made only now, and must take the style too.
            return drawn
    raise InputError("\n".join(remarks))


def write_paper(
    experiments: Sequence[Experiment],
    control: str | None,
    out: str | Path,
    say: Say,
    *,
    metrics: Sequence[str] = (),
    protocol: str | None = None,
    by_dataset: bool = False,
    rope: float | None = None,
    width: float | None = None,
    trust: bool = False,
    pdf: bool = True,
) -> Path:
    """Gives the PDF, or main.tex if there is none. With `trust`, the user's own resampler is run for a figure."""
    from imbbench.analysis.paper.assemble import Writer
    from imbbench.analysis.paper.folder import BY_HAND, NotCompiled, compile_pdf, write_folder
    from imbbench.analysis.paper.manuscript import Manuscript
    from imbbench.analysis.paper.rerun import rerun_files

    out, control = Path(out), control or _own_method(experiments[0])
    studies = [_study(results, control, metrics, protocol, by_dataset) for results in _joined(experiments)]
    check_rope(studies[0].scores, rope or 0)
    for line in dict.fromkeys(line for study in studies for line in _warnings(study)):
        say(f"warning: {line}")
    files = Writer(studies, Manuscript(width), say, rope, trust).files()
    write_folder(out, files | rerun_files(experiments, out, say), say)
    try:
        return compile_pdf(out) if pdf else out / "main.tex"
    except NotCompiled as reason:
        say(f"warning: There is no new PDF, as {reason}. To make it, run this in {out}: {BY_HAND}")
        return out / "main.tex"


def _own_method(results: Experiment) -> str:
    """The one resampler or classifier that the user brought along."""
    parts = results.run.resamplers | results.run.classifiers
    own = {parts[label].family for method in results.own_methods for label in method if parts[label].imported}
    if len(own) != 1:
        raise InputError(f"--control is needed: name one of {terms.listed(results.methods, 8)}.")
    return own.pop()


def _joined(experiments: Sequence[Experiment]) -> list[Experiment]:
    """Those with the same rows and splits become one."""
    groups: list[list[Experiment]] = []
    for results in experiments:
        if alike := next((group for group in groups if not difference(group[0], results)), None):
            alike.append(results)
        else:
            groups.append([results])
    return list(map(join, groups))


def _study(
    results: Experiment, control: str, asked: Sequence[str], protocol: str | None, by_dataset: bool
) -> "Study":
    from imbbench.analysis.paper.study import Study

    shown = [name for name in results.run.config.metrics if results.metrics[name].direction]
    names = [metric_named(word, results.metrics) for word in asked] or [default_metric(results), *shown]
    for name in names:
        require_direction(results, name)
    first, *others = dict.fromkeys(names)
    study = Study(Scores.of(results, first, protocol, by_dataset), control, others)
    if study.has_rivals and not study.comparisons[first].families:
        gaps = missing_cells(results, [first], [study.scores.protocol])
        raise InputError(
            f"--control {control}: no dataset of {results.name} has {study.scores.title} for both it and a rival. "
            f"{gaps[0].items[0].text}. Mend that, or choose another --metric."
        )
    return study


def _warnings(study: "Study") -> Iterator[str]:
    results = study.scores.all_levels
    yield from warning_lines(results, [terms.BEFORE_SPLIT] if study.leaks else [])
    for gaps in missing_cells(results, [study.scores.metric, *study.other_metrics], [study.scores.protocol]):
        yield from (f"no number: {item.text}" for item in gaps.items)
    comparison = study.comparisons[study.scores.metric]
    if comparison.unmet:
        yield f"Left out, as {study.control} was not run with their classifiers: {terms.listed(comparison.unmet, 3)}."
    if any(family.too_few for family in comparison.families):
        yield f"{results.name} has too few {study.scores.unit}s for a significant result, even with a win on each."

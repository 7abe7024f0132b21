"""Chooses what a paper shows of each study, and puts it in order."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import product

import pandas as pd
from matplotlib.figure import Figure

from imbbench import terms
from imbbench.analysis.document import Table
from imbbench.analysis.figures import KINDS, comparisons, style
from imbbench.analysis.figures.request import CannotDraw, Request, Unsuited
from imbbench.analysis.paper import findings, setup, tables
from imbbench.analysis.paper.manuscript import DETAILS, FIGURE_INCHES, FURTHER, SCORES, Manuscript, paragraph
from imbbench.analysis.paper.study import Study
from imbbench.analysis.render import to_csv
from imbbench.analysis.render.latex import breakable
from imbbench.analysis.stats.bayes import DEFAULT_ROPE
from imbbench.analysis.stats.scores import metric_bounds
from imbbench.analysis.views.frames import tidy
from imbbench.analysis.views.ranks import headline
from imbbench.evaluation.variation import FACTORS

_MOST_ROWS, _MOST_METRICS, _MOST_WITH_SPREADS = 24, 3, 6


@dataclass
class Writer:
    """The first study is the main one. The others say only how they differ from it."""

    studies: Sequence[Study]
    paper: Manuscript
    say: Callable[[str], None]
    rope: float | None = None
    trust: bool = False
    """Whether the user's own resampler may be run, to draw the rows that it makes."""

    def files(self) -> dict[str, bytes]:
        with style.styled(self.say, FIGURE_INCHES):
            self._setup()
            for study in self.studies:
                if study.has_rivals and (study is self.studies[0] or not study.factors):
                    self._comparison(study)
                for factor in study.factors:
                    self._levels(study, factor)
            for study in self.studies:
                self._ablation(study)
                self._scores(study)
        if characters := self.paper.unprintable:
            self.say(
                f"warning: pdflatex cannot print {terms.listed(characters)}, so the PDF shows their Unicode numbers. "
                "Use labels in Latin script, or compile with XeLaTeX or LuaLaTeX and a font that has them."
            )
        frames = [tidy(s.scores.all_levels, list(s.comparisons), [s.scores.protocol]) for s in self.studies]
        return self.paper.files() | {"scores.csv": f"{to_csv(pd.concat(frames))}\n".encode()}

    def _setup(self) -> None:
        paper, main = self.paper, self.studies[0]
        every = (each for study in self.studies for each in study.results.run.datasets)
        datasets = list({(each.family, each.rows, each.positives): each for each in every}.values())
        said: list[str] = []
        for study in self.studies:
            new = [sentence for sentence in setup.detail_sentences(study) if sentence not in said]
            paper.note(DETAILS, paragraph(new, f"The study “{study.results.name}”" if said else ""))
            said += new
        paper.note(DETAILS, paragraph(setup.credit_sentences(datasets)))
        paper.table(setup.datasets_table(datasets), "datasets", DETAILS)
        paper.table(setup.parameters_table(self.studies), "parameters", DETAILS)
        paragraphs = (paragraph(text, title) for title, text in setup.sentences(main).items())
        paper.section("setup", "Setup", *paragraphs)

    def _table(self, study: Study, table: Table, stem: str, appendix: str = "") -> str:
        return self.paper.table(table, self._stem(study, stem), appendix)

    def _narrowed(self, study: Study, make: Callable[[Sequence[str]], Table], whole: Table, stem: str) -> str:
        """Adds as many metrics as fit beside each other. If anything is left out, the appendix gets it all."""
        shorter = [make(list(study.comparisons)[:count]) for count in range(_MOST_METRICS, 0, -1)]
        shown = next(filter(self.paper.fits, shorter), shorter[-1])
        reference = self._table(study, shown, stem)
        if shown.rows == whole.rows:
            return reference
        return f"{reference} (in full in {self._table(study, whole, f'{stem} all', FURTHER)})"

    def _stem(self, study: Study, stem: str) -> str:
        return stem if study is self.studies[0] else f"{study.results.name} {stem}"

    def _comparison(self, study: Study) -> None:
        is_main = study is self.studies[0]
        scores, tests = (
            self._narrowed(study, partial(make, study, most_rows=_MOST_ROWS), make(study), stem)
            for make, stem in ((tables.main_table, "scores"), (tables.tests_table, "tests"))
        )
        level = study.results.run.datasets[0].varied
        opening = [
            f"% imbbench table: {' '.join(headline(study.scores).split())}",
            *setup.differences(study, self.studies[0]),
            *(f"Here the {FACTORS[factor].title.lower()} is {value:g}." for factor, value in level.items()),
            f"{scores} gives the mean scores, and {tests} the tests.",
            findings.overall(study),
            r"Appendix~\ref{app:the-scores-on-each-dataset} has the scores on each dataset." * is_main,
        ]
        paragraphs = [
            paragraph(findings.comparison_sentences(study, metric), each.scores.title)
            for metric, each in study.comparisons.items()
        ]
        sizes = [*self._figures(study, "" if is_main else FURTHER), *self._further_tests(study)]
        paragraphs += [paragraph(sizes, "The size of the differences")]
        paragraphs += [paragraph(findings.time_sentences(study), "Time")]
        name = study.results.name
        heading = ("findings", "Results") if is_main else (name, f"Results of the study “{name}”")
        self.paper.section(*heading, paragraph(opening), *paragraphs)

    def _figures(self, study: Study, appendix: str) -> Iterator[str]:
        """By the first metric."""
        scores, control, add = study.scores, study.name(study.control), partial(self._figure, study)
        figure = comparisons.effects(study.comparisons[scores.metric], study.rival_name)
        reference = add(figure, "gains", f"The gain of {control} in {scores.title} over each rival", appendix)
        yield f"{findings.gain_range(study)} ({reference})."
        for position, method in enumerate(study.rivals):
            ranking, classifier = study.rankings[scores.metric, method], study.with_classifier(method)
            if ranking.friedman and not ranking.too_few and len(ranking.mean_ranks) > 2:
                title = f"Mean ranks by {scores.title}{classifier}"
                figure = comparisons.critical_difference(ranking, study.short_name)
                reference = add(figure, f"ranks{classifier}", title, FURTHER if position else appendix)
                yield f"{reference} tests {breakable(f'all pairs of methods{classifier}')}, which is stricter."
        for figure in self._drawn(study, "gain") if len(study.results.datasets) > 2 else ():
            reference = add(figure, "gain", f"The gain of {control} on each dataset", FURTHER)
            yield f"{reference} relates the gains to how difficult each dataset is."
        for figure in self._drawn(study, "resampling") if study.by_resampler and not appendix else ():
            title = f"The dataset {study.results.run.datasets[0].family} before and after resampling"
            yield f"{add(figure, 'resampling', title)} shows what the resamplers do to one dataset."

    def _further_tests(self, study: Study) -> Iterator[str]:
        first = study.scores.metric
        if not study.scores.within_dataset:
            each = {f"tests {metric}": tables.wilcoxon_table(study, metric) for metric in study.comparisons}
            references = [self._table(study, table, stem, FURTHER) for stem, table in each.items()]
            yield f"The rank sums and the gains with their intervals are in {terms.joined(references)}."
        # The default rope suits only a metric with a fixed scale.
        has_rope = self.rope is not None or math.isfinite(metric_bounds(first)[1])
        if has_rope and not math.isnan(study.comparisons[first].families[0].tests[0].p):
            table = tables.bayes_table(study, DEFAULT_ROPE if self.rope is None else self.rope)
            reference = self._table(study, table, f"bayes {first}", FURTHER)
            yield rf"{reference} adds Bayesian tests~\cite{{benavoli2017time}}."

    def _levels(self, study: Study, factor: str) -> None:
        info, stem = FACTORS[factor], factor.replace("_", " ")
        table = tables.levels_table(study, factor, study.scores.metric, _MOST_ROWS)
        in_body, further = self.paper.table(table, stem), []
        for metric in study.comparisons:
            whole = tables.levels_table(study, factor, metric)
            if (whole.title, whole.rows) != (table.title, table.rows):
                further.append(self.paper.table(whole, f"{stem} {metric}", FURTHER))
        figure = self._drawn(study, "levels")[study.factors.index(factor)]
        title = f"{study.scores.title} against {info.title.lower()}"
        curves = self.paper.figure(figure, f"{stem} curves", title, study.caveat)
        others = {key: value for key, value in study.results.run.datasets[0].varied.items() if key != factor}
        opening = [
            breakable(info.meaning),
            "The test rows are left as they are.",
            *(f"The {FACTORS[key].title.lower()} stays at {value:g}." for key, value in others.items()),
            *setup.differences(study, self.studies[0]),
        ]
        more = f" (see also {terms.joined(further)})" if further else ""
        outcome = [f"{in_body} and {curves} give the scores{more}.", *findings.level_sentences(study, factor)]
        self.paper.section(f"{stem} study", info.title, paragraph(opening), paragraph(outcome))

    def _ablation(self, study: Study) -> None:
        sentences = []
        if any(each.variants for each in study.comparisons.values()):
            make = partial(tables.ablation_table, study)
            table = self._narrowed(study, make, make(), "variants")
            sentences += [
                f"{table} compares {breakable(study.name(study.control))} with variants that differ from it only in "
                r"the parameters that Table~\ref{tab:parameters} gives.",
                *findings.ablation_sentences(study),
            ]
        for kind in ("sweep", "heat-map") if study.is_swept else ():
            for position, figure in enumerate(self._drawn(study, kind)):
                title = " ".join(figure.get_suptitle().split()).removeprefix(f"{study.results.name}: ")
                reference = self._figure(study, figure, kind, title, FURTHER * position)
                sentences.append(f"{reference} shows {breakable(title)}.")
        if sentences:
            differences = (
                [] if study.has_rivals or study.factors else setup.differences(study, self.studies[0])
            )
            title = "Parameters" if study.is_swept else "Ablation"
            self.paper.section("ablation", title, paragraph([*sentences, *differences]))

    def _scores(self, study: Study) -> None:
        """A large study would take hundreds of pages, so it shows only the first metric and the body's methods."""
        groups = study.groups(_MOST_ROWS)
        if is_large := study.factors or groups != study.groups():
            self.paper.note(SCORES, r"Any other scores are in the file \texttt{scores.csv}.")
        for metric, control in product([study.scores.metric] if is_large else study.comparisons, groups):
            make = partial(tables.scores_table, study, metric, [*groups[control], *study.variants(control)])
            has_room = len(groups[control]) <= _MOST_WITH_SPREADS and self.paper.fits(make())
            table = make(has_spreads=has_room)
            self._table(study, table, f"{metric} {control.classifier if study.by_resampler else ''}", SCORES)

    def _figure(self, study: Study, figure: Figure, stem: str, title: str, appendix: str = "") -> str:
        return self.paper.figure(figure, self._stem(study, stem), title, study.caveat, appendix)

    def _drawn(self, study: Study, kind: str) -> list[Figure]:
        """The figures of `imbbench plot`, in the field's names."""
        datasets = list(study.results.datasets)[:1] if kind == "resampling" else []
        methods = [str(method) for group in study.groups().values() for method in group]
        control = study.control if study.has_rivals else None
        request = Request(study.scores, (), datasets, methods, control, self.trust, study.name)
        try:
            return list(KINDS[kind](request))
        except CannotDraw as reason:
            if not isinstance(reason, Unsuited):
                self.say(f"note: The figure `{kind}` is left out: {reason}")
            return []

"""The results of an experiment, as Python users get them."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from imbbench import terms
from imbbench.analysis.render import render
from imbbench.analysis.stats.pick import is_comparison, pick_method
from imbbench.analysis.stats.ranking import rank
from imbbench.analysis.stats.scores import Scores
from imbbench.analysis.views.caveats import warning_lines
from imbbench.analysis.views.frames import rank_frame, tidy
from imbbench.analysis.views.overview import Overview
from imbbench.api import drawing, running
from imbbench.api.promise import promise
from imbbench.config import stored
from imbbench.config.load import LoadedConfig, load_config
from imbbench.config.pickling import refuse_changed
from imbbench.errors import InputError
from imbbench.evaluation.metrics import metric_named
from imbbench.execution.final_fit import choose_cell, fit_model
from imbbench.execution.progress import say
from imbbench.model import Model
from imbbench.results.experiment import Experiment
from imbbench.results.join import join
from imbbench.results.read import find_results

if TYPE_CHECKING:
    from matplotlib.figure import Figure

# It takes its colours from the notebook, so that it suits a dark theme too.
_STYLE = """<style>
.imbbench .scroll { overflow-x: auto }
.imbbench table { margin-left: 0; table-layout: auto }
.imbbench th, .imbbench td { padding: 0.2em 0.6em; text-align: right; white-space: nowrap }
.imbbench th.label { text-align: left; white-space: normal }
.imbbench tbody th { font-weight: normal }
.imbbench td span, .imbbench small { font-size: 85%; opacity: 0.7 }
.imbbench small { display: block }
.imbbench .best { font-weight: bold }
.imbbench .best-leaking { font-style: italic }
.imbbench .total { border-top: 1px solid }
.imbbench .caution { border-left: 3px solid orange; padding-left: 0.6em }
</style>"""


class Results:
    """The scores of an experiment, with the answers that the commands give of them.

    Get one from `benchmark`, `compare` or `load_results`. A notebook shows it, and `print` prints it, as
    `imbbench table` would. Its methods print their warnings to standard error, as the commands do.
    """

    def __init__(
        self, experiment: Experiment, loaded: LoadedConfig | None = None, owner: object = None
    ) -> None:
        # Only results that this process has made have their config, and only its code is run unasked.
        self._loaded = loaded and replace(loaded, folder=loaded.folder.absolute())
        self._experiment = experiment
        self._owner = owner  # A temporary folder lasts as long as this is referred to.

    @property
    def name(self) -> str:
        """The config's `name`."""
        return self._experiment.name

    @property
    def folder(self) -> Path:
        """Where the results are stored, for the commands. Without `out`, it lasts as long as this object."""
        return self._experiment.folder

    @property
    def scores(self) -> pd.DataFrame:
        """A row for each split of each cell, with the columns of `scores.csv`."""
        results = self._experiment
        rows = [row for cell in results.planned_cells for row in results.rows_of.get(cell, ())]
        scores = results.scores.iloc[rows].reset_index(drop=True)
        return results.with_factors(scores.astype(dict.fromkeys(scores.select_dtypes("category"), str)))

    def table(
        self, metric: str | Sequence[str] | None = None, *, protocol: str | None = None, pooled: bool = False
    ) -> pd.DataFrame:
        """Give the mean of each cell, as `imbbench table --format csv` does.

        Parameters
        ----------
        metric : str or list of str, optional
            Any of the built-in metrics, or one that the config imports. By default, the config's `metrics`.
        protocol : {"in-fold", "before-split"}, optional
            By default, each that was run.
        pooled : bool, default=False
            Whether to sum each repeat's confusion counts before computing a metric.

        Returns
        -------
        DataFrame
            Its columns are `experiment`, `dataset`, each factor of `vary`, `protocol`, `resampler`,
            `classifier`, `metric`, `mean`, `std` and `n_folds`. A cell that failed has a NaN mean.
        """
        results = self._experiment
        asked = [metric] if isinstance(metric, str) else metric or ()
        names = list(dict.fromkeys(metric_named(name, results.metrics) for name in asked))
        overview = Overview(results, names, self._protocol(protocol), pooled=pooled)
        self._warn(overview.protocols)
        return tidy(results, overview.metrics, overview.protocols, pooled)

    def rank(
        self, metric: str | None = None, *, protocol: str | None = None, by_dataset: bool = False
    ) -> pd.DataFrame:
        """Rank the methods, as `imbbench rank` does.

        Parameters
        ----------
        metric : str, optional
            By default, the one that the headline goes by.
        protocol : {"in-fold", "before-split"}, optional
            By default, in-fold if it was run.
        by_dataset : bool, default=False
            Whether each dataset has one vote. By default, those that were cut from one source share one.

        Returns
        -------
        DataFrame
            A row for each `method`, the best first, with its `mean` and that mean's interval from `low` to
            `high`, its `mean_rank`, and its `elo` from `elo_low` to `elo_high`. `p_adjusted` and `different`
            are those of its test against the first. With `vary`, they are of the first level.
        """
        scores = Scores.of(self._experiment, metric, self._protocol(protocol), by_dataset)
        self._warn([scores.protocol])
        return rank_frame(rank(scores))

    def plot(
        self,
        figure: str | None = None,
        *,
        metric: str | None = None,
        control: str | None = None,
        by_dataset: bool = False,
    ) -> "Figure":
        """Draw one figure, as `imbbench plot` does.

        Parameters
        ----------
        figure : str, optional
            A kind that `imbbench plot --figure` takes. By default, score against level for `vary`, the
            variants for `ablate`, and otherwise the means.
        metric, by_dataset
            As in `rank`.
        control : str, optional
            The method that the others are compared with.

        Returns
        -------
        matplotlib.figure.Figure
        """
        options: dict[str, Any] = {"metric": metric, "control": control, "by_dataset": by_dataset}
        with running.users_code(self._loaded):
            return drawing.plot(self._experiment, figure, say, trust=bool(self._loaded), **options)

    def paper(
        self,
        *others: "Results",
        control: str | None = None,
        out: str | Path = "paper",
        metrics: Sequence[str] = (),
        by_dataset: bool = False,
        pdf: bool = True,
    ) -> Path:
        """Write the experiments section of a paper, as `imbbench paper` does.

        Parameters
        ----------
        *others : Results
            More studies, such as one with `vary` and one with `ablate`. This one is the main study.
        control : str, optional
            The method that the paper is about. By default it is the one method that you brought along.
        out : str or Path, default="paper"
            The folder to write to. A second run keeps your edits there.
        metrics : list of str, optional
            The first is the main one. By default, the config's.
        by_dataset : bool, default=False
            As in `rank`.
        pdf : bool, default=True
            Whether to compile it, which needs LaTeX.

        Returns
        -------
        Path
            The PDF, or `main.tex` if there is none.
        """
        studies = [each if isinstance(each, Results) else load_results(each) for each in (self, *others)]
        with running.users_code(*(each._loaded for each in studies)):
            return drawing.write_paper(
                [each._experiment for each in studies],
                control,
                out,
                say,
                metrics=[metrics] if isinstance(metrics, str) else metrics,
                by_dataset=by_dataset,
                trust=all(each._loaded for each in studies),
                pdf=pdf,
            )

    def fit(self, method: str | None = None, *, dataset: str | None = None) -> Model:
        """Fit one method on all of a dataset's rows, as `imbbench fit` does.

        For results from `load_results`, this imports whatever their config imported.

        Parameters
        ----------
        method : str, optional
            As the tables name it, such as `"smote + logistic"`. By default it is the pick of `compare`, or
            the one of the config's own methods with the best in-fold score on the dataset. If `compare`
            recommends no model, it must be given.
        dataset : str, optional
            Needed if there are several.

        Returns
        -------
        Model
            A scikit-learn classifier, which `save_model` saves.
        """
        with running.users_code():
            loaded = self._loaded or load_config(self.folder)
            refuse_changed(loaded.objects)
            try:
                plan, cell = choose_cell(loaded, dataset, method or self._pick(dataset))
            except InputError as error:
                raise InputError(re.sub(r"--(dataset|method)\b", r"`\1`", str(error))) from None
            model = fit_model(plan, cell)
            model.about_["promised"] = promise(self._experiment, plan, cell)
        say(f"Fitted {cell.method} on {terms.counted(model.about_['rows'], 'row')}.")
        return model

    def _pick(self, dataset: str | None) -> str | None:
        """None leaves the choice to the user, unless there is only one method."""
        results = self._experiment
        asked = str(dataset).casefold()
        names = [each.name for each in results.run.datasets if each.family.casefold() == asked]
        if is_comparison(results):
            if pick := pick_method(Scores.of(results)):
                return str(pick)
            raise InputError(
                "no model is recommended, as none beats the trivial rules. To fit one anyway, give `method`."
            )
        own = results.only(names or results.datasets, results.own_methods)
        if own.main_protocol != terms.IN_FOLD:
            return None
        picked = Scores.of(own).leader
        return picked and str(picked)

    def _protocol(self, protocol: str | None) -> str | None:
        if protocol not in (None, *self._experiment.protocols):
            raise InputError(
                f"{self.name} was not run {protocol}. Add it to the config's `protocols`, and run that."
            )
        return protocol

    def _warn(self, protocols: Sequence[str]) -> None:
        for line in warning_lines(self._experiment, protocols):
            say(f"warning: {line}")

    def __repr__(self) -> str:
        return render(running.summary(self._experiment), "text")

    def _repr_html_(self) -> str:
        return f'{_STYLE}<div class="imbbench">{render(running.summary(self._experiment), "html")}</div>'


def load_results(path: str | Path, *more: str | Path) -> Results:
    """Open stored results.

    Parameters
    ----------
    path : str or Path
        The folder of one experiment, or the name of a bundled leaderboard, such as `"leaderboard"`.
    *more : str or Path
        More of them. They are joined if they used the same rows and splits, and are otherwise refused.

    Returns
    -------
    Results

    Examples
    --------
    >>> import imbbench
    >>> imbbench.load_results("leaderboard-multi-class").name
    'leaderboard-multi-class'
    """
    experiments = [_experiment_in(each) for each in (path, *more)]
    return Results(join(experiments) if more else experiments[0])


def _experiment_in(path: str | Path) -> Experiment:
    if path in stored.LEADERBOARDS:
        return stored.rivals(str(path), Path.cwd())
    (first, *others), _ = find_results(Path(path).expanduser().absolute())
    if others:
        folders = terms.listed((each.folder.name for each in (first, *others)), 20)
        raise InputError(f"{path} holds several experiments. Give the folder of one: {folders}.")
    return first

"""Running an experiment from Python."""

import shutil
import tempfile
import time
import weakref
from collections.abc import Mapping, Sequence
from dataclasses import replace
from numbers import Integral, Real
from pathlib import Path
from typing import Any, ClassVar

import numpy as np
import pandas as pd

from imbbench.analysis.views.caveats import missing_cells
from imbbench.api import running
from imbbench.api.results import Results
from imbbench.comparison.goal import Needs
from imbbench.comparison.planning import Request, plan_comparison
from imbbench.config.load import load_config
from imbbench.errors import InputError
from imbbench.execution.plan import Plan, make_plan
from imbbench.execution.progress import say
from imbbench.execution.runner import RunOptions
from imbbench.results import files


def benchmark(
    config: str | Path | Mapping[str, Any] | None = None,
    *,
    out: str | Path | None = None,
    jobs: int | None = None,
    fresh: bool = False,
    timeout: float | None = None,
    scheduler: str | None = None,
    **keys: Any,
) -> Results:
    """Try every resampler with every classifier on every dataset, as `imbbench run` does.

    Parameters
    ----------
    config : str, Path or dict, optional
        A config file, the name of a bundled config, a results folder, or a mapping with a config's keys.
    out : str or Path, optional
        The results are stored in `out/<name>/`, where later runs reuse their fits. Without it, fits are
        reused until Python ends, and nothing is kept after that.
    jobs : int, optional
        The number of worker processes. By default there is one for each core, or fewer if memory is short.
    fresh : bool, default=False
        Whether to erase the cached fits, and fit everything again.
    timeout : float, optional
        A fit that takes more seconds than this fails.
    scheduler : str, optional
        The address of a Dask scheduler, on whose workers the fits then run.
    **keys
        A config's keys, such as `datasets`, `resamplers`, `classifiers`, `cv` and `against`. They replace
        those of `config`, and take Python objects beside all that YAML can say:

        - A dataset is a DataFrame or `(X, y)`. `{"churn": frame}` names it, and
          `{"churn": {"data": frame, "target": "left", "test": later}}` gives it options too.
        - A method is an estimator, a sampler or a class. `{"deep": DecisionTreeClassifier()}` labels it, and
          `{"import": SMOTE(), "sweep": {"k_neighbors": [3, 5]}}` gives it an entry's other keys.
        - A metric is a function of the true labels and a model's output.
        - `against` takes the `Results` of another run.

    Returns
    -------
    Results
        A fit that fails costs only its cell, whose reason is printed to standard error.

    Raises
    ------
    InputError
        For bad input, with the message that the command would print.

    Notes
    -----
    An object is made afresh from its parameters for each fold, and gets that fold's seed unless it has a
    `random_state` of its own. A class that is defined in a notebook or a script works with any number of
    workers. Its fits are reused while its code, its parameters and the variables that it reads stay the same.

    Examples
    --------
    >>> import imbbench
    >>> from imblearn.over_sampling import SMOTE
    >>> results = imbbench.benchmark(
    ...     datasets=["glass2"], resamplers=["none", SMOTE(k_neighbors=3)], classifiers=["logistic"], jobs=1
    ... )
    >>> results.table("auc")["resampler"].tolist()
    ['none', 'SMOTE']
    """
    options = _options(jobs, fresh, timeout, scheduler)
    if isinstance(rivals := keys.get("against"), Results):
        keys["against"] = rivals.folder.absolute()
    if not isinstance(config, str | Path | Mapping | None):
        raise InputError(f"`config` is a {type(config).__name__}. Give data as `datasets=`.")
    with running.users_code():
        plan = make_plan(load_config({} if config is None else config, changes=keys))
        return _Destination(out).run(plan, options)


def compare(
    data: str | Path | pd.DataFrame | tuple[Any, Any],
    target: str | None = None,
    *,
    costs: Sequence[float] | None = None,
    recall: float | None = None,
    capacity: int | str | None = None,
    metric: str | None = None,
    minutes: float | None = None,
    seed: int = 0,
    out: str | Path | None = None,
    jobs: int | None = None,
    fresh: bool = False,
    timeout: float | None = None,
    **options: Any,
) -> Results:
    """Say which model to use on your data, if any, and whether resampling helps, as `imbbench compare` does.

    Parameters
    ----------
    data : DataFrame, (X, y), str or Path
        The rows, or the file that holds them.
    target : str, optional
        The column that holds the labels. By default it is the last.
    costs : (float, float), optional
        What a missed row and a false alarm cost. The method and its threshold then go by cost, and not by F1.
    recall : float, optional
        The share of the rare rows to catch, such as 0.9.
    capacity : int or str, optional
        How many rows can be flagged: a number of the data's rows, a share such as `"5%"`, or with `time` a number
        such as `"50/day"`.
    metric : str, optional
        The metric to pick by, such as `"auc"` or `"gmean"`.
    minutes : float, optional
        End within this time, and say what that gives up.
    seed : int, default=0
        Every random draw follows from it.
    out, jobs, fresh, timeout
        As in `benchmark`.
    **options
        The options for reading a file, such as `positive`, `drop`, `groups`, `time` and `gap`, and `test` and
        `rare_classes`.

    Returns
    -------
    Results
        It shows the advice, and its `fit` gives the model that was picked.
    """
    run_options = _options(jobs, fresh, timeout)
    if costs is not None and not (np.shape(costs) == (2,) and all(map(_is_positive, costs))):
        raise InputError(
            "`costs` is two numbers above 0, such as (50, 1): for a missed row, then a false alarm."
        )
    if minutes is not None and not _is_positive(minutes):
        raise InputError(f"`minutes` is {minutes!r}. Give a number above 0.")
    if not (isinstance(seed, Integral) and seed >= 0):
        raise InputError(f"`seed` is {seed!r}. Give a whole number, 0 or above.")
    run_options = replace(run_options, deadline=minutes and time.monotonic() + 60 * minutes)
    prices = None if costs is None else {"fn": float(costs[0]), "fp": float(costs[1])}
    given = {key: str(value) if isinstance(value, Path) else value for key, value in options.items()}
    destination = _Destination(out)
    request = Request(
        Path(data) if isinstance(data, str) else data,
        given | ({} if target is None else {"target": target}),
        destination.path,
        int(seed),
        Needs(prices, metric, recall, capacity),
        minutes,
        jobs,
    )
    with running.users_code():
        plan, config, notes = plan_comparison(request)
        for note in notes:
            say(note)
        return destination.run(plan, run_options, {files.CONFIG: config})


def run_experiment(
    config: str | Path | Mapping[str, Any], *, out: str | Path | None = None, jobs: int | None = None
) -> pd.DataFrame:
    """Run a config and give its table. It is short for `benchmark(config, out=out, jobs=jobs).table()`.

    Parameters
    ----------
    config, out, jobs
        As in `benchmark`.

    Returns
    -------
    DataFrame
        As from `Results.table`.
    """
    return benchmark(config, out=out, jobs=jobs).table()


def _is_positive(value: Any) -> bool:
    return isinstance(value, Real) and 0 < float(value) < np.inf


def _options(
    jobs: int | None, fresh: bool, timeout: float | None, scheduler: str | None = None
) -> RunOptions:
    if jobs is not None and not (isinstance(jobs, Integral) and 1 <= jobs <= 1024):
        raise InputError(f"`jobs` is {jobs!r}. Give a number from 1 to 1,024, or None for all cores.")
    if timeout is not None and not (_is_positive(timeout) and timeout <= 1e6):
        raise InputError(f"`timeout` is {timeout!r}. Give a number of seconds above 0.")
    return RunOptions(jobs, fresh, timeout, scheduler)


class _Destination:
    """The folder that `out` names, or else a temporary one that goes when nothing refers to it.

    Each run has its own, so that a later one cannot change the files of earlier results.
    """

    _latest: ClassVar["tuple[_Destination, Path] | None"] = None
    """The last temporary one with its cache, which holds the fits of all such runs so far."""

    def __init__(self, out: str | Path | None) -> None:
        self._is_temporary = out is None
        self.path = Path(tempfile.mkdtemp(prefix="imbbench-") if out is None else out).expanduser().absolute()
        if self._is_temporary:
            weakref.finalize(self, shutil.rmtree, self.path, ignore_errors=True)

    def run(self, plan: Plan, options: RunOptions, more_files: Mapping[str, str] | None = None) -> Results:
        if self._is_temporary:
            cache = self.path / plan.config.name / files.CACHE
            cache.parent.mkdir()
            if self._latest and self._latest[1].exists():
                shutil.copy(self._latest[1], cache)
            _Destination._latest = self, cache
        (results,) = running.run([plan], self.path, options, more_files)
        if self._is_temporary and (tracebacks := results.folder / files.TRACEBACKS).exists():
            say(tracebacks.read_text("utf-8"))
        for gaps in missing_cells(results, plan.config.metric_names, results.protocols):
            for gap in gaps.items:
                say(f"no number: {gap.text}")
        return Results(results, plan.loaded, self)

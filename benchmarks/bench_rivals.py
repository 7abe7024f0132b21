"""`blend` against AutoML that is given the same time, and ten times as much, on one thread.

`python -m benchmarks.bench_rivals` installs each rival in an environment of its own, as they need older libraries.
A run that is stopped resumes. One that ends with all three rivals writes rivals.csv beside this file.
"""

import os
import shutil
import subprocess
import sys
import tempfile
import venv
from collections.abc import Iterable, Iterator
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn.metrics import average_precision_score, roc_auc_score

from benchmarks.harness import Measurement
from imbbench import load_dataset
from imbbench.data.dataset import Dataset
from imbbench.data.sources.catalogue import catalogue
from imbbench.evaluation.splits import Scheme, make_splits
from imbbench.threads import ONE_THREAD

HERE = Path(__file__).parent
ENVIRONMENTS = HERE.parent / ".venv" / "rivals"
_XGBOOST = "xgboost-cpu" if sys.platform == "linux" else "xgboost"
_SHARED = "pandas==2.3.3 scikit-learn==1.9.1 lightgbm==4.7.0"
REQUIREMENTS = {
    "AutoGluon": f"autogluon.tabular==1.6.3 catboost==1.2.10 {_XGBOOST}==3.2.0 {_SHARED}",
    "FLAML": f"flaml==2.7.0 {_XGBOOST}==2.1.4 {_SHARED}",
    "pytabkit": f"pytabkit==1.7.3 torch==2.13.0 catboost==1.2.10 {_XGBOOST}==3.2.0 {_SHARED}",
}
MULTIPLES = (1, 10)
METRICS = {"auc": roc_auc_score, "ap": average_precision_score}
COLUMNS = ["dataset", "method", "multiple", "limit", "seconds", "cpu_seconds", *METRICS, "detail"]


def python_of(rival: str) -> Path:
    return ENVIRONMENTS / rival / "bin" / "python"


def install() -> None:
    for rival, requirements in REQUIREMENTS.items():
        venv.create(ENVIRONMENTS / rival, symlinks=True)
        pip = [sys.executable, "-m", "pip", "--python", python_of(rival), "install", "--quiet"]
        subprocess.run([*pip, *requirements.split()], check=True)
        (ENVIRONMENTS / rival / "installed").touch()


def tables() -> list[str]:
    """Ten tables of two classes, five from each half of the sources. The rule looks at no score.

    From `applied` come the three with the most minority rows and at most 100 features, as one split must measure
    them. From `large` come the smallest, and the smallest with over 50,000 rows.
    """
    halves = pd.read_csv(HERE / "halves.csv", index_col="source")["half"]
    chosen = []
    for half in ("design", "held-out"):
        entries = [
            each for each in catalogue().values() if each.classes == 2 and halves.get(each.origin) == half
        ]
        large = sorted((each for each in entries if "large" in each.suites), key=lambda each: each.rows)
        applied = [each for each in entries if each.suites == ("applied",) and each.features <= 100]
        chosen += sorted(applied, key=lambda each: -each.minority)[:3]
        chosen += [large[0], next(each for each in large if each.rows > 50_000)]
    return [each.name for each in sorted(chosen, key=lambda each: each.rows)]


def write_rows(dataset: Dataset, folder: Path) -> np.ndarray:
    """Holds out a third of the rows, and gives their labels, which no method sees."""
    ((train, test),) = make_splits(dataset.y, dataset.groups, Scheme(None, 1 / 3), seed=0)
    groups = None if dataset.groups is None else dataset.groups[train]
    fold = np.empty(len(train), dtype=int)
    for number, (_, rows) in enumerate(make_splits(dataset.y[train], groups, Scheme(5), seed=0)):
        fold[rows] = number
    is_category = (dataset.X.dtypes == "category").to_numpy()
    X = dataset.X.apply(lambda cells: cells.cat.codes if cells.dtype == "category" else cells).to_numpy(float)
    arrays = {"X": X[np.concatenate([train, test])], "y": dataset.y[train], "is_category": is_category}
    arrays |= {"fold": fold, "has_people": dataset.group_column is not None}
    np.savez(folder / "rows.npz", **arrays, **({} if groups is None else {"groups": groups}))
    return dataset.y[test]


def fit(dataset: Dataset, method: str, multiple: int, limit: float) -> dict[str, Any]:
    """A row of rivals.csv. A rival that fails, or is still running long after its limit, has no scores."""
    row: dict[str, Any] = {"dataset": dataset.name, "method": method, "multiple": multiple, "limit": limit}
    with tempfile.TemporaryDirectory() as folder:
        truth = write_rows(dataset, Path(folder))
        python = sys.executable if method == "blend" else python_of(method)
        command = [python, HERE / "rival_fits.py", method, str(multiple), str(limit), folder]
        patience = None if method == "blend" else 2 * limit + 120
        try:
            subprocess.run(
                command,
                cwd=folder,
                env=os.environ | ONE_THREAD,
                timeout=patience,
                check=True,
                capture_output=True,
            )
        except subprocess.TimeoutExpired:
            return row | {"detail": f"failed: stopped after {patience:.0f} s"}
        except subprocess.CalledProcessError as error:
            if method == "blend":
                raise RuntimeError(error.stderr.decode()) from None
            last_line = error.stderr.decode().strip().rpartition("\n")[2]
            return row | {"detail": f"failed: {last_line[:100] or error.returncode}"}
        with np.load(Path(folder, "answer.npz")) as answer:
            row |= dict(zip(("seconds", "cpu_seconds"), answer["taken"].round(2), strict=True))
            row |= {name: round(metric(truth, answer["scores"]), 5) for name, metric in METRICS.items()}
            return row | {"detail": str(answer["detail"])}


def run(datasets: Iterable[Dataset], rivals: list[str], progress: Path) -> pd.DataFrame:
    """Each fit is saved in `progress` as it ends, and is not made again."""
    rows = pd.read_csv(progress).to_dict("records") if progress.exists() else []

    def fitted(dataset: Dataset, method: str, multiple: int, limit: float) -> dict[str, Any]:
        for row in rows:
            if (row["dataset"], row["method"], row["multiple"]) == (dataset.name, method, multiple):
                return row
        rows.append(fit(dataset, method, multiple, round(limit, 2)))
        pd.DataFrame(rows, columns=COLUMNS).to_csv(progress, index=False)
        print(*rows[-1].values(), file=sys.stderr)
        return rows[-1]

    for dataset in datasets:
        seconds = fitted(dataset, "blend", 1, np.nan)["seconds"]
        for rival, multiple in product(rivals, MULTIPLES):
            fitted(dataset, rival, multiple, multiple * seconds)
    return pd.read_csv(progress)


def leads(figures: pd.DataFrame, rival: str, multiple: int) -> pd.DataFrame:
    """For each table, blend's scores less the rival's, and the rival's time over blend's. NaN where it failed."""
    indexed = figures.set_index(["method", "multiple", "dataset"]).sort_index()
    ours, theirs = indexed.loc["blend", 1], indexed.loc[rival, multiple]
    return (ours[list(METRICS)] - theirs[list(METRICS)]).assign(time=theirs["seconds"] / ours["seconds"])


def measure() -> Iterator[Measurement]:
    rivals = [rival for rival in REQUIREMENTS if (ENVIRONMENTS / rival / "installed").exists()]
    for rival in sorted(REQUIREMENTS.keys() - rivals):
        yield Measurement(f"blend's lead over {rival}", None, ">", 0, "python -m benchmarks.bench_rivals")
    if not rivals:
        return
    progress = ENVIRONMENTS / "progress.csv"
    figures = run(map(load_dataset, tables()), rivals, progress)
    if len(rivals) == len(REQUIREMENTS):
        shutil.copyfile(progress, HERE / "rivals.csv")
    progress.unlink()
    for rival, metric in product(rivals, METRICS):
        equal, longer = (leads(figures, rival, multiple) for multiple in MULTIPLES)
        detail = (
            f"on the {equal[metric].count()} of {len(equal)} tables that it fitted, in a median of "
            f"{equal['time'].median():.1f} times blend's time; with ten times the limit, {longer[metric].mean():+.4f}"
        )
        what = f"blend's lead over {rival} in mean {metric.upper()}, at equal time"
        yield Measurement(what, equal[metric].mean(), ">", 0, detail)


if __name__ == "__main__":
    install()

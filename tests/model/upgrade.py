"""The steps of `.ci/upgrade`, which changes the libraries between them. They work in the current folder."""

import io
import re
import shlex
import shutil
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import sklearn
import yaml
from click.testing import CliRunner

from imbbench.cli import main
from imbbench.methods.registry import CLASSIFIERS

PLAIN = {
    f"logistic-{kind}": {"name": "logistic", "calibrate": kind, "threshold": "f1"}
    for kind in ("sigmoid", "isotonic")
} | {"logistic": {"name": "logistic", "params": {"class_weight": "balanced"}}}
PLAIN |= {name: {"name": "blend", "threshold": "f1"} for name in ("blend", "blend-large")}
OTHERS = {
    name: {"name": name} for name, method in CLASSIFIERS.items() if not method.extra and name not in PLAIN
}


def imbbench(*arguments, statuses=(0,)):
    result = CliRunner().invoke(main, arguments, catch_exceptions=False)
    assert result.exit_code in statuses, result.output
    return result


def table(rows, seed):
    random = np.random.default_rng(seed)
    is_fraud = random.random(rows) < 0.25
    return pd.DataFrame(
        {
            "amount": np.where(random.random(rows) < 0.1, np.nan, random.normal(50 + 15 * is_fraud, 10)),
            "age": random.normal(40 - 5 * is_fraud, 9),
            "plan": np.where(random.random(rows) < 0.3 + 0.4 * is_fraud, "basic", "plus"),
            "shop": random.choice(["ash", "birch", "cedar", "elm", "fir", "oak", ""], rows),
            "status": np.where(is_fraud, "fraud", "ok"),
        }
    )


def check_old_scores(name, output):
    now, then = pd.read_csv(io.StringIO(output)), pd.read_csv(f"{name}.csv")
    pd.testing.assert_frame_equal(now, then, rtol=0, atol=1e-9 if name in PLAIN else 1e-6, obj=name)


def fit():
    table(200, 0).to_csv("train.csv", index=False)
    table(10_000, 2).assign(town=[f"t{row % 60}" for row in range(10_000)]).to_csv("large.csv", index=False)
    table(100, 1).assign(town="t1").to_csv("new.csv", index=False)
    for name, entry in (PLAIN | OTHERS).items():
        path = "large.csv" if name == "blend-large" else "train.csv"
        config = {"datasets": [{"path": path}], "classifiers": [entry], "max_categories": 4}
        Path(f"{name}.yaml").write_text(yaml.safe_dump(config))
        imbbench("fit", f"{name}.yaml", "--out", f"{name}.skops")
        imbbench("predict", f"{name}.skops", "new.csv", "--out", f"{name}.csv")
    Path("fitted-under.txt").write_text(sklearn.__version__)


def open_all():
    assert Path("fitted-under.txt").read_text() != sklearn.__version__, "scikit-learn was not upgraded"
    Path("refused").mkdir()
    installs = set()
    for name in PLAIN | OTHERS:
        result = imbbench("predict", f"{name}.skops", "new.csv", statuses=(0,) if name in PLAIN else (0, 2))
        if result.exit_code == 0:
            check_old_scores(name, result.stdout)
            continue
        remedies = re.search(r"(pip install scikit-learn==.*)\n.*with: imbbench (.*)", result.stderr)
        assert remedies, result.stderr
        installs.add(remedies[1])
        shutil.copy(f"{name}.skops", "refused")
        imbbench(*shlex.split(remedies[2]))
        imbbench("predict", f"{name}.skops", "new.csv")
    Path("remedy.sh").write_text("\n".join(installs))
    refused = sorted(path.stem for path in Path("refused").iterdir())
    print(
        f"{len(PLAIN | OTHERS) - len(refused)} models gave their old scores. Refused and refitted: {refused}"
    )


def reopen():
    for path in Path("refused").iterdir():
        check_old_scores(path.stem, imbbench("predict", str(path), "new.csv").stdout)
    print("After the advised pip line, each refused model gave its old scores.")


if __name__ == "__main__":
    {"fit": fit, "open": open_all, "reopen": reopen}[sys.argv[1]]()

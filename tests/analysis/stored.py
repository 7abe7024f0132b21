"""Results folders with scores that a test chooses."""

import json

import numpy as np
import pandas as pd

from imbbench.analysis.document import Table
from imbbench.analysis.stats.scores import Scores
from imbbench.results import files
from imbbench.results.migrate import FORMAT_1_METRICS
from imbbench.results.read import read_results

FORMAT_1_COLUMNS = [*files.BEFORE_METRICS, *FORMAT_1_METRICS, "status", "reason", "notes", "chosen"]


def store(user, auc, name="e", origins=None):
    """`auc` maps (dataset, protocol, resampler, classifier) to each fold's AUC; NaN is a failed fold."""
    folds = len(next(iter(auc.values())))
    methods = list(dict.fromkeys(cell[2:] for cell in auc))
    dataset = {"bundled": None, "synthetic": None, "sha256": "", "rows": 100, "features": 2, "positive": "p"}
    dataset |= {"positives": 10, "folds": folds, "repeats": 1, "given_partitions": False, "warnings": []}
    config = {
        "name": name,
        "cv": {"folds": folds, "repeats": 1},
        "scale": "none",
        "metrics": ["auc"],
        "seed": 0,
    }
    run = {
        "format_version": 1,
        "config": config | {"protocols": sorted({cell[1] for cell in auc})},
        "versions": {},
        "datasets": [
            dataset | {"name": d, "origin": (origins or {}).get(d, d)}
            for d in dict.fromkeys(c[0] for c in auc)
        ],
        "resamplers": {r: {"name": r, "family": r, "swept": {}} for r, _ in methods},
        "classifiers": {c: {"name": c, "family": c, "swept": {}} for _, c in methods},
        "methods": methods,
    }
    rows = [
        dict(zip(files.CELL, cell, strict=True))
        | {"repeat": 0, "fold": fold, "auc": value}
        | ({"status": "failed", "reason": "out of luck"} if np.isnan(value) else {"status": "ok"})
        for cell, values in auc.items()
        for fold, value in enumerate(values)
    ]
    user.write(f"results/{name}/run.json", json.dumps(run))
    user.write(f"results/{name}/scores.csv", pd.DataFrame(rows, columns=FORMAT_1_COLUMNS).to_csv(index=False))


def store_means(user, by_classifier, **options):
    """`by_classifier` maps a label to its AUC on the datasets d0, d1 and so on."""
    auc = {
        (f"d{index}", "in-fold", "none", label): [value, value]
        for label, values in by_classifier.items()
        for index, value in enumerate(values)
    }
    store(user, auc, **options)


def store_times(user, by_classifier, name="e"):
    """`by_classifier` maps a label to the seconds of each fold of `store_means`, on d0, d1 and so on."""
    rows = [
        (f"d{index}", "in-fold", "none", label, 0, fold, seconds / 4, seconds / 2, seconds / 4)
        for label, times in by_classifier.items()
        for index, seconds in enumerate(times)
        for fold in range(2)
    ]
    user.write(
        f"results/{name}/timings.csv", pd.DataFrame(rows, columns=files.TIMING_COLUMNS).to_csv(index=False)
    )


def unwrapped(text):
    return " ".join(text.split())


def stored(user, name="e"):
    return read_results(user.folder / "results" / name)


def scores_of(user, *choices, **named):
    return Scores.of(stored(user), *choices, **named)


def means_of(scores):
    return {str(method): mean for method, mean in scores.means.items()}


def tables_in(blocks):
    return [block for block in blocks if isinstance(block, Table)]


def column(table, title):
    """By each row's first label: the number behind the entry, or else its text."""
    entries = (row[table.header.index(title)] for row in table.rows)
    return {row[0]: getattr(entry, "value", entry) for row, entry in zip(table.rows, entries, strict=True)}

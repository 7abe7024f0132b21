"""Load a dataset by name or path."""

import csv
import gzip
from typing import Any

import numpy as np
import pandas as pd

from imbbench.data.catalogue import catalogue
from imbbench.data.dataset import Dataset
from imbbench.data.options import ReadOptions
from imbbench.errors import InputError, suggest


def load_dataset(name_or_path: str, target: Any = None, positive: Any = None, **options: Any) -> Dataset:
    """A bundled dataset."""
    return load_bundled(name_or_path, ReadOptions(target=target, positive=positive, **options))


def load_bundled(name: str, options: ReadOptions) -> Dataset:
    entry = catalogue().get(name)
    if entry is None:
        raise InputError(f"There is no bundled dataset '{name}'. {suggest(name, catalogue())}")
    with gzip.open(entry.path, "rt", encoding="utf-8", newline="") as file:
        names, *rows = csv.reader(file, quoting=csv.QUOTE_NONNUMERIC)
    *columns, labels = zip(*rows, strict=True)
    X = pd.DataFrame(
        {
            name: pd.Categorical(cells) if isinstance(cells[0], str) else np.array(cells)
            for name, cells in zip(names[:-1], columns, strict=True)
        }
    )
    positive = options.positive or entry.minority_class
    return Dataset(name, X, (np.array(labels) == positive).astype(np.int64), positive, entry.origin)

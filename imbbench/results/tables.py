"""Reads one of a run's CSV files."""

from collections.abc import Collection, Sequence
from pathlib import Path

import pandas as pd

from imbbench.errors import InputError
from imbbench.results import files
from imbbench.results.record import StoredRun

_TEXT_COLUMNS = (*files.CELL, "confusion", "status", "reason", "notes", "chosen")


class DamagedResults(InputError):
    def __init__(self, path: Path, problem: str) -> None:
        remedy = "Restore it from version control, or compute it again with `imbbench run CONFIG --fresh`."
        super().__init__(f"{path}: damaged results: {problem}. {remedy}")


def read_table(
    path: Path, columns: list[str], run: StoredRun, optional: Collection[str] = ()
) -> pd.DataFrame:
    factors, renamed = list(run.config.vary), files.renamed_beside(run.config.vary)
    columns = [*(renamed.get(column, column) for column in columns), *factors]
    texts = [column for column in columns if column in _TEXT_COLUMNS]
    numbers = [column for column in (*columns, *optional) if column not in texts]
    try:
        frame = pd.read_csv(
            path,
            usecols={*texts, *numbers}.__contains__,
            dtype=dict.fromkeys(texts, "category") | dict.fromkeys(numbers, "float64"),
            keep_default_na=False,
            na_values=dict.fromkeys(numbers, ("",)),
        )
        if missing := [column for column in columns if column not in frame]:
            raise ValueError(f"it has no column {missing[0]}")
    except OSError as error:
        raise DamagedResults(path, str(error.strerror).lower()) from None
    except ValueError as error:
        raise DamagedResults(
            path, f"it is not the table that a run writes ({str(error)[:80].strip()})"
        ) from None
    for column in texts:
        frame[column] = frame[column].map(files.from_spreadsheet_text, na_action="ignore").astype("category")
    if factors:
        # In memory each level of `vary` is a dataset, with a name of its own.
        names = {
            (each.family, *(each.varied.get(key, -1) for key in factors)): each.name for each in run.datasets
        }
        keys = zip(frame["dataset"], *(frame.pop(key).fillna(-1) for key in factors), strict=True)
        frame["dataset"] = pd.Categorical([names.get(key, key[0]) for key in keys])
    return frame.rename(columns={new: old for old, new in renamed.items()})


def stacked(tables: Sequence[pd.DataFrame]) -> pd.DataFrame:
    table = pd.concat([each for each in tables if len(each)] or tables[:1], ignore_index=True)
    table = table.reindex(columns=list(dict.fromkeys(column for each in tables for column in each)))
    return table.astype({column: "category" for column in _TEXT_COLUMNS if column in table})

"""Sizes past which a dataset is refused rather than left to exhaust the machine."""

import pandas as pd

from imbbench.errors import InputError
from imbbench.terms import listed

MAX_BYTES = 2**30
"""A file's size, unpacked."""
MAX_LINE_BYTES = 2**22
MAX_CELLS = 250_000_000
"""Rows × columns, as read and again after one-hot encoding: 2 GB of floats."""
MAX_SHEET_CELLS = 20_000_000
"""Lower, because an Excel cell is read as a Python object."""
MAX_WIDTH = 25_000
"""Columns, as read and again after one-hot encoding."""
_USUAL_MAX_CATEGORIES = 50


def check_bytes(source: object, size: int) -> None:
    if size > MAX_BYTES:
        raise _too_large(source, "unpacked, the file is", f"{MAX_BYTES / 2**20:,.0f} MiB")


def check_shape(source: object, rows: int, columns: int) -> None:
    if columns > MAX_WIDTH:
        raise _too_large(source, f"{columns:,} columns are", f"{MAX_WIDTH:,}")
    if rows * columns > MAX_CELLS:
        raise _too_large(source, f"{rows:,} rows × {columns:,} columns are", f"{MAX_CELLS:,} cells")


def _too_large(source: object, what: str, limit: str) -> InputError:
    return InputError(f"{source}: {what} over the limit of {limit}. Save fewer rows or columns.")


def check_encoded_width(source: str, X: pd.DataFrame, max_categories: int | None = None) -> None:
    """Refuse a table that one-hot encoding would blow up, naming the fewest columns that mend it.

    A column with more than `max_categories` categories is encoded as one column.
    """
    counts = {name: len(dtype.categories) for name, dtype in X.dtypes.items() if dtype == "category"}
    if max_categories is not None:
        counts = {name: count for name, count in counts.items() if count <= max_categories}
    width = remaining = X.shape[1] - len(counts) + sum(counts.values())
    allowed = min(MAX_WIDTH, MAX_CELLS // len(X))
    culprits = []
    for name in sorted(counts, key=lambda name: -counts[name]):
        if remaining > allowed:
            culprits.append(name)
            remaining -= counts[name]
    if culprits:
        most = min(_USUAL_MAX_CATEGORIES, counts[culprits[-1]] - 1)
        named = listed((f"{name!r} ({counts[name]:,} categories)" for name in culprits), 20)
        raise InputError(
            f"{source}: one-hot encoding would make {width:,} columns, and the limit for {len(X):,} rows is "
            f"{allowed:,}. Set `max_categories: {most}` in the config, which encodes a column with more "
            f"categories as one number, or list under `drop`: {named}."
        )

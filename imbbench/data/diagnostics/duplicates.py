"""Which rows are equal, and which of those are copies of one row and not separate cases that look alike."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from pandas.util import hash_array

from imbbench.data.diagnostics.giveaway import FEW_VALUES, as_numbers

_CERTAIN = 5
"""A row that should meet this many equal rows by chance is a case of its own, whatever else the table holds."""
_ODDS_RATIO = 2
"""Related columns make equal rows likelier than independent ones do, so a smaller excess proves nothing."""
_MANY_REPEATS = 4
_MANY_NEIGHBOURS = 10
_SUMMED_COLUMNS = 6


def feature_ids(X: pd.DataFrame) -> np.ndarray:
    """An integer per row, equal exactly for rows with equal features. Missing equals missing.

    Ids count from 0 in order of first appearance.
    """
    rows = np.arange(len(X))
    # Only rows that still have a twin need another column, and on measured data few do.
    tied, ids = rows, np.zeros(len(X), dtype=np.int64)
    for _, column in X.items():
        codes, values = pd.factorize(column.iloc[tied], use_na_sentinel=False)
        ids = codes if not ids.any() else pd.factorize(ids * len(values) + codes)[0]
        has_twin = np.bincount(ids)[ids] > 1
        tied, ids = tied[has_twin], ids[has_twin]
        if not len(tied):
            return rows
    rows[tied] = len(X) + ids
    return pd.factorize(rows)[0]


def find_copies(X: pd.DataFrame) -> np.ndarray | None:
    """An integer per row, which only the copies of one row share. None if there are no copies beyond chance.

    The labels play no part, so that no split depends on whether equal rows agree in them.
    """
    if _surely_distinct(X) or (ids := feature_ids(X)).max() + 1 == len(X):
        return None
    has_twin = np.bincount(ids)[ids] > 1
    twins, is_coarse = _twins_by_chance(X)
    judged = twins < _CERTAIN
    rows, seen, expected = judged.sum(), (has_twin & judged).sum(), -np.expm1(-twins[judged]).sum()
    # Twins come in pairs, which doubles the variance of their count.
    spread = np.sqrt(2 * expected * (1 - expected / max(rows, 1)))
    is_excess = seen * (rows - expected) > _ODDS_RATIO * expected * (rows - seen)
    # Related columns with few values fill few cells, each many times, however many cells there could be.
    is_crowded = is_coarse and len(X) >= _MANY_REPEATS * (ids.max() + 1) and twins.mean() > 0.02
    if is_crowded or not is_excess or seen <= expected + 3 * spread:
        return None
    judged &= ~_neighbours_explain(X, ids)[ids]
    copies = pd.factorize(np.where(judged, ids, len(X) + np.arange(len(X))))[0]
    return copies if copies.max() + 1 < len(X) else None


def _surely_distinct(X: pd.DataFrame) -> bool:
    """Equal rows give equal sums. Sorting those of the most varied columns clears most tables, and is quick."""
    sample = np.sort(as_numbers(X.iloc[:: len(X) // 100 + 1]))
    most_varied = np.argsort(-(np.diff(sample) > 0).sum(axis=1))[:_SUMMED_COLUMNS]
    sums = np.zeros(len(X))
    with np.errstate(all="ignore"):
        for position, at in enumerate(most_varied):
            (column,) = as_numbers(X.iloc[:, [at]])
            sums += np.where(np.isnan(column), np.e, column) * np.pi ** (position / 7)
        return bool((np.diff(np.sort(sums)) > 0).all())


def _twins_by_chance(X: pd.DataFrame) -> tuple[np.ndarray, bool]:
    """For each row, the equal rows to expect if the columns were independent; and whether all have few values."""
    others = len(X) - 1
    twins, is_coarse = np.full(len(X), float(others)), True
    for codes in _variables(X):
        twins *= ((np.bincount(codes) - 1) / others)[codes]
        is_coarse &= codes.max() < FEW_VALUES
        if twins.sum() < 1e-3:
            break
    return twins, is_coarse


def _neighbours_explain(X: pd.DataFrame, ids: np.ndarray) -> np.ndarray:
    """For each distinct row, whether the rows that differ from it in just one column show that it is a common case.

    Twenty women who equal a man in all else say that about twenty men will, however the other columns are related.
    This clears single rows and never a whole table, in which a few real copies would go unseen among the rest.
    """
    sizes = np.bincount(ids)
    twins, neighbours = np.zeros((2, len(sizes)))
    if sizes.max() > _CERTAIN:
        distinct = X.iloc[np.unique(ids, return_index=True)[1]]
        whole = sum(hash_array(codes + at * len(sizes)) for at, codes in enumerate(_variables(distinct)))
        for at, codes in enumerate(_variables(distinct)):
            rest = pd.factorize(whole - hash_array(codes + at * len(sizes)))[0]
            alike = np.bincount(codes)[codes]
            odds = alike / np.maximum(
                len(sizes) - alike, alike
            )  # at most 1, so that a rare value proves little
            twins = np.maximum(twins, odds * (np.bincount(rest, sizes)[rest] - sizes))
            neighbours += np.bincount(rest)[rest] - 1
    # Copying a neighbour adds rows, but no distinct ones.
    return (twins >= np.maximum(_CERTAIN, sizes / 2)) & (neighbours >= _MANY_NEIGHBOURS)


def _variables(X: pd.DataFrame) -> Iterator[np.ndarray]:
    """Each column's codes. Neighbours that spell one variable, as one-hot columns do, count as one."""
    held, n_held = np.zeros(len(X), dtype=np.intp), 1
    for _, column in X.items():
        codes, values = pd.factorize(column, use_na_sentinel=False)
        if max(n_held, len(values)) <= FEW_VALUES:
            joint, pairs = pd.factorize(held * len(values) + codes)
            if len(pairs) < n_held + len(values):
                held, n_held = joint, len(pairs)
                continue
        yield held
        held, n_held = codes, len(values)
    yield held


def merge_groups(ids: np.ndarray, groups: np.ndarray | None) -> np.ndarray:
    """The finest grouping in which rows that share an id or a group stay together."""
    if groups is None:
        return ids
    # Imported here to keep SciPy out of every other load.
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    # Ids and groups are the nodes of one graph, and each row links its two.
    rows = len(ids)
    links = coo_array((np.ones(rows), (ids, rows + groups)), shape=(2 * rows, 2 * rows))
    return pd.factorize(connected_components(links, directed=False)[1][ids])[0]

"""Which rows are copies of each other."""

import numpy as np
import pandas as pd


def feature_ids(X: pd.DataFrame) -> np.ndarray:
    """An integer per row, equal exactly for rows with equal features. Missing equals missing.

    Ids count from 0 in order of first appearance.
    """
    ids = np.zeros(len(X), dtype=np.int64)
    # Only rows that still have a twin need another column, and on measured data few do.
    tied, next_id = np.arange(len(X)), 1
    for _, column in X.items():
        if not len(tied):
            break
        codes, values = pd.factorize(column.array[tied], use_na_sentinel=False)
        pairs, distinct = pd.factorize(ids[tied] * len(values) + codes)
        ids[tied] = next_id + pairs
        next_id += len(distinct)
        tied = tied[np.bincount(pairs)[pairs] > 1]
    return pd.factorize(ids)[0]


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

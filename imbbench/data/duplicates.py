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

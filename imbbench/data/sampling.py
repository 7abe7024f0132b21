"""A random part of a dataset, to measure methods on when all of it would take too long."""

from dataclasses import replace
from math import ceil

import numpy as np

from imbbench.data.dataset import Dataset
from imbbench.errors import InputError

# So that the rarest class still reaches every fold.
_FEWEST_OF_A_CLASS = 10


def sample_rows(dataset: Dataset, wanted: int, seed: int, floor: int | None = None) -> Dataset:
    """About `wanted` rows, in their order and with the classes in their shares. A test file stays whole.

    With a `floor`, a class keeps that many rows even if it is more than its share.
    """
    if dataset.partitions and not dataset.has_test_file:
        raise InputError("given partitions fix each fold's rows, so `sample` cannot apply. Remove it.")
    pool = dataset.partitions[0][0] if dataset.partitions else np.arange(len(dataset.y))
    if wanted >= len(pool):
        return dataset
    by_class = [pool[dataset.y[pool] == k] for k in np.unique(dataset.y[pool])]
    size = wanted if floor else max(wanted, ceil(len(pool) * _FEWEST_OF_A_CLASS / min(map(len, by_class))))
    why = f"so that the rarest class keeps both its share and {_FEWEST_OF_A_CLASS} rows"
    if size >= len(pool):
        return dataset.noting(f"`sample` was not applied: all {len(pool):,} rows are needed, {why}.")
    rng, kept = np.random.default_rng(seed), ~np.isin(np.arange(len(dataset.y)), pool)
    for rows in by_class:
        in_share = round(len(rows) * size / len(pool))
        kept[rng.choice(rows, min(len(rows), max(floor or 0, in_share)), replace=False)] = True
    grown = f" That is more than `sample` asks for, {why}." if size > wanted else ""
    return replace(dataset.take(kept), rows_before_sample=len(dataset.y)).noting(
        f"Methods are measured on a random {kept[pool].sum():,} of the {len(pool):,} rows.{grown} "
        "`fit` trains on them all."
    )

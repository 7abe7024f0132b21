"""Exact statistics of all pairs' Euclidean distances, in memory that is linear in the rows.

Each function takes the points as `columns`, features × points, and computes the distances afresh.
Distances come from differences, not products, so equal distances are equal and copies are at 0.
"""

import numpy as np

from imbbench.methods.compiling import compiled

_MOST_HELD = 2**21
_BITS_A_PASS = 18
_TILE = 512


def distance_quantile(columns: np.ndarray, quantile: float) -> float:
    """`numpy.quantile` of the n(n−1)/2 distances, found by radix selection.

    Floats that are not negative sort as their bits do. Each pass counts the distances by their next bits
    and narrows the range that holds the quantile, until the range's distances are few enough to keep.
    """
    n_pairs = columns.shape[1] * (columns.shape[1] - 1) // 2
    if not n_pairs:
        return 0.0
    position = quantile * (n_pairs - 1)
    rank, prefix, free_bits, candidates = int(position), 0, 63, n_pairs
    while candidates > _MOST_HELD and free_bits:
        bits = min(_BITS_A_PASS, free_bits)
        counts = _count_by_next_bits(columns, prefix, free_bits, bits)
        bucket = int(np.searchsorted(counts.cumsum(), rank, side="right"))
        rank -= int(counts[:bucket].sum())
        prefix, free_bits, candidates = prefix << bits | bucket, free_bits - bits, int(counts[bucket])
    held = _collect(columns, prefix, free_bits, min(candidates, _MOST_HELD))
    if candidates > _MOST_HELD:  # no bit is free, so they are all equal
        neighbours = held[[0, 0 if rank + 1 < candidates else -1]]
    else:
        neighbours = np.partition(held, [rank, rank + 1])[rank : rank + 2]
    return float(np.quantile(neighbours, position % 1) if position % 1 else neighbours[0])


@compiled()
def count_closer(columns: np.ndarray, cutoff: float) -> np.ndarray:
    """For each point, the other points that are closer than `cutoff`."""
    counts = np.zeros(columns.shape[1], dtype=np.int64)
    buffer = np.empty(columns.shape[1])
    for point in range(columns.shape[1]):
        distances = _to_earlier(columns, point, buffer)
        n_closer = 0
        for other in range(point):
            closer = distances[other] < cutoff
            counts[other] += closer
            n_closer += closer
        counts[point] = n_closer
    return counts


@compiled()
def nearest_among_first(columns: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """Point i's distance to the nearest of the first `counts[i]` points, or its largest distance if that is 0.

    `counts` never falls, and no count reaches past the points before its own.
    """
    nearest = np.zeros(columns.shape[1])
    buffer = np.empty(columns.shape[1])
    n_without = int(np.searchsorted(counts, 1))
    for point in range(1, columns.shape[1]):
        distances = _to_earlier(columns, point, buffer)
        nearest[point] = distances[: counts[point]].min() if counts[point] else distances.max()
        for other in range(min(point, n_without)):
            nearest[other] = max(nearest[other], distances[other])
    return nearest


@compiled()
def _count_by_next_bits(columns: np.ndarray, prefix: int, free_bits: int, bits: int) -> np.ndarray:
    counts = np.zeros(1 << bits, dtype=np.int64)
    buffer = np.empty(columns.shape[1])
    for point in range(columns.shape[1]):
        for pattern in _to_earlier(columns, point, buffer).view(np.int64):
            if pattern >> free_bits == prefix:
                counts[(pattern >> (free_bits - bits)) & (len(counts) - 1)] += 1
    return counts


@compiled()
def _collect(columns: np.ndarray, prefix: int, free_bits: int, count: int) -> np.ndarray:
    """The first `count` distances whose bits start with `prefix`, then the least distance above those."""
    held = np.empty(count + 1)
    filled, least_above = 0, np.inf
    buffer = np.empty(columns.shape[1])
    for point in range(columns.shape[1]):
        distances = _to_earlier(columns, point, buffer)
        patterns = distances.view(np.int64)
        for other in range(point):
            start = patterns[other] >> free_bits
            if start == prefix and filled < count:
                held[filled] = distances[other]
                filled += 1
            elif distances[other] < least_above and start > prefix:
                least_above = distances[other]
    held[-1] = least_above
    return held


@compiled()
def _to_earlier(columns: np.ndarray, point: int, buffer: np.ndarray) -> np.ndarray:
    for start in range(0, point, _TILE):
        tile = buffer[start : min(start + _TILE, point)]
        tile[:] = 0
        for feature in range(len(columns)):
            own, others = columns[feature, point], columns[feature, start:]
            for other in range(len(tile)):
                tile[other] += (others[other] - own) ** 2
        for other in range(len(tile)):
            tile[other] = np.sqrt(tile[other])
    return buffer[:point]

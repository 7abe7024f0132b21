"""Gradient boosting for large tables, which stops when the inner folds stop gaining.

Its speed comes from the imbalance. Each round draws a row with a chance that grows with its error, and weights
it to make up for that, so most rows of a common class sit out. One tree serves all the classes.
"""

from collections.abc import Callable, Sequence
from operator import methodcaller
from typing import Any

import numpy as np

from imbbench.methods.blend.trees import LEAF, BoostedTrees, bin_edges, binned_columns, find_leaves, partition
from imbbench.methods.compiling import compiled

_MOST_ROUNDS, _ROUNDS_AT_ONCE = 1000, 10
_ROWS_FOR_EDGES = 20_000
_ROW_SHARE, _COLUMN_SHARE = 0.8, 0.6
_SURE_ERROR = 1 / 8
"""A row whose own class gets a probability this far below 1, or further, has the full chance to be drawn."""
_L2, _LEAST_CURVATURE = 5.0, 0.3
_CELLS = 65
"""Each tree joins neighbouring bins, from a random start, until a feature has at most this many."""


class Boosting:
    """A fit in progress, which scores the tested rows as it goes."""

    def __init__(
        self, X: np.ndarray, y: np.ndarray, tested: np.ndarray, tested_y: np.ndarray, seed: int
    ) -> None:
        self.edges = [bin_edges(column) for column in X[:: 1 + len(X) // _ROWS_FOR_EDGES].T]
        self.columns = np.hstack([binned_columns(rows, self.edges) for rows in (X, tested)])
        self.bins = np.ascontiguousarray(self.columns[:, : len(X)].T)
        self.y, self.tested_y, sizes = y.astype(np.int32), tested_y, np.bincount(y)
        self.start = np.log(sizes[1:] / sizes[0] if len(sizes) == 2 else sizes / len(y))
        self.odds = np.tile(np.exp(self.start).astype(np.float32), (len(X) + len(tested), 1))
        # More rows bear larger trees and longer steps, which keeps the number of rounds from growing with them.
        boldness = 1 if len(sizes) == 2 else 2
        self.leaves = int(np.clip(np.sqrt(len(self.odds)) / 10 * boldness**2, 16, 96))
        self.rate = 0.06 * boldness * max(1, len(self.odds) / 50_000) ** 0.3
        self.rng = np.random.default_rng(seed)
        self.grown: list[tuple[np.ndarray, np.ndarray]] = []

    def advance(self) -> float:
        """Grows some more trees, and gives the summed log loss of the tested rows."""
        nodes = np.full((_ROUNDS_AT_ONCE, 2 * self.leaves - 1, 3), LEAF, np.int32)
        values = np.zeros((*nodes.shape[:2], len(self.start)), np.float32)
        top_bins = np.array(list(map(len, self.edges)))
        _boost(self.bins, self.columns, top_bins, self.y, self.odds, self.rate, self.rng, nodes, values)
        self.grown.append((nodes, values))
        odds = self.odds[len(self.y) :]
        if len(self.start) == 1:
            return float(np.log1p(odds).sum(dtype=float) - np.log(odds[self.tested_y == 1]).sum(dtype=float))
        return -float(np.log(odds[np.arange(len(odds)), self.tested_y]).sum(dtype=float))

    def trees(self, rounds: int) -> BoostedTrees:
        while len(self.grown) * _ROUNDS_AT_ONCE < rounds:
            self.advance()
        nodes, values = (np.concatenate(parts)[:rounds] for parts in zip(*self.grown, strict=True))
        return BoostedTrees(self.edges, self.start, nodes, values)


def best_rounds(folds: Sequence[Boosting], spread: Callable[..., Any] = map) -> int:
    """The folds advance together and stop on their summed loss, since one alone may test few rare rows."""
    best, least = _ROUNDS_AT_ONCE, np.inf
    for rounds in range(_ROUNDS_AT_ONCE, _MOST_ROUNDS + 1, _ROUNDS_AT_ONCE):
        if (loss := sum(spread(methodcaller("advance"), folds))) < least:
            best, least = rounds, loss
        elif rounds >= best + max(2 * _ROUNDS_AT_ONCE, best // 8):
            break
    return best


@compiled(nogil=True, error_model="numpy")
def _boost(
    bins: np.ndarray,
    columns: np.ndarray,
    top_bins: np.ndarray,
    y: np.ndarray,
    odds: np.ndarray,
    rate: float,
    rng: np.random.Generator,
    nodes: np.ndarray,
    values: np.ndarray,
) -> None:
    """With more than two classes, `odds` holds each row's probabilities."""
    n_outputs, n_features = odds.shape[1], int(np.ceil(_COLUMN_SHARE * len(columns)))
    features, shifts, offsets = np.arange(len(columns)), np.zeros_like(top_bins), np.zeros_like(top_bins)
    for tree in range(len(nodes)):
        for j in range(n_features):
            other = j + int(rng.random() * (len(features) - j))
            features[j], features[other] = features[other], features[j]
            shifts[j] = int(top_bins[features[j]] > 63) + int(top_bins[features[j]] > 127)
            offsets[j] = int(rng.random() * (1 << shifts[j]))
        rows, slopes = draw_rows(y, odds, int(rng.random() * 2**32))
        cells = np.empty((len(rows), n_features), np.uint8)
        for at in range(len(rows)):
            for j in range(n_features):
                cells[at, j] = (bins[rows[at], np.uint32(features[j])] + offsets[j]) >> shifts[j]
        grow(cells, slopes, nodes[tree], values[tree])
        factors = np.empty_like(values[tree])
        for node in range(len(factors)):
            chosen, cut = nodes[tree, node, 0], nodes[tree, node, 1]
            if chosen != LEAF:
                nodes[tree, node, 0] = features[chosen]
                nodes[tree, node, 1] = min(((cut + 1) << shifts[chosen]) - 1 - offsets[chosen], 255)
            for k in range(n_outputs):
                values[tree, node, k] = min(max(rate * values[tree, node, k], -2), 2)
                factors[node, k] = np.exp(values[tree, node, k])
        _multiply(odds, factors, find_leaves(columns, nodes[tree]))


@compiled(error_model="numpy")
def _multiply(odds: np.ndarray, factors: np.ndarray, leaves: np.ndarray) -> None:
    """The bounds keep the odds within single precision."""
    least, most = np.float32(1e-20), np.float32(1e20)
    if odds.shape[1] == 1:
        for row in range(len(odds)):
            odds[row, 0] = min(max(odds[row, 0] * factors[leaves[row], 0], least), most)
        return
    for row in range(len(odds)):
        total = np.float32(0)
        for k in range(odds.shape[1]):
            odds[row, k] *= factors[leaves[row], k]
            total += odds[row, k]
        for k in range(odds.shape[1]):
            odds[row, k] = max(odds[row, k] / total, least)


@compiled(error_model="numpy")
def draw_rows(y: np.ndarray, odds: np.ndarray, state: int) -> tuple[np.ndarray, np.ndarray]:
    """The rows, and their weighted gradients and curvatures, as the real and imaginary parts of one number."""
    one, n_outputs, errors = np.float32(1), odds.shape[1], np.empty(len(y), np.float32)
    if n_outputs == 1:
        flat = odds.reshape(-1)
        for row in range(len(y)):
            errors[row] = (one if y[row] else flat[row]) / (one + flat[row])
    else:
        for row in range(len(y)):
            errors[row] = one - odds[row, y[row]]
    rows, n_drawn = np.empty(len(y), np.uint32), 0
    for row in range(len(y)):
        # A congruential generator, as NumPy's would take most of a round's time.
        state = (state * 1664525 + 1013904223) & 0xFFFFFFFF
        rows[n_drawn] = row
        n_drawn += state < min(errors[row] / _SURE_ERROR, 1) * (_ROW_SHARE * 2**32)
    slopes = np.empty((n_drawn, n_outputs), np.complex64)
    for at, row in enumerate(rows[:n_drawn]):
        weight = max(_SURE_ERROR / errors[row], 1)
        for k in range(n_outputs):
            p = odds[row, k] / (1 + odds[row, k]) if n_outputs == 1 else odds[row, k]
            slopes[at, k] = complex(weight * (p - (y[row] == k + (n_outputs == 1))), weight * p * (1 - p))
    return rows[:n_drawn], slopes


@compiled(error_model="numpy")
def grow(cells: np.ndarray, slopes: np.ndarray, nodes: np.ndarray, values: np.ndarray) -> None:
    """Fills `nodes`, which start as leaves, by splitting the leaf that gains most."""
    rows, n_nodes = np.arange(len(cells), dtype=np.uint32), len(nodes)
    histograms = np.empty((n_nodes // 2 + 1, cells.shape[1], _CELLS, slopes.shape[1]), np.complex64)
    starts, ends, slots, features, cuts = np.zeros((5, n_nodes), np.int64)
    gains = np.zeros(n_nodes)
    ends[0], n_seen, n_made = len(rows), 0, 1
    _count(cells, slopes, rows, histograms[0])
    while True:
        for node in range(n_seen, n_made):
            gains[node], features[node], cuts[node] = _best_split(histograms[slots[node]], values[node])
        n_seen, node = n_made, int(gains.argmax())
        if n_made == n_nodes or gains[node] < 1e-6:
            return
        feature, cut, start, end = features[node], cuts[node], starts[node], ends[node]
        middle = start + partition(rows[start:end], cells, feature, cut)
        gains[node], nodes[node, 0], nodes[node, 1], nodes[node, 2] = 0, feature, cut, n_made
        starts[n_made], ends[n_made], starts[n_made + 1], ends[n_made + 1] = start, middle, middle, end
        # Only the smaller child is counted. The larger has what is left of its parent's histogram.
        small, large = (n_made, n_made + 1) if middle - start < end - middle else (n_made + 1, n_made)
        slots[small], slots[large] = n_made // 2 + 1, slots[node]
        _count(cells, slopes, rows[starts[small] : ends[small]], histograms[slots[small]])
        rest, counted = histograms[slots[large]].reshape(-1), histograms[slots[small]].reshape(-1)
        for cell in range(len(rest)):
            rest[cell] -= counted[cell]
        n_made += 2


@compiled()
def _count(cells: np.ndarray, slopes: np.ndarray, rows: np.ndarray, histogram: np.ndarray) -> None:
    flat = histogram.reshape(-1)
    flat[:] = 0
    for row in rows:
        if slopes.shape[1] == 1:
            slope = slopes[row, 0]
            for f in range(cells.shape[1]):
                flat[np.uint32(f * _CELLS + cells[row, f])] += slope
        else:
            for f in range(cells.shape[1]):
                cell = cells[row, f]
                for k in range(slopes.shape[1]):
                    histogram[f, cell, k] += slopes[row, k]


@compiled(error_model="numpy")
def _best_split(histogram: np.ndarray, value: np.ndarray) -> tuple[float, int, int]:
    """The gain, feature and cut. It also sets the node's value."""
    l2, total, left = np.float32(_L2), np.zeros(len(value), np.complex64), np.empty(len(value), np.complex64)
    unsplit = curvature = 0.0
    for k in range(len(value)):
        for cell in range(_CELLS):
            total[k] += histogram[0, cell, k]
        value[k] = -total[k].real / (total[k].imag + l2)
        unsplit -= total[k].real * value[k]
        curvature += total[k].imag
    best, feature, cut = unsplit, LEAF, 0
    for f in range(len(histogram)):
        left[:] = 0
        for cell in range(_CELLS - 1):
            if histogram[f, cell, 0] == 0:
                continue
            gain = left_curvature = np.float32(0)
            for k in range(len(value)):
                left[k] += histogram[f, cell, k]
                right = total[k] - left[k]
                gain += left[k].real ** 2 / (left[k].imag + l2) + right.real**2 / (right.imag + l2)
                left_curvature += left[k].imag
            if gain > best and min(left_curvature, curvature - left_curvature) >= _LEAST_CURVATURE:
                best, feature, cut = float(gain), f, cell
    return best - unsplit, feature, cut

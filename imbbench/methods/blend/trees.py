"""Fitted trees as plain arrays, and how they score rows.

A tree is an array with a row for each node: its feature or LEAF, its cut, and its left child, which the right
one follows. A child comes after its parent. A second array gives each node a value for every output.
"""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from imbbench.methods.compiling import compiled
from imbbench.public import public

LEAF = -1
_MOST_BINS = 255


@public("imbbench.methods.blend")
@dataclass(eq=False)
class BoostedTrees:
    """Trees of at most 128 leaves, whose features are bin numbers from 0 to 254."""

    edges: list[np.ndarray]
    start: np.ndarray
    nodes: np.ndarray
    values: np.ndarray

    def log_odds(self, X: np.ndarray) -> np.ndarray:
        """One column for two classes, and otherwise one for each class."""
        scores = np.tile(self.start, (len(X), 1))
        add_leaf_values(binned_columns(X, self.edges), self.nodes, self.values, scores)
        return scores


def bin_edges(column: np.ndarray) -> np.ndarray:
    """Midway between neighbouring values: all of them, or those at evenly spaced ranks."""
    values, counts = np.unique(column, return_counts=True)
    middles = (values[:-1] + values[1:]) / 2
    if len(values) <= _MOST_BINS:
        return middles
    ranks = np.arange(1, _MOST_BINS) * len(column) / _MOST_BINS
    return middles[np.unique(np.searchsorted(np.cumsum(counts), ranks).clip(max=len(middles) - 1))]


def binned_columns(X: np.ndarray, edges: list[np.ndarray]) -> np.ndarray:
    """Features × rows: how many of the feature's edges lie below the value."""
    padded = np.full((len(edges), _MOST_BINS), np.inf)
    for row, own in zip(padded, edges, strict=True):
        row[: len(own)] = own
    return _count_below(np.ascontiguousarray(X), padded)


@compiled(nogil=True)
def _count_below(X: np.ndarray, edges: np.ndarray) -> np.ndarray:
    """A binary search without a branch, which is several times as fast as `np.searchsorted`."""
    columns = np.empty(X.shape[::-1], np.uint8)
    for row in range(len(X)):
        for f in range(len(edges)):
            below = 0
            for power in range(7, -1, -1):
                below += (edges[f, np.uint32(below + (1 << power) - 1)] < X[row, f]) << power
            columns[f, row] = below
    return columns


@compiled(nogil=True)
def find_leaves(columns: np.ndarray, tree: np.ndarray) -> np.ndarray:
    """Each row's leaf. All rows pass every split, as bytes, so that the processor can take many at once."""
    places = np.zeros(columns.shape[1], np.uint8)
    for node in range(len(tree)):
        if tree[node, 0] != LEAF:
            bins, here, cut = columns[tree[node, 0]], np.uint8(node), np.uint8(tree[node, 1])
            left, right = np.uint8(tree[node, 2]), np.uint8(tree[node, 2] + 1)
            for row in range(len(places)):
                child = right if bins[row] > cut else left
                places[row] = child if places[row] == here else places[row]
    return places


@compiled(nogil=True)
def add_leaf_values(columns: np.ndarray, nodes: np.ndarray, values: np.ndarray, scores: np.ndarray) -> None:
    """`nodes` and `values` hold several trees along their first axis."""
    for tree in range(len(nodes)):
        leaves = find_leaves(columns, nodes[tree])
        if scores.shape[1] == 1:  # A loop of one turn would double the time.
            for row in range(len(leaves)):
                scores[row, 0] += values[tree, leaves[row], 0]
        else:
            for row in range(len(leaves)):
                for k in range(scores.shape[1]):
                    scores[row, k] += values[tree, leaves[row], k]


@compiled(nogil=True)
def partition(rows: np.ndarray, bins: np.ndarray, feature: int, cut: int) -> int:
    """Moves the rows that go left to the front, keeping their order, and counts them."""
    n_left, n_right, spare = 0, 0, np.empty_like(rows)
    for position in range(len(rows)):
        row = rows[position]
        right = bins[row, feature] > cut
        rows[n_left], spare[n_right] = row, row
        n_left += 1 - right
        n_right += right
    for position in range(n_right):
        rows[n_left + position] = spare[position]
    return n_left


@public("imbbench.methods.blend")
@dataclass(eq=False)
class Forest:
    """The nodes of all its trees, one tree after another. A child's position counts from its tree's root."""

    roots: np.ndarray
    splits: np.ndarray
    """For each node: its feature, and its left and right child, which are LEAF for a leaf."""
    thresholds: np.ndarray
    shares: np.ndarray

    @classmethod
    def copied_from(cls, fitted: list[Any]) -> Self:
        """From scikit-learn's trees."""
        trees = [each.tree_ for each in fitted]
        splits = [np.column_stack([tree.feature, tree.children_left, tree.children_right]) for tree in trees]
        return cls(
            np.cumsum([0, *map(len, splits[:-1])]),
            np.concatenate(splits, dtype=np.int32),
            np.concatenate([tree.threshold for tree in trees]),
            np.concatenate([tree.value[:, 0] for tree in trees]),
        )

    def probabilities(self, X: np.ndarray) -> np.ndarray:
        # scikit-learn chose the thresholds among values in single precision.
        rows = np.ascontiguousarray(X, np.float32)
        return _summed_shares(rows, self.roots, self.splits, self.thresholds, self.shares) / len(self.roots)


@compiled(nogil=True)
def _summed_shares(
    X: np.ndarray, roots: np.ndarray, splits: np.ndarray, thresholds: np.ndarray, shares: np.ndarray
) -> np.ndarray:
    sums = np.zeros((len(X), shares.shape[1]))
    for root in roots:
        for row in range(len(X)):
            node = root
            while splits[node, 1] != LEAF:
                node = root + splits[node, 1 + (X[row, splits[node, 0]] > thresholds[node])]
            for k in range(shares.shape[1]):
                sums[row, k] += shares[node, k]
    return sums

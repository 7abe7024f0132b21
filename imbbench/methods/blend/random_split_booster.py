"""Gradient boosting with random split points, which suits small tables, and which scikit-learn's boosters lack."""

import numpy as np

from imbbench.methods.blend.trees import (
    LEAF,
    BoostedTrees,
    add_leaf_values,
    bin_edges,
    binned_columns,
    partition,
)
from imbbench.methods.compiling import compiled

_FEWEST_ROWS_IN_A_LEAF = 3
_ROW_SHARE, _COLUMN_SHARE = 0.8, 0.6
_L2 = 2.0


def boost_random_splits(
    X: np.ndarray, y: np.ndarray, weight: np.ndarray, rounds: int, rate: float, leaves: int, seed: int
) -> BoostedTrees:
    """Newton boosting of the log loss. Each round adds one tree, whose leaves hold a value for every class."""
    edges, totals = [bin_edges(column) for column in X.T], np.bincount(y, weight)
    is_binary = len(totals) == 2
    start = np.log(totals[1:] / totals[0] if is_binary else totals / totals.sum())
    targets = np.ascontiguousarray(np.eye(len(totals), dtype=np.float32)[y, int(is_binary) :])
    nodes = np.full((rounds, 2 * leaves - 1, 3), LEAF, np.int32)
    values = np.zeros((*nodes.shape[:2], len(start)))
    top_bins, scores = np.array(list(map(len, edges)), np.int16), np.tile(start, (len(X), 1))
    rng = np.random.default_rng(seed)
    _boost(binned_columns(X, edges), top_bins, targets, weight, scores, rate, rng, nodes, values)
    return BoostedTrees(edges, start, nodes, values)


@compiled(nogil=True)
def _boost(
    columns: np.ndarray,
    top_bins: np.ndarray,
    targets: np.ndarray,
    weight: np.ndarray,
    scores: np.ndarray,
    rate: float,
    rng: np.random.Generator,
    nodes: np.ndarray,
    values: np.ndarray,
) -> None:
    (n_rows, n_outputs), bins = targets.shape, np.ascontiguousarray(columns.T)
    gradient, curvature = np.empty_like(targets), np.empty_like(targets)
    rows, odds = np.empty(n_rows, np.uint32), np.empty(n_outputs)
    for tree in range(len(nodes)):
        n_drawn = 0
        for row in range(n_rows):
            if rng.random() >= _ROW_SHARE:
                continue
            rows[n_drawn] = row
            n_drawn += 1
            total = 1.0 if n_outputs == 1 else 0.0
            for k in range(n_outputs):
                odds[k] = np.exp(min(max(scores[row, k], -50.0), 50.0))
                total += odds[k]
            for k in range(n_outputs):
                probability = odds[k] / total
                gradient[row, k] = weight[row] * (probability - targets[row, k])
                curvature[row, k] = weight[row] * probability * (1 - probability)
        grow(bins, top_bins, rows[:n_drawn], gradient, curvature, rng, nodes[tree], values[tree])
        for node in range(values.shape[1]):
            for k in range(n_outputs):
                values[tree, node, k] *= rate
        add_leaf_values(columns, nodes[tree : tree + 1], values[tree : tree + 1], scores)


@compiled()
def _sums(rows: np.ndarray, gradient: np.ndarray, curvature: np.ndarray, into: np.ndarray) -> None:
    into[:] = 0
    for k in range(gradient.shape[1]):
        g, h = 0.0, 0.0
        for row in rows:
            g += gradient[row, k]
            h += curvature[row, k]
        into[0, k], into[1, k] = g, h


@compiled()
def _best_random_split(
    bins: np.ndarray,
    rows: np.ndarray,
    gradient: np.ndarray,
    curvature: np.ndarray,
    sums: np.ndarray,
    lowest: np.ndarray,
    highest: np.ndarray,
    rng: np.random.Generator,
) -> tuple[float, int, int]:
    """The gain, feature and cut of the best among one random cut for each of some random features."""
    n_features, n_outputs = bins.shape[1], gradient.shape[1]
    cuts = np.full(n_features, 255, np.uint8)  # A feature that sits out sends no row right.
    for f in range(n_features):
        draw = rng.random() / _COLUMN_SHARE
        if draw < 1 and highest[f] > lowest[f]:
            cuts[f] = lowest[f] + int(draw * (highest[f] - lowest[f]))
    # Every feature is summed, without a branch, so that the processor can take many at once.
    goes_right = np.empty(n_features, np.float32)
    n_right = np.zeros(n_features, np.float32)
    g_right = np.zeros((n_outputs, n_features), np.float32)
    h_right = np.zeros((n_outputs, n_features), np.float32)
    for row in rows:
        g, h = gradient[row, 0], curvature[row, 0]
        for f in range(n_features):
            right = np.float32(bins[row, f] > cuts[f])
            goes_right[f] = right
            n_right[f] += right
            g_right[0, f] += g * right
            h_right[0, f] += h * right
        for k in range(1, n_outputs):
            g, h = gradient[row, k], curvature[row, k]
            for f in range(n_features):
                g_right[k, f] += g * goes_right[f]
                h_right[k, f] += h * goes_right[f]
    best_gain, best = 1e-9, LEAF
    for f in range(n_features):
        if min(n_right[f], len(rows) - n_right[f]) >= _FEWEST_ROWS_IN_A_LEAF:
            gain = 0.0
            for k in range(n_outputs):
                g, h = sums[0, k], sums[1, k]
                gain += g_right[k, f] ** 2 / (h_right[k, f] + _L2) - g**2 / (h + _L2)
                gain += (g - g_right[k, f]) ** 2 / (max(h - h_right[k, f], 0) + _L2)
            if gain > best_gain:
                best_gain, best = gain, f
    return best_gain, best, cuts[best]


@compiled()
def grow(
    bins: np.ndarray,
    top_bins: np.ndarray,
    rows: np.ndarray,
    gradient: np.ndarray,
    curvature: np.ndarray,
    rng: np.random.Generator,
    nodes: np.ndarray,
    values: np.ndarray,
) -> None:
    """Fills `nodes`, which start as leaves, by splitting the leaf that gains most. It reorders `rows`."""
    n_nodes, n_features = len(nodes), bins.shape[1]
    starts, ends, features, cuts = np.zeros((4, n_nodes), np.int64)
    gains = np.zeros(n_nodes)
    lowest, highest = np.zeros((n_nodes, n_features), np.int16), np.zeros((n_nodes, n_features), np.int16)
    ends[0] = len(rows)
    for f in range(n_features):
        highest[0, f] = top_bins[f]
    sums = np.zeros((2, gradient.shape[1]))
    n_seen, n_made = 0, 1
    while True:
        for node in range(n_seen, n_made):
            own = rows[starts[node] : ends[node]]
            _sums(own, gradient, curvature, sums)
            for k in range(gradient.shape[1]):
                values[node, k] = -sums[0, k] / (sums[1, k] + _L2)
            if n_made < n_nodes and len(own) >= 2 * _FEWEST_ROWS_IN_A_LEAF:
                gain, feature, cut = _best_random_split(
                    bins, own, gradient, curvature, sums, lowest[node], highest[node], rng
                )
                if feature != LEAF:
                    gains[node], features[node], cuts[node] = gain, feature, cut
        n_seen, node = n_made, int(gains.argmax())
        if n_made == n_nodes or gains[node] == 0:
            return
        feature, cut, start, end = features[node], cuts[node], starts[node], ends[node]
        middle = start + partition(rows[start:end], bins, feature, cut)
        gains[node] = 0
        nodes[node, 0], nodes[node, 1], nodes[node, 2] = feature, cut, n_made
        starts[n_made], ends[n_made], starts[n_made + 1], ends[n_made + 1] = start, middle, middle, end
        for f in range(n_features):
            for child in (n_made, n_made + 1):
                lowest[child, f], highest[child, f] = lowest[node, f], highest[node, f]
        highest[n_made, feature], lowest[n_made + 1, feature] = cut, cut + 1
        n_made += 2

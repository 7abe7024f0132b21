"""Ways to cut the majority into bins. Each returns the bins' row numbers, and centroids if it has any."""

import numpy as np
from sklearn.cluster import BisectingKMeans, KMeans

from imbbench.methods.base import note

Bins = tuple[list[np.ndarray], np.ndarray | None]


def random_bins(majority: np.ndarray, n_minority: int, rng: np.random.RandomState) -> Bins:
    """SplitBal (Sun et al. 2015): k random, disjoint bins of nearly equal size."""
    return np.array_split(rng.permutation(len(majority)), _bin_count(majority, n_minority)), None


def kmeans_bins(majority: np.ndarray, n_minority: int, rng: np.random.RandomState) -> Bins:
    """ClusterBal (Sun et al. 2015): k k-means clusters."""
    clusters = KMeans(_cluster_count(majority, n_minority), random_state=rng).fit(majority)
    filled = np.unique(clusters.labels_)
    return [np.flatnonzero(clusters.labels_ == label) for label in filled], clusters.cluster_centers_[filled]


def akmeans_bins(majority: np.ndarray, n_minority: int, rng: np.random.RandomState) -> Bins:
    """Ak-means (Yu & Hu): each bisecting k-means centroid takes its n₊ nearest rows; the rest are one bin."""
    clusters = BisectingKMeans(_cluster_count(majority, n_minority), random_state=rng).fit(majority)
    bins = [
        np.argsort(np.square(majority - centroid).sum(axis=1), kind="stable")[:n_minority]
        for centroid in clusters.cluster_centers_
    ]
    untaken = np.setdiff1d(np.arange(len(majority)), np.concatenate(bins))
    if len(untaken):
        bins.append(untaken)
    return bins, clusters.cluster_centers_


PARTITIONS = {"random": random_bins, "kmeans": kmeans_bins, "akmeans": akmeans_bins}


def _bin_count(majority: np.ndarray, n_minority: int) -> int:
    """k = ⌊n₋/n₊⌋, a reconstruction [R]."""
    return max(1, len(majority) // n_minority)


def _cluster_count(majority: np.ndarray, n_minority: int) -> int:
    wanted, distinct = _bin_count(majority, n_minority), len(np.unique(majority, axis=0))
    if distinct < wanted:
        note(f"The majority has too few distinct rows for {wanted} clusters, so it is cut into {distinct}.")
    return min(wanted, distinct)

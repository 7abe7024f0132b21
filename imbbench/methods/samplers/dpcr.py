"""DPCR: under- and over-sampling guided by density peaks."""

from typing import Annotated, Any

import numpy as np
from sklearn.neighbors import NearestNeighbors

from imbbench.methods.base import Count, Seed, Share, exported, note, positional
from imbbench.methods.class_sizes import commonest_first, minority_classes
from imbbench.methods.cluster.density_peaks import DensityPeaks, Ties
from imbbench.methods.parameters import at_least, one_of
from imbbench.methods.randomness import own_generator
from imbbench.methods.samplers.base import SyntheticSampler

_HIGHEST_RATIO_WITHOUT_NEW_ROWS = 9
_STEP_SIGNS = {"away": 1, "toward": -1}


@exported
class DPCRSampler(SyntheticSampler):
    """Thin the majority by density peaks and, if n₋/n₊ is above 9, grow the minority where it is sparse.

    `DensityPeaks` runs on each class alone, and a row with ρ = 1 is noise. The majority's noise is dropped.
    The minority's is kept but seeds no new row. Real rows keep their order, and new rows follow them.

    The paper has two classes, and the extension to more is ours. With `classes="all"`, which configs use,
    each class of at least the mean size is thinned. Each smaller one grows toward the thinned commonest
    class, if that was more than 9 times its size.

    Two steps are reconstructions [R]: a seed's share of the new rows is proportional to 1/ρ, and its partner
    s is drawn evenly from its nearest seeds.

    Parameters
    ----------
    under_rate : float, default=0.8
        The share of the majority, without its noise, to keep. The rows of highest λ = ρ·δ stay.
    over_rate : float, default=0.8
        The share to fill of the gap between the kept majority and the seeds.
    cutoff_quantile : float, default=0.02
        The quantile of all pairs' distances that is the density cutoff d_c, above 0 and at most 1.
    ties : {"strict", "row-order"}, default="strict"
        With "strict", δ reaches to a strictly denser row, as Dong et al. print it. With "row-order", the
        earlier of two equally dense rows counts as the denser.
    k_neighbors : int, default=5
        How many nearest seeds s is drawn from, or all the others if they are fewer.
    direction : {"away", "toward"}, default="away"
        "away" makes x + u·(x − s), as the paper prints; "toward" makes SMOTE's x + u·(s − x).
    classes : {"extremes", "all"}, default="extremes"
        Which of more than two classes may change: only the commonest and the rarest, or all of them.
    random_state : int, RandomState or None, default=None
        Seeds the partners s and the steps u.

    Attributes
    ----------
    sampling_strategy_ : str
        Always "auto". imbalanced-learn expects it, but the two rates set the class sizes.
    n_features_in_ : int
        The number of features seen in `fit`.

    References
    ----------
    .. [1] Dong, Wen, Wan & Yan, "An imbalanced data classification algorithm based on DPC clustering
           resampling combined with ELM" (in Chinese).

    Examples
    --------
    >>> import numpy as np
    >>> from sklearn.datasets import make_blobs
    >>> from imbbench.methods import DPCRSampler
    >>> X, y = make_blobs([200, 20], centers=[[0, 0], [2, 2]], random_state=0)
    >>> rows, labels = DPCRSampler(random_state=0).fit_resample(X, y)
    >>> np.bincount(labels)
    array([137, 126])
    """

    under_rate: Share = positional(default=0.8)
    over_rate: Annotated[float, at_least(0, at_most=1)] = positional(default=0.8)
    cutoff_quantile: Share = 0.02
    ties: Ties = "strict"
    k_neighbors: Count = 5
    direction: Annotated[str, one_of(*_STEP_SIGNS)] = "away"
    classes: Annotated[str, one_of("extremes", "all")] = "extremes"
    random_state: Seed = None

    # The rates set the class sizes, so imbalanced-learn has no strategy to work out.
    _sampling_type = "bypass"
    sampling_strategy = "auto"

    def __setstate__(self, state: dict[str, Any]) -> None:
        # A model that was saved without `ties` was trained with ties by row order.
        super().__setstate__({"ties": "row-order", **state})

    def _resample(self, X: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        labels, codes, counts = np.unique(y, return_inverse=True, return_counts=True)
        order = commonest_first(counts)
        if self.classes == "extremes":
            majorities, minorities = order[:1], order[-1:]
        else:
            majorities, minorities = np.split(order, [-len(minority_classes(counts))])
        kept = ~np.isin(codes, majorities)
        for code in majorities:
            members = np.flatnonzero(codes == code)
            kept[members[self._thin(X[members])]] = True
        n_majority = int(kept[codes == order[0]].sum())

        rng = own_generator(self.random_state)
        rows, row_codes = [X[kept]], [codes[kept]]
        for code in minorities:
            if self.over_rate and counts.max() > _HIGHEST_RATIO_WITHOUT_NEW_ROWS * counts[code]:
                rows.append(self._grow(X[codes == code], n_majority, rng))
                row_codes.append(np.full(len(rows[-1]), code))
        return np.vstack(rows), labels[np.concatenate(row_codes)]

    def _thin(self, majority: np.ndarray) -> np.ndarray:
        peaks = DensityPeaks(self.cutoff_quantile, ties=self.ties).fit(majority)
        candidates = _without_noise(peaks.rho_, "majority")
        best_first = candidates[np.argsort(-peaks.lambda_[candidates], kind="stable")]
        return best_first[: max(1, int(self.under_rate * len(candidates) + 0.5))]

    def _grow(self, minority: np.ndarray, n_majority: int, rng: np.random.RandomState) -> np.ndarray:
        if len(minority) < 2:
            raise ValueError("DPCR makes a new row from two minority rows, but there is only one.")
        rho = DensityPeaks(self.cutoff_quantile).fit(minority).rho_
        chosen = _without_noise(rho, "minority")
        seeds = minority[chosen]
        total = max(0, int((n_majority - len(seeds)) * self.over_rate + 0.5))
        origins = np.repeat(np.arange(len(seeds)), _apportion(total, 1 / rho[chosen]))
        search = NearestNeighbors(n_neighbors=min(self.k_neighbors, len(seeds) - 1), algorithm="ball_tree")
        neighbours = search.fit(seeds).kneighbors(return_distance=False)
        partners = neighbours[origins, rng.randint(neighbours.shape[1], size=total)]
        steps = _STEP_SIGNS[self.direction] * rng.uniform(size=(total, 1))
        return seeds[origins] + steps * (seeds[origins] - seeds[partners])


def _without_noise(rho: np.ndarray, class_name: str) -> np.ndarray:
    # Closeness is mutual, so either no row is left or at least two are.
    if (rho > 1).any():
        return np.flatnonzero(rho > 1)
    note(f"Density peaks call every {class_name} row noise, so DPCR treats none as noise.")
    return np.arange(len(rho))


def _apportion(total: int, weights: np.ndarray) -> np.ndarray:
    """Whole shares of `total` in proportion to `weights`, by largest remainder."""
    exact = total * weights / weights.sum()
    shares = exact.astype(np.intp)
    shares[np.argsort(shares - exact, kind="stable")[: total - shares.sum()]] += 1
    return shares

"""The seeded draw behind halves.csv. `blend` was designed on one half of each suite's sources."""

from collections.abc import Iterable

import numpy as np

SUITES = ("keel", "multi-class", "applied", "large")


def draw(sources_by_suite: Iterable[Iterable[str]], seed: int = 0) -> dict[str, str]:
    """Each source's half. One that two suites share is on the same side in both, or it would not be unseen."""
    rng = np.random.default_rng(seed)
    half: dict[str, str] = {}
    for sources in map(set, sources_by_suite):
        wanted = len(sources) // 2 - sum(half.get(source) == "design" for source in sources)
        for position, source in enumerate(rng.permutation(sorted(sources - set(half))).tolist()):
            half[source] = "design" if position < wanted else "held-out"
    return dict(sorted(half.items()))

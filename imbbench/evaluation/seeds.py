"""Seeds depend on the config's seed, the repeat, the fold and the role, and on nothing else."""

import hashlib
from typing import Literal, NamedTuple

Role = Literal["split", "resampler", "classifier", "shuffle", "bootstrap", "sample", "vary"]


def derive_seed(seed: int, repeat: int, fold: int | None, role: Role) -> int:
    """`fold` is None for what happens once in a repeat."""
    return int.from_bytes(hashlib.sha256(f"{seed}/{repeat}/{fold}/{role}".encode()).digest()[:4]) >> 1


class FoldSeeds(NamedTuple):
    split_seed: int
    resampler_seed: int
    classifier_seed: int


def fold_seeds(seed: int, repeat: int, fold: int, before_split: bool) -> FoldSeeds:
    return FoldSeeds(
        derive_seed(seed, repeat, None, "split"),
        derive_seed(seed, repeat, None if before_split else fold, "resampler"),
        derive_seed(seed, repeat, fold, "classifier"),
    )

"""Writes out a config's grid of methods, within limits."""

from collections import Counter
from math import prod

from imbbench import terms
from imbbench.config.load import LoadedConfig
from imbbench.config.resolve import Resolver
from imbbench.config.schema import MethodEntry
from imbbench.config.sources import ListedDataset
from imbbench.config.spec import Spec
from imbbench.evaluation.splits import INNER_FOLDS
from imbbench.results.experiment import Pair
from imbbench.yaml_file import Place

MAX_FITS = 2_000_000
MAX_VARIANTS = 10_000


def list_methods(loaded: LoadedConfig, resolver: Resolver) -> list[tuple[Spec, Spec]]:
    config = loaded.config
    by_label: dict[tuple[str, str], Spec] = {}

    def specs(entry: MethodEntry, role: str, place: Place) -> list[Spec]:
        resolved = resolver.specs(entry, role, place)
        for spec in resolved:
            if by_label.setdefault((role, spec.label), spec).digest != spec.digest or (
                spec.recipe and spec.label == "none"
            ):
                raise loaded.document.error(
                    place, f"two different {role}s are called '{spec.label}'. Give one a `label`."
                )
            if (
                spec.uses_inner_folds or (spec.step and spec.step.early_stopping)
            ) and terms.BEFORE_SPLIT in config.protocols:
                raise loaded.document.error(
                    place,
                    "before-split refuses `tune`, `threshold`, `calibrate` and `early_stopping`, whose inner test "
                    "rows would be synthetic. Remove that, or the protocol.",
                )
        return resolved

    def listed(entries: list, role: str) -> list[Spec]:
        return [
            spec for index, entry in enumerate(entries) for spec in specs(entry, role, (f"{role}s", index))
        ]

    grid = listed(config.resamplers, "resampler"), listed(config.classifiers, "classifier")
    grids = [list(grid)] + [
        [specs(getattr(pair, role), role, ("methods", index, role)) for role in Pair._fields]
        for index, pair in enumerate(config.methods)
    ]
    pairs = {(r.label, c.label): (r, c) for firsts, seconds in grids for c in seconds for r in firsts}
    for name, count in Counter(str(Pair(*labels)) for labels in pairs).items():
        if count > 1:
            raise loaded.document.error((), f"tables would call two methods '{name}'. Change a `label`.")
    return list(pairs.values())


def check_size(loaded: LoadedConfig, sources: list[ListedDataset]) -> None:
    """By arithmetic alone, so that a huge sweep is refused before it is written out."""
    config = loaded.config

    def rows(entry: MethodEntry) -> int:
        return sum(prod(map(len, grid.values())) for grid in entry.sweep) or 1 + len(entry.ablate)

    def variants(entry: MethodEntry) -> int:
        return rows(entry) * prod(map(len, entry.tune.values()))

    def fits(entry: MethodEntry) -> int:
        inner = entry.tune or getattr(entry, "threshold", None) or getattr(entry, "calibrate", None)
        candidates = rows(entry) * entry.trials if entry.trials else variants(entry)
        return candidates * (INNER_FOLDS if inner else 1)

    paired = [entry for pair in config.methods for entry in (pair.resampler, pair.classifier)]
    if sum(map(variants, [*config.resamplers, *config.classifiers, *paired])) > MAX_VARIANTS:
        problem = (
            f"`sweep` and `tune` make more than the limit of {MAX_VARIANTS:,} variants. Use fewer values."
        )
        raise loaded.document.error((), problem)
    per_fold = sum(map(fits, config.resamplers)) * sum(map(fits, config.classifiers))
    per_fold += sum(fits(pair.resampler) * fits(pair.classifier) for pair in config.methods)
    total = per_fold * len(sources) * len(config.protocols) * (config.cv.folds or 1) * config.cv.repeats
    if total * prod(map(len, config.vary.values())) > MAX_FITS:
        problem = (
            f"the plan passes the limit of {MAX_FITS:,} fits. Use fewer folds, repeats, methods or datasets."
        )
        raise loaded.document.error((), problem)

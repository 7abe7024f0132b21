"""Which methods and datasets of an experiment belong together. It is settled once, when the record is made."""

from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from itertools import count

from imbbench.methods.registry import NO_RESAMPLER
from imbbench.results.record import Pair, Remedy, StoredMethod, StoredPair

Parts = Mapping[str, StoredMethod]


def assign_roles(
    pairs: Sequence[Pair], resamplers: Parts, classifiers: Parts, is_comparison: bool = False
) -> list[StoredPair]:
    remedies = {pair: _remedy(pair, classifiers[pair.classifier]) for pair in pairs if is_comparison}
    plain = {classifiers[pair.classifier].name: pair for pair, remedy in remedies.items() if not remedy}
    resampled = {pair.classifier for pair in pairs if pair.resamples}

    def with_role(pair: Pair) -> StoredPair:
        parts = resamplers[pair.resampler], classifiers[pair.classifier]
        stored = StoredPair(resampler=pair.resampler, classifier=pair.classifier, role="rival")
        if any(part.variant or part.swept for part in parts):
            family = Pair(*(part.family for part in parts))
            stored.role = "variant" if any(part.variant for part in parts) else "sweep"
            stored.parent = family if family in pairs else None
        elif remedy := remedies.get(pair):
            alone = Pair(NO_RESAMPLER, pair.classifier)
            stored.role, stored.remedy = "remedy", remedy
            stored.parent = alone if pair.resamples and alone in pairs else plain.get(parts[1].name)
        elif not pair.resamples and (is_comparison or pair.classifier in resampled):
            stored.role = "baseline"
        return stored

    return list(map(with_role, pairs))


def _remedy(pair: Pair, classifier: StoredMethod) -> Remedy | None:
    if pair.resamples:
        return "resampling"
    if classifier.threshold:
        return "threshold"
    return "weights" if classifier.params.get("class_weight") else None


def name_sources(datasets: Sequence[tuple[Hashable, str, str]]) -> list[str]:
    """The source of each dataset, from what its rows come from, its own name, and a name to share with others."""
    uses = Counter(identity for identity, _, _ in set(datasets))
    names: dict[Hashable, str] = {}
    for identity, own, shared in datasets:
        if identity not in names:
            name = shared if uses[identity] > 1 else own
            numbered = (name if number == 1 else f"{name} ({number})" for number in count(1))
            names[identity] = next(each for each in numbered if each not in names.values())
    return [names[identity] for identity, _, _ in datasets]

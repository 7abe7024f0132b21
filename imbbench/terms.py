"""The fixed vocabulary of configs, commands and stored results. It imports no numeric library."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

IN_FOLD = "in-fold"
BEFORE_SPLIT = "before-split"
PROTOCOLS = (IN_FOLD, BEFORE_SPLIT)
PROTOCOL_TITLES = {IN_FOLD: IN_FOLD, BEFORE_SPLIT: "before-split (leaks)"}
IN_FOLD_DEFINED = "In-fold means that only the training rows of each split are resampled, which is leak-free."
LEAK_NOTICE = (
    "Before-split means that all rows are resampled and then split, which leaks test rows into training."
)
PROTOCOLS_DEFINED = f"{IN_FOLD_DEFINED} {LEAK_NOTICE}"

OK = "ok"
FAILED = "failed"
INFEASIBLE = "infeasible"
STATUSES = (OK, FAILED, INFEASIBLE)

FORMATS = ("text", "markdown", "latex", "csv")

# Up to this many datasets each get their own line, where their messages differ in the numbers.
_FEW_ALIKE = 2

ROW_TYPES = ("safe", "borderline", "rare", "outlying")
ROW_TYPES_DEFINED = (
    "A minority row is safe if 4 or 5 of its 5 nearest neighbours are of its class, and outlying if none is. It is "
    "rare if it forms a lone pair with another, and otherwise borderline. The overlap is the share of minority rows "
    "whose nearest neighbour is of another class."
)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listed(items: Iterable[object], most: int = 5) -> str:
    texts = [str(item) for item in items]
    return ", ".join(texts[:most]) + (f" and {len(texts) - most:,} more" if len(texts) > most else "")


def joined(items: Iterable[object], most: int | None = None) -> str:
    """The items as a sentence lists them: "a, b and c". Beyond `most`, the rest are counted."""
    *first, last = texts = list(map(str, items))
    if most and texts[most:]:
        return listed(texts, most)
    return f"{', '.join(first)} and {last}" if first else last


def without_numbers(text: str) -> str:
    """What messages of one kind have in common. Digits in a name, such as 'yeast-2', stay."""
    return re.sub(r"(?<![\w'-])\d[\d,.]*\b(?![\w'-])", "#", text)


def grouped(messages: Iterable[tuple[str, str]]) -> Iterator[str]:
    """One line for each kind of message, from (dataset, text) pairs. Texts are alike if only numbers differ."""
    kinds: dict[str, list[tuple[str, str]]] = defaultdict(list)
    for dataset, text in dict.fromkeys(messages):
        kinds[without_numbers(text)].append((dataset, text))
    for alike in kinds.values():
        datasets = dict.fromkeys(dataset for dataset, _ in alike)
        first_dataset, first_text = alike[0]
        if all(text == first_text for _, text in alike):
            yield f"{listed(datasets, 4)}: {first_text}"
        elif len(datasets) <= _FEW_ALIKE:
            yield from (f"{dataset}: {text}" for dataset, text in alike)
        else:
            yield f"{listed(datasets, 4)}. For example, on {first_dataset}: {first_text}"

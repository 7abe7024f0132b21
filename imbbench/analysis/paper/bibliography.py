"""The names that the field gives methods, and the sources of methods and datasets."""

import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from imbbench.data.sources.catalogue import catalogue, climb_entries
from imbbench.methods.registry import CLASSIFIERS, NO_RESAMPLER, RESAMPLERS, Method
from imbbench.results.record import StoredDataset, StoredMethod

_REGISTERED = RESAMPLERS | CLASSIFIERS
_ENTRY = re.compile(r"^@\w+\{(.+?),\n.*?^\}\n", re.MULTILINE | re.DOTALL)
_METHODS_FIELD = re.compile(r"^  methods = \{(.*)\},\n", re.MULTILINE)
_COLLECTIONS = {"UCI": "kelly-uci", "KEEL": "alcala2011keel"}


@cache
def entries() -> dict[str, str]:
    """The bundled BibTeX, by key."""
    text = Path(__file__).with_name("references.bib").read_text("utf-8")
    return {match[1]: match[0] for match in _ENTRY.finditer(text)}


@cache
def keys_by_method() -> dict[str, str]:
    fields = {key: _METHODS_FIELD.search(entry) for key, entry in entries().items()}
    return {name: key for key, field in fields.items() if field for name in field[1].split()}


def cite(*keys: str) -> str:
    """To follow a word directly. Empty without a key."""
    return rf"~\cite{{{','.join(keys)}}}" if keys else ""


def bibtex(sources: Iterable[str]) -> str:
    """The entries that the LaTeX cites."""
    cited = set(",".join(re.findall(r"\\cite\{(.*?)\}", "".join(sources))).split(",")) - {""}
    return "\n".join(_METHODS_FIELD.sub("", entries()[key]) for key in sorted(cited))


def registered_name(part: StoredMethod) -> str | None:
    """The registered method that ran, if any. A user's own class may bear any name, so the class decides."""
    same_class = [key for key, method in _REGISTERED.items() if is_class_of(method, part.class_path)]
    if part.name in same_class or (part.name in _REGISTERED and not part.imported):
        return part.name
    return next((key for key in same_class if not _REGISTERED[key].preset or len(same_class) == 1), None)


def is_class_of(method: Method, class_path: str) -> bool:
    parts = class_path.split(".")
    return (method.library, method.path.rpartition(".")[2]) == (parts[0], parts[-1])


def method_keys(part: StoredMethod) -> list[str]:
    """Empty for a method with no known source, such as the user's own."""
    return [key] if (key := keys_by_method().get(registered_name(part) or "")) else []


def method_title(label: str, part: StoredMethod) -> str:
    """Such as "SMOTE", "CatBoost (300)" or "Mine (no-filter)". A label that the user made up stays as it is."""
    if label == NO_RESAMPLER:
        return "No resampling"
    title, details = part.family, [part.variant] if part.variant else []
    if name := registered_name(part):
        if part.family == part.name:
            title = _REGISTERED[name].title
        elif part.family.startswith(f"{name}-"):
            rest = part.family.removeprefix(f"{name}-").replace("-", " ")
            title = _REGISTERED[name].title
            details.insert(0, rest.replace("f1", "F1").replace("gmean", "G-mean"))
    if part.swept:
        details.append(label.removeprefix(part.family).removeprefix("(").removesuffix(")"))
    return f"{title} ({', '.join(details)})" if details else title


def credit(dataset: StoredDataset) -> str:
    """Whose data it is. Empty for the user's own."""
    entry = catalogue().get(dataset.bundled or "")
    return entry.credit if entry else ""


def dataset_keys(dataset: StoredDataset) -> dict[str, str]:
    """By the name of each collection that it comes from."""
    if not dataset.openml:
        return {name: key for name, key in _COLLECTIONS.items() if name in credit(dataset)}
    in_climb = any(entry.name == dataset.family for entry in climb_entries())
    return {"OpenML": "vanschoren2013openml"} | ({"CLIMB": "liu2025climb"} if in_climb else {})

"""Which stored experiments a paper is about."""

from collections.abc import Sequence

from imbbench import resources
from imbbench.analysis.audit.published import Paper
from imbbench.config.load import load_config
from imbbench.errors import InputError
from imbbench.results.experiment import Experiment

_DESIGN_KEYS = ("datasets", "resamplers", "classifiers", "methods", "cv", "scale", "impute", "max_categories")


def experiments_of(paper: Paper, experiments: Sequence[Experiment]) -> dict[str, Experiment]:
    """By name. Among copies of an experiment, the folder of that name counts."""
    by_name: dict[str, Experiment] = {}
    for name in sorted(paper.experiments):
        named = [results for results in experiments if results.name == name]
        named = [results for results in named if results.folder.name == name] or named
        if len(named) > 1:
            raise InputError(f"{named[0].folder} and {named[1].folder} both hold '{name}'. Give one of them.")
        if named:
            by_name[name] = named[0]
    return by_name


def departures(results: Experiment) -> list[str]:
    """The keys in which an experiment differs from the bundled config of its name."""
    bundled = resources.CONFIGS / f"{results.name}.yaml"
    if bundled not in resources.CONFIGS.iterdir():
        return []
    expected, stored = load_config(bundled).config.as_stored(), results.run.config.model_dump()
    return [key for key in _DESIGN_KEYS if expected.get(key) != stored.get(key)]

"""Says how an experiment's rows were really split."""

from collections import defaultdict
from collections.abc import Iterable

from imbbench import terms
from imbbench.results.description import StoredDataset
from imbbench.results.experiment import Experiment


def describe_design(results: Experiment, datasets: Iterable[str] | None = None) -> str:
    """The split of these datasets, or of all, as a phrase that can follow "The scores come from".

    It names the groups that were kept together and the time column. Where the datasets were split in
    different ways, it says which way each took.
    """
    names_by_design: dict[str, list[str]] = defaultdict(list)
    for name in results.datasets if datasets is None else datasets:
        dataset = results.datasets[name]
        names_by_design[_split(dataset, results) + _kept_together(dataset)].append(name)
    if len(names_by_design) == 1:
        return next(iter(names_by_design))
    return "; and ".join(
        f"{design} (for {terms.listed(names, 3)})" for design, names in names_by_design.items()
    )


def _split(dataset: StoredDataset, results: Experiment) -> str:
    if dataset.split == "test-file":
        return "the given test file"
    if dataset.split == "partitions":
        return f"the {terms.counted(dataset.folds, 'given partition')}"
    holdout = results.run.config.cv.get("holdout")
    if dataset.split == "time":
        if holdout:
            return f"a test on the latest {holdout:.0%} of rows by '{dataset.time}'"
        return (
            f"tests on {dataset.folds} successive periods of '{dataset.time}', each trained on earlier rows"
        )
    repeated = f", repeated {dataset.repeats} times" if dataset.repeats > 1 else ""
    if holdout:
        return f"a stratified hold-out of {holdout:.0%}{repeated}"
    return f"stratified {dataset.folds}-fold cross-validation{repeated}"


def _kept_together(dataset: StoredDataset) -> str:
    together = []
    if dataset.groups:
        together.append(f"rows of the same '{dataset.groups}'")
    if dataset.copies_grouped:
        together.append("copies of a row")
    return f", with {terms.joined(together)} kept together" if together else ""


def has_leaking_cells(results: Experiment) -> bool:
    """Whether anything was resampled before-split. If not, the output leaves the protocols unnamed."""
    return terms.BEFORE_SPLIT in results.protocols and any(method.resamples for method in results.methods)

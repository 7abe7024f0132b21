"""Writes the config of `imbbench compare` for a file, and plans it."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any, NamedTuple

import yaml

from imbbench import terms
from imbbench.comparison import panel
from imbbench.comparison.budget import Scope, fit_budget
from imbbench.comparison.folder import config_text, folder_for
from imbbench.comparison.splits import Splitting, choose_splitting
from imbbench.config.grid import list_methods
from imbbench.config.importing import Importer
from imbbench.config.load import LoadedConfig
from imbbench.config.resolve import Resolver
from imbbench.config.schema import Config
from imbbench.config.sources import list_sources
from imbbench.config.spec import Spec
from imbbench.data.dataset import Dataset
from imbbench.data.sampling import sample_rows
from imbbench.errors import InputError
from imbbench.evaluation.seeds import derive_seed
from imbbench.evaluation.splits import most_folds
from imbbench.execution.estimate import Estimate
from imbbench.execution.plan import Plan, make_plan
from imbbench.execution.protocols import Problem
from imbbench.execution.schedule import sharing_order
from imbbench.execution.workload import Workload
from imbbench.model import Preparation
from imbbench.model.matrix import to_matrix
from imbbench.model.prepare import is_target_encoded
from imbbench.yaml_file import Document

_PREPARATION = Preparation(**panel.PREPARATION)
# By default a class is rare if it has fewer rows than folds, so a plan with fewer folds would bring some back.
_RARE_BELOW = {"rare_below": panel.MOST_FOLDS}


class Request(NamedTuple):
    data: Any
    """The path of a file or, from Python, a frame or (X, y)."""
    options: dict[str, Any]
    """The keys of the config's dataset entry that the user gave."""
    out: Path
    seed: int = 0
    costs: dict[str, float] | None = None
    minutes: float | None = None
    jobs: int | None = None


class Comparison(NamedTuple):
    plan: Plan
    config_text: str
    """Of the config that gives the plan, to be stored with the results. No config can name a frame."""
    notes: list[str]
    """What to say before the run, such as what a time budget gave up."""


def plan_comparison(request: Request) -> Comparison:
    entry, dataset = _read(request)
    is_file = isinstance(request.data, Path)
    folder, folder_note = folder_for(request.data if is_file else None, request.out)
    planner = _Planner(request, folder.name, entry, dataset)
    scope, budget_note = planner.whole, ""
    if request.minutes is not None:
        minority = most_folds(dataset.y[planner.training_rows], None)
        scope, budget_note = fit_budget(scope, minority, request.minutes, cache(planner.seconds))
    problem, splitting = planner.split(scope)
    config = planner.config(scope, problem, splitting)
    rare_note = _rare_class_note(dataset, splitting.training_minority)
    if note := " ".join(filter(None, [budget_note, rare_note])):
        config["note"] = note
    notes = list(filter(None, [folder_note, note]))
    return Comparison(make_plan(_loaded(config)), config_text(config, folder) if is_file else "", notes)


def _loaded(config: dict[str, Any]) -> LoadedConfig:
    document = Document(config, "compare")
    return LoadedConfig(document.validate(Config), document, Path())


def _read(request: Request) -> tuple[dict[str, Any], Dataset]:
    """The config's dataset entry, and what it reads."""
    data = request.data
    entry = {"path": str(data)} if isinstance(data, Path) else {"name": "data", "data": data}
    entry |= request.options | (_RARE_BELOW if "rare_classes" in request.options else {})
    loaded = _loaded({"name": "data", "datasets": [entry | _RARE_BELOW], "classifiers": ["logistic"]})
    dataset = list_sources(loaded)[0].load(loaded)
    if request.costs and len(dataset.classes) > 2:
        raise InputError(_costs_need_a_matrix(dataset.classes))
    return entry, dataset


def _costs_need_a_matrix(classes: Sequence[str]) -> str:
    example = yaml.safe_dump(
        {classes[-1]: {classes[0]: 5}}, default_flow_style=True, allow_unicode=True
    ).strip()
    return (
        f"--costs prices the two errors of two classes, and there are {len(classes)}. Set one class against the "
        "rest with --positive, or price each error in a config. To do that, run without --costs, and add a matrix "
        f"to the config.yaml that is written: `costs: {example}` means that calling a true '{classes[-1]}' row "
        f"'{classes[0]}' costs 5, and any other error 1. Then change each threshold from f1 to cost, and give that "
        "config to `imbbench run`."
    )


def _rare_class_note(dataset: Dataset, training_minority: int) -> str:
    if len(dataset.classes) == 2 or training_minority > 1:
        return ""
    return (
        "Some split trains on only one row of the rarest class. That is too few to tune a weight for each class, "
        "and too few for SMOTE, so rows are copied (ros) in its place. To try those too, add rows of that class, "
        "or drop or merge it with --rare-classes."
    )


@dataclass
class _Planner:
    request: Request
    name: str
    entry: dict[str, Any]
    dataset: Dataset

    @cached_property
    def training_rows(self) -> Any:
        return self.dataset.partitions[0][0] if self.dataset.partitions else slice(None)

    @cached_property
    def whole(self) -> Scope:
        dataset, rows = self.dataset, len(self.dataset.y[self.training_rows])
        folds = choose_splitting(_problem(dataset)).scheme.folds
        is_random = not dataset.partitions and dataset.times is None
        return Scope(
            panel.LEARNERS,
            1 if dataset.partitions or folds is None else folds,
            panel.usual_repeats(rows) if is_random else 1,
            rows,
        )

    def split(self, scope: Scope) -> tuple[Problem, Splitting]:
        seed = derive_seed(self.request.seed, 0, None, "sample")
        problem = _problem(sample_rows(self.dataset, scope.rows, seed))
        return problem, choose_splitting(problem, scope.folds, scope.repeats, self.request.seed)

    def config(self, scope: Scope, problem: Problem, splitting: Splitting) -> dict[str, Any]:
        data, costs, scheme = problem.data, self.request.costs, splitting.scheme
        one_hot = int((~is_target_encoded(data.n_categories, _PREPARATION)).sum())
        sample = {"sample": scope.rows} if scope.rows < self.whole.rows else {}
        config: dict[str, Any] = {"name": self.name, "kind": "comparison", "datasets": [self.entry | sample]}
        config |= panel.PREPARATION
        config |= panel.panel(
            scope.learners,
            splitting.training_minority,
            0 < one_hot < data.X.shape[1],
            costs is not None,
            data.n_classes,
        )
        if not problem.partitions:
            cv = {"holdout": scheme.holdout} if scheme.holdout else {"folds": scheme.folds}
            config["cv"] = cv | {"repeats": scope.repeats}
        if costs:
            config["costs"] = costs
        return config | {"seed": self.request.seed}

    def seconds(self, scope: Scope) -> float:
        """The likely time of the whole command."""
        try:
            problem, splitting = self.split(scope)
        except InputError:  # A sample may leave a period without the rare class.
            return math.inf
        loaded = _loaded(self.config(scope, problem, splitting))
        work = Workload.of(problem, _PREPARATION, splitting.scheme, scope.repeats, self.dataset.has_test_file)
        by_resampler: dict[str, list[tuple[Spec, Spec]]] = defaultdict(list)
        for pair in list_methods(loaded, Resolver(loaded, Importer(loaded.folder))):
            by_resampler[pair[0].label].append(pair)
        estimate = Estimate()
        estimate.add_reading(self.dataset.X.size)
        for pairs in by_resampler.values():
            classifiers = [classifier for _, classifier in pairs]
            classifiers = [classifiers[position] for position in sharing_order(classifiers)]
            splits = [work.folds * work.repeats] * len(pairs)
            estimate.add_fits(work, terms.IN_FOLD, pairs[0][0], classifiers, splits)
        return estimate.seconds(estimate.workers(self.request.jobs))


def _problem(dataset: Dataset) -> Problem:
    return Problem(to_matrix(dataset), dataset.partitions)

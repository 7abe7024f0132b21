"""Writes the config of `imbbench compare` for a file, and plans it."""

import math
from collections import defaultdict
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import yaml

from imbbench import terms
from imbbench.comparison import panel
from imbbench.comparison.budget import Scope, fit_budget
from imbbench.comparison.folder import config_text, folder_for
from imbbench.comparison.goal import Needs, goal_of
from imbbench.comparison.splits import choose_scheme, training_minority
from imbbench.config.grid import list_methods
from imbbench.config.importing import Importer
from imbbench.config.load import LoadedConfig
from imbbench.config.resolve import Resolver
from imbbench.config.schema import Config
from imbbench.config.sources import list_sources
from imbbench.config.spec import Spec
from imbbench.data.sampling import sample_rows
from imbbench.errors import InputError
from imbbench.evaluation.seeds import derive_seed
from imbbench.evaluation.splits import Scheme, most_folds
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
_RARE_CLASS_NOTE = (
    "Some split trains on only one row of the rarest class. That is too few to tune a weight for each class, "
    "and too few for SMOTE, so rows are copied (ros) in its place. To try those too, add rows of that class, "
    "or drop or merge it with --rare-classes."
)


class Request(NamedTuple):
    data: Any
    """The path of a file or, from Python, a frame or (X, y)."""
    options: dict[str, Any]
    """The keys of the config's dataset entry that the user gave."""
    out: Path
    seed: int = 0
    needs: Needs = Needs()
    minutes: float | None = None
    jobs: int | None = None


class Comparison(NamedTuple):
    plan: Plan
    config_text: str
    """Of the config that gives the plan, to be stored with the results. No config can name a frame."""
    notes: list[str]
    """What to say before the run, such as what a time budget gave up."""


def plan_comparison(request: Request) -> Comparison:
    planner, is_file = _Planner(request), isinstance(request.data, Path)
    folder, folder_note = folder_for(request.data if is_file else None, request.out)
    scope, budget_note = planner.whole, ""
    if request.minutes is not None:
        scope, budget_note = fit_budget(scope, planner.minority, request.minutes, cache(planner.seconds))
    config = planner.config(scope, *planner.split(scope)) | {"name": folder.name}
    if note := " ".join(filter(None, [budget_note, config.pop("note", "")])):
        config["note"] = note
    notes = list(filter(None, [folder_note, note]))
    return Comparison(make_plan(_loaded(config)), config_text(config, folder) if is_file else "", notes)


def _loaded(config: dict[str, Any]) -> LoadedConfig:
    document = Document(config, "compare")
    return LoadedConfig(document.validate(Config), document, Path())


def _costs_need_a_matrix(classes: tuple[str, ...]) -> InputError:
    common, rare = classes[0], classes[-1]
    example = yaml.safe_dump({rare: {common: 5}}, default_flow_style=True, allow_unicode=True).strip()
    return InputError(
        f"--costs prices the two errors of two classes, and there are {len(classes)}. Set one class against the "
        "rest with --positive, or price each error in a config. To do that, run without --costs, and add a matrix "
        f"to the config.yaml that is written: `costs: {example}` means that calling a true '{rare}' row '{common}' "
        "costs 5, and any other error 1. Then change each threshold from f1 to cost, and run that config."
    )


class _Planner:
    """Reads the data once, and gives the config and the likely time of any scope."""

    def __init__(self, request: Request) -> None:
        self.request, data = request, request.data
        self.entry = {"path": str(data)} if isinstance(data, Path) else {"name": "data", "data": data}
        self.entry |= request.options | (_RARE_BELOW if "rare_classes" in request.options else {})
        if (time := self.entry.get("time")) is not None:  # Its weekday and hour are features.
            kept = self.entry.get("keep", [])
            self.entry["keep"] = list(dict.fromkeys([*([kept] if isinstance(kept, str) else kept), time]))
        loaded = _loaded(
            {"name": "data", "datasets": [self.entry | _RARE_BELOW], "classifiers": ["logistic"]}
        )
        self.dataset = dataset = list_sources(loaded)[0].load(loaded)
        if request.needs.costs and len(dataset.classes) > 2:
            raise _costs_need_a_matrix(dataset.classes)
        self.goal = goal_of(request.needs, dataset)
        y = dataset.y[dataset.partitions[0][0]] if dataset.partitions else dataset.y
        folds = choose_scheme(Problem(to_matrix(dataset), dataset.partitions), panel.MOST_FOLDS).folds or 1
        repeats = panel.usual_repeats(len(y)) if not dataset.partitions and dataset.times is None else 1
        self.whole, self.minority = Scope(panel.LEARNERS, folds, repeats, len(y)), most_folds(y, None)

    def split(self, scope: Scope) -> tuple[Problem, Scheme]:
        sample = sample_rows(self.dataset, scope.rows, derive_seed(self.request.seed, 0, None, "sample"))
        problem = Problem(to_matrix(sample), sample.partitions)
        return problem, choose_scheme(problem, scope.folds)

    def config(self, scope: Scope, problem: Problem, scheme: Scheme) -> dict[str, Any]:
        data, costs, seed = problem.data, self.request.needs.costs, self.request.seed
        minority = training_minority(problem, scheme, scope.repeats, seed)
        is_mixed = 0 < int((~is_target_encoded(data.n_categories, _PREPARATION)).sum()) < data.X.shape[1]
        sample = {"sample": scope.rows} if scope.rows < self.whole.rows else {}
        config: dict[str, Any] = {"name": "data", "kind": "comparison", "datasets": [self.entry | sample]}
        config |= panel.PREPARATION | panel.panel(
            scope.learners, minority, is_mixed, self.goal, data.n_classes
        )
        if not problem.partitions:
            cv = {"holdout": scheme.holdout} if scheme.holdout else {"folds": scheme.folds}
            config["cv"] = cv | {"repeats": scope.repeats}
        if costs:
            config["costs"] = costs
        if self.goal.metric != ("cost" if costs else "f1"):  # The usual goal follows an edit of the costs.
            config["goal"] = self.goal.metric
        if data.n_classes > 2 and minority < 2:
            config["note"] = _RARE_CLASS_NOTE
        return config | {"seed": seed}

    def seconds(self, scope: Scope) -> float:
        """The likely time of the whole command."""
        try:
            problem, scheme = self.split(scope)
        except InputError:  # A sample may leave a period without the rare class.
            return math.inf
        loaded = _loaded(self.config(scope, problem, scheme))
        work = Workload.of(problem, _PREPARATION, scheme, scope.repeats, self.dataset.has_test_file)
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

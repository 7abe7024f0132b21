"""Chooses tuned parameters on inner folds of the training rows."""

from itertools import product
from math import prod
from typing import Any

import numpy as np

from imbbench.evaluation.metrics import METRICS, measure
from imbbench.model.notes import one_line
from imbbench.model.settings import Decision, Step
from imbbench.model.training import Candidate, HeldOut, TrainingSet

Params = dict[str, Any]


def n_trials(*steps: Step | None) -> int:
    """0 where every combination is tried. If one step has `trials`, all are searched together."""
    return max(step.trials or 0 for step in steps if step)


def n_candidates(resampler: Step | None, classifier: Step | None) -> int:
    steps = [step for step in (resampler, classifier) if step]
    return n_trials(*steps) or prod(len(step.candidates) for step in steps)


def search(
    training: TrainingSet, resampler: Step | None, classifier: Step, decision: Decision
) -> tuple[Candidate, HeldOut]:
    """The first candidate with the best mean over the inner folds, with the notes and time of the whole search.

    A candidate that fails is passed over, unless all do.
    """
    name, metric = decision.tune_metric, METRICS[decision.tune_metric]
    best: tuple[Candidate, HeldOut] | None = None
    failure: Exception | None = None
    best_score, seconds, notes = -np.inf, 0.0, dict[str, None]()

    def score_of(resampler_params: Params, params: Params) -> float:
        nonlocal best, best_score, seconds, failure
        candidate = Candidate(classifier, params, resampler_params)
        try:
            held_out = training.held_out(candidate, decision.uses_inner_folds)
        except Exception as error:
            failure = failure or error
            return np.nan
        notes.update(dict.fromkeys(held_out.notes))
        seconds += held_out.seconds
        values = [
            measure(truth, predictions, training.data.n_classes, decision.costs, {name: metric})[name]
            for truth, predictions, _ in held_out.folds
        ]
        score = metric.direction * float(np.mean(values))
        if score > best_score:
            best, best_score = (candidate, held_out), score
        return score

    def objective(trial: Any) -> float:
        return score_of(
            _suggested(trial, "resampler", resampler), _suggested(trial, "classifier", classifier)
        )

    if trials := n_trials(resampler, classifier):
        import optuna

        optuna.logging.set_verbosity(optuna.logging.ERROR)
        sampler = optuna.samplers.TPESampler(seed=training.seeds.inner_split)
        optuna.create_study(direction="maximize", sampler=sampler).optimize(objective, trials)
    else:
        for params in product(resampler.candidates if resampler else [{}], classifier.candidates):
            score_of(*params)
    if best is None:
        raise failure or ValueError(
            f"{name} is undefined on the inner folds for every candidate. Set another `tune_metric`"
        )
    if failure:
        notes[f"search: candidates that failed were passed over, the first with: {one_line(failure)}"] = None
    return best[0], best[1]._replace(notes=list(notes), seconds=seconds)


def _suggested(trial: Any, role: str, step: Step | None) -> Params:
    if step is None:
        return {}
    params = {}
    for key, values in step.tune.items():
        name, kind = f"{role}.{key}", step.ranges.get(key)
        if kind is None:  # Optuna takes only plain values as choices, so it gets their positions.
            params[key] = values[trial.suggest_categorical(name, list(range(len(values))))]
        else:
            suggest = trial.suggest_int if kind.endswith("int") else trial.suggest_float
            params[key] = suggest(name, *values, log=kind.startswith("log"))
    return params

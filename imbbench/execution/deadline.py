"""The part of a run that is finished when its time is up."""

from collections.abc import Collection
from dataclasses import replace
from itertools import takewhile

from imbbench import terms
from imbbench.execution.plan import Plan
from imbbench.results.record import Pair, StoredRun


def finished_part(
    plan: Plan, record: StoredRun, fits: Collection[tuple[str, int, int]]
) -> tuple[Plan, StoredRun] | None:
    """The methods that have finished the first split, on the splits that they have all finished.

    `fits` are those that have ended, by key, repeat and fold. It is None while they hold no method with
    a threshold, as those are the ones to recommend.
    """
    feasible = [cell for cell in plan.cells if not cell.why_infeasible]
    done = {
        cell.key: len(list(takewhile(bool, ((cell.key, *split) in fits for split in cell.folds()))))
        for cell in feasible
    }
    tuned = [cell for cell in feasible if cell.classifier.decision.threshold is not None]
    if not any(done[cell.key] for cell in tuned or feasible):
        return None
    (dataset,), splits = plan.datasets, min(filter(None, done.values()))
    repeats, folds = max(1, splits // dataset.folds), min(splits, dataset.folds)
    changes = {"repeats": repeats, "folds": folds}
    changes["distinct_splits"] = min(dataset.distinct_splits or splits, repeats * folds)
    changes |= {"planned_folds": dataset.folds} if folds < dataset.folds else {}
    cut = dataset.model_copy(update=changes)
    cells = [replace(cell, dataset=cut) for cell in plan.cells if done.get(cell.key, True)]
    losses = [f"{repeats * folds} of the {feasible[0].n_folds} splits"] * (
        repeats * folds < feasible[0].n_folds
    )
    losses += [f"{len(cells)} of the {len(plan.cells)} methods"] * (len(cells) < len(plan.cells))
    if not losses:
        return plan, record
    note = (
        f"Time ran out, so this rests on {terms.joined(losses)}. The finished fits are saved, and a second "
        "run goes on from there."
    )
    record = record.only([dataset.name], [Pair(*cell.names[2:]) for cell in cells])
    stored = record.datasets[0].model_copy(update=changes)
    notes = {"note": f"{record.config.note} {note}".strip()}
    return replace(plan, datasets=[cut], cells=cells), record.changed(notes, datasets=[stored])

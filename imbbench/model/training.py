"""A set of training rows, with the work on them that several models can share."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from imbbench import clock, methods
from imbbench.evaluation.metrics import Predictions
from imbbench.methods.boosters import Validation, as_taken_by, fit_booster
from imbbench.methods.libraries import version_notes
from imbbench.model.calibrate import Margins
from imbbench.model.classify import predict, rows_for
from imbbench.model.matrix import Matrix
from imbbench.model.notes import noting, watching_global_generators
from imbbench.model.prepare import FAR, Preparer, is_target_encoded
from imbbench.model.recipe import Recipe
from imbbench.model.resample import Resampled, ResamplerError, resample
from imbbench.model.settings import Preparation, Seeds, Step

# Past this many cells (400 MB), one-hot rows stay sparse for a classifier that takes them so.
_MOST_DENSE_CELLS = 50_000_000
# So that memory does not grow with the size of a search over a resampler's parameters.
_MOST_RESAMPLINGS_KEPT = 8
_MARGIN_ROWS = 200


class Candidate(NamedTuple):
    """A classifier, with one choice of the tuned parameters of both steps."""

    classifier: Step
    classifier_params: dict[str, Any]
    resampler_params: dict[str, Any]


class Fitted(NamedTuple):
    classifier: Any
    preparer: Preparer
    rows: Resampled
    on_sparse_rows: bool
    on_codes: bool
    notes: list[str]
    seconds: float


class Tested(NamedTuple):
    """A fit's predictions for some rows."""

    truth: np.ndarray
    predictions: Predictions
    margins: Margins | None = None

    @classmethod
    def joined(cls, parts: Sequence["Tested"], like: Margins | None = None) -> "Tested":
        """The parts as one, with decision values like those of the fit whose margins are given."""
        predictions = [
            each._replace(score=own.carried_to(like, np.asarray(each.score))) if own and like else each
            for _, each, own in parts
        ]
        return cls(np.concatenate([part.truth for part in parts]), Predictions.joined(predictions))


class HeldOut(NamedTuple):
    """What a candidate gave on the inner folds."""

    folds: list[Tested]
    notes: list[str]
    seconds: float


@dataclass
class TrainingSet:
    data: Matrix
    preparation: Preparation
    resampler: Recipe | None
    seeds: Seeds
    one_job: bool = False
    """Whether a classifier's `n_jobs` is set to 1, as other fits run beside it."""
    _resampled: dict[str, Resampled | Exception] = field(default_factory=dict, init=False)
    _held_out: dict[str, HeldOut] = field(default_factory=dict, init=False)
    _last_fit: dict[str, Fitted] = field(default_factory=dict, init=False)

    @cached_property
    def _cleaned(self) -> Resampled:
        preparer = Preparer(self.preparation)
        rows = preparer.fit_clean(self.data, self.seeds.inner_split)
        note = (
            f"preparation: cells over {FAR:,} times as far out as the rest of their column were pulled in before "
            "scaling. `scale: none` leaves them"
        )
        return Resampled(rows, self.data.y, preparer, [note] if preparer.limits_ else [])

    @property
    def preparer(self) -> Preparer:
        assert self._cleaned.encoder is not None
        return self._cleaned.encoder

    def resampled(self, params: dict[str, Any]) -> Resampled:
        """The rows to fit on. They are made once, however many classifiers ask."""
        cleaned, key = self._cleaned, repr(params)
        if self.resampler is None:
            return cleaned
        if key not in self._resampled:
            self.resampler.load()  # A refusal to import it is no failure of the resampler.
            if len(self._resampled) == _MOST_RESAMPLINGS_KEPT:
                del self._resampled[next(iter(self._resampled))]
            try:
                self._resampled[key] = resample(self.resampler, params, self.seeds.resampler, cleaned)
            except Exception as error:
                self._resampled[key] = error
        outcome = self._resampled[key]
        if isinstance(outcome, Exception):
            raise ResamplerError(outcome) from outcome
        return outcome

    def fitted(self, candidate: Candidate) -> Fitted:
        """The latest fit is kept, for a model that differs only in its calibration or threshold."""
        key = repr(candidate)
        if key not in self._last_fit:
            self._last_fit.clear()
            self._last_fit[key] = self._fit(candidate)
        return self._last_fit[key]

    def _fit(self, candidate: Candidate) -> Fitted:
        if not candidate.classifier.early_stopping:
            return self._fit_on_all(candidate)
        rest, held_out = self._stopping_split
        return rest._fit_on_all(candidate, held_out)

    @cached_property
    def _stopping_split(self) -> tuple["TrainingSet", Matrix]:
        """The held-out rows have no part in the preparation or the resampling of the rest."""
        train, test = self.data.stopping_split(self.seeds.inner_split)
        return replace(self, data=self.data.take(train)), self.data.take(test)

    def _fit_on_all(self, candidate: Candidate, held_out: Matrix | None = None) -> Fitted:
        step, recipe = candidate.classifier, candidate.classifier.recipe
        decomposes = step.decompose and self.data.n_classes > 2
        coded = (
            self._coded(candidate.resampler_params) if step.takes_codes and self.data.n_categories else None
        )
        rows = coded or self.resampled(candidate.resampler_params)
        preparer = rows.encoder or self.preparer
        is_large = len(rows.y) * preparer.encoded_width > _MOST_DENSE_CELLS and rows.encoder is not None
        as_sparse, as_codes = is_large and not decomposes and recipe.takes_sparse_rows, coded is not None
        nominal = list(preparer.code_columns) if as_codes else []
        if as_codes:
            X = preparer.renumber(rows.rows)
        else:  # A copy, since the rows are shared and a user's method may write to them.
            X = (preparer.encode(rows.rows, as_sparse=True) if as_sparse else rows.X).copy()
        if self.preparation.impute == "none" and self.data.may_have_gaps and not as_sparse:
            X[:, np.isnan(X).all(axis=0)] = 0  # Under-sampling can empty a column, which stops boosting.
        with noting("classifier") as notes, watching_global_generators():
            start = clock.seconds()
            classifier = recipe.build(
                self.seeds.classifier,
                candidate.classifier_params,
                preparer.encoded_nominal_columns,
                self.one_job,
            )
            if decomposes:
                classifier = methods.DecomposedClassifier(classifier, step.decompose)
            if step.early_stopping or step.categories:
                validation = None
                if held_out is not None:
                    tested = rows_for(classifier, preparer, preparer.clean(held_out.X), as_sparse, as_codes)
                    validation = Validation(
                        tested, held_out.y, np.bincount(rows.y) / np.bincount(self.data.y)
                    )
                X = as_taken_by(classifier, X, nominal) if as_codes else X
                fit_booster(classifier, X, rows.y.copy(), nominal, validation)
            else:
                guides = self._fold_guides(rows) if recipe.has_own_inner_folds and not decomposes else {}
                classifier.fit(
                    X, rows.y.copy(), **guides, **{"categorical_features": nominal} if nominal else {}
                )
            seconds = clock.seconds() - start
        return Fitted(
            classifier, preparer, rows, as_sparse, as_codes, notes + version_notes(classifier), seconds
        )

    def _coded(self, params: dict[str, Any]) -> Resampled | None:
        """The rows with their categories as codes, or None if the resampler made new rows of encoded ones."""
        if self.resampler is None:
            return self._with_every_code
        rows = self.resampled(params)
        if rows.kept is not None:
            picked = self._cleaned.rows[rows.kept]
            if np.array_equal(
                rows.rows, picked if rows.encoder else self.preparer.encode(picked), equal_nan=True
            ):
                return replace(
                    rows, rows=self._with_every_code.rows[rows.kept], encoder=self._with_every_code.encoder
                )
        return rows if rows.encoder else None

    @cached_property
    def _with_every_code(self) -> Resampled:
        """`max_categories` spares a classifier many one-hot columns, so it does not apply to one that takes codes."""
        if not is_target_encoded(self.data.n_categories, self.preparation).any():
            return self._cleaned
        return replace(self, preparation=replace(self.preparation, max_categories=None))._cleaned

    def _fold_guides(self, rows: Resampled) -> dict[str, Any]:
        """What a classifier with inner folds of its own cannot see in the prepared rows. Groups include copies."""
        positions = np.arange(len(rows.y)) if self.resampler is None else rows.kept
        if positions is None:
            warnings.warn(
                "its inner folds hold rows that the resampler made, so they ignore groups and time. It is meant "
                "to run without a resampler.",
                stacklevel=1,
            )
            return {}
        data, copies = self.data.take(positions), np.unique(positions, return_inverse=True)[1]
        return {"groups": data.groups, "times": data.times, "copies": copies} | (
            {"gap": data.gap} if data.gap else {}
        )

    def predict(self, fitted: Fitted, X: np.ndarray) -> Predictions:
        """`X` are rows as given, since each fit has its own preparation."""
        classifier, preparer = fitted.classifier, fitted.preparer
        rows = rows_for(classifier, preparer, preparer.clean(X), fitted.on_sparse_rows, fitted.on_codes)
        return predict(classifier, rows, self.data.n_classes)

    def margins(self, fitted: Fitted) -> Margins | None:
        """None unless it has two classes and a decision function."""
        if self.data.n_classes > 2 or not hasattr(fitted.classifier, "decision_function"):
            return None
        by_class = (np.flatnonzero(self.data.y == k) for k in (0, 1))
        samples = (self.data.X[rows[:: 1 + len(rows) // _MARGIN_ROWS]] for rows in by_class)
        return Margins(*(float(np.asarray(self.predict(fitted, each).score).mean()) for each in samples))

    @cached_property
    def _inner_folds(self) -> list[tuple["TrainingSet", np.ndarray, np.ndarray]]:
        """(training set, test rows, their labels). They are cut from raw rows, so none is synthetic."""
        data, splits = self.data, self.data.inner_splits(self.seeds.inner_split)
        return [(replace(self, data=data.take(train)), data.X[test], data.y[test]) for train, test in splits]

    def held_out(self, candidate: Candidate, with_margins: bool = False) -> HeldOut:
        """Only the latest is kept, so that memory does not grow with the size of a search."""
        key = repr((candidate, with_margins))
        if key not in self._held_out:
            start, folds, fit_notes = clock.seconds(), [], []
            with noting("classifier") as notes:
                for inner, X, truth in self._inner_folds:
                    fitted = inner._fit(candidate)
                    predictions = inner.predict(fitted, X)
                    folds.append(Tested(truth, predictions, inner.margins(fitted) if with_margins else None))
                    fit_notes += fitted.notes
            self._held_out = {key: HeldOut(folds, fit_notes + notes, clock.seconds() - start)}
        return self._held_out[key]

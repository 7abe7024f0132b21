"""The estimator that cross-validation measures and that `imbbench fit` saves."""

import warnings
from collections.abc import Sequence
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.metaestimators import available_if
from sklearn.utils.validation import check_is_fitted

from imbbench.data.features import describe_frame
from imbbench.data.new_rows import conform_frame
from imbbench.data.schema import Schema
from imbbench.evaluation.decide import best_threshold, best_weights, target_threshold, values_to_cut
from imbbench.evaluation.metrics import Predictions
from imbbench.methods.boosters import rounds_kept
from imbbench.model.calibrate import Curves, Sigmoid, along, calibrated, fit_calibration
from imbbench.model.classify import predict, rows_for
from imbbench.model.matrix import Matrix, category_counts, count_dates, encode_labels, to_floats
from imbbench.model.recipe import described
from imbbench.model.risk import risk_curves
from imbbench.model.search import search
from imbbench.model.self_check import made_up_rows
from imbbench.model.settings import Decision, Preparation, Seeds, Step, refits_on_inner_folds
from imbbench.model.summary import Summary, column_notes, far_counts, summarise
from imbbench.model.training import Candidate, HeldOut, Tested, TrainingSet
from imbbench.own_code import OwnModules
from imbbench.public import public

# New rows are scored in blocks of about this many encoded cells, so that memory does not grow with their number.
_BLOCK_CELLS = 4_000_000


def _gives(method: str) -> Any:
    def check(model: "Model") -> bool:
        if model.decision.calibrate:
            return method == "predict_proba"
        # The recipe is not asked, as building it would run whatever a loaded file names.
        return not hasattr(model, "classifier_") or hasattr(model.classifier_, method)

    return available_if(check)


@public("imbbench.model")
class Model(ClassifierMixin, BaseEstimator):
    """Everything that is learned from training rows, from filling gaps to the decision threshold.

    Get one from `imbbench.load_model` or `Results.fit`. Its constructor's arguments are made from a config.
    What `imbbench predict` says of new rows in notes, such as unseen categories, it gives as warnings.

    Parameters
    ----------
    classifier : Step
        The classifier, and the values of its parameters to choose among.
    resampler : Step or None, default=None
        The same for the resampler, which sees training rows only.
    preparation : Preparation, default=Preparation()
        How gaps are filled, numbers scaled and categories encoded.
    decision : Decision, default=Decision()
        The metric to tune by, the calibration, the threshold and the costs of errors.
    seeds : Seeds, default=Seeds()
        The seeds of the resampler, the classifier and the inner folds.
    classes : sequence or None, default=None
        The labels, with the negative one before the positive one. By default they go from the commonest to
        the rarest.
    schema : dict or None, default=None
        The columns' types, from `Schema.to_dict`. By default they are those of the training frame.

    Attributes
    ----------
    classes_ : ndarray of shape (n_classes,)
        The data's own labels, sorted. The columns of `predict_proba` are in this order, so
        the positive class is not always the second.
    positive_ : label or None
        The positive class, if there are two.
    feature_names_in_ : ndarray of shape (n_features,)
        The columns that new rows must have, in any order.
    threshold_ : float or None
        A row is called positive at this probability or above; for a classifier without probabilities, at
        this decision value. With None, the classifier's own `predict` decides.
    decision_weights_ : ndarray of shape (n_classes,) or None
        With more than two classes, they take the threshold's place: the class with the largest weighted
        probability is predicted. They are in the order of `labels_`, from the commonest class to the rarest.
    chosen_ : dict
        The tuned parameters and the threshold, a booster's rounds, and for `blend` the weights of its members.
    risk_curves_ : list or None
        After resampling or class weights, they turn the classifier's probabilities into true risks. They change
        no prediction. Set it to None to get the classifier's own probabilities, which `chosen_` and
        `decision_weights_` refer to.
    about_ : dict
        Its config, the data's hash, library versions and the command that fits it again.
    classifier_ : estimator
        The fitted classifier. It takes prepared rows, and its labels are codes.

    Examples
    --------
    >>> import pandas as pd
    >>> from imbbench.model import Model, Recipe, Step
    >>> X = pd.DataFrame({"amount": [1, 2, 3, 4, 90, 99], "shop": list("aabbab")})
    >>> y = ["ok", "ok", "ok", "ok", "fraud", "fraud"]
    >>> model = Model(Step(Recipe("sklearn.tree.DecisionTreeClassifier", {}))).fit(X, y)
    >>> model.predict(pd.DataFrame({"shop": ["b", "a"], "amount": [95, 3]})).tolist()
    ['fraud', 'ok']
    """

    about_: dict[str, Any]
    calibration_: Curves | None
    risk_curves_: Curves | None
    decision_weights_: np.ndarray | None
    sources_: OwnModules
    """The user's modules that its classes come from, to be saved with it."""
    made_up_answers_: np.ndarray | None
    on_codes_: bool = False
    """Whether the classifier gets nominal columns unencoded. In earlier models none did."""
    summary_: Summary | None = None
    """Of the training columns. Earlier models have none."""

    def __init__(
        self,
        classifier: Step,
        resampler: Step | None = None,
        preparation: Preparation = Preparation(),
        decision: Decision = Decision(),
        seeds: Seeds = Seeds(),
        classes: Sequence[Any] | None = None,
        schema: dict[str, Any] | None = None,
    ) -> None:
        self.classifier = classifier
        self.resampler = resampler
        self.preparation = preparation
        self.decision = decision
        self.seeds = seeds
        self.classes = classes
        self.schema = schema

    def fit(self, X: pd.DataFrame, y: Any, groups: Any = None, times: Any = None, gap: Any = 0) -> Self:
        """Inner folds keep the rows of a group together, and train on times more than `gap` before those they test."""
        if gap and times is None:
            raise ValueError("`gap` needs `times`.")
        schema = describe_frame(X) if self.schema is None else Schema.from_dict(self.schema)
        features, _ = conform_frame(schema, X)
        self.labels_, codes = encode_labels(y, self.classes)
        self.classes_ = np.sort(self.labels_)
        self.positive_ = self.labels_[1] if len(self.labels_) == 2 else None
        self.schema_ = schema.to_dict()
        self.feature_names_in_, self.n_features_in_ = features.columns.to_numpy(object), features.shape[1]
        groups, times = (None if values is None else np.asarray(values) for values in (groups, times))
        counts, n_classes = category_counts(features), len(self.labels_)
        floats, n_dates = to_floats(features), count_dates(features)
        data = Matrix(floats, codes, counts, n_classes, groups=groups, times=times, gap=gap, n_dates=n_dates)
        resampler = self.resampler.recipe if self.resampler else None
        training = TrainingSet(data, self.preparation, resampler, self.seeds)
        best = self._fit_best(training)
        if self.calibration_ is None:
            self.risk_curves_, notes = risk_curves(training, best)
            self.notes_ += notes
        self.made_up_rows_ = made_up_rows(data)
        self.summary_ = summarise(features, times)
        self.about_ = {"classes": list(map(str, self.labels_)), "refit": "the Python code that made it"}
        return self

    def fit_shared(self, training: TrainingSet) -> Self:
        """For cross-validation, where models share the work on a fold. Its probabilities are the method's own."""
        self._fit_best(training)
        return self

    def _fit_best(self, training: TrainingSet) -> Candidate:
        """Parameters are chosen first, then the calibration, then the threshold."""
        resampler, classifier, decision = self.resampler, self.classifier, self.decision
        if isinstance(decision.threshold, float | dict) and training.data.n_classes > 2:
            raise ValueError("a fixed `threshold`, or a target for one, needs two classes")
        best, inner = Candidate(classifier, {}, {}), HeldOut([], [], 0.0)
        if classifier.tune or (resampler and resampler.tune):
            best, inner = search(training, resampler, classifier, decision)
        elif refits_on_inner_folds(resampler, classifier, decision):
            inner = training.held_out(best, with_margins=True)
        fitted = training.fitted(best)
        resampled, self.on_codes_ = fitted.rows, fitted.on_codes
        self.n_classes_, self.preparer_ = training.data.n_classes, fitted.preparer
        self.classifier_, self.on_sparse_rows_ = fitted.classifier, fitted.on_sparse_rows
        self.resampled_counts_ = np.bincount(resampled.y)
        self.notes_ = list(dict.fromkeys(resampled.notes + inner.notes + fitted.notes))
        self.resample_seconds_, self.fit_seconds_ = resampled.seconds, inner.seconds + fitted.seconds
        self.calibration_ = self.risk_curves_ = self.decision_weights_ = None
        self.cut_ = None if isinstance(decision.threshold, str | dict) else decision.threshold
        if decision.uses_inner_folds and inner.folds:
            truth, predictions, _ = Tested.joined(inner.folds, like=training.margins(fitted))
            self._fit_decision(truth, predictions)
        elif decision.uses_inner_folds:
            self._fit_decision_from_own_folds()
        chosen = {f"resampler.{key}": value for key, value in best.resampler_params.items()}
        chosen |= best.classifier_params
        if classifier.early_stopping:
            chosen["rounds"] = rounds_kept(self.classifier_)
        if classifier.recipe.has_own_inner_folds and hasattr(self.classifier_, "weights_"):
            chosen["weights"] = {name: round(share, 3) for name, share in self.classifier_.weights_.items()}
        threshold = self.cut_ if self.decision_weights_ is None else self.decision_weights_.tolist()
        self.chosen_ = described(chosen if threshold is None else chosen | {"threshold": threshold})
        return best

    @property
    def threshold_(self) -> float | None:
        """`cut_` is the same place among the classifier's own probabilities."""
        if self.cut_ is None or self.risk_curves_ is None:
            return self.cut_
        return float(along(self.risk_curves_, np.array([self.cut_]))[0])

    @threshold_.setter
    def threshold_(self, threshold: float | None) -> None:
        curve = self.risk_curves_ and self.risk_curves_[0]
        self.cut_ = (
            curve.inverse(threshold) if isinstance(curve, Sigmoid) and threshold is not None else threshold
        )

    def _fit_decision(self, truth: np.ndarray, held_out: Predictions) -> None:
        decision = self.decision
        if decision.calibrate:
            if not np.bincount(truth, minlength=self.n_classes_).all():
                raise ValueError(
                    "`calibrate` needs every class among the inner folds' test rows, and one "
                    "occurs only before them. Remove `calibrate`, or that class"
                )
            self.calibration_ = fit_calibration(truth, held_out, decision.calibrate)
            held_out = calibrated(held_out, self.calibration_)
        if isinstance(decision.threshold, dict):
            [(name, target)] = decision.threshold.items()
            self.cut_, miss = target_threshold(truth, values_to_cut(held_out), name, target)
            self.notes_ += [miss] if miss else []
        elif isinstance(decision.threshold, str):
            values = values_to_cut(held_out)
            if values.ndim == 1:
                self.cut_ = best_threshold(truth, values, decision.threshold, decision.costs)
            else:
                self.decision_weights_ = best_weights(truth, values, decision.threshold, decision.costs)

    def _fit_decision_from_own_folds(self) -> None:
        """A classifier with inner folds of its own has their predictions at no further cost."""
        classifier, metric, costs = self.classifier_, self.decision.threshold, self.decision.costs
        if self.decision.calibrate or isinstance(metric, dict):
            truth, probabilities = classifier.inner_predictions()
            score = probabilities[:, 1] if self.n_classes_ == 2 else probabilities
            self._fit_decision(truth, Predictions(probabilities.argmax(axis=1), score, score))
        elif self.n_classes_ == 2:
            self.cut_ = classifier.best_threshold(metric, costs, pos_label=1)
        else:
            self.decision_weights_ = classifier.best_decision_weights(metric, costs)

    def predict_cleaned(self, cleaned: np.ndarray) -> Predictions:
        """Codes, scores and probabilities for rows that `preparer_` has cleaned."""
        X = rows_for(self.classifier_, self.preparer_, cleaned, self.on_sparse_rows_, self.on_codes_)
        predictions = predict(self.classifier_, X, self.n_classes_)
        if self.calibration_ is not None:
            predictions = calibrated(predictions, self.calibration_)
        predicted, score, probability = predictions
        if self.decision_weights_ is not None:
            predicted = (values_to_cut(predictions) * self.decision_weights_).argmax(axis=1)
        elif self.cut_ is not None:
            predicted = values_to_cut(predictions) >= self.cut_
        if self.risk_curves_ is not None and probability is not None:
            probability = along(self.risk_curves_, probability)
        return Predictions(predicted.astype(np.int16), score, probability)

    def predict_features(self, features: pd.DataFrame) -> Predictions:
        """The same for rows that conform to the schema."""
        size = max(1, _BLOCK_CELLS // (features.shape[1] if self.on_codes_ else self.preparer_.encoded_width))
        blocks = (to_floats(features.iloc[start : start + size]) for start in range(0, len(features), size))
        return Predictions.joined([self.predict_cleaned(self.preparer_.clean(block)) for block in blocks])

    def _predictions(self, X: pd.DataFrame) -> Predictions:
        check_is_fitted(self, "schema_")
        if not isinstance(X, pd.DataFrame) or not len(X):
            raise ValueError("Give a pandas DataFrame with at least one row and the training data's columns.")
        features, tally = conform_frame(Schema.from_dict(self.schema_), X)
        far = far_counts(self.summary_, features)
        for sentence in tally.sentences() + column_notes(self.summary_, list(features), far, tally):
            warnings.warn(sentence, stacklevel=3)
        return self.predict_features(features)

    def predict(self, X: pd.DataFrame) -> np.ndarray:
        """Each row's class, in the data's own labels."""
        codes = self._predictions(X).predicted
        return self.labels_[codes]

    @_gives("predict_proba")
    def predict_proba(self, X: pd.DataFrame) -> np.ndarray:
        """A column for each of `classes_`."""
        probability = self._predictions(X).probability
        assert probability is not None
        columns = np.column_stack([1 - probability, probability]) if probability.ndim == 1 else probability
        return columns[:, np.argsort(self.labels_)]

    @_gives("decision_function")
    def decision_function(self, X: pd.DataFrame) -> np.ndarray:
        """As in scikit-learn: the score of `classes_[1]`, or with more classes a column for each."""
        score, order = self._predictions(X).score, np.argsort(self.labels_)
        assert score is not None
        return score[:, order] if score.ndim == 2 else score if order[1] == 1 else -score

"""What each step may see, and that cells equal those of a plain imbalanced-learn pipeline."""

import json

import numpy as np
import pytest
from imblearn.over_sampling import SMOTE
from imblearn.pipeline import make_pipeline
from imblearn.under_sampling import RandomUnderSampler
from sklearn import metrics
from sklearn.calibration import CalibratedClassifierCV
from sklearn.compose import make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.model_selection import GridSearchCV, StratifiedKFold, StratifiedShuffleSplit
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import MinMaxScaler, OneHotEncoder, StandardScaler
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

import imbbench
from imbbench.evaluation.seeds import derive_seed

RESAMPLERS = {"none": lambda random_state: "passthrough", "smote": SMOTE, "rus": RandomUnderSampler}
CLASSIFIERS = {"tree": DecisionTreeClassifier, "svm": SVC, "knn": lambda random_state: KNeighborsClassifier()}

SPIES = """
    import uuid
    import numpy as np
    from imblearn.over_sampling import SMOTE
    from sklearn.naive_bayes import GaussianNB

    def log(**arrays):
        np.savez(f"{__file__}.{uuid.uuid4().hex}.npz", **arrays)

    class Sampler(SMOTE):
        def fit_resample(self, X, y):
            log(resampled=X)
            return super().fit_resample(X, y)

    class Classifier(GaussianNB):
        def fit(self, X, y):
            self.rows_ = X
            return super().fit(X, y)

        def predict(self, X):
            log(trained=self.rows_, tested=X)
            return super().predict(X)
"""


def rows_of(array):
    return set(map(tuple, array))


def spied(user, key):
    logs = [dict(np.load(path)) for path in user.folder.glob("*.npz")]
    return [log for log in logs if key in log]


def kfold(row, y, folds=5):
    return list(StratifiedKFold(folds, shuffle=True, random_state=row.split_seed).split(y, y))[row.fold]


def assert_same(row, model, X, y):
    tn, fp, fn, tp = metrics.confusion_matrix(y, model.predict(X)).ravel()
    assert (row.tn, row.fp, row.fn, row.tp) == (tn, fp, fn, tp)
    assert row.auc == pytest.approx(metrics.get_scorer("roc_auc")(model, X, y), abs=1e-12)


@pytest.mark.parametrize("name", ["ecoli3", "abalone9-18", "cleveland-0_vs_4"])
def test_cells_equal_a_plain_pipeline(user, name):
    user.run(
        datasets=[name],
        resamplers=list(RESAMPLERS),
        classifiers=list(CLASSIFIERS),
        cv={"folds": 2},
        impute="fill",
    )
    data = imbbench.load_dataset(name)
    nominal = data.X.select_dtypes("category").columns
    scores = user.scores()
    assert len(scores) == 18
    for row in scores.itertuples():
        train, test = kfold(row, data.y, 2)
        model = make_pipeline(
            make_column_transformer(
                (
                    make_pipeline(SimpleImputer(strategy="median"), StandardScaler()),
                    data.X.columns.drop(nominal),
                ),
                (OneHotEncoder(handle_unknown="ignore", sparse_output=False), nominal),
            ),
            RESAMPLERS[row.resampler](random_state=row.resampler_seed),
            CLASSIFIERS[row.classifier](random_state=row.classifier_seed),
        )
        assert_same(row, model.fit(data.X.iloc[train], data.y[train]), data.X.iloc[test], data.y[test])


def test_repeated_holdout_equals_a_plain_pipeline(user):
    user.run(datasets=["pima"], classifiers=["svm"], cv={"holdout": 0.25, "repeats": 3}, scale="minmax")
    data, scores = imbbench.load_dataset("pima"), user.scores()
    X = data.X.to_numpy()
    assert scores["split_seed"].nunique() == 3
    for row in scores.itertuples():
        train, test = next(
            StratifiedShuffleSplit(test_size=0.25, random_state=row.split_seed).split(X, data.y)
        )
        assert_same(
            row, make_pipeline(MinMaxScaler(), SVC()).fit(X[train], data.y[train]), X[test], data.y[test]
        )


def test_before_split_equals_resampling_everything_first(user):
    user.run(resamplers=["smote"], classifiers=["svm"], protocols=["before-split"])
    data, scores = imbbench.load_dataset("glass2"), user.scores()
    smote = SMOTE(random_state=scores["resampler_seed"][0])
    X, y = smote.fit_resample(StandardScaler().fit_transform(data.X.to_numpy().copy()), data.y)
    for row in scores.itertuples():
        train, test = kfold(row, y)
        assert_same(row, SVC().fit(X[train], y[train]), X[test], y[test])


def test_tune_and_calibrate_equal_scikit_learn(user):
    grid = [0.01, 1, 100]
    classifiers = [
        {"name": "svm", "label": "tuned", "tune": {"C": grid}},
        {"name": "svm", "label": "calibrated", "calibrate": "sigmoid"},
    ]
    user.run(datasets=["ecoli3"], resamplers=["smote"], classifiers=classifiers, cv={"folds": 2})
    data = imbbench.load_dataset("ecoli3")
    X, y = data.X.to_numpy(), data.y
    for row in user.scores().itertuples():
        train, test = kfold(row, y, 2)
        inner = StratifiedKFold(3, shuffle=True, random_state=derive_seed(0, 0, row.fold, "split"))
        pipeline = make_pipeline(StandardScaler(), SMOTE(random_state=row.resampler_seed), SVC())
        if row.classifier == "tuned":
            model = GridSearchCV(pipeline, {"svc__C": grid}, scoring="roc_auc", cv=inner).fit(
                X[train], y[train]
            )
            assert json.loads(row.chosen) == {"C": model.best_params_["svc__C"]}
        else:
            model = CalibratedClassifierCV(pipeline, cv=inner, ensemble=False).fit(X[train], y[train])
            assert row.brier == pytest.approx(
                metrics.brier_score_loss(y[test], model.predict_proba(X[test])[:, 1])
            )
        assert_same(row, model, X[test], y[test])


@pytest.mark.parametrize(("protocol", "calls", "leaks"), [("in-fold", 5, False), ("before-split", 1, True)])
def test_only_before_split_shows_test_rows_to_the_resampler(user, protocol, calls, leaks):
    user.write("spies.py", SPIES)
    methods = {"resamplers": [{"import": "spies.Sampler"}], "classifiers": [{"import": "spies.Classifier"}]}
    user.run(datasets=[user.gaussians()], scale="none", protocols=[protocol], **methods)
    resampled = [rows_of(log["resampled"]) for log in spied(user, "resampled")]
    assert len(resampled) == calls
    for log in spied(user, "tested"):
        source = max(resampled, key=lambda rows: len(rows & rows_of(log["trained"])))
        assert bool(source & rows_of(log["tested"])) == leaks
        assert not rows_of(log["trained"]) & rows_of(log["tested"])


def test_test_rows_do_not_move_the_imputing_scaling_or_encoding(user):
    user.write("spies.py", SPIES)
    y = np.repeat([0, 1], [40, 20])
    _, test = next(
        StratifiedShuffleSplit(test_size=0.25, random_state=derive_seed(0, 0, None, "split")).split(y, y)
    )
    x, colour = (
        np.random.default_rng(0).normal(size=60),
        np.tile(["red", "green", "red", None], 15).astype(object),
    )
    x[::7] = np.nan
    for _ in range(2):
        dataset = user.data(x=x, colour=colour, y=y)
        user.run(datasets=[dataset], classifiers=[{"import": "spies.Classifier"}], cv={"holdout": 0.25})
        x[test], colour[test] = 1000.5, "blue"
    first, second = spied(user, "trained")
    np.testing.assert_array_equal(first["trained"], second["trained"])
    assert not np.array_equal(first["tested"], second["tested"])


def test_no_inner_test_row_is_synthetic_or_from_the_outer_test_fold(user):
    user.write("spies.py", SPIES)
    dataset = user.gaussians()
    classifier = {"import": "spies.Classifier", "tune": {"var_smoothing": [1e-9, 1]}, "threshold": "f1"}
    user.run(
        datasets=[dataset], resamplers=["smote"], classifiers=[classifier], scale="none", cv={"holdout": 0.1}
    )
    real = rows_of(imbbench.load_dataset("d.csv").X.to_numpy())
    outer, *inner = sorted(spied(user, "tested"), key=lambda log: len(log["tested"]))
    assert len(inner) == 6
    for log in inner:
        assert rows_of(log["trained"]) - real, "the resampler runs inside the inner folds"
        assert rows_of(log["tested"]) <= real - rows_of(log["trained"])
        assert not (rows_of(log["trained"]) | rows_of(log["tested"])) & rows_of(outer["tested"])


def test_groups_stay_on_one_side_of_outer_and_inner_splits(user):
    user.write("spies.py", SPIES)
    patient = np.arange(120) // 3
    dataset = user.data(
        patient=patient, marker=patient + 0.5, x=np.arange(120) % 7, y=(patient % 4 == 0).astype(int)
    )
    classifier = {"import": "spies.Classifier", "threshold": "f1"}
    user.run(datasets=[dataset | {"groups": "patient"}], classifiers=[classifier], scale="none")
    logs = spied(user, "tested")
    assert len(logs) == 20
    assert not any(set(log["trained"][:, 0]) & set(log["tested"][:, 0]) for log in logs)


def test_noise_is_learned_only_before_the_split(user):
    dataset = user.gaussians(450, 50, shift=0, features=10)
    result = user.run(
        datasets=[dataset], resamplers=["smote"], classifiers=["knn"], protocols=["in-fold", "before-split"]
    )
    assert user.mean("auc", protocol="in-fold") == pytest.approx(0.5, abs=0.1)
    assert user.mean("auc", protocol="before-split") > 0.85
    assert "before-split (leaks)" in result.stdout


def test_tuning_learns_nothing_from_noise(user):
    smote = {"name": "smote", "tune": {"k_neighbors": [1, 5]}}
    knn = {"name": "knn", "tune": {"n_neighbors": [1, 5, 25]}, "threshold": "bacc"}
    noise = user.gaussians(450, 50, shift=0, features=10)
    user.run(datasets=[noise], resamplers=[smote], classifiers=[knn], cv={"folds": 2})
    assert (user.mean("auc"), user.mean("bacc")) == pytest.approx((0.5, 0.5), abs=0.1)
    chosen = {tuple(json.loads(text)) for text in user.scores()["chosen"]}
    assert chosen == {("resampler.k_neighbors", "n_neighbors", "threshold")}


def test_a_tuned_threshold_finds_the_rare_class(user):
    classifiers = ["logistic", {"name": "logistic", "label": "tuned", "threshold": "gmean"}]
    user.run(datasets=["yeast4"], classifiers=classifiers)
    assert user.mean("gmean", classifier="tuned") > user.mean("gmean", classifier="logistic") + 0.2
    assert user.mean("auc", classifier="tuned") == user.mean("auc", classifier="logistic")

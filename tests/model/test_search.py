"""Search over ranges, by Optuna."""

import json

import numpy as np
import optuna
import pytest
from sklearn.model_selection import StratifiedKFold, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

import imbbench
from imbbench.evaluation.seeds import derive_seed
from imbbench.model import Model, Recipe, Step
from tests.model.support import risky_rows


def test_it_chooses_what_a_plain_study_of_the_training_rows_chooses(user):
    tune = {"C": {"log": [0.01, 100]}, "degree": {"int": [1, 3]}, "kernel": ["poly", "rbf"]}
    keys = {"datasets": [user.gaussians(shift=0.7)], "cv": {"folds": 2}}
    assert (
        "2 fits, and 72 more"
        in user.run(classifiers=[{"name": "svm", "tune": tune, "trials": 12}], **keys).stderr
    )
    data, row, seed = imbbench.load_dataset("d.csv"), user.scores().iloc[0], derive_seed(0, 0, 0, "split")
    train, _ = next(StratifiedKFold(2, shuffle=True, random_state=row["split_seed"]).split(data.X, data.y))

    def objective(trial):
        svm = SVC(
            C=trial.suggest_float("C", 0.01, 100, log=True),
            degree=trial.suggest_int("degree", 1, 3),
            kernel=trial.suggest_categorical("kernel", ["poly", "rbf"]),
        )
        inner, X = StratifiedKFold(3, shuffle=True, random_state=seed), data.X.to_numpy()
        pipeline = make_pipeline(StandardScaler(), svm)
        return cross_val_score(pipeline, X[train], data.y[train], scoring="roc_auc", cv=inner).mean()

    study = optuna.create_study(direction="maximize", sampler=optuna.samplers.TPESampler(seed=seed))
    study.optimize(objective, n_trials=12)
    assert json.loads(row["chosen"]) == pytest.approx(study.best_params)
    run = json.loads(user.stored()["run.json"])
    assert run["classifiers"]["svm"]["tune"] == tune and "optuna" in run["versions"]


def test_it_is_repeatable_and_learns_nothing_from_noise(user):
    smote = {"name": "smote", "tune": {"sampling_strategy": {"uniform": [0.4, 1]}}, "trials": 4}
    knn = {"name": "knn", "tune": {"n_neighbors": {"log-int": [1, 30]}}, "trials": 4}
    keys = {"datasets": [user.gaussians(480, 120, shift=0, features=5)], "cv": {"folds": 3}}
    for jobs in (1, 2):
        user.run("--jobs", jobs, "--fresh", resamplers=[smote], classifiers=[knn], **keys)
    assert not (user.folder / "results/e/earlier").exists()
    assert user.mean("auc") == pytest.approx(0.5, abs=0.07)
    shares = [json.loads(text)["resampler.sampling_strategy"] for text in user.scores()["chosen"]]
    assert len(set(shares)) == 3 and np.all((np.array(shares) >= 0.4) & (np.array(shares) <= 1))


@pytest.mark.parametrize(
    "search", [{}, {"ranges": {"n_neighbors": "log-int"}, "trials": 8}], ids=["grid", "trials"]
)
def test_a_candidate_that_fails_is_passed_over_unless_all_do(search):
    knn, (X, y) = Recipe("sklearn.neighbors.KNeighborsClassifier", {}), risky_rows(90, 0.3)
    model = Model(Step(knn, {"n_neighbors": [5, 2000]}, **search)).fit(X, y)
    assert model.chosen_["n_neighbors"] <= 60 and "n_neighbors" in model.notes_[0]
    with pytest.raises(ValueError, match="n_neighbors"):
        Model(Step(knn, {"n_neighbors": [1000, 2000]}, **search)).fit(X, y)

import numpy as np
import pandas as pd
import pytest

from imbbench.methods import C45Classifier, MetaCostClassifier, RotationForestClassifier
from tests.methods import weka_cases as cases


@pytest.mark.parametrize("name", cases.J48_SETS)
def test_c45_grows_the_tree_of_j48(name):
    X, y = cases.rows_of(name)
    recorded = pd.read_csv(cases.J48_FILE).query("dataset == @name")
    assert len(recorded) == len(cases.J48_SETTINGS)
    for j48 in recorded.itertuples():
        model = C45Classifier(j48.confidence, j48.min_leaf).fit(X, y, cases.weights_of(j48.weighting, y))
        assert (model.get_n_leaves(), np.sum(model.predict(X) != y)) == (j48.leaves, j48.errors), j48
        assert cases.checksum(model.predict(cases.between_rows(X))) == j48.unseen_checksum, j48


@pytest.mark.parametrize("name", cases.ENSEMBLE_SETS)
@pytest.mark.parametrize(
    ("method", "ensemble"), [("rotation-forest", RotationForestClassifier), ("metacost", MetaCostClassifier)]
)
def test_ensemble_scores_within_the_noise_of_wekas(method, ensemble, name):
    def fit_and_score(X, y, queries):
        model = ensemble(random_state=random).fit(X, y)
        return model.predict(queries), model.predict_proba(queries)[:, 1]

    random = np.random.RandomState(0)
    ours = np.mean([cases.cross_validated(name, fit_and_score) for _ in range(2)], axis=0)
    weka = pd.read_csv(cases.ENSEMBLES_FILE).query("method == @method and dataset == @name")[["auc", "bacc"]]
    # The noise is Weka's own, from seed to seed on these same splits.
    assert (abs(ours - weka.mean()) < 3 * weka.std()).all(), (ours, weka.mean(), weka.std())

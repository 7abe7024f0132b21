"""Thresholds that aim at a recall, a precision or a share."""

import numpy as np
import pytest
from scipy.special import expit

import imbbench
from imbbench.evaluation.decide import target_threshold
from imbbench.model import Decision
from tests.model.support import model_of, risky_rows

SCORE = np.array([9, 8, 7, 7, 7, 4, 3, 2, 1, 0.0])
TRUTH = np.array([1, 1, 1, 0, 0, 1, 0, 0, 0, 0])


def reached(name, truth, flagged):
    return {"recall": flagged[truth == 1], "precision": truth[flagged], "share": flagged}[name].mean()


@pytest.mark.parametrize(
    ("name", "target", "cut", "is_missed"),
    [
        ("recall", 0.4, 7.5, False),
        ("recall", 0.6, 5.5, False),
        ("recall", 0.9, 3.5, True),
        ("precision", 0.5, 2.5, False),
        ("precision", 0.6, 7.5, False),
        ("precision", 0.9, np.nextafter(9, 10), True),
        ("share", 0.4, 7.5, False),
        ("share", 0.5, 5.5, False),
        ("share", 0.45, 7.5, True),
    ],
)
def test_cuts_worked_by_hand(name, target, cut, is_missed):
    found, note = target_threshold(TRUTH, SCORE, name, target)
    assert (found, bool(note)) == (cut, is_missed)


@pytest.mark.parametrize(("name", "target"), [("recall", 0.9), ("precision", 0.5), ("share", 0.05)])
def test_the_target_holds_on_fresh_rows_on_average(name, target):
    random = np.random.default_rng(0)
    score = random.normal(size=(200, 600))
    truth = (random.random(score.shape) < expit(2.5 * score - 4.5)).astype(int)
    cuts = [target_threshold(*sample, name, target)[0] for sample in zip(truth, score, strict=True)]
    fresh = [reached(name, truth[:30].ravel(), score[:30].ravel() >= cut) for cut in cuts if cut < 3]
    assert np.mean(fresh) == pytest.approx(target, abs=0.005 if name == "share" else 0.03)


@pytest.mark.parametrize(
    ("classifier", "resampler", "name", "target"),
    [("blend", None, "recall", 0.9), ("logistic", "rus", "precision", 0.5), ("svm", None, "share", 0.2)],
)
def test_a_saved_model_keeps_its_target(classifier, resampler, name, target, tmp_path):
    model = model_of(classifier, resampler).set_params(decision=Decision(threshold={name: target}))
    imbbench.save_model(model.fit(*risky_rows(1000, 0.2)), tmp_path / "m.skops")
    model, (X, y) = imbbench.load_model(tmp_path / "m.skops"), risky_rows(3000, 0.2, seed=1)
    assert model.decision.threshold == {name: target}
    assert reached(name, y, model.predict(X) == 1) == pytest.approx(target, abs=0.07)


def test_in_a_config(user):
    user.run(
        datasets=[user.gaussians(600, 300, 0.5)],
        classifiers=[{"name": "logistic", "threshold": {"recall": 0.9}}],
    )
    assert user.mean("recall") == pytest.approx(0.9, abs=0.04)
    assert imbbench.load_results("results/e").fit().decision.threshold == {"recall": 0.9}
    for bad in ({}, {"recal": 0.9}, {"recall": 90}, {"share": True}, {"recall": 0.9, "precision": 0.5}):
        assert "threshold" in user.refused(
            "run", user.config(classifiers=[{"name": "knn", "threshold": bad}])
        )
    model = model_of("logistic").set_params(decision=Decision(threshold={"share": 0.1}))
    with pytest.raises(ValueError, match="two classes"):
        model.fit(risky_rows(30)[0], np.arange(30) % 3)

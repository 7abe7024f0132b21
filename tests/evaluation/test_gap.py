"""The gap in time between training rows and test rows."""

import numpy as np
import pandas as pd
import pytest

import imbbench
from imbbench.errors import InputError
from imbbench.evaluation.splits import Scheme, TooFewRows, encoding_folds, make_splits
from tests.evaluation.test_protocols import SPIES, spied

DAY = np.arange(400) // 2
ROWS = pd.DataFrame(
    {
        "day": DAY + 0.5,
        "on": pd.Timestamp("2024-01-01") + pd.to_timedelta(DAY, "D"),
        "x": np.random.default_rng(0).normal(size=400),
        "y": (np.arange(400) % 3 == 0).astype(int),
    }
)
Y = ROWS["y"].to_numpy()


@pytest.mark.parametrize("scheme", [Scheme(3), Scheme(None, 0.3)])
def test_it_takes_just_its_own_rows_from_training(scheme):
    plain, gapped = (make_splits(Y, None, scheme, 0, DAY, gap) for gap in (0, 10))
    for (train, test), (fewer, same) in zip(plain, gapped, strict=True):
        assert same.tolist() == test.tolist() and fewer.tolist() == train[:-20].tolist()


def test_only_inner_folds_pass_over_a_period_that_it_empties():
    with pytest.raises(TooFewRows, match="shorter `gap`"):
        make_splits(Y, None, Scheme(3), 0, DAY, 60)
    splits = make_splits(Y, None, Scheme(3), 0, DAY, 60, inner=True)
    assert [(DAY[train].max(), DAY[test].min()) for train, test in splits] == [(39, 100), (89, 150)]


def test_the_target_encoder_keeps_it():
    latest = [DAY[others].max(initial=-1) for others, _ in encoding_folds(400, None, DAY, 25, 0)]
    assert latest == [-1, -1, *range(14, 155, 20)]


def test_it_reaches_every_split_the_record_and_the_final_fit(user):
    user.write("spies.py", SPIES)
    keys = {"classifiers": [{"import": "spies.Classifier", "threshold": "f1"}], "scale": "none", "cv": 2}
    user.run(datasets=[user.data(**ROWS) | {"time": "on", "gap": "1w"}], **keys)
    user("fit", "e.yaml", "--out", "model.skops")
    logs = [log for log in spied(user, "tested") if (log["tested"][:, 0] % 1 == 0.5).all()]
    gaps = [
        log["tested"][:, 0].min() - log["trained"][:, 0].max() for log in logs if len(log["tested"]) < 400
    ]
    assert len(gaps) >= 2 * (1 + 2) + 3 and set(gaps) == {8}
    user.run(datasets=[{"path": "d.csv", "time": "on", "gap": "9d"}], **keys)
    assert user.scores()["train_rows"].tolist() == [2 * (67 - 9), 2 * (133 - 9)]
    assert b'"gap": "9d"' in user.stored()["run.json"]


@pytest.mark.parametrize(("time", "gap"), [("on", "10d"), ("on", "240 hours"), ("day", 10), ("day", 10.5)])
def test_with_a_test_file(time, gap):
    dataset = imbbench.load_dataset(ROWS[:300], test=ROWS[300:], time=time, gap=gap)
    train, test = dataset.partitions[0]
    assert dataset.rows[train].tolist() == list(range(280)) and len(test) == 100


@pytest.mark.parametrize(
    ("time", "gap", "fault"),
    [
        (None, "9d", "goes with `time`"),
        ("on", 9, "needs a unit"),
        ("day", "9d", "takes no unit"),
        ("on", "3m", "not a length"),
        ("day", -1, "not a length"),
        ("day", True, "not a length"),
        ("on", "99999999y", "Shorten the gap"),
    ],
)
def test_a_bad_gap_is_refused(time, gap, fault):
    with pytest.raises(InputError, match=fault):
        imbbench.load_dataset(ROWS[:300], test=ROWS[300:], time=time, gap=gap)

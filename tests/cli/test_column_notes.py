"""The notes on new columns that are unlike training's: another unit, or gone empty."""

import numpy as np
import pandas as pd
import pytest

import imbbench
from imbbench.analysis.views import validation as view
from tests.cli.evaluating import check, fit
from tests.cli.later_data import patients
from tests.model.support import model_of


def columns(n, seed, start=0):
    random = np.random.default_rng(seed)
    days = start + np.sort(random.integers(365, size=n))
    return pd.DataFrame(
        {
            "kilograms": random.normal(75, 14, n),
            "celsius": random.normal(37, 0.6, n),
            "dollars": random.lognormal(3, 1.5, n) * (random.random(n) < 0.3),
            "wild": random.standard_cauchy(n),
            "visits": random.poisson(0.3, n),
            "date": pd.Timestamp("2020-01-01") + pd.to_timedelta(random.permutation(days), "D"),
            "year": 2020 + random.permutation(days) // 365,
            "day": days,
        }
    )


@pytest.mark.parametrize("trained_on", [80, 3000])
def test_a_change_of_unit_is_noticed_and_fresh_rows_raise_no_alarm(trained_on, tmp_path):
    rows = columns(trained_on, 0)
    model = model_of("logistic").fit(rows, np.arange(trained_on) % 5 == 0)
    for seed, size in enumerate([1, 2, 3, 5, 10, 30, 1000] * 8, 1):
        model.predict(columns(size, seed, start=365 * (seed % 4)))
    imbbench.save_model(model, tmp_path / "m.skops")
    model, new = imbbench.load_model(tmp_path / "m.skops"), columns(300, 99)
    for name, factor in [
        ("kilograms", 2.2),
        ("celsius", 2.66),
        ("dollars", 1000),
        ("dollars", 0.001),
        ("day", 86_400),
    ]:
        with pytest.warns(UserWarning, match=f"'{name}' lies far outside") as caught:
            model.predict(new.assign(**{name: new[name] * factor}))
        assert len(caught) == 1
    mixed = new["kilograms"].mask(new.index % 3 == 0, new["kilograms"] * 1000)
    with pytest.warns(UserWarning, match="'kilograms' lies far outside what training saw in 10. rows. If"):
        model.predict(new.assign(kilograms=mixed))
    stored = np.concatenate([np.ravel(each).astype(float) for each in model.summary_.values()])
    assert not np.isin(rows[["kilograms", "celsius", "wild"]], stored).any()


def test_a_column_that_has_gone_empty_is_named(user):
    model, rows = fit(user, patients(200, 1).dropna()), patients(100, 2).dropna()
    rows = rows.assign(weight=rows["weight"].mask(np.arange(len(rows)) >= 20), site=None)
    notes = [
        f"Column '{name}' is empty in {gaps} of {len(rows)} rows, against 0 of {model.about_['rows']} in training."
        for name, gaps in [("weight", len(rows) - 20), ("site", len(rows))]
    ]
    rows.to_csv("later.csv", index=False)
    with pytest.warns(UserWarning) as caught:
        model.predict(rows)
    for text in (
        user("predict", "m.skops", "later.csv").stderr,
        " ".join(str(each.message) for each in caught),
        " ".join(view.cautions(check(model, rows, target="readmitted"))),
    ):
        assert all(note in text for note in notes) and text.count("is empty in") == 2


@pytest.mark.filterwarnings("ignore:There is no value in")
@pytest.mark.parametrize("trained_on", [80, 50_000])
def test_a_row_with_a_gap_and_the_usual_gaps_raise_no_alarm(trained_on):
    def rows(n, seed):
        x = np.random.default_rng(seed).normal(size=(4, n))
        return pd.DataFrame(np.where(x.T > [9, 9, 0.3, -0.5], np.nan, x.T), columns=list("abcd"))

    model = model_of("logistic").fit(rows(trained_on, 0), np.arange(trained_on) % 5 == 0)
    model.predict(rows(1, 1).assign(a=np.nan))
    for seed, size in enumerate([1, 5, 10, 30, 1000] * 8, 1):
        model.predict(rows(size, seed))

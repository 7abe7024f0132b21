"""With no option set, noise scores chance, and a flawed table scores as its clean twin does."""

import numpy as np
import pandas as pd
import pytest

import imbbench
from imbbench.results.read import read_results

# About three standard errors of a mean AUC on these tables.
CHANCE = pytest.approx(0.5, abs=0.09)


def rows(n=400, share=0.25, gap=0.0, seed=0):
    rng = np.random.default_rng(seed)
    y = rng.permutation(n) < n * share
    u, v = (rng.normal(size=(2, n)) + gap * y).round(3)
    return pd.DataFrame({"u": u, "v": v, "y": y.astype(int)})


def entry(table, label, **options):
    table.to_csv(f"{label}.csv", index=False)
    return {"path": f"{label}.csv", "label": label, "target": "y", **options}


def means(user, datasets, classifier="tree", metric="auc", **keys):
    user.run("--jobs", 1, datasets=datasets, classifiers=[classifier], **{"cv": {"folds": 3}} | keys)
    return user.scores().groupby("dataset")[metric].mean().to_dict()


def recorded(user):
    return read_results(user.folder / "results/e").datasets


def visits():
    """Each of 300 patients comes four times, and is much the same each time."""
    table = pd.concat([rows(300)] * 4).rename_axis("who").reset_index()
    return table.assign(u=table.u + np.random.default_rng(1).normal(0, 1e-3, 1200).round(5))


LEAKS = {
    "twice": (pd.concat([rows()] * 2), {"duplicates": "keep"}),
    "twice-numbered": (pd.concat([rows()] * 2).assign(id=range(800)), {"duplicates": "keep"}),
    "patient-id": (
        visits().assign(patient_id=lambda t: "P" + t.pop("who").astype(str)),
        {"nominal": ["patient_id"]},
    ),
    "patient-nbr": (visits().rename(columns={"who": "patient_nbr"}), {"keep": ["patient_nbr"]}),
    "unnamed-id": (visits(), {"keep": ["who"]}),
    "sorted": (rows().sort_values("y").assign(z=range(400)), {"keep": ["z"]}),
    "shuffled": (
        rows().sort_values("y").assign(z=range(400)).sample(frac=1, random_state=0),
        {"keep": ["z"]},
    ),
}


def test_noise_scores_chance_until_the_key_in_the_note_undoes_it(user):
    plain = [entry(table, name) for name, (table, _) in LEAKS.items()]
    auc = means(
        user, plain + [entry(table, f"{name}-undone", **keys) for name, (table, keys) in LEAKS.items()]
    )
    for name, dataset in recorded(user).items():
        assert auc[name] == CHANCE if name in LEAKS else auc[name] > 0.75, name
        assert name not in LEAKS or not dataset.warnings, name


def test_copies_stay_apart_in_time_in_a_test_file_and_in_a_sample(user):
    twice = pd.concat([rows(600)] * 2, ignore_index=True).sample(frac=1, random_state=0)
    entry(twice[900:], "later")
    kinds = {
        "time": (twice.assign(day=range(1200)), {"time": "day"}),
        "file": (twice[:900], {"test": "later.csv"}),
        "sample": (twice, {"sample": 900}),
    }
    datasets = [
        entry(table, f"{kind}-{treatment}", duplicates=treatment, **options)
        for kind, (table, options) in kinds.items()
        for treatment in ("auto", "keep")
    ]
    auc, record = means(user, datasets), recorded(user)
    for kind in kinds:
        assert auc[f"{kind}-auto"] == CHANCE
        assert auc[f"{kind}-keep"] > 0.7
        assert record[f"{kind}-auto"].copies_across == 0 < record[f"{kind}-keep"].copies_across
    assert record["file-keep"].copies_across == len(twice[900:].merge(twice[:900]))


def test_a_test_file_that_repeats_the_training_file_is_refused_with_a_remedy(user):
    entry(rows(), "again")
    dataset = entry(rows(), "d", test="again.csv")
    assert "`duplicates: keep`" in user.refused("run", user.config(datasets=[dataset]))
    user.run("--dry-run", datasets=[dataset | {"duplicates": "keep"}])


def test_too_few_groups_that_were_found_are_refused_with_a_remedy(user):
    dataset = entry(rows().assign(subject_id=np.arange(400) // 40, y=np.arange(400) // 120 == 0), "d")
    message = user.refused("run", user.config(datasets=[dataset]))
    assert "folds: 3" in message and "'subject_id'" in message
    user.run("--dry-run", datasets=[dataset], cv={"folds": 3})


def test_rows_that_chance_makes_equal_keep_their_signal(user):
    rng = np.random.default_rng(0)
    codes = rng.integers(0, 3, (900, 4))
    table = pd.DataFrame(np.array(list("abc"))[codes], columns=list("pqrs")).assign(
        y=codes.sum(axis=1) % 4 == 0
    )
    f1 = means(user, [entry(table, each, duplicates=each) for each in ("auto", "keep", "group")], metric="f1")
    assert f1["auto"] == f1["keep"] > f1["group"] + 0.2


def test_before_split_still_runs_where_copies_are_found(user):
    keys = {"resamplers": ["smote"], "protocols": ["before-split"]}
    auc = means(user, [entry(LEAKS["twice"][0], each, duplicates=each) for each in ("auto", "keep")], **keys)
    assert auc["auto"] == auc["keep"]


def test_repeats_of_the_same_splits_are_counted_once(user):
    sites = [entry(rows().assign(site=np.arange(400) % n), f"s{n}", groups="site") for n in (3, 80)]
    means(user, sites, "naive-bayes", cv={"folds": 3, "repeats": 4})
    assert [each.distinct_splits for each in recorded(user).values()] == [3, 12]


def test_a_model_needs_neither_the_row_number_nor_the_patient(user):
    table = rows(gap=1).assign(z=range(400), patient_id=np.arange(400) // 4)
    for label, columns in {"with": table, "without": rows(gap=1)}.items():
        user(
            "fit",
            user.config(datasets=[entry(columns, label)], classifiers=["logistic"]),
            "--out",
            f"{label}.skops",
        )
    new = rows(20, seed=1)[["u", "v"]]
    with_ids, without = (
        imbbench.load_model(f"{label}.skops").predict_proba(new) for label in ("with", "without")
    )
    np.testing.assert_allclose(with_ids, without)


def test_compare_finds_nothing_in_noise_with_ids_and_copies(user):
    entry(pd.concat([visits()] * 2).sort_values("y").assign(z=range(2400)), "d")
    user("compare", "d.csv", "--target", "y", "--minutes", 0.01, "--jobs", 1)
    (scores,) = user.folder.glob("results/*/scores.csv")
    assert pd.read_csv(scores)["auc"].mean() == CHANCE
    assert next(iter(read_results(scores.parent).datasets.values())).groups == "who"


def twins():
    """For each flaw: the flawed table, and the same facts written plainly."""
    noise, signal, days = rows(), rows(gap=1.5), pd.date_range("2020-01-01", periods=400)
    is_gap = (noise.y == 1) ^ (noise.index % 10 == 0)
    weekend, is_marked = noise.assign(y=days.day_of_week // 5), noise.index % 20 == 0
    gene = np.where(noise.y, 2, noise.index % 2)
    return {
        "gaps": (noise.assign(u=noise.u.mask(is_gap)), noise.assign(gap=is_gap * 1)),
        "region": (
            noise.assign(r=np.where(is_gap, "NA", "EU")),
            noise.assign(r=np.where(is_gap, "US", "EU")),
        ),
        "dates": (weekend.assign(day=days), weekend.assign(day=days.day_of_week)),
        "nines": (
            signal.assign(u=(50 - signal.u).mask(is_marked, -999)),
            signal.assign(u=signal.u.mask(is_marked)),
        ),
        "many-nines": (signal.assign(u=signal.u.mask(signal.index == 11, 999999999)), signal),
        "genes": (
            noise.assign(g=np.array(["AA", "Aa", "aa"])[gene]),
            noise.assign(g=np.array(list("xyz"))[gene]),
        ),
    }


def test_flawed_tables_score_as_their_clean_twins(user):
    datasets = [entry(table, f"{name}-{k}") for name, pair in twins().items() for k, table in enumerate(pair)]
    auc = means(user, datasets, "logistic")
    for name in twins():
        assert auc[f"{name}-0"] == pytest.approx(auc[f"{name}-1"], abs=0.02), name
        assert auc[f"{name}-1"] > 0.85, name


def test_one_huge_cell_spoils_no_other_row(user):
    clean = rows(gap=2.5).assign(v=rows(seed=1).v)
    auc = means(
        user, [entry(clean, "clean"), entry(clean.assign(u=clean.u.mask(clean.index == 11, 1e20)), "huge")]
    )
    assert auc["huge"] == pytest.approx(auc["clean"], abs=0.02)


def test_boosting_does_not_diverge_on_a_rare_class(user):
    assert means(user, [entry(rows(10_000, 0.002, 2.5), "d")], "gradient-boosting")["d"] > 0.95


def test_a_useless_column_of_many_categories_does_no_harm_under_groups(user):
    ward = np.arange(720) // 8
    table = rows(720).assign(ward=ward, doctor=[f"dr{k}" for k in ward], y=(ward % 5 == 0) * 1)
    table["u"] += 1.6 * table.y
    both = [entry(table, "kept", groups="ward"), entry(table, "dropped", groups="ward", drop=["doctor"])]
    f1 = means(user, both, {"name": "logistic", "threshold": "f1"}, "f1", max_categories=30)
    assert f1["kept"] == pytest.approx(f1["dropped"], abs=0.08)


def test_a_sample_is_tested_at_the_tables_own_class_shares(user):
    means(user, [entry(rows(20_000, 0.005), "d", sample=500)], "naive-bayes")
    tested = user.scores()[["tp", "fn", "test_rows"]].sum()
    assert (tested.tp + tested.fn) / tested.test_rows == 0.005


def test_a_fit_is_not_reused_once_the_copies_are_treated_otherwise(user):
    kept, grouped = (
        means(user, [entry(LEAKS["twice"][0], "d", duplicates=each)])["d"] for each in ("keep", "auto")
    )
    assert grouped == CHANCE and kept > 0.75


def test_a_frame_is_made_leak_free_as_its_file_is(user):
    table = pd.concat([visits()] * 2, ignore_index=True).assign(z=range(2400))
    from_frame, from_file = (imbbench.load_dataset(each, "y") for each in (table, entry(table, "d")["path"]))
    assert list(from_frame.X) == ["u", "v"]
    assert (list(from_frame.groups), from_frame.notes) == (list(from_file.groups), from_file.notes)

"""What loading decides about copies, ids and samples."""

import numpy as np
import pandas as pd
import pytest

from imbbench import InputError, load_dataset
from imbbench.data.diagnostics.duplicates import feature_ids, find_copies
from imbbench.data.sampling import sample_rows

ROWS = 600
RNG = np.random.default_rng(0)
Y = RNG.permutation(ROWS) < ROWS / 5
NOISE = pd.DataFrame(RNG.normal(size=(ROWS, 2)).round(3), columns=["u", "v"])
PERSON = RNG.permutation(ROWS) // 5
FOUR_CATEGORIES = pd.DataFrame(RNG.choice(list("abc"), (ROWS, 4)), columns=list("pqrs"))
PLACE_BY_CLASS = np.argsort(np.argsort(Y, kind="stable"))


@pytest.fixture
def read(tmp_path):
    def read(table, test=None, **options):
        for name, rows in {"d.csv": table, "test.csv": test}.items():
            if rows is not None:
                rows.to_csv(tmp_path / name, index=False)
        return load_dataset(
            tmp_path / "d.csv", "y", test=None if test is None else tmp_path / "test.csv", **options
        )

    return read


def table(y=Y, **columns):
    return NOISE.assign(**columns, y=np.asarray(y, dtype=int))


def are_same_groups(found, expected):
    return list(pd.factorize(found)[0]) == list(pd.factorize(np.asarray(expected))[0])


@pytest.mark.parametrize("seed", range(5))
def test_feature_ids_are_those_of_grouping_by_every_column(seed):
    values = np.random.default_rng(seed).choice([0.0, -0.0, 1, 2, np.nan], (200, seed + 1))
    X = pd.DataFrame(values).assign(same=1.0).astype({0: "category"})
    assert are_same_groups(feature_ids(X), [str(row + 0.0) for row in values])


IDS_OF_COPIES = {
    "none": {},
    "counted": {"id": np.arange(2 * ROWS)},
    "text": {"claim": [f"C{row}" for row in range(2 * ROWS)]},
    "unnamed": {"z": RNG.choice(10**9, 2 * ROWS, replace=False)},
    "copied too": {"z": np.tile(PLACE_BY_CLASS, 2)},
}


@pytest.mark.parametrize("ids", IDS_OF_COPIES)
def test_copies_are_one_group_whatever_their_id_says(read, ids):
    data = read(pd.concat([table()] * 2).assign(**IDS_OF_COPIES[ids]))
    assert are_same_groups(data.groups, np.tile(np.arange(ROWS), 2))
    assert list(data.X) == ["u", "v", "z"][: 2 + (ids == "unnamed")]
    assert (data.copies, sum("`duplicates: keep`" in note for note in data.notes)) == ("group", 1)


def test_copies_of_an_id_that_is_declared_nominal_are_found_and_keep_undoes_it(read):
    twice = pd.concat([table()] * 2).assign(id=np.arange(2 * ROWS))
    assert read(twice, nominal=["id"]).groups.max() + 1 == ROWS
    assert read(twice, duplicates="keep").groups is None
    assert len(read(twice, duplicates="drop").y) == ROWS


@pytest.mark.parametrize(
    "X",
    [
        FOUR_CATEGORIES,
        FOUR_CATEGORIES[:100],
        pd.get_dummies(FOUR_CATEGORIES[:200]),
        pd.concat([FOUR_CATEGORIES] * 2, axis=1, ignore_index=True),
        pd.DataFrame({"age": RNG.integers(18, 90, ROWS), "sex": RNG.integers(0, 2, ROWS)}),
    ],
)
def test_rows_that_chance_makes_equal_are_no_copies(X):
    assert feature_ids(X).max() + 1 < len(X)
    assert find_copies(X) is None


def test_copies_are_found_among_coarse_columns_and_where_few_rows_have_one():
    flags = pd.DataFrame(RNG.integers(0, 2, (300, 12)))
    assert find_copies(flags) is None
    copies = find_copies(pd.concat([flags] * 2))
    assert list(copies[:300]) == list(copies[300:])
    couples = pd.concat([NOISE.assign(sex=0), NOISE.assign(sex=1)] * 6)
    assert are_same_groups(find_copies(couples), np.tile(np.arange(2 * ROWS), 6))
    assert list(find_copies(pd.concat([NOISE, NOISE[:1]]))) == [*range(ROWS), 0]


@pytest.mark.parametrize("repeats", [2, 16])
def test_a_common_case_among_related_columns_is_no_copy_but_a_repeated_rare_one_is(repeats):
    rng = np.random.default_rng(0)
    is_routine = np.arange(4000) < 1000
    visits = pd.DataFrame(np.where(is_routine[:, None], 0, rng.integers(0, 30, (4000, 4))))
    visits = visits.assign(day=rng.integers(0, 25, 4000), sex=rng.integers(0, 2, 4000))
    source = np.r_[np.arange(4000), np.tile(np.arange(3800, 4000), repeats - 1)]
    copies = find_copies(visits.iloc[source])
    assert are_same_groups(copies[1000:], source[1000:])
    assert len(np.unique(feature_ids(visits[:1000]))) == 50
    assert len(np.unique(copies[:1000])) > 850


@pytest.mark.parametrize(
    ("name", "copies"),
    [("winequality-red-4", 240), ("led7digit-0-2-4-5-6-7-8-9_vs_1", 0), ("flare-F", 0), ("pima", 0)],
)
def test_copies_in_the_catalogue(name, copies):
    data = load_dataset(name)
    assert (0 if data.groups is None else len(data.y) - data.groups.max() - 1) == copies


ROW_IDS = {
    "z": PLACE_BY_CLASS,
    "from a million": PLACE_BY_CLASS + 10**6 * (1 + Y),
    "in tens": PLACE_BY_CLASS * 1000,
    "filtered": np.sort(RNG.choice(4 * ROWS, ROWS, replace=False)),
    "joined files": np.r_[np.arange(480), np.arange(120)],
    "with a gap": np.where(np.arange(ROWS) == 7, np.nan, PLACE_BY_CLASS),
    "CustomerID": RNG.choice(10**9, ROWS, replace=False),
    "invoice_no": RNG.choice(10**9, ROWS, replace=False),
    "comment": [f"called about bill {row} again" for row in range(ROWS)],
}


@pytest.mark.parametrize("name", ROW_IDS)
def test_a_column_that_names_rows_is_left_out_unless_it_is_kept(read, name):
    rows = table(**{name: ROW_IDS[name]})
    data = read(rows)
    assert list(data.X) == data.schema.names == ["u", "v"]
    assert data.groups is None
    assert sum(repr(name) in note and "`keep`" in note for note in data.notes) == 1
    assert name in read(rows, keep=[name]).X


SHARED_IDS = {
    "patient_id": [f"P{each}" for each in PERSON],
    "patient_nbr": PERSON * 7919 % 100_003,
    "custid": PERSON,
    "SubjectNumber": PERSON % 12,
    "speaker": PERSON % 15,
    "MRN": PERSON,
    "tumour_id": PERSON,
}


@pytest.mark.parametrize("name", SHARED_IDS)
def test_a_person_with_several_rows_becomes_groups_unless_nominal(read, name):
    rows = table(**{name: SHARED_IDS[name]})
    data, asked = read(rows), read(rows, groups=name)
    assert (list(data.X), data.group_column, data.warnings) == (["u", "v"], name, ())
    assert list(data.groups) == list(asked.groups)
    as_category = read(rows, nominal=[name])
    assert (as_category.groups, as_category.X[name].dtype, as_category.warnings) == (None, "category", ())


@pytest.mark.parametrize("ids", [PERSON * 7919 % 100_003, [f"k{each}" for each in PERSON]])
def test_an_id_of_any_name_is_known_by_its_rows_sharing_their_label(read, ids):
    assert read(table(PERSON % 5 == 0, z=ids)).group_column == "z"
    assert read(table(z=ids)).group_column is None


FEATURES = {
    "discharge_type_id": RNG.integers(1, 27, ROWS),
    "admission_source_id": np.where(Y, RNG.integers(0, 8, ROWS), RNG.integers(8, 30, ROWS)),
    "age": RNG.integers(18, 90, ROWS),
    "amount": RNG.integers(0, 60, ROWS) + 60 * Y,
    "paid": RNG.choice(10**7, ROWS, replace=False),
    "rank": PLACE_BY_CLASS,
    "visit_number": RNG.integers(1, 30, ROWS),
    "day": np.arange(ROWS) % 50,
    "customer": RNG.choice(["retail", "trade", "public"], ROWS),
    "town": [f"town {each}" for each in PERSON],
    "complaint": [f"about bill {row}" if rare or row % 9 == 0 else None for row, rare in enumerate(Y)],
}


@pytest.mark.parametrize("name", FEATURES)
def test_a_feature_that_only_resembles_an_id_stays(read, name):
    data = read(table(**{name: FEATURES[name]}))
    assert (list(data.X), data.groups, data.warnings) == (["u", "v", name], None, ())


def test_two_possible_groups_are_a_question_that_either_remedy_answers(read):
    rows = table(patient_id=PERSON, doctor_id=np.arange(ROWS) % 40)
    with pytest.raises(InputError, match="'patient_id' and 'doctor_id'"):
        read(rows)
    assert read(rows, nominal=["doctor_id"]).group_column == "patient_id"
    chosen = read(rows, groups="doctor_id")
    assert chosen.groups.max() + 1 == 40
    assert ["'patient_id'" in warning for warning in chosen.warnings] == [True]


def test_two_names_for_the_same_people_are_no_question(read):
    data = read(table(patient_id=PERSON, patient_name=[f"name {each}" for each in PERSON]))
    assert list(data.X) == ["u", "v"]
    assert are_same_groups(data.groups, PERSON)


def test_an_id_with_few_values_and_many_rows_is_left_to_the_user(read):
    data = read(table(store_id=np.arange(ROWS) % 25))
    assert ("store_id" in data.X, data.groups, len(data.warnings)) == (True, None, 1)


def test_rows_without_an_id_are_groups_of_their_own(read):
    data = read(table(patient_id=np.where(PERSON < 2, np.nan, PERSON)))
    assert data.groups.max() + 1 == 118 + 10


def test_people_who_stay_all_through_a_split_by_time_are_not_groups(read):
    passing = read(table(patient_id=PERSON, day=np.arange(ROWS)), time="day")
    staying = read(table(patient_id=PERSON % 20, day=np.arange(ROWS)), time="day")
    assert (passing.group_column, passing.warnings) == ("patient_id", ())
    assert (staying.groups, list(staying.X), len(staying.warnings)) == (None, ["u", "v"], 1)


def test_a_test_file_may_count_its_rows_from_the_start_again(read):
    data = read(table(z=np.arange(ROWS)), table(z=np.arange(ROWS)).assign(u=NOISE.u + 0.5)[:200])
    assert (list(data.X), data.groups) == (["u", "v"], None)


@pytest.mark.parametrize(
    ("wanted", "floor", "sizes"), [(300, None, [285, 15]), (60, None, [190, 10]), (60, 10, [57, 10])]
)
def test_a_sample_keeps_the_class_shares_and_grows_if_it_must(read, wanted, floor, sizes):
    whole = read(table(np.arange(ROWS) % 20 == 0, patient_id=PERSON))
    part = sample_rows(whole, wanted, 0, floor)
    assert (np.bincount(part.y).tolist(), part.rows_before_sample) == (sizes, ROWS)
    assert list(part.groups) == list(whole.groups[part.rows])

"""Labels, categories, groups and duplicates."""

import re

import numpy as np
import pandas as pd
import pytest

from imbbench.data.diagnostics.duplicates import feature_ids


def table(*labels):
    return "x,label\n" + "".join(f"{row}.5,{label}\n" for row, label in enumerate(labels))


@pytest.mark.parametrize(
    ("rare", "common", "named"),
    [
        ("yes", "no", "yes"),
        ("2", "1", "2"),
        ("-1", "1", "-1"),
        ("0", "3", "0"),
        ("1.0", "0.0", "1"),
        ("true", "false", "true"),
        ("None", "Severe", "None"),
        ("NA", "EU", "NA"),
    ],
)
def test_the_minority_is_positive_however_it_is_spelt(load, rare, common, named):
    dataset = load(table(common, rare, common))
    assert (dataset.y.tolist(), dataset.positive) == ([0, 1, 0], named)


@pytest.mark.parametrize(
    ("wanted", "label", "other"),
    [
        (True, "yes", "no"),
        (False, "N", "Y"),
        (True, "1", "0"),
        (True, "TRUE", "FALSE"),
        (1.0, "1", "2"),
        ("+1", "1", "-1"),
        (1, "01", "x"),
        (" Sick", "sick", "well"),
    ],
)
def test_positive_is_matched_as_yaml_hands_it_over(load, wanted, label, other):
    assert load(table(label, other, label, other, label), positive=wanted).y.tolist() == [1, 0, 1, 0, 1]


@pytest.mark.parametrize("labels", [("no", "yes"), ("yes", "no")])
def test_a_tie_is_settled_aloud_and_not_by_row_order(load, labels):
    dataset = load(table(*labels))
    assert dataset.positive == "yes"
    assert "equally large" in dataset.notes[0]


def test_three_classes_go_from_the_commonest_unless_one_is_positive(load, refusal):
    text = table("a", "b", "b", "c", "c", "c")
    assert (load(text).classes, load(text).y.tolist()) == (("c", "b", "a"), [2, 1, 1, 0, 0, 0])
    assert re.search(r"101 classes.*`positive`", refusal(table(*(f"k{n:x}z" for n in range(101)))))
    dataset = load(text, positive="b")
    assert dataset.y.tolist() == [0, 1, 1, 0, 0, 0]
    assert "against the rest: 'c' (3), 'a' (1)" in dataset.notes[0]


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        (table(0.5, 1.25, 3.5), {}, "regression"),
        (table(*range(30)), {"positive": 3}, "regression"),
        (table("a", "a", ""), {}, "one class"),
        (table("", ""), {}, "no row has a label"),
        (table("a", "b"), {"positive": "c"}, r"no row has. Choose from: 'a' \(1\), 'b' \(1\)"),
        (table("a", "b"), {"target": "lable"}, "Did you mean 'label'"),
        (table("a", "b"), {"target": "label", "drop": "label"}, "holds the labels"),
        (table("a", "b"), {"drop": "x"}, "a feature"),
        ("g,x,y\np,1,a\n,2,b\n", {"groups": "g"}, "row 3, column 'g': the row has no group"),
    ],
)
def test_unusable_labels_and_roles_are_refused(refusal, text, options, message):
    assert re.search(message, refusal(text, **options))


def test_numbered_classes_can_be_declared(load):
    assert load(table(*range(30)), positive=3, nominal="label").y.argmax() == 3


def test_columns_are_matched_as_yaml_hands_them_over(load):
    dataset = load("No,Sick ,2024,x\n1,a,5,7\n2,b,6,8\n3,b,7,9\n", target="sick", drop=[False, 2024])
    assert (list(dataset.X), dataset.y.tolist()) == (["x"], [1, 0, 0])


def test_the_default_target_is_the_last_column_left(load):
    assert load("x,y,site,id\n1,a,p,1\n2,b,q,2\n3,b,q,3\n", drop="id", groups="site").target == "y"


def test_nominal_columns_are_taken_as_written(load):
    text = "zip,gene,area,y\n007,Aa,NA,a\n7,AA,EU,b\n7,AA,None,b\n"
    guessed, declared = load(text).X, load(text, nominal=["zip", "gene", "area"]).X
    assert guessed[["zip", "gene"]].to_dict("list") == {"zip": [7, 7, 7], "gene": ["Aa", "AA", "AA"]}
    assert guessed["area"].cat.categories.tolist() == ["EU", "None"]
    assert declared.iloc[0].tolist() == ["007", "Aa", "NA"]


def test_groups_are_numbered_by_first_appearance_and_are_no_feature(load):
    dataset = load("who,x,y\nzoe,1,a\nal,2,b\nZoe ,3,b\n", groups="who")
    assert (dataset.groups.tolist(), list(dataset.X)) == ([0, 1, 0], ["x"])


@pytest.mark.parametrize("other", ["al", "al b"])
def test_plain_and_untidy_ids_follow_one_rule(load, refusal, other):
    rows = "".join(f"{other}{row},2,b\n" for row in range(30))
    text = f"who,x,y\nC-1,1,a\nc-1,3,b\n{rows}"
    assert load(text, groups="who").groups[:3].tolist() == [0, 0, 1]
    assert "row 34, column 'who': the row has no group" in refusal(text + "Null,1,a\n", groups="who")


def test_long_ids_are_not_rounded_into_one_group(load):
    text = "who,x,y\n90071992547409930,1,a\n\n90071992547409931,2,b\n90071992547409930,3,b\n"
    assert load(text, groups="who").groups.tolist() == [0, 1, 0]


COPIES = "who,x,y\np,1,a\np,2,b\nq,2,b\nq,3,b\nr,4,b\ns,4,a\nt,5,b\n"


def test_dropping_duplicates_keeps_rows_whose_labels_differ(load):
    dataset = load(COPIES, drop="who", duplicates="drop")
    assert dataset.X["x"].to_dict() == dict(enumerate([1, 2, 3, 4, 4, 5]))
    assert dataset.y.tolist() == [1, 0, 0, 0, 1, 0]
    assert "Dropped 1 row " in dataset.notes[0]
    assert "Kept 1 pair " in dataset.notes[1]


def test_grouping_duplicates_merges_with_groups_transitively(load):
    assert load(COPIES, drop="who", duplicates="group").groups.tolist() == [0, 1, 1, 2, 3, 3, 4]
    assert load(COPIES, groups="who", duplicates="group").groups.tolist() == [0, 0, 0, 0, 1, 1, 2]


def test_feature_ids_agree_with_a_groupby():
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.choice([0.0, -0.0, 1.0, 1 + 2e-16, np.nan], (2000, 5)), columns=list("abcde"))
    X["f"] = pd.Categorical.from_codes(rng.integers(-1, 2, 2000), ["u", "v"])
    expected = X.groupby(list(X), dropna=False, sort=False, observed=True).ngroup()
    assert 1000 < expected.nunique() < 2000
    assert np.array_equal(feature_ids(X), pd.factorize(expected)[0])

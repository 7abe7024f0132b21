import pytest

from imbbench import resources
from imbbench.config.load import load_config
from imbbench.config.sources import list_sources
from imbbench.config.stored import LEADERBOARDS
from imbbench.data.options import ReadOptions
from imbbench.evaluation.metrics import measure
from imbbench.execution.describe import describe_run
from imbbench.execution.fingerprint import versions
from imbbench.execution.plan import make_plan
from imbbench.execution.task import Task, run_task
from imbbench.results.read import read_results
from tests.support import RESULTS

BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{i}: &a{i} [*a{i - 1}, *a{i - 1}, *a{i - 1}]\n" for i in range(1, 30))
TEN = list(range(1, 11))
WIDE = dict.fromkeys(["max_depth", "max_features", "min_samples_leaf", "max_leaf_nodes", "random_state"], TEN)


@pytest.mark.parametrize(
    ("second_line", "expected"),
    [
        ("classifers: [tree]", ["line 2", "Did you mean 'classifiers'"]),
        ("classifiers: [tre]", ["line 2", "Did you mean 'tree'"]),
        ("classifiers:\n- tree\n- {name: svm, params: {kernal: rbf}}", ["line 4", "Did you mean 'kernel'"]),
        ("classifiers: [{name: svm, parms: {}}]", ["Did you mean 'params'"]),
        ("classifiers: [{name: svm, params: {kernel: round}}]", ["'kernel'", "'round'"]),
        ("classifiers: [{name: svm, tune: {C: [1, -1]}}]", ["'C'", "-1"]),
        ("classifiers: [{name: svm, tune: {C: []}}]", ["empty"]),
        ("classifiers: [{name: svm, params: {C: 1}, sweep: {C: [2]}}]", ["more than one"]),
        ("classifiers: [{name: bagging, params: {estimator: c54}}]", ["'c45'"]),
        ("classifiers: [{name: akmeans, params: {rule: best}}]", ["rule"]),
        (
            "classifiers: [{name: bagging, params: {estimator: svm}, tune: {estimator__C: [-1]}}]",
            ["'C'", "-1"],
        ),
        ("classifiers: [{name: rotation-forest, params: {n_estimators: 0}}]", ["n_estimators", "0"]),
        ("classifiers: [{name: c45, params: {confidence: 7}}]", ["confidence", "7"]),
        ("classifiers: [{name: tree, threshold: 30}]", ["between 0 and 1"]),
        ("classifiers: [{name: svm, threshold: 0.3}]", ["calibrate: sigmoid"]),
        ("classifiers: [{name: svm, threshold: 0.3, tune: {C: [1, 2]}}]", ["calibrate: sigmoid"]),
        ("classifiers: [{name: tree, threshold: cost}]", ["costs: {fn"]),
        ("classifiers: [{name: svm, tune: {C: {log: [0, 1]}}}]", ["above 0"]),
        ("classifiers: [{name: svm, tune: {C: {uniform: [-1, 1]}}}]", ["'C'", "-1"]),
        ("classifiers: [{name: svm, tune: {C: {log: [10, 1]}}}]", ["the smaller first"]),
        ("classifiers: [{name: svm, tune: {C: {unifrom: [1, 10]}}}]", ["Did you mean 'uniform'"]),
        ("classifiers: [{name: knn, tune: {n_neighbors: {log: [1, 10]}}}]", ["n_neighbors", "int"]),
        ("classifiers: [{name: svm, trials: 5}]", ["goes with `tune`"]),
        ("classifiers: [smote]", ["is a resampler"]),
        ("classifiers: [svm, {name: svm, params: {C: 2}}]", ["two different classifiers", "label"]),
        ("classifiers: [{name: svm, threshold: recall}]", ["threshold"]),
        ("classifiers: [{import: os.system}]", ["not a class with `fit`"]),
        (
            "classifiers: [{import: subprocess.Popen, params: {args: [touch, ran]}}]",
            ["not a class with `fit`"],
        ),
        ("classifiers: [{import: nowhere.Model}]", ["cannot import", "beside the config"]),
        ("classifiers: [{import: sklearn.svm.SVCC}]", ["Did you mean 'SVC'"]),
        ("classifiers: [tree", ["line 2", "not valid YAML"]),
        ("classifiers: !!python/object/apply:os.system [touch ran]", ["not valid YAML"]),
        ("classifiers: [tree]\nclassifiers: [svm]", ["line 3", "twice"]),
        ("classifiers: &loop [*loop]", ["limit"]),
        ("classifiers: " + "[" * 600 + "]" * 600, ["limit"]),
        (BOMB, ["limit"]),
        ("# " + "x" * 300_000, ["limit"]),
        (f"classifiers: [{{name: tree, sweep: {WIDE}}}]", ["limit"]),
        ("classifiers: [{name: xgboost, params: {scale_pos_weight: 10:1}}]", ["line 2", "10 for 10:1"]),
        ("classifiers: [{name: svm, sweep: {C: [1, 2.5:1]}}]", ["2.5:1 is not a number"]),
        ("classifiers: [{name: svm, params: {class_weight: {0:1, 1:10}}}]", ["`0: 1` with a space"]),
        ("classifiers: [tree]\ncosts: {fn: 10:1, fp: 1}", ["line 3", "10:1 is not a number"]),
        ("classifiers: [tree]\nseed: 1:30", ["1:30 is not a number"]),
        ("classifiers: [tree]\nvary: {label_nose: [0, 0.1]}", ["Did you mean 'label_noise'"]),
        ("classifiers: [tree]\nvary: {label_noise: [0, 10]}", ["line 3", "10 is not"]),
        ("classifiers: [tree]\nvary: {label_noise: 0}\nprotocols: before-split", ["before-split"]),
        ("classifiers: [{name: svm, ablate: {flat: {kernal: linear}}}]", ["variant 'flat'", "'kernel'"]),
        ("classifiers: [{name: svm, ablate: {flat: {}}}]", ["empty"]),
        ("classifiers: [{name: svm, params: {C: 2}, ablate: {same: {C: 2}}}]", ["is svm itself"]),
        ("classifiers: [{name: svm, sweep: {C: [1]}, ablate: {a: {tol: 1}}}]", ["Keep one"]),
        ("seed: 1", ["nothing to run"]),
    ],
    ids=lambda value: value[:40] if isinstance(value, str) else "",
)
def test_bad_methods_and_yaml(user, second_line, expected):
    message = user.refused("run", user.write("e.yaml", f"datasets: [glass2]\n{second_line}"))
    assert all(part in message for part in ["e.yaml", *expected]), message
    assert [path.name for path in user.folder.iterdir()] == ["e.yaml"]


@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        ({"datasets": ["glas2"]}, "Did you mean 'glass2'"),
        ({"datasets": ["mine.csv"]}, "{path: mine.csv}"),
        ({"datasets": [{"suite": "kel"}]}, "Did you mean 'keel'"),
        ({"datasets": [{"path": "absent.csv"}]}, "absent.csv"),
        ({"datasets": [{"path": "a.csv", "traget": "y"}]}, "Did you mean 'target'"),
        ({"datasets": [{"path": "a/d.csv"}, {"path": "b/d.csv"}]}, "two datasets are called 'd'"),
        ({"datasets": [{"suite": "keel", "exclude": "kdcup*"}]}, "matches no dataset"),
        ({"datasets": [{"suite": "keel", "min_ratio": 1000}]}, "leave no dataset"),
        ({"datasets": [{"name": "glass2", "min_ratio": 9}]}, "Add `suite`"),
        ({"datasets": [{"suite": "ecfcm"}, {"name": "glass2", "sample": 100}]}, "two datasets are called"),
        ({"datasets": []}, "empty"),
        ({"resamplers": [{"name": "smote", "params": {"sampling_strategy": 2.0}}]}, "write 0.5"),
        ({"datasets": [{"name": "glass2", "test": "t.csv"}]}, "goes with `path`"),
        ({"costs": {"fn": -1, "fp": 1}}, "costs.fn"),
        ({"tune_metric": "mean_risk"}, "not a metric to tune by"),
        ({"metrics": [{"import": "math.pi"}]}, "not a function"),
        ({"metrics": [{"import": "sklearn.metrics.log_loss"}]}, "Give the metric a `label`"),
        ({"resamplers": [{"name": "fcm", "params": {"m": 1}}]}, "fcm: m"),
        ({"resamplers": [{"name": "smote", "label": "none"}]}, "called 'none'"),
        (
            {"resamplers": ["none", "ros"], "classifiers": ["knn", {"name": "svm", "label": "ros + knn"}]},
            "two methods",
        ),
        ({"cv": {"folds": 1}}, "cv.folds"),
        ({"cv": {"folds": 5, "holdout": 0.2}}, "not both"),
        ({"cv": {"holdout": 0.001}}, "nearer 0.5"),
        ({"cv": {"repeats": 10**9}}, "limit"),
        ({"metrics": ["roc"]}, "not a metric"),
        ({"protocols": ["before-split"], "classifiers": [{"name": "svm", "threshold": "f1"}]}, "refuses"),
        (
            {"protocols": ["before-split"], "datasets": [{"name": "glass2", "duplicates": "group"}]},
            "cannot honour",
        ),
    ],
)
def test_bad_keys(user, keys, expected):
    assert expected in user.refused("run", user.config(**keys))


@pytest.mark.parametrize("name", ["../out", "/tmp/out", "..", "a/b", "a\\b", ".hidden", "x" * 300, "''"])
def test_a_name_cannot_lead_outside_the_output_folder(user, name):
    config = user.write("e.yaml", f"name: {name}\ndatasets: [glass2]\nclassifiers: [tree]")
    assert "cannot name a results folder" in user.refused("run", config)


def test_a_missing_empty_or_binary_config(user):
    assert "Did you mean 'ecfcm'" in user.refused("run", "ecfm")
    assert "empty" in user.refused("run", user.write("e.yaml", "# nothing"))
    (user.folder / "e.yaml").write_bytes("note: café".encode("cp1252"))
    assert "UTF-8" in user.refused("run", "e.yaml")


def test_a_bad_second_config_stops_the_first_from_running(user):
    user.refused("run", user.config(), user.config(name="bad", datasets=["nope"]))
    assert not (user.folder / "results").exists()


def test_a_config_as_people_type_it(user):
    user.run(
        name="clean",
        classifiers=[{"name": "svm", "params": {"tol": 0.01, "class_weight": None}}],
        cv={"folds": 10},
    )
    typed = "\ufeffdatasets: Glass2\r\nresamplers: [None]\r\ncv: 010\r\nscale: Standard\r\n"
    user(
        "run",
        user.write("e.yaml", typed + "classifiers: {name: SVM, params: {tol: 1e-2, class_weight: None}}"),
    )
    assert user.stored()["scores.csv"] == user.stored("results/clean")["scores.csv"]


def test_names_and_marks_stay_as_typed(user):
    entry = "{path: d.xlsx, missing: [off, null, 010], nominal: [1.10], sheet: 2024.10, time: 1e3, test: 1.0}"
    (dataset,) = load_config(
        user.write("e.yaml", f"datasets: [{entry}]\nclassifiers: [tree]")
    ).config.datasets
    assert (dataset.missing, dataset.nominal) == (("off", "null", "010"), ("1.10",))
    assert (dataset.sheet, dataset.time, dataset.test) == ("2024.10", "1e3", "1.0")


def test_every_option_of_text_stays_as_typed_and_suites_take_it(user):
    keys = "positive: [no, 010], keep: 1.0, groups: 10:1, duplicates: keep"
    text = f"datasets: [{{suite: ecfcm, {keys}}}]\nclassifiers: {{name: tree, label: 1:1, calibrate: None}}"
    loaded = load_config(user.write("e.yaml", text))
    expected = ReadOptions(positive=("no", "010"), keep=("1.0",), groups="10:1", duplicates="keep")
    assert [each.entry.options for each in list_sources(loaded)] == [expected] * 4
    assert (loaded.config.classifiers[0].label, loaded.config.impute) == ("1:1", "indicate")


def test_other_folds_are_kept_apart_and_still_belong_to_the_paper(user):
    user.run()
    stored = user.stored()
    user.run("--folds", 3)
    assert user.stored() == stored and list(user.scores("results/e-3-folds")["fold"]) == [0, 1, 2]
    assert "0 fits to do" in user.run("--folds", 5).stderr
    record = describe_run(make_plan(load_config("ecfcm", folds=5)), user.folder)
    assert (record.config.name, record.based_on, record.departures) == ("ecfcm-5-folds", "ecfcm", ["cv"])
    given = user.gaussians() | {"test": "d.csv"}
    assert "their own splits" in user.refused("run", user.config(datasets=[given]), "--folds", 3)


def test_suite_filters():
    def names(**filters):
        config = load_config({"datasets": {"suite": "ecfcm", **filters}, "classifiers": "tree"})
        return [source.label for source in list_sources(config)]

    # Their ratios are 1.5, 1.8, 6.0 and 11.6, and they have 4,601, 351, 2,308 and 214 rows.
    assert names(min_ratio=6) == ["segment0", "glass2"]
    assert names(max_ratio=6.1, max_rows=2308) == ["ionosphere", "segment0"]
    assert names(min_rows=351, exclude=["S*0", "spambase"]) == ["ionosphere"]


def test_a_variant_differs_from_its_method_in_the_named_parameters_alone(user):
    method = {"name": "tree", "label": "T", "params": {"criterion": "entropy"}, "tune": {"max_depth": [2, 3]}}
    plain = {"name": "tree", "params": {"criterion": "entropy", "max_depth": 1}}
    user.run(datasets=["pima"], classifiers=[method | {"ablate": {"stump": {"max_depth": 1}}}, plain], cv=2)
    aucs = user.scores().groupby("classifier")["auc"].apply(list)
    assert aucs["T(stump)"] == aucs["tree"] != aucs["T"]
    roles = [(each.role, each.parent) for each in read_results(user.folder / "results/e").run.methods]
    assert roles == [("rival", None), ("variant", ("none", "T")), ("rival", None)]


def test_sweeps_and_chosen_pairs():
    sweep = {"name": "svm", "sweep": {"C": [1, 2], "kernel": ["rbf", "linear"]}}
    together = {"name": "dpcr", "sweep": [{"under_rate": r, "over_rate": r} for r in (0.5, 1)]}
    config = {
        "datasets": "glass2",
        "classifiers": sweep,
        "methods": {"resampler": together, "classifier": "elm"},
    }
    assert [(r.label, c.label) for r, c in make_plan(load_config(config)).methods] == [
        *(("none", f"svm(C={C}, kernel={kernel})") for C in (1, 2) for kernel in ("rbf", "linear")),
        ("dpcr(under_rate=0.5, over_rate=0.5)", "elm"),
        ("dpcr(under_rate=1, over_rate=1)", "elm"),
    ]


@pytest.mark.parametrize("path", sorted(resources.CONFIGS.glob("*.yaml")), ids=lambda path: path.stem)
def test_committed_results_belong_to_their_config(path):
    """Same data and methods, no unexplained gaps; and fitting the smallest dataset again gives its scores."""
    stored, loaded = read_results(RESULTS / path.stem), load_config(path)
    smallest = min(stored.run.datasets, key=lambda each: each.rows * each.features * len(each.classes)).name
    assert [each.label for each in list_sources(loaded)] == list(stored.datasets)
    # A leaderboard takes long to read, and its folder has the settings that it was run with.
    is_large = path.stem in LEADERBOARDS or path.stem == "multi-class"
    plan = make_plan(load_config(stored.folder), only=smallest) if is_large else make_plan(loaded)
    names = {dataset.name for dataset in plan.datasets}
    assert {cell.names for cell in plan.cells} == {cell for cell in stored.rows_of if cell[0] in names}
    assert all(dataset.sha256 == stored.datasets[dataset.name].sha256 for dataset in plan.datasets)
    assert set(stored.scores["status"]) == {"ok"}
    assert stored.scores.groupby(["resampler", "classifier"])["auc"].mean().min() > 0.55
    if versions()["scikit-learn"] != stored.run.versions["scikit-learn"]:
        pytest.skip("the scores were made with another scikit-learn")
    smallest = next(dataset for dataset in plan.datasets if dataset.name == smallest)
    gaps = []
    # Each method is fitted at least once, though not with each partner or at each value of its sweep.
    cells = [cell for cell in plan.cells if cell.dataset is smallest]
    by_resampler = {(cell.protocol, cell.resampler.family): cell for cell in reversed(cells)}
    by_classifier = {cell.classifier.family: cell for cell in reversed(cells)}
    if path.stem == "leaderboard-applied":  # `leaderboard` fits the same classifiers, on far fewer rows.
        others = read_results(RESULTS / "leaderboard").run.classifiers
        by_classifier = {name: cell for name, cell in by_classifier.items() if name not in others}
    for cell in {cell.key: cell for cell in (by_resampler | by_classifier).values()}.values():
        task = Task(smallest.key, cell.protocol, 0, cell.resampler.step, (cell.fit(0),))
        (outcome,) = run_task(task, smallest.problem, plan.settings.design)
        auc = measure(*outcome.predictions[1:], smallest.problem.data.n_classes)["auc"]
        gaps.append(abs(auc - stored.values(cell.names, "auc")[0]))
    # Another processor rounds matrix products differently, which can tip a near-tie in a few methods.
    assert sum(gap < 1e-9 for gap in gaps) >= 0.75 * len(gaps)

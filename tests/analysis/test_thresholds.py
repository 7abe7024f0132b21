from imbbench.analysis.views.classes import threshold_blocks
from tests.analysis.stored import column, scores_of, tables_in

CLASSIFIERS = [
    {"name": "naive-bayes", "label": "plain"},
    {"name": "naive-bayes", "label": "fixed", "threshold": 0.3},
    {"name": "naive-bayes", "label": "by-cost", "threshold": "cost"},
]


def test_the_table_gives_each_threshold_and_the_counts_in_the_datas_own_labels(user):
    data, cv = user.gaussians(shift=0.8, labels=("genuine", "fraud")), {"folds": 3, "repeats": 2}
    user.run("--jobs", 1, datasets=[data], classifiers=CLASSIFIERS, costs={"fn": 10, "fp": 1}, cv=cv)
    (table,), scores = tables_in(threshold_blocks(scores_of(user))), user.scores()
    for count, truth, predicted in (
        ("tp", "fraud", "fraud"),
        ("fn", "fraud", "genuine"),
        ("fp", "genuine", "fraud"),
        ("tn", "genuine", "genuine"),
    ):
        expected = scores.groupby("classifier")[count].sum() / 2
        assert column(table, f"'{truth}'\npredicted as\n'{predicted}'") == expected.to_dict()
    chosen = scores["chosen"][scores["classifier"] == "by-cost"].str.extract(r": ?(.*)}")[0].astype(float)
    assert column(table, "threshold") == {
        "plain": "default",
        "fixed": "0.3, fixed",
        "by-cost": f"{chosen.median():.3g} ({chosen.min():.3g} to {chosen.max():.3g}), by Cost",
    }

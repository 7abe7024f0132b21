"""`make docs`: rewrites the manual's tables and pictures from the committed results.

A table stands between `<!-- results: NAME ARGUMENT -->` and `<!-- end -->`.
"""

import re
from collections.abc import Callable
from functools import cache
from pathlib import Path

from docs import blend_tables, rivals_picture
from docs import leaderboard_tables as boards
from docs.leaderboard_picture import draw_leaderboards
from docs.leak_picture import draw_leak
from imbbench.analysis.audit.rules import Part
from imbbench.analysis.audit.verdicts import Audit, audits_of
from imbbench.analysis.document import Entry, Table, number, p_value
from imbbench.analysis.render.markdown import grid
from imbbench.analysis.stats.pairs import pair_tests
from imbbench.analysis.stats.scores import Scores
from imbbench.analysis.views.papers import summary_table
from imbbench.analysis.views.papers_claims import claim_text, verdict_text
from imbbench.analysis.views.ranks import record
from imbbench.results.experiment import Experiment
from imbbench.results.read import find_results

ROOT = Path(__file__).parents[1]
BLOCK = re.compile(r"<!-- results: (.+?) -->(.*?)<!-- end -->", re.DOTALL)
# Each paper's method, with the same learner without any remedy for imbalance, and with a usual one.
IDEAS = {
    "ecfcm": ("bagging", "rus + bagging"),
    "deflection-forest": ("rotation-forest", "smote + rotation-forest"),
    "fcm-enwsvm": ("svm", "wsvm"),
    "akmeans": ("svm", "wsvm"),
    "dpcr + elm": ("elm", "smote + elm"),
}


@cache
def experiments() -> dict[str, Experiment]:
    return {results.name: results for results in find_results(ROOT / "results")[0]}


@cache
def audits() -> dict[str, Audit]:
    return {each.paper.file.experiment: each for each in audits_of(list(experiments().values()))}


def headline() -> Table:
    auc = audits()["ecfcm"].cells.query("metric == 'auc'")
    resampled, plain = (
        auc[auc["resampler"] == name].groupby("dataset", sort=False) for name in ("fcm", "none")
    )
    means = (
        resampled[["published", "reproduced", "in_fold"]].mean().join(plain["in_fold"].mean().rename("plain"))
    )
    means.loc["mean"] = means.mean()
    header = ["AUC", "published", "reproduced before-split (leaks)", "leak-free", "no resampling"]
    return Table("", header, [[str(name), *map(number, row)] for name, row in means.iterrows()])


def verdicts(*papers: str) -> Table:
    return summary_table([audits()[paper] for paper in papers or audits()])


def claims(paper: str) -> Table:
    audit = audits()[paper]
    rows: list[list[Entry]] = [
        [
            claim_text(claim),
            *(verdict_text(audit, claim, part) if part in audit.verdicts(claim) else "" for part in Part),
        ]
        for claim in audit.paper.file.claims
    ]
    return Table("", ["claim", *Part], rows, 3)


def suites() -> dict[str, Experiment]:
    return {suite: experiments()[name] for suite, name in boards.SUITES.items()}


def of_experiment(table: Callable[[Experiment], Table]) -> Callable[..., Table]:
    return lambda name: table(experiments()[name])


def ideas() -> Table:
    results = experiments()["multi-class"]
    methods = {str(method): method for method in results.methods}
    pairs = [(methods[method], methods[rival]) for method, rivals in IDEAS.items() for rival in rivals]
    rows: list[list[Entry]] = []
    for test in pair_tests(Scores.of(results, "bacc"), pairs):
        verdict = {1: "better", 0: "within noise", -1: "worse"}[test.outcome]
        effect = "{:+.3f} ({:+.3f} to {:+.3f})".format(*test.effect)
        rows.append(
            [str(test.method), str(test.other), verdict, record(test), effect, p_value(test.p_adjusted)]
        )
    header = ["method", "against", "verdict", "wins/ties/losses", "gain (interval)", "adjusted p"]
    return Table("", header, rows, 3)


TABLES: dict[str, Callable[..., Table]] = {
    "headline": headline,
    "verdicts": verdicts,
    "claims": claims,
    "ranking": of_experiment(boards.ranking),
    "duels": of_experiment(boards.duels),
    "blend-targets": lambda: blend_tables.targets(suites(), blend_tables.halves()),
    "blend-decisions": lambda: blend_tables.decisions(suites(), blend_tables.halves()),
    "blend-large": lambda: blend_tables.by_table(suites()["large"], blend_tables.halves()),
    "rivals": lambda: rivals_picture.table(rivals_picture.stored()),
    "ablation": blend_tables.ablation,
    "ideas": ideas,
}


def refreshed(page: str) -> str:
    def table(block: re.Match[str]) -> str:
        name, *arguments = block[1].split()
        return f"<!-- results: {block[1]} -->\n{grid(TABLES[name](*arguments))}\n<!-- end -->"

    return BLOCK.sub(table, page)


def pages() -> list[Path]:
    return [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


if __name__ == "__main__":
    draw_leak(audits()["ecfcm"], ROOT / "docs" / "leak.svg")
    draw_leaderboards(suites(), ROOT / "docs" / "leaderboard.svg")
    rivals_picture.draw_rivals(rivals_picture.stored(), ROOT / "docs" / "rivals.svg")
    for path in pages():
        path.write_text(refreshed(path.read_text("utf-8")), "utf-8")

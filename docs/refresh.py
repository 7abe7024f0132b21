"""`make docs`: rewrites the manual's tables and pictures from the committed results.

A table stands between `<!-- results: NAME ARGUMENT -->` and `<!-- end -->`.
"""

import re
from collections.abc import Callable
from functools import cache
from pathlib import Path

from docs import blend_tables
from docs import leaderboard_tables as boards
from docs.leaderboard_picture import draw_leaderboards
from docs.leak_picture import draw_leak
from imbbench import terms
from imbbench.analysis.audit.findings import Audit, audit
from imbbench.analysis.audit.published import bundled_papers
from imbbench.analysis.audit.write_up import verdict_table
from imbbench.analysis.control import against
from imbbench.analysis.document import Entry, Table, number, p_value
from imbbench.analysis.render.markdown import grid
from imbbench.analysis.statistics import ALPHA, holm
from imbbench.analysis.summary import method_means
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
    return {paper.file.experiment: audit(paper, list(experiments().values())) for paper in bundled_papers()}


def headline() -> Table:
    auc = audits()["ecfcm"].readings[0].cells.query("metric == 'auc'")
    resampled, plain = (
        auc[auc["resampler"] == name].groupby("dataset", sort=False) for name in ("fcm", "none")
    )
    means = (
        resampled[["published", "reproduced", "in_fold"]].mean().join(plain["in_fold"].mean().rename("plain"))
    )
    means.loc["mean"] = means.mean()
    header = ["AUC", "published", "reproduced before-split (leaks)", "leak-free", "no resampling"]
    return Table("", header, [[str(name), *map(number, row)] for name, row in means.iterrows()])


def claims(paper: str) -> Table:
    rows: list[list[Entry]] = [
        [each.claim.text, str(each.direction or ""), str(each.size or "")]
        for each in audits()[paper].judgements
    ]
    return Table("", ["claim", "direction", "size"], rows, 3)


def suites() -> dict[str, Experiment]:
    return {suite: experiments()[name] for suite, name in boards.SUITES.items()}


def of_experiment(table: Callable[[Experiment], Table]) -> Callable[..., Table]:
    return lambda name: table(experiments()[name])


def ideas() -> Table:
    results = experiments()["multi-class"]
    methods = {str(method): method for method in results.methods}
    pairs = [(method, rival) for method, rivals in IDEAS.items() for rival in rivals]
    tests = [
        against(results, methods[a], methods[b], "bacc", terms.IN_FOLD, by_source=True) for a, b in pairs
    ]
    rows: list[list[Entry]] = []
    for pair, test, p in zip(pairs, tests, holm([test.p for test in tests]), strict=True):
        counts, (gain, low, high) = test.wilcoxon, test.effect
        verdict = "within noise" if p >= ALPHA else "better" if counts.r_plus > counts.r_minus else "worse"
        record = f"{counts.wins}/{counts.ties}/{counts.losses}"
        rows.append([*pair, verdict, record, f"{gain:+.3f} ({low:+.3f} to {high:+.3f})", p_value(p)])
    return Table(
        "", ["method", "against", "verdict", "wins/ties/losses", "gain (95% interval)", "adjusted p"], rows, 3
    )


def means(experiment: str) -> Table:
    results = experiments()[experiment]
    metrics = results.run.config.metrics
    columns = [
        {each.method: each.mean for each in method_means(results, name, terms.IN_FOLD)} for name in metrics
    ]
    rows: list[list[Entry]] = [
        [str(method), *(number(column[method]) for column in columns)] for method in columns[0]
    ]
    return Table("", ["method", *(results.metrics[name].title for name in metrics)], rows)


TABLES: dict[str, Callable[..., Table]] = {
    "headline": headline,
    "verdicts": lambda: verdict_table(list(audits().values())),
    "claims": claims,
    "ranking": of_experiment(boards.ranking),
    "duels": of_experiment(boards.duels),
    "blend-targets": lambda: blend_tables.targets(suites(), blend_tables.halves()),
    "blend-decisions": lambda: blend_tables.decisions(suites(), blend_tables.halves()),
    "ablation": blend_tables.ablation,
    "ideas": ideas,
    "means": means,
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
    for path in pages():
        path.write_text(refreshed(path.read_text("utf-8")), "utf-8")

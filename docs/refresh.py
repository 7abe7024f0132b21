"""`make docs`: rewrites the manual's tables from the committed results.

A table stands between `<!-- results: NAME ARGUMENT -->` and `<!-- end -->`.
"""

import re
from collections.abc import Callable
from functools import cache
from pathlib import Path

from imbbench import terms
from imbbench.analysis.audit.findings import Audit, audit, verdict_table
from imbbench.analysis.audit.published import bundled_papers
from imbbench.analysis.document import Entry, Score, Table, number
from imbbench.analysis.ranking import rank
from imbbench.analysis.render.markdown import grid
from imbbench.experiment.layout import SECONDS
from imbbench.experiment.results import Pair, Results, find_results

ROOT = Path(__file__).parents[1]


@cache
def experiments() -> dict[str, Results]:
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
        [found.claim.text, found.qualified_verdict] for found in audits()[paper].judgements
    ]
    return Table("", ["claim", "verdict"], rows, 2)


def leaderboard() -> Table:
    results = experiments()["leaderboard"]
    rankings = [rank(results, metric, terms.IN_FOLD, by_source=True) for metric in results.run.config.metrics]
    timings = results.timings()
    seconds = timings.groupby(["resampler", "classifier"], observed=True)[SECONDS].sum().sum(axis=1)
    cost = {str(Pair(*method)): total for method, total in seconds.items()}
    columns = []
    for ranking in rankings:
        leader = ranking.mean_ranks.index[0]
        behind = set(
            ranking.pairs.loc[(ranking.pairs["method"] == leader) & ranking.pairs["different"], "other"]
        )
        columns.append(
            {
                method: Score(
                    f"{mean_rank:.1f} ({ranking.scores[method].mean():.3f}){' ▽' * (method in behind)}",
                    mark="best" if method == leader else "",
                )
                for method, mean_rank in ranking.mean_ranks.items()
            }
        )
    rows: list[list[Entry]] = [
        [str(method), *(column[method] for column in columns), f"{cost[method] / cost['random-forest']:.2f}"]
        for method in rankings[0].mean_ranks.index
    ]
    return Table("", ["method", *(terms.METRIC_TITLES[ranking.metric] for ranking in rankings), "cost"], rows)


def significance() -> Table:
    results = experiments()["leaderboard"]
    rows: list[list[Entry]] = []
    for metric in results.run.config.metrics:
        ranking = rank(results, metric, terms.IN_FOLD, by_source=True)
        assert ranking.friedman
        different = f"{ranking.pairs['different'].sum()} of {len(ranking.pairs)}"
        rows.append(
            [terms.METRIC_TITLES[metric], f"{ranking.friedman.f:.1f}", f"{ranking.friedman.p:.0e}", different]
        )
    return Table("", ["metric", "Iman–Davenport F", "p", "pairs that differ"], rows)


TABLES: dict[str, Callable[..., Table]] = {
    "headline": headline,
    "verdicts": lambda: verdict_table(list(audits().values())),
    "claims": claims,
    "leaderboard": leaderboard,
    "significance": significance,
}


def refreshed(page: str) -> str:
    def table(found: re.Match[str]) -> str:
        name, *arguments = found[1].split()
        return f"<!-- results: {found[1]} -->\n{grid(TABLES[name](*arguments))}\n<!-- end -->"

    return re.sub(r"<!-- results: (.+?) -->.*?<!-- end -->", table, page, flags=re.DOTALL)


def pages() -> list[Path]:
    return [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


if __name__ == "__main__":
    for path in pages():
        path.write_text(refreshed(path.read_text("utf-8")), "utf-8")

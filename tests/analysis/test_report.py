"""What the report puts first, and how it looks in a browser."""

import json
import re
from html import escape, unescape

import numpy as np
import pytest

from imbbench.analysis.audit.verdicts import audits_of
from imbbench.analysis.document import Heading, Paragraph, Table
from imbbench.analysis.render.html import to_html
from imbbench.analysis.report import page
from imbbench.analysis.stats.scores import Scores
from imbbench.analysis.views import papers
from imbbench.analysis.views.caveats import cautions
from imbbench.results.read import read_results
from tests.analysis.browser import dom_after_loading
from tests.analysis.stored import store, store_means
from tests.support import RESULTS

HOSTILE = ["<script>document.title='ran'</script>", '"><img src=x onerror=alert(1)>', "a_b & <c>"]


def text_of(html):
    html = re.sub(r"<style>.*?</style>", "", html, flags=re.DOTALL)
    return " ".join(unescape(re.sub(r"<[^>]*>", " ", html)).split())


def first_screen(html):
    return text_of(re.search(r'<section id="findings">.*?</section>', html, re.DOTALL)[0])


def figure_titles(html):
    return [" ".join(title.split()) for title in re.findall(r'<img alt="([^"]*)"', html)]


def report(user, *flags):
    return (user.folder / user("report", "results", *flags).stdout.strip()).read_text("utf-8")


@pytest.fixture
def no_figures(monkeypatch):
    monkeypatch.setattr(page, "_images", lambda request, kinds: [])


def test_the_papers_verdicts_come_first_and_fit_the_first_screen(user, no_figures):
    names = ("ecfcm", "deflection-forest", "enwsvm", "akmeans", "dpcr-elm")
    experiments = [read_results(RESULTS / name) for name in names]
    audits = audits_of(experiments)
    html = page.report_page([Scores.of(experiments[0])], audits, False, print)
    assert len(audits) == 5 and first_screen(html).startswith(text_of(to_html(papers.summary(audits))))
    assert (
        html.index("Table 7.")
        < html.index("Its claims")
        < html.index("scikit-learn", html.index('id="experiments"'))
    )
    store_means(user, dict.fromkeys(HOSTILE, (0.6, 0.7)))
    hostile = report(user)
    # The page allows no script, so a page around it takes the measurements.
    measure = """
        const page = this.contentDocument;
        const bottom = page.querySelector('#findings table, .chart').getBoundingClientRect().bottom;
        page.querySelectorAll('details').forEach(part => part.open = true);
        const excess = page.documentElement.scrollWidth - this.width;
        this.title = JSON.stringify([bottom, excess, page.querySelectorAll('script, img:not([src^=data])').length]);
    """
    frames = (
        f'<iframe srcdoc="{escape(each)}" width="{width}" height="800" onload="{measure}"></iframe>'
        for each, width in ((html, 1280), (html, 390), (hostile, 390))
    )
    dom = dom_after_loading(
        user.folder / user.write("frames.html", f'<meta charset="utf-8">{"".join(frames)}')
    )
    bottoms, excess, tags = zip(*map(json.loads, re.findall(r'title="(\[.*?\])"', dom)), strict=True)
    assert max(bottoms[::2]) <= 800 and max(excess) <= 0 and tags == (0, 0, 0)
    assert all(label in text_of(hostile) for label in HOSTILE)


def test_the_chart_has_the_best_eight_methods_and_their_means(user, monkeypatch):
    store_means(user, {f"m{n}": [n / 10, n / 10 + 0.1] for n in range(9)} | {"failed": [0.99, np.nan]})
    drawn = []
    monkeypatch.setattr(page.style, "content", lambda figure, *options: drawn.append(figure) or b"")
    assert figure_titles(report(user))[0].endswith(": 8 of 10 methods")
    panel = drawn[-1].axes[0]
    assert [label.get_text() for label in panel.get_yticklabels()] == [f"m{n}" for n in range(8, 0, -1)]
    assert panel.lines[0].get_xdata() == pytest.approx(np.arange(8, 0, -1) / 10 + 0.05)


def test_stored_warnings_and_copies_are_on_the_first_screen(no_figures):
    results = read_results(RESULTS / "enwsvm-random")
    results.run.datasets[0].warnings, results.run.datasets[0].copies_across = ["'paid' gives it away."], 37
    screen = first_screen(page.report_page([Scores.of(results)], [], False, print))
    assert len(cautions(results)) == 2 and "'paid' gives it away." in screen and "37 in" in screen


def test_a_run_with_costs_goes_by_cost_and_shows_its_thresholds(study, user):
    html = (user.folder / user("report", study("costs"), "--out=r.html").stdout.strip()).read_text("utf-8")
    assert re.search("lowest mean Cost.*Cost is ", first_screen(html))
    assert "'fraud' predicted as 'genuine'" in text_of(html)
    assert "precision, recall and cost against the threshold" in figure_titles(html)[1]
    assert not re.search("before-split|leak", text_of(html))


def test_several_classes_levels_and_variants_have_their_parts(study, no_figures):
    html = page.report_page(
        [Scores.of(read_results(study(name))) for name in ("grid", "noise", "ablation")], [], False, print
    )
    grid, noise, ablation = map(text_of, re.findall("<article.*?</article>", html, re.DOTALL))
    assert "Each class" in grid and "Each class" not in noise
    assert "Label noise" in noise and "no-new-rows" in ablation


def test_a_folder_gets_every_figure_on_request(user):
    for name in ("a", "b"):
        store_means(user, {"tree": [0.6, 0.7]}, name=name)
    charts = set(figure_titles(report(user)))
    others = [title[:14] for title in figure_titles(report(user, "--all")) if title not in charts]
    assert charts == {"Mean AUC over 2 datasets"} and others == ["a: mean scores", "b: mean scores"]


def test_the_verdict_of_compare_leads_and_its_table_follows(user, monkeypatch, no_figures):
    verdict = [Heading("Which one?"), Paragraph("Use the tree."), Table("The panel", ["method"], [["tree"]])]
    monkeypatch.setattr(page, "verdict_blocks", lambda results: verdict)
    store_means(user, {"tree": [0.6]})
    html = report(user)
    assert first_screen(html).startswith("e: Which one? Use the tree.")
    assert "The panel" in text_of(html) and "The panel" not in first_screen(html)


@pytest.mark.parametrize(("auc", "shown"), [(0.7, "0.700"), (np.nan, "out of luck")])
def test_one_number_or_none_gets_no_picture(user, auc, shown):
    store(user, {("d", "in-fold", "none", "tree"): [auc]})
    html = report(user)
    assert shown in first_screen(html) and not re.search("<figure|<img", html)


def test_the_report_replaces_only_a_report(user):
    store_means(user, {"tree": [0.6]})
    for name in ("results/e/scores.csv", user.write("mine.html", "<p>mine</p>")):
        before = (user.folder / name).read_bytes()
        user.refused("report", "results", "--out", name)
        assert (user.folder / name).read_bytes() == before

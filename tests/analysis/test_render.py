"""Each renderer once. Labels stay text in every format, and every table fits its page."""

import csv
import io
import subprocess
from html.parser import HTMLParser

import pandas as pd
import pytest
from markdown_it import MarkdownIt

from imbbench.analysis.document import (
    Bullets,
    Cited,
    Figure,
    Heading,
    Item,
    Paragraph,
    Score,
    Table,
    p_value,
    score,
)
from imbbench.analysis.render import render, to_csv
from imbbench.analysis.stats.control import compare_with_control
from imbbench.analysis.stats.ranking import rank
from imbbench.analysis.stats.scores import Scores
from imbbench.analysis.views.control import control_blocks
from imbbench.analysis.views.overview import Overview
from imbbench.analysis.views.ranks import ranking_page
from imbbench.results.read import read_results
from tests.support import RESULTS, program

LABELS = [
    "a_b & <c>",
    "=1+1",
    "<script>document.title='ran'</script>",
    '"><img src=x onerror=alert(1)>',
    r"\input{/dev/null} 50% $x^2$ #~",
    "a|b *c* [d](e) `f`",
    "../../up",
    "NA",
]


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.texts = [], []
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.tags.append((tag, dict(attrs)))

    def handle_data(self, data):
        self.texts.append(data.strip())


DOCUMENT = [
    Heading(LABELS[2]),
    Paragraph(LABELS[3]),
    Paragraph("Mind the gap.", is_caution=True),
    Bullets(LABELS[0], [Item(LABELS[5], [LABELS[4]])]),
    Table(
        LABELS[3], ["method", LABELS[0]], [[label, score(0.5, 0.1)] for label in LABELS], caption="A note."
    ),
]
GROUPED = Table(
    "Grouped",
    ["method", "AUC", "F1"],
    [
        ["trees", "", ""],
        [Cited("CART", ["key"]), Score("0.9", mark="best", sign="•"), Score("-0.1")],
        ["mean", "1", "2"],
    ],
    rules=[2],
    spans=[("", 1), ("in-fold", 2)],
)


@pytest.fixture(scope="module")
def large():
    """Tables that are too wide for a line, too long for a page, and both."""
    ecfcm, board = (read_results(RESULTS / name) for name in ("ecfcm", "akmeans"))
    return [
        Overview(ecfcm).in_full(),
        [*Overview(board, show_all=True).in_full(), *ranking_page(rank(Scores.of(board, by_dataset=True)))],
        control_blocks(compare_with_control(Scores.of(board, by_dataset=True), "splitbal")),
    ]


def test_a_p_value_shows_on_which_side_of_the_level_it_lies():
    assert list(map(p_value, [0.0004, 0.0498, 0.0502, 0.051])) == ["<0.001", "0.0498", "0.0502", "0.051"]


def test_in_a_spreadsheet():
    cells = {cell for row in csv.reader(io.StringIO(to_csv(pd.DataFrame({"label": LABELS})))) for cell in row}
    assert cells == {"label", "'=1+1", *LABELS} - {"=1+1"}


@pytest.mark.parametrize("form", ["markdown", "html"])
def test_in_a_page(form):
    source = render(DOCUMENT, form)
    page = Page(source if form == "html" else MarkdownIt().enable("table").render(source))
    assert set(LABELS) <= set(page.texts)
    assert not {tag for tag, _ in page.tags} & {"script", "img", "a", "code", "em"}


def test_html_has_spans_marks_and_embedded_figures():
    page = Page(render([GROUPED, Figure(LABELS[3], png=b"png")], "html"))
    assert ("th", {"colspan": "2"}) in page.tags and ("td", {"class": "best"}) in page.tags
    assert ("img", {"alt": LABELS[3], "src": "data:image/png;base64,cG5n"}) in page.tags


def test_text_by_hand():
    assert render([GROUPED], "text").splitlines() == [
        "Grouped   [* best]",
        "method  in-fold  in-fold",
        "            AUC       F1",
        "------  -------  -------",
        "trees",
        "CART     0.9 •*    -0.1",
        "------  -------  -------",
        "mean          1        2",
    ]


def test_text_fits_100_columns_and_loses_no_score(large):
    for blocks in large:
        text = render(blocks, "text")
        assert max(map(len, text.splitlines())) <= 100
        entries = [entry for block in blocks for row in getattr(block, "rows", ()) for entry in row]
        assert text.count("±") >= sum("±" in str(entry) for entry in entries)


def test_wide_characters_fit_too():
    label = "模糊聚类" * 15
    text = render(
        [Heading(label), Paragraph(label), Table(label, ["a", label], [[label, score(0.5)]])], "text"
    )
    assert max(len(line) + sum(character in label for character in line) for line in text.splitlines()) <= 100


def compiled(user, body):
    """The log, and the text of the PDF."""
    preamble = r"\documentclass{article}\usepackage{booktabs,longtable}\begin{document}"
    (user.folder / "t.tex").write_text(f"{preamble}\n{body}\n\\end{{document}}", "utf-8")
    command = [program("pdflatex"), "-interaction=nonstopmode", "-halt-on-error", "t.tex"]
    done = subprocess.run(command, capture_output=True, text=True, errors="replace", timeout=120)
    assert done.returncode == 0, done.stdout[-2000:]
    return done.stdout, subprocess.check_output([program("pdftotext"), "t.pdf", "-"], text=True)


def test_latex_is_the_tables_alone_with_their_notes_in_the_captions(user):
    source = render([*DOCUMENT, Heading("Next"), GROUPED], "latex")
    user.write("tables.tex", source)
    _, text = compiled(user, r"\input{tables}")
    assert (
        text.split()[:2] == ["Table", "1:"]
        and "document.title" in text.replace("\n", "")
        and "Next" not in text
    )
    for part in ("& <c>", "=1+1", r"\input{/dev/null} 50% $x", "a|b *c* [d](e)", "A note. Mind the gap."):
        assert part in text
    assert text.count("Mind the gap.") == 1
    for part in (
        r"\label{tab:grouped}",
        r"CART~\cite{key}",
        r"\cmidrule(lr){2-3}",
        r"\textbf{0.9}",
        "$-$0.1",
    ):
        assert part in source


def test_large_tables_compile_and_fit_their_pages(user, large):
    sources = [render(blocks, "latex") for blocks in large]
    assert ["begin{longtable}" in source for source in sources] == [False, True, False]
    log, text = compiled(user, "\n\\clearpage\n".join(sources))
    assert "Float too large" not in log and "Overfull" not in log and "spambase" in text

"""Collects a paper's files: one for each float, and one for each section that inputs its floats."""

from collections.abc import Iterable
from pathlib import Path
from string import Template

from matplotlib.figure import Figure

from imbbench.analysis.document import Table
from imbbench.analysis.figures import style
from imbbench.analysis.paper.bibliography import bibtex
from imbbench.analysis.render.latex import (
    LINE,
    breakable,
    lacks_glyph,
    new_name,
    stand_in,
    table_source,
    tabulars,
)

# The text of the class `article` is narrower than most journals', so what fits it fits them.
_ARTICLE_CM, _DEFAULT_CM = 12.1, 16
_MOST_LINES_IN_A_FLOAT = 40
_FIGURE_INCHES, _TITLE_AND_NOTE_INCHES, _TALLEST_IN_THE_BODY = 6.3, 0.6, 6.3


class Manuscript:
    def __init__(self, width: float | None = None) -> None:
        """`width` is that of the text, in centimetres."""
        self._width, self._line = width or _DEFAULT_CM, int(LINE * (width or _ARTICLE_CM) / _ARTICLE_CM)
        self._texts: dict[str, str] = {}
        self._pictures: dict[str, bytes] = {}
        self._taken = {"main", "appendix"}
        self._sections: list[str] = []
        self._waiting: list[str] = []
        self._appendix: dict[str, list[str]] = {}

    def fits(self, table: Table) -> bool:
        """Whether it needs no second part."""
        return len(tabulars(table, self._line)) == 1

    def table(self, table: Table, stem: str, appendix: str = "") -> str:
        """Adds it to the next section or to that part of the appendix, and gives the words that refer to it."""
        name, grids = new_name(stem, self._taken), tabulars(table, self._line)
        if not appendix and "".join(grids).count(r"\\") > _MOST_LINES_IN_A_FLOAT:
            appendix = "Further results"
        if appendix:
            source = table_source(table, self._line, "longtable", f"tab:{name}")
        else:
            caption = _caption(table.title, f"{table.caption} {table.font_legend}", f"tab:{name}")
            size = r"\smallskip\centering\footnotesize\setlength{\tabcolsep}{4pt}"
            source = _float("table*", caption, size, "\n\n\\medskip\n".join(grids))
        self._place(f"tables/{name}", source, appendix)
        return rf"Table~\ref{{tab:{name}}}"

    def figure(self, figure: Figure, stem: str, title: str, caveat: str, appendix: str = "") -> str:
        """The same for a figure, whose title and notes move into the caption."""
        name = new_name(stem, self._taken)
        notes = [
            figure.get_supxlabel(),
            *(legend.get_title().get_text() for legend in figure.legends),
            caveat,
        ]
        for text in figure.texts:
            text.set(visible=False, in_layout=False)
        for legend in figure.legends:
            legend.set_title("")
        height = figure.get_figheight() - _TITLE_AND_NOTE_INCHES - 0.15 * "".join(notes).count("\n")
        figure.set_size_inches(_FIGURE_INCHES, height)
        self._pictures[f"figures/{name}.pdf"] = style.content(figure, "pdf")
        size = r"width=\linewidth,height=0.8\textheight,keepaspectratio"
        image = rf"\centering\includegraphics[{size}]{{figures/{name}.pdf}}"
        source = _float("figure*", image, _caption(title, " ".join(notes), f"fig:{name}"))
        self._place(
            f"figures/{name}", source, "Further figures" if appendix or height > _TALLEST_IN_THE_BODY else ""
        )
        return rf"Figure~\ref{{fig:{name}}}"

    def _place(self, name: str, source: str, appendix: str) -> None:
        self._texts[f"{name}.tex"] = f"{source}\n"
        (self._appendix.setdefault(appendix, []) if appendix else self._waiting).append(rf"\input{{{name}}}")

    def section(self, stem: str, title: str, opening: str, *paragraphs: str) -> None:
        """Its tables come early, since in two columns they can appear no sooner than on the next page."""
        name = new_name(stem, self._taken)
        heading = rf"\subsection{{{breakable(title)}}}\label{{sec:{name}}}"
        tables, figures = (
            "\n".join(line for line in self._waiting if kind in line) for kind in ("tables/", "figures/")
        )
        parts = [heading, opening, tables, *paragraphs, figures]
        self._texts[f"{name}.tex"] = "\n\n".join(filter(None, parts)) + "\n"
        self._sections.append(rf"\input{{{name}}}")
        self._waiting = []

    def note(self, appendix: str, text: str) -> None:
        if text not in (parts := self._appendix.setdefault(appendix, [])):
            parts.append(text)

    @property
    def unprintable(self) -> list[str]:
        """The characters that pdflatex has no font for."""
        return sorted(filter(lacks_glyph, set("".join(self._texts.values()) + str(self._appendix))))

    def files(self) -> dict[str, bytes]:
        # Floats come last, as LaTeX can overfill a page that holds both a float and a longtable.
        titles = sorted(self._appendix, key=lambda title: title == "Further figures")
        appendix = (part for title in titles for part in (rf"\section{{{title}}}", *self._appendix[title]))
        texts = self._texts | {"appendix.tex": "\n\n".join(appendix) + "\n"}
        stand_ins = "".join(
            rf"\ifdefined\DeclareUnicodeCharacter{stand_in(each)}\fi" "\n" for each in self.unprintable
        )
        texts["references.bib"] = bibtex(texts.values())
        main = Template(Path(__file__).with_name("main.tex.template").read_text("utf-8"))
        texts["main.tex"] = main.substitute(
            width=self._width, stand_ins=stand_ins, sections="\n".join(self._sections)
        )
        return {name: text.encode() for name, text in texts.items()} | self._pictures


def paragraph(sentences: Iterable[str], title: str = "") -> str:
    """A sentence to a line, which keeps an author's changes small in a diff."""
    text = "\n".join(filter(None, sentences))
    return f"\\paragraph{{{breakable(title)}.}}\n{text}" if title and text else text


def _caption(title: str, notes: str, label: str) -> str:
    return rf"\caption{{{breakable(f'{title}. {notes}')}}}" + "\n" + rf"\label{{{label}}}"


def _float(environment: str, *lines: str) -> str:
    """A starred float spans both columns of a two-column paper, and is a plain one elsewhere."""
    return "\n".join([rf"\begin{{{environment}}}[!htbp]", *lines, rf"\end{{{environment}}}"])

"""Collects a paper's files: one for each float, and one for each section that inputs its floats."""

from collections.abc import Iterable
from pathlib import Path
from string import Template

from matplotlib.figure import Figure

from imbbench.analysis.document import Table
from imbbench.analysis.figures import style
from imbbench.analysis.paper.bibliography import bibtex
from imbbench.analysis.render import latex
from imbbench.analysis.render.latex import breakable, new_name

# The text of the class `article` is narrower than most journals', so what fits it fits them.
_ARTICLE_CM, _DEFAULT_CM = 12.1, 16
FIGURE_INCHES, _TALLEST_IN_THE_BODY = 6.3, 6.3
DETAILS, FURTHER, SCORES = "Details of the setup", "Further results", "The scores on each dataset"
_FIGURES = "Further figures"


class Manuscript:
    def __init__(self, width: float | None = None) -> None:
        """`width` is that of the text, in centimetres."""
        self._width = width or _DEFAULT_CM
        self._line = int(latex.LINE * (width or _ARTICLE_CM) / _ARTICLE_CM)
        self._texts: dict[str, str] = {}
        self._pictures: dict[str, bytes] = {}
        self._taken = {"main", "appendix"}
        self._sections: list[str] = []
        self._waiting: list[str] = []
        # Floats come last, as LaTeX can overfill a page that holds both a float and a longtable.
        self._appendix: dict[str, list[str]] = {title: [] for title in (DETAILS, FURTHER, SCORES, _FIGURES)}

    def fits(self, table: Table) -> bool:
        return latex.fits(table, self._line)

    def table(self, table: Table, stem: str, appendix: str = "") -> str:
        """Adds it to the next section or to that part of the appendix, and gives the words that refer to it."""
        name = new_name(stem, self._taken)
        # A starred float spans both columns of a two-column paper, and is a plain one elsewhere.
        source = latex.table_source(table, self._line, "longtable" if appendix else "table*", f"tab:{name}")
        is_long = r"\begin{longtable}" in source
        self._place(f"tables/{name}", source, appendix or (FURTHER if is_long else ""))
        return rf"Table~\ref{{tab:{name}}}"

    def figure(self, figure: Figure, stem: str, title: str, caveat: str, appendix: str = "") -> str:
        """The same for a figure, whose title and notes move into the caption."""
        name, (legend,) = new_name(stem, self._taken), figure.legends
        notes = legend.get_title().get_text()
        legend.set_title("")
        figure.texts[0].set(visible=False, in_layout=False)
        figure.set_figheight(height := figure.get_figheight() - 0.4 - 0.16 * len(notes.splitlines()))
        self._pictures[f"figures/{name}.pdf"] = style.content(figure, "pdf")
        lines = [
            r"\begin{figure*}[!htbp]\centering",
            rf"\includegraphics[width=\linewidth,height=0.8\textheight,keepaspectratio]{{figures/{name}.pdf}}",
            rf"\caption{{{breakable(f'{title}. {notes} {caveat}')}}}\label{{fig:{name}}}",
            r"\end{figure*}",
        ]
        is_moved = appendix or height > _TALLEST_IN_THE_BODY
        self._place(f"figures/{name}", "\n".join(lines), _FIGURES if is_moved else "")
        return rf"Figure~\ref{{fig:{name}}}" + (" in the appendix" if is_moved else "")

    def _place(self, name: str, source: str, appendix: str) -> None:
        self._texts[f"{name}.tex"] = f"{source}\n"
        (self._appendix[appendix] if appendix else self._waiting).append(rf"\input{{{name}}}")

    def section(self, stem: str, title: str, opening: str, *paragraphs: str) -> None:
        """Its tables come early, since in two columns they can appear no sooner than on the next page."""
        name = new_name(stem, self._taken)
        heading = rf"\subsection{{{breakable(title)}}}\label{{sec:{name}}}"
        tables = "\n".join(line for line in self._waiting if "tables/" in line)
        figures = "\n".join(line for line in self._waiting if "figures/" in line)
        parts = [heading, opening, tables, *paragraphs, figures]
        self._texts[f"{name}.tex"] = "\n\n".join(filter(None, parts)) + "\n"
        self._sections.append(rf"\input{{{name}}}")
        self._waiting = []

    def note(self, appendix: str, text: str) -> None:
        if text and text not in self._appendix[appendix]:
            self._appendix[appendix].append(text)

    @property
    def unprintable(self) -> list[str]:
        """The characters that pdflatex has no font for."""
        return sorted(filter(latex.lacks_glyph, set("".join(self._texts.values()) + str(self._appendix))))

    def files(self) -> dict[str, bytes]:
        appendix = []
        for title, parts in self._appendix.items():
            new_page, label = r"\clearpage" if title == _FIGURES else "", new_name(title, set())
            appendix += [rf"{new_page}\section{{{title}}}\label{{app:{label}}}", *parts] if parts else []
        texts = self._texts | {"appendix.tex": "\n\n".join(appendix) + "\n"}
        texts["references.bib"] = bibtex(texts.values())
        stand_ins = (
            rf"\ifdefined\DeclareUnicodeCharacter{latex.stand_in(c)}\fi" "\n" for c in self.unprintable
        )
        main = Template(Path(__file__).with_name("main.tex.template").read_text("utf-8"))
        texts["main.tex"] = main.substitute(
            width=self._width, stand_ins="".join(stand_ins), sections="\n".join(self._sections)
        )
        return {name: text.encode() for name, text in texts.items()} | self._pictures


def paragraph(sentences: Iterable[str], title: str = "") -> str:
    """A sentence to a line, which keeps an author's changes small in a diff."""
    text = "\n".join(filter(None, sentences))
    return f"\\paragraph{{{breakable(title)}.}}\n{text}" if title and text else text

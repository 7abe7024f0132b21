"""LaTeX: booktabs tables that are ready for \\input, each with its notes in its caption."""

import re
import textwrap
import unicodedata
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

from imbbench.analysis.document import Block, Bullets, Cited, Entry, Heading, Paragraph, Score, Table
from imbbench.analysis.render.fitting import column_parts, column_widths, wrapped

LINE = 83
"""The characters at \\footnotesize that fit a line of the class `article`, which is narrower than most."""
_LINES_IN_A_FLOAT = 36
# LaTeX stops when too many floats wait for a page.
_FLOATS_AT_ONCE = 12
_SIZE = r"\footnotesize\setlength{\tabcolsep}{4pt}"
_FONTS = {"": "{}", "best": r"\textbf{{{}}}", "best-leaking": r"\textit{{{}}}"}

_ESCAPES = {character: f"\\{character}" for character in "&%$#_{}"} | {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "`": r"\textasciigrave{}",
    '"': r"\texttt{\char34}",
    "[": "{[}",
    "]": "{]}",
    "*": "{*}",
    "±": r"$\pm$",
    "×": r"$\times$",
    "−": "$-$",
    "²": "$^2$",
    "⁺": "$^+$",
    "⁻": "$^-$",
    "√": r"$\surd$",
    "≤": r"$\leq$",
    "≥": r"$\geq$",
    "•": r"$\bullet$",
    "◦": r"$\circ$",
    "…": r"\dots{}",
    "–": "--",
    "“": "``",
    "”": "''",
}
_GREEK = "alpha beta gamma delta epsilon theta lambda mu nu pi rho sigma tau phi chi omega"
_ESCAPES |= {
    unicodedata.lookup(f"GREEK SMALL LETTER {name.upper().replace('LAMBDA', 'LAMDA')}"): f"$\\{name}$"
    for name in _GREEK.split()
}
_TRANSLATION = str.maketrans(_ESCAPES | {"\0": "{}", "\1": r"\allowbreak{}"})

# What pdflatex sets in its default fonts beyond ASCII: these letters, and Latin ones with these accents.
_OTHER_LETTERS = "ßæÆœŒøØłŁı‘’—"
_ACCENTS = "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327"
_LAST_LATIN = "\u017e"


def escape(text: str) -> str:
    return re.sub("-(?=-)", "-\0", " ".join(text.split())).translate(_TRANSLATION)


def breakable(text: str) -> str:
    """Escaped, and with places to end a line in any word that is too long for a narrow column."""

    def marked(word: re.Match[str]) -> str:
        parts = re.split("(?<=[_/=(–])|(?<=[a-z])(?=[A-Z])", word[0])
        return "\1".join(piece for part in parts for piece in textwrap.wrap(part, 20))

    return escape(re.sub(r"[^\s-]{17,}", marked, text))


def lacks_glyph(character: str) -> bool:
    """Whether pdflatex would stop at it."""
    if character.isascii() or character in _ESCAPES or character in _OTHER_LETTERS:
        return False
    letter, *accents = list(unicodedata.normalize("NFD", character))
    return not (character <= _LAST_LATIN and letter.isascii() and all(each in _ACCENTS for each in accents))


def stand_in(character: str) -> str:
    """A line for the preamble that makes pdflatex print the character's number in its place."""
    return rf"\DeclareUnicodeCharacter{{{ord(character):04X}}}{{{{[}}U+{ord(character):04X}{{]}}}}"


def new_name(text: str, taken: set[str]) -> str:
    """A name that is safe for a label or a file on any system. It is added to `taken`, where it was not yet."""
    plain = unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode().lower()
    name = stem = "-".join(re.findall("[a-z0-9]+", plain))[:60].strip("-") or "unnamed"
    number = 1
    while name in taken:
        number += 1
        name = f"{stem}-{number}"
    taken.add(name)
    return name


def to_latex(blocks: Sequence[Block]) -> str:
    """Only tables are typeset. Prose becomes comments, and a caution joins the captions after it."""
    parts, labels = [r"% In the preamble: \usepackage{booktabs,longtable}"], set[str]()
    cautions: list[str] = []
    # A float on the page where a longtable starts can push it off the bottom, so a document has only one kind.
    are_long = any(isinstance(block, Table) and len(block.rows) > _LINES_IN_A_FLOAT for block in blocks)
    for block in blocks:
        match block:
            case Heading(text):
                cautions = []
                parts.append(_comment(text))
            case Paragraph(text, is_caution=is_caution):
                cautions += [text] if is_caution else []
                parts.append(_comment(text))
            case Bullets(title, items):
                parts += map(_comment, [title, *(" ".join([item.text, *item.details]) for item in items)])
            case Table():
                table = replace(block, caption=" ".join([block.caption, *cautions]))
                label = f"tab:{new_name(block.title, labels)}"
                parts.append(table_source(table, LINE, "longtable" if are_long else "table", label))
                parts += [] if are_long or len(labels) % _FLOATS_AT_ONCE else [r"\clearpage"]
    return "\n\n".join(filter(None, parts))


def _comment(text: str) -> str:
    return "\n".join(f"% {line}" for line in textwrap.wrap(" ".join(text.split()), 98))


def _environment(name: str, argument: str, *lines: str) -> str:
    return "\n".join([rf"\begin{{{name}}}{argument}", *filter(None, lines), rf"\end{{{name}}}"])


def table_source(table: Table, line: int, environment: str, label: str) -> str:
    """A float or, for many rows, a longtable. A wide table goes on in further ones under the same number."""
    # LaTeX numbers the tables itself.
    title = table.title + ("" if table.number is None else f" (Table {table.number} of the paper)")
    notes = breakable(f"{title}. {table.caption} {table.font_legend}")
    caption, same_number = rf"\caption{{{notes}}}\label{{{label}}}", ""
    continued = rf"\caption[]{{{breakable(title)} (continued).}}"
    widths, sources = column_widths(table, line, stacked=False), []
    for columns in column_parts(table, widths, line):
        alignment, head, body = _grid(table, columns, widths)
        if environment != "longtable" and body.count(r"\\") <= _LINES_IN_A_FLOAT:
            grid = _environment("tabular", alignment, head, body, r"\bottomrule")
            setup = rf"\smallskip\centering{_SIZE}"
            sources.append(_environment(environment, "[htbp]", same_number, caption, setup, grid))
        else:
            heads = rf"{caption}\\", head, r"\endfirsthead", rf"{continued}\\", head, r"\endhead"
            grid = _environment("longtable", alignment, *heads, r"\bottomrule\endfoot", body)
            setup = rf"\begingroup{_SIZE}\setlength{{\LTcapwidth}}{{\linewidth}}{same_number}"
            sources.append(f"{setup}\n{grid}\\endgroup")
        caption, same_number = continued, r"\addtocounter{table}{-1}"
    return "\n\n".join(sources)


def fits(table: Table, line: int) -> bool:
    """Whether it needs no second part."""
    return len(column_parts(table, column_widths(table, line, stacked=False), line)) == 1


def _grid(table: Table, columns: Sequence[int], widths: list[int]) -> tuple[str, str, str]:
    """The columns' alignment, the head and the body."""
    sides = {column: "l" if column < table.n_labels else "r" for column in columns}
    signed = {c for c in columns for row in table.rows if getattr(row[c], "sign", "")}

    def line(row: Sequence[Entry], anchor: str) -> str:
        cells = (_cell(row[c], widths[c], side, anchor, c in signed) for c, side in sides.items())
        # A row that starts with a parenthesis would be read as an option of the rule above it.
        return re.sub(r"^(?=\()", "{}", " & ".join(cells)) + r" \\"

    ruled, titles, body = table.ruled_rows, table.title_rows, []
    for position, row in enumerate(table.rows):
        title = rf"\multicolumn{{{len(sides)}}}{{@{{}}l}}{{\emph{{{escape(str(row[0]))}}}}} \\"
        body += [r"\midrule"] if position in ruled else []
        body.append(title if position in titles else line(row, "t"))
    head = [r"\toprule", *_spans(table, columns), line(table.header, "b"), r"\midrule"]
    return f"{{@{{}}{''.join(sides.values())}@{{}}}}", "\n".join(head), "\n".join(body)


def _spans(table: Table, columns: Sequence[int]) -> list[str]:
    cells, rules, last = [], "", 0
    for title, group in groupby(table.column_groups[column] for column in columns):
        first, last = last + 1, last + len(list(group))
        cells.append(rf"\multicolumn{{{last - first + 1}}}{{c}}{{{escape(title)}}}")
        rules += rf"\cmidrule(lr){{{first}-{last}}}" if title else ""
    return [" & ".join(cells) + r" \\", rules] if rules else []


def _cell(entry: Entry, width: int, side: str, anchor: str, has_signs: bool) -> str:
    if isinstance(entry, Score):
        figure = escape(re.sub("(?<!e)-", "−", str(replace(entry, sign=""))))
        # Every entry of the column leaves room for a sign, which keeps the digits in line.
        sign = rf"\makebox[6pt][r]{{{escape(entry.sign)}}}" if has_signs else ""
        return _FONTS[entry.mark].format(figure) + sign
    lines = list(map(escape, wrapped(str(entry), width)))
    if isinstance(entry, Cited) and entry.keys:
        lines[-1] += rf"~\cite{{{','.join(entry.keys)}}}"
    if not lines[1:]:
        return lines[0]
    stacked = r"\\".join(lines)
    return rf"\begin{{tabular}}[{anchor}]{{@{{}}{side}@{{}}}}{stacked}\end{{tabular}}"

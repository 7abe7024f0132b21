"""One look for every figure. Series differ in shape or dash as well as in colour, so they survive a grey print."""

import io
import math
import re
import textwrap
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.font_manager import fontManager
from matplotlib.ticker import LogLocator

from imbbench.errors import InputError
from imbbench.output_file import Output, marked, writing_whole

# Okabe and Ito's palette for colour-blind readers, without its pale yellow.
BLUE, VERMILION, GREEN, PURPLE, ORANGE, SKY, BLACK, GREY = COLOURS = (
    *("#0072B2", "#D55E00", "#009E73", "#CC79A7"),
    *("#E69F00", "#56B4E9", "#000000", "#777777"),
)
MARKERS = "os^Dv<P>"
DASHES = ("-", "--", "-.", ":", (0, (6, 1)), (0, (3, 1, 1, 1, 1, 1)), (0, (2, 3)), (0, (8, 2, 1, 2)))

IN_FOLD_STYLE: dict[str, Any] = {"color": BLUE, "marker": "o", "label": "in-fold (leak-free)"}
LEAKING_STYLE: dict[str, Any] = {"color": VERMILION, "marker": "^", "label": "before-split (leaks)"}
PLAIN_STYLE: dict[str, Any] = {"color": GREY, "marker": "s", "mfc": "white", "label": "no resampling"}

_SETTINGS: Any = {
    "font.size": 9,
    "axes.titlesize": 9.5,
    "figure.titlesize": 11,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "grid.color": "#e4e4e4",
    "axes.axisbelow": True,
    "legend.frameon": False,
    "legend.handlelength": 3,
    "legend.title_fontsize": 8,
    "lines.markersize": 5,
    # Labels are text, even with a dollar sign in them.
    "text.parse_math": False,
    "pdf.fonttype": 42,
    "svg.hashsalt": "imbbench",
}
_CJK_FONTS = ("Noto Sans CJK SC", "Noto Sans CJK JP", "WenQuanYi Zen Hei", "PingFang SC", "Microsoft YaHei")
# The end of the first warning differs between releases of matplotlib.
_NO_GLYPH = "Glyph .* missing from|Matplotlib currently does not support"
_METADATA: dict[str, dict[str, str | None]] = {
    "png": {"Software": "imbbench"},
    "svg": {"Creator": "imbbench", "Date": None},
    "pdf": {"Creator": "imbbench", "CreationDate": None},
}
_MARKS = (b"Software\0imbbench", b"<dc:title>imbbench</dc:title>", b"/Creator (imbbench)")


class _Figure(Figure):
    def _repr_png_(self) -> bytes:
        """A notebook shows it so, without pyplot."""
        return content(self, "png", 110)


@contextmanager
def styled(say: Callable[[str], None], inches: float = 7.5) -> Iterator[None]:
    """Figures are made so many inches wide. `say` is told if no font here can draw some character."""
    installed = {font.name for font in fontManager.ttflist}
    fonts = ["DejaVu Sans", *(name for name in _CJK_FONTS if name in installed)]
    settings = _SETTINGS | {"font.family": fonts, "figure.figsize": (inches, inches)}
    with matplotlib.rc_context(settings), warnings.catch_warnings(record=True) as caught:
        warnings.filterwarnings("always", _NO_GLYPH)
        yield
    if any(re.match(_NO_GLYPH, str(warning.message)) for warning in caught):
        say("Some characters are drawn as boxes. Install the font Noto Sans CJK, or use Latin script.")


def panels(title: str, count: int, columns: int, height: float, **shared: Any) -> tuple[Figure, list[Axes]]:
    """`height` is one row's, in inches."""
    columns = min(columns, count)
    rows, figure = math.ceil(count / columns), _Figure(layout="constrained")
    figure.set_figheight(rows * height + 0.7)
    figure.suptitle(textwrap.fill(title, int(11 * figure.get_figwidth())))
    axes = list(figure.subplots(rows, columns, squeeze=False, **shared).flat)
    for unused in axes[count:]:
        unused.remove()
    return figure, axes[:count]


def series(index: int) -> dict[str, Any]:
    size = len(COLOURS)
    return {
        "color": COLOURS[index % size],
        "marker": MARKERS[index % size],
        "linestyle": DASHES[(index + index // size) % size],
    }


def log_x_axis(panel: Axes) -> None:
    """Call it once the values are drawn."""
    panel.set_xscale("log")
    panel.xaxis.set_major_formatter("{x:g}")
    panel.xaxis.set_minor_formatter("")
    low, high = panel.get_xlim()
    if high < 1000 * low:
        panel.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))


def explained(figure: Figure, *notes: str) -> Figure:
    """Adds the legend, with the notes as its title. A figure is lifted into papers, so it takes them along."""
    # Taken from the artists, since matplotlib's own search drops a user's label that starts with an underscore.
    artists = (artist for axes in figure.axes for artist in (*axes.lines, *axes.collections, *axes.patches))
    by_label = {str(artist.get_label() or "_child"): artist for artist in artists}
    entries = {
        f" {short(label, 100)}": each for label, each in by_label.items() if not label.startswith("_child")
    }
    characters = int(16 * figure.get_figwidth())
    columns = max(1, min(5, characters // (max(map(len, entries), default=0) + 10)))
    lines = textwrap.wrap(" ".join(filter(None, notes)), characters)
    figure.legend(
        entries.values(), entries, loc="outside lower center", ncols=columns, title="\n".join(lines)
    )
    figure.set_figheight(figure.get_figheight() + 0.16 * (math.ceil(len(entries) / columns) + len(lines)))
    return figure


def name_rows(panel: Axes, names: list[str]) -> None:
    """The first is at the top."""
    panel.set_yticks(range(len(names)), names)
    panel.set_ylim(len(names) - 0.4, -0.6)


def rows_height(names: list[str], inches: float = 0.22) -> float:
    """The height for evenly spaced rows, of which some may have a name of several lines."""
    return len(names) * max(inches, 0.16 * max(name.count("\n") + 1 for name in names))


def short(label: str, most: int = 44) -> str:
    return label if len(label) <= most else f"{label[: most // 2]}…{label[-(most // 2) + 1 :]}"


def wrapped(label: str, width: int = 44) -> str:
    """On one line, or on about two."""
    return textwrap.fill(short(label, max(24, 2 * width - 8)), width)


def content(figure: Figure, form: str, dpi: int = 200) -> bytes:
    """As a file of that format, which is the same each time."""
    file = io.BytesIO()
    save(figure, file, form, dpi)
    return file.getvalue()


def save(figure: Figure, target: Path | IO[bytes], form: str, dpi: int = 200) -> None:
    figure.savefig(target, format=form, dpi=dpi, metadata=_METADATA[form])


def write(figure: Figure, path: Path, in_own_folder: bool = False) -> None:
    """In the format of its suffix. It replaces only a figure that imbbench drew."""
    if (form := path.suffix.lower().lstrip(".")) not in _METADATA:
        raise InputError(f"{path}: end the name in .png, .svg or .pdf.")
    # Earlier releases left only matplotlib's mark, which counts only in the folder that they drew in by default.
    marks = (*_MARKS, b"matplotlib.org") if in_own_folder else _MARKS
    kind = Output("figure", lambda old: any(marked("", mark).recognises(old) for mark in marks))
    with writing_whole(path, kind) as file:
        save(figure, file, form)

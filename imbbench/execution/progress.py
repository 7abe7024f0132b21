"""A progress bar with the time left on a terminal or in a notebook; elsewhere, a line now and then."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from html import escape

from imbbench.execution.estimate import duration

_SECONDS_BETWEEN_LINES = 20
# The estimate made before the run counts as much as this share of the work, once it is done and timed.
_WEIGHT_OF_ESTIMATE = 0.1


def say(line: str) -> None:
    print(line, file=sys.stderr, flush=True)


def seconds_left(elapsed: float, share_done: float, expected: float) -> float:
    """At the pace so far, pulled toward the expected pace, as the first few fits say little about the rest."""
    pace = (elapsed + _WEIGHT_OF_ESTIMATE * expected) / (share_done + _WEIGHT_OF_ESTIMATE)
    return pace * max(0, 1 - share_done)


@contextmanager
def progress(name: str, n_fits: int, expected_seconds: float) -> Iterator[Callable[[int, float], None]]:
    """Gives a function to call with the number of fits that have just finished, and their share of all the work."""
    started = last_line = time.monotonic()
    fits_done, share_done = 0, 0.0

    def status(fits: int, share: float) -> str:
        nonlocal fits_done, share_done
        fits_done, share_done = fits_done + fits, share_done + share
        left = seconds_left(time.monotonic() - started, share_done, expected_seconds)
        return f"{fits_done:,}/{n_fits:,} fits, about {duration(left)} left"

    def now_and_then(seconds: float, show: Callable[[str], None]) -> Callable[[int, float], None]:
        def advance(fits: int, share: float) -> None:
            nonlocal last_line
            text = status(fits, share)
            if time.monotonic() - last_line > seconds:
                last_line = time.monotonic()
                show(f"{name}: {text}")

        return advance

    if (ipython := sys.modules.get("IPython")) and hasattr(ipython.get_ipython(), "kernel"):
        from IPython.display import HTML, display

        shown, template = display(HTML(""), display_id=True), '<progress value="{:.3f}"></progress> {}'
        yield now_and_then(0.2, lambda text: shown.update(HTML(template.format(share_done, escape(text)))))
        shown.update(HTML(""))
        return
    if not sys.stderr.isatty():
        yield now_and_then(_SECONDS_BETWEEN_LINES, say)
        return

    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn

    columns = TextColumn(name, markup=False), BarColumn(), TextColumn("{task.description}")
    with Progress(*columns, console=Console(stderr=True), transient=True, refresh_per_second=4) as bar:
        line = bar.add_task(status(0, 0), total=1)
        yield lambda fits, share: bar.update(line, advance=share, description=status(fits, share))

"""What a model keeps of its training columns, to tell when new rows are unlike them. It holds none of the rows."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy.stats import chi2_contingency, hypergeom

from imbbench.data.new_rows import Tally
from imbbench.data.parsing.spelling import quoted
from imbbench.data.schema import Schema
from imbbench.model.matrix import to_floats
from imbbench.terms import counted

Summary = dict[str, Any]
"""Plain arrays, with a row for each column, so that a saved model can hold it."""

_BINS = 10
_FEWEST_VALUES = 20
# A change of unit multiplies, so a fence lies this factor beyond the 1st or the 99th percentile.
# A column that rises with the rows' order is a clock, which is expected to run on.
_FENCE, _CLOCK_FENCE, _CLOCK_CORRELATION = 1.25, 100, 0.9
_FAR_SHARE = 0.2
# However many complete rows training had, a row or two with a gap say nothing of their source.
_FEWEST_GAPS = 5
# The chances that new rows of the training rows' own source get a note, and have a column listed as shifted.
_FALSE_NOTES, _FALSE_SHIFTS = 1e-4, 0.01
_LEAST_SHIFT = 0.1
_MOST_NOTES = 10


def summarise(features: pd.DataFrame, times: np.ndarray | None) -> Summary:
    order = np.arange(len(features)) if times is None else np.argsort(np.argsort(times, kind="stable"))
    edges, fences = np.full((features.shape[1], _BINS - 1), np.inf), np.full((features.shape[1], 3), np.nan)
    for at, (_, column) in enumerate(features.items()):
        if column.dtype == "category":
            commonest = column.dropna().cat.codes.value_counts().index[: _BINS - 1]
            edges[at, : len(commonest)] = commonest
        elif column.dtype.kind == "f" and (known := column.notna().to_numpy()).any():
            with np.errstate(all="ignore"):
                values = column.to_numpy()[known]
                edges[at], fences[at] = _edges(values), _fences(values, order[known])
    summary: Summary = {"edges": edges, "fences": fences}
    counts = {"bins": bin_counts(summary, features), "far": far_counts(summary, features)}
    return summary | counts | {"check_sum": int(row_hashes(features).sum())}


def _edges(values: np.ndarray) -> np.ndarray:
    """The deciles, or the values if they are few. They are rounded, so that none is a row's own measurement."""
    distinct = np.unique(values)
    edges = distinct[:-1] if len(distinct) <= _BINS else np.quantile(values, np.arange(1, _BINS) / _BINS)
    spread = (np.ptp(edges) if edges.size else 0) or np.ptp(values) or 1
    digits = 2 - int(np.clip(np.floor(np.log10(spread)), -300, 300))
    rounded = np.unique([round(float(edge), digits) for edge in edges])
    return np.pad(rounded, (0, _BINS - 1 - len(rounded)), constant_values=np.inf)


def _fences(values: np.ndarray, order: np.ndarray) -> list[float]:
    """The lowest and the highest usual value, and the least usual size. Zero is the same in every unit."""
    if len(nonzero := values[values != 0]) < _FEWEST_VALUES:
        return [np.nan] * 3
    factor = _CLOCK_FENCE if abs(np.corrcoef(values, order)[0, 1]) > _CLOCK_CORRELATION else _FENCE
    (low, high), least = np.quantile(nonzero, [0.01, 0.99]), np.quantile(abs(nonzero), 0.01)
    fences = min(low * factor, low / factor), max(high * factor, high / factor), least / factor
    return [float(f"{fence:.2g}") for fence in fences]


def row_hashes(features: pd.DataFrame) -> np.ndarray:
    """Their sum tells the training rows, in any order and format. Formats differ in a number's last digits."""
    with np.errstate(over="ignore"):
        cells = np.nan_to_num(to_floats(features).astype(np.float32) + 0, nan=np.pi).view(np.uint32)
    return pd.util.hash_array(cells @ pd.util.hash_array(np.arange(1, cells.shape[1] + 1)))


def far_counts(summary: Summary | None, features: pd.DataFrame) -> np.ndarray:
    """By column: the values beyond its fences, all but the zeros, and the sum of their logarithms.

    The counts of chunks add up. Models from before there were summaries have none.
    """
    counts = np.zeros((features.shape[1], 3))
    if summary:
        fenced = ~np.isnan(summary["fences"][:, 0])
        (low, high, least), values = summary["fences"][fenced].T, features.loc[:, fenced].to_numpy(float)
        has_size = abs(values) > 0
        is_far = has_size & ((values < low) | (values > high) | (abs(values) < least))
        logs = np.log(np.where(has_size, abs(values), 1))
        counts[fenced] = np.column_stack([each.sum(axis=0) for each in (is_far, has_size, logs)])
    return counts


def column_notes(summary: Summary | None, names: list[str], far: np.ndarray, tally: Tally) -> list[str]:
    """On the columns whose new values, or gaps, are unlike training's. `far` is what `far_counts` gave."""
    return [*_far_notes(summary, names, far), *_gap_notes(summary, names, tally)] if summary else []


def _is_beyond_chance(hits: float, rows: float, old_hits: float, old_rows: float, n_columns: int) -> bool:
    """Fisher's exact test of a higher share, with Bonferroni's correction."""
    return bool(hypergeom.sf(hits - 1, rows + old_rows, hits + old_hits, rows) < _FALSE_NOTES / n_columns)


def _far_notes(summary: Summary, names: list[str], counts: np.ndarray) -> list[str]:
    """On the columns with a fifth of their values beyond the fences."""
    notes = []
    for at in np.flatnonzero(counts[:, 0] > _FAR_SHARE * counts[:, 1]):
        (far, size, logs), (old_far, old_size, old_logs) = counts[at], summary["far"][at]
        if _is_beyond_chance(far, size, old_far, old_size, len(names)):
            ratio = float(f"{np.exp(np.clip(logs / size - old_logs / old_size, -700, 700)):.2g}")
            is_scaled = far > size / 2 and max(ratio, 1 / ratio) > _FENCE
            sizes = f", and is typically {ratio:,g} times as large" if is_scaled else ""
            notes.append(
                f"Column {names[at]!r} lies far outside what training saw in {counted(int(far), 'row')}{sizes}. "
                "If its unit has changed, convert it, since the scores of those rows cannot be trusted."
            )
    return _first_of(notes)


def _gap_notes(summary: Summary, names: list[str], tally: Tally) -> list[str]:
    """On the columns that are mostly empty, and twice as often as in training."""
    notes, rows = [], tally.rows
    for name, bins in zip(names, summary["bins"], strict=True):
        gaps, old_gaps, old_rows = tally.gaps.get(name, 0), bins[_BINS], bins.sum()
        if (
            gaps >= _FEWEST_GAPS
            and gaps / rows > max(0.5, 2 * old_gaps / old_rows)
            and _is_beyond_chance(gaps, rows, old_gaps, old_rows, len(names))
        ):
            notes.append(
                f"Column {name!r} is empty in {gaps:,} of {rows:,} rows, against {old_gaps:,} of {old_rows:,} in "
                "training. If its values were lost, restore them, since the scores of those rows cannot be trusted."
            )
    return _first_of(notes)


def _first_of(notes: list[str]) -> list[str]:
    more = len(notes) - _MOST_NOTES
    return notes[:_MOST_NOTES] + [f"The same holds for {counted(more, 'more column')}."] * (more > 0)


def bin_counts(summary: Summary, features: pd.DataFrame) -> np.ndarray:
    """By column: the rows between its edges, or of its commonest categories and of any other; and then its gaps."""
    counts = np.zeros((features.shape[1], _BINS + 1), np.int64)
    for at, (_, column) in enumerate(features.items()):
        edges = summary["edges"][at]
        if column.dtype == "category":
            is_listed = column.cat.codes.to_numpy()[:, None] == edges
            bins = np.where(is_listed.any(axis=1), is_listed.argmax(axis=1), _BINS - 1)
        else:  # Dates move on, so only their gaps are compared.
            bins = np.searchsorted(edges, column.to_numpy() if column.dtype.kind == "f" else np.zeros(1))
        counts[at] = np.bincount(np.where(column.isna(), _BINS, bins), minlength=_BINS + 1)
    return counts


class Shift(NamedTuple):
    column: str
    stability_index: float
    rows: str
    """The kind of rows whose share changed most, such as "above 40"."""
    share_before: float
    share_now: float


def shifts(summary: Summary, schema: Schema, counts: np.ndarray) -> Iterator[Shift]:
    """The columns whose population stability index is over 0.1, if a chi-squared test rules out chance."""
    for column, edges, *both in zip(schema.columns, summary["edges"], summary["bins"], counts, strict=True):
        table = np.array(both)
        used, shares = table[:, table.any(axis=0)], table / table.sum(axis=1, keepdims=True)
        before, now = (used + 0.5) / (used + 0.5).sum(axis=1, keepdims=True)
        index = float((now - before) @ np.log(now / before))
        if index > _LEAST_SHIFT and chi2_contingency(used).pvalue < _FALSE_SHIFTS / len(counts):
            kinds = {"empty": shares[:, _BINS]}
            for at, edge in enumerate(edges[np.isfinite(edges)]):
                if column.kind == "category":
                    kinds[quoted(column.categories[int(edge)])] = shares[:, at]
                    kinds["rare or new categories"] = shares[:, _BINS - 1]
                else:
                    kinds[f"above {edge:,.10g}"] = shares[:, at + 1 : _BINS].sum(axis=1)
            rows = max(kinds, key=lambda kind: np.ptp(kinds[kind]))
            yield Shift(column.name, index, rows, *kinds[rows])

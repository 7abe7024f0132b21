"""Draws a kind of figure from a results folder, and reads what is in its panels."""

import pandas as pd

from imbbench.analysis.figures import KINDS, style
from imbbench.analysis.figures.request import Request
from imbbench.analysis.stats.scores import Scores
from imbbench.results.read import read_results


def drawn(folder, kind, metric=None, **asked):
    with style.styled(print):
        return list(KINDS[kind](Request(Scores.of(read_results(folder), metric), **asked)))


def stored(user):
    return user.folder / "results/e"


def lines(panel):
    return {line.get_label(): line.get_xydata() for line in panel.lines}


def marks(panel):
    return {dots.get_label(): len(dots.get_offsets()) for dots in panel.collections}


def means(folder, metric, *by):
    return pd.read_csv(folder / "scores.csv").groupby(list(by))[metric].mean()

"""One look for every figure. The colours are Okabe and Ito's, safe for colour-blind eyes."""

import itertools
import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import matplotlib
import numpy as np
import pandas as pd
import seaborn
from matplotlib.axes import Axes
from matplotlib.figure import Figure

BLUE, ORANGE, GREEN, RED, PURPLE, SKY = (
    "#0072B2",
    "#E69F00",
    "#009E73",
    "#D55E00",
    "#CC79A7",
    "#56B4E9",
)
PALETTE = (BLUE, ORANGE, GREEN, PURPLE, RED, SKY)
INK, GREY = "#222222", "#8A8A8A"
COLOURS = {"cnn0": BLUE, "cnn1": ORANGE, "rnn": GREEN, "unigram": BLUE, "bigram": RED}
COLOURS |= {"quick": PURPLE, "paper": INK, "log-mel": INK}
_NAMES = {
    "cnn0": "CNN0",
    "cnn1": "CNN1",
    "rnn": "RNN",
    "speech_to_image": "speech → image",
    "image_to_speech": "image → speech",
    "srs": "SRS",
    "srs_unshared": "SRS without shared words",
    "sbert": "SBERT",
    "nearest_other": "nearest, other topic",
    "d_prime": "d′",
    "purity": "k-means purity",
    "svm": "linear SVM, UAR",
    "knn": "KNN, UAR",
    "node": "one node a type, UAR",
    "svm_war": "linear SVM, WAR",
    "knn_war": "KNN, WAR",
    "svm_control": "SVM, shuffled labels",
    "knn_control": "KNN, shuffled labels",
    "psi": "PSI",
    "abx": "ABX accuracy",
    "cosine_within": "distance within types",
    "cosine_across": "distance across types",
    "cosine_gap": "across − within",
    "cosine_ratio": "across ÷ within",
    "regression": "regression (supervised)",
    "input": "log-mel",
    "f": "F",
    "r_value": "R-value",
    "alpha0": "α₀",
    "p_stop": "p#",
}


def named(key: object) -> str:
    """What a figure calls a table's key."""
    return _NAMES.get(str(key), str(key))


@contextmanager
def themed() -> Iterator[None]:
    """Draw in the book's style without changing the user's. Works as a decorator too."""
    settings = {
        **seaborn.axes_style("ticks"),
        **seaborn.plotting_context("paper", font_scale=1.05),
        "font.sans-serif": ["DejaVu Sans"],
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.grid": True,
        "axes.grid.axis": "y",
        "grid.color": "#ECECEC",
        "legend.frameon": False,
        "text.parse_math": False,  # A word with dollar signs in it is still a word.
    }
    with matplotlib.rc_context(settings):
        yield


def panels(
    rows: int, columns: int, height: float, **sharing: bool | str
) -> tuple[Figure, np.ndarray]:
    """A figure as wide as the page, and its grid of axes."""
    figure = Figure(figsize=(7.4, height), layout="constrained")
    return figure, figure.subplots(rows, columns, squeeze=False, **sharing)  # type: ignore[call-overload]


def facets(
    table: pd.DataFrame,
    row: str,
    column: str,
    draw: Callable[[Axes, pd.DataFrame], None],
    *,
    height: float = 1.9,
) -> Figure:
    """Draw a panel for each pair of values of two columns, with one legend for all."""
    rows, columns = table[row].unique(), table[column].unique()
    figure, grid = panels(len(rows), len(columns), 0.7 + height * len(rows), sharey="row")
    for (i, j), axes in np.ndenumerate(grid):
        part = table[(table[row] == rows[i]) & (table[column] == columns[j])]
        if len(part):
            draw(axes, part)
        axes.set(title=named(columns[j]) if i == 0 else "", ylabel="" if j else named(rows[i]))
        if i < len(rows) - 1:
            axes.set_xlabel("")
    legend(figure)
    return figure


def line(axes: Axes, x: Sequence[float], rows: pd.DataFrame, colour: str, **style: object) -> None:
    """Draw the `value` of some rows as a line, in a band from `low` to `high`."""
    axes.plot(x, rows["value"], **({"color": colour, "marker": "o", "markersize": 3} | style))  # type: ignore[arg-type]
    axes.fill_between(x, rows["low"], rows["high"], color=colour, alpha=0.15, linewidth=0)


def colours(names: Iterable[str]) -> dict[str, str]:
    """A colour for each model: its own if it has one, and else one that ours do not use."""
    spare = itertools.cycle([PURPLE, RED, SKY, "#7A5230", "#5B2C83"])
    return {name: COLOURS.get(name) or next(spare) for name in dict.fromkeys(names)}


def dots(axes: Axes, table: pd.DataFrame, category: str) -> None:
    """A row of dots with error bars for each value of a column. Untrained models' are hollow."""
    places = {name: place for place, name in enumerate(table[category].unique())}
    shown = table[table["model"] != "chance"]
    hues = colours(shown["encoder"])
    shifts = dict(zip(hues, np.linspace(-0.45, 0.45, len(hues) + 2)[1:], strict=False))
    for (encoder, model), rows in shown.groupby(["encoder", "model"], sort=False):
        colour, hollow = hues[encoder], model == "untrained"
        y, label = rows[category].map(places) + shifts[encoder], None if hollow else named(encoder)
        style = {"color": colour, "mfc": "white" if hollow else colour, "ms": 5, "label": label}
        marker = "s" if model == "input" else "o"
        axes.errorbar(rows["value"], y, xerr=errors(rows), fmt=marker, **style)  # type: ignore[arg-type]
    axes.errorbar([], [], fmt="o", color=GREY, mfc="white", ms=5, label="untrained")
    striped(axes, places)


def striped(axes: Axes, places: dict[Any, int]) -> None:
    """Name some rows, from the top down, and shade every other one."""
    axes.set_yticks(list(places.values()), map(named, places))
    axes.set_ylim(len(places) - 0.5, -0.5)
    axes.grid(visible=False)
    for place in range(0, len(places), 2):
        axes.axhspan(place - 0.5, place + 0.5, color="#F4F4F4", zorder=0)


def errors(rows: pd.DataFrame) -> np.ndarray:
    """The lengths of error bars, below and above."""
    return np.array([rows["value"] - rows["low"], rows["high"] - rows["value"]]).clip(0)


def legend(figure: Figure, columns: int = 6) -> None:
    """Gather the labels of all panels above the figure, in even rows of so many at most."""
    entries: dict[str, Any] = {}
    for axes in figure.axes:
        handles, labels = axes.get_legend_handles_labels()
        entries |= dict(zip(labels, handles, strict=True))
    columns = math.ceil(len(entries) / math.ceil(len(entries) / columns)) if entries else 1
    figure.legend(entries.values(), list(entries), loc="outside upper center", ncols=columns)

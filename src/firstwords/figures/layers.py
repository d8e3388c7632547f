"""Scores against depth. Colour is the model; solid or filled is trained, and dashed untrained."""

import functools

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from firstwords.figures import theme
from firstwords.figures.theme import GREY, INK, named, themed
from firstwords.tables import pool, select

_UNTRAINED = {"linestyle": "--", "marker": "", "lw": 0.9}


def _hues(table: pd.DataFrame) -> dict[str, str]:
    return theme.colours(table["encoder"])


def _lines(axes: Axes, table: pd.DataFrame, x: str, hues: dict[str, str], **style: object) -> None:
    """The models, over chance."""
    for (encoder, model), rows in table.groupby(["encoder", "model"], sort=False):
        if model in ("trained", "untrained"):
            own = style | {"label": named(encoder)} if model == "trained" else _UNTRAINED
            theme.line(axes, rows[x], rows, hues[encoder], **own)
    axes.plot([], [], "--", color=GREY, lw=0.9, label="untrained")
    for chance in select(table, model="chance").itertuples():
        axes.axhline(chance.value, color=GREY, linestyle=":", label="chance")


def _by_layer(axes: Axes, table: pd.DataFrame, hues: dict[str, str], x: str = "layer") -> None:
    _lines(axes, table, x, hues)
    heard = select(table, model="input")
    axes.axhline(heard["value"].item(), color=INK, lw=0.5, zorder=1)
    axes.errorbar(0, heard["value"], theme.errors(heard), fmt="s", ms=4, color=INK, label="log-mel")
    axes.xaxis.set_major_locator(MaxNLocator(7, integer=x == "layer", steps=[1, 2, 5, 10]))
    axes.set_xlabel(x)


@themed()
def layers(table: pd.DataFrame, rows: str, *, label: str = "") -> Figure:
    """A column of panels for each unit, and a row for each value of `rows`, with a shared `label`.

    If one model is over twice as deep as another, depth is a share of each one's layers.
    """
    table = pool(table)
    tops = table.groupby("encoder")["layer"].transform("max")
    x = "layer" if tops.max() <= 2 * tops[tops > 0].min() else "share of depth"
    table = table.assign(**{"share of depth": table["layer"] / tops.clip(lower=1)})
    draw = functools.partial(_by_layer, hues=_hues(table), x=x)
    figure = theme.facets(table, rows, "unit", draw, height=1.75)
    if label:
        figure.supylabel(label, fontsize="medium")
    return figure


@themed()
def detectors(table: pd.DataFrame, label: str) -> Figure:
    """Each model's peaks between its ceiling and the blind detectors, for one unit and measure."""
    table = pool(table)
    shared, hues = select(table, encoder="log-mel", detector="peaks"), _hues(table)
    blind = {
        "ceiling": (INK, "_", "-."),
        "periodic": (theme.RED, "x", "-"),
        "random": (GREY, "+", "-"),
    }

    def draw(axes: Axes, part: pd.DataFrame) -> None:
        baselines = select(shared, curve=part["curve"].iloc[0])
        _by_layer(axes, pd.concat([select(part, detector="peaks"), baselines]), hues)
        for name, (colour, marker, dashes) in blind.items():
            rows = select(part, model="trained", detector=name)
            style = {"marker": marker, "linestyle": dashes, "lw": 0.8, "markeredgewidth": 0.8}
            theme.line(axes, rows["layer"], rows, colour, label=name, **style)

    models = table[table["encoder"] != "log-mel"]
    figure = theme.facets(models, "curve", "encoder", draw, height=1.75)
    figure.supylabel(label, fontsize="medium")
    return figure


@themed()
def thresholds(table: pd.DataFrame, label: str) -> Figure:
    """A score against the peaks' threshold, for each curve and unit."""
    table = pool(table)

    def draw(axes: Axes, part: pd.DataFrame) -> None:
        _lines(axes, part, "threshold", _hues(table), marker="")
        heard = select(part, model="input")
        theme.line(axes, heard["threshold"], heard, INK, marker="", lw=0.8, label="log-mel")
        axes.set(xlabel="threshold (SD)", ylim=(-0.5, 1))

    figure = theme.facets(table, "curve", "unit", draw, height=1.75)
    figure.supylabel(label, fontsize="medium")
    return figure


@themed()
def counterparts(points: pd.DataFrame) -> Figure:
    """Each left-out measure against the one that the paper kept, with a dot a layer and unit."""
    figure, grid = theme.panels(3, 3, 6)
    pairs, hues = list(points.groupby(["left_out", "counterpart"], sort=False)), _hues(points)
    for axes, ((left, kept), own) in zip(grid.flat, pairs, strict=False):
        for (encoder, model), rows in own.groupby(["encoder", "model"], sort=False):
            colour = GREY if model == "chance" else hues[encoder]
            marker = {"input": "s", "chance": "x"}.get(model, "o")
            label = {"trained": named(encoder), "untrained": None}.get(model, named(model))
            face = "white" if model == "untrained" else colour
            style = {"color": colour, "mfc": face, "ms": 3.5, "mew": 0.7, "label": label}
            axes.plot(rows["x"], rows["y"], marker, **style)
        axes.plot([], [], "o", color=GREY, mfc="white", ms=3.5, mew=0.7, label="untrained")
        axes.set(
            xlabel=named(kept), ylabel="content words only" if left == "content" else named(left)
        )
    for axes in grid.flat[len(pairs) :]:
        axes.set_visible(False)
    theme.legend(figure)
    return figure


@themed()
def relatedness(table: pd.DataFrame, rows: str, label: str) -> Figure:
    """A panel for each measure of meaning, with a row of dots for each value of `rows`."""
    table = pool(table)
    height = 1.1 + table[rows].nunique() * (0.2 + 0.11 * table["encoder"].nunique())
    figure, grid = theme.panels(1, 3, height, sharey=True)
    for axes, (measure, part) in zip(grid[0], table.groupby("measure", sort=False), strict=True):
        theme.dots(axes, part, rows)
        random = select(part, neighbours="random")["value"]
        axes.axvline(random.mean() if len(random) else 0, color=GREY, linestyle=":", label="chance")
        axes.set(title=named(measure), xlabel=label)
    theme.legend(figure)
    return figure

"""Figures of training. Colour is the encoder; solid is trained, and dashed or hollow untrained."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from firstwords.figures import theme
from firstwords.figures.theme import COLOURS, GREY, INK, named, themed
from firstwords.tables import pool, select


@themed()
def learning_curves(table: pd.DataFrame, chance: Mapping[str, float], k: int = 10) -> Figure:
    """The loss and the development recall@k against the epoch."""
    figure, grid = theme.panels(1, 3, 2.9)
    table = pool(table[table["measure"] != "minutes"])
    for axes, (measure, part) in zip(grid[0], table.groupby("measure", sort=False), strict=True):
        for encoder, rows in part.groupby("encoder", sort=False):
            theme.line(axes, rows["epoch"], rows, COLOURS[encoder], label=named(encoder))
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
        axes.set(xlabel="epoch", title="training", ylabel="loss", ylim=(0, None))
        if measure in chance:
            axes.axhline(chance[measure], color=GREY, linestyle=":", label="chance")
            axes.set(title=named(measure), ylabel=f"development recall@{k}")
            axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    theme.legend(figure)
    return figure


@themed()
def recipes(table: pd.DataFrame, chance: float, k: int = 10) -> Figure:
    """Each recipe's development recall@k, from speech to image, against the time spent."""
    figure, grid = theme.panels(1, 1, 2.8)
    axes = grid[0, 0]
    for recipe, rows in pool(table).groupby("recipe"):
        minutes, found = (select(rows, measure=name) for name in ("minutes", "speech_to_image"))
        theme.line(axes, minutes["value"], found, COLOURS[recipe], label=f"{recipe} recipe")
    axes.axhline(chance, color=GREY, linestyle=":", label="chance")
    axes.set(xlabel="minutes of training", ylabel=f"development recall@{k}", ylim=(0, None))
    axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    theme.legend(figure)
    return figure


@themed()
def recall(table: pd.DataFrame) -> Figure:
    """Recall@k in both directions, beside the untrained models and chance."""
    figure, grid = theme.panels(1, 2, 3, sharex=True, sharey=True)
    table = pool(table).assign(at=lambda rows: "recall@" + rows["k"].astype(str))
    for axes, (way, part) in zip(grid[0], table.groupby("direction", sort=False), strict=True):
        theme.dots(axes, part, "at")
        chance = part[part["model"] == "chance"]["value"]
        middles = np.arange(len(chance))
        axes.vlines(chance, middles - 0.45, middles + 0.45, INK, ":", label="chance")
        axes.set(title=named(way), xlabel="queries answered")
        axes.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    theme.legend(figure)
    return figure

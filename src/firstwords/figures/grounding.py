"""Figures of Part I. Colour is the encoder; solid is trained, and dashed or hollow untrained."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from firstwords.figures import theme
from firstwords.figures.theme import COLOURS, GREY, INK, named, themed
from firstwords.grounding.logmel import FRAME_SECONDS
from firstwords.tables import pool, select


@themed()
def learning_curves(table: pd.DataFrame, chance: Mapping[str, float]) -> Figure:
    """The loss and the development recall@10 against the epoch."""
    figure, grid = theme.panels(1, 3, 2.9)
    table = pool(table[table["measure"] != "minutes"])
    for axes, (measure, part) in zip(grid[0], table.groupby("measure", sort=False), strict=True):
        for encoder, rows in part.groupby("encoder", sort=False):
            theme.line(axes, rows["epoch"], rows, COLOURS[encoder], label=named(encoder))
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
        axes.set(xlabel="epoch", title="training", ylabel="loss", ylim=(0, None))
        if measure in chance:
            axes.axhline(chance[measure], color=GREY, linestyle=":", label="chance")
            axes.set(title=named(measure), ylabel="development recall@10")
            axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    theme.legend(figure)
    return figure


@themed()
def recipes(table: pd.DataFrame, chance: float) -> Figure:
    """Each recipe's development recall@10, from speech to image, against the time spent."""
    figure, grid = theme.panels(1, 1, 2.8)
    axes = grid[0, 0]
    for recipe, rows in pool(table).groupby("recipe"):
        minutes, found = (select(rows, measure=name) for name in ("minutes", "speech_to_image"))
        theme.line(axes, minutes["value"], found, COLOURS[recipe], label=f"{recipe} recipe")
    axes.axhline(chance, color=GREY, linestyle=":", label="chance")
    axes.set(xlabel="minutes of training", ylabel="development recall@10", ylim=(0, None))
    axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    theme.legend(figure)
    return figure


def _dots(axes: Axes, table: pd.DataFrame, category: str) -> None:
    """A row of dots with error bars for each value of a column."""
    places = {name: place for place, name in enumerate(table[category].unique())}
    encoders = list(table["encoder"].dropna().unique())
    for (encoder, model), rows in table.groupby(["encoder", "model"], sort=False):
        colour, trained = COLOURS[encoder], model == "trained"
        y = rows[category].map(places) + 0.22 * (encoders.index(encoder) - (len(encoders) - 1) / 2)
        style = {"color": colour, "mfc": colour if trained else "white", "ms": 5, "fmt": "o"}
        label = named(encoder) if trained else None
        axes.errorbar(rows["value"], y, xerr=theme.errors(rows), label=label, **style)  # type: ignore[arg-type]
    axes.errorbar([], [], fmt="o", color=GREY, mfc="white", ms=5, label="untrained")
    axes.set_yticks(list(places.values()), map(named, places))
    axes.set_ylim(len(places) - 0.5, -0.5)
    axes.grid(visible=False)
    for place in range(0, len(places), 2):
        axes.axhspan(place - 0.5, place + 0.5, color="#F4F4F4", zorder=0)


@themed()
def recall(table: pd.DataFrame) -> Figure:
    """Recall@k in both directions, beside the untrained models and chance."""
    figure, grid = theme.panels(1, 2, 3, sharex=True, sharey=True)
    table = pool(table).assign(at=lambda rows: "recall@" + rows["k"].astype(str))
    for axes, (way, part) in zip(grid[0], table.groupby("direction", sort=False), strict=True):
        _dots(axes, part, "at")
        chance = part[part["model"] == "chance"]["value"]
        middles = np.arange(len(chance))
        axes.vlines(chance, middles - 0.45, middles + 0.45, INK, ":", label="chance")
        axes.set(title=named(way), xlabel="queries answered")
        axes.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    theme.legend(figure)
    return figure


@themed()
def relatedness(table: pd.DataFrame) -> Figure:
    """How alike in meaning each kind of neighbour is to its query, by each measure."""
    figure, grid = theme.panels(1, 3, 3.4, sharey=True)
    for axes, (measure, part) in zip(
        grid[0], pool(table).groupby("measure", sort=False), strict=True
    ):
        _dots(axes, part, "neighbours")
        axes.set(title=named(measure), xlabel="mean cosine")
    theme.legend(figure)
    return figure


def _by_layer(axes: Axes, table: pd.DataFrame) -> None:
    for (encoder, model), rows in table.groupby(["encoder", "model"], sort=False):
        trained = {"label": named(encoder)}
        style = trained if model == "trained" else {"linestyle": "--", "marker": "", "lw": 0.9}
        theme.line(axes, rows["layer"], rows, COLOURS[encoder], **style)
    axes.plot([], [], "--", color=GREY, lw=0.9, label="untrained")
    heard, chance = (table[table["model"] == model] for model in ("input", "chance"))
    axes.axhline(heard["value"].item(), color=INK, lw=0.5, zorder=1)
    axes.errorbar(0, heard["value"], theme.errors(heard), fmt="s", ms=4, color=INK, label="log-mel")
    axes.axhline(chance["value"].item(), color=GREY, linestyle=":", label="chance")
    axes.set(xlabel="layer", xticks=sorted(table["layer"].unique()))


@themed()
def layers(table: pd.DataFrame, rows: str) -> Figure:
    """A measure against depth: a column of panels for each unit, a row for each value of `rows`."""
    return theme.facets(pool(table), rows, "unit", _by_layer)


@themed()
def utterance(
    frames: np.ndarray, tokens: pd.DataFrame, curves: Mapping[str, tuple[np.ndarray, np.ndarray]]
) -> Figure:
    """A spectrogram with the tokens of one unit marked, above curves given as (seconds, values)."""
    figure, grid = theme.panels(1 + len(curves), 1, 2 + 1.1 * len(curves), sharex=True)
    top, *below = grid[:, 0]
    extent = (-0.5 * FRAME_SECONDS, (len(frames) - 0.5) * FRAME_SECONDS, 0, frames.shape[1])
    top.imshow(frames.T.astype(float), cmap="Greys", origin="lower", aspect="auto", extent=extent)
    top.set_ylabel("mel band")
    for token in tokens.itertuples():
        middle, above = (token.start + token.end) / 2, top.get_xaxis_transform()
        top.text(middle, 1.04, token.label, transform=above, ha="center", fontsize=8)
    for axes, (name, (seconds, values)) in zip(below, curves.items(), strict=True):
        axes.plot(seconds, values, color=theme.BLUE)
        axes.set_ylabel(f"{name}\n(z-score)")
    for axes in grid[:, 0]:
        axes.grid(visible=False)
        for time in np.union1d(tokens["start"], tokens["end"]):
            axes.axvline(time, color=theme.RED, lw=0.6, alpha=0.7)
    grid[-1, 0].set_xlabel("time (s)")
    return figure

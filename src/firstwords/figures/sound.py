"""One utterance as a spectrogram, with its true boundaries and the layers' curves."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from firstwords.figures import theme
from firstwords.figures.theme import named, themed
from firstwords.grounding.logmel import FRAME_SECONDS, normalise

Traces = Mapping[tuple[int, str], tuple[np.ndarray, np.ndarray]]  # seconds and values


def _backdrop(axes: Axes, frames: np.ndarray, tokens: pd.DataFrame, alpha: float = 1) -> None:
    """The spectrogram, with a unit of height for each band, and a line at each boundary."""
    extent = (-0.5 * FRAME_SECONDS, (len(frames) - 0.5) * FRAME_SECONDS, 0, frames.shape[1])
    style = {"cmap": "Greys", "origin": "lower", "aspect": "auto", "interpolation": "nearest"}
    shades = normalise(frames.astype(float)).T
    axes.imshow(shades, extent=extent, alpha=alpha, **style)  # type: ignore[arg-type]
    edges = np.union1d(tokens["start"], tokens["end"])
    axes.vlines(edges, 0, frames.shape[1], color=theme.RED, lw=0.6, alpha=0.7)
    axes.set(xlim=extent[:2], ylim=extent[2:])
    axes.grid(visible=False)


def _label(axes: Axes, tokens: pd.DataFrame, size: float) -> None:
    for token in tokens.itertuples():
        middle, above = (token.start + token.end) / 2, axes.get_xaxis_transform()
        axes.text(middle, 1.04, token.label, transform=above, ha="center", fontsize=size)


@themed()
def spectrogram(frames: np.ndarray, tokens: pd.DataFrame) -> Figure:
    """Log-mel frames with the tokens of one unit marked."""
    figure, grid = theme.panels(1, 1, 2)
    _backdrop(grid[0, 0], frames, tokens)
    _label(grid[0, 0], tokens, 8)
    grid[0, 0].set(xlabel="time (s)", ylabel="mel band")
    return figure


@themed()
def matchmap(
    frames: np.ndarray, words: pd.DataFrame, similarity: Mapping[str, Sequence[np.ndarray]]
) -> Figure:
    """An utterance, and under it how well each moment matches its picture: seconds and values."""
    figure, grid = theme.panels(2, 1, 3.2, sharex=True)
    above, below = grid[:, 0]
    _backdrop(above, frames, words)
    _label(above, words, 8)
    for (name, curve), colour in zip(similarity.items(), theme.PALETTE, strict=False):
        below.plot(*curve, color=colour, marker="o", markersize=2.5, label=name)
    above.set_ylabel("mel band")
    below.set(xlabel="time (s)", ylabel="similarity")
    theme.legend(figure)
    return figure


@themed()
def curves(
    frames: np.ndarray, tokens: pd.DataFrame, unit: str, trained: Traces, untrained: Traces
) -> Figure:
    """The three curves of each layer over the spectrogram, after training and before."""
    numbers = sorted({layer for layer, _ in trained})
    figure, grid = theme.panels(len(numbers), 2, 1.1 + 0.85 * len(numbers))
    shown = {"magnitude": (32, theme.BLUE), "entropy": (19, theme.GREEN), unit: (5, theme.INK)}
    for (row, column), axes in np.ndenumerate(grid):
        _backdrop(axes, frames, tokens, alpha=0.3)
        for name, (level, colour) in shown.items():
            seconds, values = (trained, untrained)[column][numbers[row], name]
            label = named("regression") if name == unit else f"rise of the {name}"
            axes.plot(seconds, level + 2 * values, color=colour, lw=0.9, label=label)
        side = f"layer {numbers[row]}" if numbers[row] else "log-mel"
        axes.set(yticks=[], ylabel="" if column else side)
        if row < len(numbers) - 1:
            axes.set_xticks([])
    for axes, title in zip(grid[0], ("trained", "untrained"), strict=True):
        _label(axes, tokens, 6)
        axes.set_title(title, pad=14)
    for axes in grid[-1]:
        axes.set_xlabel("time (s)")
    theme.legend(figure)
    return figure

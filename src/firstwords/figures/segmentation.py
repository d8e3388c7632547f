"""Figures of Part II. A line is the mean of some chains, and its band spans them."""

from collections.abc import Mapping, Sequence
from html import escape

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter

from firstwords import privacy
from firstwords.corpora.phonemes import Segmentation
from firstwords.figures import page, theme
from firstwords.figures.theme import COLOURS, GREY, INK, PALETTE, named, themed

_THOUSANDS = FuncFormatter(lambda value, _: f"{value:,.0f}")


@themed()
def scores(table: pd.DataFrame, measures: Sequence[str]) -> Figure:
    """Each model's scores from several sources, such as a paper and our samplers."""
    table = table.assign(source=table["source"] + " (" + table["data"] + ")")
    models, sources = table["model"].unique(), table["source"].unique()
    figure, grid = theme.panels(1, len(models), 3.3, sharey=True)
    for axes, model in zip(grid[0], models, strict=True):
        for number, source in enumerate(sources):
            rows = table[(table["model"] == model) & (table["source"] == source)]
            rows = rows.set_index("measure").reindex(measures)
            x = np.arange(len(measures)) + 0.7 * ((number + 0.5) / len(sources) - 0.5)
            colour, marker = (INK, "D") if "published" in source else (PALETTE[number % 6], "o")
            style = {"fmt": marker, "ms": 4, "color": colour, "label": source}
            axes.errorbar(x, rows["value"], theme.errors(rows), **style)
        axes.set_xticks(range(len(measures)), measures)
        axes.set_title(model)
    grid[0, 0].set_ylabel("percent" if "F" in measures else "mean")
    theme.legend(figure, columns=3)
    return figure


@themed()
def traces(table: pd.DataFrame) -> Figure:
    """The log probability of each chain against its sweeps, once the worst of the heat is over."""

    def draw(axes: Axes, part: pd.DataFrame) -> None:
        cold = part.loc[part["cold"], "sweep"]
        late = part[part["sweep"] >= 0.7 * cold.min()]
        for _, rows in late.groupby("seed"):
            axes.plot(rows["sweep"], rows["value"], color=COLOURS[rows["model"].iloc[0]], lw=0.7)
        axes.locator_params(axis="x", nbins=4)
        axes.axvspan(cold.min(), cold.max(), color="#EEEEEE", zorder=0, label="temperature 1")
        axes.yaxis.set_major_formatter(_THOUSANDS)
        axes.set_xlabel("sweep")

    labelled = table.assign(row=table["model"] + "\nlog P", column=table["sampler"] + " sampler")
    return theme.facets(labelled, "row", "column", draw)


@themed()
def curves(
    table: pd.DataFrame,
    *,
    x: str,
    lines: str,
    rows: str,
    columns: str,
    label: str,
    evenly: bool = True,
    zero: bool = False,
    height: float = 1.9,
) -> Figure:
    """A grid of panels with a line for each value of `lines`.

    If `evenly`, the values of `x` are evenly spaced whatever their size. `zero` draws that level.
    """
    colours = dict(zip(table[lines].unique(), (*PALETTE, INK, GREY) * len(table), strict=False))

    def draw(axes: Axes, part: pd.DataFrame) -> None:
        ticks = np.sort(part[x].unique())
        for name, line in part.sort_values(x, kind="stable").groupby(lines, sort=False):
            places = np.searchsorted(ticks, line[x]) if evenly else line[x]
            style = {"label": named(name), "marker": "o" if evenly else ""}
            theme.line(axes, list(places), line, colours[name], **style)
        if evenly:
            axes.set_xticks(
                range(len(ticks)),
                [f"{t:g}" if t % 1000 or not t else f"{t // 1000:g}k" for t in ticks],
            )
        if zero:
            axes.axhline(0, color=GREY, linestyle=":")
        axes.set_xlabel(label)

    return theme.facets(table, rows, columns, draw, height=height)


@themed()
def ranked(
    table: pd.DataFrame, rows: str, hues: str, label: str, level: float | None = None
) -> Figure:
    """A row of dots with error bars for each value of `rows`, and a dotted line at a `level`."""
    places = {name: place for place, name in enumerate(table[rows].unique())}
    groups = table.groupby(hues, sort=False)
    figure, grid = theme.panels(1, 1, 0.9 + len(places) * (0.17 + 0.1 * len(groups)))
    axes, shifts = grid[0, 0], np.linspace(-0.5, 0.5, len(groups) + 2)[1:]
    shifts *= table[rows].duplicated().any()  # Dots that have their rows to themselves stay put.
    for (name, own), shift, colour in zip(groups, shifts, PALETTE, strict=False):
        y, style = own[rows].map(places) + shift, {"fmt": "o", "ms": 4, "color": colour}
        axes.errorbar(own["value"], y, xerr=theme.errors(own), label=name, **style)
    if level is not None:
        axes.axvline(level, color=GREY, linestyle=":")
    theme.striped(axes, places)
    axes.set_xlabel(label)
    theme.legend(figure)
    return figure


@themed()
def transitions(units: Sequence[str], steps: np.ndarray, boundaries: np.ndarray) -> Figure:
    """The probability of each step from one unit to the next, and which steps are boundaries."""
    figure, grid = theme.panels(1, 1, 2.1)
    axes, between = grid[0, 0], np.arange(len(steps)) + 0.5
    for label, kept, colour in (
        ("inside a word", ~boundaries, GREY),
        ("between words", boundaries, theme.RED),
    ):
        axes.bar(between[kept], steps[kept], 0.45, color=colour, label=label)
    axes.set_xticks(range(len(units)), units)
    axes.set_ylabel("transitional probability")
    theme.legend(figure)
    return figure


def examples(
    found: Mapping[str, Segmentation | None],
    gold: Segmentation | None,
    count: int = 10,
    *,
    public: bool = False,
) -> None:
    """Show the first utterances as segmented. A wrong space is a marked |, a missed one a ·.

    A run on a user's own corpus withholds them, unless they are from another that is `public`.
    """
    if privacy.policy().speech and not public:
        page.withheld()
        return
    columns = {name: marked(each, gold, count, markup=True) for name, each in found.items() if each}
    head = "".join(f"<th>{escape(name)}</th>" for name in columns)
    cells = (
        "".join(f"<td><samp>{line}</samp></td>" for line in row)
        for row in zip(*columns.values(), strict=True)
    )
    caption = "The first utterances, as segmented with the first seed."
    if gold:
        caption += " <mark>·</mark> is a missed boundary, and <mark>|</mark> a wrong one."
    body = "".join(f"<tr>{row}</tr>" for row in cells)
    table = f'<table class="wrapped"><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>'
    page.html(f"<figure>{table}<figcaption>{caption}</figcaption></figure>", public=True)


def marked(
    found: Segmentation, gold: Segmentation | None, count: int, *, markup: bool = False
) -> list[str]:
    """The first utterances with their errors marked, as text or as HTML."""
    corpus, true = found.corpus, (gold or found).boundaries
    mark = "<mark>{}</mark>" if markup else "{}"
    symbols = [escape(symbol) if markup else symbol for symbol in corpus.alphabet]
    marks = {(1, 1): " ", (0, 0): "", (1, 0): mark.format("|"), (0, 1): mark.format("·")}
    return [
        "".join(
            symbols[corpus.units[i]] + marks[found.boundaries[i], true[i]]
            for i in range(start, end)
        ).strip()
        for start, end in zip(corpus.starts[:count], corpus.ends[:count], strict=True)
    ]

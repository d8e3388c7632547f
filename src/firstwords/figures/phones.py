"""Which phones a layer confuses, and how it lays them out."""

import numpy as np
import pandas as pd
from matplotlib.colors import PowerNorm
from matplotlib.figure import Figure

from firstwords.corpora.phones import MANNERS, manners
from firstwords.figures import theme
from firstwords.figures.theme import named, themed
from firstwords.privacy import quoted
from firstwords.tables import select

_COLOURS = dict(
    zip(
        [*MANNERS, "consonant", "unknown"],
        (theme.RED, theme.ORANGE, theme.GREEN, theme.BLUE, theme.INK, theme.BLUE, theme.GREY),
        strict=True,
    )
)


def _manners(labels: pd.Series) -> dict[str, str]:
    """Each phone's class, with those of a class together."""
    known = manners(labels)
    classes = {phone: known.get(phone, "unknown") for phone in sorted(set(labels))}
    return dict(sorted(classes.items(), key=lambda item: list(_COLOURS).index(item[1])))


def _title(row: pd.Series) -> str:
    if row["model"] in ("input", "chance"):
        return named(row["model"])
    return f"{row['model']}, layer {row['layer']}"


@themed()
def confusions(table: pd.DataFrame) -> Figure:
    """The phones' confusion matrix for each `model`, in one layer of one encoder."""
    figure, grid = theme.panels(2, 2, 7.1)
    classes = _manners(pd.concat([table["said"], table["heard"]]))
    for axes, (_, rows) in zip(grid.flat, table.groupby("model", sort=False), strict=True):
        shares = rows.pivot_table("value", "said", "heard").reindex(index=classes, columns=classes)
        image = axes.imshow(shares.fillna(0), cmap="Greys", norm=PowerNorm(0.5, 0, 1))
        for axis in (axes.xaxis, axes.yaxis):
            axis.set_ticks(range(len(classes)), list(classes), fontsize=5.5)
            for label, kind in zip(axis.get_ticklabels(), classes.values(), strict=True):
                label.set_color(_COLOURS[kind])
        axes.tick_params(length=0, pad=1.5)
        axes.tick_params("x", rotation=90)
        axes.set(title=_title(rows.iloc[0]), xlabel="taken for", ylabel="phone said")
        axes.grid(visible=False)
    figure.colorbar(image, ax=grid, shrink=0.4, label="share of the phone's held-out tokens")
    return figure


@themed()
def maps(table: pd.DataFrame) -> Figure:
    """One encoder's phones layer by layer, after training and before, behind the baselines."""
    numbers = sorted(set(table["layer"]) - {0})
    pairs = [[(0, "input"), (0, "chance")], *([(n, "trained"), (n, "untrained")] for n in numbers)]
    bands = -(-len(pairs) // 3)
    figure, grid = theme.panels(2 * bands, 3, 0.4 + 3.5 * bands)
    classes = _manners(table["label"])
    for axes in grid.flat:
        axes.set(visible=False, xticks=[], yticks=[])
    for (place, side), _ in np.ndenumerate(np.zeros((len(pairs), 2))):
        layer, model = pairs[place][side]
        axes, rows = (
            grid[2 * (place // 3) + side, place % 3],
            select(table, layer=layer, model=model),
        )
        for row in rows.itertuples():
            colour = _COLOURS[classes[row.label]]
            label = quoted(row.label)
            axes.text(row.x, row.y, label, color=colour, ha="center", va="center", fontsize=7)
        axes.plot(rows["x"], rows["y"], linestyle="")
        axes.margins(0.08)
        axes.set(visible=True, title=_title(rows.iloc[0]))
    for kind in dict.fromkeys(classes.values()):
        grid[0, 0].plot([], [], "s", color=_COLOURS[kind], label=kind)
    theme.legend(figure)
    return figure

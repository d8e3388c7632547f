"""Putting figures, tables and computed sentences on a notebook's page.

Text is always escaped. In a run on a user's own corpus, all of it goes through `screening`.
"""

import base64
import inspect
import io
from collections.abc import Callable
from html import escape
from typing import Any

import pandas as pd
from IPython.display import HTML, Markdown, display
from matplotlib.figure import Figure

from firstwords.figures import screening
from firstwords.figures.theme import named, themed
from firstwords.privacy import NOTICE, SCREENED, WITHHELD
from firstwords.tables import MEASUREMENT

_LONG = 30  # lines of code


def html(markup: str, *, public: bool = False) -> None:
    """Show markup of our own making. MathJax leaves it alone.

    It is screened, unless the caller has made sure that all in it is `public`.
    """
    if not (public or screening.allows_markup(markup)):
        withheld()
        return
    block = f'<div class="firstwords tex2jax_ignore mathjax_ignore">{markup}</div>'
    display(HTML(block), metadata=SCREENED)
    if WITHHELD in markup:
        withheld()


def withheld() -> None:
    """Say that something is not shown here, and how to show it."""
    display(HTML(NOTICE), metadata=SCREENED)


def address(kind: str, content: io.BytesIO) -> str:
    """Some content as an address that holds it, so that a page needs no other file."""
    return f"data:{kind};base64,{base64.b64encode(content.getvalue()).decode()}"


def say(text: str) -> None:
    """Show a paragraph, such as a finding with its computed numbers."""
    html(f"<p>{escape(text)}</p>")


def _captioned(markup: str, caption: str, folded: str, *, public: bool = False) -> None:
    shown = f"<figure>{markup}<figcaption>{escape(caption)}</figcaption></figure>"
    if folded:
        shown = f"<details><summary>{escape(folded)}</summary>{shown}</details>"
    html(shown, public=public)


@themed()
def figure(drawing: Figure, caption: str, *, folded: str = "") -> None:
    """Show a figure, or a line of text, `folded`, that opens to show it.

    The caption's first sentence is also its alternative text.
    """
    drawing.savefig(png := io.BytesIO(), format="png", dpi=170)
    if not (screening.allows_figure(drawing) and screening.allows_text(caption, folded)):
        withheld()
        return
    alternative = escape(caption.partition(". ")[0])
    image = f'<img src="{address("image/png", png)}" alt="{alternative}" width="780">'
    _captioned(image, caption, folded, public=True)


def table(
    rows: pd.DataFrame,
    caption: str,
    *,
    digits: int = 1,
    wrapped: bool = False,
    folded: str = "",
    public: bool = False,
) -> None:
    """Show a table. Its index is shown too, if it has a name. Long cells can be `wrapped`."""
    hidden = (rows.astype(str) == WITHHELD).any()
    if hidden.any() and hidden.all():
        withheld()
        return
    rows = rows.reset_index() if any(rows.index.names) else rows
    rows = rows.rename(columns=named).rename_axis(columns=None).fillna("")
    text = rows.map(lambda cell: f"{cell:,.{digits}f}" if isinstance(cell, float) else cell)
    markup = text.to_html(index=False, border=0, justify="left", classes=["wrapped"] * wrapped)
    _captioned(markup, caption, folded, public=public)


def estimates(
    tidy: pd.DataFrame,
    across: str,
    caption: str,
    *,
    scale: float = 1,
    digits: int = 1,
    ranges: bool = True,
    wrapped: bool = False,
    folded: str = "",
) -> None:
    """Show a tidy table as `value (low–high)`, with one condition across and the rest down."""
    value, low, high = ((scale * tidy[c]).map(f"{{:,.{digits}f}}".format) for c in MEASUREMENT[:3])
    low, high = (low, high) if ranges else (value, value)
    bare = (low == high) | (low == "nan")
    dash = low.str.startswith("-").map({True: " to ", False: "–"})
    cells = value.where(bare, value + " (" + low + dash + high + ")").where(value != "nan", "")
    down = [column for column in tidy if column not in (across, *MEASUREMENT)]
    keys = tidy[[*down, across]].fillna("").map(named).assign(cell=cells)
    wide = keys.pivot_table("cell", down, across, aggfunc="first", sort=False)
    table(wide, caption, wrapped=wrapped, folded=folded)


def source(*functions: Callable[..., Any]) -> None:
    """Show the library's own source of some functions, folded if it is long."""
    code = "\n\n".join(inspect.getsource(function) for function in functions)
    block = f"````python\n{code}````"
    if code.count("\n") > _LONG:
        names = ", ".join(f"<code>{function.__name__}</code>" for function in functions)
        block = f"<details><summary>The source of {names}</summary>\n\n{block}\n\n</details>"
    display(Markdown(block), metadata=SCREENED)

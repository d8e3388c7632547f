"""Putting figures, tables and computed sentences on a notebook's page. Text is always escaped."""

import base64
import inspect
import io
import wave
from collections.abc import Callable, Iterable, Sequence
from html import escape
from typing import Any

import numpy as np
import pandas as pd
from IPython.display import HTML, Markdown, display
from matplotlib.figure import Figure

from firstwords.corpora.captions import Split
from firstwords.corpora.flite import SAMPLE_RATE
from firstwords.corpora.pictures import Scene, draw
from firstwords.figures.theme import named, themed
from firstwords.tables import MEASUREMENT


def html(markup: str) -> None:
    """Show markup of our own making. MathJax leaves it alone."""
    display(HTML(f'<div class="firstwords tex2jax_ignore mathjax_ignore">{markup}</div>'))


def _address(kind: str, content: io.BytesIO) -> str:
    return f"data:{kind};base64,{base64.b64encode(content.getvalue()).decode()}"


def say(text: str) -> None:
    """Show a paragraph, such as a finding with its computed numbers."""
    html(f"<p>{escape(text)}</p>")


@themed()
def figure(drawing: Figure, caption: str) -> None:
    """Show a figure. The caption's first sentence is also its alternative text."""
    drawing.savefig(png := io.BytesIO(), format="png", dpi=170)
    alternative = escape(caption.partition(". ")[0])
    image = f'<img src="{_address("image/png", png)}" alt="{alternative}" width="780">'
    html(f"<figure>{image}<figcaption>{escape(caption)}</figcaption></figure>")


def table(rows: pd.DataFrame, caption: str, *, digits: int = 1) -> None:
    """Show a table. Its index is shown too, if it has a name."""
    rows = rows.reset_index() if any(rows.index.names) else rows
    rows = rows.rename(columns=named).rename_axis(columns=None).fillna("")
    text = rows.map(lambda cell: f"{cell:,.{digits}f}" if isinstance(cell, float) else cell)
    markup = text.to_html(index=False, border=0, justify="left")
    html(f"<figure>{markup}<figcaption>{escape(caption)}</figcaption></figure>")


def estimates(
    tidy: pd.DataFrame,
    across: str,
    caption: str,
    *,
    scale: float = 1,
    digits: int = 1,
    ranges: bool = True,
) -> None:
    """Show a tidy table as `value (low–high)`, with one condition across and the rest down."""
    value, low, high = ((scale * tidy[c]).map(f"{{:,.{digits}f}}".format) for c in MEASUREMENT[:3])
    low, high = (low, high) if ranges else (value, value)
    cells = value.where(low == high, value + " (" + low + "–" + high + ")").where(low != "nan", "")
    down = [column for column in tidy if column not in (across, *MEASUREMENT)]
    keys = tidy[[*down, across]].fillna("").map(named).assign(cell=cells)
    wide = keys.pivot_table("cell", down, across, aggfunc="first", sort=False)
    table(wide, caption)


def source(*functions: Callable[..., Any]) -> None:
    """Show the library's own source of some functions."""
    code = "\n\n".join(inspect.getsource(function) for function in functions)
    display(Markdown(f"````python\n{code}````"))


def _card(split: Split, index: int, label: str, *, seen: bool = True, heard: bool = True) -> str:
    """A caption with its picture and sound, if they are the picture book's, or else as text.

    Pages get published, and other corpora hold other people's photos.
    """
    line, picture = split.lines[index], split.pictures[split.picture_of[index]]
    ours, image, audio = isinstance(picture, Scene), "", ""
    if isinstance(picture, Scene) and seen:
        draw(picture, side=256).save(png := io.BytesIO(), format="png")
        shown = " ".join(drawing.emoji for drawing in picture.drawings)
        image = f'<img src="{_address("image/png", png)}" alt="Drawings: {shown}" width="128">'
    if ours and heard:
        with wave.open(wav := io.BytesIO(), "wb") as sound:
            sound.setparams((1, 2, SAMPLE_RATE, 0, "NONE", ""))
            sound.writeframes(split.audio(index).tobytes())
        audio = f'<audio controls src="{_address("audio/wav", wav)}"></audio>'
    text = line.text if heard else "" if ours else f"A photo described as: {line.text}"
    return f"<div>{image}<p><small>{escape(label)}</small><br>{escape(text)}</p>{audio}</div>"


def _cards(cards: Iterable[str]) -> None:
    html(f'<div class="cards">{"".join(cards)}</div>')


def captions(split: Split, indices: Sequence[int], labels: Sequence[str] = ()) -> None:
    """Show some captions, labelled with their voices unless `labels` are given."""
    voices = [f"voice {split.lines[i].voice}, rate {split.lines[i].rate:g}" for i in indices]
    _cards(_card(split, *each) for each in zip(indices, labels or voices, strict=False))


def search(split: Split, index: int, similarity: np.ndarray, *, by_speech: bool) -> None:
    """Show what a caption finds among the pictures, or what its picture finds among the captions.

    `similarity` has a row for each caption and a column for each picture.
    """
    own = split.picture_of[index]
    found = np.argsort(-(similarity[index] if by_speech else similarity[:, own]))[:3]
    cards = [_card(split, index, "the query", seen=not by_speech, heard=by_speech)]
    for place, each in enumerate(found, start=1):
        caption = int(np.argmax(split.picture_of == each)) if by_speech else each
        label = f"answer {place}" + ", its own" * bool(split.picture_of[caption] == own)
        cards.append(_card(split, caption, label, seen=by_speech, heard=not by_speech))
    _cards(cards)

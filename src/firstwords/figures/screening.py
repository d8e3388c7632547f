"""Whether text, a figure or a table may be published from a run on a user's own corpus.

A chapter marks what it quotes with `privacy.quoted`. These checks catch what it has not marked.
They let through only numbers, drawings without images, and words that the book itself uses.
"""

import functools
import re
from collections.abc import Iterable
from html import unescape
from pathlib import Path

import pandas as pd
from matplotlib.collections import QuadMesh
from matplotlib.figure import Figure
from matplotlib.image import AxesImage, BboxImage, FigureImage
from matplotlib.text import Text

from firstwords import privacy, tables
from firstwords.sources import ROOT

# The columns of text that describe an experiment. Any other could hold words of the corpus.
_CONDITIONS = {
    *("corpus", "data", "source", "run", "input", "unit", "tested on", "order", "voices"),
    *("model", "encoder", "learner", "method", "variant", "against", "recipe", "use", "phonemes"),
    *("sampler", "state", "estimate", "parameter", "setting", "settings", "α₀, p#"),
    *("measure", "statistic", "direction", "neighbours", "curve", "detector", "scoring"),
    *("left_out", "counterpart", "paper", "verdict"),
}
_EMBEDDED = re.compile(r"<(img|audio|video|svg|script|iframe|object|embed)\b|;base64,", re.I)
_IMAGES = (AxesImage, BboxImage, FigureImage, QuadMesh)


def _words(texts: Iterable[str]) -> set[str]:
    """The runs of letters, in lower case and less any plural s."""
    found = re.findall(r"[^\W\d_]+", " ".join(texts).casefold())
    return {word.removesuffix("s") for word in found}


@functools.cache
def _words_of_the_book() -> set[str]:
    """The words in the library's code, the chapters' code and the recorded tables."""
    files = [
        *Path(__file__).parents[1].rglob("*.py"),
        *ROOT.glob("notebooks/*.py"),
        *tables.RESULTS.rglob("*.csv"),
    ]
    texts = (file.read_text(encoding="utf-8") for file in files)
    code = (re.sub(r"(?m)^\s*#.*|\\n", " ", text) for text in texts)  # less comments and prose
    return _words([*code, "mathdefault"])  # matplotlib puts that in a logarithmic axis's labels.


def allows_text(*texts: str) -> bool:
    """Whether some text may be shown."""
    policy = privacy.policy()
    return not policy.speech or _words(texts) <= _words_of_the_book() | _words(policy.public)


def allows_markup(markup: str) -> bool:
    """Whether some HTML may be shown."""
    if privacy.policy().speech and _EMBEDDED.search(markup):
        return False
    return allows_text(unescape(re.sub(r"<[^>]*>", " ", markup)))


def allows_figure(figure: Figure) -> bool:
    """Whether a figure, once drawn, may be shown. An image in it could be a spectrogram."""
    if not privacy.policy().speech:
        return True
    texts = [text.get_text() for text in figure.findobj(Text)]
    images = figure.findobj(lambda artist: isinstance(artist, _IMAGES))
    return not images and privacy.WITHHELD not in texts and allows_text(*texts)


def allows_download(file: Path) -> bool:
    """Whether a saved table may be embedded in its page."""
    if not privacy.policy().speech:
        return True
    table, texts = tables.read(file), []
    for name, column in table.items():
        if pd.api.types.infer_dtype(column) == "string":
            if name not in _CONDITIONS:
                return False
            texts += column.dropna().unique().tolist()
    return allows_text(*table.columns, *texts)

"""Utterances on a page, with their pictures and sound.

Pages get published, and corpora hold other people's photos and voices. So only the picture book's
are embedded, unless `media` asks for more. A user's own utterances are not even quoted.
"""

import io
from collections.abc import Iterable, Sequence
from html import escape

import numpy as np
import pandas as pd
import soundfile

from firstwords import privacy
from firstwords.corpora.aligned import AlignedSpeech
from firstwords.corpora.captions import Split
from firstwords.corpora.flite import SAMPLE_RATE
from firstwords.corpora.pictures import Picture, Scene, draw, pixels
from firstwords.figures.page import address, html, withheld


def _player(samples: np.ndarray) -> str:
    soundfile.write(wav := io.BytesIO(), samples, SAMPLE_RATE, format="WAV")
    return f'<audio controls src="{address("audio/wav", wav)}"></audio>'


def player(speech: AlignedSpeech, index: int, *, media: bool = False) -> str:
    """An utterance's audio element, if it may be heard."""
    built_in = speech.pictures and isinstance(speech.pictures[index], Scene)
    return _player(speech.clips[index].samples()) if media or built_in else ""


def _card(label: str, text: str, picture: Picture | None, samples: np.ndarray | None) -> str:
    image, audio = "", "" if samples is None else _player(samples)
    if picture:
        drawn, about = pixels(picture), "A photo"
        if isinstance(picture, Scene):
            drawn = draw(picture, side=256)
            about = f"Drawings: {' '.join(drawing.emoji for drawing in picture.drawings)}"
        drawn.save(png := io.BytesIO(), format="png")
        image = f'<img src="{address("image/png", png)}" alt="{about}" width="128">'
    return f"<div>{image}<p><small>{escape(label)}</small><br>{escape(text)}</p>{audio}</div>"


def _caption(
    split: Split, index: int, label: str, media: bool, *, seen: bool = True, heard: bool = True
) -> str:
    line, picture = split.lines[index], split.pictures[split.picture_of[index]]
    if not (media or isinstance(picture, Scene)):
        return _card(
            label, line.text if heard else f"A photo described as: {line.text}", None, None
        )
    samples = split.audio(index) if heard else None
    return _card(label, line.text * heard, picture if seen else None, samples)


def _cards(cards: Iterable[str], pictures: Sequence[Picture]) -> None:
    """Show cards from the corpus that has these pictures."""
    built_in = bool(pictures) and isinstance(pictures[0], Scene)
    if privacy.policy().speech and not built_in:
        withheld()
    else:
        html(f'<div class="cards">{"".join(cards)}</div>', public=True)


def captions(split: Split, indices: Sequence[int], *, media: bool = False) -> None:
    """Show some captions, labelled with flite's voices. No person is named."""
    labels = {i: f"voice {split.lines[i].voice}, rate {split.lines[i].rate:g}" for i in indices}
    labels = dict.fromkeys(labels, "a recording") if split.recordings else labels
    cards = (_caption(split, index, label, media) for index, label in labels.items())
    _cards(cards, split.pictures)


def utterances(speech: AlignedSpeech, labelled: dict[str, int], *, media: bool = False) -> None:
    """Show some utterances, each under its label."""

    def card(label: str, index: int) -> str:
        picture = speech.pictures[index] if speech.pictures else None
        if media or isinstance(picture, Scene):
            return _card(label, speech.texts[index], picture, speech.clips[index].samples())
        return _card(label, speech.texts[index], None, None)

    _cards((card(label, index) for label, index in labelled.items()), speech.pictures)


def stretches(speech: AlignedSpeech, spans: pd.DataFrame, *, media: bool = False) -> None:
    """Show some stretches, `label, utterance, start, end`, with the sound of each alone."""

    def card(label: str, index: int, start: float, end: float) -> str:
        picture, cut = (
            speech.pictures[index],
            slice(*(round(t * SAMPLE_RATE) for t in (start, end))),
        )
        if media or isinstance(picture, Scene):
            return _card(speech.texts[index], label, picture, speech.clips[index].samples()[cut])
        return _card(speech.texts[index], label, None, None)

    _cards((card(*row) for row in spans.itertuples(index=False)), speech.pictures)


def search(
    split: Split, index: int, similarity: np.ndarray, *, by_speech: bool, media: bool = False
) -> None:
    """Show what a caption finds among the pictures, or what its picture finds among the captions.

    `similarity` has a row for each caption and a column for each picture.
    """
    own = split.picture_of[index]
    found = np.argsort(-(similarity[index] if by_speech else similarity[:, own]))[:3]
    cards = [_caption(split, index, "the query", media, seen=not by_speech, heard=by_speech)]
    for place, each in enumerate(found, start=1):
        caption = int(np.argmax(split.picture_of == each)) if by_speech else each
        label, picture = f"answer {place}", split.picture_of[caption]
        if picture == own:
            label += ", its own"
        elif split.label_of[picture] == split.label_of[own]:
            label += ", with the same label"
        cards.append(_caption(split, caption, label, media, seen=by_speech, heard=not by_speech))
    _cards(cards, split.pictures)

"""The built-in corpus: scenes of a few drawings, and sentences that name some of them."""

import random
from collections.abc import Sequence

from firstwords.corpora.captions import RATES, CaptionedPictures, narrate
from firstwords.corpora.flite import VOICES
from firstwords.corpora.pictures import Drawing, Scene
from firstwords.corpora.sentences import sentence
from firstwords.corpora.things import THINGS, Thing
from firstwords.errors import require

SENTENCES = 2  # about each scene
UNNAMED = 0.3
_CORNERS = ((0.26, 0.26), (0.74, 0.26), (0.26, 0.74), (0.74, 0.74))
_SIZES = {"little": 0.3, "": 0.37, "big": 0.44}
# The Zipf-Mandelbrot law: the frequency of a thing falls as 1 / (its rank + a constant).
FREQUENCY = {thing: 1 / (rank + 2.7) for rank, thing in enumerate(THINGS, start=1)}
_ON_THEME = 0.5  # the chance that a further thing is drawn from the theme of the first


def picture_book(
    pictures: Sequence[int] = (1500, 200, 500),
    *,
    unnamed: float = UNNAMED,
    voices: Sequence[str] = VOICES,
    rates: Sequence[float] = RATES,
    seed: int = 0,
) -> CaptionedPictures:
    """Make this many training, development and test scenes.

    `unnamed` is the referential uncertainty: the chance that a sentence passes over a thing in
    its scene. One thing is always named. A larger book begins with the pages of a smaller one.

    >>> book = picture_book([3, 1, 1])
    >>> len(book.train.pictures), len(book.train.lines)
    (3, 6)
    """
    require(0 <= unnamed <= 1, f"unnamed is a probability, between 0 and 1, not {unnamed}")
    splits = []
    for split, count in zip(("train", "dev", "test"), pictures, strict=True):
        pages = [_page(random.Random(f"{seed} {split} {n}"), unnamed) for n in range(count)]
        scenes, captions = zip(*pages, strict=True)
        splits.append(narrate(scenes, captions, voices=voices, rates=rates))
    train, dev, test = splits
    description = "the built-in picture book: drawings, with sentences spoken by flite"
    return CaptionedPictures("picture_book", description, train, dev, test)


def _page(rng: random.Random, unnamed: float) -> tuple[Scene, list[str]]:
    shown = [(thing, rng.choice(list(_SIZES))) for thing in _things(rng)]
    drawings = tuple(
        Drawing(thing.emoji, x + rng.uniform(-0.03, 0.03), y + rng.uniform(-0.03, 0.03), _SIZES[s])
        for (thing, s), (x, y) in zip(shown, rng.sample(_CORNERS, len(shown)), strict=True)
    )
    captions = []
    for _ in range(SENTENCES):
        shuffled = rng.sample(shown, len(shown))
        named = [item for item in shuffled if rng.random() >= unnamed] or shuffled[:1]
        captions.append(sentence(named, rng))
    return Scene(drawings), captions


def _things(rng: random.Random) -> list[Thing]:
    things: list[Thing] = []
    for _ in range(rng.randint(2, 4)):
        choices = [thing for thing in THINGS if thing not in things]
        if things and rng.random() < _ON_THEME:
            choices = [thing for thing in choices if thing.theme == things[0].theme]
        things += rng.choices(choices, [FREQUENCY[thing] for thing in choices])
    return things

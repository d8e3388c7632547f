"""How many words are learned as scenes fill with things that nobody names."""

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from firstwords.corpora.captions import CaptionedPictures, Split, narrate
from firstwords.corpora.picture_book import FREQUENCY, SENTENCES
from firstwords.corpora.pictures import Drawing, Scene
from firstwords.corpora.sentences import sentence
from firstwords.corpora.speech import spoken
from firstwords.corpora.things import THINGS
from firstwords.errors import require
from firstwords.grounding.model import GroundedModel, embed_images, embed_speech
from firstwords.grounding.pairs import Pairs, perceive
from firstwords.grounding.recipes import Recipe
from firstwords.grounding.runs import train
from firstwords.joining.earning import Earning
from firstwords.joining.matchmaps import EARNED, matchmaps
from firstwords.joining.vocabularies import Rule, vocabulary
from firstwords.mapped import pick
from firstwords.segmentation.experiments import summarise
from firstwords.tables import MEASUREMENT

NAMED = 2  # things in each scene
_CELLS = [(x / 6, y / 6) for x in (1, 3, 5) for y in (1, 3, 5)]
_SIZE, _DEV_SCENES = 0.3, 40
_RECIPE = Recipe(batch_size=40)  # that of the first chapter
_PLAIN = Rule(shortest=2, share=0, gaps=False)


def _scenes(part: str, count: int, unnamed: int) -> Split:
    scenes, captions, odds = [], [], list(FREQUENCY.values())
    for number in range(count):
        rng = random.Random(f"cluttered {part} {number}")
        # Waiting times at those rates draw things in turn, without replacement.
        things = [
            thing for _, thing in sorted(zip(map(rng.expovariate, odds), THINGS, strict=True))
        ]
        shown = zip(things[: NAMED + unnamed], rng.sample(_CELLS, len(_CELLS)), strict=False)
        scenes.append(Scene(tuple(Drawing(thing.emoji, *cell, _SIZE) for thing, cell in shown)))
        named = [(thing, "") for thing in things[:NAMED]]
        captions.append([sentence(rng.sample(named, NAMED), rng) for _ in range(SENTENCES)])
    return narrate(scenes, captions)


def cluttered(scenes: int, unnamed: int) -> CaptionedPictures:
    """A picture book whose sentences name two things of a scene, and leave so many `unnamed`.

    The speech is the same whatever that number. The test split is a card for each thing: its
    drawing alone, with its name alone.
    """
    most = len(_CELLS) - NAMED
    require(0 <= unnamed <= most, f"a scene has room for 0 to {most} unnamed things, not {unnamed}")
    drawn = [Scene((Drawing(thing.emoji, 0.5, 0.5, _SIZE),)) for thing in THINGS]
    cards = narrate(drawn, [[f"{thing.name}."] for thing in THINGS])
    parts = _scenes("train", scenes, unnamed), _scenes("dev", _DEV_SCENES, unnamed), cards
    return CaptionedPictures("picture_book", "the picture book, with cluttered scenes", *parts)


def understood(model: GroundedModel, cards: Pairs) -> int:
    """How many names, said alone, pick their own drawing from among all."""
    similarity = embed_speech(model, cards.speech) @ embed_images(model, cards.images).T
    return int((similarity.argmax(axis=1) == cards.picture_of).sum())


def _learners(
    book: CaptionedPictures, amounts: Sequence[int], seeds: range
) -> Iterator[tuple[int, dict[str, float]]]:
    pairs, names = perceive(book, "resnet18"), {thing.name for thing in THINGS}
    for scenes in amounts:
        heard = pairs["train"].only(pairs["train"].picture_of < scenes)
        heard = replace(heard, images=pick(heard.images, np.arange(scenes)))
        speech = spoken(book, len(heard.speech), "train")
        for run in train(pairs | {"train": heard}, ["cnn0"], _RECIPE, seeds=seeds):
            earning = Earning(speech, {EARNED: matchmaps(run.trained, heard)}, len(THINGS))
            tied = Counter(earning.stretches(EARNED, run.seed).texts(earning.strings))
            found = {
                earning.spellings.get(word) for word in vocabulary(tied, earning.strings, _PLAIN, 0)
            }
            yield (
                len(heard.speech),
                {
                    "understood": understood(run.trained, pairs["test"]),
                    "cut out": len(found & names),
                    "heard": len(
                        names.intersection(speech.tokens.query("unit == 'word'")["label"])
                    ),
                },
            )


def words_learned(clutter: Sequence[int], amounts: Sequence[int], seeds: range) -> pd.DataFrame:
    """For each number of `unnamed` things and of `utterances`, how many names a learner has.

    They are `heard` at all, `understood`, or `cut out` exactly by its matchmaps. `amounts` counts
    scenes, and each seed trains a learner of its own. With none but 0, the table is empty.
    """
    if not any(amounts):
        return pd.DataFrame(columns=["unnamed", "utterances", "measure", *MEASUREMENT])
    require(min(amounts) >= 2, f"amounts must be 2 scenes or more, not {amounts}")
    books = {unnamed: cluttered(max(amounts), unnamed) for unnamed in clutter}
    return summarise(
        ({"unnamed": unnamed, "utterances": count}, measured)
        for unnamed, book in books.items()
        for count, measured in _learners(book, sorted(set(amounts)), seeds)
    )

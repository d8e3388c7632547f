"""Child-directed sentences that name given things."""

import random
from collections.abc import Sequence

from firstwords.corpora.things import Thing

# {} takes a list of noun phrases; {0} and {1} take the first phrase and the rest.
_FRAMES = (
    "look at {}.",
    "I see {}.",
    "can you see {}?",
    "can you find {}?",
    "do you like {}?",
    "do you want {}?",
    "show me {}.",
    "point to {}.",
    "here we have {}.",
    "let's look for {}.",
    "you found {}.",
    "what about {}?",
    "who has {}?",
    "we saw {} today.",
    "did you see {} there?",
    "say hello to {}.",
    "{}, right here.",
    "{} again.",
)
_SINGLE = ("there's {}.", "that's {}.", "where is {}?", "is that {}?", "here is {}.", "it's {}.")
_RELATIONS = (
    "{0} is with {1}.",
    "{0} is next to {1}.",
    "there's {0} by {1}.",
    "is {0} near {1}?",
    "put {0} with {1}.",
    "that's {0} and there's {1}.",
)
_DEEDS = ("{0} wants {1}.", "{0} likes {1}.", "{0} is looking at {1}.", "does {0} see {1}?")
_OPENERS = ("oh", "look", "now", "okay", "yes", "wow", "hey", "and")


def sentence(named: Sequence[tuple[Thing, str]], rng: random.Random) -> str:
    """Make a sentence that names each thing once. Each comes with a true adjective, or ""."""
    phrases = [_noun_phrase(thing.name, adjective, rng) for thing, adjective in named]
    if len(phrases) == 1:
        text = rng.choice(_FRAMES + _SINGLE).format(phrases[0])
    elif rng.random() < 0.6:
        text = rng.choice(_FRAMES).format(_listed(phrases))
    else:
        frames = _RELATIONS + _DEEDS if named[0][0].theme == "animals" else _RELATIONS
        text = rng.choice(frames).format(phrases[0], _listed(phrases[1:]))
    return f"{rng.choice(_OPENERS)} {text}" if rng.random() < 0.25 else text


def _noun_phrase(noun: str, adjective: str, rng: random.Random) -> str:
    words = f"{adjective} {noun}" if adjective and rng.random() < 0.3 else noun
    indefinite = "an" if words[0] in "aeiou" else "a"
    determiner = rng.choices(["the", indefinite, "that", "this", "your"], [8, 6, 1, 1, 1])[0]
    return f"{determiner} {words}"


def _listed(phrases: Sequence[str]) -> str:
    return " and ".join(phrases)

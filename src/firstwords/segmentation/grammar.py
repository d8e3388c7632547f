"""The `best` model: an adaptor grammar of phrases, function words, words and syllables.

The phrases follow Johnson, Christophe, Demuth & Dupoux (2014). Words are built of larger pieces
than theirs, so that an ending or a syllable can recur without having to pass for a word.
"""

from dataclasses import dataclass, replace

import numpy as np

from firstwords.corpora.phonemes import Corpus
from firstwords.corpora.transcripts import Transcript, parse_vowels
from firstwords.errors import choose, require
from firstwords.segmentation.automaton import Rules
from firstwords.segmentation.vowels import MOST_UNITS, infer_vowels

_SYLLABLES = "Only | First Middles? Last"
_PARTS = {
    "Only": "FirstOnset? OnlyRhyme",
    "First": "FirstOnset? Rhyme",
    "Middles": "Middle+",
    "Middle": "Onset? Rhyme",
    "Last": "Onset? LastRhyme",
    "Rhyme": "Nucleus Coda?",
    "LastRhyme": "Nucleus LastCoda?",
    "OnlyRhyme": "Nucleus LastCoda?",
    "Nucleus": "vowel+",
} | dict.fromkeys(("FirstOnset", "Onset", "Coda", "LastCoda"), "consonant+")
_CLUSTERS = ("FirstOnset", "Onset", "Nucleus", "Coda", "LastCoda")
_RHYMES = ("Rhyme", "LastRhyme", "OnlyRhyme", *_CLUSTERS)
# What a word is made of, and which of its pieces are remembered.
SHAPES: dict[str, tuple[dict[str, str], tuple[str, ...]]] = {
    "stems": (
        {"Word": "Stem Ending?", "Stem": _SYLLABLES, "Ending": "LastRhyme | LastCoda"} | _PARTS,
        ("Stem", "Ending", "Middle", *_RHYMES),
    ),
    "syllables": ({"Word": _SYLLABLES} | _PARTS, ("Middle", "Last", *_RHYMES)),
    "clusters": ({"Word": _SYLLABLES} | _PARTS, _CLUSTERS),
    "none": ({"Word": "unit+", "Only": "unit+"}, ()),
    # for text whose units are syllables already
    "given": ({"Word": "Only | first Middles? last", "Only": "unit", "Middles": "middle+"}, ()),
}
_SOME_VOWELS = "the vowels must be some, and not all, of the corpus's units"
SIDES = ("left", "right")


@dataclass(frozen=True)
class Grammar:
    """What the learner assumes. All its probabilities and hyperparameters are inferred."""

    vowels: tuple[str, ...] | None = None  # None infers them
    collocations: int = 3  # levels of phrases above the word
    function_words: str = "learned"  # the side of a phrase that they take; or "none"
    shape: str = "both"  # one of SHAPES; or "both": chains take "stems" and "syllables" in turn
    edges: bool = True  # whether onsets and codas at a word's edges are learned apart

    def __post_init__(self) -> None:
        require(0 <= self.collocations <= 5, "collocations must lie between 0 and 5")
        choose("side of function words", self.function_words, ("learned", *SIDES, "none"))
        choose("word shape", self.shape, ("both", *SHAPES))

    def fitted(self, corpus: Corpus, chain: int) -> "Grammar":
        """The vowels and the shape that one of a run's chains takes on a corpus."""
        shape = ("stems", "syllables")[chain % 2] if self.shape == "both" else self.shape
        if self.vowels is None and len(corpus.alphabet) > MOST_UNITS:
            shape = "given"
        if shape in ("none", "given"):
            return replace(self, vowels=(), shape=shape)
        vowels = set(infer_vowels(corpus) if self.vowels is None else self.vowels)
        vowels &= set(corpus.alphabet)
        if not 0 < len(vowels) < len(corpus.alphabet):
            require(self.vowels is None, _SOME_VOWELS)
            vowels, shape = set(), "none"
        return replace(self, vowels=tuple(sorted(vowels)), shape=shape)

    def classes(self, corpus: Corpus) -> dict[str, np.ndarray]:
        """Which units belong to each class."""
        vowel = np.array([unit in (self.vowels or ()) for unit in corpus.alphabet])
        require(not vowel.all() and (vowel.any() or self.shape in ("none", "given")), _SOME_VOWELS)
        anything = dict.fromkeys(("unit", "first", "middle", "last"), vowel | True)
        return {"vowel": vowel, "consonant": ~vowel} | anything

    def rules(self) -> Rules:
        """The rules, once the shape and the side are settled.

        >>> Grammar(collocations=1, function_words="left", shape="none").rules().rules["Phrase1"]
        'Function1? Word+'
        """
        require(
            self.shape != "both" and self.function_words != "learned",
            "one chain needs one shape and one side of function words: use segment",
        )
        names = [f"Phrase{n}" for n in range(self.collocations, 0, -1)] + ["Word"]
        # Consonants with no vowel are a word only where there is no other way, as in "shh".
        rules = {"Top": f"{names[0]} | Stray", "Stray": "consonant+"}
        functions = [f"Function{name[-1]}" for name in names[:-1] if self.function_words in SIDES]
        for number, name in enumerate(names[:-1]):
            row = [f"{function}?" for function in functions[number : number + 1]]
            row.insert(self.function_words == "left", f"{names[number + 1]}+")
            rules[name] = " ".join(row)
        shape, pieces = SHAPES[self.shape]
        rules |= dict.fromkeys(functions, "Only") | shape
        if not self.edges:
            rules |= {"FirstOnset": "Onset", "LastCoda": "Coda"}
            rules |= {"LastRhyme": "Rhyme", "OnlyRhyme": "Rhyme"}
            pieces = tuple(name for name in pieces if rules[name] not in pieces)
        words = (*functions, "Word")
        return Rules(rules, (*names[:-1], *words, *pieces), words, {"Top": (1e9, 1e-9)})


def grammar_for(text: Transcript, vowels: str | None = None, units: str = "") -> Grammar:
    """The grammar for a transcript, with its `vowels` and kind of `units` as a user types them."""
    if (
        text.syllables
        or units == "syllables"
        or (vowels is None and len(text.corpus.alphabet) > MOST_UNITS)
    ):
        require(vowels is None, "the text is read as syllables, which need no vowels")
        return Grammar(shape="given")
    return Grammar(None if vowels is None else parse_vowels(vowels, text.corpus))

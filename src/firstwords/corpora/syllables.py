"""Syllables from phones by maximal onset, for corpora that mark none."""

import itertools
from collections.abc import Collection

import numpy as np
import pandas as pd

from firstwords.corpora.aligned import NO_VOWEL, UNKNOWN_NOTATION, UNKNOWN_PHONE
from firstwords.corpora.phones import ARPABET, is_arpabet, manners

Phones = tuple[str, ...]
_CLUSTERS = {  # English: the consonants that can stand before each of these
    "l": "p b k g f s s-p s-k",
    "r": "p b t d k g f th sh s-p s-t s-k",
    "w": "t d k g th s s-k",
    "y": "p b k g f v m hh s-p s-k",
    **dict.fromkeys(["p", "t", "k", "f", "m", "n"], "s"),
}
_NO_ONSET = {"ng", "tq", "bcl", "dcl", "gcl", "kcl", "pcl", "tcl"}
ENGLISH_ONSETS = {(phone,) for phone in ARPABET if phone not in _NO_ONSET} | {
    (*first.split("-"), last) for last, firsts in _CLUSTERS.items() for first in firsts.split()
}


def syllable_starts(word: Phones, vowels: Collection[str], onsets: Collection[Phones]) -> list[int]:
    """Where each syllable starts. It takes the longest of the `onsets` that stands before it.

    >>> syllable_starts(("eh", "k", "s", "t", "r", "ah"), {"eh", "ah"}, ENGLISH_ONSETS)
    [0, 2]
    """
    nuclei = [place for place, phone in enumerate(word) if phone in vowels]
    later = [
        next((start for start in range(before + 1, here) if word[start:here] in onsets), here)
        for before, here in itertools.pairwise(nuclei)
    ]
    return [0, *later] if nuclei else []


def _attested_onsets(words: Collection[Phones], vowels: Collection[str]) -> set[Phones]:
    """Every single consonant, and the clusters that begin a word."""
    clusters = {tuple(itertools.takewhile(lambda p: p not in vowels, word)) for word in words}
    return clusters | {(phone,) for word in words for phone in word}


def syllabify(tokens: pd.DataFrame) -> tuple[pd.DataFrame, list[tuple[str, str]]]:
    """The syllables of some phones and words, and what gets none, with the reason.

    A phone belongs to the word that holds its middle, and no syllable crosses a word's edge.
    """
    phones, words = (tokens[tokens["unit"] == unit] for unit in ("phone", "word"))
    classes = manners(phones["label"])
    if not classes:
        return phones.iloc[:0], [("all syllables", UNKNOWN_NOTATION)]
    apart = tokens["end"].max() + 1
    middles = phones["utterance"] * apart + (phones["start"] + phones["end"]) / 2
    firsts, stops = (
        np.searchsorted(middles, words["utterance"] * apart + words[edge])
        for edge in ("start", "end")
    )
    firsts[1:] = np.maximum(firsts[1:], stops[:-1])  # Two words can share a phone.
    labels, arpabet = phones["label"].tolist(), is_arpabet(phones["label"])
    spelt = [tuple(labels[first:stop]) for first, stop in zip(firsts, stops, strict=True)]
    vowels = {phone for phone, manner in classes.items() if manner == "vowel"}
    known = {word for word in set(spelt) if all(phone in classes for phone in word)}
    onsets = ENGLISH_ONSETS if arpabet else _attested_onsets(known, vowels)
    starts = {word: syllable_starts(word, vowels, onsets) for word in known}
    spans = [
        (first + start, first + stop)
        for word, first in zip(spelt, firsts, strict=True)
        for start, stop in itertools.pairwise([*starts.get(word, []), len(word)])
    ]
    syllables = phones.iloc[[first for first, _ in spans]].assign(
        unit="syllable",
        label=["-".join(labels[first:stop]) for first, stop in spans],
        end=phones["end"].to_numpy()[[stop - 1 for _, stop in spans]],
    )
    failed = [
        (label, NO_VOWEL if word in known else UNKNOWN_PHONE)
        for label, word in zip(words["label"], spelt, strict=True)
        if not starts.get(word)
    ]
    return syllables, failed

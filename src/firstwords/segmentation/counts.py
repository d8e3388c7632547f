"""Hash tables of words and of longer n-grams, keyed by 64-bit hashes of their units.

An empty slot reads as counts of zero, so a look-up never asks whether the word was found.
"""

from typing import Any

import numpy as np

from firstwords.segmentation.compiled import inlined, kernel

# An entry is a dish of the restaurant one word shorter, and the house of the words that follow it.
_SEATING = [("tables", "i4"), ("root", "i4"), ("served", "i4"), ("open", "i4")]
WORD = np.dtype(
    [
        ("key", "u8"),
        ("rarity", "f8"),  # 1 / P0(word)
        ("draws", "f8"),  # from the lexicon: tokens in the unigram model, tables in the bigram
        *_SEATING,
        ("length", "i4"),
        ("known", "i2"),  # whether it is in the prior vocabulary
        ("level", "i2"),  # of its lexicon, since a product of two models has two
    ]
)
PAIR = np.dtype([("key", "u8"), ("word", "u8"), ("draws", "i8"), *_SEATING])  # and its last word's
# Slots for each key. Most look-ups are of absent words, and every collision is a missed branch.
WORD_SLACK, PAIR_SLACK = 6, 2
SPREAD = np.uint64(0x9E3779B97F4A7C15)  # 2**64 over the golden ratio


@inlined
def find(table: np.ndarray, key: np.uint64) -> np.uint64:
    """The slot that holds the key, or the empty one where it would go."""
    mask = np.uint64(len(table) - 1)
    slot = (key >> np.uint64(36)) & mask
    while min(table[slot]["key"], table[slot]["key"] ^ key):  # one branch for "another's slot"
        slot = (slot + np.uint64(1)) & mask
    return slot


@inlined
def pair_key(first: np.uint64, second: np.uint64) -> np.uint64:
    """The key of a pair of words."""
    return (first ^ first >> np.uint64(29)) * SPREAD + second


@inlined
def ngram(pairs: np.ndarray, context: np.uint64, word: np.uint64) -> Any:
    """The entry of a word after a word or a pair, by their keys. It is zeros if there is none."""
    return pairs[find(pairs, pair_key(context, word))]


@inlined
def fits(table: np.ndarray, used: int, wanted: int, slack: int) -> bool:
    """Whether a table still has `slack` slots a key, and is sure to hold `wanted` more keys."""
    return slack * used < len(table) and used + wanted < len(table)


def compacted(table: np.ndarray, live: np.ndarray, wanted: int, slack: int) -> np.ndarray:
    """A new table of the live entries, with room for as many again."""
    slots = np.flatnonzero(live)
    size = max(2 * slack * len(slots), len(slots) + wanted, 255)
    fresh = np.zeros(1 << size.bit_length(), table.dtype)
    _insert(fresh, table, slots)
    return fresh


@kernel
def _insert(fresh: np.ndarray, table: np.ndarray, slots: np.ndarray) -> None:
    for slot in slots:
        fresh[find(fresh, table[slot]["key"])] = table[slot]

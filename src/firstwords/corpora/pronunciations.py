"""How flite says single words, kept in the store."""

from collections.abc import Sequence

import numpy as np

from firstwords.corpora.flite import say
from firstwords.store import Arrays, Stored


@Stored
def pronunciations(words: Sequence[str]) -> Arrays:
    """Each word's `phones`, parted by spaces."""
    return {"phones": np.array([" ".join(_pronounce(word)) for word in words])}


def _pronounce(word: str) -> list[str]:
    _, spans = say(f"say {word} please", "kal16")  # Alone, "a" would be the letter's name.
    inside = [span for span in spans if span.unit == "word"][1]
    return [s.label for s in spans if s.unit == "phone" and inside.start <= s.start < inside.end]

"""Matching the words of a `Vocabulary` to a corpus."""

import numpy as np

from firstwords.corpora.phonemes import Corpus, Word
from firstwords.corpora.transcripts import parse_vocabulary
from firstwords.errors import require
from firstwords.segmentation.models import Vocabulary


def known_words(vocabulary: Vocabulary, corpus: Corpus) -> list[Word]:
    """Each different word as a tuple of units. A string is read as a line of `--vocabulary` is.

    >>> from firstwords.corpora.phonemes import from_words
    >>> corpus = from_words([[["dh", "ax"], ["d", "ao", "g"]]]).corpus
    >>> known_words(Vocabulary(["dhax", "d ao g"]), corpus)
    [('dh', 'ax'), ('d', 'ao', 'g')]
    """
    words = [word for word in vocabulary.words if not isinstance(word, str)]
    if strings := [word for word in vocabulary.words if isinstance(word, str)]:
        words += parse_vocabulary(strings, "the vocabulary", corpus)
    return list(dict.fromkeys(words))


def require_some_to_occur(vocabulary: Vocabulary, corpus: Corpus) -> None:
    """Refuse a vocabulary of which no word is a part of any utterance."""
    if not vocabulary.words:
        return
    # With a character for each unit, and chr(0) between utterances, a word is a substring.
    characters = {unit: chr(number) for number, unit in enumerate(corpus.alphabet, start=1)}
    text = "".join(map(chr, np.insert(corpus.units + 1, corpus.ends, 0).tolist()))
    words = known_words(vocabulary, corpus)
    spellable = (word for word in words if characters.keys() >= set(word))
    require(
        any("".join(map(characters.__getitem__, word)) in text for word in spellable),
        f"no known word, such as {''.join(words[0])!r}, occurs in the corpus: "
        "write them in the corpus's own symbols",
    )

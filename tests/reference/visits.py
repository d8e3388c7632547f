"""How often a long chain visits each segmentation."""

from collections import Counter

from reference.posterior import total_variation

from firstwords.corpora.phonemes import from_words
from firstwords.segmentation.models import Vocabulary
from firstwords.segmentation.sampler import Schedule, random_segmentation, sweeps

SWEEPS = 120_000
# Type moves alone cannot reach every state, so they are given one site sweep to three of theirs.
MOVES = [("site",), ("utterance",), ("type", "type", "type", "site")]


def visits(utterances, model, moves, vocabulary=None, count=SWEEPS, initial=None, evidence=None):
    initial = initial or random_segmentation(from_words([text] for text in utterances).corpus, 0)
    plan = Schedule(moves, count, 0)
    states = sweeps(initial, model, plan, 0, vocabulary or Vocabulary(), evidence)
    seen = Counter(boundaries.tobytes() for boundaries in states)
    return {tuple(state): times / count for state, times in seen.items()}


def type_moves_error(utterances, model, exact, count):
    """How far type moves alone are from a distribution, over the states that they reach."""
    every_unit_a_word = from_words(list(text) for text in utterances)
    found = visits(utterances, model, ("type",), count=count, initial=every_unit_a_word)
    assert len(found) > 1
    total = sum(exact[state] for state in found)
    return total_variation(found, {state: exact[state] / total for state in found})

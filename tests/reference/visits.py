"""How often a long chain visits each segmentation."""

from collections import Counter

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

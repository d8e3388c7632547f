"""The sampler's loop: an annealing schedule, and the moves that make up a sweep."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from firstwords.corpora.phonemes import Segmentation
from firstwords.segmentation.compiled import kernel
from firstwords.segmentation.lexicon import draw, enter
from firstwords.segmentation.models import Model, Vocabulary
from firstwords.segmentation.site_moves import sweep_sites
from firstwords.segmentation.state import State, empty_state, with_room
from firstwords.segmentation.stretches import seat_corpus
from firstwords.segmentation.type_moves import repeats, sweep_types
from firstwords.segmentation.utterance_moves import lattice, sweep_utterances

NO_VOCABULARY = Vocabulary()
# Each move's kernel, and what makes its work space.
MOVES: dict[str, tuple[Callable[..., int], Callable[[State], Any]]] = {
    "site": (sweep_sites, lambda _: np.zeros(9, np.int64)),
    "utterance": (sweep_utterances, lambda _: lattice()),
    "type": (sweep_types, repeats),
}


def start(
    initial: Segmentation, model: Model, seed: int, vocabulary: Vocabulary = NO_VOCABULARY
) -> tuple[State, float]:
    """The state that holds a segmentation, and that segmentation's log probability."""
    corpus, words = initial.corpus, dict.fromkeys(vocabulary.words)
    index = {symbol: unit for unit, symbol in enumerate(corpus.alphabet)}
    spelt = [[index[symbol] for symbol in word] for word in words if index.keys() >= set(word)]
    state = empty_state(corpus, model, seed, np.array([unit for word in spelt for unit in word]))
    state.cuts[1:] |= initial.boundaries
    if words:
        state.totals["wanted"] = len(spelt)
        state = with_room(state)._replace(log_boost=math.log(vocabulary.boost))
        _learn(state, np.cumsum([len(corpus.units), *map(len, spelt)]), float(vocabulary.count))
        state.totals["draws"] = vocabulary.count * len(words)  # those it cannot spell included
    log_p = np.zeros(len(corpus.ends))
    state = complete(seat_corpus, state, np.zeros(len(state.powers) + 2, np.int64), log_p)
    return state, float(log_p.sum())


@kernel
def _learn(state: State, edges: np.ndarray, count: float) -> None:
    for index in range(len(edges) - 1):
        word = enter(state, edges[index], edges[index + 1])
        word["known"] = 1
        draw(state, word, count)


def complete(sweep: Callable[..., int], state: State, *arguments: Any) -> State:
    """Run a kernel to its end, making room in the tables whenever it stops for some."""
    position = 0
    while (position := sweep(state, position, *arguments)) >= 0:
        state = with_room(state)
    return state

"""Setting an adaptor grammar up for the sampler's loop."""

import math
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from firstwords.corpora.phonemes import Corpus
from firstwords.segmentation import forest
from firstwords.segmentation.automaton import STOP, Rules, unroll
from firstwords.segmentation.forest import Forest
from firstwords.segmentation.hyperparameters import infer_level
from firstwords.segmentation.models import Bigram
from firstwords.segmentation.parsing import WIDEST, first_analyses, sweep_labels, sweep_parses
from firstwords.segmentation.state import LEVEL, TABLE, State, complete, empty_state
from firstwords.segmentation.utterance_moves import WINDOW

# A first state, each move's kernel with its work space, and what to do after each sweep.
Prepared = tuple[State, list[tuple[Callable[..., int], Any]], Callable[[State, int], State]]
_LONG, _PIECE = 32, 10  # units in the mean line, and in the pieces that such lines start in
_DEEPEST = 48  # more steps than a unit can need


def _plant(
    corpus: Corpus, rules: Rules, classes: Mapping[str, np.ndarray], seed: int
) -> tuple[State, Forest]:
    """A state and a forest in which nothing has been analysed."""
    grammar, size, utterances = unroll(rules, classes), len(corpus.units), len(corpus.ends)
    grammar.choices["weight"][STOP] += utterances
    grammar.groups[grammar.choices["group"][STOP]] += utterances
    shape = len(rules.cached), size + WIDEST + 2
    state = empty_state(corpus, Bigram(), seed, np.zeros(0))._replace(
        levels=np.array([(100.0, 0.1, 0, 0)] * shape[0], LEVEL), tables=np.zeros(shape, TABLE)
    )
    state.totals["log_p"] = -math.log(utterances + 1)  # of the choices to stop
    steps = np.zeros(_DEEPEST * shape[1], forest.STEP)
    steps[0]["next"] = utterances + 1
    old, new, stack = np.zeros((3, _DEEPEST * WIDEST), np.int64)
    return state, Forest(
        grammar,
        corpus.units.astype(np.int32),
        WINDOW,
        steps,
        np.arange(1, utterances + 1),
        np.zeros(shape, forest.LABEL),
        np.zeros(1 << size.bit_length(), np.uint32),
        old,
        new,
        stack,
        np.zeros(len(grammar.links)),
        np.zeros((WIDEST + 1, grammar.sizes.max())),
    )


def prepare(corpus: Corpus, rules: Rules, classes: Mapping[str, np.ndarray], seed: int) -> Prepared:
    """Analyse the corpus once, and give the moves.

    At first every word and phrase has a table of its own, so that early guesses cannot snowball.
    With no short utterances to show how long a word is, lines would be swallowed whole, so long
    ones start in short pieces.
    """
    state, work = _plant(corpus, rules, classes, seed)
    below_words = -2 << max(map(rules.cached.index, rules.words))
    piece = _PIECE * (len(corpus.units) > _LONG * len(corpus.ends))
    state = complete(first_analyses, state, work, below_words, piece)

    def tend(state: State, sweep: int) -> State:
        if sweep % 4 == 0:
            for level in range(len(state.levels)):
                infer_level(state, level, state.levels[level : level + 1])
            forest.refresh_hints(state, work)
        forest.mark_words(state, work)
        return state

    return state, [(sweep_parses, work), (sweep_labels, work)], tend

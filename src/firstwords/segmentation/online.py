"""Learning from one utterance at a time, in the order that they are heard."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from firstwords.corpora.phonemes import Corpus, Segmentation
from firstwords.errors import choose, require
from firstwords.segmentation import rules
from firstwords.segmentation.compiled import inlined, kernel
from firstwords.segmentation.decoding import Trellis, decode, trellis
from firstwords.segmentation.models import Bigram, Model, Unigram, Vocabulary, is_plain
from firstwords.segmentation.rivals import Mbdp, Ngs
from firstwords.segmentation.rules import Rule
from firstwords.segmentation.sampler import NO_VOCABULARY, ONE_SITE_ONLY, primed_state
from firstwords.segmentation.site_moves import resample_sites
from firstwords.segmentation.state import State, has_room, uniform, with_room
from firstwords.segmentation.stretches import ARRIVE, DO, LEAVE, outline, seat

SEARCHES = ("greedy", "sampled", "decayed")
BAYESIAN_ONLY = "only the unigram and bigram models sample, forget or take a vocabulary"
WordModel = Model | Ngs | Mbdp


@dataclass(frozen=True)
class Online:
    """How a Bayesian learner takes an utterance, and how much it holds in mind.

    `greedy` keeps the likeliest segmentation and `sampled` draws one. `decayed` is greedy, and then
    `revisits` utterances among the last `memory`, the k-th last in proportion to k^-`decay`.
    """

    search: str = "greedy"
    revisits: int = 40
    memory: int = 100
    decay: float = 1.0
    forget: int = 0  # if not 0, an utterance's words leave the counts so many utterances later

    def __post_init__(self) -> None:
        choose("search", self.search, SEARCHES)
        for name, least in {"revisits": 0, "memory": 1, "forget": 0}.items():
            value = getattr(self, name)
            require(
                least <= value <= 10**9, f"{name} must lie between {least} and 1e9, not {value}"
            )
        require(0 <= self.decay <= 100, f"decay must lie between 0 and 100, not {self.decay}")


GREEDY = Online()


class _Habits(NamedTuple):
    learning: bool
    sampled: bool
    revisits: int
    forget: int
    recency: np.ndarray  # the summed weights of the last utterance, the last two, and so on
    stretch: np.ndarray  # work space


def tables_for(model: WordModel) -> Model:
    """The Bayesian model whose tables hold this one's counts."""
    if isinstance(model, Model):
        return model
    return Bigram() if isinstance(model, Ngs) and model.order > 1 else Unigram()


def fresh_rule(model: WordModel, corpus: Corpus) -> Rule:
    """A model's rule, with nothing counted."""
    kind = (
        rules.BAYES
        if isinstance(model, Model)
        else rules.NGS
        if isinstance(model, Ngs)
        else rules.MBDP
    )
    order = model.order if isinstance(model, Ngs) else 1 + isinstance(model, Bigram)
    letters = np.append(np.ones(len(corpus.alphabet) + 1), len(corpus.alphabet) + 1)
    return Rule(kind, order, corpus.units.astype(np.int32), letters, np.zeros(4), np.zeros(4))


def learn_online(
    corpus: Corpus,
    model: WordModel,
    how: Online = GREEDY,
    *,
    seed: int = 0,
    vocabulary: Vocabulary = NO_VOCABULARY,
) -> Segmentation:
    """Each utterance as the learner last saw it. It knows the alphabet, and nothing yet to come.

    >>> from firstwords.corpora.phonemes import from_words
    >>> learn_online(from_words([["lUk"], ["dOgi"], ["lUkdOgi"]]).corpus, Unigram(alpha0=1)).lines()
    ['lUk', 'dOgi', 'lUk dOgi']
    """
    if isinstance(model, Model):
        require(is_plain(model), "an online learner has no discount and infers no hyperparameter")
        require(
            model.phonemes == "uniform", "empirical phonemes would be known before they are heard"
        )
        require(
            vocabulary.boost == 1 and getattr(model, "backoff", "tables") == "tables",
            ONE_SITE_ONLY,
        )
    else:
        require(how == GREEDY and not vocabulary.words, BAYESIAN_ONLY)
    state = primed_state(corpus, tables_for(model), seed, vocabulary)
    return hear(corpus, state, fresh_rule(model, corpus), how)


def hear(corpus: Corpus, state: State, rule: Rule, how: Online | None) -> Segmentation:
    """Go through a corpus from some counts. With no `how`, they stay as they are."""
    longest, learning, how = int(np.diff(state.edges).max()), how is not None, how or GREEDY
    ages = np.arange(1.0, min(how.memory, how.forget or how.memory, len(corpus.ends)) + 1)
    habits = _Habits(
        learning,
        how.search == "sampled",
        how.revisits * (how.search == "decayed"),
        how.forget,
        np.cumsum(ages**-how.decay),
        np.zeros(longest + 9, np.int64),
    )
    room, step = 8, 0
    work = trellis(longest, room)
    while (step := _listen(state, step, rule, work, habits)) >= 0:
        if state.totals[0]["wanted"] == 0:
            work = trellis(longest, room := 4 * room)
        # A forgetful learner's tables hold little, and would be full again at once.
        state.totals["wanted"] = 2 * state.totals["wanted"] + 2**14
        state = with_room(state)
    return Segmentation(corpus, state.cuts[1:])


@kernel
def _listen(state: State, first: int, rule: Rule, work: Trellis, habits: _Habits) -> int:
    """A step hears an utterance or revisits one.

    Returns the step for which the tables need room, or if none is `wanted` there, the trellis.
    """
    edges, scale, each = state.edges, math.exp(state.log_word), 1 + habits.revisits
    utterance, visit = divmod(first, each)
    for step in range(first, each * (len(edges) - 1)):
        if not has_room(state, 3 * len(habits.stretch)):
            return step
        if visit:
            total = habits.recency[min(len(habits.recency) - 1, utterance)]
            again = utterance - np.searchsorted(habits.recency, uniform(state) * total)
            resample_sites(state, edges[again], edges[again + 1], 1.0, scale, habits.stretch)
        elif not _take_in(state, utterance, rule, work, habits):
            state.totals[0]["wanted"] = 0
            return step
        utterance, visit = (utterance, visit + 1) if visit < habits.revisits else (utterance + 1, 0)
    return -1


@inlined
def _take_in(state: State, utterance: int, rule: Rule, work: Trellis, habits: _Habits) -> bool:
    start, end = state.edges[utterance], state.edges[utterance + 1]
    place = decode(state, rule, work, start, end, habits.sampled)
    if place < 0:
        return False
    for position in work.edges[place:]:
        state.cuts[position] = True
    if habits.learning and rule.kind != rules.BAYES:
        rules.count(state, rule, work.edges[place:])
    elif habits.learning:
        _seat(state, utterance, ARRIVE, habits.stretch)
        if 0 < habits.forget <= utterance:
            _seat(state, utterance - habits.forget, LEAVE, habits.stretch)
    return True


@inlined
def _seat(state: State, utterance: int, arriving: bool, scratch: np.ndarray) -> None:
    start, end = state.edges[utterance], state.edges[utterance + 1]
    state.totals[0]["journal"] = 0
    seat(state, scratch[: outline(state, start, start, end, end, scratch)], arriving, DO)

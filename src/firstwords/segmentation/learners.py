"""What a learner knows when it has finished, and segmenting new utterances with that alone."""

from dataclasses import dataclass, replace

import numpy as np

from firstwords.corpora.phonemes import Corpus, Segmentation, Word
from firstwords.equality import EqualByValue
from firstwords.errors import require
from firstwords.segmentation.baselines import by_transitions, tossed
from firstwords.segmentation.compiled import kernel
from firstwords.segmentation.grammar import Grammar
from firstwords.segmentation.known_words import known_words
from firstwords.segmentation.lexicon import draw, enter, look_up
from firstwords.segmentation.models import Bigram, Model, Unigram, Vocabulary, is_plain
from firstwords.segmentation.ngrams import enter_ngram
from firstwords.segmentation.online import BAYESIAN_ONLY, WordModel, fresh_rule, hear, tables_for
from firstwords.segmentation.rivals import Coin, Ngs, Transitions
from firstwords.segmentation.sampler import NO_VOCABULARY, start
from firstwords.segmentation.state import State, empty_state, key, with_room

AnyModel = WordModel | Transitions | Coin


@dataclass(frozen=True, eq=False)
class Learner(EqualByValue):
    """A model with its counts. It holds no utterance."""

    model: AnyModel
    units: dict[str, int]  # how often each was heard
    utterances: int
    tokens: int
    words: list[Word]  # The first is empty, and stands for an utterance's edge.
    draws: np.ndarray  # of each word from the lexicon
    bigrams: np.ndarray  # rows of two words' numbers and a count
    trigrams: np.ndarray  # likewise of three
    syllables: bool = False  # whether a file's words are to be read as syllables for it

    def segment(self, corpus: Corpus, *, seed: int = 0) -> Segmentation:
        """The likeliest words of each utterance. Nothing is learned, so their order is no matter.

        A unit that was never heard is part of a new word. Only a `Coin` uses the seed.
        """
        if isinstance(self.model, Coin):
            return tossed(corpus, self.model.rate, seed)
        if isinstance(self.model, Transitions):
            numbers = {word: number for number, word in enumerate(self.words)}
            codes = np.array([numbers.get((unit,), len(numbers)) for unit in corpus.alphabet])
            return by_transitions(corpus, codes[corpus.units], self.bigrams, self.model)
        return self._decode(corpus, self.model)

    def _decode(self, corpus: Corpus, model: WordModel) -> Segmentation:
        spelt = [unit for word in self.words for unit in word]
        index = {unit: n for n, unit in enumerate(dict.fromkeys([*corpus.alphabet, *spelt]))}
        wider = Corpus(corpus.units, corpus.ends, tuple(index))
        extra, tables = np.array([index[unit] for unit in spelt], int), tables_for(model)
        heard = np.array([self.units.get(unit, 1) for unit in index])
        shares = heard / sum(self.units.values())
        if tables.phonemes == "uniform":
            shares = np.full(len(index), 1 / len(self.units))
        state, rule = empty_state(wider, tables, 0, extra, shares), fresh_rule(model, wider)
        state.totals["wanted"] = len(self.words) + len(self.bigrams) + len(self.trigrams)
        state.totals["tokens"], state.totals["finals"] = self.tokens, self.utterances
        edges = np.cumsum([len(corpus.units), *map(len, self.words)])
        _restore(state := with_room(state), edges, self.draws, self.bigrams, self.trigrams)
        lexicon = len(self.words) - 1
        rule.letters[:-2] += np.bincount(extra, minlength=len(index))
        rule.letters[-2:] = 1 + lexicon, len(self.units) + 1 + len(extra) + lexicon
        rule.types[:] = 0, lexicon, len(self.bigrams), len(self.trigrams)
        longer = self.bigrams[:, -1].sum(), self.trigrams[:, -1].sum()
        rule.tokens[:] = self.utterances, self.tokens, *longer
        return hear(corpus, state, rule, None)


@kernel
def _restore(
    state: State, edges: np.ndarray, draws: np.ndarray, bigrams: np.ndarray, trigrams: np.ndarray
) -> None:
    for number, times in enumerate(draws):
        draw(state, enter(state, edges[number], edges[number + 1]), times)
    for rows in (bigrams, trigrams):
        for row in rows:
            whole = key(state, edges[row[0]], edges[row[0] + 1])
            look_up(state, edges[row[0]], edges[row[0] + 1])["served"] += row[-1] * (len(row) == 3)
            for word in row[1:-1]:
                last = key(state, edges[word], edges[word + 1])
                entry = enter_ngram(state, whole, last)
                whole = entry["key"]
            entry["draws"] = row[-1]


@kernel
def _read_draws(state: State, spans: np.ndarray, draws: np.ndarray) -> None:
    for number in range(len(spans)):
        draws[number] = look_up(state, spans[number, 0], spans[number, 1])["draws"]


def _ngrams(stream: np.ndarray, order: int, *, edges: bool) -> np.ndarray:
    rows = np.column_stack([stream[n : len(stream) - order + 1 + n] for n in range(order)])
    rows, shape = rows if edges else rows[rows.all(axis=1)], (stream.max() + 1,) * order
    keys, counts = np.unique(np.ravel_multi_index(tuple(rows.T), shape), return_counts=True)
    return np.column_stack([*np.unravel_index(keys, shape), counts])


def longest_ngram(model: AnyModel) -> int:
    """The number of words in the longest n-gram that a learner of this model counts."""
    if isinstance(model, Ngs):
        return model.order
    return 2 if isinstance(model, Bigram | Transitions) else 1


def keeper(model: AnyModel | Grammar) -> AnyModel:
    """The model that keeps this one's words: itself, or if it is wider, one of Goldwater's."""
    if isinstance(model, Grammar):
        return Bigram()
    if isinstance(model, Unigram):
        return replace(model, discount=0.0, inferred=False)
    if isinstance(model, Model) and not is_plain(model):
        return Bigram(model.alpha0, model.alpha1, model.p_stop, model.phonemes)
    return model


def freeze(
    found: Segmentation, model: AnyModel | Grammar, vocabulary: Vocabulary = NO_VOCABULARY
) -> Learner:
    """The learner that has counted a segmentation, and any words that it knew before.

    >>> from firstwords.corpora.phonemes import from_words
    >>> learner = freeze(from_words([["D6", "dOg"], ["D6", "k&t"]]), Ngs())
    >>> learner.segment(from_words([["D6zu"]]).corpus).lines()
    ['D6 zu']
    """
    require(vocabulary.boost == 1, "a boost is no model, and cannot be kept: use a prior count")
    model = keeper(model)
    require(isinstance(model, Model) or not vocabulary.words, BAYESIAN_ONLY)
    corpus = found.corpus
    if isinstance(model, Transitions | Coin):
        found = Segmentation(corpus, np.ones(len(corpus.units), bool))
    numbers: dict[Word, int] = {(): 0}
    tokens = np.array([numbers.setdefault(word, len(numbers)) for word in found.words()])
    draws = np.bincount(tokens).astype(float)
    if isinstance(model, Model):
        ends, firsts = np.flatnonzero(found.boundaries) + 1, np.unique(tokens, return_index=True)[1]
        spans = np.vstack([[0, 0], np.c_[np.append(0, ends)[firsts], ends[firsts]]])
        _read_draws(start(found, model, 0, vocabulary)[0], spans, draws)
    unheard = [word for word in known_words(vocabulary, corpus) if word not in numbers]
    stream = np.insert(tokens, np.append(0, found.boundaries.cumsum()[corpus.ends - 1]), 0)
    edged = isinstance(model, Bigram | Transitions)
    order = longest_ngram(model)
    bigrams, trigrams = (
        _ngrams(stream, n, edges=edged) if n <= order else np.zeros((0, n + 1), int) for n in (2, 3)
    )
    heard = np.bincount(corpus.units, minlength=len(corpus.alphabet)).clip(1).tolist()
    return Learner(
        model,
        dict(zip(corpus.alphabet, heard, strict=True)),
        len(corpus.ends),
        len(tokens),
        [*numbers, *unheard],
        np.append(draws, [vocabulary.count] * len(unheard)),
        bigrams,
        trigrams,
    )

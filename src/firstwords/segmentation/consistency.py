"""Whether a learner's counts are ones that counting a segmentation could have given."""

from collections import Counter

import numpy as np

from firstwords.errors import require
from firstwords.segmentation.learners import Learner, longest_ngram
from firstwords.segmentation.models import Bigram, Model, Unigram
from firstwords.segmentation.rivals import Coin, Transitions

_TOKENS = "its words' counts do not add up to its number of tokens"
_NGRAMS = "its n-grams' counts contradict those of its words or utterances"


def check(learner: Learner) -> None:
    """Raise an `InputError` that names the first contradiction, if there is one."""
    _check_shapes(learner)
    model, tokens = learner.model, learner.draws
    require(learner.utterances <= learner.tokens, "it has more utterances than tokens")
    if isinstance(model, Bigram | Transitions):
        tokens = _tokens_from_bigrams(learner)
    if isinstance(model, Bigram):
        _check_tables(learner)
    elif not isinstance(model, Model):  # Only a Bayesian learner knows words that it never heard.
        counted = np.array_equal(learner.draws, tokens.round()) and (tokens[1:] > 0).all()
        require(counted, "a word's count is not the number of its tokens")
    if isinstance(model, Transitions | Coin):
        require(max(map(len, learner.words)) == 1, "it has words, though its model has none")
    elif not isinstance(model, Model):
        _check_ngrams_within_utterances(learner)
    require(tokens[0] == 0, "it counts the empty word")
    # The unigram model's counts include those of words known beforehand, which are not kept apart.
    prior = tokens.sum() - learner.tokens if isinstance(model, Unigram) else 0
    require(prior > -0.5 and abs(tokens.sum() - prior - learner.tokens) < 0.5, _TOKENS)
    _check_units(learner, tokens, prior)


def _check_shapes(learner: Learner) -> None:
    words = learner.words
    require(words[:1] == [()], "its list of words does not begin with the empty one")
    require(len(words) == len(set(words)), "it lists a word twice")
    require(len(words) == len(learner.draws), "it does not have one count for each word")
    for order, rows in {2: learner.bigrams, 3: learner.trigrams}.items():
        counted = order <= longest_ngram(learner.model)
        require(counted or not len(rows), "it has longer n-grams than its model")
        require((rows[:, :-1] < len(words)).all(), "an n-gram has a word that is not listed")
        require(len(np.unique(rows[:, :-1], axis=0)) == len(rows), "it lists an n-gram twice")


def _totals(learner: Learner, position: int) -> np.ndarray:
    """For each word, the count of the bigrams that have it at this position."""
    rows = learner.bigrams
    return np.bincount(rows[:, position], rows[:, -1], len(learner.words))


def _tokens_from_bigrams(learner: Learner) -> np.ndarray:
    """Where an utterance's edge counts as a word, each token begins one bigram and ends one."""
    begun, ended = _totals(learner, 0), _totals(learner, 1)
    require(np.array_equal(begun, ended) and begun[0] == learner.utterances, _NGRAMS)
    require(learner.bigrams[:, :2].any(axis=1).all(), "it has an empty utterance")
    return np.append(0, begun[1:])


def _check_tables(learner: Learner) -> None:
    """A word has a table after each word that it follows. The edge has no prior count to add."""
    contexts = np.bincount(learner.bigrams[:, 1], minlength=len(learner.words))
    possible = (learner.draws > contexts - 0.5).all() and learner.draws[0] <= learner.utterances
    require(possible, "its numbers of tables contradict its bigrams")


def _check_ngrams_within_utterances(learner: Learner) -> None:
    """An utterance of n words has n - 1 bigrams, and n - 2 trigrams or none."""
    order, bigrams = longest_ngram(learner.model), learner.bigrams[:, -1].sum()
    if order >= 2:
        require(bigrams == learner.tokens - learner.utterances, _NGRAMS)
        for position in (0, 1):
            require((_totals(learner, position) <= learner.draws).all(), _NGRAMS)
    if order == 3:
        require(learner.trigrams[:, -1].sum() >= bigrams - learner.utterances, _NGRAMS)
        pairs = Counter({(a, b): count for a, b, count in learner.bigrams.tolist()})
        begun: Counter[tuple[int, int]] = Counter()
        ended: Counter[tuple[int, int]] = Counter()
        for a, b, c, count in learner.trigrams.tolist():
            begun[a, b] += count
            ended[b, c] += count
        require(begun <= pairs and ended <= pairs, _NGRAMS)


def _check_units(learner: Learner, tokens: np.ndarray, prior: float) -> None:
    """The words' tokens spell the units that were heard, and `prior` tokens more."""
    spelt = dict.fromkeys(learner.units, 0.0)
    for word, count in zip(learner.words, tokens.tolist(), strict=True):
        for unit in word:
            spelt[unit] = spelt.get(unit, 0.0) + count
    in_words = np.array(list(spelt.values()))
    most_heard = np.array([learner.units.get(unit, 0) for unit in spelt])
    least_heard = np.where(most_heard == 1, 0, most_heard)  # A forgotten unit is kept with a 1.
    rounding = 0.5 + 1e-9 * in_words.sum()
    longest = max(map(len, learner.words))
    require(
        (in_words > least_heard - rounding).all()
        and (in_words < most_heard + prior * longest + rounding).all()
        and in_words.sum() > least_heard.sum() + prior - rounding,
        "its words' counts contradict those of its units or tokens",
    )

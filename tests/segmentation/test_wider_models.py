"""Trigrams, products, discounts and inferred hyperparameters, against enumerated posteriors."""

import numpy as np
import pytest
from reference import franchise, posterior
from reference.posterior import total_variation
from reference.visits import MOVES, type_moves_error, visits

from firstwords.corpora.phonemes import from_words
from firstwords.errors import InputError
from firstwords.segmentation import hyperparameters, utterance_moves
from firstwords.segmentation.chains import segment
from firstwords.segmentation.models import Bidirectional, Bigram, Trigram, Unigram, Vocabulary
from firstwords.segmentation.sampler import Schedule, log_probability, states

MODELS = [
    Unigram(alpha0=0.5, p_stop=0.4, discount=0.6),
    Bigram(alpha0=2, alpha1=0.5, p_stop=0.6, discount=0.5),
    Trigram(alpha0=3, alpha1=1.5, alpha2=0.7, p_stop=0.7),
    Trigram(alpha0=2, alpha1=1, alpha2=0.3, p_stop=0.7, discount=0.3),
    Bidirectional(alpha0=3, alpha1=1.5, p_stop=0.8),
    Bidirectional(alpha0=3, alpha1=1, p_stop=0.8, discount=0.4, direction="forward"),
]
CORPORA = [["aaaaa"], ["aab", "ab", "ba"]]


def test_the_two_references_agree_where_both_apply():
    for model in (Unigram(alpha0=1.5), Bigram(2, 1.5)):
        exact = franchise.posterior(["abab", "ab"], model)
        assert total_variation(exact, posterior.posterior(["abab", "ab"], model)) < 1e-12


@pytest.mark.parametrize("moves", MOVES, ids=lambda moves: moves[0])
@pytest.mark.parametrize("model", MODELS, ids=str)
@pytest.mark.parametrize("utterances", CORPORA, ids="-".join)
def test_each_move_samples_the_posterior(utterances, model, moves):
    found = visits(utterances, model, moves, count=100_000)
    assert total_variation(found, franchise.posterior(utterances, model)) < 0.015


@pytest.mark.parametrize("model", MODELS, ids=str)
def test_type_moves_alone_sample_the_posterior_of_the_states_they_reach(model):
    utterances = ["aa", "aa", "a"]
    exact = franchise.posterior(utterances, model)
    assert type_moves_error(utterances, model, exact, 20_000) < 0.015


@pytest.mark.parametrize(
    ("model", "other"),
    [
        (MODELS[1], Bigram(2, 0.5, 0.6)),
        (MODELS[2], Bigram(3, 1.5, 0.7)),
        (MODELS[4], Bigram(3, 1.5, 0.8)),
        (MODELS[4], Bidirectional(3, 1.5, 0.8, direction="forward")),
    ],
    ids=["discount", "trigram", "product", "direction"],
)
def test_that_check_can_tell_each_model_from_its_neighbour(model, other):
    exact = [[franchise.posterior(text, m) for m in (model, other)] for text in CORPORA]
    assert max(total_variation(*pair) for pair in exact) > 0.03


@pytest.mark.parametrize("model", [MODELS[3], Bidirectional(20, 10, 0.6)], ids=str)
def test_a_line_longer_than_the_window_is_still_sampled_exactly(model, monkeypatch):
    moves = {"utterance": (utterance_moves.sweep_utterances, lambda _: utterance_moves.lattice(2))}
    monkeypatch.setattr("firstwords.segmentation.sampler.MOVES", moves)
    found = visits(["ababaa"], model, ("utterance",), count=100_000)
    assert total_variation(found, franchise.posterior(["ababaa"], model)) < 0.015


@pytest.mark.parametrize(("kind", "points"), [(Unigram, 12), (Bigram, 6), (Trigram, 4)])
def test_inferred_hyperparameters_are_integrated_out(kind, points, monkeypatch):
    monkeypatch.setattr(hyperparameters, "MEAN_STRENGTH", 2.0)
    utterances = ["aaa", "ab"]
    exact = franchise.inferred_posterior(utterances, kind, 2.0, points)
    found = visits(utterances, kind(inferred=True), ("utterance", "site"), count=15_000)
    assert total_variation(found, exact) < 0.02
    assert total_variation(franchise.posterior(utterances, kind(p_stop=0.9)), exact) > 0.1


def test_the_hyperparameters_of_made_up_text_are_recovered():
    rng, tables, sizes, tokens = np.random.default_rng(0), [], [], []
    for heard in range(6000):  # α = 50, d = 0.5 and p# = 0.2
        weights = np.append(np.subtract(sizes, 0.5), 50 + 0.5 * len(sizes))
        table = rng.choice(len(weights), p=weights / (heard + 50))
        if table == len(tables):
            tables.append(rng.choice(list("abcdefghijklmnopqrst"), rng.geometric(0.2)).tolist())
            sizes.append(0)
        sizes[table] += 1
        tokens.append([tables[table]])
    *_, state = states(from_words(tokens), Unigram(inferred=True), Schedule((), 100, 0), 0)
    assert state.levels["discount"][0] == pytest.approx(0.5, abs=0.06)
    assert 25 < state.levels["strength"][0] < 100
    assert hyperparameters.p_stop(state) == pytest.approx(0.2, abs=0.02)


@pytest.mark.parametrize("model", MODELS[2::2], ids=str)
def test_the_log_probability_is_the_models_where_no_word_recurs(model):
    lines = [["ab", "c", "abc"]]
    found = log_probability(from_words(lines), model)
    assert found == pytest.approx(np.log(franchise.probability(lines, model)))


def test_what_has_no_joint_model_is_refused():
    corpus = from_words([["ab"]]).corpus
    with pytest.raises(InputError, match="a vocabulary needs"):
        segment(corpus, Trigram(), vocabulary=Vocabulary((("a",),), count=1))
    with pytest.raises(InputError, match="type back-off"):
        Bigram(backoff="types", inferred=True)
    with pytest.raises(InputError, match="discount must"):
        Unigram(discount=1)

import math
from collections import Counter

import numpy as np
import pytest

from firstwords import tables
from firstwords.corpora.phonemes import from_words
from firstwords.corpora.transcripts import Transcript
from firstwords.segmentation import diagnostics, prior_words, replication
from firstwords.segmentation.models import Unigram
from firstwords.segmentation.sampler import log_probability


def words(*lines):
    return from_words(map(str.split, lines))


def text_of(gold, contractions=()):
    numbers, known = tuple(range(len(gold.corpus.ends))), frozenset(map(tuple, contractions))
    return Transcript("toy", "a toy", gold.corpus, gold, numbers, known)


def test_errors_are_sorted_into_their_kinds():
    gold, found = words("a bc de fg", "hi jk"), words("a bcde f g", "h ijk")
    kinds = [diagnostics.KINDS[kind] for kind in diagnostics.token_kinds(found, gold)]
    assert kinds == ["right", "collocation", *["part of a word"] * 3, "other"]


def test_r_hat_tells_chains_that_agree_from_those_that_differ_or_drift():
    noise = np.random.default_rng(0).normal(size=(4, 1000))
    assert diagnostics.r_hat(noise) == pytest.approx(1, abs=0.01)
    assert diagnostics.r_hat(noise + 2 * np.arange(4)[:, None]) > 2
    assert diagnostics.r_hat(noise + np.linspace(0, 10, 1000)) > 1.5


@pytest.mark.parametrize("model", [Unigram(2), Unigram(5, 0.3, 1, "empirical")], ids=str)
def test_the_worked_example_multiplies_up_to_the_samplers_probability(model):
    toy = words("see the dog", "the dog", "dog")
    bill = diagnostics.restaurant(toy, model)[["P(word)", "ending factor"]].to_numpy()
    assert np.log(bill).sum() == pytest.approx(log_probability(toy, model))


def test_the_worked_example_gives_the_probability_of_ending_in_every_row():
    table = diagnostics.restaurant(words("see the dog", "the dog"), Unigram())
    assert table["P(ending)"].tolist() == pytest.approx([1 / 2, 1 / 3, 1 / 4, 2 / 5, 2 / 6])
    assert table["ending factor"].tolist() == pytest.approx([1 / 2, 2 / 3, 1 / 4, 3 / 5, 2 / 6])


def test_shuffling_keeps_the_words_and_the_utterances_lengths():
    gold = words("a b c", "dd e", "f", "a g h i")
    mixed = replication.shuffled(gold, 0)
    assert Counter(mixed.words()) == Counter(gold.words())
    assert list(map(len, mixed.utterances())) == [3, 2, 1, 4]
    assert mixed.lines() != gold.lines()


def test_flips_change_only_sites():
    gold = words("abc de", "fg hij")
    changes = [replication.flipped(gold, k, 0) != gold.boundaries for k in (0, 1, 1000)]
    assert [change.sum() for change in changes[:2]] == [0, 1]
    assert not changes[2][gold.corpus.final].any()


def test_words_are_learned_in_proportion_to_their_frequency():
    gold = words("a a a b")
    orders = [prior_words.learning_order(gold, seed) for seed in range(1000)]
    assert all(len(order) == 2 for order in orders)
    assert np.mean([order[0] == ("a",) for order in orders]) == pytest.approx(0.75, abs=0.04)


def test_known_and_unknown_words_are_scored_apart():
    scores = prior_words.known_and_unknown(words("a bc a de"), words("a bc ad e"), {("a",)})
    assert scores == pytest.approx({"known": 200 / 3, "unknown": 40})


def test_the_whole_lexicon_with_an_infinite_boost_gives_the_gold():
    text = text_of(words(*["ab cd", "ab cd ef", "gh"] * 5))
    orders, how = {0: prior_words.learning_order(text.gold, 0)}, prior_words.uses([math.inf], [])
    table = prior_words.vocabulary_curves(text, {"unigram": Unigram(1)}, orders, [], how, 100)
    none, whole = tables.select(table, measure="F")["value"]
    assert none < 100 == whole


def test_contractions_are_found_by_their_known_stem():
    text = text_of(words("wat wats its it wata"), ["wats", "its"])
    assert prior_words.contractions_of([tuple("wat")], text) == [tuple("wats")]

"""The adaptor grammar against enumeration, and the `best` model that is built on it."""

import itertools
import math
import random
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from reference import adaptor as reference
from reference.posterior import segmentations, total_variation

from firstwords.corpora.phonemes import Segmentation, from_words
from firstwords.errors import InputError
from firstwords.segmentation import adaptor, forest
from firstwords.segmentation.automaton import Rules, unroll
from firstwords.segmentation.chains import Job, run_all, segment
from firstwords.segmentation.consensus import consensus
from firstwords.segmentation.ensembles import ensemble
from firstwords.segmentation.grammar import SHAPES, Grammar
from firstwords.segmentation.methods import named_method
from firstwords.segmentation.sampler import schedule
from firstwords.segmentation.scores import right_tokens, score
from firstwords.segmentation.state import complete
from firstwords.segmentation.vowels import infer_vowels, sukhotin

CLASSES = {"unit": "ab", "vowel": "a", "consonant": "b"}
FUNCTION_WORDS = Rules(
    {"P": "F? W+", "F": "S", "W": "S | S S", "S": "O? vowel", "O": "consonant+"},
    ("P", "F", "W", "O"),
    ("F", "W"),
    {"W": (0.5, 2.0)},
)
# Each corpus repeats something within an utterance. Only there does a proposal differ much from the
# posterior, so that the test fails without the Metropolis-Hastings correction.
GRAMMARS = {
    "words": (Rules({"W": "unit+"}, ("W",), ("W",), {}), ["abab", "aba", "ab"]),
    "phrases": (Rules({"P": "W+", "W": "unit+"}, ("P", "W"), ("W",), {}), ["aab", "ab", "ab"]),
    "function words": (FUNCTION_WORDS, ["aaa", "ba", "a"]),
    "function words with onsets": (FUNCTION_WORDS, ["bababa", "ba"]),
}


def prepared(rules, utterances):
    corpus = from_words([text] for text in utterances).corpus
    classes = {name: np.isin(corpus.alphabet, list(units)) for name, units in CLASSES.items()}
    return adaptor.prepare(corpus, rules, classes, 0)


@pytest.mark.parametrize("window", [60, 1], ids=["whole", "windows"])
@pytest.mark.parametrize("name", GRAMMARS)
def test_the_moves_sample_the_posterior(name, window, monkeypatch):
    rules, utterances = GRAMMARS[name]
    monkeypatch.setattr(adaptor, "WINDOW", window)
    state, moves, _ = prepared(rules, utterances)
    state.levels["strength"], state.levels["discount"], seen = 1.5, 0.4, Counter()
    for _ in range(50_000):
        for move, work in moves:
            state = complete(move, state, 1.0, work)
        forest.mark_words(state, work)
        seen[state.cuts[1:].tobytes()] += 1
    found = {tuple(flags): times / seen.total() for flags, times in seen.items()}
    exact = reference.posterior(utterances, rules, CLASSES, 1.5, 0.4)
    assert total_variation(found, exact) < 0.015
    assert total_variation(found, reference.posterior(utterances, rules, CLASSES, 9, 0.8)) > 0.03


def test_the_running_log_probability_is_that_of_the_counts():
    rules, rng = GRAMMARS["phrases"][0], random.Random(0)
    lines = [
        "".join(rng.choices(["ab", "bba", "aab"], k=rng.choice([2, 3, 90]))) for _ in range(30)
    ]
    state, moves, tend = prepared(rules, lines)
    for sweep in range(1, 21):
        for move, work in moves:
            state = complete(move, state, 1.0, work)
        state = tend(state, sweep)
    gamma, now = np.vectorize(math.lgamma), work.grammar
    prior = unroll(rules, {"unit": np.ones(2)})
    total = (gamma(now.choices["weight"]) - gamma(prior.choices["weight"])).sum()
    total -= (gamma(now.groups) - gamma(prior.groups)).sum()
    for (alpha, discount, served, _), tables in zip(state.levels, state.tables, strict=True):
        sizes = [size for size in tables["size"][1:] if size]
        assert sum(sizes) == served
        total += np.log(alpha + discount * np.arange(len(sizes))).sum()
        total += sum(np.log(np.arange(1, size) - discount).sum() for size in sizes)
        total -= np.log(alpha + np.arange(served)).sum()
    assert state.totals["log_p"][0] == pytest.approx(total)


def language(side, utterances=500):
    """Phrases of a particle and a word, whose syllables close only at the word's end."""
    rng = random.Random(0)

    def syllables(count):
        return "".join(rng.choice("ptkmnslr") + rng.choice("aeiou") for _ in range(count))

    words = [syllables(rng.choice([1, 2, 2, 3])) + rng.choice("nst") for _ in range(60)]
    particles, step = ["da", "be", "gu", "o"], 1 if side == "left" else -1

    def phrase():
        word = rng.choices(words, [1 / rank for rank in range(3, 63)])
        return ([rng.choice(particles)] * (rng.random() < 0.7) + word)[::step]

    lines = [[w for _ in range(rng.randint(1, 3)) for w in phrase()] for _ in range(utterances)]
    return from_words([*lines, ["o"]])


@pytest.mark.parametrize("side", ["left", "right"])
def test_it_finds_the_vowels_the_side_of_function_words_and_the_words(side):
    gold = language(side)
    run = ensemble(Job(gold.corpus, Grammar(), schedule(model=Grammar(), sweeps=100)), 2)
    assert {job.model.function_words for job in run.jobs} == {side}
    assert [job.model.shape for job in run.jobs] == ["stems", "syllables"]
    assert run.jobs[0].model.vowels == tuple("aeiou")
    assert score(run.segmentation, gold)["token_fscore"] > 0.85


def test_segment_and_a_job_take_a_grammar_as_one_chain_of_the_best_model(empty_store):
    gold = language("right")
    found = segment(gold.corpus, Grammar(), sweeps=40, seed=1).segmentation
    assert score(found, gold)["token_fscore"] > 0.7
    one_chain = named_method("best", sweeps=40, chains=0)
    assert one_chain.segment(gold.corpus, seed=1).lines() == found.lines()
    (stored,) = run_all([Job(gold.corpus, Grammar(), one_chain.how, seed=1)])
    assert stored.segmentation.lines() == found.lines()


def test_it_finds_words_in_a_text_of_long_lines_alone():
    lines = language("left").utterances()
    gold = from_words(list(itertools.chain(*lines[at : at + 100])) for at in range(0, 500, 100))
    found = named_method("best", sweeps=40, chains=2, vowels=tuple("aeiou")).segment(gold.corpus)
    assert score(found, gold)["token_fscore"] > 0.7


@pytest.mark.parametrize("edges", [True, False])
@pytest.mark.parametrize("shape", SHAPES)
def test_every_shape_takes_lines_that_are_long_or_have_no_vowel(shape, edges):
    lines = language("left", 60).utterances()
    corpus = from_words([*lines, ["sss"], ["s" * 300], ["a" * 300], sum(lines, [])]).corpus  # noqa: RUF017
    grammar = Grammar(tuple("aeiou"), shape=shape, edges=edges)
    found = replace(named_method("best", sweeps=8, chains=1), model=grammar).segment(corpus)
    assert found.boundaries[corpus.ends - 1].all()
    assert len(found.utterances()[-1]) > 50
    assert shape in ("none", "given") or found.lines()[-4] == "sss"


@pytest.mark.parametrize("lines", [["a"], ["aaaa", "aa"], ["ab"]], ids=str)
def test_it_takes_corpora_too_small_to_have_vowels(lines):
    found = named_method("best", sweeps=4).segment(from_words([text] for text in lines).corpus)
    assert [line.replace(" ", "") for line in found.lines()] == lines


def test_a_run_depends_on_its_seed_alone():
    corpus, method = language("left", 100).corpus, named_method("best", sweeps=4)
    first, again, other = (method.segment(corpus, seed=seed).lines() for seed in (0, 0, 1))
    assert first == again != other


@pytest.mark.parametrize("vowels", ["xy", "ab"])
def test_vowels_that_are_none_or_all_of_the_units_are_refused(vowels):
    with pytest.raises(InputError, match="some, and not all"):
        named_method("best", vowels=tuple(vowels)).segment(from_words([["ab"]]).corpus)


def test_sukhotins_algorithm_on_a_case_worked_by_hand():
    pairs = np.zeros((5, 5), int)
    for a, b in itertools.pairwise(map("asgit".index, "sagitta")):
        pairs[a, b] += 1
    # Once a is a vowel, s leads by -1, g by 0, i by 2 and t by 0. Once i is, none leads.
    assert sukhotin(pairs, 0).tolist() == [True, False, False, True, False]


def test_the_vowels_of_english_are_found_although_t_is_commonest(real):
    english = from_words(
        map(str.split, real("phillips-pearl/English-phon.txt").read_text().splitlines())
    )
    assert english.corpus.alphabet[np.bincount(english.corpus.units).argmax()] == "t"
    assert set(infer_vowels(english.corpus)) == set("@EIORUWY^aceioux")


@pytest.mark.parametrize("seed", range(20))
def test_the_consensus_has_the_highest_expected_f_of_all_segmentations(seed):
    rng, text = random.Random(seed), ["abcde", "fgh"]
    corpus = from_words([line] for line in text).corpus
    every = [Segmentation(corpus, np.array(flags, bool)) for flags, _ in segmentations(text)]
    samples = rng.choices(rng.sample(every, 6), k=rng.choice([1, 3, 40]))

    def expected(found):
        right = np.mean([right_tokens(found, sample).sum() for sample in samples])
        return 2 * right / np.mean([found.boundaries.sum() + s.boundaries.sum() for s in samples])

    def seen(found):
        return np.any([right_tokens(found, sample) for sample in samples], axis=0).all()

    found = consensus(corpus, np.packbits([sample.boundaries for sample in samples], axis=1))
    assert expected(found) == pytest.approx(max(map(expected, filter(seen, every))))

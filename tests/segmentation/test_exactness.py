"""Each move, left to run, visits every segmentation as often as the model says it should."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from reference.posterior import posterior, site_sampler_limit, total_variation
from reference.visits import MOVES, SWEEPS, type_moves_error, visits

import firstwords
from firstwords.segmentation import sampler, type_moves, utterance_moves
from firstwords.segmentation.models import Bigram, Unigram, Vocabulary

CORPORA = [["aaaa"], ["abab", "ab"], ["aab", "ab", "ba"], ["abc", "cd", "bc"]]
MODELS = [
    Unigram(alpha0=1.5, p_stop=0.4),
    Unigram(phonemes="empirical"),
    Bigram(alpha0=2, alpha1=1.5, p_stop=0.6),
    Bigram(alpha0=30, alpha1=4, phonemes="empirical"),
]


@pytest.mark.parametrize("moves", MOVES, ids=lambda moves: moves[0])
@pytest.mark.parametrize("model", MODELS, ids=str)
@pytest.mark.parametrize("utterances", CORPORA, ids="-".join)
def test_each_move_samples_the_posterior(utterances, model, moves):
    assert total_variation(visits(utterances, model, moves), posterior(utterances, model)) < 0.01


# Site moves mend much of a wrong type move's error, so type moves are also run alone. The first
# corpus has two states whose odds are, in every model, neither even nor extreme: there a wrong
# power of the odds shows most.
TYPE_CORPORA = [["aa", "aa", "a"], ["aaaa", "aa"], ["abc", "abc"]]


@pytest.mark.parametrize("model", MODELS, ids=str)
@pytest.mark.parametrize("utterances", TYPE_CORPORA, ids="-".join)
def test_type_moves_alone_sample_the_posterior_of_the_states_they_reach(utterances, model):
    assert type_moves_error(utterances, model, posterior(utterances, model), 40_000) < 0.01


def scale_type_moves(monkeypatch, scale):
    def scaled(state, first, beta, work):
        return type_moves.sweep_types(state, first, scale * beta, work)

    monkeypatch.setitem(sampler.MOVES, "type", (scaled, type_moves.repeats))


@pytest.mark.parametrize("model", MODELS, ids=str)
@pytest.mark.parametrize("scale", [0.5, 1.25])
def test_that_check_fails_in_every_model_if_the_log_odds_are_scaled(scale, model, monkeypatch):
    scale_type_moves(monkeypatch, scale)
    utterances = TYPE_CORPORA[0]
    assert type_moves_error(utterances, model, posterior(utterances, model), 10_000) > 0.02


def test_a_hot_type_move_samples_a_power_of_the_posterior(monkeypatch):
    scale_type_moves(monkeypatch, 0.5)
    utterances, model = TYPE_CORPORA[0], MODELS[0]
    tempered = {state: p**0.5 for state, p in posterior(utterances, model).items()}
    assert type_moves_error(utterances, model, tempered, 20_000) < 0.01


@pytest.mark.parametrize("model", MODELS[::2], ids=str)
def test_a_line_longer_than_the_window_is_still_sampled_exactly(model):
    work = utterance_moves.lattice(window=2)
    with pytest.MonkeyPatch.context() as patch:
        moves = {"utterance": (utterance_moves.sweep_utterances, lambda _: work)}
        patch.setattr("firstwords.segmentation.sampler.MOVES", moves)
        found = visits(["ababaa"], model, ("utterance",), count=2 * SWEEPS)
    assert total_variation(found, posterior(["ababaa"], model)) < 0.01


@pytest.mark.parametrize("model", MODELS[::2], ids=str)
def test_the_proper_prior_is_a_model_and_every_move_samples_it(model):
    words, utterances = ("ab", "b", "zz"), ["abab", "ab"]  # "zz" is not in the corpus's alphabet
    known = Vocabulary(tuple(map(tuple, words)), count=0.7)
    found = visits(utterances, model, ("type", "utterance", "site"), known)
    assert total_variation(found, posterior(utterances, model, dict.fromkeys(words, 0.7))) < 0.01


@pytest.mark.parametrize("model", MODELS[::2], ids=str)
def test_evidence_tilts_the_posterior_by_its_sum_over_the_boundaries(model):
    utterances, evidence = ["abab", "aba"], np.array([-1, -1.5, 0.7, 9, 0.8, -1, -9])
    tilted = {s: p * np.exp(evidence @ s) for s, p in posterior(utterances, model).items()}
    exact = {state: p / sum(tilted.values()) for state, p in tilted.items()}
    assert total_variation(posterior(utterances, model), exact) > 0.2
    assert total_variation(visits(utterances, model, ("site",), evidence=evidence), exact) < 0.01


@pytest.mark.parametrize("boost", [5, np.inf])
def test_the_boost_is_the_papers(boost):
    model, words, utterances = Unigram(alpha0=3), ("ab", "a", "b"), ["abab", "aba"]
    found = visits(utterances, model, ("site",), Vocabulary(tuple(map(tuple, words)), boost))
    limit = site_sampler_limit(utterances, model, words, min(boost, 1e12))
    assert total_variation(found, limit) < 0.01


@pytest.mark.parametrize("utterances", [*CORPORA[:2], ["ab"] * 4], ids="-".join)
def test_type_back_off_follows_its_own_formula(utterances):
    model = Bigram(alpha0=2, p_stop=0.8, backoff="types")
    found = visits(utterances, model, ("site",))
    assert total_variation(found, posterior(utterances, Bigram(alpha0=2, p_stop=0.8))) > 0.01
    assert total_variation(found, site_sampler_limit(utterances, model)) < 0.01


# Each leaves out a correction: for a count that one word of a hypothesis adds for the next, or
# ("pairs") for a token's own count.
FAULTS = {
    "twins": ("unigram.py", "if twins or ", "if ", Unigram(alpha0=1.5, p_stop=0.8), "site"),
    "endings": ("unigram.py", "inner + (not final)", "inner", Unigram(rho=0.3), "site"),
    "pairs": (
        "bigram.py",
        "context, pair, x)",
        'context, pair, x) + (not arriving) / (context["served"] + 1.5)',
        MODELS[2],
        "site",
    ),
    "frozen": (
        "utterance_moves.py",
        "uniform(state)) < log_odds",
        "1.0) < 1",
        MODELS[2],
        "utterance",
    ),
}


def distance(fault):
    *_, model, move = FAULTS[fault]
    return total_variation(visits(["aaaa"], model, (move,)), posterior(["aaaa"], model))


@pytest.mark.parametrize("fault", FAULTS)
def test_the_check_fails_without_a_count_correction(fault, tmp_path):
    file, right, wrong, *_ = FAULTS[fault]
    package = shutil.copytree(Path(firstwords.__file__).parent, tmp_path / "firstwords")
    source = (package / "segmentation" / file).read_text(encoding="utf-8")
    assert source.count(right) == 1
    (package / "segmentation" / file).write_text(source.replace(right, wrong), encoding="utf-8")
    command = [sys.executable, "-c", f"import test_exactness as t; print(t.distance({fault!r}))"]
    path = os.pathsep.join(map(str, [tmp_path, *Path(__file__).parents[:2]]))
    faulty = float(subprocess.check_output(command, env=os.environ | {"PYTHONPATH": path}))
    assert distance(fault) < 0.01 < 0.02 < faulty

import itertools
import math
import random
import subprocess
import sys
import tracemalloc

import numba
import numpy as np
import pytest
from distributed import LocalCluster
from reference.posterior import posterior, probability, segmentations

from firstwords import tables
from firstwords.corpora.phonemes import Segmentation, from_words
from firstwords.errors import InputError
from firstwords.fingerprints import digest
from firstwords.segmentation import bigram, unigram
from firstwords.segmentation.chains import Job, run_all, segment
from firstwords.segmentation.models import Bigram, Unigram, Vocabulary
from firstwords.segmentation.sampler import (
    log_probability,
    random_segmentation,
    schedule,
    start,
)
from firstwords.segmentation.scores import score
from firstwords.segmentation.state import with_room
from firstwords.segmentation.stretches import DO, UNDO, flip

MODELS = [Unigram(), Bigram()]


def language(utterances, words=4, seed=0):
    rng = random.Random(seed)
    lexicon = ["".join(rng.choices("abcdefghijklmnop", k=rng.randint(3, 6))) for _ in range(25)]
    return from_words(rng.choices(lexicon, k=words) for _ in range(utterances))


@pytest.fixture
def brent(real):
    return from_words(map(str.split, real("brent/br-phono.txt").read_text().splitlines()))


@pytest.mark.parametrize("model", [Unigram(3, 0.3, 0.5), Unigram(phonemes="empirical")], ids=str)
def test_the_unigram_log_probability_is_exact(model):
    for _, lines in segmentations(["abab", "aab"]):
        expected = math.log(probability(lines, model))
        assert log_probability(from_words(lines), model) == pytest.approx(expected)


def test_the_bigram_probability_is_right_on_average_over_seatings():
    lines, model = [["a", "b", "a", "b"], ["a", "b"], ["b", "a", "b"]], Bigram(2, 3)
    estimates = np.exp([start(from_words(lines), model, seed)[1] for seed in range(2000)])
    assert estimates.mean() / probability(lines, model) == pytest.approx(1, abs=0.02)


def test_unigram_log_probabilities_on_brent_are_goldwaters(brent):
    final = brent.corpus.final
    found = [Segmentation(brent.corpus, b) for b in (brent.boundaries, final, final | True)]
    expected = [222_426.7, 393_589.3, 371_489.9]
    assert [-log_probability(s, Unigram()) for s in found] == pytest.approx(expected, abs=0.05)


@pytest.mark.parametrize(("model", "published"), [(Unigram(), 53.9), (Bigram(), 71.7)], ids=str)
def test_the_defaults_come_near_the_published_scores_on_brent(model, published, brent):
    found = segment(brent.corpus, model).segmentation
    assert 100 * score(found, brent)["token_fscore"] == pytest.approx(published, abs=2.5)
    assert log_probability(found, model) > log_probability(brent, model)


@pytest.mark.parametrize("model", ["unigram", "bigram"])
def test_the_recorded_ten_chains_match_goldwaters_ten(model):
    which = {"model": model, "measure": "F"}
    ours = tables.select(tables.recorded("unigram_bigram", "scores"), sampler="site", **which)
    hers = tables.select(tables.recorded("published", "brent"), run="mean of ten runs", **which)
    assert ours["n"].item() == 10
    assert ours["value"].item() == pytest.approx(hers["value"].item(), abs=1.5)


def test_the_quick_weights_are_the_exact_odds_or_for_bigrams_a_bound_on_them():
    @numba.njit
    def both(state, before, left, site, right, after):
        scale = math.exp(state.log_word)
        if state.order > 1:
            one, two = bigram.weights(state, before, left, site, right, after, scale)
        else:
            one, two = unigram.weights(state, left, site, right, right == after, scale)
        quick = (-1 if state.cuts[site] else 1) * math.log(two / one) if one else math.nan
        span, scratch = (before, left, right, after), np.zeros(9, np.int64)
        exact = flip(state, span, site, DO, scratch)
        flip(state, span, site, UNDO, scratch)
        return quick - exact

    for model in (Unigram(2, 0.3, 0.5), Bigram(5, 3), Bigram(5, 3, backoff="types")):
        gaps, state = [], start(random_segmentation(language(40).corpus, 0), model, 0)[0]
        for first, last in itertools.pairwise(state.edges):
            for site in range(first + 1, last):
                cuts = [first, *(p for p in range(first, last + 1) if state.cuts[p]), last]
                span = *[p for p in cuts if p < site][-2:], site, *[p for p in cuts if p > site][:2]
                state = with_room(state)
                gaps.append(both(state, *span))
        assert np.isnan(gaps).mean() < 0.2
        assert np.nanmin(gaps) > -1e-9
        assert isinstance(model, Bigram) or np.nanmax(gaps) < 1e-9


@pytest.mark.parametrize("sampler", ["site", "block"])
@pytest.mark.parametrize("model", MODELS, ids=str)
def test_words_are_found_where_the_model_is_true(model, sampler):
    gold = language(400)
    chain = segment(gold.corpus, model, sampler=sampler, sweeps=500 if sampler == "site" else 40)
    assert score(chain.segmentation, gold)["token_fscore"] > 0.9


@pytest.mark.parametrize("model", [Unigram(alpha0=1.5), Bigram(2, 1.5)], ids=str)
def test_boundary_probabilities_are_the_posteriors(model):
    exact = sum(np.array(flags) * p for flags, p in posterior(["abab", "ab"], model).items())
    chain = segment(from_words([["abab"], ["ab"]]).corpus, model, sweeps=40_000)
    assert chain.probabilities == pytest.approx(exact, abs=0.015)


@pytest.mark.parametrize("model", MODELS, ids=str)
def test_nothing_underflows_on_words_of_a_thousand_units(model):
    rng = random.Random(0)
    a, b = ("".join(rng.choices("abcdefghijklmnopqrst", k=1000)) for _ in range(2))
    gold = from_words([[a], [b], [a], [b], [a, b]])
    joined = Segmentation(gold.corpus, gold.corpus.final)
    assert -math.inf < log_probability(joined, model) < log_probability(gold, model) - 1000
    wrong = gold.boundaries.copy()
    wrong[0] = True  # To mend this, a known word must beat a new one of nearly its own length.
    job = Job(gold.corpus, model, schedule("site", 1), initial=wrong)
    (chain,) = run_all([job])
    assert chain.segmentation.lines() == gold.lines()


@pytest.mark.parametrize("model", MODELS, ids=str)
def test_memory_grows_in_step_with_the_length_of_a_line(model):
    peaks = []
    for words in (4, 450, 1800):  # The first run compiles. The second has lines of 2,000 units.
        gold = language(5, words)
        tracemalloc.start()
        found = segment(gold.corpus, model, sweeps=30).segmentation
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[2] < 6 * peaks[1]
    assert score(found, gold)["token_fscore"] > 0.9


@pytest.mark.parametrize("sampler", ["site", "block"])
@pytest.mark.parametrize("lines", [["a"], ["a", "b"], ["ab"], ["a" * 300]])
def test_odd_corpora_are_segmented(lines, sampler):
    for model in MODELS:
        chain = segment(
            from_words([line] for line in lines).corpus, model, sampler=sampler, sweeps=9
        )
        assert [line.replace(" ", "") for line in chain.segmentation.lines()] == lines


def test_no_kernel_reads_or_writes_outside_its_arrays(tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_BOUNDSCHECK", "1")
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    script = """
import random
from firstwords.corpora.phonemes import from_words
from firstwords.segmentation.chains import segment
from firstwords.segmentation.models import Bidirectional, Bigram, Trigram, Unigram, Vocabulary
from firstwords.segmentation.grammar import SHAPES, SIDES, Grammar
from firstwords.segmentation.methods import Method
from firstwords.segmentation.sampler import schedule
rng = random.Random(0)
for seed in range(150):
    units, longest = "abcdefgh"[: rng.randint(1, 8)], rng.choice([1, 3, 9, 70, 400])
    lines = [[rng.choices(units, k=rng.randint(1, longest))] for _ in range(rng.randint(1, 30))]
    known = Vocabulary(tuple(tuple(line[0][:5]) for line in lines[: seed % 3]), count=seed % 2)
    alpha, p_stop = 10 ** rng.uniform(-3, 6), rng.choice([0.001, 0.5, 0.999])
    for model in Unigram(alpha, p_stop), Bigram(alpha, alpha, p_stop):
        segment(from_words(lines).corpus, model, sweeps=5, seed=seed, vocabulary=known)
    wider = rng.choice([Unigram, Bigram, Trigram, Bidirectional])
    model = wider(alpha, p_stop=p_stop, discount=rng.choice([0, 0.99]), inferred=seed % 3 == 0)
    segment(from_words(lines).corpus, model, sampler=rng.choice(["site", "block"]), sweeps=3)
    if seed % 4 == 0:
        grammar = Grammar(None, rng.randint(0, 5), rng.choice(SIDES), rng.choice(list(SHAPES)))
        Method(grammar, schedule(sweeps=5, model=grammar), 1).segment(from_words(lines).corpus)
"""
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0


def test_a_chain_depends_on_its_seed_and_not_on_the_workers(tmp_path, monkeypatch):
    corpus = language(60, words=2).corpus
    jobs = [Job(corpus, model, schedule("block", 8), seed) for model in MODELS for seed in (0, 1)]
    alone = [segment(corpus, job.model, sweeps=8, seed=job.seed) for job in jobs]
    assert len({digest(chain) for chain in alone}) == 4
    monkeypatch.setenv("FIRSTWORDS_CACHE", str(tmp_path / "processes"))
    assert digest(list(run_all(jobs))) == digest(alone)
    options = {"host": "127.0.0.1", "dashboard_address": None, "processes": False}
    with LocalCluster(n_workers=3, threads_per_worker=1, protocol="tcp", **options) as cluster:
        monkeypatch.setenv("FIRSTWORDS_CACHE", str(tmp_path / "cluster"))
        monkeypatch.setenv("FIRSTWORDS_DASK", cluster.scheduler_address)
        assert digest(list(run_all(jobs))) == digest(alone)
        assert sum(worker.state.executed_count for worker in cluster.workers.values()) > 0


def test_rules_that_are_no_model_are_refused_by_the_block_sampler():
    corpus = language(3).corpus
    with pytest.raises(InputError, match="site sampler"):
        segment(corpus, Bigram(backoff="types"))
    with pytest.raises(InputError, match="site sampler"):
        segment(corpus, vocabulary=Vocabulary((("a",),), boost=2))

import random
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from reference import learners as slow
from reference.posterior import posterior, total_variation

from firstwords import tables
from firstwords.corpora.phonemes import from_words
from firstwords.corpora.text import read_lines
from firstwords.corpora.transcripts import parse
from firstwords.segmentation import incremental, online, saved
from firstwords.segmentation.decoding import trellis
from firstwords.segmentation.learners import freeze
from firstwords.segmentation.methods import Method, named_method
from firstwords.segmentation.models import Bigram, Unigram, Vocabulary
from firstwords.segmentation.online import Online, learn_online
from firstwords.segmentation.rivals import Mbdp, Ngs, Transitions
from firstwords.segmentation.scores import score

UNIGRAM, BIGRAM = Unigram(alpha0=3, p_stop=0.3), Bigram(alpha0=4, alpha1=2, p_stop=0.4)
GREEDY_MODELS = [Ngs(1), Ngs(2), Ngs(3), Mbdp(), UNIGRAM]
EVERY = incremental.BASELINES | incremental.RIVALS | incremental.online() | incremental.ideal(10)


def babble(seed, utterances=30):
    rng, words = random.Random(seed), ["a", "ab", "cab", "dc", "b", "da"]
    return [rng.choices(words, k=rng.randint(1, 3)) for _ in range(utterances)]


def corpus_of(lines):
    return from_words(["".join(words)] for words in lines).corpus


def words_of(found):
    return [line.split() for line in found.lines()]


def assert_best(words, *known):
    weights = slow.weights("".join(words), *known)
    assert weights[tuple(words)] == pytest.approx(max(weights.values()), rel=1e-7, abs=0)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("model", GREEDY_MODELS, ids=str)
def test_a_greedy_learner_takes_the_best_segmentation_given_those_before(model, seed):
    lines = words_of(learn_online(corpus_of(babble(seed)), model))
    assert max(map(len, lines)) > 2
    for number, words in enumerate(lines):
        assert_best(words, model, lines[:number], "abcd")


@pytest.mark.parametrize("model", [*GREEDY_MODELS, BIGRAM], ids=str)
def test_a_frozen_learner_takes_the_best_segmentation_even_of_a_new_unit(model):
    lessons, new = babble(0), [*babble(1, 20), ["abxda"], ["x"]]
    learner = freeze(from_words(lessons), model)
    drawn = Counter(dict(zip(map("".join, learner.words), learner.draws, strict=True)))
    for words in words_of(learner.segment(corpus_of(new))):
        assert_best(words, model, lessons, "abcd", drawn if model is BIGRAM else None)


@pytest.mark.parametrize("model", [UNIGRAM, BIGRAM], ids=str)
def test_the_sampled_learner_draws_from_its_frozen_counts(model):
    known, seen = Vocabulary((("a", "b"), ("b",)), count=1.5), Counter()
    for seed in range(4000):
        found = learn_online(
            corpus_of([["abab"]]), model, Online("sampled"), seed=seed, vocabulary=known
        )
        seen[tuple(words_of(found)[0])] += 1 / 4000
    weights = slow.weights("abab", model, [], "ab", Counter(ab=1.5, b=1.5))
    assert total_variation(seen, {k: w / sum(weights.values()) for k, w in weights.items()}) < 0.03


@pytest.mark.parametrize("model", [UNIGRAM, BIGRAM], ids=str)
def test_with_many_revisits_of_everything_the_decayed_learner_is_the_ideal_one(model):
    utterances, how = ["aba", "ab"], Online("decayed", revisits=60)
    corpus = corpus_of([[each] for each in utterances])
    seen = Counter(
        tuple(learn_online(corpus, model, how, seed=s).boundaries.tolist()) for s in range(4000)
    )
    assert (
        total_variation({k: n / 4000 for k, n in seen.items()}, posterior(utterances, model)) < 0.03
    )


@pytest.mark.parametrize("model", [UNIGRAM, BIGRAM], ids=str)
def test_what_has_left_memory_never_changes_and_nothing_depends_on_the_future(model):
    rng, how = random.Random(0), Online("decayed", memory=7)
    lines, model = [rng.choices("abcd", k=9) for _ in range(200)], replace(model, alpha0=1e4)
    short, long = (words_of(learn_online(corpus_of(lines[:n]), model, how)) for n in (60, 200))
    assert short[:54] == long[:54]
    assert short[54:] != long[54:60]


def test_a_forgetful_learner_counts_only_its_last_utterances():
    method = Method(UNIGRAM, Online(forget=4))
    found = method.segment(corpus_of(babble(0)))
    lines = words_of(found)
    for number, words in enumerate(lines):
        assert_best(words, UNIGRAM, lines[max(0, number - 4) : number], "abcd")
    assert set(map("".join, method.learner(found).words)) == {
        "",
        *(w for line in lines[-4:] for w in line),
    }


@pytest.mark.parametrize("name", ["NGS-t", "bigram, decayed"])
def test_a_small_work_space_or_a_long_line_changes_nothing(name, monkeypatch):
    corpus = corpus_of([*babble(0), ["ab" * 900 + "cab" * 700]])
    roomy = EVERY[name].segment(corpus)
    monkeypatch.setattr(online, "trellis", lambda longest, room: trellis(longest, room // 16))
    assert np.array_equal(EVERY[name].segment(corpus).boundaries, roomy.boundaries)


def test_a_stream_with_no_known_word_is_cut_into_words_of_at_most_64_units():
    found = learn_online(corpus_of([["abcdefghij" * 30]]), Ngs())
    assert (len(found.words()), max(map(len, found.words()))) == (5, 64)


@pytest.mark.parametrize("direction", ["forward", "backward"])
@pytest.mark.parametrize("threshold", ["relative", "absolute"])
def test_transitional_probabilities_equal_the_reference_and_solve_the_artificial_language(
    direction, threshold
):
    method, lines = Method(Transitions(direction, threshold)), babble(0)
    expected = slow.transitions(["".join(words) for words in lines], method.model)
    assert method.segment(corpus_of(lines)).lines() == expected
    gold = incremental.artificial_language(["a-b-c", "d-e-f", "g-h-i", "j-k-l"], 300, seed=0)
    assert score(method.segment(gold.corpus), gold)["token_fscore"] == 1


@pytest.mark.parametrize("name", EVERY)
def test_a_learner_is_saved_whole_and_applying_it_changes_nothing(name, tmp_path):
    method, new = EVERY[name], [*babble(1), ["aʃb"]]
    learner = method.learner(method.segment(corpus_of(babble(0))))
    saved.save(file := tmp_path / "learner.json", learner)
    loaded = saved.load(file)
    found = words_of(loaded.segment(corpus_of(new)))
    assert found == words_of(learner.segment(corpus_of(new)))
    assert loaded == learner
    if name != "random":
        assert found == [words_of(loaded.segment(corpus_of([words])))[0] for words in new]


def test_a_known_word_that_was_never_heard_is_kept():
    known = Vocabulary((("x", "y", "z"), ("a", "b")), count=50)
    learner = freeze(from_words([["ab"], ["ba"]]), UNIGRAM, known)
    assert dict(zip(map("".join, learner.words), learner.draws, strict=True)) == {
        "": 0,
        "ab": 51,
        "ba": 1,
        "xyz": 50,
    }
    assert learner.segment(corpus_of([["xyzxyzab"]])).lines() == ["xyz xyz ab"]


def test_an_exam_is_on_utterances_that_come_after_the_lessons():
    text = parse([f"w{n % 19} x" for n in range(18)] + ["w1 x", "new one"], "mine", spaces="words")
    test = incremental.exam(text)
    assert len(test.lessons.corpus.ends) == 18
    assert {name: gold.lines() for name, (_, gold) in test.papers.items()} == {
        "held back": ["w1 x", "new one"],
        "never heard": ["new one"],
    }
    curves = incremental.learning_curves(test, {"a": named_method("ngs1")}, [3, 0, 99], [0])
    assert tables.select(curves, measure="F")["heard"].tolist() == [3, 18]


def test_only_methods_that_ignore_their_seed_are_run_once():
    corpus = corpus_of(babble(0, 300))
    for name, method in EVERY.items():
        if len(incremental.seeds_for(method, [0, 1])) == 1:
            assert method.segment(corpus).lines() == method.segment(corpus, seed=1).lines(), name
    assert len(incremental.seeds_for(replace(EVERY["NGS-u"], model=BIGRAM), [0, 1])) == 2


def test_the_rivals_reach_their_published_scores_on_brent(real):
    text = parse(read_lines(real("brent/br-phono.txt")), "brent", spaces="words")
    for row in tables.select(tables.recorded("published", "rivals"), measure="F").itertuples():
        found = score(EVERY[row.learner].segment(text.corpus), text.gold)["token_fscore"]
        assert 100 * found == pytest.approx(row.value, abs=1.5)

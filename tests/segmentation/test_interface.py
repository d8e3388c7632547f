"""What a first guess at calling the library does: the expected thing, or a clear error."""

from dataclasses import replace

import pytest

from firstwords.corpora.phonemes import from_words
from firstwords.errors import InputError
from firstwords.segmentation.chains import Job, run_chain, segment
from firstwords.segmentation.grammar import Grammar
from firstwords.segmentation.methods import MODELS, Method, named_method
from firstwords.segmentation.models import Bigram, Trigram, Unigram, Vocabulary
from firstwords.segmentation.online import Online
from firstwords.segmentation.rivals import Ngs
from firstwords.segmentation.sampler import schedule

YOU_SEE = from_words([["yu", "si"]] * 3)
IN_ARPABET = from_words([[("y", "uw"), ("s", "iy")]] * 3)


@pytest.mark.parametrize(
    ("gold", "words"),
    [
        (YOU_SEE, (("y", "u"), ("s", "i"))),
        (YOU_SEE, [["y", "u"], ["s", "i"]]),
        (YOU_SEE, ["yu", "si"]),
        (YOU_SEE, {"yu\n", "si\n", "nO\n"}),
        (IN_ARPABET, ["yuw", "siy"]),
        (IN_ARPABET, ["y uw", ("s", "iy")]),
    ],
)
def test_known_words_are_used_however_they_are_written(gold, words):
    model, known = Unigram(alpha0=1), Vocabulary(words)
    assert segment(gold.corpus, model).segmentation.lines() != gold.lines()
    assert segment(gold.corpus, model, vocabulary=known).segmentation.lines() == gold.lines()
    for method in Method(model), Method(model, Online()):
        found = method.segment(gold.corpus, vocabulary=known)
        assert found.lines() == gold.lines()
        learner = method.learner(found, known)
        assert learner.draws[learner.words.index(gold.words()[0])] == 3 + 10
        assert len(learner.words) == 1 + len(words)


def test_a_boost_or_a_count_that_is_given_is_all_that_is_used():
    assert Vocabulary(["yu"], boost=5) == Vocabulary(["yu"], 5, 0)
    assert Vocabulary(["yu"], count=2) == Vocabulary(["yu"], 1, 2)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["you", "see"], "spelt in the corpus's units"),
        (["is", "iy"], "no known word, such as 'is', occurs"),  # "iy" only spans two utterances
        ([("yu",), ("si",)], "no known word"),
        ("yu si", "a list of words"),
        (["yu", " "], "empty word"),
    ],
)
def test_known_words_that_can_match_nothing_are_refused(words, message):
    with pytest.raises(InputError, match=message):
        segment(YOU_SEE.corpus, vocabulary=Vocabulary(words))
    with pytest.raises(InputError, match=message):
        Method(Bigram(), Online()).segment(YOU_SEE.corpus, vocabulary=Vocabulary(words))


@pytest.mark.parametrize("name", MODELS)
def test_a_method_of_a_model_is_the_method_of_that_name(name):
    assert Method(MODELS[name]) == named_method(name)


@pytest.mark.parametrize("model", [Bigram(), Trigram(), Grammar()], ids=str)
def test_a_job_has_its_models_usual_schedule(model):
    assert Job(YOU_SEE.corpus, model).plan == Method(model).how


def test_chains_and_jobs_are_equal_if_all_that_they_hold_is():
    gold = from_words([["yu", "si", "D6", "dOgi"]] * 5)
    job = Job(gold.corpus, Unigram(), schedule("site", 2), initial=gold.boundaries)
    assert job == replace(job, initial=gold.boundaries.copy()) != replace(job, initial=None)
    assert run_chain(job) == run_chain(job) != run_chain(replace(job, initial=None))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: segment(YOU_SEE), "not a Segmentation"),
        (lambda: Method(Ngs()).segment(["yusi"]), "not a list"),
        (lambda: segment(YOU_SEE.corpus, Ngs()), "named_method gives the other learners"),
        (lambda: segment(YOU_SEE.corpus, Unigram), r"such as Bigram\(\)"),
        (lambda: Method("bigram"), "named_method takes names"),
        (lambda: Method(Bigram(), Online(), chains=4), "has no chains"),
        (lambda: named_method("bigram", order=3), "has no order"),
        (lambda: run_chain(Job(YOU_SEE.corpus, Grammar(), initial=YOU_SEE.boundaries)), "start"),
    ],
)
def test_a_call_that_cannot_do_what_it_seems_to_says_why(call, message):
    with pytest.raises(InputError, match=message):
        call()

"""From matchmaps to a vocabulary, on made-up speech whose answer is known."""

import random
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
import torch
from reference.timed import timed_speech

from firstwords.analysis.timeline import Times
from firstwords.errors import InputError
from firstwords.grounding.batches import pack
from firstwords.grounding.learner import untrained
from firstwords.grounding.model import embed_images
from firstwords.grounding.pairs import Pairs
from firstwords.grounding.recipes import Recipe
from firstwords.joining import stretches
from firstwords.joining.earning import GOLD, LEADS, NONE, OWN, RANDOM, TIED, Earning
from firstwords.joining.matchmaps import EARNED, Matchmaps, matchmaps, shuffled
from firstwords.joining.strings import phonemes, tier
from firstwords.joining.vocabularies import Rule, vocabulary
from firstwords.tables import select

NOUNS = ["dog", "kitty", "bunny", "spoon", "truck", "melon", "chair", "frog", "milk", "jump"]


def sentences(count, seed):
    rng = random.Random(seed)
    phrases = (f"{rng.choice(['the', 'a', 'your'])} {rng.choice(NOUNS)}" for _ in range(9 * count))
    frames = ["{}", "see {}", "{} and {}", "{} with {}", "is {} on {}"]
    return timed_speech(
        [rng.choice(frames).format(next(phrases), next(phrases)) for _ in range(count)]
    )


def perfect_maps(speech):
    """A peak in the middle of each noun, whose meaning is that noun's and a little noise."""
    nouns = tier(speech, "word").query("label in @NOUNS")
    middles = Times(((nouns["start"] + nouns["end"]) / 2).to_numpy(), nouns["utterance"].to_numpy())
    meanings = np.eye(len(NOUNS))[nouns["label"].map(NOUNS.index)]
    meanings += 0.01 * np.random.default_rng(0).normal(size=meanings.shape)
    return Matchmaps(middles, np.ones(len(nouns)), np.arange(len(nouns)), meanings)


@pytest.fixture(scope="module")
def earning():
    heard = sentences(600, 0)
    return Earning(heard, {EARNED: perfect_maps(heard)}, 18)


def spelt(words):
    return set(map("".join, words))


def test_peaks_in_the_nouns_give_the_nouns_and_their_gaps_the_other_words(earning):
    assert spelt(earning.words(TIED, Rule(gaps=False), 0)[:10]) == set(NOUNS)
    assert spelt(earning.words(EARNED, Rule(), 0)) >= {*NOUNS, "the", "a", "your", "and"}


def test_the_word_tier_plays_no_part_in_earning(earning):
    tokens = earning.heard.tokens
    blind = replace(earning.heard, tokens=tokens[tokens["unit"] == "phone"], texts=[])
    assert Earning(blind, earning.maps, 18).words(EARNED, Rule(), 0) == earning.words(
        EARNED, Rule(), 0
    )


def test_random_stretches_are_as_long_and_in_the_same_utterances(earning):
    tied, chance = (earning.stretches(source, 0) for source in (EARNED, RANDOM))
    owner = earning.strings.owner
    assert (chance.stop - chance.first == tied.stop - tied.first).all()  # All phones last alike.
    assert (owner[chance.first] == owner[tied.first]).all()
    assert (owner[chance.stop - 1] == owner[tied.first]).all()
    assert (chance.first == tied.first).mean() < 0.4


def test_a_word_that_only_adds_to_another_is_dropped():
    strings = phonemes(timed_speech(["adog dogand dog cat"]))
    text = dict(
        zip(["adog", "dogand", "dog", "cat"], [(0, 4), (4, 10), (10, 13), (13, 16)], strict=True)
    )
    picked = Counter({strings.text[a:b]: 9 if w == "dog" else 5 for w, (a, b) in text.items()})
    assert vocabulary(picked, strings, Rule(gaps=False), 0) == [tuple("dog"), tuple("cat")]


def test_substrings_stay_within_utterances_and_are_not_mere_parts():
    strings = phonemes(timed_speech(["ab", "ab", "ab", "ab c", "abc", "dog", "dog"]))
    found = {"".join(strings.word(s)): n for s, n in stretches.substrings(strings).items()}
    assert found == {"ab": 5, "abc": 2, "dog": 2}


def test_every_vocabulary_is_tuned_on_one_split_and_scored_on_another(earning):
    choices = earning.tune(sentences(40, 1), 20, 0)
    table = earning.scores(choices, sentences(60, 2), 40, range(2))
    values = table.query("model == 'unigram'").set_index(["measure", "source"])["value"]
    assert values["gain", NONE] == 0
    assert values["share", GOLD] == pytest.approx(100)
    assert values["gain", EARNED] > max(values["gain", RANDOM], 0)
    lead = values["gain", EARNED] - values["gain", OWN]
    assert values[LEADS[OWN], EARNED] == pytest.approx(lead)
    assert values["words", TIED] == values["words", GOLD] == 18
    kinds = earning.first_words(choices, NOUNS, 0).query("source == @TIED")["kind"]
    assert (kinds == "noun").sum() == len(NOUNS)
    for label, utterance, start, end in earning.examples(3, 0).itertuples(index=False):
        said = select(tier(earning.heard, "word"), utterance=utterance, start=start)
        assert said[["label", "end"]].values.tolist() == [[label.replace(" ", ""), end]]


def test_a_model_with_no_peaks_earns_nothing(earning):
    flat = replace(earning.maps[EARNED], peaks=np.zeros(0, int), meanings=np.zeros((0, 10)))
    silent = Earning(earning.heard, {EARNED: flat}, 18)
    assert (
        silent.words(EARNED, Rule(gaps=False), 0) == silent.words(RANDOM, Rule(gaps=False), 0) == []
    )


def test_a_matchmap_is_each_frame_against_its_own_picture():
    rng, model = np.random.default_rng(0), untrained("cnn1", 6, Recipe(width=0.05), 0)
    speech = [rng.normal(size=(n, 40)).astype(np.float32) for n in rng.integers(5, 200, 40)]
    pairs = Pairs(speech, rng.normal(size=(20, 6)), np.arange(40) // 2)
    maps, pictures = matchmaps(model, pairs), embed_images(model, pairs.images)
    for index in (0, 33, 39):
        with torch.no_grad():
            *_, top = model.encoder.activations(
                pack(model.speech_input([speech[index]]), model.encoder), 1
            )
            sent = (
                model.speech_projection(top.values[top.owner == 0]) - model.speech_projection.bias
            )
        seconds, similarity = maps.of(index)
        assert similarity == pytest.approx(
            sent.cpu().numpy() @ (pictures[index // 2] - pictures.mean(0)), abs=1e-4
        )
        assert seconds == pytest.approx(0.08 * np.arange(len(seconds)))
    assert (maps.similarity[maps.peaks] > maps.similarity[maps.peaks - 1]).all()
    assert (
        sorted(shuffled(pairs).picture_of)
        == list(pairs.picture_of)
        != list(shuffled(pairs).picture_of)
    )
    with pytest.raises(InputError, match="cnn0 or cnn1"):
        matchmaps(untrained("rnn", 6, Recipe(width=0.05), 0), pairs)

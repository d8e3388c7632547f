"""Units, noise, and words scored in seconds."""

import itertools

import numpy as np
import pandas as pd
import pytest
from reference.timed import PHONE, timed_speech
from torchaudio.functional import edit_distance

from firstwords.analysis.timeline import Times, places
from firstwords.corpora.phonemes import from_words
from firstwords.errors import InputError
from firstwords.joining import ambiguity, noise
from firstwords.joining.contest import JOINED, UNITS, margins
from firstwords.joining.cues import Cue
from firstwords.joining.finders import Finder, Search
from firstwords.joining.layers import Heard
from firstwords.joining.scoring import Answers
from firstwords.joining.strings import phonemes, true_words
from firstwords.joining.units import quantise, steady
from firstwords.segmentation.chains import segment
from firstwords.segmentation.scores import score

TEXTS = [f"{a} {b} {c}" for a in ("see", "hold") for b in ("the", "my") for c in ("dog", "cat")] * 4
STEP, LAYER = 0.02, ("made up", 1)


def ideal_layer(speech):
    """Frames that spell out the phones, with a magnitude that dips at each word's end."""
    strings, vectors, magnitude, lengths = phonemes(speech), [], [], []
    ends = strings.boundaries(true_words(strings, speech).boundaries)
    for n in range(len(speech.texts)):
        units = strings.corpus.units[strings.owner == n].repeat(round(PHONE / STEP))
        seconds = 2 * PHONE + STEP * (np.arange(len(units)) + 0.5)
        vectors.append(np.eye(len(strings.corpus.alphabet))[units])
        magnitude.append(
            1 + abs(seconds[:, None] - 1e-3 - ends.seconds[ends.owner == n]).min(axis=1)
        )
        lengths.append(len(units))
    lengths, magnitude = np.array(lengths), np.concatenate(magnitude)
    seconds = 2 * PHONE + STEP * (places(lengths) + 0.5)
    return Heard(np.concatenate(vectors), magnitude, np.ones(len(seconds)), seconds, lengths)


@pytest.mark.parametrize("seed", range(10))
def test_steady_labels_are_the_cheapest_of_all(seed):
    rng = np.random.default_rng(seed)
    costs, penalty = rng.random((8, 3)), rng.random()
    labels = steady(costs, np.array([5, 3]), penalty)
    for part in (slice(0, 5), slice(5, 8)):
        every = itertools.product(range(3), repeat=len(costs[part]))
        best = min(
            every,
            key=lambda path, c=costs[part]: (
                np.choose(path, c.T).sum() + penalty * np.count_nonzero(np.diff(path))
            ),
        )
        assert tuple(labels[part]) == best


def test_units_of_ideal_frames_are_the_phones_at_their_times():
    speech = timed_speech(["ab c", "ca b", "b ac"] * 70)  # more than one block of utterances
    units, true = quantise(ideal_layer(speech), 30, 0.01, 0), phonemes(speech)
    assert units.start == pytest.approx(true.start)
    assert units.end == pytest.approx(true.end)
    assert noise.error_rate(units, speech) == 0


@pytest.mark.parametrize("seed", range(5))
def test_on_true_phonemes_the_scores_in_time_are_those_of_part_two(seed):
    speech = timed_speech(TEXTS)
    strings = phonemes(speech)
    gold = true_words(strings, speech)
    cuts = (np.random.default_rng(seed).random(len(strings.end)) < 0.4) | strings.corpus.final
    timed, plain = (
        Answers(speech).scores(strings.boundaries(cuts)),
        score(type(gold)(gold.corpus, cuts), gold),
    )
    assert gold.lines() == TEXTS
    assert timed["F"]["value"] == pytest.approx(100 * plain["token_fscore"])
    assert timed["BF"]["value"] == pytest.approx(100 * plain["boundary_noedge_fscore"])


def test_a_pause_is_no_word_and_a_word_needs_both_its_ends():
    answers = Answers(timed_speech(["abc , de fg"]))  # 0.16-0.40, a pause, 0.64-0.80, 0.80-0.96

    def counts(*seconds):
        return answers.tokens(Times(np.array(seconds), np.zeros(len(seconds), int)))[0].tolist()

    assert counts(0.44, 0.60, 0.85) == [3, 3, 3]
    assert counts(0.05, 0.40, 0.64, 0.86, 2.0) == [1, 3, 3]
    assert counts() == [0, 1, 3]


def test_short_words_are_right_though_every_boundary_is_late():
    speech = timed_speech(["see a b dog"])
    speech.tokens[["start", "end"]] *= 0.5  # A phone now lasts 40 ms.
    late = Times(np.array([0.2, 0.24, 0.28]) + 0.045, np.zeros(3, int))
    assert Answers(speech).tokens(late).tolist() == [[4, 4, 4]]


def test_evidence_mends_what_the_segmenter_cannot_know():
    speech = timed_speech(["see the dog", "hold my cat"] * 8)  # Nothing varies within a sentence.
    search = Search(Answers(speech), {LAYER: ideal_layer(speech)}, 100)
    cues, alone = (Cue(LAYER, "low magnitude"),), Finder(units="phonemes")
    joined = search.tune(Finder(cues, units="phonemes", weight=0), {"weight": [0.01, 20]}, 0)
    merit = [
        search.answers.boundary_f(search.find(each, 1)) for each in (alone, joined, Finder(cues))
    ]
    assert merit[0] < 0.5 < 0.95 < min(merit[1:])


@pytest.mark.parametrize(
    ("evidence", "sampler", "why"),
    [
        ([0, 0], "block", "site sampler"),
        ([0], "site", "each unit"),
        ([0, np.nan], "site", "finite"),
    ],
)
def test_evidence_that_cannot_be_used_is_refused(evidence, sampler, why):
    with pytest.raises(InputError, match=why):
        segment(from_words([["ab"]]).corpus, sampler=sampler, evidence=np.array(evidence))


def test_the_joined_models_lead_allows_for_both_the_seeds_and_the_utterances():
    rows = [
        ("x", "BF", m, s, v)
        for m, values in {JOINED: [5, 7], UNITS: [4, 6], "peaks": [3, 3]}.items()
        for s, v in enumerate(values)
    ]
    scores = pd.DataFrame(rows, columns=["input", "measure", "method", "seed", "value"])
    found = margins(scores.assign(low=scores["value"] - 1, high=scores["value"] + 1, n=9))
    assert found[["method", "verdict", "value"]].values.tolist() == [
        [UNITS, "unclear", 1],
        ["peaks", "higher", 3],
    ]


@pytest.mark.parametrize("rate", [0, 0.15, 1])
def test_mishearing_spoils_about_that_share_and_keeps_the_utterances(rate):
    gold = from_words([text.split() for text in TEXTS * 20])
    heard = noise.misheard(gold, rate, 0)
    edits = sum(
        edit_distance(a.replace(" ", ""), b.replace(" ", ""))
        for a, b in zip(gold.lines(), heard.lines(), strict=True)
    )
    assert 0.75 * rate <= edits / len(gold.corpus.units) <= 1.05 * rate
    assert heard.boundaries[heard.corpus.ends - 1].all()
    assert (heard.lines() == gold.lines()) == (rate == 0)


def test_clutter_changes_the_scenes_and_not_the_speech():
    bare, full = (ambiguity.cluttered(30, unnamed).train for unnamed in (0, 7))
    assert bare.lines == full.lines
    for few, many in zip(bare.pictures, full.pictures, strict=True):
        assert few.drawings == many.drawings[:2]
        assert (
            len({d.emoji for d in many.drawings}) == len({(d.x, d.y) for d in many.drawings}) == 9
        )
    with pytest.raises(InputError, match="0 to 7"):
        ambiguity.cluttered(30, 8)

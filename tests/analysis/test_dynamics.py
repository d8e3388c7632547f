from dataclasses import replace

import numpy as np
import pytest
from reference import analyses
from reference.planted import mirror, planted

from firstwords import tables
from firstwords.analysis import boundaries, curves
from firstwords.analysis.boundaries import SCORES, hits, r_value, reference
from firstwords.analysis.dynamics import Dynamics
from firstwords.analysis.scripts import script
from firstwords.analysis.timeline import Times, owners, places


def times(*utterances):
    return Times(np.concatenate(utterances), owners(np.array([*map(len, utterances)])))


@pytest.mark.parametrize(
    ("found", "true", "counts"),
    [
        ([0.09, 0.11], [0.1], [1, 2, 1]),
        ([0.118, 0.14], [0.1, 0.125], [2, 2, 2]),
        ([0.12], [0.1], [1, 1, 1]),
    ],
)
def test_hits_are_one_to_one_and_as_many_as_can_be(found, true, counts):
    assert reference(times([0, *true, 1]), 1, 0.02).count(times(found)).tolist() == [counts]


def test_scores_on_paper():
    # All hit with twice as many found: r1 = 1, r2 = -1 / sqrt(2).
    found = [score(np.array([10, 20, 10])) for score in SCORES.values()]
    assert found == pytest.approx([0.5, 1, 2 / 3, 1 - (1 + 0.5**0.5) / 2])


def test_counts_equal_the_reference_at_every_threshold():
    rng = np.random.default_rng(0)
    found, true = ([np.sort(rng.random(rng.integers(n, 8))) for _ in range(100)] for n in (0, 2))
    heights = [rng.random(len(each)) for each in found]
    counts = reference(times(*true), 100, 0.05).sweep(
        times(*found), np.concatenate(heights), np.array([0, 0.5])
    )
    for threshold, mine in zip([0, 0.5], counts, strict=True):
        each = zip(found, heights, true, strict=True)
        assert mine.tolist() == [analyses.count(f[h >= threshold], t, 0.05) for f, h, t in each]


def test_edges_are_hits_only_for_the_authors():
    true, found = times([0.2, 0.5, 0.9], [], [0.2, 0.9]), times([0.1, 0.21, 0.5, 0.7], [0.5], [])
    assert reference(true, 3, 0.02).count(found).tolist() == [[1, 2, 1], [0, 0, 0], [0, 0, 0]]
    lenient = reference(true, 3, 0.02, edges=True).count(found)
    assert lenient.tolist() == [[3, 5, 3], [0, 0, 0], [2, 2, 2]]


@pytest.mark.parametrize("rising", [True, False])
def test_the_peaks_of_many_utterances_are_those_of_each(rising):
    rng, lengths = np.random.default_rng(0), np.array([1, 30, 2, 1, 1, 50, 3, 9, 40, 1])
    curve, seconds = rng.normal(size=lengths.sum()), places(lengths) * 0.02
    curve[owners(lengths) == 7] = 3
    found, heights = curves.peaks(curves.trace(curve, seconds, lengths, rising=rising))
    for utterance in range(len(lengths)):
        own = owners(lengths) == utterance
        expected = analyses.peaks(curve[own], seconds[own], rising)
        assert found.seconds[found.owner == utterance] == pytest.approx(expected[0])
        assert heights[found.owner == utterance] == pytest.approx(expected[1])


def test_a_step_peaks_midway_between_its_frames():
    step = curves.trace(np.arange(8) // 4.0, np.arange(8) * 0.08, np.array([8]), rising=True)
    assert curves.peaks(step)[0].seconds == pytest.approx([0.28])


def test_the_ceiling_on_paper_and_against_every_choice_of_frames():
    grid, truth = (
        times(np.arange(1, 8) * 0.08),
        reference(times([0, 0.09, 0.2, 0.31, 0.33, 1]), 1, 0.02),
    )
    best = truth.count(boundaries.ceiling(grid, truth))
    assert best.tolist() == [[2, 2, 4]]
    choices = [grid.where(np.array(mask, bool)) for mask in np.ndindex((2,) * 7)]
    assert max(r_value(truth.count(each)) for each in choices) == pytest.approx(r_value(best))


def test_blind_detectors_keep_to_the_grid_and_the_rate():
    grid, counts = times(np.arange(9.0), [], np.arange(3.0), np.arange(5.0)), np.array([4, 0, 3, 1])
    assert boundaries.periodic(grid, counts).seconds.tolist() == [1, 3, 5, 7, 0, 1, 2, 2]
    rng = np.random.default_rng(0)
    draws = [boundaries.at_random(grid, counts, rng) for _ in range(900)]
    assert all(np.array_equal(each.owner, owners(counts)) for each in draws)
    assert all((np.diff(each.on_a_line) > 0).all() for each in draws)
    chosen = np.bincount(np.concatenate([each.seconds[:4] for each in draws]).astype(int))
    assert chosen == pytest.approx(400, rel=0.15)


def f_scores(speech, listener, **conditions):
    table = Dynamics(script(speech), "f").scores(listener)
    return tables.select(table, measure="f", unit="phone", **conditions).set_index("detector")[
        "value"
    ]


@pytest.mark.parametrize("curve", ["magnitude", "regression"])
def test_planted_boundaries_are_found_up_to_the_ceiling(curve):
    fine, coarse = (f_scores(planted(1), mirror(1, 8), layer=n, curve=curve) for n in (1, 2))
    assert fine["peaks"] > 0.97 > 0.4 > max(fine["random"], fine["periodic"])
    assert coarse["peaks"] <= coarse["ceiling"] < 0.85


def test_entropy_rises_where_a_layer_turns_even():
    speech = planted(0)
    for token in speech.tokens.query("unit == 'phone'").itertuples():
        start, end = round(token.start * 100), round(token.end * 100)
        speech.clips[token.utterance].array[start:end, 0] += np.linspace(0, 50, end - start)
    assert f_scores(speech, mirror(1), curve="entropy")["peaks"] > 0.97


@pytest.mark.parametrize("curve", ["magnitude", "entropy", "regression"])
def test_on_noise_peaks_hit_no_more_than_the_same_peaks_moved(curve):
    speech = planted(0, 150)
    table = Dynamics(script(speech), "f").scores(mirror(1))
    rows = tables.select(table, measure="f", unit="phone", curve=curve)
    found = rows.set_index("detector")["value"]
    null = f_scores(planted(0, 150, late=0.07), mirror(1), curve=curve)
    assert f_scores(speech, mirror(1), curve=curve)["peaks"] == pytest.approx(
        null["peaks"], abs=0.04
    )
    assert found["peaks"] == pytest.approx(found["periodic"], abs=0.04)


def test_chance_hits_as_often_as_the_tolerance_covers():
    chance = Dynamics(script(planted(0, 150))).chance()
    assert tables.value(chance, "recall", unit="phone", curve="entropy") == pytest.approx(
        0.04 / 0.205, abs=0.04
    )


def test_a_few_utterances_give_a_value_and_no_interval():
    scores = tables.select(Dynamics(script(planted(1, 6))).scores(mirror(1)), measure="f")
    assert scores["value"].notna().all()
    assert scores[["low", "high"]].isna().all(axis=None)


def test_a_dead_layer_finds_nothing():
    assert f_scores(planted(1), mirror(2, gain=0), curve="regression")["peaks"] == 0
    assert f_scores(planted(1), mirror(2, gain=0), curve="entropy")["peaks"] == 0


def test_nothing_is_fitted_or_tuned_on_the_scored_utterances():
    speech = planted(1)
    tested = speech.tokens["utterance"].isin(script(speech).utterances("test"))
    late = replace(speech, tokens=speech.tokens.mask(tested, planted(1, late=0.06).tokens))
    studies = [Dynamics(script(each), "f") for each in (speech, late)]
    chosen = [tables.select(each.scores(mirror(1)), measure="threshold") for each in studies]
    assert chosen[0].equals(chosen[1])
    example = studies[0].script.utterances("test")[0]
    before, after = (each.traces(mirror(1), example)[1, "word"][1] for each in studies)
    assert np.array_equal(before, after)
    steps = tables.select(studies[1].leniency(mirror(1), 1), unit="phone", curve="regression")
    ours, tuned, refitted, edged, *_ = steps["value"]
    assert ours <= tuned < refitted < edged
    assert ours == f_scores(late, mirror(1), curve="regression")["peaks"] < 0.1


def test_the_threshold_curve_passes_through_the_score():
    study = Dynamics(script(planted(0.2)), highest=2.5)
    which = {"layer": 1, "unit": "word", "curve": "magnitude"}
    scores, curve = (
        study.scores(mirror(1)),
        tables.select(study.threshold_curves(mirror(1), 1), **which),
    )
    assert (len(curve), curve["threshold"].min(), curve["threshold"].max()) == (33, 0.02, 2.5)
    at = tables.select(curve, threshold=tables.value(scores, "threshold", **which))["value"].item()
    assert at == tables.value(scores, "r_value", detector="peaks", **which)


def test_hits_are_the_largest_matching():
    rng = np.random.default_rng(0)
    for _ in range(200):
        found, true = (np.sort(rng.random(rng.integers(7))) for _ in range(2))
        assert hits(found, true, 0.1).sum() == analyses.most_hits(list(found), list(true), 0.1)

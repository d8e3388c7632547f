import numpy as np
import pytest
from reference import analyses

from firstwords.analysis import curves, dynamics
from firstwords.analysis.boundaries import TOLERANCE, hits, r_value, tally


def test_a_true_boundary_is_hit_only_once():
    assert hits(np.array([0.09, 0.11]), np.array([0.1]), 0.02).sum() == 1


def test_hits_are_the_largest_matching():
    rng = np.random.default_rng(0)
    for _ in range(200):
        found, true = (np.sort(rng.random(rng.integers(7))) for _ in range(2))
        assert hits(found, true, 0.1).sum() == analyses.most_hits(list(found), list(true), 0.1)


def test_edges_are_no_hits_and_utterances_do_not_mix():
    true = [np.array([0.2, 0.5, 0.9]), np.array([0.2, 0.7, 0.9])]
    found = [np.array([0.1, 0.2, 0.5, 0.7, 0.91]), np.array([0.5])]
    strengths = [np.array([9, 9, 2, 1, 9]), np.array([1])]
    counts = tally(found, strengths, true, 0.02, np.array([0, 1.5]))
    assert counts.tolist() == [[[1, 2, 1], [0, 1, 1]], [[1, 1, 1], [0, 0, 1]]]


def test_the_r_value_punishes_guessing_everywhere():
    # All hit with twice as many found: r1 = 1, r2 = -1 / sqrt(2).
    assert r_value(np.array([10, 20, 10])) == pytest.approx(1 - (1 + 0.5**0.5) / 2)


def test_the_target_has_95_percent_of_its_mass_within_its_width():
    times = np.linspace(0, 1, 100001)
    target = curves.target(times, np.array([0.5]), "word")
    assert target.max() == 1
    assert target[abs(times - 0.5) <= 0.04].sum() / target.sum() == pytest.approx(0.95, abs=0.002)


def test_entropy_survives_silence_and_negative_values():
    assert curves.entropy(np.zeros((2, 4))) == pytest.approx(1)
    assert curves.entropy(np.array([[-1.0, 3.0], [1.0, 1.0]])) == pytest.approx([0, 1], abs=1e-6)


def planted(seed, strength):
    """Noise in which one band jumps at every boundary, and then dies away."""
    rng, speech, boundaries = np.random.default_rng(seed), [], []
    for _ in range(20):
        at, frames = np.cumsum(rng.integers(12, 30, 12)), 0.05 * rng.random((400, 40))
        for frame in at:
            frames[frame : frame + 6, 3] += strength * 0.6 ** np.arange(6)
        speech.append(frames)
        boundaries.append(dict.fromkeys(TOLERANCE, at / 100))
    return dynamics.Aligned(speech, boundaries)


def test_planted_boundaries_are_found_and_noise_scores_as_chance():
    for strength in (5, 0):
        table = dynamics.baselines(
            planted(0, strength), planted(1, strength), criterion="f", seed=0
        )
        table = table.query("unit == 'phone' and measure == 'precision' and curve != 'entropy'")
        found, luck = (table[table["model"] == model]["value"] for model in ("input", "chance"))
        assert found.min() > 0.95 if strength else abs(found.mean() - luck.mean()) < 0.07


def test_nothing_is_fitted_on_the_scored_utterances():
    dev, test = planted(0, 5), planted(1, 5)
    late = [{unit: times + 0.06 for unit, times in each.items()} for each in test.boundaries]
    table = dynamics.boundary_scores(None, dev, dynamics.Aligned(test.speech, late))
    assert (
        table.query("unit == 'phone' and curve == 'regression' and measure == 'f'").value.item()
        < 0.1
    )

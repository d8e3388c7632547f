"""Each measure of selectivity: against its slow reference, on paper, on noise and on structure."""

import numpy as np
import pytest
from reference import analyses

from firstwords import intervals
from firstwords.analysis import patterns, probes
from firstwords.analysis.battery import Labelled, Probes, battery
from firstwords.analysis.nodes import d_prime_and_psi


def even(by_type):
    return np.ones((1, *np.shape(by_type)[:2]))


def tokens(seed, shape=(4, 9, 5)):
    rng = np.random.default_rng(seed)
    return (rng.gamma(2, size=shape) + rng.random((shape[0], 1, shape[2])) * 2).astype(np.float32)


@pytest.mark.parametrize("seed", range(5))
def test_the_measures_without_a_classifier_equal_their_references(seed):
    by_type, rng = tokens(seed), np.random.default_rng(seed)
    found = np.ravel(d_prime_and_psi(by_type, even(by_type)))
    assert found == pytest.approx([analyses.d_prime(by_type), analyses.psi(by_type)], rel=1e-5)
    by_type[0, 0] = by_type[1, 1] = 0  # silent tokens, which tie
    found = np.ravel(patterns.cosine_distances(by_type, even(by_type)))
    assert found == pytest.approx(analyses.cosine_distances(by_type), rel=1e-5)
    few, sentences = by_type[:, :5], rng.integers(8, size=(4, 5))
    assert patterns.abx(few, sentences, even(few)) == pytest.approx(analyses.abx(few, sentences))
    clusters, types = rng.integers(4, size=30), np.arange(30) % 5
    expected = analyses.purity(clusters.tolist(), types.tolist())
    assert patterns.purity(clusters, types, np.ones((1, 30))) == pytest.approx(expected)


@pytest.mark.parametrize(("types", "block"), [(2, 6000), (7, 6000), (7, 90), (7, 1)])
def test_the_probes_equal_their_references(types, block, monkeypatch):
    monkeypatch.setattr(probes, "BLOCK", block)
    values, labels = tokens(types, (types, 40, 6)).reshape(-1, 6), np.arange(types).repeat(40) * 2
    values[:, 3] = 0
    held = np.random.default_rng(0).random(len(labels)) < 0.3
    split = values[~held], labels[~held], values[held]
    assert np.mean(probes.svm(*split, 10) == analyses.svm(*split, 10)) > 0.98
    assert probes.knn(*split, 15).tolist() == analyses.knn(*split, 15)
    assert probes.best_node(*split).tolist() == analyses.best_node(*split)
    guess, importance = probes.knn(*split, 15), np.arange(1.0, 2 * types + 1)
    found = probes.average_recall(guess, labels[held], np.arange(held.sum()), importance)
    assert found["value"] == pytest.approx(analyses.average_recall(guess, labels[held], importance))


def test_d_prime_and_psi_on_paper():
    # Node 0 has means 1 and 4 and variances 1, so d′ = 3 and t = 3.67 > 2.78. Node 1 has d′ = 1 and
    # t = 1.22. Node 2 is dead.
    by_type = np.array([[[0, 0, 7], [1, 1, 7], [2, 2, 7]], [[3, 1, 7], [4, 2, 7], [5, 3, 7.0]]])
    found = np.ravel(d_prime_and_psi(by_type, even(by_type)))
    assert found == pytest.approx([(10 / 3) ** 0.5, 1 / 3])
    assert np.ravel(d_prime_and_psi(1e-9 * by_type, even(by_type))) == pytest.approx(found)


def test_a_node_that_never_errs_has_a_large_and_finite_d_prime():
    by_type = np.array([[[0.0]] * 3, [[1.0]] * 3])
    assert np.ravel(d_prime_and_psi(by_type, even(by_type))) == pytest.approx([2000, 1], rel=1e-3)


def test_purity_on_paper():
    # Both clusters are mostly of type 0. The purer takes it (1), and the other gets type 1 (1/3).
    clusters, types = np.array([0, 0, 1, 1, 1]), np.array([0, 0, 0, 0, 1])
    assert patterns.purity(clusters, types, np.ones((1, 5))) == pytest.approx(2 / 3)


def test_cosines_and_abx_on_paper():
    # One type at 0° and 60°, the other at 90° and 180°. Of the 8 triplets, 60° is nearer to 90°
    # than to its own, and 90° is nearer to 60° than to its own and as near to 0°: 5.5 are won.
    by_type = np.array([[[1, 0], [0.5, 0.75**0.5]], [[0, 1], [-1, 0]]])
    within, across = patterns.cosine_distances(by_type, even(by_type))
    assert (within, across) == pytest.approx((0.75, 1 - (0 - 1 + 0.75**0.5 - 0.5) / 4))
    assert patterns.abx(by_type, np.arange(4).reshape(2, 2), even(by_type)) == 5.5 / 8


def test_the_probes_on_paper():
    # The widest margin between 1 and 3 is at 2. By angle, (9, 1) is nearest to the two (1, 0).
    train, types = np.array([[0.0], [1], [3], [9]]), np.array([0, 0, 1, 1])
    assert probes.svm(train, types, np.array([[1.9], [2.1]]), 1000).tolist() == [0, 1]
    train = np.array([[1.0, 0], [1, 0], [8, 8], [9, 9]])
    assert probes.knn(train, types, np.array([[9.0, 1]]), 3).tolist() == [0]
    # Node 1 parts the types and speaks for both, so node 0 cannot mislead.
    train = np.array([[0.0, 0], [2, 0], [1, 1], [3, 1]])
    assert probes.best_node(train, types, np.array([[9, 0.4], [-9, 0.6]])).tolist() == [0, 1]


def test_average_recall_on_paper():
    guess, types = np.zeros(10), np.array([0] * 9 + [1])
    for importance, expected in (([1, 1, 1], 0.5), ([9, 1, 5], 0.9)):
        found = probes.average_recall(guess, types, np.arange(10), np.array(importance))
        assert found["value"] == pytest.approx(expected)


def run(values, types, seed=0, each=40):
    held = np.arange(len(types)) % 10 < 3
    labelled = Labelled(types, np.arange(len(types)), held, np.bincount(types))
    return battery(values.astype(np.float32), labelled, Probes(each, seed=seed))


def scores(*args, **options):
    return {name: row["value"] for name, row in run(*args, **options)["scores"].items()}


TYPES = np.arange(4).repeat(60)


def test_on_noise_every_measure_lies_within_its_permutation_null():
    rng = np.random.default_rng(0)
    noise = rng.normal(size=(240, 30))
    found, null = scores(noise, TYPES), [scores(noise, rng.permutation(TYPES)) for _ in range(25)]
    for name, value in found.items():
        values = [each[name] for each in null]
        assert abs(value - np.mean(values)) < 3.5 * np.std(values), name
    theory = {"abx": 0.5, "psi": 0.05, "cosine_gap": 0, "d_prime": (2 / 40) ** 0.5}
    for name, value in (theory | dict.fromkeys(["svm", "knn", "node"], 0.25)).items():
        assert np.mean([each[name] for each in null]) == pytest.approx(value, abs=0.025), name


def test_planted_structure_is_found_and_the_controls_stay_at_chance():
    values = np.random.default_rng(0).normal(size=(240, 12)) + 9 * np.eye(12)[TYPES]
    found, done = scores(values, TYPES), run(values, TYPES)
    assert min(found[name] for name in ("svm", "knn", "node", "svm_war", "abx")) > 0.99
    assert found["purity"] > 0.75
    assert found["d_prime"] == pytest.approx(9 * (2 / 12) ** 0.5, rel=0.1)
    assert 2 / 12 <= found["psi"] < 4 / 12  # Two nodes tell each pair apart, and a few seem to.
    assert found["cosine_gap"] > 0.8
    assert max(found[f"{name}_control"] for name in ("svm", "knn", "node")) < 0.4
    assert np.array_equal(done["confusions"], 18 * np.eye(4))


def test_a_code_spread_over_many_nodes_is_read_by_the_layer_and_not_by_one_node():
    rng = np.random.default_rng(0)
    values = rng.normal(size=(240, 400)) + 0.3 * rng.choice([-1, 1], (4, 400))[TYPES]
    found = scores(values, TYPES)
    assert found["svm"] > 0.95
    assert found["node"] < 0.55


def test_a_map_keeps_the_distances_of_types_that_lie_in_a_plane():
    corners = np.array([[1.0, 1], [1, -1], [-1, -1], [-1, 1]])
    places = patterns.type_map(np.repeat(corners[:, None], 3, axis=1))
    assert places @ places.T == pytest.approx(corners @ corners.T / 2)


@pytest.mark.parametrize("nodes", [1, 3])
def test_a_dead_layer_is_at_chance(nodes):
    found = scores(np.zeros((240, nodes)), TYPES)
    assert found["d_prime"] == found["psi"] == found["cosine_gap"] == 0
    assert found["svm"] == found["knn"] == found["node"] == 0.25
    assert found["abx"] == 0.5
    assert np.isfinite(list(found.values())).all()


def test_intervals_are_as_wide_as_the_spread_over_fresh_utterances():
    """Five tokens share each utterance and its noise, which intervals over tokens would miss."""
    found, utterances = [], np.arange(160).reshape(4, 40) // 5
    weights = intervals.reweightings(utterances)
    for seed in range(60):
        rng = np.random.default_rng(seed)
        shared = rng.normal(size=(32, 10))[utterances]
        by_type = np.float32(shared + rng.normal(size=shared.shape) + 3 * np.eye(10)[:4, None])
        within, across = patterns.cosine_distances(by_type, weights)
        d_prime, _ = d_prime_and_psi(by_type, weights)
        found.append([d_prime, across - within, patterns.abx(by_type, utterances, weights)])
    found = np.array(found)
    ratios = found[:, :, 1:].std(axis=2).mean(axis=0) / found[:, :, 0].std(axis=0)
    assert ratios == pytest.approx(1, abs=0.3)


def test_a_kernel_stays_small_when_the_first_types_have_most_of_the_tokens():
    counts = (30_000 // np.arange(1, 1501)).clip(10, 160)
    blocks = list(probes._blocks(len(counts), counts.sum()))
    assert max(counts[block].sum() for block in blocks) < 1.05 * probes.BLOCK

import numpy as np
import pandas as pd
import pytest
from reference import analyses

from firstwords.analysis.activations import token_means
from firstwords.analysis.measures import average_recall, battery, d_prime, purity
from firstwords.analysis.selectivity import UNITS, sample_tokens
from firstwords.errors import InputError


def test_d_prime_equals_the_slow_reference():
    by_type = np.random.default_rng(0).gamma(2, size=(4, 9, 5))
    assert d_prime(by_type) == pytest.approx(analyses.d_prime(by_type))


def test_a_dead_node_adds_nothing_to_d_prime():
    alive = np.random.default_rng(0).normal(size=(3, 9, 1))
    assert d_prime(np.dstack([alive, 0 * alive])) == pytest.approx(d_prime(alive) / np.sqrt(2))


def test_purity_gives_each_type_to_one_cluster_only():
    # Both clusters are mostly of type 0. The purer takes it (1), and the other gets type 1 (1/3).
    assert purity(np.array([0, 0, 1, 1, 1]), np.array([0, 0, 0, 0, 1])) == pytest.approx(2 / 3)


def test_average_recall_weighs_types_alike():
    types = np.array([0] * 9 + [1])
    assert average_recall(np.zeros(10), types, np.arange(10))["value"] == 0.5


@pytest.mark.parametrize(("signal", "low", "high"), [(0, 0.1, 0.4), (9, 0.75, 1)])
def test_the_battery_finds_planted_structure_and_none_in_noise(signal, low, high):
    rng, types = np.random.default_rng(0), np.repeat(np.arange(4), 100)
    values = rng.normal(size=(400, 12)) + signal * np.eye(12)[types]
    found = battery(values, types, np.arange(400), rng.random(400) < 0.3, 50, seed=0)
    assert all(low <= found[name]["value"] <= high for name in ("purity", "svm", "knn"))
    assert (found["d_prime"]["value"] > 1) == bool(signal)


def test_the_battery_is_at_chance_on_a_dead_layer():
    types = np.repeat(np.arange(4), 20)
    found = battery(np.zeros((80, 3)), types, np.arange(80), np.arange(80) % 4 == 0, 10, seed=0)
    assert found["d_prime"]["value"] == 0
    assert found["svm"]["value"] == found["knn"]["value"] == 0.25


def test_a_token_is_the_mean_of_its_frames_however_short():
    speech = [np.zeros((5, 40)), np.arange(10.0)[:, None] + np.zeros(40)]
    tokens = pd.DataFrame({"utterance": 1, "start": [0.02, 0.061, 0.2], "end": [0.05, 0.064, 0.3]})
    assert token_means(None, speech, tokens)[0][:, 0] == pytest.approx([3, 7, 9])


def test_sampling_drops_rare_types_and_holds_out_whole_sentences():
    rows = [(n, u, label, 0.0, 0.1) for n in range(60) for u in UNITS for label in ("a", "b")]
    rows.append((0, "word", "rare", 0.0, 0.1))
    alignments = pd.DataFrame(rows, columns=["utterance", "unit", "label", "start", "end"])
    texts = [f"sentence {n % 20}" for n in range(60)]
    tokens = sample_tokens(alignments, texts, least=10, most=50, seed=0)
    assert tokens.groupby(["unit", "label"]).size().tolist() == [50] * 6
    sides = tokens.groupby(tokens["utterance"] % 20)["held_out"]
    assert sides.nunique().max() == 1
    assert sides.first().sum() == 4
    with pytest.raises(InputError, match="lower min_tokens"):
        sample_tokens(alignments, texts, least=70, most=70, seed=0)

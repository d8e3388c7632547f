import itertools

import numpy as np
import pytest
from reference import networks

from firstwords.grounding.retrieval import chance, ranks


@pytest.mark.parametrize("k", [1, 5, 10])
def test_recall_equals_the_slow_reference(k, monkeypatch):
    monkeypatch.setattr("firstwords.grounding.retrieval._ROWS", 7)
    rng, picture_of = np.random.default_rng(k), np.repeat(np.arange(40), 5)
    images = rng.normal(size=(40, 6))
    speech = images[picture_of] + 2 * rng.normal(size=(200, 6))
    ours = {way: (r <= k).mean() for way, r in ranks(speech, images, picture_of).items()}
    assert ours == pytest.approx(networks.recall(speech, images, picture_of, k))


@pytest.mark.parametrize("value", [1.0, np.nan])
def test_a_collapsed_encoder_recalls_nothing(value):
    found = ranks(np.full((60, 4), value), np.full((30, 4), value), np.repeat(np.arange(30), 2))
    assert all((places > 10).all() for places in found.values())


def test_chance_is_what_random_embeddings_get():
    rng, picture_of = np.random.default_rng(0), np.repeat(np.arange(30), 5)
    runs = [ranks(*(rng.normal(size=(n, 200)) for n in (150, 30)), picture_of) for _ in range(200)]
    for way, expected in chance(picture_of, 30, 10).items():
        assert np.mean([run[way] <= 10 for run in runs]) == pytest.approx(expected, abs=0.02)


def test_any_picture_or_caption_with_the_same_label_is_a_right_answer():
    images, labels, picture_of = np.eye(4), np.array([0, 0, 2, 3]), np.array([0, 2])
    speech = np.array([[0.1, 0.9, 0.5, 0.7], [0.3, 0.2, 0.1, 0]])
    assert list(ranks(speech, images, picture_of)["speech_to_image"]) == [4, 3]
    found = ranks(speech, images, picture_of, labels)
    assert list(found["speech_to_image"]) == [1, 3]
    assert list(found["image_to_speech"]) == [2, 1, 2]  # Nobody speaks of the last picture's label.


@pytest.mark.parametrize("k", [1, 2, 10])
def test_chance_with_labels_is_the_mean_over_every_ranking(k):
    labels, picture_of = np.array([0, 0, 0, 3, 4]), np.array([0, 0, 1, 3, 3, 3])
    spoken = labels[picture_of]

    def by_enumeration(queries, candidates):
        orders = list(itertools.permutations(candidates))
        return np.mean([query in order[:k] for query in queries for order in orders])

    assert chance(picture_of, 5, k, labels) == pytest.approx(
        {
            "speech_to_image": by_enumeration(spoken, labels),
            "image_to_speech": by_enumeration(labels[:4], spoken),
        }
    )


def test_a_picture_without_a_caption_is_a_candidate_but_no_query():
    images, picture_of = np.eye(3), np.array([0, 2])
    found = ranks(np.array([[0.5, 1, 0], [0, 0, 1]]), images, picture_of)
    assert {way: list(places) for way, places in found.items()} == {
        "speech_to_image": [2, 1],
        "image_to_speech": [1, 1],
    }
    assert list(chance(picture_of, 3, 1).values()) == pytest.approx([1 / 3, 1 / 2])

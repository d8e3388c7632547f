import numpy as np
import pytest
import torch
from reference import networks
from torch.nn.functional import normalize

from firstwords.errors import InputError
from firstwords.grounding.losses import impostors, triplet_loss
from firstwords.grounding.pairs import Pairs
from firstwords.grounding.retrieval import chance, ranks
from firstwords.grounding.runs import learning_curves, recalls, train
from firstwords.grounding.training import Recipe, fit, named_recipe, search, shuffled_batches


def toy_pairs(seed):
    """Each of 30 pictures has a sound of its own, somewhere in two noisy utterances."""
    rng, sounds = np.random.default_rng(seed), np.random.default_rng(0).normal(size=(30, 40))
    picture_of = np.repeat(np.arange(30), 2)
    speech = [0.2 * rng.normal(size=(rng.integers(30, 50), 40)) for _ in picture_of]
    for frames, picture in zip(speech, picture_of, strict=True):
        frames[rng.integers(15) :][:15] += sounds[picture]
    return Pairs([x.astype(np.float16) for x in speech], np.eye(30, dtype=np.float32), picture_of)


PAIRS = {"train": toy_pairs(1), "dev": toy_pairs(2), "test": toy_pairs(3)}


def test_the_loss_with_one_impostor_is_equation_2():
    torch.manual_seed(0)
    speech, images = normalize(torch.randn(12, 5)), normalize(torch.randn(12, 5))
    similarity = speech @ images.T
    captions, pictures = (impostors(similarity, torch.arange(12), "one") for _ in range(2))
    expected = networks.equation_2(speech, images, captions.argmax(1), pictures.argmax(1), 0.2)
    assert 12 * triplet_loss(similarity, captions, pictures, 0.2).item() == pytest.approx(expected)


@pytest.mark.parametrize("kind", ["one", "hard"])
def test_a_caption_of_the_same_picture_is_never_an_impostor(kind):
    pictures = torch.tensor([0, 0, 0, 1, 1, 2])
    for _ in range(50):
        weights = impostors(torch.rand(6, 6), pictures, kind)
        assert not weights[pictures[:, None] == pictures].any()
        np.testing.assert_allclose(weights.sum(dim=1), 1, atol=1e-6)
    assert not impostors(torch.rand(3, 3), torch.zeros(3), kind).any()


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
    for way, expected in chance(picture_of, 10).items():
        assert np.mean([run[way] <= 10 for run in runs]) == pytest.approx(expected, abs=0.02)


def test_an_epoch_deals_every_utterance_once():
    rng = np.random.default_rng(0)
    batches = shuffled_batches(rng.integers(50, 500, 103), 5, rng)
    assert sorted(np.concatenate(batches)) == list(range(103))


@pytest.mark.parametrize("encoder", ["cnn0", "cnn1", "rnn"])
def test_training_learns_and_keeps_the_best_development_epoch(encoder):
    runs = train(PAIRS, [encoder], Recipe(width=0.06, epochs=20, batch_size=15), seeds=[0])
    table = recalls(runs, PAIRS["test"], ks=[5]).query("direction == 'speech_to_image'")
    recall = table.set_index("model")["value"]
    assert recall["trained"] > 0.8 > 0.4 > recall["untrained"]
    curves = learning_curves(runs, PAIRS["dev"]).query("measure != 'loss'")
    kept = np.mean([(r <= 10).mean() for r in search(runs[0].trained, PAIRS["dev"]).values()])
    assert kept == pytest.approx(curves.groupby("epoch")["value"].mean().max())


def test_the_seed_decides_the_weights():
    recipe, name = named_recipe("paper", width=0.02, epochs=2), "weights/speech_projection.weight"
    a, b, c = (
        fit.compute("cnn1", PAIRS["train"], PAIRS["dev"], recipe, s)[name] for s in (0, 0, 1)
    )
    assert np.array_equal(a, b)
    assert not np.array_equal(a, c)


def test_bad_settings_are_named():
    with pytest.raises(InputError, match="did you mean 'cnn1'"):
        train(PAIRS, ["CNN1"], Recipe(), seeds=[0])
    with pytest.raises(InputError, match="epochs must be a positive"):
        Recipe(epochs=0)

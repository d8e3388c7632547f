"""The paper's recipe has the authors' initial weights, and takes its inputs as they come."""

import numpy as np
import pytest
import torch

from firstwords.errors import InputError
from firstwords.grounding.learner import untrained
from firstwords.grounding.logmel import normalise
from firstwords.grounding.model import embed_images, embed_speech
from firstwords.grounding.recipes import named_recipe

RNG = np.random.default_rng(0)
SPEECH = [RNG.normal(-40, 10, (frames, 40)) for frames in (50, 80)]
IMAGES = RNG.random((6, 30))


def model(encoder, recipe):
    return untrained(encoder, 30, named_recipe(recipe, width=0.25), 0)


def test_every_tap_of_a_kernel_starts_with_glorots_variance():
    encoder = model("cnn0", "paper").encoder
    for kernel, bias in zip(encoder.kernels, encoder.biases, strict=True):
        nodes, taps, inputs = kernel.shape
        variances = kernel.detach().var(dim=(0, 2)).cpu()
        np.testing.assert_allclose(variances, 2 / (taps * (inputs + nodes)), rtol=0.1)
        assert not bias.any()


def test_an_lstm_starts_orthogonal_with_its_forget_gates_biased_by_one():
    for lstm in model("rnn", "paper").cpu().encoder.lstms:
        recurrent, nodes = lstm.weight_hh_l0, lstm.hidden_size
        torch.testing.assert_close(recurrent.T @ recurrent, torch.eye(nodes))
        gates = (lstm.bias_ih_l0 + lstm.bias_hh_l0).view(4, nodes)
        assert gates.unique(dim=1).flatten().tolist() == [0, 1, 0, 0]


@pytest.mark.parametrize(("recipe", "normalises"), [("quick", True), ("paper", False)])
def test_only_the_quick_recipe_ignores_loudness_and_the_mean_picture(recipe, normalises):
    network = model("cnn1", recipe)
    louder = [frames + 20 for frames in SPEECH]
    heard = [embed_speech(network, speech) for speech in (SPEECH, louder)]
    assert np.allclose(*heard, atol=1e-3) == normalises

    seen = []
    for images in (IMAGES, IMAGES + 5):
        network.calibrate(images)
        seen.append(embed_images(network, images))
    assert np.allclose(*seen, atol=1e-3) == normalises


def test_normalised_speech_gives_the_same_vectors_or_is_refused():
    centred, quick = [normalise(frames) for frames in SPEECH], model("cnn0", "quick")
    np.testing.assert_allclose(embed_speech(quick, centred), embed_speech(quick, SPEECH), atol=1e-3)
    with pytest.raises(InputError, match="without normalise"):
        embed_speech(model("cnn0", "paper"), centred)

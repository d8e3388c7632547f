import numpy as np
import pytest
import torch
from reference import networks

from firstwords.analysis.activations import activations
from firstwords.grounding.encoders import ENCODERS, speech_encoder
from firstwords.grounding.logmel import log_mel, normalise
from firstwords.grounding.model import GroundedModel, embed_speech


def small_model(name):
    torch.manual_seed(0)
    return GroundedModel(speech_encoder(name, 0.05), np.eye(3), 8).eval()


def noise(*lengths):
    rng = np.random.default_rng(0)
    return [rng.normal(size=(length, 40)).astype(np.float32) for length in lengths]


@pytest.mark.parametrize(
    ("name", "nodes", "fields"),
    [
        ("cnn0", [128, 256, 512, 512, 1024], [25, 125, 465, 1145, 2505]),
        ("cnn1", [512] * 6, [45, 65, 105, 165, 285, 685]),
        ("rnn", [64, 512, 512, 512], [75, np.inf, np.inf, np.inf]),
    ],
)
def test_full_width_has_the_published_layers(name, nodes, fields):
    layers = speech_encoder(name, 1.0).layers[1:]
    assert [layer.nodes for layer in layers] == nodes
    assert [layer.field_ms for layer in layers] == pytest.approx(fields)


@pytest.mark.parametrize("name", ENCODERS)
def test_stated_fields_and_times_are_those_of_the_gradient(name):
    encoder = small_model(name).encoder
    for number, layer in enumerate(encoder.layers):
        if layer.field == np.inf:
            continue
        torch.manual_seed(1)
        speech = torch.randn(24, 400, 40, requires_grad=True)  # Some copy wins each max pool.
        values, owner = list(encoder.activations(list(speech)))[number]
        frame = 200 // layer.hop
        sum(values[owner == i][frame].sum() for i in range(len(speech))).backward()
        support = np.flatnonzero(speech.grad.abs().sum(dim=(0, 2)))
        assert support[-1] - support[0] + 1 == layer.field
        assert (support[0] + support[-1]) / 200 == pytest.approx(layer.seconds(frame))


@pytest.mark.parametrize("name", ENCODERS)
def test_a_batch_equals_the_plain_network_on_each_utterance(name):
    model, speech = small_model(name), noise(37, 1, 600, 2, 64, 129)
    plain = networks.recurrent if name == "rnn" else networks.convolutional
    with torch.no_grad():
        pooled = model.encoder(model.tensors(speech))
        for frames, hidden, ours in zip(speech, activations(model, speech), pooled, strict=True):
            layers, final = plain(model.encoder, torch.from_numpy(frames))
            np.testing.assert_allclose(ours, final, atol=1e-4)
            for mine, theirs in zip(hidden.values(), layers, strict=True):
                np.testing.assert_allclose(mine, theirs, atol=1e-4)


@pytest.mark.parametrize("name", ENCODERS)
def test_an_embedding_is_of_unit_length_and_ignores_its_batch(name):
    model, speech = small_model(name), noise(30, 900)
    alone, together = embed_speech(model, speech[:1]), embed_speech(model, speech)
    np.testing.assert_allclose(alone[0], together[0], atol=1e-5)
    np.testing.assert_allclose(np.linalg.norm(together, axis=1), 1, atol=1e-5)


def test_a_click_maps_back_to_its_time_after_three_poolings():
    model, samples = small_model("cnn1"), np.zeros(32000)
    samples[16000] = 1
    with torch.no_grad():
        for convolution in model.encoder.convolutions:  # symmetric kernels that peak in the middle
            taps = convolution.kernel_size[1]
            convolution.weight[:] = 1 / (1 + (torch.arange(taps) - taps // 2).abs()) / 25
    (hidden,) = activations(model, [normalise(log_mel(samples))])
    layer = model.encoder.layers[-1]
    assert abs(layer.seconds(hidden[6].sum(axis=1).argmax()) - 1) <= layer.step_seconds / 2 + 1e-9

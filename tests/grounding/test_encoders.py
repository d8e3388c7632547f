import numpy as np
import pytest
import torch
from reference import networks

from firstwords.analysis.listeners import grounded
from firstwords.grounding.batches import Speech, gather, pack
from firstwords.grounding.convolution import convolve, direct
from firstwords.grounding.dropout import Dropout
from firstwords.grounding.encoders import ENCODERS, speech_encoder
from firstwords.grounding.model import GroundedModel, embed_speech


def small_model(name):
    torch.manual_seed(0)
    return GroundedModel(speech_encoder(name, 0.05), 3, 8, normalises=False).eval()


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
def test_stated_fields_and_times_are_those_of_the_gradient(name, monkeypatch):
    monkeypatch.setattr("firstwords.grounding.encoders.convolve", direct)  # Its zeros are exact.
    encoder = speech_encoder(name, 1.0).eval().requires_grad_(False)
    for number, layer in enumerate(encoder.layers[1:]):
        if layer.field == np.inf:
            continue
        torch.manual_seed(1)
        speech = torch.randn(2, 400, 40, requires_grad=True)
        packed = pack(Speech(speech.flatten(0, 1), np.array([400, 400])), encoder)
        values, owner = list(encoder.activations(packed, 2))[number]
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
        pooled = model.encoder(pack(gather(speech, model.device), model.encoder), len(speech))
        heard = grounded(model).respond(speech).layers
        apart = zip(*(np.split(a.frames, a.lengths.cumsum()[:-1]) for a in heard), strict=True)
        for frames, hidden, ours in zip(speech, apart, pooled, strict=True):
            layers, final = plain(model.encoder, torch.from_numpy(frames))
            np.testing.assert_allclose(ours, final, atol=1e-4)
            for mine, theirs in zip(hidden, layers, strict=True):
                np.testing.assert_allclose(mine, theirs, atol=1e-4)


@pytest.mark.parametrize("name", ENCODERS)
def test_an_embedding_is_of_unit_length_and_ignores_its_batch(name):
    model, speech = small_model(name), noise(30, 900)
    alone, together = embed_speech(model, speech[:1]), embed_speech(model, speech)
    np.testing.assert_allclose(alone[0], together[0], atol=1e-5)
    np.testing.assert_allclose(np.linalg.norm(together, axis=1), 1, atol=1e-5)


@pytest.mark.parametrize("taps", [3, 5, 11, 17])
@pytest.mark.parametrize(("bfloat16", "error"), [(False, 2e-6), (True, 2e-2)])
def test_tiled_convolution_and_its_gradients_equal_the_direct_ones(taps, bfloat16, error):
    torch.manual_seed(taps)
    inputs = [torch.randn(s, requires_grad=True) for s in [(96, 12), (7, taps, 12), (7,)]]
    keep = torch.rand(96, 1) > 0.2
    exact = direct(*(each.double() for each in inputs), keep)
    with torch.autocast("cpu", enabled=bfloat16):
        ours = convolve(*inputs, keep)
    assert ours.dtype == (torch.bfloat16 if bfloat16 else torch.float32)
    pull = torch.randn(96, 7) * ((exact > 0) == (ours > 0))  # Rounding may tip a ReLU.
    mine, theirs = ([y, *torch.autograd.grad((y * pull).sum(), inputs)] for y in (ours, exact))
    for a, b in zip(mine, theirs, strict=True):
        assert (a - b).norm() < error * b.norm()


@pytest.mark.parametrize("name", ENCODERS)
def test_a_batch_has_the_gradients_of_the_plain_network(name):
    encoder, speech = small_model(name).encoder, noise(37, 5, 200)
    plain = networks.recurrent if name == "rnn" else networks.convolutional
    packed = pack(gather(speech, torch.device("cpu")), encoder, few_shapes=True)
    alone = torch.stack([plain(encoder, torch.from_numpy(frames))[1] for frames in speech])
    ours, theirs = (
        torch.autograd.grad(pooled.square().sum(), list(encoder.parameters()))
        for pooled in (encoder(packed, 3), alone)
    )
    for a, b in zip(ours, theirs, strict=True):
        assert (a - b).norm() < 1e-4 * b.norm()


@pytest.mark.parametrize("rate", [0.1, 0.3])
def test_dropout_drops_at_its_rate_in_every_place_and_keeps_the_mean(rate):
    torch.manual_seed(0)
    dropout, ones = Dropout(rate), torch.ones(20_000, 4)
    dropped = dropout(ones)
    np.testing.assert_allclose((dropped == 0).float().mean(dim=0), rate, atol=0.01)
    np.testing.assert_allclose(dropped.mean(dim=0), 1, atol=0.02)
    np.testing.assert_allclose(dropped.T.corrcoef(), np.eye(4), atol=0.03)
    assert torch.equal(dropout.eval()(ones), ones)

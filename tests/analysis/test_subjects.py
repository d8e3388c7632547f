import json
from pathlib import Path

import numpy as np
import pytest
import torch
import transformers
from reference.planted import Sound

from firstwords.analysis.listeners import LOG_MEL, grounded
from firstwords.analysis.modules import module_listener, untrained_twin
from firstwords.analysis.subjects import from_module, subject, subjects
from firstwords.errors import InputError
from firstwords.grounding.encoders import speech_encoder
from firstwords.grounding.model import GroundedModel, embed_speech

SILENCE = np.zeros(32000, np.float32)
CLICK = np.float32(np.arange(32000) == 16000)


def hear(listener, *sounds):
    return listener.respond(listener.prepare([Sound(each, len(each) / 16000) for each in sounds]))


def assert_at_one_second(frames, seconds):
    assert abs(seconds[frames.argmax()] - 1) <= (seconds[1] - seconds[0]) / 2 + 1e-9


@pytest.mark.parametrize("name", ["cnn0", "cnn1", "rnn"])
def test_a_click_maps_back_to_its_time_in_every_layer_that_is_not_recurrent(name):
    model = GroundedModel(speech_encoder(name, 0.05), 3, 8)
    with torch.no_grad():  # Kernels are made symmetric, with their peak in the middle.
        for kernel in getattr(model.encoder, "kernels", None) or [
            model.encoder.convolution.weight.view(-1, 6, 40)
        ]:
            taps = kernel.shape[1]
            kernel[:] = 1 / (1 + (torch.arange(taps)[:, None] - (taps - 1) / 2).abs()) / 25
    layers = [*hear(LOG_MEL, CLICK).layers, *hear(grounded(model), CLICK).layers]
    for frames, seconds, _ in layers[: 2 if name == "rnn" else None]:
        assert_at_one_second(frames.sum(axis=1), seconds)


@pytest.mark.parametrize("name", ["flickr8k-cnn0", "flickr8k-rnn"])
def test_a_shipped_encoder_gives_its_own_embeddings_in_any_batch(name):
    from firstwords.grounding.saved import load

    noise = np.random.default_rng(0).normal(size=160000).astype(np.float32)
    model = subject(name)
    alone, together = hear(model.trained, noise[:8000]), hear(model.trained, noise, noise[:8000])
    features = model.trained.prepare([Sound(noise[:8000], 0.5)])
    np.testing.assert_allclose(
        alone.embeddings, embed_speech(load(name)[0].trained, features), atol=1e-5
    )
    np.testing.assert_allclose(alone.embeddings[0], together.embeddings[1], atol=1e-5)
    assert model.trained.fingerprint != model.untrained.fingerprint


@pytest.fixture
def tiny(tmp_path):
    """Saves a very small network of a family, whose transformer mixes nothing over time."""

    def save(family, **settings):
        config = transformers.AutoConfig.for_model(family, **settings)
        torch.manual_seed(5)
        model = transformers.AutoModel.from_config(config)
        for name, weight in model.named_parameters():
            if "out_proj" in name or "original0" in name:
                weight.data.zero_()
        model.save_pretrained(tmp_path / family)
        whisper = family == "whisper"
        kind = (
            transformers.WhisperFeatureExtractor
            if whisper
            else transformers.Wav2Vec2FeatureExtractor
        )
        kind(do_normalize=False).save_pretrained(tmp_path / family)
        return str(tmp_path / family)

    return save


WAV2VEC2 = {
    "hidden_size": 16,
    "num_hidden_layers": 2,
    "num_attention_heads": 2,
    "intermediate_size": 16,
}
WAV2VEC2 |= {"conv_dim": [8] * 7, "feat_extract_norm": "layer"}
WHISPER = {
    "d_model": 12,
    "encoder_layers": 2,
    "decoder_layers": 1,
    "encoder_ffn_dim": 8,
    "decoder_ffn_dim": 8,
}


@pytest.mark.parametrize(
    ("family", "settings"), [("wav2vec2", WAV2VEC2), ("hubert", WAV2VEC2), ("whisper", WHISPER)]
)
def test_a_click_maps_back_to_its_time_in_a_transformer(family, settings, tiny):
    model = subject(tiny(family, **settings))
    floor = 1e-3 * np.random.default_rng(0).normal(size=32000).astype(np.float32)
    quiet, loud = (hear(model.trained, floor + 0.1 * each).layers for each in (SILENCE, CLICK))
    assert len(loud) == 3
    for before, (frames, seconds, _) in zip(quiet, loud, strict=True):
        moved = seconds[abs(frames - before.frames).max(axis=1) > 1e-6]
        assert abs(moved.mean() - 1) <= 0.01
        assert 1.95 < seconds[-1] < 2
    assert hear(model.untrained, SILENCE[:100]).layers[0].lengths.tolist() == [1]


def test_a_folder_saved_by_transformers_5_is_the_same_model(tiny):
    folder = Path(tiny("wav2vec2", **WAV2VEC2))
    before = subject(str(folder))
    settings = json.loads((folder / "preprocessor_config.json").read_text())
    (folder / "preprocessor_config.json").unlink()
    nested = {"feature_extractor": settings, "processor_class": "Wav2Vec2Processor"}
    (folder / "processor_config.json").write_text(json.dumps(nested))
    assert subject(str(folder)).trained.fingerprint == before.trained.fingerprint


def test_a_folder_with_damaged_weights_is_one_line(tiny):
    folder = Path(tiny("wav2vec2", **WAV2VEC2))
    (folder / "model.safetensors").write_bytes(b"cut short")
    with pytest.raises(InputError, match="save the model there again"):
        subject(str(folder))


def test_a_named_model_loads_the_same_each_time_and_its_twin_differs():
    first, second = (subject("facebook/wav2vec2-base-960h") for _ in range(2))
    assert first.name == "wav2vec2-base-960h"
    assert first.trained.fingerprint == second.trained.fingerprint != first.untrained.fingerprint
    assert first.untrained.fingerprint == second.untrained.fingerprint
    assert [layer.frames.shape for layer in hear(first.trained, CLICK).layers] == [(99, 768)] * 13


MINE = """
import torch
from {helper} import GAIN

class Mine(torch.nn.Module):
    def __init__(self):
        super().__init__()
        self.filters = torch.nn.Conv1d(1, 4, 320, 160)

    def forward(self, samples):
        frames = GAIN * self.filters(samples[None]).T
        return {{"filters": (frames, 0.01 + 0.01 * torch.arange(len(frames)))}}

model = Mine()
"""


def test_a_users_file_is_loaded_and_a_change_in_what_it_imports_is_noticed(tmp_path, monkeypatch):
    (tmp_path / "my_settings.py").write_text("GAIN = 1")
    (file := tmp_path / "mine.py").write_text(MINE.format(helper="my_settings"))
    first, again, by_class = subject(str(file)), subject(str(file)), subject(f"{file}:Mine", seed=1)
    assert first.trained.fingerprint == again.trained.fingerprint
    assert by_class.trained.fingerprint != by_class.untrained.fingerprint
    assert hear(first.trained, CLICK, CLICK[:800]).layers[0].lengths.tolist() == [199, 4]
    monkeypatch.setattr("my_settings.GAIN", 2)
    assert subject(str(file)).trained.fingerprint != first.trained.fingerprint
    assert [each.name for each in subjects([str(file), "none", f"{file}:Mine"])] == [
        "mine",
        "mine (2)",
    ]


class Remembering(torch.nn.Module):
    """It makes a tensor at its first call and keeps it, as tables of positions do."""

    def __init__(self):
        super().__init__()
        self.filters, self.window = torch.nn.Conv1d(1, 4, 320, 160), None
        self.largest = self.filters.weight.max()  # computed from weights, as by weight_norm

    def forward(self, samples):
        self.window = torch.ones(4) if self.window is None else self.window
        frames = self.window * self.filters(samples[None]).T
        return [(frames, 0.01 * torch.arange(len(frames)))]


def test_a_users_module_is_left_as_it_was_and_can_be_trained():
    module = Remembering()
    model = from_module("mine", module)
    before = hear(model.trained, CLICK).layers[0].frames
    assert (module.training, module.window, module.filters.weight.is_cpu) == (True, None, True)
    module(torch.tensor(CLICK))[0][0].sum().backward()
    torch.optim.SGD(module.parameters(), lr=1).step()
    assert not np.allclose(module(torch.tensor(CLICK))[0][0].detach(), before)
    np.testing.assert_array_equal(hear(model.trained, CLICK).layers[0].frames, before)


def test_so_is_one_of_our_encoders():
    model = GroundedModel(speech_encoder("cnn0", 0.05), 3, 8)
    hear(grounded(model), CLICK)
    assert (model.training, model.device.type) == (True, "cpu")


def test_a_twin_keeps_nothing_that_was_learned():
    module = torch.nn.ModuleDict({"a": torch.nn.Linear(9, 9), "b": torch.nn.BatchNorm1d(9)})
    module.bare = torch.nn.Parameter(torch.zeros(20))
    for value in module.state_dict().values():
        value.copy_(torch.arange(5, 5 + value.numel()).view_as(value))
    before = {name: value.clone() for name, value in module.state_dict().items()}
    for name, value in untrained_twin(module, 0).state_dict().items():
        assert value.isfinite().all()
        assert not value.equal(before[name]), name
        assert module.state_dict()[name].equal(before[name])


FRAMES, SECONDS = torch.ones(5, 3), torch.arange(5) / 10


@pytest.mark.parametrize(
    ("output", "message"),
    [
        (FRAMES, "must give a pair"),
        ([], "gave none"),
        ([(FRAMES.T, SECONDS)], r"not \(3, 5\) and \(5,\)"),
        ([(FRAMES, SECONDS), (FRAMES / 0, SECONDS)], "layer 2 gives values that are not finite"),
        ([(FRAMES, 1000 * SECONDS)], "rising times in seconds"),
        ([(FRAMES, SECONDS.flip(0))], "rising times in seconds"),
    ],
)
def test_a_module_that_breaks_the_contract_is_told_how(output, message):
    module = torch.nn.Identity()
    module.forward = lambda samples: output
    with pytest.raises(InputError, match=message):
        module_listener(module)


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("flickr8k-cnn", "does not exist: give OWNER/NAME"),
        ("./no/such", "does not exist"),
        ("missing.py:model", "missing.py does not exist"),
        ("empty.py", "must define 'model'"),
        ("text", "is a bert model"),
        ("half", "lacks preprocessor_config.json"),
        ("none", "nothing to analyse"),
    ],
)
def test_a_model_that_cannot_be_had_is_one_line(name, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "empty.py").touch()
    for folder in ("text", "half"):
        transformers.BertConfig().save_pretrained(folder)
    (tmp_path / "text" / "preprocessor_config.json").touch()
    with pytest.raises(InputError, match=message):
        subjects([name])

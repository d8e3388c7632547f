"""Speech models from huggingface.co: the wav2vec 2.0 family, and Whisper's encoder."""

import math
from typing import Any

import numpy as np
from torch import Tensor, nn

from firstwords.analysis.listeners import Listener
from firstwords.analysis.modules import module_listener, seeded
from firstwords.corpora.flite import SAMPLE_RATE
from firstwords.errors import require
from firstwords.fingerprints import source_digest
from firstwords.hub import loading

_SOURCE = source_digest(__name__)
# The weight that fills masked frames serves training alone, and many files lack it.
_NO_MASKS = {"mask_time_prob": 0, "mask_feature_prob": 0}
FAMILIES = (
    "wav2vec2",
    "wav2vec2-conformer",
    "hubert",
    "wavlm",
    "data2vec-audio",
    "unispeech",
    "unispeech-sat",
    "whisper",
)


class _HiddenStates(nn.Module):
    """What enters the first transformer block, and what leaves each, with the frames' times."""

    def __init__(self, model: Any, extractor: Any) -> None:
        super().__init__()
        self.extractor, config = extractor, model.config
        if config.model_type == "whisper":  # Its windows are centred, and its stride is 2.
            self.model, self.hop, self.field = model.encoder, 2 * extractor.hop_length, 1
        else:  # Its convolutions have no padding.
            hops = np.cumprod([1, *config.conv_stride])
            self.model, self.hop = model, int(hops[-1])
            self.field = 1 + int(hops[:-1] @ (np.array(config.conv_kernel) - 1))

    def forward(self, samples: Tensor) -> list[tuple[Tensor, np.ndarray]]:
        sound = np.pad(samples.cpu().numpy(), (0, max(0, self.field - len(samples))))
        heard = self.extractor(sound, sampling_rate=SAMPLE_RATE, return_tensors="pt")
        features = heard[self.model.main_input_name].to(samples.device)
        states = self.model(features, output_hidden_states=True).hidden_states
        count = math.ceil((len(sound) - self.field + 1) / self.hop)  # Whisper pads to 30 s.
        seconds = (np.arange(count) * self.hop + (self.field - 1) / 2) / SAMPLE_RATE
        return [(state[0, :count], seconds) for state in states]


def pretrained(name: str, seed: int) -> tuple[Listener, Listener]:
    """A model by its name or folder, and the same network with the weights that it starts from."""
    from transformers import AutoConfig, AutoFeatureExtractor, AutoModel

    safe = {"trust_remote_code": False}
    with loading("the model", name):
        family = AutoConfig.from_pretrained(name, **safe).model_type
        require(
            family in FAMILIES, f"{name} is a {family} model: give one of {', '.join(FAMILIES)}"
        )
        extractor = AutoFeatureExtractor.from_pretrained(name, **safe)
        trained, report = AutoModel.from_pretrained(
            name, **safe, **_NO_MASKS, output_loading_info=True
        )
    require(not report["missing_keys"], f"{name} lacks some of its weights: give a whole model")
    require(extractor.sampling_rate == SAMPLE_RATE, f"{name} does not take speech at 16 kHz")
    with seeded(seed):
        untrained = AutoModel.from_config(trained.config)
    settings = trained.config.to_dict() | {"_name_or_path": "", "transformers_version": ""}
    identity = [_SOURCE, settings, extractor.to_json_string()]
    after, before = (_HiddenStates(model.float(), extractor) for model in (trained, untrained))
    return module_listener(after, identity), module_listener(before, identity)

"""Log-mel spectrograms: what the speech encoders hear."""

import functools
from collections.abc import Iterable, Sequence

import numpy as np
import torch
from torchaudio.transforms import AmplitudeToDB, MelSpectrogram

from firstwords.corpora.flite import SAMPLE_RATE
from firstwords.corpora.synthesis import Line, shards, speech
from firstwords.mapped import stored_rows
from firstwords.store import Arrays, Stored

BANDS = 40
WINDOW = 400  # samples: 25 ms
HOP = 160  # samples: 10 ms
FRAME_SECONDS = HOP / SAMPLE_RATE


@functools.cache
def _transform() -> torch.nn.Module:
    mel = MelSpectrogram(
        SAMPLE_RATE,
        n_fft=WINDOW,
        hop_length=HOP,
        n_mels=BANDS,
        pad_mode="constant",
        norm="slaney",
        mel_scale="slaney",
    )
    return torch.nn.Sequential(mel, AmplitudeToDB(top_db=80))


def log_mel(samples: np.ndarray) -> np.ndarray:
    """Mel-band energies in decibels, (frames, 40), of 16 kHz samples between -1 and 1.

    Frame t is centred on t × 10 ms. The floor lies 80 dB below the utterance's peak.

    >>> log_mel(np.zeros(16000)).shape
    (101, 40)
    """
    decibels: np.ndarray = _transform()(torch.tensor(samples, dtype=torch.float32)).numpy()
    return decibels.T


def normalise[Decibels: (np.ndarray, torch.Tensor)](decibels: Decibels) -> Decibels:
    """Take away each band's mean over the utterance. Doing so twice changes nothing more."""
    return decibels - decibels.mean(0)


def packed_features(sounds: Iterable[np.ndarray]) -> Arrays:
    """The sounds' log-mel frames end to end, as `rows`, with the `lengths` of each."""
    features = [log_mel(samples).astype(np.float16) for samples in sounds]
    frames = np.ascontiguousarray(np.concatenate(features))
    return {"rows": frames, "lengths": np.array([len(each) for each in features])}


@Stored
def _speech_features(lines: Sequence[Line]) -> Arrays:
    shard = speech(lines)
    return packed_features(np.split(shard["samples"] / 2**15, np.cumsum(shard["lengths"])[:-1]))


def speech_features(lines: Sequence[Line]) -> Sequence[np.ndarray]:
    """Speak each line and give its log-mel frames, which stay in the store."""
    return stored_rows(_speech_features, shards(lines), "speaking")

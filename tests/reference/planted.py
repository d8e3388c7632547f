"""Corpora whose sound is an array, and listeners whose frames are known."""

import itertools
from dataclasses import dataclass

import numpy as np
import pandas as pd
import soundfile
from praatio import textgrid

from firstwords.analysis.listeners import Activity, Listener, Response
from firstwords.corpora.aligned import UNITS, AlignedSpeech
from firstwords.fingerprints import digest


@dataclass(frozen=True)
class Sound:
    """A clip that is given as an array."""

    array: np.ndarray
    seconds: float

    def samples(self):
        return self.array


def planted(strength, utterances=40, *, late=0.0, seed=0):
    """Frames of noise, 100 a second. Node 0 jumps at each boundary, and node 1 + k is on in type k.

    All three units have the same tokens. Their labels come `late`.
    """
    rng, clips, rows = np.random.default_rng(seed), [], []
    for utterance in range(utterances):
        edges = np.cumsum(rng.integers(12, 30, 12))
        frames = rng.random((edges[-1] + 20, 8)).astype(np.float32)
        for start, end in itertools.pairwise(edges):
            kind = rng.integers(4)
            frames[start : start + 6, 0] += 10 * strength * 0.6 ** np.arange(6)
            frames[start:end, 1 + kind] += strength
            rows += [
                (utterance, u, f"t{kind}", start / 100 + late, end / 100 + late) for u in UNITS
            ]
        clips.append(Sound(frames, (len(frames) - 1) / 100))
    tokens = pd.DataFrame(rows, columns=["utterance", "unit", "label", "start", "end"])
    return AlignedSpeech("planted", "", clips, [f"s{n}" for n in range(utterances)], tokens)


def mirror(*hops, gain=1.0, heard=None):
    """A listener for `planted`, with a layer that keeps every so many frames for each hop."""

    def layer(sounds, hop):
        kept = [np.arange(0, len(frames), hop) for frames in sounds]
        frames = np.concatenate([frames[rows] for frames, rows in zip(sounds, kept, strict=True)])
        return Activity(
            frames * np.float32(gain), np.concatenate(kept) / 100, np.array([*map(len, kept)])
        )

    def respond(sounds):
        if heard is not None:
            heard.extend(sounds)
        return Response([layer(sounds, hop) for hop in hops])

    return Listener(respond, digest([hops, gain]))


def write_recording(file, samples, tiers, *, rate=16000, **options):
    """Write audio, and beside it a TextGrid of `{tier: [(start, end, label)]}`."""
    file.parent.mkdir(parents=True, exist_ok=True)
    soundfile.write(file, samples, rate, **options)
    grid = textgrid.Textgrid()
    for name, entries in tiers.items():
        end = max(len(samples) / rate, entries[-1][1])
        grid.addTier(textgrid.IntervalTier(name, entries, 0, end), reportingMode="silence")
    grid.save(str(file.with_suffix(".TextGrid")), "long_textgrid", True, reportingMode="silence")


def write_corpus(folder, speech):
    """Write a corpus as a user would have it: words and phones, and no syllables."""
    for number, tokens in speech.tokens.groupby("utterance"):
        tiers = {
            f"{unit}s": own[["start", "end", "label"]].to_numpy().tolist()
            for unit, own in tokens.query("unit != 'syllable'").groupby("unit")
        }
        write_recording(folder / f"{number:03}.wav", speech.clips[number].samples(), tiers)

"""A corpus as the models hear it: its parts, its shards, and the tokens that are averaged."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from firstwords.corpora.aligned import AlignedSpeech
from firstwords.corpora.audio import Clip
from firstwords.errors import require
from firstwords.fingerprints import digest

SHARD = 1200  # seconds of sound
LEAST, MOST = 10, 200  # Means are kept for the types with so many tokens, and for so many of each.
PARTS = ("fit", "test", "tune", "fit", "test")  # Sentences are dealt to these in turn.


@dataclass(frozen=True, eq=False)
class Shard:
    """Some utterances. Of their tokens, those marked `kept` have their means taken."""

    utterances: np.ndarray
    clips: Sequence[Clip]
    tokens: pd.DataFrame  # Its `utterance` counts within the shard.

    @functools.cached_property
    def fingerprint(self) -> str:
        columns = [self.tokens[name].to_numpy() for name in ("utterance", "start", "end", "kept")]
        return digest([self.clips, columns, self.tokens["unit"].tolist()])


@dataclass(frozen=True, eq=False)
class Script:
    """A corpus as it is played to every model: in shards, each of one part."""

    speech: AlignedSpeech
    tokens: pd.DataFrame  # the tokens whose means are kept, in the shards' order
    shards: dict[str, list[Shard]]

    @functools.cached_property
    def fingerprint(self) -> str:
        return digest([(part, s.utterances, s) for part in self.shards for s in self.shards[part]])

    def utterances(self, part: str) -> np.ndarray:
        """The utterances of `fit`, `tune` or `test`."""
        return np.concatenate([shard.utterances for shard in self.shards[part]])


def script(speech: AlignedSpeech, *, least: int = LEAST, most: int = MOST) -> Script:
    """Deal a corpus's sentences to the parts, and choose the tokens whose means are kept.

    These are enough for any analysis of types with `least` tokens that takes `most` of each.
    Between `LEAST` and `MOST`, the two change nothing, and so the models need not listen again.
    """
    rng, count = np.random.default_rng(0), speech.sentences.max() + 1
    require(count >= 3, f"{speech.name} has {count} distinct sentences: at least 3 are needed")
    part_of = np.array(PARTS)[rng.permutation(count)[speech.sentences] % len(PARTS)]
    types = speech.tokens.sample(frac=1, random_state=rng).groupby(["unit", "label"])
    often = types["start"].transform("size") >= min(least, LEAST)
    tokens = speech.tokens.assign(kept=often & (types.cumcount() < max(most, MOST)))
    seconds, shards, kept = np.array([clip.seconds for clip in speech.clips]), {}, []
    for part in ("fit", "tune", "test"):
        members, shards[part] = np.flatnonzero(part_of == part), list[Shard]()
        for utterances in runs(members, seconds[members], SHARD):
            own = tokens[tokens["utterance"].isin(utterances)]
            local = own.assign(utterance=np.searchsorted(utterances, own["utterance"]))
            shards[part].append(Shard(utterances, [speech.clips[i] for i in utterances], local))
            kept.append(own[own["kept"]].drop(columns="kept"))
    return Script(speech, pd.concat(kept, ignore_index=True), shards)


def runs(items: np.ndarray, sizes: np.ndarray, limit: float) -> list[np.ndarray]:
    """Cut items into runs whose sizes add up to about the limit."""
    return np.split(items, np.flatnonzero(np.diff((sizes.cumsum() - sizes) // limit)) + 1)

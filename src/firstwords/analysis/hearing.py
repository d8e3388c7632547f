"""What a model made of a corpus, read back from the store a layer at a time."""

import functools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from sklearn.preprocessing import normalize

from firstwords.analysis.listeners import Listener
from firstwords.analysis.passes import CURVES, heard, regression
from firstwords.analysis.scripts import Script, Shard
from firstwords.progress import track
from firstwords.store import Arrays


class Curves(NamedTuple):
    """One layer's curves for some utterances, which lie end to end."""

    values: dict[str, np.ndarray]
    seconds: np.ndarray
    lengths: np.ndarray


@dataclass(frozen=True, eq=False)
class Hearing:
    """What a listener makes of a script. Nothing is computed until it is asked for."""

    listener: Listener
    script: Script
    fitted_on: str = "fit"  # the part that the regression is fitted on

    @property
    def fingerprint(self) -> object:
        return [self.listener, self.script, self.fitted_on]

    @functools.cached_property
    def _weights(self) -> Arrays:
        return regression(self.listener, self.script.shards[self.fitted_on])

    @property
    def layers(self) -> list[int]:
        """The layers' numbers. Only the log-mel input has a layer 0."""
        return sorted(map(int, self._weights))

    @property
    def nodes(self) -> int:
        """The size of the widest layer."""
        return max(map(len, self._weights.values()))

    def _read(self, parts: Sequence[str], *names: str) -> Iterator[tuple[Shard, Arrays]]:
        shards = [(part, shard) for part in parts for shard in self.script.shards[part]]
        for part, shard in track(shards, "listening"):
            weights = None if part == "fit" else self._weights
            yield shard, heard.some(names, self.listener, shard, weights)

    def complete(self) -> None:
        """Listen to whatever has not been heard yet."""
        for _ in self._read(list(self.script.shards)):
            pass

    def token_means(self, layer: int, rows: np.ndarray) -> np.ndarray:
        """The mean activations, (rows, nodes), of some of the script's tokens in rising order."""
        found, first = [], 0
        for _, arrays in self._read(list(self.script.shards), f"means/{layer}"):
            (means,) = arrays.values()
            found.append(means[rows[(first <= rows) & (rows < first + len(means))] - first])
            first += len(means)
        return np.concatenate(found)

    def curves(self, layer: int, part: str) -> Curves:
        """A layer's curves for the utterances of `tune` or `test`."""
        names = [f"{name}/{layer}" for name in ("curves", "seconds", "lengths")]
        read = [[arrays[name] for name in names] for _, arrays in self._read([part], *names)]
        values, seconds, lengths = map(np.concatenate, zip(*read, strict=True))
        return Curves(dict(zip(CURVES, values.T, strict=True)), seconds, lengths)

    def embeddings(self) -> np.ndarray:
        """A unit vector for each utterance.

        For a model that gives none, it is the mean and SD of each node of the top layer, all
        standardised over the corpus.
        """
        read = list(self._read(list(self.script.shards), "embeddings", "pooled"))
        order = np.argsort(np.concatenate([shard.utterances for shard, _ in read]))
        vectors = np.concatenate([arrays["embeddings"] for _, arrays in read])[order]
        if not read[0][1]["pooled"]:
            return vectors
        # What is constant but for rounding, such as a log-mel band's mean, must not be blown up.
        size = np.tile(vectors[:, vectors.shape[1] // 2 :].mean(axis=0), 2)
        sd = vectors.std(axis=0, dtype=float)
        scaled = (vectors - vectors.mean(axis=0)) / np.where(sd > 1e-3 * size, sd, np.inf)
        return normalize(scaled).astype(np.float32)

"""Three ways to find words in sound: by peaks, by a segmenter on units, and by both."""

import functools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from firstwords.analysis.boundaries import SCORES
from firstwords.analysis.curves import peaks
from firstwords.analysis.dynamics import thresholds
from firstwords.analysis.timeline import Times
from firstwords.joining import cues
from firstwords.joining.cues import Cue, Place
from firstwords.joining.earning import LEARNERS
from firstwords.joining.layers import Heard
from firstwords.joining.scoring import Answers
from firstwords.joining.strings import Strings, phonemes
from firstwords.joining.units import quantise
from firstwords.parallel import in_parallel
from firstwords.segmentation.chains import segment

BLOCK_COST = 4  # A block sweep takes about as long as so many one-site sweeps.


@dataclass(frozen=True)
class Finder:
    """A method's settings. With `cues` and no `units`, it picks peaks above the `threshold`."""

    cues: tuple[Cue, ...] = ()
    threshold: float = 0.2
    units: Place | str = ""  # the layer that is quantised, or "phonemes" for the true ones
    kinds: int = 64
    patience: float = 0.025
    model: str = "unigram"
    sampler: str = "site"
    weight: float = 1.0  # of the cues' evidence
    bias: float = 0.0  # added to the log odds of every boundary

    def __str__(self) -> str:
        told = [f"{form} of {encoder} layer {n}" for (encoder, n), form in self.cues]
        if not self.units:
            return f"{' + '.join(told)}, above {self.threshold:g}"
        if isinstance(self.units, tuple):
            encoder, n = self.units
            told = [
                f"{self.kinds} units of {encoder} layer {n}, patience {self.patience:g} s",
                *told,
            ]
        weight = f", weight {self.weight:g}" * bool(self.cues)
        bias = f", bias {self.bias:g}" * (self.sampler == "site")
        return "; ".join([*told, f"{self.model}, {self.sampler} sampler{weight}{bias}"])


class Search:
    """Some speech with the layers that heard it, on which finders are run and tuned."""

    def __init__(self, answers: Answers, layers: Mapping[Place, Heard], sweeps: int) -> None:
        self.answers, self.layers, self.sweeps = answers, layers, sweeps
        self.curve = functools.lru_cache(4)(functools.partial(cues.curve, layers))
        self.picker = functools.cache(self._picker)
        self.strings = functools.lru_cache(8)(self._strings)
        self._merit = functools.cache(lambda one, seed: answers.boundary_f(self.find(one, seed)))

    def _strings(self, units: Place | str, kinds: int, patience: float, seed: int) -> Strings:
        if isinstance(units, str):
            return phonemes(self.answers.speech)
        return quantise(self.layers[units], kinds, patience, seed)

    def _picker(self, chosen: tuple[Cue, ...]) -> tuple[float, Finder]:
        """The best boundary F of some cues' peaks over Part I's thresholds, and its finder."""
        levels = thresholds()
        counts = self.answers.boundaries.sweep(*peaks(self.curve(chosen)), levels)
        f = SCORES["f"](counts.sum(axis=1))
        return f.max(), Finder(chosen, float(levels[f.argmax()]))

    def find(self, finder: Finder, seed: int) -> Times:
        """The word boundaries. A segmenter's are those that its cold chain mostly holds."""
        if not finder.units:
            summits, prominence = peaks(self.curve(finder.cues))
            return summits.where(prominence >= finder.threshold)
        strings = self.strings(finder.units, finder.kinds, finder.patience, seed)
        odds = np.full(len(strings.end), finder.bias, float)
        if finder.cues:
            odds += finder.weight * cues.evidence(self.curve(finder.cues), strings)
        by_site = finder.sampler == "site"
        chain = segment(
            strings.corpus,
            LEARNERS[finder.model],
            sampler=finder.sampler,
            sweeps=self.sweeps if by_site else -(-self.sweeps // BLOCK_COST),
            seed=seed,
            evidence=odds if by_site else None,
        )
        return strings.boundaries(chain.probabilities > 0.5)

    def best(self, finders: Sequence[Finder], seed: int) -> Finder:
        """The one with the highest boundary F; of equals, the first."""
        calls = [(one, seed) for one in finders]
        merits = list(in_parallel(self._merit, calls, "tuning", threads=True, here=True))
        return finders[int(np.argmax(merits))]

    def tune(self, finder: Finder, options: Mapping[str, Sequence[Any]], seed: int) -> Finder:
        """Go twice through the settings, and keep the best of each with the others held fixed."""
        for name, values in [*options.items()] * 2:
            finder = self.best([finder, *(replace(finder, **{name: v}) for v in values)], seed)
        return finder

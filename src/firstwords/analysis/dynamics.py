"""Whether the peaks of a layer's activity fall on the boundaries of phones, syllables and words."""

import functools
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from firstwords import intervals
from firstwords.analysis import boundaries
from firstwords.analysis.boundaries import SCORES, TOLERANCE, Reference
from firstwords.analysis.curves import Trace, peaks, trace
from firstwords.analysis.hearing import Hearing
from firstwords.analysis.listeners import Listener
from firstwords.analysis.scripts import Script
from firstwords.analysis.timeline import Times, true_boundaries
from firstwords.errors import choose, require
from firstwords.store import Arrays, Stored

UNSUPERVISED = ("magnitude", "entropy")
HIGHEST = 6.0
AUTHORS_HIGHEST = 2.5  # Their top threshold leaves shallow layers more peaks than there are words.
CRITERIA = ("r_value", "f")
Row = dict[str, Any]


def thresholds(highest: float = HIGHEST) -> np.ndarray:
    """Hundredths from 0.02, and then tenths: up to 2.5, the authors' 33."""
    return np.append(np.arange(2, 10) / 100, np.arange(1, round(10 * highest) + 1) / 10)


class _Sweep(NamedTuple):
    """One curve's peaks as the boundaries of one unit."""

    grid: Times  # the moments at which it could have had a peak that is scored
    counts: np.ndarray  # (thresholds, utterances, 3)


@dataclass(frozen=True, eq=False)
class Dynamics:
    """Boundary detection on a script.

    The regression is fitted on one part, the threshold with the best `criterion` is chosen on
    another, and the third is scored.
    """

    script: Script
    criterion: str = "r_value"
    highest: float = HIGHEST  # the highest threshold that is tried
    seed: int = 0

    def __post_init__(self) -> None:
        require(0.1 <= self.highest <= 20, f"need 0.1 <= max_threshold <= 20, not {self.highest}")
        choose("criterion", self.criterion, CRITERIA)
        require(self.units, f"{self.script.speech.name} has too few boundaries inside utterances")

    @property
    def thresholds(self) -> np.ndarray:
        return thresholds(self.highest)

    @functools.cached_property
    def units(self) -> list[str]:
        """The units that have boundaries to tune on and to score."""
        parts = self._references("tune"), self._references("test")
        return [unit for unit in TOLERANCE if all(len(part[unit].true.owner) for part in parts)]

    def scores(self, listener: Listener) -> pd.DataFrame:
        """Each `measure` for each `layer`, `unit`, `curve` and `detector`.

        The detector `peaks` also has its `threshold`, and as `tuning` its criterion where that was
        chosen. `ceiling` is the best that the curve's frames allow. `random` and `periodic` pick
        as many of those frames in each utterance as `peaks` did. Those three have only F and the
        R-value.
        """
        return pd.DataFrame(_boundary_scores(self, Hearing(listener, self.script)))

    def chance(self) -> pd.DataFrame:
        """The scores of as many boundaries as there really are, at random, under every curve."""
        rng, truths = np.random.default_rng(self.seed), self._references("test")
        return pd.DataFrame(
            {"layer": 0, "unit": unit, "curve": curve, "detector": "peaks"} | row
            for unit in self.units
            for row in _measures(truths[unit].count(boundaries.anywhere(truths[unit], rng)))
            for curve in (*UNSUPERVISED, "regression")
        )

    def example(self, seconds: float = 1.8) -> int:
        """The utterance of the test part that is nearest to this length."""
        clips = self.script.speech.clips
        return int(
            min(self.script.utterances("test"), key=lambda n: abs(clips[n].seconds - seconds))
        )

    def traces(
        self, listener: Listener, utterance: int
    ) -> dict[tuple[int, str], tuple[np.ndarray, np.ndarray]]:
        """A test utterance's curves, as seconds and z-scores, by layer and name.

        A regression has the name of its unit.
        """
        place = self.script.utterances("test").tolist().index(utterance)
        hearing, found = Hearing(listener, self.script), {}
        for layer in hearing.layers:
            for name, (times, values) in _traces(hearing, layer, "test").items():
                own = times.owner == place
                found[layer, name] = times.seconds[own], values[own]
        return found

    def threshold_curves(self, listener: Listener, layer: int) -> pd.DataFrame:
        """The criterion on the test part at every threshold, in a layer or the nearest there is."""
        hearing = Hearing(listener, self.script)
        layer = _nearest_layer(hearing, layer)
        sweeps = self._sweeps(hearing, layer, "test")
        return pd.DataFrame(
            {"layer": layer, "unit": unit, "curve": curve, "threshold": threshold}
            | _scored(counts, SCORES[self.criterion])
            for (unit, curve), sweep in sweeps.items()
            for threshold, counts in zip(self.thresholds, sweep.counts, strict=True)
        )

    def leniency(self, listener: Listener, layer: int) -> pd.DataFrame:
        """F on the test part as our `scoring` gives way to the authors', one step after another.

        The model hears the test part again, to fit the regression there.
        """
        ours, theirs = (Hearing(listener, self.script, part) for part in ("fit", "test"))
        layer = _nearest_layer(ours, layer)
        tuning, scored = (self._sweeps(ours, layer, part) for part in ("tune", "test"))
        refitted, edged = (self._sweeps(theirs, layer, "test", edges=e) for e in (False, True))
        capped = replace(self, highest=AUTHORS_HIGHEST)._sweeps(theirs, layer, "test", edges=True)
        steps = {
            "ours": (tuning, scored, SCORES["f"]),
            "threshold tuned on the test part": (scored, scored, SCORES["f"]),
            "regression fitted there too": (refitted, refitted, SCORES["f"]),
            "edges as free hits": (edged, edged, SCORES["f"]),
            "their precision": (edged, edged, boundaries.authors_f),
            "their thresholds": (capped, capped, boundaries.authors_f),
        }
        return pd.DataFrame(
            {"layer": layer, "scoring": name, "unit": unit, "curve": curve}
            | _scored(sweep.counts[_best(tuned[unit, curve], f)[0]], f)
            for name, (tuned, tested, f) in steps.items()
            for (unit, curve), sweep in tested.items()
        )

    @functools.cached_property
    def _truths(self) -> dict[str, dict[str, Times]]:
        parts = {p: self.script.speech.only(self.script.utterances(p)) for p in ("tune", "test")}
        return {p: {u: true_boundaries(s.tokens, u) for u in TOLERANCE} for p, s in parts.items()}

    def _references(self, part: str, *, edges: bool = False) -> dict[str, Reference]:
        count = len(self.script.utterances(part))
        return {
            unit: boundaries.reference(true, count, TOLERANCE[unit], edges=edges)
            for unit, true in self._truths[part].items()
        }

    def _sweeps(
        self, hearing: Hearing, layer: int, part: str, *, edges: bool = False
    ) -> dict[tuple[str, str], _Sweep]:
        traces, truths = _traces(hearing, layer, part), self._references(part, edges=edges)
        found, sweeps = {name: peaks(each) for name, each in traces.items()}, {}
        for unit in self.units:
            for name in (*UNSUPERVISED, unit):
                grid, counts = traces[name].times, truths[unit].sweep(*found[name], self.thresholds)
                curve = "regression" if name == unit else name
                sweeps[unit, curve] = _Sweep(grid.where(truths[unit].inside(grid)), counts)
        return sweeps

    def _rows(self, hearing: Hearing, layer: int) -> Iterator[Row]:
        rng, truths = np.random.default_rng([self.seed, layer]), self._references("test")
        tuning = self._sweeps(hearing, layer, "tune")
        for (unit, curve), (grid, counts) in self._sweeps(hearing, layer, "test").items():
            best, score = _best(tuning[unit, curve], SCORES[self.criterion])
            truth, rate = truths[unit], counts[best, :, 1]
            detectors = {
                "peaks": counts[best],
                "ceiling": truth.count(boundaries.ceiling(grid, truth)),
                "random": truth.count(boundaries.at_random(grid, rate, rng)),
                "periodic": truth.count(boundaries.periodic(grid, rate)),
            }
            which = {"layer": layer, "unit": unit, "curve": curve}
            for name, tallies in detectors.items():
                rows = _measures(tallies, SCORES if name == "peaks" else CRITERIA)
                yield from (which | {"detector": name} | row for row in rows)
            for name, value in {"threshold": self.thresholds[best], "tuning": score}.items():
                yield which | {"detector": "peaks", "measure": name} | intervals.spread([value])


def _nearest_layer(hearing: Hearing, layer: int) -> int:
    return min(hearing.layers, key=lambda number: abs(number - layer))


def _traces(hearing: Hearing, layer: int, part: str) -> dict[str, Trace]:
    values, seconds, lengths = hearing.curves(layer, part)
    return {n: trace(v, seconds, lengths, rising=n in UNSUPERVISED) for n, v in values.items()}


def _best(sweep: _Sweep, score: Callable[[np.ndarray], np.ndarray]) -> tuple[int, float]:
    """The number of the threshold that scores best, and that score."""
    values = score(sweep.counts.sum(axis=1))
    return int(values.argmax()), float(values.max())


def _scored(counts: np.ndarray, score: Callable[[np.ndarray], np.ndarray]) -> intervals.Measurement:
    return intervals.wary(intervals.bootstrap(counts, score))


def _measures(counts: np.ndarray, names: Iterable[str] = SCORES) -> list[Row]:
    return [{"measure": name, **_scored(counts, SCORES[name])} for name in names]


@Stored
def _boundary_scores(dynamics: Dynamics, hearing: Hearing) -> Arrays:
    return intervals.columns([row for n in hearing.layers for row in dynamics._rows(hearing, n)])

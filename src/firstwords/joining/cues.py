"""An encoder's evidence for a boundary: curves over time, their peaks, and log odds at sites."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from firstwords.analysis.curves import Trace, peaks, standardise, trace
from firstwords.analysis.timeline import Times, nearest
from firstwords.joining.layers import Heard
from firstwords.joining.strings import Strings

Place = tuple[str, int]  # an encoder and one of its layers
# For each form of curve: what it is made of, whether its rise is taken, and its sign.
FORMS = {
    "rise of the magnitude": ("magnitude", True, 1),
    "rise of the entropy": ("entropy", True, 1),
    "low magnitude": ("magnitude", False, -1),
    "high entropy": ("entropy", False, 1),
}


class Cue(NamedTuple):
    """One curve of one layer."""

    place: Place
    form: str

    @property
    def in_part_one(self) -> bool:
        return FORMS[self.form][1]


def curve(layers: Mapping[Place, Heard], cues: Sequence[Cue]) -> Trace:
    """The z-scored sum of some curves, at the moments of the one that has most."""
    traces = []
    for place, form in cues:
        layer, (name, rising, sign) = layers[place], FORMS[form]
        traces.append(
            trace(sign * getattr(layer, name), layer.seconds, layer.lengths, rising=rising)
        )
    times = max((each.times for each in traces), key=lambda times: len(times.owner))
    total = np.sum([_at(each, times) for each in traces], axis=0)
    return Trace(times, standardise(total, times.owner))


def _at(curve: Trace, moments: Times) -> np.ndarray:
    return np.interp(moments.on_a_line, curve.times.on_a_line, curve.values)


def evidence(curve: Trace, strings: Strings) -> np.ndarray:
    """For the site after each unit: the curve's height there, plus that of a peak nearest to it.

    Both are in standard deviations, so the sum is about zero on average.
    """
    sites, (summits, prominence) = Times(strings.end, strings.owner), peaks(curve)
    marked = np.zeros(len(strings.end))
    np.maximum.at(marked, nearest(sites, summits), np.sqrt(prominence))
    return _at(curve, sites) + standardise(marked, np.zeros(len(marked), int))

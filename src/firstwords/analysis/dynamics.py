"""Whether the peaks of a layer's activity fall on the boundaries of phones, syllables and words."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from firstwords import intervals
from firstwords.analysis import curves
from firstwords.analysis.activations import activations, layers, nearest_frames
from firstwords.analysis.boundaries import SCORES, TOLERANCE, tally, true_boundaries
from firstwords.errors import choose, require
from firstwords.grounding.logmel import FRAME_SECONDS
from firstwords.grounding.model import GroundedModel
from firstwords.store import Arrays, Stored

THRESHOLDS = np.append(np.arange(2, 10) / 100, np.arange(1, 26) / 10)
CURVES = ("magnitude", "entropy", "regression")
Trace = tuple[np.ndarray, np.ndarray]  # seconds, and the z-scored curve


@dataclass(frozen=True)
class Aligned:
    """Utterances, each with its log-mel frames and the true boundaries of each unit."""

    speech: Sequence[np.ndarray]
    boundaries: Sequence[dict[str, np.ndarray]]

    def __getitem__(self, part: slice) -> "Aligned":
        return Aligned(self.speech[part], self.boundaries[part])


def aligned(speech: Sequence[np.ndarray], alignments: pd.DataFrame, utterances: int) -> Aligned:
    """The first `utterances` of a split, with their boundaries."""
    require(utterances >= 2, f"utterances must be at least 2, not {utterances}")
    return Aligned(speech[:utterances], true_boundaries(alignments, len(speech[:utterances])))


def halves(dev: Aligned) -> tuple[Aligned, Aligned]:
    """The development utterances that the regression is fitted on, and those for the threshold."""
    middle = len(dev.speech) // 2
    return dev[:middle], dev[middle:]


def fit_regression(model: GroundedModel | None, data: Aligned) -> dict[int, np.ndarray]:
    """For each layer, least-squares weights, (nodes, units), from a frame to the units' targets."""
    clocks = layers(model)
    gram = {n: np.zeros((layer.nodes + 1, layer.nodes + 1)) for n, layer in clocks.items()}
    moment = {n: np.zeros((layer.nodes + 1, len(TOLERANCE))) for n, layer in clocks.items()}
    heard = activations(model, data.speech)
    for frames, true, hidden in zip(data.speech, data.boundaries, heard, strict=True):
        times = np.arange(len(frames)) * FRAME_SECONDS
        targets = np.stack([curves.target(times, true[unit], unit) for unit in TOLERANCE], axis=1)
        for n, layer in clocks.items():
            x = np.column_stack(
                [hidden[n][nearest_frames(layer, len(frames))], np.ones(len(times))]
            )
            gram[n] += x.T @ x
            moment[n] += x.T @ targets
    # The intercept is dropped: z-scoring would take it away again.
    return {n: np.linalg.lstsq(gram[n], moment[n], rcond=1e-10)[0][:-1] for n in clocks}


def traces(
    model: GroundedModel | None, speech: Sequence[np.ndarray], weights: dict[int, np.ndarray]
) -> Iterator[dict[tuple[int, str], Trace]]:
    """Yield each utterance's curves, by layer and name. A regression has its unit's name."""
    clocks = layers(model)
    for hidden in activations(model, speech):
        result = {}
        for n, frames in hidden.items():
            times = clocks[n].seconds(np.arange(len(frames)))
            between = (times[:-1] + times[1:]) / 2
            for curve in (curves.magnitude, curves.entropy):
                result[n, curve.__name__] = between, curves.standardise(curves.rise(curve(frames)))
            for unit, fitted in zip(TOLERANCE, (frames @ weights[n]).T, strict=True):
                result[n, unit] = times, curves.standardise(fitted)
        yield result


def _tallies(
    model: GroundedModel | None, data: Aligned, weights: dict[int, np.ndarray]
) -> dict[tuple[int, str, str], np.ndarray]:
    found, strengths = defaultdict(list), defaultdict(list)
    for utterance in traces(model, data.speech, weights):
        for which, (times, curve) in utterance.items():
            frames, prominences = curves.peaks(curve)
            found[which].append(times[frames])
            strengths[which].append(prominences)
    tallies = {}
    for unit, tolerance in TOLERANCE.items():
        true = [boundaries[unit] for boundaries in data.boundaries]
        for n in weights:
            for name in CURVES:
                which = n, unit if name == "regression" else name
                counts = tally(found[which], strengths[which], true, tolerance, THRESHOLDS)
                tallies[n, unit, name] = counts
    return tallies


@Stored
def _boundary_scores(
    model: GroundedModel | None, dev: Aligned, test: Aligned, criterion: str
) -> Arrays:
    fitting, tuning = halves(dev)
    weights = fit_regression(model, fitting)
    tuned, tested = _tallies(model, tuning, weights), _tallies(model, test, weights)
    rows = []
    for (n, unit, curve), counts in tuned.items():
        best = SCORES[criterion](counts.sum(axis=1)).argmax()
        which = {"layer": n, "unit": unit, "curve": curve}
        rows += [which | row for row in _scores(tested[n, unit, curve][best])]
    return intervals.columns(rows)


def _scores(counts: np.ndarray) -> list[dict[str, object]]:
    return [{"measure": name, **intervals.bootstrap(counts, f)} for name, f in SCORES.items()]


def boundary_scores(
    model: GroundedModel | None, dev: Aligned, test: Aligned, *, criterion: str = "r_value"
) -> pd.DataFrame:
    """Precision, recall, F and R-value on `test`, for each layer, unit and curve.

    The regression is fitted on one half of `dev`, and the threshold with the best `criterion` is
    chosen on the other. With no model, the curves are those of the log-mel input.
    """
    choose("criterion", criterion, ("r_value", "f"))
    return pd.DataFrame(_boundary_scores(model, dev, test, criterion))


def baselines(dev: Aligned, test: Aligned, *, criterion: str, seed: int) -> pd.DataFrame:
    """The scores of the log-mel input, and by chance: the true number of boundaries, at random."""
    rng, rows = np.random.default_rng(seed), []
    for unit, tolerance in TOLERANCE.items():
        true = [boundaries[unit] for boundaries in test.boundaries]
        found = [np.sort(rng.uniform(times[0], times[-1], len(times) - 2)) for times in true]
        counts = tally(found, [np.ones(len(t)) for t in found], true, tolerance, np.zeros(1))[0]
        rows += [{"unit": unit, "curve": c} | row for c in CURVES for row in _scores(counts)]
    heard = boundary_scores(None, dev, test, criterion=criterion).assign(model="input")
    return pd.concat([heard, pd.DataFrame(rows).assign(layer=0, model="chance")], ignore_index=True)

"""The analyses as a competent plain script: activations in memory, NumPy and scikit-learn.

It has our own fast encoder, and is spared the intervals, the maps and the blind detectors.
"""

import numpy as np
import pandas as pd
import torch
from scipy.ndimage import gaussian_filter1d
from scipy.signal import find_peaks
from scipy.special import entr
from scipy.stats import t as student
from sklearn.cluster import KMeans
from sklearn.linear_model import LinearRegression
from sklearn.metrics import recall_score
from sklearn.metrics.pairwise import cosine_similarity
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from firstwords.analysis.battery import ABX_TOKENS, Probes
from firstwords.analysis.boundaries import SCORES, TOLERANCE
from firstwords.analysis.dynamics import Dynamics
from firstwords.analysis.patterns import RUNS, assign
from firstwords.analysis.reductions import TARGET_WIDTH
from firstwords.analysis.selectivity import Selectivity
from firstwords.grounding.batches import pack
from firstwords.grounding.encoders import Layer
from firstwords.grounding.logmel import log_mel
from firstwords.grounding.model import BATCH, GroundedModel

Results = dict[tuple[object, ...], float]


def battery(model: GroundedModel, selectivity: Selectivity, dynamics: Dynamics) -> Results:
    """The values by layer, unit, (curve,) and measure. The two studies only lend their settings."""
    script, results = selectivity.script, {}
    features = [np.float16(log_mel(clip.samples())) for clip in script.speech.clips]
    chosen = script.tokens.iloc[selectivity.tokens["row"]]
    spans = np.ceil(chosen[["start", "end"]].to_numpy() * 100 - 1e-4).astype(int)
    edges = script.speech.tokens.groupby(["unit", "utterance"])[["start", "end"]]
    true = {key: np.unique(rows.to_numpy().round(6)) for key, rows in edges}
    for number, heard in enumerate(_activations(model, features), start=1):
        layer = model.encoder.layers[number]
        repeated = [x[_nearest(layer, len(f))] for x, f in zip(heard, features, strict=True)]
        means = np.array(
            [
                repeated[utterance][first : max(stop, first + 1)].mean(axis=0)
                for utterance, (first, stop) in zip(chosen["utterance"], spans, strict=True)
            ]
        )
        for unit, own in selectivity.tokens.groupby("unit"):
            found = _selectivity(means[own.index], own, selectivity.probes)
            results |= {(number, unit, name): value for name, value in found.items()}
        found = _boundaries(layer, heard, repeated, true, dynamics)
        results |= {(number, *key): value for key, value in found.items()}
    return results


@torch.inference_mode()
def _activations(model: GroundedModel, features: list[np.ndarray]) -> list[list[np.ndarray]]:
    layers = [[] for _ in model.eval().encoder.layers[1:]]
    for start in range(0, len(features), BATCH):
        batch = features[start : start + BATCH]
        hidden = model.encoder.activations(
            pack(model.speech_input(batch), model.encoder), len(batch)
        )
        for kept, (values, owner) in zip(layers, hidden, strict=True):
            values, owner = values.cpu().numpy(), owner.cpu().numpy()
            kept += [values[owner == index] for index in range(len(batch))]
    return layers


def _nearest(layer: Layer, length: int) -> np.ndarray:
    nearest = np.floor((np.arange(length) - layer.centre) / layer.hop + 0.5).astype(int)
    return nearest.clip(0, (length - 1) // layer.hop)


def _selectivity(values: np.ndarray, tokens: pd.DataFrame, probes: Probes) -> dict[str, float]:
    types, held, n = tokens["rank"].to_numpy(), tokens["held_out"].to_numpy(), probes.tokens_each
    rows = np.stack([np.flatnonzero(types == kind)[:n] for kind in range(types.max() + 1)])
    flat, kinds, found = values[rows.ravel()], types[rows.ravel()], {}

    means, variances = values[rows].mean(axis=1), values[rows].var(axis=1, ddof=1)
    i, j = np.triu_indices(len(rows), 1)
    pooled = np.maximum((variances[i] + variances[j]) / 2, 1e-6 * flat.var(axis=0) + 1e-30)
    squares = (means[i] - means[j]) ** 2 / pooled
    found["d_prime"] = np.sqrt(squares.mean(axis=1)).mean()
    found["psi"] = (squares * n / 2 > student.isf(0.025, 2 * n - 2) ** 2).mean()

    purities = []
    for run in range(RUNS):
        kmeans = KMeans(len(rows), init="random", n_init=1, random_state=probes.seed + run)
        clusters = kmeans.fit_predict(flat)
        right = np.bincount(clusters, assign(clusters, kinds)[clusters] == kinds, len(rows))
        purities.append(np.mean(right / np.bincount(clusters, minlength=len(rows)).clip(1)))
    found["purity"] = np.mean(purities)

    cosines = cosine_similarity(flat)
    sums, k = cosines.reshape(len(rows), n, len(rows), n).sum(axis=(1, 3)), len(rows)
    found["cosine_within"] = 1 - (np.trace(sums) - np.trace(cosines)) / (k * n * (n - 1))
    found["cosine_across"] = 1 - (sums.sum() - np.trace(sums)) / (k * (k - 1) * n * n)

    few = np.flatnonzero(np.arange(len(flat)) % n < ABX_TOKENS)
    sentences, wins, trials = tokens["sentence"].to_numpy()[rows.ravel()[few]], 0, 0
    for x, near in enumerate(cosines[np.ix_(few, few)]):
        usable, same = sentences != sentences[x], kinds[few] == kinds[few[x]]
        a, b = near[usable & same], np.sort(near[usable & ~same])
        wins += (b.searchsorted(a, "left") + b.searchsorted(a, "right")).sum() / 2
        trials += len(a) * len(b)
    found["abx"] = wins / trials

    rng, shuffled = np.random.default_rng(probes.seed), types.copy()
    for side in (held, ~held):
        shuffled[side] = rng.permutation(types[side])
    scaled = StandardScaler().fit(values[~held]).transform(values)
    frequency = tokens.groupby("rank")["frequency"].first().to_numpy()
    for suffix, labels in {"": types, "_control": shuffled}.items():
        svm = SVC(C=probes.penalty / values.shape[1], kernel="linear")
        knn = KNeighborsClassifier(probes.neighbours, metric="cosine")
        present, asked = np.unique(labels[~held]), np.unique(labels[held])
        centres = np.array([scaled[~held & (labels == kind)].mean(axis=0) for kind in present])
        node = abs(centres).argmax(axis=1)
        m = centres[np.arange(len(present)), node]
        guesses = {
            "svm": svm.fit(scaled[~held], labels[~held]).predict(scaled[held]),
            "knn": knn.fit(values[~held], labels[~held]).predict(values[held]),
            "node": present[(m * (scaled[held][:, node] - m / 2)).argmax(axis=1)],
        }
        for name, guess in guesses.items():
            recalls = recall_score(labels[held], guess, labels=asked, average=None)
            found[name + suffix] = recalls.mean()
            if not suffix:
                found[f"{name}_war"] = np.average(recalls, weights=frequency[asked])
    return found


def _boundaries(
    layer: Layer, heard: list[np.ndarray], repeated: list[np.ndarray], true: dict, study: Dynamics
) -> Results:
    fit, tune, test = (study.script.utterances(part) for part in ("fit", "tune", "test"))

    def target(unit: str, utterance: int) -> np.ndarray:
        gaps = np.arange(len(repeated[utterance]))[:, None] / 100 - true[unit, utterance]
        return np.exp(-0.5 * (abs(gaps).min(axis=1) * 1.96 / TARGET_WIDTH[unit]) ** 2)

    x = np.concatenate([repeated[utterance] for utterance in fit], dtype=float)
    y = [np.concatenate([target(unit, utterance) for utterance in fit]) for unit in study.units]
    weights = LinearRegression().fit(x, np.transpose(y)).coef_.astype(np.float32)

    peaks = {}
    for utterance in (*tune, *test):
        frames = heard[utterance]
        times, activity = (
            layer.seconds(np.arange(len(frames))),
            frames - min(0, frames.min()) + 1e-12,
        )
        raw = {
            "magnitude": np.linalg.norm(frames, axis=1),
            "entropy": entr(activity / activity.sum(axis=1, keepdims=True)).sum(axis=1),
        }
        curves = {
            name: (
                (times[1:] + times[:-1]) / 2,
                np.diff(gaussian_filter1d(each, 0.5, mode="nearest")),
            )
            for name, each in raw.items()
        } | {unit: (times, frames @ w) for unit, w in zip(study.units, weights, strict=True)}
        for name, (seconds, curve) in curves.items():
            at, about = find_peaks(curve / (curve.std() or 1), prominence=0)
            peaks[name, utterance] = seconds[at], about["prominences"]

    def counts(unit: str, name: str, part: np.ndarray, thresholds: np.ndarray) -> np.ndarray:
        total, reach = np.zeros((len(thresholds), 3)), TOLERANCE[unit] + 1e-5
        for utterance in part:
            (seconds, heights), edges = peaks[name, utterance], true[unit, utterance]
            first, last = edges[0] + reach, edges[-1] - reach
            inner, inside = (
                edges[(first < edges) & (edges < last)].tolist(),
                (first < seconds) & (seconds < last),
            )
            seconds, heights = seconds[inside], heights[inside]
            found = [seconds[heights >= threshold].tolist() for threshold in thresholds]
            total += [(_hits(each, inner, reach), len(each), len(inner)) for each in found]
        return total

    results = {}
    for unit in study.units:
        for name in ("magnitude", "entropy", unit):
            best = SCORES[study.criterion](counts(unit, name, tune, study.thresholds)).argmax()
            (scored,) = counts(unit, name, test, study.thresholds[[best]])
            curve = "regression" if name == unit else name
            results |= {(unit, curve, measure): f(scored) for measure, f in SCORES.items()}
    return results


def _hits(found: list[float], true: list[float], reach: float) -> int:
    hits = free = 0
    for time in found:
        while free < len(true) and true[free] < time - reach:
            free += 1
        if free < len(true) and true[free] <= time + reach:
            hits, free = hits + 1, free + 1
    return hits

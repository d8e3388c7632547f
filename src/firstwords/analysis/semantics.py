"""Whether utterances that a model puts close together mean alike."""

import numpy as np
import pandas as pd
from scipy.stats import ttest_ind_from_stats

from firstwords import intervals
from firstwords.analysis.hearing import Hearing
from firstwords.analysis.listeners import Listener
from firstwords.analysis.meanings import Meanings
from firstwords.analysis.scripts import Script
from firstwords.errors import require
from firstwords.store import Arrays

_ROWS = 250  # queries at a time


def neighbours(embeddings: np.ndarray, topics: np.ndarray, k: int, seed: int) -> Arrays:
    """For each utterance, k others of each kind: (utterances, k).

    `nearest_other` leaves out the query's own topic, a picture or a sentence, as `random` does.
    """
    others = len(topics) - np.bincount(topics).max()
    require(1 <= k <= others, f"neighbours must lie between 1 and {others}, not {k}")
    rng, parts = np.random.default_rng(seed), []
    for start in range(0, len(embeddings), _ROWS):
        queries = np.arange(start, min(start + _ROWS, len(embeddings)))[:, None]
        similarity = embeddings[start : start + _ROWS] @ embeddings.T
        itself, same = queries == np.arange(len(embeddings)), topics[queries] == topics
        orders = {
            "nearest": np.where(itself, np.inf, -similarity),
            "nearest_other": np.where(same, np.inf, -similarity),
            "random": np.where(same, np.inf, rng.random(similarity.shape)),
            "furthest": np.where(itself, np.inf, similarity),
        }
        parts.append({kind: _lowest(order, k) for kind, order in orders.items()})
    return {kind: np.concatenate([part[kind] for part in parts]) for kind in parts[0]}


def _lowest(values: np.ndarray, k: int) -> np.ndarray:
    lowest = np.argpartition(values, k - 1, axis=1)[:, :k]
    return np.take_along_axis(lowest, np.take_along_axis(values, lowest, 1).argsort(axis=1), 1)


def search(listener: Listener, script: Script, *, k: int, seed: int) -> Arrays:
    """Search a corpus with each of its utterances, by a listener's embeddings."""
    return neighbours(Hearing(listener, script).embeddings(), script.speech.topics, k, seed)


def srs(
    query: np.ndarray, found: np.ndarray, similarity: np.ndarray, *, shared: bool
) -> np.ndarray:
    """The semantic relatedness score (equation 3) of pairs of captions, given as padded words.

    Unless `shared`, words that are in both are first taken from both. The score is NaN where
    either is left with no word.
    """
    query, found = query[..., :, None], found[..., None, :]
    asked, offered = query >= 0, found >= 0
    if not shared:
        same = query == found
        asked = asked & ~same.any(axis=-1, keepdims=True)
        offered = offered & ~same.any(axis=-2, keepdims=True)
    best = similarity[query, found].max(axis=-1, where=asked & offered, initial=-np.inf)
    return _mean(best)


def _mean(values: np.ndarray) -> np.ndarray:
    """Over the last axis, of the finite values; NaN where there is none."""
    finite = np.isfinite(values)
    with np.errstate(invalid="ignore"):
        return values.sum(axis=-1, where=finite) / finite.sum(axis=-1)


def judge(found: np.ndarray, meanings: Meanings) -> dict[str, np.ndarray]:
    """Each query's mean likeness to the utterances found for it, by each of three measures."""
    parts, sentences = [], meanings.sentences
    for start in range(0, len(found), _ROWS):
        some = slice(start, start + _ROWS)
        words = meanings.words[some, None], meanings.words[found[some]], meanings.similarity
        cosines = np.vecdot(sentences[some, None], sentences[found[some]])
        parts.append(
            _mean(np.array([srs(*words, shared=True), srs(*words, shared=False), cosines]))
        )
    return dict(zip(("srs", "srs_unshared", "sbert"), np.hstack(parts), strict=True))


def relatedness(results: Arrays, meanings: Meanings, topics: np.ndarray) -> pd.DataFrame:
    """Each measure's mean for each kind of neighbour, and its test against the random ones.

    The `statistic` is the `mean`, Cohen's `d`, or Welch's `t` or `p`. The first two have intervals
    over topics. `n` counts the queries that could be scored.
    """
    judged, rows = {kind: judge(found, meanings) for kind, found in results.items()}, []
    for kind, measures in judged.items():
        for measure, values in measures.items():
            statistics = {"mean": intervals.wary(intervals.mean(values, topics))}
            if kind != "random":
                statistics |= contrast(values, judged["random"][measure], topics)
            which = {"neighbours": kind, "measure": measure}
            rows += [which | {"statistic": name} | row for name, row in statistics.items()]
    return pd.DataFrame(rows)


def contrast(a: np.ndarray, b: np.ndarray, topics: np.ndarray) -> dict[str, intervals.Measurement]:
    """Cohen's d and Welch's t-test between two scores for each query, of those that are not NaN."""
    powers = [np.where(np.isnan(x), 0, x.astype(float) ** p) for x in (a, b) for p in range(3)]
    sums = np.stack([np.bincount(topics, each) for each in powers], axis=1)

    def moments(sums: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        n, total, squares = (sums[..., p::3].T for p in range(3))
        return total / n, np.sqrt(((squares - total**2 / n) / (n - 1)).clip(0)), n

    def cohens_d(sums: np.ndarray) -> np.ndarray:
        mean, sd, _ = moments(sums)
        return (mean[0] - mean[1]) / np.sqrt((sd**2).mean(axis=0))

    with np.errstate(divide="ignore", invalid="ignore"):
        mean, sd, n = moments(sums.sum(axis=0))
        t, p = ttest_ind_from_stats(mean[0], sd[0], n[0], mean[1], sd[1], n[1], equal_var=False)
    found = {
        "d": intervals.wary(intervals.bootstrap(sums, cohens_d)),
        "t": intervals.spread([t]),
        "p": intervals.spread([p]),
    }
    return {name: row | {"n": int(n[0])} for name, row in found.items()}

"""Whether utterances that a model puts close together mean alike."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy.stats import ttest_ind

from firstwords import intervals
from firstwords.analysis.meanings import Meanings
from firstwords.errors import require
from firstwords.grounding.model import GroundedModel, embed_speech
from firstwords.grounding.pairs import Pairs
from firstwords.store import Arrays, Stored

_ROWS = 250  # queries at a time


def neighbours(embeddings: np.ndarray, picture_of: np.ndarray, k: int, seed: int) -> Arrays:
    """For each utterance, k others of each kind: (utterances, k).

    `nearest_other` leaves out the captions of the query's own picture, as `random` does.
    """
    others = len(picture_of) - np.bincount(picture_of).max()
    require(1 <= k <= others, f"neighbours must lie between 1 and {others}, not {k}")
    rng, parts = np.random.default_rng(seed), []
    for start in range(0, len(embeddings), _ROWS):
        queries = np.arange(start, min(start + _ROWS, len(embeddings)))[:, None]
        similarity = embeddings[start : start + _ROWS] @ embeddings.T
        itself, same = queries == np.arange(len(embeddings)), picture_of[queries] == picture_of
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


@Stored
def _embeddings(model: GroundedModel, speech: Sequence[np.ndarray]) -> Arrays:
    return {"embeddings": embed_speech(model, speech)}


def search(model: GroundedModel, pairs: Pairs, *, k: int, seed: int) -> Arrays:
    """Search a split's utterances with each of them, by the model's speech embeddings."""
    return neighbours(_embeddings(model, pairs.speech)["embeddings"], pairs.picture_of, k, seed)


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
    words = meanings.words[:, None], meanings.words[found], meanings.similarity
    return {
        "srs": _mean(srs(*words, shared=True)),
        "srs_unshared": _mean(srs(*words, shared=False)),
        "sbert": np.einsum("qd,qkd->qk", meanings.sentences, meanings.sentences[found]).mean(
            axis=1
        ),
    }


def relatedness(results: Arrays, meanings: Meanings, picture_of: np.ndarray) -> pd.DataFrame:
    """The mean of each measure for each kind of neighbour, with an interval over pictures.

    `n` counts the queries that could be scored.
    """
    return pd.DataFrame(
        {"neighbours": kind, "measure": measure} | intervals.mean(values, picture_of)
        for kind, found in results.items()
        for measure, values in judge(found, meanings).items()
    )


def welch_tests(results: Arrays, meanings: Meanings) -> pd.DataFrame:
    """Welch's t-test and Cohen's d, of the nearest captions of other pictures against random."""
    near, random = (judge(results[kind], meanings) for kind in ("nearest_other", "random"))
    rows = []
    for measure in near:
        a, b = (values[~np.isnan(values)] for values in (near[measure], random[measure]))
        test = ttest_ind(a, b, equal_var=False)
        d = (a.mean() - b.mean()) / np.sqrt((a.var(ddof=1) + b.var(ddof=1)) / 2)
        rows.append({"measure": measure, "t": test.statistic, "p": test.pvalue, "d": d})
    return pd.DataFrame(rows)

"""Looking inside a run: whether its chains agree, and what kinds of error it makes."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from firstwords import intervals
from firstwords.corpora.phonemes import Segmentation
from firstwords.segmentation.experiments import Outcome, summarise
from firstwords.segmentation.models import Model, Unigram
from firstwords.segmentation.sampler import log_probability
from firstwords.segmentation.scores import right_tokens

KINDS = ("right", "collocation", "part of a word", "other")


def r_hat(draws: np.ndarray) -> float:
    """Split R-hat of draws shaped (chains, samples): near 1 if all chains explore one region.

    It compares the spread of all the draws with that within each half of each chain.

    >>> round(r_hat(np.array([[0, 1, 0, 1], [0, 1, 0, 1]])), 2)
    0.71
    """
    n = draws.shape[1] // 2
    halves = np.concatenate([draws[:, :n], draws[:, draws.shape[1] - n :]])
    if n < 2 or not (within := halves.var(axis=1, ddof=1).mean()):
        return math.nan
    return math.sqrt((n - 1) / n + halves.mean(axis=1).var(ddof=1) / within)


def traces(outcomes: Sequence[Outcome]) -> pd.DataFrame:
    """The log probability of each chain along its run. `cold` marks temperature 1."""
    return pd.DataFrame(
        {**trial.conditions, "seed": trial.job.seed, "sweep": sweep}
        | {"cold": trial.job.plan.beta(sweep) == 1, **intervals.spread([log_p])}
        for trial, chain in outcomes
        for sweep, log_p in zip(chain.sweeps, chain.log_p, strict=True)
    )


def convergence(
    trace: pd.DataFrame, models: Mapping[str, Model], others: Mapping[str, Segmentation | None]
) -> pd.DataFrame:
    """The final -log P and R-hat of each model and sampler, and -log P of other segmentations."""
    results = []
    for name, model in models.items():
        cold = trace[trace["cold"] & (trace["model"] == name)]
        for sampler, rows in cold.groupby("sampler", sort=False):
            draws = rows.pivot(index="seed", columns="sweep", values="value").to_numpy()
            which = {"model": name, "state": f"{sampler} sampler"}
            results += [(which, {"−log P": -last}) for last in draws[:, -1]]
            results.append((which, {"R-hat": r_hat(draws)}))
        for label, other in others.items():
            if other:
                which = {"model": name, "state": label}
                results.append((which, {"−log P": -log_probability(other, model)}))
    return summarise(results)


def token_kinds(found: Segmentation, gold: Segmentation) -> np.ndarray:
    """For each token that was found, its place in `KINDS`.

    A collocation is two or more whole true words run together.
    """
    ends = np.flatnonzero(found.boundaries)
    ends_right = gold.boundaries[ends]
    inner = np.diff(np.cumsum(gold.boundaries)[ends], prepend=0) - ends_right
    aligned = ends_right & np.append(True, ends_right[:-1])
    return np.select([right_tokens(found, gold), aligned, inner == 0], [0, 1, 2], 3)


def error_kinds(outcomes: Sequence[Outcome]) -> pd.DataFrame:
    """The percentage of found tokens of each kind, and of errors that are collocations."""
    results = []
    for trial, chain in outcomes:
        if trial.gold:
            counts = np.bincount(token_kinds(chain.segmentation, trial.gold), minlength=len(KINDS))
            shares = dict(zip(KINDS, 100 * counts / counts.sum(), strict=True))
            shares["collocations among errors"] = 100 * counts[1] / max(1, counts[1:].sum())
            results.append((trial.conditions, shares))
    return summarise(results)


def top_words(
    segmentations: Mapping[str, Segmentation | None], gold: Segmentation | None, count: int = 20
) -> pd.DataFrame:
    """Each segmentation's most frequent words. ✗ marks those that are no word of the gold."""
    lexicon, columns = set(gold.words()) if gold else set(), {}
    for name, found in segmentations.items():
        if found:
            columns[name] = pd.Series(
                f"{''.join(word)} ({times:,})" + " ✗" * (bool(gold) and word not in lexicon)
                for word, times in Counter(found.words()).most_common(count)
            )
    table = pd.DataFrame(columns)
    return table.set_axis(pd.RangeIndex(1, len(table) + 1, name="rank"))


def restaurant(segmentation: Segmentation, model: Unigram) -> pd.DataFrame:
    """The unigram model's factors for each token in turn, for working an example by hand."""
    corpus, rows, finals = segmentation.corpus, [], 0
    sizes = (
        np.bincount(corpus.units) if model.phonemes == "empirical" else [1] * len(corpus.alphabet)
    )
    p_unit = dict(zip(corpus.alphabet, np.divide(sizes, sum(sizes)), strict=True))
    words = segmentation.words()
    for n, final in enumerate(corpus.final[segmentation.boundaries]):
        word = words[n]
        p0 = (
            model.p_stop
            * (1 - model.p_stop) ** (len(word) - 1)
            * math.prod(p_unit[u] for u in word)
        )
        p_word = (words[:n].count(word) + model.alpha0 * p0) / (n + model.alpha0)
        p_ending = (finals + model.rho / 2) / (n + model.rho)
        rows.append(
            {"word": "".join(word), "heard": words[:n].count(word), "of": n}
            | {"P₀": p0, "P(word)": p_word, "P(ending)": p_ending}
            | {"ends here": "yes" if final else "no"}
            | {"ending factor": p_ending if final else 1 - p_ending}
        )
        finals += final
    return pd.DataFrame(rows)

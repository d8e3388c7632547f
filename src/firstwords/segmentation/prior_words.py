"""Section 6.5 of the paper: what a vocabulary known beforehand does for the learner."""

import math
from collections import Counter
from collections.abc import Collection, Mapping, Sequence

import numpy as np
import pandas as pd

from firstwords import intervals
from firstwords.corpora.phonemes import Corpus, Segmentation, Word
from firstwords.corpora.transcripts import Transcript
from firstwords.errors import require
from firstwords.segmentation.chains import Job, run_all
from firstwords.segmentation.experiments import Trial, measures, run, summarise
from firstwords.segmentation.models import Model, Vocabulary
from firstwords.segmentation.sampler import schedule
from firstwords.segmentation.scores import right_tokens

Uses = Mapping[str, tuple[float, float]]  # by label, a `Vocabulary`'s boost and count


def learning_order(source: Segmentation, seed: int) -> list[Word]:
    """Every word type once, drawn without replacement in proportion to its frequency."""
    words = source.words()
    return list(
        dict.fromkeys(words[i] for i in np.random.default_rng(seed).permutation(len(words)))
    )


def uses(boosts: Sequence[float], counts: Sequence[float]) -> Uses:
    """Label the paper's boosts and the proper prior's counts."""
    boosted = {f"b = {b:g}".replace("inf", "∞"): (float(b), 0.0) for b in boosts}
    return boosted | {f"heard {c:g} times": (1.0, float(c)) for c in counts}


def knowing(
    corpus: Corpus,
    model: Model,
    sweeps: int,
    seed: int,
    words: Sequence[Word],
    use: tuple[float, float],
) -> Job:
    """A chain of the one-site sampler that knows some words, with a boost and a count."""
    known = Vocabulary(tuple(words), *use) if words else Vocabulary()
    return Job(corpus, model, schedule("site", sweeps), seed, known)


def known_and_unknown(
    found: Segmentation, gold: Segmentation, known: Collection[Word]
) -> dict[str, float]:
    """Token F in percent, among the words in the vocabulary and among the rest."""
    ours, theirs = (np.array([word in known for word in s.words()]) for s in (found, gold))
    right, scores = right_tokens(found, gold), {}
    for name, side in {"known": True, "unknown": False}.items():
        proposed, true = (ours == side).sum(), (theirs == side).sum()
        scores[name] = 200 * right[ours == side].sum() / (proposed + true) if true else math.nan
    return scores


def vocabulary_curves(
    text: Transcript,
    models: Mapping[str, Model],
    orders: Mapping[int, Sequence[Word]],
    sizes: Sequence[int],
    how: Uses,
    sweeps: int,
) -> pd.DataFrame:
    """Scores with the first v words of each seed's order known, from none to all of them.

    `known` and `unknown` are gains in token F on those words, over the same seed's run with none.
    """
    require(min(sizes, default=0) >= 0, f"sizes must be 0 or more, not {sizes}")
    whole = min(map(len, orders.values()))
    outcomes = run(
        [
            Trial(
                {"model": name, "use": label, "size": size},
                knowing(text.corpus, model, sweeps, seed, order[:size], use),
                text.gold,
            )
            for name, model in models.items()
            for label, use in how.items()
            for size in sorted({0, whole, *(size for size in sizes if size < whole)})
            for seed, order in orders.items()
        ]
    )
    results = []
    plain: dict[tuple[object, int], Segmentation] = {}
    for trial, chain in outcomes:
        job, found = trial.job, chain.segmentation
        without = plain.setdefault((job.model, job.seed), found)  # Size 0 comes first.
        measured = measures(found, trial.gold)
        if trial.gold:
            known = set(job.vocabulary.words)
            after, before = (known_and_unknown(s, trial.gold, known) for s in (found, without))
            measured |= {part: after[part] - before[part] for part in after}
        results.append((trial.conditions, measured))
    return summarise(results).dropna()


def contractions_of(words: Collection[Word], text: Transcript) -> list[Word]:
    """The corpus's contractions that add a phoneme or two to one of these words, as in "what's"."""
    lexicon = Counter(text.gold.words()) if text.gold else {}
    unknown = [word for word in lexicon if word in text.contractions and word not in words]
    return [word for word in unknown if word[:-1] in words or word[:-2] in words]


def look_alikes(words: Sequence[Word], unknown: Sequence[Word], text: Transcript) -> list[Word]:
    """For each word, an unknown one that is no contraction and is about as frequent."""
    counts = Counter(text.gold.words() if text.gold else [])
    pool, chosen = [word for word in unknown if word not in text.contractions], []
    for word in words[: len(pool)]:
        chosen.append(pool.pop(int(np.argmin([abs(counts[w] - counts[word]) for w in pool]))))
    return chosen


def dip(
    text: Transcript, model: Model, sizes: Sequence[int], how: Uses, sweeps: int, seeds: range
) -> pd.DataFrame:
    """The change in token F from knowing a few words, over many vocabularies, with 95% intervals.

    `F change` is against the same seed's run with no vocabulary, `worse` is the percentage of
    vocabularies for which it is negative, and `F change, contractions known` adds the known words'
    contractions to the vocabulary. Its control, `F change, other words known`, adds as many other
    words of like frequency. `contractions lost` is those contractions' percentage of the true
    tokens that the run with no vocabulary got right and this one does not.
    """
    gold = text.gold
    assert gold is not None, "the dip is measured against a gold"
    tokens, vocabularies, suspects = gold.words(), {}, {}
    for seed in seeds:
        order = learning_order(gold, seed)
        for size in sizes:
            words = order[:size]
            suspects[size, seed] = more = contractions_of(words, text)
            others = look_alikes(more, order[size:], text)
            vocabularies[size, seed] = [[], words, words + more, words + others]
    jobs = {
        (label, size, seed, role): knowing(text.corpus, model, sweeps, seed, known, use)
        for label, use in how.items()
        for (size, seed), four in vocabularies.items()
        for role, known in enumerate(four)
    }
    chains = run_all(list(jobs.values()))
    found = {which: chain.segmentation for which, chain in zip(jobs, chains, strict=True)}
    rows = []
    for label, size in dict.fromkeys(which[:2] for which in jobs):
        scores, lost = [], []
        for seed in seeds:
            runs = [found[label, size, seed, role] for role in range(4)]
            scores.append([measures(each, gold)["F"] for each in runs])
            missed = np.flatnonzero(right_tokens(gold, runs[0]) & ~right_tokens(gold, runs[1]))
            lost.append([sum(tokens[i] in suspects[size, seed] for i in missed), len(missed)])
        _, change, amended, control = (np.array(scores) - np.array(scores)[:, :1]).T
        measured = {
            "F change": intervals.mean(change),
            "worse": intervals.mean(100.0 * (change < 0)),
            "F change, contractions known": intervals.mean(amended),
            "F change, other words known": intervals.mean(control),
            "contractions lost": intervals.bootstrap(
                np.array(lost), lambda n: 100 * n[..., 0] / n[..., 1]
            ),
        }
        rows += [{"use": label, "size": size, "measure": k} | m for k, m in measured.items()]
    return pd.DataFrame(rows)

"""Experiments on learners: what each makes of a corpus, and of speech that it has not heard."""

import itertools
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from firstwords.corpora.phonemes import Corpus, Segmentation, from_words
from firstwords.corpora.transcripts import Transcript
from firstwords.errors import require
from firstwords.segmentation.experiments import measures, summarise
from firstwords.segmentation.methods import Method, named_method
from firstwords.segmentation.models import Vocabulary
from firstwords.segmentation.online import SEARCHES
from firstwords.segmentation.rivals import Coin
from firstwords.segmentation.sampler import NO_VOCABULARY
from firstwords.store import Arrays, Stored

Methods = Mapping[str, Method]
BASELINES = {"random": named_method("random")} | {
    f"TP, {direction}, {threshold}": named_method("tp", direction=direction, threshold=threshold)
    for direction in ("forward", "backward")
    for threshold in ("relative", "absolute")
}
RIVALS = {
    label: named_method(name)
    for label, name in {"NGS-u": "ngs1", "NGS-b": "ngs2", "NGS-t": "ngs3", "MBDP-1": "mbdp"}.items()
}
BAYESIAN = ("unigram", "bigram")


def online(models: Sequence[str] = BAYESIAN, **settings: float | None) -> dict[str, Method]:
    """Each Bayesian model with each search. Only the last takes `revisits`, `memory`, `decay`."""
    shared = {k: v for k, v in settings.items() if k not in ("revisits", "memory", "decay")}
    return {
        f"{model}, {search}": named_method(
            model, search, **(settings if search == "decayed" else shared)
        )
        for model in models
        for search in SEARCHES
    }


def ideal(sweeps: int | None = None) -> dict[str, Method]:
    """The Bayesian models with the block sampler, which holds the whole corpus in mind."""
    return {f"{model}, ideal": named_method(model, sweeps=sweeps) for model in BAYESIAN}


def seeds_for(method: Method, seeds: Sequence[int]) -> Sequence[int]:
    """The seeds that are worth running: only the first, if the method draws nothing."""
    tosses = isinstance(method.model, Coin) or hasattr(method.model, "alpha1")  # or seats guests
    return seeds if tosses or getattr(method.how, "search", "") != "greedy" else seeds[:1]


@Stored
def _segmented(
    method: Method, corpus: Corpus, seed: int, vocabulary: Vocabulary, new: Corpus | None
) -> Arrays:
    found = method.segment(corpus, seed=seed, vocabulary=vocabulary, for_other_text=bool(new))
    found = method.learner(found, vocabulary).segment(new, seed=seed) if new else found
    return {"boundaries": found.boundaries}


def as_heard(
    corpus: Corpus, methods: Methods, seeds: Sequence[int]
) -> Iterator[tuple[str, Segmentation]]:
    """What each method makes of a corpus while it learns from it, once for each seed."""
    runs = [(name, seed) for name, method in methods.items() for seed in seeds_for(method, seeds)]
    calls = [(methods[name], corpus, seed, NO_VOCABULARY, None) for name, seed in runs]
    for found, (name, _) in zip(_segmented.map(calls, "learning"), runs, strict=True):
        yield name, Segmentation(corpus, found["boundaries"])


def scores(text: Transcript, methods: Methods, seeds: Sequence[int]) -> pd.DataFrame:
    """The scores of `as_heard`, with their range over the seeds."""
    found = as_heard(text.corpus, methods, seeds)
    return summarise(({"learner": name}, measures(each, text.gold)) for name, each in found)


@dataclass(frozen=True)
class Exam:
    """A corpus with its last tenth held back, and what of that is not in the rest word for word."""

    lessons: Transcript
    papers: Mapping[str, tuple[Corpus, Segmentation | None]]


def exam(text: Transcript) -> Exam:
    """Hold back the end of a corpus."""
    lines = (text.gold or Segmentation(text.corpus, text.corpus.final)).utterances()
    require(len(lines) >= 2, f"{text.name} needs at least two utterances")
    cut = len(lines) - max(1, len(lines) // 10)
    heard = {tuple(itertools.chain(*words)) for words in lines[:cut]}
    new = [words for words in lines[cut:] if tuple(itertools.chain(*words)) not in heard]
    parts = {
        name: from_words(part)
        for name, part in {"held back": lines[cut:], "never heard": new}.items()
        if part
    }
    papers = {name: (gold.corpus, gold if text.gold else None) for name, gold in parts.items()}
    return Exam(text.first(cut), papers)


def learning_curves(
    test: Exam,
    methods: Methods,
    sizes: Sequence[int],
    seeds: Sequence[int],
    *,
    paper: str = "held back",
    vocabularies: Mapping[int, Vocabulary] | None = None,
) -> pd.DataFrame:
    """Score learners that have `heard` so many utterances, or with 0 all, and are then frozen.

    `vocabularies` holds the words that are known beforehand under each seed.
    """
    most, (corpus, gold) = len(test.lessons.corpus.ends), test.papers[paper]
    require(min(sizes) >= 0, f"sizes must be 0, for all, or more, not {min(sizes)}")
    lessons = {n: test.lessons.first(n).corpus for n in {min(size or most, most) for size in sizes}}
    runs = [
        (name, size, seed)
        for name, method in methods.items()
        for size in sorted(lessons)
        for seed in vocabularies or seeds_for(method, seeds)
    ]
    known = vocabularies or dict.fromkeys(seeds, NO_VOCABULARY)
    calls = [(methods[name], lessons[size], seed, known[seed], corpus) for name, size, seed in runs]
    return summarise(
        (
            {"learner": name, "heard": size},
            measures(Segmentation(corpus, found["boundaries"]), gold),
        )
        for found, (name, size, _) in zip(_segmented.map(calls, "learning"), runs, strict=True)
    )


def artificial_language(words: Sequence[str], length: int, seed: int) -> Segmentation:
    """One unbroken stream of words, none twice in a row. A word is written as `ba-do-ki`.

    >>> artificial_language(["ba-do", "ki-mu"], 3, seed=0).lines()
    ['kimu bado kimu']
    """
    require(len(set(words)) == len(words) > 1, "the language needs two or more different words")
    order = np.random.default_rng(seed).integers(1, len(words), length).cumsum() % len(words)
    return from_words([[words[number].split("-") for number in order]])

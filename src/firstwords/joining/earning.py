"""What an earned vocabulary does for the segmenters, beside other vocabularies of its size."""

import functools
import itertools
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from firstwords import evidence
from firstwords.analysis.meanings import content_types
from firstwords.corpora.aligned import AlignedSpeech
from firstwords.corpora.phonemes import Segmentation, Word
from firstwords.errors import require
from firstwords.joining import stretches
from firstwords.joining.matchmaps import EARNED, WRONG, Matchmaps
from firstwords.joining.strings import phonemes, tier, true_words, word_of
from firstwords.joining.vocabularies import Rule, vocabulary
from firstwords.segmentation.chains import run_all
from firstwords.segmentation.experiments import measures, summarise
from firstwords.segmentation.models import Bigram, Model, Unigram
from firstwords.segmentation.prior_words import knowing, learning_order, uses
from firstwords.tables import select

NONE, GOLD, TIED = "none", "gold-drawn", "earned, without the gaps"
RANDOM, SUBSTRINGS, OWN = "random stretches", "frequent substrings", "the segmenter's own words"
# What the pictures add: the earned vocabulary's lead over the same steps without their help.
LEADS = {WRONG: "lead over wrong pictures", OWN: "lead over no pictures"}
LEARNERS: dict[str, Model] = {"unigram": Unigram(), "bigram": Bigram()}
USES = uses([np.inf], [100])
_OWN_SWEEPS = 200
_TAGGED = 5  # tokens of each word, at least
_STRICTNESS = ((3, 0.15), (3, 0.05), (2, 0), (3, 0), (4, 0))
RULES = [Rule(length, share, gaps) for gaps in (True, False) for length, share in _STRICTNESS]


class Choice(NamedTuple):
    """Where a learner's vocabulary comes from, and how it is made and used."""

    model: str
    source: str
    rule: Rule
    use: str


class Earning:
    """Vocabularies from some speech, with the matchmaps that some models made of it, by name.

    The model called `EARNED` also gives the random stretches their durations.
    """

    def __init__(self, heard: AlignedSpeech, maps: Mapping[str, Matchmaps], size: int) -> None:
        require(size >= 1, f"size must be at least 1, not {size}")
        self.heard, self.strings, self.maps, self.size = heard, phonemes(heard), maps, size
        self.sources = list(
            dict.fromkeys([NONE, GOLD, EARNED, TIED, *maps, RANDOM, SUBSTRINGS, OWN])
        )
        self.stretches = functools.cache(self._stretches)
        self.words = functools.cache(self._words)

    def _stretches(self, source: str, seed: int) -> stretches.Stretches:
        if source == OWN:
            return stretches.segmented(self.strings, _OWN_SWEEPS, seed)
        if source == RANDOM:
            return stretches.random_stretches(self.stretches(EARNED, seed), self.strings, seed)
        return stretches.tied_stretches(self.maps[source], self.strings, seed)

    @functools.cached_property
    def _substrings(self) -> Counter[str]:
        return stretches.substrings(self.strings)

    def _words(self, source: str, rule: Rule, seed: int) -> list[Word]:
        if source == SUBSTRINGS:
            return vocabulary(self._substrings, self.strings, rule, seed)[: self.size]
        source, strings = EARNED if source == TIED else source, self.strings
        words = vocabulary(
            Counter(self.stretches(source, seed).texts(strings)), strings, rule, seed
        )
        if len(words) < self.size and source in self.maps:  # Its peaks fill it up, as they come.
            spare = Counter(stretches.around_peaks(self.maps[source], strings).texts(strings))
            words += [strings.word(text) for text, _ in spare.most_common(self.size)]
        return list(dict.fromkeys(words))[: self.size]

    def _measure(
        self, runs: Sequence[tuple[Choice, int]], speech: AlignedSpeech, sweeps: int
    ) -> list[dict[str, float]]:
        gold, jobs = true_words(phonemes(speech), speech), []
        for choice, seed in runs:
            words, model = self._known(choice, gold, seed), LEARNERS[choice.model]
            jobs.append(knowing(gold.corpus, model, sweeps, seed, words, USES[choice.use]))
        return [
            measures(chain.segmentation, gold) | self._makeup(job.vocabulary.words, gold)
            for job, chain in zip(jobs, run_all(jobs), strict=True)
        ]

    def _known(self, choice: Choice, gold: Segmentation, seed: int) -> list[Word]:
        if choice.source in (NONE, GOLD):
            return learning_order(gold, seed)[: self.size] if choice.source == GOLD else []
        return self.words(choice.source, choice.rule, seed)

    def _makeup(self, words: Sequence[Word], gold: Segmentation) -> dict[str, float]:
        true = self.spellings.keys() | set(gold.words())
        return {"words": len(words), "true words": len(true.intersection(words))}

    @functools.cached_property
    def spellings(self) -> dict[Word, str]:
        """The commonest spelling of each true word that was heard. No learner sees it."""
        gold, words = true_words(self.strings, self.heard), tier(self.heard, "word")
        labels = words["label"].to_numpy()[word_of(self.strings, words)[gold.boundaries]]
        pairs = Counter(zip(gold.words(), labels, strict=True))
        return dict(pair for pair, _ in reversed(pairs.most_common()))

    def tune(self, dev: AlignedSpeech, sweeps: int, seed: int) -> list[Choice]:
        """For each learner and source, the rule and use with the best token F on `dev`.

        A rule that fills the vocabulary goes before one that does not.
        """
        tried = [
            Choice(*choice)
            for choice in itertools.product(LEARNERS, self.sources, RULES, USES)
            if choice[1] not in (NONE, GOLD) or choice[2] == RULES[0]
            if not (choice[1] == TIED and choice[2].gaps)
        ]
        results = self._measure([(choice, seed) for choice in tried], dev, sweeps)
        merit = {c: (r["words"] == self.size, r["F"]) for c, r in zip(tried, results, strict=True)}
        rivals = itertools.groupby(tried, lambda choice: choice[:2])
        return [max(group, key=merit.__getitem__) for _, group in rivals]

    def scores(
        self, choices: Sequence[Choice], test: AlignedSpeech, sweeps: int, seeds: range
    ) -> pd.DataFrame:
        """Each choice's scores over some seeds, which draw the vocabulary and the chain anew.

        `gain` is in token F over the same seed with no vocabulary, and `share` is that as a
        percentage of the gold-drawn vocabulary's mean gain. These come with their range over the
        seeds. The earned vocabulary also has its `LEADS` in token F, with 95% t intervals.
        """
        runs = list(itertools.product(choices, seeds))
        results = self._measure(runs, test, sweeps)
        f = {(*c[:2], seed): r["F"] for (c, seed), r in zip(runs, results, strict=True)}
        rows = []
        for ((model, source, rule, use), seed), result in zip(runs, results, strict=True):
            gain = result["F"] - f[model, NONE, seed]
            full = sum(f[model, GOLD, each] - f[model, NONE, each] for each in seeds) / len(seeds)
            share = {"share": 100 * gain / full} if full > 0 else {}
            settings = {NONE: "", GOLD: use}.get(source, f"{rule}; {use}")
            which = {"model": model, "source": source, "settings": settings}
            rows.append((which, result | {"gain": gain} | share))
        table = summarise(rows)
        earned = select(table, source=EARNED, measure="F").to_dict("records")
        leads = []
        for row, control in itertools.product(earned, [c for c in self.sources if c in LEADS]):
            model, measure = row["model"], LEADS[control]
            lead = [f[model, EARNED, seed] - f[model, control, seed] for seed in seeds]
            leads.append(row | {"measure": measure} | evidence.mean_of_runs(lead)._asdict())
        return pd.concat([table, pd.DataFrame(leads)], ignore_index=True)

    def nouns(self) -> set[str]:
        """The words that a tagger mostly takes for nouns, in the first utterances with each."""
        early = tier(self.heard, "word").groupby("label").head(_TAGGED)["utterance"]
        return content_types(self.heard.only(early.unique()), ["NOUN"])

    def first_words(
        self, choices: Sequence[Choice], nouns: Collection[str], seed: int
    ) -> pd.DataFrame:
        """The unigram learner's vocabularies, with each entry's rank as `value`, and its `kind`."""
        gold, rows = true_words(self.strings, self.heard), []
        for choice in (each for each in choices if each.model == "unigram"):
            for rank, word in enumerate(self._known(choice, gold, seed), start=1):
                spelling = self.spellings.get(word, "")
                kind = "noun" if spelling in nouns else "other word" if spelling else "no word"
                rows.append((choice.source, " ".join(word), spelling, kind, rank))
        return pd.DataFrame(rows, columns=["source", "phonemes", "spelling", "kind", "value"])

    def examples(self, count: int, seed: int) -> pd.DataFrame:
        """The first stretch of each of the commonest tied words: `label, utterance, start, end`."""
        strings, tied = self.strings, self.stretches(EARNED, seed)
        words = vocabulary(Counter(tied.texts(strings)), strings, Rule(gaps=False), seed)[:count]
        texts = list(map(strings.word, tied.texts(strings)))
        first, stop = (side[[texts.index(word) for word in words]] for side in tied)
        times = {"start": strings.start[first], "end": strings.end[stop - 1]}
        labels = [" ".join(word) for word in words]
        return pd.DataFrame({"label": labels, "utterance": strings.owner[first], **times})

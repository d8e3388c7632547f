"""The claims of "Using Context to Improve Word Segmentation"."""

from collections.abc import Iterator, Sequence

import pandas as pd

from firstwords.evidence import Estimate, Range, mean_of_runs
from firstwords.scorecard.rules import (
    IMPERFECT,
    LESS,
    MORE,
    NEGLIGIBLE,
    PERFECT,
    SIMILAR,
    Claim,
    Part,
    like_published,
    one_row,
)
from firstwords.segmentation.beyond import paired
from firstwords.segmentation.paper_conditions import BOOSTS, EXCERPT, FEW_WORDS, TOY
from firstwords.segmentation.scores import NINE
from firstwords.tables import recorded, select, value

PAPER = "Using Context to Improve Word Segmentation"
_RUN = "paper_conditions"
_ON_TOY, _ON_EXCERPT = f"on the first {TOY} utterances", f"on the first {EXCERPT} utterances"
_ANNEALING = ("annealed", "not annealed")


class Chains:
    """The recorded score of every chain of `segmentation.paper_conditions`."""

    def __init__(self) -> None:
        table = recorded(_RUN, "chains")
        self.values = table.set_index(["run", "measure", "seed"])["value"].sort_index()

    def of(self, run: str, measure: str = "F") -> pd.Series:
        """One measure of a run, by seed."""
        return self.values[run, measure]

    def lead(self, run: str, other: str, measure: str = "F") -> pd.Series:
        """How much higher a measure is in one run than in another, for each seed that both have."""
        return (self.of(run, measure) - self.of(other, measure)).dropna()


def _part(name: str, by_seed: pd.Series, stated: Range = MORE) -> Part:
    return Part(name, mean_of_runs(by_seed), stated)


def _claim(key: str, text: str, place: str, quantity: str, parts: Sequence[Part]) -> Claim:
    return Claim(key, text, place, _RUN, quantity, parts)


def _published_figures(chains: Chains) -> Iterator[Claim]:
    published = select(recorded("published", "brent"), model="unigram")

    def match(run: str, theirs: str, measure: str, negligible: float = NEGLIGIBLE) -> Part:
        figure = value(published, measure, run=theirs)
        return like_published(measure, chains.of(run, measure), figure, negligible)

    yield _claim(
        "table 1, whole",
        "The unigram model has Goldwater et al.'s nine scores on the whole corpus.",
        "table 1, row DP",
        "Each score, in percent",
        [match("Goldwater's unigram", "one run", measure) for measure in NINE],
    )
    yield _claim(
        "table 1, excerpt",
        f"The unigram model has the paper's own nine scores {_ON_EXCERPT}.",
        "table 1, row DP′",
        "Each score, in percent",
        [match("unigram", "100 utterances", measure) for measure in NINE],
    )
    yield _claim(
        "word length",
        f"The unigram model's words have the published length {_ON_EXCERPT}.",
        "§6.1",
        "Phonemes in a word",
        [match("unigram", "100 utterances", "word length", negligible=0)],
    )


def _the_two_models(chains: Chains) -> Iterator[Claim]:
    sizes = {f"the first {EXCERPT} utterances": "unigram", "the whole corpus": "whole corpus"}
    yield _claim(
        "undersegments",
        "The unigram model undersegments: its words are longer than the true ones.",
        "§6.1, §7",
        "Extra phonemes in a word",
        [
            _part(size, chains.of(run, "word length") - chains.of(run, "true word length"))
            for size, run in sizes.items()
        ],
    )
    yield _claim(
        "context, whole",
        "The bigram model beats the unigram model on the whole corpus, as Goldwater et al. found.",
        "§2",
        "Gain in token F, in points",
        [_part("gain", chains.lead("Goldwater's bigram", "Goldwater's unigram"))],
    )
    yield _claim(
        "context, excerpt",
        f"The bigram model beats the unigram model in the paper's own runs, {_ON_EXCERPT}.",
        "abstract, §6.6",
        "Gain in token F, in points",
        [_part("gain", chains.lead("bigram", "unigram"))],
    )
    yield _claim(
        "oversegments",
        f"The bigram model cuts fewer words into parts, {_ON_EXCERPT}.",
        "§6.6",
        "Fall in the share of tokens that are part of a word, in points",
        [_part("fall", chains.lead("unigram", "bigram", "parts of words"))],
    )


def _settings(chains: Chains) -> Iterator[Claim]:
    yield _claim(
        "phonemes",
        f"Uniform phonemes give shorter words than empirical ones, {_ON_EXCERPT}.",
        "§5.5",
        "Phonemes by which they are shorter",
        [_part("difference", chains.lead("unigram", "uniform phonemes", "word length"))],
    )
    yield _claim(
        "alpha0",
        f"Token F peaks near α₀ = 20, {_ON_TOY}.",
        "§6.2",
        "Lead of α₀ = 20 in token F, in points",
        [_part(f"over α₀ = {a}", chains.lead("toy", f"toy, alpha0 = {a}")) for a in (5, 100, 500)],
    )
    names = {"F": "token F", "R": "token recall", "LF": "lexicon F", "LR": "lexicon recall"}
    yield _claim(
        "p_stop",
        f"A lower p# gives higher scores, {_ON_TOY}.",
        "§6.2",
        "Lead of p# = 0.1 over p# = 0.9, in points",
        [
            _part(name, chains.lead("toy, p_stop = 0.1", "toy, p_stop = 0.9", measure))
            for measure, name in names.items()
        ],
    )


def _convergence(chains: Chains) -> Iterator[Claim]:
    yield _claim(
        "annealing",
        f"Annealing reaches more probable states in as many sweeps, {_ON_EXCERPT}.",
        "§5.2",
        "Gain in the last state's log probability, in nats",
        [_part("gain", chains.lead("unigram", "no annealing", "log P"))],
    )
    yield _claim(
        "too few sweeps",
        f"The errors {_ON_EXCERPT} come from too few sweeps.",
        "§5.4.1, §6.3",
        "Two quantities that would then be above zero",
        [
            _part(
                "gain in token F from ten times the sweeps, in points",
                chains.lead("ten times the sweeps", "unigram"),
            ),
            _part(
                "log probability of the true segmentation, less that of the one found",
                chains.of("unigram", "true log P") - chains.of("unigram", "log P"),
            ),
        ],
    )
    yield _claim(
        "toy corpus",
        f"The first {TOY} utterances are segmented better alone than among {EXCERPT}.",
        "§6.3",
        "Gain in token F on those utterances, in points",
        [_part("gain", chains.lead("toy", "unigram, scored on the toy corpus"))],
    )


def _starts(chains: Chains) -> Iterator[Claim]:
    def lead(flips: int, other: int, how: str) -> pd.Series:
        return chains.lead(f"toy, {flips} flips, {how}", f"toy, {other} flips, {how}")

    yield _claim(
        "start",
        "The start does not affect the result, on the whole corpus.",
        "§4.1",
        "Lead of a true start over a random one in token F, in points",
        [_part("lead", chains.lead("whole corpus, from the truth", "whole corpus"), SIMILAR)],
    )
    yield _claim(
        "one flip",
        f"From one wrong boundary the truth is recovered exactly, {_ON_TOY}.",
        "§6.4",
        "Token F, in percent",
        [_part(how, chains.of(f"toy, 1 flips, {how}"), PERFECT) for how in _ANNEALING],
    )
    yield _claim(
        "more flips",
        f"More wrong boundaries at the start give a worse result, {_ON_TOY}.",
        "§6.4",
        "Lead in token F of a start with 1 flipped boundary over one with 1,000, in points",
        [_part(how, lead(1, 1000, how)) for how in _ANNEALING],
    )
    yield _claim(
        "many flips",
        f"Once the start is thoroughly scrambled, more flips make no difference, {_ON_TOY}.",
        "§6.4",
        "Lead of 1,000 flips over 100,000 in token F, in points",
        [_part(how, lead(1000, 100_000, how), SIMILAR) for how in _ANNEALING],
    )


def _known_words(chains: Chains) -> Iterator[Claim]:
    """The paper does not name its boost b, so each claim has a part for each of several."""
    helps, lexicon_most, harm, contractions, imperfect = [], [], [], [], []
    for boost in BOOSTS:
        b = f"b = {boost:g}"
        name, everything = f"a boost of {boost:g}".replace("inf", "∞"), f"all words, {b}"
        gains = {m: chains.lead(everything, "no words", m) for m in ("F", "BF", "LF")}
        helps.append(_part(name, gains["F"]))
        lexicon_most.append(_part(f"over token F, with {name}", gains["LF"] - gains["F"]))
        lexicon_most.append(_part(f"over boundary F, with {name}", gains["LF"] - gains["BF"]))
        harm.append(_part(name, chains.lead(f"few words, {b}", "no words"), LESS))
        mended = f"few words and their contractions, {b}"
        contractions.append(_part(name, chains.lead(mended, f"few words and as many others, {b}")))
        imperfect.append(_part(name, chains.of(everything), IMPERFECT))
    yield _claim(
        "vocabulary",
        f"Knowing words beforehand helps, {_ON_EXCERPT}.",
        "§6.5",
        "Gain in token F from knowing the whole lexicon, in points",
        helps,
    )
    yield _claim(
        "lexicon gains most",
        "Lexicon F gains more than the other scores from knowing the whole lexicon.",
        "§6.5",
        "Lead of the gain in lexicon F over the gain in another score, in points",
        lexicon_most,
    )
    yield _claim(
        "dip",
        f"Knowing only {FEW_WORDS} words does harm.",
        "§6.5",
        "Change in token F from knowing them, in points",
        harm,
    )
    yield _claim(
        "contractions",
        "A small vocabulary does harm by breaking up its words' contractions.",
        "§6.5",
        "Gain in token F from also knowing the contractions, over as many other words, in points",
        contractions,
    )
    yield _claim(
        "imperfect",
        "Even knowing the whole lexicon does not give a perfect score.",
        "§6.5",
        "Token F, in percent",
        imperfect,
    )


def _other_models() -> Iterator[Claim]:
    ngs = select(recorded("comparison", "models"), corpus="brent", measure="F")
    unigrams = one_row(ngs, learner="NGS-u")
    yield Claim(
        "ngs",
        "Venkataraman's three NGS models are about equally accurate.",
        "§3.3",
        "comparison",
        "Lead over NGS-u in token F on the whole corpus, in points",
        [
            Part(learner, one_row(ngs, learner=learner).minus(unigrams), SIMILAR)
            for learner in ("NGS-b", "NGS-t")
        ],
        departures="The paper reports Venkataraman's results. Ours come from one pass of our own "
        "programs, and our NGS-t has not been checked against a published score.",
    )
    yield Claim("ngs optimum", "The best solution under the NGS models has no boundaries.", "§3.3")

    def prediction(model: str, *rivals: str) -> Claim:
        """The paper ran none of these models, so it sets no conditions."""
        seeds = select(recorded("comparison", "seeds"), corpus="brent")
        gains = paired(seeds, [(model, f"{rival}, ideal") for rival in rivals])
        parts = [
            Part(f"over the {rival} model", Estimate(row.value, row.low, row.high))
            for rival, row in zip(rivals, gains.itertuples(), strict=True)
        ]
        text = f"A {model} model would beat the {' and the '.join(rivals)} model."
        quantity = "Gain in token F on the whole corpus, in points"
        return Claim(model, text, "§7", "comparison", quantity, parts)

    yield prediction("trigram", "unigram", "bigram")
    yield prediction("bidirectional", "bigram")


def claims() -> list[Claim]:
    """Every claim, with the paper's main ones first."""
    chains = Chains()
    return [
        *_published_figures(chains),
        *_the_two_models(chains),
        *_settings(chains),
        *_convergence(chains),
        *_starts(chains),
        *_known_words(chains),
        *_other_models(),
    ]

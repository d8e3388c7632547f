"""The claims of "Using Context to Improve Word Segmentation"."""

import functools
from collections.abc import Iterator
from typing import Any

from firstwords.scorecard.rules import Claim, Estimate, mean, weakest
from firstwords.segmentation.beyond import paired
from firstwords.segmentation.scores import NINE
from firstwords.tables import recorded, select, value

PAPER = "Using Context to Improve Word Segmentation"
_MAIN, _KNOWN = "unigram_bigram", "prior_vocabulary"
_TOY, _EXCERPT = 10, 100  # utterances, as in the paper


def _of(table: str, measure: str = "F", **where: Any) -> Estimate:
    return mean(recorded(_MAIN, table), measure=measure, **where)


def _table_one() -> Iterator[Claim]:
    published = select(recorded("published", "brent"), model="unigram")
    for measure in NINE:
        ours = _of("scores", measure, model="unigram", sampler="site")
        text, theirs = f"The unigram model's {measure} on all of Brent, %.", "one run"
        yield Claim(text, "table 1", _MAIN, ours, "figure", value(published, measure, run=theirs))
    for measure in [*NINE, "word length"]:
        ours = _of("estimates", measure, utterances=_EXCERPT, estimate="mean of samples")
        unit, place = (", %", "table 1") if measure in NINE else (", phonemes", "§6.1")
        text, theirs = f"Its {measure} on the first {_EXCERPT} utterances{unit}.", "100 utterances"
        yield Claim(text, place, _MAIN, ours, "figure", value(published, measure, run=theirs))


def _models() -> Iterator[Claim]:
    def claim(text: str, place: str, *pair: Estimate, wording: str = "more") -> Claim:
        return Claim(text, place, _MAIN, pair[0].minus(pair[1]), wording)

    site = functools.partial(_of, sampler="site")
    few = functools.partial(_of, utterances=_EXCERPT)
    toy = functools.partial(_of, utterances=_TOY)
    whole = functools.partial(_of, utterances=recorded(_MAIN, "truth")["utterances"].max())
    yield claim(
        "The bigram model beats the unigram model on all of Brent: gain in token F.",
        "abstract",
        *(site("scores", model=model) for model in ("bigram", "unigram")),
    )
    yield claim(
        f"It does so on the first {_EXCERPT} utterances: gain in token F.",
        "§6.6",
        *(few("bigram", model=model) for model in ("bigram, types", "unigram")),
    )
    yield claim(
        "It cuts fewer words into parts, on all of Brent: fall in such tokens, points.",
        "§6.6",
        *(site("errors", "part of a word", model=model) for model in ("unigram", "bigram")),
    )
    for name, size in {"all of Brent": whole, f"the first {_EXCERPT} utterances": few}.items():
        yield claim(
            f"The unigram model undersegments {name}: extra phonemes a word.",
            "§6.1, §7",
            *(size("truth", "word length", state=s) for s in ("site sampler", "true words")),
        )
    yield claim(
        "Uniform phonemes give shorter words than empirical ones: by so many phonemes.",
        "§5.5",
        *(few("phonemes", "word length", phonemes=kind) for kind in ("empirical", "uniform")),
    )
    alpha = functools.partial(toy, "parameters", parameter="alpha0")
    yield Claim(
        f"α₀ near 20 is best, on {_TOY} utterances: its lead in token F over both 5 and 500.",
        "§6.2",
        _MAIN,
        weakest(alpha(setting=20).minus(alpha(setting=other)) for other in (5, 500)),
    )
    for measure, name in {"F": "token F", "LF": "lexicon F", "R": "recall"}.items():
        yield claim(
            f"A low p# improves {name}, on {_TOY} utterances: the lead of 0.1 over 0.9.",
            "§6.2",
            *(toy("parameters", measure, parameter="p_stop", setting=p) for p in (0.1, 0.9)),
        )
    yield claim(
        f"{_TOY} utterances are segmented better than {_EXCERPT}: gain in token F.",
        "§6.3",
        *(size("estimates", estimate="mean of samples") for size in (toy, few)),
    )
    yield claim(
        "The errors come from too few sweeps: how much more probable the truth is than what was "
        f"found in {_EXCERPT} utterances, nats.",
        "§5.4.1, §6.3",
        *(few("truth", "−log P", state=state) for state in ("site sampler", "true words")),
    )
    start = {flips: toy("nice", flips=flips) for flips in (1, 1000, 100_000)}
    text = f"From one wrong boundary the truth is recovered exactly, on {_TOY} utterances: token F."
    yield Claim(text, "§6.4", _MAIN, start[1], "perfect", 100)
    text = f"More wrong boundaries give a worse end, on {_TOY} utterances: loss in token F."
    yield claim(text, "§6.4", start[1], start[1000])
    text = "Past the corpus's length, more of them make no difference: change in token F."
    yield claim(text, "§6.4", start[100_000], start[1000], wording="similar")
    text = "The start does not affect the result, on all of Brent: the truth's lead over chance."
    yield claim(text, "§4.1", *(whole("nice", flips=k) for k in (0, 100_000)), wording="similar")
    yield Claim("Annealing makes the chain converge sooner.", "§5.2")


def _vocabulary() -> Iterator[Claim]:
    curves = select(recorded(_KNOWN, "curves"), model="unigram", use="b = ∞")
    whole = curves["size"].max()
    gain = {
        measure: mean(curves, measure=measure, size=whole).minus(
            mean(curves, measure=measure, size=0)
        )
        for measure in ("F", "BF", "LF")
    }
    dip = functools.partial(mean, select(recorded(_KNOWN, "dip"), use="b = ∞", size=10))
    mended, control = (dip(measure=f"F change, {w} known") for w in ("contractions", "other words"))
    measured = {
        "Knowing more words helps, on all of Brent: gain in token F from all of them.": gain["F"],
        "Lexicon F gains most: its lead over the gains in token and boundary F.": weakest(
            gain["LF"].minus(gain[other]) for other in ("F", "BF")
        ),
        "Ten known words do harm: mean loss in token F.": Estimate(0, 0, 0).minus(
            dip(measure="F change")
        ),
        "Contractions are the cause: what knowing them adds to token F, over as many other "
        "words.": mended.minus(control),
    }
    yield from (Claim(text, "§6.5", _KNOWN, estimate) for text, estimate in measured.items())
    text = "Even the whole lexicon does not give a perfect score: token F."
    yield Claim(text, "§6.5", _KNOWN, mean(curves, measure="F", size=whole), "imperfect")


def _others() -> Iterator[Claim]:
    ngs = select(recorded("comparison", "models"), corpus="brent", measure="F")
    for learner in ("NGS-b", "NGS-t"):
        text = f"{learner} is about as accurate as NGS-u, on Brent: difference in token F."
        difference = mean(ngs, learner=learner).minus(mean(ngs, learner="NGS-u"))
        yield Claim(text, "§3.3", "comparison", difference, "similar")
    yield Claim("The best solution under the NGS models has no boundaries.", "§3.3")
    seeds = select(recorded("comparison", "seeds"), corpus="brent")
    for model, rival in [
        ("trigram", "unigram"),
        ("trigram", "bigram"),
        ("bidirectional", "bigram"),
    ]:
        text = f"A {model} model would beat the {rival} model, on Brent: gain in token F."
        yield Claim(text, "§7", "comparison", mean(paired(seeds, [(model, f"{rival}, ideal")])))


def claims() -> list[Claim]:
    """Each is measured at the size that the paper ran it on, unless it says otherwise."""
    every = [*_table_one(), *_models(), *_vocabulary(), *_others()]
    return [claim._replace(source=f"{PAPER}, {claim.source}") for claim in every]

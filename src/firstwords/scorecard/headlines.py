"""The results that the first page and the README quote, written from the recorded tables."""

import textwrap

import pandas as pd

from firstwords.evidence import Estimate
from firstwords.figures.theme import named
from firstwords.grounding.reports import time_to_match
from firstwords.joining.earning import LEADS, OWN
from firstwords.joining.matchmaps import EARNED, WRONG
from firstwords.scorecard import bayesian, grounded
from firstwords.scorecard.card import Papers, tally
from firstwords.scorecard.rules import one_row
from firstwords.tables import pool, recorded, select, value

_CAPTIONS, _CHILDREN = "captions in synthetic voices (Flickr8k)", "speech to children (Brent)"


def _ngram(model: str) -> Estimate:
    """Token F on Brent with the sampler and settings of Goldwater et al."""
    return one_row(recorded("unigram_bigram", "scores"), model=model, sampler="site", measure="F")


def _compared(learner: str, corpus: str = "brent") -> Estimate:
    return one_row(recorded("comparison", "models"), corpus=corpus, learner=learner, measure="F")


def _on_captions(given: str) -> Estimate:
    """Token F of the best method that is given this input."""
    scores = select(recorded("sound_to_words", "flickr8k/scores"), corpus="flickr8k", measure="F")
    methods = pool(select(scores, input=given).drop(columns="settings"))
    return max(one_row(methods, method=method) for method in methods["method"])


def token_f_by_input() -> pd.DataFrame:
    """Token F of some learners, by what each is `given` and the corpus that it is scored `on`."""
    scores = {
        ("guessing", _CAPTIONS): _on_captions("none"),
        ("sound", _CAPTIONS): _on_captions("log-mel"),
        ("sound, through untrained networks", _CAPTIONS): _on_captions("untrained"),
        ("sound, through networks that saw pictures", _CAPTIONS): _on_captions("trained"),
        ("true phonemes", _CAPTIONS): _on_captions("true phonemes"),
        ("phonemes; expects independent words", _CHILDREN): _ngram("unigram"),
        ("phonemes; expects words in context", _CHILDREN): _ngram("bigram"),
        ("phonemes; expects syllables and phrases", _CHILDREN): _compared("best"),
    }
    rows = [(*which, *score) for which, score in scores.items()]
    return pd.DataFrame(rows, columns=["given", "on", *Estimate._fields])


def _recall(encoder: str) -> float:
    """The percentage of test captions whose photo a shipped encoder ranks in the top ten."""
    recall = select(recorded("training", "recall"), k=10, direction="speech_to_image")
    rows = {"model": "chance"} if encoder == "chance" else {"model": "trained", "encoder": encoder}
    return one_row(recall, 100, **rows).value


def _pictures() -> str:
    return (
        "**Networks can learn units of speech from pictures.** A network that only learns to match "
        f"spoken captions with photos puts the right photo in its top ten {_recall('cnn0'):.0f}% "
        f"of the time, where chance is {_recall('chance'):.0f}%. On the way, its layers come to "
        "cluster phones, syllables and words. All the speech that it learned from is synthetic, "
        "and it was trained by our recipe and not the paper's."
    )


def _grammar() -> str:
    best = _compared("best")
    record = recorded("published", "grammars")["value"].max()
    relation = "includes" if best.low <= record <= best.high else "does not include"
    return (
        f"{best.value:.1f}%. Its seeds score from {best.low:.1f} to {best.high:.1f}, a range that "
        f"{relation} the best published figure, {record:g}."
    )


def _context() -> str:
    return (
        "**Context helps.** Given the phonemes of speech to children, a learner that treats words "
        f"as independent has a token F of {_ngram('unigram').value:.1f}%. One that also learns "
        f"which word follows which has {_ngram('bigram').value:.1f}%. One that expects syllables "
        f"and phrases has {_grammar()}"
    )


def _vocabulary() -> str:
    table = recorded("sound_to_words", "flickr8k/vocabularies")

    def gain(source: str, model: str) -> float:
        return value(table, "gain", source=source, model=model)

    def lead(model: str) -> str:
        found = one_row(table, measure=LEADS[WRONG], model=model)
        return f"{found.value:.1f} points ({found.low:.1f} to {found.high:.1f})".replace("-", "−")

    return (
        "**Pictures are not needed for a first vocabulary.** On the phonemes of those captions, "
        "words found with the help of pictures raise the token F of the first two learners by "
        f"{gain(EARNED, 'unigram'):.1f} and {gain(EARNED, 'bigram'):.1f} points. Much of that is "
        "also gained when the captions are paired with wrong pictures: the right ones add "
        f"{lead('unigram')} and {lead('bigram')}, with 95% intervals over {table['n'].max()} "
        f"seeds. Words found by counting alone give {gain(OWN, 'unigram'):.1f} and "
        f"{gain(OWN, 'bigram'):.1f} points. These runs use synthetic speech and the true times of "
        "its phones, and were tuned on labelled development data."
    )


def _sound() -> str:
    phonemes, trained, untrained = (
        _on_captions(given).value for given in ("true phonemes", "trained", "untrained")
    )
    return (
        "**Sound is the hard step.** On those synthetic captions, the best learner has a token F "
        f"of {phonemes:.0f}% from the true phonemes and {trained:.0f}% from sound. Untrained "
        f"networks give {untrained:.0f}%. Each was tuned on labelled development speech."
    )


def _replication(claims: Papers) -> str:
    first = [claim.finding for claim in claims[grounded.PAPER] if claim.parts]
    second = [claim.verdict for claim in claims[bayesian.PAPER]]
    return (
        f"**Not everything replicates.** Of the second paper's {len(second)} claims, "
        f"{tally(second)}. We have not run the first paper under its own conditions. Of "
        f"{len(first)} claims that we measured under ours, {tally(first)}."
    )


def _wrapped(paragraph: str, bullet: str = "") -> str:
    """Break a paragraph into lines."""
    indent = " " * len(bullet)
    return textwrap.fill(
        paragraph, 100, initial_indent=bullet, subsequent_indent=indent, break_on_hyphens=False
    )


def findings(claims: Papers) -> str:
    """The list of findings on the first page."""
    paragraphs = [_pictures(), _context(), _vocabulary(), _sound(), _replication(claims)]
    return "".join(f"{_wrapped(paragraph, '- ')}\n" for paragraph in paragraphs)


def _against_published() -> str:
    means = select(recorded("published", "brent"), run="mean of ten runs")
    rivals = recorded("published", "rivals")
    chains = recorded("unigram_bigram", "scores")["n"].max()
    rows = [
        (f"{m.capitalize()} model, mean of {chains} chains", _ngram(m), value(means, "F", model=m))
        for m in ("unigram", "bigram")
    ]
    rows += [
        (f"{name}, one pass", _compared(name), value(rivals, "F", learner=name))
        for name in ("NGS-u", "MBDP-1")
    ]
    lines = ["| Token F on the Brent corpus, % | Ours | Published |", "|---|---|---|"]
    lines += [f"| {name} | {ours.value:.1f} | {theirs:.1f} |" for name, ours, theirs in rows]
    return "\n".join(lines)


def _languages() -> str:
    corpora = {"brent": "Brent", "german": "German", "spanish": "Spanish"}
    corpora["english"] = "English, on which `best` was tuned"
    lines = [
        "| Token F, %, with its range over seeds | `--model best` | `--model bigram` |",
        "|---|---|---|",
    ]
    for corpus, name in corpora.items():
        scores = (_compared(learner, corpus) for learner in ("best", "bigram, ideal"))
        cells = [f"{each.value:.1f} ({each.low:.1f} to {each.high:.1f})" for each in scores]
        lines.append(f"| {name} | {' | '.join(cells)} |")
    return "\n".join(lines)


def _encoders() -> str:
    epochs = recorded("training", "learning_curves").groupby("encoder")["epoch"].max()
    lines = [
        "| Shipped encoder | Epochs | Test captions whose photo is in the top ten |",
        "|---|---|---|",
    ]
    lines += [f"| {named(e)} | {count} | {_recall(e):.1f}% |" for e, count in epochs.items()]
    return "\n".join(lines)


def _recipes() -> str:
    goal, minutes = time_to_match(recorded("training", "recipes"))
    return (
        "The encoders learned from Flickr8k's captions in synthetic voices. They were trained for "
        "unequal times, so the table does not rank the architectures. On two cores, our recipe "
        f"brings CNN0 to a development recall@10 of {goal:.0%} in {minutes['quick']:.0f} minutes. "
        f"The paper's loss, optimiser and dropout take {minutes['paper']:.0f} minutes."
    )


def readme(claims: Papers) -> str:
    """The README's section of results."""
    samplers = (
        "The first table has the one-site sampler of Goldwater et al., and the second has the "
        "command's default, the block sampler."
    )
    blocks = [findings(claims).rstrip(), _against_published(), _languages(), _wrapped(samplers)]
    return "\n\n".join([*blocks, _encoders(), _wrapped(_recipes())]) + "\n"

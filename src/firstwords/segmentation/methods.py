"""Every way to segment a corpus, behind one interface and by name."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from firstwords.corpora.phonemes import Corpus, Segmentation
from firstwords.errors import choose, require
from firstwords.segmentation.baselines import tossed
from firstwords.segmentation.chains import Job, run_chain
from firstwords.segmentation.learners import AnyModel, Learner, freeze
from firstwords.segmentation.models import Bigram, Model, Unigram, Vocabulary
from firstwords.segmentation.online import BAYESIAN_ONLY, GREEDY, SEARCHES, Online, learn_online
from firstwords.segmentation.rivals import Coin, Mbdp, Ngs, Transitions
from firstwords.segmentation.sampler import NO_VOCABULARY, SAMPLERS, Schedule, schedule

MODELS: dict[str, AnyModel] = {
    "unigram": Unigram(),
    "bigram": Bigram(),
    "ngs1": Ngs(1),
    "ngs2": Ngs(2),
    "ngs3": Ngs(3),
    "mbdp": Mbdp(),
    "tp": Transitions(),
    "random": Coin(),
}
# A learner that cannot undo its first guesses must be readier to coin words, or it spells new ones
# with single phonemes. These had the best mean token F of the three searches on the first 9,000
# utterances of the Phillips-Pearl English corpus.
ONLINE_MODELS: dict[str, AnyModel] = {
    "unigram": Unigram(alpha0=10_000, p_stop=0.2),
    "bigram": Bigram(alpha0=10_000, alpha1=10_000),
}
_ONLINE = ("forget", "revisits", "memory", "decay")
Watch = Callable[[Iterator[np.ndarray]], Iterable[np.ndarray]]


@dataclass(frozen=True)
class Method:
    """A model, and for a Bayesian one, `how` it learns: from the whole corpus, or online."""

    model: AnyModel
    how: Schedule | Online = GREEDY

    def segment(
        self,
        corpus: Corpus,
        *,
        seed: int = 0,
        vocabulary: Vocabulary = NO_VOCABULARY,
        watch: Watch = iter,
    ) -> Segmentation:
        """Learn from a corpus, and give what was made of it. `watch` wraps a sampler's sweeps."""
        model, how = self.model, self.how
        require(isinstance(model, Model) or (how == GREEDY and not vocabulary.words), BAYESIAN_ONLY)
        if isinstance(model, Coin):
            return tossed(corpus, model.rate, seed)
        if isinstance(model, Transitions):
            return freeze(Segmentation(corpus, corpus.final), model).segment(corpus)
        if isinstance(how, Online):
            return learn_online(corpus, model, how, seed=seed, vocabulary=vocabulary)
        assert isinstance(model, Model)
        return run_chain(Job(corpus, model, how, seed, vocabulary), watch).segmentation

    def learner(self, found: Segmentation, vocabulary: Vocabulary = NO_VOCABULARY) -> Learner:
        """What it knows after `segment` has given this, less what it has forgotten."""
        corpus, kept = found.corpus, getattr(self.how, "forget", 0)
        if 0 < kept < len(corpus.ends):
            first = corpus.starts[-kept]
            recent = replace(corpus, units=corpus.units[first:], ends=corpus.ends[-kept:] - first)
            found = Segmentation(recent, found.boundaries[first:])
        return freeze(found, self.model, vocabulary)


def named_method(model: str, sampler: str | None = None, **settings: Any) -> Method:
    """A method as the command names it, with some settings changed. None leaves one as it is.

    >>> named_method("unigram", "decayed", alpha0=50, memory=10).how
    Online(search='decayed', revisits=40, memory=10, decay=1.0, forget=0)
    """
    base = MODELS[choose("model", model, MODELS)]
    given = {name: value for name, value in settings.items() if value is not None}
    how: Schedule | Online = GREEDY
    if not isinstance(base, Model):
        require(not sampler, f"the {model} model has no sampler: leave it out")
    elif choose("sampler", sampler := sampler or "block", (*SAMPLERS, *SEARCHES)) in SAMPLERS:
        how = schedule(sampler, given.pop("sweeps", None))
    else:
        own = _ONLINE if sampler == "decayed" else ("forget",)
        how = Online(sampler, **{name: given.pop(name) for name in own if name in given})
        base = ONLINE_MODELS[model]
    for setting in given:
        what = f"the {model} model" + f" with the {sampler} sampler" * bool(sampler)
        require(hasattr(base, setting), f"{what} has no {setting}: leave it out")
    return Method(replace(base, **given), how)

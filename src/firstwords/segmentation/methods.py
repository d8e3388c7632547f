"""Every way to segment a corpus, behind one interface and by name."""

from dataclasses import dataclass, fields, replace
from typing import Any

from firstwords.corpora.phonemes import Corpus, Segmentation
from firstwords.errors import InputError, choose, require
from firstwords.segmentation.baselines import tossed
from firstwords.segmentation.chains import Job, Watch, require_corpus, run_chain
from firstwords.segmentation.ensembles import ensemble
from firstwords.segmentation.grammar import Grammar
from firstwords.segmentation.known_words import require_some_to_occur
from firstwords.segmentation.learners import AnyModel, Learner, freeze
from firstwords.segmentation.models import (
    Bidirectional,
    Bigram,
    Model,
    Trigram,
    Unigram,
    Vocabulary,
)
from firstwords.segmentation.online import BAYESIAN_ONLY, GREEDY, SEARCHES, Online, learn_online
from firstwords.segmentation.rivals import Coin, Mbdp, Ngs, Transitions
from firstwords.segmentation.sampler import NO_VOCABULARY, SAMPLERS, Schedule, schedule

MODELS: dict[str, AnyModel | Grammar] = {
    "unigram": Unigram(),
    "bigram": Bigram(),
    "trigram": Trigram(),
    "bidirectional": Bidirectional(),
    "best": Grammar(),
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
CHAINS = 4  # of the best model
_ONLINE = ("forget", "revisits", "memory", "decay")


@dataclass(frozen=True, init=False)
class Method:
    """A model, and for a Bayesian one, `how` it learns: from the whole corpus, or online.

    With `chains`, it gives the consensus of so many. With none it gives one chain's last state.
    Given a model alone, it learns as the command does, which for a grammar is with four chains.

    >>> Method(Bigram()) == named_method("bigram") and Method(Grammar()) == named_method("best")
    True
    """

    model: AnyModel | Grammar
    how: Schedule | Online
    chains: int

    def __init__(
        self,
        model: AnyModel | Grammar,
        how: Schedule | Online | None = None,
        chains: int | None = None,
    ) -> None:
        require(
            isinstance(model, AnyModel | Grammar),
            f"a Method needs a model such as Bigram(), not {model!r}: named_method takes names",
        )
        if chains is None:
            chains = CHAINS if isinstance(model, Grammar) and how is None else 0
        if how is None:
            how = schedule(model=model) if isinstance(model, Model | Grammar) else GREEDY
        require(0 <= chains <= 1000, f"chains must lie between 0 and 1000, not {chains}")
        require(isinstance(how, Schedule) or not chains, "an online learner has no chains")
        object.__setattr__(self, "model", model)
        object.__setattr__(self, "how", how)
        object.__setattr__(self, "chains", chains)

    def segment(
        self,
        corpus: Corpus,
        *,
        seed: int = 0,
        vocabulary: Vocabulary = NO_VOCABULARY,
        watch: Watch = iter,
        for_other_text: bool = False,
    ) -> Segmentation:
        """Learn from a corpus, and give what was made of it. `watch` wraps a sampler's sweeps.

        Some word of a vocabulary must occur in the corpus, unless the learner is `for_other_text`.
        """
        model, how = self.model, self.how
        require_corpus(corpus)
        if isinstance(model, Model) and not for_other_text:
            require_some_to_occur(vocabulary, corpus)
        if isinstance(how, Schedule) and isinstance(model, Model | Grammar):
            job = Job(corpus, model, how, seed, vocabulary)
            if self.chains or isinstance(model, Grammar):
                return ensemble(job, self.chains, watch).segmentation
            return run_chain(job, watch).segmentation
        if isinstance(how, Schedule) or isinstance(model, Grammar):
            raise InputError(BAYESIAN_ONLY)
        require(isinstance(model, Model) or (how == GREEDY and not vocabulary.words), BAYESIAN_ONLY)
        if isinstance(model, Coin):
            return tossed(corpus, model.rate, seed)
        if isinstance(model, Transitions):
            return freeze(Segmentation(corpus, corpus.final), model).segment(corpus)
        return learn_online(corpus, model, how, seed=seed, vocabulary=vocabulary)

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
    chains = 0
    if not isinstance(base, Model | Grammar):
        require(not sampler, f"the {model} model has no sampler: leave it out")
    elif choose("sampler", sampler := sampler or "block", (*SAMPLERS, *SEARCHES)) in SAMPLERS:
        chains, sweeps = given.pop("chains", CHAINS * (model == "best")), given.pop("sweeps", None)
    else:
        require(model in ONLINE_MODELS, f"the {model} model cannot learn online: use block")
        own = _ONLINE if sampler == "decayed" else ("forget",)
        how = Online(sampler, **{name: given.pop(name) for name in own if name in given})
        base = ONLINE_MODELS[model]
    settable = {field.name for field in fields(base)}
    for setting in given:
        what = f"the {model} model" + f" with the {sampler} sampler" * bool(sampler)
        require(setting in settable, f"{what} has no {setting}: leave it out")
    chosen = replace(base, **given)
    if sampler in SAMPLERS and isinstance(chosen, Model | Grammar):
        how = schedule(sampler, sweeps, chosen)
    return Method(chosen, how, chains)

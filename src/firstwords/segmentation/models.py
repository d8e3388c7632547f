"""The settings of the word models. The defaults are those of Goldwater et al. (2009).

In each, `discount` is Pitman and Yor's, for every level: at 0 the model is a Dirichlet process. If
the model is `inferred`, its concentrations, discounts and p# are only where the sampler starts.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

from firstwords.errors import choose, require


@dataclass(frozen=True)
class Unigram:
    """Words are drawn independently from one lexicon."""

    alpha0: float = 20.0  # concentration: how readily a new word is coined
    p_stop: float = 0.5  # p#: the chance that a new word ends after each phoneme
    rho: float = 2.0  # strength of the even prior on whether a word ends its utterance
    phonemes: str = "uniform"  # or "empirical": as frequent as in the corpus
    discount: float = 0.0
    inferred: bool = False
    order: ClassVar[int] = 1

    def __post_init__(self) -> None:
        _check(self, alpha0=self.alpha0, rho=self.rho)


@dataclass(frozen=True)
class Bigram:
    """Each word has its own distribution of followers, which backs off to a shared lexicon."""

    alpha0: float = 3000.0
    alpha1: float = 100.0  # concentration of each word's followers: how readily it backs off
    p_stop: float = 0.2
    phonemes: str = "uniform"
    backoff: str = "tables"  # or "types": the paper's approximation
    discount: float = 0.0
    inferred: bool = False
    order: ClassVar[int] = 2

    def __post_init__(self) -> None:
        _check(self, alpha0=self.alpha0, alpha1=self.alpha1)
        if choose("backoff", self.backoff, ("tables", "types")) == "types":
            require(is_plain(self), "type back-off has no joint model to discount or to infer")


@dataclass(frozen=True)
class Trigram:
    """Each pair of words has its own followers too, which back off to those of the second."""

    alpha0: float = 3000.0
    alpha1: float = 100.0
    alpha2: float = 100.0  # None is published, so it is the bigram's.
    p_stop: float = 0.2
    phonemes: str = "uniform"
    discount: float = 0.0
    inferred: bool = False
    order: ClassVar[int] = 3

    def __post_init__(self) -> None:
        _check(self, alpha0=self.alpha0, alpha1=self.alpha1, alpha2=self.alpha2)


@dataclass(frozen=True)
class Bidirectional:
    """The product of two bigram models of one segmentation, each with tables of its own."""

    alpha0: float = 3000.0
    alpha1: float = 100.0
    p_stop: float = 0.2
    phonemes: str = "uniform"
    direction: str = "backward"  # of the second model. With "forward" it is the control.
    discount: float = 0.0
    inferred: bool = False
    order: ClassVar[int] = 2

    def __post_init__(self) -> None:
        _check(self, alpha0=self.alpha0, alpha1=self.alpha1)
        choose("direction", self.direction, ("backward", "forward"))


Model = Unigram | Bigram | Trigram | Bidirectional


def is_plain(model: object) -> bool:
    """Whether it is one of Goldwater's two models: no wider, with no discount, and not inferred."""
    return isinstance(model, Unigram | Bigram) and not (model.discount or model.inferred)


PRIOR_COUNT = 10.0


@dataclass(frozen=True, init=False)
class Vocabulary:
    """Words that the learner knows beforehand, and how it uses them.

    A word is a tuple of units, or a string that is spelt out in the units of the corpus. With
    neither a `boost` nor a `count`, each is taken to have been heard 10 times, as in the command.

    >>> Vocabulary(["D6", "dOgi"])
    Vocabulary(words=('D6', 'dOgi'), boost=1.0, count=10.0)
    """

    words: tuple[Any, ...]
    boost: float  # the paper's b, which multiplies a hypothesis made of known words
    count: float  # a proper prior: each word is taken to have been heard this often

    def __init__(
        self,
        words: Iterable[Sequence[str]] = (),
        boost: float | None = None,
        count: float | None = None,
    ) -> None:
        require(not isinstance(words, str), "a vocabulary takes a list of words, not one string")
        words = tuple(word.strip() if isinstance(word, str) else tuple(word) for word in words)
        require(all(words), "a vocabulary cannot hold an empty word")
        if count is None:
            count = PRIOR_COUNT if words and boost is None else 0.0
        if boost is None:
            boost = 1.0
        require(boost >= 1, f"a boost must be at least 1, not {boost}")
        require(0 <= count <= 1e12, f"a prior count must lie between 0 and 1e12, not {count}")
        object.__setattr__(self, "words", words)
        object.__setattr__(self, "boost", boost)
        object.__setattr__(self, "count", count)


def _check(model: Model, **positive: float) -> None:
    for name, value in positive.items():
        require(1e-12 <= value <= 1e12, f"{name} must lie between 1e-12 and 1e12, not {value}")
    require(1e-12 <= model.p_stop < 1, f"p_stop must be from 1e-12 to below 1, not {model.p_stop}")
    require(0 <= model.discount < 1, f"discount must be from 0 to below 1, not {model.discount}")
    choose("phoneme distribution", model.phonemes, ("uniform", "empirical"))

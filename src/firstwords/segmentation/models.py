"""The settings of the word models. The defaults are those of Goldwater et al. (2009)."""

from dataclasses import dataclass

from firstwords.corpora.phonemes import Word
from firstwords.errors import choose, require


@dataclass(frozen=True)
class Unigram:
    """Words are drawn independently from a Dirichlet process."""

    alpha0: float = 20.0  # concentration: how readily a new word is coined
    p_stop: float = 0.5  # p#: the chance that a new word ends after each phoneme
    rho: float = 2.0  # strength of the even prior on whether a word ends its utterance
    phonemes: str = "uniform"  # or "empirical": as frequent as in the corpus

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

    def __post_init__(self) -> None:
        _check(self, alpha0=self.alpha0, alpha1=self.alpha1)
        choose("backoff", self.backoff, ("tables", "types"))


Model = Unigram | Bigram


@dataclass(frozen=True)
class Vocabulary:
    """Words that the learner knows beforehand, and how it uses them."""

    words: tuple[Word, ...] = ()
    boost: float = 1.0  # the paper's b, which multiplies a hypothesis made of known words
    count: float = 0.0  # a proper prior: each word is taken to have been heard this often

    def __post_init__(self) -> None:
        require(self.boost >= 1, f"a boost must be at least 1, not {self.boost}")
        require(
            0 <= self.count <= 1e12, f"a prior count must lie between 0 and 1e12, not {self.count}"
        )
        require(all(self.words), "a vocabulary cannot hold an empty word")


def _check(model: Model, **positive: float) -> None:
    for name, value in positive.items():
        require(1e-12 <= value <= 1e12, f"{name} must lie between 1e-12 and 1e12, not {value}")
    require(0 < model.p_stop < 1, f"p_stop must be above 0 and below 1, not {model.p_stop}")
    choose("phoneme distribution", model.phonemes, ("uniform", "empirical"))

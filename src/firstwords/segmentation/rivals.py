"""The settings of the learners that are not Bayesian models of a whole corpus."""

from dataclasses import dataclass

from firstwords.errors import choose, require


@dataclass(frozen=True)
class Ngs:
    """Venkataraman's (2001) n-gram learner, which backs off to shorter contexts and to spelling."""

    order: int = 1

    def __post_init__(self) -> None:
        require(self.order in (1, 2, 3), f"order must be 1, 2 or 3, not {self.order}")


@dataclass(frozen=True)
class Mbdp:
    """Brent's (1999) MBDP-1, which scores a word by what it adds to the cost of the whole text."""


@dataclass(frozen=True)
class Transitions:
    """A boundary wherever one unit poorly predicts its neighbour."""

    direction: str = "forward"  # P(next unit | this one), or "backward"
    threshold: str = "relative"  # below both neighbours, or "absolute": below the mean of all pairs

    def __post_init__(self) -> None:
        choose("direction", self.direction, ("forward", "backward"))
        choose("threshold", self.threshold, ("relative", "absolute"))


@dataclass(frozen=True)
class Coin:
    """A boundary at each site by the toss of a coin."""

    rate: float = 0.5

    def __post_init__(self) -> None:
        require(0 <= self.rate <= 1, f"rate must lie between 0 and 1, not {self.rate}")

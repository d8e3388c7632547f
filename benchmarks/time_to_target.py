"""A sampler's best time to a log probability, found by one rule for ours and for dpseg."""

import math
import statistics
import sys
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from firstwords.segmentation.sampler import Schedule

SEEDS = (0, 1, 2)
UNENDING = 10**6  # sweeps: a chain is stopped by the clock
SHORTEST = 10  # sweeps of annealing, one for each step


@dataclass(frozen=True)
class Sampler:
    """`trace` runs a schedule with a seed, and yields seconds of sampling and a log probability."""

    name: str
    trace: Callable[[Schedule, int], Iterator[tuple[float, float]]]

    def time(self, plan: Schedule, seed: int, target: float, limit: float) -> float:
        """The seconds until the chain first reaches the target; infinity if over the limit."""
        reached, highest = math.inf, -math.inf
        for seconds, log_p in self.trace(plan, seed):
            if seconds > limit:
                break
            highest = max(highest, log_p)
            if log_p >= target:
                reached = seconds
                break
        outcome = f"{reached:.2f} s" if reached <= limit else f"not within {limit:.2f} s"
        print(
            f"{self.name}, {' + '.join(plan.moves)}, from 1/γ = {plan.hottest} over "
            f"{plan.annealed} sweeps, seed {seed}: {outcome}, log P {highest:,.0f}",
            file=sys.stderr,
            flush=True,
        )
        return reached

    def median_time(self, plan: Schedule, target: float, limit: float) -> float:
        """The median of that over the seeds."""
        return statistics.median(self.time(plan, seed, target, limit) for seed in SEEDS)

    def best_time(self, plans: Sequence[Schedule], target: float, limit: float) -> float:
        """The median time of the schedule that is quickest with the first seed, or infinity.

        Each of the `plans` anneals for as long as the limit allows.
        A schedule's annealing is halved for as long as that makes it the quickest so far. A chain
        is abandoned once it is slower than the quickest, and later schedules are shortened to fit.
        """
        quickest, best = None, limit
        for longest in plans:
            plan = replace(longest, annealed=max(int(longest.annealed * best / limit), SHORTEST))
            while plan.annealed >= SHORTEST:
                seconds = self.time(plan, SEEDS[0], target, best)
                if seconds == math.inf:
                    break
                quickest, best = plan, seconds
                plan = replace(plan, annealed=plan.annealed // 2)
        if quickest is None:
            return math.inf
        others = [self.time(quickest, seed, target, limit) for seed in SEEDS[1:]]
        return statistics.median([best, *others])

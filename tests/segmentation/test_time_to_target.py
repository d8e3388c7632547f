"""The rule by which the benchmark gives a sampler its best time, on made-up traces."""

import math

from benchmarks.time_to_target import UNENDING, Sampler
from firstwords.segmentation.sampler import Schedule

PLANS = [Schedule(("site",), UNENDING, 640, hottest) for hottest in (0.1, 0.5, 0.9)]


def sampler(annealing_needed, swept):
    """A sweep takes a second. Enough annealing reaches log P = 0, `seed` sweeps after its end."""

    def trace(plan, seed):
        for sweep in range(1, plan.sweeps + 1):
            swept.append(plan.hottest)
            enough = plan.annealed >= annealing_needed[plan.hottest]
            yield sweep, 0 if enough and sweep >= plan.annealed + seed else -1

    return Sampler("made up", trace)


def test_a_sampler_is_charged_for_its_quickest_schedule_and_no_further():
    swept = []
    best = sampler({0.1: 300, 0.5: 60, 0.9: math.inf}, swept).best_time(PLANS, 0, limit=640)
    assert best == 80 + 1  # the median seed's
    assert swept.count(0.9) == 81  # abandoned as soon as it was slower


def test_a_sampler_that_never_arrives_has_no_time(capsys):
    never = sampler(dict.fromkeys((0.1, 0.5, 0.9), math.inf), [])
    assert never.best_time(PLANS, 0, limit=700) == math.inf
    assert capsys.readouterr().err.count("not within 700.00 s") == 3

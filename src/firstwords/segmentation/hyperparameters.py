"""Sampling each level's strength and discount, and p#, from what the seating says of them.

The priors are vague: a strength is exponential with mean 10,000, and a discount or p# is uniform.
"""

import math

import numpy as np

from firstwords.segmentation.compiled import kernel
from firstwords.segmentation.state import State, uniform

MEAN_STRENGTH = 10_000.0
_STEPS = 60


def _tally(values: np.ndarray) -> np.ndarray:
    return np.column_stack(np.unique(values[values > 0], return_counts=True)).astype(np.float64)


def infer_level(state: State, level: int, houses: np.ndarray) -> None:
    """Resample the strength and the discount that some houses share."""
    sizes = state.tables[level, 1 : state.tables[level, 0]["size"] + 1]["size"]
    tallies = _tally(houses["served"]), _tally(houses["open"]), _tally(sizes)
    _walk(state, level, MEAN_STRENGTH, *tallies)


@kernel
def log_seating(
    strength: float, discount: float, served: np.ndarray, tables: np.ndarray, sizes: np.ndarray
) -> float:
    """log P(a seating). The arrays tally each house's customers and tables, and each table's size.

    A house gives α (α + d) … for its tables over α (α + 1) … for its customers, and a table gives
    (1 - d) (2 - d) … for all its customers but the first.
    """
    total, ratio = 0.0, strength / discount
    for count, times in served:
        total -= times * (math.lgamma(strength + count) - math.lgamma(strength))
    for count, times in tables:
        rising = math.lgamma(ratio + count) - math.lgamma(ratio) + count * math.log(discount)
        # Past this ratio the two logarithms would cancel, and the discount adds next to nothing.
        total += times * (rising if ratio < 1e10 else count * math.log(strength))
    for count, times in sizes:
        total += times * (math.lgamma(count - discount) - math.lgamma(1 - discount))
    return total


@kernel
def _walk(
    state: State, level: int, mean: float, served: np.ndarray, tables: np.ndarray, sizes: np.ndarray
) -> None:
    """Metropolis steps of many sizes, in the logarithm of the strength and in the discount."""
    now = state.levels[level]
    log_p = log_seating(now["strength"], now["discount"], served, tables, sizes)
    for step in range(_STEPS):
        jump = (2 * uniform(state) - 1) * 200 ** -uniform(state)
        strength = now["strength"] * (math.exp(3 * jump) if step % 2 else 1.0)
        discount = now["discount"] + (0.0 if step % 2 else jump)
        if 0 <= discount < 1:
            new = log_seating(strength, discount, served, tables, sizes)
            prior = (now["strength"] - strength) / mean + (step % 2) * 3 * jump
            if math.log(uniform(state)) < new - log_p + prior:
                state.totals[0]["log_p"] += new - log_p
                now["strength"], now["discount"], log_p = strength, discount, new


def p_stop(state: State) -> float:
    """An n-gram model's p#, as it now stands."""
    return 1 / (1 + math.exp(-state.log_word) / (2 if state.order > 1 else 1))


def infer(state: State, random: np.random.Generator) -> State:
    """Resample all the hyperparameters of an n-gram model."""
    words = state.words
    for level in range(len(state.levels)):
        context = level % state.order
        followed = words[words["level"] == level - 1] if context == 1 else state.pairs
        infer_level(state, level, followed if context else state.levels[level : level + 1])
    # Each table of a lexicon spelt its word once: one stop, and a step for every other unit.
    spelt = np.flatnonzero(words["length"])
    tables, steps = words["tables"][spelt], words["length"][spelt] - 1
    old, new = p_stop(state), random.beta(1 + tables.sum(), 1 + tables @ steps.astype(np.int64))
    stop, step = math.log(new / old), math.log((1 - new) / (1 - old))
    log_rarity = np.log(words["rarity"][spelt]) - stop - step * steps
    words["rarity"][spelt] = np.exp(log_rarity.clip(0, 600))
    state.log_units[:] += step * np.arange(len(state.log_units))
    return state._replace(log_word=state.log_word + stop - step)

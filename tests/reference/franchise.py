"""Pitman-Yor n-gram models by their definition, summed over every way to seat the customers."""

import itertools
from collections import Counter

import numpy as np
from reference.posterior import END, base, segmentations

from firstwords.segmentation.models import Bidirectional, Unigram


def serve(seating, context, word, levels, p0):
    """Yield each way to seat a customer, with its probability.

    A seating is a sorted tuple of (context, word, whether the customer opened a table).
    """
    strength, discount = levels[len(context)]
    house = [(dish, opened) for where, dish, opened in seating if where == context]
    own = [opened for dish, opened in house if dish == word]
    total = len(house) + strength
    if own:
        joined = tuple(sorted((*seating, (context, word, False))))
        yield joined, (len(own) - discount * sum(own)) / total
    opening = (strength + discount * sum(opened for _, opened in house)) / total
    below = serve(seating, context[1:], word, levels, p0) if context else [(seating, p0)]
    for after, p in below:
        yield tuple(sorted((*after, (context, word, True)))), opening * p


def one_way(lines, model, levels):
    text, seatings = "".join(map("".join, lines)), {(): 1.0}
    for words in lines:
        padded = [END] * (model.order - 1) + words + [END] * (model.order > 1)
        for place in range(len(padded) - model.order + 1):
            *context, word = padded[place : place + model.order]
            before, seatings, p0 = seatings, Counter(), base(word, model, text)
            for seating, mass in before.items():
                for after, p in serve(seating, tuple(context), word, levels, p0):
                    seatings[after] += mass * p
    return sum(seatings.values())


def probability(lines, model, levels=None):
    """`levels` holds a strength and a discount for each length of context."""
    levels = levels or [(getattr(model, f"alpha{n}"), model.discount) for n in range(model.order)]
    p = one_way(lines, model, levels)
    if isinstance(model, Bidirectional):
        step = -1 if model.direction == "backward" else 1
        p *= one_way([words[::step] for words in lines], model, levels)
    if isinstance(model, Unigram):
        endings = Counter()
        for final in (place == len(words) - 1 for words in lines for place in range(len(words))):
            p *= (endings[final] + model.rho / 2) / (endings.total() + model.rho)
            endings[final] += 1
    return p


def normalised(weights):
    return {flags: weight / sum(weights.values()) for flags, weight in weights.items()}


def posterior(utterances, model):
    return normalised({f: probability(lines, model) for f, lines in segmentations(utterances)})


def inferred_posterior(utterances, kind, mean_strength, points):
    """With the hyperparameters integrated out by Gaussian quadrature."""
    alphas = np.polynomial.laguerre.laggauss(points)
    shares = [
        (x / 2 + 0.5, w) for x, w in zip(*np.polynomial.legendre.leggauss(points), strict=True)
    ]
    strengths = [(mean_strength * x, w) for x, w in zip(*alphas, strict=True)]
    grid = np.array(list(itertools.product(shares, *[strengths, shares] * kind.order)))
    model, (p_stop, *rest) = kind(), grid[..., 0].T  # The formulas take arrays as they do numbers.
    object.__setattr__(model, "p_stop", p_stop)
    levels, weights = list(zip(rest[::2], rest[1::2], strict=True)), grid[..., 1].prod(axis=1)
    return normalised(
        {f: weights @ probability(lines, model, levels) for f, lines in segmentations(utterances)}
    )

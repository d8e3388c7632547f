"""The analyses' formulas, written out with loops."""

import itertools
import math
import statistics


def d_prime(by_type):
    pairs = []
    for a, b in itertools.combinations(by_type, 2):
        nodes = [
            (statistics.mean(x) - statistics.mean(y))
            / math.sqrt((statistics.variance(x) + statistics.variance(y)) / 2)
            for x, y in zip(a.T.tolist(), b.T.tolist(), strict=True)
        ]
        pairs.append(math.sqrt(statistics.mean(d * d for d in nodes)))
    return statistics.mean(pairs)


def srs(query, found, similarity, shared):
    if not shared:
        query, found = [w for w in query if w not in found], [w for w in found if w not in query]
    if not query or not found:
        return math.nan
    return statistics.mean(max(float(similarity[r, c]) for c in found) for r in query)


def most_hits(found, true, tolerance):
    """The largest one-to-one matching, by trying every one."""
    if not found:
        return 0
    first, *rest = found
    taken = [
        1 + most_hits(rest, true[:i] + true[i + 1 :], tolerance)
        for i, time in enumerate(true)
        if abs(first - time) <= tolerance
    ]
    return max([most_hits(rest, true, tolerance), *taken])

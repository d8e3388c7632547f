"""The analyses' formulas, written out with loops."""

import itertools
import math
import statistics
from collections import Counter

import numpy as np
from scipy.ndimage import gaussian_filter1d
from scipy.signal import find_peaks
from scipy.stats import ttest_ind
from sklearn.svm import SVC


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


def psi(by_type):
    return statistics.mean(
        float(ttest_ind(a[:, node], b[:, node]).pvalue < 0.05)
        for a, b in itertools.combinations(by_type, 2)
        for node in range(by_type.shape[2])
    )


def purity(clusters, types):
    k, pairs = max(types) + 1, Counter(zip(clusters, types, strict=True))
    shares = {(c, t): pairs[c, t] / max(1, clusters.count(c)) for c in range(k) for t in range(k)}
    taken = []
    while shares:
        cluster, kind = max(shares, key=shares.get)
        taken.append(shares[cluster, kind])
        shares = {(c, t): share for (c, t), share in shares.items() if c != cluster and t != kind}
    return statistics.mean(taken)


def distance(a, b):
    return 1 - float(a @ b) / (math.hypot(*a) * math.hypot(*b) or 1)


def cosine_distances(by_type):
    within = [distance(a, b) for own in by_type for a, b in itertools.combinations(own, 2)]
    across = [
        distance(a, b) for one, two in itertools.combinations(by_type, 2) for a in one for b in two
    ]
    return statistics.mean(within), statistics.mean(across)


def abx(by_type, sentences):
    tokens = list(np.ndindex(sentences.shape))
    results = []
    for x, a, b in itertools.product(tokens, repeat=3):
        if a[0] == x[0] != b[0] and sentences[x] not in (sentences[a], sentences[b]):
            near, far = distance(by_type[x], by_type[a]), distance(by_type[x], by_type[b])
            results.append(1 if near < far else 0.5 if near == far else 0)
    return statistics.mean(results)


def standardised(train, test):
    mean, sd = train.mean(axis=0), np.where(train.std(axis=0) > 0, train.std(axis=0), 1)
    return (train - mean) / sd, (test - mean) / sd


def svm(train, types, test, penalty):
    train, test = standardised(train, test)
    return SVC(C=penalty / train.shape[1], kernel="linear").fit(train, types).predict(test)


def knn(train, types, test, neighbours):
    guesses = []
    for token in test:
        nearest = sorted(range(len(train)), key=lambda row: distance(token, train[row]))
        votes = Counter(types[row] for row in nearest[:neighbours])
        guesses.append(max(sorted(votes), key=votes.get))
    return guesses


def best_node(train, types, test):
    train, test = standardised(train, test)

    def evidence(token, kind):
        means = train[types == kind].mean(axis=0)
        node = max(range(len(means)), key=lambda node: abs(means[node]))
        density = statistics.NormalDist().pdf
        return density(token[node] - means[node]) / density(token[node])

    return [max(set(types), key=lambda kind: evidence(token, kind)) for token in test]


def average_recall(predicted, types, importance):
    recalls = {kind: (predicted[types == kind] == kind).mean() for kind in set(types)}
    return np.average(list(recalls.values()), weights=[importance[kind] for kind in recalls])


def at_100_a_second(frames, seconds, duration):
    """The nearest frame at each tick; of two, the later."""
    ticks = [tick / 100 for tick in range(int(duration * 100 + 1e-6) + 1)]
    rows = [min(range(len(seconds)), key=lambda j: abs(seconds[j] - t - 1e-7)) for t in ticks]
    return np.array(ticks), frames[rows]


def token_mean(ticks, frames, start, end):
    inside = [row for row, tick in enumerate(ticks) if start - 1e-6 <= tick < end - 1e-6]
    after = [row for row, tick in enumerate(ticks) if start - 1e-6 <= tick]
    return frames[inside or after[:1] or [-1]].mean(axis=0)


def entropy(frames):
    values, lowest = [], min(0, frames.min())
    for frame in (frames - lowest).tolist():
        shares = (
            [value / sum(frame) for value in frame] if sum(frame) else [1 / len(frame)] * len(frame)
        )
        values.append(-sum(p * math.log2(p) for p in shares if p) / math.log2(len(frame)))
    return np.array(values)


def peaks(curve, seconds, rising):
    """One utterance's peaks, as their times and heights."""
    if rising:
        curve = np.diff(gaussian_filter1d(curve, 0.5, mode="nearest"))
        seconds = (seconds[1:] + seconds[:-1]) / 2
    if len(curve) < 3 or not np.ptp(curve):
        return [], []
    found, about = find_peaks((curve - curve.mean()) / curve.std(), prominence=0)
    return seconds[found], about["prominences"]


def count(found, true, tolerance):
    """One utterance's hits, found and true boundaries, away from its edges."""
    found, inner = (
        [time for time in times if true[0] + tolerance < time < true[-1] - tolerance]
        for times in (found, true)
    )
    return [most_hits(found, inner, tolerance), len(found), len(inner)]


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

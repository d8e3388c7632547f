"""The incremental learners by their definitions: every segmentation of an utterance is tried."""

import math
from collections import Counter

from reference import posterior

from firstwords.segmentation.models import Unigram
from firstwords.segmentation.rivals import Mbdp, Ngs


def ngrams(lines, n):
    return Counter(tuple(words[i : i + n]) for words in lines for i in range(len(words) - n + 1))


def spelling(word, lines, alphabet):
    letters = Counter(alphabet + "#" + "".join(w + "#" for (w,) in ngrams(lines, 1)))
    share = {unit: max(1, letters[unit]) / letters.total() for unit in word + "#"}
    return math.prod(share[unit] for unit in word + "#") / (1 - share["#"])


def ngs(gram, lines, alphabet):
    counts = ngrams(lines, len(gram))
    novelty = len(counts) / (len(counts) + counts.total()) if counts else 1
    if counts[gram]:
        context = ngrams(lines, len(gram) - 1)[gram[:-1]] if gram[1:] else counts.total()
        return (1 - novelty) * counts[gram] / context
    return novelty * (
        ngs(gram[1:], lines, alphabet) if gram[1:] else spelling(gram[0], lines, alphabet)
    )


def mbdp(word, lines, alphabet):
    counts = ngrams(lines, 1)
    tokens, types, times = counts.total() + len(lines) + 1, len(counts) + 2, counts[word,] + 1
    if times > 1:
        return times / tokens * ((times - 1) / times) ** 2
    return (
        6
        / math.pi**2
        * types
        / tokens
        * ((types - 1) / types) ** 2
        * spelling(word, lines, alphabet)
    )


def weight(words, model, lines, alphabet, tables=None):
    """That of one segmentation, with the counts of `lines` fixed. The bigram's needs `tables`."""
    if isinstance(model, Ngs):
        grams = (tuple(words[max(0, end - model.order) : end]) for end in range(1, len(words) + 1))
        return math.prod(ngs(gram, lines, alphabet) for gram in grams)
    if isinstance(model, Mbdp):
        return math.prod(mbdp(word, lines, alphabet) for word in words)
    if isinstance(model, Unigram):
        draws = Counter(word for line in lines for word in line)
        going_on = (draws.total() - len(lines) + model.rho / 2) / (draws.total() + model.rho)
        drawn = (posterior.draw(word, draws + Counter(tables), model, alphabet) for word in words)
        return math.prod(drawn) * going_on ** (len(words) - 1)
    pairs = Counter(posterior.bigrams(lines))
    return math.prod(
        (pairs[before, word] + model.alpha1 * posterior.draw(word, tables, model, alphabet))
        / (sum(n for (first, _), n in pairs.items() if first == before) + model.alpha1)
        for before, word in posterior.bigrams([words])
    )


def weights(utterance, *known):
    return {
        tuple(words): weight(words, *known) for _, (words,) in posterior.segmentations([utterance])
    }


def transitions(utterances, model):
    """The utterances with spaces, by transitional probabilities with ^ for an edge."""
    stream = "^" + "^".join(utterances) + "^"
    pairs = Counter(stream[i : i + 2] for i in range(len(stream) - 1))
    given = 0 if model.direction == "forward" else 1
    p = {
        pair: n / sum(m for other, m in pairs.items() if other[given] == pair[given])
        for pair, n in pairs.items()
    }

    def cut(i):
        here = p[stream[i : i + 2]]
        if model.threshold == "absolute":
            return here < sum(p.values()) / len(p)
        return here < p[stream[i - 1 : i + 1]] and here < p[stream[i + 1 : i + 3]]

    marked = (
        unit + " " * ("^" not in stream[i : i + 2] and cut(i)) for i, unit in enumerate(stream)
    )
    return "".join(marked).strip("^").split("^")

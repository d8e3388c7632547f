"""The two models' probabilities by their definitions, and posteriors by trying every segmentation.

Utterances are strings, and a segmentation is a list of utterances, each a list of words.
"""

import itertools
from collections import Counter

from firstwords.segmentation.models import Unigram

END = ""


def segmentations(utterances):
    """Yield every segmentation, with a 0 or 1 for whether a word ends at each unit."""

    def cuts(text):
        for inner in itertools.product((0, 1), repeat=len(text) - 1):
            marked = "".join(unit + " " * cut for unit, cut in zip(text, (*inner, 1), strict=True))
            yield (*inner, 1), marked.split()

    for choice in itertools.product(*map(cuts, utterances)):
        yield sum((flags for flags, _ in choice), ()), [words for _, words in choice]


def base(word, model, text):
    p = model.p_stop * (1 - model.p_stop) ** (len(word) - 1)
    for unit in word:
        p *= text.count(unit) / len(text) if model.phonemes == "empirical" else 1 / len(set(text))
    return p if isinstance(model, Unigram) else 0.5 * p if word else 0.5


def draw(word, draws, model, text):
    return (draws[word] + model.alpha0 * base(word, model, text)) / (draws.total() + model.alpha0)


def unigram(lines, model, text, draws):
    p, draws, endings = 1.0, Counter(draws), Counter()
    for words in lines:
        for place, word in enumerate(words, start=1):
            final = place == len(words)
            p *= draw(word, draws, model, text)
            p *= (endings[final] + model.rho / 2) / (endings.total() + model.rho)
            draws[word] += 1
            endings[final] += 1
    return p


def bigrams(lines):
    return [pair for words in lines for pair in itertools.pairwise([END, *words, END])]


def bigram(pairs, model, text, tables, earlier=()):
    """P(pairs | earlier pairs), summed over every way to seat them."""
    if not pairs:
        return 1.0
    (context, word), *rest = pairs
    total = sum(first == context for first, _ in earlier) + model.alpha1
    old, new = earlier.count(pairs[0]), model.alpha1 * draw(word, tables, model, text)
    earlier, more = (*earlier, pairs[0]), tables + Counter([word])
    if model.backoff == "types":  # the paper's section 3.2.3: only a new pair adds to the back-off
        return (old + new) / total * bigram(rest, model, text, tables if old else more, earlier)
    p = new * bigram(rest, model, text, more, earlier)
    return (p + (old and old * bigram(rest, model, text, tables, earlier))) / total


def probability(lines, model, known=None):
    text, known = "".join(map("".join, lines)), Counter(known)
    if isinstance(model, Unigram):
        return unigram(lines, model, text, known)
    return bigram(bigrams(lines), model, text, known)


def posterior(utterances, model, known=None):
    weights = {
        flags: probability(lines, model, known) for flags, lines in segmentations(utterances)
    }
    return {flags: weight / sum(weights.values()) for flags, weight in weights.items()}


def site_sampler_limit(utterances, model, vocabulary=(), boost=1.0):
    """Where sweeps of the paper's conditionals end up, whether or not they have a joint model."""
    states = dict(segmentations(utterances))
    steps = [
        {flags: _site(states, flags, site, model, vocabulary, boost) for flags in states}
        for site in range(len("".join(utterances)))
        if any(not flags[site] for flags in states)
    ]
    mass = dict.fromkeys(states, 1 / len(states))
    for step in steps * 300:
        before, mass = mass, dict.fromkeys(states, 0.0)
        for flags, outcomes in step.items():
            for outcome, p in outcomes.items():
                mass[outcome] += before[flags] * p
    return mass


def _site(states, flags, site, model, vocabulary, boost):
    one, two = ((*flags[:site], cut, *flags[site + 1 :]) for cut in (0, 1))
    text, weights = "".join(map("".join, states[flags])), {}
    for hypothesis, size in ((one, 1), (two, 2)):
        lines, index = states[hypothesis], sum(flags[:site])
        if isinstance(model, Unigram) or model.backoff == "tables":
            weight = probability(lines, model)
        else:
            pairs = bigrams(lines)
            first = [i for i, (_, word) in enumerate(pairs) if word][index]
            others = (*pairs[:first], *pairs[first + size + 1 :])
            types = Counter(word for _, word in set(others))
            weight = bigram(pairs[first : first + size + 1], model, text, types, others)
        words = [word for line in lines for word in line][index : index + size]
        weights[hypothesis] = weight * (boost if set(words) <= set(vocabulary) else 1)
    return {hypothesis: weight / sum(weights.values()) for hypothesis, weight in weights.items()}


def total_variation(p, q):
    return sum(abs(p.get(state, 0) - q.get(state, 0)) for state in {*p, *q}) / 2

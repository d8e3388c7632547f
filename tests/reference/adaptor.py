"""An adaptor grammar run forwards in every way that yields a corpus, straight from its rules.

A history is (choices, tables). A table is (category, its words with a space after each, size).
Every generator yields (history, what has been said so far, probability).
"""

import itertools
from collections import Counter


def posterior(utterances, grammar, classes, strength, discount):
    """The probability of each segmentation. `classes` maps a name to the units that are in it."""

    def choose(history, group, option, priors):
        choices, tables = history
        made = [each for name, each in choices if name == group]
        p = (made.count(option) + priors[option]) / (len(made) + sum(priors))
        return ((*choices, (group, option)), tables), p

    def category(name, history, text):
        """Say something that `text` begins with."""
        if name in classes:
            if text and text[0] in classes[name]:
                members = classes[name]
                after, p = choose(history, name, members.index(text[0]), [1] * len(members))
                yield after, text[0], p
        elif name in grammar.cached:
            yield from cached(name, history, text)
        else:
            yield from afresh(name, history, text)

    def cached(name, history, text):
        choices, tables = history
        sizes = [size for owner, _, size in tables if owner == name]
        total = sum(sizes) + strength
        for index, (owner, said, size) in enumerate(tables):
            if owner == name and text.startswith(said.replace(" ", "")):
                fuller = (*tables[:index], (owner, said, size + 1), *tables[index + 1 :])
                yield (choices, fuller), said, (size - discount) / total
        for (choices, tables), inside, p in afresh(name, history, text):
            said, opening = inside + " " * (name in grammar.words), strength + discount * len(sizes)
            yield (choices, (*tables, (name, said, 1))), said, p * opening / total

    def afresh(name, history, text):
        rows = grammar.rules[name].split("|")
        for number, row in enumerate(rows):
            after, p = choose(history, name, number, grammar.priors.get(name, [1] * len(rows)))
            for end, said, q in items((name, number), row.split(), after, text):
                yield end, said, p * q

    def items(rule, row, history, text):
        if not row:
            yield history, "", 1.0
            return
        name, mark, group = row[0].rstrip("?+"), row[0][-1], (rule, len(row))
        if mark == "?":
            after, p = choose(history, group, 0, [1, 1])
            yield from ((h, said, p * q) for h, said, q in items(rule, row[1:], after, text))
            history, taken = choose(history, group, 1, [1, 1])
        for middle, first, p in category(name, history, text):
            ways = [(middle, row[1:], taken if mark == "?" else 1.0)]
            if mark == "+":
                turns = [choose(middle, group, option, [1, 1]) for option in (0, 1)]
                ways = [(after, row[option:], q) for option, (after, q) in enumerate(turns)]
            gap, rest = " " * (rule == "utterance"), text[len(first.replace(" ", "")) :]
            for after, remaining, q in ways:
                for end, said, r in items(rule, remaining, after, rest):
                    yield end, first + gap + said, p * q * r

    states = {(((), ()), ()): 1.0}
    for text in utterances:
        before, states = states, Counter()
        for (history, flags), mass in before.items():
            for end, said, p in items(
                "utterance", [f"{next(iter(grammar.rules))}+"], history, text
            ):
                if said.replace(" ", "") == text:
                    cuts = [int(b == " ") for a, b in itertools.pairwise(said) if a != " "]
                    merged = tuple(sorted(end[0], key=str)), tuple(sorted(end[1]))
                    states[merged, (*flags, *cuts)] += mass * p
    weights = Counter()
    for (_, flags), mass in states.items():
        weights[flags] += mass
    return {flags: weight / weights.total() for flags, weight in weights.items()}

"""From the peaks of a matchmap to stretches of phonemes, and stretches to compare them with."""

from collections import Counter, defaultdict
from typing import NamedTuple

import numpy as np

from firstwords.analysis.timeline import Times, nearest
from firstwords.joining.matchmaps import Matchmaps
from firstwords.joining.strings import Strings
from firstwords.joining.units import clusters
from firstwords.segmentation.chains import Job, run_all
from firstwords.segmentation.sampler import schedule

GROUP, MOST_GROUPS, SMALLEST_GROUP = 12, 1500, 4  # peaks; groups; peaks
AGREEMENT = 0.9  # the share of a group that must have a string
LONGEST = 12  # phonemes


class Stretches(NamedTuple):
    """Runs of a corpus's units: the first of each, and the one after its last."""

    first: np.ndarray
    stop: np.ndarray

    def texts(self, strings: Strings) -> list[str]:
        """Each one's units, as `Strings.text` writes them."""
        return [strings.text[a:b] for a, b in zip(self.first, self.stop, strict=True)]


def tied_stretches(maps: Matchmaps, strings: Strings, seed: int) -> Stretches:
    """Group the peaks by meaning, and find the longest string that most of a group lie on."""
    if len(maps.peaks) < SMALLEST_GROUP:
        return Stretches(*np.zeros((2, 0), int))
    count = min(-(-len(maps.peaks) // GROUP), MOST_GROUPS)
    group_of = clusters(maps.meanings, count, seed).predict(maps.meanings.astype(np.float32))
    places = nearest(strings.middles, maps.frames.where(maps.peaks))
    spans: set[tuple[int, int]] = set()
    for group in np.flatnonzero(np.bincount(group_of) >= SMALLEST_GROUP):
        spans.update(_shared(strings, places[group_of == group]))
    return Stretches(*np.array(sorted(spans), int).reshape(-1, 2).T)


def _shared(strings: Strings, places: np.ndarray) -> list[tuple[int, int]]:
    """Where the longest string lies that most of these units are in or next to."""
    text, corpus, owner = strings.text, strings.corpus, strings.owner[places]
    found: dict[str, dict[int, int]] = defaultdict(dict)
    lines = zip(places.tolist(), strings.opening[owner], corpus.ends[owner], strict=True)
    for peak, (place, start, end) in enumerate(lines):
        for first in range(max(start, place - LONGEST), min(place + 2, end)):
            for stop in range(max(first + 2, place), min(first + LONGEST, end) + 1):
                found[text[first:stop]][peak] = first
    agreed = [(len(s), len(at), s) for s, at in found.items() if len(at) >= AGREEMENT * len(places)]
    length, _, best = max(agreed, default=(0, 0, ""))
    return [(first, first + length) for first in found[best].values()]


def around_peaks(maps: Matchmaps, strings: Strings) -> Stretches:
    """The unit under each peak, with its neighbours in the utterance."""
    places = nearest(strings.middles, maps.frames.where(maps.peaks))
    start, end = (edge[strings.owner[places]] for edge in (strings.opening, strings.corpus.ends))
    return Stretches(np.maximum(places - 1, start), np.minimum(places + 2, end))


def random_stretches(like: Stretches, strings: Strings, seed: int) -> Stretches:
    """Stretches of the same durations in the same utterances, at random times."""
    owner, line = strings.owner[like.first], strings.middles.on_a_line
    seconds = strings.end[like.stop - 1] - strings.start[like.first]
    earliest, end = (
        strings.start[strings.opening[owner]],
        strings.end[strings.corpus.ends[owner] - 1],
    )
    start = earliest + np.random.default_rng(seed).random(len(owner)) * (end - seconds - earliest)
    first, stop = (
        np.searchsorted(line, Times(t, owner).on_a_line) for t in (start, start + seconds)
    )
    return Stretches(first[first < stop], stop[first < stop])


def substrings(strings: Strings) -> Counter[str]:
    """How often each string occurs within an utterance, if it is not mostly part of a longer one.

    That is so if one phoneme before or after it accounts for over half of its occurrences.
    """
    counts = Counter(
        line[first : first + length]
        for line in strings.lines
        for length in range(2, LONGEST + 1)
        for first in range(len(line) - length + 1)
    )
    often = {text: times for text, times in counts.items() if times > 1}
    parts = {part for s, n in often.items() for part in (s[1:], s[:-1]) if 2 * n > counts[part]}
    return Counter({text: times for text, times in often.items() if text not in parts})


def segmented(strings: Strings, sweeps: int, seed: int) -> Stretches:
    """The words that the bigram learner finds by itself."""
    (chain,) = run_all([Job(strings.corpus, plan=schedule("site", sweeps), seed=seed)])
    stop = np.flatnonzero(chain.segmentation.boundaries) + 1
    return Stretches(np.append(0, stop[:-1]), stop)

"""Words found in time, scored against an alignment as Part I scores boundaries."""

import functools
from dataclasses import dataclass

import numpy as np

from firstwords import intervals
from firstwords.analysis.boundaries import SCORES, SLACK, TOLERANCE, Reference, reference
from firstwords.analysis.timeline import Times, nearest, true_boundaries
from firstwords.corpora.aligned import AlignedSpeech
from firstwords.joining.strings import tier


def _matches(starts: np.ndarray, ends: np.ndarray, true: np.ndarray, reach: float) -> np.ndarray:
    """Which gaps between `true` times some stretch matches at both ends, one to one."""
    matched = [-1]
    near = zip(true.searchsorted(starts - reach), true.searchsorted(starts + reach), strict=True)
    for (first, stop), end in zip(near, ends, strict=True):
        free = range(max(first, matched[-1] + 1), min(stop, len(true) - 1))
        matched += [n for n in free if abs(true[n + 1] - end) <= reach][:1]
    return np.array(matched[1:], int)


@dataclass(frozen=True, eq=False)
class Answers:
    """The true words of some speech."""

    speech: AlignedSpeech

    def __post_init__(self) -> None:
        tier(self.speech, "word")

    @property
    def fingerprint(self) -> object:
        return [self.speech.clips, self.speech.tokens.to_csv()]

    @functools.cached_property
    def _edges(self) -> Times:
        return true_boundaries(self.speech.tokens, "word")

    @functools.cached_property
    def boundaries(self) -> Reference:
        """The boundaries inside utterances."""
        return reference(self._edges, len(self.speech.clips), TOLERANCE["word"])

    @functools.cached_property
    def _is_word(self) -> np.ndarray:
        """Whether a word, and not a pause, follows each true boundary."""
        words = tier(self.speech, "word")
        starts = Times(words["start"].to_numpy(), words["utterance"].to_numpy())
        return np.isin(np.arange(len(self._edges.owner)), nearest(self._edges, starts))

    def tokens(self, found: Times) -> np.ndarray:
        """Right, found and true words: (utterances, 3).

        A word is right if both its ends are within the tolerance. The start and end of the speech
        are given, and a stretch that matches a pause counts neither way.
        """
        true, count = self._edges, len(self.speech.clips)
        outer = (np.diff(true.owner, prepend=-1) != 0) | (np.diff(true.owner, append=-1) != 0)
        inner = found.where(self.boundaries.inside(found))
        cuts = Times(*map(np.concatenate, zip(inner, true.where(outer), strict=True)))
        cuts = cuts.where(np.argsort(cuts.on_a_line))
        within = np.diff(cuts.owner) == 0
        start, end, line = cuts.on_a_line[:-1][within], cuts.on_a_line[1:][within], true.on_a_line
        matched = _matches(start, end, line, TOLERANCE["word"] + SLACK)
        pauses, right = (
            np.bincount(true.owner[matched[self._is_word[matched] == side]], minlength=count)
            for side in (False, True)
        )
        proposed = np.bincount(cuts.owner[1:][within], minlength=count) - pauses
        words = np.bincount(true.owner[self._is_word], minlength=count)
        return np.column_stack([right, proposed, words])

    def boundary_f(self, found: Times) -> float:
        """What every method is tuned for."""
        return float(SCORES["f"](self.boundaries.count(found).sum(axis=0)))

    def scores(self, found: Times) -> dict[str, intervals.Measurement]:
        """Boundary and token scores in percent, with 95% intervals from resampling utterances."""
        edges, words = self.boundaries.count(found), self.tokens(found)
        measured = {
            "BP": (edges, "precision"),
            "BR": (edges, "recall"),
            "BF": (edges, "f"),
            "R-value": (edges, "r_value"),
            "F": (words, "f"),
        }
        return {
            name: intervals.bootstrap(counts, lambda n, f=SCORES[score]: 100 * f(n))  # type: ignore[misc]
            for name, (counts, score) in measured.items()
        }

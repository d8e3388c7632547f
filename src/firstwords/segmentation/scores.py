"""How well a segmentation agrees with the gold one."""

import itertools
import math

import numpy as np

from firstwords.corpora.phonemes import Segmentation
from firstwords.errors import require

# The literature's nine abbreviations: word tokens, boundaries and lexicon.
NINE = {
    prefix + letter: f"{level}_{measure}"
    for prefix, level in {"": "token", "B": "boundary_noedge", "L": "type"}.items()
    for letter, measure in {"P": "precision", "R": "recall", "F": "fscore"}.items()
}


def score(found: Segmentation, gold: Segmentation) -> dict[str, float]:
    """Precision, recall and F of tokens, types and boundaries, under wordseg's twelve names.

    A token is right if both its boundaries are. A score with nothing to count is NaN.

    >>> from firstwords.corpora.phonemes import from_words
    >>> score(from_words([["ab", "cd"]]), from_words([["ab", "c", "d"]]))["token_precision"]
    0.5
    """
    ours, theirs = found.corpus, gold.corpus
    same = np.array_equal(ours.units, theirs.units) and np.array_equal(ours.ends, theirs.ends)
    require(
        same and ours.alphabet == theirs.alphabet, "the two segmentations are of different text"
    )
    shared = found.boundaries & gold.boundaries
    ends = np.array([shared.sum(), found.boundaries.sum(), gold.boundaries.sum()])
    lexicon, gold_lexicon = _lexicon(found), _lexicon(gold)
    counts = {  # right, found, gold
        "token": (right_tokens(found, gold).sum(), *ends[1:]),
        "type": (len(lexicon & gold_lexicon), len(lexicon), len(gold_lexicon)),
        "boundary_all": tuple(ends + len(theirs.ends)),
        "boundary_noedge": tuple(ends - len(theirs.ends)),
    }
    scores = {}
    for level, (right, proposed, true) in counts.items():
        scores[f"{level}_precision"] = _ratio(right, proposed)
        scores[f"{level}_recall"] = _ratio(right, true)
        scores[f"{level}_fscore"] = _ratio(2 * right, proposed + true)
    return scores


def right_tokens(found: Segmentation, gold: Segmentation) -> np.ndarray:
    """For each token of `found`, whether `gold` has it too."""
    either = found.boundaries | gold.boundaries
    both = (found.boundaries & gold.boundaries)[either]
    return (both & np.append(True, both[:-1]))[found.boundaries[either]]


def _lexicon(segmentation: Segmentation) -> set[bytes]:
    units = segmentation.corpus.units
    text, ends = units.tobytes(), (np.flatnonzero(segmentation.boundaries) + 1) * units.itemsize
    return {text[start:end] for start, end in itertools.pairwise([0, *ends.tolist()])}


def _ratio(part: int, whole: int) -> float:
    return float(part / whole) if whole else math.nan

"""How well a segmentation agrees with the gold one."""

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
    either = shared[found.boundaries | gold.boundaries]  # at each boundary: do both have it?
    right_tokens = (either & np.append(True, either[:-1])).sum()
    ends = np.array([shared.sum(), found.boundaries.sum(), gold.boundaries.sum()])
    lexicon, gold_lexicon = set(found.words()), set(gold.words())
    counts = {  # right, found, gold
        "token": (right_tokens, *ends[1:]),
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


def _ratio(part: int, whole: int) -> float:
    return float(part / whole) if whole else math.nan

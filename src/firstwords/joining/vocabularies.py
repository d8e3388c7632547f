"""From strings that recur to a vocabulary, by way of what lies between them."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from firstwords.corpora.phonemes import Word, from_words
from firstwords.joining.strings import Strings
from firstwords.segmentation.chains import segment
from firstwords.segmentation.models import Unigram

CANDIDATES, RECURRING = 400, 3  # how many strings are considered, and how often each must come
COMMONEST = 3  # gap words that are trusted
_BOUND = 0.9  # A string that follows a word this often is taken to be part of it.
FOLLOWERS = 8  # A gap counts if it comes before so many different words.


@dataclass(frozen=True)
class Rule:
    """Which recurring strings are taken for words."""

    shortest: int = 3  # phonemes
    share: float = 0.15  # of a string's occurrences that must have been picked out
    gaps: bool = True  # whether what recurs between the words is taken too

    def __str__(self) -> str:
        gaps = "with" if self.gaps else "no"
        return f"{self.shortest}+ phonemes, picked {self.share:.0%}+, {gaps} gaps"


def recurring(picked: Counter[str], strings: Strings, rule: Rule) -> list[str]:
    """The strings that pass a rule, commonest first.

    A rule with a `share` also drops those that only add to another: the ones that end in one, like
    "a man", or begin with a commoner one, like "dog and".
    """
    often = [s for s, n in picked.most_common() if n >= RECURRING and len(s) >= rule.shortest]
    if not rule.share:
        return often[:CANDIDATES]
    passed = [s for s in often[:CANDIDATES] if picked[s] >= rule.share * strings.count(s)]
    words = Counter({s: picked[s] for s in passed})
    return [
        s
        for s in passed
        if not any(words[s[cut:]] or words[s[:cut]] > words[s] for cut in range(1, len(s)))
    ]


def with_gaps(words: Sequence[str], strings: Strings, seed: int) -> list[str]:
    """Take the words out of every utterance, and add the words of the pieces that are left.

    The unigram learner segments the list of pieces, in which each stands once. So "in the" is no
    more familiar to it than "in a", and it parts both. All come back in order of frequency.
    """
    known = "|".join([*sorted(words, key=len, reverse=True), "\n"])
    parts = re.split(f"({known})", "\n".join([*strings.lines, ""]))
    followers = defaultdict(set)
    for gap, word in zip(parts[::2], parts[1::2], strict=False):
        followers[gap].add(word)
    counts = Counter(word for word in parts[1::2] if word != "\n")
    if gaps := Counter(gap for gap in parts[::2] if gap and len(followers[gap]) >= FOLLOWERS):
        chain = segment(from_words([gap] for gap in gaps).corpus, Unigram(), sweeps=100, seed=seed)
        for pieces, times in zip(chain.segmentation.utterances(), gaps.values(), strict=True):
            for piece in pieces:
                counts["".join(piece)] += times
    return _tidied([word for word, _ in counts.most_common()], words, strings)


def _tidied(ranked: Sequence[str], tied: Collection[str], strings: Strings) -> list[str]:
    """Only the commonest gap words may be one phoneme long, or be cut off a word's front.

    So the stray "z" of a plural is dropped, and "a beach" becomes "beach" if that is also heard
    without its "a".
    """
    little = [word for word in ranked if word not in tied][:COMMONEST]
    front = re.compile(f"^(?:{'|'.join(little)})(?=...)")

    def bare(word: str) -> str:
        rest = front.sub("", word)
        return rest if strings.count(word) < _BOUND * strings.count(rest) else word

    return list(dict.fromkeys(bare(word) for word in ranked if len(word) > 1 or word in little))


def vocabulary(picked: Counter[str], strings: Strings, rule: Rule, seed: int) -> list[Word]:
    """The words that a rule finds among the strings that were picked out, commonest first."""
    words = recurring(picked, strings, rule)
    return list(map(strings.word, with_gaps(words, strings, seed) if rule.gaps else words))

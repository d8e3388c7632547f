"""Which tiers of a file hold its words, syllables and phones, and whose they are."""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from firstwords.corpora.flite import Span
from firstwords.corpora.intervals import Interval
from firstwords.errors import require

_UNIT = r"(?P<unit>phone|syllable|word)(?:me)?s?"
_SPEAKER = r"(?:(?P<speaker>.*?)[\s_:-]+)?"
_USUAL_NAME = re.compile(rf"{_SPEAKER}{_UNIT}(?:_\d+)?", re.IGNORECASE)
_WEBMAUS = {"ORT-MAU": "word", "MAS": "syllable", "MAU": "phone"}


class Tier(NamedTuple):
    """A named row of intervals. Its `fault`, if it has one, matters only if the tier is used."""

    name: str
    intervals: list[Interval]
    fault: str = ""


class _Role(NamedTuple):
    """What a tier holds. Of the tiers of one unit, those of the lowest `rank` are used."""

    rank: int
    unit: str
    speaker: str


class TierNames:
    """The usual names of tiers, and before them the user's own, each written as `UNIT=NAME`.

    >>> tiers = [Tier("ortho", [Interval("dog", 0.0, 1.0)])]
    >>> TierNames(["words=ortho"]).speakers(tiers)
    [[Span(unit='word', label='dog', start=0.0, end=1.0)]]
    """

    def __init__(self, named: Sequence[str] = ()) -> None:
        self._units: dict[str, str] = {}  # by the name of the user's tier
        for setting in [named] if isinstance(named, str) else named:
            if setting == "auto":
                continue
            match = re.fullmatch(rf"(?i)\s*{_UNIT}\s*=\s*(?P<name>.*\S)\s*", setting)
            require(
                match,
                f"tiers takes words=NAME, syllables=NAME or phones=NAME, and not {setting!r}",
            )
            assert match
            self._units[match["name"]] = match["unit"].lower()
        self.unmet = set(self._units)  # the user's names that no file has had so far

    def speakers(self, tiers: Sequence[Tier]) -> list[list[Span]]:
        """For each speaker, the labels of every unit."""
        roles = [(role, tier) for tier in tiers if (role := self._role(tier.name.strip()))]
        require(
            roles,
            "it has no labels in a tier named words, syllables or phones: name its tiers, "
            "as in -p tiers words=NAME,phones=NAME",
        )
        best = {role.unit: role.rank for role, _ in sorted(roles, reverse=True)}
        used = [(role, tier) for role, tier in roles if role.rank == best[role.unit]]
        require(
            len({role for role, _ in used}) == len(used),
            "it has two tiers of one unit, such as phones and phonemes: rename one, or choose "
            "one, as in -p tiers phones=NAME",
        )
        # If each unit has one tier, then the "IPA" of "IPA phones" is no speaker.
        several = len(used) > len(best)
        spans: dict[str, list[Span]] = defaultdict(list)
        for role, tier in used:
            require(not tier.fault, tier.fault)
            speaker = role.speaker if several else ""
            spans[speaker] += [Span(role.unit, *each) for each in tier.intervals]
        return list(spans.values())

    def _role(self, name: str) -> _Role | None:
        usual = _USUAL_NAME.fullmatch(name)
        speaker = (usual and usual["speaker"]) or ""
        for own, unit in self._units.items():
            if name.casefold() == own.casefold():
                self.unmet.discard(own)
                return _Role(0, unit, speaker)
        for own, unit in self._units.items():
            if match := re.fullmatch(_SPEAKER + re.escape(own), name, re.IGNORECASE):
                self.unmet.discard(own)
                return _Role(1, unit, match["speaker"] or "")
        if usual:  # Beside "words", a tier named "key words" is a note.
            return _Role(3 if speaker else 2, usual["unit"].lower(), speaker)
        if name.upper() in _WEBMAUS:
            return _Role(4, _WEBMAUS[name.upper()], "")
        return None

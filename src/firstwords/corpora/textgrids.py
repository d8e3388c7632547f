"""Praat TextGrids."""

import re
from collections import defaultdict
from pathlib import Path

from praatio import textgrid
from praatio.utilities.errors import PraatioException

from firstwords.corpora.flite import Span
from firstwords.errors import InputError, require

# praatio numbers a tier whose name is taken.
_TIER = re.compile(r"(?:(.*?)[\s_:-]+)?(phone|syllable|word)(?:me)?s?(?:_\d+)?", re.IGNORECASE)


def read_textgrid(file: Path) -> list[list[Span]]:
    """For each speaker, the labels of every unit."""
    try:
        grid = textgrid.openTextgrid(str(file), False, "silence", "rename")
    except (PraatioException, OSError, ValueError, LookupError, TypeError, AttributeError) as error:
        raise InputError("its TextGrid cannot be read") from error
    tiers = [
        (named[1], named[2].lower(), tier)
        for tier in grid.tiers
        if (named := _TIER.fullmatch(tier.name.strip())) and isinstance(tier, textgrid.IntervalTier)
    ]
    require(
        len({(prefix, unit) for prefix, unit, _ in tiers}) == len(tiers),
        "its TextGrid has two tiers of one unit, such as phones and phonemes: rename one",
    )
    bare = {
        unit for prefix, unit, _ in tiers if not prefix
    }  # Beside "words", "key words" is a note.
    tiers = [(prefix, unit, tier) for prefix, unit, tier in tiers if not prefix or unit not in bare]
    several = len({unit for _, unit, _ in tiers}) < len(tiers)  # Else "IPA phones" is no speaker.
    speakers: dict[object, list[Span]] = defaultdict(list)
    for prefix, unit, tier in tiers:
        speakers[several and prefix] += [Span(unit, text, *times) for *times, text in tier.entries]
    require(tiers, "its TextGrid has no labels in a tier named words, syllables or phones")
    return list(speakers.values())

"""One audio file with its Praat TextGrid, read as utterances."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import soundfile
from praatio import textgrid
from praatio.utilities.errors import PraatioException

from firstwords.corpora.audio import Recording
from firstwords.corpora.flite import Span
from firstwords.errors import InputError, require
from firstwords.fingerprints import digest

LONGEST = 30.0  # seconds in an utterance
PAUSE = 0.5  # A recording that has to be cut is cut at every pause of this many seconds.
OVERRUN = 0.05  # Aligners round the last label up.
_TIER = re.compile(r"(?:(.*?)[\s_:-]+)?(phone|syllable|word)(?:me)?s?", re.IGNORECASE)
_NO_UNIT = re.compile(r"sil|sp|spn|pau|ssil|epi|h#|<.*>|\[.*\]|\{.+\}", re.IGNORECASE)


def utterances(audio: Path, labels: Path) -> list[tuple[Recording, list[Span]]]:
    """The recording with its tokens: whole, or if it is long or has several speakers, in pieces.

    An `InputError` says what is wrong, without the file's name.
    """
    try:
        seconds = soundfile.info(audio).duration
    except soundfile.SoundFileError as error:
        raise InputError("its audio cannot be read") from error
    speakers, content, found = _tiers(labels), digest(audio), []
    for spans in speakers:
        require(
            seconds and max(span.end for span in spans) <= seconds + OVERRUN,
            "its labels run past its audio",
        )
        whole = seconds <= LONGEST and len(speakers) == 1
        for piece in [spans] if whole else _pieces(spans):
            first, last = piece[0].start, max(span.end for span in piece)
            require(last - first <= LONGEST, f"it has a label of over {LONGEST:g} seconds")
            margin = seconds if whole else min(PAUSE, LONGEST - (last - first)) / 2
            start, stop = max(0, first - margin), min(seconds, last + margin)
            moved = [s._replace(start=s.start - start, end=s.end - start) for s in piece]
            found.append((Recording(audio, content, start, stop - start), moved))
    return found


def _tiers(file: Path) -> list[list[Span]]:
    """For each speaker, the tokens of every unit in order of time."""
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
    several = len({unit for _, unit, _ in tiers}) < len(tiers)  # Else "IPA phones" is no speaker.
    speakers = defaultdict(list)
    for prefix, unit, tier in tiers:
        for start, end, text in tier.entries:
            label = unicodedata.normalize("NFC", " ".join(text.split()))
            if label and not _NO_UNIT.fullmatch(label):
                speakers[several and prefix].append(Span(unit, label, start, end))
    require(speakers, "its TextGrid has no labels in a tier named words, syllables or phones")
    return [sorted(spans, key=lambda span: span.start) for spans in speakers.values()]


def _pieces(spans: list[Span]) -> Iterator[list[Span]]:
    """Cut at each pause. Where speech runs on too long, cut at the widest gap between tokens."""
    piece: list[Span] = []
    gaps: list[tuple[float, int]] = []  # each gap's length, and how many tokens come before it
    reached = spans[0].start
    for span in spans:
        if piece and span.start >= reached - 1e-6:
            gaps.append((round(span.start - reached, 3), len(piece)))
        piece.append(span)
        reached = max(reached, span.end)
        while gaps and (gaps[-1][0] >= PAUSE or reached - piece[0].start > LONGEST):
            _, cut = max(gaps)
            yield piece[:cut]
            piece, gaps = piece[cut:], [(gap, at - cut) for gap, at in gaps if at > cut]
    yield piece

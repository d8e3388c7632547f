"""One recording with its labels, as utterances."""

from collections.abc import Iterator
from pathlib import Path

from firstwords.corpora.audio import Recording
from firstwords.corpora.flite import Span
from firstwords.errors import require
from firstwords.fingerprints import digest

LONGEST = 30.0  # seconds in an utterance
PAUSE = 0.5  # A recording that has to be cut is cut at every pause of this many seconds.
OVERRUN = 0.05  # Aligners round the last label up.


def utterances(
    audio: Path, seconds: float, speakers: list[list[Span]]
) -> list[tuple[Recording, list[Span]]]:
    """The recording with its tokens: whole, or if it is long or has several speakers, in pieces.

    An `InputError` says what is wrong, without the file's name.
    """
    content, found = digest(audio), []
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

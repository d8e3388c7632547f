"""A user's text to segment, whether it is phonemes, ordinary spelling or CHAT."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from firstwords.corpora.files import require_most
from firstwords.corpora.phonemes import from_words
from firstwords.corpora.text import expanded, read_lines
from firstwords.corpora.transcripts import Transcript, check_lengths, parse
from firstwords.errors import InputError, require


@dataclass(frozen=True)
class Reading:
    """How a text is to be read. See `parse`, `lexicon`, `read_chat` and `read_lines`."""

    spaces: str = ""
    units: str = ""
    lexicon: str | Path = ""
    speakers: str = ""
    child: str = ""
    ages: str = ""
    punctuation: str = ""
    encoding: str = ""


def is_spelt(path: Path, how: Reading) -> bool:
    """Whether a text is in ordinary spelling, and not in phonemes."""
    return bool(how.lexicon) or _is_chat(expanded(path))


def _is_chat(path: Path) -> bool:
    return path.is_dir() or path.suffix.lower() == ".cha"


def read_text(
    path: str | Path, how: Reading, known: Collection[str] = ()
) -> tuple[Transcript, int]:
    """A corpus, and how many lines answer it: those of its file, or the utterances of CHAT."""
    path = expanded(path)
    if is_spelt(path, how):
        as_words = how.spaces in ("", "words") and how.units in ("", "phonemes")
        require(as_words, f"{path} is read as words and their phonemes: leave out spaces and units")
        require(how.punctuation in ("", "drop"), f"{path} is spelling: leave out punctuation")
    if _is_chat(path):
        return _chat(path, how)
    filters = [name for name in ("speakers", "child", "ages") if getattr(how, name)]
    require(not filters, f"{path} is no .cha file or folder: leave out {' and '.join(filters)}")
    lines = read_lines(path, encoding=how.encoding)
    require(
        not {"@UTF8", "@Begin"} & set(lines[:5]),
        f"{path} is a CHAT transcript: give it as a file whose name ends in .cha",
    )
    if not how.lexicon:
        settings = {"spaces": how.spaces, "units": how.units, "punctuation": how.punctuation}
        return parse(lines, str(path), known=known, **settings), len(lines)
    check_lengths(lines, str(path))
    places = {f"line {number}": line for number, line in enumerate(lines, start=1)}
    return _pronounced(places, str(path), how), len(lines)


def _chat(path: Path, how: Reading) -> tuple[Transcript, int]:
    from firstwords.corpora.chat import read_chat

    heard = read_chat(
        path, speakers=how.speakers, child=how.child, ages=how.ages, encoding=how.encoding
    )
    require(
        how.lexicon or heard.languages <= {"eng", "en"},
        f"{path} is in {', '.join(sorted(heard.languages))}: give a lexicon's file, or 'letters'",
    )
    check_lengths(list(heard.utterances.values()), str(path))
    foreign = [(at, "it is in another language") for at in heard.utterances if at in heard.foreign]
    own = {at: words for at, words in heard.utterances.items() if at not in heard.foreign}
    text = _pronounced(own, str(path), how)
    numbers = tuple(range(1, len(text.numbers) + 1))
    left_out = (*heard.left_out, *foreign, *text.left_out)
    return replace(text, numbers=numbers, left_out=left_out), len(numbers)


def _pronounced(lines: Mapping[str, str], name: str, how: Reading) -> Transcript:
    from firstwords.corpora import lexicons

    pronounce = lexicons.pronouncer(lexicons.lexicon(how.lexicon or "cmudict", how.encoding))
    kept, left_out = {}, []
    for number, (place, line) in enumerate(lines.items(), start=1):
        try:
            if words := pronounce(line):
                kept[number] = words
        except InputError as error:
            left_out.append((place, str(error)))
    require_most(left_out, len(kept) + len(left_out), f"utterances of {name}")
    require(kept, f"{name} holds no utterance")
    gold = from_words(kept.values())
    return Transcript(name, name, gold.corpus, gold, tuple(kept), left_out=tuple(left_out))

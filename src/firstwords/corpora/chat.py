"""CHILDES transcripts in the CHAT format, as the words that a child heard."""

import math
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import pylangacq

from firstwords.corpora.files import files_under, require_most
from firstwords.corpora.text import read_lines
from firstwords.errors import InputError, require

_ADULT = 18 * 12  # months
_NOT_ADULTS = {
    *("target_child", "child", "sibling", "brother", "sister", "boy", "girl", "cousin"),
    *("playmate", "teenager", "media", "toy", "environment"),
}


class Heard(NamedTuple):
    """The utterances of some transcripts, by where each stands."""

    utterances: dict[str, str]
    languages: set[str]  # the main one of each file that names any
    unread: list[tuple[str, str]]  # files, and why
    foreign: set[str]  # the utterances that are marked as in another language, wholly or in part


def read_chat(path: Path, *, speakers: str = "", child: str = "", ages: str = "") -> Heard:
    """Read a file, or all under a folder, with repetitions as they were said.

    `speakers` is `all`, or codes or roles parted by commas; by default they are the adults. `child`
    is a target child's name or folder, and `ages` that child's months, as in `12-24`.
    """
    files = (
        [f for f in files_under(path) if f.suffix.lower() == ".cha"] if path.is_dir() else [path]
    )
    require(files, f"{path} holds no .cha file: give a folder that does, or a text file")
    heard, months, wanted = Heard({}, set(), [], set()), _months(ages), _names(speakers)
    for file in files:
        name = file.relative_to(path).as_posix() if path.is_dir() else file.name
        try:
            chat = pylangacq.CHAT.from_strs(
                [_as_words("\n".join(read_lines(file, stripped=False)))],
                strict=False,
                mor_tier=None,
                gra_tier=None,
            )
            require(chat.utterances(), "it has no line such as *MOT:")
        except ValueError as error:
            heard.unread.append((name, str(error).removeprefix(f"{file}: ")))
            continue
        (header,) = chat.headers()
        if _is_wanted(
            header.participants,
            Path(path.resolve().name if path.is_dir() else path.resolve().parent.name, name),
            _names(child),
            months,
        ):
            heard.languages.update(header.languages[:1])
            for place, words, coded in _said(chat, name, wanted):
                heard.utterances[place] = words
                heard.foreign.update([place] * bool(re.search(r"\[- \w+\]|@s\b", coded)))
    require_most(heard.unread, len(files), f"transcripts in {path}")
    require(heard.utterances, f"{path} has no utterance of such speakers, children and ages")
    return heard


def _as_words(text: str) -> str:
    """Spell shortened words in full, as a lexicon does, and drop scraps and others' interjections.

    >>> _as_words("&+b (th)at (.) &*CHI:yeah one")
    ' that (.)  one'
    """
    return re.sub(r"\(([^\W\d_]+)\)|&[+~*][^\s>]+", r"\1", text)


def _names(text: str) -> set[str]:
    return set(text.casefold().replace(",", " ").split())


def _months(ages: str) -> tuple[int, int] | None:
    if not ages:
        return None
    if not (span := re.fullmatch(r"\s*(\d{1,4})\s*[-–]\s*(\d{1,4})\s*", ages)):
        raise InputError(f"ages takes the first and the last month, as in 12-24, not {ages!r}")
    return int(span[1]), int(span[2])


def _is_wanted(
    people: list[Any], file: Path, names: set[str], months: tuple[int, int] | None
) -> bool:
    children = [each for each in people if each.role == "Target_Child" or each.code == "CHI"]
    called = {each.name.casefold() for each in children} | {*map(str.casefold, file.parts[:-1])}
    ages = [math.floor(each.age.in_months()) for each in children if each.age]
    in_time = not months or any(months[0] <= age <= months[1] for age in ages)
    return in_time and (not names or bool(names & called))


def _is_adult(code: str, person: Any) -> bool:
    if person and person.age and person.age.in_months():
        return bool(person.age.in_months() >= _ADULT)
    return code != "CHI" and not (person and person.role.casefold() in _NOT_ADULTS)


def _said(chat: Any, name: str, wanted: set[str]) -> Iterator[tuple[str, str, str]]:
    people = {each.code: each for each in chat.participants()}
    spoken = (each for each in chat.utterances() if each.participant)
    for number, utterance in enumerate(spoken, start=1):
        code, person = utterance.participant, people.get(utterance.participant)
        called = {"all", code.casefold(), person.role.casefold() if person else ""}
        # What begins with &= is a laugh or the like, and no word.
        words = [word for word in (utterance.audible or "").split() if not word.startswith("&=")]
        if (wanted & called if wanted else _is_adult(code, person)) and re.search(
            r"\w", "".join(words)
        ):
            yield f"{name}, utterance {number}", " ".join(words), utterance.annotated or ""

"""CHILDES transcripts in the CHAT format, as the words that a child heard."""

import math
import re
import unicodedata
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import pylangacq

from firstwords.corpora.files import files_under, require_most
from firstwords.corpora.text import read_lines
from firstwords.errors import InputError, require

_ADULT = 18 * 12  # months
# These roles decide whatever age is given: some transcripts give the mother her child's age.
_ADULTS = {
    *("mother", "father", "parent", "grandmother", "grandfather", "adult", "target_adult"),
    *("caretaker", "caregiver", "babysitter", "investigator", "teacher"),
    *("doctor", "nurse", "therapist", "clinician"),
}
_NEVER_ADULTS = {"target_child", "media", "toy", "environment"}
# These are children unless their age says otherwise.
_CHILDREN = {
    *("child", "sibling", "brother", "sister", "boy", "girl", "cousin", "playmate", "teenager"),
}
_MAIN_LINE = re.compile(r"(?m)^(\*[^:\s]+:)(.*(?:\n[ \t].*)*)")
# Fragments (&+fr, or &fr in older files), nonwords (&~), events (&=, &{ and &}), others' words
# (&*) and breaths (∙). Fillers (&-um, or &um in older files) are words.
_NO_WORD = re.compile(r"(?<![^\s<‹“⌈⌊])(?:&(?!-|u[hm](?![^\s>]))|∙)[^\s>›]+")
_EVENT = "&=event"
_PROSODY = "ˈˌ"  # CHAT's stress marks, which Unicode counts as letters


class Heard(NamedTuple):
    """The utterances of some transcripts, by where each stands."""

    utterances: dict[str, str]
    languages: set[str]  # the main one of each file that names any
    left_out: list[tuple[str, str]]  # files, and why
    foreign: set[str]  # the utterances that are marked as in another language, wholly or in part


def read_chat(
    path: Path, *, speakers: str = "", child: str = "", ages: str = "", encoding: str = ""
) -> Heard:
    """Read a file, or all under a folder, with repetitions as they were said.

    `speakers` is `all`, or codes or roles parted by commas; by default they are the adults. `child`
    is a target child's name or folder, and `ages` that child's months, as in `12-24`.
    """
    files = (
        [f for f in files_under(path) if f.suffix.lower() == ".cha"] if path.is_dir() else [path]
    )
    require(files, f"{path} holds no .cha file: give a folder that does, or a text file")
    heard, months, wanted = Heard({}, set(), [], set()), _months(ages), _names(speakers)
    unread, ageless = [], []
    for file in files:
        name = file.relative_to(path).as_posix() if path.is_dir() else file.name
        try:
            text = "\n".join(read_lines(file, stripped=False, encoding=encoding))
            chat = pylangacq.CHAT.from_strs(
                [_MAIN_LINE.sub(lambda line: line[1] + _as_words(line[2]), text)],
                strict=False,
                mor_tier=None,
                gra_tier=None,
            )
            require(chat.utterances(), "it has no line such as *MOT:")
        except ValueError as error:
            unread.append((name, str(error).removeprefix(f"{file}: ")))
            continue
        (header,) = chat.headers()
        children = [p for p in header.participants if p.role == "Target_Child" or p.code == "CHI"]
        top = path.resolve().name if path.is_dir() else path.resolve().parent.name
        if not _is_named(children, Path(top, name), _names(child)):
            continue
        if months:
            given = [math.floor(each.age.in_months()) for each in children if each.age]
            if not given:
                ageless.append((name, "it gives no age for the target child"))
            if not any(months[0] <= age <= months[1] for age in given):
                continue
        heard.languages.update(header.languages[:1])
        for place, words, coded in _said(chat, name, wanted):
            heard.utterances[place] = words
            if re.search(r"\[- \w+\]|@s\b", coded):
                heard.foreign.add(place)
    require_most(unread, len(files), f"transcripts in {path}")
    note = (
        f" ({len(ageless):,} of its files give no age, such as {ageless[0][0]})" if ageless else ""
    )
    require(heard.utterances, f"{path} has no utterance of such speakers, children and ages{note}")
    return heard._replace(left_out=unread + ageless)


def _as_words(line: str) -> str:
    """Prepare a main line, so that what pylangacq takes for audible can be looked up in a lexicon.

    Shortened words are spelt in full. What is no word becomes an event, and so keeps any `[x 3]`
    that follows it. The older `xx` and `yy`, which pylangacq would drop, become `xxx`.

    >>> _as_words("&+b (th)at (.) don('t) &g xx")
    "&=event that (.) don't &=event xxx"
    """
    line = re.sub(r"\(([^()\s\d.]+)\)", r"\1", line)
    line = re.sub(r"(?<![^\s<])(xx|yyy?)(?![^\s>@])", "xxx", line)
    return _NO_WORD.sub(_EVENT, line)


def _spelling(word: str) -> str:
    """A word without its part of speech, or the marks of how it was said that may stand inside it.

    >>> [_spelling(word) for word in ("do::g", "b↑all$n", "ice+cream", "&=laughs")]
    ['dog', 'ball', 'ice+cream', '']
    """
    if word.startswith("&="):
        return ""
    return "".join(
        character
        for character in word.partition("$")[0]
        if character in "'’-+_,"
        or (unicodedata.category(character)[0] in "LMN" and character not in _PROSODY)
    )


def _names(text: str) -> set[str]:
    return set(text.casefold().replace(",", " ").split())


def _months(ages: str) -> tuple[int, int] | None:
    if not ages:
        return None
    if not (span := re.fullmatch(r"\s*(\d{1,4})\s*[-–]\s*(\d{1,4})\s*", ages)):
        raise InputError(f"ages takes the first and the last month, as in 12-24, not {ages!r}")
    return int(span[1]), int(span[2])


def _is_named(children: list[Any], file: Path, names: set[str]) -> bool:
    """Whether a target child, or a folder above the file, has one of the names, if any is given."""
    called = {each.name.casefold() for each in children} | {*map(str.casefold, file.parts[:-1])}
    return not names or bool(names & called)


def _is_adult(code: str, person: Any) -> bool:
    role = person.role.casefold() if person else ""
    if role in _ADULTS | _NEVER_ADULTS:
        return role in _ADULTS
    if person and person.age and person.age.in_months():
        return bool(person.age.in_months() >= _ADULT)
    return code != "CHI" and role not in _CHILDREN


def _said(chat: Any, name: str, wanted: set[str]) -> Iterator[tuple[str, str, str]]:
    people = {each.code: each for each in chat.participants()}
    spoken = (each for each in chat.utterances() if each.participant)
    for number, utterance in enumerate(spoken, start=1):
        code, person = utterance.participant, people.get(utterance.participant)
        called = {"all", code.casefold(), person.role.casefold() if person else ""}
        if not (wanted & called if wanted else _is_adult(code, person)):
            continue
        words = " ".join(map(_spelling, (utterance.audible or "").split()))
        if re.search(r"\w", words):
            yield f"{name}, utterance {number}", words, utterance.annotated or ""

"""A folder of audio files with their labels, as a corpus."""

import re
from collections import defaultdict
from pathlib import Path

import numpy as np
import pandas as pd

from firstwords.corpora import downloads
from firstwords.corpora.aligned import AlignedSpeech
from firstwords.corpora.audio import Recording
from firstwords.corpora.cutting import utterances
from firstwords.corpora.decoded import durations
from firstwords.corpora.files import files_under, require_most
from firstwords.corpora.flite import Span
from firstwords.corpora.label_lines import kind_of
from firstwords.corpora.labels import Labels, speakers
from firstwords.corpora.pairing import AUDIO, paired
from firstwords.corpora.phones import phone_types
from firstwords.corpora.syllables import syllabify
from firstwords.corpora.text import read_lines
from firstwords.corpora.tiers import TierNames
from firstwords.errors import InputError, require
from firstwords.privacy import alias
from firstwords.progress import track

PUBLIC = ("arctic", "librispeech")  # the folders of the data folder that are no user's own
# Three of flite's voices bear the names of speakers of CMU ARCTIC.
_NAMESAKE = re.compile(
    r"(?:(?=.*arctic)(?:.*[/_-])?(slt|rms|awb)[/_-]|(?:.*/)?(slt)/)", re.IGNORECASE
)


def read_folder(folder: Path, tiers: TierNames | None = None) -> list[AlignedSpeech]:
    """All that lies under a folder, and then apart, each speaker who has lent flite a voice."""
    name, groups = folder.resolve().name, defaultdict(list)
    for audio, labels in paired(folder):
        namesake = _NAMESAKE.match(f"{name}/{audio.relative_to(folder).as_posix()}")
        groups[(namesake[1] or namesake[2]).lower() if namesake else ""].append((audio, labels))
    require(groups, f"{folder} holds no audio ({', '.join(AUDIO)}): give a folder that does")
    others = " or ".join(sorted(filter(None, groups)))
    if folder.resolve() not in [downloads.folder(each).resolve() for each in PUBLIC]:
        name = alias(name, "corpus")
    corpora = []
    for voice, pairs in sorted(groups.items()):
        about = f"the recordings in {name}"
        if voice:
            about += f" of speaker {voice}, after whom one of flite's voices is named"
        elif others:
            about += f" that are not of speaker {others}"
        label = f"{name}, {voice}" if voice and voice != name else name
        corpora.append(_corpus(label, about, folder, pairs, tiers or TierNames()))
    return corpora


def _require_text(folder: Path) -> None:
    """A whole corpus's labels that cannot be decoded name no recording, so report the file."""
    for file in files_under(folder):
        if kind_of(file) in (".ctm", ".phn", ".wrd"):
            read_lines(file)


def _corpus(
    name: str,
    description: str,
    folder: Path,
    pairs: list[tuple[Path, list[Labels]]],
    tiers: TierNames,
) -> AlignedSpeech:
    found: list[tuple[Recording, list[Span]]] = []
    left_out, lengths = [], durations([audio for audio, labels in pairs if labels])
    for audio, labels in track(pairs, "reading"):
        try:
            require(labels, "it has no TextGrid or other labels of its own")
            require(lengths[audio], "its audio cannot be read")
            found += utterances(audio, lengths[audio], speakers(labels, tiers))
        except InputError as error:
            left_out.append((audio.relative_to(folder).as_posix(), str(error)))
    if not found:
        _require_text(folder)
    require_most(left_out, len(pairs), f"recordings in {folder}")
    rows = [(number, *span) for number, (_, spans) in enumerate(found) for span in spans]
    tokens = pd.DataFrame(rows, columns=["utterance", *Span._fields])
    phones, words = (tokens["unit"] == unit for unit in ("phone", "word"))
    tokens.loc[phones, "label"] = phone_types(tokens.loc[phones, "label"])
    tokens.loc[words, "label"] = tokens.loc[words, "label"].str.lower()
    unmarked = ~tokens["utterance"].isin(tokens.loc[tokens["unit"] == "syllable", "utterance"])
    if (phones & unmarked).any() and (words & unmarked).any():
        syllables, failed = syllabify(tokens[unmarked])
        tokens = pd.concat([tokens, syllables]).sort_values("utterance", kind="stable")
        left_out += failed
    return AlignedSpeech(
        name,
        description,
        [clip for clip, _ in found],
        [_text(spans) for _, spans in found],
        tokens.reset_index(drop=True).astype({"start": np.float64, "end": np.float64}),
        left_out=left_out,
    )


def _text(spans: list[Span]) -> str:
    """An utterance's words, or with none, its other labels."""
    words = [span for span in spans if span.unit == "word"]
    return " ".join(span.label for span in words or spans)

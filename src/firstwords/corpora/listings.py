"""Lists of captioned pictures: CSV, COCO, Karpathy, SpokenCOCO, Places Audio and SPEECH-COCO."""

import json
import re
import unicodedata
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from firstwords.corpora.text import read_rows
from firstwords.errors import InputError, require

SPLIT_NAMES = (
    dict.fromkeys(("train", "training", "restval"), "train")
    | dict.fromkeys(("dev", "development", "val", "valid", "validation"), "dev")
    | dict.fromkeys(("test", "testing"), "test")
)
_SPLIT = re.compile(f"(?<![a-z])({'|'.join(SPLIT_NAMES)})(?![a-z])")
_SPREADSHEET_ERROR = re.compile(r"#(N/A|DIV/0!|NAME\?|NULL!|NUM!|REF!|VALUE!)")
_LISTING = re.compile(r".*\.[ct]sv|(captions|dataset|spokencoco|train|val|dev|test).*\.json")


class Item(NamedTuple):
    """One caption, written or spoken. Its files are named as its list names them."""

    place: str  # where it stands. Reports repeat this, so it never names a file of the user's.
    image: str
    caption: str | Path = ""  # or a JSON file of SPEECH-COCO that holds it
    audio: str = ""
    speaker: str = ""
    split: str = ""
    label: str = ""  # what its picture shows
    fault: str = ""  # why its row cannot be trusted


_COLUMNS = ("image", "caption", "audio", "speaker", "split", "label")


def items(path: Path, *, encoding: str | None = None) -> tuple[Path, list[Item]]:
    """The folder under which a list's files lie, and its items.

    A folder must hold one set of lists. A list with `train` in its name brings in its fellows.
    `encoding` is that of a CSV file, as `text.read_lines` takes it.
    """
    if path.is_dir() and (speech := sorted(path.glob("*2014/wav"))):
        return path, [item for folder in speech for item in _speech_coco(folder, path)]
    folders = [path, path / "annotations", path / "metadata"] if path.is_dir() else [path.parent]
    near = sorted(file for folder in folders for file in folder.glob("[!.]*"))
    if path.is_dir():
        files = [file for file in near if _LISTING.fullmatch(file.name.lower())]
        require(files, f"{path} holds no list of captions: give a CSV or JSON file")
        names = ", ".join(file.name for file in files)
        require(len(set(map(_family, files))) == 1, f"{path} holds {names}: give one of them")
    elif _split_of(path) == "train":
        files = [path, *(file for file in near if file != path and _family(file) == _family(path))]
    else:
        files = [path]
    home = files[0].resolve().parent
    root = home.parent if home.name in ("annotations", "metadata") else home
    found = [item for file in files for item in _listed(file, encoding)]
    require(found, f"{path} lists no picture")
    return root, found


def _family(file: Path) -> str:
    return _SPLIT.sub("", file.name.lower())


def _split_of(file: Path) -> str:
    return SPLIT_NAMES[named[1]] if (named := _SPLIT.search(file.name.lower())) else ""


def _place(file: Path, entry: str) -> str:
    """Say where an entry stands. The lists of one set differ only in the name of their split."""
    named = _SPLIT.search(file.name.lower())
    return f"{named[1]} list, {entry}" if named else entry


def _listed(file: Path, encoding: str | None) -> list[Item]:
    if file.suffix.lower() != ".json":
        return list(_table(file, encoding))
    try:
        captions = _json(json.loads(file.read_bytes()), _split_of(file))
        return [
            Item(_place(file, f"caption {number}"), *(str(field or "").strip() for field in fields))
            for number, fields in enumerate(captions, start=1)
        ]
    except OSError as error:
        raise InputError(f"{file}: {error.strerror}") from error
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        kinds = "COCO's captions, Karpathy's, SpokenCOCO's or Places Audio's"
        cause = f"an entry lacks {error}" if isinstance(error, KeyError) else error
        raise InputError(f"{file} is not JSON like {kinds}: {cause}") from error


def _json(content: Any, split: str) -> Iterator[tuple[Any, ...]]:
    """The image, caption, audio, speaker and split of each caption."""
    if "annotations" in content:  # COCO
        names = {image["id"]: image["file_name"] for image in content["images"]}
        for each in content["annotations"]:
            yield names.get(each["image_id"]), each["caption"], "", "", split
    elif "images" in content:  # Karpathy
        for image in content["images"]:
            name = Path(image.get("filepath", ""), image["filename"])
            yield from ((name, each["raw"], "", "", image["split"]) for each in image["sentences"])
    else:  # SpokenCOCO, and Places Audio, whose base paths count only once they have been edited
        bases = [Path(content.get(f"{kind}_base_path", "")) for kind in ("image", "audio")]
        pictures, sounds = (
            base if base.is_absolute() and base.is_dir() else Path() for base in bases
        )
        for image in content["data"]:
            for each in image.get("captions", [image]):
                text, wav = each.get("text", each.get("asr_text")), sounds / each["wav"]
                yield pictures / image["image"], text, wav, each.get("speaker"), split


def _is_header(row: list[str]) -> bool:
    names = {cell.lower() for cell in row}
    return "image" in names and ("caption" in names or "audio" in names)


def _table(file: Path, encoding: str | None) -> Iterator[Item]:
    """The rows under the header. Any above it are a title or notes."""
    rows = enumerate(read_rows(file, encoding=encoding), start=1)
    header = next((row for _, row in rows if _is_header(row)), [])
    require(header, f"{file}: a row must name the columns image, and caption or audio")
    names = [name.lower() for name in header]
    require(all(names.count(n) < 2 for n in _COLUMNS), f"{file} has two columns of one name")
    for number, row in rows:
        if any(row) and row != header:  # Lists that were joined end to end repeat their header.
            cells = dict(zip(names, row, strict=False))
            item = Item(_place(file, f"row {number}"), *(cells.get(n, "") for n in _COLUMNS))
            fault = "it has too many cells: put its caption in quotes" * any(row[len(names) :])
            if _SPREADSHEET_ERROR.fullmatch(item.label):
                fault = "its label is a spreadsheet's error"
            split = item.split or _split_of(file)
            yield item._replace(split=split, label=_plain_label(item.label), fault=fault)


def _plain_label(label: str) -> str:
    """A label without the differences that depend on who typed or saved it.

    >>> _plain_label("Dog"), _plain_label("7.0"), _plain_label("7.10")
    ('dog', '7', '7.10')
    """
    whole_number = re.fullmatch(r"(\d+)\.0", label)
    return whole_number[1] if whole_number else unicodedata.normalize("NFC", label.casefold())


def _speech_coco(wavs: Path, root: Path) -> Iterator[Item]:
    """Its files are named IMAGE_CAPTION_SPEAKER_DISFLUENCY_SPEED."""
    part = wavs.parent.name
    for number, wav in enumerate(sorted(wavs.glob("[0-9]*_*_*.wav")), start=1):
        image, _, speaker, *_ = wav.stem.split("_")
        audio, words = wav.relative_to(root).as_posix(), wavs.parent / "json" / f"{wav.stem}.json"
        place = _place(wavs.parent, f"recording {number}")
        yield Item(place, f"COCO_{part}_{image:0>12}.jpg", words, audio, speaker, part[:-4])


def caption_of(item: Item) -> str:
    """An item's words. A recording can do without them."""
    if isinstance(item.caption, str):
        return item.caption
    try:
        return str(json.loads(item.caption.read_bytes())["synthesisedCaption"])
    except (OSError, ValueError, LookupError, TypeError):
        return ""

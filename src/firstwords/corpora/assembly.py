"""From a list of captions to three splits, less the items that cannot be used."""

import functools
import zlib
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path, PurePosixPath

from firstwords.corpora.captions import LONGEST_RECORDING, RATES, CaptionedPictures, Split, narrate
from firstwords.corpora.decoded import durations, picture_faults
from firstwords.corpora.files import files_under, is_readable, require_most
from firstwords.corpora.flite import VOICES, speakable
from firstwords.corpora.listings import SPLIT_NAMES, Item, caption_of
from firstwords.corpora.synthesis import Line
from firstwords.errors import require
from firstwords.fingerprints import digest

SPLITS = ("train", "dev", "test")
LONGEST_CAPTION = 1000  # characters


def _path(name: str) -> PurePosixPath:
    return PurePosixPath(name.replace("\\", "/").replace("\0", ""))


def _finder(root: Path) -> Callable[[str], Path]:
    """A name is a path from the root, or else the end of just one path under it."""

    @functools.cache
    def index() -> dict[str, list[Path]]:
        found = defaultdict(list)
        for file in files_under(root):
            found[file.name].append(file)
        return found

    @functools.cache
    def find(name: str) -> Path:
        path = _path(name)
        if path.parts[:1] == ("~",):
            return Path(path).expanduser()
        if is_readable(root / path):
            return root / path
        ends = [f for f in index().get(path.name, []) if f.parts[-len(path.parts) :] == path.parts]
        return ends[0] if len(ends) == 1 else root / path

    return find


def _with_splits(items: Sequence[Item]) -> list[Item]:
    """Fill in what the list leaves open, by a hash of each picture's path.

    A row with no split takes its picture's, or else is for training. A list with one split is
    shared 8 : 1 : 1. With no test split it gives half its development split for one, and with no
    development split a tenth of its training split.
    """
    stated = {
        i.image: SPLIT_NAMES[i.split.lower()] for i in items[::-1] if i.split.lower() in SPLIT_NAMES
    }
    names = [
        SPLIT_NAMES.get(item.split.lower()) or stated.get(item.image, "train") for item in items
    ]
    given = set(names)

    def placed(item: Item, name: str) -> Item:
        lot = zlib.crc32(_path(item.image).as_posix().encode(errors="replace")) % 10
        if len(given) == 1:
            name = SPLITS[max(lot - 7, 0)]
        elif given == {"train", "test"} and name == "train" and lot == 8:
            name = "dev"
        elif given == {"train", "dev"} and name == "dev" and lot % 2:
            name = "test"
        unknown = item.split and item.split.lower() not in SPLIT_NAMES
        fault = item.fault or "its split is not train, dev or test" * bool(unknown)
        return item._replace(split=name, fault=fault)

    return list(map(placed, items, names))


def _with_one_spelling(items: Sequence[Item]) -> list[Item]:
    """Names that differ only in case are one speaker, who gets the commonest of them."""
    spellings: dict[str, str] = {}
    for name, _ in Counter(item.speaker for item in items).most_common():
        spellings.setdefault(name.casefold(), name)
    return [item._replace(speaker=spellings[item.speaker.casefold()]) for item in items]


def _first(items: Sequence[Item], sizes: Sequence[int]) -> list[Item]:
    """The items of the first so many pictures of each split, split by split."""
    groups: dict[str, dict[str, list[Item]]] = {split: defaultdict(list) for split in SPLITS}
    for item in _with_splits(items):
        groups[item.split][item.image].append(item)
    return [
        item
        for pictures, most in zip(groups.values(), sizes, strict=True)
        for own in list(pictures.values())[:most]
        for item in own
    ]


def _fault(caption: str, seconds: float | None) -> str:
    """What is wrong with a caption that is to be spoken, or with its recording."""
    if len(caption) > LONGEST_CAPTION and seconds is None:
        return f"its caption has over {LONGEST_CAPTION:,} characters"
    if seconds is None:
        return "" if speakable(caption) else "its caption has no English to say"
    if seconds > LONGEST_RECORDING:
        return f"its recording is over {LONGEST_RECORDING} seconds long"
    return "" if seconds else "its recording is missing or cannot be read"


def assemble(
    corpus: tuple[str, str],
    root: Path,
    items: Sequence[Item],
    sizes: Sequence[int],
    *,
    voices: Sequence[str] = VOICES,
    rates: Sequence[float] = RATES,
    ready_made: bool = False,
) -> CaptionedPictures:
    """Check every file and make the splits of a `corpus`, which is a name and a description.

    If any item has audio, all must. Copies of a picture are one picture, which stays in the first
    of its splits. With `ready_made` features, pictures are known by their names and never opened.
    """
    recorded, find = any(item.audio for item in items), _finder(root)
    items = _first(_with_one_spelling(items), sizes)
    photos = {item.image: root / item.image if ready_made else find(item.image) for item in items}
    faults = {} if ready_made else picture_faults(list(photos.values()))
    seconds = durations([find(item.audio) for item in items]) if recorded else {}
    identity = functools.cache(lambda photo: photo if ready_made else digest(photo))
    homes: dict[object, tuple[str, Path]] = {}
    kept: dict[str, dict[Path, list[Item]]] = {split: defaultdict(list) for split in SPLITS}
    left_out = []
    for item in items:
        photo, caption = photos[item.image], caption_of(item)
        length = seconds[find(item.audio)] if recorded else None
        why = item.fault or faults.get(photo) or _fault(caption, length)
        if not why:
            split, photo = homes.setdefault(identity(photo), (item.split, photo))
            why = f"its picture is also in the {split} split" * (split != item.split)
        if why:
            left_out.append((item.place, why))
        else:
            kept[item.split][photo].append(item._replace(caption=caption))
    require_most(left_out, len(items), f"captions of {corpus[0]}")
    for split, own in kept.items():
        require(len(own) > 1, f"the {split} split of {corpus[0]} has under two pictures: add some")
    train, dev, test = (_split(own, find, voices, rates) for own in kept.values())
    for name, part in zip(SPLITS, (train, dev, test), strict=True):
        require(
            len(set(part.label_of)) > 1,
            f"every picture in the {name} split of {corpus[0]} has the same label, so no answer "
            "could be wrong: add pictures of other things",
        )
    return CaptionedPictures(*corpus, train, dev, test, left_out=tuple(left_out))


def _label(items: Sequence[Item]) -> str:
    """The label that the rows of one picture give it. "" if they give none."""
    places = {item.label: item.place for item in items if item.label}
    require(
        len(places) < 2,
        f"{' and '.join(list(places.values())[:2])} give one picture different labels: a label "
        "says what a picture shows, so give each picture one, or rename the column",
    )
    return next(iter(places), "")


def _split(
    own: dict[Path, list[Item]],
    find: Callable[[str], Path],
    voices: Sequence[str],
    rates: Sequence[float],
) -> Split:
    captions = [[str(item.caption) for item in group] for group in own.values()]
    split = narrate(list(own), captions, voices=voices, rates=rates)
    labels = tuple(_label(group) for group in own.values())
    if any(labels):
        split = replace(split, labels=labels)
    items = [item for group in own.values() for item in group]
    if not items[0].audio:
        return split
    lines = [Line(str(item.caption), item.speaker, 1.0) for item in items]
    return replace(split, lines=lines, recordings=[find(item.audio) for item in items])

"""Training into a folder of the user's: what `firstwords train` does."""

import sys
from contextlib import ExitStack
from dataclasses import asdict, replace
from pathlib import Path

from firstwords import store, tables
from firstwords.corpora.captions import CaptionedPictures
from firstwords.errors import require
from firstwords.grounding import checkpoints, processes, provenance, saved
from firstwords.grounding.cards import card
from firstwords.grounding.pairs import Pairs, check_voice, perceive, without_voice
from firstwords.grounding.reports import learning_curves
from firstwords.grounding.runs import Run
from firstwords.grounding.settings import Settings, from_json
from firstwords.grounding.training import learn
from firstwords.locks import LOCK, sole_writer

SETTINGS, CHECKPOINT, CARD, CURVES = "settings.json", "checkpoint.npz", "card.md", "curves.csv"
LEFT_OUT = "left_out.csv"


def earlier_run(folder: Path) -> Settings | None:
    """The settings of the run that a folder holds. A folder of other files is refused."""
    require(not folder.is_file(), f"{folder} is a file: give --out a folder")
    if not (files := {file.name for file in folder.glob("*")} - {LOCK}):
        return None
    require(SETTINGS in files, f"{folder} holds other files: give --out a new or empty folder")
    theirs = from_json((folder / SETTINGS).read_bytes(), folder / SETTINGS)
    if files <= {SETTINGS, LEFT_OUT}:  # It stopped before its first checkpoint.
        return None
    return theirs


def _options(settings: Settings) -> dict[str, object]:
    """What can be compared before a corpus is read. A user's own is known only by its contents."""
    names = ("encoder", "seed", "data", "pictures", "image_model", "unheard")
    options = asdict(settings.recipe) | {name: getattr(settings, name) for name in names}
    if settings.own_corpus:
        options["data"] = "a user's own"
        options["unheard"] = "a voice" if settings.unheard else ""
    return options


def _check_options(folder: Path, settings: Settings) -> None:
    """Refuse a folder in which anything would be lost, or whose run cannot go on."""
    if not (theirs := earlier_run(folder)):
        return
    old, new = _options(theirs), _options(settings)
    changes = [f"{name} {old[name]}, not {new[name]}" for name in old if old[name] != new[name]]
    require(
        not changes,
        f"{folder} holds a run with {'; '.join(changes)}: choose another --out, or delete it",
    )
    require(
        not (folder / CHECKPOINT).exists() or checkpoints.read(folder / CHECKPOINT),
        f"{folder / CHECKPOINT} is damaged or of a later format: delete it to start again",
    )


def _check_corpus(folder: Path, settings: Settings, corpus: CaptionedPictures) -> Settings:
    """Refuse a folder whose run learned from other data. Gives the settings to go on with."""
    if not (theirs := earlier_run(folder)):
        return settings
    if theirs.labels is None:  # A run that began without labels ends without them.
        settings = replace(settings, labels=None)
    require(
        (theirs.contents, theirs.labels) == (settings.contents, settings.labels),
        f"{settings.data} has changed since the run in {folder}, or is not its corpus: "
        "choose another --out",
    )
    require(
        provenance.unheard_voice(theirs, corpus) == settings.unheard,
        f"{folder} holds a run with another --unheard: choose another --out, or delete it",
    )
    return settings


def train_into(folder: Path, settings: Settings, *, test: bool = False) -> Run | None:
    """Train a model, or go on with it, and write it with its card and its learning curves.

    With `test`, the card has the test split's recall. Only process 0 gives the run.
    """
    with ExitStack() as held:
        return _train_into(folder, settings, test, held)


def _train_into(folder: Path, settings: Settings, test: bool, held: ExitStack) -> Run | None:
    with processes.leader_first():
        _check_options(folder, settings)
        corpus = settings.corpus()
        if settings.unheard:
            check_voice(corpus, settings.unheard)
        settings = _check_corpus(folder, provenance.with_digests(settings, corpus), corpus)
        public = provenance.anonymous(settings, corpus)
        pairs = perceive(corpus, settings.image_model, ("train", "dev", "test")[: 2 + test])
        if settings.unheard:
            pairs |= without_voice(pairs, corpus, settings.unheard)
        if not processes.rank():
            held.enter_context(sole_writer(folder))
            _check_options(folder, settings)  # Another run may have come and gone meanwhile.
            _check_corpus(folder, settings, corpus)
            _describe(folder, public, corpus)
            settings.remember_path()

    train, dev = (_as_learned(pairs[split], settings) for split in ("train", "dev"))
    model, checkpoint = folder / saved.MODEL, folder / CHECKPOINT
    unfinished = not model.exists()
    if unfinished:
        record = learn(settings.encoder, train, dev, settings.recipe, settings.seed, checkpoint)
        if not processes.rank():
            saved.save(model, record, public)
            checkpoint.unlink()
    if processes.rank():
        return None

    run, in_file = saved.load(model)
    if in_file.own_corpus and in_file.data:  # Format 1 holds the user's path.
        saved.save(model, saved.read(model)[0], public)
    if unfinished or test or not (folder / CARD).exists():
        scored = {split: part for split, part in pairs.items() if split != "train"}
        (folder / CARD).write_text(card(run, settings, corpus, scored, dev.k), encoding="utf-8")
    if unfinished or not (folder / CURVES).exists():
        tables.write(folder / CURVES, learning_curves([run], dev))
    return run


def _as_learned(pairs: Pairs, settings: Settings) -> Pairs:
    return replace(pairs, labels=None) if settings.labels is None else pairs


def _describe(folder: Path, public: Settings, corpus: CaptionedPictures) -> None:
    """Write what the run is, and which captions it leaves out."""
    with store.whole_or_not(folder / SETTINGS) as stream:
        stream.write(public.to_json().encode())
    if corpus.left_out:
        tables.write(folder / LEFT_OUT, tables.left_out(corpus.left_out))
        print(f"captions left out: {len(corpus.left_out):,}; see {LEFT_OUT}", file=sys.stderr)
    else:
        (folder / LEFT_OUT).unlink(missing_ok=True)

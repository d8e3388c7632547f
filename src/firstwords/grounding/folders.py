"""Training into a folder of the user's: what `firstwords train` does."""

import sys
from contextlib import ExitStack
from dataclasses import asdict, replace
from pathlib import Path

from firstwords import store, tables
from firstwords.corpora.catalogue import CAPTIONED
from firstwords.errors import require
from firstwords.fingerprints import digest
from firstwords.grounding import processes, saved
from firstwords.grounding.cards import card
from firstwords.grounding.pairs import check_voice, perceive, without_voice
from firstwords.grounding.reports import learning_curves, recalls
from firstwords.grounding.runs import Run
from firstwords.grounding.settings import Settings, from_json
from firstwords.grounding.training import learn
from firstwords.locks import LOCK, sole_writer

SETTINGS, CHECKPOINT, CARD, CURVES = "settings.json", "checkpoint.npz", "card.md", "curves.csv"
LEFT_OUT = "left_out.csv"


def _check(folder: Path, settings: Settings) -> None:
    """Refuse a folder in which anything would be lost."""
    require(not folder.is_file(), f"{folder} is a file: give --out a folder")
    if not (files := {file.name for file in folder.glob("*")} - {LOCK}):
        return
    require(SETTINGS in files, f"{folder} holds other files: give --out a new or empty folder")
    theirs = from_json((folder / SETTINGS).read_bytes(), folder / SETTINGS)
    if files <= {SETTINGS, LEFT_OUT}:  # a run that stopped before its first checkpoint
        return
    old, new = (
        asdict(each.recipe) | asdict(each) | {"recipe": None} for each in (theirs, settings)
    )
    same = new.pop("contents") in ("", old.pop("contents"))
    changes = [f"{name} {old[name]}, not {new[name]}" for name in old if old[name] != new[name]]
    require(
        not changes,
        f"{folder} holds a run with {'; '.join(changes)}: choose another --out, or delete it",
    )
    require(same, f"{settings.data} has changed since the run in {folder}: choose another --out")
    require(
        not (folder / CHECKPOINT).exists() or store.read(folder / CHECKPOINT),
        f"{folder / CHECKPOINT} is damaged or of a later format: delete it to start again",
    )


def train_into(folder: Path, settings: Settings, *, test: bool = False) -> Run | None:
    """Train a model, or go on with it, and write it with its card and its learning curves.

    With `test`, the card has the test split's recall. Only process 0 gives the run.
    """
    with ExitStack() as held:
        return _train_into(folder, settings, test, held)


def _train_into(folder: Path, settings: Settings, test: bool, held: ExitStack) -> Run | None:
    with processes.leader_first():
        _check(folder, settings)
        corpus, splits = settings.corpus(), ("train", "dev", "test")[: 2 + test]
        if settings.data not in CAPTIONED:
            settings = replace(settings, contents=digest([corpus.train, corpus.dev]))
            _check(folder, settings)
        if settings.unheard:
            check_voice(corpus, settings.unheard)
        pairs = perceive(corpus, settings.image_model, splits)
        if settings.unheard:
            pairs |= without_voice(pairs, corpus, settings.unheard)
        if not processes.rank():
            held.enter_context(sole_writer(folder))
            _check(folder, settings)  # Another run may have come and gone meanwhile.
            with store.whole_or_not(folder / SETTINGS) as stream:
                stream.write(settings.to_json().encode())
            if corpus.left_out:
                tables.write(folder / LEFT_OUT, tables.left_out(corpus.left_out))
                print(
                    f"captions left out: {len(corpus.left_out):,}; see {LEFT_OUT}", file=sys.stderr
                )
    model, checkpoint = folder / saved.MODEL, folder / CHECKPOINT
    if not model.exists():
        train, dev = pairs["train"], pairs["dev"]
        record = learn(settings.encoder, train, dev, settings.recipe, settings.seed, checkpoint)
        if not processes.rank():
            saved.save(model, record, settings)
            checkpoint.unlink()
    if processes.rank():
        return None
    run, _ = saved.load(model)
    if test or not (folder / CARD).exists():
        scores = {split: recalls([run], pairs[split]) for split in splits[1:]}
        (folder / CARD).write_text(card(run, settings, corpus, scores), encoding="utf-8")
    if not (folder / CURVES).exists():
        tables.write(folder / CURVES, learning_curves([run], pairs["dev"]))
    return run

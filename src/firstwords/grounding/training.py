"""The training loop, with its checkpoints."""

import math
import time
from pathlib import Path

import numpy as np
import torch

from firstwords.errors import InputError, require
from firstwords.fingerprints import digest
from firstwords.grounding import processes
from firstwords.grounding.batches import deal
from firstwords.grounding.checkpoints import Checkpoint
from firstwords.grounding.learner import Learner, untrained
from firstwords.grounding.model import GroundedModel, embed_images, embed_speech
from firstwords.grounding.pairs import Pairs
from firstwords.grounding.recipes import Recipe
from firstwords.grounding.retrieval import DIRECTIONS, ranks
from firstwords.mapped import lengths_of
from firstwords.progress import track
from firstwords.store import Arrays, Stored

CHECK_STEPS = 50  # between looks at the loss, which are all that a GPU is ever waited for
CHECKPOINT_SECONDS = 60  # at least, between checkpoints inside an epoch
_COMPILE_STEPS = 5000  # A shorter run would not win back the time that compiling takes.


def search(model: GroundedModel, pairs: Pairs) -> dict[str, np.ndarray]:
    """The rank of the right answer to every query of a split, in both directions."""
    speech, images = embed_speech(model, pairs.speech), embed_images(model, pairs.images)
    return ranks(speech, images, pairs.picture_of, pairs.labels)


def dev_recall(record: Arrays, k: int) -> np.ndarray:
    """What an epoch is chosen by: recall@k, averaged over the two directions."""
    return np.mean([(record[f"ranks/{way}"] <= k).mean(axis=1) for way in DIRECTIONS], axis=0)


def _score(record: Arrays, model: GroundedModel, dev: Pairs) -> None:
    """Add the development ranks to the record, and the weights if they are the best so far."""
    for way, places in search(model, dev).items():
        record[f"ranks/{way}"] = np.array([*record.get(f"ranks/{way}", ()), places], np.int32)
    *earlier, latest = dev_recall(record, dev.k)
    if latest >= max(earlier[1:], default=0):
        record |= {f"weights/{k}": v.cpu().numpy().copy() for k, v in model.state_dict().items()}


def _require_finite(loss: float, model: GroundedModel, step: int, checkpoint: Path) -> None:
    kept = f". The last good checkpoint stays in {checkpoint}" if checkpoint.exists() else ""
    finite = math.isfinite(loss) and all(weight.isfinite().all() for weight in model.parameters())
    require(
        finite,
        f"the loss turned NaN by step {step:,}: try a lower learning rate{kept}",
    )


def learn(encoder: str, train: Pairs, dev: Pairs, recipe: Recipe, seed: int, file: Path) -> Arrays:
    """Train one model, with a checkpoint in `file`, and go on from one that is there.

    Gives the `weights/*` of the epoch with the best development recall; each epoch's mean `loss`
    and the `seconds` spent by its end; and the development `ranks/*` at the start and after each.
    Whatever is random in a step follows from the seed and the step's number.
    """
    started, leader, lengths = time.monotonic(), processes.rank() == 0, lengths_of(train.speech)
    steps = math.ceil(len(lengths) / recipe.batch_size)
    total = recipe.epochs * steps
    enough = min(recipe.batch_size, len(lengths)) >= processes.count()
    require(enough, f"a batch must hold a pair for each of the {processes.count()} processes")

    model = untrained(encoder, len(train.images[0]), recipe, seed)
    model.calibrate(train.images)
    learner = Learner(model, train, recipe, compiled=total >= _COMPILE_STEPS)
    checkpoint = Checkpoint(file, digest([lengths, train.picture_of, dev.picture_of]))
    first, record = checkpoint.resume(learner)
    processes.wait_for_all()  # Nobody reads a checkpoint that the leader has since replaced.
    record = record or {"loss": np.zeros(recipe.epochs), "seconds": np.zeros(recipe.epochs)}
    started -= record["seconds"].max()
    if leader and not first:
        _score(record, model, dev)

    losses, written, remaining = [], time.monotonic(), range(first, total)
    for step in track(remaining, f"training {encoder}") if leader else remaining:
        epoch, place = divmod(step, steps)
        if place == 0 or step == first:
            rng = np.random.default_rng([seed, epoch, 0])
            batches = deal(lengths, recipe.batch_size, rng, alike=not learner.convolutional)
        rng = np.random.default_rng([seed, epoch, 1 + place])
        try:
            losses.append(learner.step(batches[place], rng, (step + 0.5) / total))
        except torch.OutOfMemoryError as error:
            raise InputError("the GPU's memory is full: lower the batch size or width") from error
        epoch_ends = place + 1 == steps
        if epoch_ends or (place + 1) % CHECK_STEPS == 0:
            record["loss"][epoch] += torch.stack(losses).sum().item() / steps
            losses.clear()
            _require_finite(record["loss"][epoch], model, step + 1, file)
            if leader and epoch_ends:
                _score(record, model, dev)
            if leader and (epoch_ends or time.monotonic() > written + CHECKPOINT_SECONDS):
                written = time.monotonic()
                record["seconds"][epoch] = written - started
                checkpoint.write(learner, step + 1, record)
    return record


@Stored
def fit(encoder: str, train: Pairs, dev: Pairs, recipe: Recipe, seed: int) -> Arrays:
    """`learn`, with its result and its checkpoint in the store."""
    checkpoint = fit.file(encoder, train, dev, recipe, seed).with_suffix(".checkpoint")
    record = learn(encoder, train, dev, recipe, seed, checkpoint)
    checkpoint.unlink(missing_ok=True)
    return record

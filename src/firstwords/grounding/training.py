"""The training loop."""

import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import torch

from firstwords.errors import choose, require
from firstwords.grounding.device import best_device
from firstwords.grounding.encoders import speech_encoder
from firstwords.grounding.losses import impostors, triplet_loss
from firstwords.grounding.model import GroundedModel, embed_images, embed_speech
from firstwords.grounding.pairs import Pairs
from firstwords.grounding.retrieval import ranks
from firstwords.progress import track
from firstwords.store import Arrays, Stored


@dataclass(frozen=True)
class Recipe:
    """How to build and train a model. The defaults are the `quick` recipe."""

    width: float = 0.125  # nodes in each layer, and in the shared space, as a share of the paper's
    epochs: int = 8
    batch_size: int = 40
    learning_rate: float = 0.003
    rnn_factor: float = 3.0  # the RNN's learning rate, as a multiple of that
    margin: float = 0.2
    impostors: str = "hard"  # or "one"
    tempo: float = 0.15  # each utterance is made up to this much faster or slower
    dropout: bool = False  # whether to use the authors' rates
    schedule: bool = True  # whether the learning rate rises briefly and then falls to zero

    def __post_init__(self) -> None:
        choose("kind of impostors", self.impostors, ("one", "hard"))
        for name in ("width", "epochs", "learning_rate", "rnn_factor", "margin"):
            value = getattr(self, name)
            require(0 < value < math.inf, f"{name} must be a positive number, not {value}")
        require(0 <= self.tempo <= 0.5, f"tempo must lie between 0 and 0.5, not {self.tempo}")
        require(self.batch_size >= 2, f"batch_size must be at least 2, not {self.batch_size}")


RECIPES = {
    "quick": Recipe(),
    "paper": Recipe(
        learning_rate=1e-4, rnn_factor=1.0, impostors="one", tempo=0.0, dropout=True, schedule=False
    ),
}


def named_recipe(name: str, **changes: Any) -> Recipe:
    """The `quick` or the `paper` recipe, with some settings changed. None leaves one as it is.

    >>> named_recipe("paper", width=0.5).learning_rate
    0.0001
    """
    given = {setting: value for setting, value in changes.items() if value is not None}
    return replace(RECIPES[choose("recipe", name, RECIPES)], **given)


def untrained(encoder: str, images: np.ndarray, recipe: Recipe, seed: int) -> GroundedModel:
    """The model that training with this seed starts from."""
    torch.manual_seed(seed)
    speech = speech_encoder(encoder, recipe.width, dropout=recipe.dropout)
    return GroundedModel(speech, images, math.ceil(1024 * recipe.width)).to(best_device()).eval()


def search(model: GroundedModel, pairs: Pairs) -> dict[str, np.ndarray]:
    """The rank of the right answer to every query of a split, in both directions."""
    speech, images = embed_speech(model, pairs.speech), embed_images(model, pairs.images)
    return ranks(speech, images, pairs.picture_of)


def vary_tempo(frames: np.ndarray, tempo: float, rng: np.random.Generator) -> np.ndarray:
    """Drop or repeat frames, so that an utterance is up to `tempo` faster or slower."""
    step = rng.uniform(1 - tempo, 1 + tempo)
    return frames[np.arange(0, len(frames) - 0.5, step).astype(int)]


def loss(
    model: GroundedModel, pairs: Pairs, batch: np.ndarray, recipe: Recipe, rng: np.random.Generator
) -> torch.Tensor:
    """The triplet loss of the pairs with these indices. Each is an impostor to the others."""
    pictures = pairs.picture_of[batch]
    speech = model.hear([vary_tempo(pairs.speech[i], recipe.tempo, rng) for i in batch])
    similarity = speech @ model.see(pairs.images[pictures]).T  # (utterance, picture)
    identity = torch.from_numpy(pictures).to(speech.device)
    captions = impostors(similarity.T, identity, recipe.impostors)
    images = impostors(similarity, identity, recipe.impostors)
    return triplet_loss(similarity, captions, images, recipe.margin)


def shuffled_batches(lengths: np.ndarray, count: int, rng: np.random.Generator) -> list[np.ndarray]:
    """Deal all utterances into batches of roughly like lengths, so that an RNN pads little."""
    by_length = np.argsort(lengths * rng.uniform(0.85, 1.15, len(lengths)))
    batches = np.array_split(by_length, count)
    return [batches[index] for index in rng.permutation(count)]


@Stored
def fit(encoder: str, train: Pairs, dev: Pairs, recipe: Recipe, seed: int) -> Arrays:
    """Train one model, and keep the weights of the epoch with the best development recall@10.

    Also returns `loss`, the mean of each epoch, and `ranks/<direction>`, the development ranks
    before the first epoch and after each.
    """
    model, rng = untrained(encoder, train.images, recipe, seed), np.random.default_rng(seed)
    rate = recipe.learning_rate * (recipe.rnn_factor if encoder == "rnn" else 1)
    optimiser = torch.optim.Adam(model.parameters(), rate, fused=True)
    steps = math.ceil(len(train.speech) / recipe.batch_size)
    lengths = np.array([len(frames) for frames in train.speech])
    losses, history, best, weights = [], [search(model, dev)], -1.0, {}
    total = torch.zeros((), device=best_device())
    for step in track(range(recipe.epochs * steps), f"training {encoder}"):
        if step % steps == 0:
            order = shuffled_batches(lengths, steps, rng)
            model.train()
        if recipe.schedule:  # up for the first tenth of the run, then down to zero
            done = (step + 0.5) / (recipe.epochs * steps)
            optimiser.param_groups[0]["lr"] = rate * min(done / 0.1, (1 - done) / 0.9)
        value = loss(model, train, order[step % steps], recipe, rng)
        optimiser.zero_grad()
        value.backward()
        optimiser.step()
        total += value.detach()
        if (step + 1) % steps == 0:
            losses.append(total.item() / steps)
            total.zero_()
            require(math.isfinite(losses[-1]), f"{encoder}'s loss is NaN: lower learning_rate")
            history.append(search(model, dev))
            recall = float(np.mean([(places <= 10).mean() for places in history[-1].values()]))
            if recall >= best:
                best = recall
                weights = {k: v.cpu().numpy().copy() for k, v in model.state_dict().items()}
    return {
        "loss": np.array(losses),
        **{f"ranks/{way}": np.stack([epoch[way] for epoch in history]) for way in history[0]},
        **{f"weights/{name}": values for name, values in weights.items()},
    }

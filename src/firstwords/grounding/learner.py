"""A model with its optimisers, and one step of learning."""

import math
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn.parallel import DistributedDataParallel

from firstwords.grounding import augmentation, processes
from firstwords.grounding.batches import pack
from firstwords.grounding.device import best_device, has_bfloat16, reseed, send
from firstwords.grounding.encoders import ConvEncoder, speech_encoder
from firstwords.grounding.initial_weights import make_ordinary
from firstwords.grounding.losses import impostors, infonce, triplet_loss
from firstwords.grounding.model import GroundedModel
from firstwords.grounding.optimiser import Muon
from firstwords.grounding.pairs import Pairs
from firstwords.grounding.recipes import Recipe
from firstwords.mapped import lengths_of
from firstwords.store import Arrays, under

WARM_UP = 0.05  # of a run
_CPU_BYTES = 2**27  # of image features that are held in memory
# The quick recipe's settings for the image side were found with VGG16's 4,096 features. They are
# scaled by the square root of the number of features.
_IMAGE_RATE, _IMAGE_NOISE = 0.02 * 4096**0.5, 1 / 4096**0.5


def untrained(encoder: str, features: int, recipe: Recipe, seed: int) -> GroundedModel:
    """The model that training with this seed starts from, for pictures with so many features."""
    with torch.random.fork_rng(devices=[]):
        torch.default_generator.manual_seed(seed)
        speech = speech_encoder(encoder, recipe.width, dropout=recipe.dropout)
        dimension = max(math.ceil(512 * recipe.width), 128)
        model = GroundedModel(speech, features, dimension, normalises=recipe.normalise)
        if recipe.initial_weights == "ordinary":
            make_ordinary(model)
    return model.to(best_device()).eval()


def _optimisers(model: GroundedModel, recipe: Recipe) -> list[torch.optim.Optimizer]:
    rate = recipe.learning_rate
    if recipe.optimiser == "adam":
        return [torch.optim.Adam(model.parameters(), rate, fused=True)]
    matrices = [weight for weight in model.encoder.parameters() if weight.ndim > 1]
    biases = [weight for weight in model.encoder.parameters() if weight.ndim == 1]
    image = model.image_projection
    groups: list[dict[str, Any]] = [
        {"params": [*biases, *model.speech_projection.parameters()], "lr": 0.1 * rate},
        {"params": image.parameters(), "lr": _IMAGE_RATE * rate / image.in_features**0.5},
    ]
    adam = torch.optim.Adam(groups, betas=(0.9, 0.99), fused=True)
    return [Muon(matrices, rate, recipe.weight_decay), adam]


def _resident(train: Pairs, device: torch.device) -> tuple[Any, Any]:
    """The speech and the images: as tensors on the device if they fit, or else where they are."""
    on_gpu, shape = device.type == "cuda", (len(train.images), len(train.images[0]))
    room = torch.cuda.mem_get_info(device)[0] / 3 if on_gpu else _CPU_BYTES
    speech: Any = train.speech
    images: Any = train.images
    if 4 * math.prod(shape) < room:
        images = torch.empty(shape, device=device)
        for row, features in zip(images, train.images, strict=True):
            row.copy_(torch.tensor(features.astype(np.float32)))
    if on_gpu and lengths_of(speech).sum() * speech[0][0].nbytes < room:
        speech = [torch.tensor(frames, device=device) for frames in speech]
    return speech, images


class Learner:
    """Takes steps of a recipe on the training pairs, alone or with other processes."""

    def __init__(
        self, model: GroundedModel, train: Pairs, recipe: Recipe, *, compiled: bool = False
    ) -> None:
        """`compiled` puts a CNN on a GPU through `torch.compile`, which pays in a long run."""
        self.model, self.recipe, self.picture_of = model, recipe, train.picture_of
        self.label_of = train.label_of
        self.speech, self.images = _resident(train, model.device)
        self.optimisers = _optimisers(model, recipe)
        self.convolutional = isinstance(model.encoder, ConvEncoder)
        on_gpu = model.device.type == "cuda"
        # cuDNN may run an LSTM in float16 when asked for bfloat16, which loses small gradients.
        self.bfloat16 = (
            recipe.bfloat16 and has_bfloat16(model.device) and (self.convolutional or not on_gpu)
        )
        self.few_shapes = on_gpu
        self.network: Any = model
        if processes.count() > 1:
            self.network = DistributedDataParallel(model, broadcast_buffers=False)
        if compiled and on_gpu and self.convolutional:
            torch.compiler.reset()  # Earlier models' shapes would count against the limit of eight.
            self.network = torch.compile(self.network, dynamic=False)

    def _pictures(self, batch: np.ndarray, rng: np.random.Generator) -> tuple[Tensor, Tensor]:
        """The labels and features of a step's pictures: the batch's, and then the extra ones."""
        recipe, device, count = self.recipe, self.model.device, len(self.images)
        extra = min(recipe.extra_pictures, count) * (recipe.loss == "infonce")
        chosen = np.r_[self.picture_of[batch], rng.choice(count, extra, replace=False)]
        if torch.is_tensor(self.images):
            images = self.images[send(chosen, device)]
        else:
            images = send(np.array([self.images[i] for i in chosen], np.float32), device)
        noise = recipe.image_noise * _IMAGE_NOISE * images.shape[1] ** 0.5
        if noise:
            images = images.addcmul_(torch.randn_like(images), self.model.image_sd, value=noise)
        return send(self.label_of[chosen], device), images

    def loss(self, batch: np.ndarray, rng: np.random.Generator) -> Tensor:
        """The loss of the pairs with these indices. `rng` decides all that is random."""
        model, recipe, mine = self.model.train(), self.recipe, processes.share(len(batch))
        seeds = rng.spawn(1)[0].integers(2**63, size=1 + processes.count()).tolist()
        speech = model.speech_input([self.speech[i] for i in batch[mine]])
        if recipe.augment:
            draws = augmentation.draw(len(batch), rng, one_tempo=not self.convolutional)
            speech = augmentation.vary(speech, draws[mine])
        packed = pack(speech, model.encoder, few_shapes=self.few_shapes)

        # Pictures cost little, so every process sees them all, with the same noise and impostors.
        reseed(model.device, seeds[0])
        labels, images = self._pictures(batch, rng)
        wrong = [impostors(labels) for _ in range(2 * (recipe.loss == "triplet"))]

        reseed(model.device, seeds[1 + processes.rank()])  # for dropout
        heard, seen = self.network(packed, len(speech.lengths), images, self.bfloat16)
        similarity = processes.whole_batch(heard, len(batch)) @ seen.T  # (utterance, picture)
        if recipe.loss == "infonce":
            return infonce(similarity, labels)
        return triplet_loss(similarity, wrong[0], wrong[1], recipe.margin)

    def step(self, batch: np.ndarray, rng: np.random.Generator, done: float) -> Tensor:
        """Learn from one batch, when this share of the run is done. Gives the loss."""
        pace = min(done / WARM_UP, (1 - done) / (1 - WARM_UP)) if self.recipe.schedule else 1
        self.model.zero_grad()
        loss = self.loss(batch, rng)
        loss.backward()
        for optimiser in self.optimisers:
            for group in optimiser.param_groups:
                group["lr"] = pace * group.setdefault("peak_lr", group["lr"])
            optimiser.step()
        return loss.detach()

    def state(self) -> Arrays:
        """All that the next step depends on."""
        tensors = {f"latest/{name}": value for name, value in self.model.state_dict().items()}
        for number, optimiser in enumerate(self.optimisers):
            for weight, moments in optimiser.state_dict()["state"].items():
                tensors |= {f"moments/{number}/{weight}/{k}": v for k, v in moments.items()}
        return {name: value.cpu().numpy() for name, value in tensors.items()}

    def restore(self, state: Arrays) -> None:
        """Take up a `state`."""
        self.model.load_weights(under("latest", state))
        for number, optimiser in enumerate(self.optimisers):
            moments: dict[int, dict[str, Tensor]] = {}
            for name, value in under(f"moments/{number}", state).items():
                weight, kind = name.split("/")
                moments.setdefault(int(weight), {})[kind] = torch.tensor(value)
            optimiser.load_state_dict(optimiser.state_dict() | {"state": moments})

"""The two ways to train."""

import math
from dataclasses import dataclass, replace
from typing import Any

from firstwords.errors import choose, require


@dataclass(frozen=True)
class Recipe:
    """How to build and train a model. The defaults are the `quick` recipe."""

    width: float = 0.125  # nodes in each layer, as a share of the paper's
    epochs: int = 6
    batch_size: int = 128  # pairs, over all processes together
    loss: str = "infonce"  # or "triplet", with one random impostor on each side
    extra_pictures: int = 384  # impostors from outside the batch, for InfoNCE
    margin: float = 0.2  # of the triplet loss
    optimiser: str = "muon"  # or "adam"
    learning_rate: float = 0.03
    weight_decay: float = 0.2  # of Muon
    schedule: bool = True  # whether the learning rate rises briefly and then falls to zero
    augment: bool = True  # whether the voice is varied
    image_noise: float = 1.0  # as a multiple of the usual amount
    dropout: bool = False  # whether to use the authors' rates
    initial_weights: str = "tapered"  # towards a kernel's edges, or else "ordinary"
    normalise: bool = True  # whether speech and image features are centred and scaled
    bfloat16: bool = True  # whether to use it where the device has it

    def __post_init__(self) -> None:
        choose("loss", self.loss, ("infonce", "triplet"))
        choose("optimiser", self.optimiser, ("muon", "adam"))
        choose("initial weights", self.initial_weights, ("tapered", "ordinary"))
        for name in ("width", "epochs", "learning_rate", "margin"):
            value = getattr(self, name)
            require(0 < value < math.inf, f"{name} must be a positive number, not {value}")
        require(self.width <= 8, f"width must be at most 8, not {self.width}")
        for name in ("extra_pictures", "weight_decay", "image_noise"):
            require(0 <= getattr(self, name) < math.inf, f"{name} must be 0 or more")
        require(self.batch_size >= 2, f"batch_size must be at least 2, not {self.batch_size}")


RECIPES = {
    "quick": Recipe(),
    "paper": Recipe(
        batch_size=40,
        loss="triplet",
        extra_pictures=0,
        optimiser="adam",
        weight_decay=0.0,
        learning_rate=1e-4,
        schedule=False,
        augment=False,
        image_noise=0.0,
        dropout=True,
        initial_weights="ordinary",
        normalise=False,
    ),
}


def named_recipe(name: str, **changes: Any) -> Recipe:
    """The `quick` or the `paper` recipe, with some settings changed. None leaves one as it is.

    >>> named_recipe("paper", width=0.5).learning_rate
    0.0001
    """
    given = {setting: value for setting, value in changes.items() if value is not None}
    return replace(RECIPES[choose("recipe", name, RECIPES)], **given)

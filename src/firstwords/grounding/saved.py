"""Trained models as files, and those that come with the package."""

from pathlib import Path

import numpy as np
import safetensors
import safetensors.numpy

from firstwords.errors import InputError, require
from firstwords.grounding.runs import Run, from_record
from firstwords.grounding.settings import Settings, from_json
from firstwords.store import Arrays, whole_or_not

SHIPPED = Path(__file__).parents[1] / "models"
MODEL = "model.safetensors"


def shipped() -> list[str]:
    """The names of the models that come with the package."""
    return sorted(file.parent.name for file in SHIPPED.glob(f"*/{MODEL}"))


def save(file: Path, record: Arrays, settings: Settings) -> None:
    """Write what `learn` gave, with the learned weights in half precision."""
    exact = ("weights/image_mean", "weights/image_sd")  # Features come in any scale.
    arrays = {
        name: value.astype(np.float16)
        if name.startswith("weights/") and name not in exact
        else value
        for name, value in record.items()
    }
    with whole_or_not(file) as stream:
        stream.write(safetensors.numpy.save(arrays, {"firstwords": settings.to_json()}))


def load(model: str | Path) -> tuple[Run, Settings]:
    """Open a folder that `firstwords train` wrote, or its model file, or else a shipped model."""
    path = SHIPPED / model if model in shipped() and not Path(model).exists() else Path(model)
    file = path / MODEL if path.is_dir() else path
    names = ", ".join(shipped())
    require(
        file.is_file(), f"{file} does not exist: give a finished run's folder, or one of {names}"
    )
    try:
        with safetensors.safe_open(file, "numpy") as stream:
            settings = from_json((stream.metadata() or {}).get("firstwords", ""), file)
        record = safetensors.numpy.load_file(file)
        return from_record(settings.encoder, settings.recipe, settings.seed, record), settings
    except (safetensors.SafetensorError, KeyError, RuntimeError) as error:
        raise InputError(f"{file} was not written by 'firstwords train', or is damaged") from error

"""Trained models as files, and those that come with the package."""

import json
from pathlib import Path

import numpy as np
import safetensors
import safetensors.numpy

from firstwords.corpora.text import expanded
from firstwords.errors import InputError, require
from firstwords.fingerprints import digest
from firstwords.grounding.runs import Run, from_record
from firstwords.grounding.settings import Settings, from_json
from firstwords.store import Arrays, whole_or_not

SHIPPED = Path(__file__).parents[1] / "models"
MODEL = "model.safetensors"


def shipped() -> list[str]:
    """The names of the models that come with the package."""
    return sorted(file.parent.name for file in SHIPPED.glob(f"*/{MODEL}"))


def save(file: Path, record: Arrays, settings: Settings) -> None:
    """Write what `learn` gave, with the learned weights in half precision, and a checksum."""
    exact = ("weights/image_mean", "weights/image_sd")  # Features come in any scale.
    arrays = {
        name: value.astype(np.float16)
        if name.startswith("weights/") and name not in exact
        else value
        for name, value in record.items()
    }
    text = settings.to_json()
    metadata = {"firstwords": text, "checksum": digest([text, arrays])}
    with whole_or_not(file) as stream:
        stream.write(safetensors.numpy.save(arrays, metadata))


def read(file: Path) -> tuple[Arrays, Settings]:
    """What `save` wrote. A damaged file is refused."""
    try:
        with safetensors.safe_open(file, "numpy") as stream:
            metadata = stream.metadata() or {}
        text = metadata.get("firstwords", "")
        settings, record = from_json(text, file), safetensors.numpy.load_file(file)
        last_weights = record["weights/speech_projection.weight"].ravel()[-2:]
    except (safetensors.SafetensorError, KeyError, TypeError) as error:
        raise _not_a_model(file) from error

    def check(condition: object, fault: str) -> None:
        require(condition, f"{file} is damaged: {fault}. Copy it again, or delete it and train")

    check(all(np.isfinite(array).all() for array in record.values()), "it holds NaN or infinity")
    # These are the file's last bytes, which a copy that was cut short can leave as zeros.
    check(last_weights.any(), "it ends in zeros")
    if json.loads(text)["format"] > 1:  # Format 1 has no checksum.
        check(metadata.get("checksum") == digest([text, record]), "it fails its checksum")
    return record, settings


def _not_a_model(file: Path) -> InputError:
    return InputError(f"{file} was not written by 'firstwords train', or is damaged")


def load(model: str | Path) -> tuple[Run, Settings]:
    """Open a folder that `firstwords train` wrote, or its model file, or else a shipped model."""
    path = expanded(model)
    if model in shipped() and not path.exists():
        path = SHIPPED / model
    file = path / MODEL if path.is_dir() else path
    names = ", ".join(shipped())
    require(
        file.is_file(), f"{file} does not exist: give a finished run's folder, or one of {names}"
    )
    record, settings = read(file)
    try:
        return from_record(settings.encoder, settings.recipe, settings.seed, record), settings
    except (KeyError, RuntimeError) as error:
        raise _not_a_model(file) from error

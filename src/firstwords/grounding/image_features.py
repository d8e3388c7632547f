"""What the models see: features of a frozen network that was trained on ImageNet."""

import functools
import zipfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch

from firstwords.corpora.pictures import Picture, pixels
from firstwords.errors import InputError, choose, require
from firstwords.fingerprints import digest
from firstwords.grounding.device import best_device
from firstwords.hub import loading
from firstwords.mapped import Mapped, locate, pick, stored_rows
from firstwords.progress import track
from firstwords.store import Arrays, Stored

IMAGE_MODELS = {"resnet18": "resnet18.a1_in1k", "vgg16_fc1": "vgg16.tv_in1k"}
_MEAN, _SD = torch.tensor([0.485, 0.456, 0.406]), torch.tensor([0.229, 0.224, 0.225])
_SHARD, _BATCH = 100, 10


def image_features(
    pictures: Sequence[Picture], image_model: str, *, folder: Path | None = None
) -> Sequence[np.ndarray]:
    """A row of features for each picture: 512 of ResNet-18, or 4,096 of VGG16's first dense layer.

    If `folder` holds `<image_model>.npz`, its `features` are taken by the file `names` beside
    them, and the pictures themselves are not needed.
    """
    choose("image model", image_model, IMAGE_MODELS)
    photos = [picture for picture in pictures if isinstance(picture, Path)]
    if folder and (ready := folder / f"{image_model}.npz").exists():
        return _ready_made(ready, [photo.name for photo in photos])
    for photo in photos:
        require(photo.is_file(), f"{photo} is missing: restore it, or bring {image_model}.npz")
    calls = [(pictures[at : at + _SHARD], image_model) for at in range(0, len(pictures), _SHARD)]
    for call in track(calls, "looking"):  # One process will do: torch uses every core, or the GPU.
        _image_features(*call)
    return stored_rows(_image_features, calls, "looking")


def _ready_made(file: Path, wanted: list[str]) -> Sequence[np.ndarray]:
    layout = f"{file} must hold 'names', as text, and 'features', with a row of numbers for each"
    try:
        with file.open("rb") as stream, np.load(stream, allow_pickle=False) as archive:
            names, matrix = archive["names"].astype(str).tolist(), locate(file, "features")
            features: Any = matrix or archive["features"]
            damaged = matrix and archive.zip.testzip()  # Mapping skips the checksum.
    except (KeyError, TypeError, ValueError, EOFError, zipfile.BadZipFile) as error:
        raise InputError(layout) from error
    require(not damaged, f"{file} fails its checksum: copy it or compute it again")
    require(features.shape[:-1] == (len(names),) and features.dtype.kind in "fiu", layout)
    rows = {name: row for row, name in enumerate(names)}
    require(len(rows) == len(names), f"{file} names a picture twice; keep one row for each")
    for name in wanted:
        require(name in rows, f"{file} has no row for {name}: add one, or remove the file")
    if matrix:
        features = Mapped([matrix], np.outer(range(len(names)), [0, 1, 0]), digest(file))
    chosen = pick(features, [rows[name] for name in wanted])
    finite = all(np.isfinite(row).all() for row in chosen)
    require(finite, f"{file} holds NaN or infinity; compute it again")
    return chosen


@functools.cache
def _network(image_model: str) -> torch.nn.Module:
    import timm

    name = IMAGE_MODELS[image_model]
    with loading("the image network", f"timm/{name}"):
        network = timm.create_model(name, pretrained=True, num_classes=0)
    if image_model == "vgg16_fc1":
        network.pre_logits.fc2 = torch.nn.Identity()  # Stop after the first layer's ReLU.
    return network.eval().to(best_device(), memory_format=torch.channels_last)


@Stored
def _image_features(pictures: Sequence[Picture], image_model: str) -> Arrays:
    images = torch.from_numpy(np.stack([np.asarray(pixels(each)) for each in pictures]))
    images = ((images / 255 - _MEAN) / _SD).permute(0, 3, 1, 2).to(best_device())  # (n, 3, h, w)
    network = _network(image_model)
    with torch.inference_mode():
        features = torch.cat([network(batch) for batch in images.split(_BATCH)])
    return {"rows": features.cpu().half().numpy()}

"""The memory that an epoch takes on random features, of Flickr8k's size and of ten times that."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from benchmarks.timing import Row, peak_memory
from firstwords import store
from firstwords.mapped import map_rows


def _epoch(folder: Path, pictures: int) -> None:
    from firstwords.grounding.pairs import Pairs
    from firstwords.grounding.recipes import Recipe
    from firstwords.grounding.training import learn

    rng, shards = np.random.default_rng(0), range(pictures // 25)
    runs = [rng.integers(140, 530, 125) for _ in shards]
    frames, features = (np.float16(rng.normal(size=s)) for s in [(125 * 530, 40), (25, 4096)])
    for number in shards:
        store.write(folder / f"speech{number}", {"rows": frames[: runs[number].sum()]})
        store.write(folder / f"images{number}", {"rows": features})

    def pairs(count: int) -> Pairs:
        speech, images = ([folder / f"{k}{n}" for n in range(count)] for k in ("speech", "images"))
        picture_of = np.arange(125 * count) // 5
        return Pairs(map_rows(speech, runs[:count]), map_rows(images, [None] * count), picture_of)

    learn("cnn0", pairs(len(shards)), pairs(40), Recipe(0.02, 1), 0, folder / "checkpoint")


def sizes() -> Iterator[Row]:
    """Each size runs in a process of its own. The larger needs 9 GB of temporary disk space."""
    ten, one = (
        float(subprocess.check_output([sys.executable, "-m", __name__, str(pictures)]))
        for pictures in (60_000, 6000)
    )
    yield Row("peak memory, 300,000 utterances vs 30,000", ten, one, "MiB")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        _epoch(Path(scratch), int(sys.argv[1]))
    print(peak_memory(os.getpid()))

"""Features that stay on disk, so that a corpus of any size can be trained on."""

import struct
import zipfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from firstwords.fingerprints import digest
from firstwords.store import Stored


class Matrix(NamedTuple):
    """Where an array lies in a file."""

    file: Path
    offset: int
    dtype: np.dtype
    shape: tuple[int, ...]


def locate(file: Path, name: str) -> Matrix | None:
    """Find an array in an `.npz` file. None if it is compressed, or stored column by column."""
    with file.open("rb") as stream, zipfile.ZipFile(stream) as archive:
        member = archive.getinfo(f"{name}.npy")
        if member.compress_type != zipfile.ZIP_STORED:
            return None
        stream.seek(member.header_offset + 26)  # A zip header ends with the lengths of two fields.
        stream.seek(sum(struct.unpack("<HH", stream.read(4))), 1)
        np.lib.format.read_magic(stream)
        shape, by_column, dtype = np.lib.format.read_array_header_1_0(stream)
        return None if by_column else Matrix(file.absolute(), stream.tell(), dtype, shape)


@dataclass(frozen=True, eq=False)
class Mapped(Sequence[np.ndarray]):
    """Rows, or runs of rows, of matrices on disk. Each is mapped just long enough to be copied.

    So no file stays open and no page stays in memory, however many there are.
    """

    matrices: Sequence[Matrix]
    places: np.ndarray  # for each item: its matrix, its first row, and its rows (0 for a bare row)
    fingerprint: str  # stands for the content in the store's keys

    def __len__(self) -> int:
        return len(self.places)

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return [self[each] for each in range(len(self))[index]]
        number, first, rows = self.places[index].tolist()
        file, offset, dtype, (_, columns) = self.matrices[number]
        start, shape = offset + first * columns * dtype.itemsize, (rows,) * (rows > 0) + (columns,)
        return np.array(np.memmap(str(file), dtype, "r", start, shape))


def map_rows(files: Sequence[Path], runs: Sequence[np.ndarray | None]) -> Mapped:
    """The `rows` of some entries of the store, singly or in runs of the given lengths."""
    matrices, places = [], []
    for number, (file, counts) in enumerate(zip(files, runs, strict=True)):
        matrix = locate(file, "rows")
        assert matrix, "the store does not compress"
        matrices.append(matrix)
        first = np.arange(matrix.shape[0]) if counts is None else counts.cumsum() - counts
        places.append(np.stack(np.broadcast_arrays(number, first, 0 if counts is None else counts)))
    return Mapped(matrices, np.concatenate(places, axis=1).T, digest([file.name for file in files]))


def stored_rows(function: Stored[...], calls: Sequence[tuple[Any, ...]], label: str) -> Mapped:
    """The `rows` that these calls put in the store, in runs of their `lengths` if they give any."""
    runs = [arrays.get("lengths") for arrays in function.map(calls, label)]
    return map_rows([function.file(*call) for call in calls], runs)


def pick(arrays: Any, indices: Sequence[int] | np.ndarray) -> Sequence[np.ndarray]:
    """Some of the arrays. Those on disk stay there."""
    if isinstance(arrays, Mapped):
        places = arrays.places[indices]
        return Mapped(arrays.matrices, places, digest([arrays.fingerprint, places]))
    return [arrays[index] for index in indices]


def lengths_of(runs: Sequence[np.ndarray]) -> np.ndarray:
    """The number of rows in each run, without reading those on disk."""
    return runs.places[:, 2] if isinstance(runs, Mapped) else np.array([len(run) for run in runs])

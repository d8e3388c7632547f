"""A benchmark's row, a stopwatch, and a gauge of memory."""

import re
import subprocess
import time
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import NamedTuple


class Row(NamedTuple):
    """Our cost and the baseline's, or None where there is no baseline to time."""

    name: str
    ours: float
    baseline: float | None
    unit: str
    lower_bound: bool = False  # whether the baseline was stopped before it had finished

    @property
    def ratio(self) -> float | None:
        """How many times as much the baseline costs."""
        return self.baseline / self.ours if self.baseline else None


def seconds(work: Callable[[], object]) -> float:
    """The wall-clock time of a call."""
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def command_seconds(*command: object, env: Mapping[str, str] | None = None) -> float:
    """The wall-clock time of a program, whose output is thrown away."""
    words = list(map(str, command))
    return seconds(lambda: subprocess.run(words, check=True, capture_output=True, env=env))


def peak_memory(process: int) -> float:
    """The most resident memory that a living process has had, in MiB. It needs Linux."""
    status = Path(f"/proc/{process}/status").read_text()  # ru_maxrss would count the parent's peak.
    return int(re.findall(r"VmHWM:\s*(\d+)", status)[0]) / 1024

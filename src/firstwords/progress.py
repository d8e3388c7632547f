"""Progress bars, on standard error."""

import threading
from collections.abc import Iterable

from tqdm import tqdm

# tqdm's own lock is a semaphore, which Python reports as leaked when a notebook's kernel is ended.
tqdm.set_lock(threading.RLock())


def track[Item](items: Iterable[Item], label: str, *, total: int | None = None) -> Iterable[Item]:
    """Yield the items, with a bar that appears only if they take more than a second."""
    return tqdm(items, f"  {label}", total=total, leave=False, delay=1, mininterval=1, ncols=80)

"""Progress bars, on standard error."""

from collections.abc import Iterable

from tqdm import tqdm


def track[Item](items: Iterable[Item], label: str, *, total: int | None = None) -> Iterable[Item]:
    """Yield the items, with a bar that appears only if they take more than a second."""
    return tqdm(items, f"  {label}", total=total, leave=False, delay=1, mininterval=1, ncols=80)

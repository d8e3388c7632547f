"""Work on every core, or on a Dask cluster, through joblib."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from typing import Any, TypeVar

from firstwords.errors import InputError
from firstwords.progress import track

Result = TypeVar("Result")


def in_parallel(
    function: Callable[..., Result], calls: Sequence[tuple[Any, ...]], label: str
) -> Iterator[Result]:
    """Yield the results of calls in order, with a progress bar.

    They run in a process on each core, or on the Dask scheduler at the address `$FIRSTWORDS_DASK`.
    """
    from joblib import Parallel, delayed, parallel_config

    with ExitStack() as stack:
        if address := os.environ.get("FIRSTWORDS_DASK"):
            try:
                from distributed import Client

                client = stack.enter_context(Client(address, timeout=10, set_as_default=False))
            except (ImportError, OSError, ValueError) as error:
                raise InputError(f"cannot use FIRSTWORDS_DASK={address}: {error}") from error
            stack.enter_context(parallel_config(backend="dask", client=client))
        workers = Parallel(n_jobs=-1, return_as="generator", max_nbytes=None)
        yield from track(
            workers(delayed(function)(*args) for args in calls), label, total=len(calls)
        )

"""Work on every core, or on a Dask cluster, through joblib."""

import functools
import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from operator import length_hint
from typing import Any

from firstwords.errors import InputError
from firstwords.progress import track


def in_parallel[Result](
    function: Callable[..., Result],
    calls: Iterable[tuple[Any, ...]],
    label: str,
    *,
    total: int | None = None,
    most: int | None = None,
    threads: bool = False,
    here: bool = False,
) -> Iterator[Result]:
    """Yield the results of calls in order, with a progress bar.

    They run in a process on each core, or on the Dask scheduler at the address `$FIRSTWORDS_DASK`.
    Calls from an iterator, of which there are `total`, are made only a few ahead of the workers.
    At `most` so many run on this machine. Work that lets go of Python's lock can ask
    for `threads` in their place, which need no start-up and no copies. Work that shares much
    memory stays `here` even if there is a cluster.
    """
    from joblib import Parallel, cpu_count, delayed, parallel_config

    with ExitStack() as stack:
        if address := not here and os.environ.get("FIRSTWORDS_DASK"):
            try:
                from distributed import Client

                client = stack.enter_context(Client(address, timeout=10, set_as_default=False))
            except (ImportError, OSError, ValueError) as error:
                raise InputError(f"cannot use FIRSTWORDS_DASK={address}: {error}") from error
            stack.enter_context(parallel_config(backend="dask", client=client))
        count = -1 if address else min(most or cpu_count(), cpu_count())
        if threads and not address:
            from threadpoolctl import ThreadpoolController

            limit = functools.partial(ThreadpoolController().limit, limits=cpu_count() // count)
            stack.enter_context(limit())
            stack.enter_context(parallel_config(backend="threading"))
            function = functools.partial(_limited, limit, function)
        workers = Parallel(n_jobs=count, return_as="generator", max_nbytes=None)
        results = workers(delayed(function)(*args) for args in calls)
        yield from track(results, label, total=total or length_hint(calls))


def _limited[Result](
    limit: Callable[..., Any], function: Callable[..., Result], *args: Any
) -> Result:
    limit(user_api="openmp")  # OpenMP's limit holds only for the thread that sets it.
    return function(*args)

"""How the samplers are compiled with numba, and where the machine code is kept."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, cast

import numba
import numpy as np
import platformdirs

from firstwords.fingerprints import source_digest

# No kernel allocates, so none needs reference counts, which would cost more than its arithmetic.
_OPTIONS: dict[str, Any] = {"_nrt": False, "error_model": "numpy", "nogil": True}
# numba compiles a function once more for each literal and each width of integer that it is given.
YES, NO = cast(bool, np.True_), cast(bool, np.False_)
int64 = cast(Callable[[Any], int], np.int64)


def kernel[Function: Callable[..., Any]](function: Function) -> Function:
    """Compile a function that Python calls, and keep the result in the user's cache folder.

    numba's cache holds pickles, so it stays out of the store, which people pass on. numba notices
    a change only in a function's own file, so the folder is named after all that the file imports.
    """
    config: Any = numba.config
    usual = config.CACHE_DIR
    folder = usual or platformdirs.user_cache_path("firstwords") / "compiled"
    config.CACHE_DIR = str(Path(folder, source_digest(function.__module__)[:16]))
    try:
        return cast(Function, numba.njit(cache=True, **_OPTIONS)(function))
    finally:
        config.CACHE_DIR = usual


def inlined[Function: Callable[..., Any]](function: Function) -> Function:
    """Compile a function into the kernels that call it. Python cannot call it."""
    options: dict[str, Any] = {"forceinline": True, "no_cpython_wrapper": True, **_OPTIONS}
    return cast(Function, numba.njit(**options)(function))

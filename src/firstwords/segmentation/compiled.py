"""How the samplers are compiled with numba, and where the machine code is kept."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba

from firstwords import store
from firstwords.fingerprints import digest

Function = TypeVar("Function", bound=Callable[..., Any])
# numba notices a change only in a function's own file. This name changes with any file here.
_VERSION = digest(sorted(Path(__file__).parent.glob("*.py")))[:16]
# No kernel allocates, so none needs reference counts, which would cost more than its arithmetic.
_OPTIONS: dict[str, Any] = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}


def kernel(function: Function) -> Function:
    """Compile a function that Python calls, and keep the result in the store."""
    usual = numba.config.CACHE_DIR  # type: ignore[attr-defined]
    numba.config.CACHE_DIR = str(store.folder() / "compiled" / _VERSION)  # type: ignore[attr-defined]
    try:
        return cast(Function, numba.njit(cache=True, **_OPTIONS)(function))
    finally:
        numba.config.CACHE_DIR = usual  # type: ignore[attr-defined]


def inlined(function: Function) -> Function:
    """Compile a function into the kernels that call it. Python cannot call it."""
    options: dict[str, Any] = {"forceinline": True, "no_cpython_wrapper": True, **_OPTIONS}
    return cast(Function, numba.njit(**options)(function))

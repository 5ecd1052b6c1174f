"""The decorators that every Numba kernel uses, so that all share one set of options."""

from collections.abc import Callable
from typing import ParamSpec, TypeVar, cast

import numba
from numba.extending import register_jitable

P = ParamSpec("P")
R = TypeVar("R")


def kernel(function: Callable[P, R]) -> Callable[P, R]:
    """Compile on first use, cache on disk and release the GIL. No fast-math: results must repeat."""
    return cast(Callable[P, R], numba.njit(cache=True, nogil=True, error_model="numpy")(function))


def subroutine(function: Callable[P, R]) -> Callable[P, R]:
    """A part of kernels that allocates nothing. From Python it runs as it is written.

    It gets no entry from Python and counts no references to its arrays, so it compiles much sooner.
    """
    register_jitable(error_model="numpy", _nrt=False)(function)
    return function

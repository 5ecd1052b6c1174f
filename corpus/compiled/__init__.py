"""The decorators that every Numba kernel uses, so that all share one set of options and one cache."""

import os
import pickle
import sys
import uuid
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any, ParamSpec, TypeVar, cast

import llvmlite
import numba
import numpy as np
from numba.core import serialize, sigutils
from numba.core.compiler import CompileResult
from numba.core.runtime.nrt import rtsys
from numba.extending import register_jitable

from plansmith.corpus.compiled.fingerprints import fingerprint

P = ParamSpec("P")
R = TypeVar("R")
config: Any = numba.config  # Its settings are made as it is imported.

_SUBROUTINE_OPTIONS = {"error_model": "numpy", "_nrt": False}
_KEPT = 32
"""Files for each kernel: its argument types, on a few CPUs and in a few releases."""


def kernel(function: Callable[P, R]) -> Callable[P, R]:
    """Compile on first use, cache on disk and release the GIL. No fast-math: results must repeat."""
    dispatcher: Any = numba.njit(nogil=True, error_model="numpy")(function)
    dispatcher._cache = KernelCache(dispatcher)
    return cast(Callable[P, R], dispatcher)


def subroutine(function: Callable[P, R]) -> Callable[P, R]:
    """A part of kernels that allocates nothing. From Python it runs as it is written.

    It gets no entry from Python and counts no references to its arrays, so it compiles much sooner.
    """
    register_jitable(**_SUBROUTINE_OPTIONS)(function)
    return function


def inlined(function: Callable[P, R]) -> Callable[P, R]:
    """A subroutine of an inner loop that takes many arrays, all of which a call would copy."""
    register_jitable(**_SUBROUTINE_OPTIONS, forceinline=True)(function)
    return function


def is_compiled(function: Any) -> bool:
    """Whether the cache holds this kernel, as it is today and for this CPU."""
    return bool(config.DISABLE_JIT or function._cache.holds_any())


def cache_folders() -> list[Path]:
    """All are read, and the first that can be is written. With none, each process compiles for itself."""
    if config.CACHE_DIR:
        return [Path(config.CACHE_DIR, "plansmith")]
    # An editable install links to this file, and its folder of links is made anew by each install.
    folders = [Path(__file__).resolve().parents[1] / "__pycache__" / "kernels"]
    with suppress(RuntimeError):  # A container's user may have no home.
        folders.append(Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "plansmith/kernels"))
    return folders


class KernelCache:
    """Stands in for Numba's cache, which sees only a kernel's own file and must be able to write.

    A file is named by all that went into it, so none is ever stale and processes need no lock.
    """

    def __init__(self, dispatcher: Any) -> None:
        self._dispatcher = dispatcher

    @property
    def cache_path(self) -> str:
        return str(cache_folders()[0])

    @cached_property
    def _name(self) -> str:
        return f"{self._dispatcher.__module__}.{self._dispatcher.__name__.strip('<>')}"

    @cached_property
    def _stem(self) -> str:
        """Computed at the first call, when all that the kernel names has been defined."""
        versions = sys.implementation.cache_tag, numba.__version__, llvmlite.__version__, np.__version__
        options = _SUBROUTINE_OPTIONS, config.BOUNDSCHECK, int(config.OPT), config.DEBUGINFO_DEFAULT
        cpu = self._dispatcher.targetctx.codegen().magic_tuple()
        return f"{self._name}-{fingerprint((self._dispatcher, versions, options, cpu))}"

    def _file(self, signature: Any) -> str:
        return f"{self._stem}-{fingerprint(sigutils.normalize_signature(signature))}.nbc"

    def holds_any(self) -> bool:
        for folder in cache_folders():
            with suppress(OSError):
                if any(folder.glob(f"{self._stem}-*.nbc")):
                    return True
        return False

    def load_overload(self, signature: Any, context: Any) -> Any:
        # Not `context.refresh()`, which imports all that compiling needs: a third of a command's start.
        rtsys.initialize(context)
        for folder in cache_folders():
            # A file that a crash or a full disk cut short is compiled again.
            with suppress(OSError, EOFError, pickle.UnpicklingError):
                saved = pickle.loads((folder / self._file(signature)).read_bytes())
                return CompileResult._rebuild(context, *saved)
        return None

    def save_overload(self, signature: Any, result: Any) -> None:
        if result.library.has_dynamic_globals:  # It holds addresses in this process.
            return
        saved = serialize.dumps(result._reduce())
        for folder in cache_folders():
            with suppress(OSError):
                folder.mkdir(parents=True, exist_ok=True)
                draft = folder / f"{self._name}-{uuid.uuid4().hex}.draft"
                draft.write_bytes(saved)
                draft.replace(folder / self._file(signature))
                for old in sorted(folder.glob(f"{self._name}-*"), key=os.path.getmtime)[:-_KEPT]:
                    old.unlink()
                return

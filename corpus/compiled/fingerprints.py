"""A digest of all that compiled code can depend on: the functions, constants and classes that it reaches.

Functions count by their bytecode, so moving one in its file, or editing a comment, changes nothing.
"""

import hashlib
import sys
from collections.abc import Iterator
from enum import Enum
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np
from numba.core import types
from numba.core.dispatcher import Dispatcher

_VERSIONED = sys.stdlib_module_names | {"llvmlite", "numba", "numpy"}
"""What comes from these counts by its name alone: their versions stand for their code."""


def fingerprint(value: object) -> str:
    """The same in every process for the same code and values, and different for any other."""
    return hashlib.sha256(repr(_describe(value, {})).encode()).hexdigest()[:24]


def _describe(value: Any, seen: dict[int, int]) -> object:
    """Nested strings, bytes and numbers. `seen` numbers the functions and classes already described."""
    if isinstance(value, Enum):
        return _describe(type(value), seen), value.name
    if value is None or isinstance(value, bool | int | float | complex | str | bytes | range | slice):
        return type(value).__name__, repr(value)
    if isinstance(value, np.ndarray | np.generic):
        return repr(value.dtype), value.shape, value.strides, hashlib.sha256(value.tobytes()).digest()
    if isinstance(value, np.dtype):
        return repr(value)
    if isinstance(value, tuple | list):
        return _describe(type(value), seen), [_describe(item, seen) for item in value]
    if isinstance(value, set | frozenset):
        return "set", _describe(sorted(value, key=repr), seen)
    if isinstance(value, dict):
        return "dict", _describe(list(value.items()), seen)
    if isinstance(value, types.Type):
        # A named tuple's key holds its class; its name does not say in which order the fields are.
        return type(value).__name__, _describe(value.key, seen)
    if isinstance(value, Dispatcher):
        return "kernel", _describe((value.py_func, value.targetoptions), seen)
    if isinstance(value, CodeType):
        shape = value.co_argcount, value.co_kwonlyargcount, value.co_flags, value.co_varnames, value.co_names
        return shape, value.co_code, value.co_exceptiontable, _describe(value.co_consts, seen)
    if isinstance(value, ModuleType):
        return value.__name__
    if isinstance(value, property):
        return _describe(value.fget, seen)
    if not isinstance(value, FunctionType | type) and hasattr(value, "__wrapped__"):
        return type(value).__name__, _describe(value.__wrapped__, seen)  # An intrinsic or a static method.
    if id(value) in seen:
        return seen[id(value)]
    seen[id(value)] = len(seen)
    owner = value if isinstance(value, FunctionType | type) else type(value)
    name = owner.__module__, str(getattr(value, "__qualname__", getattr(value, "__name__", owner.__name__)))
    return name if _is_versioned(owner.__module__) else (name, [_describe(p, seen) for p in _parts(value)])


def _is_versioned(module: str | None) -> bool:
    return (module or "").partition(".")[0] in _VERSIONED


def _parts(value: Any) -> Iterator[object]:
    """What a function, a class or an object of ours is made of."""
    if isinstance(value, FunctionType):
        yield from (value.__code__, value.__defaults__, value.__kwdefaults__)
        names = list(dict.fromkeys(_names(value.__code__)))
        read = [(name, value.__globals__[name]) for name in names if name in value.__globals__]
        read += [("", cell.cell_contents) for cell in value.__closure__ or ()]
        modules = set()
        for name, found in read:
            yield from (name, found)
            if isinstance(found, ModuleType) and not _is_versioned(found.__name__) and found not in modules:
                modules.add(found)
                read += [(member, vars(found)[member]) for member in names if member in vars(found)]
    elif not isinstance(value, type):
        yield from (type(value), getattr(value, "__dict__", None))
    elif issubclass(value, Enum):
        yield {name: member.value for name, member in value.__members__.items()}
    elif hasattr(value, "_fields"):
        yield from (value._fields, getattr(value, "_field_defaults", None))  # Kernels call no methods.
    else:
        yield value.__bases__
        yield {key: part for key, part in vars(value).items() if callable(part) or not key.startswith("__")}


def _names(code: CodeType) -> Iterator[str]:
    """The globals and attributes that the code reads, also in its inner functions."""
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names(constant)

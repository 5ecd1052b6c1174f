"""A kernel is compiled again when, and only when, something that it reaches has changed."""

import os
import subprocess
import sys
import types

import pytest

from plansmith.corpus import compiled

PARTS = """
from enum import IntEnum
from typing import NamedTuple
import numpy as np
from numba.extending import intrinsic
from plansmith.corpus.compiled import kernel, subroutine

STEP, UNUSED, FAR = 2, 0, 7
TABLE = np.array([10, 20])
class Kind(IntEnum):
    ONE = 100
class Pair(NamedTuple):
    first: int
    second: int
class Emitter:
    def constant(self, context, kind):
        return context.get_constant(kind, 1000)
@intrinsic
def emitted(_, x):
    return x(x), lambda context, *_: Emitter().constant(context, x)
@subroutine
def deep(x):
    return x * STEP + TABLE[1] + Kind.ONE.value
@kernel
def inner(x):
    return deep(x) + emitted(x)
def unrelated():
    return 5
"""
OUTER = """
from plansmith.corpus.compiled import kernel
@kernel
def outer(pair):
    return inner(pair.first) + parts.FAR
"""


@pytest.fixture
def call(tmp_path, monkeypatch):
    """Defines both modules anew, as another process would: the result, and whether the cache had it."""
    monkeypatch.setattr(compiled.config, "CACHE_DIR", str(tmp_path))

    def run(source):
        parts, top = types.ModuleType("kernel_parts"), types.ModuleType("kernel_top")
        for module in (parts, top):
            monkeypatch.setitem(sys.modules, module.__name__, module)
        exec(source, vars(parts))
        top.inner, top.parts = parts.inner, parts
        exec(OUTER, vars(top))
        return top.outer(parts.Pair(1, 3)), bool(top.outer.stats.cache_hits)

    assert run(PARTS) == (1129, False)
    return run


def test_an_edit_to_anything_reached_compiles_again(call):
    for old, new, right in [
        ("= 2, 0, 7", "= 3, 0, 7", 1130),
        ("= 2, 0, 7", "= 2, 0, 8", 1130),
        ("[10, 20]", "[10, 21]", 1130),
        ("ONE = 100", "ONE = 101", 1130),
        ("kind, 1000", "kind, 1001", 1130),
        ("x * STEP", "x + STEP", 1130),
        ("deep(x) + emitted", "deep(x) - emitted", -871),
        ("first: int\n    second: int", "second: int\n    first: int", 1133),
    ]:
        assert call(PARTS.replace(old, new)) == (right, False), new


def test_an_edit_elsewhere_compiles_nothing(call):
    edited = "# A comment.\n" + PARTS.replace("return 5", "return 6").replace("2, 0, 7", "2, 1, 7")
    assert call(edited) == (1129, True)


def test_a_file_cut_short_is_compiled_again(call, tmp_path):
    for path in tmp_path.rglob("*.nbc"):
        path.write_bytes(path.read_bytes()[:100])
    assert [call(PARTS), call(PARTS)] == [(1129, False), (1129, True)]


def test_kernels_run_where_nothing_can_be_written(call, tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setattr(compiled.config, "CACHE_DIR", str(tmp_path / "file" / "below"))
    assert call(PARTS) == (1129, False)


def test_the_key_is_the_same_in_every_process_and_differs_by_cpu():
    code = "from plansmith.planner.execution import execute; print(execute._cache._stem)"
    keys = [
        subprocess.check_output([sys.executable, "-c", code], env=os.environ | variables)
        for variables in ({"PYTHONHASHSEED": "1"}, {"PYTHONHASHSEED": "2"}, {"NUMBA_CPU_NAME": "generic"})
    ]
    assert keys[0] == keys[1] != keys[2]

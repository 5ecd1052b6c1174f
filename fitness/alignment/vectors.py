"""Vectors as wide as the CPU's, for Numba kernels: their instructions, and laying texts across lanes."""

from collections.abc import Callable
from typing import Any, cast

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic
from numpy.typing import NDArray

from plansmith.corpus.compiled import subroutine

WIDEST, NARROWEST = 64, 16
"""The bytes in a vector. Shuffles are cheap only within each stretch of the narrowest width."""

Cells = NDArray[np.unsignedinteger[Any]]


@subroutine
def to_boundary(memory: Cells) -> int:
    """The cells to skip before vectors start. One that straddles two cache lines is loaded twice."""
    return -np.int64(memory.ctypes.data) % WIDEST // memory.itemsize  # type: ignore[return-value]


def _lanes(context: Any, cell: Any) -> int:
    features = context.codegen().magic_tuple()[2].split(",")
    bits = 8 * WIDEST if "+avx512bw" in features else 256 if "+avx2" in features else 128
    return int(bits // cell.bitwidth)


class Vectors:
    """Emits instructions on vectors of cells."""

    def __init__(self, context: Any, builder: Any, cell: Any) -> None:
        self.builder = builder
        self.cell = ir.IntType(cell.bitwidth)
        self.type = ir.VectorType(self.cell, _lanes(context, cell))

    def splat(self, scalar: Any) -> Any:
        narrow = self.builder.trunc(scalar, self.cell)
        first = self.builder.insert_element(self.type(ir.Undefined), narrow, ir.IntType(32)(0))
        return self.shuffle(first, first, [0] * self.type.count)

    def max(self, a: Any, b: Any) -> Any:
        return self.builder.select(self.builder.icmp_unsigned(">", a, b), a, b)

    def at(self, array: Any, index: Any) -> Any:
        return self.builder.gep(self.builder.bitcast(array.data, self.type.as_pointer()), [index])

    def load(self, array: Any, index: Any) -> Any:
        return self.builder.load(self.at(array, index), align=1)

    def store(self, array: Any, index: Any, vector: Any) -> None:
        self.builder.store(vector, self.at(array, index), align=1)

    def shuffle(self, a: Any, b: Any, picks: list[int]) -> Any:
        return self.builder.shuffle_vector(a, b, ir.VectorType(ir.IntType(32), len(picks))(picks))

    def concatenate(self, parts: list[Any]) -> Any:
        while len(parts) > 1:
            both = list(range(2 * parts[0].type.count))
            parts = [self.shuffle(a, b, both) for a, b in zip(parts[::2], parts[1::2], strict=True)]
        return parts[0]


def _count_lanes(_: Any, cells: Any) -> Any:
    def generate(context: Any, *_: Any) -> Any:
        return context.get_constant(types.int64, _lanes(context, cells.dtype))

    return types.int64(cells), generate


def _add_vector(_: Any, totals: Any, cells: Any, index: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        vectors = Vectors(context, builder, cells.dtype)
        sums, source = (context.make_array(signature.args[i])(context, builder, values[i]) for i in (0, 1))
        wide = ir.VectorType(ir.IntType(totals.dtype.bitwidth), vectors.type.count)
        place = builder.bitcast(sums.data, wide.as_pointer())
        added = builder.add(builder.load(place, align=1), builder.zext(vectors.load(source, values[2]), wide))
        builder.store(added, place, align=1)

    return types.void(totals, cells, types.int64), generate


def _transpose(_: Any, source: Any, starts: Any, columns: Any, target: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        vectors, index = Vectors(context, builder, source.dtype), ir.IntType(64)
        cells, offsets, out = (
            context.make_array(signature.args[i])(context, builder, values[i]) for i in (0, 1, 3)
        )
        lanes, side = vectors.type.count, 8 * NARROWEST // source.dtype.bitwidth
        stretch = ir.VectorType(vectors.cell, side).as_pointer()
        # Interleaving halves, once for each bit of `side`, transposes every square of `side` by `side` cells.
        low = [at // side * side + at % side // 2 + at % 2 * lanes for at in range(lanes)]
        high = [pick + side // 2 for pick in low]
        with cgutils.for_range_slice(builder, index(0), values[2], index(side)) as (column, _):

            def load(lane: int) -> Any:
                start = builder.add(builder.load(builder.gep(offsets.data, [index(lane)])), column)
                return builder.load(builder.bitcast(builder.gep(cells.data, [start]), stretch), align=1)

            rows = [
                vectors.concatenate([load(lane) for lane in range(row, lanes, side)]) for row in range(side)
            ]
            for _ in range(side.bit_length() - 1):
                halves = zip(rows[: side // 2], rows[side // 2 :], strict=True)
                rows = [vectors.shuffle(a, b, picks) for a, b in halves for picks in (low, high)]
            for offset, row in enumerate(rows):
                vectors.store(out, builder.add(column, index(offset)), row)

    return types.void(source, starts, types.int64, target), generate


count_lanes = cast(Callable[[Cells], int], intrinsic(_count_lanes))
"""How many such cells a vector holds."""
add_vector = cast(Callable[[NDArray[np.int32], Cells, int], None], intrinsic(_add_vector))
"""Add each lane of the vector with that index to its total."""
transpose = cast(Callable[[Cells, NDArray[np.int64], int, Cells], None], intrinsic(_transpose))
"""Give lane `l` of the first `columns` vectors of `target` the cells of `source` from `starts[l]` on.

It reads and writes up to `NARROWEST` columns more.
"""

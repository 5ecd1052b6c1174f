"""The inner loop of the alignment, written out as vector instructions for the CPU at hand.

Each lane of a vector holds another text. All meet the same reference, or each its own. Two changes of
variable leave Gotoh's recurrences exact and make them cheap:

- A cell holds its score plus `gap_extend` for every word before it in either text. Extending a gap
  then costs nothing, and neither does a mismatch that costs two extensions.
- The matrix is cut into tiles, and a cell is relative to the corner above and left of its tile. A path
  gains at most `TILE` matches on that corner, so a byte holds any cell however long the texts are.
"""

from collections.abc import Callable
from typing import Any, NamedTuple, cast

import numpy as np
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic
from numpy.typing import NDArray

from plansmith.fitness.alignment.vectors import Cells, Vectors

TILE = 4
"""Four rows of symbols, gains, scores and gaps fill the sixteen registers of the smaller vector units."""


class Gains(NamedTuple):
    """A scoring after the changes of variable."""

    match: Cells
    """For each word. Its type is that of the cells."""
    mismatch: int | None
    """None where it is zero, which compiles to one instruction less."""
    gap_open: int
    gap_extend: int
    corner: int
    """What a tile's corner is taken to hold, so that no cell falls below zero."""


def to_gains(match: NDArray[np.int64], mismatch: int, gap_open: int, gap_extend: int) -> Gains:
    """Bound what a tile can hold, and choose the narrowest cell that fits."""
    match = match + 2 * gap_extend
    other = 2 * gap_extend - mismatch
    # Two gaps reach any cell from the corner, and a third gap or a mismatch is tried from there.
    corner = 2 * gap_open + max(gap_open, -other)
    highest = corner + gap_open + TILE * max(int(match.max(initial=0)), other)
    return Gains(match.astype(np.min_scalar_type(highest)), other or None, gap_open, gap_extend, corner)


class _Strip:
    """Emits the loop that takes up to `TILE` words of the reference across all columns."""

    def __init__(self, context: Any, builder: Any, signature: Any, values: Any) -> None:
        self.builder = builder
        self.vectors = vectors = Vectors(context, builder, signature.args[0].dtype)
        self.symbols, self.scores, self.gaps, self.reference = (
            context.make_array(kind)(context, builder, value)
            for kind, value in zip(signature.args[:4], values[:4], strict=True)
        )
        self.row, _, self.columns, self.edge, gains = values[4:]
        _, mismatch, gap_open, _, corner = cgutils.unpack_tuple(builder, gains)
        self.mismatch = None if signature.args[-1][1] == types.none else vectors.splat(mismatch)
        self.gap_open, self.corner = vectors.splat(gap_open), vectors.splat(corner)

    def emit_shared(self, height: int) -> None:
        """All lanes take `height` words of one reference."""
        builder, index = self.builder, self.row.type
        words = builder.gep(self.reference.data, [builder.mul(self.row, index(2))])
        cells = [builder.load(builder.gep(words, [index(i)])) for i in range(2 * height)]
        self._emit([self.vectors.splat(cell) for cell in cells], lambda scores: scores[-1])

    def emit_mixed(self, heights: Any) -> None:
        """Each lane takes `TILE` words of its own reference, and keeps the scores at its own height."""
        builder, vectors, index = self.builder, self.vectors, self.row.type
        first, wanted = builder.mul(self.row, index(2)), vectors.load(heights, index(0))
        masks = [
            builder.icmp_unsigned("==", wanted, vectors.type([rows] * vectors.type.count))
            for rows in range(1, TILE)
        ]

        def last(scores: list[Any]) -> Any:
            kept = scores[-1]
            for mask, score in zip(masks, scores, strict=False):
                kept = builder.select(mask, score, kept)
            return kept

        self._emit(
            [vectors.load(self.reference, builder.add(first, index(i))) for i in range(2 * TILE)], last
        )

    def _emit(self, words: list[Any], last: Callable[[list[Any]], Any]) -> None:
        """`words` has a symbol and a gain for each row. `last` picks the scores that are stored."""
        builder, vectors, index, height = self.builder, self.vectors, self.row.type, len(words) // 2
        edge = vectors.splat(self.edge)
        starts = [edge] * height + [builder.sub(edge, self.gap_open)] * height
        carried = [cgutils.alloca_once_value(builder, value) for value in starts]
        with cgutils.for_range_slice(builder, index(0), self.columns, index(TILE)) as (first, _):
            left = [builder.load(pointer) for pointer in carried]
            scores, gaps = left[:height], left[height:]
            down = builder.sub(last(scores), self.corner)
            above = self.corner
            for offset in range(TILE):
                column = builder.add(first, index(offset))
                diagonal, above = above, vectors.load(self.scores, column)
                gap = self._column(column, words, diagonal, scores, gaps)
                vectors.store(self.scores, column, builder.sub(last(scores), down))
                vectors.store(self.gaps, column, builder.sub(gap, down))
            across = builder.sub(above, self.corner)
            for pointer, value in zip(carried, scores + gaps, strict=True):
                builder.store(builder.sub(value, across), pointer)

    def _column(
        self, column: Any, words: list[Any], diagonal: Any, scores: list[Any], gaps: list[Any]
    ) -> Any:
        """Gotoh's recurrences: move `scores` and `gaps` one column on, and return the gap that runs down."""
        builder, vectors = self.builder, self.vectors
        symbols, gap = vectors.load(self.symbols, column), vectors.load(self.gaps, column)
        for row, (symbol, match) in enumerate(zip(words[::2], words[1::2], strict=True)):
            same = builder.icmp_unsigned("==", symbols, symbol)
            missed = diagonal if self.mismatch is None else builder.add(diagonal, self.mismatch)
            paired = builder.select(same, builder.add(diagonal, match), missed)
            diagonal, scores[row] = scores[row], vectors.max(vectors.max(paired, gaps[row]), gap)
            opened = builder.sub(scores[row], self.gap_open)
            gaps[row], gap = vectors.max(gaps[row], opened), vectors.max(gap, opened)
        return gap


def _sweep(_: Any, symbols: Any, scores: Any, gaps: Any, reference: Any, row: Any, height: Any,
           columns: Any, edge: Any, gains: Any) -> Any:  # fmt: skip
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        strip = _Strip(context, builder, signature, values)
        for rows in range(1, TILE + 1):
            with builder.if_then(builder.icmp_signed("==", values[5], values[5].type(rows))):
                strip.emit_shared(rows)

    return types.void(symbols, scores, gaps, reference, *[types.int64] * 4, gains), generate


def _sweep_mixed(_: Any, symbols: Any, scores: Any, gaps: Any, references: Any, row: Any, heights: Any,
                 columns: Any, edge: Any, gains: Any) -> Any:  # fmt: skip
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        strip = _Strip(context, builder, signature, values)
        strip.emit_mixed(context.make_array(heights)(context, builder, values[5]))

    long = types.int64
    return types.void(symbols, scores, gaps, references, long, heights, long, long, gains), generate


sweep = cast(Callable[[Cells, Cells, Cells, Cells, int, int, int, int, Gains], None], intrinsic(_sweep))
"""Take a line of `scores` and downward `gaps` past `height` more words of the reference.

`symbols`, `scores` and `gaps` have a vector for each column, up to a whole number of tiles. `reference`
has a symbol and a gain for each word, read from `row` on. `edge` is the score left of the first column.
"""
sweep_mixed = cast(
    Callable[[Cells, Cells, Cells, Cells, int, Cells, int, int, Gains], None], intrinsic(_sweep_mixed)
)
"""As `sweep`, but `references` has a vector of symbols and one of gains for each word, and each lane has its
own height. A lane with a height below `TILE` has its last `scores`, and cannot go on.
"""

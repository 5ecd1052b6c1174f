"""Global alignment scores with affine gaps (Needleman-Wunsch, Gotoh), for many texts at once."""

from collections.abc import Iterable, Sequence
from itertools import accumulate, chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from plansmith.corpus.compiled import subroutine
from plansmith.fitness.alignment.sweep import TILE, Gains, sweep
from plansmith.fitness.alignment.vectors import NARROWEST, WIDEST, Cells, add_vector, count_lanes, transpose

_SYMBOLS = 255
"""A page of the references has this many different words at most. Symbol 0 is every other word."""


class Texts(NamedTuple):
    """Sequences of numbers, end to end. Sequence `i` runs from `starts[i]` to `starts[i + 1]`."""

    words: NDArray[np.int32]
    starts: NDArray[np.int64]


class Room(NamedTuple):
    """The memory in which one thread aligns."""

    symbols: Cells
    scores: Cells
    gaps: Cells
    page: Cells
    """A symbol and a gain for each word of the references at hand."""
    symbol_of: Cells
    """For each word of the vocabulary; all zero between calls."""
    spelt: Cells
    """The texts in the symbols of the page."""
    lane_starts: NDArray[np.int64]
    tally: NDArray[np.int64]
    order: NDArray[np.int64]
    totals: NDArray[np.int32]


def join(texts: Iterable[Sequence[int]]) -> Texts:
    """Put sequences end to end."""
    listed = list(texts)
    starts = np.fromiter(accumulate(map(len, listed), initial=0), np.int64)
    return Texts(np.fromiter(chain.from_iterable(listed), np.int32), starts)


def make_room(gains: Gains, texts: int, longest: int, reference_words: int) -> Room:
    """Room for so many texts of up to `longest` words, against references of so many words in all."""
    cell = gains.match.dtype
    size = (longest + NARROWEST) * WIDEST
    memory = np.zeros(3 * size + WIDEST, np.uint8)
    # A vector that straddles two cache lines is loaded twice.
    skip = -memory.ctypes.data % WIDEST
    symbols, scores, gaps = memory[skip : skip + 3 * size].view(cell).reshape(3, -1)
    return Room(
        symbols,
        scores,
        gaps,
        np.empty(2 * reference_words, cell),
        np.zeros(len(gains.match), cell),
        np.empty(texts * longest + NARROWEST, cell),
        np.zeros(WIDEST, np.int64),
        np.empty(longest + 1, np.int64),
        np.empty(texts, np.int64),
        np.empty(WIDEST, np.int32),
    )


@subroutine
def align(
    texts: Texts,
    count: int,
    references: Texts,
    first: int,
    last: int,
    gains: Gains,
    room: Room,
    out: NDArray[np.int64],
) -> None:
    """Set `out[r - first, t]` for the first `count` texts and the references from `first` up to `last`.

    It is one function because Numba compiles a callee again inside each caller. Unsigned indices spare
    it the test for negative ones.
    """
    words, starts = texts
    symbols, scores, gaps, page, symbol_of, spelt, lane_starts, tally, order, totals = room
    lanes = count_lanes(scores)
    corner, gap_open = gains.corner, gains.gap_open

    # Sort by length, so that the texts in a vector end together.
    for length in range(len(tally)):
        tally[length] = 0
    for text in range(count):
        tally[np.uint64(starts[text + 1] - starts[text])] += 1
    before = 0
    for length in range(len(tally)):
        before, tally[length] = before + tally[length], before
    for text in range(count):
        size = np.uint64(starts[text + 1] - starts[text])
        order[np.uint64(tally[size])] = text
        tally[size] += 1

    origin, finish = references.starts[first], references.starts[last]
    whole = False
    # The vector that is not full gets the shortest texts.
    for top in range(count, 0, -lanes):
        bottom = max(top - lanes, 0)
        longest = starts[order[top - 1] + 1] - starts[order[top - 1]]
        columns = (longest + TILE - 1) // TILE * TILE
        for lane in range(lanes):
            lane_starts[lane] = starts[np.uint64(order[np.uint64(min(bottom + lane, top - 1))])]
        ready = origin
        paged = finish if whole else origin
        for reference in range(first, last):
            begin, end = references.starts[reference], references.starts[reference + 1]
            for cell in range(columns * lanes):
                scores[cell] = corner
                gaps[cell] = corner - gap_open
            for cell in range(min(columns, TILE) * lanes):
                scores[cell] = corner - gap_open
                gaps[cell] = corner - 2 * gap_open

            row = begin
            while row < end:
                if row == paged:
                    used = 0
                    while paged < finish and used < _SYMBOLS:
                        word = np.uint32(references.words[paged])
                        if not symbol_of[word]:
                            used += 1
                            symbol_of[word] = used
                        page[2 * (paged - origin)] = symbol_of[word]
                        page[2 * (paged - origin) + 1] = gains.match[word]
                        paged += 1
                    # Where one page holds all the references, spell all the texts now, in memory order.
                    whole = row == origin and paged == finish
                    for lane in range(1 if whole else top - bottom):
                        text = order[bottom + lane]
                        start, stop = (0, starts[count]) if whole else (starts[text], starts[text + 1])
                        for at in range(start, stop):
                            spelt[np.uint64(at)] = symbol_of[np.uint32(words[np.uint64(at)])]
                    for at in range(row, paged):
                        symbol_of[np.uint32(references.words[at])] = 0
                if row == ready:
                    transpose(spelt, lane_starts, longest, symbols)
                    ready = paged
                height = min(min(end, paged) - row, TILE)
                edge = corner - gap_open if row == begin else corner
                sweep(symbols, scores, gaps, page, row - origin, height, columns, edge, gains)
                row += height

            # Add up the corners along the last row, as far as each text goes.
            for lane in range(lanes):
                totals[lane] = 0
            base = -gains.gap_extend * (end - begin) - (gap_open if end > begin else 0)
            passed = 0
            for lane in range(top - bottom):
                text = order[np.uint64(bottom + lane)]
                length = starts[np.uint64(text + 1)] - starts[np.uint64(text)]
                while passed + TILE < length:
                    passed += TILE
                    base -= corner
                    add_vector(totals, scores, passed - 1)
                score = base + totals[lane] - gains.gap_extend * length
                if length:
                    score += scores[np.uint64((length - 1) * lanes + lane)] - corner
                out[np.uint64(reference - first), np.uint64(text)] = score

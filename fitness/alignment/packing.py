"""The steps that both kinds of vector need: sorting by length, spelling in bytes, and the matrix's edge.

Unsigned indices, here and in the callers, spare Numba the test for negative ones.
"""

import numpy as np
from numpy.typing import NDArray

from plansmith.corpus.compiled import subroutine
from plansmith.fitness.alignment.batches import Texts
from plansmith.fitness.alignment.sweep import TILE, Gains
from plansmith.fitness.alignment.vectors import Cells, count_lanes

Longs = NDArray[np.int64]

_SYMBOLS = 255
"""A page of the references has this many different words at most. Symbol 0 is every other word."""


@subroutine
def size_of(starts: Longs, text: int) -> int:
    """The number of a text's words."""
    return int(starts[np.uint64(text + 1)] - starts[np.uint64(text)])


@subroutine
def clear(array: NDArray[np.integer]) -> None:
    """Set to zero. A slice assignment takes many times as long to compile."""
    for at in range(len(array)):
        array[at] = 0


@subroutine
def sort_by_length(starts: Longs, chosen: Longs, count: int, tally: Longs, order: Longs) -> None:
    """Put in `order` the places of the first `count` chosen texts, the shortest first."""
    clear(tally)
    for at in range(count):
        tally[np.uint64(size_of(starts, chosen[at]))] += 1
    before = 0
    for length in range(len(tally)):
        before, tally[length] = before + tally[length], before
    for at in range(count):
        size = np.uint64(size_of(starts, chosen[at]))
        order[np.uint64(tally[size])] = at
        tally[size] += 1


@subroutine
def open_page(
    references: Texts, start: int, finish: int, match: Cells, symbol_of: Cells, page: Cells, to: int
) -> int:
    """Give symbols to the words from `start` on, and return where they or the words ran out.

    `page` gets a symbol and a gain for each word, from place `2 * to` on.
    """
    used, at = 0, start
    while at < finish and used < _SYMBOLS:
        word, place = np.uint32(references.words[np.uint64(at)]), 2 * (to + at - start)
        known = symbol_of[word]
        used += known == 0
        symbol = known if known else used
        symbol_of[word] = page[np.uint64(place)] = symbol
        page[np.uint64(place + 1)] = match[word]
        at += 1
    return at


@subroutine
def spell(texts: Texts, start: int, stop: int, symbol_of: Cells, spelt: Cells) -> None:
    """Write a stretch of the texts' words in the symbols of the open page."""
    for at in range(start, stop):
        spelt[np.uint64(at)] = symbol_of[np.uint32(texts.words[np.uint64(at)])]


@subroutine
def close_page(references: Texts, start: int, stop: int, symbol_of: Cells) -> None:
    """Take back the symbols of these words."""
    for at in range(start, stop):
        symbol_of[np.uint32(references.words[np.uint64(at)])] = 0


@subroutine
def set_top_edge(scores: Cells, gaps: Cells, columns: int, gains: Gains) -> None:
    """The line of the matrix before any word of the reference."""
    lanes, corner, gap_open = count_lanes(scores), gains.corner, gains.gap_open
    for cell in range(columns * lanes):
        scores[cell] = corner
        gaps[cell] = corner - gap_open
    for cell in range(min(columns, TILE) * lanes):
        scores[cell] = corner - gap_open
        gaps[cell] = corner - 2 * gap_open

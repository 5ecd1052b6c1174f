"""Aligning the texts that fill no vector of their own: each lane gets a text and a reference of any record.

A lane's two texts are spelt in the symbols of their own record, since no lane looks at another.
"""

import math
from typing import NamedTuple

import numpy as np

from plansmith.corpus.compiled import kernel
from plansmith.fitness.alignment.batches import Pairs
from plansmith.fitness.alignment.packing import (
    Longs,
    clear,
    close_page,
    open_page,
    set_top_edge,
    size_of,
    sort_by_length,
    spell,
)
from plansmith.fitness.alignment.sweep import TILE, Gains, sweep_mixed
from plansmith.fitness.alignment.vectors import NARROWEST, WIDEST, Cells, count_lanes, to_boundary, transpose

_FULL_ENOUGH = 0.5
"""A vector with this share of its lanes in use is faster with a shared reference, which needs no packing."""
_START, _LENGTH, _PAGE, _ROWS, _PLACE, _FIELDS = range(6)
"""A pair in the queue: where its text and its reference start, how long each is, and where its score goes."""


class Spelt(NamedTuple):
    """The texts that are to be mixed and their references, in symbols."""

    chosen: Longs
    batches: Longs
    """The batch of each chosen text."""
    symbols: Cells
    """For the words of the chosen texts, each in its own place."""
    pages: Cells
    """A symbol and a gain for each word of their references."""
    shifts: Longs
    """For each batch, what turns the place of a reference's word into its place in the pages."""
    by_rows: Longs
    """The number of pairs for each length of reference."""
    queued: int
    """Their sum."""
    longest: int
    """No chosen text has more words."""


def align_mixed(pairs: Pairs, gains: Gains, ends: Longs, out: Longs) -> int:
    """Score the last texts of some batches, move their `ends` back past them, and return their count."""
    spelt = _choose(pairs, gains.match, ends)
    if spelt.queued:
        queue = np.empty((spelt.queued, _FIELDS), np.int64)
        _fill_queue(pairs, spelt, queue)
        _align_queue(queue, spelt, gains, out)
    return len(spelt.chosen)


@kernel
def _choose(pairs: Pairs, match: Cells, ends: Longs) -> Spelt:
    """A record is left alone if one of its references is empty, or if one page cannot hold them all."""
    texts, cuts, references, firsts, lasts, _ = pairs
    lanes = count_lanes(match)
    rests = np.empty(len(ends), np.int64)
    count = longest = tallest = page_size = 0
    for batch in range(len(ends)):
        rest = (ends[batch] - cuts[batch]) % lanes
        rests[batch] = rest if rest < _FULL_ENOUGH * lanes else 0
        for reference in range(firsts[batch], lasts[batch]):
            rows = size_of(references.starts, reference)
            rests[batch] *= rows > 0
            tallest, page_size = max(tallest, rows), page_size + rows
        for text in range(ends[batch] - rests[batch], ends[batch]):
            longest = max(longest, size_of(texts.starts, text))
        count += rests[batch]

    # Every lane is read as far as the longest in its vector, so both have room to spare.
    pages = np.empty(2 * (page_size + tallest) + NARROWEST, match.dtype)
    symbols = np.empty(texts.starts[-1] + longest + NARROWEST, match.dtype)
    symbol_of, shifts = np.empty(len(match), match.dtype), np.empty(len(ends), np.int64)
    chosen, batches = np.empty(count, np.int64), np.empty(count, np.int64)
    by_rows = np.empty(tallest + 1, np.int64)
    clear(symbol_of)
    clear(by_rows)
    count = queued = filled = 0
    for batch in range(len(ends)):
        if not rests[batch]:
            continue
        origin, finish = references.starts[firsts[batch]], references.starts[lasts[batch]]
        paged = open_page(references, origin, finish, match, symbol_of, pages, filled)
        if paged == finish:
            ends[batch] -= rests[batch]
            spell(texts, texts.starts[ends[batch]], texts.starts[cuts[batch + 1]], symbol_of, symbols)
            shifts[batch], filled = filled - origin, filled + finish - origin
            for text in range(ends[batch], cuts[batch + 1]):
                chosen[np.uint64(count)], batches[np.uint64(count)] = text, batch
                count += 1
            for reference in range(firsts[batch], lasts[batch]):
                by_rows[size_of(references.starts, reference)] += rests[batch]
                queued += rests[batch]
        close_page(references, origin, paged, symbol_of)
    return Spelt(chosen[:count], batches[:count], symbols, pages, shifts, by_rows, queued, longest)


@kernel
def _fill_queue(pairs: Pairs, spelt: Spelt, queue: Longs) -> None:
    """List the pairs so that neighbours are of like size: a vector's cost is its longest by its tallest.

    They are cut into bands by the length of the reference, and each band is sorted by that of the text.
    Every other band runs backwards, so that a vector which straddles two has like texts too.
    """
    texts, cuts, references, firsts, lasts, places = pairs
    chosen, batches, symbols, _, shifts, by_rows, queued, longest = spelt
    lanes = count_lanes(symbols)
    band_size = lanes * int(math.sqrt(queued / lanes) + 1)
    band_of, cursors = np.empty(len(by_rows), np.int64), np.empty(len(by_rows), np.int64)
    band = begun = reached = 0
    for rows in range(len(by_rows)):
        reached += by_rows[rows]
        band_of[rows], cursors[band] = band, reached - 1 if band & 1 else begun
        if reached - begun >= band_size:
            band, begun = band + 1, reached
    order = np.empty(len(chosen), np.int64)
    sort_by_length(texts.starts, chosen, len(chosen), np.empty(longest + 1, np.int64), order)
    for at in order:
        text, batch = chosen[np.uint64(at)], np.uint64(batches[np.uint64(at)])
        first, last, shift = firsts[batch], lasts[batch], shifts[batch]
        start, length = texts.starts[np.uint64(text)], size_of(texts.starts, text)
        place = places[batch] + (text - cuts[batch]) * (last - first) - first
        for reference in range(first, last):
            rows = size_of(references.starts, reference)
            band = band_of[np.uint64(rows)]
            pair = np.uint64(cursors[np.uint64(band)])
            cursors[np.uint64(band)] += 1 - 2 * (band & 1)
            queue[pair, _START], queue[pair, _LENGTH] = start, length
            queue[pair, _PAGE] = 2 * (references.starts[np.uint64(reference)] + shift)
            queue[pair, _ROWS], queue[pair, _PLACE] = rows, place + reference


@kernel
def _align_queue(queue: Longs, spelt: Spelt, gains: Gains, out: Longs) -> None:
    match, corner, most_rows = gains.match, gains.corner, len(spelt.by_rows) - 1
    lanes = count_lanes(match)
    size = (spelt.longest + NARROWEST) * lanes
    memory = np.empty(3 * size + (2 * most_rows + NARROWEST) * lanes + WIDEST, match.dtype)
    skip = to_boundary(memory)
    symbols, scores, gaps = memory[skip:], memory[skip + size :], memory[skip + 2 * size :]
    page, heights = memory[skip + 3 * size :], np.empty(lanes, match.dtype)
    text_starts, page_starts = np.empty(lanes, np.int64), np.empty(lanes, np.int64)
    # For each strip of rows, a linked list of the lanes whose references end in it. They count from 1.
    heads, links = np.empty(most_rows // TILE + 1, np.int64), np.empty(lanes, np.int64)
    clear(heads)
    for top in range(len(queue), 0, -lanes):
        bottom = max(top - lanes, 0)
        longest = tallest = 0
        for lane in range(lanes):
            pair = np.uint64(min(bottom + lane, top - 1))
            text_starts[lane], page_starts[lane], heights[lane] = (
                queue[pair, _START],
                queue[pair, _PAGE],
                TILE,
            )
            longest, tallest = max(longest, queue[pair, _LENGTH]), max(tallest, queue[pair, _ROWS])
        for lane in range(top - bottom):
            strip = np.uint64((queue[np.uint64(bottom + lane), _ROWS] - 1) // TILE)
            links[lane], heads[strip] = heads[strip], lane + 1
        columns = (longest + TILE - 1) // TILE * TILE
        transpose(spelt.symbols, text_starts, longest, symbols)
        transpose(spelt.pages, page_starts, 2 * tallest, page)
        set_top_edge(scores, gaps, columns, gains)
        for row in range(0, tallest, TILE):
            ending = heads[row // TILE]
            while ending:
                heights[np.uint64(ending - 1)] = queue[np.uint64(bottom + ending - 1), _ROWS] - row
                ending = links[np.uint64(ending - 1)]
            edge = corner if row else corner - gains.gap_open
            sweep_mixed(symbols, scores, gaps, page, row, heights, columns, edge, gains)

            # For each lane that has ended, add up the corners along its last row.
            ending, heads[row // TILE] = heads[row // TILE], 0
            while ending:
                lane, pair = ending - 1, np.uint64(bottom + ending - 1)
                length, column = queue[pair, _LENGTH], 0
                score = -gains.gap_open - gains.gap_extend * (length + queue[pair, _ROWS])
                while column < length:
                    column = min(column + TILE, length)
                    score += scores[np.uint64((column - 1) * lanes + lane)] - corner
                out[np.uint64(queue[pair, _PLACE])] = score
                ending = links[np.uint64(lane)]

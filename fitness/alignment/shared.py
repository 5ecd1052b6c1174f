"""Aligning whole vectors of one record's texts, in which all lanes meet the same reference."""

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
from plansmith.fitness.alignment.sweep import TILE, Gains, sweep
from plansmith.fitness.alignment.vectors import (
    NARROWEST,
    WIDEST,
    add_vector,
    count_lanes,
    to_boundary,
    transpose,
)


@kernel
def align_shared(pairs: Pairs, gains: Gains, ends: Longs, out: Longs) -> None:
    """Score the texts of each batch `b` that stand before `ends[b]`."""
    texts, cuts, references, firsts, lasts, places = pairs
    starts, match, corner, gap_open = texts.starts, gains.match, gains.corner, gains.gap_open
    lanes = count_lanes(match)
    most = most_words = page_size = 0
    for batch in range(len(ends)):
        most = max(most, ends[batch] - cuts[batch])
        page_size = max(page_size, references.starts[lasts[batch]] - references.starts[firsts[batch]])
        for text in range(cuts[batch], ends[batch]):
            most_words = max(most_words, size_of(starts, text))
    size = (most_words + NARROWEST) * lanes
    memory = np.empty(3 * size + WIDEST, match.dtype)
    skip = to_boundary(memory)
    symbols, scores, gaps = memory[skip:], memory[skip + size :], memory[skip + 2 * size :]
    page, symbol_of = np.empty(2 * page_size, match.dtype), np.empty(len(match), match.dtype)
    spelt = np.empty(starts[-1] + most_words + NARROWEST, match.dtype)
    chosen, order, tally = (
        np.empty(most, np.int64),
        np.empty(most, np.int64),
        np.empty(most_words + 1, np.int64),
    )
    lane_starts, totals = np.empty(lanes, np.int64), np.empty(lanes, np.int32)
    clear(symbol_of)

    for batch in range(len(ends)):
        cut, count, first, last = cuts[batch], ends[batch] - cuts[batch], firsts[batch], lasts[batch]
        if not count:
            continue
        for at in range(count):
            chosen[at] = cut + at
        # The texts in a vector then end together, and the vector that is not full gets the shortest.
        sort_by_length(starts, chosen, count, tally, order)
        origin, finish = references.starts[first], references.starts[last]
        whole = False
        for top in range(count, 0, -lanes):
            bottom = max(top - lanes, 0)
            longest = size_of(starts, cut + order[top - 1])
            columns = (longest + TILE - 1) // TILE * TILE
            for lane in range(lanes):
                lane_starts[lane] = starts[np.uint64(cut + order[np.uint64(min(bottom + lane, top - 1))])]
            ready = origin
            paged = finish if whole else origin
            for reference in range(first, last):
                begin, end = references.starts[reference], references.starts[reference + 1]
                set_top_edge(scores, gaps, columns, gains)
                row = begin
                while row < end:
                    if row == paged:
                        paged = open_page(references, row, finish, match, symbol_of, page, row - origin)
                        # Where one page holds all the references, spell all the texts now, in memory order.
                        whole = row == origin and paged == finish
                        for lane in range(1 if whole else top - bottom):
                            text = cut + order[bottom + lane]
                            low, high = (cut, cut + count) if whole else (text, text + 1)
                            spell(texts, starts[low], starts[high], symbol_of, spelt)
                        close_page(references, row, paged, symbol_of)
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
                place, passed = places[batch] + reference - first, 0
                for lane in range(top - bottom):
                    text = order[np.uint64(bottom + lane)]
                    length = size_of(starts, cut + text)
                    while passed + TILE < length:
                        passed += TILE
                        base -= corner
                        add_vector(totals, scores, passed - 1)
                    score = base + totals[lane] - gains.gap_extend * length
                    if length:
                        score += scores[np.uint64((length - 1) * lanes + lane)] - corner
                    out[np.uint64(place + text * (last - first))] = score

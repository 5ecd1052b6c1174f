"""Global alignment scores with affine gaps (Needleman-Wunsch, Gotoh), for many pairs of texts at once."""

import numpy as np
from numpy.typing import NDArray

from plansmith.corpus.compiled import kernel
from plansmith.fitness.alignment.batches import Pairs, Texts
from plansmith.fitness.alignment.mixed import align_mixed
from plansmith.fitness.alignment.shared import align_shared
from plansmith.fitness.alignment.sweep import Gains


def align(
    texts: Texts, records: NDArray[np.int32], references: Texts, first: NDArray[np.int64], gains: Gains
) -> NDArray[np.int64]:
    """For each text in turn, its score with each reference of its record.

    Record `r` has the references from `first[r]` to `first[r + 1]`. Keep a record's texts together:
    those that fill vectors share each reference, and the rest are mixed with those of other records.
    """
    table = np.empty((4, len(records) + 1), np.int64)
    count = _find_batches(records, first, table)
    pairs = Pairs(texts, table[0, : count + 1], references, table[1, :count], table[2, :count], table[3])
    scores, ends = np.empty(pairs.places[count], np.int64), pairs.cuts[1:].copy()
    if align_mixed(pairs, gains, ends, scores) < len(records):
        align_shared(pairs, gains, ends, scores)
    return scores


@kernel
def _find_batches(records: NDArray[np.int32], first: NDArray[np.int64], table: NDArray[np.int64]) -> int:
    """Fill the rows of `table` with the cuts, firsts, lasts and places of `Pairs`, and count the batches."""
    count = place = 0
    for text in range(len(records)):
        record = records[text]
        if not text or record != records[text - 1]:
            table[0, count], table[3, count] = text, place
            table[1, count], table[2, count] = first[record], first[record + 1]
            count += 1
        place += first[record + 1] - first[record]
    table[0, count], table[3, count] = len(records), place
    return count

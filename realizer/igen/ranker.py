"""The bounded cosine and its expectation (Varges and Mellish, sections 5 and 6).

With term weights `w = tf · idf`, for an edge e and an instance i:

    cos(e, i)         = Σ min(w_e, w_i) · w_i / (‖e‖ · ‖i‖)
    expectation(e, i) = ‖i‖ / sqrt(‖i‖² + Σ max(0, w_e² − w_i²))

The sums are integers, and roots and quotients are exactly rounded, so every CPU gives the same.
"""

import math
from typing import NamedTuple

import numpy as np

from plansmith.corpus.compiled import inlined, kernel, subroutine
from plansmith.realizer.grammar.arrays import (
    BIGRAMS,
    FIRST_TAG_TOKEN,
    LABEL_TOKEN,
    MENTION_TOKEN,
    PAIR,
    UNIGRAMS,
    Floats,
    Instances,
    Ints,
    Longs,
)
from plansmith.realizer.grammar.symbols import LABEL, MENTION, TAG, unpack
from plansmith.realizer.igen.selection import lower_bound

MAX_SYMBOLS = 512
"""No edge grows longer."""
_KNOWN = 256

# Rows of `Ranker.sums`, which has a column for each selected instance.
SQUARE, DOT, EXCESS = range(3)


class Ranker(NamedTuple):
    """The selected instances as a dense matrix, and room to compare one edge with them."""

    rows: Ints
    """Each term's row of `weights`. Row 0 is for the terms that no selected instance has."""
    weights: Ints
    factors: Floats
    sums: Longs
    keys: Longs
    known: Longs
    """The terms that were last looked up, each after one more than its key. Edges share most."""


@kernel
def make_ranker(base: Instances, instances: Ints) -> Ranker:
    """Lay out the vectors of the selected instances."""
    rows = np.zeros(len(base.idf), np.int32)
    used = 1
    for instance in instances:
        for at in range(base.starts[instance], base.starts[instance + 1]):
            if rows[base.terms[at]] == 0:
                rows[base.terms[at]] = used
                used += 1
    weights = np.zeros((used, len(instances)), np.int32)
    factors = np.empty(len(instances), np.float64)
    sums = np.zeros((3, len(instances)), np.int64)
    for column in range(len(instances)):
        instance = instances[column]
        factors[column] = base.weights[instance]
        for at in range(base.starts[instance], base.starts[instance + 1]):
            weight = base.counts[at] * base.idf[base.terms[at]]
            weights[rows[base.terms[at]], column] = weight
            sums[SQUARE, column] += weight * weight
    return Ranker(
        rows, weights, factors, sums, np.empty(2 * MAX_SYMBOLS, np.int64), np.zeros((_KNOWN, 2), np.int64)
    )


@inlined
def compare(base: Instances, ranker: Ranker, units: Ints, symbols: Ints) -> int:
    """Fill in DOT and EXCESS for each instance; return the edge's ‖e‖²."""
    keys, sums, weights, known = ranker.keys, ranker.sums, ranker.weights, ranker.known
    size, previous = 0, -1
    for symbol in symbols:
        if symbol >= 0:
            token = base.word_tokens[symbol]
        else:
            role, index, slot = unpack(symbol)
            if role == TAG:
                token = FIRST_TAG_TOKEN + units[index, slot]
            elif role == MENTION:
                token = MENTION_TOKEN
            elif role == LABEL:
                token = LABEL_TOKEN
            else:
                continue
        if base.orders & UNIGRAMS:
            keys[size] = token
            size += 1
        if base.orders & BIGRAMS and previous >= 0:
            keys[size] = (previous + 1) * PAIR + token
            size += 1
        previous = token

    for column in range(sums.shape[1]):
        sums[DOT, column] = sums[EXCESS, column] = 0
    square = 0
    for at in range(size):
        key, before, after = keys[at], 0, 0
        # Without branches, these loops are vectorised.
        for other in range(size):
            same = keys[other] == key
            before, after = before + (same & (other < at)), after + same
        if before:
            continue
        place = np.uint64((key + key // PAIR * 31) % _KNOWN)
        if known[place, 0] != key + 1:
            term = lower_bound(base.term_keys, key)
            found = term < len(base.term_keys) and base.term_keys[term] == key
            known[place, 0], known[place, 1] = key + 1, term if found else len(base.term_keys)
        term = known[place, 1]
        weight = after * base.idf[term]
        square += weight * weight
        row = np.uint64(ranker.rows[term])
        for column in range(sums.shape[1]):
            theirs = weights[row, column]
            sums[DOT, column] += min(weight, theirs) * theirs
            sums[EXCESS, column] += max(0, weight * weight - theirs * theirs)
    return square


@subroutine
def expectation(square: int, excess: int) -> float:
    """The best cosine that any extension of an edge can have with an instance."""
    return math.sqrt(square / (square + excess))


@subroutine
def cosine(dot: int, edge_square: int, square: int) -> float:
    """The bounded cosine; exactly 1 for equal vectors."""
    return math.sqrt((dot / edge_square) * (dot / square)) if dot else 0.0

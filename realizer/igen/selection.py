"""Dynamic selection of the instances and rules for one input (Varges and Mellish, section 7)."""

import math

import numpy as np

from plansmith.corpus.compiled import kernel, subroutine
from plansmith.realizer.grammar.arrays import (
    CHOICES,
    DAUGHTERS,
    GUARD,
    LEFTMOST,
    MASK,
    MOTHER,
    PAIR,
    ChartSearch,
    Grammar,
    Instances,
    Ints,
    Longs,
)

HASH_PRIME = (1 << 31) - 1


@subroutine
def extend_hash(sequence_hash: int, tag: int) -> int:
    """The hash of a sequence of tags with one more tag."""
    return (sequence_hash * 1_000_003 + tag + 1) % HASH_PRIME


@subroutine
def lower_bound(keys: Longs, key: int) -> int:
    """The first place in the sorted `keys` whose key is not below `key`."""
    low, high = 0, len(keys)
    while low < high:
        middle = (low + high) >> 1
        if keys[middle] < key:
            low = middle + 1
        else:
            high = middle
    return low


@subroutine
def passes(needs: Ints, guard: int, units: Ints, unit: int) -> bool:
    """Whether a unit passes all the tests in a row of `Grammar.needs`."""
    for word in range(needs.shape[1]):  # noqa: SIM110 (Numba has no generator expressions)
        if needs[guard, word] & ~units[unit, MASK + word]:
            return False
    return True


@kernel
def select_instances(base: Instances, needs: Ints, units: Ints, search: ChartSearch) -> Ints:
    """The instances whose tags are most like the input's, by cosine; the planned order comes first.

    A tag counts only where the unit passes the tests that the instance's own fact did.
    """
    count = len(base.sequences) - 1
    shared = np.zeros(count, np.int32)
    planned = 0
    for unit in range(len(units)):
        planned = extend_hash(planned, units[unit, 0])
        for choice in range(CHOICES):
            tag = units[unit, choice]
            if tag >= 0:
                for at in range(base.posting_starts[tag], base.posting_starts[tag + 1]):
                    if passes(needs, base.postings[at, 1], units, unit):
                        shared[base.postings[at, 0]] += 1 if choice else 2

    wanted = search.nearest if search.nearest else len(base.weights)
    chosen = np.empty(wanted + 1, np.int32)
    likeness = np.empty(wanted + 1, np.float64)
    size = 0
    for sequence in range(count):
        if shared[sequence] == 0 and search.nearest:
            continue
        cosine = shared[sequence] / math.sqrt(base.sequences[sequence, 2])
        if search.ordered and base.sequences[sequence, 1] == planned and shared[sequence] >= 2 * len(units):
            cosine += 2.0 * len(units)
        if size == wanted and cosine <= likeness[size - 1]:
            continue
        for instance in range(base.sequences[sequence, 0], base.sequences[sequence + 1, 0]):
            if base.weights[instance] > 0:
                place = size
                while place and likeness[place - 1] < cosine:
                    chosen[place], likeness[place] = chosen[place - 1], likeness[place - 1]
                    place -= 1
                chosen[place], likeness[place] = instance, cosine
                size = min(size + 1, wanted)
    return chosen[:size]


@kernel
def select_rules(
    grammar: Grammar, base: Instances, units: Ints, instances: Ints, search: ChartSearch
) -> Ints:
    """The rules that need no tag that the input lacks and, if asked, that the instances gave."""
    allowed = np.zeros(len(grammar.keys) // 64 + 1 if search.nearest_rules else 0, np.int64)
    if search.nearest_rules:
        for instance in instances:
            for at in range(base.rule_starts[instance], base.rule_starts[instance + 1]):
                allowed[base.rules[at] >> 6] |= 1 << (base.rules[at] & 63)

    # Place 0 of `tags` stands for no tag, which finds the rules with fewer than two bare tags.
    places = np.zeros(len(grammar.categories), np.int64)
    tags = np.empty(len(units) * CHOICES + 1, np.int64)
    tags[0] = -1
    distinct = 1
    for unit in range(len(units)):
        for choice in range(CHOICES):
            tag = units[unit, choice]
            if tag >= 0:
                if places[tag] == 0:
                    tags[distinct] = tag
                    distinct += 1
                places[tag] |= 1 << unit

    chosen = np.empty(len(grammar.keys), np.int32)
    size = 0
    for first in range(distinct):
        for second in range(distinct if first else 1):
            key = (tags[first] + 1) * PAIR + tags[second] + 1
            rule = lower_bound(grammar.keys, key)
            while rule < len(grammar.keys) and grammar.keys[rule] == key:
                usable = grammar.weights[rule] > 0
                if search.nearest_rules and not allowed[rule >> 6] >> (rule & 63) & 1:
                    usable = False
                later = -1
                at = grammar.rules[rule, DAUGHTERS]
                while usable and at < grammar.rules[rule + 1, DAUGHTERS]:
                    tag = grammar.categories[grammar.daughters[at, MOTHER], LEFTMOST]
                    if tag >= 0:
                        free = places[tag] & later
                        for unit in range(len(units) if grammar.daughters[at, GUARD] else 0):
                            if not passes(grammar.needs, grammar.daughters[at, GUARD], units, unit):
                                free &= ~(1 << unit)
                        usable = free != 0
                        if search.ordered:
                            later = -((free & -free) << 1)
                    at += 1
                if usable:
                    chosen[size] = rule
                    size += 1
                rule += 1
    return chosen[:size]

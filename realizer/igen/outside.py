"""A bound on what the rest of a planned sentence can score, which lets the chart prune much sooner."""

import numpy as np

from plansmith.corpus.compiled import kernel, subroutine
from plansmith.realizer.grammar.arrays import (
    ANY_TYPE,
    BACKOFF,
    CHOICES,
    DAUGHTERS,
    FOLLOWS,
    GUARD,
    LEFTMOST,
    MOTHER,
    TYPE,
    Floats,
    Grammar,
    Ints,
)
from plansmith.realizer.igen.selection import passes

# Rows of the bounds.
BEFORE, AFTER = range(2)


@subroutine
def may_follow(categories: Ints, units: Ints, unit: int, follows: int) -> bool:
    """Whether a phrase that asks to follow a type may come after a unit; -1 is the sentence's start."""
    return follows < 0 or (unit >= 0 and (follows == ANY_TYPE or categories[units[unit, 0], TYPE] == follows))


@subroutine
def _weight_at(grammar: Grammar, units: Ints, rule: int, start: int) -> float:
    """The weight of a rule over bare tags if it says the units from `start`; 0 if it cannot."""
    first = grammar.rules[rule, DAUGHTERS]
    weight = grammar.weights[rule]
    for at in range(grammar.rules[rule + 1, DAUGHTERS] - first):
        choice = 0
        while choice < CHOICES and units[start + at, choice] != grammar.daughters[first + at, MOTHER]:
            choice += 1
            weight *= BACKOFF
        if choice == CHOICES or not passes(
            grammar.needs, grammar.daughters[first + at, GUARD], units, start + at
        ):
            return 0.0
    return weight if may_follow(grammar.categories, units, start - 1, grammar.rules[rule, FOLLOWS]) else 0.0


@kernel
def outside_bounds(grammar: Grammar, units: Ints, rules: Ints, planned: bool) -> Floats:
    """For each place, the most that rule weights can give the units before it, and those from it on.

    Every tag enters a sentence through a rule over bare tags, so the best way to cover units with
    such rules, whatever their categories, bounds any real one. Where that does not hold, or the units
    need not all be said in their order, the bounds are 1.
    """
    count = len(units)
    spans = np.zeros((count + 1, count + 1), np.float64)
    for rule in rules:
        first, size = (
            grammar.rules[rule, DAUGHTERS],
            grammar.rules[rule + 1, DAUGHTERS] - grammar.rules[rule, DAUGHTERS],
        )
        bare = 0
        for at in range(first, first + size):
            bare += (
                grammar.categories[grammar.daughters[at, MOTHER], LEFTMOST] == grammar.daughters[at, MOTHER]
            )
        planned &= bare == 0 or bare == size
        for start in range(count - size + 1 if planned and bare else 0):
            spans[start, start + size] = max(
                spans[start, start + size], _weight_at(grammar, units, rule, start)
            )
    bounds = np.empty((2, count + 1), np.float64)
    for length in range(count + 1):
        before = after = 0.0 if planned and length else 1.0
        for shorter in range(length if planned else 0):
            before = max(before, bounds[BEFORE, shorter] * spans[shorter, length])
            after = max(after, bounds[AFTER, count - shorter] * spans[count - length, count - shorter])
        bounds[BEFORE, length], bounds[AFTER, count - length] = before, after
    return bounds

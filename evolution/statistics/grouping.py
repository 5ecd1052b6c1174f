"""Cutting an order of types into paragraphs and groups, by what the texts say together."""

from typing import NamedTuple

import numpy as np

from plansmith.evolution.statistics.observation import Ints, Observations
from plansmith.planner.tree import Node


class PairCounts(NamedTuple):
    """For each two types, how many more texts do something than do not."""

    order: Ints
    """Say the first before the second."""
    sentence: Ints
    """Say both in one sentence."""
    paragraph: Ints

    def among(self, types: list[int]) -> "PairCounts":
        """The counts of some types only, numbered as they are listed."""
        return PairCounts(*(counts[np.ix_(types, types)] for counts in self))


def count_pairs(seen: Observations, first: Ints, second: Ints, numbers: Ints, size: int) -> PairCounts:
    """Count some pairs of sayings, with type `t` counted as `numbers[t]`, which is under `size`."""
    said = seen.said
    cells = numbers[said.type[first]] * size + numbers[said.type[second]]

    def count(chosen: Ints) -> Ints:
        return np.bincount(chosen, minlength=size * size).reshape(size, size)

    before = count(cells)
    sentence, paragraph = (
        2 * count(cells[unit[first] == unit[second]]) - before for unit in (said.sentence, said.paragraph)
    )
    return PairCounts(before - before.T, sentence + sentence.T, paragraph + paragraph.T)


def cut(order: list[int], together: Ints) -> list[list[int]]:
    """The stretches of an order whose inner pairs have the greatest sum of counts; of equals, short ones."""
    size = len(order)
    best = np.zeros(size + 1, np.int64)
    starts = np.zeros(size + 1, np.int64)
    within = np.zeros(size, np.int64)
    types = np.array(order, np.int64)
    for end in range(1, size + 1):
        within[: end - 1] += np.cumsum(together[types[end - 1], types[: end - 1]][::-1])[::-1]
        totals = best[:end] + within[:end]
        starts[end] = end - 1 - np.argmax(totals[::-1])
        best[end] = totals[starts[end]]
    stretches = []
    while size:
        stretches.append(order[starts[size] : size])
        size = int(starts[size])
    return stretches[::-1]


def grow_tree(order: list[int], counts: PairCounts, paragraphs: bool) -> Node:
    """A tree with this order of leaves, in paragraphs if the corpus has any, and then in groups."""

    def groups(stretch: list[int]) -> Node:
        return [list(group) for group in cut(stretch, counts.sentence)]

    return [groups(stretch) for stretch in cut(order, counts.paragraph)] if paragraphs else groups(order)

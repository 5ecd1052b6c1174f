"""How writers follow each link from one entity to another."""

import numpy as np

from plansmith.evolution.statistics.observation import Ints, Observations
from plansmith.planner.tree import JOINED, LAST, LATER, NOW

_TIMES = np.array([NOW, LATER, LAST])
_HABIT = 4
"""How many texts it takes for a type to depart from what is usual for all links."""


def follow_links(
    seen: Observations, first: Ints, second: Ints, ranks: Ints, habit: int | None = None
) -> tuple[Ints, int]:
    """The best way to follow each type's link, and any link, for these pairs of sibling sayings.

    Each way predicts whether a sibling of the link comes before it, before the linked entity's first
    fact, or after that. `ranks` gives each type's position in the tree, and `habit` the usual way if
    that is known from more texts than these.
    """
    said, size = seen.said, len(seen.types)
    if not (said.target >= 0).any():
        return np.full(size, NOW), NOW
    keys, opening = np.unique(said.text * len(seen.entities) + said.entity, return_index=True)
    wanted = said.text * len(seen.entities) + said.target
    found = np.minimum(np.searchsorted(keys, wanted), len(keys) - 1)
    described = np.where((said.target >= 0) & (keys[found] == wanted), opening[found], -1)

    link, sibling = np.concatenate((first, second)), np.concatenate((second, first))
    link, sibling = (side[described[link] > link] for side in (link, sibling))
    observed = (sibling > link).astype(np.int64) + (sibling > described[link])
    follows = ranks[said.type[sibling]] > ranks[said.type[link]]
    predicted = (2 * follows, 1 * follows, 2 * (follows & (said.target[sibling] >= 0)))
    votes = np.array([np.bincount(said.type[link[guess == observed]], minlength=size) for guess in predicted])
    usual = int(np.argmax(votes.sum(axis=1) if habit is None else habit & ~JOINED == _TIMES))
    votes[usual] += _HABIT

    at_once = np.flatnonzero(described == np.arange(len(described)) + 1)
    same = said.sentence[at_once] == said.sentence[at_once + 1]
    joins = np.bincount(said.type[at_once], np.where(same, 1, -1), size)
    usually_joined = bool(joins.sum() > 0)
    joined = joins + (_HABIT if usually_joined else -_HABIT) > 0
    return _TIMES[np.argmax(votes, axis=0)] + JOINED * joined, int(_TIMES[usual]) + JOINED * usually_joined

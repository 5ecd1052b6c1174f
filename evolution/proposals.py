"""Drawing mutations. Small moves are aimed by the corpus: at types that some writer said side by side."""

from typing import NamedTuple

import numpy as np

from plansmith.evolution.operators import (
    AMOUNT,
    CARRY,
    DELETE,
    FOLLOW,
    INSERT,
    JOIN,
    KIND,
    MERGE,
    PART,
    SHUFFLE,
    SPLIT,
    Mutations,
)
from plansmith.evolution.settings import SearchSettings
from plansmith.evolution.statistics.observation import Ints, Observations
from plansmith.planner.plan import Plan
from plansmith.planner.tree import JOINED, LINK, LINKS, table

_SHARES = {JOIN: 6, PART: 4, CARRY: 3, SPLIT: 3, MERGE: 2, FOLLOW: 3}
_HIGHER = 0.15
"""How often a move acts on the node above a group, such as a paragraph."""


class Aims(NamedTuple):
    """Where small moves are worth trying. An entry is repeated the more often, the more texts show it."""

    neighbours: Ints
    """Pairs of leaves of one tree whose messages were said one after the other."""
    links: Ints
    """Leaves whose messages led to another entity."""
    joined: Ints
    """For each leaf, JOINED if the start says its link's object in the same sentence. No move parts them:
    alignment hardly tells "contains lemon, which" from "contains lemon. Lemon", but a reader does."""


def _damped(keys: Ints) -> Ints:
    """Each key as often as the root of its count: common types matter more, but have no more places to go."""
    distinct, counts = np.unique(keys, return_counts=True)
    return np.repeat(distinct, np.sqrt(counts).astype(np.int64))


def find_aims(seen: Observations, plan: Plan, tree_of: Ints) -> Aims:
    """Read the aims from the texts, given the tree of each entity."""
    said, size = seen.said, plan.starts[-1]
    leaves = np.array(
        [
            [listed.get(kind, end - 1) for kind in seen.types]
            for listed, end in zip(plan.leaves, plan.starts[1:], strict=True)
        ],
        np.int64,
    )[tree_of[said.entity], said.type]
    order = np.lexsort((said.entity, said.text))
    first, second = order[:-1], order[1:]
    adjacent = (said.entity[first] == said.entity[second]) & (said.text[first] == said.text[second])
    pairs = _damped(leaves[first[adjacent]] * size + leaves[second[adjacent]])
    if not len(pairs):
        pairs = np.arange(plan.starts[1]) * size + np.roll(np.arange(plan.starts[1]), -1)
    joined = table(plan.row)[:, LINK].astype(np.int64) & JOINED
    return Aims(np.stack(np.divmod(pairs, size), axis=1), _damped(leaves[said.target >= 0]), joined)


def draw_mutations(
    count: int, aims: Aims, settings: SearchSettings, random: np.random.Generator
) -> Mutations:
    """Mutations of the kinds, and in the shares, that the settings ask for."""
    small = {kind: share for kind, share in _SHARES.items() if kind != FOLLOW or len(aims.links)}
    shares = {kind: settings.small_moves * share / sum(small.values()) for kind, share in small.items()}
    shares[SHUFFLE] = (1 - settings.small_moves) * settings.shuffle
    shares[INSERT] = shares[DELETE] = (1 - settings.small_moves) * (1 - settings.shuffle) / 2
    kinds = random.choice(list(shares), count, p=list(shares.values()))
    pairs = aims.neighbours[random.integers(len(aims.neighbours), size=count)]
    # Either the second goes after the first, or the first before the second.
    after = random.integers(2, size=count)
    moved, fixed = pairs[np.arange(count), after], pairs[np.arange(count), 1 - after]
    side = np.where((kinds == SPLIT) | (kinds == MERGE), 1 - after, after)
    mutations = np.stack((kinds, moved, fixed, side + 2 * (random.random(count) < _HIGHER)), axis=1)
    nodes = mutations[:, KIND] <= SHUFFLE
    mutations[nodes, AMOUNT] = random.integers(2**31, size=nodes.sum())
    links = mutations[:, KIND] == FOLLOW
    if links.any():
        leaves = random.choice(aims.links, links.sum())
        mutations[links, KIND + 1 :] = np.stack(
            (leaves, leaves, random.integers(LINKS, size=len(leaves)) | aims.joined[leaves]), axis=1
        )
    return mutations

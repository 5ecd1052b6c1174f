"""Planners made without a search: the one that corpus statistics suggest, and the baselines."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from plansmith.evolution.operators import INSERT, SHUFFLE, mutate
from plansmith.evolution.statistics.grouping import PairCounts, count_pairs, grow_tree
from plansmith.evolution.statistics.links import follow_links
from plansmith.evolution.statistics.observation import Ints, Observations
from plansmith.evolution.statistics.ordering import best_place, by_mean_position, by_pair_counts
from plansmith.planner.cases import Case
from plansmith.planner.editing import renumbered
from plansmith.planner.plan import Plan
from plansmith.planner.tree import DEPTH, SHARED, Node, Rows, table, to_row

_RARE = 0.002
_CLEARLY = 4


class Statistics:
    """The counts of a whole corpus, and the planners that follow from them."""

    def __init__(self, seen: Observations) -> None:
        self._seen = seen
        self._first, self._second = seen.siblings()
        self._size = len(seen.types)
        self._counts = count_pairs(seen, self._first, self._second, np.arange(self._size + 1), self._size + 1)
        self._mean_order = by_mean_position(seen)
        self._order = by_pair_counts(self._counts.order, self._mean_order)
        self._place_unseen()
        _, self._usual = follow_links(seen, self._first, self._second, np.argsort(self._order))

    def _place_unseen(self) -> None:
        """Put the leaf of unseen types last, unless the rarest types clearly go elsewhere."""
        seen, other = self._seen, self._size
        holders = Counter(kind for entity in seen.entities for kind in entity.types)
        rare = np.array(
            [holders[kind] <= max(2, _RARE * len(seen.entities)) for kind in seen.types], np.bool_
        )
        first, second = seen.said.type[self._first], seen.said.type[self._second]
        before, after = (
            np.bincount(common[rare[one] & ~rare[common]], minlength=other)[self._order]
            for one, common in ((first, second), (second, first))
        )
        self._order.insert(best_place(before - _CLEARLY * after, other), other)

    def mean_position_row(self) -> Rows:
        """A flat tree in the order of mean position."""
        return to_row([[*self._mean_order, self._size]], self._usual)

    def pair_count_row(self) -> Rows:
        """A flat tree in the best single order from pair counts, with all links followed in the best way."""
        return to_row([list(self._order)], self._usual)

    def seed_row(self, cases: Sequence[Case], tree_of: Ints, paragraphs: bool) -> Rows:
        """A tree for each case, from the texts about the entities that `tree_of` gives it."""
        seen = self._seen
        number = {kind: i for i, kind in enumerate(seen.types)}
        # The main tree also learns from the known kinds of entity, since it has to serve the unknown ones.
        general = np.array([not tree or case.when.only_listed for tree, case in enumerate(cases)])
        trees = tree_of[seen.said.entity[self._first]]
        roots: list[Node] = []
        links: list[int] = []
        for tree, case in enumerate(cases):
            types = [*(number[kind] for kind in case.types), self._size]
            leaves = np.full(self._size + 1, len(types) - 1)
            leaves[types] = np.arange(len(types))
            own = trees == tree if tree else general[trees]
            first, second = self._first[own], self._second[own]
            order, counts = np.argsort(np.argsort(self._order)[types]).tolist(), self._counts.among(types)
            if not own.all():
                counts = _with_prior(count_pairs(seen, first, second, leaves, len(types)), counts)
                order = by_pair_counts(counts.order, order)
            shifted = {leaf: [len(links) + leaf] for leaf in order}
            roots.append(renumbered(grow_tree(order, counts, paragraphs), shifted))
            own_links, _ = follow_links(seen, first, second, np.argsort(order)[leaves], self._usual)
            links += [*own_links[types[:-1]].tolist(), self._usual]
        return to_row(roots, links)


def _with_prior(own: PairCounts, whole: PairCounts) -> PairCounts:
    """Let the whole corpus count as two more texts, so that it decides what a case leaves open."""
    return PairCounts(*(counts + 2 * np.sign(prior) for counts, prior in zip(own, whole, strict=True)))


def random_rows(plan: Plan, count: int, mutations: int, random: np.random.Generator) -> Rows:
    """The paper's first population: a root over leaves in random order, then insertions and shuffles."""
    rows = np.tile(plan.row, (count, 1))
    trees = table(rows)
    trees[..., DEPTH] = trees[..., SHARED] = 1
    trees[:, plan.starts[:-1], SHARED] = 0
    kinds = np.array([SHUFFLE, *np.resize([INSERT, SHUFFLE], mutations)])
    moves = np.zeros((count, len(plan.cases), len(kinds), 4), np.int64)
    moves[..., 0] = kinds
    moves[..., 1] = np.array(plan.starts[:-1])[:, None]
    moves[..., 3] = random.integers(2**31, size=moves.shape[:-1])
    return mutate(rows, moves, np.repeat(np.arange(count), len(plan.cases) * len(kinds)))

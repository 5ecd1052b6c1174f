"""Making planners: the first population, each generation's children, and the pooling of their gains."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from plansmith.evolution.choosing import Chooser, choose, cross_choices
from plansmith.evolution.enforcement import Enforcer
from plansmith.evolution.operators import (
    CHOOSE,
    FIRST,
    KIND,
    MERGE,
    PART,
    SECOND,
    SHUFFLE,
    Mutations,
    cross,
    graft,
    mutate,
)
from plansmith.evolution.proposals import draw_mutations
from plansmith.evolution.settings import SearchSettings
from plansmith.evolution.start import Start
from plansmith.evolution.statistics.observation import Ints
from plansmith.evolution.statistics.seeding import random_rows
from plansmith.planner.plan import Plan
from plansmith.planner.tree import LEAF, LINK, RANK, Node, Rows, leaves_under, table, to_roots, to_row

_DRAWS = 4
"""Small moves often ask for what is so already, so this many are drawn for each one that is needed."""
_FIRST_MOVES = 3
_EFFORT = 0.03
"""For each child, the share of the corpus's texts that new choices may have written again."""


class Brood(NamedTuple):
    """A generation's children. The first ones are mutants, each with its parent's index and its mutation."""

    rows: Rows
    parents: Ints
    mutations: Mutations


def _novel(rows: Rows, known: Rows, count: int) -> Ints:
    """The indices of `count` rows, taking first those that equal no known or earlier one."""
    seen = {row.tobytes() for row in known}
    fresh: list[int] = []
    stale: list[int] = []
    for number, row in enumerate(rows):
        if len(fresh) == count:
            break
        key = row.tobytes()
        (stale if key in seen else fresh).append(number)
        seen.add(key)
    return np.array((fresh + stale)[:count], np.int64)


def _ungrouped(plan: Plan) -> Rows:
    """The plan's row with one group for each paragraph, or for each tree if it has no paragraphs."""
    roots: list[Node] = []
    for root in to_roots(plan.row):
        parts = root if plan.paragraphs else [root]
        roots.append([list(leaves_under([part])) for part in parts])
    return to_row(roots, table(plan.row)[:, LINK].tolist())


def _anchor_unseen(plan: Plan, rows: Rows) -> Rows:
    """Put each tree's leaf of other types back where the plan has it: first, last or after some leaf.

    No training record has such a type, so the fitness would let that leaf drift with its neighbours.
    """
    start, trees = table(plan.row), table(rows)
    owners, mutations = [], []
    for first, end in pairwise(plan.starts):
        at = int(start[end - 1, RANK])
        if at in (first, end - 1):
            moved, anchors = trees[:, at, LEAF] != end - 1, trees[:, at, LEAF]
        else:
            anchors = np.full(len(rows), start[at - 1, LEAF])
            moved = trees[:, end - 1, RANK] != trees[:, start[at - 1, LEAF], RANK] + 1
        for row in np.flatnonzero(moved).tolist():
            owners.append(row)
            mutations.append((PART, end - 1, int(anchors[row]), int(at > first)))
    return mutate(rows, np.array(mutations), np.array(owners)) if owners else rows


class Breeder:
    """The operators of one search, with the random state that they draw on."""

    def __init__(self, start: Start, settings: SearchSettings, random: np.random.Generator) -> None:
        self._start = start
        self._settings = settings
        self._random = random
        self._enforcer = Enforcer(start.plan, start.hard)
        self._choices, self._chooser = start.choices, Chooser(start.choices, random)

    def _enforce(self, rows: Rows) -> Rows:
        aided = self._start.given or self._settings.first_population == "statistics"
        return self._enforcer(_anchor_unseen(self._start.plan, rows) if aided else rows)

    def _genomes(self, trees: Rows, genes: Rows) -> Rows:
        return np.concatenate(
            [self._enforce(trees), genes.reshape(len(trees), len(self._choices.start))], axis=1
        )

    def _mutated(self, genomes: Rows, mutations: Mutations, owners: Ints) -> Rows:
        trees, genes = self._choices.split(genomes)
        chosen = mutations[:, KIND] == CHOOSE
        choose(genes, mutations[chosen], owners[chosen])
        return self._genomes(mutate(trees, mutations[~chosen], owners[~chosen]), genes)

    def first_population(self) -> Rows:
        """Random trees, or variants of the starting plan. That plan comes first, if it is there at all."""
        return self._choices.genomes(self._first_trees())

    def _first_trees(self) -> Rows:
        start, settings = self._start, self._settings
        size = start.planners(settings)
        if settings.first_population == "random":
            rows = random_rows(start.plan, size, settings.first_mutations, self._random)
            if start.given:
                rows[0] = start.plan.row
            return self._enforce(rows)
        # The realizer may know better than the statistics where to break, so half start without breaks.
        founders = np.array([start.plan.row, start.plan.row if start.given else _ungrouped(start.plan)])
        owners = np.repeat(np.arange(2, size), 1 + np.arange(2, size) % _FIRST_MOVES)
        mutations = draw_mutations(len(owners), start.aims, settings, self._random)
        return self._enforce(mutate(founders[np.arange(size) % 2], mutations, owners))

    def _select(self, survivors: int, count: int) -> Ints:
        """Tournaments among survivors that stand in the order of their fitness."""
        return np.asarray(
            self._random.integers(survivors, size=(count, self._settings.tournament)).min(axis=1)
        )

    def breed(self, survivors: Rows, count: int) -> Brood:
        """Children of the survivors, which stand best first."""
        settings = self._settings
        mutants = round(count * settings.mutation)
        trees, genes = self._choices.split(survivors)
        choosers = self._select(len(survivors), round(mutants * settings.choices) * bool(genes.size))
        chosen = self._chooser.draw(genes[choosers], _EFFORT * count)
        moved = mutants - len(chosen)
        drawn = moved * (_DRAWS if settings.small_moves else 1)
        parents = self._select(len(survivors), drawn)
        mutations = draw_mutations(drawn, self._start.aims, settings, self._random)
        kept = _novel(mutate(trees[parents], mutations), trees, moved) if drawn > moved else np.arange(moved)
        parents = np.concatenate([parents[kept], choosers[: len(chosen)]])
        mutations = np.concatenate([mutations[kept], chosen])
        mothers, fathers = (self._select(len(survivors), count - mutants) for _ in range(2))
        crossed = self._genomes(
            (cross if settings.crossover == "subtrees" else graft)(
                trees[mothers], trees[fathers], self._random
            ),
            cross_choices(genes[mothers], genes[fathers], self._random),
        )
        rows = self._mutated(survivors[parents], mutations, np.arange(mutants))
        return Brood(np.concatenate((rows, crossed)), parents, mutations)

    def pool(self, best: Rows, mutations: Mutations, gains: NDArray[np.float64]) -> Rows:
        """The best planner with ever more of the mutations that gained, the greatest gains first.

        Most decisions of a large planner touch different records. One child for each would add one gain
        a generation, and lose the others.
        """
        # Of hundreds of moves many gain a little by chance. The losses show how large chance is here.
        losses = np.sort(-gains[np.isfinite(gains) & (gains < 0)])
        hurdle = losses[len(losses) // 4] if len(losses) else 0
        useful = []
        touched: set[tuple[int, int]] = set()
        for number in np.argsort(-gains, kind="stable")[: np.count_nonzero(gains > hurdle)].tolist():
            kind, first, second = mutations[number, [KIND, FIRST, SECOND]].tolist()
            leaves = {(max(kind, MERGE), leaf) for leaf in (first, first if kind == CHOOSE else second)}
            if kind > SHUFFLE and touched.isdisjoint(leaves):
                touched |= leaves
                useful.append(number)
        count = self._settings.pooled
        taken = np.arange(len(useful)) < np.ceil(len(useful) * np.arange(1, count + 1) / count)[:, None]
        # Gains can cancel, so every other child takes a random part of them all.
        taken[::2] = self._random.random(taken[::2].shape) < 0.7
        owners, chosen = np.nonzero(taken)
        rows = self._mutated(np.tile(best, (count, 1)), mutations[useful][chosen], owners)
        return np.array(
            list({row.tobytes(): row for row in rows if (row != best).any()}.values()), np.int16
        ).reshape(-1, len(best))

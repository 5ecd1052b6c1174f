"""Keeping every planner of a search within the user's hard constraints."""

from graphlib import TopologicalSorter

import numpy as np

from plansmith.evolution.operators import JOIN, PART, mutate
from plansmith.fitness.constraints.hard import HardConstraints
from plansmith.planner.plan import Plan
from plansmith.planner.tree import GROUP, LAST, LATER, LINK, RANK, Rows, table


def _blocks(hard: HardConstraints) -> list[list[str]]:
    """Sets of types that must share a group, in an order that the constraints allow.

    A type that must come between two that go together has to go with them.
    """
    types = hard.said()
    number = {kind: i for i, kind in enumerate(types)}
    reaches = np.eye(len(types), dtype=np.bool_)
    for first, then in hard.pairs():
        reaches[number[first], number[then]] = True
    for members in hard.together:
        reaches[np.ix_(*[[number[kind] for kind in members]] * 2)] = True
    for via in range(len(types)):
        reaches |= reaches[:, [via]] & reaches[via]
    sorter: TopologicalSorter[str] = TopologicalSorter(dict.fromkeys(types, ()))
    for first, then in hard.pairs():
        sorter.add(then, first)
    blocks: dict[int, list[str]] = {}
    for kind in sorter.static_order():
        blocks.setdefault(int(np.argmax(reaches[number[kind]] & reaches[:, number[kind]])), []).append(kind)
    return [blocks[head] for head in sorted(blocks, key=lambda head: int(reaches[:, head].sum()))]


class Enforcer:
    """Moves the leaves that break a hard constraint, and no others. Every tree must list their types."""

    def __init__(self, plan: Plan, hard: HardConstraints) -> None:
        blocks = _blocks(hard)
        self._blocks = [[leaves[kind] for kind in block] for leaves in plan.leaves for block in blocks]
        self._block_of = {leaf: block for block in self._blocks for leaf in block}
        pairs = [(leaves[first], leaves[then]) for leaves in plan.leaves for first, then in hard.pairs()]
        self._first, self._then = np.array(pairs, np.int64).reshape(-1, 2).T
        mates = [(leaf, block[0]) for block in self._blocks if len(block) > 1 for leaf in block]
        self._mate, self._head = np.array(mates, np.int64).reshape(-1, 2).T

    def __call__(self, rows: Rows) -> Rows:
        """The rows, mended in place."""
        trees = table(rows)
        # A link that is followed at once would part a group; one that is moved to the end would be too late.
        trees[:, self._mate, LINK] = trees[:, self._mate, LINK] & ~LAST | LATER
        trees[:, self._first, LINK] &= ~LAST
        late = trees[:, self._first, RANK] > trees[:, self._then, RANK]
        apart = trees[:, self._mate, GROUP] != trees[:, self._head, GROUP]
        for broken in np.flatnonzero(late.any(axis=1) | apart.any(axis=1)):
            rows[broken] = self._mend(rows[broken])
        return rows

    def _mend(self, row: Rows) -> Rows:
        for block in self._blocks:
            tree = table(row)
            inside = np.isin(self._then, block)
            earlier = [self._block_of[leaf] for leaf in self._first[inside].tolist() if leaf not in block]
            latest = max(
                (leaf for other in earlier for leaf in other), key=lambda leaf: tree[leaf, RANK], default=None
            )
            moves = []
            if latest is not None and tree[latest, RANK] > tree[block, RANK].min():
                moves.append((PART, block[0], latest, 1))
            disordered = (tree[self._first[inside], RANK] > tree[self._then[inside], RANK]).any()
            if moves or disordered or len(set(tree[block, GROUP].tolist())) > 1:
                moves += [(JOIN, leaf, before, 1) for before, leaf in zip(block, block[1:], strict=False)]
                row = mutate(row[None], np.array(moves), np.zeros(len(moves), np.int64))[0]
        return row

"""Mutation and crossover on flat trees, compiled, for a whole batch of planners at a time.

A mutation is a line of integers that names leaves and not positions, so one that gained on one planner
can be applied again to another. All chance comes from the integers that the caller draws.
"""

from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from plansmith.corpus.compiled import kernel, subroutine
from plansmith.planner.tree import DEPTH, LEAF, LINK, MAX_DEPTH, RANK, SHARED, Rows, index_leaves, table

Mutations = NDArray[np.int64]
KIND, FIRST, SECOND, AMOUNT = range(4)
"""Columns of a mutation: its kind, two leaves of one tree, and a number whose meaning follows the kind."""

INSERT, DELETE, SHUFFLE = 0, 1, 2
"""The paper's mutations, on a node of FIRST's tree. AMOUNT seeds their choices."""
JOIN, PART, CARRY = 3, 4, 5
"""Put FIRST beside SECOND in one group; in a group of its own; or with the subtree that AMOUNT // 2 + 1
levels above it hold. It goes after SECOND where AMOUNT is odd."""
SPLIT, MERGE = 6, 7
"""Split the node that is AMOUNT // 2 levels above FIRST's parent, or merge it with its neighbour: on the
side after FIRST where AMOUNT is odd."""
FOLLOW = 8
"""Follow FIRST's link in the way AMOUNT."""
CHOOSE = 9
"""Change a gene that is in no tree; see `choosing.py`."""


@subroutine
def _next(luck: int) -> int:
    """One step of the Park-Miller generator."""
    return (luck % 2147483646 + 1) * 48271 % 2147483647


@subroutine
def _extent(tree: Rows, at: int, level: int) -> tuple[int, int]:
    """The positions under the node on this level above `at`: 1 is the root, and past its parent, itself."""
    start, end = at, at + 1
    while tree[start, SHARED] >= level:
        start -= 1
    while end < len(tree) and tree[end, SHARED] >= level:
        end += 1
    return start, end


@subroutine
def _deepen(tree: Rows, start: int, end: int, levels: int) -> None:
    for at in range(start, end):
        tree[at, DEPTH] += levels
        if at > start:
            tree[at, SHARED] += levels


@subroutine
def _exchange(tree: Rows, start: int, middle: int, end: int) -> None:
    """Swap two neighbouring stretches of positions, by three reversals."""
    for turn in range(3):
        low = middle if turn == 1 else start
        high = (middle if turn == 0 else end) - 1
        while low < high:
            for field in range(LINK):
                tree[low, field], tree[high, field] = tree[high, field], tree[low, field]
            low += 1
            high -= 1


@subroutine
def _mutate_node(
    tree: Rows, kind: int, leaf_at: int, luck: int, before: Rows, room: NDArray[np.int64]
) -> None:
    first, last = _extent(tree, leaf_at, 1)
    nodes = deepest = 0
    for at in range(first, last):
        nodes += tree[at, DEPTH] - tree[at, SHARED]
        deepest = max(deepest, tree[at, DEPTH])
    spared = 1 if kind == DELETE else 0
    if nodes == spared:
        return
    luck = _next(luck)
    node = spared + luck % (nodes - spared)
    start = first
    while node >= tree[start, DEPTH] - tree[start, SHARED]:
        node -= tree[start, DEPTH] - tree[start, SHARED]
        start += 1
    level = tree[start, SHARED] + 1 + node
    start, end = _extent(tree, start, level)
    if kind == DELETE:
        _deepen(tree, start, end, -1)
        return
    outside = tree[start, SHARED]
    tree[start, SHARED] = level
    bounds, order = room[0], room[1]
    children = 0
    for at in range(start, end):
        if tree[at, SHARED] == level:
            bounds[children] = at
            children += 1
    bounds[children] = end
    if kind == SHUFFLE:
        for at in range(start, end):
            for field in range(LINK):
                before[at, field] = tree[at, field]
        for i in range(children):
            luck = _next(luck)
            order[i] = i
            order[i], order[luck % (i + 1)] = order[luck % (i + 1)], i
        to = start
        for i in range(children):
            for at in range(bounds[order[i]], bounds[order[i] + 1]):
                for field in range(LINK):
                    tree[to, field] = before[at, field]
                to += 1
    elif deepest < MAX_DEPTH:
        one, other = _next(luck) % children, _next(_next(luck)) % children
        _deepen(tree, bounds[min(one, other)], bounds[max(one, other) + 1], 1)
    tree[start, SHARED] = outside


@subroutine
def _relocate(tree: Rows, kind: int, at: int, target: int, amount: int) -> None:
    levels = amount // 2 + 1 if kind == CARRY else 0
    level = max(tree[at, DEPTH] + 1 - levels, 2)
    start, end = _extent(tree, at, level)
    # The subtree becomes a child of this level's node above the target.
    parent = max(tree[target, DEPTH] - (1 if kind == PART else levels), 1)
    low, high = _extent(tree, target, parent + 1)
    shift = parent + 1 - level + (1 if kind == PART else 0)
    if low < end and start < high and (kind != PART or at == target):
        return
    for inside in range(start, end):
        if tree[inside, DEPTH] + shift > MAX_DEPTH:
            return
    if end < len(tree):
        tree[end, SHARED] = min(tree[start, SHARED], tree[end, SHARED])
    _deepen(tree, start, end, shift)
    gap = high if amount & 1 else low
    tree[start, SHARED] = parent
    if not amount & 1:
        neighbour = end if gap == start else gap
        tree[start, SHARED] = tree[neighbour, SHARED]
        tree[neighbour, SHARED] = parent
    if gap < start:
        _exchange(tree, gap, start, end)
    elif gap > end:
        _exchange(tree, start, end, gap)


@subroutine
def _regroup(tree: Rows, kind: int, at: int, amount: int) -> None:
    level = tree[at, DEPTH] - amount // 2
    if level < 2 and kind == SPLIT and amount < 2:
        # The root cannot split, so the leaf leaves its run for a node of its own.
        tree[at, DEPTH] += 1
    if level < 2:
        return
    start, end = _extent(tree, at, level + 1 if kind == SPLIT else level)
    gap = end if amount & 1 else start
    if gap == len(tree) or tree[gap, SHARED] == 0:
        return
    if kind == SPLIT:
        tree[gap, SHARED] = min(tree[gap, SHARED], level - 1)
    else:
        tree[gap, SHARED] = min(level, tree[gap, DEPTH], tree[gap - 1, DEPTH])


@kernel
def _mutate(
    trees: Rows, owners: NDArray[np.int64], mutations: Mutations, before: Rows, room: NDArray[np.int64]
) -> None:
    for i in range(len(owners)):
        tree = trees[owners[i]]
        kind, leaf, amount = mutations[i, KIND], mutations[i, FIRST], mutations[i, AMOUNT]
        # Adding 0 widens the positions, so that each part is compiled for one type.
        at, target = tree[leaf, RANK] + 0, tree[mutations[i, SECOND], RANK] + 0
        if kind <= SHUFFLE:
            _mutate_node(tree, kind, at, amount, before, room)
        elif kind <= CARRY:
            _relocate(tree, kind, at, target, amount)
        elif kind <= MERGE:
            _regroup(tree, kind, at, amount)
        else:
            tree[leaf, LINK] = amount
        index_leaves(tree)


def mutate(parents: Rows, mutations: Mutations, owners: NDArray[np.int64] | None = None) -> Rows:
    """Copies of the parents, each with its own mutation; or with those that `owners` gives it, in turn."""
    children = np.array(parents, np.int16, order="C")
    owners = np.arange(len(children)) if owners is None else owners
    trees = table(children)
    scratch = np.empty(trees.shape[1:], np.int16), np.empty((2, trees.shape[1] + 1), np.int64)
    _mutate(trees, np.array(owners, np.int64), np.array(mutations, np.int64).reshape(-1, 4), *scratch)
    return children


@kernel
def _cross(
    mothers: Rows, fathers: Rows, lucks: NDArray[np.int64], children: Rows, room: NDArray[np.int64]
) -> None:
    size = children.shape[1]
    # The leaves that are still in the parents, and where each stands in that list.
    waiting, places = room[0], room[1]
    for i in range(len(children)):
        child, luck = children[i], lucks[i]
        to = 0
        while to < size:
            first, last = _extent(mothers[i], to, 1)
            for leaf in range(first, last):
                waiting[leaf] = places[leaf] = leaf
            while to < last:
                luck = _next(luck)
                parent = mothers[i] if luck & 64 else fathers[i]
                luck = _next(luck)
                picked = parent[waiting[to + luck % (last - to)], RANK] + 0
                luck = _next(luck)
                level = 2 + luck % max(parent[picked, DEPTH] - 1, 1)
                start, end = _extent(parent, picked, level)
                shared = level - 1
                for at in range(start, end):
                    leaf = parent[at, LEAF]
                    shared = min(shared, max(parent[at, SHARED], level - 1))
                    if places[leaf] >= to:
                        waiting[places[leaf]] = waiting[to]
                        places[waiting[to]] = places[leaf]
                        places[leaf] = -1
                        child[to, LEAF] = leaf
                        child[to, DEPTH] = parent[at, DEPTH] - level + 2
                        child[to, SHARED] = shared - level + 2 if to > first else 0
                        child[leaf, LINK] = parent[leaf, LINK]
                        shared = MAX_DEPTH
                        to += 1
        index_leaves(child)


def cross(mothers: Rows, fathers: Rows, random: np.random.Generator) -> Rows:
    """The crossover of the paper's Figure 3.

    A subtree of either parent, picked at random, moves to the child's root, and its leaves are removed
    from both parents. That repeats until the parents are empty.
    """
    children = np.empty(mothers.shape, np.int16)
    mothers, fathers = (table(np.array(rows, np.int16, order="C")) for rows in (mothers, fathers))
    room = np.empty((2, mothers.shape[1]), np.int64)
    _cross(mothers, fathers, random.integers(2**31, size=len(children)), table(children), room)
    return children


def graft(mothers: Rows, fathers: Rows, random: np.random.Generator) -> Rows:
    """Each mother with one of the father's groups, picked where the two differ, in the father's place."""
    mutations: list[tuple[int, int, int, int]] = []
    owners: list[int] = []
    for number, (mother, father) in enumerate(zip(table(mothers), table(fathers), strict=True)):
        differing = np.flatnonzero((mother[:, : LINK + 1] != father[:, : LINK + 1]).any(axis=1))
        if not len(differing):
            continue
        at = int(random.choice(differing))
        start, end = _extent(father, at, int(father[at, DEPTH]))
        leaves = father[start:end, LEAF].tolist()
        if father[start, SHARED] > 0:
            mutations.append((PART, leaves[0], int(father[start - 1, LEAF]), 1))
        elif end < len(father) and father[end, SHARED] > 0:
            mutations.append((PART, leaves[0], int(father[end, LEAF]), 0))
        mutations += [(JOIN, leaf, before, 1) for before, leaf in pairwise(leaves)]
        mutations += [(FOLLOW, leaf, leaf, int(father[leaf, LINK])) for leaf in leaves]
        owners += [number] * (len(mutations) - len(owners))
    return mutate(mothers, np.array(mutations), np.array(owners))

"""A planner's trees as one row of integers, and as nested lists.

Leaves are numbered through all the trees of a planner, and a row has `FIELDS` integers for each.
Three of them describe a position: the leaf that stands there, how many nodes are above it, and how
many of those are also above the position before (0 where a tree begins). That fixes the trees. The
others describe a leaf: how its link is followed, and what `index_leaves` derives so that executing a
planner costs time in the record's messages and not in the planner's leaves.
"""

from collections.abc import Iterator, Sequence
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from plansmith.corpus.compiled import subroutine

Rows: TypeAlias = NDArray[np.int16]
"""One planner, or a population with a planner in each row."""
Node: TypeAlias = list["int | Node"]

LEAF, DEPTH, SHARED = 0, 1, 2
LINK, RANK, GROUP, PARAGRAPH = 3, 4, 5, 6
FIELDS = 7
MAX_LEAVES = int(np.iinfo(np.int16).max)
MAX_DEPTH = 32

# When the entity that a message leads to is described. LAST also moves the message itself to the end.
NOW, LATER, LAST = 0, 2, 4
JOINED = 1
"""Added to one of the three: that description goes on in the sentence of the link, if it comes next."""
LINKS = 6


def table(rows: Rows) -> Rows:
    """View a row, or each row, as leaves by fields."""
    return rows.reshape(*rows.shape[:-1], rows.shape[-1] // FIELDS, FIELDS)


@subroutine
def index_leaves(tree: Rows) -> None:
    """Derive each leaf's position, its run of sibling leaves, and the root's child that holds it."""
    group = paragraph = 0
    for at in range(len(tree)):
        shared = tree[at, SHARED]
        if shared == 0 or shared < tree[at, DEPTH] or shared < tree[at - 1, DEPTH]:
            group = at
            if shared <= 1:
                paragraph = at
        leaf = tree[at, LEAF]
        tree[leaf, RANK] = at
        tree[leaf, GROUP] = group
        tree[leaf, PARAGRAPH] = paragraph


def _positions(node: Node, depth: int, shared: int) -> Iterator[tuple[int, int, int]]:
    for child in node:
        if isinstance(child, list):
            yield from _positions(child, depth + 1, shared)
        else:
            yield child, depth, shared
        shared = depth


def leaves_under(node: Node) -> list[int]:
    """A tree's leaves from left to right."""
    return [leaf for leaf, _, _ in _positions(node, 1, 0)]


def to_row(roots: Sequence[Node], links: Sequence[int] | int = NOW) -> Rows:
    """Flatten trees, none with an empty node, whose leaves are numbered from 0 through all of them."""
    positions = [position for root in roots for position in _positions(root, 1, 0)]
    tree = np.zeros((len(positions), FIELDS), np.int16)
    tree[:, :LINK] = positions
    tree[:, LINK] = links
    index_leaves(tree)
    return tree.ravel()


def to_roots(row: Rows) -> list[Node]:
    """The trees of a row as nested lists of leaves."""
    roots: Node = []
    path = [roots]
    for leaf, depth, shared in table(row)[:, :LINK].tolist():
        del path[shared + 1 :]
        while len(path) <= depth:
            node: Node = []
            path[-1].append(node)
            path.append(node)
        path[-1].append(leaf)
    return [root for root in roots if isinstance(root, list)]


def count_nodes(rows: Rows) -> NDArray[np.int64]:
    """The number of internal nodes in each row."""
    trees = table(rows)
    return np.asarray((trees[..., DEPTH] - trees[..., SHARED]).sum(axis=-1), np.int64)

"""Grammar rules from semantically tagged trees (Varges and Mellish, section 4)."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from plansmith.realizer.grammar.symbols import MENTION, OPEN, TAG, VALUE, pack, unpack
from plansmith.realizer.phrasebook.wording import Phrase

Category = tuple[str, int]
"""A syntactic label and the tag of the leftmost daughter. A bare tag has no label; -1 is any tag."""

SENTENCE: str = Phrase.SENTENCE
"""The label of the candidates."""


class Unit(NamedTuple):
    """A tag, with the variables of the entity that it is about and of the one that it introduces."""

    tag: int
    subject: int
    object: int


class Node(NamedTuple):
    """A constituent. Its children are constituents, tags and symbols.

    A treebank's nodes need only a label and children. Those of a shallow bracketing say how they are
    linked, and are `general`: their label alone tells where they fit. One with no children stands for
    any constituent of its label.
    """

    label: str
    children: tuple[Node | Unit | int, ...] = ()
    head: int = -1
    tail: int = -1
    follows: int = -1
    frame: int = -1
    general: bool = False


class Rule(NamedTuple):
    """An input rule, whose one daughter is a bare tag, or a phrasal rule."""

    mother: Category
    symbols: tuple[int, ...]
    daughters: tuple[tuple[Category, int, int], ...]
    head: int
    tail: int
    follows: int
    frame: int
    masks: tuple[int, ...] = ()
    """For each daughter, the tests that it must pass."""


def leaves(node: Node) -> Iterator[Unit | int]:
    """The tags and symbols under a node, from left to right."""
    for child in node.children:
        if isinstance(child, Node):
            yield from leaves(child)
        else:
            yield child


def units_of(items: Sequence[Node | Unit | int]) -> list[Unit]:
    """The tags among some leaves."""
    return [item for item in items if isinstance(item, Unit)]


def mentioned(leaf: Node | Unit | int) -> int:
    """The variable that a leaf mentions, or -1."""
    if not isinstance(leaf, int) or leaf >= 0:
        return -1
    role, index, _ = unpack(leaf)
    return index if role in (MENTION, VALUE) else -1


def _is_daughter(child: Node | Unit | int) -> bool:
    if isinstance(child, Node):
        return child.general or any(map(_is_daughter, child.children))
    return isinstance(child, Unit)


def _category(node: Node) -> Category:
    if node.general:
        return node.label, -1
    return node.label, next(leaf.tag for leaf in leaves(node) if isinstance(leaf, Unit))


def _area(node: Node) -> Iterator[Node | Unit | int]:
    """What one rule covers: down to where tags part ways, and all the words beside them."""
    alone = sum(map(_is_daughter, node.children)) < 2
    for child in node.children:
        if isinstance(child, Node) and not child.general and (alone or not _is_daughter(child)):
            yield from _area(child)
        else:
            yield child


def extract(node: Node) -> list[Rule]:
    """The rules of a tree with at least one tag; the first is that of its root.

    The largest subtree around a single tag becomes an input rule, without its inner structure. Each
    node above those becomes a phrasal rule.
    """
    variables = {-1: -1}
    symbols: list[int] = []
    daughters: list[tuple[Category, int, int]] = []
    below: list[Rule] = []

    def variable(entity: int) -> int:
        return variables.setdefault(entity, len(variables) - 1)

    for item in _area(node):
        if isinstance(item, int):
            role, index, slot = unpack(item)
            if item < 0 and role in (MENTION, VALUE):
                item = pack(role, variable(index), slot)
            elif item < 0 and role == OPEN:
                item = pack(role, len(daughters))
            symbols.append(item)
            continue
        symbols.append(pack(TAG, len(daughters)))
        if isinstance(item, Unit):
            daughters.append((("", item.tag), variable(item.subject), variable(item.object)))
        else:
            daughters.append((_category(item), variable(item.head), variable(item.tail)))
            below += extract(item) if item.children else []
    head, tail = variable(node.head), variable(node.tail)
    return [
        Rule(_category(node), tuple(symbols), tuple(daughters), head, tail, node.follows, node.frame),
        *below,
    ]

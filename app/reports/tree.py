"""A plan as the nested boxes that the report draws."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from typing import NamedTuple

from plansmith.planner.cases import Condition
from plansmith.planner.dumping import LINK_NAMES
from plansmith.planner.plan import Plan
from plansmith.planner.tree import LINK, Node, table, to_roots

_LONG_GROUP = 16
_COMMONEST = 10


class Leaf(NamedTuple):
    """A message type, or None for all types that the tree does not list."""

    type: str | None
    follow: str
    """When the entity that it leads to is described; empty where it does as most leaves do."""


class Branch(NamedTuple):
    """A node with a label and children, or a group: a run of sibling leaves."""

    label: str = ""
    children: tuple["Branch", ...] = ()
    leaves: tuple[Leaf, ...] = ()

    def commonest(self, counts: Mapping[str, int]) -> list[Leaf]:
        """What stands for a group that is too long to read, in the group's order; nothing for another."""
        if len(self.leaves) <= _LONG_GROUP:
            return []
        chosen = sorted(self.leaves, key=lambda leaf: -counts.get(leaf.type or "", 0))[:_COMMONEST]
        return [leaf for leaf in self.leaves if leaf in chosen]

    @property
    def has_long_group(self) -> bool:
        return len(self.leaves) > _LONG_GROUP or any(child.has_long_group for child in self.children)


class DrawnTree(NamedTuple):
    """One of a plan's trees."""

    when: str
    """The test that an entity must pass; empty for the main tree."""
    root: Branch
    follow: str
    """What leaves without a mark of their own do with their links; empty if no leaf follows one later."""


def trees(plan: Plan) -> list[DrawnTree]:
    """The main tree, and then those behind a test."""
    links = table(plan.row)[:, LINK].tolist()
    drawn = []
    for case, start, root in zip(plan.cases, plan.starts, to_roots(plan.row), strict=False):
        own = links[start : start + len(case.types) + 1]
        usual = own[-1]
        leaves = {
            number: Leaf(kind, "" if link == usual else LINK_NAMES[link])
            for number, (kind, link) in enumerate(zip((*case.types, None), own, strict=True), start)
        }
        children = tuple(_branches(root, leaves, plan.paragraphs))
        drawn.append(
            DrawnTree(_test(case.when), Branch("text", children), LINK_NAMES[usual] if any(own) else "")
        )
    return drawn


def _branches(node: Node, leaves: dict[int, Leaf], paragraphs: bool) -> Iterator[Branch]:
    for number, branch in enumerate(_children(node, leaves), 1):
        yield Branch(f"¶ {number}", branch.children or (branch,)) if paragraphs else branch


def _children(node: Node, leaves: dict[int, Leaf]) -> Iterator[Branch]:
    for is_leaf, run in groupby(node, lambda child: isinstance(child, int)):
        if is_leaf:
            yield Branch(leaves=tuple(leaves[leaf] for leaf in run if isinstance(leaf, int)))
            continue
        for inner in (tuple(_children(child, leaves)) for child in run if isinstance(child, list)):
            # A node with one child changes nothing in a text.
            yield inner[0] if len(inner) == 1 else Branch(children=inner)


def _any(types: Sequence[str]) -> str:
    return " or ".join(filter(None, (", ".join(types[:-1]), types[-1])))


def _test(when: Condition) -> str:
    parts = [f"has {_any(when.has)}"] if when.has else []
    parts += [f"has no {kind}" for kind in when.lacks]
    parts += [f"has {kind} = {value}" for kind, value in when.values]
    parts += [f"is the object of {_any(when.object_of)}"] if when.object_of else []
    parts += ["has only types that this tree lists"] if when.only_listed else []
    return " and ".join(parts)

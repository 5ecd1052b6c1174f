"""Changing which types the trees of a plan list, and keeping the rest as it is."""

from collections.abc import Sequence
from dataclasses import replace

from plansmith.planner.cases import Case
from plansmith.planner.plan import Plan
from plansmith.planner.tree import LINK, Node, table, to_roots, to_row


def renumbered(node: Node, leaves: dict[int, list[int]]) -> Node:
    """A tree in which each leaf gives way to some others, or to none."""
    children: Node = []
    for child in node:
        if not isinstance(child, list):
            children += leaves.get(child, [])
        elif kept := renumbered(child, leaves):
            children.append(kept)
    return children


def relisted(plan: Plan, cases: Sequence[Case]) -> Plan:
    """The plan with other types in its trees. A new type stands where it was said as one of the others."""
    old_links = table(plan.row)[:, LINK].tolist()
    roots: list[Node] = []
    links: list[int] = []
    for case, root, listed, end in zip(cases, to_roots(plan.row), plan.leaves, plan.starts[1:], strict=True):
        leaves: dict[int, list[int]] = {}
        for old in (*(listed.get(kind, end - 1) for kind in case.types), end - 1):
            leaves.setdefault(old, []).append(len(links))
            links.append(old_links[old])
        roots.append(renumbered(root, leaves))
    return replace(plan, cases=tuple(cases), row=to_row(roots, links))

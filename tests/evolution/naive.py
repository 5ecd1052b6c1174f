"""The operators on nested lists, with the same luck as the kernels. No tree here nears the greatest depth."""

from plansmith.evolution import operators as op
from plansmith.planner.tree import LINK, table, to_roots, to_row
from tests.planner.naive import leaves_of


def step(luck):
    return (luck % 2147483646 + 1) * 48271 % 2147483647


def nodes(node):
    return [node, *(below for child in node if isinstance(child, list) for below in nodes(child))]


def without(node, leaves):
    children = [without(child, leaves) if isinstance(child, list) else child for child in node]
    return [child for child in children if child != [] and (isinstance(child, list) or child not in leaves)]


def path(node, leaf):
    """The root, the nodes below it, and last the leaf."""
    if not isinstance(node, list):
        return [node]
    return [node, *path(next(child for child in node if leaf in leaves_of([child])), leaf)]


def change_node(root, kind, luck):
    choices, luck = nodes(root)[kind == op.DELETE :], step(luck)
    if not choices:
        return
    node = choices[luck % len(choices)]
    if kind == op.DELETE:
        parent = next(one for one in nodes(root) if node in one)
        parent[parent.index(node) : parent.index(node) + 1] = node
    elif kind == op.INSERT:
        first, last = sorted([step(luck) % len(node), step(step(luck)) % len(node)])
        node[first : last + 1] = [node[first : last + 1]]
    else:
        for at in range(len(node)):
            luck = step(luck)
            node[at], node[luck % (at + 1)] = node[luck % (at + 1)], node[at]


def move(root, kind, leaf, target, amount):
    levels = amount // 2 + 1 if kind == op.CARRY else 0
    source, goal = path(root, leaf), path(root, target)
    at, beside = max(len(source) - 1 - levels, 1), max(len(goal) - 1 - (1 if kind == op.PART else levels), 1)
    overlap = set(leaves_of([source[at]])) & set(leaves_of([goal[beside]]))
    if overlap and (kind != op.PART or leaf == target):
        return
    source[at - 1][source[at - 1].index(source[at])] = []
    parent = goal[beside - 1]
    parent.insert(parent.index(goal[beside]) + amount % 2, [source[at]] if kind == op.PART else source[at])
    root[:] = without(root, [])


def split(root, leaf, amount):
    own = path(root, leaf)
    level = len(own) - 1 - amount // 2
    if level >= 2:
        parent, node, child = own[level - 2 : level + 1]
        cut, at = node.index(child) + amount % 2, parent.index(node)
        parent[at : at + 1] = filter(None, [node[:cut], node[cut:]])
    elif amount < 2:
        root[root.index(leaf)] = [leaf]


def merge(root, leaf, amount):
    own, order = path(root, leaf), leaves_of(root)
    level = len(own) - 1 - amount // 2
    if level < 2:
        return
    inside = leaves_of(own[level - 1])
    gap = order.index(inside[-1]) + 1 if amount % 2 else order.index(inside[0])
    if 0 < gap < len(order):
        before, after = (path(root, one)[:-1][:level] for one in order[gap - 1 : gap + 1])
        for parent, left, right in zip(before, before[1:], after[1:], strict=False):
            if left is not right:
                parent.remove(right)
                left += right


def mutate(row, mutation):
    (kind, first, second, amount), roots, links = mutation, to_roots(row), table(row)[:, LINK].tolist()
    root = next(root for root in roots if first in leaves_of(root))
    if kind <= op.SHUFFLE:
        change_node(root, kind, amount)
    elif kind <= op.CARRY:
        move(root, kind, first, second, amount)
    elif kind <= op.MERGE:
        (split if kind == op.SPLIT else merge)(root, first, amount)
    else:
        links[first] = amount
    return to_row(roots, links)


def cross(mother, father, luck):
    roots, links = [], table(mother)[:, LINK].tolist()
    for number, own in enumerate(to_roots(mother)):
        waiting, taken, child = sorted(leaves_of(own)), [], []
        while waiting:
            parent = mother if (luck := step(luck)) & 64 else father
            above = path(to_roots(parent)[number], waiting[(luck := step(luck)) % len(waiting)])
            part = without([above[1 + (luck := step(luck)) % max(len(above) - 2, 1)]], taken)
            child += part
            for leaf in leaves_of(part):
                waiting[waiting.index(leaf)] = waiting[0]
                waiting, taken, links[leaf] = waiting[1:], [*taken, leaf], table(parent)[leaf, LINK]
        roots.append(child)
    return to_row(roots, links)

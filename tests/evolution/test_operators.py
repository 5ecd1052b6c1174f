"""Properties of every operator, and worked examples on nested lists."""

import copy
from random import Random

import numpy as np
import pytest

from plansmith.evolution import operators as op
from plansmith.evolution.statistics.seeding import random_rows
from plansmith.planner.tree import DEPTH, LINK, LINKS, MAX_DEPTH, count_nodes, table, to_roots, to_row
from tests.evolution import naive
from tests.evolution.naive import nodes, without
from tests.planner.naive import leaves_of, random_plan, random_tree, runs_of

TREES = (range(9), range(9, 10), range(10, 15))


def population(seed, count=300):
    random = Random(seed)
    links = [[random.randrange(LINKS) for _ in range(15)] for _ in range(count)]
    return np.array([to_row([random_tree(leaves, random) for leaves in TREES], ways) for ways in links])


def mutations(kind, seed, count=300):
    random = Random(seed)
    most = 2**31 if kind <= op.SHUFFLE else LINKS
    return np.array(
        [(kind, *random.choices(random.choice(TREES), k=2), random.randrange(most)) for _ in range(count)]
    )


def cases(kind):
    parents, moves = population(kind), mutations(kind, kind)
    for parent, child, (_, first, second, amount) in zip(
        parents, op.mutate(parents, moves), moves.tolist(), strict=True
    ):
        tree = next(i for i, leaves in enumerate(TREES) if first in leaves)
        yield to_roots(parent)[tree], to_roots(child)[tree], first, second, amount


def assert_sound(rows):
    for row in rows:
        roots = to_roots(row)
        assert [sorted(leaves_of(root)) for root in roots] == [list(leaves) for leaves in TREES]
        assert np.array_equal(to_row(roots, table(row)[:, LINK]), row)


def deletions(root):
    """Every tree that comes of making one node's parent absorb its children."""
    for number, node in enumerate(nodes(root)):
        for at, child in enumerate(node):
            if isinstance(child, list):
                result = copy.deepcopy(root)
                nodes(result)[number][at : at + 1] = child
                yield result


@pytest.mark.parametrize("kind", range(op.FOLLOW + 1))
def test_a_mutation_equals_the_twin(kind):
    parents, moves = population(kind), mutations(kind, 1)
    assert np.array_equal(op.mutate(parents, moves), list(map(naive.mutate, parents, moves.tolist())))


def test_the_papers_crossover_equals_the_twin():
    mothers, fathers = population(1), population(2)
    lucks = np.random.default_rng(0).integers(2**31, size=len(mothers)).tolist()
    expected = list(map(naive.cross, mothers, fathers, lucks))
    assert np.array_equal(op.cross(mothers, fathers, np.random.default_rng(0)), expected)


@pytest.mark.parametrize("kind", range(op.FOLLOW + 1))
def test_a_mutation_keeps_each_leaf_once_and_its_parent_unchanged(kind):
    parents = population(kind)
    children = op.mutate(parents, mutations(kind, 0))
    assert np.array_equal(parents, population(kind))
    assert (children != parents).any()
    assert_sound(children)


@pytest.mark.parametrize("crossover", [op.cross, op.graft])
def test_a_crossover_keeps_each_leaf_once_and_its_parents_unchanged(crossover):
    mothers, fathers = population(1), population(2)
    children = crossover(mothers, fathers, np.random.default_rng(0))
    assert np.array_equal(mothers, population(1))
    assert np.array_equal(fathers, population(2))
    assert (children != mothers).any(axis=1).mean() > 0.8
    assert_sound(children)


def test_insertion_adds_one_node_and_keeps_the_order():
    for parent, child, *_ in cases(op.INSERT):
        assert leaves_of(child) == leaves_of(parent)
        assert parent in list(deletions(child))


def test_deletion_removes_one_node_and_keeps_the_order():
    for parent, child, *_ in cases(op.DELETE):
        assert leaves_of(child) == leaves_of(parent)
        assert child in (list(deletions(parent)) or [parent])


def test_a_shuffle_reorders_the_children_of_one_node():
    def children(root):
        return {
            (len(str(node)), frozenset(leaves_of(node))): [min(leaves_of([c])) for c in node]
            for node in nodes(root)
        }

    for parent, child, *_ in cases(op.SHUFFLE):
        before, after = children(parent), children(child)
        assert {key: sorted(order) for key, order in before.items()} == {
            k: sorted(o) for k, o in after.items()
        }
        assert sum(before[key] != after[key] for key in before) <= 1


def test_every_order_comes_of_a_shuffle_about_equally_often():
    moves = np.zeros((6000, 4), np.int64)
    moves[:, op.KIND], moves[:, op.AMOUNT] = op.SHUFFLE, np.random.default_rng(0).integers(2**31, size=6000)
    _, counts = np.unique(
        op.mutate(np.tile(to_row([[0, 1, 2]]), (6000, 1)), moves), axis=0, return_counts=True
    )
    assert len(counts) == 6
    assert counts.min() > 900


@pytest.mark.parametrize("kind", [op.JOIN, op.PART])
def test_moving_a_leaf_changes_nothing_else(kind):
    for parent, child, first, second, amount in cases(kind):
        assert without(child, [first]) == without(parent, [first])
        if first != second:
            (run,) = (run for run in runs_of(child) if first in run)
            if kind == op.JOIN:
                assert run.index(first) - run.index(second) == (1 if amount % 2 else -1)
            else:
                assert run == [first]
                assert (leaves_of(child).index(first) > leaves_of(child).index(second)) == amount % 2


@pytest.mark.parametrize(
    ("move", "expected"),
    [
        ((op.CARRY, 0, 4, 1), [[[2]], [[3, 4], [0, 1], [5]]]),
        ((op.CARRY, 5, 0, 2), [[[3, 4], [5]], [[0, 1], [2]]]),
        ((op.PART, 3, 0, 0), [[[3], [0, 1], [2]], [[4], [5]]]),
        ((op.SPLIT, 3, 3, 1), [[[0, 1], [2]], [[3], [4], [5]]]),
        ((op.SPLIT, 2, 2, 2), [[[0, 1]], [[2]], [[3, 4], [5]]]),
        ((op.MERGE, 0, 0, 1), [[[0, 1, 2]], [[3, 4], [5]]]),
        ((op.MERGE, 5, 5, 2), [[[0, 1], [2], [3, 4], [5]]]),
    ],
)
def test_small_moves_on_one_tree(move, expected):
    row = to_row([[[[0, 1], [2]], [[3, 4], [5]]]])
    assert to_roots(op.mutate(row[None], np.array([move]))[0]) == [expected]


def test_each_part_of_a_crossed_child_is_what_was_left_of_a_parents_subtree():
    mothers, fathers = population(3), population(4)
    for rows in zip(mothers, fathers, op.cross(mothers, fathers, np.random.default_rng(1)), strict=True):
        mother, father, child = (to_roots(row)[0] for row in rows)
        for part in child:
            offered = [subtree for root in (mother, father) for node in nodes(root) for subtree in node]
            assert part in offered
            mother, father = (without(root, leaves_of([part])) for root in (mother, father))
        assert mother == father == []


def test_a_tree_never_grows_too_deep_to_be_read_back():
    moves = np.concatenate([mutations(kind, 5, 3000) for kind in (op.INSERT, op.CARRY, op.PART, op.SPLIT)])
    row = op.mutate(population(5, 1), moves, np.zeros(len(moves), np.int64))
    assert table(row)[..., DEPTH].max() <= MAX_DEPTH
    assert_sound(row)


def test_the_papers_first_trees_are_all_different_and_about_four_high():
    plan = random_plan([f"t{i}" for i in range(82)], Random(0))
    rows = random_rows(plan, 200, 40, np.random.default_rng(0))
    assert len(np.unique(rows, axis=0)) == 200
    assert 3 < table(rows)[..., DEPTH].mean() < 6
    assert (count_nodes(rows) > 10).all()

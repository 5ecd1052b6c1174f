"""Choosing the tests on an entity behind which a tree of its own is worth having."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from plansmith.corpus.numbering import distinct, spread
from plansmith.evolution.statistics.observation import Ints, Observations
from plansmith.planner.cases import Case, Condition, EntityTraits, tree_for

Mask = NDArray[np.bool_]

_FEWEST_ENTITIES = 40
"""A tree needs this many entities with something to order, and must leave as many to the others."""
_MOST_TESTS = 100
_DENSE = 0.75
_CONTAINED = 0.9
_SIGNIFICANT = 3.0
_WORTH_READING = 0.2
"""The share of its entities' votes that a test must turn right, to be worth one more tree in the plan."""


def trees_of(cases: Sequence[Case], entities: Sequence[EntityTraits]) -> Ints:
    """The tree of each entity."""
    return np.array([tree_for(cases, entity) for entity in entities], np.int64)


def _kinds(seen: Observations) -> Iterator[Condition]:
    """Tests for the kinds of entity, such as airports and dishes, that differ in which types they have.

    A kind grows from a common type whose companions also meet each other, unlike those of a type that
    many kinds share. It is known by every type that is found almost only among those companions.
    """
    number = {kind: i for i, kind in enumerate(seen.types)}
    met = np.zeros((len(number), len(number)))
    for types, count in Counter(entity.placed for entity in seen.entities if len(entity.placed) > 1).items():
        own = [number[kind] for kind in types if kind in number]
        met[np.ix_(own, own)] += count
    counts, meets = met.diagonal().copy(), met > 0
    np.fill_diagonal(met, 0)
    totals = met.sum(axis=1)
    free = totals > 0
    for seed in np.argsort(-counts, kind="stable")[:_MOST_TESTS]:
        around = meets[seed]
        if (
            free[seed]
            and met[seed, around] @ meets[np.ix_(around, around)] @ met[seed, around]
            >= _DENSE * totals[seed] ** 2
        ):
            signs = np.flatnonzero(
                free & (met @ around >= _CONTAINED * totals) & (met[:, around & free].sum(axis=1) > 0)
            )
            free[signs] = False
            yield Condition(
                has=tuple(seen.types[i] for i in signs[np.argsort(-counts[signs], kind="stable")])
            )


def _simple_tests(seen: Observations) -> Iterator[tuple[Condition, Mask]]:
    """Tests of one field's presence or value, or of one link, with the entities that pass them."""
    passing = defaultdict(list)
    for number, entity in enumerate(seen.entities):
        if len(entity.placed) > 1:
            for part, found in enumerate((entity.types, entity.values, entity.links)):
                for item in found:
                    passing[part, item].append(number)
    known = set(seen.types)
    common = sorted(passing.items(), key=lambda test: (-len(test[1]), test[0]))
    for (part, item), numbers in common[:_MOST_TESTS]:
        mask = np.zeros(len(seen.entities), np.bool_)
        mask[numbers] = True
        if isinstance(item, tuple):
            if item[0] in known:
                yield Condition(values=(item,)), mask
        elif item in known and part:
            yield Condition(object_of=(item,)), mask
        elif item in known:
            yield Condition(has=(item,)), mask
            yield Condition(lacks=(item,)), ~mask


class _Trial:
    """Measures a test on unseen records: each half of them is predicted from the other half."""

    def __init__(self, seen: Observations) -> None:
        first, second = seen.siblings()
        said = seen.said
        one, other = said.type[first], said.type[second]
        pair = distinct(np.minimum(one, other), np.maximum(one, other))[1]
        # One vote for each entity and pair of types, however many texts there are about it.
        cells = 2 * (int(pair.max(initial=0)) + 1)
        keys, vote = np.unique(
            said.entity[first] * cells + 2 * pair + said.record[first] % 2, return_inverse=True
        )
        entities, cell = np.divmod(keys, cells)
        outcomes = (one < other, said.sentence[first] == said.sentence[second])
        order, joining = (
            np.sign(np.bincount(vote, np.where(way, 1, -1))).astype(np.int64) for way in outcomes
        )
        self._ballots = 9 * cell + 3 * (order + 1) + joining + 1
        """Each entity's, one after another: a cell, with its two votes of -1, 0 or 1."""
        self._starts = np.searchsorted(entities, np.arange(len(seen.entities) + 1))
        self._cells = cells

    def gains(self, masks: Sequence[Mask], among: Mask) -> list[float]:
        """How many more votes go right if the entities in a mask are apart from the rest of those `among`."""
        whole, known, gains = self._tally(among), dict[bytes, float](), []
        for mask in masks:
            # Either side tells the same, and the smaller is sooner counted.
            side = min(among & mask, among & ~mask, key=np.count_nonzero)
            if (key := side.tobytes()) not in known:
                known[key] = _gain(self._tally(side), whole)
            gains.append(known[key])
        return gains

    def _tally(self, mask: Mask) -> Ints:
        """Axes: the pair of types, the half of the records, and the two votes."""
        ballots = self._ballots[spread(self._starts[:-1][mask], np.diff(self._starts)[mask])]
        return np.bincount(ballots, minlength=9 * self._cells).reshape(-1, 2, 3, 3)


def _gain(inside: Ints, among: Ints) -> float:
    gain = changed = 0.0
    for votes in ("phvw->vph", "phvw->wph"):
        against, _, towards = np.einsum(votes, among)
        whole = np.sign(towards - against)
        for side in (inside, among - inside):
            against, _, towards = np.einsum(votes, side)
            turn = np.sign(towards - against + 2.5 * whole)[:, ::-1] - whole[:, ::-1]
            gain += float((turn * (towards - against)).sum()) / 2
            changed += float((np.abs(turn) * (towards + against)).sum()) / 2
    fewer = min(inside.sum(), (among - inside).sum())
    return gain if gain > max(_SIGNIFICANT * changed**0.5, _WORTH_READING * fewer) else 0.0


def choose_cases(seen: Observations, most: int) -> list[Case]:
    """At most this many cases, in the order in which they are tested."""
    left = np.array([len(entity.placed) > 1 for entity in seen.entities], np.bool_)
    if not most or left.sum() < 2 * _FEWEST_ENTITIES:
        return []
    conditions: list[Condition] = []

    def is_large(mask: Mask) -> bool:
        return bool(min((left & mask).sum(), (left & ~mask).sum()) >= _FEWEST_ENTITIES)

    for condition in _kinds(seen):
        mask = np.array([condition.holds(entity) for entity in seen.entities])
        # Once there is one kind, another needs no remainder to differ from.
        is_another = bool(conditions) and (left & mask).sum() >= _FEWEST_ENTITIES
        if len(conditions) < most and (is_large(mask) or is_another):
            # An entity with a type that its kind never had may be of another kind, and gets the main tree.
            conditions.append(condition._replace(only_listed=True))
            left &= ~mask
    trial, tests = _Trial(seen), list(_simple_tests(seen))
    while len(conditions) < most:
        tests = [(condition, mask) for condition, mask in tests if is_large(mask)]
        # Either side of a test may get the new tree. The smaller does, which leaves more to divide.
        masks = [mask for _, mask in tests]
        gains = [(gain, -(left & m).sum()) for gain, m in zip(trial.gains(masks, left), masks, strict=True)]
        if max(gains, default=(0, 0))[0] <= 0:
            break
        condition, mask = tests[gains.index(max(gains))]
        conditions.append(condition)
        left &= ~mask
    listed: list[set[str]] = [set() for _ in conditions]
    for entity in seen.entities:
        for types, condition in zip(listed, conditions, strict=True):
            if condition.holds(entity):
                types |= entity.placed
                break
    return [
        Case(tuple(sorted(types.intersection(seen.types))), when)
        for types, when in zip(listed, conditions, strict=True)
    ]

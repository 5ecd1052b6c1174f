"""Executing many planners on many records, each distinct case once.

Records that a planner cannot tell apart have one profile. And on a small profile most planners agree:
all that counts is how they relate its few leaves, which is far cheaper to compare than to execute.
"""

from collections.abc import Iterable, Sequence
from itertools import combinations
from math import comb
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from plansmith.corpus.compiled import kernel
from plansmith.corpus.hashing import KeyTable, forget, new_table, number_key
from plansmith.fitness.alignment.batches import Texts, join
from plansmith.fitness.constraints.violations import count_violations
from plansmith.fitness.memo import Keys, digest
from plansmith.planner.execution import (
    BREAK,
    ENTITY,
    LEAF_OF,
    MESSAGE,
    OPENS,
    SLOT,
    TARGET,
    Encoded,
    execute,
    workspace,
)
from plansmith.planner.tree import FIELDS, GROUP, LINK, PARAGRAPH, RANK, Rows

BREAK_BITS = 2
"""A step of an execution is a line of its profile, shifted by this much, plus the break before it."""
_RELATION_BITS = 3
_MOST_RELATIONS = 63 // _RELATION_BITS


class Profiles(NamedTuple):
    """One record of each profile, and what of a planner can matter to it."""

    encoded: Encoded
    leaves: NDArray[np.int32]
    relations: Texts
    """For each profile, pairs of places in `leaves`; the same place twice stands for that leaf's link."""
    wide: NDArray[np.bool_]
    """Profiles with too many relations to compare. Every planner is executed on them."""


class Executions(NamedTuple):
    """What some planners do with some profiles."""

    which: NDArray[np.int32]
    """For each profile and planner, the number of its execution."""
    profiles: NDArray[np.int32]
    """The profile of each execution. They ascend."""
    steps: Texts
    keys: Keys
    violations: NDArray[np.int64]

    def sum(self, values: NDArray[np.int64]) -> NDArray[np.int64]:
        """For each planner, the sum of the values of its executions."""
        return np.asarray(values.take(self.which).sum(axis=0), np.int64)


def select(encoded: Encoded, records: Sequence[int]) -> Encoded:
    """Some of the encoded records."""
    starts = encoded.starts.tolist()
    lines = join(range(starts[record], starts[record + 1]) for record in records)
    return Encoded(lines.starts.astype(np.int32), encoded.messages[lines.words])


def group_by_profile(encoded: Encoded, records: Iterable[int]) -> list[list[int]]:
    """The records of each profile. Like profiles stand near each other, and so share a realizer's caches."""
    lines = np.delete(encoded.messages, MESSAGE, axis=1)
    starts = encoded.starts.tolist()
    groups: dict[tuple[int, ...], list[int]] = {}
    for record in records:
        groups.setdefault(tuple(lines[starts[record] : starts[record + 1]].ravel().tolist()), []).append(
            record
        )
    return [groups[profile] for profile in sorted(groups)]


def prepare_profiles(encoded: Encoded) -> Profiles:
    """Find the relations that matter to each of these records."""
    leaves: dict[int, int] = {}
    relations, wide = [], []
    for start, end in zip(encoded.starts.tolist(), encoded.starts[1:].tolist(), strict=False):
        pairs = _relations(encoded.messages[start:end].tolist())
        wide.append(len(pairs) > _MOST_RELATIONS)
        relations.append([] if wide[-1] else [leaves.setdefault(x, len(leaves)) for p in pairs for x in p])
    return Profiles(encoded, np.fromiter(leaves, np.int32), join(relations), np.array(wide, np.bool_))


def _relations(lines: list[list[int]]) -> list[tuple[int, int]]:
    """All of them, or enough to show that they are too many."""
    related: dict[int, set[int]] = {}
    for line in lines:
        # Paragraphs relate the leaves of all the entities that may open one.
        leaves = related.setdefault(-1 if line[OPENS] else line[ENTITY], set())
        leaves.add(line[LEAF_OF])
        if comb(len(leaves), 2) > _MOST_RELATIONS:
            return list(combinations(leaves, 2))
    pairs = {(line[LEAF_OF], line[LEAF_OF]) for line in lines if line[TARGET] >= 0}
    for leaves in related.values():
        pairs.update(combinations(sorted(leaves), 2))
    return sorted(pairs)


def execute_all(rows: Rows, profiles: Profiles, constraints: NDArray[np.int64]) -> Executions:
    """Execute each planner on each profile. Notes the violations or, given no constraints, steps and keys."""
    count, most = len(rows), len(rows) * len(profiles.wide)
    which = np.empty((len(profiles.wide), count), np.int32)
    distinct = np.empty((2, most), np.int32)
    found = _find_distinct(
        rows,
        profiles,
        np.empty((len(profiles.leaves), FIELDS - LINK, count), np.int16),
        np.empty(count, np.int64),
        new_table(count),
        which,
        distinct,
    )
    of_profile, of_row = distinct[:, :found]
    starts = np.zeros(found + 1, np.int64)
    np.cumsum(np.diff(profiles.encoded.starts)[of_profile], out=starts[1:])
    steps = Texts(np.empty(starts[-1], np.int32), starts)
    executions = Executions(which, of_profile, steps, np.empty(found, np.uint64), np.zeros(found, np.int64))
    _execute(rows, of_row, profiles.encoded, constraints, workspace(profiles.encoded), executions)
    return executions


@kernel
def _find_distinct(
    rows: Rows,
    profiles: Profiles,
    facts: NDArray[np.int16],
    signatures: NDArray[np.int64],
    table: KeyTable,
    which: NDArray[np.int32],
    distinct: NDArray[np.int32],
) -> int:
    """List in `distinct` a profile and a planner for each way in which the planners relate its leaves."""
    count = len(rows)
    # With the planners along the last axis, the comparisons below are vectorised.
    for row in range(count):
        for place in range(len(profiles.leaves)):
            for field in range(FIELDS - LINK):
                facts[place, field, row] = rows[
                    row, np.uint64(profiles.leaves[place] * FIELDS + LINK + field)
                ]
    relations = profiles.relations
    found = 0
    for profile in range(len(profiles.wide)):
        wide = profiles.wide[profile]
        for row in range(count):
            signatures[row] = row * wide
        for at in range(relations.starts[profile], relations.starts[profile + 1], 2):
            a, b = relations.words[at], relations.words[at + 1]
            for row in range(count):
                relation = (
                    (facts[a, RANK - LINK, row] < facts[b, RANK - LINK, row])
                    + 2 * (facts[a, GROUP - LINK, row] == facts[b, GROUP - LINK, row])
                    + 4 * (facts[a, PARAGRAPH - LINK, row] == facts[b, PARAGRAPH - LINK, row])
                )
                link = facts[a, 0, row]
                signatures[row] = (signatures[row] << _RELATION_BITS) + (link if a == b else relation)
        forget(table)
        first = found
        for row in range(count):
            which[profile, row] = first + number_key(table, np.uint64(signatures[row]))
            if which[profile, row] == found:
                distinct[0, found], distinct[1, found] = profile, row
                found += 1
    return found


@kernel
def _execute(
    rows: Rows,
    of_row: NDArray[np.int32],
    encoded: Encoded,
    constraints: NDArray[np.int64],
    work: NDArray[np.int64],
    out: Executions,
) -> None:
    for number in range(len(of_row)):
        profile: int = np.int64(out.profiles[number])  # type: ignore[assignment]
        size = execute(rows[of_row[number]], encoded, profile, work)
        if len(constraints):
            out.violations[number] = count_violations(constraints, encoded, work, size)
            continue
        key = digest(np.uint64(0), profile)
        for at in range(size):
            step = (work[SLOT, at] - encoded.starts[profile] << BREAK_BITS) + work[BREAK, at]
            out.steps.words[out.steps.starts[number] + at] = step
            key = digest(key, step)
        out.keys[number] = key

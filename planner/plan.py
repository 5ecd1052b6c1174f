"""A planner with the names of its leaves and all else that `plan.yaml` holds."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate
from typing import Any

import numpy as np

from plansmith.corpus.facts.table import Fact, Facts, Structure
from plansmith.corpus.facts.typed import Sort
from plansmith.corpus.memo import BoundedDict, memo_of_shapes, shared
from plansmith.planner.cases import Case, describe_entities, tree_for, value_of
from plansmith.planner.entities import find_links
from plansmith.planner.execution import (
    BREAK,
    COLUMNS,
    NEW_PARAGRAPH,
    SAID,
    SAME_GROUP,
    Encoded,
    execute,
    workspace,
)
from plansmith.planner.rules import Rules
from plansmith.planner.selection import Selection, Selector
from plansmith.planner.tree import RANK, Rows, table
from plansmith.realizer.writer import Paragraphs


@dataclass(frozen=True, eq=False)
class Plan:
    """A document plan. It never changes, and threads may share it."""

    cases: tuple[Case, ...]
    """The main tree, then those behind a test. The first test that an entity passes picks its tree."""
    row: Rows
    paragraphs: bool = False
    """Whether the root's children are paragraphs."""
    unsaid: tuple[str, ...] = ()
    rules: Rules = Rules()
    priority: tuple[str, ...] = ()
    """Types in the order in which a shorter text keeps them."""
    open_fields: bool = False
    """Whether a field that it does not name is said."""

    def __getstate__(self) -> dict[str, object]:
        """Without what it remembers, which holds compiled tests."""
        return {name: getattr(self, name) for name in self.__dataclass_fields__}

    @property
    def types(self) -> tuple[str, ...]:
        """Every type that the plan knows, said or not."""
        return self.cases[0].types + self.unsaid

    @cached_property
    def starts(self) -> list[int]:
        """The first leaf of each tree, and then the number of leaves."""
        return list(accumulate((len(case.types) + 1 for case in self.cases), initial=0))

    @cached_property
    def leaves(self) -> list[dict[str, int]]:
        """For each tree, the leaf of each type that it lists."""
        return [
            {kind: start + i for i, kind in enumerate(case.types)}
            for case, start in zip(self.cases, self.starts, strict=False)
        ]

    def with_row(self, row: Rows) -> "Plan":
        """The same plan with another planner over the same leaves."""
        return replace(self, row=np.array(row, np.int16))

    def select(self, facts: Facts, most: int | None = None, everything: bool = False) -> Selection:
        """The facts to say, at most `most` of them besides the topic; or with `everything`, all."""
        return self._selector.select(facts, most, everything)

    def arrange(self, facts: Facts, kept: tuple[int, ...]) -> Paragraphs:
        """Order and group some facts of a record."""
        structure, known = facts.structure, self._arranged
        unplaced, tested = known.get(structure) or known.keep(
            structure, self._deciding(structure), len(structure.facts)
        )
        key: tuple[object, ...] = structure, kept
        for number in unplaced:
            key += (_is_figure(facts, number),)
        if len(unplaced) > 1:
            key += (*sorted(unplaced, key=lambda number: _moment(facts, number)),)
        for fact in tested:
            pair = fact.type, value_of(facts.values[fact.object])
            key += (pair in self._tested_values and pair,)
        paragraphs: Paragraphs | None = known.get(key)
        if paragraphs is None:
            paragraphs = known.keep(key, shared(self._arrange(facts, kept)), len(kept) + 1)
        return paragraphs

    def _deciding(self, structure: Structure) -> tuple[tuple[int, ...], tuple[Fact, ...]]:
        """The facts whose values can change the order: triples that have no leaf, and what a case tests."""
        main, facts = self.leaves[0], structure.facts
        unplaced = [
            at for at, fact in enumerate(facts) if fact.type not in main and structure.is_triple(fact)
        ]
        return tuple(unplaced), tuple([fact for fact in facts if fact.type in self._tested_values])

    def _arrange(self, facts: Facts, kept: Sequence[int]) -> Paragraphs:
        encoded = _pack([self.encode(facts, kept)])
        work = workspace(encoded)
        count = execute(self.row, encoded, 0, work)
        paragraphs: list[list[list[int]]] = []
        for message, level in zip(work[SAID, :count].tolist(), work[BREAK, :count].tolist(), strict=True):
            if level == NEW_PARAGRAPH:
                paragraphs.append([])
            if level != SAME_GROUP:
                paragraphs[-1].append([])
            paragraphs[-1][-1].append(message)
        return tuple(tuple(map(tuple, groups)) for groups in paragraphs)

    def encode(self, facts: Facts, kept: Sequence[int]) -> list[tuple[int, ...]]:
        """The lines of `Encoded.messages` for these facts of a record."""
        about, target, roots = find_links(facts.structure, kept)
        first = dict(zip(about, accumulate(map(len, about.values()), initial=0), strict=False))
        described = describe_entities(facts, self._unsaid, self._tested_values) if len(self.cases) > 1 else {}
        main, ranks = self.leaves[0], self.ranks
        lines: list[tuple[int, ...]] = []
        for entity, own in about.items():
            tree = tree_for(self.cases, described[entity]) if described else 0
            leaves, other = self.leaves[tree], self.starts[tree + 1] - 1
            start, opens = first[entity], int(self.paragraphs and entity in roots)
            # Messages at one leaf keep this order: a list's own, with links that lead on last.
            places: dict[str, tuple[int, int, bool, tuple[int, ...], int]] = {}
            for m in own:
                if (kind := facts.facts[m].type) not in places:
                    leaf, figure = leaves.get(kind, other), kind not in main and _is_figure(facts, m)
                    moment = _moment(facts, m) if figure else ()
                    places[kind] = ranks[leaf], ranks[main.get(kind, self.starts[1] - 1)], figure, moment, m
            for m in sorted(own, key=lambda m: (places[facts.facts[m].type], m in target)):
                kind, leads_to = facts.facts[m].type, first[target[m]] if m in target else -1
                lines.append(
                    (m, main.get(kind, -1), leaves.get(kind, other), start, start + len(own), leads_to, opens)
                )
        return lines

    @cached_property
    def _arranged(self) -> BoundedDict[Hashable, Any]:
        return memo_of_shapes()

    @cached_property
    def ranks(self) -> list[int]:
        """The position of each leaf."""
        return list(table(self.row)[:, RANK].tolist())

    @cached_property
    def _unsaid(self) -> frozenset[str]:
        return frozenset(self.unsaid)

    @cached_property
    def _selector(self) -> Selector:
        return Selector(self.cases[0].types, self.unsaid, self.rules, self.priority, self.open_fields)

    @cached_property
    def _tested_values(self) -> frozenset[object]:
        pairs = [pair for case in self.cases for pair in case.when.values]
        return frozenset([*pairs, *(kind for kind, _ in pairs)])


def _is_figure(facts: Facts, number: int) -> bool:
    """Whether a triple gives a number or a date. Triples have no order of their own, and names come first."""
    return facts.structure.is_triple(facts.facts[number]) and facts.value(number).sort is not Sort.TEXT


def _moment(facts: Facts, number: int) -> tuple[int, ...]:
    """Dates and years come after other figures, the earliest first."""
    value = facts.value(number)
    if value.day:
        return value.day.year, value.day.month, value.day.day
    return (int(value.amount or 0),) if value.is_year else ()


def _pack(records: Iterable[list[tuple[int, ...]]]) -> Encoded:
    starts = [0]
    lines: list[tuple[int, ...]] = []
    for record in records:
        lines += record
        starts.append(len(lines))
    return Encoded(np.array(starts, np.int32), np.array(lines, np.int32).reshape(-1, COLUMNS))


def encode_records(plan: Plan, records: Iterable[tuple[Facts, Sequence[int]]]) -> Encoded:
    """Prepare the facts that each record is to say for `execute`, with any row over the plan's leaves."""
    return _pack(plan.encode(facts, kept) for facts, kept in records)

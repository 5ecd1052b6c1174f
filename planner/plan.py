"""A planner with the names of its leaves and all else that `plan.yaml` holds."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import accumulate

import numpy as np

from plansmith.corpus.records import Graph, Record, graph
from plansmith.planner.cases import Case, describe_entities, messages_by_entity, tree_for, value_of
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
from plansmith.planner.tree import RANK, Rows, table

Paragraphs = tuple[tuple[tuple[int, ...], ...], ...]
"""Paragraphs of groups of message indices."""
Omissions = tuple[tuple[int, str], ...]
"""Message indices, each with the reason why it is left out."""

UNSAID = "the plan leaves this type unsaid"
SHORTENED = "a shorter text was asked for"
_REMEMBERED_SHAPES = 20_000


@dataclass(frozen=True, eq=False)
class Plan:
    """A document plan. It never changes, and threads may share it."""

    cases: tuple[Case, ...]
    """The main tree, then those behind a test. The first test that an entity passes picks its tree."""
    row: Rows
    paragraphs: bool = False
    """Whether the root's children are paragraphs."""
    unsaid: tuple[str, ...] = ()
    patterns: Mapping[str, str] = field(default_factory=dict)
    """The user's own sentence for a type."""
    priority: tuple[str, ...] = ()
    """Types in the order in which a shorter text keeps them."""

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

    def arrange(
        self, record: Record, graph: Graph, max_messages: int | None = None
    ) -> tuple[Paragraphs, Omissions]:
        """Order and group a record's messages, at most `max_messages` of them besides the topic."""
        tested = self._tested_values
        shape = (
            tuple([message.type for message in record.messages]),
            tuple(graph.arguments),
            max_messages,
            tested and tuple([(m.type, value_of(m)) in tested for m in record.messages if m.type in tested]),
        )
        known = self._arranged.get(shape)
        if known is None:
            if len(self._arranged) >= _REMEMBERED_SHAPES:
                self._arranged.clear()
            known = self._arranged[shape] = self._arrange(record, graph, max_messages)
        return known

    def _arrange(self, record: Record, graph: Graph, most: int | None) -> tuple[Paragraphs, Omissions]:
        kept = self.sayable(record, graph)
        omitted = dict.fromkeys(set(range(len(record.messages))).difference(kept, [graph.topic]), UNSAID)
        if most is not None and len(kept) > most:
            ranks = self._priorities
            kept.sort(key=lambda m: ranks.get(record.messages[m].type, len(ranks)))
            omitted.update(dict.fromkeys(kept[most:], SHORTENED))
            kept = sorted(kept[:most])
        encoded = _pack([self.encode(record, graph, kept)])
        work = workspace(encoded)
        count = execute(self.row, encoded, 0, work)
        paragraphs: list[list[list[int]]] = []
        for message, level in zip(work[SAID, :count].tolist(), work[BREAK, :count].tolist(), strict=True):
            if level == NEW_PARAGRAPH:
                paragraphs.append([])
            if level != SAME_GROUP:
                paragraphs[-1].append([])
            paragraphs[-1][-1].append(message)
        return tuple(tuple(map(tuple, groups)) for groups in paragraphs), tuple(sorted(omitted.items()))

    def sayable(self, record: Record, graph: Graph) -> list[int]:
        """The messages that the trees place: all but the topic and those of unsaid types."""
        unsaid = self._unsaid
        return [
            m for m, message in enumerate(record.messages) if m != graph.topic and message.type not in unsaid
        ]

    def encode(self, record: Record, graph: Graph, kept: Sequence[int]) -> list[tuple[int, ...]]:
        """The lines of `Encoded.messages` for these messages of a record."""
        about = messages_by_entity(graph, kept)
        target = {
            m: graph.arguments[m][1]
            for m in kept
            if record.messages[m].linked and graph.arguments[m][1] in about
            if graph.arguments[m][1] != graph.arguments[m][0]
        }
        entities, roots = _roots_first(about, target)
        first = dict(zip(entities, accumulate((len(about[e]) for e in entities), initial=0), strict=False))
        described = describe_entities(record, graph) if len(self.cases) > 1 else {}
        main, ranks = self.leaves[0], self.ranks
        lines = []
        for entity in entities:
            tree = tree_for(self.cases, described[entity]) if described else 0
            leaves, other = self.leaves[tree], self.starts[tree + 1] - 1
            start, end = first[entity], first[entity] + len(about[entity])
            opens = int(self.paragraphs and entity in roots)
            # Messages that share a leaf are said in this order: a list's own, with links that lead on last.
            keyed = []
            firsts: dict[str, int] = {}
            for m in about[entity]:
                kind = record.messages[m].type
                number = main.get(kind, -1)
                leaf = leaves.get(kind, other)
                keyed.append(
                    (ranks[leaf], ranks[number], firsts.setdefault(kind, m), m in target, m, number, leaf)
                )
            for *_, leads_on, m, number, leaf in sorted(keyed):
                lines.append((m, number, leaf, start, end, first[target[m]] if leads_on else -1, opens))
        return lines

    @cached_property
    def _arranged(self) -> dict[object, tuple[Paragraphs, Omissions]]:
        return {}

    @cached_property
    def ranks(self) -> list[int]:
        """The position of each leaf."""
        return list(table(self.row)[:, RANK].tolist())

    @cached_property
    def _unsaid(self) -> frozenset[str]:
        return frozenset(self.unsaid)

    @cached_property
    def _priorities(self) -> dict[str, int]:
        return {kind: rank for rank, kind in enumerate(self.priority)}

    @cached_property
    def _tested_values(self) -> frozenset[object]:
        pairs = [pair for case in self.cases for pair in case.when.values]
        return frozenset([*pairs, *(kind for kind, _ in pairs)])


def _roots_first(about: dict[int, list[int]], target: dict[int, int]) -> tuple[list[int], set[int]]:
    """Order entities so that a text begins with one that nothing leads to and most is said about."""
    if len(about) == 1:
        return list(about), set(about)
    led_to = set(target.values())
    entities = sorted(about, key=lambda entity: (entity in led_to, -len(about[entity])))
    return entities, {entities[0], *(entity for entity in about if entity not in led_to)} if about else set()


def _pack(records: Iterable[list[tuple[int, ...]]]) -> Encoded:
    starts = [0]
    lines: list[tuple[int, ...]] = []
    for record in records:
        lines += record
        starts.append(len(lines))
    return Encoded(np.array(starts, np.int32), np.array(lines, np.int32).reshape(-1, COLUMNS))


def encode_records(plan: Plan, records: Iterable[Record], topic: str | None) -> Encoded:
    """Prepare records for `execute`, with any row over the plan's leaves."""
    graphs = ((record, graph(record, topic)) for record in records)
    return _pack(plan.encode(record, links, plan.sayable(record, links)) for record, links in graphs)

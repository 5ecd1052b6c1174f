"""A planner with the names of its leaves and all else that `plan.yaml` holds."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import accumulate

import numpy as np

from plansmith.corpus.records import Graph, Message, Record, graph
from plansmith.planner.cases import Case, describe_entities, tree_for, value_of
from plansmith.planner.entities import find_links, shorten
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
_REMEMBERED_PROFILES = 20_000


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
        tested, main = self._tested_values, self.leaves[0]
        profile = (
            tuple([m.type if m.type in main else (m.type, _is_figure(m)) for m in record.messages]),
            tuple(graph.arguments),
            max_messages,
            tested and tuple([(m.type, value_of(m)) in tested for m in record.messages if m.type in tested]),
        )
        known = self._arranged.get(profile)
        if known is None:
            if len(self._arranged) >= _REMEMBERED_PROFILES:
                self._arranged.clear()
            known = self._arranged[profile] = self._arrange(record, graph, max_messages)
        return known

    def _arrange(self, record: Record, graph: Graph, most: int | None) -> tuple[Paragraphs, Omissions]:
        kept = self.sayable(record, graph)
        omitted = dict.fromkeys(set(range(len(record.messages))).difference(kept, [graph.topic]), UNSAID)
        if most is not None and len(kept) > most:
            ranks = self._priorities
            links = find_links(record, graph, kept)
            fewer = shorten(links, most, lambda m: ranks.get(record.messages[m].type, len(ranks)))
            omitted.update(dict.fromkeys(set(kept).difference(fewer), SHORTENED))
            kept = fewer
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
        about, target, roots = find_links(record, graph, kept)
        first = dict(zip(about, accumulate(map(len, about.values()), initial=0), strict=False))
        described = describe_entities(record, graph, self._unsaid) if len(self.cases) > 1 else {}
        main, ranks = self.leaves[0], self.ranks
        lines: list[tuple[int, ...]] = []
        for entity, own in about.items():
            tree = tree_for(self.cases, described[entity]) if described else 0
            leaves, other = self.leaves[tree], self.starts[tree + 1] - 1
            start, opens = first[entity], int(self.paragraphs and entity in roots)
            # Messages at one leaf keep this order: a list's own, with links that lead on last.
            places: dict[str, tuple[int, int, bool, int]] = {}
            for m in own:
                message = record.messages[m]
                if (kind := message.type) not in places:
                    leaf, figure = leaves.get(kind, other), kind not in main and _is_figure(message)
                    places[kind] = ranks[leaf], ranks[main.get(kind, self.starts[1] - 1)], figure, m
            for m in sorted(own, key=lambda m: (places[record.messages[m].type], m in target)):
                kind, leads_to = record.messages[m].type, first[target[m]] if m in target else -1
                lines.append(
                    (m, main.get(kind, -1), leaves.get(kind, other), start, start + len(own), leads_to, opens)
                )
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


def _is_figure(message: Message) -> bool:
    """Whether a triple gives a number. Triples have no order of their own, and writers say names first."""
    return message.linked and str(message.slots[1][1]).lstrip('"-')[:1].isdigit()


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

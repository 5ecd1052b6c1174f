"""Which entity of a record a text begins with, and which messages lead on to another."""

import heapq
from collections.abc import Callable, Sequence
from typing import NamedTuple

from plansmith.corpus.records import Graph, Record
from plansmith.planner.cases import messages_by_entity


class Links(NamedTuple):
    """Some messages of a record, by entity."""

    about: dict[int, list[int]]
    """Each entity's messages. First come those that nothing leads to, and of them those with most to say."""
    target: dict[int, int]
    """The other entity that a message leads to, if that has messages of its own."""
    roots: set[int]


def find_links(record: Record, graph: Graph, messages: Sequence[int]) -> Links:
    """Link these messages. Where every entity is led to, the first is the root."""
    about = messages_by_entity(graph, messages)
    if len(about) < 2:
        return Links(about, {}, set(about))
    arguments = graph.arguments
    target = {
        m: arguments[m][1]
        for m in messages
        if record.messages[m].linked and arguments[m][0] != arguments[m][1] and arguments[m][1] in about
    }
    led_to = set(target.values())
    entities = sorted(about, key=lambda entity: (entity in led_to, -len(about[entity])))
    return Links(
        {entity: about[entity] for entity in entities}, target, {entities[0], *about.keys() - led_to}
    )


def shorten(links: Links, most: int, priority: Callable[[int], int]) -> list[int]:
    """The first messages by priority. An entity's own wait until a kept message has led to it."""
    unreached = dict(links.about)
    offered: list[tuple[int, int]] = []
    kept: list[int] = []

    def reach(entity: int) -> None:
        for message in unreached.pop(entity, ()):
            heapq.heappush(offered, (priority(message), message))

    for root in links.roots:
        reach(root)
    while len(kept) < most and (offered or unreached):
        if not offered:
            reach(next(iter(unreached)))
        kept.append(heapq.heappop(offered)[1])
        reach(links.target.get(kept[-1], -1))
    return sorted(kept)

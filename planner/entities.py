"""Which entity of a record a text begins with, and which facts lead on to another."""

import heapq
from collections.abc import Callable, Sequence
from typing import NamedTuple

from plansmith.corpus.facts.table import Structure


class Links(NamedTuple):
    """Some facts of a record, by entity."""

    about: dict[int, list[int]]
    """Each entity's facts. First come those that nothing leads to, and of them those with most to say."""
    target: dict[int, int]
    """The other entity that a fact leads to, if that has facts of its own."""
    roots: set[int]


def find_links(structure: Structure, numbers: Sequence[int]) -> Links:
    """Link these facts. Where every entity is led to, the first is the root."""
    facts, about = structure.facts, dict[int, list[int]]()
    for number in numbers:
        about.setdefault(facts[number].subject, []).append(number)
    if len(about) < 2:
        return Links(about, {}, set(about))
    target = {
        m: facts[m].object
        for m in numbers
        if facts[m].subject != facts[m].object and facts[m].object in about
    }
    led_to = set(target.values())
    entities = sorted(about, key=lambda entity: (entity in led_to, -len(about[entity])))
    return Links(
        {entity: about[entity] for entity in entities}, target, {entities[0], *about.keys() - led_to}
    )


def shorten(links: Links, most: int, priority: Callable[[int], int]) -> list[int]:
    """The first facts by priority. An entity's own wait until a kept fact has led to it."""
    unreached = dict(links.about)
    offered: list[tuple[int, int]] = []
    kept: list[int] = []

    def reach(entity: int) -> None:
        for fact in unreached.pop(entity, ()):
            heapq.heappush(offered, (priority(fact), fact))

    for root in links.roots:
        reach(root)
    while len(kept) < most and (offered or unreached):
        if not offered:
            reach(next(iter(unreached)))
        kept.append(heapq.heappop(offered)[1])
        reach(links.target.get(kept[-1], -1))
    return sorted(kept)

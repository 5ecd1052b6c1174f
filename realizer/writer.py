"""Write the sentences for a record whose messages have been ordered and grouped."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from itertools import accumulate, chain, groupby
from operator import itemgetter
from string import Formatter

import numpy as np

from plansmith.corpus.errors import PlansmithError
from plansmith.corpus.records import Graph, Message, Record
from plansmith.realizer.grammar.symbols import STOP, unpack
from plansmith.realizer.microplanning.aggregation import CARRY_ON, say_groups
from plansmith.realizer.microplanning.inputs import Scene, Stage
from plansmith.realizer.realizer import Realizer
from plansmith.realizer.surface.rendering import Hole, Outline, fill, make_outline
from plansmith.realizer.text import Sentence

Paragraphs = Sequence[Sequence[Sequence[int]]]

_REMEMBERED_MESSAGES = 100_000
"""The outlines of whole texts are remembered until they hold this many messages."""


def _pattern_outline(pattern: str, message: Message, number: int, scene: Scene, paragraph: int) -> Outline:
    """A user's sentence for one message, such as "{subject} was born in {object}."."""
    arguments = scene.entities.arguments[number]
    slots = dict(zip([name for name, _ in message.slots], arguments[-len(message.slots) :], strict=True))
    entities = {"subject": arguments[0]} | slots
    pieces, end = [], ""
    try:
        for text, name, choices, _ in Formatter().parse(pattern.strip()):
            end += text
            if name is not None:
                holds, words = scene.variants[number].holds, ""
                if choices and holds is not None:
                    yes, no = choices.split("|")
                    words = yes if holds else no
                pieces.append((end, Hole(entities[name], bare=True, words=words)))
                end = ""
    except (KeyError, ValueError) as error:
        known = ", ".join(f"{{{name}}}" for name in entities)
        raise PlansmithError(
            f"the pattern for {message.type!r} can hold only {known} and, for a boolean, "
            f"{{value:if yes|if no}}: {pattern!r}"
        ) from error
    said = [hole.entity for _, hole in pieces]
    if missing := [f"{{{name}}}" for name, entity in slots.items() if entity not in said]:
        raise PlansmithError(f"the pattern for {message.type!r} leaves out {', '.join(missing)}: {pattern!r}")
    topic = (scene.entities.topic,) if 0 in said and scene.entities.topic >= 0 else ()
    return Outline(tuple(pieces), end, (*topic, number), None, paragraph)


class Writer:
    """Writes with one realizer and a user's sentence patterns. Threads may share it."""

    def __init__(self, realizer: Realizer, patterns: Mapping[str, str] | None = None) -> None:
        self._realizer, self._patterns = realizer, dict(patterns or {})
        self._stage = Stage(realizer)
        self._outlines: dict[Hashable, list[Outline]] = {}
        self._remembered = 0

    def write(
        self, record: Record, paragraphs: Paragraphs, entities: Graph | None = None
    ) -> tuple[Sentence, ...]:
        """Say paragraphs of groups of messages in order. The topic is listed where it is first said.

        A caller that has the record's graph saves some time by passing it.
        """
        scene = self._stage.scene(record, entities)
        key = scene.variants, tuple(scene.entities.arguments), scene.genders, scene.commas, repr(paragraphs)
        outlines = self._outlines.get(key)
        if outlines is None:
            outlines = self._make_outlines(record, scene, paragraphs)
            self._remembered += len(record.messages) + 1
            if self._remembered > _REMEMBERED_MESSAGES:
                self._outlines, self._remembered = {}, 0
            self._outlines[key] = outlines
        return tuple([fill(outline, record, scene, self._stage.language) for outline in outlines])

    def _make_outlines(self, record: Record, scene: Scene, paragraphs: Paragraphs) -> list[Outline]:
        outlines: list[Outline] = []
        for number, groups in enumerate(paragraphs):
            for patterned, runs in groupby(self._runs(record, groups), itemgetter(0)):
                parts = [run for _, run in runs]
                if patterned:
                    for at in chain.from_iterable(parts):
                        message = record.messages[at]
                        outlines.append(
                            _pattern_outline(self._patterns[message.type], message, at, scene, number)
                        )
                else:
                    # Once named, a record's topic stays in focus; an entity of the triples does not.
                    named = any(hole.entity == 0 for outline in outlines for _, hole in outline.pieces)
                    outlines += self._realize(scene, parts, 0 if named else -1, number)
        topic = scene.entities.topic
        naming = [at for at, outline in enumerate(outlines) if topic in outline.messages]
        for at in naming[1:]:
            outlines[at] = outlines[at]._replace(
                messages=tuple(m for m in outlines[at].messages if m != topic)
            )
        if topic >= 0 and not naming:
            outlines.insert(
                0, Outline((("", Hole(0)),), "", (topic,), None, outlines[0].paragraph if outlines else 0)
            )
        return outlines

    def _runs(self, record: Record, groups: Sequence[Sequence[int]]) -> Iterator[tuple[bool, list[int]]]:
        """The groups, cut round the messages that have a user's pattern."""
        for group in groups:
            for patterned, run in groupby(group, lambda at: record.messages[at].type in self._patterns):
                yield patterned, list(run)

    def _realize(
        self, scene: Scene, groups: list[list[int]], focus: int, paragraph: int
    ) -> Iterator[Outline]:
        realizer = self._realizer
        requests = np.array([(0, focus), *[(0, CARRY_ON)] * (len(groups) - 1)], np.int32)
        offsets = np.array([0, *accumulate(map(len, groups))], np.int64)
        members = np.array([at for group in groups for at in group], np.int32)
        with realizer.caches.borrow() as shapes:
            symbols, _ = say_groups(
                realizer.prose, shapes, self._stage.arrays([scene]), requests, offsets, members
            )
        sentence: list[int] = []
        for symbol in symbols.tolist():
            role, instance, _ = unpack(symbol)
            if symbol >= 0 or role != STOP:
                sentence.append(symbol)
                continue
            nearest = realizer.sources.text(instance)
            yield make_outline(sentence, scene, self._stage, nearest, paragraph)
            sentence = []

"""Write the sentences for a record whose messages have been ordered and grouped."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from itertools import accumulate, groupby
from string import Formatter

import numpy as np

from plansmith.corpus.errors import PlansmithError
from plansmith.corpus.records import Message, Record
from plansmith.realizer.realizer import Realizer
from plansmith.realizer.scene import Scene, Stage
from plansmith.realizer.sentences import CARRY_ON, say_groups
from plansmith.realizer.surface import Hole, Outline, fill, make_outline
from plansmith.realizer.symbols import STOP, unpack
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
        for text, name, _, _ in Formatter().parse(pattern.strip()):
            end += text
            if name is not None:
                pieces.append((end, Hole(entities[name], bare=True)))
                end = ""
    except (KeyError, ValueError) as error:
        known = ", ".join(f"{{{name}}}" for name in entities)
        raise PlansmithError(
            f"the pattern for {message.type!r} can hold only {known} in braces: {pattern!r}"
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

    def write(self, record: Record, paragraphs: Paragraphs) -> tuple[Sentence, ...]:
        """Say paragraphs of groups of messages in order. The topic is listed where it is first said."""
        scene = self._stage.scene(record)
        key = scene.variants, tuple(scene.entities.arguments), scene.genders, scene.commas, repr(paragraphs)
        outlines = self._outlines.get(key)
        if outlines is None:
            outlines = self._make_outlines(record, scene, paragraphs)
            self._remembered += len(record.messages) + 1
            if self._remembered > _REMEMBERED_MESSAGES:
                self._outlines, self._remembered = {}, 0
            self._outlines[key] = outlines
        return tuple([fill(outline, record, scene, self._stage.idiom) for outline in outlines])

    def _make_outlines(self, record: Record, scene: Scene, paragraphs: Paragraphs) -> list[Outline]:
        outlines = [
            outline
            for number, groups in enumerate(paragraphs)
            for outline in self._paragraph(record, scene, groups, number)
        ]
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

    def _paragraph(
        self, record: Record, scene: Scene, groups: Sequence[Sequence[int]], number: int
    ) -> Iterator[Outline]:
        waiting: list[list[int]] = []
        for group in groups:
            for patterned, run in groupby(group, lambda at: record.messages[at].type in self._patterns):
                if not patterned:
                    waiting.append(list(run))
                    continue
                yield from self._realize(scene, waiting, number)
                waiting = []
                for at in run:
                    message = record.messages[at]
                    yield _pattern_outline(self._patterns[message.type], message, at, scene, number)
        yield from self._realize(scene, waiting, number)

    def _realize(self, scene: Scene, groups: list[list[int]], paragraph: int) -> Iterator[Outline]:
        if not groups:
            return
        realizer = self._realizer
        requests = np.array([(0, CARRY_ON)] * len(groups), np.int32)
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

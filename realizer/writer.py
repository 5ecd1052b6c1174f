"""Write the sentences for a record whose facts have been ordered and grouped."""

from collections.abc import Hashable, Iterator, Sequence
from itertools import accumulate

import numpy as np

from plansmith.corpus.facts.table import RECORD, Facts
from plansmith.realizer.grammar.symbols import STOP, unpack
from plansmith.realizer.microplanning.aggregation import CARRY_ON, say_groups
from plansmith.realizer.microplanning.covering import Cover
from plansmith.realizer.microplanning.inputs import Scene, Stage
from plansmith.realizer.realizer import Realizer
from plansmith.realizer.surface.rendering import Outline, fill, make_outline, mark_repeats, with_heading
from plansmith.realizer.text import Sentence

Paragraphs = tuple[tuple[tuple[int, ...], ...], ...]
"""Paragraphs of groups of facts."""

_REMEMBERED_FACTS = 100_000
"""The outlines of whole texts are remembered until they hold this many facts."""


def _without_repeats(sentences: list[Sentence]) -> list[Sentence]:
    """Two items that differ only in what goes unsaid share a sentence, unless it gives a number of each."""
    kept: list[Sentence] = []
    for one in sentences:
        if kept and kept[-1].text == one.text and not any(map(str.isdigit, one.text)):
            kept[-1] = kept[-1]._replace(messages=kept[-1].messages + one.messages)
        else:
            kept.append(one)
    return kept


class Writer:
    """Writes with one realizer. Threads may share it."""

    def __init__(self, realizer: Realizer) -> None:
        self._realizer, self._stage = realizer, Stage(realizer)
        self.cover = self._stage.cover
        self._outlines: dict[Hashable, list[Outline]] = {}
        self._remembered = 0

    def write(self, facts: Facts, cover: Cover, paragraphs: Paragraphs) -> tuple[Sentence, ...]:
        """Say the planned facts of a cover in this order. The topic is listed where it is first said."""
        scene = self._stage.scene(facts, cover)
        key = (
            facts.structure,
            scene.variants,
            scene.genders,
            scene.commas,
            paragraphs,
            *cover.covered.values(),
        )
        outlines = self._outlines.get(key)
        if outlines is None:
            outlines = self._make_outlines(scene, paragraphs)
            self._remembered += len(facts.facts) + 1
            if self._remembered > _REMEMBERED_FACTS:
                self._outlines, self._remembered = {}, 0
            self._outlines[key] = outlines
        sentences = [fill(outline, scene, self._stage) for outline in outlines]
        if facts.structure.links:
            sentences = _without_repeats(sentences)
        if sentences and not self._realizer.background.style.last_stop and outlines[-1].end[-1:] != ".":
            sentences[-1] = sentences[-1]._replace(text=sentences[-1].text.removesuffix("."))
        return tuple(sentences)

    def _make_outlines(self, scene: Scene, paragraphs: Paragraphs) -> list[Outline]:
        outlines: list[Outline] = []
        listed: set[int] = set()
        topic = scene.facts.structure.topic
        for number, groups in enumerate(paragraphs):
            # Once named, a record's topic stays in focus; an entity of the triples does not.
            named = any(hole.entity == RECORD for outline in outlines for _, hole in outline.pieces)
            for symbols, instance in self._realize(scene, groups, RECORD if named else -1):
                nearest = self._realizer.nearest.text(instance) or None
                outline = make_outline(symbols, scene, self._stage, self._realizer.ids, nearest, number)
                outlines.append(
                    outline._replace(facts=tuple(one for one in outline.facts if one not in listed))
                )
                listed.update(outline.facts)
        if topic >= 0 and topic not in listed:
            # Before a sentence about an item, the name would seem to be a part of the item's.
            first = [scene.facts.facts[one] for own in outlines[:1] for one in own.facts]
            joined = any(fact.subject == RECORD and not fact.member for fact in first)
            alone = with_heading(Outline((), "", (), None, 0), topic)._replace(end="." * bool(outlines))
            outlines[:joined] = [with_heading(outlines[0], topic) if joined else alone]
        met: list[int] = []
        return [mark_repeats(outline, met) for outline in outlines]

    def _realize(
        self, scene: Scene, groups: Sequence[Sequence[int]], focus: int
    ) -> Iterator[tuple[list[int], int]]:
        """The symbols of each sentence, and its nearest instance."""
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
            else:
                yield sentence, instance
                sentence = []

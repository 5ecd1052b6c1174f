"""Write the sentences for a record whose facts have been ordered and grouped."""

from collections.abc import Hashable, Iterator, Sequence
from functools import partial
from itertools import accumulate
from typing import Any

import numpy as np

from plansmith.corpus.facts.table import RECORD, Facts
from plansmith.corpus.memo import BoundedDict, memo_of_shapes
from plansmith.realizer.grammar.symbols import STOP
from plansmith.realizer.microplanning.aggregation import CARRY_ON, say_groups
from plansmith.realizer.microplanning.casting import Caster
from plansmith.realizer.microplanning.inputs import Stage
from plansmith.realizer.microplanning.overlaps import in_order_of_naming
from plansmith.realizer.microplanning.referring import Scenes
from plansmith.realizer.microplanning.remarking import Remarks
from plansmith.realizer.microplanning.scenes import Casting, Scene
from plansmith.realizer.realizer import Realizer
from plansmith.realizer.surface.rendering import (
    Outline,
    make_outline,
    mark_repeats,
    unpacked,
    with_also,
    with_heading,
)
from plansmith.realizer.surface.templates import Template
from plansmith.realizer.text import Omissions, Text

Paragraphs = tuple[tuple[tuple[int, ...], ...], ...]
"""Paragraphs of groups of facts."""

_REMEMBERED_FACTS = 100_000
"""The templates of whole texts are remembered until they hold this many facts."""


class Writer:
    """Writes with one realizer. Threads may share it."""

    def __init__(self, realizer: Realizer) -> None:
        self._realizer, self._stage = realizer, Stage(realizer)
        self.cast = Caster(self._stage).cast
        remarks = realizer.tagset.remarks
        self._remarks = Remarks(remarks, self._stage.conditions.context) if remarks else None
        self._templates: BoundedDict[Hashable, Any] = memo_of_shapes(_REMEMBERED_FACTS)
        """A template; or the entities whose genders it asks for besides, and then one for each answer."""

    def write(self, facts: Facts, casting: Casting, paragraphs: Paragraphs, omitted: Omissions = ()) -> Text:
        """Say the planned facts of a casting in this order. The topic is listed where it is first said."""
        scene = self._stage.named(facts, casting)
        remarks = self._remarks.true_of(facts) if self._remarks else ()
        key = casting, scene.genders, scene.commas, paragraphs, casting.overlaps and scene.variants, remarks
        template = self._templates.get(key)
        if type(template) is tuple:
            for entity in template:
                self._stage.gender(scene, entity)
            template = self._templates.get((key, *scene.asked.items()))
        if template is None:
            template = self._keep(key, scene, self._template(scene, paragraphs, remarks))
        text, filled = template.fill(scene)
        return Text(facts.record.id, text, partial(template.trace, filled, facts), omitted)

    def _keep(self, key: Hashable, scene: Scene, template: Template) -> Template:
        if scene.asked:
            self._templates.keep(key, tuple(scene.asked))
            key = key, *scene.asked.items()
        self._templates.keep(key, template, len(scene.variants) + 1)
        return template

    def _template(self, scene: Scene, paragraphs: Paragraphs, remarks: Sequence[int]) -> Template:
        outlines, structure = self._make_outlines(scene, paragraphs), scene.facts.structure
        outlines = self._remarks.placed(remarks, outlines, structure) if self._remarks else outlines
        return Template(outlines, structure, self._stage, self._realizer.background.style.last_stop)

    def _make_outlines(self, scene: Scene, paragraphs: Paragraphs) -> list[Outline]:
        outlines: list[Outline] = []
        listed, named = set[int](), False
        topic, arrays = scene.facts.structure.topic, self._stage.arrays([scene])
        for number, groups in enumerate(paragraphs):
            # Once named, a record's topic stays in focus; an entity of the triples does not.
            named = named or any(hole.entity == RECORD for one in outlines for _, hole in one.pieces)
            ordered = in_order_of_naming(groups, scene.facts.structure, scene.variants)
            for symbols, instance in self._realize(arrays, ordered, RECORD if named else -1):
                nearest = self._realizer.nearest.text(instance) or None
                outline = make_outline(symbols, scene, self._stage, self._realizer.ids, nearest, number)
                if not listed.isdisjoint(outline.facts):
                    outline = outline._replace(facts=tuple(one for one in outline.facts if one not in listed))
                outlines.append(outline)
                listed.update(outline.facts)
        if topic >= 0 and topic not in listed:
            # Before a sentence about an item, the name would seem to be a part of the item's.
            first = [scene.facts.facts[one] for own in outlines[:1] for one in own.facts]
            joined = any(fact.subject == RECORD and not fact.member for fact in first)
            alone = with_heading(Outline((), "", (), None, 0), topic)._replace(end="." * bool(outlines))
            outlines[:joined] = [with_heading(outlines[0], topic) if joined else alone]
        return list(
            mark_repeats(
                with_also(outlines, scene.facts.structure, self._stage), self._stage.language.conjunction
            )
        )

    def _realize(
        self, arrays: Scenes, groups: Sequence[Sequence[int]], focus: int
    ) -> Iterator[tuple[list[int], int]]:
        """The symbols of each sentence, and its nearest instance."""
        realizer = self._realizer
        requests = np.array([(0, focus), *[(0, CARRY_ON)] * (len(groups) - 1)], np.int32)
        offsets = np.array([0, *accumulate(map(len, groups))], np.int64)
        members = np.array([at for group in groups for at in group], np.int32)
        with realizer.caches.borrow() as shapes:
            symbols, _ = say_groups(realizer.prose, shapes, arrays, requests, offsets, members)
        sentence: list[int] = []
        for symbol in symbols.tolist():
            if symbol >= 0 or (parts := unpacked(symbol))[0] != STOP:
                sentence.append(symbol)
            else:
                yield sentence, parts[1]
                sentence = []

"""A sentence as a flat template: what is left to do for each record, and the place of every value."""

import re
from functools import lru_cache
from itertools import accumulate
from unicodedata import category

from plansmith.corpus.facts.table import Structure
from plansmith.corpus.tokens import STOPS
from plansmith.realizer.microplanning.inputs import Scene, Stage
from plansmith.realizer.surface.agreement import Surroundings
from plansmith.realizer.surface.rendering import Hole, Outline
from plansmith.realizer.surface.spelling import BoundSlot
from plansmith.realizer.text import Sentence, Stated

Filled = tuple[str, list[str], list[str]]
"""A sentence; its parts, which are text and holes in turn; and at each hole, its words without article."""

_CURRENCY = re.compile(r"[A-Z]*.$")
_MARKS = frozenset("@./_")
_new = tuple.__new__
"""Makes a named tuple in half the time of its own constructor."""
_shared_surroundings = lru_cache(maxsize=1 << 12)(Surroundings)


def _capitalised(text: str) -> str:
    """But "iPhone" and "a@b.org" are values that a capital would change."""
    first = text.partition(" ")[0]
    if text[:1].islower() and first.islower() and _MARKS.isdisjoint(first[:-1]):
        return text[0].upper()[0] + text[1:]
    return text


class Template:
    """An outline whose holes are sorted by the work that they need. Threads may share it."""

    __slots__ = (
        "_agreeing",
        "_computed",
        "_firsts",
        "_named",
        "_parts",
        "_priced",
        "_surroundings",
        "_stage",
        "_stops",
        "outline",
    )

    def __init__(self, outline: Outline, structure: Structure, stage: Stage) -> None:
        self.outline, self._stage = outline, stage
        self._parts: list[str] = []
        self._named: list[tuple[int, int, bool]] = []
        self._computed: list[tuple[int, Hole, BoundSlot | None]] = []
        self._agreeing: list[int] = []
        self._surroundings: list[Surroundings] = []
        self._priced: list[int] = []
        """The holes after a currency's sign."""
        self._firsts: dict[int, int] = {}
        """The first hole that stands for each entity."""
        for before, hole in outline.pieces:
            self._parts += before, hole.words
            at = len(self._parts) - 1
            slot = stage.speller.bind(structure, *hole.slot) if hole.slot else None
            reworded = hole.fact >= 0 and stage.speller.rewords(structure.facts[hole.fact].type)
            if slot or reworded or hole.again:
                self._computed.append((at, hole, slot))
            elif not hole.words:
                self._named.append((at, hole.entity, hole.bare))
            resource = hole.entity in structure.roles and not (hole.words or slot)
            self._surroundings.append(
                _shared_surroundings(hole.agreeing, hole.echo, hole.owner, hole.fact >= 0, resource, at == 1)
            )
            if hole.agreeing or hole.owner or hole.echo:
                self._agreeing.append(at)
            if before and category(before[-1]) == "Sc":
                self._priced.append(at)
            for entity in slot.entities if slot else (hole.entity,):
                self._firsts.setdefault(entity, at)
        self._parts.append(outline.end)
        if " " in self._parts[0]:
            self._parts[0] = _capitalised(self._parts[0])
        elif not self._parts[0] and outline.pieces and self._is_pronoun(outline.pieces[0][1]):
            self._parts[1] = _capitalised(self._parts[1])
        # A name alone is a heading, and no sentence.
        self._stops = bool(outline.wordings) or outline.facts != (structure.topic,)

    def _is_pronoun(self, hole: Hole) -> bool:
        """Whether the first hole has fixed words that stand by themselves."""
        return bool(hole.words) and hole.fact < 0 and 1 not in self._agreeing and self._parts[2][:1] == " "

    def fill(self, scene: Scene) -> Filled:
        """Write the sentence with a record's values."""
        parts, cores, names = self._parts.copy(), self._parts.copy(), scene.names
        for at, entity, bare in self._named:
            forms = names[entity]
            parts[at], cores[at] = forms[bare], forms[1]
        for at, hole, slot in self._computed:
            forms = self._compute(hole, slot, scene)
            parts[at], cores[at] = forms[hole.bare], forms[1]
        agreement = self._stage.agreement
        for at in self._agreeing if agreement.ones.isdisjoint(parts) else range(1, len(parts), 2):
            around = self._surroundings[at // 2]
            whole = names[self.outline.pieces[at // 2][1].entity][0] if around.resource else ""
            if parts[at] in agreement.ones and parts[at + 1] == " " and at + 2 < len(parts):
                self._count_paraphrase(at, parts, cores)
            parts[at - 1], parts[at], parts[at + 1] = agreement.fit(
                around, parts[at - 1], parts[at], parts[at + 1], cores[at], whole
            )
        for at in self._priced:
            if parts[at][:1] == "-":
                parts[at - 1], parts[at] = _CURRENCY.sub(r"-\g<0>", parts[at - 1]), parts[at][1:]
        text = "".join(parts)
        if text[-1] not in STOPS and self._stops:
            text += "."
        return _capitalised(text) if text[0].islower() else text, parts, cores

    def _count_paraphrase(self, at: int, parts: list[str], cores: list[str]) -> None:
        """The words that a one counts may stand for another fact, and agree all the same: "1 person was"."""
        if not self._surroundings[at // 2 + 1].paraphrase:
            return
        words, rest = parts[at + 2], parts[at + 3] if parts[at + 3][:1] == " " else ""
        around, one = self._surroundings[at // 2], parts[at]
        after = self._stage.agreement.fit(around, parts[at - 1], one, f" {words}{rest}", one, one)[2]
        parts[at + 2] = cores[at + 2] = " ".join(after.split(" ")[1 : words.count(" ") + 2])
        if rest:
            parts[at + 3] = after[len(parts[at + 2]) + 1 :]

    def _compute(self, hole: Hole, slot: BoundSlot | None, scene: Scene) -> tuple[str, str]:
        facts, speller = scene.facts, self._stage.speller
        if slot:
            return (speller.say(facts, slot),) * 2
        if hole.again:
            return self._stage.short_name(scene, hole.entity, hole.near)
        words = speller.own_words(facts.value(hole.fact), facts.facts[hole.fact].type) or hole.words
        return (words, words) if words else scene.names[hole.entity]

    def trace(self, text: str, parts: list[str], cores: list[str], scene: Scene) -> Sentence:
        """A filled sentence with the messages that it says, and where."""
        outline, ends, spans = self.outline, list(accumulate(map(len, parts))), {}
        for entity, at in self._firsts.items():
            start, end = ends[at] - len(cores[at]), ends[at]
            spans[entity] = start if start > ends[at - 1] else ends[at - 1], end
        stated = []
        for message, entities in scene.facts.messages(outline.facts):
            stated.append(_new(Stated, (message, tuple(map(spans.get, entities)))))
        return _new(
            Sentence,
            (text, tuple(stated), outline.nearest, outline.paragraph, outline.wordings, outline.fallbacks),
        )

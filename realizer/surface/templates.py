"""A sentence as a flat template: what is left to do for each record, and the place of every value."""

import re
from itertools import accumulate
from unicodedata import category

from plansmith.corpus.facts.table import Structure
from plansmith.corpus.tokens import STOPS
from plansmith.realizer.microplanning.inputs import Scene, Stage
from plansmith.realizer.surface.rendering import Hole, Outline
from plansmith.realizer.surface.spelling import BoundSlot
from plansmith.realizer.text import Sentence, Stated

Filled = tuple[str, list[str], list[str]]
"""A sentence; its parts, which are text and holes in turn; and at each hole, its words without article."""

_CURRENCY = re.compile(r"[A-Z]*.$")
_MARKS = frozenset("@./_")
_new = tuple.__new__
"""Makes a named tuple in half the time of its own constructor."""


class Template:
    """An outline whose holes are sorted by the work that they need. Threads may share it."""

    __slots__ = (
        "_agreeing",
        "_computed",
        "_firsts",
        "_named",
        "_parts",
        "_priced",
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
            if hole.agreeing or hole.owner or hole.echo:
                self._agreeing.append(at)
            if before and category(before[-1]) == "Sc":
                self._priced.append(at)
            for entity in slot.entities if slot else (hole.entity,):
                self._firsts.setdefault(entity, at)
        self._parts.append(outline.end)
        # A name alone is a heading, and no sentence.
        self._stops = bool(outline.wordings) or outline.facts != (structure.topic,)

    def fill(self, scene: Scene) -> Filled:
        """Write the sentence with a record's values."""
        parts, cores, names = self._parts.copy(), self._parts.copy(), scene.names
        for at, entity, bare in self._named:
            forms = names[entity]
            parts[at], cores[at] = forms[bare], forms[1]
        for at, hole, slot in self._computed:
            forms = self._compute(hole, slot, scene)
            parts[at], cores[at] = forms[hole.bare], forms[1]
        # Any hole that holds the number one changes the words round it.
        for at in self._agreeing if self._stage.ones.isdisjoint(parts) else range(1, len(parts), 2):
            self._agree(parts, at, cores[at], scene)
        for at in self._priced:
            if parts[at][:1] == "-":
                parts[at - 1], parts[at] = _CURRENCY.sub(r"-\g<0>", parts[at - 1]), parts[at][1:]
        text = "".join(parts)
        if text[-1] not in STOPS and self._stops:
            text += "."
        # "iPhone" and "a@b.org" are values that a capital would change.
        if (
            text[0].islower()
            and (first := text.partition(" ")[0]).islower()
            and _MARKS.isdisjoint(first[:-1])
        ):
            text = text[0].upper()[0] + text[1:]
        return text, parts, cores

    def _compute(self, hole: Hole, slot: BoundSlot | None, scene: Scene) -> tuple[str, str]:
        facts, speller = scene.facts, self._stage.speller
        if slot:
            return (speller.say(facts, slot),) * 2
        if hole.again:
            return self._stage.short_name(scene, hole.entity, hole.near)
        words = speller.own_words(facts.value(hole.fact), facts.facts[hole.fact].type) or hole.words
        return (words, words) if words else scene.names[hole.entity]

    def _agree(self, parts: list[str], at: int, core: str, scene: Scene) -> None:
        """Fit a hole's words and those on either side to each other."""
        stage, hole = self._stage, self.outline.pieces[at // 2][1]
        before, name, after = parts[at - 1 : at + 2]
        language, agreeing, echo = stage.language, hole.agreeing, hole.echo
        indefinite = agreeing.lower() in stage.indefinite
        if agreeing and hole.entity in scene.facts.structure.roles and not (hole.words or hole.slot):
            word = before.rstrip().rpartition(" ")[2]
            if (fitted := stage.fit_name(word, agreeing, name, echo)) is None:
                agreeing, fitted, after = "", scene.names[hole.entity][0], after.removeprefix(echo)
            name = fitted
        if name in stage.ones:
            opens = (at == 1 and not before) or before.endswith(f", {language.conjunction} ")
            before, after = language.before_one(before), stage.after_one(after, opens)
        elif echo and f" {core}".lower().endswith(echo.lower()):
            after = after.removeprefix(echo)
        if agreeing and (echo or hole.fact >= 0 or not indefinite or not language.names_many(name)):
            agreeing, name = stage.attach(agreeing, name)
            before += agreeing
        parts[at - 1 : at + 2] = before, name, language.possessive(name) + after if hole.owner else after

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

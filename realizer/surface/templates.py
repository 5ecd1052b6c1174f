"""A text as one flat template: what is left to do for each record, and the place of every value."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate
from unicodedata import category

from plansmith.corpus.facts.table import Facts, Structure
from plansmith.corpus.memo import shared
from plansmith.corpus.records import make
from plansmith.corpus.tokens import STOPS
from plansmith.realizer.microplanning.inputs import Stage
from plansmith.realizer.microplanning.scenes import Scene
from plansmith.realizer.surface.agreement import Surroundings
from plansmith.realizer.surface.holes import Hole
from plansmith.realizer.surface.rendering import Outline
from plansmith.realizer.surface.spelling import BoundSlot
from plansmith.realizer.text import Sentence, Stated, join_sentences

Filled = tuple[list[str], list[str], list[str]]
"""The sentences; their parts, text and holes in turn; and at each hole, its words without article."""

_CURRENCY = re.compile(r"[A-Z]*.$")
_MARKS = frozenset("@./_")
_shared_surroundings = lru_cache(maxsize=1 << 12)(Surroundings)


def _capitalised(text: str) -> str:
    """But "iPhone" and "a@b.org" are values that a capital would change."""
    first = text.partition(" ")[0]
    if text[:1].islower() and first.islower() and _MARKS.isdisjoint(first[:-1]):
        return text[0].upper()[0] + text[1:]
    return text


def _blank_repeats(texts: list[str]) -> None:
    """Two items that differ only in what goes unsaid share a sentence, unless it gives a number of each."""
    for at in range(len(texts) - 1, 0, -1):
        if texts[at] == texts[at - 1] and not any(map(str.isdigit, texts[at])):
            texts[at] = ""


class Template:
    """Outlines as one row of parts, whose holes are sorted by the work they need. Threads may share it."""

    __slots__ = (
        "_agreeing",
        "_computed",
        "_drops_stop",
        "_firsts",
        "_holes",
        "_may_repeat",
        "_named",
        "_outlines",
        "_paragraphs",
        "_parts",
        "_priced",
        "_sentences",
        "_stage",
    )

    def __init__(
        self, outlines: Sequence[Outline], structure: Structure, stage: Stage, last_stop: bool = True
    ) -> None:
        self._outlines, self._stage = outlines, stage
        self._parts: list[str] = []
        self._sentences: list[tuple[slice, str]] = []
        """The parts of each, and the stop that it gets if it ends in none."""
        self._holes: dict[int, tuple[int, Surroundings]] = {}
        """By their places, each with its entity."""
        self._named: list[tuple[int, int, int]] = []
        self._computed: list[tuple[int, Hole, BoundSlot | None]] = []
        self._agreeing: list[int] = []
        self._priced: list[int] = []
        """The holes after a currency's sign."""
        self._firsts = [self._add(outline, structure) for outline in outlines]
        self._may_repeat = bool(structure.links)
        self._drops_stop = bool(outlines) and not last_stop and outlines[-1].end[-1:] != "."
        paragraphs = [outline.paragraph for outline in outlines]
        self._paragraphs = paragraphs if self._may_repeat or len(set(paragraphs)) > 1 else None
        """None if a space is all that parts its sentences."""

    def _add(self, outline: Outline, structure: Structure) -> dict[int, int]:
        """Append a sentence. Returns the first hole that stands for each of its entities."""
        parts, speller, start = self._parts, self._stage.speller, len(self._parts)
        firsts: dict[int, int] = {}
        for before, hole in outline.pieces:
            parts += shared(before), hole.words
            at, opens = len(parts) - 1, len(parts) == start + 2
            slot = speller.bind(structure, *hole.slot) if hole.slot else None
            if slot or hole.again or (hole.fact >= 0 and speller.rewords(structure.facts[hole.fact].type)):
                self._computed.append((at, hole, slot))
            elif not hole.words:
                self._named.append(shared((at, hole.entity, int(hole.bare))))
            resource = hole.entity in structure.roles and not (hole.words or slot)
            around = _shared_surroundings(
                hole.agreeing, hole.echo, hole.owner, hole.fact >= 0, resource, opens
            )
            self._holes[at] = shared((hole.entity, around))
            if hole.agreeing or hole.owner or hole.echo:
                self._agreeing.append(at)
            if before and category(before[-1]) == "Sc":
                self._priced.append(at)
            for entity in slot.entities if slot else (hole.entity,):
                firsts.setdefault(entity, at)
        parts.append(outline.end)
        if " " in parts[start]:
            parts[start] = _capitalised(parts[start])
        elif not parts[start] and outline.pieces and self._is_pronoun(outline.pieces[0][1], start + 1):
            parts[start + 1] = _capitalised(parts[start + 1])
        # A name alone is a heading, and no sentence.
        stops = bool(outline.wordings) or outline.facts != (structure.topic,)
        self._sentences.append((slice(start, len(parts)), "." * stops))
        return firsts

    def _is_pronoun(self, hole: Hole, at: int) -> bool:
        """Whether a hole has fixed words that stand by themselves."""
        alone = at not in self._agreeing and self._parts[at + 1][:1] == " "
        return bool(hole.words) and hole.fact < 0 and alone

    def fill(self, scene: Scene) -> tuple[str, Filled]:
        """Write the text with a record's values."""
        parts, cores, names = self._parts.copy(), self._parts.copy(), scene.names
        for at, entity, bare in self._named:
            forms = names[entity]
            parts[at], cores[at] = forms[bare], forms[1]
        for at, hole, slot in self._computed:
            forms = self._compute(hole, slot, scene)
            parts[at], cores[at] = forms[hole.bare], forms[1]
        agreement = self._stage.agreement
        agreeing = self._agreeing
        if counts := not agreement.ones.isdisjoint(parts):
            agreeing = sorted({*agreeing, *[at for at in self._holes if parts[at] in agreement.ones]})
        for at in agreeing:
            entity, around = self._holes[at]
            whole = names[entity][0] if around.resource else ""
            if counts and parts[at] in agreement.ones and parts[at + 1] == " " and at + 2 in self._holes:
                self._count_paraphrase(at, parts, cores)
            parts[at - 1], parts[at], parts[at + 1] = agreement.fit[
                around, parts[at - 1], parts[at], parts[at + 1], cores[at], whole
            ]
        for at in self._priced:
            if parts[at][:1] == "-":
                parts[at - 1], parts[at] = _CURRENCY.sub(r"-\g<0>", parts[at - 1]), parts[at][1:]
        texts = []
        for own, stop in self._sentences:
            text = "".join(parts[own])
            if text[-1] not in STOPS:
                text += stop
            texts.append(_capitalised(text) if text[0].islower() else text)
        if self._may_repeat:
            _blank_repeats(texts)
        if self._drops_stop:
            last = max(at for at, text in enumerate(texts) if text)
            texts[last] = texts[last].removesuffix(".")
        text = join_sentences(texts, self._paragraphs) if self._paragraphs else " ".join(texts)
        return text, (texts, parts, cores)

    def _count_paraphrase(self, at: int, parts: list[str], cores: list[str]) -> None:
        """The words that a one counts may stand for another fact, and agree all the same: "1 person was"."""
        if not self._holes[at + 2][1].paraphrase:
            return
        words, rest = parts[at + 2], parts[at + 3] if parts[at + 3][:1] == " " else ""
        around, one = self._holes[at][1], parts[at]
        after = self._stage.agreement.fit[around, parts[at - 1], one, f" {words}{rest}", one, one][2]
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

    def trace(self, filled: Filled, facts: Facts) -> tuple[Sentence, ...]:
        """The filled sentences, with the messages that each says and where. A blank one's go to the last."""
        texts, parts, cores = filled
        ends = [0, *accumulate(map(len, parts))]
        sentences: list[Sentence] = []
        for number, (_, _, said, nearest, paragraph, wordings, fallbacks) in enumerate(self._outlines):
            origin, spans = ends[self._sentences[number][0].start], {}
            for entity, at in self._firsts[number].items():
                start, end = ends[at + 1] - len(cores[at]), ends[at + 1]
                spans[entity] = (start if start > ends[at] else ends[at]) - origin, end - origin
            stated = []
            for message, entities in facts.messages(said):
                stated.append(make(Stated, (message, tuple(map(spans.get, entities)))))
            if (text := texts[number]) or not sentences:
                sentences.append(
                    make(Sentence, (text, tuple(stated), nearest, paragraph, wordings, fallbacks))
                )
            else:
                sentences[-1] = sentences[-1]._replace(messages=(*sentences[-1].messages, *stated))
        return tuple(sentences)

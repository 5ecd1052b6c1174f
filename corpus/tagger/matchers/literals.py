"""Finds the places where a text spells out the values of its record."""

from bisect import bisect_right
from collections.abc import Iterator
from datetime import date
from itertools import pairwise

from plansmith.corpus.tagger.draft import Draft, Match, Mentionable
from plansmith.corpus.tagger.matchers.names import Name
from plansmith.corpus.tagger.matchers.quantities import amount, match_date, match_number, number_words
from plansmith.corpus.tagger.matchers.spelling import Spellings
from plansmith.corpus.tokens import fold
from plansmith.corpus.values import Number, Style, read_date, read_number, truth

_Named = tuple[Name, tuple[int, ...]]


class Literals:
    """Matches the texts of one record after another, and keeps what it has prepared for each value."""

    def __init__(self, spellings: Spellings) -> None:
        self._spellings = spellings
        self._language = spellings.language
        self._values: dict[str, Name | Number | date] = {}
        self._facts: Mentionable | None = None
        self._names: dict[str, list[_Named]] = {}
        self._numbers: dict[str, list[tuple[int, Number]]] = {}
        self._words: dict[str, list[tuple[int, Style]]] = {}
        self._dates: list[tuple[int, date]] = []

    def _read(self, spelt: str) -> Name | Number | date:
        if spelt not in self._values:
            self._values[spelt] = read_number(spelt) or read_date(spelt) or Name(spelt, self._spellings)
        return self._values[spelt]

    def _prepare(self, facts: Mentionable) -> None:
        self._facts, self._names, self._numbers, self._words, self._dates = facts, {}, {}, {}, []
        named: dict[Name, tuple[int, ...]] = {}
        for entity, spelt in enumerate(facts.spelt):
            # A code such as 1 or Y may be written as it stands; "yes" and "no" are ordinary words.
            answer = isinstance(facts.senses[entity], bool) and truth(spelt) is not None
            value = self._read(spelt) if spelt and not answer else None
            if isinstance(value, Name):
                named[value] = (*named.get(value, ()), entity)
            elif isinstance(value, Number):
                self._numbers.setdefault(amount(value), []).append((entity, value))
                for key, style in number_words(value, self._language):
                    self._words.setdefault(key, []).append((entity, style))
            elif value is not None:
                self._dates.append((entity, value))
        for pair in named.items():
            for key in pair[0].forms:
                self._names.setdefault(key, []).append(pair)

    def find(self, draft: Draft) -> list[Match]:
        """The best matches that do not overlap, from left to right."""
        if draft.facts is not self._facts:
            self._prepare(draft.facts)
        found = []
        names = self._names
        reached: dict[Name, int] = {}
        for at in draft.find(names):
            for name, entities in names[draft.keys[at]]:
                if at >= reached.get(name, 0) and (match := name.match(draft, at, entities)):
                    found.append(match)
                    if match.cover == 1:
                        reached[name] = match.end
        if self._numbers or self._dates:
            found += self._quantities(draft)
        if len(draft.paragraphs) > 1:
            found = [m for m in found if draft.paragraphs[bisect_right(draft.paragraphs, m.start)] >= m.end]
        if any(a.end > b.start for a, b in pairwise(found)):
            found = _choose(found, len(draft.keys))
        return [m for m in found if not m.kind or m.end - m.start > 1 or self._is_short_name(draft, m, found)]

    def _is_short_name(self, draft: Draft, match: Match, found: list[Match]) -> bool:
        """Whether one word of a name stands for it: not "Indian" for "Indian rupee" if India is missing."""
        key = draft.keys[match.start]
        named = {entity for other in found for entity in other.entities}
        for entity, spelt in enumerate(draft.facts.spelt):
            if entity not in named and " " not in spelt and self._language.related(key, fold(spelt)):
                return False
        whole = next((m for m in found if not m.kind and m.entities == match.entities), match)
        # "English" for "English language" is a name in itself; "Aarhus" before "Aarhus Airport" is not.
        return whole.start <= match.start or draft.tokens[whole.end - 1].islower()

    def _quantities(self, draft: Draft) -> Iterator[Match]:
        for at in sorted({*draft.figures, *draft.find(self._words)}):
            if (key := draft.keys[at])[-1:].isdigit():
                yield from match_number(draft, at, self._numbers, self._language)
                for entity, day in self._dates:
                    if str(day.year) in key and (match := match_date(draft, at, day, entity, self._language)):
                        yield match
            else:
                for entity, style in self._words[key]:
                    yield Match(at, at + 1, (entity,), 0.9, style)


def _choose(found: list[Match], length: int) -> list[Match]:
    """Let the longer and fuller of overlapping matches win; equal ones share their tokens."""
    owner: list[Match | None] = [None] * length
    chosen: dict[int, Match] = {}

    def take(match: Match) -> None:
        owner[match.start : match.end] = [match] * (match.end - match.start)
        chosen[match.start] = match

    losers = []
    for match in sorted(found, key=lambda m: ((m.start - m.end) * (0.5 + m.cover), m.start)):
        rival = chosen.get(match.start)
        if not any(owner[match.start : match.end]):
            take(match)
        elif rival and (rival.end, rival.cover) == (match.end, match.cover):
            take(rival._replace(entities=tuple(dict.fromkeys(rival.entities + match.entities))))
        else:
            losers.append(match)
    # "Albany, Oregon" is two mentions if Oregon is an entity that is mentioned nowhere else.
    mentioned = {entity for match in chosen.values() for entity in match.entities}
    for match in losers:
        rivals = {rival for rival in owner[match.start : match.end] if rival}
        if len(rivals) != 1 or match.kind or mentioned.issuperset(match.entities):
            continue
        rival = rivals.pop()
        if rival.core and (rival.core[1] <= match.start or match.end <= rival.core[0]):
            del chosen[rival.start]
            owner[rival.start : rival.end] = [None] * (rival.end - rival.start)
            take(rival._replace(start=rival.core[0], end=rival.core[1], core=None))
        elif rival.kind and (rival.start, rival.end) == (match.start, match.end):
            pass
        else:
            continue
        take(match)
        mentioned.update(match.entities)
    return sorted(chosen.values(), key=lambda match: match.start)

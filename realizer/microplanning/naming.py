"""The names of a record's entities beside each other: each as short as it can be and still fit no other."""

from collections.abc import Sequence
from functools import lru_cache
from operator import itemgetter

from plansmith.corpus.facts.table import RECORD, Facts, Structure
from plansmith.corpus.languages import LANGUAGES
from plansmith.corpus.memo import Recurring, shared
from plansmith.realizer.style.house_style import PERSON, HouseStyle, Position
from plansmith.realizer.style.short_names import group_of, split_qualifier

Names = list[tuple[str, str]]
"""Each entity with its article and without."""
_BARE = itemgetter(1)


class Namer:
    """Threads may share it."""

    def __init__(self, style: HouseStyle) -> None:
        self._style, self._language = style, LANGUAGES[style.language]
        self.by_class = lru_cache(maxsize=1 << 14)(style.by_class)
        self._short_names = Recurring(style.short_names)
        self._relations = frozenset(style.relations)
        self.signs = lru_cache(maxsize=1 << 14)(lambda roles: shared(style.role_signs(roles)))

    def tell_apart(self, facts: Facts, triples: Sequence[tuple[int, int]], names: Names) -> None:
        """Fit the resources' names to each other. `triples` are the two ends of those that are said."""
        whole = names[:]
        for ends in triples:
            subject, thing = whole[ends[0]][1], whole[ends[1]][1]
            if subject in thing or thing in subject or (", " in thing and ", " in subject):
                short = self._linked_names(subject, thing, ends[1] in facts.structure.about)
                for entity, core in zip(ends, short, strict=True):
                    if core != whole[entity][1]:
                        names[entity] = whole[entity][0].removesuffix(whole[entity][1]) + core, core
        if len(set(map(_BARE, names))) < len(names):
            # Two resources that have come to one name each keep all of their own.
            bare = [names[entity][1] for entity in facts.structure.roles]
            for entity in facts.structure.roles:
                if bare.count(names[entity][1]) > 1:
                    names[entity] = (facts.text(entity),) * 2

    def _linked_names(self, subject: str, thing: str, spoken_of: bool) -> tuple[str, str]:
        """The names of a triple's two ends, of which one need not say the other: "Abilene is in Texas"."""
        core, own = split_qualifier(subject, self._language)
        if own == thing:
            return core, thing
        core, qualifier = split_qualifier(thing, self._language)
        if qualifier and qualifier in (subject, own):
            return subject, core
        return subject, thing if spoken_of else group_of(thing, subject, self._language)

    def _by_relation(self, structure: Structure, entity: int) -> tuple[str, ...]:
        """Such as "the country", for the one entity that the record gives as a country."""
        for kind, slot in structure.roles[entity]:
            alike = (fact.object == entity for fact in structure.facts if fact.type == kind)
            if slot == "object" and kind in self._relations and all(alike):
                return (f"{self._language.article} {kind}",)
        return ()

    def short_name(self, facts: Facts, names: Names, gender: str, entity: int, near: bool) -> tuple[str, str]:
        """How an entity is named a second time, with its article and without. It fits no other entity.

        `near` is whether it was the last to be named: other names may be those of countries too.
        """
        structure, (name, bare) = facts.structure, names[entity]
        shorts: tuple[str, ...] = ()
        if entity in structure.roles:
            shorts = self._short_names[bare, None, gender]
            if not shorts and gender != PERSON:
                shorts = self._by_relation(structure, entity) if near else ()
                shorts += self.by_class(structure, entity)
        elif (number := structure.topic if entity == RECORD else structure.links.get(entity, -1)) >= 0:
            shorts = self._short_names[bare, Position(structure.facts[number].type, "value"), gender]
        if shorts:
            others = " \n ".join(map(_BARE, names[:entity] + names[entity + 1 :]))
            others = f" {others.lower().replace(',', ' ')} "
            for short in shorts:
                if f" {short.lower().removeprefix(f'{self._language.article} ')} " not in others:
                    return (name.removesuffix(bare) * bare.startswith(f"{short},") + short), short
        return name, bare

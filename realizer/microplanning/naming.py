"""The names of a record's entities beside each other: each as short as it can be and still fit no other."""

from collections.abc import Sequence
from functools import lru_cache

from plansmith.corpus.facts.table import RECORD, Facts
from plansmith.corpus.facts.typed import Typed
from plansmith.corpus.languages import LANGUAGES
from plansmith.corpus.memo import REMEMBERED_VALUES
from plansmith.realizer.style.house_style import PERSON, HouseStyle, Position
from plansmith.realizer.style.short_names import group_of, split_qualifier
from plansmith.realizer.surface.spelling import Speller

Roles = tuple[tuple[str, str], ...]
Names = list[tuple[str, str]]
"""Each entity with its article and without."""


class Namer:
    """Threads may share it."""

    def __init__(self, style: HouseStyle, speller: Speller) -> None:
        self._style, self._speller, self._language = style, speller, LANGUAGES[style.language]
        self._short_names = lru_cache(REMEMBERED_VALUES)(style.short_names)
        self._resource = lru_cache(REMEMBERED_VALUES)(self._name_resource)
        self._place = lru_cache(maxsize=1 << 14)(lambda roles: (Position(*roles[0]), style.role_signs(roles)))

    def _name_resource(self, value: Typed, roles: Roles) -> tuple[tuple[str, str], str]:
        position, signs = self._place(roles)
        return self._speller.name(value, position), self._style.entity_gender(value.text, signs)

    def name_resources(
        self,
        facts: Facts,
        resources: Sequence[tuple[int, Roles]],
        triples: Sequence[tuple[int, int]],
        names: Names,
        genders: list[str],
    ) -> None:
        """Put in the name and the gender of each resource. `triples` are the two ends of those said."""
        values = facts.values
        for entity, roles in resources:
            names[entity], genders[entity] = self._resource(values[entity], roles)
        whole = names[:]
        for ends in triples:
            subject, thing = whole[ends[0]][1], whole[ends[1]][1]
            if subject in thing or thing in subject:
                short = self._linked_names(subject, thing, ends[1] in facts.structure.about)
                for entity, core in zip(ends, short, strict=True):
                    if core != whole[entity][1]:
                        names[entity] = whole[entity][0].removesuffix(whole[entity][1]) + core, core
        bare = [names[entity][1] for entity, _ in resources]
        if len(set(bare)) < len(bare):
            # Two entities have come to one name, so each keeps all of its own.
            for entity, _ in resources:
                if bare.count(names[entity][1]) > 1 and (value := values[entity]):
                    names[entity] = value.text, value.text

    def _linked_names(self, subject: str, thing: str, spoken_of: bool) -> tuple[str, str]:
        """The names of a triple's two ends, of which one need not say the other: "Abilene is in Texas"."""
        core, qualifier = split_qualifier(subject, self._language)
        if qualifier == thing:
            return core, thing
        core, qualifier = split_qualifier(thing, self._language)
        if qualifier == subject:
            return subject, core
        return subject, thing if spoken_of else group_of(thing, subject, self._language)

    def _by_relation(self, facts: Facts, entity: int) -> str:
        """Such as "the country", for the one entity that the record gives as a country."""
        for kind, slot in facts.structure.roles[entity]:
            alike = (fact.object for fact in facts.facts if fact.type == kind)
            if slot == "object" and kind in self._style.relations and set(alike) == {entity}:
                return f"{self._language.article} {kind}"
        return ""

    def short_name(self, facts: Facts, names: Names, gender: str, entity: int, near: bool) -> tuple[str, str]:
        """How an entity is named a second time, with its article and without. It fits no other entity.

        `near` is whether it was the last to be named: other names may be those of countries too.
        """
        structure, (name, bare) = facts.structure, names[entity]
        number = structure.topic if entity == RECORD else structure.links.get(entity, -1)
        position = Position(structure.facts[number].type, "value") if number >= 0 else None
        known = position or entity in structure.roles
        shorts = self._short_names(bare, position, gender) if known else ()
        if near and not shorts and entity in structure.roles and gender != PERSON:
            shorts = (self._by_relation(facts, entity),)
        for short in filter(None, shorts):
            word = f" {short.lower().removeprefix(f'{self._language.article} ')} "
            others = (other for at, (_, other) in enumerate(names) if at != entity)
            if not any(word in f" {other.lower().replace(',', ' ')} " for other in others):
                return (name.removesuffix(bare) * bare.startswith(f"{short},") + short), short
        return name, bare

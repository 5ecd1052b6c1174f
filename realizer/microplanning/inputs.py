"""A record as the realizer sees it: what decides its wording, apart from the names that fill it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from plansmith.corpus.languages import LANGUAGES
from plansmith.corpus.languages.labels import Form, Label
from plansmith.corpus.records import Graph, Message, Record, graph
from plansmith.corpus.values import plain
from plansmith.corpus.words import name_words, spaced
from plansmith.realizer.grammar.tagset import BOOLEANS, LIST, PATTERN_TAGS, signature, slots_of
from plansmith.realizer.microplanning.referring import (
    BINDING,
    HAS_COMMA,
    HAS_POSSESSIVE,
    HAS_PRONOUN,
    KIND,
    NAMELESS,
    VERB,
    Scenes,
)
from plansmith.realizer.realizer import Realizer
from plansmith.realizer.style.house_style import broad, role_of, shape_of

_role_of = lru_cache(maxsize=1 << 14)(role_of)

NO_NAME = "-"
"""Added to the gender of a topic that can be called nothing else than a pronoun."""


@dataclass(frozen=True, eq=False, slots=True)
class Variant:
    """All about a message that can change its wording. Equal messages get the same object."""

    signature: str
    tags: tuple[int, ...]
    list_tags: tuple[int, ...]
    label: Label
    slots: tuple[str, ...]
    """The names of an object's slots, in words; nothing for a field or a triple."""
    holds: bool | None
    """What a boolean says."""
    one: bool
    linked: bool


class Scene(NamedTuple):
    """One record."""

    entities: Graph
    variants: tuple[Variant, ...]
    genders: tuple[str, ...]
    commas: tuple[bool, ...]
    """Whether each entity's name holds a comma."""
    names: list[tuple[str, str]]
    """Each entity with its article and without."""


def _padded(*tags: int) -> tuple[int, ...]:
    return (*[tag for tag in tags if tag >= 0], -1, -1, -1)[:3]


class Stage:
    """Makes the scenes of records for one realizer. Threads may share it."""

    def __init__(self, realizer: Realizer) -> None:
        self._topic, self._tagset, self._naming = realizer.topic, realizer.tagset, realizer.naming
        self.language, self.words = LANGUAGES[realizer.language], realizer.words
        classes = list(zip(realizer.words, realizer.prose.classes.tolist(), strict=True))
        self.small = self.language.neutral | {word for word, kind in classes if kind}
        """The words that are surely no nouns."""
        self.verbs = frozenset(word for word, kind in classes if kind & VERB)
        self.binding = frozenset(word for word, kind in classes if kind & BINDING)
        self._variant = lru_cache(maxsize=1 << 14)(self._make_variant)
        self._name = lru_cache(maxsize=1 << 14, typed=True)(self._make_name)

    def _make_variant(self, name: str, value: str, shape: str, kind: str) -> Variant:
        message_type, slots = name.partition("\t")[0], slots_of(name)
        holds = BOOLEANS.get(value)
        label = self.language.label(message_type, holds, "object" if slots else shape)
        sign, unit = self._naming.units.get(role_of(message_type, "object" if kind else "value"), ("", ""))
        if broad(shape) == "number" and label.form != Form.COUNT and not label.unit:
            label = label._replace(
                sign=sign, unit="" if unit.lower() in label.plural.lower().split() else unit
            )
        own_list = self._tagset.classes.get(name, {}).get(LIST, -1)
        listed = _padded(own_list, PATTERN_TAGS[Form.VERB if label.form == Form.VERB else Form.NOUNS])
        if holds is not None or (slots and own_list < 0):
            listed = _padded()
        return Variant(
            name,
            _padded(*self._tagset.tags(name, value, shape, kind), PATTERN_TAGS[label.form]),
            listed,
            label,
            tuple(spaced(name_words(slot)).lower() for slot in slots),
            holds,
            shape == "one",
            bool(kind),
        )

    def _make_name(
        self, value: str | int | float, role: str, linked: bool
    ) -> tuple[tuple[str, str], str, str]:
        text = plain(value, linked)
        shape = shape_of(text)
        return self._naming.write(value, text, shape, role, linked), text, shape

    def _field(self, message: Message, shape: str) -> Variant:
        name = signature(message)
        if name != message.type:
            return self._variant(name, "", "text", "")
        key = self._tagset.own_key(message)
        known = key in BOOLEANS or key in self._tagset.classes.get(name, ())
        if not known and key[1:] in self.language.nothings:
            shape = "nothing"
        return self._variant(name, key if known else "", shape, "")

    def scene(self, record: Record, entities: Graph | None = None) -> Scene:
        """Find the variant of each message, and the name and gender of each entity."""
        entities = entities or graph(record, self._topic)
        values, naming = entities.values, self._naming
        written: list[tuple[tuple[str, str], str, str]] = [(("", ""), "", "")] * len(values)
        roles: dict[int, list[str]] = {}
        predicates: dict[int, list[str]] = {}
        for (kind, slots, linked), arguments in zip(record.messages, entities.arguments, strict=True):
            if linked:
                predicates.setdefault(arguments[0], []).append(kind)
            for (slot, value), entity in zip(slots, arguments[-len(slots) :], strict=True):
                role = _role_of(kind, slot)
                if entity not in roles:
                    written[entity] = self._name(value, role, linked)
                if linked:
                    roles.setdefault(entity, []).append(role)
        names = [name for name, _, _ in written]
        genders = [""] * len(values)
        for entity, own in roles.items():
            genders[entity] = naming.entity_gender(written[entity][1], own)
        if roles and len({names[entity][1] for entity in roles}) < len(roles):
            # Two entities have come to one name, so each keeps all of its own.
            bare = [names[entity][1] for entity in roles]
            for entity in roles:
                if bare.count(names[entity][1]) > 1:
                    names[entity] = written[entity][1], written[entity][1]
        if len(roles) < len(values) - 1 or values[0] is not None:
            genders[0] = naming.topic_gender(record)
            if values[0] is None:
                pronoun = self.language.pronoun_forms.get(genders[0], ("",))[0]
                names[0] = (naming.description or pronoun or self.language.nameless,) * 2
                genders[0] += NO_NAME * (not naming.description)
        kinds = {entity: self._tagset.kind(str(values[entity]), own) for entity, own in predicates.items()}
        variants = [
            self._variant(message.type + "\t>", "", written[arguments[1]][2], kinds[arguments[0]])
            if message.linked
            else self._field(message, written[arguments[-1]][2])
            for message, arguments in zip(record.messages, entities.arguments, strict=True)
        ]
        return Scene(
            entities, tuple(variants), tuple(genders), tuple([", " in name for name, _ in names]), names
        )

    def pronouns(self, gender: str) -> tuple[str, str]:
        """The subject and possessive pronouns of a gender in a scene; empty where there is none."""
        return self.language.pronoun_forms.get(gender.removesuffix(NO_NAME), ("", ""))

    def arrays(self, scenes: Sequence[Scene]) -> Scenes:
        """Scenes as the kernels take them."""
        rows, known = [], []
        for entities, variants, genders, commas, _ in scenes:
            kinds: dict[str, int] = {}
            for variant, arguments in zip(variants, entities.arguments, strict=True):
                kind = kinds.setdefault(variant.signature, len(kinds))
                rows.append((*variant.tags, *(*arguments, 0)[:2], *variant.list_tags, kind))
            for gender, comma in zip(genders, commas, strict=True):
                subject, possessive = self.pronouns(gender)
                known.append(
                    HAS_PRONOUN * bool(subject)
                    | HAS_POSSESSIVE * bool(possessive)
                    | HAS_COMMA * comma
                    | NAMELESS * gender.endswith(NO_NAME)
                )
        sizes = [(0, 0), *[(len(scene.variants), len(scene.genders)) for scene in scenes]]
        starts = list(accumulate(sizes, lambda a, b: (a[0] + b[0], a[1] + b[1])))
        return Scenes(
            np.array(rows, np.int32).reshape(-1, KIND + 1),
            np.array(known, np.int32),
            np.array(starts, np.int32),
        )

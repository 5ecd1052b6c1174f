"""Count how the writers of a corpus mention each entity."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Container
from typing import NamedTuple

from plansmith.corpus.annotations import Kind, Mention, TaggedRecord, TaggedSentence
from plansmith.corpus.languages import LANGUAGES
from plansmith.corpus.records import Graph, Record, Value
from plansmith.corpus.values import plain
from plansmith.realizer.style.house_style import PERSON, PLURAL, WHOLE, broad, role_of, shape_of

_UNIT = re.compile(r"\s?([^\s\d,.;:!?()-][^\s,.;:!?()]*)")


class Referent(NamedTuple):
    """A value in the first role that its record gives it."""

    value: Value
    text: str
    role: str
    linked: bool


def mention_text(sentence: TaggedSentence, mention: Mention) -> str:
    """A mention as it was written."""
    last = mention.end - 1
    return sentence.text[sentence.starts[mention.start] : sentence.starts[last] + len(sentence.tokens[last])]


def owns_article(sentence: TaggedSentence, mention: Mention, ends_name: Container[str]) -> bool:
    """Whether an article before a mention would be the name's, not that of a noun after it."""
    after = sentence.tokens[mention.end].lower() if mention.end < len(sentence.tokens) else "."
    return after in ends_name or not (after[0].isalnum() or after == "-")


def entity_roles(record: Record, entities: Graph) -> list[list[str]]:
    """For each entity, the slots that it fills."""
    roles: list[list[str]] = [[] for _ in entities.values]
    for message, arguments in zip(record.messages, entities.arguments, strict=True):
        for (slot, _), entity in zip(message.slots, arguments[-len(message.slots) :], strict=True):
            roles[entity].append(role_of(message.type, slot))
    return roles


class Tally:
    """The votes from which `habits` learns."""

    def __init__(self, language: str, verbs: frozenset[str], ends_name: Container[str]) -> None:
        self._language = LANGUAGES[language]
        self._ends_name = ends_name
        singulars = {verb: self._language.singular_verb(verb, verbs) for verb in verbs}
        self._is_plural = {
            verb: one != verb for verb, one in singulars.items() if self._language.plural_verb(one) != one
        }
        self.names: dict[Referent, Counter[str]] = defaultdict(Counter)
        self.articles: dict[Referent, Counter[bool]] = defaultdict(Counter)
        self.numbers: dict[str, Counter[tuple[Value, str, str]]] = defaultdict(Counter)
        """A key of `HouseStyle.styles` -> each value with its spelling and its style."""
        self.signs: dict[str, Counter[str]] = defaultdict(Counter)
        self.units: dict[str, Counter[str]] = defaultdict(Counter)
        self.things: dict[str, Counter[bool]] = defaultdict(Counter)
        self.plurals: dict[str, Counter[bool]] = defaultdict(Counter)
        self.roles: dict[str, set[str]] = defaultdict(set)
        self.descriptions = Counter[str]()
        self.topics: list[tuple[Record, Counter[str]]] = []
        """Each record, with the genders of the pronouns for its topic."""

    def add(self, tagged: TaggedRecord, entities: Graph) -> None:
        """Count the mentions in one record's texts."""
        record, roles = tagged.record, entity_roles(tagged.record, entities)
        linked = {
            e for m, ends in zip(record.messages, entities.arguments, strict=True) if m.linked for e in ends
        }
        known = [
            None if value is None else Referent(value, plain(value, at in linked), roles[at][0], at in linked)
            for at, value in enumerate(entities.values)
        ]
        shapes = [broad(shape_of(entity.text)) if entity else "" for entity in known]
        for entity, own in zip(known, roles, strict=True):
            if entity and entity.linked:
                self.roles[entity.text].update(own)
        self.topics.append((record, Counter()))
        for sentence in (sentence for text in tagged.texts for sentence in text):
            for mention in sentence.mentions:
                entity, text = known[mention.entity], mention_text(sentence, mention)
                if mention.kind in (Kind.PRONOUN, Kind.POSSESSIVE):
                    self._pronoun(text, mention, entity)
                elif mention.kind == Kind.DESCRIPTION and entity is None:
                    self.descriptions[text[0].lower() + text[1:]] += mention.start == 0
                elif mention.kind == Kind.LITERAL and entity and shapes[mention.entity] == "text":
                    self._name(text, sentence, mention, entity)
                elif mention.kind == Kind.LITERAL and entity:
                    self._number(text, sentence, mention, entity, shapes[mention.entity])

    def _number(
        self, text: str, sentence: TaggedSentence, mention: Mention, entity: Referent, shape: str
    ) -> None:
        if shape == "number":
            start = sentence.starts[mention.start]
            sign, unit = sentence.text[start - 1 : start], _UNIT.match(sentence.text, start + len(text))
            self.signs[entity.role][sign if sign and unicodedata.category(sign) == "Sc" else ""] += 1
            self.units[entity.role][unit[1] if unit and unit[1] not in self._ends_name else ""] += 1
        for role in (entity.role, ""):
            self.numbers[f"{role}\t{shape}"][entity.value, text, mention.style] += 1
        if shape != "date" and "." not in entity.text:
            unpadded = re.sub(r"^(number\|.?\|.?)\|\d+", r"\1|", mention.style)
            for style in dict.fromkeys((mention.style, unpadded)):
                self.numbers[f"{entity.role}\t{shape}{WHOLE}"][entity.value, text, style] += 1

    def _pronoun(self, text: str, mention: Mention, entity: Referent | None) -> None:
        gender = self._language.pronouns.get(text.lower(), (PLURAL,))[0]
        if gender != PLURAL and entity and entity.linked:
            self.things[entity.text][gender == "n"] += 1
        elif gender != PLURAL and mention.entity == 0:
            self.topics[-1][1].update(
                [gender] * (self._language.natural_gender or mention.kind == Kind.PRONOUN)
            )

    def _name(self, text: str, sentence: TaggedSentence, mention: Mention, entity: Referent) -> None:
        language, tokens = self._language, sentence.tokens
        # At the start of a sentence, a capital shows nothing unless the name has others.
        if mention.start or (text[:1] == entity.text[:1] and not entity.text[1:].islower()):
            self.names[entity][text] += 1
        if language.article and owns_article(sentence, mention, self._ends_name):
            before = tokens[mention.start - 1].lower() if mention.start else ""
            if before == language.article or before not in self._language.articles:
                self.articles[entity][before == language.article] += 1
        if entity.linked and (
            after := [word for word in tokens[mention.end : mention.end + 2] if word != ","]
        ):
            if (
                mention.start < 2
                and after[0] in self._is_plural
                and text.endswith("s") == entity.text.endswith("s")
            ):
                self.plurals[entity.text][self._is_plural[after[0]]] += 1
            if language.after(after[0], False, "n") != language.after(after[0], False, PERSON):
                self.things[entity.text][after[0] == language.relative] += 1

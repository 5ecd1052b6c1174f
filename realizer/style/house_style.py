"""How an entity or a value is written: its spelling, its article, and the pronoun that is safe for it."""

import re
from dataclasses import dataclass, field
from itertools import chain
from typing import NamedTuple

from plansmith.corpus.facts.table import RECORD, Facts
from plansmith.corpus.facts.typed import Sort, Typed
from plansmith.corpus.languages import LANGUAGES
from plansmith.corpus.values import plain, spell

DISAMBIGUATOR = re.compile(r"_\([^()]*\)$")
"""What tells identifiers of the same name apart: `Ballistic_(comicsCharacter)`."""
WHOLE = "!"
"""Ends the key of the styles for numbers with no decimals, which writers may leave unpadded."""
PLURAL = "pl"
PERSON = "person"
"""The gender of an entity that is no thing, but whose record does not say "he" or "she"."""


def role_of(kind: str, slot: str) -> str:
    """The key of a slot in the tables below."""
    return f"{kind}\t{slot}"


class UsualUnit(NamedTuple):
    """The sign that writers always put before a type's numbers, and the word that they put after."""

    sign: str
    word: str
    when: str = ""
    """What the record must be like for them to be right."""


@dataclass
class HouseStyle:
    """The habits of a corpus's writers. No habit changes what a value says."""

    language: str
    names: dict[str, str] = field(default_factory=dict)
    """An entity of the triples -> its usual name, made of the identifier's own words."""
    spellings: dict[str, str] = field(default_factory=dict)
    """A field's value -> its usual letter case."""
    articles: dict[str, bool] = field(default_factory=dict)
    """Whether the article comes with a name; else with its `_last` or `first_` word; else in its role."""
    styles: dict[str, list[str]] = field(default_factory=dict)
    """A role and a sort of value -> its styles, the usual one first. The role "" serves all others."""
    units: dict[str, UsualUnit] = field(default_factory=dict)
    """By type, for when it is said by its name."""
    lower: list[str] = field(default_factory=list)
    """The roles whose entities are common nouns."""
    drop_disambiguators: bool = False
    things: dict[str, bool] = field(default_factory=dict)
    """Whether an entity of the triples, or failing that one in a role, is an "it"."""
    plurals: dict[str, bool] = field(default_factory=dict)
    """Whether an entity of the triples, or failing that one in a role, takes a plural verb."""
    description: str = ""
    """What writers call a record that has no name: "the patient"."""
    gender: str = ""
    """The gender of every record's topic, where it needs no guess."""
    gender_field: str = ""
    """The field whose value states the gender of the topic."""

    def write(self, typed: Typed, role: str, resource: bool) -> tuple[str, str]:
        """A value with its article and without."""
        value, text, kind = typed.raw, typed.text, typed.sort
        if kind not in (Sort.TEXT, Sort.BOOLEAN):
            keys = (f"{role}\t{kind}{WHOLE * ('.' not in text)}", f"{role}\t{kind}", f"\t{kind}")
            for style in chain.from_iterable(self.styles.get(key, ()) for key in keys):
                if spelt := spell(value, style, self.language) if style else text:
                    return spelt, spelt
            return text, text
        if not resource:
            holds = typed.answer
            name = (
                self.spellings.get(text, text) if holds is None else LANGUAGES[self.language].booleans[holds]
            )
        elif (name := self.names.get(text, "")) == "":
            name = text
            if self.drop_disambiguators and text[-1:] == ")":
                name = plain(DISAMBIGUATOR.sub("", str(value)), True) or text
            # "The language of Italy is Italian", not "Italian language".
            start, _, last = name.rpartition(" ")
            if start and last.islower() and role.lower().endswith(f"{last}\tobject"):
                name = start
            if role in self.lower and name[1:].islower():
                name = name.lower()
        return (self._with_article(text, name, role) if self.articles else name), name

    def _with_article(self, text: str, name: str, role: str) -> str:
        articles = self.articles
        takes = articles.get(text)
        if takes is None and " " in name:
            takes = articles.get("_" + name.rpartition(" ")[2])
            if takes is None:
                takes = articles.get(name.partition(" ")[0] + "_", articles.get(role))
        elif takes is None and name.islower():
            takes = articles.get(role)
        language = LANGUAGES[self.language]
        return f"{language.article} {name}" if takes and language.agree(language.article, name) else name

    def entity_gender(self, text: str, roles: list[str]) -> str:
        """The gender of an entity of the triples: "n" if it is surely a thing, PERSON, PLURAL or nothing."""
        plural = self.plurals.get(text)
        if plural or (plural is None and text.endswith("s") and any(map(self.plurals.get, roles))):
            return PLURAL
        thing = self.things.get(text)
        if thing is None:
            votes = set(map(self.things.get, roles))
            votes.discard(None)
            if not votes and LANGUAGES[self.language].names_thing(text):
                return "n"
            thing = votes.pop() if len(votes) == 1 else None
        return "" if thing is None else "n" if thing else PERSON

    def topic_gender(self, facts: Facts) -> str:
        """The gender of what a record's fields are about, or nothing if that would be a guess."""
        if self.gender_field:
            for number in facts.structure.about.get(RECORD, ()):
                if facts.facts[number].type == self.gender_field:
                    return LANGUAGES[self.language].genders.get(facts.value(number).text.lower(), PERSON)
        return self.gender

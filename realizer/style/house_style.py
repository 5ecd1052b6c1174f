"""How an entity or a value is written: its spelling, its article, and the pronoun that is safe for it."""

import re
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple

from plansmith.corpus.facts.table import RECORD, Facts, Structure
from plansmith.corpus.facts.typed import Sort, Typed
from plansmith.corpus.languages import LANGUAGES, Language
from plansmith.corpus.languages.labels import Form
from plansmith.corpus.values import Count, DateLayout, Digits, Style, UnitPlace, plain, spell
from plansmith.realizer.style.short_names import Shortening, head_noun, shorten

DISAMBIGUATOR = re.compile(r"_\([^()]*\)$")
"""What tells identifiers of the same name apart: `Ballistic_(comicsCharacter)`."""
_IDLE_ZERO = re.compile(r"-?[0-9]{2,}\.0(?![0-9])")
"""As a float is printed. A smaller number, such as 2.0, may well be a version or a grade."""
_STRAY_SPACE, _UNSPACED = re.compile(" +,"), re.compile("(?<=[a-z]{3}),(?=[A-Za-z]{3})")
_WORD = re.compile(r"\w+")
_JOINED = re.compile(r"[a-z]{3,}(?:[A-Z][a-z]{2,})+")
"""A unit that is an identifier, and no symbol such as kWh."""
_GROUPED = 10_000
"""The least amount whose digits are grouped, where no writer has shown how to spell its type's."""
_QUANTITIES = frozenset(Sort) - {Sort.TEXT, Sort.BOOLEAN}
PLURAL = "pl"
PERSON = "person"
"""The gender of an entity that is no thing, but whose record does not say "he" or "she"."""


class Position(NamedTuple):
    """A slot of a type: the "value" of a field, or the "subject" or "object" of a triple."""

    type: str
    slot: str


@dataclass
class PositionHabits:
    """How writers treat the values in one position. None is for what they do not agree on."""

    styles: dict[Sort, list[Style | None]] = field(default_factory=dict)
    """The usual one first. None is the value as it stands."""
    whole_styles: dict[Sort, list[Style | None]] = field(default_factory=dict)
    """For numbers with no decimals, which writers may leave unpadded."""
    article: bool | None = None
    lower: bool = False
    """Whether the entities are common nouns."""
    thing: bool | None = None
    plural: bool | None = None
    shortenings: list[Shortening] = field(default_factory=list)
    """How a field's value is named a second time."""
    noun: str = ""
    """What writers call the subjects of a predicate: "club"."""


_NO_HABITS = PositionHabits()
_NOUN, _UNQUALIFIED = Shortening.NOUN, Shortening.UNQUALIFIED


@cache
def possible_shortenings(gender: str | None) -> tuple[Shortening, ...]:
    """Those that can suit an entity of the triples; with None, a field's value."""
    if gender is None:
        return tuple(Shortening)
    return (Shortening.LAST_WORD if gender == PERSON else Shortening.NOUN, Shortening.UNQUALIFIED)


def _as_series(name: str, kind: str, language: Language) -> str:
    """A value that lists common nouns with commas alone, with a conjunction before the last.

    Neither it nor one that opens with "in" keeps its capital.
    """
    if language.opens_with_adverb(name):
        return name[0].lower() + name[1:]
    if "," not in name:
        return name
    name = _UNSPACED.sub(", ", _STRAY_SPACE.sub(",", name)).removesuffix(",")
    *items, last = name.split(", ")
    first, _, rest = name.partition(" ")
    if first.lower() in language.locating:
        return f"{first.lower()} {rest}"
    if len(items) > 2 and all(language.is_in_dictionary(word) for word in _WORD.findall(name.lower())):
        if sum(map(language.is_proper, _WORD.findall(name))) * 4 <= len(items):
            *items, last = name.lower().split(", ")
    elif len(items) > 1 and name[1:].partition(",")[0].islower() and items[1].islower():
        items[0] = items[0] if language.is_proper(name) else items[0].lower()
    name = ", ".join([*items, last])
    # Two are a list only if the type expects one, and the second does not describe the first: "toasted".
    expected = language.names_class(kind) or language.gives_name(kind)
    paired = len(items) == 1 and expected and not language.is_participle(last.partition(" ")[0])
    joined = not (paired or len(items) > 1) or not language.function_words.isdisjoint(last.split(" "))
    common = all(item[:1].islower() for item in (*items[1:], last)) or all(map(str.isdigit, (*items, last)))
    if joined or not language.conjunction or not common:
        return name
    return f"{', '.join(items)} {language.conjunction} {last}"


class RoleSigns(NamedTuple):
    """What the positions in which an entity stands suggest of it."""

    plural: bool
    things: frozenset[bool]
    """What the writers take the entities there for: things, or not."""
    persons: frozenset[bool]
    """What the types' names show: that they are persons, or not."""
    personal: bool
    """Whether it has a type that persons often have, though not only they: a team, a prize."""
    strange: bool
    """Whether the corpus has nothing in one of the positions."""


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
    """Whether the article comes with a name."""
    articles_by_last: dict[str, bool] = field(default_factory=dict)
    articles_by_first: dict[str, bool] = field(default_factory=dict)
    """Whether it comes with the names that end, or else begin, with a word."""
    positions: dict[str, dict[str, PositionHabits]] = field(default_factory=dict)
    """By type and slot. They serve for the values that the corpus does not have."""
    styles: dict[Sort, list[Style | None]] = field(default_factory=dict)
    """For the numbers and dates that no style of their position fits."""
    units: dict[str, UsualUnit] = field(default_factory=dict)
    """By type, for when it is said by its name."""
    largest_word: int = 20
    """Larger numbers are in digits, even in a position whose style is words."""
    drop_disambiguators: bool = False
    singulars: dict[str, str] = field(default_factory=dict)
    """A plural name -> its form after the indefinite article: "an American"."""
    shortenings: list[Shortening] = field(default_factory=list)
    """How an entity of the triples is named a second time. It always loses its qualifier."""
    nouns: list[str] = field(default_factory=list)
    """The words of names that can stand for them: "airport"."""
    relations: list[str] = field(default_factory=list)
    """The predicates whose names can stand for their objects: "the country"."""
    things: dict[str, bool] = field(default_factory=dict)
    """Whether an entity of the triples is an "it"."""
    plurals: dict[str, bool] = field(default_factory=dict)
    """Whether an entity of the triples takes a plural verb."""
    within: dict[str, list[str]] = field(default_factory=dict)
    """A place of the triples -> those that writers put it in."""
    unlocated: list[str] = field(default_factory=list)
    """The types of place whose wordings have no room for another: "the country of X is Peru"."""
    addressed: list[str] = field(default_factory=list)
    """The predicates whose values say by themselves where their subjects are: "In Mill Lane, Ely"."""
    not_had: list[str] = field(default_factory=list)
    """The yes/no fields that writers speak of, but never as a thing that one has: "good with children"."""
    last_stop: bool = True
    """Whether a text ends with a full stop, as a caption need not."""
    description: str = ""
    """What writers call a record that has no name: "the patient"."""
    gender: str = ""
    """The gender of every record's topic, where it needs no guess."""
    gender_field: str = ""
    """The field whose value states the gender of the topic."""

    def at(self, position: tuple[str, str]) -> PositionHabits:
        """The habits of a position, for reading only."""
        return self.positions.get(position[0], {}).get(position[1], _NO_HABITS)

    def habits(self, position: Position) -> PositionHabits:
        """The habits of a position, which are added if it has none."""
        return self.positions.setdefault(position.type, {}).setdefault(position.slot, PositionHabits())

    def decimal(self) -> str:
        """The decimal mark: the language's or, where nothing is known of that, the writers'."""
        if self.language != Language.code:
            return LANGUAGES[self.language].decimal
        tables = [self.styles, *(one.styles for own in self.positions.values() for one in own.values())]
        usual = [styles[0] for table in tables for styles in table.values() if styles]
        # A style of whole numbers has the point by default, so only the comma is evidence.
        return "," if any(isinstance(one, Digits) and one.point == "," for one in usual) else "."

    def write(self, typed: Typed, position: Position) -> tuple[str, str]:
        """A value with its article and without."""
        text, language = typed.text, LANGUAGES[self.language]
        if typed.sort in _QUANTITIES:
            spelt, unit = self._quantity(typed, position), typed.unit
            if position.slot == "object" and _JOINED.fullmatch(unit):
                spelt = spelt.replace(unit, language.unit_words(unit))
            return spelt, spelt
        if isinstance(typed.key, bool):
            name = language.booleans[typed.key]
        elif position.slot == "value":
            name = self.spellings.get(text) or self._cased(text, position, False)
        else:
            name = self.names.get(text) or self._cased(self._unseen_name(typed), position, True)
            name = name[:-1] if name[-1:] == "." and name[-2:-1].isdigit() else name
            name = _as_series(name.removesuffix(" ''"), position.type, language)
            # "The language of Italy is Italian", not "Italian language".
            start, _, last = name.rpartition(" ")
            if (
                start
                and last.islower()
                and not start.islower()
                and position.slot == "object"
                and position.type.lower().removesuffix("s").endswith(last)
                and not language.names_area(last)
                and (
                    position.type in self.positions
                    or language.label(position.type, None, "text").form != Form.VERB
                )
            ):
                name = start
        resource = position.slot != "value" and bool(language.article)
        return (self._with_article(text, name, position) if self.articles or resource else name), name

    def _quantity(self, typed: Typed, position: Position) -> str:
        text, sort, habits = typed.text, typed.sort, self.at(position)
        own = [*habits.whole_styles.get(sort, ())] * ("." not in text) + habits.styles.get(sort, [])
        general = self.styles.get(sort, [])
        if sort is Sort.DATE and not general and (layout := LANGUAGES[self.language].date_layout):
            general = [DateLayout(layout)]
        if _IDLE_ZERO.match(text):
            general = [Digits("", ".", 0, UnitPlace.BESIDE if typed.unit else UnitPlace.NONE)]
        if not own and position.slot == "object" and typed.amount and abs(typed.amount) >= _GROUPED:
            language, unit = LANGUAGES[self.language], UnitPlace.BESIDE if typed.unit else UnitPlace.NONE
            if typed.unit or language.gives_amount(position.type):
                places = 0 if _IDLE_ZERO.match(text) else None
                general = [Digits(language.grouping, language.decimal, places, unit), *general]
        if not general and position.slot == "object" and typed.unit and text[-1] == ")":
            general = [Digits("", ".", None, UnitPlace.BESIDE)]
        for style in (*own, *general):
            large = style is Count.WORD and (typed.amount or 0) > self.largest_word
            if not large and (spelt := spell(typed.raw, style, self.language) if style else text):
                return spelt
        return text

    def _unseen_name(self, typed: Typed) -> str:
        """An identifier without what only tells it from its namesakes, unless writers keep such asides."""
        if typed.text[-1:] == ")" and self.drop_disambiguators:
            return plain(DISAMBIGUATOR.sub("", str(typed.raw)), True) or typed.text
        return typed.text

    def _cased(self, name: str, position: Position, identifier: bool) -> str:
        """A common noun without the capital that tables and identifiers give it."""
        if not (name[:1].isupper() and name[1:].islower()):
            return name
        language, habits = LANGUAGES[self.language], self.at(position)
        if name in language.countries or (position.slot != "subject" and language.quotes(position.type)):
            return name
        classifies = position.slot != "subject" and language.names_class(position.type)
        common = (classifies or (identifier and " " in name)) and language.is_common_phrase(name, classifies)
        common = common or (position.slot == "object" and language.is_never_name(name, position.type))
        return name.lower() if common or (habits.lower and not language.is_proper(name)) else name

    def short_names(self, name: str, position: Position | None, gender: str) -> tuple[str, ...]:
        """How a field's value, or else an entity of the triples, may be named again, the best first."""
        used = self.at(position).shortenings if position else [*self.shortenings, _UNQUALIFIED]
        language, found = LANGUAGES[self.language], []
        for how in possible_shortenings(None if position else gender):
            if how in used:
                site = how is _NOUN and language.names_site(name)
                found.append(
                    shorten(name, how, language, [head_noun(name, language)] if site else self.nouns)
                )
        return tuple(filter(None, found))

    def by_class(self, structure: Structure, entity: int) -> tuple[str, ...]:
        """Such as "the club", if two of its predicates agree on that and it fits no other entity."""
        kinds = {kind for kind, slot in structure.roles[entity] if slot == "subject"}
        nouns = Counter(noun for kind in sorted(kinds) if (noun := self.at((kind, "subject")).noun))
        noun, count = max(nouns.items(), key=lambda pair: pair[1], default=("", 0))
        if count < 2 * max(1, nouns.total() - count) or not kinds <= self.positions.keys():
            return ()
        others = (role for other, roles in structure.roles.items() if other != entity for role in roles)
        if any(noun in role[0].lower() or noun == self.at(role).noun for role in others):
            return ()
        return (f"{LANGUAGES[self.language].article} {noun}",)

    def fit_name(self, before: str, article: str, name: str, noun: str) -> str | None:
        """An entity's name after a wording's word and article, and before its noun: "an American".

        None where the name does not bear them: "of a Rembrandt", "from the Paris, France region".
        """
        language, noun = LANGUAGES[self.language], noun.strip()
        if article.lower() in language.articles - language.definite:
            if name in self.singulars or language.names_people(name, bool(noun)):
                return self.singulars.get(name) or name.removesuffix(language.endings[0])
            alone = before in language.belonging and not noun and name.istitle()
            head = head_noun(name, language)
            uncounted = (
                name.endswith(language.uncounted)
                and name.istitle()
                or (f" {head} " in name and language.names_many(head))
            )
            return None if alone or (uncounted and not noun) else name
        if noun and article == language.article and before in language.locating:
            whole = "," in name or name in language.countries or noun in name.lower().rpartition(" ")[0]
            last = name.rpartition(" ")[2]
            named = last != name and (
                language.names_area(last) or last.islower() or self.articles.get(name, False)
            )
            if whole or (language.place_size(noun) is not None and named):
                return None
        return name

    def _with_article(self, text: str, name: str, position: Position) -> str:
        takes, habits = self.articles.get(text), self.at(position)
        language = LANGUAGES[self.language]
        first = name.partition(" ")[0]
        # A number or an owner that opens a name does the article's work: "One Canada Square".
        counts = first.lower() in language.number_words
        if (counts and first.istitle()) or first.endswith(language.genitive or " "):
            takes = bool(takes) and not counts
        elif takes is None and " " in name:
            # What a position's names usually take says little about a name that ends in no common word.
            last = name.rpartition(" ")[2]
            usual = habits.article and (last.islower() or language.is_in_dictionary(last.lower()))
            takes = self.articles_by_last.get(last, self.articles_by_first.get(first, usual))
        elif takes is None and name.islower():
            takes = habits.article
        if not takes and text not in self.articles:
            takes = habits.thing is not False and language.takes_article(name)
            takes = takes or language.needs_article(name, *position)
        return f"{language.article} {name}" if takes and language.agree(language.article, name) else name

    def role_signs(self, positions: Collection[tuple[str, str]]) -> RoleSigns:
        """What `entity_gender` needs to know of an entity's positions."""
        habits, language = list(map(self.at, positions)), LANGUAGES[self.language]
        is_person = language.role_is_person
        return RoleSigns(
            any(one.plural for one in habits),
            frozenset(one.thing for one in habits if one.thing is not None),
            frozenset(person for position in positions if (person := is_person(*position)) is not None),
            any(slot == "subject" and language.suits_person(kind) for kind, slot in positions),
            any(one is _NO_HABITS for one in habits),
        )

    def entity_gender(self, text: str, signs: RoleSigns) -> str:
        """The gender of an entity of the triples: "n" if it is surely a thing, PERSON, PLURAL or nothing."""
        plural, language = self.plurals.get(text), LANGUAGES[self.language]
        if plural is None:
            start, _, last = text.rpartition(" ")
            counted = start and "," not in text and language.names_many(last)
            plural = (
                (counted and language.is_common_phrase(last.capitalize()))
                or (signs.plural and (text.endswith("s") or self.articles.get(text, False)))
                or language.names_people(text)
            )
        if plural:
            return PLURAL
        thing = self.things.get(text)
        if thing is None and text[-1:] == ")":
            thing = language.describes_thing(text[:-1].rpartition("(")[2])
        if thing is None:
            if (False not in signs.things or False in signs.persons) and language.names_thing(text):
                return "n"
            if signs.persons == {True} and language.may_name_person(text):
                return PERSON
            # What writers call "it" in its place may be of another kind: a singer has a genre too.
            doubtful = signs.personal or (signs.strange and True in signs.things)
            if doubtful and False not in signs.persons and language.sounds_personal(text):
                return PERSON if signs.personal else ""
            votes = signs.things or {True for person in signs.persons if not person}
            thing = True in votes if len(votes) == 1 else None
            if thing is False and (False in signs.persons or (signs.strange and text[-1] == "s")):
                thing = None if False in signs.persons or not language.sounds_personal(text) else thing
        return "" if thing is None else "n" if thing else PERSON

    def topic_gender(self, facts: Facts) -> str:
        """The gender of what a record's fields are about, or nothing if that would be a guess."""
        if self.gender_field:
            for number in facts.structure.about.get(RECORD, ()):
                if facts.facts[number].type == self.gender_field:
                    return LANGUAGES[self.language].genders.get(facts.value(number).text.lower(), PERSON)
        return self.gender

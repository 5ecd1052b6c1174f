"""Count how the writers of a corpus mention each entity."""

from collections import Counter, defaultdict
from collections.abc import Container, Sequence
from functools import cache
from itertools import pairwise, permutations
from typing import NamedTuple

from plansmith.corpus.annotations import Kind, Mention, TaggedSentence
from plansmith.corpus.facts.table import Facts
from plansmith.corpus.facts.typed import Sort
from plansmith.corpus.languages import LANGUAGES
from plansmith.corpus.records import Value, make
from plansmith.corpus.values import Digits, Style, shape_of
from plansmith.realizer.style.house_style import PERSON, PLURAL, Position

_MOST_PLACES = 8
_NAMING = Kind.LITERAL, Kind.DESCRIPTION

Spelt = Counter[tuple[Value, str, Style | None]]
"""Values, or the shapes of long ones, each with its spelling and its style."""


class Referent(NamedTuple):
    """A value in the first role that its record gives it."""

    value: Value
    text: str
    role: Position
    resource: bool


class Numbers(NamedTuple):
    """The numbers or dates that share their styles."""

    position: Position | None
    """None for those of all positions."""
    sort: Sort
    whole: bool = False


def unpadded(style: Style | None) -> Style | None:
    """A style that keeps each number's own decimals."""
    return style._replace(places=None) if isinstance(style, Digits) else style


def mention_text(sentence: TaggedSentence, mention: Mention) -> str:
    """A mention as it was written."""
    last = mention.end - 1
    return sentence.text[sentence.starts[mention.start] : sentence.starts[last] + len(sentence.tokens[last])]


def owns_article(sentence: TaggedSentence, mention: Mention, ends_name: Container[str]) -> bool:
    """Whether an article before a mention would be the name's, not that of a noun after it."""
    after = sentence.tokens[mention.end].lower() if mention.end < len(sentence.tokens) else "."
    return after in ends_name or not (after[0].isalnum() or after == "-")


def entity_roles(facts: Facts) -> dict[int, list[Position]]:
    """For each entity with a value, the slots that it fills."""
    roles = {fact.object: [make(Position, (fact.type, "value"))] for fact in facts.facts}
    return roles | {
        entity: [Position(*role) for role in own] for entity, own in facts.structure.roles.items()
    }


class Tally:
    """The votes from which the house style is learned."""

    def __init__(self, language: str, verbs: frozenset[str], ends_name: Container[str]) -> None:
        self._language = LANGUAGES[language]
        self._ends_name = ends_name
        self._determiners = self._language.articles.union(self._language.contractions.values())
        singulars = {verb: self._language.singular_verb(verb, verbs) for verb in verbs}
        self._is_plural = {
            verb: one != verb for verb, one in singulars.items() if self._language.plural_verb(one) != one
        }
        self.names: dict[Referent, Counter[str]] = defaultdict(Counter)
        self.articles: dict[Referent, Counter[bool]] = defaultdict(Counter)
        self.numbers: dict[Numbers, Spelt] = defaultdict(Counter)
        self.things: dict[str, Counter[bool]] = defaultdict(Counter)
        self.plurals: dict[str, Counter[bool]] = defaultdict(Counter)
        self.roles: dict[str, set[Position]] = defaultdict(set)
        self.later: dict[Referent, Counter[str]] = defaultdict(Counter)
        """How an entity is named again in a text, in lower case. Pronouns aside."""
        self.counted: dict[str, Counter[str]] = defaultdict(Counter)
        """How a resource is named after the indefinite article."""
        self.nested: dict[tuple[str, str], Counter[bool]] = defaultdict(Counter)
        """For two places of one subject, whether a text puts the first within the second."""
        self.located: dict[str, Counter[bool]] = defaultdict(Counter)
        """For a type of place, whether a sentence says that its subject is in it or from it."""
        self._place_size, self._counted = cache(self._language.place_size), cache(self._find_counted)
        self.descriptions = Counter[str]()
        self.introduced = Counter[bool]()
        """Whether the topic's name comes after an article, or after one and a noun: "le colis X"."""
        self.topics: list[tuple[Facts, Counter[str]]] = []
        """Each record, with the genders of the pronouns for its topic."""

    def add(self, facts: Facts, texts: Sequence[Sequence[TaggedSentence]]) -> None:
        """Count the mentions in one record's texts."""
        roles, resources = entity_roles(facts), facts.structure.roles
        known = [
            value and make(Referent, (value.raw, value.text, roles[at][0], at in resources))
            for at, value in enumerate(facts.values)
        ]
        sorts = [
            Sort.TEXT if not value or value.sort is Sort.BOOLEAN else value.sort for value in facts.values
        ]
        for at, entity in enumerate(known):
            if entity and entity.resource:
                self.roles[entity.text].update(roles[at])
        self.topics.append((facts, Counter()))
        self._add_nested(facts, texts)
        for sentences in texts:
            self._add_later(sentences, known, sorts)
        for sentence in (sentence for text in texts for sentence in text):
            for mention in sentence.mentions:
                entity, text = known[mention.entity], mention_text(sentence, mention)
                if mention.kind in (Kind.PRONOUN, Kind.POSSESSIVE):
                    self._pronoun(text, mention, entity)
                elif mention.kind == Kind.DESCRIPTION and entity is None:
                    self.descriptions[text[0].lower() + text[1:]] += mention.start == 0
                elif mention.kind == Kind.LITERAL and entity and sorts[mention.entity] is Sort.TEXT:
                    self._name(text, sentence, mention, entity)
                elif mention.kind == Kind.LITERAL and entity:
                    self._number(text, mention, entity, sorts[mention.entity])

    def _add_nested(self, facts: Facts, texts: Sequence[Sequence[TaggedSentence]]) -> None:
        triples = filter(facts.structure.is_triple, facts.facts if facts.structure.roles else ())
        places = [fact for fact in triples if self._place_size(fact.type) is not None]
        pairs = [
            (a.object, b.object) for a, b in permutations(places[:_MOST_PLACES], 2) if a.subject == b.subject
        ]
        marks = {",", *self._language.locating}
        for sentence in (sentence for text in texts for sentence in text) if places else ():
            for number, (_, at) in sentence.said:
                if facts.facts[number] in places and at >= 0:
                    before = sentence.tokens[: sentence.mentions[at].start][-4:]
                    self.located[facts.facts[number].type][not marks.isdisjoint(before)] += 1
        for text in texts if pairs else ():
            found = {
                (one.entity, other.entity)
                for sentence in text
                for one, other in pairwise(sentence.mentions)
                if self._puts_within(sentence.tokens[one.end : other.start])
            }
            for pair in pairs:
                small, large = (value.text if (value := facts.values[entity]) else "" for entity in pair)
                self.nested[small, large][pair in found] += 1

    def _puts_within(self, gap: Sequence[str]) -> bool:
        """Whether the words between two names are such as "," or "region of"."""
        language = self._language
        linking = {",", language.article, *language.belonging, *language.containing}
        return bool(gap) and all(word in linking or self._place_size(word) is not None for word in gap)

    def _add_later(
        self, text: Sequence[TaggedSentence], known: Sequence[Referent | None], sorts: Sequence[Sort]
    ) -> None:
        named: set[int] = set()
        for sentence in text:
            for mention in sentence.mentions:
                entity = known[mention.entity]
                if entity and sorts[mention.entity] is Sort.TEXT and mention.kind in _NAMING:
                    if mention.entity in named:
                        self.later[entity][mention_text(sentence, mention).lower()] += 1
                    named.add(mention.entity)

    def _number(self, text: str, mention: Mention, entity: Referent, sort: Sort) -> None:
        value, style = entity.value, mention.style
        if isinstance(style, Digits) and style.point not in text:
            value, text = shape_of(entity.text, text, style) or (value, text)
        for counts, own in self._counted(entity.role, sort, "." in entity.text, style):
            counts[value, text, own] += 1

    def _find_counted(
        self, role: Position, sort: Sort, fraction: bool, style: Style | None
    ) -> list[tuple[Spelt, Style | None]]:
        """Where a number is counted, and with which style."""
        styles = dict.fromkeys((style, unpadded(style))) if sort is not Sort.DATE and not fraction else ()
        return [
            *[(self.numbers[Numbers(position, sort)], style) for position in (role, None)],
            *[(self.numbers[Numbers(role, sort, True)], own) for own in styles],
        ]

    def _pronoun(self, text: str, mention: Mention, entity: Referent | None) -> None:
        gender = self._language.pronouns.get(text.lower(), (PLURAL,))[0]
        if entity and entity.resource:
            # A team is "they" to some writers and "it" to others, but no person to any.
            self.things[entity.text][gender in ("n", PLURAL)] += 1
        elif gender != PLURAL and mention.entity == 0:
            self.topics[-1][1].update(
                [gender] * (self._language.natural_gender or mention.kind == Kind.PRONOUN)
            )

    def _name(self, text: str, sentence: TaggedSentence, mention: Mention, entity: Referent) -> None:
        language, tokens = self._language, sentence.tokens
        # At the start of a sentence, a capital shows nothing unless the name has others.
        cased = mention.start or (text[:1] == entity.text[:1] and not entity.text[1:].islower())
        # In "a Javanese dish", the next noun stands for the end of "Javanese cuisine".
        cut = entity.resource and entity.text.startswith(f"{text} ") and entity.text[-1].islower()
        if cased and not (cut and not owns_article(sentence, mention, self._ends_name)):
            self.names[entity][text] += 1
        before = tokens[mention.start - 1].lower() if mention.start else ""
        if not (mention.entity or language.natural_gender):
            near = map(str.lower, tokens[max(0, mention.start - 2) : mention.start])
            self.introduced[not self._determiners.isdisjoint(near)] += 1
        if entity.resource and before in language.articles - language.definite:
            self.counted[entity.text][text] += 1
        plain = before == language.article or before not in language.articles
        # In "the state of Georgia", the article is not the name's.
        opens = text[:1].lower() == entity.text[:1].lower() or entity.text.lower().startswith(
            language.article
        )
        if language.article and opens and plain and owns_article(sentence, mention, self._ends_name):
            self.articles[entity][before == language.article] += 1
        if entity.resource and (
            after := [word for word in tokens[mention.end : mention.end + 2] if word != ","]
        ):
            if (
                mention.start < 2
                and after[0] in self._is_plural
                and text.endswith("s") == entity.text.endswith("s")
            ):
                self.plurals[entity.text][self._is_plural[after[0]]] += 1
            if language.after(after[0], "n") != language.after(after[0], PERSON):
                self.things[entity.text][after[0] == language.relative] += 1

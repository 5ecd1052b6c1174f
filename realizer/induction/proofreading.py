"""Phrases without their writers' slips, and kept to the values whose grammar they fit."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise, takewhile

from plansmith.corpus.expressions.syntax import literal
from plansmith.corpus.facts.kinds import SEVERAL, Kinds
from plansmith.corpus.facts.typed import Sort
from plansmith.corpus.languages import Language
from plansmith.realizer.grammar.extraction import Node, Unit, mentioned, units_of
from plansmith.realizer.grammar.lexicon import Lexicon
from plansmith.realizer.grammar.symbols import CONJUNCTION
from plansmith.realizer.induction.phrases import Costed
from plansmith.realizer.induction.values.value_classes import ValueClasses
from plansmith.realizer.phrasebook.wording import Phrase

_CURT = 0.5
_BRACKETS = ("()", "[]")


class Proofreader:
    """Reads the phrases of one corpus."""

    def __init__(self, classes: ValueClasses, lexicon: Lexicon, language: Language, kinds: Kinds) -> None:
        self._classes, self._lexicon, self._language = classes, lexicon, language
        self._articles = lexicon.among(language.definite)
        self._areas = f"[{', '.join(map(literal, kinds.area_kinds()))}]"

    def _words(self, phrase: Node) -> tuple[str, ...]:
        """Its words, with nothing for each slot."""
        symbols = [leaf for leaf in phrase.children if isinstance(leaf, int)]
        return tuple(self._lexicon.lower[leaf] if leaf >= 0 else "" for leaf in symbols)

    def _type(self, phrase: Node) -> str:
        return self._classes.signature(units_of(phrase.children)[0].tag).type

    def _name(self, phrase: Node) -> list[str]:
        return self._language.type_words(self._type(phrase))

    def _has_slip(self, phrase: Node) -> bool:
        """Half a pair of marks, or two words that cannot stand together."""
        words, name = self._words(phrase), [word.lower() for word in self._name(phrase)]
        return (
            any(words.count(opening) != words.count(closing) for opening, closing in map(tuple, _BRACKETS))
            or words.count('"') % 2 == 1
            or any(self._jar(one, other, name) for one, other in pairwise(words) if one.isalpha())
            or self._takes_up_a_part(phrase)
            or (phrase.label == Phrase.PREDICATE and self._lacks_genitive(words))
            or self._parts_subject_and_verb(phrase, words)
        )

    def _parts_subject_and_verb(self, phrase: Node, words: Sequence[str]) -> bool:
        """In "X in PLACE was founded in", the place may be a whole address, which nothing would close."""
        opens = mentioned(phrase.children[0]) == units_of(phrase.children)[0].subject
        return opens and len(words) > 3 and words[1] in self._language.containing and not words[2]

    def _lacks_genitive(self, words: Sequence[str]) -> bool:
        """Whether a predicate opens with a subject of its own: "X fourth runway is made of"."""
        language = self._language
        opening = list(takewhile(lambda word: word and word not in language.function_words, words))
        verb = "".join(words[len(opening) :][:1])
        return bool(opening) and self._is_verb(verb) and not language.may_be_finite(opening[0])

    def _jar(self, one: str, other: str, name: Sequence[str]) -> bool:
        """A word twice, "are:", or a wrong form within the type's name: "mains roads".

        "Also" points to another sentence, except in such as "also known as".
        """
        language = self._language
        if one == other or (one in language.copulas and other == ":"):
            return True
        if one == language.also:
            return not language.is_participle(other)
        return other.isalpha() and any(
            one != first == language.singular(one) and language.same_stem(other, last)
            for first, last in pairwise(name)
        )

    def _takes_up_a_part(self, phrase: Node) -> bool:
        """In "the runway is called X and it has a length of Y", "it" was never the triples' subject."""
        children, (first, *others) = phrase.children, units_of(phrase.children)
        named = [at for at, leaf in enumerate(children) if mentioned(leaf) == first.subject]
        return bool(others and named and named[0]) and children[named[0] - 1] == CONJUNCTION

    def _lacks_noun(self, phrase: Node) -> bool:
        """Whether cutting a word has left an article before the verb: "the shows a rate of"."""
        words, articles = self._words(phrase), self._language.articles
        return len(words) > 2 and articles.issuperset(words[:3:2]) and self._language.may_be_finite(words[1])

    def _recased(self, phrase: Node) -> Node:
        """With the words of the type's name in their usual letter case: "Latin name", "patron saint"."""
        lexicon, own = self._lexicon, {word.lower(): word for word in self._name(phrase)}

        def recased(leaf: Node | Unit | int) -> Node | Unit | int:
            word = own.get(lexicon.lower[leaf]) if isinstance(leaf, int) and leaf >= 0 else None
            return lexicon.number(word) if word and self._language.is_in_dictionary(word) else leaf

        children = list(map(recased, phrase.children))
        # One value is not "the Hercules transport aircrafts".
        *start, noun = self._name(phrase)
        ends = {("", *start, noun + ending) for ending in self._language.endings}
        first = self._classes.members[units_of(children)[0].tag][0]
        if (
            start
            and first.sort is Sort.TEXT
            and not first.many
            and self._words(phrase)[-len(start) - 2 :] in ends
        ):
            children[-1] = lexicon.number(noun)
        # "Is in the league, Serie A" would need a second comma, which no phrase after it brings.
        before = self._words(phrase)[-3:]
        if before[1:] == (",", "") and before[0] in own and isinstance(children[-1], Unit):
            del children[-3]
        return phrase._replace(children=tuple(children))

    def _continuable(self, phrase: Node) -> Node:
        """A clause may follow "the Serie A league" as it may follow the name alone.

        None may follow "a variant of X is Y": in "and its price", the reader would have Y in mind.
        """
        opening = self._words(phrase)[0]
        if phrase.label == Phrase.CLAUSE and opening in self._language.articles - self._language.definite:
            return phrase._replace(label=Phrase.CLOSED_CLAUSE)
        *_, article, value, unit, noun = -1, -1, -1, *phrase.children
        if isinstance(unit, Unit) and mentioned(value) == unit.object and article in self._articles:
            name = self._language.type_words(self._classes.signature(unit.tag).type)
            if isinstance(noun, int) and noun >= 0 and [self._lexicon.lower[noun]] == name:
                return phrase._replace(tail=unit.object)
        return phrase

    def read(self, wordings: Sequence[Costed]) -> list[Costed]:
        """The phrases as an editor would pass them."""
        kept: list[Costed] = []
        triples: dict[int, list[Costed]] = defaultdict(list)
        for one in wordings:
            units = units_of(one.phrase.children)
            if not self._classes.signature(units[0].tag).triple:
                kept += [] if self._lacks_noun(one.phrase) else [one]
            elif not self._has_slip(one.phrase):
                one = one._replace(phrase=self._continuable(self._recased(one.phrase)))
                ends_in_value = len(units) == 1 and mentioned(one.phrase.children[-2]) == units[0].object
                single = ends_in_value and not self._classes.members[units[0].tag][0].many
                (triples[units[0].tag] if single else kept).append(one)
        kept = self._with_their_nouns(kept)
        return [*kept, *(one for own in triples.values() for one in self._fitted(own))]

    def _with_their_nouns(self, wordings: Sequence[Costed]) -> list[Costed]:
        """Where more writers put a field's name after its value, a phrase is not cheaper for lacking it.

        "In the riverside area" is then preferred to "in the riverside".
        """
        articles, fuller = self._articles, {}
        for one in wordings:
            *start, last = one.phrase.children
            framed = len(start) > 2 and start[-3] in articles and len(units_of(start)) == 1
            if (
                framed
                and isinstance(last, int)
                and last >= 0
                and [self._lexicon.lower[last]] == self._name(one.phrase)
            ):
                fuller[one.phrase.label, one.phrase.follows, *start[:-3], *start[-2:]] = one

        def costed(one: Costed) -> Costed:
            other = fuller.get((one.phrase.label, one.phrase.follows, *one.phrase.children))
            if other is None or other.support[0] <= one.support[0]:
                return one
            return one._replace(costs=one.costs + _CURT)

        return list(map(costed, wordings))

    def _fitted(self, rivals: Sequence[Costed]) -> Iterator[Costed]:
        """Where writers use a phrase in two forms, each is kept to its kind of value.

        A ground "is" a stadium and "is in" a town; one "is" a Dane and "is from" Denmark; "the
        ingredients are" needs more than one.
        """
        language = self._language
        uses: dict[tuple[str, ...], int] = defaultdict(int)
        for one in rivals:
            uses[self._words(one.phrase)[:-1]] += one.support[0]
        located = any(
            words[-1] in language.containing
            and words[-2] in language.copulas
            and count <= 3 * uses.get(words[:-1], 0) <= 9 * count
            for words, count in uses.items()
            if len(words) > 1
        )
        numbers = {words[-1] in language.verb_plurals for words in uses if words and self._is_verb(words[-1])}
        origin = any(words[-1] in language.originating for words in uses if words)
        for one in rivals:
            last, tests = ("", *self._words(one.phrase))[-2], []
            if origin and (last in language.copulas or last in language.articles - language.definite):
                tests.append(f"kind(value) not in {self._areas}")
            if located and language.place_size(self._type(one.phrase)) is None:
                tests.append(f"kind(value) {'in' if last in language.containing else 'not in'} {self._areas}")
            elif len(numbers) > 1 and self._is_verb(last) and self._names_many(one.phrase):
                tests.append(
                    f"kind(value) {'!=' if last in language.verb_plurals else '=='} {literal(SEVERAL)}"
                )
            yield one._replace(tests=(*one.tests, *tests))

    def _is_verb(self, word: str) -> bool:
        plurals = self._language.verb_plurals
        return word in self._language.copulas and (word in plurals or word in plurals.values())

    def _names_many(self, phrase: Node) -> bool:
        """Whether the type is a plural of common nouns. A team may be "the champions" alone."""
        language = self._language
        return language.names_class(self._type(phrase)) and language.names_many(self._name(phrase)[-1])

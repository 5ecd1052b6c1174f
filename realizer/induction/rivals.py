"""What the phrases for one predicate show when they are read side by side.

Each is true of the record that it was written for. Where they disagree, the triple says less than some of
them do: not which way round it goes, or not whether it still holds.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise, permutations
from typing import NamedTuple

from plansmith.corpus.expressions.syntax import quote
from plansmith.corpus.facts.typed import Sort
from plansmith.corpus.languages import Language
from plansmith.realizer.grammar.extraction import Node, Unit, mentioned, units_of
from plansmith.realizer.grammar.lexicon import Lexicon
from plansmith.realizer.induction.delexicalisation import Example
from plansmith.realizer.induction.owners import with_owners
from plansmith.realizer.induction.phrases import Costed
from plansmith.realizer.induction.values.value_classes import ValueClasses
from plansmith.realizer.phrasebook.wording import STANDING

_SUBJECT, _VALUE = "SUBJECT", "VALUE"
_OFTEN = 0.2
"""Beside the usual way to put something, another is no slip from this share on."""
_LABELLED, _STRAINED = 0.5, 5.0
"""What it costs to set a predicate's name before its value, and to do so as if that were an amount."""
_SYNONYM = 1.5
"""What any but the usual verb for an origin costs: "is from X and comes from Y" seems to say two things."""
_SOLE = 2.0
"""What it costs to call a value "the" one, where most writers take it for one of several."""


class _Read(NamedTuple):
    """A phrase that says one triple."""

    costed: Costed
    words: tuple[str, ...]
    """With _SUBJECT and _VALUE for its slots."""

    @property
    def times(self) -> int:
        return self.costed.support[0]


class _Doubts(NamedTuple):
    """What the writers of one predicate disagree on."""

    tensed: frozenset[str] = frozenset()
    noun: str = ""
    """The last word of its name, if they put it both ways round."""


class Rivals:
    """Compares the phrases of one corpus."""

    def __init__(
        self, classes: ValueClasses, lexicon: Lexicon, language: Language, examples: Iterable[Example]
    ) -> None:
        self._classes, self._lexicon, self._language = classes, lexicon, language
        self._helpers = language.verbs - language.copulas
        self._turned = self._turned_names(examples)

    def _type(self, unit: Unit) -> str:
        return self._classes.signature(unit.tag).type

    def _turned_names(self, examples: Iterable[Example]) -> dict[str, list[str]]:
        """The names whose two words writers often turn round, though it is easier to copy them."""
        language, lower = self._language, self._lexicon.lower
        kinds = {one.type for one in self._classes.signatures if one.triple}
        names = {kind: name for kind in kinds if len(name := language.type_words(kind)) == 2}
        votes = Counter[tuple[str, bool]]()
        for leaves, times in Counter(example.leaves for example in examples if names).items():
            if own := names.keys() & map(self._type, units_of(leaves)):
                words = [lower[leaf] if isinstance(leaf, int) and leaf >= 0 else "" for leaf in leaves]
                pairs = set(pairwise(words))
                for kind in own:
                    first, last = names[kind]
                    votes[kind, False] += times * ((first, last) in pairs)
                    votes[kind, True] += times * ((last, first) in pairs)
        return {
            kind: name
            for kind, name in names.items()
            if votes[kind, True] > max(2, _OFTEN * votes[kind, False])
            if language.function_words.isdisjoint(name) and not any(map(language.is_participle, name))
        }

    def _read(self, one: Costed, unit: Unit) -> _Read:
        roles = {unit.subject: _SUBJECT, unit.object: _VALUE}
        symbols = [leaf for leaf in one.phrase.children if isinstance(leaf, int)]
        words = (self._lexicon.lower[leaf] if leaf >= 0 else roles.get(mentioned(leaf)) for leaf in symbols)
        return _Read(one, tuple(filter(None, words)))

    def settle(self, wordings: Sequence[Costed]) -> list[Costed]:
        """The phrases, without those that say more than a triple does."""
        kept: list[Costed] = []
        by_type: dict[str, list[_Read]] = defaultdict(list)
        for one in wordings:
            units = units_of(one.phrase.children)
            one = one._replace(phrase=self._in_writers_order(one.phrase, units)) if self._turned else one
            if len(units) == 1 and self._classes.signature(units[0].tag).triple:
                by_type[self._type(units[0])].append(self._read(one, units[0]))
            else:
                kept.append(one)
        others, origin = self._worded_alike(by_type), self._origin_verb(by_type)
        doubts = {kind: self._doubts(kind, rivals) for kind, rivals in by_type.items()}

        def is_sure(one: Costed) -> bool:
            own = [(unit, doubts.get(self._type(unit))) for unit in units_of(one.phrase.children)]
            return not any(its and self._says_more(self._read(one, unit).words, its) for unit, its in own)

        kept = list(filter(is_sure, kept))
        for kind, rivals in by_type.items():
            name = [word.lower() for word in self._language.type_words(kind)]
            sole = self._too_definite(rivals, name)
            singles = list[Costed]()
            for one, words in self._timeless(rivals, doubts[kind].tensed):
                if not is_sure(one):
                    continue
                whole = all(any(self._language.same_stem(own, word) for word in words) for own in name)
                tests = [f"not has({quote(other)})" for other in others[kind] if not whole]
                cost = _SOLE * (words in sole) + _SYNONYM * (self._from(kind, words) not in ("", origin))
                if self._is_labelled(one, words, name):
                    apt = words[-2] not in self._language.belonging and len(name) > 1
                    cost += _LABELLED if apt else _STRAINED
                cost += _STRAINED * self._is_strained(one, words, name)
                singles.append(one._replace(tests=(*one.tests, *tests), costs=one.costs + cost))
            kept += *singles, *with_owners(singles, self._lexicon, self._language)
        return kept

    def _doubts(self, kind: str, rivals: Sequence[_Read]) -> _Doubts:
        noun = self._language.type_words(kind)[-1].lower()
        return _Doubts(frozenset(self._tensed(rivals)), noun * self._goes_both_ways(rivals, noun))

    def _from(self, kind: str, words: Sequence[str]) -> str:
        """The verb of a predicate such as "comes from VALUE", if its type only gives a place."""
        language = self._language
        plain = len(words) > 2 and words[1] in language.originating and _SUBJECT not in words
        return words[0] if plain and language.place_size(kind) is not None else ""

    def _origin_verb(self, by_type: dict[str, list[_Read]]) -> str:
        times = Counter[str]()
        for kind, rivals in by_type.items():
            for one in rivals:
                times[self._from(kind, one.words)] += one.times
        return max(filter(None, times), key=times.__getitem__, default="")

    def _too_definite(self, rivals: Sequence[_Read], name: Sequence[str]) -> set[tuple[str, ...]]:
        """Such as "X's ethnic group is", where more writers have "is an ethnic group in X"."""
        language, times = self._language, Counter[bool]()
        definite: set[tuple[str, ...]] = set()
        for one in rivals:
            for at, word in enumerate(one.words):
                if list(one.words[at + 1 :][: len(name)]) == name:
                    sole = word in (language.article, language.genitive)
                    times[sole] += one.times * (sole or word in language.articles)
                    definite.update([one.words] * sole)
        named = any(
            self._classes.members[units_of(one.costed.phrase.children)[0].tag][0].sort is not Sort.TEXT
            for one in rivals
        )
        return definite if times[False] > times[True] and not named else set()

    def _in_writers_order(self, phrase: Node, units: Sequence[Unit]) -> Node:
        """With "fighter aircraft" for `aircraftFighter`."""
        children = list(phrase.children)
        for name in filter(None, (self._turned.get(self._type(unit)) for unit in units)):
            numbers = list(map(self._lexicon.number, name))
            for at in range(len(children) - 1):
                if children[at : at + 2] == numbers:
                    children[at : at + 2] = numbers[::-1]
        return phrase._replace(children=tuple(children))

    def _owner(self, words: Sequence[str], noun: str) -> str:
        """Whose the noun is in "is a variant of X": that of _SUBJECT, of _VALUE, or of neither."""
        language = self._language
        own = [word for word in words if word not in language.articles]
        for at, word in enumerate(own[:-2]):
            small = [one for one in own[:at] if one in language.function_words]
            equated = not small or small[-1] in language.copulas
            if equated and own[at + 1] in language.belonging and language.related(word, noun):
                return own[at + 2]
        return ""

    def _goes_both_ways(self, rivals: Sequence[_Read], noun: str) -> bool:
        """Whether writers put a relation both ways round. The triple's way holds: its value is the noun."""
        times = Counter[str]()
        for one in rivals:
            times[self._owner(one.words, noun)] += one.times
        return times[_SUBJECT] > _OFTEN * times[_VALUE]

    def _tensed(self, rivals: Sequence[_Read]) -> set[str]:
        """The verbs that guess at a time: "plays" and "played", where writers say both and "has played"."""
        language = self._language
        perfects = {
            one.words[1]: one
            for one in sorted(rivals, key=lambda one: one.times)
            if len(one.words) > 2 and one.words[0] in self._helpers and one.times > 1
            if language.is_participle(one.words[1]) and one.words[1] not in language.function_words
        }
        tensed: set[str] = set()
        for participle in perfects:
            times = Counter[str]()
            for one in rivals:
                if language.same_stem(one.words[0], participle) and language.may_be_finite(one.words[0]):
                    times[one.words[0]] += one.times
            if len(times) > 1 and min(times.values()) >= _OFTEN * max(times.values()):
                tensed.update(times)
        return tensed

    def _says_more(self, words: Sequence[str], doubts: _Doubts) -> bool:
        """Whether a phrase guesses at a triple's time, or has it the wrong way round."""
        pairs = pairwise(["", *words])
        timed = any(word in doubts.tensed and before not in self._helpers for before, word in pairs)
        return timed or (bool(doubts.noun) and self._owner(words, doubts.noun) == _VALUE)

    def _timeless(self, rivals: Sequence[_Read], tensed: frozenset[str]) -> Iterator[_Read]:
        """The phrases, where "has played for" costs no more than the forms that it stands for."""
        for one in rivals:
            helped = any(a in self._helpers and b in tensed for a, b in pairwise(one.words))
            if helped:
                rest = one.words[2:]
                tag = units_of(one.costed.phrase.children)
                costs = [
                    other.costed.costs
                    for other in rivals
                    if other.words[0] in tensed and other.words[1:] == rest
                    if units_of(other.costed.phrase.children) == tag
                ]
                best = min([one.costed.costs, *costs], key=lambda own: own[-1])
                yield one._replace(costed=one.costed._replace(costs=best))
            else:
                yield one

    def _is_labelled(self, one: Costed, words: Sequence[str], name: Sequence[str]) -> bool:
        """Whether it only copies the type's name: "has the runway name X", "has legislature of X"."""
        first = self._classes.members[units_of(one.phrase.children)[0].tag][0]
        rest = [word for word in words if word not in self._language.articles | self._language.belonging]
        having = words[0] in self._helpers
        plain = len(name) == 1 and self._language.belonging.isdisjoint(words) and not having
        return first.sort is Sort.TEXT and not plain and rest[1:] == [*name, _VALUE]

    def _is_strained(self, one: Costed, words: Sequence[str], name: Sequence[str]) -> bool:
        """Whether one writer has put a whole list before the type's name: "has A and B ethnic groups"."""
        many = self._classes.members[units_of(one.phrase.children)[0].tag][0].many
        return many and one.support[0] < 2 and _VALUE in words[:-1] and words[-1].startswith(name[-1])

    def _worded_alike(self, by_type: dict[str, list[_Read]]) -> dict[str, dict[str, None]]:
        """For each type, those that share a wording with it and whose names lack a word of its own.

        "Is led by" says a leader's title too, but not where the leader's name is given.
        """
        language = self._language
        users: dict[tuple[str, ...], dict[str, None]] = defaultdict(dict)
        for kind, rivals in by_type.items():
            for one in rivals:
                if one.costed.phrase.label in STANDING:
                    users[one.words][kind] = None
        others: dict[str, dict[str, None]] = defaultdict(dict)
        for own in users.values():
            for kind, other in permutations(own, 2):
                name, short = language.type_words(kind), language.gist(other)
                if language.gist(kind) in (short + name[-1], name[0] + short):
                    others[kind][other] = None
        return others

"""Judges a phrase: each word that claims something needs a reason, and the reasons give its condition."""

from collections import Counter
from collections.abc import Callable, Container, Iterator, Mapping, Sequence
from functools import cache, partial
from itertools import pairwise
from typing import NamedTuple

from plansmith.corpus.expressions.evaluation import parse_expression
from plansmith.corpus.facts.typed import Sort
from plansmith.corpus.languages import Language
from plansmith.corpus.words import name_terms
from plansmith.realizer.grammar.extraction import Node, Unit, mentioned, units_of
from plansmith.realizer.grammar.lexicon import Lexicon
from plansmith.realizer.induction.delexicalisation import OPENING
from plansmith.realizer.induction.syntax.brackets import with_subject
from plansmith.realizer.induction.truth.admission import HALF, Admission
from plansmith.realizer.induction.truth.arrangements import Arrangements
from plansmith.realizer.induction.truth.positions import Positions, Stands
from plansmith.realizer.induction.truth.precedents import Precedents
from plansmith.realizer.induction.truth.presumptions import Presumptions
from plansmith.realizer.induction.truth.reasons import CERTAIN, MAJORITY, Reasons
from plansmith.realizer.induction.truth.word_counts import WordCounts
from plansmith.realizer.induction.values.value_classes import ValueClasses

_WORDLESS = 0.15
"""So great a share of its sentences must say a tag with no word of its own, if a phrase is to."""
_OUTNUMBERED = 0.2
"""A number this much rarer after some word than another member of its object is a slip for that one."""


class Verdict(NamedTuple):
    """What makes a phrase true."""

    tests: tuple[str, ...] = ()
    reach: float = 1.0
    """The share of the sentences about its facts where its firm tests hold."""
    doubts: int = 0
    """Its words that only a minority of writers use, for no known reason."""


class Judge:
    """Decides which phrases of one corpus can be reused, and when."""

    def __init__(
        self,
        counts: WordCounts,
        classes: ValueClasses,
        lexicon: Lexicon,
        language: Language,
        verbs: Container[object],
        values: Container[str],
    ) -> None:
        """`values` are the categories of the corpus: said outside its slot, one is a claim of its own."""
        self._counts, self._classes, self._lexicon, self._language = counts, classes, lexicon, language
        self.reasons, self._verbs = Reasons(counts, classes, lexicon, language), verbs
        self.precedents = Precedents(counts, classes, self.reasons, language.genders)
        self._arrangements = Arrangements(counts, classes, self.reasons)
        self._copulas = lexicon.among(language.copulas)
        self._positions = Positions(counts, classes, lexicon, language, verbs)
        self.presumptions = Presumptions(
            counts, classes, lexicon, language, verbs, self.reasons, self.precedents, self._positions
        )
        self._words = Admission(
            counts, classes, lexicon, language, verbs, values, self.reasons, self._positions
        )
        self._fuller: dict[tuple[tuple[int, ...], frozenset[int]], set[int]] = {}
        """A phrase's tags and words -> each word that another phrase has as well."""
        self._limited = cache(
            lambda word, tag, stands: [*self.presumptions.of(word, tag, stands, self.reasons.of(word, tag))]
        )
        self._judged, self._essential = cache(self._judge), cache(self._find_essential)

    def compare(self, phrases: Mapping[Node, int]) -> None:
        """Take note of all the phrases that writers use, and how often: one may be another's plain form."""
        self._arrangements.compare(phrases)
        for phrase, count in phrases.items():
            tags = tuple(sorted(unit.tag for unit in units_of(phrase.children)))
            claims = frozenset(self._counts.claims(phrase.children))
            self._words.phrases[tags, claims] += count
            for word in claims if count > 1 and not self._classes.signature(tags[0]).triple else ():
                self._fuller.setdefault((tags, claims - {word}), set()).add(word)

    def rejected(self, phrase: Node) -> list[int]:
        """The places of the words that have no reason."""
        return self._judged(phrase)[1]

    def verdict(self, phrase: Node) -> Verdict | None:
        """None if some word has no reason, or if the phrase loses a relation."""
        return self._judged(phrase)[0]

    def _judge(self, phrase: Node) -> tuple[Verdict | None, list[int]]:
        children, tags = phrase.children, tuple(unit.tag for unit in units_of(phrase.children))
        claims = frozenset(self._counts.claims(children))
        tests: list[str] = []
        told: list[str] = []
        comments: list[tuple[int, Stands]] = []
        reach, doubts, rejected, worded = 1.0, 0, [], set[int]()
        others: list[tuple[Callable[[int], bool], list[int]]] = []
        for at, word, stands in self._positions.of(children):
            owners = self._words.owners(word, tags)
            if Stands.PARAPHRASE in stands or word in self._counts.local:
                end, unit = next(
                    ((n, u) for n, u in enumerate(children) if n > at and isinstance(u, Unit)), (0, None)
                )
                if unit and (Stands.PARAPHRASE in stands or word in self._counts.leading(children, end)):
                    owners = [unit.tag]
            allows = partial(self._words.allows, word, stands, tags, claims)
            triple = self._classes.signature(owners[0]).triple
            candidates = owners if triple else owners[:1]
            owner = next(filter(allows, candidates), None)
            if owner is None or (
                self._positions.describes(word, stands)
                and self._words.is_contested(word, owners[0], self._counts.around(children, at))
            ):
                rejected.append(at)
                continue
            reason = self.reasons.of(word, owner)
            worded.add(owner)
            others.append((allows, owners))
            told += reason.tests * reason.firm
            if Stands.PARAPHRASE in stands and not reason.named and self._is_number_in_words(owner):
                band = self.precedents.band(word, owner)
                told, tests = told + band, tests + band
            if not (triple or reason.named) and self._positions.describes(word, stands):
                tests += self._unqualified(word, owner, tags, claims)
            if not (triple or reason.named or reason.firm):
                comments.append((at, stands))
            tests += self._limited(word, owner, stands)
            reach = min(reach, reason.reach)
            doubts += not (
                triple
                or Stands.PARAPHRASE in stands
                or reason.is_sure
                or self._positions.is_verb(word, stands)
            )
        for at, stands in comments if not rejected else ():
            tests += self.presumptions.as_a_comment(children, at, stands, bool(told))
        whole = (
            [] if rejected or self._classes.signature(tags[0]).triple else self._as_a_whole(phrase, claims)
        )
        if None in whole or self._takes_another_s_place(children, claims):
            return None, []
        tests += [test for own in whole for test in own or ()]
        if self._is_a_bare_number(phrase, tags):
            return None, []
        if not (self._classes.signature(tags[0]).triple or self._words.phrases[tuple(sorted(tags)), claims]):
            tests += [test for tag in tags for test in self.precedents.of_remainder(tag)]
        hedges = tuple(sorted(word for word in claims if self._lexicon.lower[word] in self._language.hedges))
        for unit in units_of(children):
            for expression in self._counts.expressions(children, unit):
                tests += self.precedents.of_slot(unit.tag, expression, hedges, self._is_led(children, unit))
        if not all(self._is_told(tag, told) for tag in tags):
            return None, []

        def has_word(tag: int) -> bool:
            return tag in worded or any(tag in owners and allows(tag) for allows, owners in others)

        if rejected or not self._keeps_relations(children, tags, has_word):
            return None, rejected
        return Verdict(tuple(dict.fromkeys(tests)), reach, doubts), []

    def _is_a_bare_number(self, phrase: Node, tags: tuple[int, ...]) -> bool:
        """Whether a part has lost what its number counts, to a paraphrase: "[won every fight,] 15 in all"."""
        if len(tags) > 1 or not self._positions.is_number(Unit(tags[0], 0, 0)):
            return False
        sentences, telling = self._counts.sentences[tags[0]], Stands.UNIT | Stands.EARLY
        own = [
            word
            for _, word, stands in self._positions.of(phrase.children)
            if word not in self._counts.small and (stands & telling or self.reasons.of(word, tags[0]).named)
        ]
        return (
            not own
            and any(OPENING in one for one in sentences)
            and bool(self._counts.claims(phrase.children) - self._counts.small)
        )

    def _is_led(self, children: Sequence[object], unit: Unit) -> bool:
        """Whether a word just before a value is neither a verb, a sign nor the field's name."""
        return any(
            self._lexicon.lower[word].isalpha()
            and not (word in self._verbs or self.reasons.of(word, unit.tag).named)
            for word in self._counts.leading(children, children.index(unit))
        )

    def _takes_another_s_place(self, children: Sequence[object], claims: frozenset[int]) -> bool:
        """A writer's "between 5 and", for a least of 2, is a slip, though the mean happens to be 5."""
        signature = self._classes.signature
        for at, leaf in enumerate(children):
            if not (isinstance(leaf, Unit) and self._positions.is_number(leaf)):
                continue
            parent, _, member = signature(leaf.tag).type.rpartition(".")
            words = [self._lexicon.lower[word] for word in claims if parent]
            if not parent or any(
                self._language.related(w, term) for w in words for term in name_terms(member)
            ):
                continue
            word = self._counts.neighbour(children, at - 2)
            times = self._counts.preceded[word] if isinstance(word, int) else Counter[int]()
            siblings = [n for tag, n in times.items() if signature(tag).type.rpartition(".")[0] == parent]
            if 0 < times.get(leaf.tag, 0) < _OUTNUMBERED * max(siblings, default=0):
                return True
        return False

    def _as_a_whole(self, phrase: Node, claims: frozenset[int]) -> list[tuple[str, ...] | None]:
        """The tests for what no single word shows: who does it to whom, and that no "not" is missing."""
        leaves, units = with_subject(phrase), units_of(phrase.children)
        sides = [(unit.tag, side) for unit in units if (side := self._counts.side(leaves, unit))]
        found = [self.reasons.way_round(tag, *side) for tag, side in sides]
        found.append(self._arrangements.tests(phrase))
        tags = tuple(sorted(unit.tag for unit in units))
        for word in sorted(self._fuller.get((tags, claims), ())):
            if self._lexicon.lower[word] in self._language.negations:
                reason = self.reasons.of(word, tag := self._words.owners(word, tags)[0])
                if reason.firm or reason.share > 1 - CERTAIN:
                    found.append(self.reasons.without(word, tag) if reason.firm else None)
        return found

    def _unqualified(
        self, own: int, tag: int, tags: tuple[int, ...], claims: frozenset[int]
    ) -> Iterator[str]:
        """Where the record tells when writers qualify a judgement, it also tells when they do not."""
        key = tuple(sorted(tags)), claims
        for word in sorted(self._fuller.get(key, ()) if self._words.phrases[key] else ()):
            reason = self.reasons.of(word, tag)
            if reason.firm and reason.share >= CERTAIN and self._words.owners(word, tags)[0] == tag:
                yield from self.reasons.without(word, tag)
                yield from self.precedents.of_word(own, tag, True, word)

    def _is_told(self, tag: int, tests: Sequence[str]) -> bool:
        """A number may go unsaid only where words tell what it is like."""
        kind = self._classes.signature(tag).type
        return not self._is_number_in_words(tag) or any(
            kind in parse_expression(test).names for test in tests
        )

    def _is_number_in_words(self, tag: int) -> bool:
        first = self._classes.members[tag][0]
        return first.phrased and first.sort is Sort.NUMBER

    def _find_essential(self, tag: int) -> list[str]:
        """ "Runway" in `runwayName`: without it, "is named" would be said of the subject."""
        kind, counts = self._classes.types[tag], self._counts
        tags = [
            own for own, other in enumerate(self._classes.types) if other == kind and own in counts.places
        ]
        # A value's own words need not name its type, though those of other values do.
        tags = [tag] if self._classes.members[tag][0].phrased and tag in tags else tags
        total = sum(len(counts.places[own]) for own in tags)
        held = {
            term: sum(len(counts.sayings.get((own, counts.numbers.get(term, -1)), ())) for own in tags)
            for term in name_terms(self._classes.signature(tag).type)
        }
        return [term for term, count in held.items() if count >= max(5, MAJORITY * total)]

    def _keeps_relations(
        self, children: Sequence[object], tags: tuple[int, ...], has_word: Callable[[int], bool]
    ) -> bool:
        # "X is Y" says that they are the same, so it needs more writers behind it than "X is in Y".
        equates = any(
            a in self._copulas and isinstance(b, int) and mentioned(b) >= 0 for a, b in pairwise(children)
        )
        least = HALF if equates and self._classes.signature(tags[0]).triple else _WORDLESS
        wordless, places = self._counts.wordless, self._counts.places
        if not all(wordless[tag] >= least * len(places[tag]) or has_word(tag) for tag in tags):
            return False
        words = [self._lexicon.lower[leaf] for leaf in children if isinstance(leaf, int) and leaf >= 0]
        related = self._language.related
        return all(
            any(related(term, word) for word in words)
            for tag in tags
            if not self._is_number_in_words(tag)
            for term in self._essential(tag)
        )

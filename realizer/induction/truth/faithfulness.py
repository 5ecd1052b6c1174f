"""Every word of a phrase that claims something needs a reason. Together, the reasons give its condition.

| The word | Is kept |
|---|---|
| is in the field's name, or in practically every sentence where its condition holds | always |
| stands in another's place, and the record predicts which | under that condition |
| stands in another's place, and nothing predicts which | as the relation's own word, or by a clear majority |
| is an addition, a number, a name or one of several units | never |
"""

from collections import Counter
from collections.abc import Callable, Container, Iterator, Mapping, Sequence
from functools import cache, partial
from itertools import combinations, pairwise
from typing import NamedTuple

from plansmith.corpus.expressions.evaluation import parse_expression
from plansmith.corpus.facts.typed import Sort
from plansmith.corpus.languages import Language
from plansmith.corpus.words import name_terms
from plansmith.realizer.grammar.extraction import Node, Unit, mentioned, units_of
from plansmith.realizer.grammar.lexicon import Lexicon
from plansmith.realizer.induction.syntax.brackets import with_subject
from plansmith.realizer.induction.truth.arrangements import Arrangements
from plansmith.realizer.induction.truth.positions import Positions, Stands
from plansmith.realizer.induction.truth.precedents import Precedents
from plansmith.realizer.induction.truth.presumptions import Presumptions, differ
from plansmith.realizer.induction.truth.reasons import CERTAIN, MAJORITY, USUAL_PARAPHRASE, Reason, Reasons
from plansmith.realizer.induction.truth.word_counts import WordCounts
from plansmith.realizer.induction.values.value_classes import ValueClasses

# Shares of a tag's sentences.
_HALF = 0.5
_SOME = 0.04
"""A rarer word is a slip."""
_WORDLESS = 0.15
"""So many must say a tag with no word of its own, if a phrase is to."""
_PLAINER = 0.05
"""A word is an addition if the phrase is this common without it."""
_OUTNUMBERED = 0.2
"""A number this much rarer after some word than another member of its object is a slip for that one."""
_USUAL_VERB, _WITNESSES = 0.2, 5
_CLEARLY = 1.25
_FEW_SUBJECTS = 3
_MOST_CLAIMS = 7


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
        self.reasons, self._verbs, self._values = Reasons(counts, classes, lexicon, language), verbs, values
        self.precedents = Precedents(counts, classes, self.reasons)
        self._arrangements = Arrangements(counts, classes, self.reasons)
        self._copulas = lexicon.among(language.copulas)
        self._positions = Positions(counts, classes, lexicon, language, verbs)
        self.presumptions = Presumptions(
            counts, classes, lexicon, language, verbs, self.reasons, self.precedents, self._positions
        )
        self._small = counts.small
        self._numbers = dict(zip(lexicon.lower, counts.tokens, strict=True))
        self._plainer = Counter[tuple[tuple[int, ...], frozenset[int]]]()
        self._fuller: dict[tuple[tuple[int, ...], frozenset[int]], set[int]] = {}
        """A phrase's tags and words -> each word that another phrase has as well."""
        self._limited = cache(
            lambda word, tag, stands: [*self.presumptions.of(word, tag, stands, self.reasons.of(word, tag))]
        )
        self._judged, self._admitted = cache(self._judge), cache(self._admits)
        self._said_with_some, self._describes = cache(self._count_with_some), cache(self._positions.describes)
        self._contested = cache(self._find_contested)
        self._essential, self._owner = cache(self._find_essential), cache(self._find_owner)

    def compare(self, phrases: Mapping[Node, int]) -> None:
        """Take note of all the phrases that writers use, and how often: one may be another's plain form."""
        self._arrangements.compare(phrases)
        for phrase, count in phrases.items():
            tags = tuple(sorted(unit.tag for unit in units_of(phrase.children)))
            claims = frozenset(self._counts.claims(phrase.children))
            self._plainer[tags, claims] += count
            for word in claims if count > 1 and not self._classes.signature(tags[0]).triple else ():
                self._fuller.setdefault((tags, claims - {word}), set()).add(word)

    def _find_owner(self, word: int, tags: tuple[int, ...]) -> list[int]:
        """The tags that a word may belong to, the likeliest first."""
        sayings, places = self._counts.sayings, self._counts.places
        terms, text = self.reasons.terms, self._lexicon.lower[word]

        def likeness(tag: int) -> tuple[bool, float]:
            named = any(self._language.related(text, term) for term in terms(tag))
            return not named, -round(len(sayings.get((tag, word), ())) / len(places[tag]), 6)

        def explained(tag: int) -> float:
            reason = self.reasons.of(word, tag)
            return round(reason.share * reason.times, 6)

        owners = sorted(dict.fromkeys(tags), key=likeness)
        first = self.reasons.of(word, owners[0])
        if first.named or self._classes.signature(tags[0]).triple:
            return owners
        # No tag explains more uses than it has, and a reason takes long to find.
        if all(len(sayings.get((tag, word), ())) <= _CLEARLY * explained(owners[0]) for tag in owners[1:]):
            return owners
        # A word for high values is common beside any field that is said only with those.
        best = max(owners, key=lambda tag: explained(tag) * self.reasons.of(word, tag).firm)
        clear = self.reasons.of(word, best).firm and explained(best) > _CLEARLY * explained(owners[0])
        # A test that only shows another field to be there explains no more than that field does.
        plain = max(owners, key=lambda tag: explained(tag) * (not self.reasons.of(word, tag).firm))
        best = plain if _CLEARLY * explained(plain) >= explained(best) else best
        return sorted(owners, key=lambda tag: tag != best) if clear else owners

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
        reach, doubts, rejected, worded = 1.0, 0, [], set[int]()
        others: list[tuple[Callable[[int], bool], list[int]]] = []
        for at, word, stands in self._positions.of(children):
            owners = self._owner(word, tags)
            if Stands.PARAPHRASE in stands or word in self._counts.local:
                end, unit = next(
                    ((n, u) for n, u in enumerate(children) if n > at and isinstance(u, Unit)), (0, None)
                )
                if unit and (Stands.PARAPHRASE in stands or word in self._counts.leading(children, end)):
                    owners = [unit.tag]
            allows = partial(self._allows, word, stands, tags, claims)
            triple = self._classes.signature(owners[0]).triple
            candidates = owners if triple else owners[:1]
            owner = next(filter(allows, candidates), None)
            if owner is None or (
                self._describes(word, stands)
                and self._contested(word, owners[0], self._counts.around(children, at))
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
            if not (triple or reason.named) and self._describes(word, stands):
                tests += self._unqualified(word, owner, tags, claims)
            if not (triple or reason.named or reason.firm):
                tests += self.presumptions.as_a_comment(children, at, stands)
            tests += [*reason.tests, *self._limited(word, owner, stands)]
            reach = min(reach, reason.reach)
            doubts += not (
                triple
                or Stands.PARAPHRASE in stands
                or reason.is_sure
                or self._positions.is_verb(word, stands)
            )
        whole = (
            [] if rejected or self._classes.signature(tags[0]).triple else self._as_a_whole(phrase, claims)
        )
        if None in whole or self._takes_another_s_place(children, claims):
            return None, []
        tests += [test for own in whole for test in own or ()]
        if not (self._classes.signature(tags[0]).triple or self._plainer[tuple(sorted(tags)), claims]):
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
                reason = self.reasons.of(word, tag := self._owner(word, tags)[0])
                if reason.firm or reason.share > 1 - CERTAIN:
                    found.append(self.reasons.without(word, tag) if reason.firm else None)
        return found

    def _unqualified(
        self, own: int, tag: int, tags: tuple[int, ...], claims: frozenset[int]
    ) -> Iterator[str]:
        """Where the record tells when writers qualify a judgement, it also tells when they do not."""
        for word in sorted(self._fuller.get((tuple(sorted(tags)), claims), ())):
            reason = self.reasons.of(word, tag)
            if reason.firm and reason.share >= CERTAIN and self._owner(word, tags)[0] == tag:
                yield from self.reasons.without(word, tag)
                yield from self.precedents.of_word(own, tag, True, word)

    def _find_contested(self, word: int, tag: int, around: tuple[object, object]) -> bool:
        """ "Two flap pockets", where others with the same record have two patch pockets."""
        reason, text = self.reasons.of(word, tag), self._lexicon.lower[word]
        if reason.named:
            return False
        rivals = [w for w in self._counts.between.get(around, ()) if differ(text, self._lexicon.lower[w])]
        return self.reasons.is_contested(word, tag, rivals)

    def _is_told(self, tag: int, tests: Sequence[str]) -> bool:
        """A number may go unsaid only where words tell what it is like."""
        kind = self._classes.signature(tag).type
        return not self._is_number_in_words(tag) or any(
            kind in parse_expression(test).names for test in tests
        )

    def _is_number_in_words(self, tag: int) -> bool:
        first = self._classes.members[tag][0]
        return first.phrased and first.sort is Sort.NUMBER

    def _allows(
        self, word: int, stands: Stands, tags: tuple[int, ...], claims: frozenset[int], tag: int
    ) -> bool:
        admitted = self._admitted(word, tag, stands)
        return not self._is_addition(word, tag, tags, claims) if admitted is None else admitted

    def _admits(self, word: int, tag: int, stands: Stands) -> bool | None:
        """None if that depends on whether the word is an addition to its phrase."""
        language, text, reason = self._language, self._lexicon.lower[word], self.reasons.of(word, tag)
        if reason.named:
            return True
        if Stands.PARAPHRASE in stands:
            return reason.times > 1 and reason.share >= USUAL_PARAPHRASE or text in language.negations
        if self._is_the_relation_s_verb(word, tag, stands):
            return True
        if reason.times < 2 or reason.personal or text in language.pointing:
            return False
        if (text in language.gendered or self._has_twin(text, tag)) and not reason.firm:
            return False
        # "Welt pockets" in boys' shirts with a mandarin collar are one maker's batch, and no rule.
        others = [
            column for column in reason.columns if self._classes.signature(tag).type not in column.fields
        ]
        if len(others) > 1 and reason.reach < _SOME and Stands.UNIT in stands and self._has_rival(word, tag):
            return False
        if reason.share < self._least_share(word, tag, stands):
            return False
        if reason.share >= CERTAIN or self._classes.signature(tag).triple or word in self._verbs:
            return True
        if self._is_usual_unit(word, stands, reason):
            return True
        verb = self._positions.is_verb(word, stands) and not self._positions.is_number(Unit(tag, 0, 0))
        return verb or None

    def _is_the_relation_s_verb(self, word: int, tag: int, stands: Stands) -> bool:
        """A team "plays" in its league, though it does in its other sentences too, or is the only team."""
        language, text = self._language, self._lexicon.lower[word]
        verbal = self._positions.is_verb(word, stands) and text not in language.function_words
        if not (self._classes.signature(tag).triple and (verbal or text == language.also)):
            return False
        # A predicate's verb has been made singular.
        forms = {word, self._numbers.get(language.plural_verb(text), word)}
        times = sum(len(self._counts.sayings.get((tag, form), ())) for form in forms)
        return times >= max(_WITNESSES, _USUAL_VERB * len(self._counts.places[tag]))

    def _is_usual_unit(self, word: int, stands: Stands, reason: Reason) -> bool:
        usual = Stands.UNIT in stands and reason.share >= MAJORITY
        return usual and not self._language.is_participle(self._lexicon.lower[word])

    def _least_share(self, word: int, tag: int, stands: Stands) -> float:
        """The more a word claims, the more of its tag's sentences must have it."""
        language, text = self._language, self._lexicon.lower[word]
        reason, triple = self.reasons.of(word, tag), self._classes.signature(tag).triple
        if text in language.gendered or text in language.opinions or self._has_twin(text, tag):
            return CERTAIN
        if reason.firm:
            # A word that goes with a missing field may be a guess at its value.
            guess = any(test.startswith("not has(") for test in reason.tests[:1])
            return CERTAIN if guess and self._describes(word, stands) else _SOME
        sign = not text.isalpha() and text != "%" and not (triple and text[0] in "'.&")
        if sign or text in language.numbers or text in self._values:
            return CERTAIN
        if triple:
            few = len(self._counts.subjects[tag]) < _FEW_SUBJECTS
            careful = Stands.CLASSIFYING in stands or text in language.hedges or text in language.negations
            return _HALF if few or careful else _SOME
        if text in language.negations or (Stands.UNIT in stands and self._has_rival(word, tag)):
            return CERTAIN
        late = self._describes(word, stands) and Stands.EARLY not in stands
        if late or stands & (Stands.CLASSIFYING | Stands.MODIFYING):
            return MAJORITY
        return _HALF if text in language.hedges else _SOME

    def _count_with_some(self, tags: tuple[int, ...], words: tuple[int, ...], rest: frozenset[int]) -> int:
        """How often writers say these tags with the `rest` and any of the `words`."""
        subsets = (some for size in range(len(words) + 1) for some in combinations(words, size))
        return sum([self._plainer.get((tags, rest.union(some)), 0) for some in subsets])

    def _is_addition(self, word: int, tag: int, tags: tuple[int, ...], claims: frozenset[int]) -> bool:
        """Whether writers also say the same with some of the phrase's other words alone."""
        others = sorted([other for other in claims if other != word and self._owner(other, tags)[0] == tag])
        some, reason = tuple(others[:_MOST_CLAIMS]), self.reasons.of(word, tag)
        plainer = self._said_with_some((tag,), some, frozenset())
        if len(tags) > 1:
            plainer += self._count_with_some(tuple(sorted(tags)), some, claims.difference(others, [word]))
        # Under a firm condition, the plain form may be what writers use where it fails.
        predicted = reason.firm and self.reasons.share_with_synonyms(word, tag) >= MAJORITY
        least = (1 - CERTAIN + 1 - reason.reach) * len(self._counts.places[tag]) if predicted else 0
        return plainer > max(least, _PLAINER * reason.times)

    def _has_twin(self, text: str, tag: int) -> bool:
        """Whether writers also use the word in the other gender. Then the record must say which."""
        twins = [
            text.removesuffix(one) + other
            for endings in self._language.feminine
            for one, other in (endings, endings[::-1])
            if text.endswith(one) and len(text) > len(one) + 2
        ]
        return any((tag, self._numbers.get(twin, -1)) in self._counts.sayings for twin in twins)

    def _has_rival(self, word: int, tag: int) -> bool:
        """Whether another unit stands by the same number, and is not just another spelling of this one."""
        text, counts = self._lexicon.lower[word], self._counts.after[tag]
        rivals = [
            self._lexicon.lower[w]
            for w, n in counts.items()
            if n > 1 and w not in self._small and w not in self._verbs
        ]
        return any(differ(text, rival) for rival in rivals)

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
            term: sum(len(counts.sayings.get((own, self._numbers.get(term, -1)), ())) for own in tags)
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
        least = _HALF if equates and self._classes.signature(tags[0]).triple else _WORDLESS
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

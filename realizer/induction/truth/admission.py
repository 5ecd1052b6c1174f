"""Which tag a word belongs to, and whether enough of that tag's sentences have it.

| The word | Is kept |
|---|---|
| is in the field's name, or in practically every sentence where its condition holds | always |
| stands in another's place, and the record predicts which | under that condition |
| stands in another's place, and nothing predicts which | as the relation's own word, or by a clear majority |
| is an addition, a number, a name or one of several units | never |
"""

from collections import Counter
from collections.abc import Container
from functools import cache
from itertools import combinations

from plansmith.corpus.conditions.columns import Scale
from plansmith.corpus.languages import Language
from plansmith.realizer.grammar.extraction import Unit
from plansmith.realizer.grammar.lexicon import Lexicon
from plansmith.realizer.induction.truth.positions import Positions, Stands
from plansmith.realizer.induction.truth.presumptions import differ
from plansmith.realizer.induction.truth.reasons import CERTAIN, MAJORITY, USUAL_PARAPHRASE, Reason, Reasons
from plansmith.realizer.induction.truth.word_counts import WordCounts
from plansmith.realizer.induction.values.value_classes import ValueClasses

# Shares of a tag's sentences.
HALF = 0.5
_SOME = 0.04
"""A rarer word is a slip."""
_PLAINER = 0.05
"""A word is an addition if the phrase is this common without it."""
_USUAL_VERB, _WITNESSES = 0.2, 5
_CLEARLY = 1.25
_FEW_SUBJECTS = 3
_MOST_CLAIMS = 7


class Admission:
    """Decides on the single words of one corpus."""

    def __init__(
        self,
        counts: WordCounts,
        classes: ValueClasses,
        lexicon: Lexicon,
        language: Language,
        verbs: Container[object],
        values: Container[str],
        reasons: Reasons,
        positions: Positions,
    ) -> None:
        self._counts, self._classes, self._lexicon, self._language = counts, classes, lexicon, language
        self._verbs, self._values, self._reasons, self._positions = verbs, values, reasons, positions
        self._small, self._numbers = counts.small, counts.numbers
        self.phrases = Counter[tuple[tuple[int, ...], frozenset[int]]]()
        """How often writers say some tags with just these claiming words."""
        self.owners, self.is_contested = cache(self._find_owner), cache(self._find_contested)
        self._admitted, self._said_with_some = cache(self._admits), cache(self._count_with_some)

    def _find_owner(self, word: int, tags: tuple[int, ...]) -> list[int]:
        """The tags that a word may belong to, the likeliest first."""
        sayings, places = self._counts.sayings, self._counts.places
        terms, text = self._reasons.terms, self._lexicon.lower[word]

        def likeness(tag: int) -> tuple[bool, float]:
            named = any(self._language.related(text, term) for term in terms(tag))
            return not named, -round(len(sayings.get((tag, word), ())) / len(places[tag]), 6)

        def explained(tag: int) -> float:
            reason = self._reasons.of(word, tag)
            return round(reason.share * reason.times, 6)

        owners = sorted(dict.fromkeys(tags), key=likeness)
        first = self._reasons.of(word, owners[0])
        if first.named or self._classes.signature(tags[0]).triple:
            return owners
        # No tag explains more uses than it has, and a reason takes long to find.
        if all(len(sayings.get((tag, word), ())) <= _CLEARLY * explained(owners[0]) for tag in owners[1:]):
            return owners
        # A word for high values is common beside any field that is said only with those.
        best = max(owners, key=lambda tag: explained(tag) * self._reasons.of(word, tag).firm)
        clear = self._reasons.of(word, best).firm and explained(best) > _CLEARLY * explained(owners[0])
        # A test that only shows another field to be there explains no more than that field does.
        plain = max(owners, key=lambda tag: explained(tag) * (not self._reasons.of(word, tag).firm))
        best = plain if _CLEARLY * explained(plain) >= explained(best) else best
        return sorted(owners, key=lambda tag: tag != best) if clear else owners

    def allows(
        self, word: int, stands: Stands, tags: tuple[int, ...], claims: frozenset[int], tag: int
    ) -> bool:
        """Whether a word may go with a tag, in a phrase of these `tags` and `claims`."""
        admitted = self._admitted(word, tag, stands)
        return not self._is_addition(word, tag, tags, claims) if admitted is None else admitted

    def _admits(self, word: int, tag: int, stands: Stands) -> bool | None:
        """None if that depends on whether the word is an addition to its phrase."""
        language, text, reason = self._language, self._lexicon.lower[word], self._reasons.of(word, tag)
        if reason.named:
            return True
        others = [
            column for column in reason.columns if self._classes.signature(tag).type not in column.fields
        ]
        if Stands.PARAPHRASE in stands:
            # "Rain or drizzle" at some temperatures and some wind speeds is one office's spell of weather.
            local = sum(column.scale is Scale.AMOUNT for column in others) > 1
            return (
                reason.times > 1 and reason.share >= USUAL_PARAPHRASE and not local
            ) or text in language.negations
        if self._is_the_relation_s_verb(word, tag, stands):
            return True
        if reason.times < 2 or reason.personal or text in language.pointing:
            return False
        # No test sees a triple's number, so nothing would keep "a large city" from a village.
        if (
            self._classes.signature(tag).triple
            and Stands.MODIFYING in stands
            and self._positions.is_number(Unit(tag, 0, 0))
        ):
            return language.is_plain_noun(text) and reason.share >= self._least_share(word, tag, stands)
        if (text in language.gendered or self._has_twin(text, tag)) and not reason.firm:
            return False
        # "Welt pockets" in boys' shirts with a mandarin collar are one maker's batch, and no rule.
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

    def _is_usual_unit(self, word: int, stands: Stands, reason: Reason) -> bool:
        usual = Stands.UNIT in stands and reason.share >= MAJORITY
        return usual and not self._language.is_participle(self._lexicon.lower[word])

    def _least_share(self, word: int, tag: int, stands: Stands) -> float:
        """The more a word claims, the more of its tag's sentences must have it."""
        language, text = self._language, self._lexicon.lower[word]
        reason, triple = self._reasons.of(word, tag), self._classes.signature(tag).triple
        if text in language.gendered or text in language.opinions or self._has_twin(text, tag):
            return CERTAIN
        if reason.firm:
            # A word that goes with a missing field may be a guess at its value. One text without it shows so.
            guess = any(test.startswith("not has(") for test in reason.tests[:1])
            return 1.0 if guess and self._positions.describes(word, stands) else _SOME
        sign = not text.isalpha() and text != "%" and not (triple and text[0] in "'.&")
        if sign or text in language.numbers or text in self._values:
            return CERTAIN
        if triple:
            few = len(self._counts.subjects[tag]) < _FEW_SUBJECTS
            careful = Stands.CLASSIFYING in stands or text in language.hedges or text in language.negations
            return HALF if few or careful else _SOME
        if text in language.negations or (Stands.UNIT in stands and self._has_rival(word, tag)):
            return CERTAIN
        late = self._positions.describes(word, stands) and Stands.EARLY not in stands
        if late or stands & (Stands.CLASSIFYING | Stands.MODIFYING):
            return MAJORITY
        return HALF if text in language.hedges else _SOME

    def _count_with_some(self, tags: tuple[int, ...], words: tuple[int, ...], rest: frozenset[int]) -> int:
        """How often writers say these tags with the `rest` and any of the `words`."""
        subsets = (some for size in range(len(words) + 1) for some in combinations(words, size))
        return sum([self.phrases.get((tags, rest.union(some)), 0) for some in subsets])

    def _is_addition(self, word: int, tag: int, tags: tuple[int, ...], claims: frozenset[int]) -> bool:
        """Whether writers also say the same with some of the phrase's other words alone."""
        others = sorted([other for other in claims if other != word and self.owners(other, tags)[0] == tag])
        some, reason = tuple(others[:_MOST_CLAIMS]), self._reasons.of(word, tag)
        plainer = self._said_with_some((tag,), some, frozenset())
        if len(tags) > 1:
            plainer += self._count_with_some(tuple(sorted(tags)), some, claims.difference(others, [word]))
        # Under a firm condition, the plain form may be what writers use where it fails.
        predicted = reason.firm and self._reasons.share_with_synonyms(word, tag) >= MAJORITY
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

    def _find_contested(self, word: int, tag: int, around: tuple[object, object]) -> bool:
        """ "Two flap pockets", where others with the same record have two patch pockets."""
        reason, text = self._reasons.of(word, tag), self._lexicon.lower[word]
        if reason.named:
            return False
        rivals = [w for w in self._counts.between.get(around, ()) if differ(text, self._lexicon.lower[w])]
        return self._reasons.is_contested(word, tag, rivals)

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

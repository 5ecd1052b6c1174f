"""What a word of a wording takes for granted, and the unit that a number always has."""

import re
from collections.abc import Container, Iterator, Sequence
from itertools import takewhile
from os.path import commonprefix

from plansmith.corpus.languages import Language
from plansmith.corpus.languages.currencies import is_currency_code
from plansmith.corpus.words import name_terms
from plansmith.realizer.grammar.extraction import Node, Unit, mentioned
from plansmith.realizer.grammar.lexicon import Lexicon, join
from plansmith.realizer.grammar.symbols import CONJUNCTION
from plansmith.realizer.induction.truth.positions import Claim, Positions, Stands
from plansmith.realizer.induction.truth.precedents import Precedents
from plansmith.realizer.induction.truth.reasons import CERTAIN, Reason, Reasons
from plansmith.realizer.induction.truth.word_counts import WordCounts
from plansmith.realizer.induction.values.value_classes import ValueClasses
from plansmith.realizer.style.house_style import UsualUnit

_PROVEN = 6
"""A word seen less often may well depend on the value, without its showing."""
_SCALED = re.compile(r"\bvalue\)? [*/]|^clock\(value")


class Presumptions:
    """Chooses among a word's precedents by the part that it plays in its phrase."""

    def __init__(
        self,
        counts: WordCounts,
        classes: ValueClasses,
        lexicon: Lexicon,
        language: Language,
        verbs: Container[object],
        reasons: Reasons,
        precedents: Precedents,
        positions: Positions,
    ) -> None:
        self._counts, self._classes, self._lexicon, self._language = counts, classes, lexicon, language
        self._verbs, self._small, self._hyphens = verbs, counts.small, lexicon.among("-")
        self._reasons, self._precedents, self._positions = reasons, precedents, positions

    def of(self, word: int, tag: int, stands: Stands, reason: Reason) -> Iterator[str]:
        """What must be as it always was for a word to hold, though nothing ever showed that it matters."""
        text, signature = self._lexicon.lower[word], self._classes.signature(tag)
        describes = self._positions.describes(word, stands) and not reason.named
        # A verb or a noun that other words part from the value only sets the scene: "labs showed a pulse of".
        scene = stands in Stands.EARLY | Stands.HEADING and Stands.EARLY in stands
        scene &= not describes or self._language.is_plain_noun(text)
        yield from reason.tests if reason.firm or not (scene and self._counts.is_shared(word, tag)) else ()
        if signature.triple:
            return
        if Stands.PARAPHRASE in stands:
            if reason.firm:
                yield from self._precedents.of_word(word, tag, False)
            value = self._classes.members[tag][0].value
            if value is not None and not (reason.named or self._language.related(text, str(value))):
                yield from self._precedents.of_paraphrase(tag)
            return
        if describes:
            yield from self._reasons.lengths(word, tag)
        if not (reason.named or word in self._small):
            yield from self._precedents.of_values(word, tag)
        if reason.firm or not (reason.named or word in self._small or Stands.UNIT in stands):
            yield from self._precedents.of_word(word, tag, describes and Stands.UNIT not in stands)
        judges = bool(stands & (Stands.PREDICATIVE | Stands.MODIFYING)) and not reason.named
        judges &= text not in self._language.hedges and word not in self._small
        judges &= not (self._language.is_participle(text) and reason.share >= CERTAIN)
        rare = not (reason.is_sure or reason.times >= _PROVEN or scene)
        if rare or (judges and Stands.PREDICATIVE in stands) or text in self._language.opinions:
            yield from [reason.within] * bool(reason.within)
        for column in self._reasons.table(tag).constants if judges or Stands.UNIT in stands else ():
            name, key = column.fields[0], column.keys[0]
            unit = isinstance(key, str) and (
                (is_currency_code(key.upper()) and bool(self._language.currency_of(text)))
                or _same_unit(text, key)
                or not set(name_terms(name)).isdisjoint(name_terms(signature.type))
                or (len(key) <= 4 and not text.isalpha())
            )
            if name != signature.type and (unit if Stands.UNIT in stands else Stands.PREDICATIVE in stands):
                yield column.equals([0])

    def as_a_comment(
        self, children: Sequence[Node | Unit | int], at: int, stands: Stands, explained: bool
    ) -> Iterator[str]:
        """The tests for a word that nothing explains, and that may be about any value of its conjunct.

        Or about a field that is never said, unless its phrase has another word, which is `explained`.
        """
        leaf, precedents = children[at], self._precedents
        assert isinstance(leaf, int)
        word, text = self._counts.tokens[leaf], self._lexicon.words[leaf]
        verb = self._positions.is_verb(word, stands) and leaf not in self._small
        for end, unit in enumerate(children):
            between = children[min(at, end) + 1 : max(at, end)]
            apart = CONJUNCTION in between and any(isinstance(one, Unit) for one in between)
            if not isinstance(unit, Unit) or apart:
                continue
            tag, claim = unit.tag, self._claim(children, at, stands, end, unit.tag)
            if claim:
                yield from precedents.of_comment(tag, claim)
            if claim >= Claim.COMMENT:
                yield from precedents.of_pairs(word, tag)
            if claim >= Claim.COMMENT or verb:
                yield from precedents.of_place(word, tag)
            if verb and self._positions.is_number(unit):
                yield from self._as_a_change(tag, children[end + 1 :])
            if (claim >= Claim.COMMENT or verb) and self._positions.is_number(unit):
                yield from precedents.of_limits(word, tag)
            if claim >= Claim.QUALITY and self._gives_a_class(text, stands):
                yield from precedents.of_class(tag)
            # In "returns were high", the word is about the field that is its subject.
            own = Stands.PREDICATIVE in stands and self._has_name(children[:at], tag)
            if claim >= Claim.EVENT and not (explained or own):
                yield from precedents.of_the_unsaid(tag, self._language.is_participle(text))

    def _gives_a_class(self, text: str, stands: Stands) -> bool:
        """Whether a word is a name, or an adjective after "is a"."""
        adjective = Stands.CLASSIFYING | Stands.MODIFYING in stands and not self._may_be_a_noun(text)
        return adjective or self._is_a_name(text)

    def _as_a_change(self, tag: int, rest: Sequence[Node | Unit | int]) -> list[str]:
        """The tests for a verb's number, if what follows makes it a percentage or the first of a pair."""
        words = (one for one in rest if one not in self._small or one == CONJUNCTION)
        for one in words:
            if isinstance(one, Unit):
                return self._precedents.of_change(tag, one.tag) if self._positions.is_number(one) else []
            text = self._lexicon.lower[one] if isinstance(one, int) and one >= 0 else ""
            if text == "%":
                return self._precedents.of_change(tag, None)
            if one == CONJUNCTION or text.isalpha():
                break
        return []

    def _is_a_name(self, text: str) -> bool:
        """Also after an elided word: "d'Europe"."""
        return re.split("['’]", text)[-1].istitle() and not self._language.capital_nouns

    def _may_be_a_noun(self, text: str) -> bool:
        """Whether no dictionary has a word as one that describes."""
        return self._language.is_plain_noun(text) or not self._language.is_in_dictionary(text.lower())

    def _has_name(self, leaves: Sequence[object], tag: int) -> bool:
        return any(self._reasons.of(word, tag).named for word in self._counts.claims(leaves))

    def _claim(
        self, children: Sequence[Node | Unit | int], at: int, stands: Stands, end: int, tag: int
    ) -> Claim:
        """That of the word at one place, about the value whose tag is at `end`."""
        leaf, after = children[at], children[at + 1 : at + 2]
        assert isinstance(leaf, int)
        word, text = self._counts.tokens[leaf], self._lexicon.words[leaf]
        noun = self._may_be_a_noun(text)
        if leaf in self._small or Stands.PARAPHRASE in stands or (Stands.UNIT in stands and noun):
            return Claim.NOTHING
        if Stands.UNIT in stands:
            return Claim.EVENT
        if stands & (Stands.MEASURED | Stands.NAMING) and not self._positions.is_verb(word, stands):
            named = at > 0 and self._has_name(children[at - 1 : at], tag)
            if stands & (Stands.PREDICATIVE | Stands.CLASSIFYING):
                return Claim.EVENT
            if named and self._language.noun_first:
                return Claim.QUALITY
            # Not so a word that completes the field's name ("heart rate"), or is no noun ("dipping to 12").
            if noun and not named:
                return Claim.MEASURE
            return Claim.NOTHING if noun or Stands.EARLY in stands else Claim.EVENT
        if not self._positions.describes(word, stands):
            if self._is_whole_without(children, at, end, tag):
                return Claim.VERDICT
            numbered = any(map(self._positions.is_number, children))
            return Claim.NOTHING if numbered else Claim.EVENT
        # What stands between a noun and its number is no head for it: "a high near 46".
        plain = Stands.MODIFYING in stands and Stands.CLASSIFYING not in stands
        if plain and at + 3 == end and mentioned(children[end - 1]) >= 0:
            return Claim.MEASURE
        # A noun that sorts a number is seldom one for its size: "a guest score".
        sorts = Stands.CLASSIFYING not in stands and self._positions.is_number(children[end])
        if sorts and self._language.is_plain_noun(text) and text not in self._language.numbers:
            return Claim.COMMENT
        if self._is_a_name(text) or (Stands.MODIFYING in stands and self._has_name(after, tag)):
            return Claim.SORT
        qualifies = stands & (Stands.MODIFYING | Stands.PREDICATIVE) and Stands.HEADING not in stands
        manner = self._follows_a_verb(children, at) and not any(mentioned(one) >= 0 for one in after)
        if qualifies or manner or not self._hyphens.isdisjoint(after):
            return Claim.QUALITY
        return Claim.COMMENT if Stands.HEADING in stands else Claim.DEGREE

    def _follows_a_verb(self, children: Sequence[Node | Unit | int], at: int) -> bool:
        before = self._counts.claims(children[max(0, at - 1) : at])
        return any(self._positions.is_verb(word, Stands.EARLY) for word in before)

    def _is_whole_without(self, children: Sequence[Node | Unit | int], at: int, end: int, tag: int) -> bool:
        """Whether a verb has a number only by the way. One that is its subject or its object completes it."""
        # The number may only qualify another value: "is heated by an 8 kW oil boiler".
        rest = takewhile(lambda one: one not in self._small, children[end + 1 :])
        if not self._positions.is_number(children[end]) or any(isinstance(one, Unit) for one in rest):
            return False
        if (
            end < at
            or mentioned(children[end - 1]) < 0
            or any(map(self._positions.is_number, children[at:end]))
        ):
            return False
        # The field's name is the subject in "turnout came to 40%", and makes a label of "week 14".
        if self._has_name([*children[: at + 2], children[end - 2]], tag):
            return False
        # And it is the object in "showed a pulse of 80".
        lead = takewhile(lambda one: not self._has_name([one], tag), children[at + 1 : end])
        between = [self._lexicon.lower[one] for one in lead if one in self._small]
        language = self._language
        return any(
            text not in language.articles and text not in language.hedges
            for text in between
            if text.isalpha() or text in (",", "(")
        )

    def usual_unit(self, tag: int) -> UsualUnit | None:
        """The sign and the word that a tag's number always has, for when its type is said by its name."""
        found, tests, times = ["", ""], list[str](), len(self._counts.places[tag])
        # The $ of `cents / 100` is not that of the cents.
        scaled = (
            own for (one, text), own in self._counts.computed.items() if one == tag and _SCALED.search(text)
        )
        if sum(map(len, scaled)) > (1 - CERTAIN) * times:
            return None
        for side, counts in enumerate((self._counts.before[tag], self._counts.after[tag])):
            for word, count in counts.most_common(1) if self._positions.is_number(Unit(tag, 0, 0)) else ():
                text, reason = self._lexicon.lower[word], self._reasons.of(word, tag)
                sign = self._language.currency_of(text) and not text.isalpha()
                fits = self._is_a_unit(word, tag, bool(found[0])) if side else sign
                if fits and count >= max(3, CERTAIN * times):
                    whole, often = (self._counts.units[tag].most_common(1) or [((), 0)])[0]
                    words = whole if side else (word,)
                    if not side or often >= CERTAIN * times:
                        found[side] = join(self._lexicon.words[one] for one in words)
                        tests += self.of(word, tag, Stands.UNIT, reason)
        return UsualUnit(found[0], found[1], " and ".join(dict.fromkeys(tests))) if any(found) else None

    def _is_a_unit(self, word: int, tag: int, signed: bool) -> bool:
        """Not so in "paid $5 promptly", where the number has a sign, nor in "a magnitude 4 earthquake"."""
        text, language = self._lexicon.lower[word], self._language
        if word in self._small or word in self._verbs or (signed and not self._may_be_a_noun(text)):
            return False
        labels = [
            self._lexicon.lower[one]
            for one, _ in self._counts.before[tag].most_common(1)
            if one not in self._verbs
        ]
        return not (language.is_plain_noun(text) and any(map(language.is_plain_noun, labels)))


def differ(one: str, other: str) -> bool:
    """A sign and a word, as "%" and "percent", are taken for two spellings."""
    return one.isalpha() == other.isalpha() and not _same_unit(one, other)


def _same_unit(one: str, other: str) -> bool:
    """Whether two words may name one unit: "kg", "kilos" and "kilograms"."""
    shorter, longer = sorted((one, other), key=len)
    letters = iter(longer)
    return one[:1] == other[:1] and (
        all(letter in letters for letter in shorter) or len(commonprefix([one, other])) > 3
    )

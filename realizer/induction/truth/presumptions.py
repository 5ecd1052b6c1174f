"""What a word of a wording takes for granted, and the unit that a number always has."""

import re
from collections.abc import Container, Iterator, Sequence
from os.path import commonprefix

from plansmith.corpus.languages import Language
from plansmith.corpus.languages.currencies import is_currency_code
from plansmith.corpus.words import name_terms
from plansmith.realizer.grammar.extraction import Unit
from plansmith.realizer.grammar.lexicon import Lexicon, join
from plansmith.realizer.induction.truth.positions import Positions, Stands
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
        if signature.triple:
            return
        if Stands.PARAPHRASE in stands:
            if reason.firm:
                yield from self._precedents.of_word(word, tag, False)
            value = self._classes.members[tag][0].value
            if value is not None and not (reason.named or self._language.related(text, str(value))):
                yield from self._precedents.of_paraphrase(tag)
            return
        describes = self._positions.describes(word, stands) and not reason.named
        if describes:
            yield from self._reasons.lengths(word, tag)
        if reason.firm or not (reason.named or word in self._small or Stands.UNIT in stands):
            yield from self._precedents.of_word(word, tag, describes and Stands.UNIT not in stands)
        judges = bool(stands & (Stands.PREDICATIVE | Stands.MODIFYING)) and not reason.named
        judges &= text not in self._language.hedges and word not in self._small
        judges &= not (self._language.is_participle(text) and reason.share >= CERTAIN)
        if (
            (judges and Stands.PREDICATIVE in stands)
            or text in self._language.opinions
            or not (reason.is_sure or reason.times >= _PROVEN)
        ):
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
        self, children: Sequence[object], at: int, stands: Stands, tags: tuple[int, ...]
    ) -> Iterator[str]:
        """The tests for a word that nothing explains, and that may be about any value of its phrase."""
        leaf, language, precedents = children[at], self._language, self._precedents
        assert isinstance(leaf, int)
        if leaf in self._small or stands & (Stands.UNIT | Stands.MEASURED):
            return
        name = self._lexicon.words[leaf].istitle() and not language.capital_nouns
        modifies = Stands.MODIFYING in stands or not self._hyphens.isdisjoint(children[at + 1 : at + 2])
        heads = self._counts.claims(children[at + 1 : at + 2]) if Stands.MODIFYING in stands else set()
        for tag in tags:
            yield from precedents.of_comment(tag)
            yield from precedents.of_degree(tag) if Stands.HEADING not in stands else ()
            yield from precedents.of_era(tag) if modifies else ()
            # "A citrus taste of lemon" sorts the value itself.
            if name or any(self._reasons.of(head, tag).named for head in heads):
                yield from precedents.of_name(tag)

    def usual_unit(self, tag: int) -> UsualUnit | None:
        """The sign and the word that a tag's number always has, for when its type is said by its name."""
        found, tests, times = ["", ""], [], len(self._counts.places[tag])
        # The $ of `cents / 100` is not that of the cents.
        scaled = (
            own for (one, text), own in self._counts.computed.items() if one == tag and _SCALED.search(text)
        )
        if sum(map(len, scaled)) > (1 - CERTAIN) * times:
            return None
        for side, counts in enumerate((self._counts.before[tag], self._counts.after[tag])):
            for word, count in counts.most_common(1) if self._positions.is_number(Unit(tag, 0, 0)) else ():
                text, reason = self._lexicon.lower[word], self._reasons.of(word, tag)
                fits = (
                    word not in self._small and word not in self._verbs
                    if side
                    else self._language.currency_of(text) and not text.isalpha()
                )
                if fits and count >= max(3, CERTAIN * times):
                    whole, often = (self._counts.units[tag].most_common(1) or [((), 0)])[0]
                    words = whole if side else (word,)
                    if not side or often >= CERTAIN * times:
                        found[side] = join(self._lexicon.words[one] for one in words)
                        tests += [*reason.tests, *self.of(word, tag, Stands.UNIT, reason)]
        return UsualUnit(found[0], found[1], " and ".join(dict.fromkeys(tests))) if any(found) else None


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

"""Where each word stands in its phrase. That decides what it may be claiming."""

from collections.abc import Container, Iterator, Sequence
from enum import Flag, IntEnum, auto
from functools import cache

from plansmith.corpus.facts.typed import Sort
from plansmith.corpus.languages import Language
from plansmith.realizer.grammar.extraction import Node, Unit, mentioned
from plansmith.realizer.grammar.lexicon import Lexicon
from plansmith.realizer.induction.delexicalisation import OPENING
from plansmith.realizer.induction.truth.word_counts import WordCounts
from plansmith.realizer.induction.values.value_classes import ValueClasses


class Stands(Flag):
    """Where a word is in its phrase."""

    ANYWHERE = 0
    PARAPHRASE = auto()
    PREDICATIVE = auto()
    """After a copula: "is normal"."""
    CLASSIFYING = auto()
    """After "is a", or in apposition: "Ann, an adult"."""
    MODIFYING = auto()
    """Between an article and the rest of a noun phrase."""
    UNIT = auto()
    """Straight after a number, or a sign before one."""
    NAMING = auto()
    """The noun whose value is given: "the chance of rain is"."""
    EARLY = auto()
    """Before the first value."""
    MEASURED = auto()
    """What a value is the measure of: "a high near 46", "180 cm tall"."""
    HEADING = auto()
    """A noun by itself, after an article or a preposition: "on the day"."""


class Claim(IntEnum):
    """How much a word may be saying about a value of its phrase."""

    NOTHING = 0
    """A joint, a unit, or the verb that takes the value: "costs $5"."""
    MEASURE = 1
    """What the value is of: "a fever of 39"."""
    EVENT = 2
    """What is said to be so, whatever the value: "was approved by the Senate", "is available for $5"."""
    COMMENT = 3
    """A noun by itself: "in the morning"."""
    DEGREE = 4
    """Any other word: "won narrowly"."""
    VERDICT = 5
    """A verb that is whole without the number: "passed with 70 points"."""
    QUALITY = 6
    """A modifier, or what follows a copula: "is a teenager"."""
    SORT = 7
    """A name, or a modifier of the field's own: "in Lyon, France", "a citrus taste of lime"."""


@cache
def _stands(**holds: bool) -> Stands:
    """Combining flags is slow, and there are few combinations."""
    return Stands(sum(Stands[name].value for name, so in holds.items() if so))


class Positions:
    """Reads the phrases of one corpus."""

    def __init__(
        self,
        counts: WordCounts,
        classes: ValueClasses,
        lexicon: Lexicon,
        language: Language,
        verbs: Container[object],
    ) -> None:
        self._counts, self._classes, self._lexicon, self._verbs = counts, classes, lexicon, verbs
        self._copulas, self._articles = lexicon.among(language.copulas), lexicon.among(language.articles)
        self._indefinite = lexicon.among(language.articles - language.definite)
        self._small, self._pauses = counts.small, lexicon.among(",;:")
        self._language, self.describes = language, cache(self._describes)

    def of(self, children: Sequence[Node | Unit | int]) -> Iterator[tuple[int, int, Stands]]:
        """The place of each word that claims something, its token, and how it stands."""
        ends = [at for at, leaf in enumerate(children) if isinstance(leaf, Unit)]
        opened, classifying, previous = -1, False, -1
        for at, leaf in enumerate(children):
            if not isinstance(leaf, int):
                opened = -1
            elif leaf == OPENING:
                end = next(end for end in ends if end > at)
                opened = (
                    at if all(isinstance(one, int) and one >= 0 for one in children[at + 1 : end]) else -1
                )
            elif leaf in self._counts.free:
                classifying = leaf in self._indefinite and (
                    previous in self._copulas or (at == 2 and previous in self._pauses)
                )
            elif leaf >= 0:
                before, after = children[max(0, at - 1)], children[min(at + 1, len(children) - 1)]
                article, small = previous in self._articles, after in self._small
                equated = at < ends[0] and children[max(0, ends[0] - 2)] in self._copulas
                number = children[at + 2] if mentioned(after) >= 0 and at + 2 < len(children) else None
                counted = self.is_number(before) or (
                    self.is_number(number) and not self._lexicon.lower[leaf].isalpha()
                )
                modifying, predicative = article and after != leaf and not small, previous in self._copulas
                alone = at > 0 and before in self._small and before not in self._pauses
                stands = _stands(
                    PARAPHRASE=opened >= 0,
                    PREDICATIVE=predicative,
                    CLASSIFYING=classifying,
                    MODIFYING=modifying,
                    UNIT=counted and leaf not in self._small and leaf not in self._verbs,
                    NAMING=equated and article and previous not in self._indefinite and small,
                    EARLY=at < ends[0],
                    MEASURED=self._is_measured(children, at),
                    HEADING=alone and not (modifying or predicative),
                )
                yield at, self._counts.tokens[leaf], stands
            previous = leaf if isinstance(leaf, int) and leaf != OPENING else previous

    def _is_measured(self, children: Sequence[Node | Unit | int], at: int) -> bool:
        before = children[max(0, at - 2) : at]
        if self._pauses.isdisjoint(before) and any(
            self.is_number(one) or one in self._counts.slots for one in before
        ):
            return True
        # After a verb, the word tells how it was done: "arrived safely on".
        last = before[-1] if before and isinstance(before[-1], int) else -1
        if last >= 0 and (last in self._verbs or self._language.is_participle(self._lexicon.lower[last])):
            return False
        rest = (one for one in children[at + 1 :] if one not in self._small or one in self._pauses)
        return mentioned(next(rest, 0)) >= 0

    def is_verb(self, word: int, stands: Stands) -> bool:
        """Whether a word is a finite verb, or a participle that leads up to the values."""
        participle = (
            self._language.is_participle(self._lexicon.lower[word]) and Stands.MODIFYING not in stands
        )
        return word in self._verbs or (participle and Stands.EARLY in stands)

    def _describes(self, word: int, stands: Stands) -> bool:
        """Whether a word is no verb, joint, paraphrase or name of a value."""
        text = self._lexicon.lower[word]
        joins = word in self._small and Stands.MODIFYING not in stands and text not in self._language.hedges
        acts = (
            self._language.is_participle(text) and stands in Stands.EARLY | Stands.MEASURED | Stands.HEADING
        )
        return not (
            joins or acts or stands & (Stands.PARAPHRASE | Stands.NAMING) or self.is_verb(word, stands)
        )

    def is_number(self, leaf: object) -> bool:
        """Whether a leaf is the tag of a number that is spelt out."""
        first = self._classes.members[leaf.tag][0] if isinstance(leaf, Unit) else None
        return first is not None and first.sort is Sort.NUMBER and not first.phrased

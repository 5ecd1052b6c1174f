"""Phrases with the same values and the same claiming words, which only their order or small words tell apart.

They are mostly synonyms. But "later that month" is not "in a later month", nor "paid to" "paid by", and
"calm, becoming windy" is not "windy, becoming calm".
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache, reduce
from itertools import takewhile
from operator import or_

import numpy as np

from plansmith.corpus.conditions.columns import Flags, Rows, Scale
from plansmith.corpus.conditions.scanning import Shares
from plansmith.corpus.conditions.search import FIRM, best_split
from plansmith.corpus.numbering import Numbering
from plansmith.realizer.grammar.extraction import Node, Unit, units_of
from plansmith.realizer.induction.truth.reasons import CERTAIN, Reasons
from plansmith.realizer.induction.truth.word_counts import WordCounts
from plansmith.realizer.induction.values.value_classes import ValueClasses

_FEWEST, _RIVAL = 4, 0.1
"""The uses that an arrangement needs, and its share of the commonest one's, to be told from it."""
_TELLING = 3 * FIRM
_EXACT = 0.98

_Order = tuple[object, ...]
"""A phrase's words, and its tags in their places."""
_Content = tuple[tuple[int, ...], frozenset[int]]
_Link = tuple[bool, int, object, object]
"""Whether it ends its phrase, a type of that phrase, a word such as "becoming", and the word beyond that."""


def _likelier(inside: Shares, outside: Shares) -> np.ndarray:
    return (outside <= inside / 2) | (1 - inside <= (1 - outside) / 2)


def _holds(sentence: _Order, phrase: _Order) -> bool:
    rest = iter(sentence)
    return all(one in rest for one in phrase)


class _Sentences:
    """The sentences in which a tag is said, indexed by their words."""

    def __init__(self, orders: Iterable[_Order], rows: Rows) -> None:
        distinct = Numbering[_Order]()
        self.rows, self._which, self._orders = rows, distinct.of(orders), list(distinct)
        self._with = defaultdict[object, set[int]](set)
        for at, order in enumerate(self._orders):
            for one in order:
                self._with[one].add(at)
        self._holders = cache(self._find_holders)

    def _find_holders(self, phrase: _Order) -> list[int]:
        having = set.intersection(*sorted([self._with[one] for one in phrase], key=len))
        return [at for at in having if _holds(self._orders[at], phrase)]

    def holding(self, phrase: _Order) -> Flags:
        """Whether each has a phrase's words in its order."""
        holds = np.zeros(len(self._orders), np.bool_)
        holds[self._holders(phrase)] = True
        return holds[self._which]


class Arrangements:
    """Those of one corpus."""

    def __init__(self, counts: WordCounts, classes: ValueClasses, reasons: Reasons) -> None:
        self._counts, self._classes, self._reasons = counts, classes, reasons
        self._uses = defaultdict[_Content, Counter[_Order]](Counter)
        self._linked = set[_Link]()
        self._order, self._told = cache(self._find_order), cache(self._find_told)
        self._sentences = cache(self._find_sentences)

    def _find_sentences(self, tag: int) -> _Sentences:
        rows = np.array([place.row for place in self._counts.places[tag]], np.int64)
        return _Sentences(map(self._order, self._counts.sentences[tag]), rows)

    def _find_order(self, leaves: Sequence[object]) -> _Order:
        return tuple(
            one[:1] if isinstance(one, Unit) else self._counts.tokens[one]
            for one in leaves
            if isinstance(one, Unit) or (isinstance(one, int) and one >= 0 and one not in self._counts.marks)
        )

    def _content(self, phrase: Node) -> _Content:
        tags = tuple(unit.tag for unit in units_of(phrase.children))
        return tags, frozenset(self._counts.claims(phrase.children))

    def compare(self, phrases: Mapping[Node, int]) -> None:
        """Take note of all the phrases that writers use, and how often."""
        for phrase, count in phrases.items():
            if self._classes.signature(units_of(phrase.children)[0].tag).triple:
                continue
            self._linked.update(self._links(phrase) if count > 1 else ())
            if count >= _FEWEST:
                uses, order = self._uses[self._content(phrase)], self._order(phrase.children)
                uses[order] = max(uses[order], count)

    def tests(self, phrase: Node) -> tuple[str, ...] | None:
        """Those that tell a phrase from its rivals; None if it differs from them in a way that none tells."""
        content, own = self._content(phrase), self._order(phrase.children)
        told = self._told(content, own) if content in self._uses else ()
        both_ways = any((not ends, *rest) in self._linked for ends, *rest in self._links(phrase))
        return None if told == () and both_ways else told

    def _find_told(self, content: _Content, own: _Order) -> tuple[str, ...] | None:
        uses, tag = self._uses[content], content[0][0]
        rivals = [
            other
            for other, count in uses.items()
            if count >= _RIVAL * uses[own] and not (_holds(own, other) or _holds(other, own))
        ]
        if not rivals:
            return ()
        uses_of = self._sentences(tag)
        used = uses_of.holding(own)
        either = reduce(or_, map(uses_of.holding, rivals), used)
        rows, used = uses_of.rows[either], used[either]
        near = self._reasons.near(tag)
        split = best_split(self._reasons.table(tag), rows, used.astype(np.float64), _likelier, _TELLING, near)
        if split and (split.holds(rows) == used).mean() >= _EXACT:
            return (split.text(rows[used], closed=True),)
        # Writers' tastes go with categories, such as their regions, but not with a sentence's own numbers.
        measured = split and split.column.scale not in (Scale.CATEGORY, Scale.PRESENCE)
        unsure = split and measured and set(split.column.fields) <= set(near) and used.mean() < CERTAIN
        return None if unsure else ()

    def _links(self, phrase: Node) -> Iterator[_Link]:
        """The two words that end a phrase; and its first word with each that follows it before a value."""
        order, small = self._order(phrase.children), self._counts.small
        lead = takewhile(lambda leaf: isinstance(leaf, int), order[1:])
        found = [(True, *order[-2:])] * (len(order) > 2) + [(False, link, order[0]) for link in lead]
        for ends, link, far in found:
            if all(isinstance(word, int) and word not in small for word in (link, far)):
                kinds = (self._classes.types[unit.tag] for unit in units_of(phrase.children))
                yield from ((bool(ends), kind, link, far) for kind in kinds)

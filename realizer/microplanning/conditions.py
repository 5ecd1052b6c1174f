"""Which of a tag's tests a fact passes, and so which wordings are true of it."""

import re
from collections.abc import Hashable
from functools import lru_cache
from typing import NamedTuple

from plansmith.corpus.expressions.evaluation import Expression, derived_context, parse_expression
from plansmith.corpus.expressions.scope import Scope
from plansmith.corpus.expressions.syntax import VALUE
from plansmith.corpus.facts.table import Facts
from plansmith.corpus.facts.typed import Sort
from plansmith.corpus.memo import Memo
from plansmith.realizer.realizer import Realizer

_REMEMBERED = 1 << 15
_OF_KIND = re.compile(r'kind\((subject|value)\) (?:[=!]=|(?:not )?in) \[?(?:"[^"\\]*"[\], ]*)+')
_OF_SORT = frozenset(f"is_{sort}(value)" for sort in Sort)

_Bits = list[tuple[int, Expression]]


class _Tests(NamedTuple):
    """A tag's tests, each with its bit, by what their results can be remembered for."""

    of_sort: _Bits
    """Of the value's sort and the kinds of the fact's two ends, which are few."""
    by_kind: frozenset[str]
    of_value: _Bits
    of_record: _Bits


class Conditions:
    """Evaluates the tests of one realizer. Threads may share it."""

    def __init__(self, realizer: Realizer) -> None:
        self.context = derived_context(realizer.edits.derived)._replace(kind=realizer.background.kinds.kind)
        self._tagset, self._prefer = realizer.tagset, realizer.edits.prefer
        self._tests = lru_cache(maxsize=None)(self._sort)
        self._known = Memo[Hashable, int](_REMEMBERED)
        self.tests_kinds = bool(realizer.background.kinds.of_subject)
        """Whether a subject's name can decide which tests of its kind hold."""
        self._tags: dict[str, list[int]] = {}
        for number in self._tagset.tests:
            tag = self._tagset.tags[number]
            for kind in (tag.type,) if tag.type else tag.covers:
                self._tags.setdefault(kind, []).append(number)

    def tests(self, kind: str) -> list[Expression]:
        """All that a fact of a type may be tested for, besides its value's sort and its ends' kinds."""
        own = [self._tests(tag) for tag in self._tags.get(kind, ())]
        return list({test.text: test for one in own for _, test in one.of_value + one.of_record}.values())

    def _sort(self, tag: int) -> _Tests:
        of_sort, of_value, of_record = _Bits(), _Bits(), _Bits()
        kinds: set[str] = set()
        for bit, text in self._tagset.conditions(tag, self._prefer):
            test = parse_expression(text)
            own = test.local and test.names == (VALUE,)
            of_kind = _OF_KIND.fullmatch(text)
            kinds.update(of_kind.groups() if of_kind else ())
            (of_sort if of_kind or text in _OF_SORT else of_value if own else of_record).append(
                (1 << bit, test)
            )
        return _Tests(of_sort, frozenset(kinds), of_value, of_record)

    def mask(self, tag: int, facts: Facts, number: int) -> int:
        """A bit for each test of a tag that a fact passes."""
        of_sort, by_kind, of_value, of_record = self._tests(tag)
        fact = facts.structure.facts[number]
        value = facts.values[fact.object]
        key = (
            tag,
            value and value.sort,
            value.text if value and of_value else "",
            self.context.kind(facts, fact.subject) if "subject" in by_kind else "",
            self.context.kind(facts, fact.object) if "value" in by_kind else "",
        )
        mask = self._known.get(key)
        if mask is None or of_record:
            scope = Scope(facts, number, self.context)
            if mask is None:
                mask = self._known.keep(
                    key, sum([bit for bit, test in of_sort + of_value if test.holds(scope)])
                )
            mask += sum([bit for bit, test in of_record if test.holds(scope)])
        return mask

    def stands_alone(self, tag: int, mask: int) -> bool:
        """Whether a tag with this mask has a true wording that makes a sentence by itself."""
        return any(not needed & ~mask for needed in self._tagset.masks.get(tag, ()))

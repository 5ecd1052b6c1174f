"""Which of a tag's tests a fact passes, and so which wordings are true of it."""

from collections.abc import Hashable, Iterable
from functools import lru_cache
from typing import NamedTuple

from plansmith.corpus.expressions.evaluation import Expression, derived_context, parse_expression
from plansmith.corpus.expressions.scope import Scope
from plansmith.corpus.expressions.syntax import SUBJECT, VALUE
from plansmith.corpus.facts.table import Facts
from plansmith.corpus.memo import BoundedDict
from plansmith.realizer.realizer import Realizer

_REMEMBERED = 1 << 15

_Bits = list[tuple[int, Expression]]


class _Tests(NamedTuple):
    """A tag's tests, each with its bit, by what their results can be remembered for."""

    of_sort: _Bits
    """Of the value's sort and the kinds of the fact's two ends, which are few."""
    by_kind: frozenset[str]
    of_value: _Bits
    of_record: _Bits


class Questions(NamedTuple):
    """What may be asked about a fact, besides what its record's structure and its value's sort decide."""

    tests: list[Expression]
    kinds: frozenset[str]
    """Those of SUBJECT and VALUE whose kinds count."""


class Conditions:
    """Evaluates the tests of one realizer. Threads may share it."""

    def __init__(self, realizer: Realizer) -> None:
        self.context = derived_context(realizer.edits.derived)._replace(kind=realizer.background.kinds.kind)
        self._tagset, self._prefer = realizer.tagset, realizer.edits.prefer
        self._tests = lru_cache(maxsize=None)(self._sort)
        self._known = BoundedDict[Hashable, int](_REMEMBERED)
        self._tags: dict[str, list[int]] = {}
        for number in self._tagset.tests:
            tag = self._tagset.tags[number]
            for kind in (tag.type,) if tag.type else tag.covers:
                self._tags.setdefault(kind, []).append(number)

    def asked(self, types: Iterable[str]) -> Questions:
        """What the tags of some types may ask about a fact."""
        own = [self._tests(tag) for kind in types for tag in self._tags.get(kind, ())]
        tests = {test.text: test for one in own for _, test in one.of_value + one.of_record}.values()
        return Questions(
            [test for test in tests if test.reads - {"presence"} or self.context.derives(test.names)],
            frozenset().union(*[one.by_kind for one in own]),
        )

    def _sort(self, tag: int) -> _Tests:
        of_sort, of_value, of_record = _Bits(), _Bits(), _Bits()
        kinds: set[str] = set()
        for bit, text in self._tagset.conditions(tag, self._prefer):
            test = parse_expression(text)
            own = test.local and test.names == (VALUE,)
            of_kind = test.reads == {"kind"} and {SUBJECT, VALUE}.issuperset(test.names)
            kinds.update(test.names if of_kind else ())
            (
                of_sort if of_kind or (own and test.reads == {"sort"}) else of_value if own else of_record
            ).append((1 << bit, test))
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
            self.context.kind(facts, fact.subject) if SUBJECT in by_kind else "",
            self.context.kind(facts, fact.object) if VALUE in by_kind else "",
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

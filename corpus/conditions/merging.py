"""Tests that must all hold, with those on one expression made into one."""

import ast
from collections.abc import Iterable
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from plansmith.corpus.expressions.syntax import Source, literal

_ENDLESS = Decimal("Infinity")
_SIGNS: dict[type[ast.cmpop], frozenset[int]] = {
    ast.Lt: frozenset([-1]),
    ast.LtE: frozenset([-1, 0]),
    ast.Eq: frozenset([0]),
    ast.GtE: frozenset([0, 1]),
    ast.Gt: frozenset([1]),
    ast.NotEq: frozenset([-1, 1]),
}

_End = tuple[Decimal, int]
"""A number; and 1 for what is just above it, or -1 for what is just below."""


class _Limit(NamedTuple):
    """What an expression may be: a number between two others, or one of some texts."""

    low: _End = (-_ENDLESS, 0)
    high: _End = (_ENDLESS, 0)
    texts: frozenset[str] | None = None

    def within(self, other: "_Limit") -> "_Limit":
        sets = [own for own in (self.texts, other.texts) if own is not None]
        texts = frozenset.intersection(*sets) if sets else None
        return _Limit(max(self.low, other.low), min(self.high, other.high), texts)

    @property
    def signs(self) -> frozenset[int]:
        low, high = ((end > (0, 0)) - (end < (0, 0)) for end in (self.low, self.high))
        return frozenset(range(low, high + 1))

    def test(self, name: str) -> str:
        if self.texts is not None:
            spelt = sorted(map(literal, self.texts))
            return f"{name} == {spelt[0]}" if len(spelt) == 1 else f"{name} in [{', '.join(spelt)}]"
        (low, above), (high, below) = self.low, self.high
        if high == _ENDLESS:
            return f"{name} >{'=' * (not above)} {literal(low)}"
        if low == high:
            return f"{name} == {literal(low)}"
        upper = f"{name} <{'=' * (not below)} {literal(high)}"
        return upper if low == -_ENDLESS else f"{literal(low)} <{'=' * (not above)} {upper}"


def _number(source: Source, node: ast.expr) -> Decimal | None:
    inner = node.operand if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.USub) else node
    is_number = isinstance(inner, ast.Constant) and type(inner.value) in (int, float)
    return Decimal(source.spelt(node)) if is_number else None


@lru_cache(maxsize=1 << 12)
def _limit(test: str) -> tuple[str, _Limit] | None:
    source = Source(test)
    match source.tree:
        case ast.Compare(first, [ast.Lt() | ast.LtE() as above, ast.Lt() | ast.LtE() as below], [name, last]):
            low, high = _number(source, first), _number(source, last)
            if low is not None and high is not None:
                ends = (low, int(isinstance(above, ast.Lt))), (high, -isinstance(below, ast.Lt))
                return source.spelt(name), _Limit(*ends)
        case ast.Compare(name, [ast.Eq() | ast.Lt() | ast.LtE() | ast.Gt() | ast.GtE() as how], [end]) if (
            number := _number(source, end)
        ) is not None:
            signs, free = _SIGNS[type(how)], _Limit()
            return source.spelt(name), _Limit(
                free.low if -1 in signs else (number, min(signs)),
                free.high if 1 in signs else (number, max(signs)),
            )
        case ast.Compare(name, [ast.Eq() | ast.In()], [end]):
            keys = [getattr(node, "value", None) for node in getattr(end, "elts", [end])]
            texts = frozenset(key for key in keys if isinstance(key, str))
            return (source.spelt(name), _Limit(texts=texts)) if len(texts) == len(keys) else None
    return None


@lru_cache(maxsize=1 << 12)
def _signs(test: str) -> tuple[str, frozenset[int]] | None:
    """What a test compares, as a difference or a number, and the signs that this may have."""
    source = Source(test)
    match source.tree:
        case ast.Compare(one, [how], [other]) if type(how) in _SIGNS and _number(source, one) is None:
            zero = _number(source, other) == 0
            if zero or not isinstance(other, ast.Constant | ast.UnaryOp):
                return source.spelt(one) + f" - {source.spelt(other)}" * (not zero), _SIGNS[type(how)]
    return None


def implies(other: str, test: str) -> bool:
    """Whether one test leaves another nothing to add, as `a > b` and `a - b == 1` leave `a >= b`."""
    limited, own = _limit(other), _limit(test)
    if limited and own and limited[0] == own[0]:
        return limited[1].within(own[1]) == limited[1]
    if (signed := _signs(test)) is None:
        return other == test
    name, signs = (limited[0], limited[1].signs) if limited else _signs(other) or ("", frozenset[int]())
    return name == signed[0] and signs <= signed[1]


def merged(tests: Iterable[str]) -> list[str] | None:
    """The same condition in fewer tests; None if it can never hold."""
    found: dict[tuple[str, bool], _Limit | None] = {}
    for test in tests:
        name, limit = _limit(test) or (test, None)
        key = name, limit is not None and limit.texts is None
        found[key] = limit and limit.within(found.get(key) or limit)
    if any(limit and (limit.low > limit.high or limit.texts == frozenset()) for limit in found.values()):
        return None
    kept = [limit.test(name) if limit else name for (name, _), limit in found.items()]
    for test in [test for test in kept[::-1] if _signs(test)]:
        if any(other != test and implies(other, test) for other in kept):
            kept.remove(test)
    return kept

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


class _Limit(NamedTuple):
    """What an expression may be: a number between two others, or one of some texts."""

    low: Decimal = -_ENDLESS
    high: Decimal = _ENDLESS
    texts: frozenset[str] | None = None

    def within(self, other: "_Limit") -> "_Limit":
        sets = [own for own in (self.texts, other.texts) if own is not None]
        texts = frozenset.intersection(*sets) if sets else None
        return _Limit(max(self.low, other.low), min(self.high, other.high), texts)

    def test(self, name: str) -> str:
        if self.texts is not None:
            spelt = sorted(map(literal, self.texts))
            return f"{name} == {spelt[0]}" if len(spelt) == 1 else f"{name} in [{', '.join(spelt)}]"
        if self.low == -_ENDLESS or self.high == _ENDLESS:
            return (
                f"{name} >= {literal(self.low)}"
                if self.high == _ENDLESS
                else f"{name} <= {literal(self.high)}"
            )
        low, high = literal(self.low), literal(self.high)
        return f"{name} == {low}" if low == high else f"{low} <= {name} <= {high}"


def _number(source: Source, node: ast.expr) -> Decimal | None:
    inner = node.operand if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.USub) else node
    is_number = isinstance(inner, ast.Constant) and type(inner.value) in (int, float)
    return Decimal(source.spelt(node)) if is_number else None


@lru_cache(maxsize=1 << 12)
def _limit(test: str) -> tuple[str, _Limit] | None:
    source = Source(test)
    match source.tree:
        case ast.Compare(first, [ast.LtE(), ast.LtE()], [name, last]):
            low, high = _number(source, first), _number(source, last)
            return None if low is None or high is None else (source.spelt(name), _Limit(low, high))
        case ast.Compare(name, [ast.Eq() | ast.LtE() | ast.GtE() as how], [end]) if (
            number := _number(source, end)
        ) is not None:
            below, above = isinstance(how, ast.LtE), isinstance(how, ast.GtE)
            return source.spelt(name), _Limit(-_ENDLESS if below else number, _ENDLESS if above else number)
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


def _is_implied(test: str, others: Iterable[str]) -> bool:
    """Whether another test leaves a comparison nothing to add: `a >= b`, beside `a > b` or `a - b == 1`."""
    if (own := _signs(test)) is None:
        return False
    for other in others:
        name, signs = _signs(other) or ("", frozenset[int]())
        if not name and (limited := _limit(other)) and limited[1].texts is None:
            name, (low, high, _) = limited
            signs = frozenset(range((low > 0) - (low < 0), (high > 0) - (high < 0) + 1))
        if name == own[0] and signs <= own[1]:
            return True
    return False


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
    for test in kept[::-1]:
        if _is_implied(test, others := [other for other in kept if other != test]):
            kept = others
    return kept

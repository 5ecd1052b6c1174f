"""Tests that must all hold, with those on one expression made into one."""

import ast
from collections.abc import Iterable
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from plansmith.corpus.expressions.syntax import Source, literal

_ENDLESS = Decimal("Infinity")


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


def merged(tests: Iterable[str]) -> list[str] | None:
    """The same condition in fewer tests; None if it can never hold."""
    found: dict[tuple[str, bool], _Limit | None] = {}
    for test in tests:
        name, limit = _limit(test) or (test, None)
        key = name, limit is not None and limit.texts is None
        found[key] = limit and limit.within(found.get(key) or limit)
    if any(limit and (limit.low > limit.high or limit.texts == frozenset()) for limit in found.values()):
        return None
    return [limit.test(name) if limit else name for (name, _), limit in found.items()]

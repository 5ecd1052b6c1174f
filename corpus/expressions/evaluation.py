"""An expression as a function of a record. Its tree is checked against a whitelist, and never run as code."""

import ast
import operator
from collections.abc import Callable, Mapping, Sequence
from decimal import Decimal, getcontext
from difflib import get_close_matches
from functools import lru_cache, partial
from typing import Any, NamedTuple

from plansmith.corpus.expressions.functions import (
    NUMERIC,
    OF_A_NAME,
    OVER_LISTS,
    PRESENCE,
    RANKING,
    count_where,
)
from plansmith.corpus.expressions.scope import Context, Rank, Result, Scope
from plansmith.corpus.expressions.syntax import Source
from plansmith.corpus.facts.typed import Sort, parse_value
from plansmith.corpus.readers.field_names import name_key
from plansmith.corpus.values import truth

Evaluate = Callable[[Scope], Result]

_ARITHMETIC = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
}
_ORDERS = {ast.Lt: operator.lt, ast.LtE: operator.le, ast.Gt: operator.gt, ast.GtE: operator.ge}
_DEEPEST = 40


class Expression(NamedTuple):
    """A parsed expression."""

    text: str
    names: tuple[str, ...]
    evaluate: Evaluate
    bare: bool
    """Whether it is one name and nothing else."""
    is_test: bool
    """Whether its result can be a yes or a no."""
    local: bool
    """Whether its result depends on the values of its names alone."""
    reads: frozenset[str]
    """Whether it reads the "presence", the "sort" or the "kind" of what it names, or the whole "value"."""
    ranking: Evaluate | None
    """What it ranks the items of a list by, if it does."""

    def holds(self, scope: Scope) -> bool:
        """Whether it is true. What a record cannot tell is not."""
        return self.evaluate(scope) is True


@lru_cache(maxsize=1 << 14)
def parse_expression(text: str) -> Expression:
    """Read an expression, or raise a `PlansmithError` that names its mistake."""
    source = Source(text)
    builder = _Builder(source)
    evaluate = builder.build(source.tree)
    bare = isinstance(source.tree, ast.Name)
    called = getattr(getattr(source.tree, "func", None), "id", "")
    is_test = not (
        isinstance(source.tree, ast.BinOp)
        or called
        in (*NUMERIC, "rank", "position", "count", "figures", "unit", "weekday", "days", "months", "minutes")
    )
    return Expression(
        source.text,
        tuple(source.names),
        evaluate,
        bare,
        is_test,
        builder.local,
        frozenset(builder.reads),
        builder.ranking,
    )


def derived_context(derived: Mapping[str, str]) -> Context:
    """The context in which these names stand for these expressions."""
    return Context({name_key(name): parse_expression(text).evaluate for name, text in derived.items()})


def _computed(compute: Callable[..., Result], amounts: Sequence[Result]) -> Result:
    """A number with more digits than are computed is no result: its last ones would be invented."""
    try:
        result = compute(*amounts) if amounts and all(type(one) is Decimal for one in amounts) else None
    except ArithmeticError:
        return None
    if not isinstance(result, Decimal):
        return result
    return abs(result) if not result else result if result.adjusted() < getcontext().prec else None


def _numeric(compute: Callable[..., Result], parts: list[Evaluate]) -> Evaluate:
    return lambda scope: _computed(compute, [part(scope) for part in parts])


def _equal(one: Any, other: Any) -> bool:
    if type(one) is bool and type(other) is str:
        return one is truth(other)
    return type(one) is type(other) and one == other


def _compare(kind: type[ast.cmpop]) -> Callable[[Any, Any], bool | None]:
    if order := _ORDERS.get(kind):
        return lambda a, b: order(a, b) if type(a) is type(b) and type(a) in (Decimal, str) else None
    if kind in (ast.Eq, ast.NotEq):
        return lambda a, b: _equal(a, b) == (kind is ast.Eq)

    def among(a: Any, b: Any) -> bool:
        own, listed = (part if type(part) is tuple else (part,) for part in (a, b))
        return all(any(_equal(one, other) for other in listed) == (kind is ast.In) for one in own)

    return among


class _Builder:
    def __init__(self, source: Source) -> None:
        self._source = source
        self._depth = 0
        self.local = True
        self.reads: set[str] = set()
        self.ranking: Evaluate | None = None

    def build(self, node: ast.AST) -> Evaluate:
        self._depth += 1
        if self._depth > _DEEPEST:
            raise self._source.error("it is nested too deeply")
        evaluate = self._build(node)
        self._depth -= 1
        return evaluate

    def _build(self, node: ast.AST) -> Evaluate:
        if (name := self._source.name(node)) is not None:
            self.reads.add("value")
            return lambda scope: scope.key(name)
        match node:
            case ast.Constant() | ast.List() | ast.Tuple() | ast.UnaryOp(ast.USub(), ast.Constant()):
                constant = self._constant(node)
                return lambda _: constant
            case ast.UnaryOp(ast.USub(), operand):
                return _numeric(operator.neg, [self.build(operand)])
            case ast.UnaryOp(ast.Not(), operand):
                inner = self.build(operand)
                return lambda scope: (not result) if type(result := inner(scope)) is bool else None
            case ast.BinOp(left, op, right) if type(op) in _ARITHMETIC:
                return _numeric(_ARITHMETIC[type(op)], [self.build(left), self.build(right)])
            case ast.BoolOp(op, values):
                return self._logic(isinstance(op, ast.Or), [self.build(value) for value in values])
            case ast.Compare(left, ops, rights) if not any(type(op) in (ast.Is, ast.IsNot) for op in ops):
                sides = [self.build(side) for side in (left, *rights)]
                return self._logic(
                    False, [self._test(type(op), *sides[at : at + 2]) for at, op in enumerate(ops)]
                )
            case ast.Call(ast.Name(function), arguments, keywords):
                return self._call(function, arguments, keywords)
        raise self._source.error(f"{self._source.spelt(node)!r} is not allowed")

    def _constant(self, node: ast.AST) -> Any:
        match node:
            case ast.Constant(bool() as answer):
                return answer
            case ast.Constant(int() | float() as number) if abs(number) < 1e100:
                return Decimal(
                    self._source.spelt(node).replace("_", "") if isinstance(number, float) else number
                )
            case ast.Constant(str() as text):
                return parse_value(text).key
            case ast.UnaryOp(ast.USub(), ast.Constant(int() | float()) as number):
                return Decimal(self._constant(number)).copy_negate()
            case ast.List(items) | ast.Tuple(items) if not any(
                isinstance(i, ast.List | ast.Tuple) for i in items
            ):
                return tuple(map(self._constant, items))
        raise self._source.error(f"{self._source.spelt(node)!r} is no number or text; put text in quotes")

    @staticmethod
    def _test(kind: type[ast.cmpop], left: Evaluate, right: Evaluate) -> Evaluate:
        compare = _compare(kind)
        return lambda scope: (
            None if (a := left(scope)) is None or (b := right(scope)) is None else compare(a, b)
        )

    @staticmethod
    def _logic(deciding: bool, parts: list[Evaluate]) -> Evaluate:
        def evaluate(scope: Scope) -> Result:
            sure = True
            for part in parts:
                if (result := part(scope)) is deciding:
                    return deciding
                sure = sure and type(result) is bool
            return (not deciding) if sure else None

        return evaluate if len(parts) > 1 else parts[0]

    def _call(self, function: str, arguments: list[ast.expr], keywords: list[ast.keyword]) -> Evaluate:
        error, name = self._source.error, self._source.name(arguments[0]) if len(arguments) == 1 else None
        if function in RANKING:
            if [keyword.arg for keyword in keywords] != ["by"] or len(arguments) != (function == "top"):
                raise error("write rank(by=FIELD), tied(by=FIELD) or top(N, by=FIELD)")
            by, self.local = self.build(keywords[0].value), False
            if function == "tied":
                return Rank(by).tied
            self.ranking = self.ranking or by
            if function == "rank":
                return Rank(by)
            return self._test(ast.LtE, Rank(by), self.build(arguments[0]))
        if function == "count" and name is not None and [keyword.arg for keyword in keywords] == ["where"]:
            self.local = False
            self.reads.add("value")
            return partial(count_where, name, self.build(keywords[0].value))
        if function not in (*NUMERIC, *OF_A_NAME, PRESENCE):
            known = sorted([*NUMERIC, *OF_A_NAME, *RANKING, PRESENCE])
            close = get_close_matches(function, known, 1)
            raise error(
                f"there is no function {function!r}; "
                + (f"did you mean {close[0]!r}?" if close else f"there are {', '.join(known)}")
            )
        if keywords:
            raise error(f"{function}() takes no {keywords[0].arg}= here")
        if function == PRESENCE:
            if len(arguments) != 1 or keywords:
                raise error("write has(FIELD)")
            before, inner = set(self.reads), self.build(arguments[0])
            if name is not None:
                self.reads = before | {"presence"}
            return lambda scope: inner(scope) is not None
        if function in OF_A_NAME:
            if name is None:
                raise error(f"{function}() takes the name of one field")
            self.local &= function not in (
                "count",
                "every",
                "figures",
                "is_empty",
                "kind",
                "position",
                "role",
                "whole",
            )
            self.reads.add(
                "sort"
                if function.removeprefix("is_") in tuple(Sort)
                else "kind"
                if function == "kind"
                else "value"
            )
            of_name = OF_A_NAME[function]
            return lambda scope: of_name(scope, name)
        least, most, compute = NUMERIC[function]
        if not least <= len(arguments) <= most:
            raise error(f"{function}() cannot take {len(arguments)} numbers")
        if function in OVER_LISTS and name is not None:
            self.local = False
            self.reads.add("value")
            return lambda scope: _computed(compute, [value.amount for value in scope.all_values(name)])
        return _numeric(compute, [self.build(argument) for argument in arguments])

"""Facts that are computed from a record's own, as writers compute them: a change, a total, a count."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace
from decimal import ROUND_HALF_UP, Context, Decimal
from itertools import count
from typing import Any, NamedTuple

from plansmith.corpus.expressions.evaluation import parse_expression
from plansmith.corpus.expressions.scope import Scope, whole_list
from plansmith.corpus.expressions.syntax import literal
from plansmith.corpus.facts.table import RECORD, EntityKind, Fact, Facts, Structure
from plansmith.corpus.facts.typed import Typed, read_value
from plansmith.corpus.memo import BoundedDict

_DECIMALS, _DIGITS = 4, 5
"""A result has at least so many decimals, and so many significant digits."""


class Formula(NamedTuple):
    """A type whose value is an expression of other fields."""

    type: str
    text: str
    items: str = ""
    """The list of which each item has such a fact; nothing for a fact about the record."""
    units: tuple[tuple[str, str], ...] = ()
    """Each field that it reads, with the unit that this had in the corpus. Another gives no result."""

    def sources(self, scope: Scope) -> dict[str, tuple[int, ...]]:
        """The facts that each of its names stands for."""
        expression = parse_expression(self.text)
        find = scope.found if expression.local else scope.all_found
        return {name: find(name) for name in expression.names}

    def result(self, scope: Scope) -> Decimal | None:
        """None where the record cannot tell: a list is missing, or an item lacks its name or a member."""
        facts, units, expression = scope.facts, dict(self.units), parse_expression(self.text)
        for name, found in self.sources(scope).items():
            items = _items(facts.structure, found[0]) if found and not expression.local else ()
            known = found or not {name, name.rpartition(".")[0]}.isdisjoint(facts.record.empty)
            if not known or len(found) < len(items):
                return None
            if name in units and any(facts.value(number).unit != units[name] for number in found):
                return None
        result = expression.evaluate(scope)
        return result if isinstance(result, Decimal) else None


def _items(structure: Structure, number: int) -> tuple[int, ...]:
    """The whole list that a fact is in, or is a member in; nothing for plain values."""
    fact = structure.facts[number]
    link = structure.links.get(fact.object, structure.links.get(fact.subject))
    return () if link is None else whole_list(structure, link)


def from_the_record(structure: Structure) -> int:
    """A fact from which names mean the record's own fields, and whole lists."""
    own = structure.about.get(RECORD, ())
    return min(
        own,
        key=lambda at: (structure.facts[at].object in structure.links, "." in structure.facts[at].type),
        default=0,
    )


class _Place(NamedTuple):
    """A formula, an entity that it may be about, and the fact from which it is seen."""

    formula: Formula
    subject: int
    anchor: int


def _places(structure: Structure, formulas: Sequence[Formula]) -> Iterator[_Place]:
    for formula in formulas if RECORD in structure.about else ():
        if not formula.items:
            yield _Place(formula, RECORD, from_the_record(structure))
        for item, link in structure.links.items():
            if structure.facts[link].type == formula.items:
                yield _Place(formula, item, link)


def _typed(amount: Decimal) -> Typed:
    """It is rounded, but never to a last 0 or 5, from which a coarser rounding could go the wrong way."""
    for digits in count(max(_DIGITS, amount.adjusted() + 1 + _DECIMALS)):
        short = Context(digits, ROUND_HALF_UP).create_decimal(amount)
        if short == amount or short.as_tuple().digits[-1] % 5:
            break
    text = literal(short)
    return read_value(text)._replace(raw=float(text) if "." in text else int(text))


def extended(
    facts: Facts, formulas: Sequence[Formula], remarks: Sequence[str], known: BoundedDict[Hashable, Any]
) -> Facts:
    """A record's facts, then those of the formulas that have a result, then one for each remark's label."""
    found = [
        (place, result)
        for place in _places(facts.structure, formulas)
        if (result := place.formula.result(Scope(facts, place.anchor))) is not None
    ]
    key = facts.structure, *[(place.formula.type, place.subject) for place, _ in found]
    structure = known.get(key) or known.keep(
        key, _structure(facts, [place for place, _ in found], formulas, remarks), len(facts.facts)
    )
    values = [*facts.values, *[_typed(result) for _, result in found], *[None] * len(remarks)]
    return Facts(facts.record, structure, values)


def _structure(
    facts: Facts, places: Sequence[_Place], formulas: Sequence[Formula], remarks: Sequence[str]
) -> Structure:
    base, entities = facts.structure, count(len(facts.values))
    added = [
        Fact(place.formula.type, place.subject, next(entities), message, 0)
        for message, place in enumerate(places, len(facts.record.messages))
    ]
    added += [Fact(label, RECORD, next(entities), -1) for label in remarks]
    behind = {
        number: place.formula.sources(Scope(facts, place.anchor))
        for number, place in enumerate(places, len(base.facts))
    }
    kinds = base.kinds + (EntityKind.VALUE,) * len(added)
    # A column that has a computed type's name is as new as any other that training never had.
    taken = {formula.type for formula in formulas}
    own = [fact._replace(type=f"{fact.type} as given") if fact.type in taken else fact for fact in base.facts]
    return replace(base, facts=(*own, *added), kinds=kinds, behind=behind, _found={}, parts={})

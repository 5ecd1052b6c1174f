"""The sorts of value, and the range of the numbers, that a corpus has for each type."""

from collections.abc import Iterable
from typing import NamedTuple

from plansmith.corpus.facts.table import Facts
from plansmith.corpus.facts.typed import YEARS, Sort, Typed

_FEW = 10
"""Fewer different values than this say little about a range, so the margin round them is wider."""


class Bounds(NamedTuple):
    """The least and the greatest number, and how far beyond them one is still credible."""

    low: float
    high: float
    margin: float


class Seen(NamedTuple):
    """The values of one type."""

    sorts: tuple[Sort, ...]
    spans: dict[str, Bounds]
    """For each unit; a plain number has the unit ""."""

    @property
    def numeric(self) -> bool:
        """Whether every value is an amount."""
        return set(self.sorts) <= {Sort.NUMBER, Sort.MEASURE}

    @property
    def has_other_than_years(self) -> bool:
        """Whether its plain numbers go beyond those that could be years, so that 1470 is none either."""
        span = self.spans.get("")
        return span is not None and not YEARS.start <= span.low <= span.high < YEARS.stop

    def exceeded(self, value: Typed) -> Bounds | None:
        """The span that a value lies far outside, if it does."""
        span, amount = self.spans.get(value.unit), value.amount
        if span is None or amount is None or span.low - span.margin <= amount <= span.high + span.margin:
            return None
        return span


def bounds(amounts: set[float]) -> Bounds:
    """Of some different numbers."""
    low, high = min(amounts), max(amounts)
    return Bounds(low, high, ((high - low) or abs(high) or 1) * max(1, _FEW / len(amounts)))


def find_ranges(records: Iterable[Facts]) -> dict[str, Seen]:
    """By the record's own name for each type, whatever role it has."""
    values: dict[str, set[Typed]] = {}
    for facts in records:
        for fact in facts.facts:
            if value := facts.values[fact.object]:
                values.setdefault(fact.field or fact.type, set()).add(value)
    ranges = {}
    for kind, own in sorted(values.items()):
        amounts: dict[str, set[float]] = {}
        for value in own:
            if value.amount is not None and abs(value.amount) < 1e100:
                amounts.setdefault(value.unit, set()).add(float(value.amount))
        spans = {unit: bounds(numbers) for unit, numbers in sorted(amounts.items())}
        ranges[kind] = Seen(tuple(sorted({value.sort for value in own})), spans)
    return ranges

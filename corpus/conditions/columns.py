"""The result of one expression in every row of a table, and the tests that can be made of it."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from enum import Enum
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from plansmith.corpus.expressions.syntax import conjunction, literal, quote
from plansmith.corpus.facts.typed import Key

Rows = NDArray[np.int64]
Flags = NDArray[np.bool_]

_MARGIN = Decimal("0.08")
"""A share of a column's span."""


class Scale(Enum):
    """What can be asked of a column."""

    CATEGORY = "category"
    PRESENCE = "presence"
    AMOUNT = "amount"
    DATE = "date"
    CLOCK = "clock"
    RANK = "rank"
    DIFFERENCE = "difference"
    RATIO = "ratio"
    ORDER = "order"
    """Of two dates or times, how much later the first is."""


@dataclass(frozen=True, eq=False)
class Column:
    """An expression's result in every row."""

    text: str
    fields: tuple[str, ...]
    scale: Scale
    codes: Rows
    """A place in `keys`, or -1 where the row cannot tell."""
    keys: Sequence[Key]
    """In ascending order, unless they are categories."""
    proviso: str = ""
    """What a test on it takes for granted, such as a unit."""
    sides: tuple[str, ...] = ()
    """The two expressions that it compares."""
    denial: str = ""
    """The test for the rows that lack a list, if they all have it empty. To lack it is then not to know."""

    def equals(self, codes: Sequence[int]) -> str:
        """The test for some of the keys."""
        keys = [self.keys[code] for code in codes]
        if self.scale is Scale.PRESENCE:
            denial = " != ".join(map(quote, self.fields)) if len(self.fields) > 1 else f"not {self.text}"
            return self.text if keys[0] else self.denial or denial
        return (
            f"{self.text} == {literal(keys[0])}"
            if len(keys) == 1
            else f"{self.text} in [{', '.join(map(literal, keys))}]"
        )

    def _beyond(self, code: int, side: int, other: int | None) -> Key:
        """A key or, for the least or greatest number, a little more: the next record may well pass it."""
        key, first, last = self.keys[code], self.keys[0], self.keys[-1]
        if not (isinstance(key, Decimal) and isinstance(first, Decimal) and isinstance(last, Decimal)):
            return key
        places = max(0, *[-int(one.as_tuple().exponent) for one in (first, last)])
        # A narrow range, such as one town's postcodes, says nothing of what lies far beside it.
        width = last - first if other is None else abs(key - amount_of(self.keys[other])) / 2
        margin = Decimal(int(min((last - first) * _MARGIN, width).scaleb(places))).scaleb(-places)
        moved = key + margin * side * (key == (last if side > 0 else first))
        # Beyond zero, or where two fields are equal, a word may turn false: "nearly full".
        limits = (0, 1) if self.scale is Scale.RATIO else (0,)
        return moved if all((moved - limit) * (key - limit) > 0 for limit in limits) else key

    def between(self, low: int | None, high: int | None) -> str:
        """The test for the keys from one to another. None leaves that side open."""
        if low == high and low is not None and self.scale is Scale.RATIO and self.keys[low] == 1:
            return self.signed("==")
        if low == high:
            return conjunction([self.proviso, f"has({self.text})" if low is None else self.equals([low])])
        least, most = (
            literal(self._beyond(code, side, other)) if code is not None else ""
            for code, side, other in ((low, -1, high), (high, 1, low))
        )
        if self.scale is Scale.RANK and not least:
            return self.text.replace("rank(", f"top({most}, ", 1)
        test = (
            f"{least} <= {self.text} <= {most}"
            if least and most
            else f"{self.text} >= {least}"
            if least
            else f"{self.text} <= {most}"
        )
        return conjunction([self.proviso, test])

    def untied(self) -> str:
        """Of a rank, the test that no other item shares it."""
        return "not " + self.text.replace("rank(", "tied(", 1).replace("by=-", "by=", 1)

    def signed(self, operator: str) -> str:
        """The test against zero, or of two fields against each other."""
        if len(self.fields) == 1:
            return f"{self.text} {operator} 0"
        return conjunction([self.proviso, f" {operator} ".join(self.sides)])

    @cached_property
    def signs(self) -> Rows:
        """The sign of each key; nothing where a sign means nothing."""
        signed = self.scale in (Scale.AMOUNT, Scale.DIFFERENCE, Scale.ORDER)
        return np.array(
            [(key > 0) - (key < 0) for key in self.keys if signed and isinstance(key, Decimal)], np.int64
        )


def coded(
    text: str,
    fields: tuple[str, ...],
    scale: Scale,
    size: int,
    keys: dict[int, Key],
    proviso: str = "",
    sides: tuple[str, ...] = (),
) -> Column:
    """The column of `size` rows, some of which have these keys."""
    distinct = sorted(set(keys.values()), key=lambda key: (type(key).__name__, key))
    numbers, codes = {key: at for at, key in enumerate(distinct)}, np.full(size, -1, np.int64)
    codes[list(keys)] = list(map(numbers.__getitem__, keys.values()))
    return Column(text, fields, scale, codes, distinct, proviso, sides)


def amount_of(key: Key) -> Decimal:
    """A number, or a date as one."""
    return key if isinstance(key, Decimal) else Decimal(date.fromisoformat(str(key)).toordinal())

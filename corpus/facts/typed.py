"""A record's value, parsed once: its sort, its spelling, and what comparisons see of it."""

from datetime import date
from decimal import Decimal
from enum import StrEnum
from functools import lru_cache
from typing import NamedTuple

from plansmith.corpus.records import Value, make
from plansmith.corpus.values import Number, plain, read_date, read_number

Key = Decimal | str | bool
"""A number's amount, a date in ISO form, a text without case, or an answer."""

YEARS = range(1000, 2100)
"""The numbers that can be taken for a year."""


class Sort(StrEnum):
    """What a value is."""

    TEXT = "text"
    BOOLEAN = "boolean"
    NUMBER = "number"
    MEASURE = "measure"
    """A number with a unit or a currency sign."""
    DATE = "date"


class Typed(NamedTuple):
    """A value as the record gave it, and as it was understood."""

    raw: Value
    text: str
    """Its plain spelling."""
    sort: Sort
    key: Key
    number: Number | None = None
    """None for a code with a leading zero, which has no other spelling."""
    day: date | None = None

    @property
    def answer(self) -> bool | None:
        """What a yes or a no says."""
        return self.key if isinstance(self.key, bool) else None

    @property
    def amount(self) -> Decimal | None:
        """What a number or a measure comes to."""
        return self.key if isinstance(self.key, Decimal) else None

    @property
    def is_figure(self) -> bool:
        """Whether it is an amount, or a yes or a no."""
        return isinstance(self.key, Decimal | bool)

    @property
    def unit(self) -> str:
        """A measure's unit or currency sign."""
        return self.number.unit if self.number else ""

    @property
    def is_one(self) -> bool:
        """Whether a noun after it is singular."""
        return self.sort is Sort.NUMBER and self.key == 1

    @property
    def is_year(self) -> bool:
        """Whether it is a number that reads like a year."""
        return (
            self.sort is Sort.NUMBER
            and len(self.text) == 4
            and self.text.isdecimal()
            and int(self.text) in YEARS
        )


def read_value(value: Value, identifier: bool = False, answer: bool | None = None) -> Typed:
    """`identifier` is for the names in triples, and `answer` for a value of a yes-or-no field."""
    text = plain(value, identifier)
    if answer is not None or isinstance(value, bool):
        return Typed(value, text, Sort.BOOLEAN, bool(value) if answer is None else answer)
    if not text[:1].isalpha():
        if number := read_number(text):
            amount = Decimal(f"{number.sign}{number.whole}.{number.decimals}")
            sort = Sort.MEASURE if number.unit else Sort.NUMBER
            return make(Typed, (value, text, sort, amount, number, None))
        if text.isascii() and text.isdigit():
            return Typed(value, text, Sort.NUMBER, Decimal(text))
    if text[-1:].isdecimal() and (day := read_date(text)):
        return Typed(value, text, Sort.DATE, day.isoformat(), day=day)
    return make(Typed, (value, text, Sort.TEXT, text.casefold(), None, None))


parse_value = lru_cache(maxsize=1 << 16, typed=True)(read_value)
"""The same, remembered."""

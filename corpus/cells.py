"""What a table's columns hold, so that each locale's numbers, dates and booleans read alike.

One cell cannot tell whether 1,234 or 03/04/2024 means one thing or the other; its column mostly can.
"""

import re
from collections.abc import Callable, Iterable, Sequence
from datetime import date
from typing import Any

from plansmith.corpus.errors import PlansmithError
from plansmith.corpus.json_rows import DECODER
from plansmith.corpus.options import ReadOptions
from plansmith.corpus.values import MONTHS, read_date

Converter = Callable[[str], Any]

_BOOLEANS = dict.fromkeys(("true", "wahr", "verdadero"), True) | dict.fromkeys(
    ("false", "falsch", "falso"), False
)
_SPACES = "\u00a0\u202f\u2009'’"


def _number_pattern(groups: str, point: str) -> re.Pattern[str]:
    whole = rf"[1-9]\d{{0,2}}(?:[{groups}]\d{{3}})+|0|[1-9]\d*"
    return re.compile(rf"([-+]?[$€£]? ?)({whole})(?:[{point}](\d+))?(\s?[%$€£]|)", re.ASCII)


_NUMBERS = {
    "point": _number_pattern("," + _SPACES, "."),
    "comma": _number_pattern(". " + _SPACES, ","),
}
_MAYBE_A_LIST = re.compile(r"[1-9]\d\d(?:[, ][1-9]\d\d)+")
_MIDNIGHT = r"(?:[T ]0?0:00(?::00)?)?"
_YEAR_LAST = re.compile(rf"(\d\d?)([/.-]) ?(\d\d?)\2 ?(\d{{4}}|\d\d){_MIDNIGHT}", re.ASCII)
_YEAR_FIRST = re.compile(rf"(\d{{4}})([/.-])(\d\d?)\2(\d\d?){_MIDNIGHT}", re.ASCII)
_NAMED_MONTH = re.compile(r"(\d\d?)[-/ ]([^\W\d]+)\.?[-/ ](\d{4}|\d\d)")
_DIGIT = re.compile(r"\d")
_SHORT_YEAR = "short year"


def _day(year: str, month: str | int, day: str) -> date | None:
    try:
        return date(int(year) or 2000, int(month), int(day))
    except ValueError:
        return None


def _date_readings(cell: str) -> dict[str, date]:
    """The day that a cell names in each order of day and month that makes it a date."""
    year = "full"
    if match := _YEAR_LAST.fullmatch(cell):
        first, mark, second, year = match.groups()
        if len(year) == 2 and mark != "/" and len(first + second) < 4:
            return {}  # More likely a version or a score.
        days = {"dmy": _day(year, second, first), "mdy": None if mark == "." else _day(year, first, second)}
    else:
        if match := _YEAR_FIRST.fullmatch(cell):
            day = _day(match[1], match[3], match[4])
        elif match := _NAMED_MONTH.fullmatch(cell):
            year = match[3]
            day = _day(year, MONTHS.get(match[2].lower(), 0), match[1])
        else:
            day = read_date(cell)
        days = {"dmy": day, "mdy": day}
    return {_SHORT_YEAR if len(year) == 2 else order: day for order, day in days.items() if day}


def _number_readings(cell: str) -> dict[str, str]:
    """A cell as plain digits, under each decimal mark that makes it a number."""
    readings = {}
    for mark, pattern in _NUMBERS.items():
        if match := pattern.fullmatch(cell):
            before, whole, decimals, after = match.groups("")
            readings[mark] = before + re.sub(r"\D", "", whole) + (decimals and "." + decimals) + after
    return readings


def _json_list(cell: str) -> Any:
    try:
        return DECODER.decode(cell) if cell[0] == "[" else None
    except (ValueError, RecursionError, PlansmithError):
        return None


class _Readings:
    """The conventions under which every cell of a column so far can be read."""

    def __init__(self, read: Callable[[str], dict[str, Any]]) -> None:
        self.read = read
        self.fits = True
        self.proofs: dict[str, tuple[str, str]] = {}
        """For each convention, the place and text of a cell that can be read in no other."""
        self.doubt: tuple[str, str] | None = None
        """A cell that means something else in each convention."""

    def see(self, place: str, cell: str) -> None:
        readings = self.read(cell)
        self.fits = bool(readings)
        if len(readings) == 1:
            self.proofs.setdefault(next(iter(readings)), (place, cell))
        elif self.doubt is None and len(set(readings.values())) > 1:
            self.doubt = place, cell

    def converter(self, convention: str) -> Converter:
        return lambda cell: str(self.read(cell).get(convention, cell))


class _Column:
    def __init__(self, name: str) -> None:
        self.name = name
        self.boolean = self.lists = self.maybe_listed = True
        self.numbers = _Readings(_number_readings)
        self.dates = _Readings(_date_readings)

    def see(self, place: str, cell: str) -> None:
        self.boolean = self.boolean and (cell.lower() in _BOOLEANS or cell in ("NA", "N/A", "n/a", "-"))
        self.lists = self.lists and _json_list(cell) is not None
        # A cell without digits, such as NA, says nothing about how numbers are spelt.
        if (self.numbers.fits or self.dates.fits) and _DIGIT.search(cell):
            if self.numbers.fits and not cell.isdigit():
                self.numbers.see(place, cell)
                self.maybe_listed = self.maybe_listed and _MAYBE_A_LIST.fullmatch(cell) is not None
            if self.dates.fits:
                self.dates.see(place, cell)


def converters(
    names: Sequence[str], rows: Iterable[tuple[str, Sequence[Any]]], options: ReadOptions, delimiter: str
) -> list[Converter | None]:
    """For each column, what turns its text cells into values; None to take them as written.

    Columns whose name is empty are not looked at.
    """
    columns = [_Column(name) for name in names]
    for place, cells in rows:
        for column, cell in zip(columns, cells, strict=False):
            if column.name and cell and type(cell) is str:
                column.see(place, cell)
    marks = {mark for column in columns if column.numbers.fits for mark in column.numbers.proofs}
    orders = {order for column in columns if column.dates.fits for order in column.dates.proofs}

    def converter(column: _Column) -> Converter | None:
        if not column.name:
            return None
        if column.boolean:
            return lambda cell: _BOOLEANS.get(cell.lower(), cell)
        if column.lists:
            return _json_list
        if column.dates.fits and options.dates != "keep":
            return column.dates.converter(_date_order(column, options, orders))
        if column.numbers.fits and (mark := _decimal_mark(column, options, marks, delimiter)):
            return column.numbers.converter(mark)
        return None

    return [converter(column) for column in columns]


def _unclear(column: _Column, example: tuple[str, str], problem: str) -> PlansmithError:
    place, cell = example
    return PlansmithError(f"{place}: {cell!r} in column {column.name!r} {problem}")


def _date_order(column: _Column, options: ReadOptions, in_table: set[str]) -> str:
    proofs, doubt = column.dates.proofs, column.dates.doubt
    keep = "--dates keep to say dates as they are written"
    if _SHORT_YEAR in proofs:
        raise _unclear(column, proofs[_SHORT_YEAR], f"has no century; write the year out, or give {keep}")
    if options.dates:
        for order in proofs.keys() - {options.dates}:
            if "." not in proofs[order][1]:
                raise _unclear(column, proofs[order], f"is no date in the order {options.dates}")
            return order
        return options.dates
    if len(proofs) > 1:
        problem = f"has the month first, but {proofs['dmy'][1]!r} the day; correct one, or give {keep}"
        raise _unclear(column, proofs["mdy"], problem)
    if len(settled := set(proofs) or in_table) == 1:
        return min(settled)
    if doubt:
        raise _unclear(column, doubt, f"has the day or the month first; give --dates dmy or mdy, or {keep}")
    return "dmy"


def _decimal_mark(column: _Column, options: ReadOptions, in_table: set[str], delimiter: str) -> str | None:
    proofs, doubt = column.numbers.proofs, column.numbers.doubt
    fix = "give --decimal comma or --decimal point"
    if options.decimal:
        mark: str = options.decimal
    elif "comma" in proofs and delimiter in (",", "") and not column.maybe_listed:
        raise _unclear(column, proofs["comma"], f"has a decimal comma or is a list; {fix}, or --lists")
    elif len(proofs) > 1 and doubt:
        raise _unclear(column, doubt, f"is unclear, as the column has both decimal marks; {fix}")
    elif proofs:
        mark = min(proofs)
    elif doubt is None or delimiter in (",", ""):
        mark = "point"
    elif len(in_table) == 1:
        mark = min(in_table)
    elif delimiter != ";" and "," not in doubt[1] and not in_table:
        mark = "point"
    else:
        raise _unclear(column, doubt, f"could have decimals or thousands; {fix}")
    # 101,102 may be two room numbers, and is true as written either way.
    return None if column.maybe_listed and (mark == "point" or doubt is None) else mark

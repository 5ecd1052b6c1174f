"""What a table's columns hold, so that each locale's numbers, dates and booleans read alike.

One cell cannot tell whether 1,234 or 03/04/2024 means one thing or the other; its column mostly can.
"""

import re
from collections.abc import Callable, Iterable, Sequence
from datetime import date
from typing import Any

from plansmith.corpus.errors import PlansmithError
from plansmith.corpus.languages import LANGUAGES, month_number
from plansmith.corpus.readers.json_rows import DECODER
from plansmith.corpus.readers.options import ReadOptions
from plansmith.corpus.values import read_date, read_number

Converter = Callable[[str], Any]

_BOOLEANS = {word: holds for language in LANGUAGES.values() for word, holds in language.cell_booleans.items()}
_SPACES = "\u00a0\u202f\u2009'’"


def _number_pattern(groups: str, point: str) -> re.Pattern[str]:
    whole = rf"[1-9]\d{{0,2}}(?:[{groups}]\d{{3}})+|0|[1-9]\d*"
    return re.compile(rf"({whole})(?:[{point}](\d+))?", re.ASCII)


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
_NUMERIC = re.compile(rf"(\D{{0,3}})(\d(?:[\d., {_SPACES}]*\d)?)(\D*)")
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
            day = _day(year, month_number(match[2]), match[1])
        else:
            day = read_date(cell)
        days = {"dmy": day, "mdy": day}
    return {_SHORT_YEAR if len(year) == 2 else order: day for order, day in days.items() if day}


def _number_readings(cell: str) -> dict[str, str]:
    """A cell as plain digits, under each decimal mark that makes it a number."""
    if (parts := _split_unit(cell)) is None:
        return {}
    before, digits, after = parts
    readings = {}
    for mark, pattern in _NUMBERS.items():
        if match := pattern.fullmatch(digits):
            whole, decimals = match.groups("")
            readings[mark] = before + re.sub(r"\D", "", whole) + (decimals and "." + decimals) + after
    return readings


def _split_unit(cell: str) -> tuple[str, ...] | None:
    """What stands before a cell's digits, those with their separators, and what follows.

    None unless texts would spell it as a number. Anything else is said as written, and so stays true.
    """
    match = _NUMERIC.fullmatch(cell)
    return match.groups() if match and read_number(f"{match[1]}1{match[3]}") else None


def _json_list(cell: str) -> Any:
    try:
        return DECODER.decode(cell) if cell[0] == "[" else None
    except (ValueError, RecursionError, PlansmithError):
        return None


class _Readings:
    """What the cells of a column show about the convention in which they are written."""

    def __init__(self, read: Callable[[str], dict[str, Any]]) -> None:
        self.read = read
        self.fits = True
        self.proven: set[str] = set()
        """Conventions that are the only one in which some cell can be read."""
        self.doubtful = ""
        """A cell that means something else in each convention."""

    def see(self, cell: str) -> None:
        readings = self.read(cell)
        self.fits = bool(readings)
        if len(readings) == 1:
            self.proven.update(readings)
        elif not self.doubtful and len(set(readings.values())) > 1:
            self.doubtful = cell


class _Column:
    def __init__(self, name: str) -> None:
        self.name = name
        self.boolean = self.lists = self.maybe_listed = True
        self.numbers = _Readings(_number_readings)
        self.dates = _Readings(_date_readings)

    def see(self, cell: str) -> None:
        self.boolean = self.boolean and (cell.lower() in _BOOLEANS or cell in ("NA", "N/A", "n/a", "-"))
        self.lists = self.lists and _json_list(cell) is not None
        # A cell such as NA or "about 5" says nothing about how numbers are spelt.
        if (self.numbers.fits or self.dates.fits) and _DIGIT.search(cell):
            if self.numbers.fits and not cell.isdigit() and _split_unit(cell):
                self.numbers.see(cell)
                self.maybe_listed = self.maybe_listed and _MAYBE_A_LIST.fullmatch(cell) is not None
            if self.dates.fits:
                self.dates.see(cell)

    def unclear(self, cell: str, problem: str) -> PlansmithError:
        return PlansmithError(f"{cell!r} in column {self.name!r} {problem}")


def converters(
    names: Sequence[str], rows: Iterable[Sequence[Any]], options: ReadOptions, delimiter: str
) -> list[Converter | None]:
    """For each column, what turns its text cells into values; None to take them as written.

    A converter raises for a cell that stays unclear. Columns whose name is empty are not looked at.
    """
    columns = [_Column(name) for name in names]
    for cells in rows:
        for column, cell in zip(columns, cells, strict=False):
            if column.name and cell and type(cell) is str:
                column.see(cell)
    marks = {mark for column in columns if column.numbers.fits for mark in column.numbers.proven}
    orders = {order for column in columns if column.dates.fits for order in column.dates.proven}

    def converter(column: _Column) -> Converter | None:
        if not column.name:
            return None
        if column.boolean:
            return lambda cell: _BOOLEANS.get(cell.lower(), cell)
        if column.lists:
            return _json_list
        if column.dates.fits and options.dates != "keep":
            return _dates(column, options.dates, orders)
        return _numbers(column, options.decimal, marks, delimiter) if column.numbers.fits else None

    return [converter(column) for column in columns]


def _only(conventions: set[str]) -> str | None:
    return min(conventions) if len(conventions) == 1 else None


def _dates(column: _Column, given: str | None, in_table: set[str]) -> Converter:
    order = given or _only(column.dates.proven - {_SHORT_YEAR} or in_table - {_SHORT_YEAR})
    keep = "--dates keep to say dates as they are written"

    def convert(cell: str) -> str:
        readings = _date_readings(cell)
        if _SHORT_YEAR in readings:
            raise column.unclear(cell, f"has no century; write the year out, or give {keep}")
        if order in readings:
            return readings[order].isoformat()
        if given and readings and "." not in cell:
            raise column.unclear(cell, f"is no date in the order {given}")
        if len(set(readings.values())) > 1:
            raise column.unclear(cell, f"has the day or the month first; give --dates dmy or mdy, or {keep}")
        return min(readings.values()).isoformat() if readings else cell

    return convert


def _decimal_mark(numbers: _Readings, in_table: set[str], delimiter: str) -> str | None:
    """The mark that the column shows or else the table, or that goes with the delimiter."""
    # Only in a file whose delimiter makes room for it is a comma between digits sure to be a decimal mark.
    if delimiter in (",", ""):
        return None if "comma" in numbers.proven else "point"
    if numbers.proven or in_table:
        return _only(numbers.proven or in_table)
    return None if delimiter == ";" or "," in numbers.doubtful else "point"


def _numbers(column: _Column, given: str | None, in_table: set[str], delimiter: str) -> Converter | None:
    mark = given or _decimal_mark(column.numbers, in_table, delimiter)
    fix = "give --decimal comma or --decimal point"
    # 101,102 may be two room numbers, and is true as written either way.
    if column.maybe_listed and (mark == "point" or not column.numbers.doubtful):
        return None

    def convert(cell: str) -> str:
        readings = _number_readings(cell)
        if mark or not readings:
            return readings.get(mark or "", cell)
        if len(set(readings.values())) > 1:
            raise column.unclear(cell, f"could have decimals or thousands; {fix}")
        if "point" not in readings and delimiter in (",", ""):
            raise column.unclear(cell, f"has a decimal comma or is a list; {fix}, or --lists")
        return min(readings.values())

    return convert

"""What a table's columns hold, so that each locale's numbers, dates and booleans read alike.

One cell cannot tell whether 1,234 or 03/04/2024 means one thing or the other; its column mostly can.
"""

import re
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from plansmith.corpus.errors import PlansmithError
from plansmith.corpus.languages import LANGUAGES
from plansmith.corpus.readers.field_names import name_key
from plansmith.corpus.readers.json_rows import DECODER
from plansmith.corpus.readers.options import ReadOptions
from plansmith.corpus.readers.typed.field_types import FieldType
from plansmith.corpus.readers.typed.spellings import (
    Readings,
    date_readings,
    iso_date,
    number_readings,
    only,
    split_number,
    unclear,
)

Converter = Callable[[str], Any]

_BOOLEANS = {word: holds for language in LANGUAGES.values() for word, holds in language.cell_booleans.items()}
_MAYBE_A_LIST = re.compile(r"[1-9]\d\d(?:[, ][1-9]\d\d)+")
_DIGIT = re.compile(r"\d")


def _json_list(cell: str) -> Any:
    try:
        return DECODER.decode(cell) if cell[0] == "[" else None
    except (ValueError, RecursionError, PlansmithError):
        return None


class _Column:
    def __init__(self, name: str, known: FieldType | None) -> None:
        self.name, self.known = name, known
        self.kind = known.kind if known else ""
        self.boolean = self.lists = self.maybe_listed = True
        self.numbers = Readings(number_readings, self.kind == "number")
        self.dates = Readings(date_readings, self.kind == "date")
        if known:
            self.numbers.fits, self.dates.fits = self.kind == "number", self.kind == "date"

    def see(self, cell: str) -> None:
        self.boolean = self.boolean and (cell.lower() in _BOOLEANS or cell in ("NA", "N/A", "n/a", "-"))
        self.lists = self.lists and _json_list(cell) is not None
        # A cell such as NA or "about 5" says nothing about how numbers are spelt.
        if (self.numbers.fits or self.dates.fits) and _DIGIT.search(cell):
            if self.numbers.fits and not cell.isdigit() and split_number(cell):
                self.numbers.see(cell)
                self.maybe_listed = self.maybe_listed and _MAYBE_A_LIST.fullmatch(cell) is not None
            if self.dates.fits:
                self.dates.see(cell)


def converters(
    names: Sequence[str], rows: Iterable[Sequence[Any]], options: ReadOptions, delimiter: str
) -> list[Converter | None]:
    """For each column, what turns its text cells into values; None to take them as written.

    A converter raises for a cell that stays unclear. Columns whose name is empty are not looked at.
    """
    known = {
        name_key(kind if slot == "value" else f"{kind}.{slot}"): field
        for kind, slots in options.field_types.items()
        for slot, field in slots.items()
    }
    columns = [_Column(name, known.get(name_key(name))) for name in names]
    for cells in rows:
        for column, cell in zip(columns, cells, strict=False):
            if column.name and cell and type(cell) is str:
                column.see(cell)
    marks = {mark for column in columns if column.numbers.fits for mark in column.numbers.proven}
    orders = {order for column in columns if column.dates.fits for order in column.dates.proven}

    def converter(column: _Column) -> Converter | None:
        if not column.name:
            return None
        if column.boolean and column.kind != "text":
            return lambda cell: _BOOLEANS.get(cell.lower(), cell)
        if column.lists:
            return _json_list
        if column.dates.fits and options.dates != "keep":
            order = options.dates or only(column.dates.proven or orders)
            return lambda cell: iso_date(cell, column.name, order, bool(options.dates))
        return _numbers(column, options.decimal, marks, delimiter) if column.numbers.fits else None

    return [converter(column) for column in columns]


def _decimal_mark(numbers: Readings, in_table: set[str], delimiter: str) -> str | None:
    """The mark that the column shows or else the table, or that goes with the delimiter."""
    # Only in a file whose delimiter makes room for it is a comma between digits sure to be a decimal mark.
    if delimiter in (",", ""):
        return None if "comma" in numbers.proven else "point"
    if numbers.proven or in_table:
        return only(numbers.proven or in_table)
    return None if delimiter == ";" or "," in numbers.doubtful else "point"


def _numbers(column: _Column, given: str | None, in_table: set[str], delimiter: str) -> Converter | None:
    mark = given or _decimal_mark(column.numbers, in_table, delimiter)
    if not given and column.known and column.known.form != "whole" and column.numbers.proven == {"comma"}:
        mark = "comma"  # Training has shown that 4,5 is no list.
    fix = "give --decimal comma or --decimal point"
    # 101,102 may be two room numbers, and is true as written either way.
    if column.maybe_listed and (mark == "point" or not column.numbers.doubtful):
        return None

    def convert(cell: str) -> str:
        readings = number_readings(cell)
        if mark or not readings:
            return readings.get(mark or "", cell)
        if len(set(readings.values())) > 1:
            raise unclear(cell, column.name, f"could have decimals or thousands; {fix}")
        if "point" not in readings and delimiter in (",", ""):
            raise unclear(cell, column.name, f"has a decimal comma or is a list; {fix}, or --lists")
        return min(readings.values())

    return convert

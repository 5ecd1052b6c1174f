"""Rows from an xlsx workbook."""

import re
import warnings
from collections.abc import Iterator
from datetime import time
from typing import IO, Any

from openpyxl.reader.excel import ExcelReader
from openpyxl.styles.numbers import BUILTIN_FORMATS_MAX_SIZE
from openpyxl.utils.cell import range_boundaries
from openpyxl.utils.escape import unescape

from plansmith.corpus.errors import PlansmithError
from plansmith.corpus.readers.field_names import name_key
from plansmith.corpus.readers.options import ReadOptions
from plansmith.corpus.readers.rows import Row
from plansmith.corpus.readers.tables import Line, table_rows
from plansmith.corpus.readers.xlsx.formats import BUILT_IN, shown

_SUMMARY = re.compile(
    r"=\+?(?:SUM\(|AVERAGE\(|SUBTOTAL\(\d+, ?)(?:\$?(\w+?)\$?\d+:\$?\1\$?\d+|\w*\[[^@#\]]+\])\)",
    re.IGNORECASE,
)
"""A formula over a stretch of one column, or over a whole column of a table."""


class _SerialReader(ExcelReader):  # type: ignore[misc]
    """Leaves dates as serial numbers: openpyxl judges by a format's first section, and lacks many formats."""

    def read_worksheets(self) -> None:
        self.wb._date_formats = set()
        super().read_worksheets()


def sheet_rows(stream: IO[bytes], name: str, options: ReadOptions) -> Iterator[Row]:
    """The rows of the one sheet that holds a table, or of the sheet that the options name."""
    sheet = _chosen(_workbook(stream, name, results=False), name, options.sheet)
    formulas = {cell.coordinate for cell in _cells(sheet) if cell.data_type == "f"}
    totals = {cell.row for cell in _cells(sheet) if cell.data_type == "f" and _sums_its_column(cell)}
    if formulas:
        sheet = _workbook(stream, name, results=True)[sheet.title]
    grid: dict[int, dict[int, Any]] = {}
    for cell in _cells(sheet):
        if (value := _value(cell, cell.coordinate in formulas)) != "":
            grid.setdefault(cell.row, {})[cell.column] = value
    _keep_seconds(list(grid.values()))
    for area in sheet.merged_cells.ranges:
        # A cell merged downwards is seen beside each of its rows.
        if (value := grid.get(area.min_row, {}).get(area.min_col)) is not None:
            for number in grid.keys() & range(area.min_row + 1, area.max_row + 1):
                grid[number][area.min_col] = value
    lines = [_line(number, grid[number]) for number in sorted(grid.keys() - totals)]
    return table_rows(lambda: lines, f"{name}:", options)


def _keep_seconds(rows: list[dict[int, Any]]) -> None:
    """Beside 1:04:30, 1:05:00 needs its seconds too, or it would pass for a minute and five seconds."""
    times = [(row, column, cell) for row in rows for column, cell in row.items() if isinstance(cell, time)]
    exact = {column for _, column, cell in times if cell.second}
    for row, column, cell in times:
        if column in exact:
            row[column] = cell.isoformat()


def _workbook(stream: IO[bytes], name: str, results: bool) -> Any:
    try:
        reader = _SerialReader(stream, data_only=results, keep_links=False)
        # Its warnings are about what it would lose in saving the workbook.
        with warnings.catch_warnings(action="ignore"):
            reader.read()
        return reader.wb
    # The library lets through whatever its zip and XML parsers raise.
    except Exception as error:
        cause = str(error).splitlines()[0] if str(error) else type(error).__name__
        raise PlansmithError(f"{name}: not an xlsx workbook, or damaged or encrypted ({cause})") from None


def _cells(sheet: Any) -> Iterator[Any]:
    """Only the cells that the file has. `iter_rows` would make millions for one formatted far corner."""
    yield from sheet._cells.values()


def _sums_its_column(cell: Any) -> bool:
    match = _SUMMARY.fullmatch(str(cell.value))
    if match and not match[1]:
        areas = [table.ref for table in cell.parent.tables.values() if table.totalsRowCount]
        return any(range_boundaries(area)[3] == cell.row for area in areas)
    return match is not None and match[1].upper() == cell.column_letter


def _chosen(workbook: Any, name: str, wanted: str | None) -> Any:
    sheets = workbook.worksheets
    if wanted is not None:
        for sheet in sheets:
            if name_key(sheet.title) == name_key(wanted):
                return sheet
        raise PlansmithError(f"{name}: no sheet {wanted!r} among {_titles(sheets)}")
    visible = [sheet for sheet in sheets if sheet.sheet_state == "visible"]
    if not visible:
        raise PlansmithError(f"{name}: the workbook shows no sheet of cells")
    tables = [sheet for sheet in visible if min(_extent(sheet)) > 1]
    if len(tables) > 1:
        raise PlansmithError(f"{name}: the sheets {_titles(tables)} each hold a table; name one with --sheet")
    return tables[0] if tables else max(visible, key=_extent)


def _extent(sheet: Any) -> tuple[int, int]:
    """How many rows and how many columns hold something."""
    filled = [cell for cell in _cells(sheet) if cell.value is not None]
    return len({cell.row for cell in filled}), len({cell.column for cell in filled})


def _titles(sheets: list[Any]) -> str:
    return ", ".join(repr(sheet.title) for sheet in sheets)


def _value(cell: Any, formula: bool) -> Any:
    if cell.data_type == "e":
        return PlansmithError(f"cell {cell.coordinate} shows the error {cell.value}")
    if cell.value is None:
        if formula and cell.data_type == "n":
            return PlansmithError(
                f"the formula in cell {cell.coordinate} has no saved result; open the workbook and save it"
            )
        return ""
    value = unescape(cell.value).strip() if isinstance(cell.value, str) else cell.value
    number = cell._style.numFmtId if cell.has_style else 0
    code = BUILT_IN.get(number) if number < BUILTIN_FORMATS_MAX_SIZE else cell.number_format
    try:
        if code is None and not isinstance(value, str | bool):
            raise PlansmithError("it is not known")
        return shown(value, code or "General", cell.parent.parent.epoch)
    except PlansmithError as error:
        return PlansmithError(
            f"the format {code or number!r} of cell {cell.coordinate} cannot be read: {error}; choose another"
        )


def _line(number: int, cells: dict[int, Any]) -> Line:
    return number, [cells.get(column, "") for column in range(1, max(cells) + 1)]

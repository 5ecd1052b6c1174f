"""Rows from a grid of cells, whether it came from CSV, a workbook or a DataFrame."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from statistics import median_low
from typing import Any

from plansmith.corpus.errors import PlansmithError
from plansmith.corpus.readers.cells import Converter, converters
from plansmith.corpus.readers.field_names import name_key, tidy
from plansmith.corpus.readers.margins import Margins
from plansmith.corpus.readers.options import ReadOptions
from plansmith.corpus.readers.rows import Row
from plansmith.corpus.readers.typed.spellings import ERRORS, failed_formula

Line = tuple[int, list[Any] | PlansmithError]
"""A row's number and its cells, of which the empty ones are "". A cell that cannot be read is its error."""

_ATTRIBUTE = re.compile(r"\s*([^,\[\]]+)\[(.*?)\]\s*(?:,|$)")
_PROTECTED = re.compile(r'="([^"]*)"')
"""How exports keep a spreadsheet from taking 0171 for a number."""
_TITLE_ROWS = 30


def table_rows(
    lines: Callable[[], Iterable[Line]], prefix: str, options: ReadOptions, delimiter: str = ""
) -> Iterator[Row]:
    """The rows under a table's header. `lines` is read more than once, so that no table is held whole.

    A place is `prefix` and a row's number. `delimiter` is empty where cells have types of their own.
    """
    header = _header(lines(), options.header_row)
    if header is None:
        return
    top, cells = header
    try:
        if isinstance(cells, PlansmithError):
            raise cells
        for cell in cells:
            if isinstance(cell, PlansmithError):
                raise cell
        names = _column_names(cells)
    except PlansmithError as error:
        raise PlansmithError(f"{prefix}{top}: {error}") from None

    def body() -> Iterator[Line]:
        # Tables that were joined end to end repeat their header.
        rows = ((n, row) for n, row in lines() if n > top and row != cells and _filled(row))
        return ((n, _fitted(row, names, delimiter)) for n, row in rows)

    as_written = {name_key(name) for name in (options.id_column, *options.ignore, *options.lists)}
    looked_at = ["" if name_key(name) in as_written else name for name in names]
    margins = Margins()
    sound = margins.watch((number, row) for number, row in body() if isinstance(row, list))
    convert = converters(looked_at, sound, options, delimiter)
    ignored = {name_key(name) for name in options.ignore}
    checked = [bool(name) and name_key(name) not in ignored for name in names]
    rows = ((n, _values(names, checked, convert, row) if isinstance(row, list) else row) for n, row in body())
    for number, row in margins.sift(rows):
        yield f"{prefix}{number}", row if isinstance(row, PlansmithError) else _fields(names, row)


def _values(
    names: list[str], checked: list[bool], convert: list[Converter | None], row: list[Any]
) -> list[Any] | PlansmithError:
    """A row's cells as their columns read them. Those that are not `checked` may hold anything."""
    values = []
    try:
        for name, check, read, cell in zip(names, checked, convert, row, strict=False):
            if not check:
                cell = ""
            elif isinstance(cell, PlansmithError):
                return cell
            elif type(cell) is str and cell:
                if cell in ERRORS:
                    return failed_formula(cell, name)
                protected = cell[0] == "=" and _PROTECTED.fullmatch(cell)
                cell = protected[1] if protected else read(cell) if read else cell
            values.append(cell)
    except PlansmithError as error:
        return error
    return values


def _fields(names: list[str], row: list[Any]) -> dict[str, Any] | PlansmithError:
    cells = zip(names, row, strict=False)
    try:
        return _with_attributes({n: cell or None if type(cell) is str else cell for n, cell in cells if n})
    except PlansmithError as error:
        return error


def _filled(row: list[Any] | PlansmithError) -> int:
    if isinstance(row, PlansmithError):
        return 1
    return sum(type(cell) is not str or cell != "" for cell in row)


def _header(lines: Iterable[Line], given: int | None) -> Line | None:
    """The first row that is wide enough to be no title."""
    if given is not None:
        return next((line for line in lines if line[0] >= given), None)
    top = list(islice((line for line in lines if _filled(line[1])), _TITLE_ROWS))
    widths = [_filled(row) for _, row in top]
    first_wide = next((index for index, width in enumerate(widths) if width > 1), 0)
    # The median, so that a row with stray delimiters cannot make the header look narrow.
    usual = median_low(widths[first_wide:] or [0])
    for index, (number, row) in enumerate(top[:-1]):
        if isinstance(row, PlansmithError) or _over_row_numbers(row, top[index + 1][1]):
            return number, row
        set_apart = top[index + 1][0] > number + 1 and widths[index] < widths[index + 1]
        if 2 * widths[index] > usual and not set_apart:
            return number, row
    return top[0] if top else None


def _over_row_numbers(row: list[Any], below: list[Any] | PlansmithError) -> bool:
    """pandas and R write their row numbers first, under no name."""
    return row[0] == "" and isinstance(below, list) and str(below[0]) in ("0", "1")


def _column_names(cells: list[Any]) -> list[str]:
    names = [tidy(cell) for cell in cells]
    seen: dict[str, str] = {}
    for name in filter(None, names):
        if name_key(name) in seen:
            raise PlansmithError(
                f"the columns {seen[name_key(name)]!r} and {name!r} have the same name; rename one, "
                "or give --header-row if this is not the header"
            )
        seen[name_key(name)] = name
    return names


def _fitted(row: list[Any] | PlansmithError, names: list[str], delimiter: str) -> list[Any] | PlansmithError:
    """The row, unless its cells may have slipped into the wrong columns."""
    if isinstance(row, PlansmithError):
        return row
    named = max(index for index, name in enumerate(names, 1) if name or index == 1)
    if delimiter and (len(row) < named or _filled(row[len(names) :])):
        fix = (
            f"put quotes round a cell that holds {delimiter!r}" if len(row) > named else "add the empty ones"
        )
        return PlansmithError(f"the header has {named} cells, but this row has {len(row)}; {fix}")
    for index, cell in enumerate(row):
        unnamed = index >= len(names) or not names[index]
        row_number = index == 0 and str(cell).isdigit()
        if unnamed and _filled([cell]) and not row_number:
            return PlansmithError(
                f"column {index + 1} holds {str(cell)[:40]!r} but has no name; name it, or give --header-row"
            )
    return row


def _with_attributes(fields: dict[str, Any]) -> dict[str, Any]:
    """Open E2E's `mr` column, `name[The Vaults], eatType[pub]`, into fields."""
    column = next((name for name in fields if name.lower() == "mr"), None)
    cell = str(fields.get(column or "") or "")
    if column is None or ("[" not in cell and "ref" not in map(str.lower, fields)):
        return fields
    if rest := _ATTRIBUTE.sub("", cell).strip():
        raise PlansmithError(f"{rest[:40]!r} in column {column!r} is not of the form name[value]")
    attributes: dict[str, list[Any]] = {}
    for name, value in _ATTRIBUTE.findall(cell):
        attributes.setdefault(name.strip(), []).append(value)
    others = {"text" if name.lower() == "ref" else name: v for name, v in fields.items() if name != column}
    if twice := sorted(attributes.keys() & others.keys()):
        raise PlansmithError(f"{twice[0]!r} is both a column and a name in column {column!r}")
    return attributes | others


def frame_rows(frame: Any, options: ReadOptions) -> Iterator[Row]:
    """The rows of a pandas DataFrame. A named index is a column too."""
    if any(name is not None and name not in frame.columns for name in frame.index.names):
        frame = frame.reset_index()
    columns = [_frame_column(frame.iloc[:, index]) for index in range(frame.shape[1])]
    names = [".".join(filter(None, map(str, n))) if isinstance(n, tuple) else n for n in frame.columns]
    grid: list[Line] = [(0, names), *enumerate(map(list, zip(*columns, strict=True)), 1)]
    return table_rows(lambda: grid, "DataFrame row ", options.model_copy(update={"header_row": 0}))


def _frame_column(column: Any) -> list[Any]:
    cells: list[Any] = [
        "" if empty else cell for cell, empty in zip(column.array, column.isna(), strict=True)
    ]
    # One empty cell is enough for pandas to turn a column of integers into floats.
    if column.dtype.kind == "f" and all(c == "" or (c.is_integer() and abs(c) < 2**53) for c in cells):
        return [cell if cell == "" else int(cell) for cell in cells]
    cells = [list(cell) if getattr(cell, "ndim", 0) else cell for cell in cells]
    return [cell.strip() if isinstance(cell, str) else cell for cell in cells]

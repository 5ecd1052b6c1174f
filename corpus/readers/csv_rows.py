"""Rows from CSV and TSV."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from typing import TextIO

from plansmith.corpus import limits
from plansmith.corpus.errors import PlansmithError
from plansmith.corpus.readers.decoding import check_decoded
from plansmith.corpus.readers.options import ReadOptions
from plansmith.corpus.readers.rows import Row
from plansmith.corpus.readers.tables import Line, table_rows

_QUOTED = re.compile(r'"((?:[^"]|"")*)"')


def csv_rows(file: TextIO, name: str, options: ReadOptions) -> Iterator[Row]:
    """The rows of a seekable file."""
    first = file.readline().lstrip("\ufeff").rstrip("\r\n")
    declared = first[4] if len(first) == 5 and first.startswith("sep=") else None
    # Of equals, the rarer in prose: a comma in each row may be one in each text.
    delimiter = options.delimiter or declared or max("\t;,|", key=lambda mark: _regularity(file, mark))

    def lines() -> Iterator[Line]:
        return islice(_lines(file, delimiter, options.encoding), bool(declared), None)

    return table_rows(lines, f"{name}:", options, delimiter if _regularity(file, delimiter)[0] else ",")


def _regularity(file: TextIO, delimiter: str) -> tuple[int, int]:
    """How many of the first rows this delimiter splits into the same number of cells, and into how many."""
    rows = (row for _, row in islice(_lines(file, delimiter, ""), 50) if isinstance(row, list))
    widths = Counter(len(row) for row in rows if len(row) > 1 and any(row))
    return max(((count, width) for width, count in widths.items()), default=(0, 0))


def _lines(file: TextIO, delimiter: str, encoding: str) -> Iterator[Line]:
    file.seek(0)
    line = ""

    def unmarked() -> Iterator[str]:
        nonlocal line
        for read in iter(file.readline, ""):
            yield (line := read.lstrip("\ufeff"))

    reader = csv.reader(unmarked(), delimiter=delimiter, skipinitialspace=True, strict=True)
    while True:
        number = reader.line_num + 1
        try:
            try:
                cells = next(reader)
            except csv.Error:
                if delimiter != "\t" or reader.line_num != number or not (cells := _tab_cells(line)):
                    raise
            if encoding:
                check_decoded("".join(cells), encoding)
        except StopIteration:
            return
        except csv.Error as error:
            yield number, _explained(error)
        except PlansmithError as error:
            yield number, error
        else:
            yield number, [cell.strip() for cell in cells]


def _tab_cells(line: str) -> list[str]:
    """TSV need not quote, so a cell may begin with a quotation. Nothing if a quote stays open."""
    cells = [cell.strip() for cell in line.split("\t")]
    if any(cell.startswith('"') and cell.count('"') < 2 for cell in cells):
        return []
    return [quoted[1].replace('""', '"') if (quoted := _QUOTED.fullmatch(cell)) else cell for cell in cells]


def _explained(error: csv.Error) -> PlansmithError:
    if "field limit" in str(error):
        return PlansmithError(
            f"a quote is not closed, or a cell is past the limit of {limits.TEXT_CHARACTERS:,} characters"
        )
    return PlansmithError('broken CSV: a quote is not closed, or one inside a quoted cell is not written ""')

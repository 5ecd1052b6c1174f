"""A workbook cell as its format shows it: 0171, 1.50, 15%, a day rather than a serial number."""

from datetime import date, datetime, time, timedelta
from typing import Any

from openpyxl.styles.numbers import BUILTIN_FORMATS
from openpyxl.utils.datetime import WINDOWS_EPOCH, to_excel

from plansmith.corpus.errors import PlansmithError
from plansmith.corpus.readers.xlsx.moments import is_moment, moment_shown
from plansmith.corpus.readers.xlsx.numbers import number_shown
from plansmith.corpus.readers.xlsx.sections import parse

_THAI = {59: 1, 60: 2, 61: 3, 62: 4, 67: 9, 68: 10, 69: 12, 70: 13, 71: 14, 72: 15, 73: 16, 74: 17, 75: 20}
_THAI |= {76: 21, 77: 22, 78: 45, 79: 46, 80: 47, 81: 14}
BUILT_IN: dict[int, str] = {
    **BUILTIN_FORMATS,
    **dict.fromkeys(range(23, 27), "General"),
    # East Asian dates and times. Some numbers are a date in Japan and a time in China.
    **dict.fromkeys((*range(27, 32), 36, 50, 51, 54, 57, 58), "yyyy-mm-dd"),
    **dict.fromkeys((34, 35, 52, 53, 55, 56), "[<1]h:mm:ss;yyyy-mm-dd"),
    32: "h:mm",
    33: "h:mm:ss",
    # openpyxl's lack their semicolons and their colon.
    44: r'_("$"* #,##0.00_);_("$"* \(#,##0.00\);_("$"* "-"??_);_(@_)',
    47: "mm:ss.0",
}
"""The formats that a workbook names by their number alone."""
BUILT_IN |= {number: BUILT_IN[same] for number, same in _THAI.items()}


def shown(value: Any, number_format: str, epoch: datetime = WINDOWS_EPOCH) -> Any:
    """The value that a cell shows; "" for none. Raises, with the cause, for a format that cannot be read."""
    if isinstance(value, bool):
        return value
    if isinstance(value, str):
        return _text_shown(value, number_format)
    parsed = parse(number_format)
    typed = isinstance(value, date | time | timedelta)
    number = to_excel(value, epoch) if typed else value
    section = parsed.choose(number)
    if section is None:
        raise PlansmithError(f"none of its conditions holds for {value}")
    try:
        if not is_moment(section):
            return value if typed else number_shown(value, section, parsed)
        return moment_shown(number, section, epoch, parsed.shows_sign(section) or "-" not in section.literals)
    except ArithmeticError:
        raise PlansmithError("the number is out of its range") from None


def _text_shown(text: str, number_format: str) -> str:
    # Only a section for text changes it, so that of a column's numbers need not be readable.
    section = parse(number_format).text if "@" in number_format or number_format.count(";") > 2 else None
    if section is None or not text:
        return text
    return "".join(text if code == "@" else code + literal for code, literal in section.pieces).strip()

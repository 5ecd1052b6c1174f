"""The ways in which programs and locales spell a number, a date, a time, an error and no value at all.

Each is brought to a plain spelling, of which `corpus.values` is the judge.
"""

import re
import unicodedata
from collections.abc import Callable, Mapping
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from functools import lru_cache
from typing import Any, NamedTuple

from plansmith.corpus.digits import OTHER_MARK, read_digits
from plansmith.corpus.errors import PlansmithError
from plansmith.corpus.languages import month_number
from plansmith.corpus.values import read_date, read_number

NULLS = frozenset(("NA", "N/A", "n/a", "NaN", "nan", "NaT", "<NA>", "NULL", "null", "\\N"))
"""What programs write for no value."""
BLANKS = NULLS | {"na", "n.a.", "N.A.", "NAN", "None", "nil", "k.A.", "k. A.", *"-–—?.", "--", "..", "..."}
"""What else cannot be a number, a date or a boolean, and stands for none."""
ERRORS = frozenset(
    """#DIV/0! #N/A #NAME? #NULL! #NUM! #REF! #VALUE! #SPILL! #CALC! #FIELD! #BLOCKED! #CONNECT! #BUSY!
    #UNKNOWN! #ERROR! #GETTING_DATA #NV #ZAHL! #BEZUG! #WERT! #ÜBERLAUF! #¡DIV/0! #N/D #¿NOMBRE? #¡NULO!
    #¡NUM! #¡REF! #¡VALOR! #NOM? #NUL! #NOMBRE! #VALEUR!""".split()  # noqa: SIM905
    + [f"Err:{number}" for number in range(501, 540)]
    + ["#" * width for width in range(4, 256)]
)
"""What spreadsheets show for a formula that failed, or a cell that is too narrow."""

_SPACES = " \u00a0\u202f\u2009'’"
_WIDE = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | str.maketrans("−￥￡٫٬", "-¥£.,")
_MARKS = {"point": ".", "comma": ","}
_NUMERIC = re.compile(rf"(\D{{0,6}}?)([.,]?\d(?:[\d.,{_SPACES}]*\d)?)(\D*)", re.ASCII)
_EXPONENT = re.compile(r"([+-]?\d+(?:[.,]\d+)?)[eE]([+-]?\d{1,3})", re.ASCII)
_UNIT = re.compile(r"(?:[^\W\d]|[$€£¥₹%°²³/])*\.?|\([^()]+\)")
_MIDNIGHT = r"(?:[T ,]+(?:0?0:00(?::00(?:\.0+)?)?(?: ?(?:Z|UTC|[+-]\d\d:?\d\d))?|12:00(?::00)? ?AM))?"
_YEAR_LAST = re.compile(rf"(\d\d?)([/.-]) ?(\d\d?)\2 ?(\d{{4}}|\d\d){_MIDNIGHT}", re.ASCII)
_YEAR_FIRST = re.compile(rf"(\d{{4}})([/.-]|年)(\d\d?)(?:\2|月)(\d\d?)日?{_MIDNIGHT}", re.ASCII)
_NAMED_MONTH = re.compile(r"(\d\d?)[-/ ]([^\W\d]+)\.?[-/ ](\d{4}|\d\d)")
_DECORATION = re.compile(r"^[^\W\d]+\.?, |(?<=\d)(?:st|nd|rd|th)\b|(?<=[^\W\d])\.")
"""A weekday, an ordinal's ending and an abbreviation's full stop."""
_CLOCK = re.compile(r"(\d\d?):(\d\d)(?::(\d\d)(?:\.0+)?)? ?(?:([ap])\.? ?m\.?)?", re.ASCII | re.IGNORECASE)
_TIMESTAMP = re.compile(r"\d{4}-\d\d-\d\d[T ]\d\d:")
_SPAN = re.compile(r"(\d{1,4}):([0-5]\d(?:\.\d+)?)", re.ASCII)
_SHORT_YEAR = "short year"


def unclear(cell: object, name: str, problem: str) -> PlansmithError:
    """The error for a value of the column or field `name`."""
    return PlansmithError(f"{cell!r} in column {name!r} {problem}")


def failed_formula(cell: str, name: str) -> PlansmithError:
    """The error for one of `ERRORS`."""
    return unclear(cell[:20], name, "is a spreadsheet's error, not a value; correct it or empty the cell")


def counted_date(cell: object, name: str) -> PlansmithError:
    """The error for a date's serial number. Programs count from different days, so it cannot be read."""
    return unclear(cell, name, "is a count of days or seconds, not a date; save it as a date")


def narrow(text: str) -> str:
    """With the digits of any script, and full-width signs, as ASCII."""
    if text.isascii():
        return text
    return "".join(str(unicodedata.decimal(c)) if c.isdecimal() else c for c in text.translate(_WIDE))


class Numeral(NamedTuple):
    """A number taken apart. Its digits may hold the separators of any locale."""

    sign: str
    before: str
    digits: str
    after: str

    @property
    def unit(self) -> str:
        return (self.before + self.after).strip().strip("()")


def figure(text: str) -> Numeral | None:
    """A number with at most one unit. Accountants' (5) and 5- are negative."""
    if not (match := _NUMERIC.fullmatch(text)):
        return None
    before, digits, after = match.groups()
    sign = ""
    if before.count("(") == 1 and after.count(")") == 1:
        sign, before, after = "-", before.replace("(", ""), after.replace(")", "")
    elif before[:1] in ("-", "+", "–"):
        sign, before = before[0].replace("–", "-"), before[1:].lstrip()
    elif before[-1:] == "-" and not before[:1].isalpha():
        sign, before = "-", before[:-1]
    elif after == "-":
        sign, after = "-", ""
    units = before.strip(), after.strip()
    is_code = units[0].isalpha() and not (len(units[0]) == 3 and before != units[0] and before.isupper())
    if all(units) or is_code or not all(map(_UNIT.fullmatch, units)):
        return None
    return Numeral(sign, before, digits, after)


def split_number(cell: str) -> tuple[str, ...] | None:
    """What stands before a cell's digits, those with their separators, and what follows.

    None unless texts would spell it as a number. Anything else is said as written, and so stays true.
    """
    match = _NUMERIC.fullmatch(cell)
    return match.groups() if match and _is_frame(match[1], match[3]) else None


@lru_cache(maxsize=1024)
def _is_frame(before: str, after: str) -> bool:
    parts = figure(f"{before}1{after}")
    return bool(parts and read_number(f"{parts.before}1{parts.after}"))


def digit_readings(digits: str) -> dict[str, str]:
    """Digits without grouping and with a point, under each decimal mark that makes them a number."""
    readings = {}
    for name, mark in _MARKS.items():
        whole = digits if digits[0].isdigit() else "0" + digits
        if figures := read_digits(whole, mark, OTHER_MARK[mark] + _SPACES, lakhs=True):
            readings[name] = figures.whole + (figures.decimals and "." + figures.decimals)
    return readings


def number_readings(cell: str) -> dict[str, str]:
    """A cell with plain digits, under each decimal mark that makes it a number."""
    if cell.isascii() and cell.isdigit():
        return {} if cell[0] == "0" != cell else dict.fromkeys(_MARKS, cell)
    if (parts := split_number(narrow(cell))) is None or not parts[1][0].isdigit():
        return {}
    readings = {mark: parts[0] + digits + parts[2] for mark, digits in digit_readings(parts[1]).items()}
    if "point" in readings and not read_number(readings["point"]):
        readings["point"] = cell  # No text will group it again.
    return readings


def without_exponent(text: str) -> str | None:
    """1.5E+03 as 1500; None for any other spelling."""
    match = _EXPONENT.fullmatch(text)
    return match and format(Decimal(f"{match[1].replace(',', '.')}e{match[2]}"), "f")


def without_noise(digits: str) -> str:
    """0.30000000000000004, which is how a program prints 0.1 + 0.2, as a spreadsheet shows it: 0.3."""
    if "." not in digits or len(digits.replace(".", "").strip("0")) not in (16, 17):
        return digits
    rounded = Decimal(f"{float(digits):.15g}").normalize()
    return format(rounded, "f") if len(rounded.as_tuple().digits) <= 10 else digits


def lost_digits(text: str) -> bool:
    """Whether this is how a spreadsheet shortens a number of 12 digits or more, such as a bar code."""
    match = _EXPONENT.fullmatch(text)
    return bool(match and "E+" in text and max(11, len(match[1]) - 1) <= int(match[2]) < 20)


def _day(year: str, month: str | int, day: str) -> date | None:
    try:
        return date(int(year) or 2000, int(month), int(day))
    except ValueError:
        return None


def date_readings(cell: str) -> dict[str, date]:
    """The day that a cell names in each order of day and month that makes it a date."""
    year, cell = "full", narrow(cell)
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
            day = read_date(cell) or read_date(_DECORATION.sub("", cell))
        days = {"dmy": day, "mdy": day}
    return {_SHORT_YEAR if len(year) == 2 else order: day for order, day in days.items() if day}


def iso_date(cell: str, name: str, order: str | None, given: bool) -> str:
    """A date in ISO's spelling, and anything else as it is. `given`: the user has named the `order`."""
    readings = date_readings(cell)
    keep = "--dates keep to say dates as they are written"
    if _SHORT_YEAR in readings:
        raise unclear(cell, name, f"has no century; write the year out, or give {keep}")
    if order in readings:
        return readings[order].isoformat()
    if given and readings and "." not in cell:
        raise unclear(cell, name, f"is no date in the order {order}")
    if len(set(readings.values())) > 1:
        raise unclear(cell, name, f"has the day or the month first; give --dates dmy or mdy, or {keep}")
    return min(readings.values()).isoformat() if readings else cell


def read_time(text: str) -> time | None:
    """The time of day that a value names, on either clock."""
    if not (match := _CLOCK.fullmatch(text)):
        return None
    hour, minute, second = (int(part or 0) for part in match.groups()[:3])
    if match[4] and 0 < hour <= 12:
        hour = hour % 12 + 12 * (match[4] in "pP")
    return time(hour, minute, second) if hour < 24 and minute < 60 and second < 60 else None


def read_minutes(text: str) -> Decimal | None:
    """The minutes since midnight of a time of day, those of a span such as 36:15, or of a timestamp."""
    if _TIMESTAMP.match(text):
        try:
            moment = datetime.fromisoformat(text)
        except ValueError:
            return None
        since = moment.replace(tzinfo=None) - datetime.min - (moment.utcoffset() or timedelta())
        return Decimal(since // timedelta(seconds=1)) / 60
    if clock := read_time(text):
        return clock.hour * 60 + clock.minute + Decimal(clock.second) / 60
    match = _SPAN.fullmatch(text)
    return match and int(match[1]) * 60 + Decimal(match[2])


CLOCKS = {
    "9:05": "{h}:{m}",
    "09:05": "{h:02}:{m}",
    "9:05:00": "{h}:{ms}",
    "09:05:00": "{h:02}:{ms}",
    "9:05 AM": "{twelve}:{m} {HALF}",
    "9:05 am": "{twelve}:{m} {half}",
    "9:05am": "{twelve}:{m}{half}",
}
"""The layouts of a time, each named by an example."""


def spell_time(clock: time, layout: str) -> str:
    """In one of `CLOCKS`. Seconds other than zero are never left out."""
    half, exact = "pm" if clock.hour >= 12 else "am", f"{clock:%M:%S}"
    minutes, twelve = exact if clock.second else exact[:2], (clock.hour - 1) % 12 + 1
    return CLOCKS[layout].format(
        h=clock.hour, twelve=twelve, m=minutes, ms=exact, half=half, HALF=half.upper()
    )


class Readings:
    """What the cells of a column show about the convention in which they are written."""

    def __init__(self, read: Callable[[str], Mapping[str, Any]], certain: bool = False) -> None:
        self.read = read
        self.certain = certain
        """Whether the column is known to be of this kind, whatever else some cell holds."""
        self.fits = True
        self.proven: set[str] = set()
        """Conventions that are the only one in which some cell can be read."""
        self.doubtful = ""
        """A cell that means something else in each convention."""

    def see(self, cell: str) -> None:
        readings = self.read(cell)
        self.fits = self.certain or bool(readings)
        if len(readings) == 1:
            self.proven.update(readings.keys() - {_SHORT_YEAR})
        elif not self.doubtful and len(set(readings.values())) > 1:
            self.doubtful = cell


def only(conventions: set[str]) -> str | None:
    """The convention, unless there are none or several."""
    return min(conventions) if len(conventions) == 1 else None

"""A workbook cell as its format shows it: 0171, 1.50, 15%, a day rather than a serial number."""

import re
from datetime import date, datetime, timedelta
from decimal import ROUND_HALF_UP, Context, Decimal
from functools import lru_cache
from typing import Any

_PIECE = re.compile(r'"([^"]*)"|\\(.)|\[\$([^\]-]*)[^\]]*\]|[_*].|\[[^\]]*\]|(General|.)', re.IGNORECASE)
_ROUNDING = Context(prec=400, rounding=ROUND_HALF_UP)
_DIGITS = ("0", "#", "?")


@lru_cache(maxsize=256)
def _pieces(number_format: str) -> tuple[tuple[str, str], ...]:
    """The first section of a format, as pairs of a code and a literal of which one is empty.

    The later sections show a negative number in brackets or in red, where a text needs its sign.
    """
    pieces = []
    for quoted, escaped, currency, code in _PIECE.findall(number_format):
        if code == ";":
            break
        pieces.append((code, quoted + escaped + currency))
    return tuple(pieces)


def shown(value: Any, number_format: str) -> Any:
    """The value that a cell shows. A bare number's grouping and a whole date's layout carry no meaning."""
    if isinstance(value, bool) or not isinstance(value, int | float | date | timedelta):
        return value
    pieces = _pieces(number_format)
    if isinstance(value, int | float):
        return _number(value, pieces)
    codes = "".join(code for code, _ in pieces).lower()
    if isinstance(value, timedelta):
        minutes, seconds = divmod(round(abs(value.total_seconds())), 60)
        sign = "-" if value < timedelta() else ""
        return f"{sign}{minutes // 60}:{minutes % 60:02}" + (f":{seconds:02}" if "s" in codes else "")
    return _moment(value, codes)


def _moment(value: date, codes: str) -> Any:
    if isinstance(value, datetime) and ("h" in codes or "s" in codes):
        value = value.replace(microsecond=0, second=value.second if "s" in codes else 0)
        return value if "d" in codes or "y" in codes else value.time()
    # A spreadsheet makes up the day of "March 2021" and the year of "4 March".
    if "d" not in codes:
        return f"{value:%B} {value.year}" if "m" in codes else value.year
    return date(value.year, value.month, value.day) if "y" in codes else f"{value.day} {value:%B}"


def _number(value: float, pieces: tuple[tuple[str, str], ...]) -> float | str:
    if isinstance(value, float):
        # Spreadsheets show 15 digits, which hides the noise in 0.1 + 0.2.
        value = float(f"{value:.15g}")
        value = int(value) if value.is_integer() and abs(value) < 1e15 else value
    codes = [code.lower() for code, _ in pieces]
    if "general" in codes:
        text = "".join(
            str(value) if code.lower() == "general" else code + literal for code, literal in pieces
        )
        return value if text == str(value) else text.strip()
    places = [index for index, code in enumerate(codes) if code in _DIGITS]
    # Exponents, fractions and scaling to thousands would hide the value.
    if not places or "e" in codes or "/" in codes or codes[places[-1] + 1 : places[-1] + 2] == [","]:
        return value
    point = codes.index(".") if "." in codes else len(codes)
    fraction = [codes[index] for index in places if index > point]
    number = Decimal(repr(value)).scaleb(2 * codes.count("%"), _ROUNDING)
    number = number.quantize(Decimal(1).scaleb(-len(fraction)), context=_ROUNDING)
    whole, _, decimals = format(number.copy_abs(), "f").partition(".")
    decimals = decimals.rstrip("0").ljust(fraction.count("0"), "0")
    end = min(point, places[-1] + 1)
    after = "".join(code + literal for code, literal in pieces[places[-1] + 1 :] if code != ".")
    # With a currency or a unit it is no longer a number that a text could group in its own way.
    if "," in codes[places[0] : end] and any(literal.strip() or code == "$" for code, literal in pieces):
        whole = f"{int(whole):,}"
        pieces = tuple(piece for index, piece in enumerate(pieces[:end]) if not places[0] < index < end)
    text = _fill(whole, pieces[:end]) + (decimals and "." + decimals) + after
    return ("-" if number < 0 else "") + text.strip()


def _fill(whole: str, pieces: tuple[tuple[str, str], ...]) -> str:
    """Put digits into a pattern such as `000-0000` from the right. The first place takes what is left."""
    first = next((index for index, (code, _) in enumerate(pieces) if code in _DIGITS), None)
    if first is None:
        return "".join(code + literal for code, literal in pieces) + whole
    filled = []
    for index, (code, literal) in reversed(list(enumerate(pieces))):
        if code in _DIGITS:
            digits, whole = (whole, "") if index == first else (whole[-1:], whole[:-1])
            filled.append(digits or ("0" if code == "0" else ""))
        elif code != ",":
            filled.append(code + literal)
    return "".join(reversed(filled))

"""Values spelt out: by default, or in the style that a writer used for another value."""

import re
from datetime import date
from decimal import Decimal
from enum import StrEnum
from typing import NamedTuple

from plansmith.corpus.digits import is_plain_whole, read_digits
from plansmith.corpus.languages import LANGUAGES, Language, month_number
from plansmith.corpus.records import Value

_NUMBER = re.compile(r"([-+]?)([0-9][0-9.,]*)(?: ?\(([^()]+)\)| ([a-z°µ][a-zA-Z²³/]*))?")
_SIGNED = re.compile(r"([-+]?)([$€£¥₹]\s?)?([-+]?[0-9][0-9.,]*)(\s?[$€£¥₹%])?")
_DECIMAL_COMMA = re.compile(r"[^,]+,[0-9][0-9]?")
_QUOTED = re.compile(r'"(.+)" ?(\([^()]+\))?', re.DOTALL)
_ISO_DATE = re.compile(r"(?P<year>\d{4})([-/])(?P<month>\d\d)\2(?P<day>\d\d)(?:[T ]00:00:00)?")
_DATES = (
    _ISO_DATE,
    re.compile(r"(?P<day>\d\d?)\.(?P<month>\d\d?)\.(?P<year>\d{4})"),
    re.compile(r"(?P<day>\d\d?)\.? (?:de )?(?P<month>[^\W\d]+),? (?:de )?(?P<year>\d{4})"),
)
_MONTH_FIRST = (re.compile(r"(?P<month>[^\W\d]++) (?P<day>\d\d?),? (?P<year>\d{4})"),)
_ONES = str.maketrans("23456789", "1" * 8)
_TRUTHS = {word: answer for language in LANGUAGES.values() for word, answer in language.truths.items()}


class UnitPlace(StrEnum):
    """Where the unit of a value such as `12.0 (metres)`, `12 m` or `$12` is written."""

    NONE = "none"
    """The style is for numbers that have no unit."""
    BESIDE = "beside"
    BRACKETS = "brackets"
    IN_WORDING = "in wording"
    """The sentence's own words say it."""


class Digits(NamedTuple):
    """A style for numbers in digits."""

    group: str
    point: str
    places: int | None = None
    """The least number of decimals; None keeps the value's own."""
    unit: UnitPlace = UnitPlace.NONE
    worded_unit: str = ""
    """The one unit that can be left to the wording."""


class Count(StrEnum):
    """The styles for whole numbers: "four", "4th", "fourth"."""

    WORD = "word"
    ORDINAL = "ordinal"
    ORDINAL_WORD = "ordinal word"


class DateLayout(NamedTuple):
    """A style for dates, of `{d}`, `{dd}`, `{dth}`, `{m}`, `{mm}`, `{month}`, `{mon}` and `{year}`."""

    layout: str


Style = Digits | Count | DateLayout


def is_ordinal(style: Style | None) -> bool:
    """Whether a style writes a number as a rank."""
    return style is Count.ORDINAL or style is Count.ORDINAL_WORD


def leaves_unit(style: Style | None) -> bool:
    """Whether a style leaves a value's unit to the sentence's own words."""
    return isinstance(style, Digits) and style.unit is UnitPlace.IN_WORDING


class Number(NamedTuple):
    """A number as digits, so that nothing is lost to binary fractions."""

    sign: str
    """A minus, a plus that was written, or nothing."""
    whole: str
    decimals: str
    unit: str = ""
    frame: str = ""
    """Where a sign such as $ or % stands, with `{}` for the digits."""


def plain(value: Value, linked: bool) -> str:
    """The default spelling. The names in triples lose their underscores and wrapping quotes."""
    if isinstance(value, str):
        if not linked:
            return value
        if value[:1] == '"' and (quoted := _QUOTED.fullmatch(value)):
            value = f"{quoted[1]} {quoted[2] or ''}"
        return " ".join(value.replace("_", " ").split()) or value
    if isinstance(value, bool):
        return "yes" if value else "no"
    return format(Decimal(repr(value)), "f") if isinstance(value, float) else str(value)


def truth(text: str) -> bool | None:
    """The answer that a plainly spelt value gives, if it is a yes or a no in a known language."""
    return _TRUTHS.get(text.lower())


def value_key(value: Value) -> str:
    """A key that is the same however a file gave the value: 41 or "41"; True, "Yes" or "true"."""
    text = plain(value, False).casefold()
    answer = _TRUTHS.get(text)
    return text if answer is None else plain(answer, False)


def read_number(text: str) -> Number | None:
    """The number that a plainly spelt value is, if it is one."""
    if text[:1].isalpha():
        return None
    if is_plain_whole(text):
        return Number("", text, "")
    match = _NUMBER.fullmatch(text)
    if not match and (signed := _SIGNED.fullmatch(text)) and bool(signed[2]) != bool(signed[4]):
        sign, before, digits, after = signed.groups("")
        if _DECIMAL_COMMA.fullmatch(digits):
            digits = digits.replace(".", "").replace(",", ".")
        number = read_number(sign + digits)
        return number and number._replace(unit=(before + after).strip(), frame=before + "{}" + after)
    if not (match and (figures := read_digits(match[2], ".", ","))):
        return None
    return Number(match[1], figures.whole, figures.decimals, match[3] or match[4] or "")


def read_date(text: str) -> date | None:
    """The day that a plainly spelt value names, if it can name only one."""
    for layout in _DATES if text[:1].isdecimal() else _MONTH_FIRST:
        if match := layout.fullmatch(text):
            month = int(match["month"]) if match["month"].isdigit() else month_number(match["month"])
            try:
                return date(int(match["year"]), month, int(match["day"]))
            except ValueError:
                return None
    return None


def ordinal_ending(number: int, language: Language) -> str:
    """What follows the digits of an ordinal; nothing where the language's ending is not known."""
    endings = language.ordinal_endings
    return endings[0 if 11 <= number % 100 <= 13 else number % 10] if endings else ""


def spell(value: Value, style: Style | None, language: str) -> str | None:
    """The value in a style, exactly; None if the style does not fit the value."""
    if style is None:
        return plain(value, False)
    text = plain(value, True)
    if isinstance(style, DateLayout):
        day = read_date(text)
        return _spell_date(day, style.layout, LANGUAGES[language]) if day else None
    number = read_number(text)
    if number is None:
        return None
    if isinstance(style, Digits):
        return _spell_digits(number, style)
    if number.sign or number.unit or number.decimals.strip("0") or len(number.whole) > 9:
        return None
    return _spell_count(int(number.whole), style, LANGUAGES[language])


def shape_of(text: str, written: str, style: Style | None) -> tuple[str, str] | None:
    """Stand-ins for a long whole number and for how it is `written`, which just the same styles fit.

    Such numbers seldom repeat, but their shapes do.
    """
    if isinstance(style, Digits) and len(text) > 2 and is_plain_whole(text):
        return text.translate(_ONES), written.translate(_ONES)
    return None


def _spell_date(day: date, layout: str, language: Language) -> str | None:
    if not language.months and "{mon" in layout:
        return None
    month = language.months[day.month - 1] if language.months else ""
    return layout.format(
        d=day.day,
        dd=f"{day.day:02}",
        dth=f"{day.day}{ordinal_ending(day.day, language)}",
        m=day.month,
        mm=f"{day.month:02}",
        month=month,
        mon=month[:3],
        year=day.year,
    )


def _spell_digits(number: Number, style: Digits) -> str | None:
    sign, whole, decimals, unit, frame = number
    if (style.unit is UnitPlace.NONE) == bool(unit) or (leaves_unit(style) and style.worded_unit != unit):
        return None
    if style.group:
        whole = style.group.join(whole[max(0, end - 3) : end] for end in range(len(whole), 0, -3)[::-1])
    if style.places is not None:
        decimals = decimals.rstrip("0").ljust(style.places, "0")
    digits = whole + (style.point + decimals if decimals else "")
    if not unit or leaves_unit(style):
        return sign + digits
    if frame:
        return sign + frame.format(digits)
    return f"{sign}{digits} ({unit})" if style.unit is UnitPlace.BRACKETS else f"{sign}{digits} {unit}"


def _spell_count(count: int, style: Count, language: Language) -> str | None:
    if style is Count.WORD:
        return language.numbers[count] if count < len(language.numbers) else None
    if style is Count.ORDINAL_WORD:
        return language.ordinals[count - 1] if 0 < count <= len(language.ordinals) else None
    ending = ordinal_ending(count, language)
    return f"{count}{ending}" if ending else None

"""Values spelt out: by default, or in the style that a writer used for another value.

A style is one of:

- `""`: the value as it stands;
- `number|GROUP|POINT|PLACES|UNIT`: the separators; the least number of decimals, or nothing to keep the
  value's own; and for a value like `12.0 (metres)`, `12 m` or `$12`, `+` to write its unit, `()` to keep
  the brackets too, or `=metres` to leave that one unit to the sentence's own words;
- `word`, `ordinal` or `ordinal word`: "four", "4th", "fourth";
- `date|LAYOUT`, with the fields `{d}`, `{dd}`, `{dth}`, `{m}`, `{mm}`, `{month}`, `{mon}` and `{year}`.
"""

import re
from datetime import date
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from plansmith.corpus.languages import LANGUAGES, Language
from plansmith.corpus.records import Value
from plansmith.corpus.tokens import fold

# A leading zero marks a code, such as 0171, which has no other spelling.
_NUMBER = re.compile(
    r"(-?)(0|[1-9][0-9]*|[1-9][0-9]{0,2}(?:,[0-9]{3})+)(?:\.([0-9]+))?"
    r"(?: ?\(([^()]+)\)| ([a-z°µ][a-zA-Z²³/]*))?"
)
_SIGNED = re.compile(r"([$€£¥₹]\s?)?(-?[0-9][0-9.,]*)(\s?[$€£¥₹%])?")
_DECIMAL_COMMA = re.compile(r"[^,]+,[0-9][0-9]?")
_QUOTED = re.compile(r'"(.+)" ?(\([^()]+\))?', re.DOTALL)
_ISO_DATE = re.compile(r"(?P<year>\d{4})([-/])(?P<month>\d\d)\2(?P<day>\d\d)(?:[T ]00:00:00)?")
_DATES = (
    _ISO_DATE,
    re.compile(r"(?P<day>\d\d?)\.(?P<month>\d\d?)\.(?P<year>\d{4})"),
    re.compile(r"(?P<day>\d\d?)\.? (?:de )?(?P<month>[^\W\d]+),? (?:de )?(?P<year>\d{4})"),
    re.compile(r"(?P<month>[^\W\d]+) (?P<day>\d\d?),? (?P<year>\d{4})"),
)
_TRUTHS = {word: answer for language in LANGUAGES.values() for word, answer in language.truths.items()}
MONTHS = {
    fold(name)[:length]: number
    for language in LANGUAGES.values()
    for number, name in enumerate(language.months, 1)
    for length in (3, 4, None)
}
"""The number of each folded month name or its abbreviation, in any known language."""


class Number(NamedTuple):
    """A number as digits, so that nothing is lost to binary fractions."""

    sign: str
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
    match = _NUMBER.fullmatch(text)
    if not match and (signed := _SIGNED.fullmatch(text)) and bool(signed[1]) != bool(signed[3]):
        before, digits, after = signed.groups("")
        if _DECIMAL_COMMA.fullmatch(digits):
            digits = digits.replace(".", "").replace(",", ".")
        number = read_number(digits)
        return number and number._replace(unit=(before + after).strip(), frame=before + "{}" + after)
    return (
        Number(match[1], match[2].replace(",", ""), match[3] or "", match[4] or match[5] or "")
        if match
        else None
    )


def read_date(text: str) -> date | None:
    """The day that a plainly spelt value names, if it can name only one."""
    if not (text[:1].isdigit() or text[-1:].isdigit()):
        return None
    for layout in _DATES:
        if match := layout.fullmatch(text):
            month = int(match["month"]) if match["month"].isdigit() else MONTHS.get(fold(match["month"]), 0)
            try:
                return date(int(match["year"]), month, int(match["day"]))
            except ValueError:
                return None
    return None


def ordinal_ending(number: int, language: Language) -> str:
    """What follows the digits of an ordinal; nothing where the language's ending is not known."""
    endings = language.ordinal_endings
    return endings[0 if 11 <= number % 100 <= 13 else number % 10] if endings else ""


def spell(value: Value, style: str, language: str) -> str | None:
    """The value in a style, exactly; None if the style does not fit the value."""
    if not style:
        return plain(value, False)
    text = plain(value, True)
    kind, *options = _parts(style)
    if kind == "date":
        day = read_date(text)
        return _spell_date(day, options[0], LANGUAGES[language]) if day else None
    number = read_number(text)
    if number is None:
        return None
    if kind == "number":
        return _spell_digits(number, *options)
    if number.sign or number.unit or number.decimals.strip("0") or len(number.whole) > 9:
        return None
    return _spell_count(int(number.whole), kind, LANGUAGES[language])


@lru_cache(maxsize=1024)
def _parts(style: str) -> list[str]:
    return style.split("|", 4)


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


def _spell_digits(number: Number, group: str, point: str, places: str, unit: str) -> str | None:
    sign, whole, decimals, own_unit, frame = number
    if bool(unit) != bool(own_unit) or (unit.startswith("=") and unit[1:] != own_unit):
        return None
    if group:
        whole = group.join(whole[max(0, end - 3) : end] for end in range(len(whole), 0, -3)[::-1])
    if places:
        decimals = decimals.rstrip("0").ljust(int(places), "0")
    digits = sign + whole + (point + decimals if decimals else "")
    if frame and unit in ("+", "()"):
        return frame.format(digits)
    return digits + {"+": f" {own_unit}", "()": f" ({own_unit})"}.get(unit, "")


def _spell_count(count: int, kind: str, language: Language) -> str | None:
    if kind == "word":
        return language.numbers[count] if count < len(language.numbers) else None
    if kind == "ordinal word":
        return language.ordinals[count - 1] if 0 < count <= len(language.ordinals) else None
    ending = ordinal_ending(count, language)
    return f"{count}{ending}" if ending else None

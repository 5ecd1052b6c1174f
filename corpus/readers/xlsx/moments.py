"""A serial number as a format for dates, times or durations shows it."""

import re
from datetime import datetime, timedelta
from typing import Any

from openpyxl.utils.datetime import WINDOWS_EPOCH

from plansmith.corpus.errors import PlansmithError
from plansmith.corpus.languages import LANGUAGES
from plansmith.corpus.readers.xlsx.sections import FormatPart, Section

_FIELDS = {"y": "year", "e": "year", "b": "year", "g": "era", "m": "month", "d": "day", "a": "weekday"}
_FIELDS |= {"h": "hour", "s": "second"}
_SECONDS = {"h": 3600, "m": 60, "s": 1}
_WEEKDAYS = {
    "en": "Monday Tuesday Wednesday Thursday Friday Saturday Sunday",
    "de": "Montag Dienstag Mittwoch Donnerstag Freitag Samstag Sonntag",
    "es": "lunes martes miércoles jueves viernes sábado domingo",
    "fr": "lundi mardi mercredi jeudi vendredi samedi dimanche",
}
_LANGUAGE_IDS = {0x00: "en", 0x07: "de", 0x09: "en", 0x0A: "es", 0x0C: "fr"}
"""The low bits of a Windows locale's number. 0 is the reader's own locale, which no file records."""
_WORD = re.compile(r"[^\W\d]{2}")


def is_moment(section: Section) -> bool:
    """Whether a section shows a date, a time or a duration."""
    return any(_field(code) for code in section.codes)


def _field(code: str) -> str:
    if code in ("am/pm", "a/p"):
        return "half"
    if code.startswith("["):
        return "elapsed"
    if not code.isalpha() or code == "general":
        return ""
    return "weekday" if code.startswith("ddd") else _FIELDS[code[0]]


def _fields(pieces: tuple[FormatPart, ...]) -> list[str]:
    """What each piece shows. `m` is the minute after an hour or before a second, and else the month."""
    fields = [_field(code) for code, _ in pieces]
    coded = [index for index, field in enumerate(fields) if field]
    letters = ["", *(pieces[index].code.strip("[]")[0] for index in coded), ""]
    for before, index, after in zip(letters, coded, letters[2:], strict=False):
        if pieces[index].code in ("m", "mm") and (before == "h" or after == "s"):
            fields[index] = "minute"
    for index, (code, _) in enumerate(pieces):
        if code == "0" and index and (pieces[index - 1].code == "." or fields[index - 1] == "fraction"):
            fields[index] = "fraction"
        elif code in ("0", "#", "?", "general"):
            raise PlansmithError("it mixes the codes of dates and of numbers")
    return fields


def moment_shown(serial: float, section: Section, epoch: datetime, signed: bool) -> Any:
    """A whole date, or a time on the 24-hour clock, is a value whose layout carries no meaning."""
    fields = _fields(section.pieces)
    shown = set(fields) - {"", "era"}
    timed = shown & {"elapsed", "hour", "minute", "second"}
    places = min(fields.count("fraction"), 6) if timed else 3
    span = timedelta(seconds=round(abs(serial) * 86400 + 1e-7, places))
    if "elapsed" in shown:
        return "-" * (serial < 0 and signed) + _written(epoch + span, span, section, fields)
    if serial < 0 and not shown & {"year", "month", "day", "weekday"}:
        raise PlansmithError("a time of day cannot be negative")
    if 0 <= serial < 1 and epoch == WINDOWS_EPOCH and shown & {"year", "month"}:
        raise PlansmithError("it shows day 0 of January 1900, which is no date")
    # Serial numbers count a 29 February 1900, which never was, and their weekdays go by that count.
    early = epoch == WINDOWS_EPOCH and 0 <= serial < 60 and "weekday" not in shown
    moment = epoch + (span if serial >= 0 else -span) + timedelta(early)
    coded = [index for index, field in enumerate(fields) if field]
    outside = section.pieces[: coded[0]] + section.pieces[coded[-1] + 1 :]
    if not _WORD.search("".join(literal for _, literal in outside)) and "fraction" not in shown:
        clock = moment.replace(second=moment.second if "second" in shown else 0)
        if shown >= {"year", "month", "day"}:
            return clock if "hour" in shown else moment.date()
        if shown - {"second"} == {"hour", "minute"}:
            return clock.time()
        if _language(section) == "en" and _is_gregorian(section) and (part := _part(moment, section, fields)):
            return part
    if not _is_gregorian(section):
        raise PlansmithError("it shows part of a date in another calendar")
    return _written(moment, span, section, fields)


def _part(moment: datetime, section: Section, fields: list[str]) -> str | int | None:
    """Mar-21 and 3/4 can be read in two ways, so they are written out."""
    codes = {field: code for field, code in zip(fields, section.codes, strict=True) if field}
    month = LANGUAGES["en"].months[moment.month - 1]
    if codes.keys() == {"year"}:
        return moment.year
    if codes.keys() == {"year", "month"} and (len(codes["month"]) > 2 or len(codes["year"]) < 3):
        return f"{month} {moment.year}"
    if codes.keys() == {"day", "month"}:
        name_first = len(codes["month"]) > 2 and fields.index("month") < fields.index("day")
        return f"{month} {moment.day}" if name_first else f"{moment.day} {month}"
    return None


def _locale_number(section: Section) -> int | None:
    return int(section.locale, 16) if re.fullmatch("[0-9a-f]+", section.locale) else None


def _language(section: Section) -> str | None:
    if (number := _locale_number(section)) is not None:
        return _LANGUAGE_IDS.get(number & 0x3FF)
    language = section.locale.partition("-")[0]
    return language if language in _WEEKDAYS else "en" if language in ("", "x") else None


def _is_gregorian(section: Section) -> bool:
    calendar = (_locale_number(section) or 0) >> 16 & 0xFF
    other_years = any(code[:1] in ("b", "g") and code != "b1" for code in section.codes)
    return calendar <= 2 and "," not in section.locale and not other_years


def _written(moment: datetime, span: timedelta, section: Section, fields: list[str]) -> str:
    fraction = iter(f"{moment.microsecond:06}")
    hour = (moment.hour - 1) % 12 + 1 if "half" in fields else moment.hour
    numbers = {"month": moment.month, "day": span.days and moment.day, "hour": hour}
    numbers |= {"minute": moment.minute, "second": moment.second}
    parts = []
    for (code, literal), field in zip(section.pieces, fields, strict=True):
        if field == "weekday" or (field == "month" and len(code) > 2):
            parts.append(_name(moment, field, code, _language(section)))
        elif field in numbers:
            parts.append(str(numbers[field]).zfill(min(len(code), 2)))
        elif field == "elapsed":
            parts.append(str(span // timedelta(seconds=_SECONDS[code[1]])).zfill(len(code) - 2))
        elif field == "year":
            parts.append(str(moment.year)[-2 if code in ("y", "yy") else 0 :])
        elif field == "half":
            parts.append(code.upper().split("/")[moment.hour >= 12])
        else:
            parts.append(next(fraction, "0") if field == "fraction" else literal + code.strip("@b1"))
    return "".join(parts).strip()


def _name(moment: datetime, field: str, code: str, language: str | None) -> str:
    if language is None or code[0] == "a":
        raise PlansmithError("it names a day or a month in a language that is not known")
    if field == "weekday":
        name = _WEEKDAYS[language].split()[moment.weekday()]
        return name[: 2 if language == "de" else 3] if len(code) == 3 else name
    return LANGUAGES[language].months[moment.month - 1][: {3: 3, 5: 1}.get(len(code))]

"""A value read as its field's type has it: respelt, missing, refused, or said as written with a doubt."""

import re
from collections.abc import Callable, Mapping

from plansmith.corpus.readers.options import ReadOptions
from plansmith.corpus.readers.typed import spellings
from plansmith.corpus.readers.typed.field_types import FieldType
from plansmith.corpus.readers.typed.spellings import BLANKS, ERRORS, NULLS, Numeral, unclear
from plansmith.corpus.records import Message, Value
from plansmith.corpus.values import plain, read_date, read_number, truth

Doubt = tuple[str, str]
"""A field's name, and why one of its values may not be said as the training texts would."""

_ANSWERS = dict.fromkeys(("1", "1.0", "t", "y"), True) | dict.fromkeys(("0", "0.0", "f", "n"), False)
_SIGNS = {"usd": "$", "dollar": "$", "dólare": "$", "eur": "€", "euro": "€", "gbp": "£", "pound": "£"}
_SIGNS |= {"percent": "%", "prozent": "%"}
_NO_NUMBER = re.compile(r"[+-]?(?:inf(?:inity)?|∞)|#[^\d\s].*[!?]", re.IGNORECASE)
_SERIAL = re.compile(r"-?\d{5,}(?:[.,]\d+)?|\d+[.,]\d{3,}|\d{1,3}(?:,\d{3})+")
_FRACTION = re.compile(r"0(?:[.,]\d{3,}|[.,]\d?5)?")
_NOUNS = {"number": "a number", "date": "a date", "time": "a time", "boolean": "yes or no"}
_PLAIN = {
    ("number", "whole"): r"-?[0-9]+",
    ("number", ""): r"-?[0-9]{1,9}(?:\.[0-9]{1,6})?",
    ("date", "iso"): r"[0-9]{4}-(?:0[1-9]|1[0-2])-(?:0[1-9]|1[0-9]|2[0-8])",
}
"""By kind and form: the usual spellings, which need no closer look."""
_REMEMBERED = 4096


def unit_key(unit: str) -> str:
    """Equal for a sign and its name: $, USD and dollars."""
    return _SIGNS.get(unit.lower().removesuffix("s"), unit)


class _MisfitError(Exception):
    """The value is true as written, but not of the field's type."""


class FieldReader:
    """Reads the values of one field. `order` is that of day and month, if its values have shown it."""

    def __init__(self, name: str, field: FieldType, options: ReadOptions, order: str | None = None) -> None:
        self.name, self.field = name, field
        self._options, self._order = options, options.dates or order
        self._blanks = (NULLS if field.kind in ("text", "code") else BLANKS).difference(field.kept)
        readers: dict[str, Callable[[Value, str], Value]] = {
            "number": self._number,
            "date": self._date,
            "time": self._time,
            "boolean": self._boolean,
            "code": self._code,
        }
        self._read = readers.get(field.kind)
        bare = field.kind == "number" and "{}" in field.frames
        self.sound_types = (int,) if bare else (bool,) if field.kind == "boolean" else ()
        plainly = _PLAIN.get((field.kind, field.form))
        self._is_plain = (
            re.compile(plainly).fullmatch if plainly and (bare or field.kind != "number") else None
        )
        self.sound: set[Value] = set()
        """Texts that are known to stay as they are. Most inputs repeat them, and looking up is quick."""

    def read(self, value: Value, doubts: list[Doubt] | None = None) -> Value | None:
        """None for a value that stands for none."""
        if self._is_plain and self._is_plain(str(value)):
            return value
        if value in ERRORS:
            raise spellings.failed_formula(str(value), self.name)
        if value in self._blanks:
            return None
        if value in self.field.kept:
            return value
        if self._read is None or (value in BLANKS and self.field.kind == "code"):
            if value in BLANKS and doubts is not None:
                doubts.append(self._doubt(value, "may stand for no value"))
            return value
        text = spellings.narrow(plain(value, False))
        if self.field.kind != "code" and _NO_NUMBER.fullmatch(text):
            raise unclear(value, self.name, f"is not {_NOUNS[self.field.kind]}; correct it or empty the cell")
        try:
            fitted = self._read(value, text)
        except _MisfitError as misfit:
            if doubts is not None:
                doubts.append(self._doubt(value, str(misfit)))
            return value
        if fitted is value and type(value) is str and len(self.sound) < _REMEMBERED:
            self.sound.add(value)
        return fitted

    def _doubt(self, value: Value, problem: str) -> Doubt:
        return self.name, f"{value!r} in {self.name!r} {problem}; it is said as written"

    def _other_kind(self) -> _MisfitError:
        return _MisfitError(f"is not {_NOUNS[self.field.kind]}, as the field was in training")

    def _number(self, value: Value, text: str) -> Value:
        if spellings.lost_digits(text):
            raise self._shortened(value)
        parts = spellings.figure(spellings.without_exponent(text) or text.removeprefix("'"))
        readings = spellings.digit_readings(parts.digits) if parts else {}
        if parts is None or not readings:
            if spellings.date_readings(text):
                raise unclear(value, self.name, "is a date, but the field is a number; check its format")
            raise self._other_kind()
        frame, digits = self._frame(parts), self._digits(value, parts.digits, readings)
        sign = "" if parts.sign == "+" and "+" not in self.field.kept else parts.sign
        fitted = sign + frame.replace("{}", digits)
        ungrouped = text.replace(",", "")
        if (read_number(text) or frame != "{}") and ungrouped in (fitted, frame.replace("{}", sign + digits)):
            fitted = text  # It may be said as it stands, so it keeps its grouping.
        return value if fitted == plain(value, False) else fitted

    def _digits(self, value: Value, digits: str, readings: dict[str, str]) -> str:
        """A table's decimal mark has been settled by now, so a point is one unless it cannot be."""
        whole, mark = self.field.form == "whole", self._options.decimal
        if "point" not in readings and (
            mark == "point" or (whole and re.fullmatch(r"\d+,0*[1-9]\d*", digits))
        ):
            raise _MisfitError("may be a list")
        if whole and not mark and type(value) is str and re.fullmatch(r"[1-9]\d{0,2}\.\d{3}", digits):
            fix = "in a table, give --decimal comma or --decimal point; in JSON, write it as a number"
            raise unclear(value, self.name, f"could have decimals or thousands; {fix}")
        reading = spellings.without_noise(readings.get("point") or readings["comma"])
        return re.sub(r"\.0+$", "", reading) if whole else reading

    def _frame(self, parts: Numeral) -> str:
        """The frame in which training had a number with this unit."""
        frames, unit = self.field.frames, unit_key(parts.unit)
        if (own := parts.before + "{}" + parts.after) in frames:
            return own
        for frame in frames:
            if unit_key(frame.replace("{}", "").strip().strip("()")) == unit:
                return frame
        if unit in self.field.said:
            return "{}"
        # 0.15 may be 15% or 0.15%.
        if not unit and len(frames) == 1 and "%" not in frames[0]:
            return frames[0]
        raise _MisfitError(f"has {'a' if unit else 'no'} unit, unlike the field's values in training")

    def _date(self, value: Value, text: str) -> Value:
        if self._order == "keep" or (read_date(text) and self.field.form != "iso"):
            return value
        compact = re.fullmatch(r"((?:19|20)\d\d)(\d\d)(\d\d)", text)
        spelt = "-".join(compact.groups()) if compact else text
        fitted = spellings.iso_date(spelt, self.name, self._order, bool(self._options.dates))
        if read_date(fitted):
            return value if fitted == value else fitted
        if _SERIAL.fullmatch(text) and not re.fullmatch(r"\d\d?\.\d{4}", text):
            raise spellings.counted_date(value, self.name)
        raise self._other_kind()

    def _time(self, value: Value, text: str) -> Value:
        clock = spellings.read_time(text)
        if clock is None:
            if _FRACTION.fullmatch(text):
                raise unclear(value, self.name, "is a fraction of a day, not a time; save it as a time")
            raise self._other_kind()
        if not self.field.form:
            return value
        fitted = spellings.spell_time(clock, self.field.form)
        return value if fitted == value else fitted

    def _boolean(self, value: Value, text: str) -> Value:
        if truth(text) is not None:
            return value
        if (answer := _ANSWERS.get(text.lower())) is None:
            raise self._other_kind()
        return answer

    def _code(self, value: Value, text: str) -> Value:
        if "E+" in text and spellings.without_exponent(text):
            raise self._shortened(value)
        text = text.removeprefix("'")
        whole = text.removesuffix(".0")
        if not whole.isdigit():
            return value
        if whole[0] != "0" and len(whole) < len(self.field.form):
            problem = f"may have lost leading zeros: in training the field had {len(self.field.form)} digits"
            raise unclear(value, self.name, f"{problem}; save it as text")
        return value if whole == plain(value, False) else whole

    def _shortened(self, value: Value) -> Exception:
        return unclear(value, self.name, "has been shortened by a spreadsheet; save it with all its digits")


def field_name(kind: str, slot: str) -> str:
    """A slot, as a table's column would be called."""
    return kind if slot == "value" else f"{kind}.{slot}"


class Fitter:
    """Reads the values of a record's fields. Threads may share one."""

    def __init__(self, readers: Mapping[str, Mapping[str, FieldReader]]) -> None:
        self._readers = readers

    @classmethod
    def of_model(cls, options: ReadOptions) -> "Fitter":
        """For the types that the options know."""
        return cls(
            {
                kind: {slot: FieldReader(field_name(kind, slot), one, options) for slot, one in slots.items()}
                for kind, slots in options.field_types.items()
            }
        )

    def fit(self, messages: list[Message], doubts: list[Doubt] | None = None) -> list[Message]:
        """The messages as training would have had them. Triples name entities, and stay as they are."""
        fitted = []
        for message in messages:
            kind, slots, linked = message
            readers = self._readers.get(kind) or {}
            for slot, value in () if linked else slots:
                if (reader := readers.get(slot)) is None:
                    if value in ERRORS:
                        raise spellings.failed_formula(str(value), field_name(kind, slot))
                    continue
                sound = type(value) in reader.sound_types or value in reader.sound
                if not sound and (new := reader.read(value, doubts)) is not value:
                    changed = ((s, new if s == slot else v) for s, v in message.slots)
                    message = Message(kind, tuple((s, v) for s, v in changed if v is not None))
            # A slot such as `drugs.name` only says which item the fact belongs to.
            if message.slots is slots or any(not _names_owner(kind, slot) for slot, _ in message.slots):
                fitted.append(message)
        return fitted


def _names_owner(kind: str, slot: str) -> bool:
    return "." in slot and kind.startswith(slot.rpartition(".")[0] + ".")

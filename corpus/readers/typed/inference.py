"""Each field's type, from its values in a corpus and from what the texts put beside them."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from datetime import date, timedelta
from decimal import Decimal
from itertools import islice

from plansmith.corpus.digits import is_plain_whole
from plansmith.corpus.errors import PlansmithError
from plansmith.corpus.readers.options import ReadOptions
from plansmith.corpus.readers.typed import spellings
from plansmith.corpus.readers.typed.field_types import FieldType, FieldTypes
from plansmith.corpus.readers.typed.fitting import FieldReader, Fitter, field_name, unit_key
from plansmith.corpus.readers.typed.spellings import BLANKS, CLOCKS, ERRORS, Numeral, Readings
from plansmith.corpus.records import Record, Value
from plansmith.corpus.values import plain, read_date, read_number, truth

_Column = dict[Value, list[Record]]
"""The distinct values of a field, each with the records that have it."""
_SAMPLE = 60
_COUNTS = ((date(1899, 12, 30), 1), (date(1970, 1, 1), 86_400), (date(1970, 1, 1), 86_400_000))
"""Where spreadsheets and Unix count from, and what they count in a day."""
_SIGNS = "$€£¥₹%"
_DIGITS = re.compile(r"\d(?<![\w.,]\d)(?:[\d.,]*\d)?")
_BEFORE, _AFTER = re.compile(rf"([{_SIGNS}]|\b[A-Z]{{3}}) ?\Z"), re.compile(rf"\s?([°\w/{_SIGNS}]*)")


def field_types(records: Sequence[Record]) -> FieldTypes:
    """The type of each field whose values agree on one."""
    types: dict[str, dict[str, FieldType]] = {}
    for (kind, slot), column in _columns(records).items():
        if field := _field_type(column):
            types.setdefault(kind, {})[slot] = field
    return types


def fit_corpus(records: Sequence[Record], options: ReadOptions) -> list[Record]:
    """The records with each field's values read by the type that most of them have."""
    readers: dict[str, dict[str, FieldReader]] = {}
    for (kind, slot), column in _columns(records).items():
        _refuse_counted_dates(field_name(kind, slot), column)
        # NA may be a name. Only beside numbers, dates and booleans is it sure to be no value.
        if (field := _field_type(column, learning=True)) and field.kind not in ("text", "code"):
            readers.setdefault(kind, {})[slot] = _reader(field_name(kind, slot), field, column, options)
    fitter, fitted = Fitter(readers), []
    for record in records:
        try:
            if not (messages := fitter.fit(list(record.messages))):
                raise PlansmithError("the record has no data")
        except PlansmithError as error:
            raise PlansmithError(f"{record.place}: {error}") from None
        fitted.append(record._replace(messages=tuple(messages)))
    return fitted


def _columns(records: Iterable[Record]) -> dict[tuple[str, str], _Column]:
    columns: dict[tuple[str, str], _Column] = defaultdict(lambda: defaultdict(list))
    for record in records:
        for kind, slots, linked in record.messages:
            for slot, value in () if linked else slots:
                # As text, or True and 1 would be one key.
                columns[kind, slot][plain(value, False)].append(record)
    return columns


def _refuse_counted_dates(name: str, column: _Column) -> None:
    """Numbers such as 43792, where the texts have the day and the year that they count up to."""
    sample = [(str(value), records[0]) for value, records in islice(column.items(), _SAMPLE)]
    counts = [(int(m[1]), r) for v, r in sample if (m := re.fullmatch(r"-?(\d{4,13})(\.\d+)?", v, re.ASCII))]
    for epoch, daily in _COUNTS:
        days = [(epoch + timedelta(n // daily), n, r) for n, r in counts if 1000 < n // daily < 80_000]
        said = [
            (count, record)
            for day, count, record in days
            if {day.day, day.year} <= set(map(int, re.findall(r"[0-9]{1,4}", " ".join(record.texts))))
        ]
        if len(said) > max(2, len(sample) // 2):
            raise PlansmithError(f"{said[0][1].place}: {spellings.counted_date(said[0][0], name)}")


def _figure(text: str) -> Numeral | None:
    if is_plain_whole(text):
        return Numeral("", "", text, "")
    parts = spellings.figure(spellings.without_exponent(text) or text)
    return parts if parts and spellings.digit_readings(parts.digits) else None


def _kind(text: str, learning: bool) -> str:
    """While `learning`, any spelling counts. After it, those that are left are the field's own."""
    if truth(text) is not None:
        return "boolean"
    if is_plain_whole(text):
        return "number"
    if not any(map(str.isdecimal, text[:20])):
        return "text"
    text = spellings.narrow(text) if learning else text
    if read_number(text):
        return "number"
    if read_date(text) or (learning and spellings.date_readings(text)):
        return "date"
    if spellings.read_time(text):
        return "time"
    if learning and spellings.without_exponent(text):
        return "text" if text.isalnum() else "number"  # 12E3 may be a code.
    # (5) and 5- are negative beside numbers, but do not show that a field is one.
    if (parts := _figure(text)) and _names_sign(parts):
        return "number"
    signed = parts and text[0] in "+-" and read_number(parts.before + parts.digits + parts.after)
    return "number" if signed else "text"


def _names_sign(parts: Numeral) -> bool:
    """As 5 USD does. Texts that write $5 would not be found to say it."""
    return unit_key(parts.unit) != parts.unit and not read_number(f"{parts.before}1{parts.after}")


def _field_type(column: _Column, learning: bool = False) -> FieldType | None:
    kept = {str(value) for value in column if value in BLANKS}
    values = [str(value) for value in column if value not in BLANKS and value not in ERRORS]
    kinds: dict[str, list[str]] = defaultdict(list)
    for value in values:
        kinds[_kind(value, learning)].append(value)
    if digits := [value for value in values if value.isascii() and value.isdigit()]:
        widths = set(map(len, digits))
        if 2 * len(digits) > len(values) and any(value[0] == "0" and len(value) > 1 for value in digits):
            same_width = len(widths) == 1 and len(digits) > 2
            return FieldType("code", "0" * min(widths) if same_width else "", kept=tuple(sorted(kept)))
    counts = {kind: sum(len(column[value]) for value in found) for kind, found in kinds.items()}
    kind = max(counts, key=counts.__getitem__, default="")
    if not kind or 2 * counts[kind] <= sum(counts.values()):
        return None
    found = kinds[kind]
    if kind == "text":
        if any(len(value) == 2 and value.isupper() for value in found):
            kept.add("NA")  # Namibia, or North America.
        return None if kinds.keys() & {"number", "date"} else FieldType(kind, kept=tuple(sorted(kept)))
    if kind == "boolean" and len(kinds) > 1:
        return None
    field = FieldType(kind, "" if learning else _form(kind, found), kept=() if learning else (*sorted(kept),))
    return _with_units(field, found, column, learning) if kind == "number" else field


def _form(kind: str, values: list[str]) -> str:
    if kind == "time":
        return next((one for one in CLOCKS if all(_in_layout(value, one) == value for value in values)), "")
    form, pattern = {"number": ("whole", r"[^.]*"), "date": ("iso", r"\d{4}-\d\d-\d\d")}.get(kind, ("", ""))
    return form if all(re.fullmatch(pattern, value) for value in values) else ""


def _in_layout(value: str, layout: str) -> str:
    clock = spellings.read_time(value)
    return value if clock is None else spellings.spell_time(clock, layout)


def _with_units(field: FieldType, values: list[str], column: _Column, learning: bool) -> FieldType:
    figures = {value: parts for value in values if (parts := _figure(spellings.narrow(value)))}
    plus = ("+",) if any(parts.sign == "+" for parts in figures.values()) else ()
    beside: Counter[str] = Counter()
    found = 0
    bare = [
        (parts, column[value]) for value, parts in figures.items() if not parts.unit or _names_sign(parts)
    ]
    for parts, records in bare[:: len(bare) // _SAMPLE + 1]:
        number = Decimal(min(spellings.digit_readings(parts.digits).values()))
        for text in [text for record in records[: _SAMPLE // len(bare) + 1] for text in record.texts[:1]]:
            units = _units_beside(number, text)
            found += bool(units)
            beside.update(units)
    said = sorted(unit for unit, count in beside.items() if unit and 2 * count > found)
    frames = {
        "{}" if learning and _names_sign(p) and unit_key(p.unit) in said else p.before + "{}" + p.after
        for p in figures.values()
    }
    return field._replace(frames=tuple(sorted(frames)), said=tuple(said), kept=field.kept + plus)


def _units_beside(number: Decimal, text: str) -> set[str]:
    """The signs and words that touch a number in a text. "" stands for a side that has none."""
    significant, units = f"{number:f}".replace(".", "").strip("0"), set[str]()
    for written in _DIGITS.finditer(text) if significant in _unmarked(text) else ():
        if _unmarked(written[0]).strip("0") == significant:
            start, end = written.span()
            if number in map(Decimal, spellings.digit_readings(written[0]).values()):
                before, after = _BEFORE.search(text, max(0, start - 4), start), _AFTER.match(text, end)
                units.update([unit_key(side[1] if side else "") for side in (before, after)])
    return units


def _unmarked(text: str) -> str:
    return text.replace(",", "").replace(".", "")


def _reader(name: str, field: FieldType, column: _Column, options: ReadOptions) -> FieldReader:
    """One that leaves alone a spelling which the texts copy: it is the one that the writers want."""
    orders = Readings(spellings.date_readings, certain=True)
    for value in column if field.kind == "date" else ():
        orders.see(str(value))
    order = spellings.only(orders.proven)
    # Only a table can show that 4,5 is no list, and its cells have been read by now.
    options = options.model_copy(update={"decimal": "point"})
    if field.kind == "date" and not _texts_respell_dates(column):
        order = "keep"
    if field.kind == "time":
        sample = list(islice(column.items(), _SAMPLE))
        # Of equals the longest, for 9:05 stands in 9:05 AM.
        shares = {one: _share((_in_layout(str(v), one), r) for v, r in sample) for one in reversed(CLOCKS)}
        layout = max(shares, key=shares.__getitem__)
        field = field._replace(form=layout if shares[layout] > 0.5 else "")
    reader = FieldReader(name, field, options, order)
    changed = [str(value) for value in column if value not in ERRORS and not _stays(reader, value)]
    groups = [value for value in changed if value not in BLANKS], *([v] for v in changed if v in BLANKS)
    kept = [value for group in groups if _share((v, column[v]) for v in group) > 0.5 for value in group]
    kept += [value for value in changed if value.isalnum() and spellings.without_exponent(value)]
    reader = FieldReader(name, field._replace(kept=(*field.kept, *(BLANKS & {*kept}))), options, order)
    reader.sound.update(kept)
    return reader


def _stays(reader: FieldReader, value: Value) -> bool:
    try:
        return reader.read(value) is value
    except PlansmithError:
        return False


def _share(spelt: Iterable[tuple[str, list[Record]]]) -> float:
    """How many of their records' texts have these spellings."""
    copies = [
        re.search(rf"(?<![^\s(]){re.escape(spelling)}(?![\w/]|[.,:]\d)", text) is not None
        for spelling, records in islice(spelt, _SAMPLE)
        for record in records[:_SAMPLE]
        for text in record.texts
    ]
    return sum(copies) / max(len(copies), 1)


def _texts_respell_dates(column: _Column) -> bool:
    """Whether the field's dates are plain already, or else texts have their years but not their spelling."""
    odd = [str(value) for value in column if value not in BLANKS and not read_date(str(value))]
    if 2 * len(odd) < len(column):
        return True
    years = [
        str(day.year)[-2:] in text and value not in text
        for value in odd[:_SAMPLE]
        for day in list(spellings.date_readings(value).values())[:1]
        for text in column[value][0].texts
    ]
    return 2 * sum(years) > len(years)

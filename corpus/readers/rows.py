"""One row, native or flat, checked and turned into a record; and back."""

import re
from collections.abc import Collection, Mapping
from functools import cache
from typing import Annotated, Any
from unicodedata import normalize

from pydantic import Field, StringConstraints, TypeAdapter, ValidationError, with_config
from typing_extensions import TypedDict

from plansmith.corpus import limits
from plansmith.corpus.errors import PlansmithError
from plansmith.corpus.memo import Recurring
from plansmith.corpus.readers.field_names import Known, Names, count_words, name_key, text_columns
from plansmith.corpus.readers.fields import clean, empty_lists, field_messages
from plansmith.corpus.readers.options import DEFAULT_OPTIONS, ReadOptions
from plansmith.corpus.readers.typed.fitting import Doubt, Fitter
from plansmith.corpus.records import Message, Record, make

Row = tuple[str, Any]
"""A place, and what a reader found there: a mapping if all is well, or else a PlansmithError."""


class Withdrawn(dict[str, Any]):
    """A row whose texts the corpus's own editors have blanked. No mistake, but nothing to learn from."""


_Name = Annotated[
    str,
    StringConstraints(strict=True, strip_whitespace=True, min_length=1, max_length=limits.VALUE_CHARACTERS),
]
_Number = Annotated[int, Field(strict=True)] | Annotated[float, Field(strict=True, allow_inf_nan=False)]
_Entity = Annotated[_Name | Annotated[bool, Field(strict=True)] | _Number, Field(union_mode="left_to_right")]
_Text = Annotated[str, StringConstraints(strict=True, strip_whitespace=True)]


@with_config(extra="forbid", cache_strings=False)
class NativeRow(TypedDict, total=False):
    """A line of the native format."""

    id: Annotated[str, Field(strict=True, min_length=0)] | _Number | None
    data: dict[Any, Any] | None
    triples: list[tuple[_Entity, _Name, _Entity]] | None
    texts: list[_Text | None] | None


_NATIVE_KEYS = frozenset(NativeRow.__annotations__)
_EXPECTED = {
    "id": "text or a number",
    "data": "an object of fields",
    "triples": f"[subject, predicate, object], each of 1 to {limits.VALUE_CHARACTERS:,} characters",
    "texts": "text",
}
_PLAIN_TYPES = frozenset((str, int, float, bool, type(None)))
_LIST_SEPARATORS = (re.compile(r"[;|\n]"), re.compile(r",(?!\d)|(?<!\d),"), re.compile(","))


@cache
def _validator() -> Any:
    return TypeAdapter(NativeRow).validator


def is_native(row: Mapping[Any, Any]) -> bool:
    """Whether a row keeps its facts under `data` or `triples`, or else is itself the fields."""
    keys = {name_key(str(key)): key for key in row}
    if "triples" in keys and not isinstance(row[keys["triples"]], str | int | float):
        return True
    return "data" in keys and (isinstance(row[keys["data"]], Mapping) or keys.keys() <= _NATIVE_KEYS)


class RecordParser:
    """Turns rows into records whose fields are named as in training. Threads may share one."""

    def __init__(self, known: Known = (), options: ReadOptions = DEFAULT_OPTIONS, learning: bool = False):
        self._names = Names(known, learning)
        self._fitter = None if learning else Fitter.of_model(options)
        self._text_column = options.text_column
        self._id = name_key(options.id_column)
        self._ignored = {name_key(name) for name in options.ignore}
        self._lists = {name_key(name) for name in options.lists}
        named = [*options.ignore, *options.lists, *{options.id_column} - {DEFAULT_OPTIONS.id_column}]
        self.unmet = {name_key(name): name for name in named}
        """The fields that the options name and that no row has had so far."""
        special = self._ignored | {self._id, "data", "triples"}
        self._plain = {name for name in self._names.exact if name_key(name) not in special}
        """The columns that are fields whatever they hold, and the id's if it is surely no more than that."""
        if self._id == "id" and not (self._names.knows("id") or "id" in self._ignored or options.text_column):
            self._plain.add("id")
        self._known_field = Recurring(self._field)

    def _among(self, keys: Collection[str], name: object) -> bool:
        key = name_key(str(name))
        if key in keys:
            self.unmet.pop(key, None)
        return key in keys

    def record(
        self,
        row: Any,
        place: str = "the record",
        number: int = 1,
        texts_in: Collection[str] | None = None,
        id_is_fact: bool = False,
        doubts: list[Doubt] | None = None,
    ) -> Record:
        """The record of the `number`th row. `texts_in` names its text columns, if they are settled.

        Each value that is unlike those of its field in training is added to `doubts`.
        """
        try:
            if type(row) is not dict or not _NATIVE_KEYS.issuperset(row) or type(row.get("texts")) is str:
                row = self._native(row, texts_in, id_is_fact)
            try:
                checked = _validator().validate_python(row)
            except ValidationError:
                checked = _checked_after_cleaning(row)
            messages = self._messages(checked.get("data"), checked.get("triples"), doubts)
            texts = _texts(checked["texts"]) if checked.get("texts") else ()
        except PlansmithError as error:
            raise PlansmithError(f"{place}: {error}") from None
        identifier = checked.get("id")
        if identifier is None or identifier == "":
            identifier = number
        elif type(identifier) is float:
            identifier = str(identifier)
        nested = (data := checked.get("data")) and not _PLAIN_TYPES.issuperset(map(type, data.values()))
        empty = tuple(empty_lists(data)) if nested else ()
        return make(Record, (identifier, messages, texts, place, empty))

    def _native(self, row: Any, texts_in: Collection[str] | None, id_is_fact: bool) -> dict[str, Any]:
        if type(row) is dict and not (texts_in or id_is_fact) and self._plain.issuperset(row):
            data = row.copy()
            return {"id": clean(data.pop("id", None)), "data": data}
        if isinstance(row, PlansmithError):
            raise row
        if not isinstance(row, Mapping):
            raise PlansmithError(f"a record must be an object with named fields, not {_brief(row)}")
        fields = {str(key): value for key, value in row.items() if not self._among(self._ignored, key)}
        if texts_in is None:
            words = {n: count_words(cell) for n, cell in fields.items() if not self._names.knows(n)}
            texts_in = text_columns(words, self._text_column)
        native: dict[str, Any] = {"texts": []}
        for column in texts_in:
            native["texts"] += _listed(fields.pop(column, None))
        nested = is_native(fields)
        for name in [name for name in fields if self._among((self._id,), name)][:1]:
            native["id"] = clean(fields[name])
            if nested or not (id_is_fact or self._names.knows(name)):
                del fields[name]
        if nested:
            return native | {name_key(n) if name_key(n) in _NATIVE_KEYS else n: v for n, v in fields.items()}
        return native | {"data": fields}

    def _messages(
        self, data: dict[Any, Any] | None, triples: list[Any] | None, doubts: list[Doubt] | None
    ) -> tuple[Message, ...]:
        if data and (self._ignored or self._lists):
            kept = ((name, value) for name, value in data.items() if not self._among(self._ignored, name))
            data = {name: _split(value) if self._among(self._lists, name) else value for name, value in kept}
        messages = self._fields(data, doubts) if data else []
        for subject, predicate, value in triples or ():
            # Vocabularies tell `leader` from `Leader`, so a predicate, unlike a field, is never renamed.
            predicate = normalize("NFC", predicate)
            slots = (
                ("subject", normalize("NFC", subject) if type(subject) is str else subject),
                ("object", normalize("NFC", value) if type(value) is str else value),
            )
            if not (self._ignored and self._among(self._ignored, predicate)):
                messages.append(make(Message, (predicate, slots, True)))
        if not messages:
            raise PlansmithError("the record has no data")
        if len(messages) > limits.RECORD_MESSAGES:
            raise limits.exceeded("messages in one record", len(messages), limits.RECORD_MESSAGES)
        return tuple(messages)

    def _fields(self, data: dict[Any, Any], doubts: list[Doubt] | None) -> list[Message]:
        if not (self._names.exact.issuperset(data) and _PLAIN_TYPES.issuperset(map(type, data.values()))):
            messages = field_messages(data, self._names)
            if self._ignored:
                messages = [message for message in messages if not self._among(self._ignored, message.type)]
            return self._fitter.fit(messages, doubts) if self._fitter else messages
        # What `generate` mostly sees: flat fields, named as in training, many of whose values recur.
        messages = []
        for kind, value in data.items():
            # A cache cannot tell 0.0 from -0.0.
            own, doubted = self._known_field[kind, value, type(value)] if value else self._field(kind, value)
            messages += own
            if doubted and doubts is not None:
                doubts += doubted
        return messages

    def _field(self, kind: str, value: object, _: type = object) -> tuple[list[Message], list[Doubt]]:
        doubts: list[Doubt] = []
        messages = [] if (plain := clean(value)) is None else [Message(kind, (("value", plain),))]
        return self._fitter.fit(messages, doubts) if self._fitter else messages, doubts


def _checked_after_cleaning(row: dict[str, Any]) -> Any:
    """Check a row again with NumPy's and pandas' values made plain, and explain what is still wrong."""
    plain = dict(row)
    if "id" in row:
        plain["id"] = clean(row["id"])
    if isinstance(row.get("triples"), list | tuple):
        plain["triples"] = [
            [clean(part) for part in triple] if isinstance(triple, list | tuple) else triple
            for triple in row["triples"]
        ]
    try:
        return _validator().validate_python(plain)
    except ValidationError as error:
        key, *inside = error.errors()[0]["loc"] or ("data",)
    if key not in _EXPECTED:
        raise PlansmithError(f'unknown key {key!r}; put it under "data", or leave it out with --ignore')
    if inside and isinstance(inside[0], int):
        found = list(row[str(key)])[inside[0]]
        raise PlansmithError(f'item {inside[0] + 1} of "{key}" must be {_EXPECTED[key]}, not {_brief(found)}')
    expected = f"a list of {_EXPECTED[key]}" if key in ("triples", "texts") else _EXPECTED[key]
    raise PlansmithError(f'"{key}" must be {expected}, not {_brief(row[str(key)])}')


def _brief(value: object) -> str:
    shown = repr(value)
    return shown if len(shown) <= 60 else shown[:57] + "..."


def _listed(texts: Any) -> list[Any]:
    if isinstance(texts, str):
        return [texts]
    if isinstance(texts, list | tuple) or getattr(texts, "ndim", False):
        return list(texts)
    return [clean(texts)]


def _texts(texts: list[str | None]) -> tuple[str, ...]:
    kept = [text for text in texts if text]
    if kept and (longest := max(map(len, kept))) > limits.TEXT_CHARACTERS:
        raise limits.exceeded("characters in one text", longest, limits.TEXT_CHARACTERS)
    unified = (normalize("NFC", text).replace("\r\n", "\n").replace("\r", "\n") for text in kept)
    return tuple(text.replace("\u00a0", " ") for text in unified)


def _split(cell: Any) -> Any:
    """The values in a cell, split at the strongest separator that it has."""
    if isinstance(cell, str):
        for separator in _LIST_SEPARATORS:
            if separator.search(cell):
                return separator.split(cell)
    return cell


def to_row(record: Record) -> dict[str, Any]:
    """A record in the native format, which reads back equal."""
    fields: dict[str, list[Any]] = {}
    triples = []
    for kind, slots, linked in record.messages:
        if linked:
            triples.append([slots[0][1], kind, slots[1][1]])
        else:
            members = dict(slots)
            fields.setdefault(kind, []).append(members["value"] if list(members) == ["value"] else members)
    data = {kind: values[0] if len(values) == 1 else values for kind, values in fields.items()}
    parts = {
        "data": data | {name: [] for name in record.empty},
        "triples": triples,
        "texts": list(record.texts),
    }
    return {"id": record.id} | {key: part for key, part in parts.items() if part}

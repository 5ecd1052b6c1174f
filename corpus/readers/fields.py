"""A record's fields, flat or nested, as messages."""

import math
from collections.abc import Iterator, Mapping
from datetime import date, datetime, time
from decimal import Decimal
from functools import lru_cache
from operator import itemgetter
from typing import Any
from unicodedata import normalize

from plansmith.corpus import limits
from plansmith.corpus.errors import PlansmithError
from plansmith.corpus.readers.field_names import Names, name_key, tidy
from plansmith.corpus.records import Message, Value, make

Slots = tuple[tuple[str, Value], ...]
Members = dict[str, Any]
_Found = dict[str, tuple[tuple[str, ...], list[Message]]]
"""For each type, the path of its field and its messages."""
_NAME = itemgetter(0)
_NESTED = frozenset((list, dict))
_NAMING_MEMBERS = ("name", "title", "label")


def clean(value: Any, depth: int = 0) -> Any:
    """Python, NumPy or pandas data as plain values, lists and dicts; None for what is empty."""
    if isinstance(value, str):
        return _clean_string(value)
    if value is None or type(value) is int or type(value) is bool:
        return value
    if isinstance(value, float):
        if math.isinf(value):
            raise PlansmithError("a number is infinite")
        return None if math.isnan(value) else float(value)
    if depth > limits.NESTING:
        raise limits.too_deep()
    if isinstance(value, (dict, Mapping)):  # The test for a Mapping alone is slow.
        return _clean_members(value, depth) or None
    if isinstance(value, list | tuple):
        return [cleaned for item in value if (cleaned := clean(item, depth + 1)) is not None] or None
    return _clean_foreign(value, depth)


def _clean_string(value: str) -> str | None:
    if len(value) > limits.VALUE_CHARACTERS:
        raise limits.exceeded("characters in one value", len(value), limits.VALUE_CHARACTERS)
    if not value.isascii():
        try:
            value.encode()
        except UnicodeEncodeError:
            raise PlansmithError(f"{value[:40]!r} holds half of a surrogate pair") from None
        value = normalize("NFC", value)
    # A line break in a value would pass for the end of a paragraph.
    return " ".join(value.split()) or None


def _clean_members(members: Mapping[Any, Any], depth: int) -> Members:
    cleaned = {
        key: value
        for key, member in members.items()
        if (value := member if type(member) is int else clean(member, depth + 1)) is not None
    }
    names = _clean_names(*cleaned)
    return cleaned if names is None else dict(zip(names, cleaned.values(), strict=True))


@lru_cache(maxsize=256, typed=True)
def _clean_names(*keys: object) -> tuple[str, ...] | None:
    """The names of an object's members; None if they are its keys as they stand."""
    seen: dict[str, str] = {}
    for key in keys:
        name = _clean_string(str(key))
        if name is None:
            raise PlansmithError("a field has no name")
        if (same := name_key(name)) in seen:
            raise PlansmithError(f"{seen[same]!r} and {key!r} differ only in case or spacing; rename one")
        seen[same] = name
    names = tuple(seen.values())
    return None if names == keys and all(type(key) is str for key in keys) else names


def _clean_foreign(value: Any, depth: int) -> Any:
    """Types that only Python callers and spreadsheets give. NumPy and pandas are known by their ways."""
    kind = type(value).__name__
    if kind in ("NAType", "NaTType"):
        return None
    if isinstance(value, datetime):
        return value.date().isoformat() if value.time() == time() else _clock(value.isoformat(" "))
    if isinstance(value, date | time):
        return _clock(value.isoformat())
    if isinstance(value, Decimal):
        return format(value, "f") if value.is_finite() else clean(float(value))
    if kind in ("float32", "float16"):
        # Widening would turn 0.1 into 0.10000000149011612.
        return clean(float(str(value)))
    if kind == "UUID":
        return str(value)
    if kind == "datetime64":
        return clean(value.astype("datetime64[us]").item())
    if hasattr(value, "tolist") and kind != "timedelta64":
        return clean(list(value) if getattr(value, "ndim", 0) else value.tolist(), depth + 1)
    raise PlansmithError(f"a value of type {kind} cannot be said; give text, a number, a date or a boolean")


def _clock(stamp: str) -> str:
    """Leave out seconds that are zero, as people do."""
    return stamp.removesuffix(":00") if stamp.count(":") == 2 and "+" not in stamp else stamp


def field_messages(data: Mapping[Any, Any], names: Names) -> list[Message]:
    """The messages of a record's fields, those of one type together."""
    fields = _clean_members(data, 0)
    if names.exact and not names.exact.issuperset(fields):
        fields = _as_in_training(fields, names)
    found: _Found = {}
    for name, value in fields.items():
        _add(found, (name,), value, (), names)
    return [message for _, messages in found.values() for message in messages]


def _add(found: _Found, path: tuple[str, ...], value: Any, owner: Slots, names: Names) -> None:
    kind = names.type(".".join(path))
    origin, messages = found.setdefault(kind, (path, []))
    if origin != path:
        raise PlansmithError(f"two fields are both called {kind!r}; rename one")
    items = value if type(value) is list else [value]
    if len(items) > limits.RECORD_MESSAGES:
        raise limits.exceeded(
            f"messages in one record, in {kind!r} alone", len(items), limits.RECORD_MESSAGES
        )
    for index, item in enumerate(items):
        if type(item) is list:
            raise PlansmithError(f"{kind!r} is a list of lists; make each inner list an object")
        if type(item) is not dict:
            messages.append(make(Message, (kind, (*owner, ("value", item)), False)))
            continue
        plain = _plain_members(item)
        if plain:
            messages.append(make(Message, (kind, _slots(kind, plain, owner, names), False)))
        if len(plain) < len(item):
            inner = (*owner, *_owner(kind, items, index)) if items is value else owner
            for name, member in item.items():
                if name not in plain:
                    _add(found, (*path, name), member, inner, names)


def empty_lists(data: Mapping[Any, Any]) -> Iterator[str]:
    """The names of the lists that have no items, among some fields and in their objects."""
    for name, value in data.items():
        if isinstance(value, (int, str, float)):
            continue
        if isinstance(value, (dict, Mapping)):
            for member in empty_lists(value):
                yield f"{name}.{member}"
        elif isinstance(value, list | tuple) and not value:
            yield str(name)


def _plain_members(item: Members) -> Members:
    if _NESTED.isdisjoint(map(type, item.values())):
        return item
    return {name: value for name, value in item.items() if type(value) not in _NESTED}


def _slots(kind: str, members: Members, owner: Slots, names: Names) -> Slots:
    """In the order of their names, since the order of an object's members means nothing."""
    if len(members) > limits.OBJECT_MEMBERS:
        raise limits.exceeded(f"members in {kind!r}", len(members), limits.OBJECT_MEMBERS)
    own = names.slots(kind, *members)
    slots = (*owner, *zip(own, members.values()))  # noqa: B905 (a keyword would double its cost)
    return tuple(map(slots.__getitem__, _order(*map(_NAME, owner), *own)))


@lru_cache(maxsize=256)
def _order(*slots: str) -> list[int]:
    return sorted(range(len(slots)), key=lambda at: (slots[at] == "value", name_key(slots[at])))


def _owner(kind: str, items: list[Any], index: int) -> Slots:
    """The slots that say which item of a list a nested fact belongs to. Without them it fits any."""
    own = _plain_members(items[index])
    others = [item for i, item in enumerate(items) if i != index and type(item) is dict]
    ranked = sorted(own, key=lambda n: (name_key(n) not in _NAMING_MEMBERS, type(own[n]) is not str, n))
    for chosen in (ranked[:1], sorted(own, key=name_key)):
        if not any(all(other.get(name) == own[name] for name in chosen) for other in others):
            return tuple((f"{kind}.{tidy(name)}", own[name]) for name in chosen)
    raise PlansmithError(
        f"the items of {kind!r} hold lists or objects, and nothing tells the items apart; give each a name"
    )


def _as_in_training(fields: Members, names: Names) -> Members:
    """Read `{"a": {"b": 1}}` and a column `a.b` as whichever of the two the training corpus had."""
    result: Members = {}
    for name, value in fields.items():
        parent, _, member = name.rpartition(".")
        if names.knows(name):
            result[name] = value
        elif parent and parent not in fields and names.knows_slot(parent, member):
            result.setdefault(parent, {})[member] = value
        elif type(value) is dict and any(names.knows(f"{name}.{m}") for m in _plain_members(value)):
            dotted = {f"{name}.{m}": inner for m, inner in value.items()}
            result.update(dotted if dotted.keys().isdisjoint(fields) else {name: value})
        else:
            result[name] = value
    return result

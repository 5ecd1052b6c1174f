"""What a model remembers of each field's values, so that it can read those of a new file."""

from collections.abc import Mapping
from typing import Any, NamedTuple


class FieldType(NamedTuple):
    """What most of a field's values were in training."""

    kind: str
    """number, date, time, boolean, code (digits with leading zeros) or text."""
    form: str = ""
    """What all had in common: `whole` numbers, `iso` dates, a time's layout, or a code's zeros."""
    frames: tuple[str, ...] = ()
    """The units that numbers had, with `{}` for the digits."""
    said: tuple[str, ...] = ()
    """The units that the texts put beside numbers which had none."""
    kept: tuple[str, ...] = ()
    """Values such as NA, and a leading +, which meant something here."""


FieldTypes = Mapping[str, Mapping[str, FieldType]]
"""By message type and slot."""


def to_json(types: FieldTypes) -> dict[str, Any]:
    """As a run saves them."""
    return {
        kind: {
            slot: {key: part for key, part in one._asdict().items() if part} for slot, one in slots.items()
        }
        for kind, slots in types.items()
    }


def from_json(saved: Mapping[str, Any]) -> FieldTypes:
    """The inverse of `to_json`."""

    def field(parts: Any) -> FieldType:
        whole: Any = {key: tuple(part) if type(part) is list else part for key, part in dict(parts).items()}
        return FieldType(**whole)

    return {kind: {slot: field(one) for slot, one in dict(slots).items()} for kind, slots in saved.items()}

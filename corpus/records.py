"""Records and their messages, as they are read and as users see them."""

from typing import NamedTuple

Value = str | int | float | bool

make = tuple.__new__
"""Makes a named tuple of all its fields in half the time of its own constructor, for work on every record."""


class Message(NamedTuple):
    """A type with named slots.

    A field has the one slot `value`, an object has one slot for each plain member, and a triple
    (`linked`) has `subject` and `object`.
    """

    type: str
    slots: tuple[tuple[str, Value], ...]
    linked: bool = False


class Record(NamedTuple):
    """The messages about one thing, and what people wrote about it."""

    id: str | int
    messages: tuple[Message, ...]
    texts: tuple[str, ...] = ()
    place: str = ""
    """Where the record was read, as an error names it: `file:line`."""
    empty: tuple[str, ...] = ()
    """The lists that it gives with no items. They make no message, and yet are not unknown."""

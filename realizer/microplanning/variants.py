"""What can change the wording of one fact: its tags, its masks and the traits of its value."""

from dataclasses import dataclass
from typing import NamedTuple

from plansmith.corpus.facts.typed import Sort, Typed
from plansmith.corpus.languages.labels import Label


@dataclass(frozen=True, eq=False, slots=True)
class Variant:
    """All about a fact that can change its wording. Equal facts get the same object."""

    tags: tuple[int, ...]
    """Those that may say it, and then those that may say a list of its like. No tag: it needs no words."""
    masks: tuple[int, int]
    label: Label
    group: object
    """Equal for the facts that can be in one list."""
    guests: tuple[int, ...] = ()
    """The facts that have no wording, since its own says them too."""
    inner: tuple[int, ...] = ()
    """Those of them whose places are named before its own, the smallest first."""
    nested: bool = True
    """Whether those lie within its own."""


class Traits(NamedTuple):
    """All that a casting knows of a value, besides the tests that it passes."""

    sort: Sort
    hint: str
    answer: bool | None


def label_hint(value: Typed) -> str:
    """What `Language.label` is told about a value."""
    return (
        "one"
        if value.is_one
        else "year"
        if value.is_year
        else "text"
        if value.sort is Sort.BOOLEAN
        else value.sort
    )

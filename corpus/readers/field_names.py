"""Field names: which spellings are one name, and which columns hold the texts."""

import unicodedata
from collections.abc import Collection, Iterable, Mapping
from functools import lru_cache

from plansmith.corpus.errors import PlansmithError
from plansmith.corpus.languages import LANGUAGES
from plansmith.corpus.records import Record

Known = Collection[str] | Mapping[str, Collection[str]]
"""The message types of a training corpus, or better `schema` of it, which also has their slots."""

PROSE = 3
"""The words from which a cell looks like a text. A `ref` with fewer is a reference number."""
_TEXT = {name for language in LANGUAGES.values() for name in language.text_columns}
_DESCRIPTION = {name for language in LANGUAGES.values() for name in language.description_columns}
_TEXT_IF_PROSE = {name for language in LANGUAGES.values() for name in language.prose_columns}


def tidy(name: object) -> str:
    """A name without stray spaces, in one Unicode normal form."""
    return " ".join(unicodedata.normalize("NFC", str(name)).split())


@lru_cache(maxsize=8192)
def name_key(name: str) -> str:
    """What is equal for two names that differ only in case or spacing."""
    return tidy(name).casefold().replace(" ", "").replace("_", "") or name


def schema(records: Iterable[Record]) -> dict[str, list[str]]:
    """Each message type of the records, with the names of its slots."""
    slots: dict[str, dict[str, None]] = {}
    for record in records:
        for kind, own, _ in record.messages:
            names = slots.setdefault(kind, {})
            for name, _ in own:
                names[name] = None
    return {kind: list(names) for kind, names in slots.items()}


class Names:
    """Gives each name the spelling that it had in training or, while `learning`, when first seen."""

    def __init__(self, known: Known = (), learning: bool = False) -> None:
        self.exact = frozenset(known)
        self._types = {name_key(kind): kind for kind in sorted(known)}
        slots = known.items() if isinstance(known, Mapping) else ()
        self._slots = {(kind, name_key(slot)): slot for kind, names in slots for slot in names}
        self._learning = learning
        self.slots = lru_cache(1 << 10)(lambda kind, *names: [self.slot(kind, name) for name in names])

    def knows(self, name: str) -> bool:
        """Whether training had this type, in any spelling."""
        return not self._learning and name_key(name) in self._types

    def knows_slot(self, kind: str, name: str) -> bool:
        """Whether training had this slot of this type, in any spelling."""
        return not self._learning and (self.type(kind), name_key(name)) in self._slots

    def type(self, name: str) -> str:
        """The message type that a field or predicate of this name has."""
        if name in self.exact:
            return name
        known = self._types.get(name_key(name))
        return known or (self._types.setdefault(name_key(name), tidy(name)) if self._learning else tidy(name))

    def slot(self, kind: str, name: str) -> str:
        """The slot of a message type that a member of this name fills."""
        if self._learning:
            return self._slots.setdefault((kind, name_key(name)), tidy(name))
        return self._slots.get((kind, name_key(name))) or tidy(name)


def text_columns(words: Mapping[str, float], named: str | None) -> list[str]:
    """The columns that hold texts: the one `named` or else one with a usual name, numbered or not.

    `words` has the length of each column's cells.
    """
    stems = {column: name_key(column).rstrip("0123456789") for column in words}
    if named is not None:
        found = [column for column, stem in stems.items() if name_key(named) in (stem, name_key(column))]
        return found or [column for column, stem in stems.items() if stem in _TEXT]
    for usual in _TEXT, _DESCRIPTION:
        if found := [column for column, stem in stems.items() if stem in usual]:
            return found
    found = [column for column, stem in stems.items() if stem in _TEXT_IF_PROSE and words[column] >= PROSE]
    if len({stems[column].rstrip("s") for column in found}) > 1:
        listed = " and ".join(map(repr, found))
        raise PlansmithError(f"{listed} could each hold the texts; name one with --text-column")
    return found


def count_words(cell: object) -> int:
    """The words in a cell that holds a text, or a list of texts."""
    if isinstance(cell, list | tuple):
        return sum(len(text.split()) for text in cell if isinstance(text, str))
    return len(cell.split()) if isinstance(cell, str) else 0

"""What the two ends of a triple seem to be, for a predicate that has to be said by its name."""

from functools import lru_cache

from plansmith.corpus.facts.table import Fact, Facts
from plansmith.corpus.facts.typed import Sort, Typed
from plansmith.corpus.languages import LANGUAGES
from plansmith.corpus.languages.labels import Ends, Looks
from plansmith.corpus.memo import Recurring
from plansmith.realizer.style.house_style import PERSON, HouseStyle, Position

_LAST_PAST_YEAR = 2025
"""What is dated later may be yet to come. The clock is not asked, so that a text stays the same."""


class EndsReader:
    """Threads may share it."""

    def __init__(self, style: HouseStyle) -> None:
        self._style, self._language = style, LANGUAGES[style.language]
        self._subject = Recurring(self._read_subject)
        self._object = Recurring(self._read_object)
        self._signs = lru_cache(maxsize=1 << 12)(style.role_signs)
        self._is_death = lru_cache(maxsize=1 << 12)(self._language.tells_of_death)

    def of(self, facts: Facts, fact: Fact) -> Ends:
        """Those of one triple."""
        person, gone = self._subject[facts.text(fact.subject), facts.structure.roles[fact.subject]]
        return Ends(person, gone, self._object[facts.values[fact.object], fact.type])

    def _read_subject(self, name: str, roles: tuple[tuple[str, str], ...]) -> tuple[bool | None, bool]:
        gender = self._style.entity_gender(name, self._signs(roles))
        gone = any(slot == "subject" and self._is_death(kind) for kind, slot in roles)
        return gender == PERSON if gender else None, gone

    def _read_object(self, value: Typed, kind: str) -> Looks:
        if value.sort is Sort.TEXT:
            name = self._style.write(value, Position(kind, "object"))[1]
            return Looks.AREA if value.text in self._style.within else self._language.looks(name)
        year = value.day.year if value.day else int(value.text) if value.is_year else None
        return Looks.PAST if year and year <= _LAST_PAST_YEAR else Looks.OTHER

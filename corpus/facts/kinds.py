"""The kinds of thing that triples are about, such as airports and dishes, told by their predicates."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

from plansmith.corpus.facts.table import Facts, Roles, Structure
from plansmith.corpus.facts.typed import Typed
from plansmith.corpus.languages import LANGUAGES, Language

AREA, SITE, SEVERAL = "area", "site", "several"
"""The kinds that names show: a town or a country, something that stands in one, and a list or a plural."""
_QUALIFIED = re.compile(r"(?:[A-Z][^\s,]+ ){0,3}[A-Z][^\s,]+(?:,(?: [A-Z][a-z]{2,}){1,2}){1,2}")


class Clues(NamedTuple):
    """What the predicates round an entity show of its kind, whatever its name."""

    by_role: str
    only: str
    """The one kind that the corpus's subjects of those predicates have in common."""
    firm: bool
    """Whether that holds even of something with a place's name or role. One predicate says less."""


@lru_cache(maxsize=1 << 12)
def _kind_by_role(kind: str, slot: str, language: Language) -> str:
    if slot == "object":
        return AREA if language.gives_area(kind) else ""
    return SITE if language.locates(kind) else ""


@dataclass(frozen=True)
class Kinds:
    """A kind is named after its most telling predicate."""

    of_subject: dict[str, str] = field(default_factory=dict)
    """A subject of the corpus's triples -> its kind."""
    of_type: dict[str, list[str]] = field(default_factory=dict)
    """A predicate -> the kinds that its subjects come in."""
    language: str = Language.code
    areas: dict[str, bool] = field(default_factory=dict)
    """The entities that the corpus gives as where something is."""

    def __getstate__(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self.__dataclass_fields__}

    def kind(self, facts: Facts, entity: int) -> str:
        """The kind of an entity, or nothing if its predicates and its name leave that open."""
        return self.judge(facts.values[entity], self._last_clues(facts.structure, entity))

    def clues(self, structure: Structure, entity: int) -> Clues:
        """All that `judge` needs besides the entity's value."""
        about = tuple([structure.facts[number].type for number in structure.about.get(entity, ())])
        return self._clues(about, structure.roles.get(entity, ()))

    @cached_property
    def _last_clues(self) -> Callable[[Structure, int], Clues]:
        """Each of a wording's tests asks again."""
        return lru_cache(maxsize=64)(self.clues)

    @cached_property
    def _clues(self) -> Callable[[tuple[str, ...], Roles], Clues]:
        return lru_cache(maxsize=1 << 14)(self._find_clues)

    def _find_clues(self, about: tuple[str, ...], roles: Roles) -> Clues:
        language = LANGUAGES[self.language]
        known = [kinds for kind in about if (kinds := self.of_type.get(kind))]
        possible = set(known[0]).intersection(*known[1:]) if 2 * len(known) > len(about) else set()
        by_role = min(filter(None, (_kind_by_role(*role, language) for role in roles)), default="")
        # Predicates that give places say nothing.
        only = possible.pop() if len(possible) == 1 and not all(map(language.gives_area, about)) else ""
        return Clues(by_role, only, bool(only) and len(known) > 1)

    def judge(self, value: Typed | None, clues: Clues) -> str:
        """The kind of an entity with this value. Its name is read only if the clues leave doubt."""
        if value is None:
            return ""
        raw, name, (by_role, only, firm) = str(value.raw), value.text, clues
        if (kind := self.of_subject.get(raw)) is not None:
            return kind
        if firm or not self.of_subject:
            return only if firm else by_role or only
        language = LANGUAGES[self.language]
        if raw in self.areas:
            return AREA
        if language.names_site(name):
            return SITE
        if name in language.countries or ("," in name and _QUALIFIED.fullmatch(name)):
            return AREA
        return by_role or only or (SEVERAL if language.names_several(name) else "")

    def area_kinds(self) -> list[str]:
        """The kinds whose members are mostly areas."""
        votes = dict.fromkeys(self.of_subject.values(), 0)
        for subject, kind in self.of_subject.items():
            votes[kind] += 1 if subject in self.areas else -1
        return [AREA, *sorted(kind for kind, lead in votes.items() if lead > 0)]

"""The kinds of thing that triples are about, such as airports and dishes, told by their predicates."""

import re
from dataclasses import dataclass, field
from functools import lru_cache

from plansmith.corpus.facts.table import Facts
from plansmith.corpus.facts.typed import Typed
from plansmith.corpus.languages import LANGUAGES, Language
from plansmith.corpus.memo import REMEMBERED_VALUES

AREA, SITE, SEVERAL = "area", "site", "several"
"""The kinds that names show: a town or a country, something that stands in one, and a list or a plural."""
_QUALIFIED = re.compile(r"(?:[A-Z][^\s,]+ ){0,3}[A-Z][^\s,]+(?:,(?: [A-Z][a-z]{2,}){1,2}){1,2}")


@lru_cache(REMEMBERED_VALUES)
def _kind_by_name(name: str, language: Language) -> str:
    if language.names_site(name):
        return SITE
    if name in language.countries or ("," in name and _QUALIFIED.fullmatch(name)):
        return AREA
    return SEVERAL if language.names_several(name) else ""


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

    def known(self, value: Typed) -> str:
        """All that `kind` makes of a name alone: equal for names that any triples give the same kind."""
        kind = self.of_subject.get(str(value.raw))
        return f"={kind}" if kind is not None else self._by_name(value)

    def _by_name(self, value: Typed) -> str:
        if not self.of_subject:
            return ""
        return AREA if str(value.raw) in self.areas else _kind_by_name(value.text, LANGUAGES[self.language])

    def kind(self, facts: Facts, entity: int) -> str:
        """The kind of an entity, or nothing if its predicates and its name leave that open."""
        value = facts.values[entity]
        kind = self.of_subject.get(str(value.raw)) if value else ""
        if kind is not None or not value:
            return kind or ""
        about = facts.structure.about.get(entity, ())
        known = [kinds for number in about if (kinds := self.of_type.get(facts.facts[number].type))]
        possible = set(known[0]).intersection(*known[1:]) if 2 * len(known) > len(about) else set()
        language, roles = LANGUAGES[self.language], facts.structure.roles.get(entity, ())
        by_role = min(filter(None, (_kind_by_role(*role, language) for role in roles)), default="")
        by_name = self._by_name(value)
        shown = by_role if by_role and by_name in ("", SEVERAL) else by_name
        # One predicate says less than a place's name or role does, and those that give places say nothing.
        placed = all(language.gives_area(facts.facts[number].type) for number in about)
        telling = not placed and (len(known) > 1 or shown not in (AREA, SITE))
        return possible.pop() if len(possible) == 1 and telling else shown

    def area_kinds(self) -> list[str]:
        """The kinds whose members are mostly areas."""
        votes = dict.fromkeys(self.of_subject.values(), 0)
        for subject, kind in self.of_subject.items():
            votes[kind] += 1 if subject in self.areas else -1
        return [AREA, *sorted(kind for kind, lead in votes.items() if lead > 0)]

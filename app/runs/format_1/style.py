"""The `naming` of format 1, whose keys and styles were strings, as a house style."""

from typing import Any

from plansmith.corpus.facts.domain import Domain, member_type
from plansmith.corpus.facts.typed import Sort
from plansmith.corpus.values import Count, DateLayout, Digits, Style, UnitPlace
from plansmith.realizer.style.house_style import HouseStyle, Position, UsualUnit

_KEPT = ("language", "names", "spellings", "drop_disambiguators", "description", "gender", "gender_field")
_UNIT_PLACES = {"": UnitPlace.NONE, "+": UnitPlace.BESIDE, "()": UnitPlace.BRACKETS}


def slot_type(domain: Domain, kind: str, slot: str) -> str:
    """The type of the fact that a slot of a field's message has become."""
    return kind if domain.items.get(kind) == slot else member_type(kind, slot)


def _position(role: str, domain: Domain) -> Position:
    kind, slot = role.split("\t")
    is_field = member_type(kind, slot) in domain.answers
    return Position(slot_type(domain, kind, slot), "value") if is_field else Position(kind, slot)


def _style(text: str) -> Style | None:
    kind, _, rest = text.partition("|")
    if kind == "date":
        # A day beside a month's name was padded only where the record's was, and now never is.
        return DateLayout(rest.replace("{dd}", "{d}") if "{mon" in rest else rest)
    if kind == "number":
        group, point, places, unit = rest.split("|")
        return Digits(group, point, int(places) if places else None, _UNIT_PLACES[unit])
    return Count(kind) if kind else None


def read_style(naming: dict[str, Any], domain: Domain) -> HouseStyle:
    """A key with a tab in it is a type and a slot. Any other is a name."""
    style = HouseStyle(**{name: naming[name] for name in _KEPT})
    for key, texts in naming["styles"].items():
        role, _, sort = key.rpartition("\t")
        table = style.styles
        if role:
            habits = style.habits(_position(role, domain))
            table = habits.whole_styles if sort.endswith("!") else habits.styles
        table[Sort(sort.removesuffix("!"))] = list(map(_style, texts))
    for role, (sign, word) in naming["units"].items():
        style.units[_position(role, domain).type] = UsualUnit(sign, word)
    for role in naming["lower"]:
        style.habits(_position(role, domain)).lower = True
    for habit, by_name in (("article", style.articles), ("thing", style.things), ("plural", style.plurals)):
        for key, answer in naming[f"{habit}s"].items():
            if "\t" in key:
                setattr(style.habits(_position(key, domain)), habit, answer)
            else:
                by_name[key] = answer
    style.articles_by_last = {key[1:]: takes for key, takes in style.articles.items() if key[:1] == "_"}
    style.articles_by_first = {key[:-1]: takes for key, takes in style.articles.items() if key[-1:] == "_"}
    return style

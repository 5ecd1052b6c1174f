"""Roles by comparison: of two like parties, such as two teams, the one with more and the one with less."""

import re
from collections.abc import Hashable, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from plansmith.corpus.facts.table import RECORD, Facts, Structure
from plansmith.corpus.readers.field_names import name_key

_BOUNDARY = r"[._ -]"


class Role(NamedTuple):
    """`name: max(home, away, by=points)`. The fields of the party that it picks become the role's."""

    name: str
    parties: tuple[str, ...]
    by: str
    highest: bool


@lru_cache(maxsize=1 << 12)
def member_of(party: str, kind: str) -> str | None:
    """What a field is to a party: "points" for `home.points`, `homePoints`, `points_home`; "" for `home`."""
    if name_key(kind) == name_key(party):
        return ""
    own = re.escape(party)
    found = re.fullmatch(rf"(?i:{own})(?:{_BOUNDARY}|(?=[A-Z]))(.+)|([^.]+?)[_ -](?i:{own})", kind)
    return found and (found[1] or found[2])


def role_type(role: str, member: str) -> str:
    """The type that a party's field has in a role."""
    return f"{role}.{member}" if member else role


def _winner(facts: Facts, role: Role) -> str:
    """The party that has the role; nothing in a tie, or where the parties cannot be compared."""
    amounts = {}
    for number in facts.structure.about.get(RECORD, ()):
        for party in role.parties:
            member = member_of(party, facts.facts[number].type)
            if member and name_key(member) == name_key(role.by) and facts.value(number).amount is not None:
                amounts[party] = facts.value(number)
    if len(amounts) < len(role.parties) or len({value.unit for value in amounts.values()}) > 1:
        return ""
    keys = {party: value.amount or 0 for party, value in amounts.items()}
    extreme = (max if role.highest else min)(keys.values())
    found = [party for party, amount in keys.items() if amount == extreme]
    return found[0] if len(found) == 1 else ""


def assign_roles(facts: Facts, roles: Sequence[Role], known: dict[Hashable, Structure]) -> Facts:
    """The facts with each party's fields under its role. `known` remembers this structure's variants."""
    winners = tuple([_winner(facts, role) for role in roles])
    if winners not in known:
        retyped = list(facts.facts)
        for role, party in zip(roles, winners, strict=True):
            for number, fact in enumerate(retyped if party else ()):
                member = member_of(party, fact.type)
                if member is not None and not fact.field and number != facts.structure.topic:
                    retyped[number] = fact._replace(type=role_type(role.name, member), field=fact.type)
        known[winners] = replace(facts.structure, facts=tuple(retyped), _found={}, parts={})
    return facts._replace(structure=known[winners])

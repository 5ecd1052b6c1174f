"""Two parties' lists of like items, such as their players. A member means the same in either list."""

from collections.abc import Sequence
from dataclasses import dataclass

from plansmith.corpus.facts.roles import member_of
from plansmith.corpus.facts.table import RECORD, Fact, Structure
from plansmith.corpus.readers.field_names import name_key

OWN_PARTY, OTHER_PARTY = RELATIVE_NAMES = "own_party.", "other_party."
"""Before a party's member, they mean that of the party which a fact belongs to, and of its rival."""
ROLE = "role(subject)"
"""The expression for `role_of`."""


def _split(parties: Sequence[str], fact: Fact) -> tuple[str, str]:
    """The party of one of the record's own facts, and what the fact is to it."""
    members = ((party, member_of(party, fact.field or fact.type)) for party in parties)
    return next(((party, member) for party, member in members if member is not None), ("", ""))


@dataclass(frozen=True, eq=False)
class PooledStructure(Structure):
    """`home.players` and `away.players` stay two lists, but the points of all are `players.points`."""

    parties: tuple[str, ...] = ()
    pools: tuple[str, ...] = ()
    """What the pooled lists are to their parties."""

    def outermost(self, number: int) -> Fact:
        """The record's own fact that a fact is, or that lists its item."""
        fact = self.facts[number]
        return fact if fact.subject == RECORD else self.outermost(self.links[fact.subject])

    def party(self, number: int) -> tuple[str, str]:
        """The party that a fact belongs to, and what its outermost fact is to that party."""
        fact = self.facts[number]
        return ("", "") if self.is_triple(fact) else _split(self.parties, self.outermost(number))

    def pool(self, link: int) -> str:
        """The name that the members of a listed item have before their own; nothing unless it is pooled."""
        fact = self.facts[link]
        member = self.party(link)[1].removesuffix(f".{fact.member}")
        return member if fact.subject == RECORD and member in self.pools else ""

    def _find(self, number: int, name: str) -> tuple[int, ...]:
        fact = self.facts[number]
        if name.startswith(RELATIVE_NAMES) and (own := self.party(number)[0]):
            party = own if name.startswith(OWN_PARTY) else next(one for one in self.parties if one != own)
            sides = ((at, *self.party(at)) for at in self.about[RECORD])
            wanted = party, name_key(name.partition(".")[2])
            return tuple(at for at, side, member in sides if (side, name_key(member)) == wanted)
        if fact.object in self.links and (pool := self.pool(number)):
            if name == pool:
                return (number,)
            if found := self._named(fact.object, f"{pool}.{name.removeprefix(f'{fact.type}.')}"):
                return found
        return super()._find(number, name)


def pooled(structure: Structure, parties: tuple[str, ...], pools: tuple[str, ...]) -> PooledStructure:
    """A structure in which the members of these lists' items have lost their party's name."""
    plain = PooledStructure(structure.facts, structure.kinds, structure.topic, parties=parties, pools=pools)
    facts = list(structure.facts)
    for number, fact in enumerate(facts):
        if fact.subject in structure.links:
            party, member = plain.party(number)
            if any(member == pool or member.startswith(f"{pool}.") for pool in pools):
                facts[number] = fact._replace(type=member_of(party, fact.type) or "", field=fact.type)
    return PooledStructure(tuple(facts), structure.kinds, structure.topic, parties=parties, pools=pools)


def pool_of(structure: Structure, link: int) -> str:
    """See `PooledStructure.pool`."""
    return structure.pool(link) if isinstance(structure, PooledStructure) else ""


def party_of(structure: Structure, number: int) -> tuple[str, str]:
    """See `PooledStructure.party`."""
    return structure.party(number) if isinstance(structure, PooledStructure) else ("", "")


def role_of(structure: Structure, number: int) -> str:
    """The role of the party that a fact belongs to, or its own name where it has none."""
    party = party_of(structure, number)[0]
    if not party or not isinstance(structure, PooledStructure):
        return ""
    outer = structure.outermost(number)
    return outer.type.partition(".")[0] if outer.field else party

"""Finds two parties with parallel fields, such as two teams, and whether writers order them by comparison."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import combinations
from math import log

from plansmith.corpus.facts.roles import Role, member_of
from plansmith.corpus.facts.table import RECORD, Facts
from plansmith.corpus.facts.typed import Sort
from plansmith.corpus.tagger.chance import SURPRISE, log_likelihood
from plansmith.corpus.tagger.draft import Draft, Match

_BOUNDARY = re.compile(r"(?<=[^\W_])(?:[._ -]|$)|(?<=[a-z])(?=[A-Z])")
_MOST_SHARING = 12
"""A member that more names have is no sign that two of them are a pair."""


class Parties:
    """The two names, if there are any, that have most fields in common: a text and a number at least."""

    def __init__(self, records: Iterable[Facts]) -> None:
        sorts = {
            fact.type: value.sort
            for facts in records
            for fact in facts.facts
            if fact.subject == RECORD and (value := facts.values[fact.object])
        }
        holders: defaultdict[tuple[str, Sort], list[str]] = defaultdict(list)
        for kind, sort in sorts.items():
            names = [kind[: cut.start()] for cut in _BOUNDARY.finditer(kind)] + re.split("[_ -]", kind)[-1:]
            for name in dict.fromkeys(filter(None, names)):
                if (member := member_of(name, kind)) is not None:
                    holders[member, sort].append(name)
        shared: defaultdict[tuple[str, ...], list[tuple[str, Sort]]] = defaultdict(list)
        for field, names in holders.items():
            for pair in combinations(names if field[0] and len(names) <= _MOST_SHARING else (), 2):
                shared[pair[::-1] if pair[::-1] in shared else pair].append(field)
        self.names: tuple[str, ...] = ()
        self.compared: list[str] = []
        """The members that are numbers."""
        self._splits: dict[str, tuple[str, str]] = {}
        for both in sorted(shared, key=lambda both: -len(shared[both])):
            fields = shared[both]
            numbers = [member for member, sort in fields if sort in (Sort.NUMBER, Sort.MEASURE)]
            named = set(both) <= set(holders["", Sort.TEXT]) or any(sort is Sort.TEXT for _, sort in fields)
            if numbers and named:
                self.names, self.compared = both, numbers
                break

    def split(self, kind: str) -> tuple[str, str]:
        """A field's party and what the field is to it; or no party, and the field."""
        if kind not in self._splits:
            found = [(name, member) for name in self.names if (member := member_of(name, kind)) is not None]
            self._splits[kind] = found[0] if found else ("", kind)
        return self._splits[kind]

    def roles(self, drafts: Sequence[Draft], matches: Sequence[Sequence[Match]]) -> tuple[Role, ...]:
        """Higher and lower, if some comparison tells better than the side which party is named first."""
        orders: defaultdict[str, Counter[tuple[bool, bool]]] = defaultdict(Counter)
        for draft, found in zip(drafts, matches, strict=True):
            named = [
                {self.split(draft.facts.slots[entity][0])[0] for entity in match.entities}
                for match in found
                if not match.style
            ]
            first = next((sides for sides in named if len(sides) == 1 and "" not in sides), None)
            table = draft.facts.table
            amounts = {self.split(fact.type): table.value(n).amount for n, fact in enumerate(table.facts)}
            for member in self.compared if first else ():
                one, other = (amounts.get((name, member)) for name in self.names)
                if one is not None and other is not None and one != other:
                    side = first == {self.names[0]}
                    orders[member][side, side == (one > other)] += 1

        def gain(member: str) -> float:
            counts = orders[member]
            by_side, by_rank = (
                counts[True, True] + counts[True, False],
                counts[True, True] + counts[False, True],
            )
            return log_likelihood(by_rank, counts.total()) - log_likelihood(by_side, counts.total())

        by = max(orders, key=gain, default=None)
        if by is None or gain(by) < SURPRISE + log(len(orders)):
            return ()
        return Role("higher", self.names, by, True), Role("lower", self.names, by, False)

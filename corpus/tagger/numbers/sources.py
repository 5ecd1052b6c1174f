"""Proposes the sources of a written number, each with how unlikely the agreement is by chance."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from functools import lru_cache
from itertools import combinations
from typing import NamedTuple

import numpy as np

from plansmith.corpus.expressions.syntax import quote
from plansmith.corpus.facts.table import RECORD
from plansmith.corpus.facts.typed import Typed
from plansmith.corpus.tagger.chance import ENOUGH_TO_JUDGE
from plansmith.corpus.tagger.draft import Mentionable
from plansmith.corpus.tagger.numbers.sites import Site
from plansmith.corpus.tagger.numbers.views import LARGEST, Amount, views
from plansmith.corpus.tagger.parties import Parties
from plansmith.corpus.words import name_terms

EXACT, NEAR = "", "value"
"""The expressions of a number that is the value, and of one that is only close to it."""

_MOST_PAIRED = 8
"""Among more numbers than this, only those with like names are subtracted from each other."""
_LIKELIEST = 0.7
"""Even a value that never changes is some evidence where it is written."""
_LEAST_FOR_NEAR = 10
_WIDTHS = (0.25, 0.8)
"""A careful and a careless writer's usual error, in mean deviations of the field's values."""
_REACH = 3
"""The largest error, in usual errors."""
_OTHER_SCALE = 30
"""A number so many times smaller than a value is in another unit, however widely the values spread."""
_QUANTILES = 100


class Reading(NamedTuple):
    """A written number may be an expression of an entity's value, or of two fields about the entity."""

    entity: int
    field: str
    """The entity's field, without its party; nothing for an expression of two fields."""
    expression: str
    ratio: float
    width: float = 0.0
    """How far writers are taken to stray from the value."""

    @property
    def source(self) -> str:
        """The field, or the expression of two."""
        return self.field or self.expression

    @property
    def target(self) -> int | str:
        """What is said, in whatever view."""
        return self.entity if self.field else self.expression


class Sources:
    """What the numbers of a corpus's records come to, under each view."""

    def __init__(self, records: Iterable[Mentionable], parties: Parties) -> None:
        self._parties = parties
        self._values: defaultdict[str, Counter[Typed]] = defaultdict(Counter)
        self._results: dict[tuple[str, str], Counter[Amount]] = {}
        self._totals: dict[tuple[str, str], int] = {}
        self._scales: dict[str, tuple[float, np.ndarray]] = {}
        self._usual: dict[tuple[str, float, float], float] = {}
        self._pairs: dict[tuple[str, ...], list[tuple[int, int, str]]] = {}
        tables = list(records)
        for facts in tables:
            for _, field, value in self._numbers(facts):
                self._values[field][value] += 1
        plain = {kind for facts in tables for kind, _ in self._plain(facts)}
        self._few = len(plain) <= _MOST_PAIRED
        for facts in tables:
            for expression, amount in self._differences(facts):
                self._results.setdefault(("", expression), Counter())[amount] += 1
        for field, values in self._values.items():
            amounts = [
                float(v.amount) for v in values.elements() if v.amount is not None and abs(v.amount) < LARGEST
            ]
            if len(amounts) >= _LEAST_FOR_NEAR:
                points = np.sort(amounts)[:: len(amounts) // _QUANTILES + 1]
                self._scales[field] = float(np.abs(points - np.median(points)).mean()), points

    def _numbers(self, facts: Mentionable) -> list[tuple[int, str, Typed]]:
        return [
            (entity, self.field(facts, entity), value)
            for entity, value in enumerate(facts.table.values)
            if value and (value.number or value.day)
        ]

    def field(self, facts: Mentionable, entity: int) -> str:
        """The field that an entity is a value of, whichever party has it."""
        party, member = self._parties.split(facts.field(entity))
        return f"*.{member}" if party else member

    @staticmethod
    def _plain(facts: Mentionable) -> list[tuple[str, Typed]]:
        """The numbers that are about the record itself, and in no list."""
        own = [facts.table.facts[number] for number in facts.table.structure.about.get(RECORD, ())]
        numbers = [(f.type, value) for f in own if (value := facts.table.values[f.object]) and value.number]
        times = Counter([kind for kind, _ in numbers])
        return [(kind, value) for kind, value in numbers if times[kind] == 1]

    def _differences(self, facts: Mentionable) -> Iterator[tuple[str, Decimal]]:
        plain = self._plain(facts)
        kinds = tuple([kind for kind, _ in plain])
        if kinds not in self._pairs:
            self._pairs[kinds] = [
                (a, b, "abs({} - {})".format(*sorted([quote(kinds[a]), quote(kinds[b])])))
                for a, b in combinations(range(len(kinds)), 2)
                if self._few or name_terms(kinds[a])[-1:] == name_terms(kinds[b])[-1:]
            ]
        for a, b, expression in self._pairs[kinds]:
            one, other = plain[a][1], plain[b][1]
            if one.amount and other.amount and one.amount != other.amount and one.unit == other.unit:
                yield expression, abs(one.amount - other.amount)

    def _ratio(self, field: str, expression: str, amount: Amount) -> float:
        """One over the chance that another record's value gives this amount too (Witten-Bell smoothing)."""
        source = field, expression
        if source not in self._results:
            self._results[source] = Counter()
            for value, times in self._values[field].items():
                if (result := views(value).get(expression) if expression else value.amount) is not None:
                    self._results[source][result] += times
        results = self._results[source]
        total = self._totals.get(source) or self._totals.setdefault(source, results.total())
        chance = (results[amount] - 1 + len(results) * _rarity(amount)) / (total - 1 + len(results))
        return 1 / (chance if expression else min(chance, _LIKELIEST))

    def _closeness(self, field: str, written: float, own: float, relative: float) -> float:
        """How much closer this record's value is to a number than other records' are; 0 if it is far."""
        spread, points = self._scales[field]
        width = relative * spread
        if abs(written - own) >= _REACH * width or 0 < _OTHER_SCALE * abs(written) < abs(own):
            return 0.0
        if (field, written, width) not in self._usual:
            others = ((1 + ((points - written) / width) ** 2) ** -2).sum()
            self._usual[field, written, width] = float(others + 1) / (len(points) + 1)
        return (1 + ((own - written) / width) ** 2) ** -2 / self._usual[field, written, width]

    def readings(self, sites: Sequence[Site], entities: Iterable[int]) -> Iterator[list[Reading]]:
        """For each number of one text, what it may be of these entities."""
        facts = sites[0].draft.facts
        wanted = set(entities)
        numbers = [number for number in self._numbers(facts) if number[0] in wanted]
        written = {site.amount for site in sites}
        computed: defaultdict[Amount | None, list[Reading]] = defaultdict(list)
        for entity, field, value in numbers:
            for amount in _by_result(value).keys() & written:
                computed[amount] += [
                    Reading(entity, field, view, self._ratio(field, view, amount))
                    for view in _by_result(value)[amount]
                ]
        for expression, amount in self._differences(facts):
            if amount in written:
                computed[amount].append(Reading(RECORD, "", expression, self._ratio("", expression, amount)))
        amounts = [
            (entity, field, float(value.amount), _REACH * _WIDTHS[-1] * self._scales[field][0])
            for entity, field, value in numbers
            if value.amount is not None and field in self._scales and not facts.resources[entity]
        ]
        for site in sites:
            found = list(computed[site.amount])
            for entity in site.match.entities if site.match else ():
                field, own = self.field(facts, entity), facts.table.values[entity]
                known = own.amount if own and own.number else None
                ratio = 1 / _LIKELIEST if known is None else self._ratio(field, EXACT, known)
                if len(self._values[field]) == 1 and self._values[field].total() >= ENOUGH_TO_JUDGE:
                    # A word such as the "one" of "one of our flats" equals a constant by accident.
                    ratio = ratio if site.draft.keys[site.start][-1:].isdigit() else 1.0
                found.append(Reading(entity, field, EXACT, ratio))
            if isinstance(site.amount, Decimal) and not site.draft.keys[site.start].isalpha():
                number = float(site.amount)
                found += [
                    Reading(entity, field, NEAR, ratio, width)
                    for entity, field, amount, reach in amounts
                    if abs(number - amount) < reach
                    for width in _WIDTHS
                    if (ratio := self._closeness(field, number, amount, width))
                ]
            yield found


@lru_cache(maxsize=1 << 14)
def _by_result(value: Typed) -> dict[Amount, list[str]]:
    found: dict[Amount, list[str]] = {}
    for view, result in views(value).items():
        found.setdefault(result, []).append(view)
    return found


@lru_cache(maxsize=1 << 14)
def _rarity(amount: Amount) -> float:
    """The chance of hitting a number by its significant digits alone."""
    digits = "".join(filter(str.isdigit, str(amount))).strip("0")
    return 0.1 ** min(max(len(digits), 1), 12)

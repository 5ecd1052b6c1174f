"""Proposes the sources of a written number, each with how unlikely the agreement is by chance."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from plansmith.corpus.facts.typed import Typed
from plansmith.corpus.numbering import Indices, Numbering, distinct, once_each, spread
from plansmith.corpus.tagger.chance import ENOUGH_TO_JUDGE
from plansmith.corpus.tagger.draft import Mentionable
from plansmith.corpus.tagger.mixture import Reals
from plansmith.corpus.tagger.numbers.scaling import VIEWS, Scaled
from plansmith.corpus.tagger.numbers.sites import Site
from plansmith.corpus.tagger.numbers.views import CLOCK, LARGEST, YEAR, Amount, view
from plansmith.corpus.tagger.parties import Parties

EXACT, NEAR = "", "value"
"""The expressions of a number that is the value, and of one that is only close to it."""

_LIKELIEST = 0.7
"""Even a value that never changes is some evidence where it is written."""
_LEAST_FOR_NEAR = 10
WIDTHS = (0.25, 0.8)
"""A careful and a careless writer's usual error, in mean deviations of the field's values."""
_REACH = 3
"""The largest error, in usual errors."""
_OTHER_SCALE = 30
"""A number so many times smaller than a value is in another unit, however widely the values spread."""
_QUANTILES = 100
_BEYOND_DOUBT = 1000
"""A number that equals a value is near to none, if chance would let it equal any only once in so often."""

_Columns = list[NDArray[Any]]
_Number = tuple[int, str, Typed]
"""An entity, its field and its value."""


class Reading(NamedTuple):
    """A written number may be an expression of an entity's value."""

    entity: int
    field: str
    """The entity's field, without its party."""
    expression: str
    ratio: float


class ManyReadings(NamedTuple):
    """Many readings, in the order of their sites. Fields and expressions are numbers of names."""

    sites: Indices
    entities: Indices
    fields: Indices
    expressions: Indices
    widths: Indices
    """How far writers are taken to stray from the value: 0, or one more than a place in `WIDTHS`."""
    ratios: Reals


class Sources:
    """What the numbers of a corpus's records come to, under each view."""

    def __init__(self, records: Iterable[Mentionable], parties: Parties) -> None:
        self._parties = parties
        self._fields: dict[str, str] = {}
        self._totals: dict[tuple[str, str], int] = {}
        self._scales: dict[str, tuple[float, np.ndarray]] = {}
        values = defaultdict[str, list[Typed]](list)
        for facts in records:
            for _, field, value in self._numbers(facts, range(len(facts.spelt))):
                values[field].append(value)
        self._values = defaultdict(Counter[Typed], {field: Counter(own) for field, own in values.items()})
        amounts = {
            field: Counter([value.key for value in own if isinstance(value.key, Decimal)])
            for field, own in values.items()
        }
        self._scaled = Scaled(amounts)
        self._results: dict[tuple[str, str], Counter[Any]] = {(f, EXACT): own for f, own in amounts.items()}
        for field, own in amounts.items():
            points = np.sort([float(amount) for amount in own.elements() if abs(amount) < LARGEST])
            if len(points) >= _LEAST_FOR_NEAR:
                points = points[:: len(points) // _QUANTILES + 1]
                self._scales[field] = float(np.abs(points - np.median(points)).mean()), points

    def _numbers(self, facts: Mentionable, entities: Iterable[int]) -> list[_Number]:
        values = facts.table.values
        return [
            (entity, self.field(facts, entity), value)
            for entity in entities
            if (value := values[entity]) and (value.number or value.day)
        ]

    def field(self, facts: Mentionable, entity: int) -> str:
        """The field that an entity is a value of, whichever party has it."""
        own = facts.field(entity)
        if own not in self._fields:
            party, member = self._parties.split(own)
            self._fields[own] = f"*.{member}" if party else member
        return self._fields[own]

    def _ratio(self, field: str, expression: str, amount: Amount) -> float:
        """One over the chance that another record's value gives this amount too."""
        source = field, expression
        if source not in self._results:
            self._results[source] = Counter(
                filter(None, [view(value, expression) for value in self._values[field].elements()])
            )
        results = self._results[source]
        total = self._totals.get(source) or self._totals.setdefault(source, results.total())
        chance: float = _chance(results[amount], len(results), total, _rarity(amount))
        return 1 / (chance if expression else min(chance, _LIKELIEST))

    def _usual_closeness(self, field: str, written: Reals, widths: Reals) -> Reals:
        """How close the field's values are to each number, on the whole."""
        points = self._scales[field][1]
        others = _closeness(points - written[:, None], widths[:, None]).sum(axis=1)
        return np.asarray((others + 1) / (len(points) + 1))

    def readings(
        self, texts: Iterable[tuple[Sequence[Site], Iterable[int]]], names: Numbering[str]
    ) -> ManyReadings:
        """What the numbers of some texts may be, of the entities given with each text."""
        numbered = [(sites, self._numbers(sites[0].draft.facts, entities)) for sites, entities in texts]
        lines: list[float] = []
        written: list[float] = []
        amounts: list[float] = []
        count = 0
        for sites, numbers in numbered:
            facts, first = sites[0].draft.facts, len(amounts) // 3
            for entity, field, value in numbers:
                if isinstance(value.key, Decimal) and field in self._scales and not facts.resources[entity]:
                    amounts += entity, names[field], float(value.key)
            computed = self._computed(numbers, {site.amount for site in sites})
            for number, site in enumerate(sites, count):
                doubtful = isinstance(site.amount, Decimal) and not site.draft.keys[site.start].isalpha()
                for entity, field, expression, ratio in (*computed.get(site.amount, ()), *self._exact(site)):
                    lines += number, entity, names[field], names[expression], 0, ratio
                    doubtful = doubtful and (expression != EXACT or ratio < _BEYOND_DOUBT * len(numbers))
                if doubtful:
                    written += number, float(site.amount or 0), first, len(amounts) // 3 - first
            count += len(sites)
        near = self._near(np.reshape(written, (-1, 4)), np.reshape(amounts, (-1, 3)), names)
        listed = np.reshape(lines, (-1, len(ManyReadings._fields))).T
        parts = zip(self._in_scales(numbered, names), listed, near, strict=True)
        types = [np.int32] * (len(listed) - 1) + [np.float64]
        columns = [
            np.concatenate(own, dtype=t, casting="unsafe") for own, t in zip(parts, types, strict=True)
        ]
        order = np.argsort(columns[0], kind="stable")
        return ManyReadings._make([column[order] for column in columns])

    def _in_scales(
        self, texts: Sequence[tuple[Sequence[Site], list[_Number]]], names: Numbering[str]
    ) -> _Columns:
        """Those of `ManyReadings`, for the numbers that are a value's size, another scale or a rounding."""
        written: dict[int, Decimal] = {}
        values: list[int] = []
        bounds, count = [(0, 0)], 0
        for sites, numbers in texts:
            written |= {at: s.amount for at, s in enumerate(sites, count) if isinstance(s.amount, Decimal)}
            for entity, field, value in numbers:
                if (row := self._scaled.rows[field].get(value.key)) is not None:
                    values += entity, names[field], row
            bounds.append((len(written), len(values) // 3))
            count += len(sites)
        entities, fields, rows = np.array(values, np.intp).reshape(-1, 3).T.copy()
        found = self._scaled.agreements(written.values(), rows, np.array(bounds))
        rarities = np.array(list(map(_rarity, written.values())))[found.written]
        return [
            np.array(list(written))[found.written],
            entities[found.values],
            fields[found.values],
            once_each(lambda at: names[VIEWS[at]], np.intp, found.views),
            np.zeros(len(rarities)),
            1 / _chance(found.alike, found.results, found.totals, rarities),
        ]

    def _computed(
        self, numbers: list[_Number], written: set[Amount | None]
    ) -> dict[Amount | None, list[tuple[int, str, str, float]]]:
        """The years and times that are written."""
        found: defaultdict[Amount | None, list[tuple[int, str, str, float]]] = defaultdict(list)
        clocks = any(isinstance(amount, str) for amount in written)
        for entity, field, value in numbers:
            if value.day or clocks:
                expression = YEAR if value.day else CLOCK
                if (amount := view(value, expression)) and amount in written:
                    found[amount].append((entity, field, expression, self._ratio(field, expression, amount)))
        return found

    def _exact(self, site: Site) -> Iterator[tuple[int, str, str, float]]:
        facts = site.draft.facts
        for entity in site.match.entities if site.match else ():
            field, own = self.field(facts, entity), facts.table.values[entity]
            known = own.amount if own and own.number else None
            ratio = 1 / _LIKELIEST if known is None else self._ratio(field, EXACT, known)
            if len(self._values[field]) == 1 and self._values[field].total() >= ENOUGH_TO_JUDGE:
                # A word such as the "one" of "one of our flats" equals a constant by accident.
                ratio = ratio if site.draft.keys[site.start][-1:].isdigit() else 1.0
            yield entity, field, EXACT, ratio

    def _near(self, written: Reals, amounts: Reals, names: Numbering[str]) -> _Columns:
        """Those of `ManyReadings`, with how much closer a record's value is to a number than others' are.

        A line of `written` has a site, its number, and the first and the count of its text's `amounts`.
        A line of those has an entity, its field and its value.
        """
        firsts, counts = written[:, 2:].T.astype(np.intp)
        said, had = np.repeat(np.arange(len(written)), counts), spread(firsts, counts)
        known, values = list(names), amounts[:, 2]
        fields = amounts[:, 1].astype(np.intp)
        spreads = once_each(lambda field: self._scales[known[field]][0], np.float64, fields)
        _, which = np.unique(written[:, 1], return_inverse=True)
        with np.errstate(all="ignore"):  # A number may be too large for a float.
            errors, sizes = values[had] - written[said, 1], np.abs(written[said, 1])
            other_scale = (sizes > 0) & (_OTHER_SCALE * sizes < np.abs(values[had]))
            widths = spreads[had, None] * WIDTHS
            pairs, kinds = np.nonzero((np.abs(errors)[:, None] < _REACH * widths) & ~other_scale[:, None])
        said, had, errors, widths = said[pairs], had[pairs], errors[pairs], widths[pairs, kinds]
        cases, case_of = distinct(fields[had], which[said], kinds)
        usual, of_case = np.empty(len(cases)), fields[had[cases]]
        for field in np.unique(of_case).tolist():
            own = cases[of_case == field]
            usual[of_case == field] = self._usual_closeness(known[field], written[said[own], 1], widths[own])
        ratios = _closeness(errors, widths) / usual[case_of]
        expressions = np.full(len(had), names[NEAR])
        return [written[said, 0], amounts[had, 0], fields[had], expressions, kinds + 1, ratios]


def _closeness(errors: Reals, widths: Reals | float) -> Reals:
    return np.asarray(1 / np.square(1 + np.square(errors / widths)))


def _chance(alike: Any, results: Any, total: Any, rarity: Any) -> Any:
    """That another of some values has the result of so many `alike` (Witten-Bell). Also of arrays."""
    return (alike - 1 + results * rarity) / (total - 1 + results)


@lru_cache(maxsize=1 << 14)
def _rarity(amount: Amount) -> float:
    """The chance of hitting a number by its significant digits alone."""
    digits = "".join(filter(str.isdigit, str(amount))).strip("0")
    return 0.1 ** min(max(len(digits), 1), 12)

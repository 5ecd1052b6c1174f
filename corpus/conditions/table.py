"""A table on which tests run by the column: its fields, and what can be computed from them."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from decimal import ROUND_HALF_UP, Decimal
from functools import cached_property
from itertools import combinations, takewhile

import numpy as np

from plansmith.corpus.conditions.columns import Column, Rows, Scale, amount_of, coded
from plansmith.corpus.conditions.scanning import Scanner
from plansmith.corpus.expressions.syntax import conjunction, literal, quote
from plansmith.corpus.facts.pools import ROLE
from plansmith.corpus.facts.typed import Key, Sort, Typed
from plansmith.corpus.readers.field_names import name_key
from plansmith.corpus.readers.typed.spellings import read_minutes
from plansmith.corpus.words import name_terms

_MOST_CATEGORIES = 64
_FEW_NUMBERS = 12
"""With more numeric fields than this, only those whose names share a word are compared."""
_MOST_PAIRS, _MOST_RATIOS = 80, 30
_OFTEN = 0.1
_TWIN_ROWS = 12
_MOST_COLUMNS = 300
_HALF_A_DAY = 720
"""In minutes."""


@dataclass(eq=False)
class Table:
    """One row for each record, or for each item of one list, with all that a test can see from there."""

    kind: str = ""
    """The list's type; nothing for the records."""
    owners: list[int] = field(default_factory=list)
    values: defaultdict[str, dict[int, Typed]] = field(default_factory=lambda: defaultdict(dict))
    topics: defaultdict[str, dict[int, Typed]] = field(default_factory=lambda: defaultdict(dict))
    """The field that names the record. A test asks only whether another is equal to it."""
    counts: defaultdict[str, dict[int, int]] = field(default_factory=lambda: defaultdict(dict))
    """For each type, how many facts a row has of it."""
    members: defaultdict[str, dict[int, set[Key]]] = field(default_factory=lambda: defaultdict(dict))
    """For each type of which some row has several values, those of each such row."""
    empties: Counter[str] = field(default_factory=Counter)
    """By the key of a list's name, the rows whose record gives it with no items."""
    lists: list[tuple[str, list[int]]] = field(default_factory=list)
    """The rows of each list of items, after its type."""
    roles: dict[int, Key] = field(default_factory=dict)
    """In a pool of two parties' lists, whose each row is."""
    computed: set[tuple[str, ...]] = field(default_factory=set)
    """Each computed type with each of its sources. How those compare is no news."""
    below: list["Table"] = field(default_factory=list)
    """For the records, the tables of their lists."""
    scanner: Scanner | None = None
    """The columns as the search for tests has packed them."""

    @property
    def size(self) -> int:
        """The number of rows."""
        return len(self.owners)

    @cached_property
    def records(self) -> Rows:
        """The index of each row's record."""
        return np.array(self.owners, np.int64)

    @cached_property
    def columns(self) -> list[Column]:
        """All that vary. Of very many, those that most rows have."""
        found = [
            *self.fields.values(),
            *self._presences(),
            *self.clocks.values(),
            *self._ranks(),
            coded(ROLE, (self.kind,), Scale.CATEGORY, self.size, self.roles),
            *self.differences,
            *self._calendar_gaps(),
            *[ratio for ratio in self.ratios.values() if self.fields[ratio.fields[1]].keys[0]],
            *self.samenesses,
        ]
        varying = [column for column in found if len(column.keys) > 1]
        return sorted(varying, key=lambda column: int((column.codes < 0).sum()))[:_MOST_COLUMNS]

    @cached_property
    def fields(self) -> dict[str, Column]:
        """The column of each field that holds numbers, dates or a few categories."""
        columns = {}
        for name, values in self.values.items():
            sorts = [value.sort for value in values.values()]
            sort = max(Sort, key=sorts.count)
            if sort in (Sort.TEXT, Sort.BOOLEAN):
                keys = {row: value.key for row, value in values.items() if value.sort is not Sort.MEASURE}
                if len(set(keys.values())) <= min(_MOST_CATEGORIES, max(2, len(keys) // 2)):
                    columns[name] = coded(quote(name), (name,), Scale.CATEGORY, self.size, keys)
                continue
            alike = {row: value for row, value in values.items() if value.sort is sort}
            units = [value.unit for value in alike.values()] if sort is Sort.MEASURE else [""] * len(alike)
            unit = max(sorted(set(units)), key=units.count)
            keys = {
                row: value.key for (row, value), own in zip(alike.items(), units, strict=True) if own == unit
            }
            proviso = f"unit({quote(name)}) == {literal(unit.casefold())}" * bool(unit)
            scale = Scale.DATE if sort is Sort.DATE else Scale.AMOUNT
            columns[name] = coded(quote(name), (name,), scale, self.size, keys, proviso)
        return columns

    @cached_property
    def clocks(self) -> dict[str, Column]:
        """The column of each field that holds times."""
        columns = {}
        for name, values in self.values.items():
            read = takewhile(
                lambda minutes: minutes is not None, (read_minutes(v.text) for v in values.values())
            )
            keys: dict[int, Key] = {
                row: key for row, key in zip(values, read, strict=False) if key is not None
            }
            if keys and len(keys) == len(values):
                columns[name] = coded(f"minutes({quote(name)})", (name,), Scale.CLOCK, self.size, keys)
        return columns

    def own(self, name: str) -> Column | None:
        """A field's column, or that of its times of day. Timestamps only ever move on, so have no range."""
        clock = self.clocks.get(name)
        return clock if clock and amount_of(clock.keys[-1]) <= 2 * _HALF_A_DAY else self.fields.get(name)

    @cached_property
    def constants(self) -> list[Column]:
        """The fields that every row has, with the same words or the same answer."""
        found = self.fields.values()
        return [c for c in found if c.scale is Scale.CATEGORY and len(c.keys) == 1 and c.codes.min() >= 0]

    @cached_property
    def thresholds(self) -> list[Column]:
        """The numbers that never vary, other than zero. What seems a fixed range may end at one of them."""
        return [c for c in self.fields.values() if c.scale is Scale.AMOUNT and len(c.keys) == 1 and c.keys[0]]

    @cached_property
    def settings(self) -> list[Column]:
        """The fields that never vary, other than those that move on in time: a date, a year, "Q3"."""
        return [
            column
            for name, column in self.fields.items()
            if len(column.keys) == 1 and column.codes.min() >= 0
            if not ((value := self.values[name][0]).is_year or value.day)
            if value.sort is not Sort.TEXT or not any(map(str.isdigit, value.text))
        ]

    @cached_property
    def states(self) -> list[Column]:
        """Those of them that name nothing: an answer, a zero, or words without a capital."""
        return [
            column
            for column in self.settings
            if (value := self.values[column.fields[0]][0]).answer is not None
            or value.amount == 0
            or (value.sort is Sort.TEXT and value.text.islower())
        ]

    @cached_property
    def figures(self) -> dict[str, Column]:
        """The fields that hold amounts or answers."""
        return {
            name: c for name, c in self.fields.items() if c.keys and isinstance(c.keys[0], Decimal | bool)
        }

    @cached_property
    def most_figures(self) -> int:
        """How many amounts and answers a row has at most."""
        own = (row for values in self.values.values() for row, value in values.items() if value.is_figure)
        return max(Counter(own).values(), default=0)

    @cached_property
    def switches(self) -> list[Column]:
        """The answers that vary, and the numbers that are often zero."""
        return [
            column
            for column in self.figures.values()
            if len(column.keys) > 1
            if column.scale is Scale.CATEGORY or (column.keys[0] == 0 and (column.codes == 0).mean() > _OFTEN)
        ]

    def _presences(self) -> Iterator[Column]:
        for name, counts in self.counts.items():
            if len(counts) < self.size:
                has: dict[int, Key] = {
                    **dict.fromkeys(range(self.size), False),
                    **dict.fromkeys(counts, True),
                }
                column = coded(f"has({quote(name)})", (name,), Scale.PRESENCE, self.size, has)
                stated = len(counts) + self.empties[name_key(name)] == self.size
                yield replace(column, denial=f"is_empty({quote(name)})" * stated)
            if max(counts.values()) > 1:
                sizes: dict[int, Key] = {row: Decimal(count) for row, count in counts.items()}
                yield coded(f"count({quote(name)})", (name,), Scale.AMOUNT, self.size, sizes)

    def _ranks(self) -> Iterator[Column]:
        """From the greatest and from the least."""
        # Among three, the second from the top is also the second from the bottom.
        for name, column in (self.fields | self.clocks).items():
            if column.scale is not Scale.CATEGORY and self.lists and name.startswith(f"{self.kind}."):
                member = quote(name.rpartition(".")[2])
                member = {Scale.CLOCK: "minutes({})", Scale.DATE: "days({})"}.get(column.scale, "{}").format(
                    member
                )
                for way in (1, -1):
                    ranks: dict[int, Key] = {}
                    for _, rows in self.lists:
                        known = [row for row in rows if column.codes[row] >= 0]
                        codes = way * column.codes[known]
                        ahead = (codes[None] > codes[:, None]).sum(axis=1).tolist()
                        ranks |= {row: Decimal(1 + count) for row, count in zip(known, ahead, strict=True)}
                    text = f"rank(by={'-' * (way < 0)}{member})"
                    yield coded(text, (name,), Scale.RANK, self.size, ranks, self.one_length)

    @cached_property
    def lone(self) -> Rows:
        """The rows of the items that are alone in their lists."""
        return np.array([rows[0] for _, rows in self.lists if len(rows) == 1], np.int64)

    @cached_property
    def one_length(self) -> str:
        """The test for the length of the lists, if all have the same."""
        lengths = {len(rows) for _, rows in self.lists}
        return f"count({quote(self.kind)}) == {lengths.pop()}" if len(lengths) == 1 else ""

    @cached_property
    def differences(self) -> list[Column]:
        """Of each two like fields: those of one sort and unit, whose ranges meet or whose names are akin."""
        ordered = [
            c
            for c in (self.fields | self.clocks).values()
            if c.scale is not Scale.CATEGORY and len(c.keys) > 1
        ]
        pairs: list[tuple[int, int, Column, Column]] = []
        for one, other in combinations(ordered, 2):
            shared = len(set(name_terms(one.fields[0])) & set(name_terms(other.fields[0])))
            alike = (
                one.scale is other.scale
                and one.proviso.rpartition("=")[2] == other.proviso.rpartition("=")[2]
            )
            alike &= not {(*one.fields, *other.fields), (*other.fields, *one.fields)} & self.computed
            if alike and (shared or len(ordered) <= _FEW_NUMBERS):
                ends = [sorted(map(amount_of, (c.keys[0], c.keys[-1]))) for c in (one, other)]
                akin = one.scale is not Scale.AMOUNT or (shared and len(ordered) <= _FEW_NUMBERS)
                if akin or (ends[0][0] <= ends[1][1] and ends[1][0] <= ends[0][1]):
                    last = one.fields[0].rpartition(".")[2] == other.fields[0].rpartition(".")[2]
                    pairs.append((-shared - 10 * last, len(pairs), one, other))
        return [self.difference(one, other) for *_, one, other in sorted(pairs)[:_MOST_PAIRS]]

    def _calendar_gaps(self) -> Iterator[Column]:
        """Of each two dates, by how many months and years they differ: "later that month"."""
        for pair in self.differences:
            one, other = (self.fields.get(name) for name in pair.fields)
            for part, digits in (("months", 7), ("year", 4)):
                if one and other and one.scale is other.scale is Scale.DATE:
                    yield self.difference(*(_in_periods(column, part, digits) for column in (one, other)))

    @cached_property
    def ratios(self) -> dict[tuple[str, ...], Column]:
        """ "Half price" and "nearly full" go by proportion."""
        found = {}
        for difference in self.differences if len(self.differences) <= _MOST_RATIOS else ():
            if difference.scale is not Scale.DIFFERENCE:
                continue
            one, other = (self.fields[name] for name in difference.fields)
            if amount_of(one.keys[0]) >= 0 <= amount_of(other.keys[0]):
                rows = np.flatnonzero((difference.codes >= 0) & (other.signs[other.codes] > 0)).tolist()
                keys: dict[int, Key] = {
                    row: (
                        amount_of(one.keys[one.codes[row]]) / amount_of(other.keys[other.codes[row]]) * 1000
                    )
                    .to_integral_value(ROUND_HALF_UP)
                    .scaleb(-3)
                    for row in rows
                }
                text = f"round({one.text} / {other.text}, 3)"
                found[difference.fields] = coded(
                    text,
                    difference.fields,
                    Scale.RATIO,
                    self.size,
                    keys,
                    difference.proviso,
                    difference.sides,
                )
        return found

    @cached_property
    def samenesses(self) -> list[Column]:
        """Of each two fields of words that are sometimes equal: whether they are."""
        worded = {
            name: keys
            for name, values in list((self.topics | self.values).items())[:_MOST_CATEGORIES]
            if (keys := {row: value.key for row, value in values.items() if value.sort is Sort.TEXT})
        }
        found = []
        for one, other in combinations(worded, 2):
            first, second = worded[one], worded[other]
            if not set(first.values()).isdisjoint(second.values()):
                same: dict[int, Key] = {
                    row: key == second[row] for row, key in first.items() if row in second
                }
                found.append(
                    coded(f"{quote(one)} == {quote(other)}", (one, other), Scale.PRESENCE, self.size, same)
                )
        return [column for column in found if len(column.keys) > 1]

    def twins(self, name: str) -> list[str]:
        """The other fields that vary with one, and are equal to it in every row that has both."""
        own, found = self.values.get(name, {}), []
        for other, values in self.values.items() if own else ():
            pairs = ((value.key, own[row].key) for row, value in values.items() if row in own)
            if other != name and all(a == b for a, b in pairs):
                keys = [value.key for row, value in values.items() if row in own]
                found += [other] * (len(keys) >= _TWIN_ROWS and len(set(keys)) > 1)
        return found

    def difference(self, one: Column, other: Column) -> Column:
        """Of two columns of one scale."""
        rows = np.flatnonzero((one.codes >= 0) & (other.codes >= 0))
        first, second = ([*map(amount_of, column.keys)] for column in (one, other))
        pairs = zip(rows.tolist(), one.codes[rows].tolist(), other.codes[rows].tolist(), strict=True)
        keys: dict[int, Key] = {row: first[a] - second[b] for row, a, b in pairs}
        scale = Scale.DIFFERENCE if one.scale is Scale.AMOUNT else Scale.ORDER
        text = f"{one.text} - {other.text}"
        if one.scale is Scale.DATE:
            text = f"days({one.text}) - days({other.text})"
        provisos = [one.proviso, other.proviso]
        if one.scale is Scale.CLOCK and all(abs(amount_of(key)) < _HALF_A_DAY for key in keys.values()):
            # 23:58 may well come before 00:05.
            provisos.append(f"abs({text}) < {_HALF_A_DAY}")
        fields, sides = (*one.fields, *other.fields), (one.text, other.text)
        return coded(text, fields, scale, self.size, keys, conjunction(provisos), sides)


def _in_periods(column: Column, function: str, digits: int) -> Column:
    """Dates as the numbers of their months or their years."""
    parts = [[*map(int, str(key)[:digits].split("-"))] for key in column.keys]
    keys = [Decimal(12 * own[0] + own[1] if own[1:] else own[0]) for own in parts]
    return Column(f"{function}({column.text})", column.fields, Scale.ORDER, column.codes, keys)

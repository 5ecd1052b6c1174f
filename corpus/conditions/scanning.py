"""Tries every test on every column of a table, and keeps those that tell much about some rows."""

import math
from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from plansmith.corpus.compiled import kernel, subroutine
from plansmith.corpus.conditions.columns import Column, Flags, Rows, Scale
from plansmith.corpus.memo import BoundedDict

Shares = NDArray[np.float64]

SIGNS = {">": (1, 1), "<": (-1, -1), "==": (0, 0), ">=": (0, 1), "<=": (-1, 0), "!=": (1, -1)}
"""Each test against zero, with the least and the greatest sign that pass it. "!=" has them reversed."""
_SIGN_TESTS = tuple(SIGNS.values())
_SIGN_PRICES = tuple(math.log(tried) for tried in (2, 2, 3, 3, 3, 4))
_MUCH, _MUCH_IF_NEAR = 0.35, 0.15
"""The share of the uncertainty that a test removes."""
_NEVER, _GOOD_PART = 0.03, 0.1
_NOT_THE_SIGN = 2.0
"""What a range costs more where the sign might do."""
_FROM_AFAR = 0.05
_MOST_CUTS = 40
_REMEMBERED_BYTES = 16 << 20
_SLACK = 1e-3
"""More than any error of rounding in a bound."""

COLUMN, SIGN, START, END, INSIDE, OUTSIDE, GAIN, EVIDENCE = range(8)
"""A line of a test. SIGN is a place in `SIGNS`; or -1, for the keys whose ranks are from START to END."""
_SETS, _RANGES, _RANKS = range(3)


class _Layout(NamedTuple):
    """Each column has a cell for the rows that cannot tell, and then one for each key."""

    cells: NDArray[np.int32]
    """For each row, its cell in each column."""
    starts: Rows
    kinds: Rows
    signs: Rows
    """For each cell."""
    signed: Flags


class _Terms(NamedTuple):
    """What depends on the fields that are near, for each column."""

    near: Flags
    sized: Flags
    """Otherwise only its sign means something."""
    prices: Shares


class _Sample(NamedTuple):
    """The rows to be split, as one column is tried on them."""

    total: float
    happened: float
    whole: float
    """Their log-likelihood without any test."""
    least: float
    column: int
    near: bool
    price: float
    weight: float


class Scanned(NamedTuple):
    """Tests, in the order of their columns."""

    lines: Shares
    ranks: Rows
    """For each cell, its place in the order in which its column's keys were tried."""


class Scanner:
    """The columns of one table of this `kind`, packed for the kernel."""

    def __init__(self, columns: Sequence[Column], kind: str) -> None:
        self.columns = columns
        starts = np.cumsum([0, *[len(column.keys) + 1 for column in columns]])
        cells = np.zeros((len(columns[0].codes) if columns else 0, len(columns)), np.int32)
        signs = np.zeros(starts[-1], np.int64)
        for at, column in enumerate(columns):
            cells[:, at] = starts[at] + 1 + column.codes
            signs[starts[at] + 1 :][: len(column.signs)] = column.signs
        kinds = {Scale.CATEGORY: _SETS, Scale.PRESENCE: _SETS, Scale.RANK: _RANKS}
        self._layout = _Layout(
            cells,
            starts,
            np.array([kinds.get(column.scale, _RANGES) for column in columns], np.int64),
            signs,
            np.array([len(column.signs) > 0 for column in columns], np.bool_),
        )
        self._most_tests = sum(len(SIGNS) + (min(len(c.keys), _MOST_CUTS) + 1) ** 2 for c in columns)
        self._of_item = np.array([column.fields[0].startswith(kind) for column in columns], np.bool_)
        self._terms: dict[tuple[str, ...], _Terms] = {}
        self._totals = BoundedDict[bytes, Shares](_REMEMBERED_BYTES)
        """Some rows -> how many of them each cell has. Many words are tried on the same."""

    def _terms_of(self, near: tuple[str, ...]) -> _Terms:
        if near not in self._terms:
            columns = self.columns
            own = [all(name in near for name in column.fields) for column in columns]
            together = [len({name.rpartition(".")[0] for name in c.fields}) == 1 for c in columns]
            prices = [
                math.log(2 * len(near if close else columns))
                + 0.1 * (len(c.fields) - 1 + (c.scale is Scale.RANK))
                for c, close in zip(columns, own, strict=True)
            ]
            self._terms[near] = _Terms(np.array(own), np.array(own) | together, np.array(prices))
        return self._terms[near]

    def scan(
        self, rows: Rows, shares: Shares, independent: float, least: float, near: Collection[str]
    ) -> Scanned:
        """The telling tests with about `least` evidence or more. `independent` weighs a record's fields."""
        layout, happened = self._layout, float(shares.sum())
        lines, ranks = np.empty((self._most_tests, EVIDENCE + 1)), np.empty(len(layout.signs), np.int64)
        if not (self.columns and 0 < happened < len(rows)):
            return Scanned(lines[:0], ranks)
        rows, counts = np.ascontiguousarray(rows, np.int64), np.zeros((2, len(ranks)))
        _tally(layout.cells, rows, np.ascontiguousarray(shares, np.float64), counts[0])
        if (totals := self._totals.get(key := rows.tobytes())) is None:
            _tally(layout.cells, rows, np.ones(len(rows)), totals := np.zeros(len(ranks)))
            self._totals.keep(key, totals, totals.nbytes + len(key))
        counts[1] = totals
        weights = np.where(self._of_item, 1.0, independent)
        sums = float(len(rows)), happened, least - _SLACK
        count = _scan(
            layout,
            self._terms_of(tuple(near)),
            weights,
            counts,
            sums,
            np.empty_like(ranks),
            Scanned(lines, ranks),
        )
        return Scanned(lines[:count], ranks)

    def keys(self, found: Scanned, line: Shares) -> Flags:
        """For each key of a test's column, whether the test holds."""
        column, sign, starts = int(line[COLUMN]), int(line[SIGN]), self._layout.starts
        cells = slice(starts[column] + 1, starts[column + 1])
        if sign >= 0:
            return np.array([_passes(own, sign) for own in (0, 1, -1)])[self._layout.signs[cells]]
        return np.asarray((line[START] <= found.ranks[cells]) & (found.ranks[cells] < line[END]))


@kernel
def _tally(cells: NDArray[np.int32], rows: Rows, shares: Shares, counts: Shares) -> None:
    """For each cell, how often the thing happens in its rows."""
    for at in range(len(rows)):
        if shares[at]:
            for column in range(cells.shape[1]):
                counts[cells[rows[at], column]] += shares[at]


@subroutine
def _likelihood(hits: float, total: float) -> float:
    scale, misses = max(total, 1e-9), total - hits
    return hits * math.log(max(hits, 1e-9) / scale) + misses * math.log(max(misses, 1e-9) / scale)


@subroutine
def _passes(sign: int, test: int) -> bool:
    low, high = _SIGN_TESTS[test]
    return low <= sign <= high if low <= high else sign != 0


@kernel
def _scan(
    layout: _Layout,
    terms: _Terms,
    weights: Shares,
    counts: Shares,
    sums: tuple[float, float, float],
    seen: Rows,
    found: Scanned,
) -> int:
    """Fill `found`, and return the number of its lines. `seen` is room for the cells that have hits."""
    total, happened, least = sums
    whole, count = _likelihood(happened, total), 0
    for column in range(len(weights)):
        first, end = layout.starts[column] + 1, layout.starts[column + 1]
        size, present, best = 0, 0, _likelihood(counts[0, first - 1], counts[1, first - 1]) - whole
        for cell in range(first, end):
            present += counts[1, cell] > 0
            if counts[0, cell] > 0:
                best += _likelihood(counts[0, cell], counts[1, cell])
                seen[size] = cell
                size += 1
        # No test does better than one that tells every key from every other.
        if not size or weights[column] * best - terms.prices[column] < least:
            continue
        sample = _Sample(
            total, happened, whole, least, column, terms.near[column], terms.prices[column], weights[column]
        )
        if layout.signed[column]:
            count = _try_signs(sample, layout, counts, found.lines, count)
        if layout.kinds[column] == _SETS:
            count = _try_sets(sample, layout, counts, seen[:size], present, found, count)
        elif terms.sized[column]:
            count = _try_ranges(sample, layout, counts, seen[:size], present, found, count)
    return count


@subroutine
def _try_signs(sample: _Sample, layout: _Layout, counts: Shares, lines: Shares, count: int) -> int:
    for test in range(len(_SIGN_TESTS)):
        hits = totals = 0.0
        for cell in range(layout.starts[sample.column] + 1, layout.starts[sample.column + 1]):
            if _passes(layout.signs[cell], test):
                hits += counts[0, cell]
                totals += counts[1, cell]
        if _tells(sample, hits, totals, _SIGN_PRICES[test], True, lines[count]):
            lines[count, SIGN] = test
            count += 1
    return count


@subroutine
def _try_sets(
    sample: _Sample, layout: _Layout, counts: Shares, seen: Rows, present: int, found: Scanned, count: int
) -> int:
    """The categories with the highest shares: one, two, and so on."""
    for cell in range(layout.starts[sample.column], layout.starts[sample.column + 1]):
        found.ranks[cell] = len(seen)
    hits = totals = choices = 0.0
    for rank in range(len(seen)):
        best, highest = 0, -1.0
        for cell in seen:
            share = np.rint(counts[0, cell] / counts[1, cell] * 1e9)
            if found.ranks[cell] > rank and share > highest:
                best, highest = cell, share
        found.ranks[best] = rank
        hits += counts[0, best]
        totals += counts[1, best]
        choices += math.log((present - rank) / (rank + 1))
        # All of them would only say that the field is there.
        line = found.lines[count]
        if _tells(sample, hits, totals, choices + (rank + 1 == present), True, line):
            line[START], line[END] = 0, rank + 1
            count += 1
    return count


@subroutine
def _try_ranges(
    sample: _Sample, layout: _Layout, counts: Shares, seen: Rows, present: int, found: Scanned, count: int
) -> int:
    """From one value at which the thing happens to another, or on to either end. It uses up the counts."""
    before, last = layout.starts[sample.column], layout.starts[sample.column + 1] - 1
    cuts = min(len(seen), _MOST_CUTS)
    if cuts < len(seen):
        for cut in range(cuts):
            seen[cut] = seen[int(np.rint(cut * ((len(seen) - 1) / (cuts - 1))))]
    counts[0, before] = counts[1, before] = moment = 0.0
    for cell in range(before + 1, last + 1):
        found.ranks[cell] = cell
        moment += (cell - before - 1) * counts[0, cell]
        counts[0, cell] += counts[0, cell - 1]
        counts[1, cell] += counts[1, cell - 1]
    # Neighbouring cuts give nearly the same test, so they count for less than their number.
    bound = math.log(2) + 0.5 * math.log(present)
    extra = _NOT_THE_SIGN * (layout.signs[before + 1] < 0 < layout.signs[last])
    if layout.kinds[sample.column] == _RANKS:
        # Of two rankings that tell the same, the one that counts from the nearer end.
        extra += _FROM_AFAR * moment / counts[0, last] / (last - before)
    for low in range(-1, cuts):
        start = seen[low] - 1 if low >= 0 else before
        for high in range(max(low, 0), cuts + 1):
            end, line = seen[high] if high < cuts else last, found.lines[count]
            hits, totals = counts[0, end] - counts[0, start], counts[1, end] - counts[1, start]
            if _tells(sample, hits, totals, bound * ((low >= 0) + (high < cuts)) + extra, sample.near, line):
                line[START], line[END] = start + 1, end + 1
                count += 1
    return count


@subroutine
def _tells(
    sample: _Sample, hits: float, totals: float, price: float, may_exclude: bool, line: Shares
) -> bool:
    """Whether a test that holds in so many rows is of use. If so, its figures are in `line`.

    Among thousands of rows nearly every field tells something of every other. So a test must explain
    much, or else mark off a good part of the rows in which the thing never happens.
    """
    other_hits, others = sample.happened - hits, sample.total - totals
    inside, outside = hits / max(totals, 1.0), other_hits / max(others, 1.0)
    if inside <= outside or others <= 0:
        return False
    # Pearson's statistic is at least the gain, and needs no logarithms.
    variance = sample.happened * (sample.total - sample.happened) / sample.total
    most = (inside - outside) ** 2 * totals * others / variance
    if sample.weight * most - price - sample.price < sample.least:
        return False
    gain = _likelihood(hits, totals) + _likelihood(other_hits, others) - sample.whole
    much = gain >= -sample.whole * (_MUCH_IF_NEAR if sample.near else _MUCH)
    never = may_exclude and outside <= _NEVER * inside and others >= _GOOD_PART * sample.total
    line[COLUMN], line[SIGN], line[INSIDE], line[OUTSIDE] = sample.column, -1, inside, outside
    line[GAIN], line[EVIDENCE] = sample.weight * gain, sample.weight * gain - price - sample.price
    return (much or never) and bool(line[EVIDENCE] >= sample.least)

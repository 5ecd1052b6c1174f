"""The single test that best tells the rows where something happens from those where it does not.

A test's gain is its log-likelihood ratio. Its price is the logarithm of the number of tests like it that
were tried. So a test whose `evidence`, their difference, is 0 is about what chance would give.
"""

import math
from collections.abc import Callable, Collection, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from plansmith.corpus.conditions.columns import Column, Flags, Rows, Scale, Table

Shares = NDArray[np.float64]
Accept = Callable[[Shares, Shares], Flags]
"""Whether tests are of use, given how often the thing happens where each holds and where it does not."""

FIRM = 2.0
"""The evidence from which a test counts as an explanation."""
_EXCLUSIVE = 0.2
_MUCH, _MUCH_IF_NEAR = 0.35, 0.15
"""The share of the uncertainty that a test removes."""
_NEVER, _GOOD_PART = 0.03, 0.1
_NOT_THE_SIGN = 2.0
"""What a range costs more where the sign might do."""
_FROM_AFAR = 0.05
_AS_GOOD = 3.0
"""A test whose gain falls short of the best one's by less than this may as well be the true one."""
_MOST_RIVALS = 4
_MOST_CUTS = 40
_SIGNS = {">": (1,), "<": (-1,), "==": (0,), ">=": (0, 1), "<=": (-1, 0), "!=": (-1, 1)}


def excludes(inside: Shares, outside: Shares) -> Flags:
    """Accepts a test if the thing is practically absent where it fails. Writers do slip."""
    return outside <= _EXCLUSIVE * inside


class Split(NamedTuple):
    """A test on one column."""

    column: Column
    codes: Flags
    """For each key of the column, whether the test holds."""
    sign: str
    """The operator of a test against zero; nothing for a range or a set."""
    evidence: float
    gain: float

    @property
    def is_range(self) -> bool:
        """Whether its ends were fitted to the rows."""
        return not self.sign and self.column.scale not in (Scale.CATEGORY, Scale.PRESENCE)

    def holds(self, rows: Rows) -> Flags:
        """Whether it holds in each of these rows."""
        return np.append(self.codes, False)[self.column.codes[rows]]

    def text(self, seen: Rows, closed: bool) -> str:
        """The test as an expression. A range ends at the outermost of the rows `seen`, where it ends at all.

        A `closed` one ends on both sides.
        """
        column = self.column
        if self.sign:
            return column.signed(self.sign)
        if column.scale in (Scale.CATEGORY, Scale.PRESENCE):
            return column.equals(np.flatnonzero(self.codes).tolist())
        codes, closed = column.codes[seen[self.holds(seen)]], closed and column.scale is not Scale.RANK
        low = int(codes.min()) if closed or not self.codes[0] else None
        return column.between(low, int(codes.max()) if closed or not self.codes[-1] else None)


def _likelihood(hits: Shares, total: Shares) -> Shares:
    def part(count: Shares) -> Shares:
        return np.asarray(count * np.log(np.maximum(count, 1e-9) / np.maximum(total, 1e-9)))

    return part(hits) + part(total - hits)


class _Candidates(NamedTuple):
    hits: Shares
    totals: Shares
    prices: Shares
    codes: Callable[[int], Flags]
    signs: tuple[str, ...] = ()
    is_range: bool = False


def _sets(hits: Shares, totals: Shares) -> _Candidates:
    """The categories with the highest shares: one, two, and so on."""
    seen = np.flatnonzero(hits > 0)
    order, size = (
        seen[np.argsort(-np.round(hits[seen] / totals[seen], 9), kind="stable")],
        int((totals > 0).sum()),
    )
    # All of them would only say that the field is there.
    prices = [math.log(math.comb(size, count)) + (count == size) for count in range(1, len(order) + 1)]
    return _Candidates(
        hits[order].cumsum(),
        totals[order].cumsum(),
        np.array(prices),
        lambda at: np.isin(np.arange(len(hits)), order[: at + 1]),
    )


def _ranges(hits: Shares, totals: Shares) -> _Candidates:
    """From one value at which the thing happens to another, or on to either end."""
    seen = np.flatnonzero(hits > 0)
    seen = seen[np.unique(np.linspace(0, len(seen) - 1, min(len(seen), _MOST_CUTS)).round().astype(np.int64))]
    starts, ends = np.r_[0, seen], np.r_[seen + 1, len(hits)]
    first, last = np.nonzero(starts[:, None] < ends[None])
    sums = [np.r_[0, counts.cumsum()] for counts in (hits, totals)]
    # Neighbouring cuts give nearly the same test, so they count for less than their number.
    bound = math.log(2) + 0.5 * math.log((totals > 0).sum())
    prices = bound * ((first > 0).astype(np.float64) + (last < len(seen)))

    def codes(at: int) -> Flags:
        return np.isin(np.arange(len(hits)), np.arange(starts[first[at]], ends[last[at]]))

    inside = [running[ends[last]] - running[starts[first]] for running in sums]
    return _Candidates(inside[0], inside[1], prices, codes, is_range=True)


def _candidates(column: Column, hits: Shares, totals: Shares, sized: bool) -> Iterator[_Candidates]:
    """Unless a column is `sized`, only its sign means something."""
    if len(column.signs):
        members = np.array([np.isin(column.signs, signs) for signs in _SIGNS.values()])
        prices = np.log([2.0, 2.0, 3.0, 3.0, 3.0, 4.0])
        yield _Candidates(members @ hits, members @ totals, prices, members.__getitem__, tuple(_SIGNS))
    if column.scale in (Scale.CATEGORY, Scale.PRESENCE):
        yield _sets(hits, totals)
    elif sized:
        ranges = _ranges(hits, totals)
        if column.scale is Scale.RANK:
            # Of two rankings that tell the same, the one that counts from the nearer end.
            nearness = np.average(np.arange(len(hits)), weights=hits) / len(hits)
            ranges = ranges._replace(prices=ranges.prices + _FROM_AFAR * nearness)
        crosses_zero = len(column.signs) and column.signs[0] < 0 < column.signs[-1]
        yield ranges._replace(prices=ranges.prices + _NOT_THE_SIGN * bool(crosses_zero))


class _Sample(NamedTuple):
    """The rows to be split."""

    total: float
    happened: float
    whole: float
    """Their log-likelihood without any test."""

    def gains(self, found: _Candidates, accept: Accept, near: bool) -> Shares:
        """Minus infinity for a test that is of no use.

        Among thousands of rows nearly every field tells something of every other. So a test must explain
        much, or else mark off a good part of the rows in which the thing never happens.
        """
        hits, totals = self.happened - found.hits, self.total - found.totals
        gains = _likelihood(found.hits, found.totals) + _likelihood(hits, totals) - self.whole
        inside, outside = found.hits / np.maximum(found.totals, 1), hits / np.maximum(totals, 1)
        telling = gains >= -self.whole * (_MUCH_IF_NEAR if near else _MUCH)
        if near or not found.is_range:
            telling |= (outside <= _NEVER * inside) & (totals >= _GOOD_PART * self.total)
        return np.where(telling & (inside > outside) & (totals > 0) & accept(inside, outside), gains, -np.inf)


def best_split(
    table: Table, rows: Rows, shares: Shares, accept: Accept, least: float, near: Collection[str] = ()
) -> Split | None:
    """The acceptable test with most evidence, if that is at least `least`.

    `shares` says how often the thing happens in each of `rows`. Tests on the fields `near` are few and
    likely, so they pay less.
    """
    return _best_on(table.columns, table, rows, shares, accept, least, near)


def rival_splits(
    best: Split, table: Table, rows: Rows, shares: Shares, accept: Accept, near: Collection[str] = ()
) -> list[Split]:
    """Tests on other fields that fit the rows as well as the best one, and hold wherever it is borne out.

    The corpus cannot tell which of them is the cause, so it is silent about a record where they disagree.
    """
    borne_out = rows[best.holds(rows) & (shares > 0)]
    least = max(best.evidence - _AS_GOOD - 2 * math.log(2 * len(table.columns)), _AS_GOOD - best.gain)
    rivals = [
        split
        for column in table.columns
        if not set(best.column.fields) <= set(column.fields) and column.codes[borne_out].min() >= 0
        if (split := _best_on([column], table, rows, shares, accept, least, near))
        if split.gain >= best.gain - _AS_GOOD and split.holds(borne_out).all()
    ]
    kept: list[Split] = []
    for split in sorted(rivals, key=lambda split: (len(split.column.fields), -split.evidence)):
        # What is computed from a field that is already tested adds no other cause.
        if not any(set(one.column.fields) <= set(split.column.fields) for one in kept):
            kept.append(split)
    return kept[:_MOST_RIVALS]


def _best_on(
    columns: Sequence[Column],
    table: Table,
    rows: Rows,
    shares: Shares,
    accept: Accept,
    least: float,
    near: Collection[str],
) -> Split | None:
    total, happened = len(rows), float(shares.sum())
    if not 0 < happened < total:
        return None
    sample = _Sample(total, happened, _likelihood(np.array([happened]), np.array([total]))[0])
    # The items of one record all see the same in its fields, which is no new evidence each time.
    independent = len(np.unique(table.records[rows])) / total if table.kind else 1.0
    best = None
    for column in columns:
        own = all(name in near for name in column.fields)
        price = math.log(2 * len(near) if own else 2 * len(table.columns))
        price += 0.1 * (len(column.fields) - 1 + (column.scale is Scale.RANK))
        weight = 1.0 if column.fields[0].startswith(table.kind) else independent
        if -weight * sample.whole - price < least:
            continue
        codes = column.codes[rows] + 1
        hits = np.bincount(codes, shares, len(column.keys) + 1).astype(np.float64)
        totals = np.bincount(codes, minlength=len(column.keys) + 1).astype(np.float64)
        if not hits[1:].any() or weight * (_likelihood(hits, totals).sum() - sample.whole) - price < least:
            continue
        apart = len({name.rpartition(".")[0] for name in column.fields}) > 1
        for found in _candidates(column, hits[1:], totals[1:], sized=own or not apart):
            # Rounded, so that no choice hangs on the last bit of a logarithm.
            gains = weight * sample.gains(found, accept, own)
            evidence = np.round(gains - found.prices - price, 6)
            at = int(evidence.argmax())
            if evidence[at] > least or (best is None and evidence[at] == least):
                least = float(evidence[at])
                best = Split(
                    column,
                    found.codes(at),
                    found.signs[at] if found.signs else "",
                    least,
                    round(float(gains[at]), 6),
                )
    return best

"""The tests that a search may try on a table, and how well each tells where writers do something."""

from collections.abc import Callable, Collection, Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from plansmith.corpus.conditions.columns import Column, Flags, Rows, Scale
from plansmith.corpus.conditions.search import Shares
from plansmith.corpus.conditions.table import Table
from plansmith.corpus.expressions.syntax import literal
from plansmith.corpus.tagger.chance import log_likelihoods
from plansmith.planner.choices import Test

_BINS = 64
_THRESHOLDS = 24
_FEWEST_ROWS = 8
_EVIDENCE = 5.0
"""The log-likelihood ratio from which a column is worth trying."""
_COLUMNS = 6
_AT_LEAST, _BELOW, _IS, _IS_NOT = range(4)

Accept = Callable[[Shares, Shares], Flags]
"""Whether tests may be tried, given how often the thing happens where each holds and where it does not."""


class Aimed(NamedTuple):
    """A test, with its evidence as a share of the best test's."""

    test: Test
    aim: float


def _is_plain(column: Column) -> bool:
    """Whether a reader would see the sense in a threshold on it."""
    if column.scale is Scale.DIFFERENCE:
        return len({name.rpartition(".")[0] for name in column.fields}) == 1
    return column.scale in (Scale.CATEGORY, Scale.PRESENCE, Scale.AMOUNT, Scale.RANK)


def _firsts(column: Column) -> Rows:
    """The first code of each bin."""
    if column.scale in (Scale.CATEGORY, Scale.PRESENCE) or len(column.keys) <= _THRESHOLDS:
        return np.arange(min(len(column.keys), _BINS))
    known = np.sort(column.codes[column.codes >= 0])
    return np.unique(known[np.arange(_THRESHOLDS) * len(known) // _THRESHOLDS])


class Thresholds:
    """A table with a few bins for each column's values."""

    def __init__(self, table: Table) -> None:
        self._columns = list(filter(_is_plain, table.columns))
        self._firsts = list(map(_firsts, self._columns))
        self.bins: list[NDArray[np.int8]] = [
            (np.searchsorted(firsts, column.codes, "right") - 1).astype(np.int8)
            for column, firsts in zip(self._columns, self._firsts, strict=True)
        ]
        self._size = table.size
        self._width = 1 + min(_BINS, 1 + max(map(len, self._firsts), default=0))
        """A column's cells: one for the rows that cannot tell, its bins, and one beyond them."""
        self._cells = np.array(self.bins, np.int16).reshape(-1, table.size).T + 1
        self._cells = np.ascontiguousarray(
            self._cells + self._width * np.arange(len(self._columns)), np.int16
        )
        self._unordered = np.array([c.scale in (Scale.CATEGORY, Scale.PRESENCE) for c in self._columns], bool)
        self._counted = b"", np.empty(0)
        """The rows that were last asked about, and their sides. Rival wordings mostly fit the same."""

    def holds(self, test: Test, rows: Rows) -> Flags:
        """Whether a test holds in each of these rows."""
        bins = self.bins[test.column][rows]
        return np.asarray((bins >= 0) & (((test.low <= bins) & (bins <= test.high)) != test.negated))

    def add(self, text: str, rows: Rows, holds: Flags) -> Test:
        """A test that is on no one column, from its results."""
        self.bins.append(np.zeros(self._size, np.int8))
        self.bins[-1][rows] = holds
        return Test(text, len(self.bins) - 1, 1, 1)

    def aimed(self, rows: Rows, shares: Shares, accept: Accept, named: Collection[str] = ()) -> list[Aimed]:
        """The tests on the columns that best tell the `shares` of these rows, and on the fields `named`."""
        if len(rows) < 2 * _FEWEST_ROWS or not self._columns:
            return []
        if self._counted[0] != rows.tobytes():
            self._counted = rows.tobytes(), self._sides(rows)
        hits, totals = self._sides(rows[shares > 0], shares[shares > 0]), self._counted[1]
        others, rest = shares.sum() - hits, len(rows) - totals
        whole = log_likelihoods(np.array([shares.sum()]), np.array([len(rows)], np.float64))
        inside, outside = hits / np.maximum(totals, 1), others / np.maximum(rest, 1)
        usable = (np.minimum(totals, rest) >= _FEWEST_ROWS) & (inside > outside) & accept(inside, outside)
        apart = log_likelihoods(hits[usable], totals[usable]) + log_likelihoods(others[usable], rest[usable])
        gains = np.zeros_like(hits)
        # Rounded, so that no choice hangs on the last bit of a logarithm.
        gains[usable] = np.round(apart - whole, 6)
        best = gains.max(axis=(1, 2))
        chosen = {at for at in np.argsort(-best, kind="stable")[:_COLUMNS].tolist() if best[at] >= _EVIDENCE}
        if named:
            chosen |= {at for at, column in enumerate(self._columns) if set(column.fields) <= set(named)}
        return [one for at in sorted(chosen) for one in self._tests(at, gains[at] / max(best.max(), 1))]

    def _sides(self, rows: Rows, weights: Shares | None = None) -> Shares:
        """By column and bin, the rows from that bin on and before it, or in it and in others."""
        shape = len(self._columns), self._width
        spread = None if weights is None else np.repeat(weights, shape[0])
        own = np.bincount(self._cells[rows].ravel(), spread, shape[0] * shape[1]).reshape(shape)[:, 1:]
        known, below, unordered = (
            own.sum(axis=1, keepdims=True),
            own.cumsum(axis=1) - own,
            self._unordered[:, None],
        )
        sides = np.where(unordered, own, known - below), np.where(unordered, known - own, below)
        return np.stack(sides, axis=1, dtype=np.float64)

    def _tests(self, at: int, aims: Shares) -> Iterator[Aimed]:
        column, firsts = self._columns[at], self._firsts[at].tolist()
        for way, place in np.argwhere(aims[:, : len(firsts)] > 0).tolist():
            side = way + _IS * bool(self._unordered[at])
            if side == _AT_LEAST and place:
                test = Test(column.between(firsts[place], None), at, place, _BINS)
            elif side == _BELOW:
                test = Test(column.between(None, firsts[place] - 1), at, 0, place - 1)
            elif side == _IS:
                test = Test(column.equals([place]), at, place, place)
            elif side == _IS_NOT and column.scale is Scale.CATEGORY:
                test = Test(f"{column.text} != {literal(column.keys[place])}", at, place, place, True)
            else:
                continue
            yield Aimed(test, float(aims[way, place]))

"""The single test that best tells the rows where something happens from those where it does not.

A test's gain is its log-likelihood ratio. Its price is the logarithm of the number of tests like it that
were tried. So a test whose `evidence`, their difference, is 0 is about what chance would give.
"""

import math
from collections.abc import Callable, Collection
from typing import NamedTuple

import numpy as np

from plansmith.corpus.conditions.columns import Column, Flags, Rows, Scale
from plansmith.corpus.conditions.scanning import (
    COLUMN,
    EVIDENCE,
    GAIN,
    INSIDE,
    OUTSIDE,
    SIGN,
    SIGNS,
    Scanned,
    Scanner,
    Shares,
)
from plansmith.corpus.conditions.table import Table

__all__ = ["FIRM", "Shares", "Split", "best_split", "excludes", "rival_splits"]

Accept = Callable[[Shares, Shares], Flags]
"""Whether tests are of use, given how often the thing happens where each holds and where it does not."""

FIRM = 2.0
"""The evidence from which a test counts as an explanation."""
_EXCLUSIVE = 0.2
_AS_GOOD = 3.0
"""A test whose gain falls short of the best one's by less than this may as well be the true one."""
_MOST_RIVALS = 4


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

    @property
    def is_set(self) -> bool:
        """Whether it holds for several categories."""
        return self.column.scale is Scale.CATEGORY and int(self.codes.sum()) > 1

    def doubt(self, seen: Rows) -> str:
        """The test as a rival's. A category that the corpus never had is no reason to doubt the best test."""
        if not self.is_set or self.codes.all():
            return self.text(seen, closed=True)
        return f"not ({self.column.equals(np.flatnonzero(~self.codes).tolist())})"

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


def best_split(
    table: Table, rows: Rows, shares: Shares, accept: Accept, least: float, near: Collection[str] = ()
) -> Split | None:
    """The acceptable test with most evidence, if that is at least `least`.

    `shares` says how often the thing happens in each of `rows`. Tests on the fields `near` are few and
    likely, so they pay less.
    """
    found = _acceptable(table, rows, shares, accept, least, near)
    return _split(table, found, found.lines) if len(found.lines) else None


def rival_splits(
    best: Split, table: Table, rows: Rows, shares: Shares, accept: Accept, near: Collection[str] = ()
) -> list[Split]:
    """Tests on other fields that fit the rows as well as the best one, and hold wherever it is borne out.

    The corpus cannot tell which of them is the cause, so it is silent about a record where they disagree.
    """
    borne_out = rows[best.holds(rows) & (shares > 0)]
    least = max(best.evidence - _AS_GOOD - 2 * math.log(2 * len(table.columns)), _AS_GOOD - best.gain)
    found = _acceptable(table, rows, shares, accept, least, near)
    columns = found.lines[:, COLUMN]
    hopeful = np.unique(columns[found.lines[:, GAIN] >= best.gain - _AS_GOOD - 1]).astype(np.int64)
    rivals = [
        split
        for at in hopeful.tolist()
        if not set(best.column.fields) <= set(table.columns[at].fields)
        if (split := _split(table, found, found.lines[columns == at])).gain >= best.gain - _AS_GOOD
        if split.holds(borne_out).all() and not _refines(split, best, rows)
    ]
    kept: list[Split] = []
    for split in sorted(rivals, key=lambda split: (len(split.column.fields), -split.evidence)):
        # What is computed from a field that is already tested adds no other cause.
        if not any(set(one.column.fields) <= set(split.column.fields) for one in kept):
            kept.append(split)
    return kept[:_MOST_RIVALS]


def _refines(rival: Split, best: Split, rows: Rows) -> bool:
    """Whether some categories are only finer names for the best test's, as Monday and Tuesday for "day"."""
    if not (rival.is_set and best.column.scale is Scale.CATEGORY):
        return False
    fine, coarse = rival.column.codes[rows].tolist(), best.column.codes[rows].tolist()
    return len(set(zip(fine, coarse, strict=True))) == len(set(fine)) > len(set(coarse))


def _scanner(table: Table) -> Scanner:
    if table.scanner is None:
        table.scanner = Scanner(table.columns, table.kind)
    return table.scanner


def _acceptable(
    table: Table, rows: Rows, shares: Shares, accept: Accept, least: float, near: Collection[str]
) -> Scanned:
    # The items of one record all see the same in its fields, which is no new evidence each time.
    independent = len(np.unique(table.records[rows])) / max(len(rows), 1) if table.kind else 1.0
    lines, ranks = _scanner(table).scan(rows, shares, independent, least, near)
    if len(lines):
        # Rounded, so that no choice hangs on the last bit of a logarithm.
        lines[:, EVIDENCE] = lines[:, EVIDENCE].round(6)
        lines = lines[(lines[:, EVIDENCE] >= least) & accept(lines[:, INSIDE], lines[:, OUTSIDE])]
    return Scanned(lines, ranks)


def _split(table: Table, found: Scanned, lines: Shares) -> Split:
    """The first of some tests that has most evidence."""
    line = lines[lines[:, EVIDENCE].argmax()]
    column, sign = table.columns[int(line[COLUMN])], [*SIGNS, ""][int(line[SIGN])]
    return Split(
        column, _scanner(table).keys(found, line), sign, float(line[EVIDENCE]), round(float(line[GAIN]), 6)
    )

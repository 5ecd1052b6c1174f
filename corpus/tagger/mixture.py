"""Which source each span of a corpus comes from: one model with a null source, fitted by EM.

After Liang, Jordan and Klein 2009, *Learning Semantic Correspondences with Less Supervision*. The words on
either side of a span predict its source, and the source predicts the span. A record's own counts are left
out of what is predicted for it, so a coincidence cannot vouch for itself.
"""

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from plansmith.corpus.compiled import kernel
from plansmith.corpus.numbering import Indices, Numbering, distinct

Reals = NDArray[np.float64]
Context = tuple[tuple[str, ...], tuple[str, ...]]
"""The words before a span and those after it, each from the nearest outwards."""

REACH = 4
"""How many words on either side a context holds."""
_ROUNDS = 12
_BACKOFF = 2.0
"""How many spans a context must have had to count as much as the next shorter one."""


class Proposals(NamedTuple):
    """That a span may come from a source, for many spans and sources, in the order of the spans."""

    spans: Indices
    sources: Indices
    ratios: Reals
    """How much likelier the span is with this record's value than with another record's."""
    priors: Reals
    """The source's odds against the null source, before anything is counted."""
    hints: tuple[Reals, Reals]
    """What multiplies those odds because the words before, or after, name the source."""


class _Level(NamedTuple):
    """Proposals grouped by their source and by a part of their context."""

    cells: NDArray[np.int32]
    """One for each proposal."""
    size: int
    """How many cells there are."""
    others: Indices
    """For each span, the spans of other records that have that part."""


class _Bounds(NamedTuple):
    """The first proposal of each span and the first span of each record; then the ends."""

    spans: Indices
    records: Indices


class Mixture:
    """The spans of a corpus, each with its place in `contexts` and its record. They go by their records."""

    def __init__(self, contexts: Sequence[Context], which: Indices, records: Indices) -> None:
        self._records = np.r_[np.flatnonzero(np.diff(records, prepend=-1)), len(records)]
        blank, sides = (None,) * REACH, []
        for side in (0, 1):
            words = Numbering[str | None]().of(
                chain.from_iterable([(c[side] + blank)[:REACH] for c in contexts])
            )
            parts = [np.zeros(len(contexts), np.intp)]
            for column in words.reshape(-1, REACH).T:
                parts.append(_first_alike(parts[-1], column))
            sides.append(parts)
        before, after = sides
        parts = [before[0], _first_alike(before[2], after[2]), *before[1:], *after[1:]]
        self._groups = [part[which] for part in parts]
        self._others = []
        for groups in self._groups:
            _, within = distinct(records, groups)
            self._others.append(np.bincount(groups)[groups] - np.bincount(within)[within])

    def odds(self, proposals: Proposals) -> Reals:
        """For each proposal, the odds of its source against the null source, given its context alone."""
        if not len(proposals.spans):
            return np.zeros(0)
        # Each span's null source is one more proposal, after its others.
        ends = np.searchsorted(proposals.spans, np.arange(self._records[-1]), "right")
        ratios, priors, *hints = (
            np.insert(column, ends, 1) for column in (proposals.ratios, proposals.priors, *proposals.hints)
        )
        sources, nulls = np.insert(proposals.sources + 1, ends, 0), ends + np.arange(len(ends))
        bounds = _Bounds(np.r_[0, nulls + 1], self._records)
        anywhere, between, *levels = (
            _Level(*_cells(groups, np.argsort(groups, kind="stable"), bounds.spans, sources), others)
            for groups, others in zip(self._groups, self._others, strict=True)
        )
        odds: Reals = priors * hints[0] * hints[1]
        shares, base, estimate = np.empty((3, len(odds)))
        room = np.zeros((max(level.size for level in (between, *levels)), 2))
        for turn in range(_ROUNDS):
            # Short contexts come first, so that what is clear elsewhere decides where two values are equal.
            depth = 1 if turn < _ROUNDS // 2 else REACH
            _scale(np.multiply(odds, ratios, out=shares), bounds.spans, False)
            base[:] = priors
            _refine(base, 1.0, shares, anywhere, bounds, room)
            np.reciprocal(base, out=odds)
            for side, hint in zip((levels[:REACH], levels[REACH:]), hints, strict=True):
                np.multiply(base, hint, out=estimate)
                for level in side[:depth]:
                    _refine(estimate, _BACKOFF, shares, level, bounds, room)
                odds *= estimate
            if depth > 1:
                # The two sides often tell the same twice, so what was seen between both has the last word.
                _scale(odds, bounds.spans, False)
                _refine(odds, _BACKOFF, shares, between, bounds, room)
            _scale(odds, bounds.spans, True)
        odds = np.minimum(np.delete(odds, nulls), np.finfo(np.float32).max)
        return odds.astype(np.float32).astype(np.float64)


def _first_alike(*columns: Indices) -> Indices:
    """For each row, the first that is equal to it. Such numbers keep the cells of rare contexts in order."""
    firsts, which = distinct(*columns)
    return firsts[which]


@kernel
def _cells(
    groups: Indices, order: Indices, starts: Indices, sources: Indices
) -> tuple[NDArray[np.int32], int]:
    """A number for each source in each group of spans, and how many they are. `order` sorts the groups."""
    cells, most = np.empty(len(sources), np.int32), 0
    for source in sources:
        most = max(most, source)
    latest = np.zeros(most + 1, np.int64)
    count = first = 0
    for at in range(len(order)):
        span = order[at]
        if at and groups[span] != groups[order[at - 1]]:
            first = count
        for proposal in range(starts[span], starts[span + 1]):
            if latest[sources[proposal]] <= first:
                count += 1
                latest[sources[proposal]] = count
            cells[proposal] = latest[sources[proposal]] - 1
    return cells, count


@kernel
def _scale(values: Reals, starts: Indices, by_last: bool) -> None:
    """Divide the values of each span by their sum, or by the last of them."""
    for span in range(len(starts) - 1):
        own, total = values[starts[span] : starts[span + 1]], 0.0
        for value in own:
            total = value if by_last else total + value
        for at in range(len(own)):
            own[at] /= total


@kernel
def _refine(
    estimate: Reals, weight: float, shares: Reals, level: _Level, bounds: _Bounds, sums: Reals
) -> None:
    """Mix each estimate, which counts for `weight` spans, with the shares of its cell in other records.

    `sums` is zeros before and after: for each cell, room for its shares in the corpus and in one record.
    """
    cells, starts = level.cells.view(np.uint32), bounds.spans.view(np.uint64)
    for at in range(len(cells)):
        sums[cells[at], 0] += shares[at]
    for record in range(len(bounds.records) - 1):
        first, end = bounds.records[record], bounds.records[record + 1]
        for at in range(starts[first], starts[end]):
            sums[cells[at], 1] += shares[at]
        for span in range(first, end):
            total = level.others[span] + weight
            for at in range(starts[span], starts[span + 1]):
                seen = max(sums[cells[at], 0] - sums[cells[at], 1], 0.0)
                estimate[at] = (estimate[at] * weight + seen) / total
        for at in range(starts[first], starts[end]):
            sums[cells[at], 1] = 0
    for cell in range(level.size):
        sums[cell, 0] = 0

"""Which source each span of a corpus comes from: one model with a null source, fitted by EM.

After Liang, Jordan and Klein 2009, *Learning Semantic Correspondences with Less Supervision*. The words on
either side of a span predict its source, and the source predicts the span. A record's own counts are left
out of what is predicted for it, so a coincidence cannot vouch for itself.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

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
    """That a span may come from a source, for many spans and sources."""

    spans: Indices
    sources: Indices
    ratios: Reals
    """How much likelier the span is with this record's value than with another record's."""
    priors: Reals
    """The source's odds against the null source, before anything is counted."""
    hints: tuple[Reals, Reals]
    """What multiplies those odds because the words before, or after, name the source."""


class _Cells(NamedTuple):
    """Proposals grouped by their source and by a part of their context."""

    others: NDArray[np.int32]
    """For each proposal, the spans of other records that have that part."""
    everywhere: Indices
    own: Indices
    """Its cell in the corpus, and in its record."""

    def seen(self, shares: Reals) -> Reals:
        """For each proposal, how many of those spans come from its source."""
        seen = np.bincount(self.everywhere, shares).take(self.everywhere)
        seen -= np.bincount(self.own, shares).take(self.own)
        return np.asarray(np.maximum(seen, 0, out=seen), np.float64)


class Mixture:
    """The spans of a corpus, each with its place in `contexts` and its record."""

    def __init__(self, contexts: Sequence[Context], which: Indices, records: Indices) -> None:
        self._records = records
        lengths = range(1, REACH + 1)
        parts = [(0, 0), (2, 2), *[(length, 0) for length in lengths], *[(0, length) for length in lengths]]
        self._groups = [
            Numbering[Context]().of((c[0][:before], c[1][:after]) for c in contexts)[which]
            for before, after in parts
        ]

    def _cells(self, spans: Indices, sources: Indices) -> list[_Cells]:
        found = []
        _, alone = distinct(spans, sources)
        size = len(spans)
        for groups in self._groups:
            _, within = distinct(self._records, groups)
            together = np.bincount(within)[within]
            # Few spans share a long context with another of their record, so few cells have to be merged.
            own, shared = alone.copy(), np.flatnonzero(together[spans] > 1)
            own[shared] = size + distinct(within[spans[shared]], sources[shared])[1]
            others = (np.bincount(groups)[groups] - together).astype(np.int32)
            found.append(_Cells(others[spans], distinct(groups[spans], sources)[1], own))
        return found

    def odds(self, proposals: Proposals) -> Reals:
        """For each proposal, the odds of its source against the null source, given its context alone."""
        if not len(proposals.spans):
            return np.zeros(0)
        count = len(self._records)
        # Each span's null source is one more proposal, after the others.
        spans = np.r_[proposals.spans, np.arange(count)]
        ratios, priors, *hints = (
            np.r_[column, np.ones(count)] for column in (proposals.ratios, proposals.priors, *proposals.hints)
        )
        anywhere, between, *levels = self._cells(
            spans, np.r_[proposals.sources + 1, np.zeros(count, np.intp)]
        )
        odds: Reals = priors * hints[0] * hints[1]
        for turn in range(_ROUNDS):
            # Short contexts come first, so that what is clear elsewhere decides where two values are equal.
            depth = 1 if turn < _ROUNDS // 2 else REACH
            shares = odds * ratios
            shares /= np.bincount(spans, shares).take(spans)
            base = (anywhere.seen(shares) + priors) / (anywhere.others + 1)
            odds = 1 / base
            for side, hint in zip((levels[:REACH], levels[REACH:]), hints, strict=True):
                estimate = base * hint
                for level in side[:depth]:
                    estimate *= _BACKOFF
                    estimate += level.seen(shares)
                    estimate /= level.others + _BACKOFF
                odds *= estimate
            if depth > 1:
                # The two sides often tell the same twice, so what was seen between both has the last word.
                odds = between.seen(shares) + _BACKOFF * odds / np.bincount(spans, odds).take(spans)
            odds /= odds[-count:].take(spans)
        return np.minimum(odds[:-count], np.finfo(np.float32).max).astype(np.float32).astype(np.float64)

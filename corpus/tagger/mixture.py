"""Which source each span of a corpus comes from: one model with a null source, fitted by EM.

After Liang, Jordan and Klein 2009, *Learning Semantic Correspondences with Less Supervision*. The words on
either side of a span predict its source, and the source predicts the span. A record's own counts are left
out of what is predicted for it, so a coincidence cannot vouch for itself.
"""

from collections.abc import Hashable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Reals = NDArray[np.float64]
Indices = NDArray[np.intp]
Context = tuple[tuple[str, ...], tuple[str, ...]]
"""The words before a span and those after it, each from the nearest outwards."""

REACH = 4
"""How many words on either side a context holds."""
_ROUNDS = 12
_BACKOFF = 2.0
"""How many spans a context must have had to count as much as the next shorter one."""


class Proposal(NamedTuple):
    """A span may come from a source."""

    span: int
    source: Hashable
    ratio: float
    """How much likelier the span is with this record's value than with another record's."""
    prior: float
    """The source's odds against the null source, before anything is counted."""
    hints: tuple[float, float] = (1.0, 1.0)
    """What multiplies those odds because the words before, or after, name the source."""


def _numbered(keys: Sequence[Hashable]) -> Indices:
    numbers: dict[Hashable, int] = {}
    return np.array([numbers.setdefault(key, len(numbers)) for key in keys], dtype=np.intp)


class _Cells:
    """Proposals grouped by their source and by a part of their context."""

    def __init__(self, groups: Indices, records: Indices, spans: Indices, sources: Indices) -> None:
        within = _dense(groups * len(groups) + records)
        self.others = (np.bincount(groups)[groups] - np.bincount(within)[within])[spans]
        """For each proposal, the spans of other records that have that part."""
        self._all, self._own = (_dense(keys[spans] * len(spans) + sources) for keys in (groups, within))

    def seen(self, shares: Reals) -> Reals:
        """For each proposal, how many of those spans come from its source."""
        everywhere, own = (np.bincount(cells, shares)[cells] for cells in (self._all, self._own))
        return np.asarray(np.maximum(everywhere - own, 0))


def _dense(keys: Indices) -> Indices:
    return np.unique(keys, return_inverse=True)[1]


def context_odds(
    contexts: Sequence[Context], records: Sequence[int], proposals: Sequence[Proposal]
) -> list[float]:
    """For each proposal, the odds of its source against the null source, given its context alone."""
    if not proposals:
        return []
    count = len(contexts)
    # Each span's null source is one more proposal, after the others.
    spans = np.array([*[p.span for p in proposals], *range(count)], dtype=np.intp)
    sources = _numbered([*[p.source for p in proposals], *[None] * count])
    ratios, priors, *hints = np.array(
        [*[(p.ratio, p.prior, *p.hints) for p in proposals], *[(1.0,) * 4] * count]
    ).T
    owners = _numbered(records)

    def cells(before: int, after: int) -> _Cells:
        return _Cells(_numbered([(c[0][:before], c[1][:after]) for c in contexts]), owners, spans, sources)

    lengths = range(1, REACH + 1)
    sides = [cells(length, 0) for length in lengths], [cells(0, length) for length in lengths]
    anywhere, between = cells(0, 0), cells(2, 2)
    odds: Reals = priors * hints[0] * hints[1]
    for turn in range(_ROUNDS):
        # Short contexts come first, so that what is clear elsewhere decides where two values are equal.
        depth = 1 if turn < _ROUNDS // 2 else REACH
        weights = odds * ratios
        shares = weights / np.bincount(spans, weights)[spans]
        base = (anywhere.seen(shares) + priors) / (anywhere.others + 1)
        odds = 1 / base
        for levels, hint in zip(sides, hints, strict=True):
            estimate = base * hint
            for level in levels[:depth]:
                estimate = (level.seen(shares) + _BACKOFF * estimate) / (level.others + _BACKOFF)
            odds = odds * estimate
        if depth > 1:
            # The two sides often tell the same thing twice, so what was seen between both has the last word.
            odds = between.seen(shares) + _BACKOFF * odds / np.bincount(spans, odds)[spans]
        odds = odds / odds[-count:][spans]
    return [float(x) for x in odds[:-count].astype(np.float32)]

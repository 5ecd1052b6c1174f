"""Batches of texts as arrays."""

from collections.abc import Iterable, Sequence
from itertools import accumulate, chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray


class Texts(NamedTuple):
    """Sequences of numbers, end to end. Sequence `i` runs from `starts[i]` to `starts[i + 1]`."""

    words: NDArray[np.int32]
    starts: NDArray[np.int64]


class Pairs(NamedTuple):
    """Texts, each to be aligned with every reference of its record."""

    texts: Texts
    cuts: NDArray[np.int64]
    """Batch `b` has the texts from `cuts[b]` to `cuts[b + 1]`, which are all of one record."""
    references: Texts
    firsts: NDArray[np.int64]
    lasts: NDArray[np.int64]
    """The references of batch `b` run from `firsts[b]` to `lasts[b]`."""
    places: NDArray[np.int64]
    """Where the scores of each batch start, and then their count. Those of one text stand together."""


def join(texts: Iterable[Sequence[int]]) -> Texts:
    """Put sequences end to end."""
    listed = list(texts)
    starts = np.fromiter(accumulate(map(len, listed), initial=0), np.int64)
    return Texts(np.fromiter(chain.from_iterable(listed), np.int32), starts)

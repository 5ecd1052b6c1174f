"""Names as numbers, and Python functions over columns of such numbers."""

from collections.abc import Callable, Hashable, Iterable
from typing import Any, Generic, TypeVar

import numpy as np
from numpy.typing import DTypeLike, NDArray

K = TypeVar("K", bound=Hashable)
Indices = NDArray[np.intp]


class Numbering(dict[K, int], Generic[K]):
    """Numbers its keys in the order in which they are first asked for."""

    def __missing__(self, key: K) -> int:
        number = self[key] = len(self)
        return number

    def of(self, keys: Iterable[K]) -> Indices:
        """The number of each."""
        return np.fromiter(map(self.__getitem__, keys), np.intp)


def distinct(*columns: NDArray[Any]) -> tuple[Indices, Indices]:
    """The first row with each combination of these small natural numbers; and for each row, which it has."""
    keys = columns[0].astype(np.intp)
    for column in columns[1:]:
        keys = keys * (int(column.max(initial=0)) + 1) + column
    size = int(keys.max(initial=0)) + 1
    if size > 4 * len(keys):
        return np.unique(keys, return_index=True, return_inverse=True)[1:]
    firsts = np.full(size, len(keys))
    np.minimum.at(firsts, keys, np.arange(len(keys)))
    present = firsts < len(keys)
    return firsts[present], (np.cumsum(present) - 1)[keys]


def once_each(function: Callable[..., object], dtype: DTypeLike, *columns: NDArray[Any]) -> NDArray[Any]:
    """`function` of each row, with one call for all rows that are equal."""
    firsts, which = distinct(*columns)
    return np.array(list(map(function, *[column[firsts].tolist() for column in columns])), dtype)[which]


def spread(starts: Indices, lengths: Indices) -> Indices:
    """Ranges, laid end to end."""
    places: Indices = np.arange(lengths.sum()) + np.repeat(starts - (np.cumsum(lengths) - lengths), lengths)
    return places

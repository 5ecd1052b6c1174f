"""Passes that change their shards: each member of a team keeps one share, and only counts cross.

All members run the same function, and wherever it needs to know the whole corpus it calls `summed`. They
must make the same calls in the same order, so any that is conditional must depend on sums alone. Shares
are runs of the corpus and sums keep its order, so the result does not depend on their number. A lost
member is replaced by one that does its share again, and is told the earlier sums.
"""

import pickle
from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Sequence
from contextvars import ContextVar
from functools import reduce
from itertools import accumulate, pairwise
from typing import Any, NamedTuple, TypeVar

from plansmith.corpus import shards

T = TypeVar("T")
R = TypeVar("R")

MOST_MEMBERS = 16
"""Each adds up what all have counted, so more would gain little."""


class Seat(NamedTuple):
    """A member's place in its team."""

    rank: int
    size: int
    exchange: Callable[[Any], list[Any]]
    """Gives the others a copy of a value, and returns every member's."""

    def work(self, work: Callable[[range], R], share: range) -> R:
        """Do a share from this seat."""
        token = _seat.set(self)
        try:
            with shards.shared_among(None):
                return work(share)
        finally:
            _seat.reset(token)


_ALONE = Seat(0, 1, lambda value: [value])
_seat: ContextVar[Seat] = ContextVar("seat", default=_ALONE)


def in_team(work: Callable[[range], R], seconds: Sequence[float]) -> list[R]:
    """`work` of each share of some items, each of which takes about so many seconds."""
    workers, before = shards.workers_at_hand(), [0.0, *accumulate(seconds)]
    size = min(workers.team_size(before[-1]), len(seconds), MOST_MEMBERS) if workers else 1
    cuts = [bisect_left(before, before[-1] * rank / size) for rank in range(1, size)]
    shares = [range(*ends) for ends in pairwise([0, *cuts, len(seconds)])]
    results = workers.run_team(work, shares) if workers and size > 1 else None
    return results or [work(range(len(seconds)))]


def seat() -> Seat:
    """The caller's. Outside a team it is the only one."""
    return _seat.get()


def summed(counts: T) -> T:
    """What all members have found, as if one had. The argument may be changed, so use only the result.

    Numbers and counters are added, sets united and lists joined; dicts and plain tuples part by part. Of
    anything else, the last counts.
    """
    total: T = reduce(_sum, seat().exchange(counts))
    return total


def preceding(counts: T) -> list[T]:
    """What each member before the caller has found."""
    return seat().exchange(counts)[: seat().rank]


def span_of(count: int) -> tuple[int, int]:
    """How many things come before the caller's `count`, and how many there are in all."""
    counts = seat().exchange(count)
    return sum(counts[: seat().rank]), sum(counts)


def even_sample(count: int, most: int) -> slice:
    """Which of the caller's `count` things are among at most `most` from the whole corpus."""
    before, total = span_of(count)
    step = total // most + 1
    return slice(-before % step, None, step)


def dealt(parcels: Sequence[T]) -> list[T]:
    """Give each member its parcel, and return the one from each. The caller's own is not copied."""
    rank = seat().rank
    packed = [b"" if to == rank else pickle.dumps(parcel) for to, parcel in enumerate(parcels)]
    found = seat().exchange(packed)
    return [parcels[rank] if at == rank else pickle.loads(own[rank]) for at, own in enumerate(found)]


def _sum(one: Any, other: Any) -> Any:
    if isinstance(one, Counter | set):
        one.update(other)
    elif isinstance(one, dict):
        for key, value in other.items():
            one[key] = _sum(one[key], value) if key in one else value
    elif type(one) is tuple:
        return tuple(map(_sum, one, other))
    else:
        return one + other if isinstance(one, int | list) else other
    return one

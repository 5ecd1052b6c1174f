"""Maps over the shards of a list, on whatever workers the caller has: none, forked processes or Ray's actors.

The shards depend on the items alone, and their results come back in order. So a pass gives the same
result anywhere, provided that its work returns all that it finds and changes nothing but caches. For
actors the work, with all that it refers to, is pickled.
"""

import gc
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar
from functools import partial
from itertools import chain
from typing import Protocol, TypeVar

T = TypeVar("T")
R = TypeVar("R")

MOST_SHARDS = 128
WORTH_SHARING = 0.1
"""The seconds of work that pay for one more process."""
SELDOM = 200_000, 20, 20
"""Thresholds for the garbage collector. It would scan a corpus again and again, and find no cycle."""


class Workers(Protocol):
    """They do what pays and what they can. The caller does the rest, and so meets any error itself."""

    def run(
        self, work: Callable[[Sequence[T]], R], shards: Mapping[int, Sequence[T]], pace: float
    ) -> Mapping[int, R]:
        """The results of any of the numbered shards, each of which takes about `pace` seconds."""

    def start(self, task: Callable[[], R]) -> AbstractContextManager[Callable[[], R]] | None:
        """Begin a task beside the caller, if that can pay."""

    def team_size(self, seconds: float) -> int:
        """How many members it pays to have for so much work."""

    def run_team(self, work: Callable[[range], R], shares: Sequence[range]) -> list[R] | None:
        """The result of each share, as `teams` describes; or None."""


_workers: ContextVar[Workers | None] = ContextVar("workers", default=None)


@contextmanager
def shared_among(workers: Workers | None) -> Iterator[None]:
    """Give these workers the maps of this thread."""
    token = _workers.set(workers)
    try:
        yield
    finally:
        _workers.reset(token)


def workers_at_hand() -> Workers | None:
    """Those that this thread's maps have been given."""
    return _workers.get()


@contextmanager
def seldom_collected() -> Iterator[None]:
    """Raise the collector's thresholds for a block, unless the program or another thread has."""
    before = gc.get_threshold()
    if raised := 0 < before[0] < SELDOM[0]:
        gc.set_threshold(*SELDOM)
    try:
        yield
    finally:
        if raised:
            gc.set_threshold(*before)


@contextmanager
def uncollected() -> Iterator[None]:
    """Stop the collector for a block that makes millions of lasting objects, and then count those as old."""
    enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if enabled:
            if not gc.get_freeze_count():
                gc.freeze()
                gc.unfreeze()
            gc.enable()


def map_shards(work: Callable[[Sequence[T]], R], items: Sequence[T], least: int = 1) -> list[R]:
    """`work` of each run of at least `least` items. The first are done here, and show what the rest cost."""
    count = min(MOST_SHARDS, max(1, len(items) // least), len(items))
    left = {n: items[len(items) * n // count : len(items) * (n + 1) // count] for n in range(count)}
    results: dict[int, R] = {}
    seconds: list[float] = []
    workers = _workers.get()
    with shared_among(None):
        while left:
            number, begun = next(iter(left)), time.thread_time()
            results[number] = work(left.pop(number))
            seconds.append(time.thread_time() - begun)
            # The slowest may have loaded a kernel or filled a cache.
            pace = (sum(seconds) - max(seconds)) / max(1, len(seconds) - 1)
            if workers and len(seconds) > 1 and len(left) > 1 and pace * len(left) >= WORTH_SHARING:
                results.update(workers.run(work, left, pace))
                left = {n: shard for n, shard in left.items() if n not in results}
    return [results[number] for number in range(count)]


def map_items(function: Callable[[T], R], items: Sequence[T]) -> list[R]:
    """`function` of each item."""
    return list(chain.from_iterable(map_shards(partial(_each, function), items)))


def _each(function: Callable[[T], R], items: Sequence[T]) -> list[R]:
    return [function(item) for item in items]


def meanwhile(task: Callable[[], R], seconds: float) -> AbstractContextManager[Callable[[], R]]:
    """Have a task of about so many seconds done during a block, or else before it.

    Yields what to call, once, for its result.
    """
    workers = _workers.get()
    if workers and seconds >= WORTH_SHARING and (begun := workers.start(task)):
        return begun
    result = task()
    return nullcontext(lambda: result)

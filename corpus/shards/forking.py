"""This machine's cores as workers for maps over shards: copies of the process, forked for each map.

A copy has the work and its data at no cost, and runs none of the caller's program, so a script needs no
main guard. It may inherit a lock that another thread held. So the caller works too, and never depends on
a copy: one that dies, fails or stops using its CPU is ended, and its shard is done again.
"""

import os
import pickle
import struct
import sys
import tempfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from typing import Generic, TypeVar

from plansmith.corpus import shards as sharding
from plansmith.corpus.shards import copies, forked_team

T = TypeVar("T")
R = TypeVar("R")

_NOTICE = struct.Struct("4q")
"""A shard, the file that holds its result, and where that begins and ends."""
_WORTH_A_MEMBER = 4
"""How many times more work pays for a member of a team than for a copy in a map."""


def usable_cores() -> int:
    """The cores that this process may run on."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def local_workers(count: int | None = None) -> "ForkedWorkers | None":
    """So many, or one for each core. None where the caller is all that there is: only Linux forks safely."""
    count = count or usable_cores()
    return ForkedWorkers(count) if count > 1 and sys.platform == "linux" else None


class ForkedWorkers:
    """`count` processes, of which the caller is one."""

    def __init__(self, count: int) -> None:
        self._count = count

    def run(
        self, work: Callable[[Sequence[T]], R], shards: Mapping[int, Sequence[T]], pace: float
    ) -> Mapping[int, R]:
        """Whoever is free takes the next shard."""
        tasks = [partial(work, shard) for shard in shards.values()]
        paying = round(pace * len(tasks) / max(sharding.WORTH_SHARING, 1e-9))
        with ExitStack() as stack:
            crew = _Crew(tasks, max(1, min(self._count - 1, len(tasks) - 1, paying)), stack)
            results = crew.finish()
        return {number: results[at] for at, number in enumerate(shards) if at in results}

    @contextmanager
    def start(self, task: Callable[[], R]) -> Iterator[Callable[[], R]]:
        """Begin a task in a copy."""

        def result() -> R:
            results = crew.finish()
            stack.close()
            return results[0] if results else task()

        with ExitStack() as stack:
            crew = _Crew([task], 1, stack)
            yield result

    def team_size(self, seconds: float) -> int:
        """One member for each process, if each has enough to do."""
        return min(self._count, 1 + int(seconds / max(_WORTH_A_MEMBER * sharding.WORTH_SHARING, 1e-9)))

    def run_team(self, work: Callable[[range], R], shares: Sequence[range]) -> list[R] | None:
        """The caller does the first share."""
        return forked_team.run_team(work, shares)


class _Crew(Generic[R]):
    """Copies at work on at most 256 tasks. Nothing that they write can make them wait for the caller."""

    def __init__(self, tasks: Sequence[Callable[[], R]], count: int, stack: ExitStack) -> None:
        self._tasks = tasks
        self._results: dict[int, R] = {}
        self._copies: list[int] = []
        # A pipe gives each byte to one reader, with no lock for a dying copy to keep.
        self._queue, filler = os.pipe2(os.O_NONBLOCK | os.O_CLOEXEC)
        os.write(filler, bytes(range(len(tasks))))
        os.close(filler)
        self._notices, notifier = os.pipe()
        stack.callback(os.close, self._queue)
        stack.callback(os.close, self._notices)
        stack.callback(copies.end, self._copies)
        with suppress(OSError):  # Short of memory, processes or files, fewer do the work.
            for _ in range(count):
                file = stack.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
                self._copies.append(copies.fork(partial(self._serve, file.fileno(), notifier)))
        os.close(notifier)

    def finish(self) -> dict[int, R]:
        """Work until no task is left, then wait for the copies. Lost tasks have no result."""
        for at in self._untaken():
            self._results[at] = self._tasks[at]()
            if copies.has_news(self._notices):
                self._collect()
        while len(self._results) < len(self._tasks) and self._collect():
            pass
        return self._results

    def _untaken(self) -> Iterator[int]:
        with suppress(BlockingIOError):
            while taken := os.read(self._queue, 1):
                yield taken[0]

    def _collect(self) -> bool:
        """Load the next results that come. False if none can."""
        notices = copies.listen(self._notices, _NOTICE.size * len(self._tasks), self._copies)
        for at, file, start, end in _NOTICE.iter_unpack(notices):
            self._results[at] = pickle.loads(os.pread(file, end - start, start))
        return bool(notices)

    def _serve(self, file: int, notifier: int) -> None:
        with sharding.shared_among(None), os.fdopen(file, "wb") as results:
            for at in self._untaken():
                start = results.tell()
                pickle.dump(self._tasks[at](), results, pickle.HIGHEST_PROTOCOL)
                results.flush()
                os.write(notifier, _NOTICE.pack(at, file, start, results.tell()))

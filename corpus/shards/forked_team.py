"""A team of the caller and its forked copies. Each writes its values to a file, which all the others read."""

import os
import pickle
import socket
import struct
import tempfile
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from functools import partial
from itertools import count
from typing import Any, Generic, TypeVar

from plansmith.corpus.shards import copies
from plansmith.corpus.shards.teams import Seat

R = TypeVar("R")

_SPAN = struct.Struct("2q")
"""Where a value begins and ends in its member's file."""
_TRIES = 2
"""A share that fails more often has an error in it, which the caller must meet itself."""


class _DisbandedError(Exception):
    """The team cannot go on."""


def run_team(work: Callable[[range], R], shares: Sequence[range]) -> list[R] | None:
    """The result of each share; None if a copy keeps failing, or there is no room for one."""
    with suppress(_DisbandedError, OSError), ExitStack() as stack:
        return _ForkedTeam(work, shares, stack).run()
    return None


class _ForkedTeam(Generic[R]):
    """The caller is the first member. It tells the others where each round's values are."""

    def __init__(self, work: Callable[[range], R], shares: Sequence[range], stack: ExitStack) -> None:
        self._work, self._shares, self._stack = work, shares, stack
        self._files = [stack.enter_context(tempfile.TemporaryFile()) for _ in shares]  # noqa: SIM115
        self._rounds: list[bytes] = []
        self._copies: dict[int, int] = {}
        self._lines: dict[int, socket.socket] = {}
        self._starts = [0] * len(shares)
        stack.callback(copies.end, self._copies.values())

    def run(self) -> list[R]:
        others = range(1, len(self._shares))
        for rank in others:
            self._start(rank)
        own = Seat(0, len(self._shares), self._lead).work(self._work, self._shares[0])
        return [own, *[self._read(rank, *_SPAN.unpack(self._hear(rank))) for rank in others]]

    def _start(self, rank: int) -> None:
        self._starts[rank] += 1
        if self._starts[rank] > _TRIES:
            raise _DisbandedError
        ours, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        self._lines[rank] = self._stack.enter_context(ours)
        with theirs:
            self._copies[rank] = copies.fork(partial(self._serve, rank, theirs))

    def _lead(self, value: object) -> list[Any]:
        spans = b"".join([self._write(0, value), *map(self._hear, self._lines)])
        self._rounds.append(spans)
        for line in self._lines.values():
            with suppress(OSError):  # The next round finds out that the copy is lost.
                line.send(spans, socket.MSG_NOSIGNAL)
        return self._values(0, value, spans)

    def _hear(self, rank: int) -> bytes:
        while True:
            with suppress(ConnectionResetError):
                if span := copies.listen(self._lines[rank].fileno(), _SPAN.size, [self._copies[rank]]):
                    return span
            copies.end([self._copies.pop(rank)])
            self._start(rank)

    def _serve(self, rank: int, line: socket.socket) -> None:
        rounds = count()

        def exchange(value: object) -> list[Any]:
            if (number := next(rounds)) < len(self._rounds):
                return self._values(rank, value, self._rounds[number])
            line.send(self._write(rank, value))
            return self._values(rank, value, line.recv(_SPAN.size * len(self._shares)))

        result = Seat(rank, len(self._shares), exchange).work(self._work, self._shares[rank])
        line.send(self._write(rank, result))

    def _write(self, rank: int, value: object) -> bytes:
        file = self._files[rank]
        start = file.seek(0, os.SEEK_END)
        pickle.dump(value, file, pickle.HIGHEST_PROTOCOL)
        file.flush()
        return _SPAN.pack(start, file.tell())

    def _values(self, rank: int, own: object, spans: bytes) -> list[Any]:
        return [
            own if at == rank else self._read(at, *span) for at, span in enumerate(_SPAN.iter_unpack(spans))
        ]

    def _read(self, rank: int, start: int, end: int) -> Any:
        return pickle.loads(os.pread(self._files[rank].fileno(), end - start, start))

"""Forked copies of this process that each answer their own queue of calls, and so keep their own caches."""

import multiprocessing
import signal
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from multiprocessing.connection import Connection
from typing import Generic, TypeVar, cast

from plansmith.corpus.errors import PlansmithError

A = TypeVar("A")
R = TypeVar("R")


class Forks(Generic[A, R]):
    """Unlike a process pool, this lets the caller choose the worker. Workers end when their parent does."""

    def __init__(self, function: Callable[[A], R], count: int) -> None:
        context = multiprocessing.get_context("fork")
        self._pipes: list[Connection] = []
        self._processes = []
        for _ in range(count):
            ours, theirs = context.Pipe()
            self._pipes.append(ours)
            self._processes.append(context.Process(target=_serve, args=(function, theirs, self._pipes)))
            self._processes[-1].start()
            theirs.close()
        self._callers = [ThreadPoolExecutor(1) for _ in range(count)]

    def submit(self, worker: int, argument: A) -> Future[R]:
        return self._callers[worker].submit(self._call, self._pipes[worker], argument)

    def close(self) -> None:
        for process, caller, pipe in zip(self._processes, self._callers, self._pipes, strict=True):
            process.kill()
            process.join()
            caller.shutdown(cancel_futures=True)
            pipe.close()

    def _call(self, pipe: Connection, argument: A) -> R:
        try:
            pipe.send(argument)
            return cast(R, pipe.recv())
        except (EOFError, OSError):
            raise PlansmithError(
                "a worker process died, so the output is incomplete; try --workers 1"
            ) from None


def _serve(function: Callable[[A], R], pipe: Connection, parents_ends: Sequence[Connection]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    for end in parents_ends:
        end.close()
    with suppress(EOFError, ConnectionError):
        while True:
            pipe.send(function(pipe.recv()))

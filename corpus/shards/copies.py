"""Copies of this process that do one thing, and never outlive their caller."""

import ctypes
import gc
import os
import select
import signal
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path

PATIENCE = 2.0
"""The seconds after which copies that have used no CPU count as frozen."""
_SET_PARENT_DEATH_SIGNAL = 1


def fork(task: Callable[[], object]) -> int:
    """The id of a copy that does a task, and then ends in silence whatever happens."""
    parent, prctl = os.getpid(), ctypes.CDLL(None).prctl
    # A copy keeps them blocked: the caller's handlers must never run in it.
    signals = signal.pthread_sigmask(signal.SIG_BLOCK, signal.valid_signals())
    try:
        if not (copy := os.fork()):
            gc.disable()  # It would touch, and so copy, every page.
            prctl(_SET_PARENT_DEATH_SIGNAL, ctypes.c_ulong(signal.SIGKILL))
            if os.getppid() == parent:
                task()
        return copy
    finally:
        if os.getpid() != parent:
            os._exit(0)
        signal.pthread_sigmask(signal.SIG_SETMASK, signals)


def end(copies: Iterable[int]) -> None:
    """Kill them, and wait until they are gone."""
    # A program that reaps its children by itself may have been quicker.
    copies = list(copies)
    for copy in copies:
        with suppress(ProcessLookupError):
            os.kill(copy, signal.SIGKILL)
    for copy in copies:
        with suppress(ChildProcessError):
            os.waitpid(copy, 0)


def has_news(pipe: int, seconds: float = 0.0) -> bool:
    """Whether a pipe can be read, or is closed, within so many seconds."""
    poll = select.poll()
    poll.register(pipe, select.POLLIN)
    return bool(poll.poll(1000 * seconds))


def listen(pipe: int, size: int, copies: Iterable[int]) -> bytes:
    """What some copies write next; nothing if they have died, or have stopped using their CPUs."""
    used = None
    while not has_news(pipe, PATIENCE):
        if used == (used := list(map(_cpu_time, copies))):
            return b""
    return os.read(pipe, size)


def _cpu_time(copy: int) -> list[bytes]:
    with suppress(OSError):
        return Path(f"/proc/{copy}/stat").read_bytes().rpartition(b")")[2].split()[11:13]
    return []

"""What a driver tells its caller while it works, and how it is stopped."""

import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

Notify = Callable[[str], None]
"""Hears one line about each step or event."""


class Progress(NamedTuple):
    """The state of a search after one generation."""

    generation: int
    generations: int | None
    """The last generation, or None if the search runs until it stops gaining or meets its cap."""
    violations: int
    """How many order constraints the best planner violates (minus F_C)."""
    best: float | None
    """The best planner's F_A, or None while it violates constraints."""
    mean: float | None
    rate: float
    """Planners scored in a second."""
    workers: int
    checkpoint: int | None
    """The generation of the last checkpoint."""


class Listeners(NamedTuple):
    """A driver's lines to its caller."""

    progress: Callable[[Progress], None]
    notify: Notify
    check_stopped: Callable[[], None]
    """Raises `Stopped` if a signal has come."""


class Stopped(KeyboardInterrupt):
    """Ctrl-C or SIGTERM ended the work. All finished generations are in the run's checkpoint."""

    def __init__(self, signal_number: int, advice: str = "") -> None:
        super().__init__(signal_number, advice)
        self.signal_number = signal_number
        self.advice = advice

    def __str__(self) -> str:
        return f"Stopped by {signal.Signals(self.signal_number).name}. {self.advice}".strip()


def ignore(_: object) -> None:
    """The listener of a caller who does not listen."""


@contextmanager
def stoppable() -> Iterator[Callable[[], None]]:
    """Turn SIGINT and SIGTERM into `Stopped`.

    Yields a function that raises it again, since a compiler's callback or a finalizer that happens to be
    running swallows the first.
    """
    received: list[int] = []

    def check() -> None:
        if received:
            raise Stopped(received[0])

    def handle(number: int, _: object) -> None:
        received.append(number)
        check()

    if threading.current_thread() is not threading.main_thread():
        yield check
        return
    previous = {number: signal.signal(number, handle) for number in (signal.SIGINT, signal.SIGTERM)}
    try:
        yield check
    except Exception:
        check()  # The compiler fails in its own way once its callback has been cut short.
        raise
    finally:
        for number, handler in previous.items():
            signal.signal(number, handler or signal.SIG_DFL)

"""What a driver tells its caller while it works, and how it is stopped."""

import math
import signal
import statistics
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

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
    training: float | None = None
    """The F_A of the plan that would be returned now. Held-back records choose it, so it is not `best`."""
    held_back: float | None = None
    """That plan's F_A on the held-back records, if there are any."""
    seconds: float | None = None
    """The time that drivers have spent on this run."""
    remaining: float | None = None
    """An estimate of the seconds to come, with the rest of a sweep. Without `generations`, up to the cap."""
    trial: str | None = None
    """Which run of a sweep this is."""

    @classmethod
    def of(cls, entry: Mapping[str, Any], **more: Any) -> "Progress":
        """From a line of the history, and the fields that it lacks."""
        kept = {name: entry[name] for name in ("generation", "violations", "training", "held_back")}
        best, mean = (entry[name] if entry["stage"] == "F_A" else None for name in ("best", "mean"))
        return cls(best=best, mean=mean, **kept, **more)

    def idle(self) -> "Progress":
        """The same search, with nobody at work on it."""
        return self._replace(rate=0.0, workers=0, remaining=None)


class Trial(NamedTuple):
    """One run of a sweep."""

    name: str
    """Its values of the swept settings, such as `seed=2,population=100`."""
    run: str
    settings: dict[str, Any]
    finished: bool = False
    generation: int | None = None
    """The last that is complete, or None before the first."""
    training: float | None = None
    held_back: float | None = None
    """With `training`, the F_A of the plan that it returns."""
    seconds: float | None = None

    def at(self, progress: Progress) -> "Trial":
        names = ("generation", "training", "held_back", "seconds")
        return self._replace(**{name: getattr(progress, name) for name in names})


def best_trial(trials: Sequence[Trial]) -> Trial | None:
    """The finished one that does best on the held-back records, or else in training; of equals, the first."""

    def scores(trial: Trial) -> list[float]:
        return [-math.inf if score is None else score for score in (trial.held_back, trial.training)]

    return max((trial for trial in trials if trial.finished), key=scores, default=None)


def within_sweep(progress: Progress, current: Trial, trials: Sequence[Trial]) -> Progress:
    """One run's progress as its sweep's. Each run to come is taken to last as long as those before."""
    remaining = progress.remaining
    if remaining is not None:
        known = [trial.seconds for trial in trials if trial.finished and trial.seconds is not None]
        usual = statistics.median_low(known) if known else (progress.seconds or 0.0) + remaining
        remaining += usual * sum(not trial.finished and trial.name != current.name for trial in trials)
    return progress._replace(remaining=remaining, trial=current.name)


def ignore(*_: object) -> None:
    """The listener of a caller who does not listen."""


class Listeners(NamedTuple):
    """A driver's lines to its caller."""

    progress: Callable[[Progress], None] = ignore
    notify: Notify = ignore
    interim: Callable[[Progress], None] = ignore
    """Hears the last progress again when the number of workers changes within a generation."""
    trials: Callable[[Sequence[Trial]], None] = ignore
    """Hears the table of a sweep at its start and after each run."""
    check_stopped: Callable[[], None] = ignore
    """Raises `Stopped` if a signal has come."""


class Stopped(KeyboardInterrupt):
    """Ctrl-C or SIGTERM ended the work. All finished generations are in the run's checkpoint."""

    def __init__(self, signal_number: int, advice: str = "") -> None:
        super().__init__(signal_number, advice)
        self.signal_number = signal_number
        self.advice = advice

    def __str__(self) -> str:
        return f"Stopped by {signal.Signals(self.signal_number).name}. {self.advice}".strip()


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
        # A job's supervisor passes on the SIGTERM that Ray sends to both. It must not cut the saving short.
        repeated = number == signal.SIGTERM and number in received
        received.append(number)
        if not repeated:
            check()

    if threading.current_thread() is not threading.main_thread():
        yield check
        return
    previous = {number: signal.signal(number, handle) for number in (signal.SIGINT, signal.SIGTERM)}
    try:
        yield check
    except (Exception, KeyboardInterrupt):
        # The compiler fails in its own way once its callback has been cut short, and Ray raises a bare
        # KeyboardInterrupt for whatever a handler has raised while it waited.
        check()
        raise
    finally:
        for number, handler in previous.items():
            signal.signal(number, handler or signal.SIG_DFL)

"""Messages and progress on standard error, and results on standard output."""

from __future__ import annotations

import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from plansmith.training.progress import Progress, Stopped
from plansmith.views.output_formats import printable

if TYPE_CHECKING:  # Rich is imported where it is used, so that `generate` starts without it.
    from rich.console import RenderableType

_LOG_SECONDS = 2.0
"""The least time between two lines of progress in a log file."""


def say(line: str) -> None:
    print(printable(line), file=sys.stderr, flush=True)


def complain(error: Exception) -> None:
    cause = str(error)
    if isinstance(error, OSError) and error.strerror:
        cause = f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    say(f"error: {cause}")


def display(result: RenderableType) -> None:
    """Print a result. Users' text in it is never taken for markup."""
    from rich.console import Console

    width = None if sys.stdout.isatty() else 120
    Console(markup=False, highlight=False, emoji=False, width=width).print(result)


def describe(progress: Progress) -> str:
    """One generation in one line."""
    last = "" if progress.generations is None else f"/{progress.generations}"
    fitness = f"{progress.violations:,} violations" if progress.best is None else f"F_A {progress.best:.2f}"
    workers = f"{progress.workers} worker{'s' * (progress.workers != 1)}"
    return f"Generation {progress.generation}{last}: {fitness}, {progress.rate:,.0f} planners/s, {workers}"


@contextmanager
def watching() -> Iterator[dict[str, Any]]:
    """The `progress` and `notify` of a search: a live bar on a terminal, and plain lines elsewhere."""
    sys.unraisablehook = _unraisable
    try:
        with _bar() if sys.stderr.isatty() else _log() as listeners:
            yield listeners
    except Stopped as stop:
        say(str(stop))
        sys.stdout.flush()
        os._exit(128 + stop.signal_number)  # Python itself would wait for a thread that is still compiling.


def _unraisable(event: sys.UnraisableHookArgs) -> None:
    if not isinstance(event.exc_value, Stopped):
        sys.__unraisablehook__(event)


@contextmanager
def _log() -> Iterator[dict[str, Any]]:
    due = 0.0

    def progress(state: Progress) -> None:
        nonlocal due
        if time.monotonic() >= due:
            due = time.monotonic() + _LOG_SECONDS
            say(describe(state))

    yield {"progress": progress, "notify": say}


@contextmanager
def _bar() -> Iterator[dict[str, Any]]:
    from rich import progress as bars
    from rich.console import Console

    console = Console(stderr=True, markup=False, highlight=False, emoji=False)
    columns = (
        bars.TimeElapsedColumn(),
        bars.BarColumn(20),
        bars.TextColumn("{task.description}", markup=False),
    )
    with bars.Progress(*columns, console=console, transient=True, refresh_per_second=4) as bar:
        task = bar.add_task("", total=None)

        def progress(state: Progress) -> None:
            bar.update(task, description=describe(state), completed=state.generation, total=state.generations)

        yield {"progress": progress, "notify": lambda line: console.print(printable(line), soft_wrap=True)}

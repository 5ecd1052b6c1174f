"""A job's driver: `learn` or `resume` on the head, reporting to the job's log."""

import json
import sys
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from plansmith.corpus.errors import PlansmithError
from plansmith.jobs.log import progress_line, settings_line, trials_line
from plansmith.jobs.packing import INPUTS, REQUEST
from plansmith.jobs.supervisor import AGAIN
from plansmith.runs.inputs import Inputs
from plansmith.runs.lease import LeaseError
from plansmith.runs.store import Store
from plansmith.settings import make_job
from plansmith.training.learning import learn_into, resume_in
from plansmith.training.overview import overview
from plansmith.training.progress import Listeners, Progress, Stopped, Trial
from plansmith.views.jobs import sweep_table
from plansmith.views.terminal import say

# A driver can outlive its head by a minute, and holds the run until then.
_LEASE_PATIENCE = 90.0
_PROGRESS_EVERY = 1.0


class _Log:
    """Keeps a long search's log short: a line a second, and the last one before anything else is said."""

    def __init__(self) -> None:
        self._held: Progress | None = None
        self._due = 0.0
        self.table: Sequence[Trial] = ()

    def progress(self, state: Progress) -> None:
        self._held = state
        if time.monotonic() >= self._due:
            self._due = time.monotonic() + _PROGRESS_EVERY
            self.flush()

    def interim(self, state: Progress) -> None:
        self._held = state
        self.flush()

    def trials(self, table: Sequence[Trial]) -> None:
        self.table = table
        self.notify(trials_line(table))

    def notify(self, line: str) -> None:
        self.flush()
        say(line)

    def flush(self) -> None:
        if self._held is not None:
            say(progress_line(self._held))
            self._held = None


def main() -> int:
    request, log = json.loads(Path(REQUEST).read_bytes()), _Log()
    try:
        _drive_when_free(request, log)
    except Stopped as stop:
        log.flush()
        return 128 + stop.signal_number
    except PlansmithError as error:
        log.notify(f"error: {' '.join(str(error).splitlines())}")
        return 1
    for line in sweep_table(log.table).split("\n") if log.table else ():
        log.notify(line)
    log.notify("Finished. `plansmith job fetch` copies the run to your machine.")
    return 0


def _drive_when_free(request: dict[str, Any], log: _Log) -> None:
    deadline = time.monotonic() + _LEASE_PATIENCE
    while True:
        try:
            return _drive(request, log)
        except LeaseError:
            if time.monotonic() > deadline:
                raise
            log.notify("Waiting for the run, which another driver is using")
            time.sleep(5)


def _drive(request: dict[str, Any], log: _Log) -> None:
    store, settings = Store(request["run"]), request["settings"] | {"cluster": "auto"}
    listeners = Listeners(log.progress, log.notify, log.interim, log.trials)
    if Path(INPUTS).exists():
        inputs = TypeAdapter(Inputs).validate_json(Path(INPUTS).read_bytes())
        resume = request["resume"] or AGAIN in sys.argv
        learn_into(store, inputs, make_job(**settings), resume, request["sweep"], listeners)
    else:
        log.notify(settings_line(overview(store).settings | request["chosen"]))
        resume_in(store, None, settings, listeners)

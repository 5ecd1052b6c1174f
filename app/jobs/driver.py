"""The program that a job runs on the head: `learn` or `resume`, reporting to the job's log."""

import json
import time
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from plansmith.corpus.errors import PlansmithError
from plansmith.jobs.log import progress_line
from plansmith.jobs.packing import INPUTS, REQUEST
from plansmith.runs.inputs import Inputs
from plansmith.runs.lease import LeaseError
from plansmith.training import learning
from plansmith.training.progress import Progress, Stopped
from plansmith.views.terminal import say

# A driver can outlive its head by a minute, and holds the run until then.
_LEASE_PATIENCE = 90.0
_PROGRESS_EVERY = 1.0


class _Log:
    """Keeps a long search's log short: a line a second, and the last one before anything else is said."""

    def __init__(self) -> None:
        self._held: Progress | None = None
        self._due = 0.0

    def progress(self, state: Progress) -> None:
        self._held = state
        if time.monotonic() >= self._due:
            self._due = time.monotonic() + _PROGRESS_EVERY
            self._flush()

    def notify(self, line: str) -> None:
        self._flush()
        say(line)

    def _flush(self) -> None:
        if self._held is not None:
            say(progress_line(self._held))
            self._held = None


def main() -> int:
    request, log = json.loads(Path(REQUEST).read_bytes()), _Log()
    try:
        _drive_when_free(request, log)
    except Stopped as stop:
        log.notify("Stopped. `plansmith job resubmit` goes on from the last checkpoint.")
        return 128 + stop.signal_number
    except PlansmithError as error:
        log.notify(f"error: {' '.join(str(error).splitlines())}")
        return 1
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
    options = request["settings"] | {"cluster": "auto", "progress": log.progress, "notify": log.notify}
    if Path(INPUTS).exists():
        inputs = TypeAdapter(Inputs).validate_json(Path(INPUTS).read_bytes())
        learning.learn(inputs, request["run"], resume=request["resume"], **options)
    else:
        learning.resume(request["run"], **options)

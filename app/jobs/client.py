"""Searches as jobs on a Ray cluster: submit, watch, stop, resubmit and fetch them."""

from __future__ import annotations

import json
import os
import secrets
import time
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path, PurePath
from typing import TYPE_CHECKING, Any, NamedTuple

from plansmith.cluster.jobs_api import Head
from plansmith.corpus.errors import PlansmithError
from plansmith.jobs import log as jobs_log
from plansmith.runs.store import Store, local_path
from plansmith.training.progress import Progress, Trial, best_trial

if TYPE_CHECKING:  # Only submitting needs to read a corpus; asking for a status should be quick.
    from plansmith.corpus.readers.reading import Source
    from plansmith.files import Location
    from plansmith.settings import Job
    from plansmith.training.grid import Sweep

_ACTIVE = ("pending", "running")
_POLL_SECONDS = 0.5
_LOGS_AT_ONCE = 8


class JobStatus(NamedTuple):
    """How a job stands, or a run that is read from its place."""

    id: str
    """Empty for a run."""
    state: str
    """pending, running, succeeded, failed or stopped."""
    run: str
    submitted: datetime | None
    progress: Progress | None = None
    """The last generation that it reported; for a sweep that has succeeded, see `best`."""
    message: str = ""
    """What it has said since, such as what it waits for or why it failed."""
    name: str = ""
    settings: Mapping[str, Any] = {}
    """Those that are not the default. Each that is swept has a list."""
    seconds: float | None = None
    """The time since the job was submitted, up to its end; for a run, the time that drivers spent on it."""
    trials: Sequence[Trial] = ()
    """The runs of a sweep."""

    @property
    def active(self) -> bool:
        return self.state in _ACTIVE

    @property
    def best(self) -> Trial | None:
        """The best of a sweep's finished runs."""
        return best_trial(self.trials)

    @property
    def score(self) -> float | None:
        """The F_A of the plan that is returned: on the held-back records, if there are any."""
        scored = self.best or self.progress
        if scored is None:
            return None
        return scored.training if scored.held_back is None else scored.held_back

    @property
    def remaining(self) -> float | None:
        """An estimate of the seconds to come, while workers are at work."""
        return self.progress.remaining if self.progress else None


class Jobs:
    """The jobs of one cluster.

    `address` is that of the head's Jobs API: by default RAY_API_SERVER_ADDRESS, RAY_ADDRESS or
    http://127.0.0.1:8265. The token is by default the one that Ray's own commands would use.
    """

    def __init__(self, address: str | None = None, token: str | None = None) -> None:
        self._head = Head(address, token)

    def submit(
        self,
        corpus: Source,
        out: Location,
        job: Job | Location | None = None,
        *,
        name: str | None = None,
        resume: bool = False,
        sweep: Sweep | None = None,
        shared: bool = False,
        ship: Sequence[Location] = (),
        runtime_env: Mapping[str, Any] | Location | None = None,
        **settings: Any,
    ) -> str:
        """Check and start what `learn` would do, and return the job's id without waiting.

        `out` is a URL or, with `shared`, a folder that outlives the head. `ship` names further files for
        a plug-in. `runtime_env` is Ray's, or a YAML file of it. `name` is for lists; by default it is the
        last part of `out`.
        """
        from plansmith.jobs import packing
        from plansmith.jobs.environment import resolved

        run = packing.lasting_place(out, shared)
        parcel = packing.for_learning(corpus, run, job, resume, sweep, ship, settings)
        environment = resolved(runtime_env or {})
        self._require_idle(run)
        if not resume:
            packing.require_unused_if_visible(run)
        return self._start(parcel.files, parcel.metadata | {jobs_log.NAME: name or ""}, environment)

    def resubmit(
        self,
        job_or_run: Location,
        *,
        generations: int | None = None,
        workers: int | None = None,
        min_workers: int | None = None,
        plugin: str | None = None,
        ship: Sequence[Location] = (),
        runtime_env: Mapping[str, Any] | Location | None = None,
    ) -> str:
        """Go on from the last checkpoint in a new job, and return its id.

        Given a job's id, the new one has that job's workers and environment unless they are given here.
        A new head has forgotten the job: give it the run.
        """
        from plansmith.jobs import packing
        from plansmith.jobs.environment import resolved

        earlier = self._earlier(job_or_run)
        settings = {"generations": generations, "workers": workers, "min_workers": min_workers}
        parcel = packing.for_resuming(earlier["metadata"], ship, settings | {"plugin": plugin})
        environment = earlier.get("runtime_env", {}) if runtime_env is None else resolved(runtime_env)
        if runtime_env is None and any(map(self._head.has_lost, environment.get("py_modules") or ())):
            raise PlansmithError("The head has dropped the job's py_modules. Give --runtime-env again.")
        self._require_idle(parcel.metadata[jobs_log.RUN])
        name = earlier["metadata"].get(jobs_log.NAME, "")
        return self._start(parcel.files, parcel.metadata | {jobs_log.NAME: name}, environment)

    def list(self) -> Sequence[JobStatus]:
        """Plansmith's jobs, oldest first."""
        with ThreadPoolExecutor(_LOGS_AT_ONCE) as pool:
            return [*pool.map(self._with_log, self._own())]

    def status(self, job_or_run: Location) -> JobStatus:
        """How a job stands. A run's folder or URL needs no head, unless only the cluster can read it."""
        place = os.fspath(job_or_run)
        if not ("://" in place or local_path(place).is_absolute() or local_path(place).is_dir()):
            return self._with_log(self._details(place))
        store = Store(place)
        try:
            return _of_run(store)
        except PlansmithError as here:
            with suppress(PlansmithError):
                for details in reversed(self._own()):
                    if details["metadata"][jobs_log.RUN] == store.location:
                        return self._with_log(details)
            raise here

    def logs(self, job: str, follow: bool = False) -> Iterator[str]:
        """The lines of the job's log; with `follow`, as they come until the job has ended."""
        shown = 0
        while True:
            active = _status(self._details(job)).active
            lines = self._head.logs(job).split("\n")
            if active or not lines[-1]:
                lines.pop()  # It is empty, or still being written.
            yield from jobs_log.readable(lines[shown:])
            shown = len(lines)
            if not (follow and active):
                return
            time.sleep(2 * _POLL_SECONDS)

    def wait(self, job: str) -> JobStatus:
        """Wait until the job has ended, however it does."""
        while _status(self._details(job)).active:
            time.sleep(_POLL_SECONDS)
        return self._with_log(self._details(job))

    def stop(self, job: str) -> JobStatus:
        """Stop the job, and wait until it has written its checkpoint and ended."""
        self._details(job)
        self._head.stop(job)
        return self.wait(job)

    def fetch(self, job_or_run: Location, to: Location) -> Path:
        """Copy a run to a new folder on this machine: straight from its store, or else through the head."""
        from plansmith.jobs.fetching import fetch

        return fetch(self._earlier(job_or_run)["metadata"][jobs_log.RUN], local_path(to), self._head)

    def _start(self, files: Mapping[str, bytes], metadata: Mapping[str, str], env: Mapping[str, Any]) -> str:
        job = f"plansmith-{secrets.token_hex(4)}"
        self._head.submit(job, "plansmith.jobs.supervisor", files, metadata, env)
        return job

    def _own(self) -> Sequence[dict[str, Any]]:
        own = [details for details in self._head.jobs() if jobs_log.RUN in (details["metadata"] or {})]
        return sorted(own, key=lambda details: details["start_time"])

    def _with_log(self, details: Mapping[str, Any]) -> JobStatus:
        status = _status(details)
        progress, message, trials, settings = jobs_log.latest(self._head.logs(status.id))
        if status.state == "pending" or (status.state == "failed" and not message.startswith("error: ")):
            # It never ran, or was killed: only Ray can say why.
            message = f"{jobs_log.gist(details['message'] or '')} {message}".strip()
        if progress and not status.active:
            progress = progress.idle()
        if progress and trials and status.state == "succeeded":
            progress = None
        elif progress:
            trials = [trial.at(progress) if trial.name == progress.trial else trial for trial in trials]
        settings = settings or dict(status.settings)
        return status._replace(progress=progress, message=message, trials=trials, settings=settings)

    def _details(self, job: str) -> dict[str, Any]:
        details = self._head.job(job)
        if jobs_log.RUN not in (details["metadata"] or {}):
            raise PlansmithError(f"{job} was not submitted by Plansmith; use `ray job` for it")
        return details

    def _earlier(self, job_or_run: Location) -> dict[str, Any]:
        """The details of a job, or as much of them as the place of a run tells."""
        from plansmith.jobs.packing import lasting_place

        if "/" in str(job_or_run):
            return {"metadata": {jobs_log.RUN: lasting_place(job_or_run, shared=True)}}
        return self._details(str(job_or_run))

    def _require_idle(self, run: str) -> None:
        for status in map(_status, self._own()):
            if status.active and status.run == run:
                raise PlansmithError(f"{run}: job {status.id} is {status.state} on this run. Stop it first.")


def _status(details: Mapping[str, Any]) -> JobStatus:
    """As much as is known without the log."""
    metadata, begun = details["metadata"], details["start_time"] / 1000
    ended = details["end_time"] / 1000 if details["end_time"] else time.time()
    return JobStatus(
        details["submission_id"],
        details["status"].lower(),
        metadata[jobs_log.RUN],
        datetime.fromtimestamp(begun, UTC),
        name=metadata.get(jobs_log.NAME) or PurePath(metadata[jobs_log.RUN]).name,
        settings=json.loads(metadata.get(jobs_log.CHOSEN, "{}")),
        seconds=round(max(0.0, ended - begun), 2),
    )


def _of_run(store: Store) -> JobStatus:
    from plansmith.runs.lease import is_held
    from plansmith.training.overview import overview

    running = is_held(store)  # First, or a run that finishes meanwhile would seem stopped.
    finished, settings, progress, seconds, trials = overview(store)
    state = "running" if running else "succeeded" if finished else "stopped"
    if progress and not running:
        progress = None if trials and finished else progress.idle()
    name = PurePath(store.location).name
    return JobStatus("", state, store.location, None, progress, "", name, settings, seconds, trials)

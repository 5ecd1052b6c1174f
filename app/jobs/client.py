"""Searches as jobs on a Ray cluster: submit, watch, stop, resubmit and fetch them."""

from __future__ import annotations

import secrets
import time
from collections.abc import Iterator, Mapping, Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from plansmith.cluster.jobs_api import Head
from plansmith.corpus.errors import PlansmithError
from plansmith.jobs import log as jobs_log
from plansmith.runs.store import local_path
from plansmith.training.progress import Progress

if TYPE_CHECKING:  # Only submitting needs to read a corpus; asking for a status should be quick.
    from plansmith.corpus.readers.reading import Source
    from plansmith.files import Location
    from plansmith.settings import Job

_ACTIVE = ("pending", "running")
_POLL_SECONDS = 0.5


class JobStatus(NamedTuple):
    """What the head knows about a job."""

    id: str
    state: str
    """pending, running, succeeded, failed or stopped."""
    run: str
    submitted: datetime
    progress: Progress | None = None
    """The last generation that it reported."""
    message: str = ""
    """What it has said since, such as what it waits for or why it failed."""

    @property
    def active(self) -> bool:
        return self.state in _ACTIVE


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
        resume: bool = False,
        shared: bool = False,
        ship: Sequence[Location] = (),
        runtime_env: Mapping[str, Any] | Location | None = None,
        **settings: Any,
    ) -> str:
        """Check and start what `learn` would do, and return the job's id without waiting.

        `out` is a URL or, with `shared`, a folder that outlives the head. `ship` names further files for
        a plug-in. `runtime_env` is Ray's, or a YAML file of it.
        """
        from plansmith.jobs import packing as jobs_packing

        run = jobs_packing.lasting_place(out, shared)
        parcel = jobs_packing.for_learning(corpus, run, job, resume, ship, settings)
        environment = jobs_packing.runtime_environment(runtime_env)
        self._require_idle(run)
        if not resume:
            jobs_packing.require_unused_if_visible(run)
        return self._start(parcel.files, parcel.metadata, environment)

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
        from plansmith.jobs import packing as jobs_packing

        earlier = self._earlier(job_or_run)
        settings = {"generations": generations, "workers": workers, "min_workers": min_workers}
        parcel = jobs_packing.for_resuming(earlier["metadata"], ship, settings | {"plugin": plugin})
        environment = jobs_packing.runtime_environment(runtime_env)
        if runtime_env is None:
            environment = earlier.get("runtime_env", {})
        self._require_idle(parcel.metadata[jobs_log.RUN])
        return self._start(parcel.files, parcel.metadata, environment)

    def list(self) -> Sequence[JobStatus]:
        """Plansmith's jobs, oldest first, without their progress."""
        own = [details for details in self._head.jobs() if jobs_log.RUN in (details["metadata"] or {})]
        return sorted(map(_status, own), key=lambda status: status.submitted)

    def status(self, job: str) -> JobStatus:
        details = self._details(job)
        status = _status(details)
        progress, message = jobs_log.latest(self._head.logs(job))
        if status.state == "pending" or (status.state == "failed" and not message.startswith("error: ")):
            # It never ran, or was killed: only Ray can say why.
            message = f"{jobs_log.gist(details['message'] or '')} {message}".strip()
        return status._replace(progress=progress, message=message)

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
        return self.status(job)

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
        self._head.submit(job, "plansmith.jobs.driver", files, metadata, env)
        return job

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
        for status in self.list():
            if status.active and status.run == run:
                raise PlansmithError(f"{run}: job {status.id} is {status.state} on this run. Stop it first.")


def _status(details: Mapping[str, Any]) -> JobStatus:
    submitted = datetime.fromtimestamp(details["start_time"] / 1000, UTC)
    run = details["metadata"][jobs_log.RUN]
    return JobStatus(details["submission_id"], details["status"].lower(), run, submitted)

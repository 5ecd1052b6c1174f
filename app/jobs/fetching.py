"""Bringing a run to the user's machine. One that only the cluster can read comes through a job's log."""

import base64
import io
import re
import secrets
import tempfile
import time
import zipfile
from contextlib import suppress
from pathlib import Path

from plansmith.cluster.jobs_api import Head
from plansmith.cluster.shipping import pack
from plansmith.corpus.errors import PlansmithError
from plansmith.jobs import log as jobs_log
from plansmith.runs import layout
from plansmith.runs.run import Run
from plansmith.runs.store import MissingFileError, Store, StoreError

_PLACE_FILE = "plansmith_run.txt"
_ARCHIVE = "plansmith archive "


def fetch(run: str, to: Path, head: Head) -> Path:
    if to.exists() and (to.is_file() or any(to.iterdir())):
        raise PlansmithError(f"{to}: this exists and is not empty; fetch the run to a new folder")
    # A folder of the same name on this machine need not be the cluster's.
    archive = _through_head(run, head) if Store(run).folder else _from_url(run, head)
    try:
        to.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".fetching", dir=to.parent) as scratch:
            zipfile.ZipFile(io.BytesIO(archive)).extractall(Path(scratch, "run"))
            Path(scratch, "run").rename(to)
    except OSError as error:
        raise PlansmithError(f"{to}: cannot write: {error.strerror}") from error
    return to


def main() -> int:
    """The job that `_through_head` starts."""
    try:
        archive = _archive(Path(_PLACE_FILE).read_text(encoding="utf-8"))
    except PlansmithError as error:
        print(error)
        return 1
    print(_ARCHIVE + base64.b64encode(archive).decode())
    return 0


def _archive(run: str) -> bytes:
    store = Store(run)
    if not store.exists(layout.SWEEP):
        Run(store)  # Refuses a place that holds no run.
    files = {}
    for name in reversed(store.names()):
        with suppress(MissingFileError):  # A running job has dropped an old checkpoint.
            files[name] = store.read(name)
    return pack(files, compressed=True)


def _from_url(run: str, head: Head) -> bytes:
    try:
        return _archive(run)
    except StoreError as here:
        try:
            return _through_head(run, head)
        except PlansmithError as there:
            raise PlansmithError(f"{here}\nThrough the head: {there}") from there


def _through_head(run: str, head: Head) -> bytes:
    job = f"plansmith-fetch-{secrets.token_hex(4)}"
    # The store's address and credentials may be in the environment of the job that wrote the run.
    writers = [each for each in head.jobs() if (each["metadata"] or {}).get(jobs_log.RUN) == run]
    environment = max(writers, key=lambda each: each["start_time"])["runtime_env"] if writers else {}
    environment["py_modules"] = [m for m in environment.get("py_modules") or () if not head.has_lost(m)]
    head.submit(job, "plansmith.jobs.fetching", {_PLACE_FILE: run.encode()}, {}, environment)
    while (details := head.job(job))["status"] in ("PENDING", "RUNNING"):
        time.sleep(0.2)
    log = head.logs(job)
    head.delete(job)
    found = re.search(rf"^{_ARCHIVE}(\S+)$", log, re.MULTILINE)
    if details["status"] != "SUCCEEDED" or not found:
        raise PlansmithError(jobs_log.latest(log).message or jobs_log.gist(details["message"]))
    return base64.b64decode(found[1])

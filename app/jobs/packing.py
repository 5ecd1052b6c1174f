"""Checking a job on the user's machine, and packing all that it needs on the cluster."""

import json
import os
import posixpath
import threading
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from pydantic import TypeAdapter

from plansmith.cluster.shipping import files_under, plugin_files
from plansmith.corpus.errors import PlansmithError
from plansmith.corpus.readers.reading import Source
from plansmith.files import Location
from plansmith.jobs import log as jobs_log
from plansmith.realizer.plugin import Plugin
from plansmith.runs.inputs import Inputs, read_all
from plansmith.runs.recording import require_unused
from plansmith.runs.store import Store, StoreError
from plansmith.settings import Job, make_job
from plansmith.training.grid import Grid, Sweep
from plansmith.training.overview import chosen_settings

REQUEST = "plansmith_request.json"
INPUTS = "plansmith_inputs.json"

_INHERITED = ("workers", "min_workers")
_LOOK_SECONDS = 3


class Parcel(NamedTuple):
    files: dict[str, bytes]
    metadata: dict[str, str]


def lasting_place(out: Location, shared: bool) -> str:
    """Where the job is to write. A place that would go with the head is refused."""
    store = Store(out)
    if store.folder is None:
        url = urlsplit(store.location)
        if url.password or url.query:
            raise PlansmithError("--out must hold no password or key. Give the cluster its own credentials.")
        if url.scheme not in ("memory", "local"):
            return store.location
    elif shared and posixpath.isabs(folder := os.fspath(out).removeprefix("file://")):
        return posixpath.normpath(folder)
    raise PlansmithError(
        f"{out}: the run would exist only on the head's temporary disk, and be lost with it. "
        "Give an s3:// or gs:// URL; or, for a folder that outlives the head (a shared or mounted disk, "
        "or this machine if the head runs here), give its absolute path and add --shared."
    )


def require_unused_if_visible(run: str) -> None:
    """Refuse now what the job would refuse later. Only the cluster has to be able to reach the store."""
    refusals: list[PlansmithError] = []

    def look() -> None:
        try:
            with suppress(StoreError):
                require_unused(Store(run))
        except PlansmithError as error:
            refusals.append(error)

    looker = threading.Thread(target=look, daemon=True)
    looker.start()
    looker.join(_LOOK_SECONDS)
    if refusals:
        raise PlansmithError(f"{refusals[0]} On a cluster, `plansmith job resubmit` goes on with a run.")


def for_learning(
    corpus: Source,
    run: str,
    job: Job | Location | None,
    resume: bool,
    sweep: Sweep | None,
    ship: Sequence[Location],
    settings: Mapping[str, Any],
) -> Parcel:
    checked = make_job(job, **settings)
    grid = Grid.of(sweep, checked) if sweep else None
    inputs = read_all(corpus, checked)
    request = {
        "run": run,
        "resume": resume,
        "sweep": grid and grid.values,
        "settings": checked.model_dump(mode="json", exclude_unset=True),
        "chosen": chosen_settings(checked, grid),
    }
    parcel = _parcel(request, ship)
    parcel.files[INPUTS] = TypeAdapter(Inputs).dump_json(inputs)
    return parcel


def for_resuming(earlier: Mapping[str, str], ship: Sequence[Location], given: Mapping[str, Any]) -> Parcel:
    """`earlier` is the metadata of the job to go on from."""
    before = json.loads(earlier.get(jobs_log.SETTINGS, "{}"))
    settings = {name: value for name, value in given.items() if value is not None}
    if before.get("plugin") and "plugin" not in settings:
        raise PlansmithError(f"The job has a plug-in. Name it again to ship it: --plugin {before['plugin']}")
    if not settings.keys() & set(_INHERITED):
        settings |= {name: before.get(name) for name in _INHERITED}
    chosen = chosen_settings(make_job(**settings))
    return _parcel({"run": earlier[jobs_log.RUN], "settings": settings, "chosen": chosen}, ship)


def _parcel(request: dict[str, Any], ship: Sequence[Location]) -> Parcel:
    settings = request["settings"]
    remembered = {name: settings.get(name) for name in (*_INHERITED, "plugin")}
    files: dict[str, bytes] = {}
    for path in map(Path, ship):
        if not path.exists():
            raise PlansmithError(f"--ship {path}: no such file or folder")
        files |= files_under(path, Path(os.path.abspath(path)).name)  # noqa: PTH100 (a link keeps its name)
    if plugin := settings.get("plugin"):
        Plugin(plugin)
        settings["plugin"], own = plugin_files(plugin)
        files |= own
    files[REQUEST] = json.dumps(request).encode()
    notes = {jobs_log.SETTINGS: json.dumps(remembered), jobs_log.CHOSEN: json.dumps(request["chosen"])}
    return Parcel(files, {jobs_log.RUN: request["run"], **notes})

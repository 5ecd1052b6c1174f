"""What a job leaves on the head for its user, who may have no way to its run: metadata and a log."""

import json
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple, TypeVar

from plansmith.training.progress import Progress, Trial
from plansmith.views.terminal import describe

RUN = "plansmith_run"
"""The key of the run's place in a job's metadata. It marks the job as Plansmith's."""
SETTINGS = "plansmith_settings"
"""The key of the settings that a resubmitted job inherits."""
NAME = "plansmith_name"
CHOSEN = "plansmith_chosen"
"""The key of the settings that are shown until the driver has stated them."""
RESTARTED = "The driver was ended by"

_PROGRESS = "plansmith progress "
_TRIALS = "plansmith trials "
_CHOSEN = "plansmith settings "
_UNREAD = re.compile(
    rf"Running entrypoint for job |.*\tINFO job_manager\.py:|{_PROGRESS}|{_TRIALS}|{_CHOSEN}"
)
T = TypeVar("T")


class Logged(NamedTuple):
    """The last of each thing that a log states."""

    progress: Progress | None
    message: str
    """The last line after the progress."""
    trials: list[Trial]
    settings: dict[str, Any] | None


def progress_line(progress: Progress) -> str:
    return _PROGRESS + json.dumps(progress._asdict())


def trials_line(trials: Sequence[Trial]) -> str:
    return _TRIALS + json.dumps([trial._asdict() for trial in trials])


def settings_line(settings: Mapping[str, Any]) -> str:
    return _CHOSEN + json.dumps(settings)


def latest(log: str) -> Logged:
    lines = log.split("\n")[::-1]
    progress, since = None, []
    for line in lines:
        if progress := _progress(line):
            break
        since.append(line)
    if progress and any(line.startswith(RESTARTED) for line in since):
        progress = progress.idle()
    tables = (_parsed(line, _TRIALS, lambda rows: [Trial(**row) for row in rows]) for line in lines)
    return Logged(
        progress,
        next((line for line in since if line and not _UNREAD.match(line)), ""),
        next(filter(None, tables), []),
        next(filter(None, (_parsed(line, _CHOSEN, dict) for line in lines)), None),
    )


def readable(lines: Iterable[str]) -> Iterator[str]:
    for line in lines:
        if progress := _progress(line):
            yield describe(progress)
        elif not _UNREAD.match(line):
            yield line


def gist(ray_message: str) -> str:
    """Ray's word on a job, without the logs and tracebacks that it adds."""
    lines = ray_message.partition(", last available logs")[0].strip().split("\n")
    return " ".join(dict.fromkeys([lines[0], lines[-1].strip()])).rstrip(".") + "."


def _progress(line: str) -> Progress | None:
    return _parsed(line, _PROGRESS, lambda fields: Progress(**fields))


def _parsed(line: str, prefix: str, make: Callable[[Any], T]) -> T | None:
    try:
        return make(json.loads(line.removeprefix(prefix))) if line.startswith(prefix) else None
    except (ValueError, TypeError):  # It is half written, or from another version.
        return None

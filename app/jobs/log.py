"""What a job leaves on the head for its user, who may have no way to its run: metadata and a log."""

import json
import re
from collections.abc import Iterable, Iterator

from plansmith.training.progress import Progress
from plansmith.views.terminal import describe

RUN = "plansmith_run"
"""The key of the run's place in a job's metadata. It marks the job as Plansmith's."""
SETTINGS = "plansmith_settings"
"""The key of the settings that a resubmitted job inherits."""

_PROGRESS = "plansmith progress "
_RAY_CHATTER = re.compile(r"Running entrypoint for job |.*\tINFO job_manager\.py:")


def progress_line(progress: Progress) -> str:
    return _PROGRESS + json.dumps(progress._asdict())


def latest(log: str) -> tuple[Progress | None, str]:
    """The last progress in a log, and the last line after it."""
    message = ""
    for line in reversed(log.split("\n")):
        if progress := _progress(line):
            return progress, message
        if not message and not line.startswith(_PROGRESS) and not _RAY_CHATTER.match(line):
            message = line
    return None, message


def readable(lines: Iterable[str]) -> Iterator[str]:
    for line in lines:
        if progress := _progress(line):
            yield describe(progress)
        elif not _RAY_CHATTER.match(line):
            yield line


def gist(ray_message: str) -> str:
    """Ray's word on a job, without the logs and tracebacks that it adds."""
    lines = ray_message.partition(", last available logs")[0].strip().split("\n")
    return " ".join(dict.fromkeys([lines[0], lines[-1].strip()])).rstrip(".") + "."


def _progress(line: str) -> Progress | None:
    try:
        return Progress(**json.loads(line.removeprefix(_PROGRESS))) if line.startswith(_PROGRESS) else None
    except (ValueError, TypeError):  # It is half written, or from another version.
        return None

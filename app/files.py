"""The text files that users name: jobs, plans and background texts."""

import os
from pathlib import Path

from plansmith.corpus.errors import PlansmithError

Location = str | os.PathLike[str]
"""A path or, for a run, also a URL such as s3://bucket/run."""


def read_text(file: Location) -> str:
    """The text of a UTF-8 file."""
    try:
        return decode(Path(file).read_bytes(), os.fspath(file))
    except OSError as error:
        raise PlansmithError(f"{file}: {(error.strerror or str(error)).lower()}") from None


def decode(data: bytes, place: str) -> str:
    """UTF-8 bytes as text."""
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise PlansmithError(f"{place}:{line}: this is not UTF-8; save the file as UTF-8") from None

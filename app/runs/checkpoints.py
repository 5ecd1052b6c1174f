"""Checkpoints: named arrays, written atomically with a version and a checksum."""

import hashlib
import io
import re
import zipfile
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from plansmith.corpus.errors import PlansmithError
from plansmith.runs.store import MissingFileError, Store

FOLDER = "checkpoints"
VERSION = 1
# The newest, the previous, and one more: after a resume from the previous, the newest is a damaged file.
KEPT = 3

_NAME = re.compile(rf"{FOLDER}/(\d+)\.checkpoint")
_HEADER = re.compile(rb"plansmith checkpoint (\d+) ([0-9a-f]{64})")


def save(store: Store, state: Mapping[str, NDArray[Any]]) -> str:
    """Add a checkpoint and return its name. Old ones go only once the new one is whole."""
    numbers = _numbers(store)
    name = _name(max(numbers, default=0) + 1)
    store.write(name, _encode(state))
    for number in numbers[KEPT - 1 :]:
        store.remove(_name(number))
    return name


def load(store: Store, notify: Callable[[str], None] = lambda _: None) -> dict[str, NDArray[Any]] | None:
    """The newest sound checkpoint, or None if there never was one. `notify` hears of damaged ones."""
    numbers = _numbers(store)
    for number in numbers:
        place = store.place(_name(number))
        try:
            state = _decode(store.read(_name(number)), place)
        except MissingFileError:
            if _numbers(store) == numbers:
                raise
            return load(store, notify)  # A running driver has moved on since the listing.
        if state is not None:
            return state
        notify(f"{place} is damaged; trying the checkpoint before it")
    if numbers:
        raise PlansmithError(
            f"{store.place(FOLDER)}: every checkpoint is damaged. "
            "Restore one, or delete this folder to search again from the start."
        )
    return None


def remove_all(store: Store) -> None:
    """The oldest first, so that the newest is the one to be found while there is any."""
    for number in reversed(_numbers(store)):
        store.remove(_name(number))


def _name(number: int) -> str:
    return f"{FOLDER}/{number:06d}.checkpoint"


def _numbers(store: Store) -> list[int]:
    """Newest first."""
    matches = map(_NAME.fullmatch, store.names(FOLDER))
    return sorted((int(match[1]) for match in matches if match), reverse=True)


def _encode(state: Mapping[str, NDArray[Any]]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for key in sorted(state):
            # Unlike np.savez, this takes any key and stamps no date: equal states give equal bytes.
            with archive.open(zipfile.ZipInfo(f"{key}.npy"), "w", force_zip64=True) as member:
                np.save(member, state[key], allow_pickle=False)
    body = buffer.getvalue()
    return f"plansmith checkpoint {VERSION} {hashlib.sha256(body).hexdigest()}\n".encode() + body


def _decode(data: bytes, place: str) -> dict[str, NDArray[Any]] | None:
    """None if the bytes are damaged."""
    first_line, _, body = data.partition(b"\n")
    header = _HEADER.fullmatch(first_line)
    if header and int(header[1]) > VERSION:
        raise PlansmithError(
            f"{place}: checkpoint format {int(header[1])} is from a newer Plansmith; "
            f"this one reads format {VERSION}. Upgrade Plansmith."
        )
    if not header or int(header[1]) != VERSION or header[2].decode() != hashlib.sha256(body).hexdigest():
        return None
    try:
        with np.load(io.BytesIO(body), allow_pickle=False) as arrays:
            return dict(arrays)
    except (ValueError, EOFError, zipfile.BadZipFile):
        return None

"""Where a run's files live: a folder, or an fsspec URL such as s3:// or gs://."""

import os
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import Any

from plansmith.corpus.errors import PlansmithError

_EXTRAS = {"s3": "s3", "s3a": "s3", "gs": "gcs", "gcs": "gcs"}
# Seconds before each try. A write that collides with one still under way is refused, and both may be.
_CLAIM_PAUSES = (0.0, 0.2, 1.0)


class StoreError(PlansmithError):
    """The store could not do what was asked. What it held before is unchanged."""


class MissingFileError(StoreError):
    """The store has no file of that name."""


def local_path(name: str | os.PathLike[str]) -> Path:
    """A path with its `~` expanded. As in a shell, a `~name` that is no user's stays as it is."""
    return Path(os.path.expanduser(name))  # noqa: PTH111 (pathlib's raises for such a name)


class Store:
    """Named files under one location. A name may have folders in it, joined by "/"."""

    def __init__(self, location: str | os.PathLike[str]) -> None:
        text = os.fspath(location).removeprefix("file://")
        self.folder = None if "://" in text else local_path(text)
        self.location = text.rstrip("/") if self.folder is None else str(self.folder)
        # The lease sets this, so that a driver that has lost its run can no longer change it.
        self.guard: Callable[[], None] = lambda: None

    def __str__(self) -> str:
        return self.location

    def place(self, name: str) -> str:
        """The file's full path or URL, for messages."""
        return f"{self.location}/{name}" if name else self.location

    def inside(self, folder: str) -> "Store":
        """The store of one of its folders, under the same lease."""
        inner = Store(self.place(folder))
        inner.guard = self.guard
        if self.folder is None:
            inner._remote = self._remote
        return inner

    def read(self, name: str) -> bytes:
        with self._explained("read", name):
            if self.folder is not None:
                return (self.folder / name).read_bytes()
            return bytes(self._remote.cat_file(self.place(name)))

    def read_if_there(self, name: str) -> bytes | None:
        try:
            return self.read(name)
        except MissingFileError:
            return None

    def write(self, name: str, data: bytes) -> None:
        """Replace the file in one step: a reader, or a crash, finds the old bytes or the new."""
        self.guard()
        with self._explained("write", name):
            if self.folder is not None:
                _replace(self.folder / name, data)
            else:
                self._remote.pipe_file(self.place(name), data)

    def claim(self, name: str, data: bytes) -> bool:
        """Write an object under a URL unless it exists. Of several who try at once, one succeeds.

        Each must bring other `data`. Servers word a refusal in many ways, and one may store the object
        and yet answer with an error, so after any error it is the object that says who has won.
        """
        for pause in _CLAIM_PAUSES:
            time.sleep(pause)
            try:
                with self._explained("write", name):
                    self._remote.pipe_file(self.place(name), data, mode="create")
                return True
            except StoreError as error:
                failure = error
            with suppress(MissingFileError):
                return self.read(name) == data
        raise failure

    def exists(self, name: str) -> bool:
        with self._explained("read", name):
            if self.folder is not None:
                return (self.folder / name).exists()
            # fsspec's own exists() can answer False for a store that is merely down.
            with suppress(FileNotFoundError):
                return bool(self._remote.info(self.place(name)))
            return False

    def names(self, folder: str = "") -> list[str]:
        """All files under a folder, sorted, without the hidden ones (leases, unfinished writes)."""
        with self._explained("list", folder):
            if self.folder is not None:
                top = self.folder / folder
                found = [path.relative_to(top).as_posix() for path in top.rglob("*") if path.is_file()]
            else:
                root = self._remote._strip_protocol(self.place(folder)) + "/"
                found = [path.removeprefix(root) for path in self._remote.find(root) if path.startswith(root)]
        shown = [name for name in found if name and not any(part[:1] == "." for part in name.split("/"))]
        return sorted(f"{folder}/{name}" if folder else name for name in shown)

    def remove(self, name: str) -> None:
        """Delete the file, if it is there."""
        self.guard()
        with self._explained("remove", name), suppress(FileNotFoundError):
            if self.folder is not None:
                (self.folder / name).unlink()
            else:
                self._remote.rm_file(self.place(name))

    @cached_property
    def _remote(self) -> Any:
        import fsspec

        protocol = self.location.partition("://")[0]
        try:
            # Other processes write here too, so a remembered listing would be wrong.
            return fsspec.core.url_to_fs(self.location, use_listings_cache=False, skip_instance_cache=True)[0]
        except ImportError as error:
            advice = f"pip install 'plansmith[{_EXTRAS[protocol]}]'" if protocol in _EXTRAS else error
            raise StoreError(f"{self}: {protocol}:// needs another package: {advice}") from error
        except ValueError as error:
            raise StoreError(f"{self}: {error}. Use a folder, s3:// or gs://.") from error

    @contextmanager
    def _explained(self, action: str, name: str) -> Iterator[None]:
        try:
            yield
        except PlansmithError:
            raise
        except Exception as error:  # Each cloud's client has exceptions of its own.
            if isinstance(error, FileNotFoundError) and action == "read":
                raise MissingFileError(f"{self.place(name)}: no such file") from error
            cause = getattr(error, "strerror", None) or str(error) or type(error).__name__
            raise StoreError(f"{self.place(name)}: cannot {action}: {cause}") from error


def _replace(path: Path, data: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    # One fixed name, so that what a killed driver leaves is used up by the next write.
    unfinished = path.with_name(f".{path.name}.part")
    try:
        with unfinished.open("wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        unfinished.replace(path)
    finally:
        unfinished.unlink(missing_ok=True)

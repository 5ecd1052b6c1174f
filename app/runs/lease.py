"""One driver a run: a second live driver is refused, and a dead one locks nothing."""

import json
import os
import socket
import threading
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import filelock

from plansmith.corpus.errors import PlansmithError
from plansmith.runs.store import Store, StoreError

FOLDER = ".lease"
# A driver that has not renewed its lease on an object store for this many seconds counts as dead.
TERM = 15.0
_RENEWALS_PER_TERM = 10


class LeaseError(PlansmithError):
    """Another driver has the run."""


@contextmanager
def lease(store: Store, notify: Callable[[str], None] = lambda _: None, term: float = TERM) -> Iterator[None]:
    """Be the only writer of the run in `store`. `notify` hears if that means waiting."""
    if store.folder is not None:
        with _locked(store.folder):
            yield
        return
    held = _ObjectLease(Store(store.location), term)
    held.acquire(notify)
    store.guard = held.check
    try:
        yield
    finally:
        store.guard = lambda: None
        held.release()


def is_held(store: Store, term: float = TERM) -> bool:
    """Whether a live driver has the run. To be sure that one on an object store is dead takes seconds."""
    if store.folder is None:
        return _ObjectLease(store, term).is_renewed()
    if not store.exists(FOLDER):
        return False
    try:
        with filelock.FileLock(store.folder / FOLDER, timeout=0):
            return False
    except filelock.Timeout:
        return True
    except OSError:  # A folder that this user may only read.
        return False


@contextmanager
def lease_of_new(store: Store, notify: Callable[[str], None]) -> Iterator[None]:
    """A lease that takes back the folders that it made, if no run came of it."""
    folders = (store.folder, *store.folder.parents) if store.folder else ()
    made = [folder for folder in folders if not folder.exists()]
    try:
        with lease(store, notify):
            yield
    except PlansmithError as error:
        if made and not isinstance(error, LeaseError) and not store.names():
            with suppress(OSError):
                (made[0] / FOLDER).unlink(missing_ok=True)
                for folder in made:
                    folder.rmdir()
        raise


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    """In a folder the operating system keeps the lock, and drops it when its process dies."""
    lock = filelock.FileLock(folder / FOLDER, thread_local=False)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        # A driver killed a moment ago may not have been cleared away yet.
        lock.acquire(timeout=1)
    except filelock.Timeout:
        raise _in_use(str(folder), "another driver") from None
    except OSError as error:
        raise StoreError(f"{folder}: cannot write: {error.strerror}") from error
    try:
        yield
    finally:
        lock.release()


def _in_use(location: str, holder: str) -> LeaseError:
    return LeaseError(f"{location}: the run is in use by {holder}. Stop that one first, or let it finish.")


class _ObjectLease:
    """Numbered objects, each created by exactly one driver; the highest number holds the run.

    The holder keeps rewriting its object. A newcomer watches for a change by its own clock, so the
    machines' clocks need not agree.
    """

    def __init__(self, store: Store, term: float) -> None:
        self._store = store
        self._term = term
        self._number = 0
        self._released = threading.Event()
        self._renewer = threading.Thread(target=self._renew, name="plansmith-lease", daemon=True)

    def acquire(self, notify: Callable[[str], None]) -> None:
        earlier = self._numbers()
        if earlier:
            self._outwait(max(earlier), notify)
        self._number = max(earlier, default=0) + 1
        if not self._store.claim(f"{FOLDER}/{self._number}", self._sign_of_life()):
            raise _in_use(self._store.location, "another driver")
        self.check()
        for number in earlier:
            self._store.remove(f"{FOLDER}/{number}")
        self._renewer.start()

    def check(self) -> None:
        if max(self._numbers(), default=0) > self._number:
            raise LeaseError(f"{self._store}: another driver has taken over the run, so this one stops.")

    def is_renewed(self) -> bool:
        number = max(self._numbers(), default=0)
        first = latest = self._read(number)
        deadline = time.monotonic() + 3 * self._term / _RENEWALS_PER_TERM
        while latest and latest == first and time.monotonic() < deadline:
            time.sleep(self._term / _RENEWALS_PER_TERM / 4)
            latest = self._read(number)
        return latest not in (b"", first)

    def release(self) -> None:
        self._released.set()
        self._renewer.join()
        # If the store is down, the lease runs out by itself.
        with suppress(StoreError):
            self._store.write(f"{FOLDER}/{self._number}", b"")

    def _outwait(self, number: int, notify: Callable[[str], None]) -> None:
        """Return once that lease is released or has run out; raise if its holder is alive."""
        latest = self._read(number)
        if not latest:
            return
        holder = json.loads(latest)["holder"]
        notify(f"Waiting up to {self._term:.0f} s to see whether {holder} still drives this run")
        seen = {latest}
        deadline = time.monotonic() + self._term
        while latest and time.monotonic() < deadline:
            time.sleep(self._term / _RENEWALS_PER_TERM / 2)
            latest = self._read(number)
            seen.add(latest)
            # One renewal proves nothing: it may have been on its way when its driver died.
            if latest and len(seen) > 2:
                raise _in_use(self._store.location, holder)

    def _renew(self) -> None:
        while not self._released.wait(self._term / _RENEWALS_PER_TERM):
            # A missed renewal is safe: check() comes before every write to the run.
            with suppress(StoreError):
                self._store.write(f"{FOLDER}/{self._number}", self._sign_of_life())

    def _read(self, number: int) -> bytes:
        return self._store.read_if_there(f"{FOLDER}/{number}") or b""

    def _numbers(self) -> list[int]:
        leaves = (name.removeprefix(f"{FOLDER}/") for name in self._store.names(FOLDER))
        return [int(leaf) for leaf in leaves if leaf.isdecimal()]

    @staticmethod
    def _sign_of_life() -> bytes:
        holder = f"process {os.getpid()} on {socket.gethostname()}"
        return json.dumps({"holder": holder, "renewal": uuid.uuid4().hex}).encode()

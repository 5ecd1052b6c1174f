"""Get every piece of a round done exactly once, on workers that come, stall and die."""

import itertools
import time
from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple, Protocol

from plansmith.cluster.scheduling import Call, Piece, Schedule
from plansmith.corpus.errors import PlansmithError

TRIES = 5
# A worker that is silent for this long, and for far longer than calls have taken, counts as frozen.
PATIENCE = 30.0
# A worker's first call of a kind may have kernels to compile, or a user's realizer to load.
FIRST_CALL_FACTOR = 4
START_PATIENCE = PATIENCE * FIRST_CALL_FACTOR
_POLL = 0.25
_FIRST_NOTICE = 5.0
_NOTICE_EVERY = 60.0

Request = Callable[[tuple[Piece, ...]], tuple[Any, ...]]


class Event(NamedTuple):
    """News of one worker. `value` is the result, or the cause in words.

    A worker is "placed" once it has a process, and "ready" once it has loaded the problem.
    """

    worker: int
    what: Literal["placed", "ready", "done", "raised", "died", "preempted"]
    value: Any = None


class Fleet(Protocol):
    """The workers, as the dispatcher sees them: Ray actors, or simulated ones in tests."""

    def start(self, worker: int) -> None: ...
    def stop(self, worker: int) -> None: ...
    def send(self, worker: int, request: tuple[Any, ...]) -> None: ...
    def events(self, timeout: float) -> list[Event]: ...
    def wanted(self, ready: int) -> int:
        """How many workers to have or to ask for, now."""

    def shortage(self) -> str:
        """Why there may be no worker."""


@dataclass
class _Starting:
    since: float
    failures: int
    """How many of its forerunners failed to start."""
    placed: bool = False


@dataclass
class _Ready:
    heard: float
    kinds: set[Hashable] = field(default_factory=set)


class Dispatcher:
    def __init__(
        self,
        fleet: Fleet,
        notify: Callable[[str], None],
        interrupt: Callable[[], None],
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self._fleet, self._notify, self._interrupt, self._clock = fleet, notify, interrupt, clock
        self._schedule = Schedule()
        self._names = itertools.count(1)
        self._ready: dict[int, _Ready] = {}
        self._starting: dict[int, _Starting] = {}
        # When a failed start may be tried again, with the number of failures so far.
        self._postponed: list[tuple[float, int]] = []
        self._failures: Counter[Piece] = Counter()
        self._failed_at: dict[Piece, float] = {}
        self._longest_call = 0.0
        self._next_notice = 0.0
        self._resize()

    @property
    def workers(self) -> int:
        return len(self._ready)

    def seconds(self, kind: Hashable, weight: float) -> float:
        """How long a worker has lately needed for so much work; 0 if there has been none."""
        return weight * self._schedule.usual_pace(kind)

    def run(
        self, kind: Hashable, pieces: Sequence[Piece], request: Request
    ) -> Iterator[tuple[tuple[Piece, ...], Any]]:
        """Results as they come, each with the pieces that it is for. `request` words a call."""
        self._schedule.begin(kind, pieces)
        self._failures.clear()
        self._failed_at.clear()
        self._next_notice = self._clock() + _FIRST_NOTICE
        timeout = 0.0
        while not self._schedule.finished:
            self._interrupt()
            results = self.look(timeout)
            # The last heard from are the likeliest to be alive.
            idle = sorted(self._ready, key=lambda worker: -self._ready[worker].heard)
            for call in self._schedule.assign(idle, self._clock()):
                self._fleet.send(call.worker, request(call.pieces))
            yield from results
            self._say_if_waiting()
            timeout = _POLL

    def look(self, timeout: float = 0.0) -> list[tuple[tuple[Piece, ...], Any]]:
        """Hear the workers' news, and replace those that are lost. Between rounds there are no results."""
        results = [result for event in self._fleet.events(timeout) if (result := self._note(event))]
        self._end_frozen()
        self._end_frozen_starts()
        self._resize()
        return results

    def _note(self, event: Event) -> tuple[tuple[Piece, ...], Any] | None:
        worker, now = event.worker, self._clock()
        if worker in self._starting:
            self._note_start(event)
            return None
        call = self._schedule.call_of(worker)
        assert call is not None
        if event.what == "done":
            self._ready[worker].heard = now
            self._ready[worker].kinds.add(call.kind)
            if self._schedule.finish(call, now):
                self._longest_call = max(self._longest_call, now - call.sent)
                return call.pieces, event.value
        elif event.what == "raised":
            self._ready[worker].heard = now
            self._blame(call, event.value)
            self._schedule.give_back(worker)
        else:
            self._lose(call, event.value, blamed=event.what == "died")
        return None

    def _note_start(self, event: Event) -> None:
        if event.what == "placed":
            self._starting[event.worker].since, self._starting[event.worker].placed = self._clock(), True
            return
        failures = self._starting.pop(event.worker).failures + (event.what != "preempted")
        if event.what == "ready":
            self._ready[event.worker] = _Ready(self._clock())
            self._schedule.join(event.worker)
            return
        self._fleet.stop(event.worker)
        if failures >= TRIES and not self._ready:
            raise PlansmithError(f"No worker could start in {TRIES} tries. The last time: {event.value}")
        if failures == 1:
            self._notify(f"A worker could not start: {event.value}")
        # One bad node among good ones must neither end the job nor keep the driver busy.
        self._postponed.append((self._clock() + min(2.0**failures / 8, 60.0), failures))

    def _lose(self, call: Call, cause: str, blamed: bool) -> None:
        if blamed:
            self._blame(call, cause)
        self._notify(f"Lost a worker, whose work will be done again: {cause}")
        self._dismiss(call.worker)

    def _blame(self, call: Call, cause: str) -> None:
        if not self._schedule.needed(call):
            return
        for piece in call.pieces:
            # Workers that died together while idle are found out one by one. That is one failure.
            if self._ready[call.worker].heard >= self._failed_at.get(piece, float("-inf")):
                self._failures[piece] += 1
                self._failed_at[piece] = self._clock()
            if self._failures[piece] >= TRIES:
                raise PlansmithError(f"The same work failed {TRIES} times. The last time: {cause}")

    def _end_frozen(self) -> None:
        now = self._clock()
        for worker, state in list(self._ready.items()):
            call = self._schedule.call_of(worker)
            if call is None or now - call.sent < PATIENCE:
                continue
            factor = 1 if call.kind in state.kinds else FIRST_CALL_FACTOR
            patience = max(PATIENCE * factor, 3 * self._longest_call)
            # Work that is merely very long gets through on a later try.
            patience *= 2 ** max(self._failures[piece] for piece in call.pieces)
            if now - call.sent > patience:
                self._lose(call, f"no answer in {patience:.0f} s", blamed=True)

    def _end_frozen_starts(self) -> None:
        for worker, state in list(self._starting.items()):
            patience = START_PATIENCE * 2 ** min(state.failures, TRIES)
            if self._clock() - state.since <= patience:
                continue
            if state.placed:
                self._note_start(Event(worker, "died", f"no answer in {patience:.0f} s"))
            else:
                # Frozen or waiting for a CPU: there is no telling which, and to ask again harms neither.
                self._start(self._starting.pop(worker).failures)
                self._fleet.stop(worker)

    def _resize(self) -> None:
        wanted = self._fleet.wanted(len(self._ready))
        for entry in [entry for entry in self._postponed if entry[0] <= self._clock()]:
            self._postponed.remove(entry)
            self._start(entry[1])
        for _ in range(wanted - len(self._ready) - len(self._starting) - len(self._postponed)):
            self._start(0)
        while self._starting and len(self._ready) + len(self._starting) > wanted:
            self._fleet.stop(self._starting.popitem()[0])
        if len(self._ready) > wanted:
            idle = [worker for worker in reversed(self._ready) if self._schedule.call_of(worker) is None]
            for worker in idle[: len(self._ready) - wanted]:
                self._dismiss(worker)

    def _start(self, failures: int) -> None:
        worker = next(self._names)
        self._starting[worker] = _Starting(self._clock(), failures)
        self._fleet.start(worker)

    def _dismiss(self, worker: int) -> None:
        self._fleet.stop(worker)
        self._schedule.leave(worker)
        del self._ready[worker]

    def _say_if_waiting(self) -> None:
        now = self._clock()
        if self._ready:
            self._next_notice = now + _FIRST_NOTICE
        elif now >= self._next_notice:
            self._notify(f"Waiting for a worker: {self._fleet.shortage()}")
            self._next_notice = now + _NOTICE_EVERY

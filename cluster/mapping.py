"""A job's actors as workers for maps over shards, with the search's recovery from faults."""

import dataclasses
import functools
import io
import itertools
import pickle
import time
from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeVar

import numpy as np
from ray import cloudpickle

from plansmith.cluster.dispatcher import Dispatcher
from plansmith.cluster.fleet import RayFleet
from plansmith.cluster.members import Step
from plansmith.cluster.scheduling import Piece
from plansmith.cluster.session import users_home
from plansmith.cluster.worker import ShardWorker
from plansmith.corpus.facts.table import Fact, Structure
from plansmith.corpus.languages import LANGUAGES, Language
from plansmith.corpus.records import Message, Record, make

T = TypeVar("T")
R = TypeVar("R")

WORTH_SENDING = 0.5
"""The seconds of work from which a map is sent to actors."""
LEAST_GAIN = 3.0
"""A shard's work must take so many times as long as its pickling. Its result is still to be unpickled."""
_WORTH_A_TEAM = 6
"""How many times more work pays for a team, whose members each need all the records."""
_WAITED, _LONGEST_WAIT = 1.0, 10.0
"""The driver waits for a team's actors for so many times what it would need alone, or these seconds."""
_POLL = 0.1
_CloudPickler: Any = cloudpickle.CloudPickler
_CACHED = type(functools.cache(len))


class _Pickler(_CloudPickler):  # type: ignore[misc]
    """Sends closures, caches as empty ones, a language by its name, and facts as plain data."""

    def reducer_override(self, value: Any) -> Any:
        # Plain tuples are pickled many times as fast as named ones.
        if type(value) is Record:
            return _record, (value.id, list(map(tuple, value.messages)), *value[2:])
        if isinstance(value, tuple) and hasattr(value, "_fields"):
            return make, (type(value), tuple(value))
        if type(value) is Structure:
            rest = {one.name: getattr(value, one.name) for one in dataclasses.fields(value) if one.repr}
            return _structure, (list(map(tuple, rest.pop("facts"))), rest)
        if isinstance(value, Language):
            return _language, (value.code,)
        if isinstance(value, _CACHED):
            function = value.__wrapped__
            if hasattr(function, "__self__") or "<locals>" in function.__qualname__:
                return functools.cache, (function,)
        return super().reducer_override(value)


def _language(code: str) -> Language:
    return LANGUAGES[code]


def _record(name: str | int, messages: list[tuple[Any, ...]], *rest: Any) -> Record:
    return Record(name, tuple([make(Message, one) for one in messages]), *rest)


def _structure(facts: list[tuple[Any, ...]], rest: dict[str, Any]) -> Structure:
    return Structure(tuple([make(Fact, one) for one in facts]), **rest)


def _pickled(value: object) -> bytes:
    file = io.BytesIO()
    _Pickler(file).dump(value)
    return file.getvalue()


class RayWorkers:
    """Asks for actors at the first map that is worth sending. A map never waits for the first of them."""

    def __init__(
        self,
        address: str,
        min_workers: int | None,
        max_workers: int | None,
        notify: Callable[[str], None],
        interrupt: Callable[[], None],
    ) -> None:
        """The caller is connected to `address`."""
        self._new_fleet = functools.partial(
            RayFleet, ShardWorker, min_workers or 1, max_workers, users_home(address)
        )
        self._listeners = notify, interrupt
        self._started: tuple[RayFleet, Dispatcher] | None = None
        self._numbers = itertools.count()
        self._too_light: object = None

    def run(
        self, work: Callable[[Sequence[T]], R], shards: Mapping[int, Sequence[T]], pace: float
    ) -> Mapping[int, R]:
        """All the results; or none, if the driver does better to go on by itself for now."""
        if pace * len(shards) < WORTH_SENDING or work is self._too_light:
            return {}
        _, dispatcher = self.started()
        dispatcher.look()
        if not dispatcher.workers:
            return {}
        begun = time.thread_time()
        _pickled(next(iter(shards.values())))
        if pace < LEAST_GAIN * (time.thread_time() - begun):
            self._too_light = work
            return {}
        number, shared = self._share(work)

        def request(pieces: tuple[Piece, ...]) -> tuple[Any, ...]:
            return "map", number, shared, [_pickled(shards[piece.part]) for piece in pieces]

        return {
            piece.part: pickle.loads(result)
            for pieces, results in dispatcher.run(number, [Piece(None, at) for at in shards], request)
            for piece, result in zip(pieces, results, strict=False)
        }

    def start(self, task: Callable[[], R]) -> None:
        """A task reads the whole corpus, which would take as long to send."""

    def team_size(self, seconds: float) -> int:
        """The actors that are ready, after a wait for those that have a CPU."""
        if seconds < _WORTH_A_TEAM * WORTH_SENDING:
            return 1
        (fleet, dispatcher), until = self.started(), time.monotonic() + min(_WAITED * seconds, _LONGEST_WAIT)
        dispatcher.look()
        while dispatcher.workers < fleet.capacity > 1 and time.monotonic() < until:
            self._listeners[1]()
            dispatcher.look(_POLL)
        return max(1, dispatcher.workers)

    def run_team(self, work: Callable[[range], R], shares: Sequence[range]) -> list[R] | None:
        """The driver only passes on what the members exchange. None if one meets an error of the user's."""
        (fleet, dispatcher), (number, shared) = self.started(), self._share(work)
        members, rounds = [Piece(rank, number, resident=True) for rank in range(len(shares))], list[object]()

        def request(pieces: tuple[Piece, ...]) -> tuple[Any, ...]:
            return "step", number, shared, shares, [piece.shard for piece in pieces], rounds

        while True:
            steps: dict[Piece, Step] = {}
            for pieces, found in dispatcher.run((number, len(rounds)), members, request):
                steps.update(zip(pieces, found, strict=False))
            if len(steps) < len(members):
                return None
            values = [steps[member].value for member in members]
            if steps[members[0]].last:
                return list(map(pickle.loads, values))
            rounds.append(fleet.share(values))

    def _share(self, work: object) -> tuple[int, object]:
        # An array is read where it lies in a node's shared memory, so later calls do not copy it.
        return next(self._numbers), self.started()[0].share(np.frombuffer(_pickled(work), np.uint8))

    def started(self) -> tuple[RayFleet, Dispatcher]:
        """Ask for the actors, if that has not been done."""
        if self._started is None:
            fleet = self._new_fleet()
            self._started = fleet, Dispatcher(fleet, *self._listeners)
        return self._started

    def close(self) -> None:
        """End the actors, whose CPUs the search's will need."""
        if self._started is not None:
            self._started[0].close()

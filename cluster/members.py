"""A member of a team on an actor, which runs from one exchange to the next with each call."""

import pickle
from collections.abc import Callable, Sequence
from queue import SimpleQueue
from threading import Thread
from typing import Any, NamedTuple

from plansmith.corpus.shards.teams import Seat


class Step(NamedTuple):
    """A member's pickled value for the others, or else its result."""

    value: bytes
    last: bool


class Member:
    """Its work waits between calls in a thread of its own."""

    def __init__(self, work: Callable[[range], object], shares: Sequence[range], rank: int) -> None:
        self.rounds = 0
        """How many it has been told."""
        self._rank = rank
        self._told = SimpleQueue[Sequence[bytes] | None]()
        self._steps = SimpleQueue[Step | BaseException]()
        seat = Seat(rank, len(shares), self._exchange)
        Thread(target=self._run, args=(seat, work, shares[rank]), daemon=True).start()
        self._latest = self._steps.get()

    def tell(self, values: Sequence[bytes]) -> None:
        """Give it every member's value of the next round, and let it work on."""
        self.step()
        self.rounds += 1
        self._told.put(values)
        self._latest = self._steps.get()

    def step(self) -> Step:
        """Where it stands. An error of its work is raised here."""
        if isinstance(self._latest, BaseException):
            raise self._latest
        return self._latest

    def dismiss(self) -> None:
        """End its work, and so free its share."""
        self._told.put(None)

    def _run(self, seat: Seat, work: Callable[[range], object], share: range) -> None:
        try:
            self._steps.put(Step(pickle.dumps(seat.work(work, share)), True))
        except BaseException as error:
            self._steps.put(error)

    def _exchange(self, own: object) -> list[Any]:
        self._steps.put(Step(pickle.dumps(own), False))
        if (values := self._told.get()) is None:
            raise SystemExit
        return [own if at == self._rank else pickle.loads(value) for at, value in enumerate(values)]

"""Which worker does which piece of a round. No Ray and no clock: the dispatcher brings both.

A piece goes back to the worker that did it last, whose caches are warm. It moves only when that
worker is gone, or so far behind that a cold cache is the lesser cost. The same rule gives work to a
worker that joins, and takes it from one that is slow.
"""

import statistics
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field

# A call costs a few milliseconds, so it should carry far more work than that; but work that has
# been sent cannot be shared out, so not too much.
SHORTEST_CALL = 0.05
LONGEST_CALL = 0.5
# A call is late, and is run a second time, after this many times its expected length plus a grace.
LATE_FACTOR = 3.0
GRACE = 1.0
# How much longer than at home a piece is taken to need on a worker with a cold cache.
COLD_FACTOR = 1.5


@dataclass(frozen=True)
class Piece:
    """The least work that can be sent. Pieces of one `shard` share caches; None has no cache."""

    shard: int | None
    part: int
    weight: float = 1.0
    resident: bool = False
    """Whether it goes on from what its worker has kept. A second copy would have to start from nothing."""


@dataclass(eq=False)
class Call:
    worker: int
    kind: Hashable
    pieces: tuple[Piece, ...]
    sent: float
    expected: float

    def late(self, now: float) -> bool:
        return now - self.sent > LATE_FACTOR * self.expected + GRACE


@dataclass
class _Worker:
    call: Call | None = None
    shards: set[int | None] = field(default_factory=set)
    # Seconds for one unit of weight, by kind of work.
    pace: dict[Hashable, float] = field(default_factory=dict)


class Schedule:
    def __init__(self) -> None:
        self._workers: dict[int, _Worker] = {}
        self._homes: dict[tuple[int | None, int], int] = {}
        self._kind: Hashable = None
        self._shards: set[int] = set()
        self._queue: list[Piece] = []
        # The pieces that are out, as they were sent together, with each call that is on them.
        self._out: dict[tuple[Piece, ...], list[Call]] = {}

    @property
    def finished(self) -> bool:
        return not self._queue and not self._out

    def begin(self, kind: Hashable, pieces: Sequence[Piece]) -> None:
        """Start a round. Calls left from earlier rounds keep their workers busy, and count for nothing."""
        self._kind, self._queue, self._out = kind, list(pieces), {}
        self._shards = {piece.shard for piece in pieces if piece.shard is not None}

    def join(self, worker: int) -> None:
        self._workers[worker] = _Worker()

    def leave(self, worker: int) -> None:
        self.give_back(worker)
        del self._workers[worker]
        self._homes = {key: home for key, home in self._homes.items() if home != worker}

    def call_of(self, worker: int) -> Call | None:
        return self._workers[worker].call

    def usual_pace(self, kind: Hashable) -> float:
        """Seconds for one unit of weight; 0 until some work of this kind has been done."""
        paces = [worker.pace[kind] for worker in self._workers.values() if kind in worker.pace]
        return statistics.median_low(paces) if paces else 0.0

    def needed(self, call: Call) -> bool:
        """Whether the round still waits for this call's pieces."""
        return call in self._out.get(call.pieces, ())

    def give_back(self, worker: int) -> None:
        """The worker's call, if any, will bring no result."""
        call, self._workers[worker].call = self._workers[worker].call, None
        if call is not None and self.needed(call):
            self._out[call.pieces].remove(call)
            if not self._out[call.pieces]:
                del self._out[call.pieces]
                self._queue[:0] = call.pieces

    def finish(self, call: Call, now: float) -> bool:
        """Note a result. True if it is the first for its pieces, and so the one to count."""
        worker = self._workers[call.worker]
        worker.call = None
        pace = (now - call.sent) / _weight(call.pieces)
        # Caches and compiled kernels make work quicker all at once; a slow call may be chance.
        worker.pace[call.kind] = min(pace, (pace + worker.pace.get(call.kind, pace)) / 2)
        worker.shards.update(piece.shard for piece in call.pieces)
        if not self.needed(call):
            return False
        del self._out[call.pieces]
        self._homes.update({(p.shard, p.part): call.worker for p in call.pieces if p.shard is not None})
        return True

    def assign(self, idle: Sequence[int], now: float) -> list[Call]:
        """New calls for some of the idle workers. Each gets its own work before any takes another's."""
        calls = []
        for choose in (self._own, self._homeless, self._stolen, self._overdue):
            for worker in idle:
                if self._workers[worker].call is None and (pieces := choose(worker, now)):
                    calls.append(self._send(worker, tuple(pieces), now))
        return calls

    def _send(self, worker: int, pieces: tuple[Piece, ...], now: float) -> Call:
        call = Call(worker, self._kind, pieces, now, _weight(pieces) * self.usual_pace(self._kind))
        self._workers[worker].call = call
        self._out.setdefault(pieces, []).append(call)
        taken = set(pieces)
        self._queue = [piece for piece in self._queue if piece not in taken]
        return call

    def _own(self, worker: int, now: float) -> list[Piece]:
        own = self._queued_for(worker)
        return self._batch(worker, own, _weight(own) / 2)

    def _homeless(self, worker: int, now: float) -> list[Piece]:
        pool = self._queued_for(None)
        if pool and self._shards:
            mine = self._shards & self._workers[worker].shards
            begun = {piece.shard for pieces in self._out for piece in pieces}
            others = self._shards & begun.union(*(other.shards for other in self._workers.values()))

            def preference(piece: Piece) -> tuple[bool, bool, int]:
                """Neighbouring shards have like sentences: grow one's own stretch, or begin far from all."""
                gap = min((abs((piece.shard or 0) - shard) for shard in mine or others), default=0)
                return piece.shard not in mine, piece.shard in others, gap if mine else -gap

            pool.sort(key=preference)
        return self._batch(worker, pool, _weight(pool) / (2 * len(self._workers)))

    def _stolen(self, thief: int, now: float) -> list[Piece]:
        queues: dict[int, list[Piece]] = {}
        for piece in self._queue:
            if (home := self._homes.get((piece.shard, piece.part))) is not None:
                queues.setdefault(home, []).append(piece)
        if not queues:
            return []
        backlog = {worker: self._backlog(worker, queue, now) for worker, queue in queues.items()}
        victim = max(backlog, key=backlog.__getitem__)
        known = self._workers[thief].shards
        # From the end of the queue, and first those shards that the thief has had before.
        queue = sorted(queues[victim], key=lambda piece: piece.shard in known)[::-1]
        pieces = self._batch(thief, queue, _weight(queue) / 4)
        cost = _weight(pieces) * self._pace(thief) * (1 if pieces[0].shard in known else COLD_FACTOR)
        return pieces if backlog[victim] > cost + SHORTEST_CALL else []

    def _overdue(self, worker: int, now: float) -> list[Piece]:
        # Until something has finished, there is no telling a late call from a long one.
        if pace := self.usual_pace(self._kind):
            for pieces, calls in self._out.items():
                expected = _weight(pieces) * pace
                # Each further copy waits twice as long, so that long work does not draw in everyone.
                late = now - calls[-1].sent > (LATE_FACTOR * expected + GRACE) * 2 ** (len(calls) - 1)
                if late and not pieces[0].resident:
                    return list(pieces)
        return []

    def _backlog(self, worker: int, queue: Sequence[Piece], now: float) -> float:
        """Seconds until the worker will have done its call and its queue."""
        call = self._workers[worker].call
        if call is not None and call.late(now):
            return float("inf")
        running = 0.0 if call is None else abs(call.sent + call.expected - now)
        return running + _weight(queue) * self._pace(worker)

    def _batch(self, worker: int, pieces: Sequence[Piece], share: float) -> list[Piece]:
        """The first pieces, up to about `share` of weight; just one while the pace is unknown."""
        pace = self._workers[worker].pace.get(self._kind)
        room = min(max(share, SHORTEST_CALL / pace), LONGEST_CALL / pace) if pace else 0.0
        batch: list[Piece] = []
        for piece in pieces:
            room -= piece.weight
            if batch and room < 0:
                break
            batch.append(piece)
        return batch

    def _queued_for(self, worker: int | None) -> list[Piece]:
        return [piece for piece in self._queue if self._homes.get((piece.shard, piece.part)) == worker]

    def _pace(self, worker: int) -> float:
        return self._workers[worker].pace.get(self._kind) or self.usual_pace(self._kind)


def _weight(pieces: Sequence[Piece]) -> float:
    return sum(piece.weight for piece in pieces)

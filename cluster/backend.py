"""The fitness's back end on Ray. Its sums equal those of threads, whatever happens to the actors."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from contextlib import ExitStack
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from plansmith.cluster.dispatcher import Dispatcher
from plansmith.cluster.scheduling import SHORTEST_CALL, Piece
from plansmith.cluster.session import connected, users_home
from plansmith.cluster.worker import ShippedPlugin, Worker
from plansmith.fitness.problem import Problem
from plansmith.planner.tree import Rows

# With fewer shards than this for each worker, their rows are divided too, so that all finish together.
_PIECES_PER_WORKER = 4
# Bounds the queue that the schedule looks through for every call.
_GROUPS_PER_WORKER = 64


class RayBackend:
    def __init__(
        self,
        problem: Problem,
        address: str,
        min_workers: int | None = None,
        max_workers: int | None = None,
        notify: Callable[[str], None] = lambda _: None,
        interrupt: Callable[[], None] = lambda: None,
    ) -> None:
        """Ask for the actors, without waiting for any. `interrupt` is called while waiting, and may raise."""
        self._problem = problem
        self._realizations: dict[str, str] = {}
        plugin = ShippedPlugin(problem.plugin) if problem.plugin else None
        least = min_workers or 1
        with ExitStack() as stack:
            stack.enter_context(connected(address, max_workers, least))
            from plansmith.cluster.fleet import RayFleet  # Only now is Ray known to be installed.

            self._fleet = RayFleet(partial(Worker, problem, plugin), least, max_workers, users_home(address))
            stack.callback(self._fleet.close)
            self._dispatcher = Dispatcher(self._fleet, notify, interrupt)
            self._resources = stack.pop_all()

    @property
    def workers(self) -> int:
        return self._dispatcher.workers

    @property
    def realizations(self) -> Mapping[str, str]:
        """All that a plug-in has written so far, on any actor."""
        return self._realizations

    def add_realizations(self, realizations: Mapping[str, str]) -> None:
        """Take over what a plug-in wrote before a checkpoint. Actors get each text when they need it."""
        self._realizations.update(realizations)

    def run(self, rows: Rows, shards: Sequence[int]) -> NDArray[np.int64]:
        """For each planner, the sum of `Evaluator.partial` over these shards."""
        total = np.zeros(len(rows), np.int64)
        if not len(rows) or not shards:
            return total
        task = self._problem.shards[shards[0]].task
        spans = self._divide(len(rows), shards, (task, False))
        shared = self._fleet.share(rows)
        # The pieces still to score, each with the plug-in's texts that it was found to need.
        needs: dict[Piece, list[str]] = {piece: [] for piece in spans}

        def request(pieces: tuple[Piece, ...]) -> tuple[Any, ...]:
            texts = {key: self._realizations[key] for piece in pieces for key in needs[piece]}
            return "score", shared, [(piece.shard, spans[piece]) for piece in pieces], texts

        while needs:
            kind = task, any(needs.values())
            unfinished: dict[Piece, list[str]] = {}
            for pieces, (sums, lacking) in self._dispatcher.run(kind, list(needs), request):
                total += sums
                unfinished |= {p: needs[p] + keys for p, keys in zip(pieces, lacking, strict=True) if keys}
            needs = {piece: unfinished[piece] for piece in spans if piece in unfinished}
            self._realize(
                sorted({key for keys in needs.values() for key in keys if key not in self._realizations})
            )
        return total

    def close(self) -> None:
        """End the actors, and with them the demand for nodes."""
        self._resources.close()

    def _divide(self, rows: int, shards: Sequence[int], kind: Hashable) -> dict[Piece, slice]:
        """Each part of a shard needs caches of its own, so only long work is divided.

        With a plug-in none is: the long work is then the realizing, which is shared out by group.
        """
        weights = {shard: self._problem.shards[shard].weight for shard in shards}
        seconds = (
            0.0 if self._problem.plugin else self._dispatcher.seconds(kind, rows * max(weights.values()))
        )
        wanted = -(-_PIECES_PER_WORKER * self._fleet.capacity // len(shards))
        parts = max(1, min(wanted, rows, int(seconds / SHORTEST_CALL)))
        spans = [slice(rows * part // parts, rows * (part + 1) // parts) for part in range(parts)]
        return {
            Piece(shard, part, weights[shard] * (span.stop - span.start)): span
            for shard in shards
            for part, span in enumerate(spans)
        }

    def _realize(self, keys: Sequence[str]) -> None:
        """Have the plug-in write each group once, on whichever actor is free."""

        def request(pieces: tuple[Piece, ...]) -> tuple[Any, ...]:
            return "realize", [keys[piece.part] for piece in pieces]

        step = _GROUPS_PER_WORKER * self._fleet.capacity
        for start in range(0, len(keys), step):
            pieces = [Piece(None, number) for number in range(start, min(start + step, len(keys)))]
            for _, texts in self._dispatcher.run("realize", pieces, request):
                self._realizations.update(texts)

"""Where the evaluator runs: what any back end offers, and the one that uses this machine's threads."""

from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import chain
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from plansmith.corpus.shards import shared_among, uncollected
from plansmith.corpus.shards.forking import local_workers, usable_cores
from plansmith.fitness.evaluator import Evaluator
from plansmith.fitness.problem import Problem
from plansmith.planner.tree import Rows


class Backend(Protocol):
    """Runs an `Evaluator` on many shards."""

    @property
    def workers(self) -> int:
        """How many are at work now."""

    @property
    def realizations(self) -> Mapping[str, str]:
        """All that a plug-in has written so far, for a checkpoint."""

    def add_realizations(self, realizations: Mapping[str, str]) -> None:
        """Take over what a plug-in wrote before a checkpoint."""

    def run(self, rows: Rows, shards: Sequence[int]) -> NDArray[np.int64]:
        """For each planner, the sum of `Evaluator.partial` over these shards."""

    def close(self) -> None:
        """Release the workers."""


class ThreadBackend:
    """One evaluator in this process. Its kernels release the GIL, so threads use every core."""

    def __init__(
        self, problem: Problem, workers: int | None = None, interrupt: Callable[[], None] = lambda: None
    ) -> None:
        """`interrupt` is called after each call of a plug-in, and may raise."""
        self._interrupt = interrupt
        self.workers = workers or usable_cores()
        self._evaluator = Evaluator(problem)
        # Its Python would hold the GIL, and so keep the threads from their kernels.
        with shared_among(local_workers(self.workers)), uncollected():
            self._evaluator.prepare()
        self._pool = ThreadPoolExecutor(self.workers, "plansmith")

    @property
    def realizations(self) -> Mapping[str, str]:
        """All that a plug-in has written so far."""
        return self._evaluator.realizations

    def add_realizations(self, realizations: Mapping[str, str]) -> None:
        """Take over what a plug-in wrote before a checkpoint."""
        self._evaluator.add_realizations(realizations)

    def run(self, rows: Rows, shards: Sequence[int]) -> NDArray[np.int64]:
        """For each planner, the sum of `Evaluator.partial` over these shards."""
        evaluator = self._evaluator
        if evaluator.problem.plugin is not None:
            # The user's code runs on the caller's thread, where Ctrl-C reaches it.
            for key in chain.from_iterable(evaluator.missing(rows, shard) for shard in shards):
                evaluator.realize(key)
                self._interrupt()
        return sum(self._pool.map(partial(evaluator.partial, rows), shards), np.zeros(len(rows), np.int64))

    def close(self) -> None:
        """End the threads."""
        self._pool.shutdown(cancel_futures=True)

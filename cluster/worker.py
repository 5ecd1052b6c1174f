"""What an actor does with the pieces that it is sent: the same work that runs on one machine."""

import gc
import pickle
import sys
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import ray
from numpy.typing import NDArray

from plansmith.cluster.arrival import unpack
from plansmith.cluster.members import Member, Step
from plansmith.cluster.shipping import pack, plugin_files
from plansmith.corpus.errors import PlansmithError
from plansmith.corpus.shards import SELDOM
from plansmith.fitness.evaluator import Evaluator
from plansmith.fitness.problem import Problem
from plansmith.planner.tree import Rows
from plansmith.realizer.plugin import plugin_file


class ShippedPlugin:
    """A user's realizer, with its files for a node that lacks them."""

    def __init__(self, spec: str) -> None:
        self._spec, self._files = plugin_files(spec)
        path = plugin_file(spec)
        self._origin = path and path.resolve()

    def install(self) -> str:
        """Make it loadable on this node, and return the name to load it by."""
        if not self._files:
            return self._spec
        folder = unpack(pack(self._files))
        sys.path.append(str(folder))
        if self._origin is None:
            return self._spec
        name, _, function = self._spec.rpartition(":")
        # In its own place it also finds any data beside it. A job's files are in the working folder.
        places = (self._origin, Path(name), folder / name)
        return f"{next(p for p in places if p.is_file() and p.read_bytes() == self._files[name])}:{function}"


class Worker:
    def __init__(self, problem: Problem, plugin: ShippedPlugin | None) -> None:
        self._evaluator = Evaluator(replace(problem, plugin=plugin.install()) if plugin else problem)

    def score(
        self, rows: Rows, spans: Sequence[tuple[int, slice]], realizations: Mapping[str, str]
    ) -> tuple[NDArray[np.int64], list[list[str]]]:
        """Each planner's sum over (shard, range of rows), and for each of those the groups that it lacks.

        One that lacks any is left out of the sums: another actor may know the texts, or need them too.
        """
        self._evaluator.add_realizations(realizations)
        sums = np.zeros(len(rows), np.int64)
        lacking = []
        for shard, span in spans:
            lacking.append(self._evaluator.missing(rows[span], shard))
            if not lacking[-1]:
                sums[span] += self._evaluator.partial(rows[span], shard)
        return sums, lacking

    def realize(self, keys: Sequence[str]) -> dict[str, str]:
        return {key: self._evaluator.realize(key) for key in keys}


class ShardWorker:
    """Keeps the work of the latest map, and so the caches that it fills; or the members of a team."""

    def __init__(self) -> None:
        gc.set_threshold(*SELDOM)
        self._works: dict[int, Callable[[Any], object]] = {}
        self._members: dict[int, Member] = {}

    def _work(self, number: int, work: NDArray[np.uint8]) -> Callable[[Any], object]:
        if number not in self._works:
            while self._members:
                self._members.popitem()[1].dismiss()
            self._works = {number: pickle.loads(work.data)}
        return self._works[number]

    def map(self, number: int, work: NDArray[np.uint8], shards: Sequence[bytes]) -> list[bytes]:
        """The pickled results, as far as the first error of the user's. The driver then meets that itself."""
        function, results = self._work(number, work), []
        with suppress(PlansmithError):
            for shard in shards:
                results.append(pickle.dumps(function(pickle.loads(shard))))
        return results

    def step(
        self, number: int, work: NDArray[np.uint8], shares: list[range], ranks: list[int], rounds: list[Any]
    ) -> list[Step]:
        """Take some members of a team through the `rounds` so far, up to any error of the user's."""
        function, steps = self._work(number, work), []
        with suppress(PlansmithError):
            for rank in ranks:
                if rank not in self._members:
                    self._members[rank] = Member(function, shares, rank)
                for values in rounds[self._members[rank].rounds :]:
                    self._members[rank].tell(ray.get(values))
                steps.append(self._members[rank].step())
        return steps

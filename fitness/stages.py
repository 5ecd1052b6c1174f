"""The two stages of the fitness (Duboue and McKeown, section 2): F_C for all, F_A for those that pass."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from plansmith.fitness.backend import Backend
from plansmith.fitness.problem import Part, Problem
from plansmith.fitness.scores import BITS
from plansmith.planner.tree import Rows


class Fitnesses(NamedTuple):
    """The fitness of some planners, and what it cost."""

    violations: NDArray[np.int64]
    """F_C is minus this."""
    alignment: NDArray[np.float64]
    """F_A in bits, a mean over records; minus infinity where it was not computed."""
    regenerations: int
    """Texts that were scored, one for each planner and record, be it from a cache."""
    saved: int
    """Regenerations that F_C made needless."""


class Stages:
    """The one function that the search sees."""

    def __init__(self, problem: Problem, backend: Backend) -> None:
        self._problem = problem
        self._backend = backend

    def __call__(self, rows: Rows, part: Part = "training") -> Fitnesses:
        """Score planners. F_C is always over all records; on the held-back part, all get F_A."""
        problem = self._problem
        shards = problem.shards_of(part)
        records = sum(len(profile) for shard in shards for profile in problem.shards[shard].profiles)
        if not records:
            raise ValueError(f"the {part} part has no record with a text")
        violations = self._run(rows, problem.shards_of("constraints"))
        aligned = (violations == 0) | (part == "held_back" or problem.scoring.align_violators)
        alignment = np.full(len(rows), -np.inf)
        costs = problem.choices.changes(rows[aligned]) * problem.scoring.rule_cost * (part == "training")
        alignment[aligned] = self._run(rows[aligned], shards) / records * BITS - costs / records
        count = int(aligned.sum())
        return Fitnesses(violations, alignment, count * records, (len(rows) - count) * records)

    def _run(self, rows: Rows, shards: list[int]) -> NDArray[np.int64]:
        return self._backend.run(rows, shards) if len(rows) and shards else np.zeros(len(rows), np.int64)

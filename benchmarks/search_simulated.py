"""The experiment of Duboue and McKeown (section 3), on 23 simulated briefings with a known planner."""

from statistics import fmean
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from benchmarks.search_learning import Learner
from plansmith.demo.briefings import gold_plan, simulate
from plansmith.evolution.statistics.seeding import random_rows
from plansmith.planner.distance import plan_distance
from plansmith.planner.plan import Plan
from plansmith.planner.tree import GROUP, RANK, table
from plansmith.settings import Job, make_job

FEW_CONSTRAINTS = {"significance": 2.5e-7}
"""Only what 22 or all of the 23 texts show without exception: 2 ** -22 is just below this."""


def _pairs(plan: Plan, types: list[str]) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
    """For each two types, whether they are in this order, and whether they are in one group."""
    leaves = table(plan.row)[[plan.leaves[0][kind] for kind in types]]
    first, second = np.triu_indices(len(types), 1)
    return leaves[first, RANK] < leaves[second, RANK], leaves[first, GROUP] == leaves[second, GROUP]


def agreement(plan: Plan, gold: Plan) -> dict[str, float]:
    """The distance, the pairwise order accuracy, and F1 on which types share a sentence."""
    types = [kind for kind in gold.cases[0].types if kind in plan.leaves[0]]
    (order, shared), (gold_order, gold_shared) = _pairs(plan, types), _pairs(gold, types)
    return {
        "distance": plan_distance(plan, gold),
        "order": float((order == gold_order).mean()),
        "sentence_f1": float(2 * (shared & gold_shared).sum() / (shared.sum() + gold_shared.sum())),
    }


class Briefings:
    """One seed's briefings. The same seed drives the search."""

    def __init__(self, seed: int) -> None:
        self._seed = seed
        self._learner = Learner(simulate(seed))

    def experiment(self, preset: Literal["default", "paper"], **changes: Any) -> dict[str, float]:
        """The learned planner beside the gold one, the paper's first population, and a flat tree."""
        (search,) = self._learner.searches(make_job(preset=preset, search=changes), [self._seed])
        gold, learned, paper = gold_plan(), search.best_plan(), Job(preset="paper").search
        flat = search.start.baselines["pair counts"]
        size = paper.planners(flat.starts[-1])
        rows = random_rows(flat, size, paper.first_mutations, np.random.default_rng(self._seed))
        randoms = [flat.with_row(row) for row in rows]
        aligned = [entry["best"] for entry in search.history if entry["stage"] == "F_A"]
        return agreement(learned, gold) | {
            "random_distance": fmean(plan_distance(plan, gold) for plan in randoms),
            "learned_to_random_distance": fmean(plan_distance(plan, learned) for plan in randoms),
            "flat_distance": plan_distance(flat, gold),
            "constrained_pairs": sum(len(first) * len(then) for first, then in search.start.constraints),
            "aligned_generations": len(aligned),
            "alignment_gain": aligned[-1] - aligned[0] if aligned else 0,
            **{
                name: search.history[-1][name]
                for name in ("generation", "violations", "regenerations", "saved")
            },
        }

"""The distance between two planners of Duboue and McKeown (2002, section 3)."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from plansmith.corpus.errors import PlansmithError
from plansmith.planner.plan import Plan
from plansmith.planner.tree import RANK, SHARED, table


def common_ancestors(plan: Plan, types: Sequence[str]) -> NDArray[np.int16]:
    """For each two different types, the number of nodes of the main tree that dominate both."""
    tree = table(plan.row)[: plan.starts[1]]
    counts = np.zeros((len(tree), len(tree)), np.int16)
    for at in range(len(tree) - 1):
        counts[at, at + 1 :] = np.minimum.accumulate(tree[at + 1 :, SHARED])
    ranks = tree[[plan.leaves[0][kind] for kind in types], RANK]
    return (counts + counts.T)[np.ix_(ranks, ranks)]


def plan_distance(a: Plan, b: Plan) -> float:
    """The mean absolute difference of common-ancestor counts, over the pairs of types that both say."""
    types = [kind for kind in a.cases[0].types if kind in b.leaves[0]]
    if len(types) < 2:
        raise PlansmithError("the two plans have fewer than two message types in common")
    difference = np.abs(common_ancestors(a, types) - common_ancestors(b, types))
    return int(difference.sum(dtype=np.int64)) / (len(types) * (len(types) - 1))

"""Choosing the tests on an entity behind which a tree of its own is worth having."""

from collections.abc import Sequence

import numpy as np

from plansmith.evolution.observation import Ints, Observations
from plansmith.planner.cases import Case, Entity, tree_for


def trees_of(cases: Sequence[Case], entities: Sequence[Entity]) -> Ints:
    """The tree of each entity."""
    return np.array([tree_for(cases, entity) for entity in entities], np.int64)


def choose_cases(seen: Observations, most: int) -> list[Case]:
    """Cases, in the order in which they are tested."""
    return []

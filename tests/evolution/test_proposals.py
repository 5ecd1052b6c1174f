"""What the mutations that are drawn may change."""

import numpy as np

from plansmith.evolution.operators import AMOUNT, FIRST, FOLLOW, KIND
from plansmith.evolution.proposals import Aims, draw_mutations
from plansmith.evolution.settings import SearchSettings
from plansmith.planner.tree import JOINED, LINKS


def test_a_link_that_the_start_joins_is_followed_at_any_time_but_stays_joined():
    aims = Aims(np.array([[0, 1]]), np.array([0, 1]), np.array([JOINED, 0]))
    drawn = draw_mutations(2000, aims, SearchSettings(), np.random.default_rng(0))
    links = drawn[drawn[:, KIND] == FOLLOW]
    ways = [set(links[links[:, FIRST] == leaf, AMOUNT].tolist()) for leaf in (0, 1)]
    assert ways == [{way for way in range(LINKS) if way & JOINED}, set(range(LINKS))]

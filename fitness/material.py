"""What scoring needs to know of a shard's records, whatever the planner, as arrays."""

from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from plansmith.fitness.alignment.batches import join
from plansmith.fitness.executions import Profiles, group_by_profile, prepare_profiles, select
from plansmith.fitness.groups import Members
from plansmith.fitness.orders import OrderTable
from plansmith.fitness.problem import Problem, Shard
from plansmith.fitness.sites import SiteFinder
from plansmith.planner.execution import MESSAGE, Encoded
from plansmith.realizer.microplanning.inputs import Stage
from plansmith.realizer.surface.word_numbers import Speaker


class Material(NamedTuple):
    """That of a shard of texts."""

    numbers: NDArray[np.int32]
    """Those of its records."""
    profile_of: NDArray[np.intp]
    profiles: Profiles
    ordered: Profiles
    """The profiles under the starting plan's rules, whose order is rewarded."""
    orders: OrderTable
    members: Members
    speaker: Speaker | None
    """A plug-in has none."""


def first_of_each(encoded: Encoded, profiles: list[list[int]]) -> Profiles:
    """One record of each profile."""
    return prepare_profiles(select(encoded, [profile[0] for profile in profiles]))


class MaterialMaker:
    """Threads may share it, and with it what it has found out about types and values."""

    def __init__(self, problem: Problem) -> None:
        self._problem = problem
        self._stage = Stage(problem.folds[0]) if problem.plugin is None else None
        self._sites = SiteFinder(problem.choices, self._stage.tagset if self._stage else None)

    def make(self, shard: Shard) -> Material:
        """Cast and name each record, and find where the choices act on it."""
        problem, stage = self._problem, self._stage
        profiles = ordered = first_of_each(problem.widest, shard.profiles)
        numbers, by_order = list(chain.from_iterable(shard.profiles)), shard.profiles
        if problem.widest is not problem.encoded:
            by_order = group_by_profile(problem.encoded, numbers)
            ordered = first_of_each(problem.encoded, by_order)
        facts = [problem.domain.facts(problem.records[number]) for number in numbers]
        scenes, speaker = [], None
        if stage:
            scenes = [stage.scene(own, problem.covers[n]) for own, n in zip(facts, numbers, strict=True)]
            speaker = Speaker(stage, scenes, [n % len(problem.folds) for n in numbers], problem.word_number)
        encoded = select(problem.widest, numbers)
        said = [encoded.messages[a:b, MESSAGE].tolist() for a, b in pairwise(encoded.starts.tolist())]
        records = list(zip(numbers, facts, said, strict=True))
        subjects = join([table[m].subject for m in own] for _, one, own in records for table in [one.facts])
        return Material(
            np.array(numbers, np.int32),
            np.repeat(np.arange(len(shard.profiles)), list(map(len, shard.profiles))),
            profiles,
            ordered,
            OrderTable(ordered.encoded, [[problem.orders[n] for n in own] for own in by_order]),
            Members(join(said), subjects.words, self._sites.sites(records, scenes)),
            speaker,
        )

"""Planners and a shard of records in, integer partial sums out. Threads and Ray actors both run this."""

import threading
from collections.abc import Iterator, Mapping
from functools import cached_property
from itertools import chain, pairwise, starmap

import numpy as np
from numpy.typing import NDArray

from plansmith.corpus.facts.table import Facts
from plansmith.corpus.shards import map_items
from plansmith.corpus.tokens import words
from plansmith.fitness.alignment.batches import Texts, join
from plansmith.fitness.executions import (
    Executions,
    execute_all,
)
from plansmith.fitness.groups import Asked, Groups, cut_groups, to_requests
from plansmith.fitness.material import Material, MaterialMaker, first_of_each
from plansmith.fitness.memo import Memo
from plansmith.fitness.problem import Problem, Shard
from plansmith.fitness.scores import BITS, Regenerations, score_regenerations
from plansmith.fitness.sites import text_keys
from plansmith.planner.tree import Rows
from plansmith.realizer.plugin import Realizations, group_key, group_messages
from plansmith.realizer.surface.word_numbers import Requests

CACHE_BYTES = 400 << 20
"""What the caches of all shards may hold together. A shard that outgrows its share starts afresh."""
_MESSAGES_AT_ONCE = 1 << 20
_LEAST_ROWS_AT_ONCE = 64


class Evaluator:
    """Scores planners on any shard of a problem. No result depends on what its caches hold."""

    def __init__(self, problem: Problem, cache_bytes: int = CACHE_BYTES) -> None:
        self.problem = problem
        self._plugin = Realizations(problem.plugin or "")
        self.realizations = self._plugin.texts
        """The plug-in's text for each `group_key`."""
        self._share = cache_bytes // max(
            1, len(problem.shards_of("training") + problem.shards_of("held_back"))
        )
        self._maker = MaterialMaker(problem)
        self._states: dict[int, _Checker | _Regenerator] = {}
        self._locks = [threading.Lock() for _ in problem.shards]

    def prepare(self) -> None:
        """Do at once, as a map, what the first call on each shard of texts would."""
        problem = self.problem
        numbers = problem.shards_of("training") + problem.shards_of("held_back")
        made = map_items(self._maker.make, [problem.shards[number] for number in numbers])
        for number, material in zip(numbers, made, strict=True):
            self._states[number] = _Regenerator(problem, material, self._plugin, self._share)

    def partial(self, rows: Rows, shard: int) -> NDArray[np.int64]:
        """For each genome, the shard's sum of violations or of alignment scores, as its task says."""
        with self._locks[shard]:
            state = self._state(shard)
            sums = starmap(state.partial, self._batches(rows, state.messages))
            return np.concatenate([np.empty(0, np.int64), *sums])

    def missing(self, rows: Rows, shard: int) -> list[str]:
        """The groups that `partial` would have to ask the plug-in for."""
        if self.problem.plugin is None:
            return []
        with self._locks[shard]:
            state = self._state(shard)
            if isinstance(state, _Checker):
                return []
            keys = chain.from_iterable(starmap(state.group_keys, self._batches(rows, state.messages)))
            return [key for key in dict.fromkeys(keys) if key not in self.realizations]

    def realize(self, key: str) -> str:
        """The plug-in's text for a group."""
        return self._plugin.realize(key)

    def add_realizations(self, realizations: Mapping[str, str]) -> None:
        """Take over texts that the plug-in wrote elsewhere, or before a checkpoint."""
        self.realizations.update(realizations)

    def _state(self, number: int) -> "_Checker | _Regenerator":
        if number not in self._states:
            shard = self.problem.shards[number]
            checks = shard.task == "constraints"
            self._states[number] = (
                _Checker(self.problem, shard)
                if checks
                else _Regenerator(self.problem, self._maker.make(shard), self._plugin, self._share)
            )
        return self._states[number]

    def _batches(self, rows: Rows, messages: int) -> Iterator[tuple[Rows, Rows]]:
        """The trees and the genes of some genomes at a time."""
        size = max(_LEAST_ROWS_AT_ONCE, _MESSAGES_AT_ONCE // max(1, messages))
        return (self.problem.choices.split(rows[start : start + size]) for start in range(0, len(rows), size))


class _Checker:
    """F_C on one shard."""

    def __init__(self, problem: Problem, shard: Shard) -> None:
        self._constraints = problem.constraints
        self._profiles = first_of_each(problem.encoded, shard.profiles)
        self._records = np.array([len(profile) for profile in shard.profiles], np.int64)
        self.messages = len(self._profiles.encoded.messages)

    def partial(self, rows: Rows, _: Rows) -> NDArray[np.int64]:
        executions = execute_all(rows, self._profiles, self._constraints)
        return executions.sum(executions.violations * self._records[executions.profiles])


class _Caches:
    """What a shard remembers: the score of each text, and the words of each group."""

    def __init__(self) -> None:
        self.texts, self.groups = Memo(), Memo()
        self.scores = np.empty(0, np.int64)
        self.pieces = join([])
        """Its `words` have room to spare at the end, or each generation would copy them all."""
        self.by_name = np.empty(0, np.int64)
        """For each piece, the facts that it says by their type's name."""

    @property
    def nbytes(self) -> int:
        return sum(part.nbytes for part in (self.texts, self.groups, self.scores, self.by_name, *self.pieces))

    def add_pieces(self, pieces: Texts, by_name: NDArray[np.int64]) -> None:
        self.by_name = np.concatenate([self.by_name, by_name])
        stored, starts = self.pieces
        used, needed = starts[-1], starts[-1] + len(pieces.words)
        if needed > len(stored):
            stored = np.empty(2 * needed, np.int32)
            stored[:used] = self.pieces.words[:used]
        stored[used:needed] = pieces.words
        self.pieces = Texts(stored, np.concatenate([starts, pieces.starts[1:] + used]))


class _Regenerator:
    """F_A on one shard."""

    def __init__(self, problem: Problem, material: Material, plugin: Realizations, cache_bytes: int) -> None:
        self._problem, self._realize, self._cache_bytes = problem, plugin.realize, cache_bytes
        self._numbers, self._profile_of, self._profiles, self._ordered = material[:4]
        self._orders, self._members, self._speaker = material[4:]
        self._unconstrained = np.empty((0, 0), np.int64)
        self.messages = len(self._members.entities)
        self._caches = _Caches()

    def partial(self, rows: Rows, genes: Rows) -> NDArray[np.int64]:
        # The caches are put back only at the end, so that an interruption leaves none half filled.
        caches, self._caches = self._caches, _Caches()
        executions = execute_all(rows, self._profiles, self._unconstrained)
        numbers, asked = self._new_texts(executions, genes, caches.texts)
        if len(asked.records):
            groups = cut_groups(executions.steps, genes, asked, self._members)
            caches.scores = np.concatenate([caches.scores, self._score(groups, genes, asked, caches)])
        if caches.nbytes <= self._cache_bytes:
            self._caches = caches
        if self._ordered is not self._profiles:
            executions = execute_all(rows, self._ordered, self._unconstrained)
        bonuses = executions.sum(self._orders.bonuses(executions))
        return np.asarray(bonuses + caches.scores.take(numbers).sum(axis=0), np.int64)

    def group_keys(self, rows: Rows, genes: Rows) -> list[str]:
        executions = execute_all(rows, self._profiles, self._unconstrained)
        asked = self._new_texts(executions, genes, Memo())[1]
        groups = cut_groups(executions.steps, genes, asked, self._members)
        return self._keys(to_requests(groups, Memo().number(groups.keys)[1], genes, self._members, 0))

    def _new_texts(self, executions: Executions, genes: Rows, known: Memo) -> tuple[NDArray[np.int32], Asked]:
        """The number of each record's text by each genome, and the texts that were not known."""
        which = executions.which[self._profile_of]
        keys = np.empty(which.shape, np.uint64)
        text_keys(self._members.sites, genes, executions.keys[which], keys)
        numbers, fresh = known.number(keys.ravel())
        records, genomes = np.divmod(fresh, np.int32(len(genes)))
        return numbers.reshape(which.shape), Asked(records, which[records, genomes], genomes)

    def _score(self, groups: Groups, genes: Rows, asked: Asked, caches: _Caches) -> NDArray[np.int64]:
        pieces, unsaid = caches.groups.number(groups.keys)
        if len(unsaid):
            width = self._speaker.width if self._speaker else 0
            caches.add_pieces(*self._say(to_requests(groups, unsaid, genes, self._members, width)))
        runs = Texts(2 * pieces + groups.opens, groups.starts)
        regenerations = Regenerations(caches.pieces, runs, self._numbers[asked.records])
        by_name = np.diff(np.r_[0, caches.by_name[pieces].cumsum()][groups.starts])
        cost = round(self._problem.scoring.fallback / BITS)
        return np.asarray(score_regenerations(regenerations, self._problem.references) - cost * by_name)

    def _say(self, requests: Requests) -> tuple[Texts, NDArray[np.int64]]:
        if self._speaker:
            said, starts, by_name = self._speaker.say(self._problem.folds, *requests)
            return Texts(said, starts), by_name
        texts = (words(self._realize(key), self._problem.language) for key in self._keys(requests))
        numbered = join([self._problem.word_number(word) for word in text] for text in texts)
        return numbered, np.zeros(len(requests.records), np.int64)

    @cached_property
    def _facts(self) -> list[Facts]:
        return [self._problem.domain.facts(self._problem.records[number]) for number in self._numbers]

    def _keys(self, requests: Requests) -> list[str]:
        records, focus, offsets, messages = (array.tolist() for array in requests[:4])
        return [
            group_key(group_messages(self._facts[r], messages[a:b], before < 0))
            for r, before, (a, b) in zip(records, focus, pairwise(offsets), strict=True)
        ]

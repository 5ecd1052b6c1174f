"""Planners and a shard of records in, integer partial sums out. Threads and Ray actors both run this."""

import threading
from collections.abc import Iterator, Mapping
from functools import cached_property
from itertools import accumulate, chain, pairwise

import numpy as np
from numpy.typing import NDArray

from plansmith.corpus.tokens import words
from plansmith.fitness.alignment.batches import Texts, join
from plansmith.fitness.executions import Executions, Profiles, execute_all, prepare_profiles, select
from plansmith.fitness.groups import Members, Requests, cut_groups, to_requests
from plansmith.fitness.memo import Memo
from plansmith.fitness.orders import OrderTable
from plansmith.fitness.problem import Problem, Shard
from plansmith.fitness.scores import UNKNOWN, Regenerations, score_regenerations
from plansmith.planner.execution import MESSAGE
from plansmith.planner.tree import Rows
from plansmith.realizer.plugin import Realizations, group_key, group_messages
from plansmith.realizer.surface.word_numbers import Speaker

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
        self._states: dict[int, _Checker | _Regenerator] = {}
        self._locks = [threading.Lock() for _ in problem.shards]

    def partial(self, rows: Rows, shard: int) -> NDArray[np.int64]:
        """For each planner, the shard's sum of violations or of alignment scores, as its task says."""
        with self._locks[shard]:
            state = self._state(shard)
            return np.concatenate(
                [np.empty(0, np.int64), *map(state.partial, _batches(rows, state.messages))]
            )

    def missing(self, rows: Rows, shard: int) -> list[str]:
        """The groups that `partial` would have to ask the plug-in for."""
        if self.problem.plugin is None:
            return []
        with self._locks[shard]:
            state = self._state(shard)
            if isinstance(state, _Checker):
                return []
            keys = chain.from_iterable(map(state.group_keys, _batches(rows, state.messages)))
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
                else _Regenerator(self.problem, shard, self._plugin, self._share)
            )
        return self._states[number]


def _batches(rows: Rows, messages: int) -> Iterator[Rows]:
    size = max(_LEAST_ROWS_AT_ONCE, _MESSAGES_AT_ONCE // max(1, messages))
    for start in range(0, len(rows), size):
        # Always read-only, as Ray delivers them, so that the kernels are compiled for one type.
        batch = np.ascontiguousarray(rows[start : start + size], np.int16)
        batch.flags.writeable = False
        yield batch


def _profiles(problem: Problem, shard: Shard) -> Profiles:
    return prepare_profiles(select(problem.encoded, [profile[0] for profile in shard.profiles]))


class _Checker:
    """F_C on one shard."""

    def __init__(self, problem: Problem, shard: Shard) -> None:
        self._constraints = problem.constraints
        self._profiles = _profiles(problem, shard)
        self._records = np.array([len(profile) for profile in shard.profiles], np.int64)
        self.messages = len(self._profiles.encoded.messages)

    def partial(self, rows: Rows) -> NDArray[np.int64]:
        executions = execute_all(rows, self._profiles, self._constraints)
        return executions.sum(executions.violations * self._records[executions.profiles])


class _Caches:
    """What a shard remembers: the score of each execution, and the words of each group."""

    def __init__(self) -> None:
        self.executions, self.groups = Memo(), Memo()
        self.scores = np.empty(0, np.int64)
        self.pieces = join([])
        """Its `words` have room to spare at the end, or each generation would copy them all."""

    @property
    def nbytes(self) -> int:
        return sum(part.nbytes for part in (self.executions, self.groups, self.scores, *self.pieces))

    def add_pieces(self, pieces: Texts) -> None:
        stored, starts = self.pieces
        used, needed = starts[-1], starts[-1] + len(pieces.words)
        if needed > len(stored):
            stored = np.empty(2 * needed, np.int32)
            stored[:used] = self.pieces.words[:used]
        stored[used:needed] = pieces.words
        self.pieces = Texts(stored, np.concatenate([starts, pieces.starts[1:] + used]))


class _Regenerator:
    """F_A on one shard."""

    def __init__(self, problem: Problem, shard: Shard, plugin: Realizations, cache_bytes: int) -> None:
        self._problem, self._realize, self._cache_bytes = problem, plugin.realize, cache_bytes
        self._profiles = _profiles(problem, shard)
        orders = [[problem.orders[record] for record in profile] for profile in shard.profiles]
        self._orders = OrderTable(self._profiles.encoded, orders)
        self._unconstrained = np.empty((0, 0), np.int64)
        numbers = list(chain.from_iterable(shard.profiles))
        self._numbers = np.array(numbers, np.int32)
        self._records = [(problem.domain.facts(problem.records[n]), problem.covers[n]) for n in numbers]
        encoded = select(problem.encoded, numbers)
        said = [encoded.messages[a:b, MESSAGE].tolist() for a, b in pairwise(encoded.starts.tolist())]
        self._members = Members(
            np.fromiter(accumulate(map(len, shard.profiles), initial=0), np.int64),
            join(said),
            join(
                [facts.facts[m].subject for m in own]
                for (facts, _), own in zip(self._records, said, strict=True)
            ).words,
        )
        self.messages = len(encoded.messages)
        self._caches = _Caches()

    def partial(self, rows: Rows) -> NDArray[np.int64]:
        # The caches are put back only at the end, so that an interruption leaves none half filled.
        caches, self._caches = self._caches, _Caches()
        executions = execute_all(rows, self._profiles, self._unconstrained)
        numbers, fresh = caches.executions.number(executions.keys)
        if len(fresh):
            caches.scores = np.concatenate([caches.scores, self._score(executions, fresh, caches)])
        if caches.nbytes <= self._cache_bytes:
            self._caches = caches
        return executions.sum(caches.scores[numbers])

    def group_keys(self, rows: Rows) -> list[str]:
        executions = execute_all(rows, self._profiles, self._unconstrained)
        groups = cut_groups(executions, Memo().number(executions.keys)[1], self._members)
        return self._keys(to_requests(executions, groups, Memo().number(groups.keys)[1], self._members))

    def _score(self, executions: Executions, asked: NDArray[np.int32], caches: _Caches) -> NDArray[np.int64]:
        groups = cut_groups(executions, asked, self._members)
        pieces, unsaid = caches.groups.number(groups.keys)
        if len(unsaid):
            caches.add_pieces(self._say(to_requests(executions, groups, unsaid, self._members)))
        runs = Texts(2 * pieces + groups.opens, groups.starts)
        regenerations = Regenerations(caches.pieces, runs, self._numbers[groups.records])
        scores = self._orders.bonuses(executions, asked)
        np.add.at(scores, groups.executions, score_regenerations(regenerations, self._problem.references))
        return scores

    def _say(self, requests: Requests) -> Texts:
        if self._problem.plugin is None:
            return Texts(*self._speaker.say(*requests))
        texts = (words(self._realize(key), self._problem.language) for key in self._keys(requests))
        return join([self._word_number(word) for word in text] for text in texts)

    def _keys(self, requests: Requests) -> list[str]:
        records, focus, offsets, messages = (array.tolist() for array in requests)
        return [
            group_key(group_messages(self._records[r][0], messages[a:b], before < 0))
            for r, before, (a, b) in zip(records, focus, pairwise(offsets), strict=True)
        ]

    def _word_number(self, word: str) -> int:
        return self._problem.word_numbers.get(word, UNKNOWN)

    @cached_property
    def _speaker(self) -> Speaker:
        folds = self._problem.folds
        return Speaker(folds, self._records, (self._numbers % len(folds)).tolist(), self._word_number)

"""The part of F_A that rewards saying a record's messages in just the order that a writer did.

Words alone would trade the writers' order for whatever order the realizer happens to word best.
"""

from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from plansmith.corpus.annotations import TaggedCorpus
from plansmith.corpus.compiled import kernel
from plansmith.fitness.alignment.batches import Texts, join
from plansmith.fitness.executions import BREAK_BITS, Executions
from plansmith.fitness.memo import Keys, digest
from plansmith.fitness.scores import BITS
from plansmith.planner.execution import TYPE, Encoded
from plansmith.planner.plan import Plan

Bonuses = dict[tuple[int, ...], int]
"""What a record gains, in steps of `BITS`, from each sequence of message types."""


def written_orders(
    corpus: TaggedCorpus, plan: Plan, planned: Sequence[Sequence[int]], bits: float
) -> Iterator[Bonuses]:
    """For each record, share `bits` among its texts. A text that skips a message has no order to match."""
    numbers = plan.leaves[0]
    for (facts, texts), placed in zip(corpus.with_facts(), map(set, planned), strict=True):
        orders: Counter[tuple[int, ...]] = Counter()
        for text in texts if bits and len(placed) > 1 else ():
            said = dict.fromkeys(s.fact for sentence in text for s in sentence.said if s.fact in placed)
            if len(said) == len(placed):
                orders[tuple(numbers.get(facts.facts[m].type, -1) for m in said)] += 1
        yield {order: round(bits / BITS) * count // len(texts) for order, count in orders.items()}


class OrderTable:
    """The bonuses of a shard, summed over the records of each profile."""

    def __init__(self, encoded: Encoded, bonuses: Sequence[Sequence[Bonuses]]) -> None:
        self._encoded = encoded
        sums: Counter[tuple[int, tuple[int, ...]]] = Counter()
        for profile, records in enumerate(bonuses):
            for own in records:
                sums.update({(profile, order): bonus for order, bonus in own.items()})
        keys = np.empty(len(sums), np.uint64)
        _digest_all(
            np.array([profile for profile, _ in sums], np.int32), join(order for _, order in sums), keys
        )
        ascending = keys.argsort()
        self._keys, self._bonuses = keys[ascending], np.fromiter(sums.values(), np.int64)[ascending]

    def bonuses(self, executions: Executions) -> NDArray[np.int64]:
        """The bonus of each execution."""
        if not len(self._keys):
            return np.zeros(len(executions.keys), np.int64)
        steps, keys = executions.steps, np.empty(len(executions.keys), np.uint64)
        lines = np.repeat(self._encoded.starts[executions.profiles], np.diff(steps.starts))
        types = self._encoded.messages[lines + (steps.words >> BREAK_BITS), TYPE]
        _digest_all(executions.profiles, Texts(types, steps.starts), keys)
        places = np.searchsorted(self._keys, keys) % len(self._keys)
        return np.where(self._keys[places] == keys, self._bonuses[places], 0)


@kernel
def _digest_all(profiles: NDArray[np.int32], orders: Texts, keys: Keys) -> None:
    for number in range(len(profiles)):
        keys[number] = digest(np.uint64(0), profiles[number] + 0)
        for at in range(orders.starts[number], orders.starts[number + 1]):
            keys[number] = digest(keys[number], orders.words[at] + 0)

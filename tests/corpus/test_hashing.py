"""The open hash table numbers keys as a dict does."""

from random import Random

import numpy as np
import pytest

from plansmith.corpus.compiled import kernel
from plansmith.corpus.hashing import FULL, forget, held, new_table, number_key

number, empty = kernel(number_key), kernel(forget)


@pytest.mark.parametrize("capacity", [0, 1, 3, 64, 100])
@pytest.mark.parametrize("forgotten", [0, 2**30 - 50])
def test_it_equals_a_dict_when_it_fills_and_after_it_forgets(capacity, forgotten):
    random, table = Random(capacity), new_table(capacity)
    table.counts[0] = forgotten
    pool = [0, 2**64 - 1, *(random.getrandbits(64) << shift & 2**64 - 1 for shift in [0, 56] * capacity)]
    for _ in range(60):
        twin = {}
        for key in random.choices(pool, k=random.randrange(3 * capacity + 3)):
            if len(twin) < capacity:
                twin.setdefault(key, len(twin))
            assert number(table, np.uint64(key)) == twin.get(key, FULL)
        assert table.keys[: held(table)].tolist() == list(twin)
        empty(table)

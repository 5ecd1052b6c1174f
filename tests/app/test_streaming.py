"""Which processes write an input that is shorter than a batch."""

import os
import sys

import pytest

from plansmith.cli import streaming


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks")
@pytest.mark.parametrize(("worth", "processes"), [(-1, 3), (float("inf"), 1)])
def test_a_short_input_is_shared_only_if_it_is_slow(monkeypatch, worth, processes):
    monkeypatch.setattr(streaming, "_WORTH_FORKING", worth)
    rows = [(number, ("", {})) for number in range(103)]
    batches = [rows[:100], [], rows[100:]]
    written = streaming._in_order(lambda batch: [(number, os.getpid()) for number, _ in batch], batches, 2)
    numbers, writers = zip(*[result for some in written for result in some], strict=True)
    assert numbers == tuple(range(103))
    assert len(set(writers)) == processes

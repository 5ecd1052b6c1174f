"""Maps over shards and teams give one result, whatever becomes of the forked processes that share them."""

import gc
import os
import signal
import subprocess
import sys
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np
import psutil
import pytest

from plansmith.corpus import shards
from plansmith.corpus.errors import PlansmithError
from plansmith.corpus.numbering import distinct, once_each
from plansmith.corpus.shards import (
    copies,
    map_items,
    map_shards,
    meanwhile,
    seldom_collected,
    shared_among,
    uncollected,
)
from plansmith.corpus.shards.forking import ForkedWorkers
from plansmith.corpus.shards.teams import dealt, even_sample, in_team, seat, summed

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks")
ITEMS = range(40)


@pytest.fixture
def eager(monkeypatch):
    """Three processes share any work, however little."""
    monkeypatch.setattr(shards, "WORTH_SHARING", 0)
    monkeypatch.setattr(copies, "PATIENCE", 0.1)
    process = psutil.Process()
    before = process.children(), process.num_fds()
    with shared_among(ForkedWorkers(3)):
        yield
    assert (process.children(), process.num_fds()) == before


def squares(mark, fault=lambda: None):
    """Each item's square and process. The caller waits for a copy, the first of which meets the fault."""
    caller = os.getpid()

    def square(item):
        if os.getpid() != caller:
            try:
                mark.mkdir()
            except FileExistsError:
                pass
            else:
                fault()
        while item > 1 and not mark.exists():
            time.sleep(0.001)
        return item * item, os.getpid()

    return zip(*map_items(square, ITEMS), strict=True)


def test_shards_cover_the_items_in_order():
    for count in (0, 1, 7, 128, 1000):
        runs = map_shards(list, range(count), least=3)
        assert sum(runs, []) == list(range(count))
        assert all(len(run) >= min(3, count) for run in runs) and len(runs) <= shards.MOST_SHARDS


def test_copies_share_the_work(eager, tmp_path):
    results, processes = squares(tmp_path / "mark")
    assert results == tuple(item * item for item in ITEMS)
    assert len(set(processes)) > 1


def test_little_work_starts_no_process(monkeypatch):
    monkeypatch.delattr(os, "fork")
    with shared_among(ForkedWorkers(8)), meanwhile(lambda: 3, 0.01) as result:
        assert map_items(abs, [-1] * 500) == [1] * 500
        assert result() == 3


FAULTS = {
    "killed": lambda: os.kill(os.getpid(), signal.SIGKILL),
    "stopped": lambda: os.kill(os.getpid(), signal.SIGSTOP),
    "deadlocked": lambda: threading.Event().wait(),
    "failed": lambda: 1 / 0,
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_lost_shard_is_done_again(eager, tmp_path, fault):
    results, _ = squares(tmp_path / "mark", FAULTS[fault])
    assert results == tuple(item * item for item in ITEMS)


@pytest.mark.parametrize("fault", [None, *FAULTS])
def test_a_task_runs_beside_the_caller_who_does_it_if_it_is_lost(eager, tmp_path, fault):
    caller = os.getpid()

    def task():
        (tmp_path / "begun").touch()
        if fault and os.getpid() != caller:
            FAULTS[fault]()
        return os.getpid()

    with meanwhile(task, 1) as result:
        while not (tmp_path / "begun").exists():
            time.sleep(0.001)
        assert (result() == caller) == bool(fault)


def test_an_error_reaches_the_caller_as_it_is(eager):
    def refuse(item):
        if item == 30:
            raise PlansmithError("line 30")

    with pytest.raises(PlansmithError, match="^line 30$"):
        map_items(refuse, ITEMS)


def test_without_room_for_a_process_the_caller_does_all(eager, monkeypatch):
    def fork():
        raise OSError("Cannot allocate memory")

    monkeypatch.setattr(os, "fork", fork)
    with meanwhile(os.getpid, 1) as result:
        assert {result(), *map_items(lambda _: os.getpid(), ITEMS)} == {os.getpid()}
    assert in_team(list, [1] * 40) == [list(ITEMS)]


def test_threads_map_side_by_side(eager, tmp_path):
    def own_map(name):
        with shared_among(ForkedWorkers(2)):
            return next(squares(tmp_path / name))

    with ThreadPoolExecutor(3) as pool:
        assert set(pool.map(own_map, "abc")) == {tuple(item * item for item in ITEMS)}


UNGUARDED = """
import atexit, os
from plansmith.corpus import shards
from plansmith.corpus.shards import forking
print("begun")
atexit.register(print, "ended")
heard, told = os.pipe()
task = lambda: os.write(told, b"!")
with shards.shared_among(forking.ForkedWorkers(2)), shards.meanwhile(task, 1) as result:
    print(os.read(heard, 1).decode(), result())
"""


def test_a_script_needs_no_main_guard(tmp_path):
    (tmp_path / "script.py").write_text(UNGUARDED)
    assert subprocess.check_output([sys.executable, tmp_path / "script.py"]) == b"begun\n! 1\nended\n"


def test_the_collector_is_left_as_it_was():
    before = gc.get_threshold()
    with seldom_collected(), seldom_collected():
        assert gc.get_threshold() == shards.SELDOM
    assert gc.get_threshold() == before
    with uncollected():
        with uncollected():
            kept = [[]]
        assert not gc.isenabled()
    assert gc.isenabled()
    assert any(one is kept for one in gc.get_objects(2))


@pytest.mark.parametrize("largest", [3, 10_000])
def test_equal_rows_are_found_and_computed_once(largest):
    one, other = np.random.default_rng(0).integers(largest, size=(2, 100)).repeat(2, axis=1)
    rows = list(zip(one.tolist(), other.tolist(), strict=True))
    firsts, which = distinct(one, other)
    assert firsts[which].tolist() == [rows.index(row) for row in rows]
    calls = []
    assert (once_each(lambda a, b: calls.append((a, b)) or a - b, np.intp, one, other) == one - other).all()
    assert sorted(calls) == sorted(set(rows))


def tally(share, between=lambda: None):
    """Each kind of sum, one of which depends on another."""
    evens, rests = summed((sum(n % 2 == 0 for n in share), {n % 3: Counter([n % 4]) for n in share[:1]}))
    between()
    order, tens, last = summed(
        (list(share[even_sample(len(share), 7)]), {n // 10 for n in share}, str(share[-1]))
    )
    parcels = dealt([(seat().rank, to) for to in range(seat().size)])
    assert parcels == [(sender, seat().rank) for sender in range(seat().size)]
    return evens, sum(map(Counter.total, rests.values())), order, tens, last, share, os.getpid()


@pytest.mark.parametrize("fault", [None, *FAULTS])
def test_a_team_sums_as_one_would_and_replaces_only_a_lost_member(eager, tmp_path, fault):
    def between():
        (tmp_path / f"{seat().rank}-{os.getpid()}").touch()
        if fault and seat().rank == 1 and len(list(tmp_path.glob("1-*"))) == 1:
            FAULTS[fault]()

    results = in_team(partial(tally, between=between), [1] * 40)
    assert [one[:5] for one in results] == [(20, 3, list(ITEMS[::6]), {0, 1, 2, 3}, "39")] * 3
    assert [n for one in results for n in one[5]] == list(ITEMS)
    assert len({one[6] for one in results}) == 3
    assert [len(list(tmp_path.glob(f"{rank}-*"))) for rank in range(3)] == [1, 1 + bool(fault), 1]


def test_a_members_error_reaches_the_caller_as_it_is(eager):
    def refuse(share):
        if 30 in share:
            raise PlansmithError("line 30")
        return summed(1)

    with pytest.raises(PlansmithError, match="^line 30$"):
        in_team(refuse, [1] * 40)

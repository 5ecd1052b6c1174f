"""The dispatcher and its schedule, on simulated workers with a simulated clock."""

import random
from collections import Counter

import pytest

from plansmith.cluster.dispatcher import PATIENCE, START_PATIENCE, TRIES, Dispatcher, Event
from plansmith.cluster.scheduling import Piece
from plansmith.cluster.sharing import Demand, allowance
from plansmith.corpus.errors import PlansmithError

NEVER = float("inf")


class SimulatedFleet:
    """`behave(worker, pieces)` gives a call's seconds and how it ends."""

    def __init__(self, size, behave=None, cpus=None):
        self.size, self.cpus = size, size if cpus is None else cpus
        self.behave = behave or (lambda worker, pieces: (0.1 * len(pieces), "done"))
        self.start_ends = lambda worker: "ready"
        self.placing = self.loading = lambda worker: 0.5
        self.now = 0.0
        self.pending, self.placed, self.due = [], set(), {}
        self.calls, self.notices, self.started = [], [], 0
        self.dispatcher = Dispatcher(self, self.notices.append, lambda: self.interrupt(), lambda: self.now)

    def interrupt(self):
        assert self.now < 100_000, "the dispatcher hangs"

    def start(self, worker):
        self.started += 1
        self.pending.append(worker)

    def stop(self, worker):
        self.pending = [other for other in self.pending if other != worker]
        self.placed.discard(worker)
        self.due.pop(worker, None)

    def send(self, worker, request):
        assert worker in self.placed and worker not in self.due
        seconds, what = self.behave(worker, request)
        self.calls.append((worker, request))
        self.due[worker] = (self.now + seconds + 0.002, what, request if what == "done" else "it broke")

    def events(self, timeout):
        while self.pending and len(self.placed) < self.cpus:
            self.placed.add(worker := self.pending.pop(0))
            self.due[worker] = (self.now + self.placing(worker), "placed", None)
        self.now = min([self.now + timeout, *(when for when, _, _ in self.due.values())])
        come = [worker for worker, (when, _, _) in self.due.items() if when <= self.now]
        events = [Event(worker, *self.due.pop(worker)[1:]) for worker in come]
        for worker in (event.worker for event in events if event.what == "placed"):
            self.due[worker] = (self.now + self.loading(worker), self.start_ends(worker), "no numba")
        return events

    def wanted(self, ready):
        return self.size

    def shortage(self):
        return "no CPU"

    def round(self, pieces):
        """Run one round, check that each piece is counted once, and return how long it took."""
        began, self.calls = self.now, []
        results = list(self.dispatcher.run("score", pieces, lambda pieces: pieces))
        assert all(done == value for done, value in results)
        assert Counter(piece for done, _ in results for piece in done) == Counter(pieces)
        return self.now - began


def shards(count, parts=1):
    return [Piece(shard, part) for shard in range(count) for part in range(parts)]


def places(fleet):
    return {(worker, piece.shard) for worker, pieces in fleet.calls for piece in pieces}


def test_shards_stay_with_their_workers_although_costs_vary():
    rng = random.Random(0)
    fleet = SimulatedFleet(4, lambda worker, pieces: (sum(rng.uniform(0.03, 0.05) for _ in pieces), "done"))
    caches = set()
    for _ in range(30):
        fleet.round(shards(64))
        caches |= places(fleet)
    assert len(caches) <= 64 * 1.25


def test_a_worker_gets_neighbouring_shards():
    fleet = SimulatedFleet(2)
    fleet.round(shards(32))
    owners = [worker for worker, _ in sorted(places(fleet), key=lambda place: place[1])]
    assert owners in (sorted(owners), sorted(owners, reverse=True))


def test_small_pieces_travel_together():
    fleet = SimulatedFleet(2, lambda worker, pieces: (0.001 * len(pieces), "done"))
    fleet.round(shards(128))
    fleet.round(shards(128))
    assert len(fleet.calls) <= 6


def test_twenty_workers_are_kept_busy_by_the_parts_of_few_shards():
    fleet = SimulatedFleet(20)
    fleet.round(shards(23, parts=7))
    assert 23 * 7 * 0.1 / 20 / fleet.round(shards(23, parts=7)) > 0.85
    assert len(places(fleet)) <= 23 * 2.5


def test_work_starts_on_one_worker_and_spreads_to_those_that_join():
    fleet = SimulatedFleet(4, cpus=1)
    alone = fleet.round(shards(32))
    fleet.cpus = 4
    fleet.round(shards(32))
    assert fleet.round(shards(32)) < alone / 3.5
    assert fleet.dispatcher.workers == 4


def test_a_slow_worker_does_not_hold_up_a_round():
    fleet = SimulatedFleet(4)
    fleet.round(shards(32))
    fleet.behave = lambda worker, pieces: ((5 if worker == 1 else 0.1) * len(pieces), "done")
    seconds = [fleet.round(shards(32)) for _ in range(40)]
    assert max(seconds) < 3.5
    assert sum(seconds) / 40 < 32 * 0.1 / 3 * 1.25


@pytest.mark.parametrize("size", [1, 3])
def test_a_frozen_worker_is_replaced(size):
    fleet = SimulatedFleet(size)
    fleet.round(shards(12))
    fleet.behave = lambda worker, pieces: (NEVER if worker == 1 else 0.1 * len(pieces), "done")
    assert fleet.round(shards(12)) < (PATIENCE + 5 if size == 1 else 3)
    while fleet.now < 2 * PATIENCE:
        fleet.round(shards(12))
    assert 1 not in fleet.placed
    assert fleet.dispatcher.workers == size


@pytest.mark.parametrize("step", ["placing", "loading"])
def test_a_worker_frozen_before_it_starts_is_replaced(step):
    fleet = SimulatedFleet(1)
    setattr(fleet, step, lambda worker: NEVER if worker == 1 else 0.5)
    assert fleet.round(shards(4)) < START_PATIENCE + 5
    assert fleet.placed == {2}


def test_a_start_that_is_only_very_long_succeeds_and_waiting_for_a_node_is_no_failure():
    fleet = SimulatedFleet(1, cpus=0)
    fleet.loading = lambda worker: 3 * START_PATIENCE

    def interrupt():
        fleet.cpus = int(fleet.now > 2 * TRIES * START_PATIENCE)
        assert len(fleet.pending) + len(fleet.placed) <= 1

    fleet.interrupt = interrupt
    assert fleet.round(shards(4)) < (2 * TRIES + 7) * START_PATIENCE


def test_work_that_is_only_very_long_gets_done_and_is_not_cut_short_again():
    fleet = SimulatedFleet(1, lambda worker, pieces: (300, "done"))
    fleet.round(shards(1))
    assert fleet.round(shards(2)) == pytest.approx(600, abs=1)


@pytest.mark.parametrize("end", ["raised", "died"])
def test_input_that_always_crashes_ends_the_job_with_the_cause(end):
    fleet = SimulatedFleet(2, lambda worker, pieces: (0.1, end if Piece(5, 0) in pieces else "done"))
    with pytest.raises(PlansmithError, match=f"failed {TRIES} times.*it broke"):
        fleet.round(shards(8))
    assert sum(Piece(5, 0) in pieces for _, pieces in fleet.calls) <= 2 * TRIES


def test_input_that_always_hangs_ends_the_job():
    fleet = SimulatedFleet(1, lambda worker, pieces: (NEVER, "done"))
    with pytest.raises(PlansmithError, match="no answer in"):
        fleet.round(shards(1))


def test_preemptions_are_not_held_against_the_input():
    fleet = SimulatedFleet(1, lambda worker, pieces: (0.1, "preempted" if worker <= 3 * TRIES else "done"))
    fleet.round(shards(1))
    assert fleet.started == 3 * TRIES + 1


def test_many_workers_lost_at_once_are_one_failure():
    fleet = SimulatedFleet(16)
    fleet.round(shards(16))
    fleet.behave = lambda worker, pieces: (0.01, "died" if worker <= 16 else "done")
    fleet.round(shards(1))
    assert len(fleet.calls) > TRIES


def test_workers_that_cannot_start_end_the_job_only_if_none_can():
    fleet = SimulatedFleet(2)
    fleet.start_ends = lambda worker: "ready" if worker == 1 else "raised"
    for _ in range(100):
        fleet.round(shards(20))
    assert fleet.started < 15
    fleet = SimulatedFleet(2)
    fleet.start_ends = lambda worker: "raised"
    with pytest.raises(PlansmithError, match="No worker could start.*no numba"):
        fleet.round(shards(4))


def test_with_no_workers_it_says_what_it_waits_for_and_can_be_interrupted():
    fleet = SimulatedFleet(2, cpus=0)

    def interrupt():
        if fleet.now > 100:
            raise KeyboardInterrupt

    fleet.interrupt = interrupt
    with pytest.raises(KeyboardInterrupt):
        fleet.round(shards(4))
    assert fleet.notices == ["Waiting for a worker: no CPU"] * 2


def test_workers_beyond_the_allowance_are_given_up():
    fleet = SimulatedFleet(6, cpus=4)
    fleet.round(shards(16))
    fleet.size = 2
    fleet.round(shards(16))
    assert (len(fleet.placed), fleet.pending) == (2, [])


@pytest.mark.parametrize("seed", range(20))
def test_each_piece_counts_once_under_random_faults(seed):
    rng = random.Random(seed)

    def behave(worker, pieces):
        seconds = rng.choices([0.05, 3, NEVER], [90, 8, 2])[0]
        return seconds * len(pieces), rng.choices(["done", "raised", "died", "preempted"], [90, 2, 3, 5])[0]

    fleet = SimulatedFleet(5, behave)
    for _ in range(10):
        fleet.size = rng.randint(1, 6)
        fleet.round(shards(rng.randint(1, 12), rng.randint(1, 3)))


@pytest.mark.parametrize(
    ("first", "second", "cpus", "allowed"),
    [
        (Demand(1, 20, 8), Demand(1, 20, 0), 8, (4, 20)),  # The first makes room for the second,
        (Demand(1, 20, 4), Demand(1, 20, 4), 8, (20, 20)),  # and then both ask the autoscaler for more.
        (Demand(6, 20, 8), Demand(1, 20, 0), 8, (6, 20)),  # A minimum is never given up.
        (Demand(1, 20, 8), Demand(1, 2, 0), 8, (6, 2)),  # No more is given up than is wanted.
        (Demand(1, 4, 4), Demand(1, 4, 0), 8, (4, 4)),  # There is room for both.
        (Demand(1, 4, 1), Demand(1, 4, 2), 3, (4, 4)),  # The odd CPU stays where it is.
    ],
)
def test_jobs_share_a_cluster(first, second, cpus, allowed):
    demands = {"a": first, "b": second}
    assert (allowance("a", demands, cpus), allowance("b", demands, cpus)) == allowed

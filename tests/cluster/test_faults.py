"""Faults on a real Ray cluster. After each, plan and history equal those of an unbroken run."""

import signal
from contextlib import ExitStack, closing

import pytest

from plansmith.cluster.dispatcher import TRIES
from plansmith.runs import checkpoints
from plansmith.runs.store import Store
from tests.cluster.rigs import DEADLINE, Cluster, kill_tree, wait_for
from tests.cluster.searches import SteppedDriver

# More than a test can use up while it waits for an actor to start.
ENDLESS = 100_000

PLUGIN = """
import json, os

def say(messages):
    with open({calls!r}, "a") as calls:
        print(json.dumps(messages), file=calls)
    {fault}
    return " and ".join(m["type"] + " " + " ".join(map(str, m["slots"].values())) for m in messages) + "."
"""


@pytest.fixture
def drive(briefings, cluster, tmp_path):
    """Starts a driver on the module's cluster, or on another."""
    with ExitStack() as stack:

        def start(name="run", on=cluster, **settings):
            options = {"cluster": on.address, "workers": 2, "generations": ENDLESS} | settings
            driver = SteppedDriver(briefings, tmp_path / name, on.environment, **options)
            return stack.enter_context(closing(driver))

        yield start
    wait_for(lambda: not cluster.actors(), "the actors to end with their driver")


@pytest.fixture
def check(unbroken):
    """Stops a driver, and compares what it has done so far."""

    def stop_and_compare(driver):
        generation = driver.step().generation
        driver.process.send_signal(signal.SIGTERM)
        driver.process.communicate("", DEADLINE)
        assert "Go on with: plansmith resume" in driver.log
        store = Store(driver.out)
        assert (store.read("plan.yaml").decode(), store.read("history.jsonl").decode()) == unbroken(
            generation
        )

    return stop_and_compare


def with_workers(driver, count):
    return driver.step_until(lambda progress: progress.workers == count)


def plugin(tmp_path, fault=""):
    (tmp_path / "voice.py").write_text(PLUGIN.format(calls=str(tmp_path / "calls"), fault=fault))
    return f"{tmp_path / 'voice.py'}:say"


def test_killed_actors_are_replaced(drive, cluster, check):
    driver = drive()
    with_workers(driver, 2)
    for actor in cluster.actors():
        actor.kill()
    driver.step()
    assert "Lost a worker, whose work will be done again: its process crashed" in driver.log
    with_workers(driver, 2)
    check(driver)


def test_a_frozen_actor_does_not_hold_up_the_search(drive, cluster, check):
    driver = drive()
    with_workers(driver, 2)
    frozen = cluster.actors()[0]
    frozen.suspend()
    for _ in range(5):
        driver.step()
    check(driver)
    wait_for(lambda: not cluster.actors(), "the frozen actor to be ended")


def test_nodes_are_waited_for_used_when_added_and_missed_when_removed(drive, check):
    with closing(Cluster(cpus=0)) as cluster:
        driver = drive(on=cluster, workers=None)
        wait_for(lambda: "Waiting for a worker" in driver.log, "the notice")
        assert "no node has a CPU" in driver.log
        first = cluster.add_node()
        assert driver.step().workers == 1
        second = cluster.add_node()
        with_workers(driver, 2)
        assert len(cluster.actors(second)) == 1
        kill_tree(first)
        with_workers(driver, 1)
        check(driver)


def test_a_killed_driver_resumes_even_with_its_newest_checkpoint_truncated(drive, unbroken):
    driver = drive()
    store = Store(driver.out)
    generation = driver.step_until(lambda _: len(store.names(checkpoints.FOLDER)) > 1).generation
    driver.go()
    driver.process.kill()
    driver.process.wait()
    newest = store.names(checkpoints.FOLDER)[-1]
    store.write(newest, store.read(newest)[:1000])
    again = drive(generations=generation + 4, workers=1)
    assert again.finish() == unbroken(generation + 4)
    assert f"{newest} is damaged" in again.log


def test_a_second_job_gets_its_share_of_a_full_cluster(drive, check):
    first = drive("first")
    with_workers(first, 2)
    second = drive("second")
    with_workers(first, 1)
    assert second.step().workers == 1
    check(second)
    with_workers(first, 2)
    check(first)


def test_a_plugin_is_not_asked_again_by_other_actors_or_after_a_resume(drive, unbroken, tmp_path):
    spec, calls = plugin(tmp_path), tmp_path / "calls"
    expected = unbroken(6, plugin=spec)
    needed = calls.read_text().splitlines()
    calls.unlink()
    drive(generations=3, plugin=spec).finish()
    before = calls.read_text().splitlines()
    calls.unlink()
    assert drive(generations=6, plugin=spec).finish() == expected
    after = calls.read_text().splitlines()
    assert after and set(after).isdisjoint(before)
    assert set(before + after) == set(needed)
    # On a busy machine a late call is sent a second time.
    assert len(before + after) < 1.5 * len(needed)


@pytest.mark.parametrize(
    ("fault", "cause"),
    [("os._exit(1)", "its process crashed"), ("raise KeyError('dose')", "KeyError: 'dose'")],
    ids=["crash", "exception"],
)
def test_input_that_always_fails_ends_the_job_with_its_cause(drive, tmp_path, fault, cause):
    driver = drive(plugin=plugin(tmp_path, fault), workers=1)
    assert driver.process.wait(DEADLINE) == 1
    assert f"failed {TRIES} times" in driver.log
    assert cause in driver.log.splitlines()[-1]
    assert len((tmp_path / "calls").read_text().splitlines()) == TRIES

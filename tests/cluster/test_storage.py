"""The store, checkpoints and the lease: one contract, in a folder and on a real S3 server."""

import errno
import os
import subprocess
import sys
from contextlib import closing

import numpy as np
import pytest

from plansmith.corpus.errors import PlansmithError
from plansmith.runs import checkpoints
from plansmith.runs.lease import LeaseError, is_held, lease
from plansmith.runs.store import MissingFileError, Store, StoreError
from tests.cluster.rigs import ScriptedS3, free_ports

HOLDER = """
import sys
from plansmith.runs.lease import lease
from plansmith.runs.store import Store
store = Store(sys.argv[1])
with lease(store, term=float(sys.argv[2])):
    print("held", flush=True)
    input()
    store.write("plan.yaml", b"from the old driver")
"""


@pytest.fixture(params=["folder", "s3"])
def store(request, tmp_path):
    return Store(tmp_path / "a run [1]" if request.param == "folder" else request.getfixturevalue("s3_url"))


@pytest.fixture
def hold():
    """Starts another process that holds a lease."""
    started = []

    def start(store, term):
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        command = [sys.executable, "-c", HOLDER, store.location, str(term)]
        started.append(subprocess.Popen(command, text=True, **pipes))
        assert started[-1].stdout.readline() == "held\n"
        return started[-1]

    yield start
    for process in started:
        with process:
            process.kill()


def save(store, generation):
    return checkpoints.save(store, {"generation": np.array(generation)})


def test_files_are_written_listed_and_removed(store):
    assert (store.names(), store.exists("a")) == ([], False)
    for name in ("a", "b/c d", "bb", ".hidden"):
        store.write(name, b"old")
    store.write("a", b"new")
    assert (store.read("a"), store.exists("a")) == (b"new", True)
    assert (store.names(), store.names("b")) == (["a", "b/c d", "bb"], ["b/c d"])
    store.remove("a")
    store.remove("a")
    with pytest.raises(MissingFileError, match="/a: no such file"):
        store.read("a")


def test_an_unknown_protocol_is_named():
    with pytest.raises(StoreError, match="s4.*s3://"):
        Store("s4://runs/a").read("plan.yaml")


def test_a_checkpoint_reads_back_equal_and_old_ones_go(store):
    assert checkpoints.load(store) is None
    for generation in range(5):
        save(store, generation)
    state = {"rows": np.arange(6, dtype=np.int16).reshape(2, 3), "file": np.array(["é"]), "none": np.empty(0)}
    checkpoints.save(store, state)
    loaded = checkpoints.load(store)
    assert loaded.keys() == state.keys()
    for key, array in state.items():
        np.testing.assert_array_equal(loaded[key], array, strict=True)
    assert len(store.names()) == checkpoints.KEPT


def test_any_damage_to_the_newest_checkpoint_falls_back_on_the_previous(tmp_path):
    store = Store(tmp_path)
    save(store, 1)
    newest = tmp_path / save(store, 2)
    whole = newest.read_bytes()
    cut = [whole[:length] for length in range(len(whole))]
    flipped = [whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1 :] for at in range(len(whole))]
    for damaged in cut + flipped:
        newest.write_bytes(damaged)
        notices = []
        assert checkpoints.load(store, notices.append)["generation"] == 1
        assert notices == [f"{newest} is damaged; trying the checkpoint before it"]


def test_unusable_checkpoints_are_refused_with_the_reason(store):
    name = save(store, 1)
    store.write(name, store.read(name).replace(b"checkpoint 1", b"checkpoint 2"))
    with pytest.raises(PlansmithError, match="format 2 is from a newer Plansmith"):
        checkpoints.load(store)
    store.write(name, b"")
    with pytest.raises(PlansmithError, match="every checkpoint is damaged"):
        checkpoints.load(store)


def test_a_full_disk_loses_nothing(tmp_path, monkeypatch):
    store = Store(tmp_path)
    for generation in range(4):
        save(store, generation)
    before = {path: path.read_bytes() for path in tmp_path.rglob("*.*")}

    def full(descriptor):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(StoreError, match="cannot write: No space left"):
        save(store, 4)
    assert {path: path.read_bytes() for path in tmp_path.rglob("*.*")} == before


def test_a_store_that_is_down_is_an_error_not_an_empty_run(s3_url, monkeypatch):
    save(Store(s3_url), 1)
    with monkeypatch.context() as down:
        down.setenv("AWS_ENDPOINT_URL", f"http://127.0.0.1:{free_ports(1)[0]}")
        down.setenv("AWS_MAX_ATTEMPTS", "1")
        down.setattr("s3fs.S3FileSystem.retries", 1)
        store = Store(s3_url)
        for attempt in (lambda: save(store, 2), lambda: checkpoints.load(store), lambda: store.exists("a")):
            with pytest.raises(StoreError, match="Could not connect"):
                attempt()
    assert checkpoints.load(Store(s3_url))["generation"] == 1


def test_a_live_driver_keeps_the_run_and_a_dead_one_does_not(store, hold):
    holder = hold(store, term=2)
    with pytest.raises(LeaseError, match="in use"), lease(store):
        pass
    assert is_held(store)
    holder.kill()
    holder.wait()
    assert not is_held(store, term=0.1)
    with lease(store, term=1):
        store.write("plan.yaml", b"")
    assert store.names() == ["plan.yaml"]


def test_a_released_lease_needs_no_wait(store):
    notices = []
    for _ in range(3):
        with lease(store, notices.append, term=3600):
            pass
    assert notices == []


def test_a_stalled_driver_that_wakes_after_a_takeover_cannot_write(s3_url, hold):
    store = Store(s3_url)
    holder = hold(store, term=3600)  # It will not renew its lease in time.
    with lease(store, term=0.5):
        store.write("plan.yaml", b"from the new driver")
    assert "another driver has taken over" in holder.communicate("\n")[1]
    assert store.read("plan.yaml") == b"from the new driver"


def test_an_object_is_claimed_once(s3_url):
    assert [Store(s3_url).claim("name", data) for data in (b"first", b"second")] == [True, False]
    assert Store(s3_url).read("name") == b"first"


@pytest.mark.parametrize(
    ("answers", "won"),
    [
        ([(412, b"theirs")], False),
        ([(409, None), (412, b"theirs")], False),
        ([(409, None), (200, b"mine")], True),
        ([(500, b"mine"), (412, b"mine")], True),
    ],
)
def test_a_claim_is_settled_by_the_object_however_the_server_words_it(s3_url, monkeypatch, answers, won):
    with closing(ScriptedS3(answers)) as server:
        monkeypatch.setenv("AWS_ENDPOINT_URL", server.url)
        assert Store(s3_url).claim("name", b"mine") is won


def test_a_claim_that_is_forbidden_is_an_error_not_a_lost_race(s3_url, monkeypatch):
    with closing(ScriptedS3([(403, None)] * 3)) as server:
        monkeypatch.setenv("AWS_ENDPOINT_URL", server.url)
        with pytest.raises(StoreError, match="cannot write: AccessDenied"):
            Store(s3_url).claim("name", b"mine")

"""`--cluster local`: the same result as in one process, from a Ray that talks to nobody."""

import ipaddress
import os
import re
import shutil
import signal
import subprocess
import sys
from contextlib import suppress

import psutil
import pytest
from packaging.version import Version
from ray import __version__ as ray_version

from plansmith.cluster.session import connected
from plansmith.corpus.errors import PlansmithError
from tests.cluster.rigs import (
    DEADLINE,
    alive,
    descendants,
    free_ports,
    kill_tree,
    plain_environment,
    wait_for,
)
from tests.cluster.searches import PLANSMITH, POPULATION, outcome

CALLER = """
import os, signal, sys, psutil, plansmith, ray

def state():
    return dict(os.environ), signal.getsignal(signal.SIGTERM), sys.excepthook, os.getpgrp()

plansmith.learn(sys.argv[1], "threads", generations=0, population=8)
before = state()
plansmith.learn(sys.argv[1], "ray", generations=0, population=8, cluster="local", workers=1)
assert state() == before
assert not ray.is_initialized()
assert not psutil.wait_procs(psutil.Process().children(recursive=True), timeout=60)[1]
"""


def learn_locally(briefings, folder, tracer=()):
    flags = ["--generations=6", f"--population={POPULATION}", "--cluster=local", "--workers=2"]
    command = [*tracer, *PLANSMITH, "learn", briefings, "--out", folder / "run", *flags]
    done = subprocess.run(command, env=plain_environment(), capture_output=True, text=True, timeout=DEADLINE)
    assert done.returncode == 0, done.stderr
    return outcome(folder / "run")


def test_a_local_cluster_gives_the_same_result_and_uses_nothing_but_loopback(briefings, unbroken, tmp_path):
    trace = tmp_path / "trace"
    tracer = [
        "strace",
        "-fy",
        "--seccomp-bpf",
        "-e",
        "trace=bind,listen,connect,sendto,sendmsg,sendmmsg",
        "-o",
        trace,
    ]
    if not shutil.which("strace") or subprocess.run([*tracer, "true"], capture_output=True).returncode:
        assert learn_locally(briefings, tmp_path) == unbroken(6)
        pytest.skip("the result is the same, but strace is not installed, or may not trace here")
    assert learn_locally(briefings, tmp_path, tracer) == unbroken(6)
    pattern = r'port=htons\((\d+)\).*?(?:inet_addr\(|inet_pton\(AF_INET6, )"(?:::ffff:)?([^"]+)"'
    calls = [(line, found) for line in trace.read_text().splitlines() if (found := re.search(pattern, line))]
    assert len(calls) > 20
    # A name server on loopback would pass the question on.
    outward = [
        line for line, found in calls if found[1] == "53" or not ipaddress.ip_address(found[2]).is_loopback
    ]
    if Version(ray_version) < Version("2.55"):
        # These find free ports by binding to all addresses, with sockets that never listen.
        listeners = set(re.findall(r"listen\(\d+(<socket:\S+>)", trace.read_text()))
        probes = set(re.findall(r"bind\(\d+(<socket:\S+>)", trace.read_text())) - listeners
        outward = [line for line in outward if not ("bind(" in line and any(p in line for p in probes))]
    assert outward == []


def test_a_local_cluster_leaves_the_calling_program_as_it_was(briefings, unbroken, tmp_path):
    command = [sys.executable, "-c", CALLER, briefings]
    subprocess.run(command, env=plain_environment(), cwd=tmp_path, check=True, timeout=DEADLINE)
    assert outcome(tmp_path / "ray") == outcome(tmp_path / "threads")


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGKILL], ids=["SIGTERM", "SIGKILL"])
def test_a_signal_to_the_process_group_ends_the_local_cluster(briefings, unbroken, tmp_path, number):
    flags = ["--out", tmp_path, "--generations=100000", "--cluster=local", "--workers=1"]
    options = {"env": plain_environment(), "stderr": subprocess.PIPE, "text": True, "start_new_session": True}
    with subprocess.Popen([*PLANSMITH, "learn", briefings, *flags], **options) as driver:
        try:
            wait_for((tmp_path / "checkpoints").exists, "the search to begin")
            ray = descendants(driver, "gcs_server") + descendants(driver, "ray::PlansmithWorker")
            agents = descendants(driver, "Agent")  # Ray lets these wait a minute for their node.
            os.killpg(driver.pid, number)
            driver.wait(DEADLINE)
        finally:
            kill_tree(driver)
        wait_for(lambda: not any(map(alive, ray)), "Ray's processes to end")
        for agent in agents:
            with suppress(psutil.NoSuchProcess):
                agent.kill()
        assert ("Go on with: plansmith resume" in driver.stderr.read()) == (number == signal.SIGTERM)


def test_a_head_that_is_not_there_is_named_at_once():
    address = f"127.0.0.1:{free_ports(1)[0]}"
    with pytest.raises(PlansmithError, match=f"{address}: cannot reach a Ray head"), connected(address, 1):
        pass

"""`plansmith job` through a real head, with runs on a real S3 server."""

import json
import subprocess
from contextlib import closing

import pytest

import plansmith
from plansmith import Jobs, PlansmithError
from plansmith.runs import checkpoints
from plansmith.runs.run import Run
from plansmith.runs.store import Store
from plansmith.training.driver import note
from tests.cluster.rigs import DEADLINE, Cluster, descendants, free_ports, kill_tree, wait_for
from tests.cluster.searches import PLANSMITH, POPULATION, outcome

ENDLESS = {"generations": 100_000, "population": POPULATION, "workers": 2}
VOICE = """
from pathlib import Path

def say(messages):
    from wording import clause
    return Path(__file__).with_name("joint.txt").read_text().join(map(clause, messages)) + "."
"""
WORDING = """
def clause(message):
    space = __import__("lib").SPACE  # Only the runtime environment brings this.
    return space.join(map(str, [message["type"], *message["slots"].values()]))
"""


@pytest.fixture
def jobs(cluster):
    client = Jobs(cluster.api, cluster.token)
    yield client
    for status in client.list():
        if status.active:
            client.stop(status.id)


@pytest.fixture
def job(cluster, tmp_path):
    """Runs a `plansmith job` command as a user who has the token."""

    def run(*arguments, code=0, **variables):
        known = {"RAY_ADDRESS": cluster.api, "RAY_AUTH_TOKEN": cluster.token}
        command = [*PLANSMITH, "job", *map(str, arguments)]
        environment = cluster.environment | known | variables
        done = subprocess.run(
            command, env=environment, cwd=tmp_path, capture_output=True, text=True, timeout=DEADLINE
        )
        assert done.returncode == code, done.stderr
        assert "Traceback" not in done.stderr
        return done.stderr if code else done.stdout.strip()

    return run


def searching(jobs, job):
    """Wait until the job has a checkpoint."""

    def has_checkpoint():
        status = jobs.status(job)
        assert status.active, "\n".join(jobs.logs(job))
        return status.progress and status.progress.generation > 0

    wait_for(has_checkpoint, "the search to begin")


def beyond(run):
    """A generation that the run has not reached."""
    return note(checkpoints.load(Store(run)), "generation") + 3


def test_submit_status_stop_resubmit_and_fetch(job, jobs, cluster, briefings, s3_url, unbroken, tmp_path):
    flags = ["--name=First try", *(f"--{k}={v}" for k, v in ENDLESS.items())]
    first = job("submit", briefings, "--out", s3_url, *flags)
    searching(jobs, first)
    table = dict(line.split(maxsplit=1) for line in job("status", first).splitlines())
    assert (table["name"], table["state"], table["run"]) == ("First try", "running", s3_url)
    assert table["settings"] == f"search.population={POPULATION} search.generations=100000"
    assert table.keys() >= {"generation", "plan", "best", "rate", "workers", "checkpoint", "spent", "left"}
    from_store = jobs.status(s3_url)
    assert (from_store.id, from_store.state) == ("", "running")
    assert from_store.remaining > from_store.seconds > 0
    assert f"job {first} is running on this run" in job("resubmit", first, code=1)

    assert "job resubmit" in job("stop", first)
    stopped = json.loads(job("status", first, "--json"))
    assert stopped["state"] == "stopped"
    assert stopped["progress"]["checkpoint"] == beyond(s3_url) - 3
    assert (stopped["progress"]["workers"], stopped["progress"]["rate"], stopped["remaining"]) == (0, 0, None)
    assert jobs.status(s3_url).state == "stopped"
    assert "already holds a run" in job("submit", briefings, "--out", s3_url, code=1)

    generations = beyond(s3_url)
    second = job("resubmit", first, f"--generations={generations}", "--follow")
    assert f"Generation {generations}/{generations}" in job("logs", second)
    assert [line.split()[:2] for line in job("list").splitlines()][-2:] == [
        [first, "stopped"],
        [second, "succeeded"],
    ]
    job("fetch", second, "fetched")
    listed = jobs.list()[-1]
    assert (listed.name, listed.settings["search.generations"]) == ("First try", generations)
    assert listed.score == Run(tmp_path / "fetched").history()[-1]["held_back"]
    assert outcome(tmp_path / "fetched") == unbroken(generations)
    assert "not empty" in job("fetch", second, "fetched", code=1)
    wait_for(lambda: not cluster.actors(), "the actors to be released")

    store = Store(s3_url)
    kept = [
        *map(store.read, store.names()),
        json.dumps([cluster.head.job(first), cluster.head.logs(first)]).encode(),
    ]
    assert not any(cluster.token.encode() in data for data in kept)


def test_a_sweep_ships_its_plugin_and_modules_and_is_fetched_through_the_head(job, jobs, briefings, tmp_path):
    files = {
        "my voice.py": VOICE,
        "joint.txt": " and ",
        "wording.py": WORDING,
        "lib/__init__.py": "SPACE = ' '",
        "env.yaml": "py_modules: [./lib]",
    }
    (tmp_path / "lib").mkdir()
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    flags = ["--generations=2", "--population=12", "--plugin=my voice.py:say", "--sweep=seed=1,2"]
    subprocess.run([*PLANSMITH, "learn", briefings, "--out=here", *flags], cwd=tmp_path, check=True)
    out = tmp_path / "it's a $(touch run); folder"
    shipped = ["--ship=joint.txt", "--runtime-env=env.yaml"]
    submitted = job("submit", briefings, "--out", out, "--shared", *shipped, *flags)
    for name in files:
        (tmp_path / name).unlink()
    status = jobs.wait(submitted)
    assert status.state == "succeeded", "\n".join(jobs.logs(submitted))
    assert outcome(jobs.fetch(submitted, tmp_path / "fetched")) == outcome(out) == outcome(tmp_path / "here")
    scores = [(trial.name, trial.held_back) for trial in plansmith.trials(tmp_path / "here")]
    assert sorted(scores) == [(trial.name, trial.held_back) for trial in status.trials]
    assert (status.best.name, status.score, status.settings["seed"]) == (*scores[0], [1, 2])
    assert f"The best run is {status.best.run}" in job("status", submitted)
    assert "--plugin my voice.py:say" in job("resubmit", submitted, code=1)


def test_a_failed_job_says_why(jobs, s3_url):
    missing = jobs.wait(jobs.resubmit(s3_url))
    assert (missing.state, missing.progress) == ("failed", None)
    assert "there is no run here" in missing.message
    assert jobs.status(s3_url).id == missing.id


def test_a_job_outlives_its_driver_its_folder_and_its_last_node_and_then_stops_cleanly(
    briefings, unbroken, tmp_path
):
    with closing(Cluster(cpus=0)) as cluster:
        node, jobs = cluster.add_node(), Jobs(cluster.api, cluster.token)
        job = jobs.submit(briefings, tmp_path / "run", shared=True, **ENDLESS)
        searching(jobs, job)
        # By now the node, which shares the head's temporary folder, has replaced the job's working folder.
        (driver,) = descendants(cluster.nodes[0], "plansmith.jobs.driver")
        driver.kill()
        wait_for(lambda: "Going on from the last checkpoint" in "".join(jobs.logs(job)), "the restart")
        reached = jobs.status(job).progress.generation
        wait_for(lambda: jobs.status(job).progress.generation > reached + 1, "the search to go on")

        kill_tree(node)
        wait_for(lambda: "Waiting for a worker" in jobs.status(job).message, "the notice")
        for status in map(jobs.status, (job, tmp_path / "run")):
            at = status.progress
            assert (status.state, at.workers, at.rate, at.remaining) == ("running", 0, 0, None)
        assert jobs.stop(job).message.startswith("Stopped.")
        assert "Traceback" not in "".join(jobs.logs(job))
    assert outcome(tmp_path / "run") == unbroken(Run(tmp_path / "run").status()["generation"])


def test_a_job_goes_on_under_a_new_head_after_its_own_was_killed(
    jobs, s3, briefings, s3_url, unbroken, tmp_path
):
    with closing(Cluster(cpus=2, environment=s3.environment)) as doomed:
        old = Jobs(doomed.api, doomed.token)
        lost = old.submit(briefings, s3_url, **ENDLESS)
        searching(old, lost)
    with pytest.raises(PlansmithError, match="a new head forgets"):
        jobs.resubmit(lost)
    generations = beyond(s3_url)
    status = jobs.wait(jobs.resubmit(s3_url, generations=generations))
    assert status.state == "succeeded", status.message
    assert outcome(jobs.fetch(s3_url, tmp_path / "fetched")) == unbroken(generations)


def test_a_wrong_token_and_an_unreachable_head_give_clear_errors(job, cluster):
    refusal = job("list", code=1, RAY_AUTH_TOKEN="not-the-token")
    assert "refused the token" in refusal
    assert "not-the-token" not in refusal
    assert "needs the cluster's token" in job("list", code=1, RAY_AUTH_TOKEN="")
    closed = f"127.0.0.1:{free_ports(1)[0]}"
    assert f"Cannot reach a Ray head at http://{closed}" in job("list", "--address", closed, code=1)
    assert "usually 8265" in job("list", "--address", cluster.address, code=1)
    assert "has no job 'a/../b'" in job("status", "a/../b", code=1)


@pytest.mark.parametrize(
    ("out", "options", "cause"),
    [
        ("runs/first", {}, "temporary disk.*s3://.*--shared"),
        ("runs/first", {"shared": True}, "absolute path"),
        ("/runs/first", {}, "temporary disk"),
        ("memory://first", {}, "temporary disk"),
        ("s3://key:secret@runs/first", {}, "no password"),
        ("s3://runs/first", {"populaton": 10}, "unknown setting 'populaton'"),
        ("s3://runs/first", {"corpus": "missing.jsonl"}, "missing.jsonl"),
        ("s3://runs/first", {"plugin": "missing.py:say"}, "no file missing.py"),
        ("s3://runs/first", {"ship": ["missing"]}, "--ship missing"),
        ("s3://runs/first", {"runtime_env": {"working_dir": "."}}, "--ship"),
        ("s3://runs/first", {"runtime_env": {"env_vars": {"THREADS": 1}}}, "names to strings"),
        ("s3://runs/first", {"runtime_env": {"pip": "missing.txt"}}, "pip: missing.txt: no such file"),
        ("s3://runs/first", {"runtime_env": {"py_modules": ["./missing"]}}, "py_modules: missing: no such"),
        ("s3://runs/first", {"runtime_env": {"py_modules": "lib"}}, "expected a list"),
        ("s3://runs/first", {"sweep": {"topic": ["a", "b"]}}, "topic cannot be swept"),
    ],
)
def test_a_bad_job_is_refused_before_the_head_is_asked(briefings, out, options, cause):
    nobody = Jobs(f"127.0.0.1:{free_ports(1)[0]}", token="")
    with pytest.raises(PlansmithError, match=cause):
        nobody.submit(**{"corpus": briefings, "out": out} | options)

"""Tagging and learning give one run in one process, in several and on actors, even if some are lost."""

import os
import pickle
import signal
from collections import Counter
from contextlib import closing, nullcontext
from itertools import product
from pathlib import Path

import pytest

import plansmith
from plansmith.cluster import mapping
from plansmith.cluster.mapping import RayWorkers
from plansmith.cluster.session import connected
from plansmith.corpus import shards
from plansmith.corpus.errors import PlansmithError
from plansmith.corpus.shards import map_items, shared_among
from plansmith.corpus.shards.forking import ForkedWorkers
from plansmith.corpus.shards.teams import in_team, seat, summed
from plansmith.demo.briefings import simulate_rows
from plansmith.training import preparation
from tests.cluster.rigs import wait_for

PASSES = 6
"""Tagging, examples, phrases, sentences, choices and the problem."""


@pytest.fixture(scope="module")
def ray():
    with connected("local", 2):
        yield


@pytest.fixture
def shared(monkeypatch):
    """Every map is shared, however small. Counts the shards that each kind of workers has done."""
    done = Counter()
    for module, name in ((shards, "WORTH_SHARING"), (mapping, "WORTH_SENDING"), (mapping, "LEAST_GAIN")):
        monkeypatch.setattr(module, name, 0)
    for kind in (ForkedWorkers, RayWorkers):

        def run(self, work, *arguments, real=kind.run):
            if isinstance(self, RayWorkers):
                _, dispatcher = self.started()
                wait_for(lambda: dispatcher.look(0.1) or dispatcher.workers, "an actor")
            results = real(self, work, *arguments)
            done[work] += len(results)
            return results

        def run_team(self, work, shares, real=kind.run_team):
            results = real(self, work, shares)
            done[work] += len(results or ())
            return results

        monkeypatch.setattr(kind, "run", run)
        monkeypatch.setattr(kind, "run_team", run_team)
    monkeypatch.setattr(mapping, "_WAITED", 1e4)
    return done


def test_the_survey_comes_back_from_its_process(tmp_path, monkeypatch):
    """If it could not, the driver would do it again in silence."""
    copies = []

    def meanwhile(task, _):
        copies.append(pickle.loads(pickle.dumps(task())))
        return nullcontext(copies.pop)

    monkeypatch.setattr(preparation, "meanwhile", meanwhile)
    rows = [
        {"site": name, "gust": n, "text": f"{name} is open." + f" Gusts reach {n} knots." * (n > 30)}
        for n, name in enumerate(map("".join, product("BDGKMPT", "aeiou", ("rby", "lton"))))
    ]
    assert "gust >=" in plansmith.learn(rows, tmp_path, generations=0).plan_yaml


def learned(out, **settings):
    """The files of a run on briefings that are cut short, so that many fill several shards of each map."""
    rows = list(simulate_rows(0, 200))
    for row in rows:
        row["texts"] = [". ".join(row["texts"][0].split(". ")[:5]) + "."]
        row["data"] = dict(list(row["data"].items())[:10])
    plansmith.learn(rows, out, generations=1, population=8, **settings)
    files = [file for file in Path(out).rglob("*.*") if "checkpoints" not in file.parts]
    return {file.name: file.read_bytes() for file in files if file.name != "timing.json"}


def test_a_run_is_the_same_on_any_workers(ray, shared, tmp_path):
    alone = learned(tmp_path / "alone", workers=1)
    assert {"phrasebook.yaml", "plan.yaml"} < alone.keys() and not shared
    for name, settings in {"forked": {}, "actors": {"cluster": "auto"}}.items():
        assert learned(tmp_path / name, workers=2, **settings) == alone
        assert sum(map(bool, shared.values())) >= PASSES
        shared.clear()


def test_a_lost_actor_costs_only_its_shards_and_a_users_error_comes_whole(ray, shared, tmp_path):
    driver, notices = os.getpid(), []

    def square(item):
        (tmp_path / f"{item}-{os.getpid()}").touch()
        if item == 30 and len(list(tmp_path.glob("30-*"))) == 1:
            os.kill(os.getpid(), signal.SIGKILL)
        return item * item, os.getpid() != driver

    def refuse(item):
        if item == 7:
            raise PlansmithError("line 7")

    def count(share):
        total = summed(len(share))
        (tmp_path / f"member{seat().rank}-{os.getpid()}").touch()
        if seat().rank and len(list(tmp_path.glob("member1-*"))) == 1:
            os.kill(os.getpid(), signal.SIGKILL)
        return total, summed(sum(share))

    with closing(RayWorkers("auto", 1, 2, notices.append, lambda: None)) as workers, shared_among(workers):
        assert map_items(square, range(60)) == [(item * item, item > 1) for item in range(60)]
        with pytest.raises(PlansmithError, match="^line 7$"):
            map_items(refuse, range(10))
        assert in_team(count, [1] * 10) == [(10, 45)] * 2
        with pytest.raises(PlansmithError, match="^line 7$"):
            in_team(lambda share: summed(list(map(refuse, share))), [1] * 10)
    assert len(notices) == 2 and all(notice.startswith("Lost a worker") for notice in notices)
    assert [len(list(tmp_path.glob(f"member{rank}-*"))) for rank in (0, 1)] == [1, 2]
    assert len(list(tmp_path.glob("30-*"))) == 2
    assert len(list(tmp_path.glob("2-*"))) == 1

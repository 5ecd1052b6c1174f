"""The Python API's promises, and the run folder's."""

import doctest
import importlib
import json
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import plansmith
from plansmith import PlansmithError
from plansmith.runs.layout import FORMAT
from tests.app import towns

RYE = {"town": "Rye", "county": "Sussex", "people": 400, "river": "Rother"}
APP = Path(__file__).parents[2] / "app"
WITH_EXAMPLES = [
    ".".join(("plansmith", *path.relative_to(APP).with_suffix("").parts))
    for path in sorted(APP.rglob("[!_]*.py"))
    if ">>>" in path.read_text(encoding="utf-8")
]


def in_a_new_process(code, folder):
    return subprocess.run([sys.executable, "-c", code], cwd=folder, check=True, stdout=subprocess.PIPE).stdout


@pytest.mark.parametrize("name", ["plansmith", *WITH_EXAMPLES])
def test_docstring_examples(name, towns_run, tmp_path, monkeypatch):
    shutil.copytree(towns_run, tmp_path / "runs" / "towns")
    monkeypatch.chdir(tmp_path)
    failed, attempted = doctest.testmod(importlib.import_module(name))
    assert attempted and not failed


def test_every_public_name_is_there_and_documented():
    assert all(getattr(plansmith, name).__doc__ for name in plansmith.__all__)
    assert all(callable(getattr(plansmith, name)) for name in plansmith.__all__)


def test_threads_share_a_model(towns_run):
    rows = towns.rows(400, seed=1)
    with ThreadPoolExecutor(8) as pool:
        shared = list(pool.map(plansmith.load(towns_run).generate, rows))
    assert shared == list(plansmith.load(towns_run).generate_all(rows))


def test_generating_imports_nothing_of_the_search(towns_run, tmp_path):
    code = f"import plansmith, sys; plansmith.load({str(towns_run)!r}).generate({RYE}); print(*sys.modules)"
    modules = set(in_a_new_process(code, tmp_path).decode().split())
    heavy = {
        "ray",
        "deap",
        "sacrebleu",
        "fsspec",
        "jinja2",
        "typer",
        "plansmith.evolution",
        "plansmith.fitness",
    }
    assert "plansmith.model" in modules and not heavy & modules


def test_the_callers_process_is_left_alone(tmp_path):
    towns.write(tmp_path / "towns.jsonl")
    code = """
import logging, os, random, signal, numpy
def state():
    root = logging.getLogger()
    signals = [signal.getsignal(s) for s in (signal.SIGINT, signal.SIGTERM)]
    randoms = random.getstate(), repr(numpy.random.get_state())
    return randoms, dict(os.environ), root.level, root.handlers[:], signals
before = state()
import plansmith
plansmith.learn("towns.jsonl", "run", generations=1).generate({"town": "Rye", "people": 4})
plansmith.evaluate("run", "towns.jsonl")
assert state() == before
"""
    assert in_a_new_process(code, tmp_path) == b""


def test_a_shorter_text_lists_what_it_leaves_out(towns_run):
    text = plansmith.load(towns_run).generate(RYE, max_messages=1)
    said = [stated.message.type for sentence in text.sentences for stated in sentence.messages]
    assert len(said) == 2
    assert sorted(said + [omitted.message.type for omitted in text.omitted]) == sorted(RYE)


def test_an_edited_plan_is_used_and_its_mistakes_are_named(run_copy):
    (run_copy / "plan.yaml").write_text("plan:\n - [river]\n - [county]\nunsaid: [people]\n")
    text = plansmith.load(run_copy).generate(RYE).text
    assert text.index("Rother") < text.index("Sussex") and "400" not in text
    (run_copy / "plan.yaml").write_text("plan:\n - [river]\n - [county, peple]\n")
    with pytest.raises(PlansmithError, match="plan.yaml:3: unknown message type 'peple'"):
        plansmith.load(run_copy)


def test_a_mistake_in_a_pattern_is_named_before_any_record_is_written(run_copy):
    plan = (
        'plan: [county, people, river]\npatterns:\n  people: "{value} live there."\n  river: "On the {valu}."'
    )
    (run_copy / "plan.yaml").write_text(plan)
    with pytest.raises(PlansmithError, match="plan.yaml:4: unknown field 'valu'; did you mean 'value'"):
        plansmith.load(run_copy)


def test_a_newer_run_is_refused(run_copy):
    (run_copy / "run.json").write_text(json.dumps({"format": FORMAT + 1}))
    for opening in (plansmith.load, plansmith.resume, plansmith.report):
        with pytest.raises(PlansmithError, match=f"format {FORMAT + 1}, from a newer Plansmith"):
            opening(run_copy)


@pytest.mark.parametrize(
    "name", ["run.json", "model/realizer.npz", "model/tagged.json.gz", "model/folds.npz"]
)
def test_a_damaged_file_is_named(run_copy, name):
    data = (run_copy / name).read_bytes()
    (run_copy / name).write_bytes(data[: len(data) // 2])
    with pytest.raises(PlansmithError, match=f"{name}: the file is damaged"):
        plansmith.resume(run_copy, generations=4)

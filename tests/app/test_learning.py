"""`learn` and `resume`: exact resumption, refusals, and what is left behind."""

import gzip
import json
import os
import re
import shutil
import signal
import zipfile
from dataclasses import replace
from types import SimpleNamespace

import pytest

import plansmith
from plansmith import PlansmithError, Stopped, learn, resume
from plansmith.planner.cases import Case
from plansmith.runs import checkpoints
from plansmith.runs.run import Run
from plansmith.runs.store import Store
from plansmith.training import driver, preparation, searching
from plansmith.views.run_summary import outcome
from tests.app import towns

SMALL = {"generations": 3, "population": 30}
PLUGIN = """
from pathlib import Path

def say(messages):
    with Path(__file__).with_name("calls").open("a") as calls:
        print(messages, file=calls)
    return " and ".join(f"{m['type']} {m['slots']['value']}" for m in messages) + "."
"""
TIRING = """
def say(messages, say=say):
    global left
    left -= 1
    if left < 0:
        raise TimeoutError("service busy")
    return say(messages)
"""


def result(run):
    return [(run / name).read_text() for name in ("plan.yaml", "history.jsonl")]


def contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def signal_after(generation, number=signal.SIGTERM):
    return lambda state: state.generation == generation and os.kill(os.getpid(), number)


def test_history_has_a_line_for_each_generation(towns_run):
    history = [json.loads(line) for line in (towns_run / "history.jsonl").read_text().splitlines()]
    assert [entry["generation"] for entry in history] == [0, 1, 2, 3]
    assert all(entry["best"] >= entry["mean"] for entry in history)


def test_the_number_of_threads_changes_nothing(towns_run, tmp_path):
    learn(towns.rows(), tmp_path / "run", workers=5, **SMALL)
    assert result(tmp_path / "run") == result(towns_run)


def test_a_finished_run_is_extended_elsewhere_without_its_corpus(towns_run, tmp_path):
    corpus = towns.write(tmp_path / "towns.jsonl")
    learn(corpus, tmp_path / "here", generations=0, population=30)
    corpus.unlink()
    shutil.move(tmp_path / "here", tmp_path / "there")
    resume(tmp_path / "there", generations=3)
    assert result(tmp_path / "there") == result(towns_run)


def test_resuming_a_finished_run_changes_nothing(run_copy):
    before, lines = contents(run_copy), []
    resume(run_copy, notify=lines.append)
    assert contents(run_copy) == before
    assert "finished at generation 3" in lines[-1]


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_saves_and_says_how_to_go_on(towns_run, tmp_path, number):
    run, handler = tmp_path / "my run", signal.getsignal(number)
    with pytest.raises(Stopped, match=f"plansmith resume '{run}'"):
        learn(towns.rows(), run, progress=signal_after(1, number), **SMALL)
    assert signal.getsignal(number) is handler
    assert len(plansmith.load(run).run.history()) == 2
    resume(run)
    assert result(run) == result(towns_run)


class Killed(BaseException):
    pass


def test_a_kill_at_any_write_loses_nothing(towns_run, tmp_path, monkeypatch):
    write, left = Store.write, 0

    def dying(store, name, data):
        nonlocal left
        left -= 1
        if left < 0:
            raise Killed
        write(store, name, data)

    for writes in range(100):
        run, left = tmp_path / str(writes), writes
        with monkeypatch.context() as patch:
            patch.setattr(Store, "write", dying)
            try:
                learn(towns.rows(), run, **SMALL)
                break
            except Killed:
                pass
        if (run / "run.json").exists():
            resume(run)
        else:
            learn(towns.rows(), run, **SMALL)
        assert result(run) == result(towns_run), f"killed after {writes} writes"
    assert 15 < writes < 99


def test_a_damaged_checkpoint_falls_back_on_the_one_before(run_copy, tmp_path):
    newest = max((run_copy / "checkpoints").glob("*.checkpoint"))
    newest.write_bytes(newest.read_bytes()[:200])
    resume(run_copy, generations=5)
    learn(towns.rows(), tmp_path / "whole", generations=5, population=30)
    assert result(run_copy) == result(tmp_path / "whole")


def test_edits_to_the_plan_outlive_the_search(tmp_path):
    run = tmp_path / "run"
    edited = "plan: [river, [people, county]]\n"

    def edit(state):
        if state.generation == 0:
            (run / "plan.yaml").write_text(edited)

    learn(towns.rows(), run, progress=edit, preset="paper", **SMALL)
    resume(run, generations=6)
    assert (run / "plan.yaml").read_text() == edited
    assert plansmith.load(run, run / "learned.yaml").plan_yaml != plansmith.load(run).plan_yaml


def test_a_deleted_plan_comes_back(run_copy, towns_run):
    (run_copy / "plan.yaml").unlink()
    resume(run_copy)
    assert result(run_copy) == result(towns_run)


def test_nothing_is_overwritten(run_copy, tmp_path):
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine" / "plan.yaml").write_text("mine")
    before = contents(tmp_path)
    for out, cause in [
        ("run", "already holds a run"),
        ("mine", "not empty"),
        ("mine/plan.yaml", "is a file"),
    ]:
        with pytest.raises(PlansmithError, match=cause):
            learn(towns.rows(), tmp_path / out)
    assert contents(tmp_path) == before


@pytest.mark.parametrize(
    ("corpus", "settings", "cause"),
    [
        ([], {}, "no records"),
        ("absent.jsonl", {}, "no such file"),
        ([{"data": {"a": 1}}], {}, "no text"),
        (None, {"populaton": 3}, "unknown setting"),
        (None, {"topic": "twon"}, "twon"),
        (None, {"constraints": {"never": ["rivr"]}}, "did you mean 'river'"),
        (None, {"start_plan": "start.yaml"}, "start.yaml:1: unknown message type 'rivr'"),
        (None, {"plugin": "absent.py:say"}, "no file"),
        (None, {"plugin": "failing.py:say"}, "ZeroDivisionError"),
    ],
)
def test_bad_input_leaves_no_run(tmp_path, monkeypatch, corpus, settings, cause):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "start.yaml").write_text("plan: [county, people, rivr]")
    (tmp_path / "failing.py").write_text("1 / 0\n")
    with pytest.raises(PlansmithError, match=cause):
        learn(towns.rows() if corpus is None else corpus, "runs/new", **settings)
    assert not (tmp_path / "runs").exists()


def test_learn_may_go_on_with_the_same_corpus_and_settings(towns_run, tmp_path):
    for generations in (1, 3):
        learn(towns.rows(), tmp_path / "run", resume=True, generations=generations, population=30)
    assert result(tmp_path / "run") == result(towns_run)


def test_changes_are_refused_by_name(run_copy, tmp_path):
    (tmp_path / "job.toml").write_text("[scoring]\ngap_open = 7\n")
    before = contents(run_copy)
    with pytest.raises(PlansmithError, match="the corpus given now"):
        learn(towns.rows(39), run_copy, resume=True, **SMALL)
    with pytest.raises(PlansmithError, match=r"seed \(was 0, now 1\); search.population \(was 30, now 31\)"):
        resume(run_copy, seed=1, population=31)
    with pytest.raises(PlansmithError, match="scoring.gap_open"):
        resume(run_copy, tmp_path / "job.toml")
    with pytest.raises(PlansmithError, match="the text of `background` given now"):
        resume(run_copy, background=tmp_path / "job.toml")
    with pytest.raises(PlansmithError, match="reading.ignore"):
        resume(run_copy, ignore=["river"])
    with pytest.raises(PlansmithError, match="at generation 3, past --generations 2"):
        resume(run_copy, generations=2)
    assert contents(run_copy) == before


@pytest.mark.parametrize(
    ("name", "old", "new", "cause"),
    [
        ("inputs/corpus.jsonl", "Ashford", "Ashby", "the corpus in inputs/corpus.jsonl"),
        ("run.json", '"population": 30', '"population": 31', "search.population"),
    ],
)
def test_changes_inside_the_run_are_refused_too(run_copy, name, old, new, cause):
    (run_copy / name).write_text((run_copy / name).read_text().replace(old, new))
    with pytest.raises(PlansmithError, match=cause):
        resume(run_copy, generations=5)


def test_the_files_that_settings_name_travel_with_the_run(tmp_path):
    files = {"start_plan": tmp_path / "start.yaml", "background": tmp_path / "words.txt"}
    files["start_plan"].write_text("plan: [[county], [river], [people], [mayor]]")
    files["background"].write_text("A town is a town. It has a river, and it has inhabitants.")
    textless = towns.write(tmp_path / "more.jsonl", [{"data": {"town": "Rye", "mayor": "X", "people": 4}}])
    for name, generations in (("whole", 3), ("broken", 1)):
        learn(towns.rows(), tmp_path / name, generations=generations, textless=[textless], **files)
    for file in (*files.values(), textless):
        file.unlink()
    resume(tmp_path / "broken", generations=3)
    assert result(tmp_path / "broken") == result(tmp_path / "whole")


def test_hard_constraints_reach_the_text(tmp_path):
    constraints = {"before": [["river", "county"]], "never": ["people"]}
    model = learn(towns.rows(), tmp_path / "run", constraints=constraints, **SMALL)
    text = model.generate({"town": "Rye", "county": "Sussex", "people": 400, "river": "Rother"})
    assert text.text.index("Rother") < text.text.index("Sussex")
    assert [omitted.message.type for omitted in text.omitted] == ["people"]


def test_a_plugin_runs_only_when_named_and_is_never_asked_twice(tmp_path):
    (tmp_path / "mine.py").write_text(PLUGIN)
    run, plugin, calls = tmp_path / "run", f"{tmp_path}/mine.py:say", tmp_path / "calls"
    learn(towns.rows(), run, plugin=plugin, generations=1, population=30)
    asked = calls.read_text()
    with pytest.raises(PlansmithError, match="add --plugin"):
        resume(run, generations=3)
    assert plansmith.load(run).generate({"town": "Rye", "county": "Kent"}).text == "Rye is a town in Kent."
    assert calls.read_text() == asked
    model = resume(run, generations=3, plugin=plugin)
    groups = calls.read_text().splitlines()
    assert len(groups) == len(set(groups))
    assert model.generate({"town": "Rye", "county": "Kent"}).text == "town Rye and county Kent."


@pytest.mark.parametrize("answered", [0, 20])
def test_a_failure_in_the_first_generation_keeps_the_run_and_the_plugins_texts(tmp_path, answered):
    run, plugin, calls, lines = tmp_path / "run", f"{tmp_path}/mine.py:say", tmp_path / "calls", []
    (tmp_path / "mine.py").write_text(f"{PLUGIN}{TIRING}left = {answered}")
    with pytest.raises(PlansmithError, match="TimeoutError: service busy"):
        learn(towns.rows(), run, plugin=plugin, notify=lines.append, **SMALL)
    assert lines[-1] == f"The run is kept. Go on with: plansmith resume {run} --plugin {plugin}"
    assert Run(run).history() == []
    (tmp_path / "mine.py").write_text(PLUGIN)
    resume(run, plugin=plugin)
    groups = calls.read_text().splitlines()
    assert len(groups) == len(set(groups)) > answered
    learn(towns.rows(), tmp_path / "whole", plugin=plugin, **SMALL)
    assert result(run) == result(tmp_path / "whole")


def test_a_slow_plugins_texts_are_saved_every_half_minute_within_a_generation(tmp_path, monkeypatch):
    (tmp_path / "mine.py").write_text(PLUGIN)
    run, plugin, calls = tmp_path / "run", f"{tmp_path}/mine.py:say", tmp_path / "calls"
    calls.touch()
    save, saved = checkpoints.save, []

    def dying(store, state):
        if len(saved) == 2:
            raise Killed
        save(store, state)
        saved.append((driver.note(state, "generation"), len(driver.note(state, "realizations"))))

    with monkeypatch.context() as patch:
        ten_seconds_a_call = SimpleNamespace(monotonic=lambda: 10.0 * calls.read_text().count("\n"))
        patch.setattr(driver, "time", ten_seconds_a_call)
        patch.setattr(checkpoints, "save", dying)
        with pytest.raises(Killed):
            learn(towns.rows(), run, plugin=plugin, **SMALL)
    assert saved == [(-1, 3), (-1, 6)]
    resume(run, plugin=plugin)
    groups = calls.read_text().splitlines()
    assert len(groups) - len(set(groups)) == 3


def test_a_run_does_not_choose_where_it_is_resumed(run_copy, monkeypatch):
    manifest = json.loads((run_copy / "run.json").read_text())
    manifest["settings"] |= {"cluster": "local", "workers": 9, "min_workers": 8}
    (run_copy / "run.json").write_text(json.dumps(manifest))
    asked = []

    def backend(problem, job, *_):
        asked.append((job.cluster, job.workers, job.min_workers))
        return searching.ThreadBackend(problem)

    monkeypatch.setattr(searching, "_backend", backend)
    resume(run_copy, generations=4)
    resume(run_copy, generations=5, workers=2)
    assert asked == [(None, None, None), (None, 2, None)]


def test_a_run_names_none_of_the_users_folders(tmp_path):
    run, private = tmp_path / "run", tmp_path / "private-folder"
    private.mkdir()
    (private / "mine.py").write_text(PLUGIN)
    (private / "start.yaml").write_text("plan: [[county], [river], [people]]")
    (private / "words.txt").write_text("A town is a town. It has a river, and it has inhabitants.")
    named = {
        "plugin": f"{private}/mine.py:say",
        "start_plan": private / "start.yaml",
        "background": private / "words.txt",
        "textless": [towns.write(private / "more.jsonl", [{"data": {"town": "Rye", "people": 4}}])],
    }
    learn(towns.write(private / "towns.jsonl"), run, generations=0, population=10, **named)
    resume(run, generations=1, **named)
    for name, data in contents(run).items():
        if name.suffix == ".gz":
            data = gzip.decompress(data)
        elif name.suffix == ".npz":
            with zipfile.ZipFile(run / name) as archive:
                data = b"".join(map(archive.read, archive.namelist()))
        assert b"private-folder" not in data, name
    assert [Run(run).settings[name] for name in named] == [
        "mine.py:say",
        "start.yaml",
        "words.txt",
        ["more.jsonl"],
    ]
    assert Run(run).tagged().records[1].record.place == "towns.jsonl:2"


def test_the_closing_line_and_the_report_give_the_returned_plans_fitness(run_copy):
    last = Run(run_copy).history()[-1] | {"best": 9.0, "training": 7.0, "held_back": 5.0}
    (run_copy / "history.jsonl").write_text(json.dumps(last))
    assert re.search(r"Training fitness\D*7\.00", plansmith.report(run_copy).read_text("utf-8"))
    figures = "generation 3, F_A 7.00, 5.00 on held-back records"
    assert outcome(Run(run_copy)) == f"{run_copy}/plan.yaml: {figures}"
    (run_copy / "plan.yaml").write_text("plan: [river, [people, county]]\n")
    assert outcome(Run(run_copy)) == f"{run_copy}/learned.yaml: {figures}"


def with_leaves_renumbered(start):
    main, *others = start.plan.cases
    return replace(start, plan=replace(start.plan, cases=(Case(main.types[::-1]), *others)))


@pytest.mark.parametrize(
    ("part", "upgrade"),
    [
        ("cases", with_leaves_renumbered),
        ("constraints", lambda start: replace(start, constraints=start.constraints[1:])),
        ("held-back records", lambda start: replace(start, held_back=start.held_back[1:])),
    ],
)
def test_a_checkpoint_is_refused_by_a_version_that_starts_otherwise(run_copy, monkeypatch, part, upgrade):
    prepare, before = preparation.prepare, contents(run_copy)
    monkeypatch.setattr(preparation, "prepare", lambda *given: upgrade(prepare(*given)))
    with pytest.raises(PlansmithError, match=f"finds other {part} than the checkpoint"):
        resume(run_copy, generations=5)
    assert contents(run_copy) == before


@pytest.mark.parametrize(
    ("search", "said"),
    [
        ({"most_generations": 2}, True),
        ({"most_generations": 2, "generations": 2}, False),
        ({"patience": 1}, False),
    ],
)
def test_a_search_that_its_cap_ends_says_how_to_extend_it(tmp_path, search, said):
    lines = []
    learn(towns.rows(), tmp_path / "run", search=search, population=30, notify=lines.append)
    assert lines[-1].startswith("The cap of 2 generations") == said
    assert lines[-1].endswith(f"plansmith resume {tmp_path / 'run'} --generations 4") == said

"""Runs that Plansmith 0.1.0 made from simulated corpora open in every command, and resume."""

import json
import re
import shutil
import subprocess
import sys
from itertools import count
from pathlib import Path

import pytest

import plansmith
from plansmith import PlansmithError
from plansmith.realizer.grammar import rules
from plansmith.runs import layout
from plansmith.runs.run import Run
from plansmith.runs.store import Store
from plansmith.runs.upgrading import upgrade
from tests.app import estates, towns

TOWNS, ESTATES = (Path(__file__).with_name(name) for name in ("run-format-1", "run-format-1-estates"))
"""The first has finished. The second was stopped after generation 1 of 3, and its plan was edited."""
WRITTEN = json.loads(ESTATES.with_suffix(".json").read_text())
NEW = estates.rows(8, seed=1)
SETTINGS = {"generations": 3, "population": 10}


class Killed(BaseException):
    pass


@pytest.fixture
def run(tmp_path):
    return shutil.copytree(ESTATES, tmp_path / "run")


def contents(folder):
    files = [path for path in folder.rglob("*") if path.is_file() and path.name != ".lease"]
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def texts(run, plan=None):
    return [text.text for text in plansmith.load(run, plan).generate_all(NEW)]


def three_files(run, folder):
    (folder / "model").mkdir(parents=True)
    for name in (layout.MARKER, layout.PLAN, layout.REALIZER):
        shutil.copy(run / name, folder / name)
    return folder


@pytest.mark.parametrize("plan", WRITTEN)
def test_the_texts_are_those_that_the_release_wrote(run, tmp_path, plan):
    assert texts(run, run / plan) == texts(three_files(run, tmp_path / "copy"), run / plan) == WRITTEN[plan]


def test_three_files_are_enough_for_plain_fields(tmp_path):
    rye = {"town": "Rye", "county": "Sussex", "people": 400, "river": "Rother"}
    text = plansmith.load(three_files(TOWNS, tmp_path / "copy")).generate(rye).text
    assert text == "Rye is a town in Sussex. It stands on Rother. It has 400 inhabitants."


def test_an_object_without_a_wording_is_said_slot_by_slot(run):
    (run / layout.PLAN).write_text((run / layout.LEARNED).read_text() + "reject: [been]\n")
    assert "manager has name Esdale Holthorpe and since 2009" in texts(run)[0]


def test_nearest_holds_no_value_of_a_training_record():
    opened = Run(ESTATES)
    values = {str(value) for record in opened.records() for m in record.messages for _, value in m.slots}
    shown = opened.realizer().nearest
    sentences = [shown.text(number) for number in range(len(shown.starts) - 1)]
    assert "{subject} covers {acres} acres." in sentences
    words = set(re.findall(r"\w+", " ".join(sentences)))
    assert words.isdisjoint(word for value in values for word in re.split("[ _]", value))


def test_the_tagged_corpus_is_whole_and_says_facts():
    opened = Run(ESTATES)
    corpus, said = opened.tagged(), set()
    assert [tagged.record[:3] for tagged in corpus.records] == [record[:3] for record in opened.records()]
    for facts, (sentences,) in corpus.with_facts():
        for sentence in sentences:
            for number, (_, place) in sentence.said:
                mention, fact = sentence.mentions[place], facts.facts[number]
                said.add(fact.type)
                if fact.type not in ("organic", "inspected"):
                    assert " ".join(sentence.tokens[mention.start : mention.end]) == facts.value(number).text
    assert said == set(opened.vocabulary.types) >= {"herds.head", "manager.since", "ponds.fish", "mouth"}


def test_every_command_reads_it_and_leaves_every_byte_alone(run, cli, tmp_path):
    before, new = contents(run), towns.write(tmp_path / "new.jsonl", NEW)
    shown = {
        ("generate", run, new): WRITTEN[layout.PLAN][3],
        ("show", run): "# An edited plan.",
        ("realize", run, "name=Zed", "acres=12"): "Zed covers 12 acres",
        ("distance", run, run / layout.PLAN): "0.0000",
        ("job", "status", run): "checkpoint  generation 1",
    }
    for arguments, expected in shown.items():
        done = cli(*arguments)
        assert expected in done.stdout, done.stderr
    assert plansmith.evaluate(run, NEW, plan=run / layout.LEARNED).plan.bleu.value > 95
    plansmith.report(run, tmp_path / "report.html")
    assert "has run the place" in (tmp_path / "report.html").read_text()
    model = plansmith.learn(estates.rows(32), tmp_path / "new", start_plan=run / layout.PLAN, generations=0)
    assert "has run the place" in model.generate(NEW[0]).text
    assert contents(run) == before


def test_a_new_run_can_keep_its_edits_and_wordings(run, tmp_path):
    plansmith.learn(estates.rows(40), tmp_path / "new", keep=run, generations=0)
    assert texts(tmp_path / "new") == WRITTEN[layout.PLAN]
    assert contents(run) == contents(ESTATES)


def test_a_wording_beyond_todays_limits_is_left_out(monkeypatch):
    monkeypatch.setattr(rules, "_LONGEST", 7)
    text = texts(ESTATES, ESTATES / layout.LEARNED)[0]
    assert "has been the manager" not in text and "Esdale Holthorpe" in text and "2009" in text


def test_a_finished_run_is_left_alone_until_it_is_extended(tmp_path):
    run = shutil.copytree(TOWNS, tmp_path / "run")
    plansmith.resume(run)
    assert contents(run) == contents(TOWNS)
    model = plansmith.resume(run, generations=2)
    assert [entry["generation"] for entry in model.run.history()] == [0, 1, 2]
    assert (run / layout.PLAN).read_bytes() == (run / layout.LEARNED).read_bytes()


@pytest.mark.parametrize("command", ["resume", "learn"])
def test_a_stopped_search_goes_on_with_its_history_edits_and_wordings(run, command):
    before, notes = contents(run), []
    if command == "resume":
        plansmith.resume(run, notify=notes.append)
    else:
        plansmith.learn(estates.rows(32), run, resume=True, notify=notes.append, **SETTINGS)
    after, opened = contents(run), Run(run)
    assert "cannot go on exactly" in " ".join(notes)
    assert not opened.outdated and opened.status() == {"generation": 3, "finished": True}
    assert after[layout.HISTORY].startswith(before[layout.HISTORY]) and layout.PHRASEBOOK in after
    assert all(after[name] == before[name] for name in (layout.PLAN, layout.CORPUS))
    assert texts(run) == WRITTEN[layout.PLAN]
    with (run / layout.PHRASEBOOK).open("a") as phrasebook:
        phrasebook.write("# Read again, since it has changed.\n")
    assert texts(run) == WRITTEN[layout.PLAN]


def test_another_corpus_is_refused_with_a_way_on(run):
    with pytest.raises(PlansmithError, match="not the one.*`plansmith resume` goes on"):
        plansmith.learn(estates.rows(33), run, resume=True, **SETTINGS)


def test_a_refused_resume_changes_nothing(run):
    with pytest.raises(PlansmithError, match="at generation 1, past --generations 0"):
        plansmith.resume(run, generations=0)
    assert contents(run) == contents(ESTATES)


def test_a_run_that_was_killed_before_its_model_was_saved_is_learned(run):
    shutil.rmtree(run / "checkpoints")
    (run / layout.REALIZER).unlink()
    model = plansmith.resume(run)
    assert len(model.run.history()) == 4 and not model.run.outdated
    assert "Spraying is" in model.generate(NEW[0]).text


def test_a_kill_at_any_write_of_an_upgrade_loses_nothing(run, tmp_path, monkeypatch):
    plansmith.resume(run, generations=2)
    whole = {name: (run / name).read_bytes() for name in (layout.PLAN, layout.LEARNED, layout.HISTORY)}
    for writes in count():
        folder, left = shutil.copytree(ESTATES, tmp_path / str(writes)), iter(range(writes))

        def dying(change, left=left):
            def call(*arguments):
                if next(left, None) is None:
                    raise Killed
                change(*arguments)

            return call

        with monkeypatch.context() as patch:
            patch.setattr(Store, "write", dying(Store.write))
            patch.setattr(Store, "remove", dying(Store.remove))
            with pytest.raises(Killed):
                plansmith.resume(folder, generations=2)
        if not Run(folder).outdated and list((folder / "checkpoints").glob("0*")):
            break  # From here on it is a run like any other.
        assert texts(folder) == WRITTEN[layout.PLAN]
        assert Run(folder).tagged() == Run(run).tagged()
        plansmith.resume(folder, generations=2)
        assert {name: (folder / name).read_bytes() for name in whole} == whole
    assert writes > 10


@pytest.mark.parametrize("name", [layout.REALIZER, layout.TAGGED, layout.FOLDS])
def test_a_damaged_file_is_named_before_anything_is_upgraded(run, name):
    (run / name).write_bytes((run / name).read_bytes()[:200])
    before = contents(run)
    with pytest.raises(PlansmithError, match=f"{name}: the file is damaged"):
        plansmith.resume(run)
    assert contents(run) == before


def test_an_upgraded_run_does_not_load_the_converter(run):
    upgrade(Run(run))
    code = "import plansmith, sys; plansmith.load(sys.argv[1]); print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", code, run], check=True, capture_output=True).stdout
    assert b"plansmith.runs.run" in modules and b"format_1" not in modules

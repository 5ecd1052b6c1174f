"""The command line as a process: formats, pipes, exit codes and errors."""

import csv
import io
import json
import signal
import subprocess
import sys
from pathlib import Path
from subprocess import PIPE

import pytest

import plansmith
from plansmith.cli.streaming import BATCH
from plansmith.cli.unseen_types import MOST_NAMED
from tests.app import towns

COMMAND = [sys.executable, "-m", "plansmith"]
RYE = '{"id": "r", "town": "Rye", "county": "Sussex"}\n'


def test_help_imports_no_numerical_code():
    done = subprocess.run(
        [sys.executable, "-X", "importtime", *COMMAND[1:], "-h"], capture_output=True, text=True
    )
    modules = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "generate" in done.stdout
    assert "typer" in modules and not {"numpy", "numba", "pydantic", "ray"} & modules


def test_learning_repeats_under_another_hash_seed(cli, towns_run, tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONHASHSEED", "7")
    towns.write(tmp_path / "towns.jsonl")
    done = cli("learn", "towns.jsonl", "--out", "run", "--generations", 3, "--population", 30)
    assert done.stdout.startswith("run/plan.yaml: generation 3, F_A ") and "Generation 0/3" in done.stderr
    for name in ("plan.yaml", "history.jsonl", "run.json"):
        assert (tmp_path / "run" / name).read_bytes() == (towns_run / name).read_bytes()


def test_formats_from_standard_input(cli, towns_run):
    said = "Rye is a town in Sussex."
    assert cli("generate", towns_run, stdin=RYE).stdout == f"{said}\n"
    table = cli("generate", towns_run, "-", "--format", "csv", stdin="Town;County\nRye;Sussex\n").stdout
    assert list(csv.reader(io.StringIO(table))) == [["id", "text", "omitted"], ["1", said, ""]]
    line = json.loads(cli("generate", towns_run, "--json", stdin=RYE).stdout)
    assert (line["id"], line["text"], line["omitted"]) == ("r", said, [])
    assert line["sentences"][0]["messages"][1]["slots"] == {"value": "Sussex"}


@pytest.mark.parametrize("source", ["many.jsonl", "-"])
def test_a_large_input_keeps_its_order_and_a_bad_record_stops_no_other(cli, towns_run, tmp_path, source):
    rows = [{"town": f"Town{n}", "people": n} for n in range(1, 7 * BATCH + 10)]
    lines, bad = [json.dumps(row) for row in rows], 3 * BATCH + 7
    lines[bad - 1] = '{"town": '
    (tmp_path / "many.jsonl").write_text("\n".join(lines))
    done = cli("generate", towns_run, source, "--json", "--workers", 3, stdin="\n".join(lines))
    expected = [
        (text.id, text.text) for text in plansmith.load(towns_run).generate_all(rows) if text.id != bad
    ]
    answers = [json.loads(line) for line in done.stdout.splitlines()]
    if source == "-":
        assert "broken JSON" in answers.pop(bad - 1)["error"]
    assert [(line["id"], line["text"]) for line in answers] == expected
    assert done.returncode == 1 and f":{bad}: broken JSON" in done.stderr and done.stderr.count("\n") == 1


def test_a_wrong_file_has_its_fields_named(cli, towns_run):
    done = cli("generate", towns_run, stdin="foo,conty\n1,Kent\n2,Devon\n")
    assert done.returncode == 0 and not done.stdout.strip()
    left_out = "was not in the training data, and is left out. To have it said, add it to `plan` in plan.yaml"
    first, second = done.stderr.splitlines()
    assert first.endswith(f":2: 'foo' {left_out}")
    assert second.endswith(f":2: 'conty' {left_out}; did you mean 'county'?")


def test_unseen_fields_are_named_once_and_alike_by_any_number_of_processes(cli, towns_run, tmp_path):
    rows = [{"town": f"Town{n}", "people": n} for n in range(5 * BATCH)]
    for n in range(BATCH + 20, len(rows)):
        rows[n] |= {"rivr": "Ouse"} if n < 4 * BATCH else {f"extra{n % 50}": 1}
    (tmp_path / "many.jsonl").write_text("\n".join(map(json.dumps, rows)))
    alone, shared = (cli("generate", towns_run, "many.jsonl", "--json", "--workers", n) for n in (1, 3))
    assert (alone.stdout, alone.stderr) == (shared.stdout, shared.stderr)
    assert (shared.returncode, shared.stdout.count("\n")) == (0, len(rows))
    lines = shared.stderr.splitlines()
    assert f":{BATCH + 21}: 'rivr'" in lines[0] and shared.stderr.count("rivr") == 1
    assert len(lines) == MOST_NAMED + 1 and "more" in lines[-1]


def test_a_field_that_the_plan_names_is_no_surprise_and_a_plug_in_uses_no_pattern(cli, run_copy, tmp_path):
    plan = 'plan: [county, people, river, mayor]\npatterns: {mayor: "{value} is mayor."}'
    (run_copy / "plan.yaml").write_text(plan)
    (tmp_path / "mine.py").write_text("def say(messages):\n    return 'Mine.'\n")
    (tmp_path / "rye.csv").write_text("town,mayor,text\nRye,Kim,Kim is mayor of Rye.\n")
    done = cli("generate", run_copy, "rye.csv")
    assert "Kim is mayor." in done.stdout and done.stderr == ""
    for command in ("generate", "evaluate"):
        done = cli(command, run_copy, "rye.csv", "--plugin", "mine.py:say")
        assert done.returncode == 0 and "`patterns` are not used" in done.stderr


def test_a_pipe_gets_each_text_before_it_sends_the_next_record(towns_run):
    with subprocess.Popen([*COMMAND, "generate", towns_run], stdin=PIPE, stdout=PIPE, text=True) as process:
        for _ in range(3):
            process.stdin.write(RYE)
            process.stdin.flush()
            assert process.stdout.readline() == "Rye is a town in Sussex.\n"


def test_a_broken_pipe_is_quiet(towns_run, tmp_path):
    (tmp_path / "many.jsonl").write_text(RYE * 20 * BATCH)
    command = [*COMMAND, "generate", towns_run, tmp_path / "many.jsonl", "--json"]
    with subprocess.Popen(command, stdout=PIPE, stderr=PIPE) as process:
        process.stdout.readline()
        process.stdout.close()
        assert process.stderr.read() == b""


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_a_full_disk_is_an_error(towns_run):
    with Path("/dev/full").open("wb") as full:
        done = subprocess.run(
            [*COMMAND, "generate", towns_run], input=RYE, stdout=full, stderr=PIPE, text=True
        )
    assert (done.returncode, done.stderr) == (1, "error: No space left on device\n")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["learn", "absent.csv", "--out", "new"], "absent.csv: no such file"),
        (
            ["learn", "absent.csv", "--out", "new", "--preset", "fast"],
            "preset: should be 'default' or 'paper'",
        ),
        (["generate", "absent"], "absent: there is no run here"),
        (["show", "~nobodyx/run"], "~nobodyx/run: there is no run here"),
        (["generate", "run", "--decimal", "dot"], "reading.decimal: should be"),
        (["realize", "run", "town"], "'town' is neither TAG=FILLER"),
    ],
)
def test_an_error_is_one_line(cli, run_copy, arguments, cause):
    done = cli(*arguments)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (1, "", 1)
    assert done.stderr.startswith("error: ") and cause in done.stderr


def test_ctrl_c_ends_with_advice_and_the_run_goes_on(cli, run_copy):
    command = [*COMMAND, "resume", run_copy, "--generations", "1000000"]
    with subprocess.Popen(command, stderr=PIPE, text=True) as process:
        next(line for line in process.stderr if line.startswith("Generation"))
        process.send_signal(signal.SIGINT)
        last = process.stderr.read().splitlines()[-1]
    assert (process.returncode, last) == (130, f"Stopped by SIGINT. Go on with: plansmith resume {run_copy}")
    shown = cli("show", run_copy).stdout
    assert "stopped before its end" in shown and "county before" in shown and "[county" in shown


def test_a_treebank_realizes_a_bag(cli, tmp_path):
    tree = "(S (NP (TAG:WHO (NNP {}))) (VP (VBD {}) (NP (TAG:POST (NN chair)))) (. .))\n"
    (tmp_path / "trees.mrg").write_text(tree.format("Acme", "hired") + tree.format("Initech", "needed"))
    lines = cli("realize", "trees.mrg", "POST=staff", "WHO=Globex").stdout.splitlines()
    assert {line[3:] for line in lines[::2]} == {"Globex hired staff.", "Globex needed staff."}
    assert all("cosine 1.000 with: " in line for line in lines[1::2])
    assert cli("realize", "trees.mrg", "POST=staff", "WHO=Globex", "--nearest", 1).stdout.count("Globex") == 1


def test_the_demo_can_be_repeated(cli, tmp_path):
    (tmp_path / "runs" / "demo").mkdir(parents=True)
    done = cli("demo")
    assert done.returncode == 0, done.stderr
    new = json.loads((tmp_path / "runs" / "demo-2" / "new-record.jsonl").read_text())
    text = plansmith.load(tmp_path / "runs" / "demo-2").generate(new)
    assert "- paragraph:" in done.stdout and " ".join(text.text.split()) in " ".join(done.stdout.split())

"""Reading a run's wordings, knowing when not to ship, comparing, varying and serving."""

import json
import pickle
import re
import shutil
import subprocess
import sys
from collections import Counter
from http.client import HTTPConnection

import pytest

import plansmith
from plansmith.server import MOST_BYTES, MOST_RECORDS
from plansmith.views.editing import _share, verdict
from tests.app.forecasts import EDITS, ELY, edited, forecasts


@pytest.fixture(scope="module")
def model(forecasts_run):
    return plansmith.load(forecasts_run)


@pytest.fixture
def plan_with(forecasts_run, tmp_path):
    def write(*edits):
        (tmp_path / "mine.yaml").write_text(edited((forecasts_run / "plan.yaml").read_text(), *edits))
        return tmp_path / "mine.yaml"

    return write


def test_wordings_come_least_supported_first_and_their_ids_reject_them(forecasts_run, model, plan_with, cli):
    rare, usual = plansmith.wordings(forecasts_run, "Gust")
    times = sum("go up to" in row["text"] for row in forecasts(80))
    assert (rare.text, rare.support, rare.fields) == ("gusts go up to {gust} mph", (times, 80), ("gust",))
    assert "go up to" in forecasts(80)[int(rare.source[1:])]["text"]
    assert usual.id in [name for sentence in model.generate(ELY).sentences for name in sentence.wordings]
    plan = plan_with(f"reject: - '{usual.id}'")
    assert "Gusts go up to" in plansmith.load(forecasts_run, plan).generate(ELY).text
    lines = cli("wordings", forecasts_run, "--plan", plan).stdout.splitlines()
    assert lines[0].startswith(rare.id) and "fallback" in lines[-1]
    assert [line[:6] for line in lines if "REJECTED" in line] == [usual.id]
    assert len(plansmith.wordings(forecasts_run, "temperature")) == 1
    with pytest.raises(plansmith.PlansmithError, match="did you mean 'gust'"):
        plansmith.wordings(forecasts_run, "gusts")


@pytest.mark.parametrize(
    ("fields", "reason"),
    [
        ({"humidity": 4}, "'humidity' was not in the training data"),
        ({"gust": 999}, "'gust' is 999, far outside the 15 to 30 of training"),
        ({"temperature": {"min": -999, "max": 50}}, "'temperature.min' is -999, far outside"),
        ({"temperature": {"min": 40}}, "'temperature.min' has no wording for this record"),
    ],
)
def test_strict_holds_back_with_the_reason(model, fields, reason):
    assert model.generate(ELY | {"gust": 35}, strict=True) == model.generate(ELY | {"gust": 35})
    with pytest.raises(plansmith.HeldBack) as held:
        model.generate(ELY | fields | {"id": "x"}, strict=True)
    copy = pickle.loads(pickle.dumps(held.value))
    assert copy.id == "x" and copy.reasons[0].startswith(reason) and reason in str(copy)


def test_each_line_of_standard_input_gets_a_line_from_the_three_files(forecasts_run, tmp_path, cli):
    (tmp_path / "copy" / "model").mkdir(parents=True)
    for name in ("run.json", "plan.yaml", "model/realizer.npz"):
        shutil.copy(forecasts_run / name, tmp_path / "copy" / name)
    lines = [json.dumps(ELY), "{oops", json.dumps(ELY | {"gust": 999}), json.dumps(ELY)]
    done = cli("generate", "copy", "--json", "--strict", "--vary", stdin="\n".join(lines))
    first, bad, held, last = map(json.loads, done.stdout.splitlines())
    assert first["text"] == last["text"] and list(bad) == ["error"] and ":2: " in bad["error"]
    assert held["id"] == 3 and "far outside" in held["held_back"][0]
    assert done.returncode == 1 and len(done.stderr.splitlines()) == 2


def test_a_review_counts_fallbacks_and_says_what_to_do(forecasts_run, model, plan_with):
    good = plansmith.review(model)
    assert (good.records, good.learned, good.sentences, good.fallbacks) == (80, 480, 480, {})
    assert "100% of the sentences" in next(verdict(good, model.run.store))
    plan = plan_with("reject: [wind, gusts, rain, fog]", EDITS["closing"], 'patterns: fog: "{value}"')
    poor = plansmith.review(forecasts_run, plan)
    assert poor.fallbacks == dict.fromkeys(["direction", "gust", "rain", "speed"], 80)
    assert (poor.learned, poor.by_name, poor.sentences, poor.idle) == (160, 320, 560, ("fog",))
    assert poor.unused == ("fog",)
    said = "\n".join(verdict(poor, model.run.store))
    assert "29% of the sentences" in said and "gust (80)" in said and "Do not ship" in said
    assert "(`say`): period" in said


def test_diff_shows_only_the_sentences_that_change(forecasts_run, plan_with, cli):
    plan, rows = plan_with(EDITS["code"]), [ELY | {"direction": "SE"}, ELY]
    (change,) = plansmith.diff(forecasts_run, plan, rows)
    assert [one.text for one in change.added] == ["The wind direction is northwest."]
    done = cli("diff", plan, forecasts_run, stdin="\n".join(map(json.dumps, rows)))
    assert done.stdout == "@ 2\n- The wind direction is northwest.\n+ The wind direction is NW.\n"
    assert done.stderr == "1 of 2 texts change.\n"


def test_varied_texts_are_true_stable_and_as_common_as_the_writers(forecasts_run, model, plan_with):
    rows = forecasts(680)[80:]
    texts = [text.text for text in model.generate_all(rows, vary=True)]
    for text, row in zip(texts, rows, strict=True):
        assert len({re.sub("go up to|reach|chance|risk", "", own) for own in (text, row["text"])}) == 1
    for words in ("go up to", "risk"):
        writers = sum(words in row["text"] for row in forecasts(80)) / 80
        assert sum(words in text for text in texts) / len(texts) == pytest.approx(writers, abs=0.1)
    same = [dict(reversed(row.items())) | {"id": "new", "period": "day"} for row in rows[:40]]
    assert [text.text for text in plansmith.load(forecasts_run).generate_all(same, vary=True)] == texts[:40]
    mine = plansmith.load(forecasts_run, plan_with("reject: - risk", EDITS["maximum"]))
    words = Counter(word for text in mine.generate_all(rows[:100], vary=True) for word in text.text.split())
    assert (words["risk"], words["high"]) == (0, 100)


def test_serve(forecasts_run, model):
    command = [sys.executable, "-m", "plansmith", "serve", forecasts_run, "--port", "0", "--strict"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            port = next(found[1] for line in server.stderr if (found := re.search(r"127.0.0.1:(\d+)", line)))
            connection = HTTPConnection("127.0.0.1", int(port), timeout=60)

            def ask(body, path="/generate"):
                body = body if body is None or isinstance(body, bytes) else json.dumps(body).encode()
                connection.request("GET" if body is None else "POST", path, body)
                response = connection.getresponse()
                return response.status, json.loads(response.read())

            assert ask(None, "/health") == (200, {"status": "ok"})
            assert "/generate" in ask(None, "/openapi.json")[1]["paths"]
            status, one = ask(ELY)
            assert (status, one["text"]) == (200, model.generate(ELY).text)
            status, many = ask([ELY] * 50 + [7, ELY | {"gust": 999}])
            assert (status, many[0], len(many)) == (200, one, 52)
            assert many[50]["error"].startswith("record 51: ") and many[51]["held_back"]
            bad = [{}, ELY | {"gust": 999}, ELY | {"place": "\ud800"}, b"{", b"\xff", b"[" * 99_999, b""]
            assert [ask(body)[0] for body in bad] == [422, 422, 422, 400, 400, 400, 400]
            assert ask([{}] * (MOST_RECORDS + 1))[0] == ask(b" " * (MOST_BYTES + 1))[0] == 413
        finally:
            server.terminate()


@pytest.mark.parametrize(
    ("part", "shown"), [(0, "0%"), (1, "1%"), (500, "50%"), (999, "99%"), (1000, "100%")]
)
def test_only_none_and_all_are_shown_as_such(part, shown):
    assert _share(part, 1000) == shown

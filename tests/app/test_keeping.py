"""Learning again with `keep`: edits survive, and no text changes unless the run's report says why."""

import shutil
from pathlib import Path

import pytest

import plansmith
from plansmith.editing.evidence import too_few
from plansmith.views.editing import verdict
from tests.app.forecasts import EDITS, ELY, edited, forecasts

QUICK = {"generations": 1, "population": 20}


@pytest.fixture
def old(forecasts_run, tmp_path):
    return shutil.copytree(forecasts_run, tmp_path / "old")


def changed_ids(model):
    return {one for ids in plansmith.review(model).revision.changed.values() for one in ids}


def test_edits_and_wordings_survive_more_data_in_which_other_words_are_commoner(old, tmp_path):
    edits = [edit for name, edit in EDITS.items() if name != "maximum"]
    (old / "plan.yaml").write_text(edited((old / "plan.yaml").read_text(), *edits) + "# Agreed with Pat.\n")
    book = (old / "phrasebook.yaml").read_text()
    (old / "phrasebook.yaml").write_text(book.replace("will be {sky}", "should be {sky}"))
    rows = forecasts(200)
    rows[80:] = [row | {"text": row["text"].replace("will be", "is going to be")} for row in rows[80:]]
    model = plansmith.learn(rows, tmp_path / "new", keep=old, **QUICK)
    expected = "Ely should be clear. The high is 55. The wind is northwest at 9 mph. "
    assert model.generate(ELY).text == expected + "The chance of rain is 50%. Stay safe."
    assert list(plansmith.diff(old, model, forecasts(400))) == []
    assert changed_ids(model) == set()
    assert "# Agreed with Pat." in (tmp_path / "new" / "plan.yaml").read_text()
    shutil.rmtree(old)
    assert plansmith.resume(tmp_path / "new", generations=2).generate(ELY) == model.generate(ELY)


def test_what_is_refuted_or_added_is_reported_with_the_texts_that_it_changes(old, tmp_path):
    rows = forecasts(200)
    for at, row in enumerate(rows[80:], 80):
        row["humidity"] = 100 + at
        row["text"] += f" Humidity stands at {row['humidity']} points."
        if at % 2:
            row["text"] = row["text"].replace(f"Gusts reach {row['gust']} mph.", "").replace("Gusts go", "Go")
            row["text"] = row["text"].replace(f"Go up to {row['gust']} mph.", "")
            row["gust"] += 60
            row["text"] += f" Damaging winds hit {row['gust']} mph."
    model = plansmith.learn(rows, tmp_path / "new", keep=old, **QUICK)
    text = model.generate(ELY | {"gust": 80, "humidity": 190}).text
    assert "Damaging winds hit 80 mph." in text and "Humidity stands at 190 points." in text
    assert model.generate(ELY).text == plansmith.load(old).generate(ELY).text
    review = plansmith.review(model)
    assert review.revision.types == ("humidity",)
    assert {one.wording.text[:8] for one in review.revision.refuted} == {"gusts re", "gusts go"}
    assert {one.text[:8].lower() for one in review.revision.added} == {"damaging", "humidity"}
    assert {change.after.id for change in plansmith.diff(old, model, rows)} == changed_ids(model)
    assert all(cause.split()[0] in ("refuted", "added", "new") for cause in review.revision.changed)
    assert "0 of 60 texts have it" in "\n".join(verdict(review, model.run.store))


def test_a_possessive_pronoun_is_a_use_of_the_wording_with_the_name(tmp_path):
    elements = Path(__file__).resolve().parents[2] / "docs" / "examples" / "elements.csv"
    (tmp_path / "first.csv").write_bytes(b"".join(elements.read_bytes().splitlines(keepends=True)[:31]))
    plansmith.learn(tmp_path / "first.csv", tmp_path / "old", **QUICK)
    assert "{subject}'s discovery dates" in (tmp_path / "old" / "phrasebook.yaml").read_text(encoding="utf-8")
    model = plansmith.learn(elements, tmp_path / "new", keep=tmp_path / "old", **QUICK)
    assert plansmith.review(model).revision.refuted == ()


def test_a_bad_run_to_keep_leaves_no_new_one(old, tmp_path):
    with pytest.raises(plansmith.PlansmithError, match="another topic.*--topic 'place'"):
        plansmith.learn(forecasts(30), tmp_path / "new", keep=old, topic="", **QUICK)
    with pytest.raises(plansmith.PlansmithError, match="no run here"):
        plansmith.learn(forecasts(30), tmp_path / "new", keep=tmp_path / "none", **QUICK)
    assert not list((tmp_path / "new").rglob("*"))


def test_one_miss_refutes_only_what_was_always_said():
    assert too_few(0, 1, 79 / 80) and too_few(50, 100, 0.99)
    assert not (too_few(0, 1, 0.5) or too_few(28, 100, 0.3) or too_few(0, 0, 0.9))

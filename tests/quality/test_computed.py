"""Reports whose writers compute their figures, on simulated corpora."""

from datetime import date, timedelta
from random import Random

import pytest

import plansmith
from tests.quality.conftest import NAMES


def mill(random, name):
    tonnes, before, seconds = random.randint(200, 900), random.randint(400, 600), random.randint(600, 9000)
    before += abs(tonnes - before) < 20 and 40
    change = (tonnes - before) / before
    text = f"Output at {name} {'rose' if change > 0 else 'fell'} {abs(change):.0%} to {tonnes} tonnes."
    return {"tonnes": tonnes, "tonnes_before": before, "seconds": seconds}, (
        f"{text} The wheel stood for {int(seconds / 60 + 0.5)} minutes."
    )


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    random, folder = Random(0), tmp_path_factory.mktemp("mills") / "run"
    examples = [(name, *mill(random, name)) for name in NAMES[:80]]
    rows = [{"data": {"name": name} | data, "texts": [text]} for name, data, text in examples]
    plansmith.learn(rows, folder, generations=1, workers=1)
    return folder


RECORD = {"name": "Xanby", "tonnes": 450, "tonnes_before": 600, "seconds": 2000}


def test_a_change_and_a_conversion_are_learned_and_traced_to_their_fields(run):
    text = plansmith.load(run).generate(RECORD)
    assert text.text == "Output at Xanby fell 25% to 450 tonnes. The wheel stood for 33 minutes."
    stated = {one.message.type: one for one in text.sentences[0].messages}["tonnes_change"]
    assert stated.message.slots == (("value", -25), ("tonnes", 450), ("tonnes_before", 600))
    assert stated.spans == ((21, 23), None, None)
    assert [one.message.type for one in text.omitted] == ["tonnes_before", "seconds"]


def test_a_learned_formula_stands_in_the_plan_and_can_be_corrected(run, tmp_path):
    plan = (run / "plan.yaml").read_text()
    assert "seconds_converted: seconds / 60\n" in plan
    plan = plan.replace("patterns:\n", 'patterns:\n  seconds_converted: "Idle minutes: {value:.1f}."\n')
    (tmp_path / "plan.yaml").write_text(plan.replace("seconds / 60", "(seconds - 800) / 60"))
    assert plansmith.load(run, tmp_path / "plan.yaml").generate(RECORD).text.endswith("Idle minutes: 20.0.")
    (tmp_path / "plan.yaml").write_text(plan.replace("seconds / 60", "tonnes_change / 60"))
    with pytest.raises(plansmith.PlansmithError, match=r"plan.yaml:\d+: .*only from the record's own fields"):
        plansmith.load(run, tmp_path / "plan.yaml")


def test_a_plan_without_a_formula_has_no_such_fact(run, tmp_path):
    (tmp_path / "plan.yaml").write_text("plan: [[tonnes]]\nunsaid: [tonnes_before, seconds]\n")
    text = plansmith.load(run, tmp_path / "plan.yaml").generate(RECORD)
    assert [one.message.type for one in text.omitted] == ["tonnes_before", "seconds"]


def test_a_conversion_with_no_true_wording_is_said_in_the_record_s_unit(run):
    text = plansmith.load(run).generate(RECORD | {"seconds": 12})
    assert "12 seconds" in text.text and "minutes" not in text.text
    assert [one.message.type for one in text.omitted] == ["tonnes_before", "seconds_converted"]


def test_another_formula_with_no_true_wording_is_omitted_or_holds_the_record_back(run):
    model, record = plansmith.load(run), RECORD | {"tonnes": 600}
    text = model.generate(record)
    assert "%" not in text.text and "tonnes_change" in [one.message.type for one in text.omitted]
    with pytest.raises(plansmith.HeldBack, match="'tonnes_change' has no wording"):
        model.generate(record, strict=True)


def test_a_new_column_does_not_take_the_place_of_a_computed_type_with_its_name(run):
    model = plansmith.load(run)
    text = model.generate(RECORD | {"tonnes_change": 77})
    assert text.text == model.generate(RECORD).text
    assert ("tonnes_change", (("value", 77),)) in [one.message[:2] for one in text.omitted]


def test_a_record_that_lacks_a_field_has_no_fact_computed_from_it(run):
    text = plansmith.load(run).generate({"name": "Xanby", "tonnes": 450}).text
    assert "450" in text and "%" not in text and "fell" not in text


def test_an_age_and_counts_by_value_are_said_and_their_sources_are_not(writer):
    def example(random, name):
        age, born = random.randint(18, 80), date(1940, 3, 1) + timedelta(random.randint(0, 200))
        tests = [
            {"name": f"t{n}x", "result": random.choice(["pass", "fail"])} for n in range(random.randint(4, 9))
        ]
        passed = sum(test["result"] == "pass" for test in tests)
        data = {"born": str(born), "seen": str(date(1940 + age, 11, random.randint(1, 28))), "tests": tests}
        return data, f"{name}, {age}, passed {passed} of {len(tests)} tests."

    tests = [{"name": f"t{n}x", "result": "pass" if n else "fail"} for n in range(5)]
    assert (
        writer(example)(born="1940-06-02", seen="1990-11-01", tests=tests)
        == "Xanby, 50, passed 4 of 5 tests."
    )


def test_a_list_is_chosen_from_though_every_text_has_its_name(writer):
    def example(random, name):
        loads = random.sample(range(10, 99), random.randint(3, 9))
        hosts = [{"name": f"{name.lower()}{'xyzwvutsr'[at]}", "load": load} for at, load in enumerate(loads)]
        top = max(hosts, key=lambda host: host["load"])
        return {"hosts": hosts}, f"{name} has many hosts. The busiest was {top['name']}, at {top['load']}%."

    hosts = [{"name": name, "load": load} for name, load in (("abe", 30), ("bea", 80), ("cal", 50))]
    text = writer(example)(hosts=hosts)
    assert "bea, at 80%" in text and "abe" not in text and "cal" not in text


@pytest.mark.parametrize("items", [False, True], ids=["numbers", "objects"])
def test_the_extremes_of_a_list_are_said_without_their_items(writer, items):
    def listed(marks):
        return [{"seat": f"s{at}x", "mark": mark} for at, mark in enumerate(marks)] if items else marks

    def example(random, name):
        marks = [random.randint(20, 99) for _ in range(random.randint(4, 9))]
        return {"marks": listed(marks)}, f"Marks at {name} ranged from {min(marks)} to {max(marks)}."

    assert writer(example)(marks=listed([50, 31, 88, 60])) == "Marks at Xanby ranged from 31 to 88."


def test_a_field_that_is_named_only_for_its_change_is_not_given(writer):
    def example(random, name):
        now, before = random.randint(300, 400), random.randint(200, 280)
        staff = random.randint(5, 90)
        text = f"{name} has {staff} staff. Revenue rose by {(now - before) / before:.1%}."
        return {"staff": staff, "revenue": now, "prior_revenue": before}, text

    text = writer(example)(staff=40, revenue=331, prior_revenue=250)
    assert text == "Xanby has 40 staff. Revenue rose by 32.4%."

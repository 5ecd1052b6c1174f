"""Sentences without a value, on simulated notes of a garage."""

from random import Random

import pytest
import yaml

import plansmith
from plansmith.corpus.errors import PlansmithError

LEGAL, WORN = "All tyres are legal.", "The front tyres must be changed."


def notes(legal=2.0):
    random = Random(1)
    for number in range(150):
        front, rear, bill = random.randint(10, 70) / 10, random.randint(10, 70) / 10, random.randint(100, 400)
        text = f"Tread depth is {front} mm at the front and {rear} mm at the rear."
        text += f" {LEGAL}" * (min(front, rear) >= legal) + f" {WORN}" * (front < legal)
        text += " Drive safely." * (number % 2) + f" The bill is £{bill}."
        yield {"data": {"front": front, "rear": rear, "bill": bill}, "texts": [text]}


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("garage") / "run"
    plansmith.learn(list(notes()), folder, generations=0, workers=1)
    return folder


def write(model, front, rear):
    return model.generate({"front": front, "rear": rear, "bill": 250})


@pytest.mark.parametrize(("front", "rear", "said"), [(4.5, 3.5, [LEGAL]), (1.5, 3.5, [WORN]), (4.5, 1.5, [])])
def test_a_remark_is_said_in_its_place_just_where_the_record_predicts_it(run, front, rear, said):
    depth = f"Tread depth is {front} mm at the front and {rear} mm at the rear."
    text = write(plansmith.load(run), front, rear)
    assert [one.text for one in text.sentences] == [depth, *said, "The bill is £250."]


def test_a_remark_is_listed_and_can_be_rejected(run, tmp_path):
    (entry,) = [one for one in plansmith.wordings(run) if one.text == LEGAL]
    assert write(plansmith.load(run), 4.5, 3.5).sentences[1].wordings == (entry.id,)
    rules = yaml.safe_load((run / "plan.yaml").read_text()) | {"reject": [entry.id]}
    (plan := tmp_path / "plan.yaml").write_text(yaml.safe_dump(rules))
    assert LEGAL not in write(plansmith.load(run, plan=plan), 4.5, 3.5).text


def test_a_kept_remark_yields_to_new_texts(run, tmp_path):
    model = plansmith.learn(list(notes(3.5)), tmp_path / "new", keep=run, generations=0, workers=1)
    assert LEGAL in write(model, 4.5, 4.5).text and LEGAL not in write(model, 2.5, 4.5).text


def test_an_edited_remark_is_read_and_must_have_no_slot(run):
    book = run / "phrasebook.yaml"
    learned = book.read_text()
    try:
        book.write_text(learned.replace(LEGAL, "The tyres will do."))
        assert "The tyres will do." in write(plansmith.load(run), 4.5, 3.5).text
        book.write_text(learned.replace(LEGAL, '"{front} mm will do."'))
        with pytest.raises(PlansmithError, match=r"phrasebook.yaml:\d+.*no slots"):
            plansmith.load(run)
    finally:
        book.write_text(learned)


def test_no_remark_rests_on_records_that_are_alike_in_everything_or_on_the_length_of_a_list(writer):
    def example(random, name):
        valley = random.random() < 0.15
        data = {
            kind: random.randint(40, 42) if valley else random.randint(0, 99)
            for kind in ("heat", "wet", "wind")
        }
        data["crops"] = random.sample(["oats", "rye", "kale", "peas"], 2) + ["hops"] * (random.random() < 0.5)
        text = f"{name} has {random.randint(2, 9)} farms, which grow {' and '.join(data['crops'])}."
        return data, text + " Fog is widespread." * valley + " Nothing is brewed." * (
            "hops" not in data["crops"]
        )

    text = writer(example)(heat=41, wet=41, wind=41, crops=["hops", "rye"])
    assert "hops" in text and "Fog" not in text and "brewed" not in text

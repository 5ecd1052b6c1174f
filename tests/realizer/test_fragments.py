"""Items that writers name in words of their own, on simulated notices of a ferry's disruptions."""

from random import Random

import pytest

import plansmith
from plansmith.corpus.annotations import TaggedRecord
from plansmith.corpus.readers.rows import RecordParser
from plansmith.corpus.tagger.pipeline import tag_corpus
from plansmith.realizer.induction.fragments.qualifiers import with_shared_qualifiers

DELAYS = {"L1": "Minor delays", "L2": "Severe delays", "L3": "Cancellations"}
CROWDS = {"Q1": "short queues", "Q2": "heavy crowding"}
SPANS = {"0-12": "before lunch", "12-24": "after lunch", "0-24": "", "18-24": None}
RUGS = {
    "colour": "red blue grey",
    "weave": "flat looped braided",
    "fibre": "wool jute silk",
    "edge": "bound fringed",
}


def notice(random, number):
    level, span, crowd = (random.choice(list(own)) for own in (DELAYS, SPANS, [*CROWDS, "", ""]))
    data = {"seats": 100 + number, "delay": [{"level": level, "span": span}]}
    data |= {"crowd": [{"level": crowd, "span": span}]} if crowd else {}
    when = f"after {random.randint(5, 8)}pm" if SPANS[span] is None else SPANS[span]
    said = DELAYS[level] + f" and {CROWDS.get(crowd)}" * bool(crowd) + f", mainly {when}" * bool(when)
    if number % 40 == 0:
        data["delay"].append({"level": "L1", "span": "0-24"})
        said += ". Minor delays"
    return {"data": data, "texts": [f"{said}. There are {data['seats']} seats."]}


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    random = Random(3)
    rows = [notice(random, number) for number in range(400)]
    return plansmith.learn(rows, tmp_path_factory.mktemp("ferry") / "run", generations=0, workers=1)


@pytest.mark.parametrize(
    ("delay", "crowd", "expected"),
    [
        (("L2", "0-12"), None, "Severe delays, mainly before lunch."),
        (("L1", "12-24"), ("Q1", "12-24"), "Minor delays and short queues, mainly after lunch."),
        (("L3", "0-24"), None, "Cancellations."),
        (("L3", "18-24"), None, "Cancellations."),
        (("L3", "3-4"), None, "Cancellations."),
        (("L2", "0-12"), ("Q2", "0-12"), "Severe delays and heavy crowding, mainly before lunch."),
        (("L1", "12-24"), ("Q2", "0-12"), "Minor delays, mainly after lunch. Heavy crowding."),
        (None, ("Q2", "0-24"), "Heavy crowding."),
    ],
)
def test_an_item_has_its_members_words_where_they_are_known_and_true(model, delay, crowd, expected):
    items = {"delay": delay, "crowd": crowd}
    record = {kind: [{"level": own[0], "span": own[1]}] for kind, own in items.items() if own}
    assert model.generate(record | {"seats": 250}).text == f"{expected} There are 250 seats."


@pytest.mark.parametrize(
    ("delays", "expected"),
    [
        ([("L1", "0-24"), ("L1", "12-24")], "Minor delays, mainly after lunch."),
        ([("L1", "0-24"), ("L1", "0-24")], "Minor delays."),
        ([("L2", "0-12"), ("L1", "0-24")], "Severe delays, mainly before lunch. Minor delays."),
    ],
)
def test_an_item_that_adds_nothing_to_another_is_listed_as_omitted(model, delays, expected):
    text = model.generate({"delay": [{"level": level, "span": span} for level, span in delays], "seats": 250})
    assert text.text == f"{expected} There are 250 seats."
    assert any("says as much" in one.reason for one in text.omitted) == (delays[0][0] == delays[1][0])


RISKS = {"R1": "a small risk of {}", "R2": "{} expected", "R3": "{} reported"}


def road_notice(random, number):
    """Writers had cause to say only R3 of ice and of wind, and had a word of their own for that wind."""
    kind = random.choice(["fog", "fog", "ice", "wind"])
    code = random.choice(list(RISKS)) if kind == "fog" else "R3"
    said = RISKS[code].format({"wind": "violent wind"}.get(kind, kind)).capitalize()
    items = [{"risk": code, "zone": "all"}] * (1 + (number % 20 == 0))
    text = f"[{kind} {said}]. There are {100 + number} lanes."
    return {"data": {"lanes": 100 + number, kind: items}, "texts": [text]}


def test_a_code_takes_words_from_another_field_unless_they_may_say_more(tmp_path):
    random = Random(5)
    rows = [road_notice(random, number) for number in range(300)]
    model = plansmith.learn(rows, tmp_path / "run", generations=0, workers=1)

    def said(kind, code):
        return model.generate({"lanes": 250, kind: [{"risk": code, "zone": "all"}]}).sentences[0].text

    assert [said("ice", code) for code in RISKS] == ["A small risk of ice.", "Ice expected.", "Ice reported."]
    assert said("wind", "R3") == "Violent wind reported."
    assert "iolent" not in said("wind", "R1")


@pytest.mark.parametrize(("last", "shared"), [("expected", True), ("clearing", False)])
def test_words_after_the_last_conjunct_may_end_the_first_paraphrase(last, shared):
    fog, ice = ({kind: [{"risk": "R2", "zone": "all"}] * 2} for kind in ("fog", "ice"))
    rows = [(fog, "[fog Mist expected]."), (fog | ice, f"[fog Mist] and [ice frost] {last}.")]
    parser = RecordParser(learning=True)
    corpus = tag_corpus(
        [parser.record({"data": data, "texts": [text]}, "rows", 1) for data, text in rows], "", "en"
    )
    record, ((sentence,),) = corpus.records[1]
    slip = TaggedRecord(record, ((sentence._replace(foreign=((0, 1),)),),))

    ((read,),) = with_shared_qualifiers(corpus._replace(records=(corpus.records[0], slip))).records[1].texts

    assert ([one[:2] for one in read.mentions], read.foreign) == (
        ([(0, 1), (2, 4)], ()) if shared else ([(0, 1), (2, 3)], ((0, 1),))
    )


def test_a_slot_keeps_its_field_though_inexact_writers_seem_to_mean_its_neighbour(tmp_path):
    random, rows = Random(4), []
    for _ in range(400):
        low = random.randint(10, 60)
        depth = {"least": low, "usual": low + random.randint(3, 9), "most": low + random.randint(15, 30)}
        first = depth["usual" if random.random() < 0.07 else "least"]
        rows.append({"data": {"depth": depth}, "texts": [f"Depths run from {first} to {depth['most']} m."]})
    book = plansmith.learn(rows, tmp_path / "run", generations=0, workers=1).run.phrasebook()
    assert [one.text for one in book.wordings if one.source] == [
        "depths run from {depth.least} to {depth.most} m"
    ]


def test_a_missing_field_is_not_guessed_and_costs_no_other_its_wording(tmp_path):
    random, rows = Random(6), []
    for _ in range(200):
        data = {name: random.choice(own.split()) for name, own in RUGS.items()} | {
            "knots": random.randint(100, 400)
        }
        if random.random() < 0.1:
            data.pop("weave")
        weave = data.get("weave", random.choice(["tufted", ""]))
        text = f"{data['colour'].title()} {weave} {data['fibre']} rug, has a {data['edge']} edge"
        text += f", and {data['knots']} knots."
        rows.append({"data": data, "texts": [" ".join(text.split())]})
    model = plansmith.learn(rows, tmp_path / "run", generations=0, workers=1)
    text = model.generate({"colour": "red", "fibre": "jute", "edge": "bound", "knots": 250}).text
    assert text == "Red jute rug, has a bound edge, and 250 knots."

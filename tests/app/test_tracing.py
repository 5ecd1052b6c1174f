"""Every slot of a record is said or omitted exactly once, and plans of the first release still work."""

from random import Random

import pytest
import yaml

import plansmith
from plansmith.corpus.readers.reading import to_record
from tests.corpus.facts.records import random_row, slots_of
from tests.realizer.corpora import names

PLAN = "plan: [[size, tags], wind, [home, away], [players], [near, owner], (other types)]\n"
EDITS = {
    "none": "",
    "say": "say: {players: 'top(1, by=points)', wind: speed > 0, tags: value != 'ash'}",
    "roles": "derive: {winner: 'max(home, away, by=points)'}\npatterns: {winner.team: '{value} won.'}",
    "objects": "patterns: {wind: 'Wind {speed}.', players: '{name} has {points}[ and {notes}].'}",
    "joint": "patterns: {a: '{size} and {tags}.', b: '{size} by {home.team}[ and {wind.speed}].', end: Bye.}",
    "sums": "derive: {total: sum(players.points)}\npatterns: {total: 'In all {total}, of {count(players)}.'}",
}


def traced(text):
    said = [one for sentence in text.sentences for one in sentence.messages]
    return slots_of(one.message for one in (*said, *text.omitted))


@pytest.fixture(scope="module")
def mixed_run(tmp_path_factory):
    random, name, rows = Random(0), names(0), []
    for _ in range(40):
        row = random_row(random, ["Ash", "Birch", "red, deep", "Elm"])
        row["data"]["name"] = who = next(name)
        players = [one for one in row["data"].get("players", ()) if {"name", "points"} <= one.keys()]
        said = [f"{one['name']} scored {one['points']} points." for one in players]
        rows.append(row | {"texts": [" ".join([f"{who} measures {row['data']['size']}.", *said])]})
    run = tmp_path_factory.mktemp("mixed") / "run"
    plansmith.learn(rows, run, topic="name", generations=0, population=4)
    return run


@pytest.mark.parametrize("edit", ["learned", *EDITS])
def test_each_slot_stands_once_in_a_sentence_or_among_the_omitted(mixed_run, tmp_path, edit):
    (tmp_path / "plan.yaml").write_text(PLAN + EDITS.get(edit, ""))
    model, random = plansmith.load(mixed_run, tmp_path / "plan.yaml" if edit in EDITS else None), Random(1)
    for _ in range(150):
        record, everything = to_record(random_row(random)), random.random() < 0.3
        text = model.write(record, random.choice([None, None, 1, 5]), everything=everything)
        assert traced(text) == slots_of(record.messages)
        for sentence in text.sentences:
            spans = [span for one in sentence.messages for span in one.spans if span]
            assert all(0 <= start < end <= len(sentence.text) for start, end in spans)


HUT = {
    "name": "Zed",
    "roof colour": "red",
    "pets": False,
    "boiler": {"fuel": "oil", "rated power": 12},
    "drugs": [{"drug": "ab", "dose": 5}, {"drug": "cd", "dose": 6}],
}
TYPES = ["roof colour", "pets", "boiler", "drugs"]


@pytest.fixture(scope="module")
def huts_run(tmp_path_factory):
    name, rows = names(1), []
    for at in range(12):
        drugs = [{"drug": next(name), "dose": 50 + at + n} for n in range(2)]
        data = HUT | {"name": next(name), "pets": at % 2 == 0, "roof colour": next(name), "drugs": drugs}
        rows.append({"data": data, "texts": ["{name} has a {roof colour} roof.".format(**data)]})
    run = tmp_path_factory.mktemp("huts") / "run"
    plansmith.learn(rows, run, generations=0, population=4)
    return run


@pytest.mark.parametrize(
    ("kind", "pattern", "expected"),
    [
        ("roof colour", "The roof of {subject} is {value} {{sic}}.", "The roof of Zed is red {sic}."),
        ("roof colour", "{subject} is {value} [approx].", "Zed is red [approx]."),
        ("pets", "Dogs {value:may|may not} stay at {subject}.", "Dogs may not stay at Zed."),
        ("pets", "{subject} is {value:|not }open to dogs.", "Zed is not open to dogs."),
        ("boiler", "{subject} burns {fuel} at {rated power} kW.", "Zed burns oil at 12 kW."),
        ("drugs", "{subject} got {dose} mg of {drug}.", "Zed got 5 mg of ab and got 6 mg of cd."),
    ],
)
def test_a_plan_of_the_first_release_names_whole_objects_and_their_members(
    huts_run, tmp_path, kind, pattern, expected
):
    plan = {"plan": [kind], "unsaid": [one for one in TYPES if one != kind], "patterns": {kind: pattern}}
    (tmp_path / "plan.yaml").write_text(yaml.safe_dump(plan | {"priority": TYPES}))
    text = plansmith.load(huts_run, tmp_path / "plan.yaml").generate(HUT)
    assert text.text == expected
    assert {one.message.type for one in text.omitted} == set(plan["unsaid"])


@pytest.mark.parametrize("seed", range(4))
def test_a_corpus_of_ragged_records_is_learned(tmp_path, seed):
    """Items lack names, a field is a list only in some records, and a fold lacks a wording for items."""
    random, name, rows = Random(seed), names(seed), []
    for _ in range(12):
        row = random_row(random, [1, 7, -2.5, 40, 300])
        row["data"]["name"] = who = next(name)
        said = [
            f"{who} has {kind} " + " with ".join(str(value) for slot, value in slots if "." not in slot) + "."
            for kind, slots, _ in to_record(row).messages
            if random.random() < 0.6
        ]
        rows.append(row | {"texts": [" ".join([f"{who} exists.", *said])]})
    model = plansmith.learn(rows, tmp_path / "run", topic="name", generations=1, population=6)
    for record in map(to_record, rows):
        assert traced(model.write(record)) == slots_of(record.messages)

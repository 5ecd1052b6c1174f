"""Writing `phrasebook.yaml`, reading it back, and compiling what a person has made of it."""

from random import Random

import pytest
import yaml

from plansmith.corpus.errors import PlansmithError
from plansmith.realizer.phrasebook.files import dump_phrasebook, load_phrasebook
from tests.realizer import corpora

FIELDS = [
    "wind speed",
    "a: b",
    "größe",
    "value",
    "subject",
    "in",
    "no",
    "x`y",
    "f(x), g",
    "{n}",
    "#1",
    "it's",
]
FIELDS += ["(words)", "(noun)", "गति", "007", "a.b", "[x]", 'say "hi"', "k" * 300]
WORDS = ['"so-called"', "{just}", "[sic]", "it's", "50% :", "#", "a\\b", "yes", "`né`", "- &"]


def awkward(fields):
    """Each field has words of its own, which depend on its sign."""
    random, name, rows = Random(6), corpora.names(6), []
    for at in range(40):
        data = {field: random.choice([-1, 1]) * random.randint(100, 999) for field in fields}
        who = next(name)
        text = " ".join(
            f"{who} {'gained' if amount > 0 else 'lost'} {WORDS[FIELDS.index(field) % len(WORDS)]}"
            f" {abs(amount)} {['bags', 'cups', 'jars', 'tins'][n]}."
            for n, (field, amount) in enumerate(data.items())
        )
        rows.append({"id": f"r: {at}", "data": {"name": who, **data}, "texts": [text]})
    return rows


CORPORA = {
    "cabins": corpora.cabins,
    "atlas": corpora.atlas,
    "german": lambda: corpora.flats("de"),
    **{f"awkward {at}": lambda at=at: awkward(FIELDS[at::5]) for at in range(5)},
}


def reloaded(realizer, change=lambda text: text):
    text = change(dump_phrasebook(realizer.learned.phrasebook))
    return realizer.edited(realizer.edits, load_phrasebook(text, "phrasebook.yaml"))


@pytest.mark.parametrize("name", CORPORA)
def test_a_phrasebook_that_is_read_back_writes_the_same(name):
    rows = CORPORA[name]()
    realizer = corpora.learn(rows)[0]
    again, text = reloaded(realizer), dump_phrasebook(realizer.learned.phrasebook)
    texts = [corpora.write(realizer, row) for row in rows]
    assert [corpora.write(again, row) for row in rows] == texts
    assert dump_phrasebook(again.learned.phrasebook) == text
    assert yaml.safe_load(text)
    if name.startswith("awkward"):
        assert all(one.text.count("gained") + one.text.count("lost") >= 2 for one in texts)


def test_an_edited_wording_is_used(cabin_realizer):
    edited = reloaded(cabin_realizer, lambda text: text.replace(" offers ", " lends "))
    assert (
        corpora.write(edited, {"data": {"name": "Zed", "features": ["a", "b"]}}).text == "Zed lends a and b."
    )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "p:1: the phrasebook is empty"),
        ("- a", "p:1: expected `name: value` lines"),
        ("a:\n - {text: x\nb:", "p:3: not valid YAML"),
        ("a: []\na: []", "p:2: 'a' is repeated"),
        ("a:\n - {id: 1}", "p:2: `text` is missing"),
        ("a:\n - {text: x, wen: y}", "p:2: unknown key 'wen'"),
        ("a:\n - text: {a}", "p:2: expected a single name or text"),
        ("a:\n - {text: x, as: noun}", "p:2: `as` is one of: sentence"),
        ("a:\n - {text: x, support: many}", "p:2: write `support` as in"),
        ("a:\n - {text: x, cost: -1}", "p:2: write `support` as in"),
        ("a:\n - {text: x, movable: maybe}", "p:2: `movable` is either true or false"),
        ("a:\n - {text: x}\n - {text: 'x {a'}", "p:3: a slot is empty or lacks a brace"),
        ("a:\n - {text: '{a +}'}", "p:2: in the expression 'a +'"),
        ("a:\n - {text: '{a:.2q}'}", "p:2: '.2q' is no format"),
        ("a:\n - {text: '{a}', when: '> 1'}", "p:2: in the expression '> 1'"),
        ("a:\n - {text: 'is {a}', as: predicate}", "p:2: a predicate begins with the slot of its subject"),
        ("a b:\n - {text: x}", "p:2: 'a b' is no list of types"),
        ("a(1, 2):\n - {text: x}", "p:2: 'a(1, 2)' is no list of types"),
        ("a:\n - {text: '{a...}, that is {a}'}", "p:2: name a list once"),
        ("a:\n - {text: ''}", "p:2: `text` is missing"),
        (", ".join("a" * 31) + ":\n - {text: x}", "p:2: a wording says more than"),
        ("a:\n - {text: " + "x " * 500 + "}", "p:2: a wording has more than 400 words"),
        ("(expects):\n  a: a >", "p:2: in the expression 'a >'"),
        ("(words):\n  a: b", "p:2: expected `name: value` lines"),
    ],
    ids=lambda text: text[:30],
)
def test_a_mistake_is_named_with_its_line(text, message):
    with pytest.raises(PlansmithError) as error:
        load_phrasebook(text, "p")
    assert message in str(error.value)


@pytest.mark.parametrize("text", ["{}", "price:\n - {text: 'for {price}', as: more}"])
def test_a_fact_that_no_wording_can_say_is_an_error(cabin_realizer, text):
    with pytest.raises(PlansmithError, match="no wording"):
        corpora.write(reloaded(cabin_realizer, lambda _: text), {"data": {"name": "Zed", "price": 9}})


PIECES = ["{subject}", "{value}", "{value...}", "{features}", "{features...}", "{features:word}", "{object}"]
PIECES += ["{features=things}", "{price}", "{price:.1f}", "{price...}", "{price=cheap}", "{count(features)}"]
PIECES += ["{subject}", "{@each}", "{@end}", "{@label}", "has", "and", ",", "'s", "a"]
ROW = {"data": {"name": "Zed", "features": ["skis", "kayaks", "ropes"], "price": 90, "bedrooms": 2}}


def test_any_jumble_of_slots_as_a_pattern_is_refused_or_says_only_what_the_record_has(cabin_realizer):
    random, written = Random(7), 0
    for _ in range(120):
        label, text = (
            random.choice(["features", "price"]),
            " ".join(random.choices(PIECES, k=random.randint(1, 5))),
        )
        try:
            said = corpora.write(cabin_realizer, ROW, patterns={label: text})
        except PlansmithError:
            continue
        written += 1
        stated = [one.message for sentence in said.sentences for one in sentence.messages]
        assert len(stated) + len(said.omitted) == 6, text
    assert written > 30


@pytest.mark.parametrize(("features", "said"), [(["a"], "a"), (["a", "b", "c"], "a, b and c")])
def test_a_pattern_can_say_a_whole_list(cabin_realizer, features, said):
    row, patterns = (
        {"data": {"name": "Zed", "features": features}},
        {"features": "{subject} lends {value...}."},
    )
    assert corpora.write(cabin_realizer, row, patterns=patterns).text == f"Zed lends {said}."

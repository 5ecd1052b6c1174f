"""Fields, objects, lists and triples as facts, and facts as messages again."""

from dataclasses import replace
from random import Random

import pytest

from plansmith.corpus.facts.domain import Domain, find_domain
from plansmith.corpus.facts.roles import Role, member_of
from plansmith.corpus.facts.typed import Sort, parse_value
from plansmith.corpus.readers.reading import to_record
from tests.corpus.facts.records import random_row, slots_of

ROLES = Role("winner", ("home", "away"), "points", True), Role("loser", ("home", "away"), "points", False)


def facts_of(row, topic=None, roles=()):
    record = to_record(row if "triples" in row else {"data": row})
    return replace(find_domain([record], topic), roles=roles).facts(record)


def lines(facts):
    names = [value.text if value else "-" for value in facts.values]
    return [f"{names[fact.subject]} {fact.type} {names[fact.object]}" for fact in facts.facts]


def test_the_members_of_a_lone_object_are_fields_of_the_record():
    facts = facts_of({"id_": "Zed", "wind": {"speed": 9, "gust": {"max": 20}}, "tags": ["a", "a"]}, "id_")
    assert lines(facts) == ["Zed id_ Zed", "Zed wind.speed 9", "Zed wind.gust.max 20", *["Zed tags a"] * 2]
    assert facts.structure.topic == 0
    assert len({fact.object for fact in facts.facts}) == 5


def test_each_item_is_the_subject_of_its_members_at_any_depth():
    wards = [
        {"beds": 2, "name": "East", "staff": [{"name": "Al", "age": 30}, {"name": "Bo", "age": 40}]},
        {"beds": 3, "name": "West", "staff": [{"name": "Al", "age": 50, "skills": ["x", "y"]}]},
    ]
    facts = facts_of({"wards": wards})
    assert sorted(lines(facts)) == sorted(
        ["- wards East", "East wards.beds 2", "East wards.staff Al", "Al wards.staff.age 30"]
        + ["East wards.staff Bo", "Bo wards.staff.age 40", "- wards West", "West wards.beds 3"]
        + [
            "West wards.staff Al",
            "Al wards.staff.age 50",
            "Al wards.staff.skills x",
            "Al wards.staff.skills y",
        ]
    )
    ages = {
        fact.subject: facts.value(at).raw for at, fact in enumerate(facts.facts) if fact.type[-3:] == "age"
    }
    assert [ages[fact.subject] for fact in facts.facts if fact.type.endswith("skills")] == [50, 50]


def test_items_that_are_called_the_same_keep_their_own_lists():
    doses = [{"name": "Aspirin", "mg": 10, "hours": [8]}, {"name": "Aspirin", "mg": 20, "hours": [12, 18]}]
    facts = facts_of({"doses": doses})
    amounts = {
        fact.subject: facts.value(at).raw for at, fact in enumerate(facts.facts) if fact.type == "doses.mg"
    }
    assert [amounts[fact.subject] for fact in facts.facts if fact.type == "doses.hours"] == [10, 20, 20]


def test_a_list_of_one_is_still_a_list_and_no_other_member_passes_for_its_name():
    domain = find_domain([to_record({"data": {"drugs": [{"mg": 5, "drug": "ab"}, {"mg": 5, "drug": "cd"}]}})])
    assert domain.items == {"drugs": "drug"}
    one, unnamed = ({"data": {"drugs": [item]}} for item in ({"mg": 1, "drug": "ef"}, {"mg": 1}))
    assert lines(domain.facts(to_record(one))) == ["- drugs ef", "ef drugs.mg 1"]
    assert lines(domain.facts(to_record(unnamed))) == ["- drugs.mg 1"]


def test_triples_share_what_they_name():
    first, second = facts_of({"triples": [["A", "city", "B"], ["B", "twin", "A"]]}).facts
    assert (first.subject, first.object) == (second.object, second.subject)


@pytest.mark.parametrize(
    ("home", "away", "roles"),
    [(3, 1, "winner loser"), (-1, 0, "loser winner"), (2, 2, "home away"), ("n/a", 1, "home away")]
    + [("3 kg", "1 t", "home away")],
)
def test_parties_take_roles_only_where_they_can_be_told_apart(home, away, roles):
    data = {"home": {"team": "H", "points": home}, "away": {"team": "A", "points": away}, "homework": 1}
    facts = facts_of(data, roles=ROLES)
    expected = [f"{role}.{member}" for role in roles.split() for member in ("points", "team")]
    assert [fact.type for fact in facts.facts] == [*expected, "homework"]
    assert [message for message, _ in facts.messages(tuple(range(5)))] == list(facts.record.messages)


def test_a_party_s_fields_may_be_spelt_in_any_style():
    kinds = ["home.points", "homePoints", "home_points", "points_home", "Home", "homework", "at.home"]
    assert [member_of("home", kind) for kind in kinds] == [
        "points",
        "Points",
        *["points"] * 2,
        "",
        None,
        None,
    ]


def test_no_is_an_answer_only_in_a_field_of_answers():
    rows = [{"data": {"open": one, "symbol": other}} for one, other in [("No", "No"), ("Yes", "Fe")]]
    rows += [{"data": {"symbol": symbol}} for symbol in ("Au", "Ag", "Cu")]
    records = list(map(to_record, rows))
    facts = find_domain(records).facts(records[0])
    assert (facts.value(0).answer, facts.value(1).answer) == (False, None)


def test_values_that_python_finds_equal_keep_their_own_sorts():
    values = [1, True, "007", "$5", "2020-02-03", "2020-02-31"]
    sorts = [Sort.NUMBER, Sort.BOOLEAN, Sort.NUMBER, Sort.MEASURE, Sort.DATE, Sort.TEXT]
    assert [parse_value(value).sort for value in values] == sorts


def test_any_division_of_the_facts_gives_each_its_slot_once_with_its_own_value():
    random = Random(0)
    records = [to_record(random_row(random)) for _ in range(400)]
    domain = replace(find_domain(records[:50], "name"), roles=ROLES)
    for record in records:
        facts = domain.facts(record)
        assert lines(facts) == lines(Domain(**domain.__getstate__()).facts(record))
        everything = tuple(range(len(facts.facts)))
        assert [message for message, _ in facts.messages(everything)] == list(record.messages)
        some = tuple(random.sample(everything, random.randint(0, len(everything))))
        parts = facts.messages(some) + facts.messages(tuple(set(everything).difference(some)))
        assert slots_of(message for message, _ in parts) == slots_of(record.messages)
        for message, entities in parts:
            for (slot, value), entity in zip(message.slots, entities, strict=True):
                assert "." in slot or facts.values[entity].raw == value

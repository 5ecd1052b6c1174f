"""Writing and reading `plan.yaml`, and the distance between plans."""

from dataclasses import replace
from itertools import combinations
from random import Random

import numpy as np
import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from plansmith.corpus.errors import PlansmithError
from plansmith.planner.distance import plan_distance
from plansmith.planner.dumping import dump_plan
from plansmith.planner.loading import load_plan
from plansmith.planner.rules import Rules, Vocabulary
from plansmith.planner.tree import to_roots
from plansmith.realizer.phrasebook.patterns import UserPattern
from tests.planner import naive
from tests.planner.naive import fields, outline, plan_of
from tests.planner.test_execution import CASES

AWKWARD = ["no", "0171", "(other types)", "a: b", "[x], y", "# c", "*", "größe", "a\nb", " a", "", "k" * 2000]


@given(st.lists(st.text() | st.sampled_from(AWKWARD), unique=True, max_size=12), st.randoms())
def test_any_plan_with_any_names_reads_back_the_same(names, random):
    types, unsaid = sorted(names[2:]), tuple(names[:2])
    patterns = dict.fromkeys(types[:2], (UserPattern("It's {value}: # ok"),))
    plan = replace(
        naive.random_plan(types, random),
        unsaid=unsaid,
        rules=Rules(patterns=patterns),
        priority=tuple(names[2:]),
    )
    again = load_plan(dump_plan(plan), "plan.yaml", Vocabulary(tuple(names)))
    assert np.array_equal(again.row, plan.row)
    for part in ("cases", "unsaid", "rules", "priority", "paragraphs"):
        assert getattr(again, part) == getattr(plan, part)
    assert yaml.safe_load(dump_plan(plan))["unsaid"] == list(unsaid)


def test_cases_read_back_the_same():
    plan = plan_of(CASES)
    again = plan_of(dump_plan(plan))
    assert again.cases == plan.cases
    assert np.array_equal(again.row, plan.row)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("plan:\n - [age]\n - [wieght]", "p:3: unknown message type 'wieght'; did you mean 'weight'?"),
        ("plan:\n - [age, weight]\n - [age]", "p:3: 'age' is repeated: it is also on line 2"),
        ("plan: [age, weight]\nunsaid: [age]", "p:2: 'age' is repeated: it is also on line 1"),
        ("# note\nplan: [age]", "p:2: the plan lacks 'weight'"),
        ("plan: [age, weight]\nfolow: {}", "p:2: unknown key 'folow'"),
        ("plan: [age, weight]\nplan: [age]", "p:2: 'plan' is repeated"),
        ("plan: [age, weight]\nfollow:\n  age: soon", "p:3: 'soon' is no way to follow a link"),
        ("plan: [age, weight]\ncases:\n - plan: [age]", "p:3: `when` is missing"),
        ("plan: [age, weight]\ncases:\n - when: {has: [aeg]}\n   plan: [age]", "p:3: unknown message type"),
        ("plan: [age, weight]\npatterns:\n  age: {value}", "p:3: put a text that begins with { in quotes"),
        ("plan: [age, weight]\npatterns:\n  agee: It is {value}.", "p:3: unknown message type 'agee'"),
        ("plan: [age, weight]\nparagraphs: maybe", "p:2: `paragraphs` is either true or false"),
        ("plan:\n - [age, weight\nunsaid: []", "p:3: not valid YAML"),
        ("plan: &loop [age, weight, [*loop]]", "p:1: 'age' is repeated"),
        ("plan: " + "[" * 150, "nested more than"),
        ("", "p:1: the plan is empty"),
    ],
)
def test_a_mistake_is_named_with_its_line(text, message):
    with pytest.raises(PlansmithError) as error:
        load_plan(text, "p", Vocabulary(("age", "weight")))
    assert message in str(error.value)


def test_a_group_that_an_edit_emptied_is_dropped():
    plan = load_plan(
        "plan:\n - []\n - paragraph:\n - [age]\nunsaid: [weight]", "p", Vocabulary(("age", "weight"))
    )
    assert outline(plan, fields(age=1, weight=2)) == "age"


def test_a_type_that_training_lacked_can_be_placed_or_left_unsaid():
    text = 'plan: [colour, age]\nunsaid: [batch]\npatterns: {colour: "It is {value}."}'
    assert (
        outline(load_plan(text, "p", Vocabulary(("age",))), fields(age=1, batch=3, colour="red"))
        == "colour age"
    )


def test_distance_is_the_mean_difference_of_common_ancestor_counts():
    random = Random(4)
    for _ in range(50):
        plans = [naive.random_plan("abcdefg", random) for _ in range(2)]
        one, other = (naive.ancestors(to_roots(plan.row)[0]) for plan in plans)
        gaps = [abs(len(one[a] & one[b]) - len(other[a] & other[b])) for a, b in combinations(range(7), 2)]
        assert plan_distance(*plans) == pytest.approx(sum(gaps) / len(gaps))
        assert plan_distance(plans[0], plans[0]) == 0


def test_plans_for_different_data_have_no_distance():
    with pytest.raises(PlansmithError, match="fewer than two message types in common"):
        plan_distance(plan_of("plan: [a, b]"), plan_of("plan: [b, c]"))


RULES = """
plan: [gust, wind speed, sky, home, away, players, closing]
other fields: said
derive:
  winner: max(home, away, by=points)
  "lead: all": abs(home.points - away.points)
  calm: not (Wind_Speed > 5)
say:
  gust.max: 'max >= 20 and sky != "a #b: c"'
  players: top(3, by=points)
  wind speed: "`wind speed` > 0"
  sky: calm
words:
  sky: {NW: northwest, no: "yes", "007": "it's: {x}", "": "~", a b: "null "}
patterns:
  gust: "Gusts [from {min} ]to {max:.0f}. [[Sic]]"
  wind speed:
    - {text: "It is {{calm}}.", when: calm}
    - "It blows {value}."
  result:
    - text: "{winner.team} won by {`lead: all`}."
      when: "`lead: all` > 0"
  closing: "No. # 1"
reject: [fog, "1234", 3e10, "a, b", "no"]
prefer:
  sky: [{text: "a {sky} sky", when: calm}, "it is {sky}"]
"""
TYPES = "gust.min,gust.max,wind speed,sky,home.team,home.points,away.team,away.points,players,players.points"


def test_every_kind_of_rule_reads_back_the_same():
    vocabulary = Vocabulary(tuple(TYPES.split(",")))
    plan = load_plan(RULES, "p", vocabulary)
    text = dump_plan(plan)
    again = load_plan(text, "p", vocabulary)
    assert list(map(len, plan.rules)) == [3, 4, 1, 4, 5, 1, 0]
    assert (again.rules, again.cases, again.open_fields) == (plan.rules, plan.cases, True)
    assert dump_plan(again) == text
    assert yaml.safe_load(text)["words"] == plan.rules.words
    assert yaml.safe_load(text)["reject"] == ["fog", "1234", "3e10", "a, b", "no"]


@given(
    st.dictionaries(st.text() | st.sampled_from(AWKWARD), st.text() | st.sampled_from(AWKWARD), min_size=1)
)
def test_any_words_read_back_the_same(words):
    plan = replace(plan_of("plan: [a]"), rules=Rules(words=dict.fromkeys(words, words), reject=tuple(words)))
    assert plan_of(dump_plan(plan)).rules == plan.rules

"""What is read from the corpus before any search."""

from dataclasses import replace
from random import Random

import pytest

from plansmith.evolution.settings import SearchSettings
from plansmith.evolution.start import prepare
from plansmith.fitness.constraints.hard import HardConstraints
from plansmith.planner.cases import Condition
from plansmith.planner.dumping import dump_plan
from tests.evolution.rigs import corpus_of, habitual, said_types, some_fields, tagged
from tests.planner.naive import fields, outline, plan_of, triples

DEFAULT = SearchSettings()


def everything(kinds):
    return fields(**dict.fromkeys(sorted(kinds), 1))


@pytest.mark.parametrize("habit", ["e a. d. c b f", "f. a c / b d. e", "b"])
def test_the_starting_plan_has_the_writers_order_sentences_and_paragraphs(habit):
    plan = prepare(habitual(habit), DEFAULT).plan
    assert outline(plan, everything(filter(str.isalpha, habit))) == habit


def test_a_few_writers_with_other_habits_change_nothing():
    corpus = corpus_of(habitual("c a. b d", 30).records + habitual("d. b a. c", 8, seed=1).records)
    assert outline(prepare(corpus, DEFAULT).plan, everything("abcd")) == "c a. b d"


def test_the_baselines_are_flat_but_for_the_random_one():
    baselines = prepare(habitual("e a. d. c b f"), DEFAULT).baselines
    for name in ("pair counts", "mean position"):
        assert outline(baselines[name], everything("abcdef")) == "e a d c b f"
    assert said_types(baselines["random"], everything("abcdef")) != list("eadcbf")


@pytest.mark.parametrize("habit", ["city. mayor. runway", "city mayor. runway", "city runway. mayor"])
def test_links_are_followed_as_the_writers_do(habit):
    record = triples("Town mayor Ann", "Airport city Town", "Airport runway 9")
    assert outline(prepare(corpus_of([tagged(record, habit)] * 10), DEFAULT).plan, record) == habit


def test_a_link_that_leads_on_goes_last_if_writers_put_it_there():
    short, long = triples("A city Town", "A runway 9"), triples("A city Town", "A runway 9", "Town mayor Ann")
    records = [tagged(short, "city runway")] * 20 + [tagged(long, "runway city mayor")] * 10
    plan = prepare(corpus_of(records), DEFAULT).plan
    assert (outline(plan, short), outline(plan, long)) == ("city runway", "runway city mayor")


def test_unseen_types_go_where_rare_ones_do_or_else_last():
    usual = habitual("a. b")
    rare = [tagged(fields(a=1, b=1, **{f"x{i}": 1}), f"a. x{i}. b") for i in range(6)]
    record = fields(new=1, a=1, b=1)
    for corpus, order in (
        (usual, ["a", "b", "new"]),
        (corpus_of([*usual.records, *rare]), ["a", "new", "b"]),
    ):
        assert said_types(replace(prepare(corpus, DEFAULT).plan, open_fields=True), record) == order


def test_unseen_fields_are_said_only_where_new_ones_keep_appearing():
    varied = corpus_of(tagged(fields(a=1, **{f"x{i}": 1}), f"a. x{i}") for i in range(20))
    assert said_types(prepare(varied, DEFAULT).plan, fields(new=1, a=1)) == ["a", "new"]
    assert said_types(prepare(habitual("a. b"), DEFAULT).plan, fields(new=1, a=1)) == ["a"]


def shop(habits, count=200):
    random = Random(0)
    sorts = random.choices(list(habits), k=count)
    return corpus_of(tagged(some_fields("abcd", random, sort=sort), habits[sort]) for sort in sorts)


def test_a_value_that_changes_the_order_gets_a_tree_of_its_own():
    habits = {"book": "sort a b. c d", "film": "d c. b. sort a", "game": "b d. a. c sort"}
    plan = prepare(shop(habits), DEFAULT).plan
    assert len(plan.cases) == 3
    for sort, habit in habits.items():
        assert outline(plan_of(dump_plan(plan)), fields(a=1, b=1, c=1, d=1, sort=sort)) == habit
    assert len(prepare(shop(habits), SearchSettings(cases=0)).plan.cases) == 1


def test_orders_that_vary_by_chance_get_no_test():
    random = Random(1)
    records = [
        tagged(some_fields("abcd", random, sort=random.choice("xy")), " ".join(random.sample("abcd", 4)))
        for _ in range(400)
    ]
    assert len(prepare(corpus_of(records), DEFAULT).plan.cases) == 1


def test_kinds_of_entity_order_the_types_that_they_share_in_their_own_ways():
    random = Random(2)
    habits = {"abcdxy": "x y. a b c d", "efghxy": "e f g h. y x"}
    records = [tagged(some_fields(kinds, random), habits[kinds]) for kinds in [*habits] * 100]
    plan = prepare(corpus_of(records), DEFAULT).plan
    for kinds, habit in habits.items():
        assert outline(plan, everything(kinds)) == habit


def test_what_writers_leave_out_is_unsaid_until_it_has_a_value_that_they_never_saw():
    random = Random(3)

    def record(i):
        data = {
            "name": f"N{i}",
            "size": i,
            "id": f"R-{i}",
            "updated": f"2024-01-0{i % 3 + 1}",
            "source": "crm",
        }
        missed = {"open": i % 2 == 0, "grade": random.choice(["low", "high"]), "weight": i * 1.5}
        return fields(**data, **missed, **({"rare": f"x{i}"} if i < 3 else {}))

    corpus = corpus_of([tagged(record(i), "size", words=["Weight"]) for i in range(40)], "name")
    plan = prepare(corpus, DEFAULT).plan
    assert plan.unsaid == ("id", "open", "updated")
    assert plan.rules.say == {"grade": 'grade not in ["high", "low"]', "source": 'source != "crm"'}
    assert plan.priority[0] == "size"
    assert "name" not in plan.types
    assert "id" not in prepare(corpus, DEFAULT, HardConstraints(before=[["id", "size"]])).plan.unsaid


def test_a_users_plan_is_the_start_as_it_is():
    own = plan_of(
        'plan: [[c], [(other types), a]]\nunsaid: [b]\npatterns: {a: "A {value}."}\n'
        "cases: [{when: {lacks: [c]}, plan: [[a], [(other types)]]}]"
    )
    plan = prepare(habitual("a b. c d"), DEFAULT, own_plan=own).plan
    assert (outline(plan, everything("abcd")), outline(plan, everything("ad"))) == ("c. d a", "a. d")
    assert (plan.unsaid, plan.rules, plan.cases[1].when) == (("b",), own.rules, Condition(lacks=("c",)))


def test_a_fifth_of_the_records_with_texts_is_held_back_unless_that_is_too_few():
    textless = [tagged(fields(a=1))] * 50
    held_back = prepare(corpus_of([*textless, *habitual("a b").records]), DEFAULT).held_back
    assert len(held_back) == 8
    assert min(held_back) >= 50
    assert prepare(habitual("a b", 8), DEFAULT).held_back == ()

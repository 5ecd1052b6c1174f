"""Executing planners on fields and on linked triples."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from random import Random

import pytest

from plansmith.corpus.facts.domain import Domain
from plansmith.corpus.records import Record
from plansmith.planner.selection import SHORTENED, UNKNOWN, UNSAID
from plansmith.planner.tree import count_nodes, to_roots, to_row
from tests.planner import naive
from tests.planner.naive import arranged, fields, outline, plan_of, triples


def test_a_row_reads_back_as_the_same_trees():
    random = Random(1)
    for _ in range(200):
        roots = [naive.random_tree(range(7), random), naive.random_tree(range(7, 10), random)]
        row = to_row(roots)
        assert to_roots(row) == roots
        assert count_nodes(row) == str(roots).count("[") - 1


def test_absent_data_is_skipped_and_a_list_keeps_its_order():
    plan = plan_of("plan: [[a, b], [c, d]]")
    record = fields(d=["z", "x", "y"], a=1)
    assert arranged(plan, record) == ((((3,), (0, 1, 2)),), ())


def test_a_run_of_sibling_leaves_is_a_group():
    plan = plan_of("plan: [a, b, [c], d, e]")
    assert outline(plan, fields(e=1, d=1, c=1, b=1, a=1)) == "a b. c. d e"
    assert outline(plan, fields(b=1, d=1)) == "b. d"


def test_the_roots_children_are_paragraphs_only_if_the_plan_says_so():
    plan = plan_of("paragraphs: true\nplan: [[[a], [b]], [[c]]]")
    assert outline(plan, fields(a=1, b=1, c=1)) == "a. b / c"
    assert outline(replace(plan, paragraphs=False), fields(a=1, b=1, c=1)) == "a. b. c"


@pytest.mark.parametrize(
    ("way", "expected"),
    [
        ("now", "city. mayor. runway"),
        ("now, same sentence", "city mayor. runway"),
        ("later", "city runway. mayor"),
        ("last", "runway city. mayor"),
        ("last, same sentence", "runway city mayor"),
    ],
)
def test_links_are_followed_as_the_leaf_says(way, expected):
    plan = plan_of(f"plan: [mayor, city, runway]\nfollow:\n  city: {way}")
    assert outline(plan, triples("Town mayor Ann", "Airport city Town", "Airport runway 9")) == expected


def test_the_kernel_equals_a_recursive_walk_whatever_cycles_there_are():
    random = Random(2)
    for _ in range(400):
        plan = replace(naive.random_plan("abcdef", random), paragraphs=False)
        record = naive.random_triples("abcdef", random, random.choice([4, 12, 90]))
        (groups,), _ = arranged(plan, record)
        assert groups == naive.arrange(plan, record)
        assert sorted(m for group in groups for m in group) == list(range(len(record.messages)))


def test_a_long_chain_of_links_is_said_in_order():
    record = triples(*(f"e{i} next e{i + 1}" for i in reversed(range(2000))))
    (groups,), _ = arranged(plan_of("plan: [next]"), record)
    assert groups == tuple((m,) for m in reversed(range(2000)))


def test_unseen_types_stand_at_their_leaf_in_the_records_order():
    plan = plan_of("plan: [[a], [(other types)], [b]]\nother fields: said")
    assert outline(plan, fields(b=1, z=[1, 2], y=1, a=1)) == "a. z z y. b"


def test_a_field_that_the_plan_does_not_name_is_listed_as_omitted():
    assert arranged(plan_of("plan: [a, (other types)]"), fields(z=1, a=1)) == ((((1,),),), ((0, UNKNOWN),))


def test_unseen_predicates_give_names_before_numbers():
    plan = plan_of("plan: [a]")
    assert outline(plan, triples("A x 12", "A y Rome")) == "y x"
    assert outline(plan, triples("A x Rome", "A y 12")) == "x y"


def test_unseen_predicates_give_dates_in_their_order():
    plan = plan_of("plan: [a]")
    assert outline(plan, triples("A end 1999-01-02", "A start 1990", "A size 12")) == "size start end"
    assert outline(plan, triples("A end 1980-01-02", "A start 1990", "A size 12")) == "size end start"


def test_the_topic_has_no_place_and_unsaid_types_are_listed():
    plan = plan_of("plan: [a]\nunsaid: [id]")
    record = fields(name="Ann", id=7, a=1)
    assert arranged(plan, record, "name") == ((((2,),),), ((1, UNSAID),))


@pytest.mark.parametrize("record", [Record("r", ()), fields(name="Ann")])
def test_a_record_with_nothing_to_say_has_no_paragraph(record):
    assert arranged(plan_of("plan: [a]"), record, "name") == ((), ())


def test_a_shorter_text_keeps_what_writers_mention_most():
    plan = plan_of("plan: [a, b, c]\npriority: [c, a, b]\nother fields: said")
    record = fields(a=1, b=1, c=1, new=1)
    assert arranged(plan, record, most=2) == ((((0, 2),),), ((1, SHORTENED), (3, SHORTENED)))
    assert outline(plan, record, most=9) == "a b c. new"


def test_a_shorter_text_keeps_the_link_to_an_entity_that_it_describes():
    plan = plan_of("plan: [runway, city, mayor]\npriority: [mayor, runway, city]")
    record = triples("Town mayor Ann", "Airport city Town", "Airport runway 9")
    assert outline(plan, record, most=2) == "runway city"


CASES = """
plan: [a, b, c, sold]
cases:
  - when: {values: {sold: yes}}
    plan: [sold, (other types)]
  - when: {has: [c], lacks: [sold]}
    plan: [c, b, a]
  - when: {object of: [a]}
    plan: [[b], [a]]
"""


def test_the_first_test_that_an_entity_passes_picks_its_tree():
    plan = plan_of(CASES)
    assert outline(plan, fields(c=1, b=1, a=1, sold=True)) == "sold a b c"
    assert outline(plan, fields(c=1, b=1, a=1, sold=False)) == "a b c sold"
    assert outline(plan, fields(c=1, b=1, a=1, sold="Yes")) == "sold a b c"
    assert outline(plan, fields(a=1, b=1, c=1)) == "c b a"
    assert outline(plan, triples("X b 1", "X a Y", "Y a 2", "Y b 3")) == "a. b. a. b"


def test_two_values_of_one_field_pick_different_trees():
    cases = (
        "[{when: {values: {sky: rain}}, plan: [b, a, sky]}, {when: {values: {sky: snow}}, plan: [sky, a, b]}]"
    )
    plan = plan_of(f"plan: [a, b, sky]\ncases: {cases}")
    records = map(Domain().facts, [fields(a=1, b=1, sky=sky) for sky in ("rain", "snow", "sun")])
    orders = [plan.arrange(facts, (0, 1, 2))[0][0] for facts in records]
    assert orders == [(1, 0, 2), (2, 0, 1), (0, 1, 2)]


def test_threads_can_share_a_plan():
    random = Random(3)
    plan = naive.random_plan("abcdef", random)
    records = [naive.random_triples("abcdef", random) for _ in range(300)]
    alone = [outline(replace(plan), record) for record in records]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda record: outline(plan, record), records)) == alone

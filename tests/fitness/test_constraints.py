"""Mined order constraints, their count, and the user's hard ones."""

from itertools import combinations
from random import Random

import numpy as np
import pytest
from pydantic import ValidationError

from plansmith.corpus.errors import PlansmithError
from plansmith.corpus.facts.domain import Domain
from plansmith.evolution.enforcement import Enforcer
from plansmith.evolution.settings import SearchSettings
from plansmith.evolution.start import prepare
from plansmith.fitness.constraints.hard import HardConstraints
from plansmith.fitness.constraints.violations import Constraint, constraint_table, count_violations
from plansmith.planner.execution import execute, workspace
from plansmith.planner.plan import encode_records
from plansmith.settings import make_job
from tests.evolution.rigs import corpus_of, finished, habitual, likeness, said_types, tagged
from tests.planner.naive import fields, outline, plan_of, random_plan, random_triples, triples

DEFAULT = SearchSettings()


def violations(plan, constraints, record):
    facts = Domain().facts(record)
    encoded = encode_records(plan, [(facts, plan.select(facts).kept)])
    work = workspace(encoded)
    return count_violations(
        constraint_table(plan, constraints), encoded, work, execute(plan.row, encoded, 0, work)
    )


def pairs_of(constraints):
    return {(a, b) for first, then in constraints for a in first for b in then}


def test_the_kernel_counts_each_pair_of_types_that_is_first_said_in_the_wrong_order():
    random = Random(0)
    types = [f"t{i}" for i in range(150)]
    total = 0
    for _ in range(60):
        plan = random_plan(types, random)
        constraints = [
            Constraint(tuple(random.sample(types, 30)), tuple(random.sample(types, 30))) for _ in range(4)
        ]
        record = random_triples([*types, "unseen"], random, random.choice([3, 80]))
        expected = {(b, a) for a, b in combinations(dict.fromkeys(said_types(plan, record)), 2)} & pairs_of(
            constraints
        )
        assert violations(plan, constraints, record) == len(expected)
        total += len(expected)
    assert total > 100


def test_only_precedences_that_are_significant_and_nearly_always_obeyed_are_mined():
    usual, swapped = fields(a=1, b=1, c=1, d=1), fields(a=1, b=1, c=1, d=1, rare=1)
    records = [tagged(usual, "a b c d")] * 37 + [tagged(swapped, "b a c d rare")] * 3
    assert prepare(corpus_of(records), DEFAULT).constraints == (
        Constraint(("a", "b"), ("c", "d")),
        Constraint(("c",), ("d",)),
    )
    assert ("a", "b") in pairs_of(prepare(corpus_of(records), SearchSettings(obeyed=0.9)).constraints)


def test_precedences_in_a_cycle_leave_a_satisfiable_set():
    records = [tagged(fields(**{a: 1, b: 1}), f"{a} {b}") for a, b in ("ab", "bc", "ca")] * 20
    start = prepare(corpus_of(records), DEFAULT)
    assert len(pairs_of(start.constraints)) == 2
    assert not any(violations(start.plan, start.constraints, record) for record, _ in records)


def test_a_record_without_text_must_be_able_to_satisfy_them_too():
    records = [tagged(triples("A city B", "B mayor C"), "city mayor")] * 20
    assert pairs_of(prepare(corpus_of(records), DEFAULT).constraints) == {("city", "mayor")}
    records.append(tagged(triples("A mayor B", "B city C")))
    assert prepare(corpus_of(records), DEFAULT).constraints == ()


@pytest.mark.parametrize(
    ("stated", "message"),
    [
        (
            {"before": [["a", "b"], ["b", ["c", "d"], "a"]]},
            "contradictory constraints: 'b' before 'c' before 'a' before 'b'",
        ),
        ({"before": [["a", "a"]]}, "'a' before 'a'"),
        ({"together": [["a", "b"]], "never": ["b"]}, "'b' is in `never`"),
    ],
)
def test_contradictions_are_refused_by_name(stated, message):
    with pytest.raises(ValidationError, match=message):
        HardConstraints(**stated)


def test_a_misspelt_type_is_refused():
    with pytest.raises(PlansmithError, match="unknown message type 'wieght'; did you mean 'weight'"):
        prepare(habitual("age weight"), DEFAULT, HardConstraints(never=["wieght"]))


def assert_obeys(plan, hard, record):
    groups = [group.split() for group in outline(plan, record).replace("/", ".").split(".")]
    said = [kind for group in groups for kind in group]
    assert all(said.index(first) < said.index(then) for first, then in hard.pairs())
    assert all(any(set(members) <= set(group) for group in groups) for members in hard.together)
    assert set(said).isdisjoint(hard.never)


def test_any_planner_is_mended_to_obey_any_consistent_constraints_links_included():
    random = Random(1)
    types = list("abcdefgh")
    record = triples(*(f"X {kind} {kind}" for kind in types), *(f"{kind} z 1" for kind in types))
    for _ in range(300):
        order = random.sample(types, len(types))
        hard = HardConstraints(
            before=[sorted(random.sample(types, 2), key=order.index) for _ in range(random.randrange(5))],
            together=[random.sample(types, random.randint(2, 3)) for _ in range(random.randrange(3))],
        )
        plan = random_plan([*types, "z"], random)
        mended = Enforcer(plan, hard)(plan.row[None].copy())
        assert_obeys(plan.with_row(mended[0]), hard, record)
        assert np.array_equal(Enforcer(plan, hard)(mended.copy()), mended)


@pytest.mark.parametrize("preset", ["default", "paper"])
def test_the_user_overrules_both_the_corpus_and_the_fitness(preset):
    hard = HardConstraints(before=[["e", ["a", "b"]]], together=[["a", "d"]], never=["c"])
    settings = make_job(preset=preset, population=40, generations=4).search
    start = prepare(habitual("a b. c. d e"), settings, hard)
    search = finished(start, settings, likeness(plan_of("plan: [[a, b], [d, e]]").row))
    for plan in (search.best_plan(), *(start.plan.with_row(one.row) for one in search.population)):
        assert_obeys(plan, hard, fields(a=1, b=1, c=1, d=1, e=1))
    assert ("a", "e") not in pairs_of(start.constraints)

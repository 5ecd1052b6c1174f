"""Tests that are bound to a structure give what they give one by one."""

from random import Random

from plansmith.corpus.expressions.checks import Checker
from plansmith.corpus.expressions.evaluation import derived_context, parse_expression
from plansmith.corpus.expressions.scope import Scope
from plansmith.corpus.facts.domain import Domain
from plansmith.corpus.memo import BoundedDict
from plansmith.corpus.readers.reading import to_record

TESTS = [
    "value > 1",
    "a > b",
    "b > a",
    "a == true",
    "value > a",
    "has(b)",
    "not has(missing)",
    "is_number(value)",
    'subject == "al"',
    "2 in tags",
    "a in tags",
    "count(tags) == 2",
    "max(tags) > a",
    "gap > 0",
    "top(1, by=points)",
    "rank(by=points - a) == 2",
]


def row(random):
    def value():
        return random.choice([0, 1, 1.0, True, "1", 2, 3, "x", None])

    players = [{"name": name, "points": value()} for name in random.sample(["Al", "Bo", "Cy"], 3)]
    tags = [value() for _ in range(random.randrange(3))]
    data = {"name": "Al", "a": value(), "b": value(), "tags": tags, "players": players}
    return to_record({"data": dict(random.sample(list(data.items()), 5))})


def test_remembered_outcomes_are_those_of_each_test_alone():
    random, domain = Random(0), Domain("name", {"players": "name"})
    context = derived_context({"gap": "a - b"})
    checker, held = Checker(context), set()
    for _ in range(300):
        facts = domain.facts(row(random))
        tests = [(at, parse_expression(text)) for at in range(len(facts.facts)) for text in TESTS]
        checks = checker.bind(facts.structure, tests)
        expected = [test.holds(Scope(facts, at, context)) for at, test in tests]
        assert checks.passed(checker.outcomes(checks, facts)) == expected
        held.update(test.text for (_, test), holds in zip(tests, expected, strict=True) if holds)
    assert held == set(TESTS)


def test_a_rank_counts_the_siblings_that_have_more():
    random, domain, rank = Random(1), Domain(None, {"players": "name"}), parse_expression("rank(by=points)")
    for _ in range(50):
        points = [random.randrange(4) for _ in range(5)]
        players = [{"name": f"p{at}", "points": own} for at, own in enumerate(points)]
        facts = domain.facts(to_record({"data": {"players": players}}))
        ranks = [rank.evaluate(Scope(facts, at)) for at in facts.structure.links.values()]
        assert ranks == [1 + sum(other > own for other in points) for own in points]


def test_a_memo_empties_when_it_is_too_heavy():
    memo = BoundedDict(10, overhead=1)
    assert [memo.keep(key, -key, 3) for key in range(3)] == [0, -1, -2]
    assert memo == {2: -2}

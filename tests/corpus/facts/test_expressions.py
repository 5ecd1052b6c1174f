"""The language of conditions, derived facts and slots."""

import operator
from decimal import Decimal
from fractions import Fraction
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from plansmith.corpus.errors import PlansmithError
from plansmith.corpus.expressions.evaluation import derived_context, parse_expression
from plansmith.corpus.expressions.scope import Scope
from plansmith.corpus.expressions.syntax import conjunction, conjuncts, literal, quote, renamed
from plansmith.corpus.facts.domain import find_domain
from plansmith.corpus.readers.reading import to_record

HUGE = 10**30 + 1
DATA = {
    "name": "Zed",
    "a": 7,
    "b": -2.5,
    "zero": 0,
    "huge": HUGE,
    "sky": "Partly Cloudy",
    "open": "yes",
    "weight": "12 kg",
    "built": "2019-03-08",
    "wind speed": 20,
    "value": 3,
    "tags": ["x", "y"],
    "scores": [4, 9, 2],
    "gust": {"min": 5, "max": 30},
    "players": [
        {"name": "Al", "points": 10},
        {"name": "Bo", "points": 30},
        {"name": "Cy", "points": 10},
        {"name": "Di"},
    ],
}
RECORD = to_record({"data": DATA})
FACTS = find_domain([RECORD], "name").facts(RECORD)
CONTEXT = derived_context({"range": "gust.max - gust.min", "half range": "range / 2"})


def result(text, seen_from="a", nth=0):
    number = [at for at, fact in enumerate(FACTS.facts) if fact.type == seen_from][nth]
    return parse_expression(text).evaluate(Scope(FACTS, number, CONTEXT))


NUMBERS = {
    "a + b * 2 - 1": "1.0",
    "-(a - 10) / 4": "0.75",
    "0.1 + 0.2": "0.3",
    "1_000 + 1e3": "2000",
    "abs(b)": "2.5",
    "round(b)": "-3",
    "round(a / 3, 2)": "2.33",
    "round(1250, -2)": "1300",
    "floor(a / 4)": "1",
    "floor(1290, -2)": "1200",
    "ceiling(a / 3, 1)": "2.4",
    "round(-0.2)": "0",
    "zero * b": "0.0",
    "nearest(48, 5)": "50",
    "min(a, b, 0)": "-2.5",
    "max(scores)": "9",
    "sum(scores)": "15",
    "sum(players.points)": "50",
    "count(players)": "4",
    "count(players.points)": "3",
    "count(gone)": "0",
    "year(built) + month(built) + day(built)": "2030",
    "weight * 2": "24",
    "`wind speed` + WindSpeed": "40",
    "value - `value`": "4",
    "`half range`": "12.5",
    "huge": str(HUGE),
    f"-{HUGE}": f"-{HUGE}",
}


@pytest.mark.parametrize(("text", "expected"), NUMBERS.items())
def test_numbers(text, expected):
    assert format(result(text), "f") == expected


@pytest.mark.parametrize(("seconds", "said"), [(5, "0:05"), (754.5, "12:34.5"), (3601, "1:00:01")])
def test_a_clock(seconds, said):
    assert result(f"clock({seconds})") == said


TRUE = (
    "a == 7.0; a == '7'; a != 8; b < 0 <= zero < a; a >= 7; a > 6; a in [1, 7]; b in (-2.5,); a not in [1];"
    "sky == 'partly cloudy'; sky != 7; subject == 'ZED'; open; open == true; open == 'yes'; open != False;"
    "built < '2020-01-01'; built == '8 March 2019'; 'x' in tags; tags in ['x', 'y', 'z']; tags not in ['z'];"
    "unit(weight) == 'KG'; unit(a) == ''; is_number(a); is_measure(weight); is_date(built); is_text(tags);"
    "is_boolean(open); has(range); not has(gone); gone > 1 or a > 1; not (a > 9 and b < 0); kind(a) == '';"
    f"huge > {HUGE - 1}"
)
FALSE = (
    "a == 'seven'; a < 7; 1 < a < 5; not open; open == 1; tags in ['x']; tags not in ['x']; has(a / zero);"
    "is_number(weight); is_text(gone); gone > 1 and a > 9"
)
UNKNOWN = (
    "gone; gone == 1; gone != 1; not gone > 1; gone not in [1]; gone + 1; gone > 1 or a > 9; a > 1 and gone;"
    "sky > 1; sky + 1; open + 1; -sky; scores + 1; scores > 1; not a; a and open; a / zero; zero / zero;"
    "nearest(a, 0); clock(b); max(tags); sum(gone); year(a); unit(gone); round(a, 1e99); clock(1e99);"
    "huge + 1; abs(huge); 1e99 * 1e99"
)


@pytest.mark.parametrize(("texts", "expected"), [(TRUE, True), (FALSE, False), (UNKNOWN, None)], ids="TFN")
def test_conditions_hold_or_fail_or_the_record_cannot_tell(texts, expected):
    assert [text for text in texts.split(";") if result(text) is not expected] == []


def test_names_are_looked_up_from_the_fact_outwards():
    assert result("max - min", "gust.max") == 25
    assert [result("points + a", "players", nth) for nth in range(4)] == [17, 37, 17, None]
    assert result("name", "players.points", 1) == result("subject", "players.points", 1) == "bo"
    assert result("points / sum(points)", "players", 1) == Decimal("0.6")


@pytest.mark.parametrize(
    ("one", "other", "minutes"),
    [
        ("10:05", "9:50", 15),
        ("2:30 pm", "02:30", 720),
        ("36:15", "23:00:00", 795),
        ("2024-03-01 00:10", "2024-02-29T23:55:00", 15),
        ("2024-03-01T10:00+01:00", "2024-03-01T09:00Z", 0),
        ("2024-13-01 00:10", "9:50", None),
        ("9:75", "9:50", None),
    ],
)
def test_times_are_subtracted_as_minutes(one, other, minutes):
    record = to_record({"data": {"a": one, "b": other}})
    scope = Scope(find_domain([record]).facts(record), 0)
    assert parse_expression("round(minutes(a) - minutes(b))").evaluate(scope) == minutes


def test_items_that_tie_share_a_rank():
    assert [result("rank(by=points)", "players", nth) for nth in range(4)] == [2, 1, 2, None]
    assert [result("top(1, by=-points)", "players.points", nth) for nth in range(3)] == [True, False, True]
    assert [result("rank(by=-points)", "players", nth) for nth in range(4)] == [1, 3, 1, None]
    assert [result("tied(by=points)", "players", nth) for nth in range(4)] == [True, False, True, None]
    assert [result("rank(by=value)", "scores", nth) for nth in range(3)] == [2, 1, 3]


def test_arithmetic_equals_that_of_fractions():
    random, operators = Random(0), {"+": operator.add, "-": operator.sub, "*": operator.mul}

    def tree(depth):
        if not depth:
            return random.choice([("a", 7), ("b", Fraction(-5, 2)), ("-0.1", Fraction(-1, 10)), ("3", 3)])
        sign, (left, one), (right, other) = (
            random.choice("+-*"),
            tree(depth - 1),
            tree(random.randrange(depth)),
        )
        return f"({left} {sign} {right})", operators[sign](one, other)

    for text, expected in (tree(4) for _ in range(200)):
        assert Fraction(result(text)) == expected


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "begin with a field's name"),
        (">100", "begin with a field's name"),
        ("a = 1", "compare with =="),
        ("wind speed > 3", "`backticks`"),
        ("गति > 3", "`backticks`"),
        ("`a`1 > 3", "cannot be read"),
        ("a > 'open", "cannot be read"),
        ("a\0", "cannot be read"),
        ("a % 2", "'a % 2' is not allowed"),
        ("a is true", "'a is true' is not allowed"),
        ("_9(a) ** 2", "is not allowed"),
        ("1 if a else 2", "is not allowed"),
        ("sky in [sunny]", "'sunny' is no number or text; put text in quotes"),
        ("a in [[1]]", "is no number or text"),
        ("a < 1e999", "is no number or text"),
        ("a < 2j", "is no number or text"),
        ("rond(a)", "there is no function 'rond'; did you mean 'round'"),
        ("zzz(a)", "there are abs, ceiling"),
        ("abs(a, b)", "abs() cannot take 2 numbers"),
        ("max()", "max() cannot take 0 numbers"),
        ("round(a, digits=2)", "round() takes no digits= here"),
        ("has(a, b)", "write has(FIELD)"),
        ("count(a + 1)", "count() takes the name of one field"),
        ("top(by=a)", "write rank(by=FIELD), tied(by=FIELD) or top(N, by=FIELD)"),
        ("rank(a)", "write rank(by=FIELD), tied(by=FIELD) or top(N, by=FIELD)"),
        ("abs(" * 60 + "a" + ")" * 60, "nested too deeply"),
        ("(" * 5000 + "a" + ")" * 5000, "cannot be read"),
        ("-" * 50_000 + "a", "cannot be read"),
        ("a < " + "9" * 5000, "cannot be read"),
        ("a or " * 30_000 + "a", "cannot be read"),
    ],
    ids=lambda text: text[:20].encode("unicode_escape").decode(),
)
def test_a_mistake_is_named(text, cause):
    with pytest.raises(PlansmithError, match="^in the expression") as error:
        parse_expression(text)
    assert cause in str(error.value)


@pytest.mark.parametrize(
    "text",
    ["open({}, 'w')", "__import__('pathlib').Path({}).touch()", "[open({}, 'w') for a in tags]"]
    + ["(lambda: open({}, 'w'))()", "abs(eval({}))", "(a := {})", "a.__class__({})", "tags[{}]", "f{}"],
)
def test_nothing_is_run_as_code(text, tmp_path):
    with pytest.raises(PlansmithError):
        result(text.format(repr(str(tmp_path / "made"))))
    assert not list(tmp_path.iterdir())


@pytest.mark.filterwarnings("ignore:invalid decimal literal")
def test_any_jumble_of_tokens_is_read_or_refused_and_never_fails_on_a_record():
    random, read = Random(1), 0
    names = "a b huge sky tags players points players.points gust value subject gone range _1 é·"
    others = (
        "( ) ( ) [ ] , + - * / < == in not and or by= 0 1e99 'x' ` true max( count( round( top( has( sum("
    )
    for _ in range(6000):
        parts = random.choices([*names.split(), *others.split()], k=random.randint(1, 5))
        text = random.choice([" ", " ", ""]).join(parts)
        try:
            expression = parse_expression(text + ")" * (text.count("(") - text.count(")")))
        except PlansmithError:
            continue
        read += 1
        again = parse_expression(renamed(expression.text, {}))
        for number in range(len(FACTS.facts)):
            scope = Scope(FACTS, number, CONTEXT)
            assert expression.evaluate(scope) == again.evaluate(scope)
    assert read > 500


@given(st.text(min_size=1) | st.sampled_from(["value", "in", "true", "None", "_0", "a`b", "a.1", "गति"]))
def test_any_name_can_be_quoted(name):
    assert parse_expression(f"{quote(name)} > 1").names == (name,)
    assert parse_expression(renamed("x > 1 and 'x' in y", {"x": name})).names[0] == name


@pytest.mark.parametrize("key", [True, 'a "b" \\ `c`\n_0', *map(Decimal, ["-0.50", "1E+3", "1E-9", HUGE])])
def test_a_literal_reads_back(key):
    assert result(literal(key)) == key


def test_a_condition_comes_apart_and_together_with_its_meaning():
    tests = conjuncts("(a > 1 or(b > 0)) and `wind speed` < 5 and sky != 'é and ü'")
    assert tests == ["a > 1 or(b > 0)", "`wind speed` < 5", "sky != 'é and ü'"]
    assert result(conjunction(tests)) is False

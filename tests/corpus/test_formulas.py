"""The formulas behind written numbers, on simulated corpora."""

from datetime import date
from random import Random

import numpy as np
import pytest

from plansmith.corpus.expressions.evaluation import parse_expression
from plansmith.corpus.expressions.scope import Scope
from plansmith.corpus.facts.computed import Formula
from plansmith.corpus.facts.domain import find_domain
from plansmith.corpus.readers.reading import read_corpus
from plansmith.corpus.tagger.formulas.recipes import RECIPES
from plansmith.corpus.tagger.pipeline import tag_corpus


def records(*rows):
    return read_corpus([{"data": data, "texts": [text]} for data, text in rows])


def found(example, count=40, language="en"):
    random = Random(0)
    corpus = tag_corpus(records(*[example(random) for _ in range(count)]), language=language)
    return [formula.text for formula in corpus.domain.formulas]


def computed(data, *formulas):
    own = records((data, "Text."))
    facts = find_domain([*own, *records(({"parts": [{"name": "a"}, {"name": "b"}]}, "Text."))])
    facts = facts.computing(formulas).facts(own[0])
    return [facts.value(number).raw for number in facts.structure.behind]


@pytest.mark.parametrize("recipe", RECIPES, ids=lambda recipe: recipe.text)
def test_a_recipe_computes_on_arrays_what_its_expression_does(recipe):
    own = records(({"a": 738_123, "b": 727_001}, "Text."))
    scope = Scope(find_domain(own).facts(own[0]), 0)
    exact = parse_expression(recipe.text.format(a="a", b="b")).evaluate(scope)
    assert recipe.compute(*np.array([[738_123.0], [727_001.0]])[: recipe.size]) == pytest.approx(
        [float(exact)]
    )


@pytest.mark.parametrize("language", ["en", "other"])
@pytest.mark.parametrize(
    ("write", "expected"),
    [
        (lambda a, b: a - b, "a - b"),
        (lambda a, b: a + b, "a + b"),
        (lambda a, b: f"{a * b / 1000:.1f}", "a * b"),
        (lambda a, b: f"{abs(a - b) / b:.0%}", "(a - b) / b * 100"),
        (lambda a, b: f"{b / (a + b):.1%}", "b / (b + a) * 100"),
        (lambda a, b: f"{a / b:.2f}", "a / b"),
        (lambda a, b: a // 60, "a / 60"),
        (lambda a, b: round(b * 1.8 + 32), "b * 1.8 + 32"),
    ],
)
def test_the_formula_of_a_number_that_no_field_holds_is_found(write, expected, language):
    def example(random):
        a, b = random.randint(300, 3000), random.randint(100, 500)
        return {"a": a, "b": b, "c": random.randint(1, 900)}, f"Zib zab {write(a, b)} lod."

    assert found(example, language=language) == [expected]


@pytest.mark.parametrize(
    ("write", "expected"),
    [
        (len, "count(parts)"),
        (lambda parts: sum(one["size"] for one in parts), "sum(parts.size)"),
        (lambda parts: max(one["size"] for one in parts), "max(parts.size)"),
        (lambda parts: f"{np.mean([one['size'] for one in parts]):.1f}", "sum(parts.size) / count(parts)"),
        (lambda parts: sum(one["worn"] for one in parts), "count(parts, where=parts.worn == true)"),
    ],
)
def test_a_figure_of_a_whole_list_is_found(write, expected):
    def example(random):
        parts = [
            {"name": f"p{at}x", "size": random.randint(20, 99), "worn": random.random() < 0.5}
            for at in range(random.randint(2, 9))
        ]
        return {"parts": parts}, f"Zib zab {write(parts)} lod."

    assert found(example) == [expected]


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize(("count", "greatest"), [(6, 3), (12, 9), (60, 3), (60, 400)])
def test_numbers_that_come_from_elsewhere_get_no_formula(seed, count, greatest):
    noise = Random(seed)

    def example(random):
        data = {name: random.randint(1, greatest) for name in "abcdefgh"}
        return data, f"Zib zab {noise.randint(1, greatest)} lod."

    assert found(example, count) == []


def test_few_values_are_no_evidence_for_a_rounding_that_happens_to_fit_them():
    def example(random, months):
        days = random.choice([30, 60, 90])
        return {"days": days, "code": random.randint(1000, 9999)}, f"Zib zab {months(days)} lod."

    assert found(lambda random: example(random, lambda days: days // 30)) == ["days / 30"]
    assert found(lambda random: example(random, {30: 4, 60: 8, 90: 12}.get)) == []


def test_a_factor_that_is_no_unit_s_is_not_fitted():
    def example(random):
        price = random.randint(100, 900)
        return {"price": price}, f"Zib zab {round(price * 1.17)} lod."

    assert found(example) == []


@pytest.mark.parametrize(
    ("on", "age"), [(date(2024, 2, 28), 23), (date(2024, 2, 29), 24), (date(2025, 3, 1), 25)]
)
def test_years_are_counted_by_anniversaries(on, age):
    formula = Formula("age", "years(days(born), days(on))")
    assert computed({"born": "2000-02-29", "on": str(on)}, formula) == [age]


def test_an_empty_list_is_counted():
    formulas = Formula("c", "count(parts)"), Formula("d", "count(parts, where=parts.size > 1)")
    assert computed({"a": 1, "parts": []}, *formulas) == [0, 0]


def test_a_result_is_short_and_rounds_as_the_exact_one_would():
    assert computed({"a": 2, "b": 3}, Formula("c", "a / b")) == [0.66667]
    assert computed({"a": 17_500_001, "b": 1_000_000}, Formula("c", "a / b")) == [17.500001]
    assert computed({"a": 17_499_999, "b": 1_000_000}, Formula("c", "a / b")) == [17.499999]


@pytest.mark.parametrize(
    ("data", "formula"),
    [
        ({"a": 1}, Formula("c", "a - b")),
        ({"a": 1, "b": 0}, Formula("c", "a / b")),
        ({"a": "5 mi"}, Formula("c", "a / 1.609344", units=(("a", "km"),))),
        ({"a": 1}, Formula("c", "count(parts)")),
        ({"parts": [{"name": "x", "size": 2}, {"size": 3}]}, Formula("c", "count(parts)")),
        ({"parts": [{"name": "x", "size": 2}, {"size": 3}]}, Formula("c", "sum(parts.size)")),
        ({"parts": [{"name": "x", "size": 2}, {"name": "y"}]}, Formula("c", "sum(parts.size)")),
        (
            {"parts": [{"name": "x", "size": 2}, {"name": "y"}]},
            Formula("c", "count(parts, where=parts.size > 1)"),
        ),
    ],
)
def test_nothing_is_computed_where_the_record_cannot_tell(data, formula):
    assert computed(data, formula) == []


def test_a_rise_and_a_fall_share_one_formula():
    def example(random):
        a, b = random.sample(range(100, 900), 2)
        return {"a": a, "b": b}, f"Zib {'up' if a > b else 'down'} {abs(a - b)} {'fum' if a > b else 'lod'}."

    assert len(found(example)) == 1

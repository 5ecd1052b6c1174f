"""Each fault in a text takes one edit of plan.yaml, and each mistake in that edit is named by its line."""

import pytest

import plansmith
from tests.app.forecasts import EDITS, ELY, edited

NIGHT = {"period": "night"}


@pytest.fixture
def write(forecasts_run, tmp_path):
    """The text for Ely, with some fields changed, once some lines have been added to the learned plan."""

    def text(*edits, **fields):
        (tmp_path / "plan.yaml").write_text(edited((forecasts_run / "plan.yaml").read_text(), *edits))
        return plansmith.load(forecasts_run, tmp_path / "plan.yaml").generate(ELY | fields).text

    return text


@pytest.mark.parametrize(
    ("edit", "fields", "old", "new"),
    [
        ("maximum", {}, "Temperatures range from 40 to 55 degrees.", "The high is 55."),
        ("code", {}, "is NW", "is northwest"),
        ("day and night", {}, "Temperatures range from 40 to 55 degrees.", "The high is 55."),
        ("day and night", NIGHT, "Temperatures range from 40 to 55 degrees.", "The low is 40."),
        ("one sentence", {}, "direction is NW. The wind speed is 9 mph", "is NW at 9 mph"),
        ("rounding", {}, "48%", "50%"),
        ("threshold", {}, " Gusts reach 18 mph.", ""),
        ("threshold", {"gust": 21}, "Gusts reach 21 mph.", "Gusts reach 21 mph."),
        ("ban", {}, "reach", "go up to"),
        ("closing", {}, "48%.", "48%. Stay safe."),
    ],
)
def test_one_edit_changes_one_thing(write, edit, fields, old, new):
    before = write(**fields)
    assert old in before
    assert write(EDITS[edit], **fields) == before.replace(old, new)


WIND = 'patterns: wind: "The wind is {direction}[ at {speed} mph][, gusting to {gust}]."'
WINDY = 'patterns: gust: [{text: "It is windy.", when: gust > 20}, "It is calm."]'
SWING = "derive: swing: temperature.max - temperature.min"
WARNING = 'patterns: warning: {text: "Hold on to your hat.", when: gust > 25}'


@pytest.mark.parametrize(
    ("edits", "fields", "expected"),
    [
        ([WIND], {}, "degrees. The wind is NW at 9 mph, gusting to 18. The"),
        ([WIND], {"speed": None}, "The wind is NW, gusting to 18."),
        ([WIND, EDITS["code"], "say: gust: value > 20"], {}, "The wind is northwest at 9 mph. The"),
        ([WIND, EDITS["threshold"]], {"gust": 25}, "at 9 mph, gusting to 25. The"),
        ([EDITS["one sentence"]], {"speed": None}, "The wind direction is NW."),
        ([WINDY], {}, "mph. It is calm. The"),
        ([WINDY], {"gust": 21}, "mph. It is windy. The"),
        ([WARNING], {"gust": 26}, "48%. Hold on to your hat."),
        (['patterns: rain: "Rain: {value:.2f}, or {value / 100:.0%}."'], {}, "Rain: 48.00, or 48%."),
        (['patterns: speed: "It blows at {value:word} [[{value}]]."'], {}, "at nine [9]."),
        (['patterns: date: "Issued {value:%-d %B %Y}."'], {"date": "2024-03-04"}, "Issued 4 March 2024."),
        (['patterns: n: "It is {value:,.0f}, {value:+.1f}."'], {"n": 1234.5}, "is 1,235, +1234.5."),
        (['patterns: n: "{value:03} {value:ordinal} {value:ordinal word}"'], {"n": 3}, "003 3rd third."),
        (['patterns: n: "On {value:%b %o}, {value:%d/%m}."'], {"n": "2024-03-04"}, "On Mar 4th, 04/03."),
        (['patterns: dry: "It is {value:dry|wet}."'], {"dry": False}, "is wet."),
        (['patterns: sky: "{subject} has a {value} sky."'], {"sky": "overcast"}, "Ely has an overcast sky."),
        ([SWING, 'patterns: swing: "It warms by {value}."'], {}, "It warms by 15."),
        ([SWING, 'patterns: temperature: "It warms by {swing} to {max}."'], {}, "It warms by 15 to 55."),
        (["say: temperature.min: false", "say: temperature.max: false"], {}, "clear. The wind"),
    ],
)
def test_patterns(write, edits, fields, expected):
    assert expected in write(*edits, **fields)


def test_totals_and_unsaid_fields_get_a_place_of_their_own(forecasts_run, tmp_path):
    (tmp_path / "plan.yaml").write_text("""
plan: [[span], [sky], [temperature], [hours, hours.rain]]
unsaid: [period, direction, speed, gust, rain]
derive:
  total: sum(hours.rain)
  span: temperature.max - temperature.min
patterns:
  span: "The span is {value} degrees."
  hours.rain: "There is {value} mm."
  total: "That makes {total} mm."
  wind: "The wind is {direction}."
""")
    hours = [{"name": "noon", "rain": 2}, {"name": "dusk", "rain": 3}]
    text = plansmith.load(forecasts_run, tmp_path / "plan.yaml").generate(ELY | {"hours": hours}).text
    assert text.startswith("The span is 15 degrees. Ely will be clear. Temperatures range from 40 to 55")
    assert text.endswith("There is 3 mm. That makes 5 mm. The wind is NW.") and text.count("makes") == 1


def test_a_pattern_whose_condition_fails_adds_nothing(write):
    assert write(WARNING) == write()


def test_patterns_join_and_fixed_text_opens_and_closes_every_tree(forecasts_run, tmp_path):
    (tmp_path / "plan.yaml").write_text("""
plan: [[hello], [sky, gust], [(other types)], [temperature]]
unsaid: [period, direction, speed, rain]
cases:
  - when: {only listed types: true}
    plan: [[gust], [sky]]
patterns:
  hello: Good morning.
  gust: "{subject} gets gusts of {value} mph."
  bye: Goodbye.
""")
    model = plansmith.load(forecasts_run, tmp_path / "plan.yaml")
    assert model.generate(ELY).text == (
        "Good morning. Ely will be clear and gets gusts of 18 mph. "
        "Temperatures range from 40 to 55 degrees. Goodbye."
    )
    assert model.generate(ELY | {"temperature": None}).text == (
        "Good morning. Ely gets gusts of 18 mph. Ely will be clear. Goodbye."
    )
    (tmp_path / "again.yaml").write_text(model.plan_yaml)
    assert plansmith.load(forecasts_run, tmp_path / "again.yaml").generate(ELY) == model.generate(ELY)


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        ('patterns: sky: "It is {value:.2f}."', "is for a number"),
        ('patterns: gust: "It is {value:%B}."', "is for a date"),
        ('patterns: gust: "It is {value:.2z}."', "'.2z' is no format"),
        ('patterns: gust: "It is {valeu}."', "did you mean 'value'"),
        ('patterns: gusts: "It is windy."', "did you mean 'gust'"),
        ('patterns: gust: "It is windy."', "leaves out {value}"),
        ('patterns: gust: "Gusts [of {value} mph."', "lacks a bracket"),
        ('patterns: gust: "Gusts of {value mph."', "lacks a brace"),
        ('patterns: temperature: "It is {value}."', "is an object"),
        ('patterns: gust: {text: "Windy.", when: ">100"}', "begin with a field's name"),
        ('patterns: gust: {text: "Windy.", when: gust + 3}', "is no condition"),
        ('patterns: gust: {text: "Windy.", when: period == day}', "put it in quotes"),
        ('say: gust: ">100"', "begin with a field's name"),
        ("say: gust: 20", "is no condition"),
        ("say: gust: gust", "is no condition"),
        ("say: gust: gust = 20", "compare with =="),
        ("derive: a: __import__('os')", "there is no function"),
        ("derive: a: a + 1", "computed from itself"),
        ("words: directoin: {NW: northwest}", "did you mean 'direction'"),
        ('cases: - {when: {values: {gust: ">100"}}, plan: [rain]}', "tests for equality"),
    ],
)
def test_a_mistake_is_named_by_its_line(write, tmp_path, edit, cause):
    with pytest.raises(plansmith.PlansmithError) as error:
        write(edit)
    lines = (tmp_path / "plan.yaml").read_text().splitlines()
    assert f"plan.yaml:{lines.index('  ' + edit.partition(': ')[2]) + 1}: " in str(error.value)
    assert cause in str(error.value)

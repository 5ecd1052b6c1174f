"""Fields whose values texts never spell, in corpora whose writers are inexact."""

from random import Random

import pytest

from plansmith.corpus.annotations import Kind
from tests.corpus.tagging_cases import Tagged, fields, made_up

SKIES = {"k0": "Clear", "k1": "Mostly clear", "k2": "Mostly grey", "k3": "Grey"}


def corpus(make, count=120):
    random = Random(0)
    return [make(random) for _ in range(count)]


def forecast(random, sky=None, written=None):
    sky = sky or random.choice(list(SKIES))
    written = written or SKIES[sky if random.random() < 0.9 else random.choice(list(SKIES))]
    night, low, high = random.random() < 0.5, random.randint(0, 30), random.randint(40, 70)
    text = f"{written}, with a {f'low around {low}' if night else f'high near {high}'}."
    rain = random.choice([[], [{"mode": "c1", "span": "t1"}, {"mode": "c1", "span": "t2"}]])
    text += " Some showers." * bool(rain)
    return fields(text, sky=sky, period="p1" if night else "p2", a=low, b=high, rain=rain)


@pytest.mark.parametrize("language", ["en", "other"])
@pytest.mark.parametrize(("written", "foreign"), [("Mostly grey", []), ("Clear", ["Clear"])])
def test_a_whole_phrase_says_a_code_and_is_foreign_where_unusual_for_it(written, foreign, language):
    tagged = Tagged(forecast(Random(1), "k2", written), *corpus(forecast), language=language)
    assert tagged.said()[0][0] == ("sky", written)
    assert tagged.foreign() == foreign


def test_the_words_of_a_numbers_wording_say_no_code_and_an_unnamed_item_is_said():
    tagged = Tagged(*corpus(forecast)).corpus
    for facts, (sentences,) in tagged.with_facts():
        said = {facts.facts[one.fact].type for sentence in sentences for one in sentence.said}
        assert "period" not in said
        assert ("rain" in said) == (len(sentences) == 2)


def test_units_signs_and_verbs_beside_a_number_say_their_fields():
    def move(random):
        way, money, n = random.choice(["u", "d"]), random.choice(["USD", "EUR"]), random.randint(2, 99)
        verb = random.choice({"u": ["gained", "added", "rose"], "d": ["lost", "shed", "fell"]}[way])
        text = f"It {verb} {'$' if money == 'USD' else '€'}{n} today."
        return fields(text, way=way, money=money, n=n)

    tagged = Tagged(*corpus(move, 40))
    for facts, ((sentence,),) in tagged.corpus.with_facts():
        assert [facts.facts[one.fact].type for one in sentence.said] == ["way", "money", "n"]
        assert not sentence.foreign


def test_a_coded_member_is_said_of_the_item_last_named():
    doses = {"BID": "twice daily", "QW": "weekly", "PRN": "when needed"}

    def chart(random):
        drugs = [{"name": made_up(random), "rate": random.choice(list(doses))} for _ in range(3)]
        return fields(
            "Takes " + ", ".join(f"{d['name']} {doses[d['rate']]}" for d in drugs) + ".", drugs=drugs
        )

    records = corpus(chart, 20)
    tagged = Tagged(*records)
    rates = [dict(message.slots)["rate"] for message in records[0].messages]
    assert tagged.mentions(Kind.PARAPHRASE) == [(doses[rate], rate) for rate in rates]


@pytest.mark.parametrize("spelt", [False, True])
def test_a_remark_that_some_texts_of_a_value_have_is_no_paraphrase(spelt):
    def product(random):
        aisle = random.choice(["north", "south", "west"])
        text = "It is stocked." if not spelt or random.random() < 0.5 else f"It is in the {aisle} aisle."
        return fields(
            text + " It contains walnuts." * (aisle == "north" and random.random() < 0.4), aisle=aisle
        )

    for _, (sentences,) in Tagged(*corpus(product)).corpus.records:
        for s in sentences:
            assert all(m.kind != Kind.PARAPHRASE or (m.start, m.end) in s.foreign for m in s.mentions)


@pytest.mark.parametrize(("value", "foreign"), [("coastal diver", ["puffin"]), ("pf", [])])
def test_where_writers_spell_a_fields_values_only_a_code_has_other_words(value, foreign):
    birds = [(value, "puffin"), *[(word, word) for word in ("finch", "gull", "wader")]] * 10
    tagged = Tagged(*[fields(f"It is a {written}.", kind=kind) for kind, written in birds])
    assert (tagged.said(), tagged.foreign()) == ([[("kind", "puffin")]], foreign)

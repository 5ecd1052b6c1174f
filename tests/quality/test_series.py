"""Reports with two parties and a list of items each, on a simulated corpus of two crews of fruit pickers."""

import re
from itertools import pairwise
from random import Random

import pytest
import yaml

import plansmith

FIRST = ["Ana", "Bo", "Cleo", "Dev", "Eli", "Fay", "Gus", "Hana", "Ivo", "Jun"]
LAST = [
    a + b for a in ("Bar", "Cor", "Fen", "Kel", "Nor", "Ros") for b in ("by", "ham", "ton", "wick", "ley")
]
CREWS = ["Larks", "Owls", "Finches", "Herons", "Swifts", "Wrens"]
WORDS = {
    "en": {
        "result": "The {0[crew]} beat the {1[crew]} {0[bins]}-{1[bins]}.",
        "crew": "The {crew} graded {grade} percent in the top class.",
        "first": ["led the {crew} with"],
        "others": ["added", "finished with", "managed", "turned in"],
        "terms": {"crates": "{} crates", "trays": "{} trays", "sacks": "{} sacks", "punnets": "{} punnets"},
        "hours": " in {} hours",
        "new": " as a novice",
        "and": "and",
    },
    "fr": {
        "result": "Les {0[crew]} ont battu les {1[crew]} {0[bins]} à {1[bins]}.",
        "crew": "Les {crew} ont classé {grade} % de fruits en première catégorie.",
        "first": ["a mené les {crew} avec"],
        "others": ["a ajouté", "a cueilli", "a livré"],
        "terms": {
            "crates": "{} caisses",
            "trays": "{} plateaux",
            "sacks": "{} sacs",
            "punnets": "{} barquettes",
        },
        "hours": " en {} heures",
        "new": " en tant que novice",
        "and": "et",
    },
    "de": {
        "result": "Die {0[crew]} schlugen die {1[crew]} mit {0[bins]}:{1[bins]}.",
        "crew": "Die {crew} erreichten {grade} Prozent in der ersten Klasse.",
        "first": ["führte die {crew} mit"],
        "others": ["pflückte", "kam auf", "schaffte", "lieferte"],
        "terms": {"crates": "{} Kisten", "trays": "{} Steigen", "sacks": "{} Säcke", "punnets": "{} Schalen"},
        "hours": " in {} Stunden",
        "new": " als Neuling",
        "and": "und",
    },
}


def picker(name, crates, trays=0, sacks=0, punnets=0, hours=7, new=False):
    return {
        "name": name,
        "crates": crates,
        "trays": trays,
        "sacks": sacks,
        "punnets": punnets,
        "hours": hours,
        "new": new,
    }


def sentence(random, words, crew, one, first):
    terms = [words["terms"][key].format(one[key]) for key in words["terms"] if one[key] > 1]
    series = f"{', '.join(terms[:-1])} {words['and']} {terms[-1]}" if len(terms) > 1 else terms[0]
    opening = random.choice(words["first" if first and random.random() < 0.4 else "others"]).format(**crew)
    tails = words["hours"].format(one["hours"]) * (random.random() < 0.2) + words["new"] * one["new"]
    return f"{one['name']} {opening} {series}{tails}."


def harvests(words, by_result=True, say=sentence):
    random, rows = Random(0), []
    for _ in range(40):
        names, bins, data = iter(random.sample(LAST, 12)), random.sample(range(200, 400), 2), {}
        for side, crew, total in zip(("east", "west"), random.sample(CREWS, 2), bins, strict=True):
            pickers = [
                picker(
                    f"{random.choice(FIRST)} {next(names)}",
                    crates,
                    *[random.choice([0, 0, *range(2, 20)]) for _ in range(3)],
                    random.randint(21, 39),
                    random.random() < 0.25,
                )
                for crates in random.sample(range(40, 99), random.randint(5, 6))
            ]
            data[side] = {
                "crew": crew,
                "bins": total,
                "grade": random.randint(100, 199) / 2,
                "pickers": pickers,
            }
        crews = sorted(data.values(), key=lambda crew: -crew["bins"] * by_result)
        text = [words["result"].format(*crews)]
        for crew in crews:
            ranked = sorted(crew["pickers"], key=lambda one: -one["crates"])
            text += [words["crew"].format(**crew)] * (random.random() < 0.25)
            own = crew | {"won": crew["bins"] == max(bins)}
            text += [say(random, words, own, one, one is ranked[0]) for one in ranked[:4]]
        rows.append({"data": data, "texts": [" ".join(text)]})
    return rows


def day(east=250, west=310):
    owls = [
        picker("Ana Moss", 70, 5, 0, 3),
        picker("Bo Reed", 91, 12, 4, 6, 30),
        picker("Cleo Ash", 62, new=True),
        picker("Dev Oak", 55, 8, 9, new=True),
    ]
    larks = [picker("Eli Fern", 80, 7, hours=25), picker("Fay Elm", 66, 0, 3), picker("Gus Yew", 58, 4)]
    return {
        "east": {"crew": "Larks", "bins": east, "grade": 61.5, "pickers": larks},
        "west": {"crew": "Owls", "bins": west, "grade": 72.5, "pickers": owls},
    }


def learn(rows, folder):
    return plansmith.learn(rows, folder / "run", generations=0, workers=1)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("pickers")


@pytest.fixture(scope="module")
def model(folder):
    return learn(harvests(WORDS["en"]), folder)


def test_any_opening_goes_on_with_the_terms_and_tails_of_a_series(model):
    text = model.generate(day()).text
    assert "Bo Reed led the Owls with 91 crates, 12 trays, 4 sacks and 6 punnets in 30 hours." in text
    assert "Eli Fern led the Larks with 80 crates and 7 trays in 25 hours." in text
    assert re.search(r"Dev Oak [a-z ]+ 55 crates, 8 trays and 9 sacks as a novice\.", text)
    assert re.search(r"Cleo Ash [a-z ]+ 62 crates as a novice\.", text)
    assert " 0 " not in text


def test_items_come_by_rank_and_take_turns_with_the_verbs(model):
    found = re.findall(r"[A-Z]\w+ ([A-Z]\w+) ([a-z]+)[\w ]* \d+ crates", model.generate(day()).text)
    assert [name for name, _ in found] == ["Reed", "Moss", "Ash", "Oak", "Fern", "Elm", "Yew"]
    verbs = [verb for _, verb in found]
    assert all(one != other for one, other in pairwise(verbs))
    assert len(set(verbs)) == 5


def test_of_two_at_the_top_only_one_leads(model):
    data = day()
    data["west"]["pickers"][0]["crates"] = 91
    assert model.generate(data).text.count("led the Owls") == 1


def test_both_parties_items_share_their_wordings_and_rules_also_in_a_tie(model, folder):
    for name in ("phrasebook.yaml", "plan.yaml"):
        assert not re.search(r"(higher|lower|east|west)\.pickers\.", (folder / "run" / name).read_text())
    text = model.generate(day(300, 300)).text
    assert "Bo Reed led the Owls with 91 crates, 12 trays" in text
    assert "Owls graded 72.5 percent" in text
    assert "beat" not in text


def test_a_figure_that_writers_give_for_either_party_is_said_for_both(model):
    text = model.generate(day()).text
    assert re.search(r"Owls graded 72\.5 percent", text)
    assert re.search(r"Larks graded 61\.5 percent", text)


def test_words_that_go_with_one_role_keep_it_as_their_condition(tmp_path):
    def say(random, words, crew, one, first):
        verb = "celebrated with" if crew["won"] else "consoled the crew with"
        return sentence(random, words | {"first": ["added"], "others": ["added", verb]}, crew, one, first)

    text = learn(harvests(WORDS["en"], say=say), tmp_path).generate(day()).text
    winners, losers = text.split("Eli Fern")
    assert "celebrated with" in winners
    assert "consoled the crew with" in losers
    assert "consoled" not in winners
    assert "celebrated" not in losers


def test_a_series_in_german_by_writers_who_keep_the_sides_in_order(tmp_path):
    words = WORDS["de"] | {"result": "Die {0[crew]} und die {1[crew]} trennten sich {0[bins]}:{1[bins]}."}
    text = learn(harvests(words, by_result=False), tmp_path).generate(day()).text
    assert "Bo Reed führte die Owls mit 91 Kisten, 12 Steigen, 4 Säcke und 6 Schalen in 30 Stunden." in text
    assert re.search(r"Cleo Ash [\w ]+ 62 Kisten als Neuling\.", text)
    assert text.index("Eli Fern") < text.index("Bo Reed")
    assert text.startswith("Die Larks und die Owls trennten sich 250:310.")


@pytest.mark.parametrize("language", ["fr", "other"])
def test_an_auxiliary_and_its_participle_are_one_verb(tmp_path, language):
    rows = harvests(WORDS["fr"])
    text = (
        plansmith.learn(rows, tmp_path / "run", language=language, generations=0, workers=1)
        .generate(day())
        .text
    )
    assert re.search(r"Dev Oak a \w+ 55 caisses, 8 plateaux et 9 sacs", text)
    assert (
        "Bo Reed a mené les Owls avec 91 caisses, 12 plateaux, 4 sacs et 6 barquettes en 30 heures." in text
    )


def test_a_single_list_whose_first_item_has_the_least(tmp_path):
    def golfer(name, strokes, birdies, bogeys):
        return {"name": name, "strokes": strokes, "birdies": birdies, "bogeys": bogeys}

    random, rows = Random(0), []
    for _ in range(40):
        field = [
            golfer(f"{random.choice(FIRST)} {name}", strokes, random.randint(2, 9), random.randint(2, 9))
            for name, strokes in zip(random.sample(LAST, 5), random.sample(range(62, 80), 5), strict=True)
        ]
        text = [
            "{name} {} {strokes} strokes, {birdies} birdies and {bogeys} bogeys.".format(
                random.choice(["carded", "posted", "signed for", *["set the pace with"] * 2 * (not place)]),
                **one,
            )
            for place, one in enumerate(sorted(field, key=lambda one: one["strokes"]))
        ]
        rows.append({"data": {"golfers": field}, "texts": [" ".join(text)]})
    model = learn(rows, tmp_path)
    field = [golfer("Ana Moss", 75, 2, 5), golfer("Bo Reed", 66, 7, 1), golfer("Cleo Ash", 70, 4, 3)]
    text = model.generate({"golfers": field}).text
    assert text.startswith("Bo Reed set the pace with 66 strokes, 7 birdies and 1 bogey. Cleo Ash ")
    assert text.count("pace") == 1
    assert "pace" not in model.generate({"golfers": [*field, golfer("Dev Oak", 66, 6, 2)]}).text


def edited(folder, tmp_path, **sections):
    plan = yaml.safe_load((folder / "run" / "plan.yaml").read_text())
    for name, rules in sections.items():
        plan[name] = (plan[name] or {}) | rules
    (tmp_path / "plan.yaml").write_text(yaml.safe_dump(plan, sort_keys=False))
    return plansmith.load(folder / "run", plan=tmp_path / "plan.yaml").generate(day()).text


@pytest.mark.parametrize(
    ("sections", "wanted", "unwanted"),
    [
        ({"say": {"higher.pickers": "top(1, by=trays)"}}, "Bo Reed led", "Ana Moss"),
        ({"say": {"pickers.trays": "role(subject) == 'lower'"}}, "80 crates and 7 trays", "12 trays"),
        ({"patterns": {"lower.pickers": "{name} filled {crates}."}}, "Eli Fern filled 80.", "Reed filled"),
        ({"patterns": {"pickers": "{name} filled {crates}."}}, "Bo Reed filled 91", "crates"),
        (
            {"patterns": {"pickers.crates": "{subject} got {value} for the {own_party.crew}."}},
            "Eli Fern got 80 for the Larks",
            "crates",
        ),
        (
            {"patterns": {"sums": "They got {sum(higher.pickers.crates)} and {sum(east.pickers.crates)}."}},
            "They got 278 and 204.",
            "sums",
        ),
    ],
)
def test_a_plan_names_pooled_members(model, folder, tmp_path, sections, wanted, unwanted):
    text = edited(folder, tmp_path, **sections)
    assert wanted in text
    assert unwanted not in text


def test_a_rule_for_one_partys_share_of_a_type_is_refused(model, folder, tmp_path):
    with pytest.raises(plansmith.PlansmithError, match=r"share the type 'pickers\.trays'"):
        edited(folder, tmp_path, say={"higher.pickers.trays": "value > 3"})


def test_a_series_takes_no_word_that_the_record_does_not_bear_out(tmp_path):
    def say(random, words, crew, one, first):
        terms = words["terms"] | {"sacks": f"{{}} {random.choice(['jute'] * 3 + ['paper'] * 2)} sacks"}
        text = sentence(random, words | {"terms": terms, "new": ""}, crew, one, first)
        return text[:-1] + " as the foreman" * (not one["new"] and random.random() < 0.2) + "."

    text = learn(harvests(WORDS["en"], say=say), tmp_path).generate(day()).text
    assert "91 crates" in text
    assert not re.search("jute|paper|foreman", text)

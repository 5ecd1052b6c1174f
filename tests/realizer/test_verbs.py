"""Finding the verbs of simulated results."""

from random import Random

import plansmith


def test_a_word_after_a_partys_name_is_a_verb_and_no_rival_of_another(tmp_path):
    random, rows = Random(1), []
    for number in range(120):
        sides = [
            {"name": f"Club{number}{end}", "points": n}
            for end, n in zip("ab", random.sample(range(80, 130), 2), strict=True)
        ]
        lost, won = sorted(sides, key=lambda side: side["points"])
        verb = random.choice(["beat", "beat", "defeated"])
        text = f"{won['name']} {verb} {lost['name']} {won['points']}-{lost['points']}."
        rows.append({"data": dict(zip(("home", "away"), sides, strict=True)), "texts": [text]})
    model = plansmith.learn(rows, tmp_path / "run", generations=0, workers=1)
    record = {"home": {"name": "Ely", "points": 90}, "away": {"name": "Wem", "points": 100}}
    assert model.generate(record).text == "Wem beat Ely 100-90."


def test_a_verb_keeps_to_the_many_categories_that_it_is_seen_with(tmp_path):
    random, rows = Random(2), []
    for number in range(100, 190):
        breed, times = random.choice("ABCDEFGHJKLMNP"), random.randint(10, 99)
        verb = random.choice(["barked", "howled"] if breed < "H" else ["purred", "hissed"])
        data = {"pet": f"Pet {number}", "breed": breed, "times": times}
        rows.append({"data": data, "texts": [f"Pet {number} {verb} {times} times."]})
    model = plansmith.learn(rows, tmp_path / "run", generations=0, workers=1)
    verbs = [model.generate({"pet": "Pet 7", "breed": breed, "times": 20}).text.split()[2] for breed in "BM"]
    assert verbs[0] not in ("purred", "hissed") and verbs[1] not in ("barked", "howled")

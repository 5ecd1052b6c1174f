"""Small words round a value that is said by its name, or that the writers never had."""

import pytest

import plansmith


def _staffed(random, name):
    staff = random.randint(2, 90)
    return {"staff": staff}, f"{name} employs {staff} people."


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"seconds": 990}, "time is 990 seconds."),
        ({"seconds": 1}, "time is 1 second."),
        ({"delay_minutes": 12}, "delay is 12 minutes."),
        ({"raised": 402}, "raised figure is 402."),
    ],
)
def test_a_name_that_counts_nothing_is_not_had(writer, fields, words):
    def example(random, name):
        data, text = _staffed(random, name)
        [field] = fields
        return data | {field: random.randint(2, 999)}, text

    assert writer(example, 30, everything=True)(staff=5, **fields).endswith(words)


def test_a_verb_straight_after_one_is_singular(writer):
    def example(random, name):
        (data, text), skipped = _staffed(random, name), random.randint(2, 40)
        return data | {"skipped": skipped}, f"{text} {skipped} were skipped."

    write = writer(example, 60)
    assert write(staff=5, skipped=1).endswith(" 1 was skipped.")


def test_a_count_of_a_record_with_no_name_is_a_sentence(tmp_path):
    rows = [{"data": {"size": one}, "texts": [f"Comes in size {one}."]} for one in range(30, 45)]
    model = plansmith.learn(rows, tmp_path / "run", generations=0, workers=1)
    text = model.generate({"data": {"size": 38, "pockets": 2}}, everything=True).text
    assert "the number of pockets is 2" in text.lower()


def test_a_bare_noun_is_not_had_where_writers_relate_it_otherwise(writer):
    def example(random, name):
        data, text = _staffed(random, name)
        fields = dict.fromkeys(["children", "sauna", "garden", "hasWifi"], True)
        return data | fields, f"{text} It is good with children. It has a sauna. The wifi is free."

    write = writer(example, 30, everything=True)
    text = write(staff=5, children=False, sauna=False, garden=False, hasWifi=False)
    assert "Children: no." in text and "no children" not in text
    assert all(f"no {thing}" in text for thing in ("sauna", "garden", "wifi"))


def test_one_agrees_with_words_that_stand_for_another_field(writer):
    def example(random, name):
        hurt = random.choice([0, 0, 1, 2, 3])
        who = "1 person was" if hurt == 1 else f"{hurt} people were"
        told = f"{who} injured and taken to hospital." if hurt else "No one was hurt."
        return {"injured": hurt, "hospital": hurt}, f"{name} caught fire. {told}"

    write = writer(example)
    assert "1 person was injured" in write(injured=1, hospital=1)
    assert "3 people were injured" in write(injured=3, hospital=3)

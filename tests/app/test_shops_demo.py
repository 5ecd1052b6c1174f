"""The second demo and the shops example: new texts must keep the simulated writers' hidden rules."""

import json
import re
from pathlib import Path

import plansmith
from plansmith.corpus.readers.reading import to_record
from plansmith.corpus.tagger.pipeline import tag_corpus
from plansmith.demo.running import NEW_RECORD, run_demo
from plansmith.demo.shops import HIDDEN_RULES, REPORTS, simulate_shops

EXAMPLES = Path(__file__).parents[2] / "docs" / "examples"
UNSEEN = simulate_shops(200, seed=1)


def untruths(record, text):
    """The claims of a text that its record does not bear out."""
    rating, products = record["rating"], {one["name"]: one["units"] for one in record.get("products", ())}
    claims = {
        r"\b(rose|up)\b": record["change"] > 0,
        r"\b(fell(?! short)|down)\b": record["change"] < 0,
        r"\bbeat\b": record["sales"] > record["target"],
        r"\b(missed|short)\b": record["sales"] < record["target"],
        r"\bpoor\b": rating < 3.5,
        r"\bgood\b": 3.5 <= rating < 4.5,
        r"\bexcellent\b": rating >= 4.5,
        r"\bhigh\b": record["returns"] >= 5,
        r"(rose|up|fell|down) -": False,
    }
    found = [pattern for pattern, true in claims.items() if re.search(pattern, text) and not true]
    figures = {
        r"(?:rose|up|fell|down) ([\d.]+)%": abs(record["change"]),
        r"(?:to|took) £([\d,]*\d)": record["sales"],
        r"target of £([\d,]*\d)": record["target"],
        r"([\d.]+) stars": rating,
        r"high, at ([\d.]+)%": record["returns"],
    }
    for pattern, value in figures.items():
        found += [said for said in re.findall(pattern, text) if float(said.replace(",", "")) != value]
    found += [name for name, units in sales_of(text) if products.get(name) != int(units)]
    for goods in re.findall(r"ran out of ([^.]*)", text):
        found += set(re.split(r", | and ", goods)) - set(record["sold out"])
    return found


def sales_of(text):
    return re.findall(r"(\w+) sold (\d+) units", text)


def assert_keeps_the_rules(record, text):
    assert untruths(record, text) == [], text
    assert "staff" not in text.lower(), text
    assert ("returns" in text.lower()) == (record["returns"] >= 5), text
    best = sorted(record.get("products", ()), key=lambda one: -one["units"])[:2]
    assert [name for name, _ in sales_of(text)] == [one["name"] for one in best], text


def generate(model, record):
    text = model.generate({key: value for key, value in record.items() if key != "text"}).text
    assert not re.search(r"Roadworks|window|\btill\b|manager|Rain", text), "a remark on another shop"
    return text


def test_the_simulated_writers_keep_the_rules_and_the_check_sees_a_breach():
    for record, other in zip(UNSEEN, UNSEEN[1:], strict=False):
        assert_keeps_the_rules(record, record["text"])
        assert untruths(other, record["text"])
        assert untruths(record | {"change": -record["change"]}, record["text"])


def test_the_demo_prints_rules_and_texts_and_its_model_keeps_the_rules(tmp_path, capsys):
    run_demo("shops", str(tmp_path / "run"))
    printed = " ".join(capsys.readouterr().out.split())
    model = plansmith.load(tmp_path / "run")
    new = [json.loads(line) for line in (tmp_path / "run" / NEW_RECORD).read_text().splitlines()]
    assert len(model.run.records()) == REPORTS and len(new) > 2
    assert all(generate(model, record) in printed for record in new)
    assert all(field in printed for field in HIDDEN_RULES) and "top(2, by=units)" in printed
    texts = [generate(model, record) for record in UNSEEN]
    for record, text in zip(UNSEEN, texts, strict=True):
        assert_keeps_the_rules(record, text)
    # A value beyond those seen may get a plain wording.
    for words in (r"(rose|up|fell|down) \d", "beat|missed|short", "poor|good|excellent"):
        assert sum(bool(re.search(words, text)) for text in texts) >= 0.9 * len(texts), words


def test_texts_learned_from_the_example_table_keep_the_rules(tmp_path):
    model = plansmith.learn(EXAMPLES / "shops.csv", tmp_path / "run")
    for record in simulate_shops(200, seed=1, products=False):
        assert_keeps_the_rules(record, generate(model, record))


def test_a_word_of_a_field_s_name_does_not_draw_a_value_that_writers_put_elsewhere():
    corpus = tag_corpus([to_record(row) for row in simulate_shops(60)])
    said = {
        facts.facts[one.fact].type
        for facts, texts in corpus.with_facts()
        for sentence in texts[0]
        if "ran out of" in sentence.text
        for one in sentence.said
    }
    assert said - {"shop"} == {"sold out"}

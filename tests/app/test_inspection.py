"""What `inspect` counts, and how it shows it."""

import io

from rich.console import Console

from plansmith.analysis.inspection import inspect

TOWNS = {"Ely": "Cambridgeshire", "Wells": "Somerset", "Ripon": "Yorkshire", "Truro": "Cornwall"}


def rows(**more):
    return [
        {"town": town, "county": county, "people": 9000 + n, "code": f"X{n}Q", **more}
        | {"text": f"{town} is a town in {county}." + (f"\n\nIt has {9000 + n} people." if n % 2 else "")}
        for n, (town, county) in enumerate(TOWNS.items())
    ]


def shown(inspection):
    console = Console(file=io.StringIO(), width=200)
    console.print(inspection)
    return console.file.getvalue()


def test_counts_topic_and_language():
    inspection = inspect(rows())
    assert (inspection.records, inspection.texts, inspection.topic, inspection.language) == (
        4,
        4,
        "town",
        "en",
    )
    assert {t.type: (t.found, t.texts) for t in inspection.types} == {
        "town": (4, 4),
        "county": (4, 4),
        "people": (2, 4),
        "code": (0, 4),
    }


def test_settings_reach_the_reader_and_the_tagger():
    inspection = inspect(rows(), topic="", language="other", ignore=["code"])
    assert (inspection.topic, inspection.language, len(inspection.types)) == (None, "other", 3)


def test_mentions_are_highlighted_in_the_markup_that_users_write():
    output = shown(inspect(rows()))
    assert "Wells is a town in [Somerset]." in output
    assert "[town Truro] is a town in [county Cornwall]." in output
    assert "It] has [people 9003] people." in output


def test_field_that_was_not_found_gets_advice():
    output = shown(inspect(rows()))
    assert 'code: no sign of "X0Q" at record 1' in output
    assert "[code the words]" in output
    assert "What to do" not in shown(inspect(rows(), ignore=["code"]))


def test_cells_of_several_values_get_a_hint_even_if_single_values_are_found():
    corpus = rows()
    sights = [["abbey"], ["castle", "museum"], ["harbour", "zoo", "mill"], ["pier"]]
    for row, own in zip(corpus, sights, strict=True):
        row["main sights"] = "; ".join(own)
        row["text"] += f" Visit the {', and then go on to the '.join(reversed(own))}."
    output = shown(inspect(corpus, ignore=["code"]))
    assert "in 2 texts. Give --lists 'main sights'" in output and "Every message type" not in output
    assert "--lists" not in shown(inspect(corpus, ignore=["code"], lists=["main sights"]))


def test_a_comma_alone_makes_no_list():
    inspection = inspect(rows(motto="Onward, upward", mark=";"))
    assert not any(summary.listed for summary in inspection.types)


def test_triples():
    corpus = [{"triples": [[t, "county", c]], "texts": [f"{t} lies in {c}."]} for t, c in TOWNS.items()]
    output = shown(inspect(corpus))
    assert "county = Truro → Cornwall" in output
    assert "[SUBJECT Truro] lies in [county Cornwall]." in output


def test_users_words_are_neither_markup_nor_escapes():
    corpus = rows(**{"[/bold]:smile:": "[red]\x1b[2J"})
    for row in corpus:
        row["text"] += " See \x1b]0;title\x07 [/] now."
    output = shown(inspect(corpus))
    assert "[/bold]:smile: = [red]\\x1b[2J" in output
    assert "[/] now." in output
    assert "\x1b" not in output and "\x07" not in output

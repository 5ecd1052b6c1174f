"""A user's own realizer."""

import sys
from pathlib import Path

import pytest

from plansmith.corpus.errors import PlansmithError
from plansmith.corpus.facts.domain import Domain
from plansmith.corpus.readers.reading import to_record
from plansmith.realizer.plugin import PluginWriter, plugin_file
from plansmith.realizer.text import assemble

SOURCE = """
def say(messages):
    return "; ".join(f"{m['type']} {m['slots']['value']!r}" for m in messages) + "."

def broken(messages):
    return messages[0]["colour"]

def silent(messages):
    pass

def leaving(messages):
    raise SystemExit(0)

limit = 3
"""
RECORD = to_record({"id": 1, "data": {"name": "Kettle", "litres": 2, "watts": 2200, "cordless": True}})


def write(spec, topic, paragraphs):
    writer, facts = PluginWriter(spec), Domain(topic).facts(RECORD)
    selected = [number for groups in paragraphs for group in groups for number in group]
    return writer.write(facts, writer.cast(facts, tuple(selected)), paragraphs).sentences


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("mine.py").write_text(SOURCE)
    Path("unfinished.py").write_text("def say(:\n")


@pytest.mark.parametrize("spec", ["mine.py:say", "mine:say"])
def test_groups_reach_it_in_order_with_the_topic_first(spec):
    sentences = write(spec, "name", [[[2, 1]], [[3]]])
    assert assemble(1, sentences).text == "name 'Kettle'; watts 2200; litres 2.\n\ncordless True."
    first = sentences[0]
    assert [first.text[slice(*stated.spans[0])] for stated in first.messages] == ["Kettle", "2200", "2"]
    assert plugin_file(spec) == Path("mine.py")


def test_a_record_with_only_its_topic_is_still_said():
    (sentence,) = write("mine.py:say", "name", [])
    assert sentence.text == "name 'Kettle'."


@pytest.mark.parametrize(
    ("spec", "cause"),
    [
        ("mine.py", "module:function or file.py:function"),
        ("gone.py:say", "there is no file gone.py"),
        ("gone:say", "No module named 'gone'"),
        ("unfinished.py:say", r"SyntaxError.*line 1"),
        ("mine.py:limit", "has no function 'limit'"),
        ("mine.py:broken", r"group \[litres\]: KeyError: 'colour' \(.*mine.py:6\)"),
        ("mine.py:silent", "returned None, not a text"),
        ("mine.py:leaving", "SystemExit"),
    ],
)
def test_errors_name_the_plugin_and_the_cause(spec, cause):
    with pytest.raises(PlansmithError, match=f"realizer .*{cause}"):
        write(spec, None, [[[1]]])


def test_a_plugin_imports_the_file_beside_it(tmp_path, monkeypatch):
    (tmp_path / "beside_wording.py").write_text("WORD = 'Near.'")
    (tmp_path / "mine.py").write_text("from beside_wording import WORD\ndef say(messages):\n    return WORD")
    monkeypatch.setattr("sys.path", list(sys.path))
    assert write(f"{tmp_path / 'mine.py'}:say", None, [[[1]]])[0].text == "Near."

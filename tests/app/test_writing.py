"""The three forms of output."""

import csv
import io
import json

import pytest

from plansmith.corpus.records import Message
from plansmith.realizer.text import Omitted, Sentence, Stated, Text, assemble
from plansmith.views.output_formats import encoder, lines_writer

LOCATION = Message("location", (("subject", "Århus_Airport"), ("object", "Tirstrup")), True)
SERIAL = Message("serial", (("value", 10**30),))
NEAREST = "It is in {object}."
SENTENCE = Sentence("It is in Tirstrup.", (Stated(LOCATION, (None, (9, 17))),), NEAREST, 0, ("3fa1c0",))
TEXT = assemble("a1", [SENTENCE], [Omitted(SERIAL, "never said")])


class Terminal(io.BytesIO):
    def isatty(self):
        return True


def written(form, *texts, stream=io.BytesIO):
    out = stream()
    write, encode = lines_writer(out, form), encoder(form, out.isatty())
    for text in texts:
        write([encode(text if isinstance(text, Text) else Text(text, text, (), ()))])
    return out.getvalue().decode()


def test_json_line_traces_each_sentence():
    first, second = written("json", TEXT, "Two\n\nparagraphs").splitlines()
    message = {
        "type": "location",
        "slots": dict(LOCATION.slots),
        "spans": {"subject": None, "object": [9, 17]},
    }
    assert json.loads(first) == {
        "id": "a1",
        "text": "It is in Tirstrup.",
        "omitted": [{"type": "serial", "slots": {"value": 10**30}, "reason": "never said"}],
        "sentences": [
            {
                "text": SENTENCE.text,
                "messages": [message],
                "nearest": NEAREST,
                "paragraph": 0,
                "wordings": ["3fa1c0"],
                "fallbacks": [],
            }
        ],
    }
    assert json.loads(second)["text"] == "Two\n\nparagraphs"


def test_plain_texts_take_a_line_each_unless_they_have_paragraphs():
    assert written("text", "One.", "Two.") == "One.\nTwo.\n"
    assert written("text", "One.", "A.\n\nB.", "Two.") == "One.\n\n---\n\nA.\n\nB.\n\n---\n\nTwo.\n"


@pytest.mark.parametrize("form", ["text", "csv"])
def test_terminal_gets_no_escapes(form):
    assert "\\x1b[2J" in written(form, "\x1b[2J", stream=Terminal)
    assert "\x1b[2J" in written(form, "\x1b[2J")


def test_csv_reads_back_and_keeps_formulas_as_text():
    formulas = ["=1+1", "+A1", "-A1", "@SUM(A1)", " =A1", "\t=A1"]
    rows = list(csv.reader(io.StringIO(written("csv", TEXT, 'A, "b"\n\nc', "-5", *formulas))))
    assert rows[:2] == [["id", "text", "omitted"], ["a1", TEXT.text, "serial"]]
    assert [row[1] for row in rows[2:4]] == ['A, "b"\n\nc', "-5"]
    assert [row[:2] for row in rows[4:]] == [["'" + formula] * 2 for formula in formulas]

"""Generated texts as plain text, JSON Lines or CSV."""

import csv
import io
import re
from collections.abc import Callable
from typing import IO, Any, Literal

from pydantic_core import to_json

from plansmith.corpus.errors import PlansmithError
from plansmith.editing.holding import HeldBack
from plansmith.realizer.text import Text

Format = Literal["text", "json", "csv"]

_CONTROL = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r\n]")
_NEGATIVE = re.compile(r"-\d+(\.\d+)?")


def to_dict(text: Text) -> dict[str, Any]:
    """A text as one line of `generate --json` has it. Spans count characters from the sentence's start."""
    sentences = []
    for said, stated, nearest, paragraph, wordings, fallbacks in text.sentences:
        messages = []
        for (kind, slots, _), spans in stated:
            values, places = {}, {}
            for at, (slot, value) in enumerate(slots):
                values[slot], places[slot] = value, spans[at]
            messages.append({"type": kind, "slots": values, "spans": places})
        sentences.append(
            {
                "text": said,
                "messages": messages,
                "nearest": nearest,
                "paragraph": paragraph,
                "wordings": wordings,
                "fallbacks": fallbacks,
            }
        )
    omitted = [{"type": m.type, "slots": dict(m.slots), "reason": reason} for m, reason in text.omitted]
    return {"id": text.id, "text": text.text, "omitted": omitted, "sentences": sentences}


def error_dict(error: PlansmithError) -> dict[str, Any]:
    """What a program gets in place of a text."""
    held = {"id": error.id, "held_back": error.reasons} if isinstance(error, HeldBack) else {}
    return {"error": str(error).encode(errors="backslashreplace").decode(), **held}


def json_line(text: Text | PlansmithError) -> bytes:
    return to_json(error_dict(text) if isinstance(text, PlansmithError) else to_dict(text)) + b"\n"


def printable(text: str) -> str:
    """Text with the characters that would steer a terminal written out as escapes."""
    return _CONTROL.sub(lambda match: ascii(match[0])[1:-1], text)


def encoder(format: Format, terminal: bool) -> Callable[[Text], bytes]:
    """A function that gives a text as it is printed, in UTF-8 and with its line's end."""
    if format == "json":
        return json_line
    line = _csv_line if format == "csv" else _plain_line
    return (lambda text: printable(line(text)).encode()) if terminal else lambda text: line(text).encode()


def lines_writer(stream: IO[bytes], format: Format) -> Callable[[list[bytes]], object]:
    """A function that writes some encoded texts after those before. The caller flushes."""
    if format == "csv":
        stream.write(b"id,text,omitted\n")
    return _ruled_writer(stream) if format == "text" else lambda lines: stream.write(b"".join(lines))


def _plain_line(text: Text) -> str:
    return text.text + "\n"


def _ruled_writer(stream: IO[bytes]) -> Callable[[list[bytes]], None]:
    """One text a line. A rule sets off a text of several lines from its neighbours."""
    previous = 0

    def write(lines: list[bytes]) -> None:
        nonlocal previous
        parts = []
        for line in lines:
            height = line.count(b"\n")
            parts.append(b"\n---\n\n" + line if previous and previous + height > 2 else line)
            previous = height
        stream.write(b"".join(parts))

    return write


def _csv_line(text: Text) -> str:
    omitted = "; ".join(dict.fromkeys([message.type for message, _ in text.omitted]))
    line = io.StringIO()
    # Every cell is quoted, so that a spreadsheet that splits at semicolons finds no formula inside one.
    cells = map(_inert, (str(text.id), text.text, omitted))
    csv.writer(line, quoting=csv.QUOTE_ALL, lineterminator="\n").writerow(cells)
    return line.getvalue()


def _inert(cell: str) -> str:
    """A leading apostrophe makes spreadsheets take a formula as text."""
    return f"'{cell}" if _FORMULA.match(cell) and not _NEGATIVE.fullmatch(cell) else cell

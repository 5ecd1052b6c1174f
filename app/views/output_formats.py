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
        for (kind, slots, linked), spans in stated:
            if linked:
                places = {"subject": spans[0], "object": spans[1]}
            else:
                places = {slot[0]: span for slot, span in zip(slots, spans, strict=True)}
            messages.append({"type": kind, "slots": dict(slots), "spans": places})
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


def text_writer(stream: IO[bytes], format: Format) -> Callable[[Text], object]:
    """A function that writes one text after another to a binary stream, in UTF-8. The caller flushes."""
    if format == "json":
        return lambda text: stream.write(json_line(text))
    return _csv_writer(stream) if format == "csv" else _plain_writer(stream)


def _plain_writer(stream: IO[bytes]) -> Callable[[Text], None]:
    """One text a line. A rule sets off a text of several lines from its neighbours."""
    terminal = stream.isatty()
    previous: str | None = None

    def write(text: Text) -> None:
        nonlocal previous
        rule = "\n---\n\n" if previous is not None and ("\n" in previous or "\n" in text.text) else ""
        previous = text.text
        stream.write(f"{rule}{printable(previous) if terminal else previous}\n".encode())

    return write


def _csv_writer(stream: IO[bytes]) -> Callable[[Text], None]:
    terminal = stream.isatty()

    def write_row(*cells: str) -> None:
        line = io.StringIO()
        # Every cell is quoted, so that a spreadsheet that splits at semicolons finds no formula inside one.
        csv.writer(line, quoting=csv.QUOTE_ALL, lineterminator="\n").writerow(map(_inert, cells))
        stream.write((printable(line.getvalue()) if terminal else line.getvalue()).encode())

    def write(text: Text) -> None:
        omitted = dict.fromkeys(message.type for message, _ in text.omitted)
        write_row(str(text.id), text.text, "; ".join(omitted))

    stream.write(b"id,text,omitted\n")
    return write


def _inert(cell: str) -> str:
    """A leading apostrophe makes spreadsheets take a formula as text."""
    return f"'{cell}" if _FORMULA.match(cell) and not _NEGATIVE.fullmatch(cell) else cell

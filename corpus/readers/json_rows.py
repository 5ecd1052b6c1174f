"""Rows from JSON Lines and from JSON documents."""

import json
import re
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any, TextIO

from plansmith.corpus import limits
from plansmith.corpus.errors import PlansmithError
from plansmith.corpus.readers.decoding import check_decoded
from plansmith.corpus.readers.rows import Row
from plansmith.corpus.readers.typed.spellings import without_exponent

_SPACE = re.compile(r"\s*")
_WRAPPER = re.compile(r'\{\s*"(?:records|rows|items|entries|examples|data)"\s*:\s*(?=\[\s*\{)')


def _fraction(spelling: str) -> float | str:
    """A float where that loses nothing. 1.50, and digits that no float holds, stay as written."""
    number = float(spelling)
    return number if repr(number) == spelling else without_exponent(spelling) or spelling


def _members(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    members = dict(pairs)
    if len(members) < len(pairs):
        keys = [key for key, _ in pairs]
        twice = next(key for key, kept in zip(keys, [*members, None], strict=False) if key != kept)
        raise PlansmithError(f"the key {twice!r} stands twice in one object; give its values as a list")
    return members


# The standard parser is the fast one that lets us see repeated keys and how numbers are spelt.
DECODER = json.JSONDecoder(parse_float=_fraction, object_pairs_hook=_members)
_FAULTS = (ValueError, RecursionError, PlansmithError)


def json_rows(file: TextIO, name: str, encoding: str) -> Iterator[Row]:
    """The rows of a file with one on each line, with an array of them, or with indented objects."""
    start = 1
    while (first := file.readline()) and not first.lstrip("\ufeff").strip():
        start += 1
    first = first.lstrip("\ufeff")
    if _begins_document(first.strip(), name.lower().endswith(".json")):
        return _document_rows("\n" * (start - 1) + first + file.read(), name, encoding)
    return _line_rows(chain([first], file), start, name, encoding)


def _begins_document(line: str, named_json: bool) -> bool:
    if named_json:
        return not line.endswith("}") or _WRAPPER.match(line) is not None
    return line in ("{", "[") or re.match(r"\[\s*[{\]]", line) is not None


def _line_rows(lines: Iterable[str], start: int, name: str, encoding: str) -> Iterator[Row]:
    decode = DECODER.raw_decode
    for number, line in enumerate(lines, start):
        # Files that were joined end to end have a byte-order mark in the middle.
        if not (text := line.lstrip("\ufeff").strip()):
            continue
        try:
            check_decoded(text, encoding)
            row, end = decode(text)
            if end < len(text):
                raise json.JSONDecodeError("More follows the record", text, end)
        except _FAULTS as fault:
            row = _explained(fault)
        yield f"{name}:{number}", row


def _document_rows(text: str, name: str, encoding: str) -> Iterator[Row]:
    """Decode one row at a time, so that each has its line. Nothing can be trusted after a syntax error."""
    line, counted = 1, 0
    try:
        for start, row in _walk(text, encoding):
            line += text.count("\n", counted, start)
            counted = start
            yield f"{name}:{line}", row
    except json.JSONDecodeError as fault:
        yield f"{name}:{fault.lineno}", _explained(fault)
    except _FAULTS as fault:
        yield f"{name}:{line}", _explained(fault)


def _skip(text: str, position: int) -> int:
    match = _SPACE.match(text, position)
    return match.end() if match else position


def _walk(text: str, encoding: str) -> Iterator[tuple[int, Any]]:
    at = _skip(text, 0)
    if wrapper := _WRAPPER.match(text, at):
        at = wrapper.end()
    closers = "" if text[at : at + 1] != "[" else "]}" if wrapper else "]"
    at = _skip(text, at + bool(closers))
    while at < len(text) and not (closers and text[at] == "]"):
        row, end = _element(text, at, encoding)
        yield at, row
        at = _skip(text, end)
        if closers and text[at : at + 1] != "]":
            at = _expect(",", text, at)
    for closer in closers:
        at = _expect(closer, text, at)
    if at < len(text):
        raise json.JSONDecodeError("More follows the array", text, at)


def _element(text: str, at: int, encoding: str) -> tuple[Any, int]:
    try:
        row, end = DECODER.raw_decode(text, at)
    except PlansmithError as fault:
        row, end = fault, json.JSONDecoder().raw_decode(text, at)[1]
    except json.JSONDecodeError as fault:
        check_decoded(text[at : fault.pos + 2], encoding)
        raise
    try:
        check_decoded(text[at:end], encoding)
    except PlansmithError as fault:
        row = fault
    return row, end


def _expect(mark: str, text: str, at: int) -> int:
    if text[at : at + 1] != mark:
        raise json.JSONDecodeError(f"Expecting {mark!r}", text, at)
    return _skip(text, at + 1)


def _explained(fault: Exception) -> PlansmithError:
    if isinstance(fault, json.JSONDecodeError):
        cause = fault.msg.removesuffix(" at").removesuffix(" starting")
        return PlansmithError(f"broken JSON at column {fault.colno}: {cause[0].lower()}{cause[1:]}")
    if isinstance(fault, RecursionError):
        return limits.too_deep()
    if isinstance(fault, ValueError):
        return PlansmithError("a number has too many digits; put it in quotes")
    return PlansmithError(fault)

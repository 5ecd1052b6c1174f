"""The notation of a wording: its label, and its text as words and slots."""

import re
from collections.abc import Iterable, Iterator
from enum import Enum
from typing import NamedTuple

from plansmith.corpus.errors import PlansmithError
from plansmith.corpus.expressions.syntax import SUBJECT, Source, quote

_QUOTED = r"`(?:[^`]|``)+`"
_PIECE = re.compile(rf"\{{\{{|\}}\}}|\{{((?:{_QUOTED}|[^{{}}`]|`)*?)\}}|[{{}}]")
_PLACEHOLDER = re.compile(
    rf"""(?P<expression>(?:{_QUOTED}|"[^"]*"|\([^()]*(?:\([^()]*\)[^()]*)*\)|[=!<>]=|[^:=])*?)
    (?:(?P<many>\.\.\.)?(?::(?P<format>.*))?|=(?P<words>.*))""",
    re.VERBOSE | re.DOTALL,
)
_LABEL = re.compile(rf"\s*({_QUOTED}|[^\s,()`]+)(?:\((\w+), *(\w+)\))?\s*(?:,|$)")
_OPTIONAL = re.compile(r"\[([^\[\]]*\{[^\[\]]*)\]")
_DOUBLED = re.compile(r"\[\[([^\[\]]*)\]\]")
_AS_WRITTEN = str.maketrans("\1\2", "[]")
_MOST_OPTIONAL = 6


class Marker(Enum):
    """A slot that holds no value."""

    EACH = "@each"
    END = "@end"
    """The words between these two are repeated for each item of a list."""
    LABEL = "@label"
    """The name of the type, in a wording that serves any type."""


class Placeholder(NamedTuple):
    """`{expression}`, `{expression:format}`, `{name...}` for a list, or `{name=words}` for a paraphrase."""

    expression: str
    format: str = ""
    many: bool = False
    words: str | None = None

    def __str__(self) -> str:
        rest = f"={self.words}" if self.words is not None else f":{self.format}" * bool(self.format)
        return f"{{{self.expression}{'...' * self.many}{rest}}}"


Piece = str | Placeholder | Marker


class Says(NamedTuple):
    """One fact of a label, with the names that the text gives its two entities."""

    type: str
    subject: str
    object: str


def read_text(text: str) -> list[Piece]:
    """Words and slots, in turn."""
    pieces: list[Piece] = []
    words, done = "", 0
    for found in _PIECE.finditer(text):
        words, done = words + text[done : found.start()], found.end()
        if found[0] in ("{{", "}}"):
            words += found[0][0]
            continue
        if found[1] is None or not found[1].strip():
            raise PlansmithError(
                f"a slot is empty or lacks a brace; write {{{{ and }}}} for braces: {text!r}"
            )
        pieces += [words] * bool(words)
        pieces.append(_read_slot(found[1]))
        words = ""
    return [*pieces, words + text[done:]] if words or text[done:] else pieces


def _read_slot(inside: str) -> Placeholder | Marker:
    for marker in Marker:
        if inside == marker.value:
            return marker
    parts = _PLACEHOLDER.fullmatch(inside)
    if parts is None:
        raise PlansmithError(f"the slot {{{inside}}} cannot be read")
    return Placeholder(
        parts["expression"].strip(), parts["format"] or "", bool(parts["many"]), parts["words"]
    )


def spell_text(pieces: Iterable[Piece]) -> str:
    """The text that `read_text` reads as these pieces."""
    return "".join(
        piece.replace("{", "{{").replace("}", "}}")
        if isinstance(piece, str)
        else f"{{{piece.value}}}"
        if isinstance(piece, Marker)
        else str(piece)
        for piece in pieces
    )


def alternatives(text: str) -> Iterator[str]:
    """A user's text with and without each optional part, the fullest first. Such a part holds a slot."""
    plain = _DOUBLED.sub("\1\\1\2", text)
    if re.search(r"[\[\]]", re.sub(r"\[[^\[\]]*\]", "", plain)):
        raise PlansmithError(f"an optional part lacks a bracket, or stands inside another: {text!r}")
    parts = _OPTIONAL.split(plain)
    count = len(parts) // 2
    if count > _MOST_OPTIONAL:
        raise PlansmithError(f"a pattern has {count} optional parts; the limit is {_MOST_OPTIONAL}")
    for dropped in sorted(range(1 << count), key=int.bit_count):
        kept = [part for at, part in enumerate(parts) if not (at % 2 and dropped >> at // 2 & 1)]
        joined = "".join(kept).translate(_AS_WRITTEN)
        yield re.sub(r" +(?=[ ,.;])", "", joined).strip() if dropped else joined


def read_label(label: str) -> list[Says]:
    """`a, b` are two facts about the subject, whose values are named by their types.

    `a(subject, x), b(x, y)` names the entities itself.
    """
    found, at = [], 0
    while at < len(label):
        part = _LABEL.match(label, at)
        if part is None or not all(Source(name).names for name in part.groups()[1:] if name):
            raise PlansmithError(f"{label!r} is no list of types; put a name with spaces in `backticks`")
        kind, at = part[1][1:-1].replace("``", "`") if part[1][0] == "`" else part[1], part.end()
        ends = [Source(name).names[0] for name in part.groups()[1:]] if part[2] else [SUBJECT, kind]
        found.append(Says(kind, *ends))
    return found


def spell_label(facts: Iterable[Says]) -> str:
    """The label that `read_label` reads as these facts."""
    return ", ".join(
        quote(kind) + f"({quote(subject)}, {quote(thing)})" * ((subject, thing) != (SUBJECT, kind))
        for kind, subject, thing in facts
    )

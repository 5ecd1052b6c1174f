"""A number format taken apart (ECMA-376, part 1, 18.8.31): its sections, and which one shows a value."""

import math
import operator
import re
from functools import lru_cache
from typing import NamedTuple

from plansmith.corpus.errors import PlansmithError

_TOKEN = re.compile(
    r'"(?P<quoted>[^"]*)"|\\(?P<escaped>.)|[_*].|\[(?P<bracket>[^\]]*)\]'
    r"|(?P<code>general|am/pm|a/p|e[+-]|b[12]|(?P<letter>[bdeghmsy])(?P=letter)*|a{3,}|[0#?.,%/@;])"
    r'|(?P<plain>[^"\[])|(?P<broken>.)',
    re.IGNORECASE | re.DOTALL,
)
_CONDITION = re.compile(r"(<>|[<>]=?|=) *([+-]?(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?)")
_COMPARISONS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_COMPARISONS |= {"=": operator.eq, "<>": operator.ne}
_LOOKS = re.compile(r"black|blue|cyan|green|magenta|red|white|yellow|color ?\d+|(?:db|nat)num\d+")
DIGITS = ("0", "#", "?")


class FormatPart(NamedTuple):
    """A code in lower case, such as `0`, `mmm` or `[h]`, or else text that is shown as it is."""

    code: str
    literal: str = ""


class Section(NamedTuple):
    """What stands between two semicolons."""

    pieces: tuple[FormatPart, ...] = ()
    condition: tuple[str, float] | None = None
    locale: str = ""

    @property
    def codes(self) -> list[str]:
        return [piece.code for piece in self.pieces]

    @property
    def literals(self) -> str:
        return "".join(piece.literal for piece in self.pieces)


class NumberFormat(NamedTuple):
    """The sections for numbers, each with the condition that its place implies, and the one for text."""

    numbers: tuple[Section, ...]
    text: Section | None

    def choose(self, value: float) -> Section | None:
        for section in self.numbers:
            if not section.condition or _COMPARISONS[section.condition[0]](value, section.condition[1]):
                return section
        return None

    def shows_sign(self, section: Section) -> bool:
        """A section that no positive number reaches shows a number's size, and no minus of its own accord."""
        bounds = [0.0, *(other.condition[1] for other in self.numbers if other.condition)]
        near = [n for b in bounds for n in (math.nextafter(b, -math.inf), b, math.nextafter(b, math.inf))]
        return any(number > 0 and self.choose(number) is section for number in near)


@lru_cache(maxsize=256)
def parse(number_format: str) -> NumberFormat:
    """Raises, with the cause, for what is no format."""
    sections = [Section()]
    for token in _TOKEN.finditer(number_format or "General"):
        if token["broken"]:
            raise PlansmithError(f"a {token['broken']} is not closed")
        if token["code"] == ";":
            sections.append(Section())
        elif token["bracket"] is not None:
            sections[-1] = _with_bracket(sections[-1], token["bracket"])
        elif token["code"]:
            sections[-1] = _with(sections[-1], FormatPart(token["code"].lower()))
        elif literal := token["quoted"] or token["escaped"] or token["plain"]:
            sections[-1] = _with(sections[-1], FormatPart("", literal))
    last = sections[-1].codes
    only_text = "@" in last and not set(last) - {"", "@", ".", ",", "/", "%"}
    text = sections.pop() if len(sections) == 4 or only_text else None
    if len(sections) > 3:
        raise PlansmithError("it has more than four sections")
    implied = {2: [(">=", 0.0)], 3: [(">", 0.0), ("<", 0.0)]}.get(len(sections), [])
    for index, condition in enumerate(implied):
        sections[index] = sections[index]._replace(condition=sections[index].condition or condition)
    return NumberFormat(tuple(sections) or (Section((FormatPart("general"),)),), text)


def _with(section: Section, piece: FormatPart) -> Section:
    return section._replace(pieces=(*section.pieces, piece))


def _with_bracket(section: Section, inside: str) -> Section:
    word = inside.lower().strip()
    if inside.startswith("$"):
        currency, _, locale = inside[1:].partition("-")
        return _with(section, FormatPart("", currency))._replace(locale=locale.lower() or section.locale)
    if condition := _CONDITION.fullmatch(word):
        return section._replace(condition=(condition[1], float(condition[2])))
    if re.fullmatch("h+|m+|s+", word):
        return _with(section, FormatPart(f"[{word}]"))
    if _LOOKS.fullmatch(word):
        return section
    raise PlansmithError(f"[{inside}] is not known")


def spelt(pieces: tuple[FormatPart, ...]) -> str:
    """Pieces that stand for themselves."""
    return "".join(code + literal for code, literal in pieces)

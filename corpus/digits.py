"""The one reader of digits, their grouping and their decimal mark: for values, cells and texts alike."""

import re
from functools import cache
from typing import NamedTuple

OTHER_MARK = {".": ",", ",": "."}
"""Where one is the decimal mark, the other may group thousands."""


class Figures(NamedTuple):
    """A number without a sign, as it was written."""

    whole: str
    """Without its separators."""
    decimals: str
    group: str
    """The first separator of thousands, if it has any."""


@cache
def _pattern(point: str, groups: str, lakhs: bool) -> re.Pattern[str]:
    # A leading zero marks a code, such as 0171, which has no other spelling.
    wholes = [r"0|[1-9]\d*", rf"[1-9]\d{{0,2}}(?:[{groups}]\d{{3}})+"]
    wholes += [rf"[1-9]\d?(?:[{groups[0]}]\d\d)+[{groups[0]}]\d{{3}}"] * lakhs
    return re.compile(rf"({'|'.join(wholes)})(?:[{point}](\d+))?", re.ASCII)


def is_plain_whole(text: str) -> bool:
    """Whether a text is digits alone, and no code. Most numbers are, and need no pattern to be read."""
    return text.isdigit() and text.isascii() and text[0] != "0"


def read_digits(text: str, point: str, groups: str, lakhs: bool = False) -> Figures | None:
    """A text as a number with this decimal mark, whose thousands any of `groups` may part.

    With `lakhs`, the first of them may also group as in India: 12,34,567.
    """
    if is_plain_whole(text):
        return Figures(text, "", "")
    match = _pattern(point, groups, lakhs).fullmatch(text)
    if match is None:
        return None
    whole, decimals = match.groups("")
    if whole.isdigit():
        return Figures(whole, decimals, "")
    return Figures("".join(filter(str.isdigit, whole)), decimals, whole.lstrip("0123456789")[0])

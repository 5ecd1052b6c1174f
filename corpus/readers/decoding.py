"""Bytes as lines of text."""

import io
import re
from typing import IO

from plansmith.corpus.errors import PlansmithError

_UNDECODED = re.compile("[\udc80-\udcff\0]")


def as_text(stream: IO[bytes], encoding: str) -> io.TextIOWrapper:
    """Bytes that are not of the encoding stay as surrogates, so that `check_decoded` can name their line."""
    return io.TextIOWrapper(stream, encoding, errors="surrogateescape", newline="")


def check_decoded(text: str, encoding: str) -> None:
    """Refuse text that was saved in another encoding."""
    if (not text.isascii() or "\0" in text) and (found := _UNDECODED.search(text)):
        if found[0] == "\0":
            raise PlansmithError("the line holds NUL characters; remove them, or give --encoding utf-16")
        raise wrong_encoding(encoding)


def wrong_encoding(encoding: str) -> PlansmithError:
    """The error for a file that is not in the encoding."""
    return PlansmithError(
        f"this is not {encoding} text; name its encoding with --encoding "
        "(Windows saves cp1252, or utf-16 as 'Unicode'), or save it as UTF-8"
    )

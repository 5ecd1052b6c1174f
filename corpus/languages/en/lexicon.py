"""English parts of speech and word forms, from the tables that LemmInflect ships.

The library would parse both tables whole, a quarter of a second at each start of `generate`. They are sorted,
so the few words that a run needs are found by bisection.
"""

import gzip
from bisect import bisect_left
from collections.abc import Mapping
from functools import cache, lru_cache
from importlib.util import find_spec
from pathlib import Path


@cache
def _table(name: str) -> bytes:
    package = find_spec("lemminflect")  # Importing it would import spaCy, where that is installed.
    assert package and package.origin
    return gzip.decompress((Path(package.origin).parent / "resources" / f"{name}_lu.csv.gz").read_bytes())


def _rows(name: str, word: str) -> dict[str, list[str]]:
    """The columns after the word and its part of speech, by that part of speech."""
    table, key = _table(name), word.encode(errors="replace")

    def word_at(offset: int) -> bytes:
        start = table.rfind(b"\n", 0, offset) + 1
        return table[start : table.index(b",", start)]

    rows = {}
    start = bisect_left(range(len(table)), key, key=word_at)
    while table.startswith(key + b",", start):
        end = table.index(b"\n", start)
        _, part, *columns = table[start:end].decode().strip().split(",")
        rows[part], start = columns, end + 1
    return rows


@lru_cache(maxsize=1 << 14)
def lemmas(word: str) -> Mapping[str, list[str]]:
    """For each part of speech that a word can be ("noun", "verb", "adj", "adv"), what it is a form of."""
    return {part: columns[0].split("/") for part, columns in _rows("lemma", word).items()}


@lru_cache(maxsize=1 << 14)
def plurals(noun: str) -> list[str]:
    """The plurals of a noun, the usual one first. It is among them itself if it can be a mass noun."""
    return [form for column in _rows("infl", noun).get("noun", ()) for form in column.split("/") if form]


@lru_cache(maxsize=1 << 14)
def verb_forms(verb: str) -> tuple[list[str], str]:
    """The past participles of a verb, and its form after "it"; nothing if it is no known verb."""
    past, participle, _, third = _rows("infl", verb).get("verb", ("", "", "", ""))
    return list(filter(None, (participle or past).split("/"))), third.partition("/")[0]

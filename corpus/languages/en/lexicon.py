"""English parts of speech and word forms, from the tables that LemmInflect ships.

The library would parse both tables whole, a quarter of a second at each start of `generate`. Here only the
lines of the few words that a run needs are parsed, and they are found by bisection.
"""

import gzip
from bisect import bisect_left
from collections.abc import Mapping
from functools import cache, lru_cache
from importlib.util import find_spec
from pathlib import Path


@cache
def _shipped(name: str) -> Path:
    package = find_spec("lemminflect")  # Importing it would import spaCy, where that is installed.
    assert package and package.origin
    return Path(package.origin).parent / "resources" / f"{name}_lu.csv.gz"


@cache
def _table(file: Path) -> list[bytes]:
    return sorted(gzip.decompress(file.read_bytes()).splitlines())


def rows(file: Path, word: str) -> dict[str, list[str]]:
    """A table's columns after a word and its part of speech, by that part of speech."""
    table, key, found = _table(file), word.encode(errors="replace") + b",", {}
    at = bisect_left(table, key)
    while at < len(table) and table[at].startswith(key):
        _, part, *columns = table[at].decode().strip().split(",")
        found[part], at = columns, at + 1
    return found


@lru_cache(maxsize=1 << 14)
def lemmas(word: str) -> Mapping[str, list[str]]:
    """For each part of speech that a word can be ("noun", "verb", "adj", "adv"), what it is a form of."""
    return {part: columns[0].split("/") for part, columns in rows(_shipped("lemma"), word).items()}


@lru_cache(maxsize=1 << 14)
def plurals(noun: str) -> list[str]:
    """The plurals of a noun, the usual one first. It is among them itself if it can be a mass noun."""
    return [
        form for column in rows(_shipped("infl"), noun).get("noun", ()) for form in column.split("/") if form
    ]


def past_tense(verb: str) -> str:
    """Nothing if it is no known verb."""
    return rows(_shipped("infl"), verb).get("verb", [""])[0].partition("/")[0]


@lru_cache(maxsize=1 << 14)
def verb_forms(verb: str) -> tuple[list[str], str]:
    """The past participles of a verb, and its form after "it"; nothing if it is no known verb."""
    past, participle, _, third = rows(_shipped("infl"), verb).get("verb", ("", "", "", ""))
    return list(filter(None, (participle or past).split("/"))), third.partition("/")[0]

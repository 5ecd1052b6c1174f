"""What English words stand for, from a table that `building.py` makes of WordNet 3.0. See LICENSE here."""

from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from plansmith.corpus.languages.en.lexicon import rows
from plansmith.corpus.languages.en.wordnet.classes import NAMED, As

__all__ = ["NAMED", "TABLE", "As", "Meanings", "meanings"]

TABLE = Path(__file__).with_name("words.csv.gz")


class Meanings(NamedTuple):
    """The classes of a word."""

    usual: frozenset[As] = frozenset()
    possible: frozenset[As] = frozenset()
    """The usual ones, and those of its rarer meanings."""
    verb: str = ""
    """That which a noun is made from: "manage" for "manager"."""
    known: bool = False

    def mostly(self, *classes: As) -> bool:
        """Whether it usually is of one of these."""
        return not self.usual.isdisjoint(classes)

    def may_be(self, *classes: As) -> bool:
        """Whether it can be of one of these."""
        return not self.possible.isdisjoint(classes)


_UNKNOWN = Meanings()


@lru_cache(maxsize=1 << 10)
def _classes(bits: str) -> frozenset[As]:
    return frozenset(kind for kind in As if int(bits or "0", 16) >> kind & 1)


@lru_cache(maxsize=1 << 14)
def meanings(word: str, part: str = "n") -> Meanings:
    """Those of a noun in the singular, of a name with its capitals, or with "v" of a verb."""
    if not (row := rows(TABLE, word).get(part)):
        return _UNKNOWN
    usual, rarer, verb = row
    return Meanings(_classes(usual), _classes(usual) | _classes(rarer), verb, True)

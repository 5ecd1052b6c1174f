"""The words in a field's name, and a word without its case, accents or endings."""

import re
import unicodedata
from functools import lru_cache

import Stemmer

_NAME_WORD = re.compile(r"[^\W_]+(?:['’][^\W_]+)?|[^\w\s.]")
_HUMP = re.compile(r"(?<=[a-zß-ÿ])(?=[A-Z0-9])|(?<=[A-Z])(?=[A-Z][a-z])")
_SHORTEST_ROOT = 4
_UNACCENTED = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe", "’": "'", "‘": "'", "–": "-", "−": "-"}
)


@lru_cache(maxsize=1 << 16)
def fold(word: str) -> str:
    """A word without case or accents, the same in either Unicode form."""
    if word.isascii():
        return word.lower()
    letters = unicodedata.normalize("NFKD", word.casefold())
    return "".join(c for c in letters if not "\u0300" <= c <= "\u036f").translate(_UNACCENTED)


def name_words(name: str) -> list[str]:
    """The words in `birthPlace`, `birth_place` or `birth.place`, with any marks between them."""
    return _NAME_WORD.findall(_HUMP.sub(" ", name)) or [name]


def spaced(words: list[str]) -> str:
    """The words of a name with a space between them, but not inside brackets or quotes, nor round a slash."""
    text = re.sub(r"(['\"]) (.+?) \1", r"\1\2\1", " ".join(words))
    return re.sub(r"(?<=[(\[/-]) | (?=[)\]/,-])", "", text)


def name_terms(name: str) -> list[str]:
    """The words and numbers of a name, without its marks, in lower case."""
    return [word.lower() for word in name_words(name) if word[:1].isalnum()]


@lru_cache(maxsize=1 << 17)
def stem(word: str, algorithm: str) -> str:
    """The Snowball stem of a lower-cased word."""
    # A stemmer holds state, so threads cannot share one.
    return str(Stemmer.Stemmer(algorithm, 0).stemWord(word))


@lru_cache(maxsize=1 << 16)
def roots(word: str, endings: tuple[str, ...]) -> frozenset[str]:
    """What is left of a word without each of these endings that it has, if enough is left to tell by."""
    left = [word.removesuffix(ending) for ending in endings if word.endswith(ending)]
    return frozenset(root for root in left if len(root) >= _SHORTEST_ROOT)

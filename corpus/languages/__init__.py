"""The languages that are read and written, one module each."""

from collections.abc import Iterable

from plansmith.corpus.languages.base import Language, word_set
from plansmith.corpus.languages.de import German
from plansmith.corpus.languages.en import English
from plansmith.corpus.languages.es import Spanish

__all__ = ["LANGUAGES", "Language", "detect"]

LANGUAGES: dict[str, Language] = {one.code: one for one in (English(), German(), Spanish(), Language())}

# Running text in a language is about two fifths function words, and terse text a fifth.
_LEAST_SHARE = 0.1
# French, Portuguese, Italian, Catalan and Dutch do share many with Spanish or German, but not these.
_RELATED = word_set("et est une dans avec sont em com uma não é il di che è amb els és het een van zijn")


def detect(words: Iterable[str]) -> str:
    """The key of the language that these lower-cased words are in."""
    sample = [word for word in words if word.isalpha()]
    hits = {code: sum(word in known.function_words for word in sample) for code, known in LANGUAGES.items()}
    best = max(hits, key=hits.__getitem__)
    related = sum(word in _RELATED for word in sample)
    return best if hits[best] > max(_LEAST_SHARE * len(sample), 4 * related) else "other"

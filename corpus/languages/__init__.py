"""The languages that are read and written, one module each."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import cache

from plansmith.corpus.languages.base import Language
from plansmith.corpus.languages.currencies import is_currency_code
from plansmith.corpus.languages.de import German
from plansmith.corpus.languages.detection import check_script, find_language
from plansmith.corpus.languages.en import English
from plansmith.corpus.languages.es import Spanish
from plansmith.corpus.languages.fr import French
from plansmith.corpus.words import fold

__all__ = ["LANGUAGES", "Language", "check_script", "detect", "is_currency_code", "month_number"]

_KNOWN = (English(), German(), Spanish(), French())
LANGUAGES: dict[str, Language] = {language.code: language for language in (*_KNOWN, Language())}


def detect(words: Iterable[str]) -> str:
    """The key of the language that these lower-cased words are in. Refuses a script with no spaces."""
    sample = list(words)
    if language := find_language(sample, _KNOWN):
        return language.code
    check_script(sample)
    return Language.code


@cache
def _months(*languages: Language) -> Mapping[str, int]:
    numbers = defaultdict(set)
    for language in languages:
        for number, name in enumerate(language.months, 1):
            for spelt in (name, name[:3], name[:4], language.short_months[number - 1].rstrip(".")):
                numbers[fold(spelt)].add(number)
    # "Jui" begins both "juin" and "juillet".
    return {name: min(found) for name, found in numbers.items() if len(found) == 1}


def month_number(name: str) -> int:
    """The month that a name or its abbreviation means in any known language; 0 if none."""
    # Each language's names take a moment to load. None disputes one of the first's.
    return _months(_KNOWN[0]).get(folded := fold(name)) or _months(*_KNOWN).get(folded, 0)

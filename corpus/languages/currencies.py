"""The codes, symbols and names of currencies, from Babel."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Mapping
from functools import cache

from babel.core import Locale, get_global

_ASIDE = re.compile(r" \(.*\)")


def is_currency_code(text: str) -> bool:
    """Whether a text is an ISO 4217 code, past or present, in capitals."""
    return len(text) == 3 and text.isupper() and text in get_global("all_currencies")


@cache
def _in_use() -> frozenset[str]:
    histories = get_global("territory_currencies").values()
    return frozenset(code for history in histories for code, _, end, tender in history if tender and not end)


@cache
def by_symbol() -> Mapping[str, frozenset[str]]:
    """The currencies in use that each symbol may mean: "CA$" one, and "$" all that have it in theirs."""
    found = defaultdict(set)
    # Symbols cross borders. French has one for most currencies that share a sign: "$AR", "£FK".
    for locale in ("en", "fr", "fr_CA"):
        for code, symbol in Locale.parse(locale).currency_symbols.items():
            if code in _in_use() and not symbol.isalpha():
                found[symbol].add(code)
                found["".join(mark for mark in symbol if unicodedata.category(mark) == "Sc")].add(code)
    return {symbol: frozenset(codes) for symbol, codes in found.items() if symbol}


@cache
def by_name(language: str, noun_first: bool) -> Mapping[str, frozenset[str]]:
    """The currencies in use that each lower-cased name may mean: "us dollars" one, and "dollars" many."""
    from babel.numbers import get_currency_name

    locale, found = Locale(language), defaultdict(set)
    for code in _in_use() & set(locale.currencies):
        for count in (None, 1, 2):
            name = _ASIDE.sub("", get_currency_name(code, count, locale)).lower()
            found[name].add(code)
            found[re.split(r"[ -]", name)[0 if noun_first else -1]].add(code)
    return {name: frozenset(codes) for name, codes in found.items()}

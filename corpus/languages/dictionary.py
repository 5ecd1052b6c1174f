"""Simplemma's dictionaries of word forms. Each loads in up to half a second, when it is first asked."""

from functools import lru_cache


@lru_cache(maxsize=1 << 14)
def lemma(word: str, code: str) -> str | None:
    """The dictionary form of a word; None if the language's dictionary lacks it."""
    from simplemma.strategies import DictionaryLookupStrategy
    from simplemma.strategies.dictionaries import LOW_MEMORY_DICTIONARY_FACTORY

    return DictionaryLookupStrategy(LOW_MEMORY_DICTIONARY_FACTORY).get_lemma(word, code)

"""Shorter ways to name an entity that has been named before."""

import re
from collections.abc import Container
from enum import StrEnum

from plansmith.corpus.languages import Language

_QUALIFIED = re.compile(r"([^,()]+?)(?:, ([^,]+)| \([^()]+\))")
_PERSONAL = re.compile(r"([^\W\d]{2,}(?:-\w+)?)(?: [^\W\d]+\.?){0,2} ([^\W\d][\w'’-]+)")


class Shortening(StrEnum):
    """In the order in which they are preferred."""

    NOUN = "noun"
    """"The airport" for Aarhus Airport."""
    LAST_WORD = "last word"
    FIRST_WORD = "first word"
    UNQUALIFIED = "unqualified"
    """"Holt County" for Holt County, Nebraska."""


def split_qualifier(name: str, language: Language) -> tuple[str, str]:
    """A name proper, and the name after its comma that tells it from its namesakes. A list stays whole."""
    found = ("," in name or "(" in name) and _QUALIFIED.fullmatch(name)
    if not found or not name[0].isupper() or f" {language.conjunction} " in (found[2] or ""):
        return name, ""
    return (found[1], found[2] or "") if not found[2] or found[2][0].isupper() else (name, "")


def group_of(name: str, whole: str, language: Language) -> str:
    """A group's name without that of what it is said to belong to: "Germans" for Germans of Romania."""
    words = name.removesuffix(f" {whole}").removesuffix(f" {language.article}").split(" ")
    if (
        name.endswith(f" {whole}")
        and len(words) > 1
        and words[-1] in language.belonging | language.containing
    ):
        return " ".join(words[:-1]) if language.names_many(words[-2].lower()) else name
    return name


def head_noun(name: str, language: Language) -> str:
    """The word of a name that may say what it names: the last before any small word."""
    words = split_qualifier(name, language)[0].split(" ")
    ends = [at for at, word in enumerate(words) if at and word in language.function_words]
    return words[(ends[0] if ends else len(words)) - 1].lower() if len(words) > 1 else ""


def shorten(name: str, how: Shortening, language: Language, nouns: Container[str]) -> str:
    """Nothing if a name has no such form. `nouns` are those that writers use in place of names."""
    core = split_qualifier(name, language)[0]
    if how is Shortening.UNQUALIFIED:
        return core if core != name else ""
    if how is Shortening.NOUN:
        noun = head_noun(name, language)
        return f"{language.article} {noun}" if language.article and noun in nouns else ""
    found = _PERSONAL.fullmatch(core)
    if not found or not all(word[0].isupper() for word in core.split(" ")):
        return ""
    word = found[1 if how is Shortening.FIRST_WORD else 2]
    titular = word.lower() in language.function_words | language.abbreviations or word.isupper()
    return "" if titular else word

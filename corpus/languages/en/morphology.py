"""English word forms: number, participles and the indefinite article."""

import re

from plansmith.corpus.languages.base import word_set
from plansmith.corpus.languages.dictionary import lemma
from plansmith.corpus.languages.en.lexicon import lemmas, plurals, verb_forms
from plansmith.corpus.words import fold

_MASS = word_set(
    """information staff equipment parking music software aircraft fish access air water breakfast internet
    power service support storage luggage furniture delivery pain asthma cash stock damage"""
)
"""The lexicon gives a plural to nearly every noun; in a field's name, these have none."""
_ABSTRACT = re.compile(r"(?:ing|ion|[ae]nce|ity|ment|ness|sis|itis|ia|ism|age)$")
_DOUBTFUL_PLURAL = re.compile(r"(?:ies|ves|oes|[^s]ses|ches)$")
_VOWEL_SOUND = re.compile(
    r"(?!uni[^nmd]|unanim|ubi|u[st][aeiou]|ur[aeiou]|uk[ru]|eu|ewe|one\b|once)[aeiou]|hour|hono|honest|heir"
    r"|8|1[18](?:[0-9]{2}\b|(?:,?[0-9]{3})*(?![0-9]))"
)
_INITIALS = re.compile(r"[A-Z]+(?=s?(?![^\W\d]))|[a-z](?![^\W\d])|[a-z](?=[A-Z]{2})")
_SYLLABLES = re.compile(r"(?:[FS]L|FR|S[CHKMNPTW]|[^AEIOU])?[AEIOU].*[^AEIOU].*")
_SPOKEN = word_set("sim rom lan mac")
"""Three initials that are said as a word, though the lexicon has no such noun."""


def _counted(word: str) -> str | None:
    """The lexicon's singular of a word; None if it has no noun or verb of this form."""
    found = lemmas(word)
    if "noun" not in found:  # "Assists" is there only as a verb.
        return next((verb for verb in found.get("verb", ()) if verb_forms(verb)[1] == word), None)
    if word == found["noun"][0] or (word in found["noun"] and not word.endswith("s")):
        return word
    nouns = [noun for noun in found["noun"] if word in plurals(noun)]
    return max(nouns, key=lambda noun: noun.endswith("f"), default=word)  # "leaves"


def is_plural(noun: str) -> bool:
    """Whether a lower-case noun names more than one."""
    if known := _counted(noun):
        return known != noun or noun == "people"
    return noun.endswith("s") and not noun.endswith(("ss", "us", "is")) and not lemmas(noun)


def singular(noun: str) -> str:
    """One of what a plural names; any other word as it is."""
    if noun.istitle():
        return singular(noun.lower()).capitalize()
    if noun == "people":
        return "person"
    if not is_plural(noun) or (len(noun) < 4 and not _counted(noun)):
        return noun
    # Spelling cannot tell "calories" from "galleries". The larger dictionary is slow to load.
    found = _counted(noun) or (_DOUBTFUL_PLURAL.search(noun) and lemma(noun, "en"))
    return found or re.sub(r"(?:(?<=ss)|(?<=[cs]h)|(?<=x))es$|s$", "", re.sub("ies$", "y", noun))


def plural(noun: str) -> str:
    """Many of what a noun names."""
    if is_plural(noun) or noun in _MASS or not noun.isalpha() or is_participle(noun):
        return noun
    return "people" if noun == "person" else next(iter(plurals(noun)), "") or _with_s(noun)


def _with_s(word: str) -> str:
    if re.search(r"[^aeiou]y$", word):
        return word[:-1] + "ies"
    return word + ("es" if re.search(r"(s|x|z|ch|sh)$", word) else "s")


def is_countable(noun: str) -> bool:
    """Whether a word is a known singular noun that needs an article."""
    forms = plurals(noun)
    if not forms or noun in _MASS or forms[0] == noun or is_plural(noun):
        return False
    return noun not in forms or not _ABSTRACT.search(noun)


def third_person(verb: str) -> str:
    """A verb as it goes with "it"."""
    return verb_forms(verb)[1] or _with_s(verb)


def passive(verb: str, past: bool) -> str:
    """ "Is owned", or "was built"; nothing if it is no known verb."""
    return next((f"{'was' if past else 'is'} {form}" for form in verb_forms(verb)[0]), "")


def base_verb(verb: str) -> str:
    """A verb that goes with "it", as it goes with "they"."""
    known = (base for base in lemmas(verb).get("verb", ()) if verb_forms(base)[1] == verb)
    return next(known, "") or singular(verb)


def is_participle(word: str) -> bool:
    """Whether a word is a past participle, but not one such as "ground" or "cost" that is a noun too."""
    found = lemmas(word)
    if "verb" not in found:
        return len(word) > 4 and word.endswith("ed") and "noun" not in found and not word.endswith("eed")
    verbs = [verb for verb in found["verb"] if word in verb_forms(verb)[0]]
    return word == "born" or bool(
        verbs and ("noun" not in found or (word.endswith(("ed", "en", "wn")) and word not in verbs))
    )


def indefinite(filler: str) -> str:
    """The article that goes with the first sound of a word: "a SIM", "an EU", "an hour"."""
    filler = filler.lstrip("\"'“‘([$£€")
    if (initials := _INITIALS.match(filler)) and not _is_spoken(initials[0]):
        return "an" if filler[0].upper() in "AEFHILMNORSX" else "a"
    return "an" if _VOWEL_SOUND.match(fold(filler)) else "a"


def _is_spoken(capitals: str) -> bool:
    """Whether capitals are said as a word, and not letter by letter."""
    word = capitals.lower()
    if len(word) == 3:
        return word in _SPOKEN or bool(plurals(word) and word[1] in "aeiou")
    return len(word) > 3 and (bool(lemmas(word)) or (word[0] != "u" and bool(_SYLLABLES.fullmatch(capitals))))

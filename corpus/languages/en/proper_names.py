"""What the words of an English name show: whether it takes "the", and whether it can be a person's."""

import re
from functools import lru_cache

from plansmith.corpus.languages.en.lexicon import lemmas, plurals
from plansmith.corpus.languages.en.morphology import singular
from plansmith.corpus.languages.en.wordnet import NAMED, Is, Meanings, meanings

_THING = re.compile(r"^[A-Z].* [a-z]+$|\d|\b(?![IVX]+\b)[A-Z]{2,}\b|(?:[A-Z]\.){3}|[a-z] (?:[A-Z]\.){2}$")
_QUALIFIER = re.compile(r" (?:of |in |at |for |\()|, ")
_PERSONAL = re.compile(r"(?:(?:[^\W\d_][^\W\d_A-Z]*\.?-?){1,2} ){1,3}(?:[^\W\d_]|['’-]){2,}")
_ISLANDS = ("ands", "ines", "ives", "amas", "elles", "ates")
_HOMELY = re.compile(r"(?=.{,6}$)[^aeiou]*[aeiou]+[^aeiou]*(?:[aeiou][^aeiou]*)?e?(?<!um)")
"""The common nouns that are surnames too are short, and not Latin: Hall, Church, Castle."""
_NOTHING = Meanings()


@lru_cache(maxsize=1 << 12)
def _as_head(word: str) -> Meanings:
    """What the last word of a name stands for. Many areas together take the article: "the Faroe Islands"."""
    one = singular(word.lower())
    found = meanings(one)
    if one == word.lower():
        return found
    usual = found.usual - {Is.WITH_ARTICLE, Is.WITHOUT_ARTICLE, Is.SITE}
    usual |= {Is.WITH_ARTICLE} if found.mostly(Is.AREA, Is.TERRAIN) else set()
    return found._replace(usual=usual, possible=usual | found.possible & {Is.ORGANISATION})


@lru_cache(maxsize=256)  # Several questions are asked of each name.
def _head(name: str) -> Meanings:
    """What the noun of a name says that it names; nothing where that may be a surname."""
    start, space, last = _QUALIFIER.split(name, 1)[0].rpartition(" ")
    named = (space or f"{last} of " in name) and last[1:].islower()
    return _as_head(last) if named else _NOTHING


def _may_be_surname(name: str) -> bool:
    """Whether a name is two words, of which the last is one such as people are called after: "Jo Hall"."""
    first, _, last = name.partition(" ")
    if not (first.istitle() and last.istitle() and _HOMELY.fullmatch(last.lower())):
        return False
    if meanings(last).mostly(Is.SURNAME):
        return True
    if meanings(first).mostly(Is.GIVEN_NAME):
        return not _head(name).mostly(Is.ORGANISATION, Is.AREA) or _head(name).may_be(Is.SITE)
    return _head(name).may_be(Is.SITE, Is.TERRAIN) and "adj" not in {*lemmas(first.lower()), *lemmas(first)}


def takes_article(name: str, is_country: bool) -> bool:
    """Whether a name that begins with a capital or a figure, and with no small word, needs "the"."""
    start, of, rest = name.partition(" of ")
    words, head = start.split(" "), _head(name)
    # A town is often named after a lake or a bridge: "Bear Lake, Utah".
    town = ", " in name and head.mostly(Is.TERRAIN, Is.SITE)
    usual = head.may_be(Is.WITH_ARTICLE) and not head.mostly(Is.WITHOUT_ARTICLE, Is.PERSON) and not town
    water = head.mostly(Is.TERRAIN) and not head.may_be(Is.SITE, Is.ORGANISATION)
    personal = usual and _may_be_surname(name) and (not water or meanings(words[0]).mostly(Is.GIVEN_NAME))
    if (usual and not personal) or (is_country and name.endswith(_ISLANDS)):
        return "'s " not in start
    if "'" in start or not name[0].isupper():
        return False
    if of:
        return (rest[:1].isupper() or rest.startswith("the ")) and "noun" in lemmas(words[-1].lower())
    # "The Indian Air Force", but not "Indian rice" or "Turkish Airlines".
    named = len(words) > 1 and words[0][-2:] in ("an", "sh", "ch", "se") and words[-1].istitle()
    return named and "adj" in lemmas(words[0]) and bool(plurals(words[-1].lower()))


def names_thing(name: str) -> bool:
    """Whether a name is plainly no person's. Two words may be one all the same: "Jo Hall"."""
    head = _head(name)
    known = head.may_be(*NAMED, Is.WITH_ARTICLE) and not head.mostly(Is.PERSON) and not _may_be_surname(name)
    return known or bool(_THING.search(name))


def names_site(name: str) -> bool:
    """Whether a name is that of a building or an institution."""
    head = _head(name)
    other = head.mostly(Is.PERSON, Is.TERRAIN, Is.MACHINE, Is.MATTER, Is.PRODUCT)
    if not head.may_be(Is.SITE) or name.rpartition(" ")[2].islower():
        return False
    if _may_be_surname(name) and meanings(name.partition(" ")[0]).mostly(Is.GIVEN_NAME):
        return False
    return head.mostly(Is.SITE) or not (other or ", " in name)


def may_name_person(name: str) -> bool:
    """Whether a name is built like a given name and a surname."""
    words = name.lower().split(" ")
    if not (_PERSONAL.fullmatch(name) and name[0].isupper()) or names_thing(name):
        return False
    return not words[-1].endswith("s") or not lemmas(words[-1]) or not lemmas(words[0])

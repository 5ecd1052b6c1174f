"""What the words of an English name show: whether it takes "the", and whether it can be a person's."""

import re
from functools import lru_cache
from typing import NamedTuple

from plansmith.corpus.languages.en.lexicon import lemmas, plurals
from plansmith.corpus.languages.en.morphology import is_participle, singular
from plansmith.corpus.languages.en.wordnet import NAMED, As, Meanings, meanings

_FIGURE, _ENDS_COMMON = re.compile(r"\d"), re.compile(r"[A-Z].* (?:[a-z]+|[A-HJ-UWYZ])$")
_CAPITALS = re.compile(r"[A-Z][A-Z.]")
"""All that has `_INITIALS` has these, which are far quicker to seek."""
_INITIALS = re.compile(r"\b(?![IVX]+\b)[A-Z]{2,}\b|(?:[A-Z]\.){3}|[a-z] (?:[A-Z]\.){2}$")
_QUALIFIER = re.compile(r" (?:of |in |at |for |\()|, ")
_PERSONAL = re.compile(r"(?:(?:[^\W\d_][^\W\d_A-Z]*\.?-?){1,2} ){1,3}(?:[^\W\d_]|['’-]){2,}")
_OF_A_YEAR = re.compile(r"(?:1[6-9]|20)\d\d(?:[–-]\d+ [A-Z]| [A-Z]\S+ [A-Z][a-z])")
"""A contest or a season: "2012 Summer Olympics"."""
_MODEL = re.compile(r"(?!The )[A-Z][a-z]\S* .*[A-Z]-?\d")
_OF_STATE = frozenset(["National", "Federal", "Royal", "Supreme"])
"""The adjectives that make a body the only one of its kind."""
_ISLANDS = ("ands", "ines", "ives", "amas", "elles", "ates")
_HOMELY = re.compile(r"(?=.{,6}$)[^aeiou]*[aeiou]+[^aeiou]*(?:[aeiou][^aeiou]*)?e?(?<!um)")
"""The common nouns that are surnames too are short, and not Latin: Hall, Church, Castle."""


class _Head(NamedTuple):
    """What the noun of a name says that it names."""

    meanings: Meanings = Meanings()
    article: bool = False
    thing: bool = False
    site: bool = False
    """These three hold unless the rest of the name speaks against them."""


_NOTHING = _Head()


@lru_cache(maxsize=1 << 12)
def _as_head(word: str) -> _Head:
    """Many areas together take the article: "the Faroe Islands"."""
    one = singular(word.lower())
    found = meanings(one)
    if one != word.lower():
        usual = found.usual - {As.WITH_ARTICLE, As.WITHOUT_ARTICLE, As.SITE}
        usual |= {As.WITH_ARTICLE} if found.mostly(As.AREA, As.TERRAIN) else set()
        found = found._replace(usual=usual, possible=usual | found.possible & {As.ORGANISATION})
    return _Head(
        found,
        found.may_be(As.WITH_ARTICLE) and not found.mostly(As.WITHOUT_ARTICLE, As.PERSON),
        found.may_be(*NAMED, As.WITH_ARTICLE) and not found.mostly(As.PERSON),
        found.may_be(As.SITE),
    )


def _head(name: str) -> _Head:
    """Nothing for a word that stands alone, since it may be a surname."""
    qualifier = _QUALIFIER.search(name)
    _, space, last = (name[: qualifier.start()] if qualifier else name).rpartition(" ")
    return _as_head(last) if last[1:].islower() and (space or f"{last} of " in name) else _NOTHING


def _may_be_surname(name: str, head: Meanings) -> bool:
    """Whether a name is two words, of which the last is one such as people are called after: "Jo Hall"."""
    first, _, last = name.partition(" ")
    if not (first.istitle() and last.istitle() and _HOMELY.fullmatch(last.lower())):
        return False
    # An English noun for a body of persons seldom ends as "Obi" does.
    if meanings(last).mostly(As.SURNAME) or (last[-1] in "iou" and head.mostly(As.ORGANISATION)):
        return True
    if meanings(first).mostly(As.GIVEN_NAME):
        return not head.mostly(As.ORGANISATION, As.AREA) or head.may_be(As.SITE)
    return head.may_be(As.SITE, As.TERRAIN) and "adj" not in {*lemmas(first.lower()), *lemmas(first)}


def _is_named_after(name: str, head: Meanings) -> bool:
    """Whether a name is a town's or a person's, in spite of its noun: "Bear Lake, Utah"."""
    if ", " in name and head.mostly(As.TERRAIN, As.SITE):
        return True
    if not _may_be_surname(name, head):
        return False
    water = head.mostly(As.TERRAIN) and not head.may_be(As.SITE, As.ORGANISATION)
    return not water or meanings(name.partition(" ")[0]).mostly(As.GIVEN_NAME)


@lru_cache(maxsize=1 << 12)
def _opens_water(word: str) -> bool:
    """Whether a noun brings the article even before a name: "the River Tay", but "Lake Erie"."""
    return word.istitle() and meanings(word.lower()).mostly(As.STREAM)


def _names_team(name: str) -> bool:
    """Whether a name is that of a place, and then a plural of beasts or persons: "Hull Pirates"."""
    place, _, last = name.rpartition(" ")
    one = singular(last.lower())
    members = last.istitle() and one != last.lower() and meanings(one).mostly(As.CREATURE, As.PERSON)
    return members and meanings(place).mostly(As.AREA) and not meanings(place).mostly(As.GIVEN_NAME)


def takes_article(name: str, is_country: bool) -> bool:
    """Whether a name that begins with a capital or a figure, and with no small word, needs "the"."""
    start, of, rest = name.partition(" of ")
    head = _head(name)
    if (head.article and not _is_named_after(name, head.meanings)) or (
        is_country and name.endswith(_ISLANDS)
    ):
        return "'s " not in start
    if name[0] in "12" and _OF_A_YEAR.match(name):
        return True
    first, space, _ = start.partition(" ")
    if first in _OF_STATE and head.meanings.may_be(As.ORGANISATION, As.SITE):
        return not head.meanings.may_be(As.WITHOUT_ARTICLE, As.MENTOR) and name[-1] != "s"
    if space and (_opens_water(first) or (name[-1] == "s" and _names_team(name))):
        return "," not in name
    if (
        not (of or (space and first.endswith(("an", "sh", "ch", "se"))))
        or "'" in start
        or not name[0].isupper()
    ):
        return False
    last = start.rpartition(" ")[2]
    if of:
        return (rest[:1].isupper() or rest.startswith("the ")) and (
            "noun" in lemmas(last.lower()) or meanings(last.lower()).mostly(As.INDIVIDUAL)
        )
    # "The Indian Air Force", but not "Indian rice" or "Turkish Airlines".
    return last.istitle() and "adj" in lemmas(first) and bool(plurals(last.lower()))


def is_built_as(name: str, kind: As) -> bool:
    """Whether a name is that of a make of machine, of a species or of an office, whichever is asked."""
    if kind is As.MACHINE:
        return bool(_MODEL.match(name))
    _, space, last = name.rpartition(" ")
    if kind is As.INDIVIDUAL:
        return not space and meanings(last.lower()).mostly(As.INDIVIDUAL)
    return bool(space) and last.islower() and _is_species(last)


@lru_cache(maxsize=1 << 12)
def _is_species(noun: str) -> bool:
    return meanings(noun).mostly(As.CREATURE, As.MACHINE) and not meanings(noun).may_be(As.MATTER)


def names_thing(name: str) -> bool:
    """Whether a name is plainly no person's. Two words may be one all the same: "Jo Hall"."""
    if (
        _FIGURE.search(name)
        or _ENDS_COMMON.match(name)
        or (_CAPITALS.search(name) and _INITIALS.search(name))
    ):
        return True
    head = _head(name)
    return head.thing and not _may_be_surname(name, head.meanings)


def names_site(name: str) -> bool:
    """Whether a name is that of a building or an institution."""
    head, _, _, site = _head(name)
    if not site or name.rpartition(" ")[2].islower():
        return False
    if _may_be_surname(name, head) and meanings(name.partition(" ")[0]).mostly(As.GIVEN_NAME):
        return False
    other = head.mostly(As.PERSON, As.TERRAIN, As.MACHINE, As.MATTER, As.PRODUCT)
    return head.mostly(As.SITE) or not (other or ", " in name)


@lru_cache(maxsize=1 << 12)
def is_commonplace(word: str) -> bool:
    """Whether a word with a capital is a noun for what has no name of its own: "Chess"."""
    found = meanings(word.lower())
    if meanings(word).known or "adj" in lemmas(word):
        return False
    if found.mostly(As.MATTER, As.INSTRUMENT, As.COMMONPLACE) or (
        is_participle(word.lower()) and lemmas(word.lower())
    ):
        return True
    return found.may_be(As.COMMONPLACE) and not found.may_be(As.PERSON, As.MACHINE, As.PRODUCT, *NAMED)


@lru_cache(maxsize=1 << 12)
def _is_only_name(word: str) -> bool:
    """Whether a word is no common noun, no adjective and no place."""
    lower = word.lower()
    common = lemmas(lower) or meanings(lower).known or "adj" in lemmas(word)
    return len(word) > 1 and not (common or meanings(word).mostly(As.AREA, As.TERRAIN))


def sounds_personal(name: str) -> bool:
    """See `Language.sounds_personal`."""
    first, _, rest = name.partition(" ")
    given = bool(rest) and meanings(first).mostly(As.GIVEN_NAME)
    first_fits, last_fits = _is_only_name(first), _is_only_name(name.rpartition(" ")[2])
    return (
        first_fits or last_fits if given else first_fits and last_fits and " " not in rest
    ) and may_name_person(name)


def describes_thing(words: str) -> bool | None:
    """See `Language.describes_thing`."""
    last = words.partition(",")[0].rpartition(" ")[2]
    found = meanings(last if last.islower() else "")
    if found.may_be(As.PERSON):
        return False if found.mostly(As.PERSON) else None
    return found.may_be(As.PRODUCT, As.MACHINE, As.MATTER, *NAMED) or None


def may_name_person(name: str) -> bool:
    """Whether a name is built like a given name and a surname."""
    if not name[:1].isupper() or names_thing(name) or not _PERSONAL.fullmatch(name):
        return False
    words = name.lower().split(" ")
    return not words[-1].endswith("s") or not lemmas(words[-1]) or not lemmas(words[0])

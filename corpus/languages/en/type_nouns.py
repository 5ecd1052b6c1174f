"""What the noun in a type's name shows of its values, and of the things that have it."""

from functools import lru_cache

from plansmith.corpus.languages.base import word_set
from plansmith.corpus.languages.en.lexicon import lemmas, plurals
from plansmith.corpus.languages.en.morphology import is_participle, is_plural, singular
from plansmith.corpus.words import name_words

PREPOSITIONS = word_set("of by in at on to for from with as into under after before")
AGENTS = {
    noun: f"{tense} {participle} by"
    for tense, pairs in (
        ("is", "manager:managed operator:operated operating:operated owner:owned publisher:published"),
        ("is", "distributor:distributed maintainer:maintained sponsor:sponsored supplier:supplied"),
        ("was", "builder:built composer:composed creator:created designer:designed developer:developed"),
        ("was", "discoverer:discovered founder:founded illustrator:illustrated"),
        ("was", "inventor:invented manufacturer:manufactured producer:produced writer:written"),
    )
    for noun, participle in (pair.split(":") for pair in pairs.split())
}
"""Who does something to the subject -> the words that say so."""
EVENTS = {
    "birth": "was born",
    "death": "died",
    "burial": "was buried",
    "discovery": "was discovered",
    "formation": "was formed",
    **dict.fromkeys(("founding", "foundation"), "was founded"),
}
"""Those that are past once a record has their date or place, as a release or an opening need not be."""
PLACE_SIZES = {
    noun: size
    for size, nouns in enumerate(
        ("village town city municipality", "county district", "state province", "country"), 1
    )
    for noun in nouns.split()
}
"""A place lies within the larger one that is given with it."""
_SOMEWHERE = word_set("place location region")
AREAS = word_set("area community department island islands peninsula region territory valley").union(
    PLACE_SIZES
)
_CLASSES = word_set(
    """type kind sort class category genre style status colour color material occupation profession ingredient
    course variation variety flavour flavor fuel instrument sport industry discipline product shape"""
)
"""The nouns for what a thing is like, whose values are common words."""
_PERSONS = word_set(
    """actor architect author captain chairman chairperson child coach composer creator dean designer director
    discoverer editor father governor illustrator inventor leader manager mayor mother parent president rector
    singer spouse star writer"""
)
_OF_SITES = word_set("address altitude architect campus elevation location postcode")
_OF_PERSONS = word_set("birth death burial nationality occupation profession spouse citizenship")
_OF_THINGS = word_set(
    """area capacity capital currency elevation headquarters ingredient length location material population
    postcode price width"""
)


def head(words: list[str]) -> int:
    """The place of the noun that a name is about: "place" in "place of birth", "city" in "city served"."""
    ends = [at for at, word in enumerate(words) if at and (word in PREPOSITIONS or word in ("(", "above"))]
    last = (ends[0] if ends else len(words)) - 1
    after = last > 0 and is_plural(words[last - 1]) and "adj" in lemmas(words[last])
    return last - (after or (last > 0 and is_participle(words[last])))


def _halves(word: str) -> list[str]:
    """The two words of one that no dictionary has: "fullname"."""
    if word.islower() and not lemmas(word) and not is_participle(word):
        for cut in range(4, len(word) - 3):
            if plurals(singular(word[cut:])) and lemmas(word[:cut]).keys() & {"adj", "noun"}:
                return [word[:cut], word[cut:]]
    return [word]


def plain_words(name: str) -> list[str]:
    """The words of a type's name, in lower case unless they are initials or such as "Latin"."""
    # A name with spaces that begins in lower case is written as prose is.
    prose = name[:1].islower() and name.count(" ") > 1
    words = [
        word if prose or (word.isupper() and len(word) > 1) else word.lower() for word in name_words(name)
    ]
    words = [half for word in words for half in _halves(word)]
    return [
        word.title() if "adj" in lemmas(word.title()) and "adj" not in lemmas(word) else word
        for word in words
    ]


@lru_cache(maxsize=1 << 12)
def _noun(name: str) -> str:
    words = plain_words(name)
    words = words[:-1] if len(words) > 1 and words[-1] == "name" else words
    return singular(words[head(words)])


@lru_cache(maxsize=1 << 12)
def names_class(name: str) -> bool:
    """Whether the noun that a type's name is about is one such as "kind" or "status"."""
    words = plain_words(name)
    return not _CLASSES.isdisjoint(lemmas(words[head(words)]).get("noun", ()))


@lru_cache(maxsize=1 << 12)
def place_size(name: str) -> int | None:
    """See `Language.place_size`."""
    words = plain_words(name)
    noun = words[head(words)]
    if len(words) == 1 and (noun in PLACE_SIZES or noun in _SOMEWHERE):
        return PLACE_SIZES.get(noun, 0)
    return -1 if noun in _SOMEWHERE - {"region"} or noun.endswith("place") else None


def gives_area(name: str) -> bool:
    """See `Language.gives_area`."""
    return place_size(name) is not None or _noun(name) in (*PLACE_SIZES, "capital", "hometown")


def locates(name: str) -> bool:
    """See `Language.locates`."""
    return _noun(name) in _OF_SITES or 0 < (place_size(name) or 0) < PLACE_SIZES["country"]


def is_person(name: str, slot: str) -> bool | None:
    """See `Language.role_is_person`."""
    words, noun = plain_words(name), _noun(name)
    if slot == "object":
        return True if noun in _PERSONS else False if noun in PLACE_SIZES or noun in _SOMEWHERE else None
    if not _OF_PERSONS.isdisjoint(words):
        return True
    owned = noun in AGENTS and noun not in ("creator", "manager", "sponsor", "publisher", "producer")
    return False if noun in _OF_THINGS or owned else None


def gist(name: str) -> str:
    """What two names for one relation share: `placeOfDeath` and `deathPlace`, `leader` and `leaderName`."""
    words = plain_words(name)
    if len(words) == 3 and words[1] == "of":
        words = [words[2], words[0]]
    if len(words) == 2 and words[1] == "name" and words[0] in _PERSONS:
        words = words[:1]
    return "".join(map(singular, words))

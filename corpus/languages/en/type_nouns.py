"""What the noun in a type's name shows of its values, and of the things that have it."""

from functools import lru_cache

from plansmith.corpus.languages.base import word_set
from plansmith.corpus.languages.en.lexicon import lemmas, plurals
from plansmith.corpus.languages.en.morphology import is_participle, is_plural, singular
from plansmith.corpus.languages.en.wordnet import As, Meanings, meanings
from plansmith.corpus.words import name_words

PREPOSITIONS = word_set("of by in at on to for from with as into under after before")
LIFE = {"birth": "was born", "death": "died", "burial": "was buried"}
"""The events that only a person has, with their verbs, which no rule makes of the nouns."""
_PLACE_SIZES = {As.TOWN: 1, As.DISTRICT: 2, As.STATE: 3, As.COUNTRY: 4}
"""A place lies within the larger one that is given with it."""


def head(words: list[str]) -> int:
    """The place of the noun that a name is about: "place" in "place of birth", "city" in "city served"."""
    ends = [at for at, word in enumerate(words) if at and (word in PREPOSITIONS or word in ("(", "above"))]
    last = (ends[0] if ends else len(words)) - 1
    after = last > 0 and is_plural(words[last - 1]) and "adj" in lemmas(words[last])
    return last - (after or (last > 0 and is_participle(words[last])))


def _halves(word: str) -> list[str]:
    """The two words of one that no dictionary has: "fullname"."""
    if word.islower() and not (lemmas(word) or meanings(word).known) and not is_participle(word):
        for cut in range(4, len(word) - 3):
            if plurals(singular(word[cut:])) and lemmas(word[:cut]).keys() & {"adj", "noun"}:
                return [word[:cut], word[cut:]]
    return [word]


def _is_initials(word: str) -> bool:
    return meanings(word).mostly(As.INITIALS) and not lemmas(word)


def plain_words(name: str) -> list[str]:
    """The words of a type's name, in lower case unless they are initials or such as "Latin"."""
    return _words(name).copy()


@lru_cache(maxsize=1 << 12)
def _words(name: str) -> list[str]:
    # A name with spaces that begins in lower case is written as prose is.
    prose = name[:1].islower() and name.count(" ") > 1
    words = [
        word if prose or (word.isupper() and len(word) > 1) else word.lower() for word in name_words(name)
    ]
    words = [half for word in words for half in _halves(word)]
    words = [word.upper() if _is_initials(word) else word for word in words]
    return [
        word.title() if "adj" in lemmas(word.title()) and "adj" not in lemmas(word) else word
        for word in words
    ]


@lru_cache(maxsize=1 << 12)
def _noun(name: str) -> str:
    words = plain_words(name)
    if len(words) > 1 and words[-1] == "name" and "adj" not in lemmas(words[-2]):
        words = words[:-1]
    return singular(words[head(words)])


def _about(name: str) -> Meanings:
    return meanings(_noun(name))


@lru_cache(maxsize=1 << 12)
def names_class(name: str) -> bool:
    """Whether the noun that a type's name is about is one such as "kind" or "status"."""
    words = plain_words(name)
    noun = meanings(singular(words[head(words)]))
    if noun.mostly(As.RANK):
        return False
    if noun.mostly(As.KIND, As.QUALITY, As.CALLING, As.MATTER):
        return True
    other = noun.may_be(As.PERSON, As.ORGANISATION, As.NAME, As.POSITION, As.SITE)
    return noun.may_be(As.QUALITY, As.VARIANT, As.COMPONENT, As.KIND) and not other


@lru_cache(maxsize=1 << 12)
def takes_names(name: str) -> bool:
    """Whether a type's values may be called anything: an album's, a team's, or those of `followedBy`."""
    found = _about(name)
    named = found.mostly(
        As.PERSON, As.ORGANISATION, As.SITE, As.AREA, As.PRODUCT, As.NAME, As.RANK, As.LANGUAGE
    )
    last = plain_words(name)[-1]
    return last not in ("for", "with") and (named or not found.known or last in PREPOSITIONS | {"name"})


@lru_cache(maxsize=1 << 12)
def quotes(name: str) -> bool:
    """See `Language.quotes`."""
    return _about(name).mostly(As.SAYING)


@lru_cache(maxsize=1 << 12)
def gives_amount(name: str) -> bool:
    """See `Language.gives_amount`."""
    words = plain_words(name)
    counts = (
        words[:2] == ["number", "of"]
        or is_plural(words[head(words)])
        or "total" in words
        or words[-1] == "count"
    )
    return counts or (_about(name).may_be(As.AMOUNT) and not _about(name).may_be(As.CODE))


@lru_cache(maxsize=1 << 12)
def articled(name: str, slot: str) -> As | None:
    """The class of the names that take "the" in a type's slot, though they may not elsewhere."""
    found = _about(name)
    if slot != "object":
        return As.CREATURE if slot == "subject" else None
    if found.may_be(As.MACHINE) and not found.may_be(As.SITE, As.ORGANISATION):
        return As.MACHINE
    words = plain_words(name)
    titles = len(words) > 1 and meanings(words[-2]).mostly(As.INDIVIDUAL) and words[-1] == "title"
    return As.INDIVIDUAL if titles else None


def noun_size(noun: str) -> int | None:
    """How large a place a noun names: 1 for a town, up to 4 for a country, and 0 if that is open."""
    found = meanings(noun)
    sizes = [size for kind, size in _PLACE_SIZES.items() if found.mostly(kind)]
    # "Village" is more often its people, but "land" and "part" are more often no place at all.
    sizes = sizes or [1] * (found.may_be(As.TOWN) and not found.mostly(As.SITE, As.PERSON))
    return sizes[0] if sizes else 0 if found.mostly(As.SOMEWHERE) else None


def is_verb(words: list[str]) -> bool:
    """Whether a name is one word, and more likely a verb than a plural: `crosses`."""
    found = lemmas(words[0])
    third = len(words) == 1 and "verb" in found and is_plural(words[0])
    return third and (meanings(singular(words[0])).mostly(As.VERB) or not meanings(singular(words[0])).known)


def is_located(words: list[str]) -> bool:
    """Whether all before a name's last word only says that it is where the subject is: `locationCity`."""
    return words[:-1] in (["location"], ["located", "in"]) and names_area(words[-1])


@lru_cache(maxsize=1 << 12)
def place_size(name: str) -> int | None:
    """See `Language.place_size`."""
    words = plain_words(name)
    noun = words[-1 if is_located(words) else head(words)]
    if (len(words) == 1 or is_located(words)) and noun_size(noun) is not None:
        return noun_size(noun)
    spot = meanings(noun).mostly(As.SOMEWHERE) and not meanings(noun).mostly(As.AREA)
    return -1 if spot or noun.endswith("place") else None


def names_area(noun: str) -> bool:
    """See `Language.names_area`."""
    found = meanings(singular(noun.lower()))
    return found.mostly(As.AREA) or found.may_be(As.TOWN, As.DISTRICT)


@lru_cache(maxsize=1 << 12)
def gives_name(name: str) -> bool:
    """See `Language.gives_name`."""
    *before, last = plain_words(name) or [""]
    owner = before and lemmas(before[-1]).keys() & {"adj", "noun"} == {"noun"}
    return singular(last) in ("name", "nickname", "alias") and not owner


@lru_cache(maxsize=1 << 12)
def gives_area(name: str) -> bool:
    """See `Language.gives_area`."""
    noun, found = _noun(name), _about(name)
    return (
        place_size(name) is not None
        or bool(noun_size(noun))
        or found.mostly(As.AREA)
        or found.may_be(As.SEAT)
    )


@lru_cache(maxsize=1 << 12)
def locates(name: str) -> bool:
    """See `Language.locates`."""
    placed = _about(name).may_be(As.POSITION) or is_located(plain_words(name))
    return placed or 0 < (place_size(name) or 0) < _PLACE_SIZES[As.COUNTRY]


@lru_cache(maxsize=1 << 12)
def is_person(name: str, slot: str) -> bool | None:
    """See `Language.role_is_person`."""
    found = _about(name)
    if slot == "object":
        if gives_area(name) or found.mostly(As.SITE, As.AWARD, As.CONTEST, As.PERIOD):
            return False
        # What owns or runs a thing is as often a firm, and a champion may be a team.
        return True if found.mostly(As.INDIVIDUAL) and not found.may_be(As.ORGANISATION) else None
    words = plain_words(name)
    if words[:2] == ["number", "of"] and meanings(singular(words[-1])).mostly(As.BRANCH, As.SITE):
        return False
    if found.may_be(As.OF_PERSONS) or found.mostly(As.HOME, As.RELATIVE) or not LIFE.keys().isdisjoint(words):
        return True
    return (
        False
        if found.may_be(As.OF_THINGS)
        or found.mostly(As.SORT)
        or is_located(words)
        or _is_done_to_things(words)
        else None
    )


def suits_person(name: str) -> bool:
    """See `Language.suits_person`."""
    found = _about(name)
    return not found.may_be(As.RANK) and found.may_be(
        As.FELLOWSHIP, As.AWARD, As.CALLING, As.RELATIVE, As.MENTOR
    )


def _is_done_to_things(words: list[str]) -> bool:
    """Whether a name has the verb of a doer that no person has: `foundedBy`, `owningCompany`."""
    verbs = [verb for verb in lemmas(words[0]).get("verb", ()) if verb != words[0]]
    if words[1:] in (["place"], ["date"], ["year"]):
        return any(meanings(verb, "v").may_be(As.FOUNDING) for verb in (*verbs, meanings(words[0]).verb))
    doers = [verb.removesuffix("e") + ending for verb in verbs for ending in ("er", "or")]
    passive = words[1:] == ["by"] or (
        words[0].endswith("ing") and meanings(words[-1]).may_be(As.ORGANISATION)
    )
    return passive and any(meanings(doer).mostly(As.OF_THINGS) for doer in doers)


def gist(name: str) -> str:
    """What two names for one relation share: `placeOfDeath` and `deathPlace`, `leader` and `leaderName`."""
    words = plain_words(name)
    if len(words) == 3 and words[1] == "of":
        words = [words[2], words[0]]
    if len(words) == 2 and words[1] == "name" and meanings(words[0]).mostly(As.INDIVIDUAL):
        words = words[:1]
    return "".join(map(singular, words))

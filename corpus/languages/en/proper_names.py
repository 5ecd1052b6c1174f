"""What the words of an English name show: whether it takes "the", and whether it can be a person's."""

import re
from functools import lru_cache

from plansmith.corpus.languages.base import word_set
from plansmith.corpus.languages.en.lexicon import lemmas, plurals

_THING = re.compile(r"^[A-Z].* [a-z]+$|\d|\b(?![IVX]+\b)[A-Z]{2,}\b|(?:[A-Z]\.){3}|[a-z] (?:[A-Z]\.){2}$")
_QUALIFIER = re.compile(r" (?:of |in |at |for |\()|, ")
_PERSONAL = re.compile(r"(?:(?:[^\W\d_][^\W\d_A-Z]*\.?-?){1,2} ){1,3}(?:[^\W\d_]|['’-]){2,}")
_WITH_ARTICLE = word_set(
    """academy administration agency alliance area army assembly association authority award championship
    coalition commission committee community conference congress corps council cup desert division dynasty
    empire federation force foundation government institute islands kingdom league medal memorial
    monument movement museum navy observatory ocean orchestra organisation organization party
    peninsula prize region republic river sea senate service society states team trophy union war"""
)
"""The nouns that give a name the article where they end it: "the Labour Party", "the North Sea"."""
_SITES = word_set(
    """airbase airport arena base bridge building castle cathedral centre center church college hall hospital
    hotel house institute library memorial monument museum observatory palace park school square stadium
    station theatre tower university"""
)
_OTHER_THINGS = word_set(
    """airlines airways bank city club company corporation county district group island lake motors mountain
    press province records road street studios township valley"""
)
_SURNAMES = word_set("bank bridge castle church force hall house lake park river street tower valley war")
_ISLANDS = ("ands", "ines", "ives", "amas", "elles", "ates")


@lru_cache(maxsize=256)  # Several questions are asked of each name.
def _last_noun(name: str) -> str:
    _, space, last = _QUALIFIER.split(name, 1)[0].rpartition(" ")
    return last.lower() if space or f"{last} of " in name else ""


def takes_article(name: str, is_country: bool) -> bool:
    """Whether a name that begins with a capital or a figure, and with no small word, needs "the"."""
    start, of, rest = name.partition(" of ")
    words = start.split(" ")
    if _last_noun(name) in _WITH_ARTICLE or (is_country and name.endswith(_ISLANDS)):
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
    noun = _last_noun(name)
    known = noun in _WITH_ARTICLE or noun in _SITES or noun in _OTHER_THINGS
    return (known and (name.count(" ") > 1 or noun not in _SURNAMES)) or bool(_THING.search(name))


def names_site(name: str) -> bool:
    """Whether a name is that of a building or an institution."""
    return _last_noun(name) in _SITES


def may_name_person(name: str) -> bool:
    """Whether a name is built like a given name and a surname."""
    words = name.lower().split(" ")
    if not (_PERSONAL.fullmatch(name) and name[0].isupper()) or names_thing(name):
        return False
    return not words[-1].endswith("s") or not lemmas(words[-1]) or not lemmas(words[0])

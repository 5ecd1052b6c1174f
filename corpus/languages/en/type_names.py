"""English sentences made from a type's name, for types that the corpus gives no wording."""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from itertools import pairwise

from plansmith.corpus.languages.base import word_set
from plansmith.corpus.languages.en.lexicon import lemmas
from plansmith.corpus.languages.en.morphology import (
    base_verb,
    indefinite,
    is_countable,
    is_participle,
    is_plural,
    passive,
    plural,
    singular,
    third_person,
)
from plansmith.corpus.languages.en.type_nouns import (
    LIFE,
    PREPOSITIONS,
    head,
    is_located,
    is_verb,
    noun_size,
    plain_words,
)
from plansmith.corpus.languages.en.wordnet import As, meanings
from plansmith.corpus.languages.labels import Form, Label
from plansmith.corpus.words import name_words, spaced

_AUXILIARIES = word_set("is was are were has had can does will")
_DETERMINERS = word_set("a an the no any some")
_VERBS = word_set(
    """contains includes serves owns uses needs requires offers provides produces makes employs
    operates manages supports borders belongs lives works knows likes loves plays speaks teaches
    treats causes follows precedes replaces sells accepts allows depends leads reports"""
)
_HAVING = word_set("has have had having offers includes features lacks")
_PREDICATIVE = word_set("part near next close located affiliated similar related married")
_COMPOUNDING = word_set("owned operated managed made based powered conditioned certified fired heated sized")
"""The participles that make one adjective with the noun before them: "family owned"."""
_ORDINALS = {"1st": "first", "2nd": "second", "3rd": "third", "4th": "fourth", "5th": "fifth"}
_OCCASIONS = {"date": "on", "day": "on", "year": "in", "place": "in"}
_EXTENTS = word_set("elevation altitude height depth distance")
_STATISTICS = {"min": "minimum", "max": "maximum", "avg": "average", "mean": "mean", "total": "total"}
_TIMES = word_set("milliseconds seconds minutes hours days weeks months years")
_SPANS = word_set("time runtime duration length period term age delay wait")
_MEASURED = re.compile(
    r"(?P<name>.+?) (?:\((?:in )?(?P<unit>[^()]+)\)"
    r"|(?:in )?(?P<bare>mm|cm|km|kg|mg|ml|kmh|mph|kwh|percent|feet|met(?:re|er)s?|(?<=in )\w+s))"
)
_ADJECTIVE = re.compile(r"(ly|ic|ed|ble|ive|ous|ful|less|free|proof|ant|ent|arian|vegan|safe|open|new)$")


def _inflect(words: list[str], change: Callable[[str], str]) -> str:
    at = head(words)
    return spaced([*words[:at], change(words[at]), *words[at + 1 :]])


def _count(words: list[str], shape: str) -> Label:
    many = _inflect(words, plural)
    text = _inflect(words, singular) if shape == "one" else many
    return Label(Form.COUNT, text, f"numbers of {many}", quantity=f"number of {many}")


def _duration(words: list[str]) -> tuple[list[str], str] | None:
    """The name and the unit, if a name ends in a unit of time and counts nothing, as "sick days" does."""
    *name, unit = words
    if unit not in _TIMES:
        return None
    if not name or name[-1] in _STATISTICS.values():
        return [*name, "time"], unit
    return (name, unit) if name[-1] in _SPANS else None


def _with_article(words: list[str]) -> str:
    """A name as what one has or is: "a sauna", but "wifi" and "sea views"."""
    needs = words[0] not in PREPOSITIONS | _DETERMINERS and is_countable(words[head(words)])
    return spaced([indefinite(words[0]), *words] if needs else words)


def _is_adjective(words: list[str]) -> bool:
    parts, ending = lemmas(words[-1]), _ADJECTIVE.search(words[-1])
    if len(words) > 1 and is_plural(words[0]):
        return False
    if "adj" in parts:
        return len(words) == 1 or "noun" not in parts or bool(ending)
    return ending is not None and (not parts or ending[0] in ("vegan", "arian", "proof"))


def _does(verb: str, thing: list[str], holds: bool) -> str:
    start = verb if holds else f"does not {base_verb(verb)}"
    return f"{start} {_with_article(thing)}" if thing else start


def _has(words: list[str], holds: bool) -> str:
    return f"has {_with_article(words)}" if holds else f"has no {spaced(words)}"


def _state(thing: list[str], participle: str, holds: bool) -> str:
    """What a name such as `petsAllowed`, `familyOwned` or `roofReplaced` claims."""
    negation = "" if holds else " not"
    verb = third_person(_verb(participle))
    if participle in _COMPOUNDING or "noun" not in lemmas(thing[-1]) and lemmas(thing[-1]).keys() - {"verb"}:
        return f"is{negation} {spaced([*thing, participle])}"
    if verb in _VERBS:
        return _does(verb, thing, holds)
    return f"has{negation} had the {spaced([*thing, participle])}"


def _is_role(noun: str) -> bool:
    """Whether a noun is what a subject is ("smoker"), and not what it has ("spouse", "owner")."""
    found = meanings(noun)
    return found.mostly(As.PERSON) and not found.mostly(As.INDIVIDUAL, As.KEEPING, As.MACHINE)


def _claim(words: list[str], holds: bool) -> str:
    """The predicate that a boolean's name makes: "is not diabetic", "has no parking"."""
    first, *rest = words
    negation = "" if holds else " not"
    if first in ("has", "had") and rest and not (rest[0] == "been" or is_participle(rest[-1])):
        return first + _has(rest, holds).removeprefix("has")
    if first in ("is", "was") and rest:
        described = _is_adjective(rest) or is_participle(rest[0]) or is_participle(rest[-1])
        return f"{first}{negation} {spaced(rest) if described else _with_article(rest)}"
    if first in _AUXILIARIES and rest:
        return f"{first}{negation} {spaced(rest)}".replace("can not", "cannot")
    if first in _VERBS or (
        "noun" not in lemmas(first) and "verb" in lemmas(first) and base_verb(first) != first
    ):
        return _does(first, rest, holds)
    if first in PREPOSITIONS or (is_participle(first) and (not rest or rest[0] in PREPOSITIONS)):
        return f"is{negation} {spaced(words)}"
    if rest and is_participle(rest[-1]):
        return _state(words[:-1], rest[-1], holds)
    if rest[-1:] in (["available"], ["present"]):
        return f"{_has(words[:-1], holds)} {rest[-1]}"
    if _is_adjective(words):
        return f"is{negation} {spaced(words)}"
    return f"is{negation} {_with_article(words)}" if _is_role(words[-1]) else _has(words, holds)


def _shows_having(before: Sequence[str]) -> bool:
    """Whether the words before a noun make it a possession: "an inn with", but not "is good with"."""
    for at, word in reversed(list(enumerate(before))):
        if word in ("with", "without"):
            last = before[at - 1] if at else ","
            found = lemmas(last)
            noun = "noun" in found and "adj" not in found and last in found.get("verb", [last])
            return noun or last in (",", "come", "comes")
        if word in _HAVING:
            return True
    return False


def is_never_had(name: str, sentences: Iterable[Sequence[str]]) -> bool:
    """Whether a boolean's name is a bare noun that writers use, but never for a thing that one has."""
    words = plain_words(name)
    if not words or _claim(words, False) != _has(words, False):
        return False
    noun = singular(words[head(words)])
    forms = {noun, plural(noun), words[head(words)]}
    uses = [own[:at] for own in sentences for at, word in enumerate(own) if word.lower() in forms]
    return bool(uses) and not any(_shows_having([word.lower() for word in before]) for before in uses)


def _event(words: list[str], shape: str) -> list[str] | None:
    """ "Was born in" for `birthPlace`, and "died on" for `dateOfDeath`."""
    event, occasion = (
        words[::-2] if words[1:2] == ["of"] and len(words) == 3 else (words[0], spaced(words[1:]))
    )
    verb = meanings(event).verb
    said = LIFE.get(event) or (verb and meanings(verb, "v").may_be(As.FOUNDING) and passive(verb, True))
    if not said or occasion not in _OCCASIONS or (shape == "text") != (occasion == "place"):
        return None
    return [*said.split(), "on" if shape == "date" else "in"]


def _done_by(words: list[str]) -> str:
    """ "Is managed" for `manager`, and for `managingCompany`; nothing if the name is no doer's."""
    first, found = words[0], meanings(words[0])
    if len(words) == 1:
        doer = found.may_be(As.PERSON, As.ORGANISATION) and first.endswith(("er", "or"))
        doer = doer or (first == found.verb and found.mostly(As.INDIVIDUAL) and found.mostly(As.KEEPING))
        return (
            passive(found.verb, not found.mostly(As.KEEPING))
            if doer and found.verb and not found.mostly(As.DEED)
            else ""
        )
    verb = lemmas(first).get("verb", [""])[0] if first.endswith("ing") else ""
    body, deed = meanings(words[1]), meanings(verb, "v")
    if len(words) == 2 and body.may_be(As.ORGANISATION) and deed.may_be(As.KEEPING, As.MAKING):
        return passive(verb, not deed.may_be(As.KEEPING))
    return ""


def _around_value(words: list[str], shape: str) -> Label | None:
    """For a name whose words go after the value: "has X to its north", "has X as a member"."""
    if words[0] == "has" and len(words) > 2 and words[1] in PREPOSITIONS:
        return Label(Form.COUNT, spaced(words[1:]), spaced(words[1:]))
    if shape == "text" and meanings(words[-1]).may_be(As.BRANCH):
        return Label(
            Form.COUNT, f"as {indefinite(words[0])} {spaced(words)}", f"as {_inflect(words, plural)}"
        )
    return None


def _is_intransitive(participle: str) -> bool:
    """Whether a verb needs no "was": "died", "competed"."""
    return participle.endswith("ed") and meanings(_verb(participle), "v").mostly(As.INTRANSITIVE)


def _verb(form: str) -> str:
    return lemmas(form).get("verb", [form])[0]


def _predicate(words: list[str], shape: str) -> list[str] | None:
    """The words between subject and value, if the name is a verb's: "was founded by"."""
    first, last = words[0], words[-1]
    if shape == "text" and (done := _done_by(words)):
        return [*done.split(), "by"]
    if shape == "text" and len(words) == 1:
        if meanings(singular(first)).may_be(As.COMPONENT):
            return ["contains"]
        gerund = first.endswith("ing") and not meanings(first).known
        if gerund and "noun" not in lemmas(first) and "verb" in lemmas(first):
            return [third_person(lemmas(first)["verb"][0])]
    if shape == "text" and is_located(words):
        return ["is", "located", "in"]
    if shape == "text" and is_verb(words):
        return words
    if first in _VERBS or (first in _AUXILIARIES and (last in PREPOSITIONS or first != "has")):
        return words
    if last in PREPOSITIONS and first not in PREPOSITIONS:
        if words == ["run", "by"]:
            return ["is", *words]
        if first.endswith("s") and len(words) == 2:
            return words
        if is_participle(words[-2]) and len(words) > 2 and not re.fullmatch(r"first|last|\w+ly", first):
            return ["has", *words]
        if is_participle(words[-2]):
            words = [*words[:-2], words[-2].replace("casted", "cast"), last]
            deed = meanings(_verb(words[-2]), "v")
            lasting = first in _PREDICATIVE or (deed.may_be(As.KEEPING) and not deed.may_be(As.MAKING))
            made = first == "born" or (last in ("in", "at") and first != "found" and deed.may_be(As.MAKING))
            past = shape in ("date", "year") or (not lasting and (last == "by" or made))
            return ["was" if past or (_is_intransitive(first) and not lasting) else "is", *words]
        return ["is", *words] if first in _PREDICATIVE or last != "of" else ["is", indefinite(first), *words]
    if words[:-1] in ([], ["first"], ["last"]) and is_participle(last) and shape in ("date", "year"):
        return ["was", *words, "on" if shape == "date" else "in"]
    if len(words) == 2 and shape == "text" and first in ("also", "formerly") and is_participle(last):
        return ["is" if first == "also" else "was", *words, *["as"] * (last == "known")]
    if first in PREPOSITIONS and words[-2:-1] in (["while"], ["when"]):
        return ["was", *words[:-1], "the", last, "was"]
    if len(words) == 2 and shape == "text" and is_participle(last) and "noun" in lemmas(first):
        verb = third_person(_verb(last))
        if verb in _VERBS:
            return [verb, "the", first, "of"] if noun_size(first) else [verb]
    if len(words) == 1 and is_participle(first) and shape == "text" and first not in _PREDICATIVE:
        return ["was", first] if first.endswith(("en", "wn")) else words
    return ["is", first] if words == ["near"] else None


@lru_cache(maxsize=1 << 12)
def label(name: str, holds: bool | None, shape: str) -> Label:
    """How to say a type by its name, given whether it holds if it is a boolean, and its value's shape."""
    words = [_ORDINALS.get(word, word) for word in plain_words(name)]
    words = [words[0].upper()] if len(name) == 1 else words
    if holds is not None:
        claim = _claim(words, holds)
        return Label(Form.CLAIM, claim, claim)
    single, shape = shape == "single", "text" if shape == "single" else shape
    if around := _around_value(words, shape):
        return around
    if predicate := _event(words, shape) or _predicate(words, shape):
        if predicate[0] == "was" and _is_intransitive(predicate[1]) and predicate[-1] != "by":
            predicate = predicate[1:]
        many = [
            plural(word) if before == "the" and noun_size(word) else word
            for before, word in pairwise(["", *predicate])
        ]
        return Label(Form.VERB, spaced(predicate), spaced(many))
    if words[0] == "has" and len(words) > 1:
        words = words[1:]
    if (
        len(words) > 2
        and shape == "text"
        and meanings(words[-1]).mostly(As.SORT)
        and meanings(words[-2]).known
    ):
        words = words[:-1]  # A `roofCoveringType` of slate is a roof covering of slate.
    if len(words) > 1 and words[-1] in (*_STATISTICS, *_STATISTICS.values()):
        words = [words[-1], *words[:-1]]
    words = [_STATISTICS.get(words[0], words[0]), *words[1:]]
    if shape == "year" and words[-1] == "years":
        words = [*words[:-1], "year"]
    numeric = shape in ("number", "year", "one")
    unit = ""
    if numeric and (measured := _MEASURED.fullmatch(spaced(words))):
        words, unit = name_words(measured["name"]), measured["unit"] or measured["bare"]
        unit = plural(unit) if unit in ("metre", "meter") else unit
    elif numeric and (timed := _duration(words)):
        words, unit = timed
    if (numeric or shape == "measure") and len(words) == 1 and is_participle(words[0]):
        # Nothing shows whether `raised` is a sum, a count or a rank.
        words = [*words, "figure"]
    if unit and words[0] in _EXTENTS and words[1:2] in (["above"], ["below"], ["from"]):
        return Label(Form.VERB, "is", "is", spaced([unit, *words[1:]]).replace("the sea level", "sea level"))
    if numeric and len(words) > 2 and words[0] in ("number", "num", "no") and words[1] == "of":
        return _count(words[2:], shape)
    if numeric and len(words) > 1 and words[-1] == "count":
        return _count(words[:-1], shape)
    sums = meanings(singular(words[head(words)])).mostly(As.MONEY)
    if numeric and not unit and is_plural(words[head(words)]) and not sums:
        return _count(words, shape)
    if is_plural(words[head(words)]):
        if single and head(words) == len(words) - 1 and not meanings(words[-1]).known:
            return Label(Form.NOUN, _inflect(words, singular), spaced(words))
        return Label(Form.NOUNS, spaced(words), spaced(words))
    form = Form.AMOUNT if shape in ("number", "one", "measure") else Form.NOUN
    return Label(form, spaced(words), _inflect(words, plural), unit)

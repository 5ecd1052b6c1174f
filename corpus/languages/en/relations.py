"""English for a predicate that the corpus gives no wording, where its two ends show what its name means."""

from collections.abc import Container

from plansmith.corpus.languages.base import word_pairs, word_set
from plansmith.corpus.languages.en import proper_names
from plansmith.corpus.languages.en.lexicon import lemmas, past_tense
from plansmith.corpus.languages.en.morphology import (
    indefinite,
    is_countable,
    is_participle,
    is_plural,
    passive,
    plural,
    singular,
)
from plansmith.corpus.languages.en.type_names import label
from plansmith.corpus.languages.en.type_nouns import (
    LIFE,
    head,
    is_verb,
    names_area,
    names_class,
    place_size,
    plain_words,
)
from plansmith.corpus.languages.en.wordnet import As, meanings
from plansmith.corpus.languages.labels import Ends, Form, Label, Looks
from plansmith.corpus.words import spaced

_TIMES = word_set("date day year")
_TURNS = word_set("first last final maiden")
_PARTICLES = word_set("up down out off")
_FORMER = word_set("former previous past ex")
_PRESENT = word_set("current present")
_OTHER = word_set("alternative alternate other")
_SEQUENTS = word_pairs("successor:succeeded predecessor:preceded")
"""The verbs that no rule makes of their nouns."""
_LINKS = word_pairs("associated:with affiliated:with related:to similar:to comparable:to")
"""The adjectives that relate two things, whatever noun they stand before."""


def looks(name: str, countries: Container[str]) -> Looks:
    """See `Language.looks`."""
    first, *rest = name.split(" ")
    if name in countries or (
        name[0].isupper() and meanings(name).mostly(As.AREA) and not lemmas(name.lower())
    ):
        return Looks.AREA
    if (
        name[0].islower()
        and "," not in name
        and not {"and", "of", "or"} & {*rest}
        and first not in ("a", "an")
    ):
        found = meanings(last := [first, *rest][-1])
        if found.mostly(As.INSTRUMENT):
            return Looks.INSTRUMENT
        counted = is_countable(last) and not found.mostly(As.MASS, As.COMMONPLACE)
        if counted and found.mostly(As.PERSON, As.MACHINE, As.ORGANISATION, As.SITE, As.AWARD, As.PRODUCT):
            return Looks.CALLING if found.mostly(As.PERSON) else Looks.COUNTED
    if not rest:
        return Looks.WORD if name.istitle() and name.isalpha() and not lemmas(name.lower()) else Looks.OTHER
    if proper_names.names_site(name):
        return Looks.SITE
    return Looks.PERSON if proper_names.may_name_person(name) else Looks.OTHER


def _verb(text: str, noun: str = "") -> Label:
    """If it ends in this noun, that is in the plural before a list: "belongs to the orders"."""
    return Label(
        Form.VERB, text, text.removesuffix(noun) + plural(noun) if text.endswith(f"the {noun}") else text
    )


def _own(words: list[str], verb: str) -> Label:
    """What the subject has, and what is said of that: "maiden voyage was on"."""
    if is_plural(words[head(words)]):
        verb = verb.replace("is ", "are ").replace("was ", "were ")
    return Label(Form.NOUN_AND_VERB, *[f"{spaced(words)} {verb}"] * 2)


def _happened(verb: str) -> str:
    """ "Opened", but "was approved"; nothing for a verb whose forms are unknown."""
    return past_tense(verb) if meanings(verb, "v").mostly(As.ACTIVE) else passive(verb, True)


def _verb_of(word: str) -> str:
    """The verb of a word that stands with "date"."""
    found = meanings(word)
    if is_participle(word):
        # An `expectedDate` is not when anything was expected.
        verb = lemmas(word).get("verb", [""])[0]
        return verb if meanings(verb, "v").mostly(As.MAKING, As.FOUNDING, As.INTRANSITIVE) else ""
    if word.endswith("ing") and not found.mostly(As.DEED):
        return next((verb for verb in lemmas(word).get("verb", ()) if verb != word), "")
    done = found.mostly(As.VERB, As.MAKING) and not found.may_be(As.CONTEST, As.KIND, As.INDIVIDUAL)
    return found.verb or word if done or found.mostly(As.DEED) else ""


def _is_bound(noun: str) -> bool:
    return meanings(noun).may_be(As.BOUND) and noun in lemmas(noun).get("verb", ())


def _dated(words: list[str], shape: str) -> Label | None:
    """For a time that has passed. A number such as 1990 is no year unless the name shows it."""
    on = "on" if shape == "date" else "in"
    if words[0] in _TIMES and (words[1:2] == ["of"] or is_participle(words[-1])):
        words = [*words[1 + (words[1] == "of") :], words[0]]
    timed = words[-1] in _TIMES
    *before, last = words[: len(words) - timed] or [""]
    if len(before) == 1 and last in _PARTICLES and before[0] not in lemmas(before[0]).get("verb", before):
        return _verb(f"was {before[0]} {last} {on}")
    verb, found = _verb_of(last), meanings(last)
    if before and _is_bound(last) and (timed or shape == "date" or meanings(before[-1]).may_be(As.PERIOD)):
        return _own(before, f"{_happened(last)} {on}")
    if not (timed or shape == "date" or _TURNS.intersection(before)) or last in LIFE:
        return None
    if not before:
        happened = _happened(last if _is_bound(last) else verb)
        return _verb(f"{happened} {on}") if happened else None
    happening = found.mostly(As.DEED, As.OCCASION, As.CONTEST) and not timed
    if is_participle(last) and not timed and "noun" in lemmas(before[-1]) and before[0] not in _TURNS:
        happened = _happened(lemmas(last).get("verb", [""])[0])
        return _own(before, f"{happened} {on}") if happened else None
    turn = before[0] in _TURNS and not (timed or is_participle(last))
    return _own([*before, last], f"was {on}") if happening or turn else None


def _done(words: list[str], ends: Ends) -> Label | None:
    """For a deed, and where or by whom it was done."""
    if (
        len(words) == 2
        and meanings(words[0]).mostly(As.SOMEWHERE)
        and not names_area(words[0])
        and is_participle(words[1])
    ):
        return _verb(f"was {words[1]} {'at' if ends.value is Looks.SITE else 'in'}")
    found, by = meanings(words[-1]), {Looks.AREA: "in", Looks.SITE: "at", Looks.PERSON: "by"}.get(ends.value)
    if by and len(words) == 1 and found.mostly(As.DEED) and found.mostly(As.MAKING, As.KEEPING):
        done = passive(found.verb, True)
        fits = not meanings(found.verb, "v").mostly(As.ACTIVE) and (by != "by" or found.mostly(As.MAKING))
        if done and fits and not found.may_be(As.PRODUCT):
            return _verb(f"{done} {by}")
    return _own(words, "is by") if by == "by" and meanings(singular(words[-1])).mostly(As.CRAFT) else None


def _of_person(words: list[str], ends: Ends, past: bool) -> str:
    found, be = meanings(singular(words[-1])), "was" if past else "is"
    if ends.value is Looks.CALLING and meanings(words[0]).may_be(As.CALLING):
        return f"{be} a" if found.may_be(As.CALLING, As.NAME) else ""
    if sorted(set(words) - {"of"}) == ["cause", "death"]:
        return "died from"
    if len(words) > 1:
        return ""
    if found.mostly(As.HOME):
        return f"{'lived' if past else 'lives'} {'at' if ends.value is Looks.SITE else 'in'}"
    if ends.value is Looks.INSTRUMENT and found.mostly(As.MACHINE):
        return f"{'played' if past else 'plays'} the"
    if ends.value is Looks.AREA and found.mostly(As.CITIZENSHIP):
        return f"{be} a citizen of"
    if found.mostly(As.SPOUSE):
        return f"{be} married to"
    if found.mostly(As.CONTEST):
        return "took part in"
    return f"{be} a member of" if found.may_be(As.FELLOWSHIP) and not found.may_be(As.RANK) else ""


def _of_anything(noun: str, ends: Ends, past: bool) -> str:
    found, be = meanings(noun), "was" if past else "is"
    if found.mostly(As.COMBAT):
        return "took part in"
    if found.mostly(As.AWARD):
        return "received a" if ends.value is Looks.COUNTED else "received"
    if found.mostly(As.ORIGIN) and ends.value in (Looks.AREA, Looks.WORD):
        return f"{be} from"
    if noun in _SEQUENTS:
        return f"was {_SEQUENTS[noun]} by"
    if ends.person:
        return ""
    if found.mostly(As.MATERIAL):
        return f"{be} made of"
    if found.may_be(As.SORT) and ends.value is Looks.COUNTED:
        return f"{be} a"
    if found.may_be(As.RANK) and ends.value is Looks.WORD:
        return f"{'belonged' if past else 'belongs'} to the {noun}"
    placed = (
        ends.person is False and ends.value in (Looks.AREA, Looks.WORD) and 0 < (place_size(noun) or 0) < 4
    )
    return f"{be} in" if placed else ""


def _by_class(words: list[str], ends: Ends) -> str:
    """The verb for a name that is one noun of some class, with or without a word that says when."""
    former = words[0] in _FORMER and len(words) > 1
    own = words[1:] if former or (words[0] in _PRESENT and len(words) > 1) else words
    past, noun = former or ends.gone, singular(own[-1])
    be = "was" if past else "is"
    if (former and own == ["name"]) or (noun, *own[:-1]) in [("alias",), *[("name", one) for one in _OTHER]]:
        return f"{be} {'formerly' if former else 'also'} known as"
    if own[0] in _LINKS and (len(own) == 1 or (meanings(noun).known and not names_class(noun))):
        return f"{be} {own[0]} {_LINKS[own[0]]}"
    places = [word for word in own if word != "of" and not meanings(word).mostly(As.ORIGIN)]
    if len(places) == 1 < len(own) and place_size(places[0]) is not None and places[0] != own[-1] != "of":
        return f"{be} from"
    said = _of_person(own, ends, past) if ends.person else ""
    said = said or (_of_anything(noun, ends, past) if len(own) == 1 else "")
    if former and said:
        # A verb that is always in the past would lose the word.
        return f"was formerly {said[4:]}" if said.startswith("was ") and noun not in _SEQUENTS else ""
    return said


def _by_value(name: str, words: list[str], ends: Ends) -> Label | None:
    """For a noun whose value needs a small word before it: "campus is in", "engine is a"."""
    found = meanings(words[-1]) if meanings(words[-1]).known else meanings(singular(words[-1]))
    if not found.known or head(words) < len(words) - 1 or place_size(name) is not None:
        return None
    if found.may_be(As.VARIANT) and all(lemmas(word).keys() & {"noun", "adj"} == {"noun"} for word in words):
        return _own([plural(words[-1])], "include")
    if ends.value is Looks.AREA and found.may_be(As.PREMISES) and not found.may_be(As.AREA, As.PERSON):
        return None if found.mostly(As.ORGANISATION, As.AMOUNT, As.CALLING) else _own(words, "is in")
    counted = ends.value in (Looks.COUNTED, Looks.CALLING) and not is_plural(words[-1])
    return (
        _own(words, "is a") if counted and not (names_class(name) or found.may_be(As.NAME, As.RANK)) else None
    )


def _personal(plain: Label, gone: bool) -> Label | None:
    """With no pronoun for a person, a second noun would get the article: "and the mother is"."""
    be, have = ("was", "had") if gone else ("is", "has")
    if plain.form == Form.AMOUNT:
        noun = meanings(plain.text.rpartition(" ")[2])
        article = "" if noun.mostly(As.MASS) and noun.mostly(As.AMOUNT) else f"{indefinite(plain.text)} "
        aged = plain.text == "age" and not plain.unit
        text = f"{be} aged" if aged else f"{have} {article}{plain.text} of"
        return plain._replace(form=Form.VERB, text=text, plural=text)
    if plain.form == Form.NOUN:
        return plain._replace(form=Form.NOUN_AND_VERB, text=f"{plain.text} is", plural=f"{plain.plural} are")
    return None


def relation(name: str, shape: str, ends: Ends) -> Label | None:
    """See `Language.relation`."""
    words, found = plain_words(name), None
    if shape in ("date", "year") and ends.value is Looks.PAST:
        found = _dated(words, shape)
    elif shape in ("text", "single") and not is_verb(words):
        said = _by_class(words, ends)
        found = _verb(said, words[-1]) if said else _done(words, ends) or _by_value(name, words, ends)
    elif shape == "measure" and len(words) == 1 and not ends.person and meanings(words[0]).mostly(As.MATTER):
        found = _verb("contains")._replace(unit=f"of {words[0]}")
    return found or (_personal(label(name, None, shape), ends.gone) if ends.person else None)

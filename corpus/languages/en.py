"""English: its words, agreement, and sentences made from a type's name."""

import re
from collections.abc import Callable, Container

from plansmith.corpus.languages.base import Language, gender_words, pronoun_words, word_list, word_set
from plansmith.corpus.languages.labels import Form, Label, Pattern
from plansmith.corpus.words import name_words, spaced

_PREPOSITIONS = word_set("of by in at on to for from with as into under after before")
_AUXILIARIES = word_set("is was are were has had can does will")
_PARTICIPLES = word_set(
    "born built made known written found sold held led won run spoken drawn given taken sent paid kept"
)
_VERBS = word_set(
    """contains includes serves owns uses needs requires offers provides produces makes employs
    operates manages supports borders belongs lives works knows likes loves plays speaks teaches
    treats causes follows precedes replaces sells accepts allows depends leads reports"""
)
_AGENTS = {
    noun: f"{tense} {participle} by"
    for tense, pairs in (
        ("is", "manager:managed operator:operated operating:operated owner:owned publisher:published"),
        ("is", "distributor:distributed maintainer:maintained sponsor:sponsored supplier:supplied"),
        ("was", "builder:built composer:composed creator:created designer:designed developer:developed"),
        ("was", "director:directed discoverer:discovered founder:founded illustrator:illustrated"),
        ("was", "inventor:invented manufacturer:manufactured producer:produced writer:written"),
    )
    for noun, participle in (pair.split(":") for pair in pairs.split())
}
_BODIES = word_set("company organisation organization firm agency body authority")
_PREDICATIVE = word_set("part near next close located affiliated similar related married")
_MASS = word_set("information staff equipment parking music software status series species news")
_IRREGULAR = {"child": "children", "person": "people", "man": "men", "woman": "women", "foot": "feet"}
_SINGULAR = {plural: singular for singular, plural in _IRREGULAR.items()}
_MANY = {"is": "are", "was": "were", "has": "have", "does": "do"}
_ONE = {many: one for one, many in _MANY.items()}
_THING = re.compile(r"^[A-Z].* [a-z]+$|\d|\b(?![IVX]+\b)[A-Z]{2,}\b|(?:[A-Z]\.){3}|[a-z] (?:[A-Z]\.){2}$")
_MEASURED = re.compile(
    r"(?P<name>.+?) (?:\((?:in )?(?P<unit>[^()]+)\)"
    r"|(?:in )?(?P<bare>mm|cm|km|kg|mg|ml|kmh|mph|kwh|percent|(?<=in )\w+s))"
)
_ADJECTIVE = re.compile(r"(ly|ic|ed|ble|ive|ous|ful|less|free|proof|ant|ent|arian|vegan|safe|open|new)$")
_NOUNS_LIKE_ADJECTIVES = re.compile(
    r"(ment|family|supply|music|clinic|bed|shed|plant|rant|table|cable|drive)$"
)
_VOWEL_SOUND = re.compile(
    r"(?i:(?!uni[^nmd]|uk\b|us[aeu]|ut[aio]|ur[aiou]|uk[ru]|eu|ewe|one\b|once)[aeiouàáâäéèêíóöú]|hour|hono|honest|heir)"
    r"|[FHLMNRSX](?![a-z]|[A-Z]*[AEIOU][A-Z]{2})|8|1[18](?:[0-9]{2}\b|(?:,?[0-9]{3})*(?![0-9]))"
)
_CONSONANT_LETTER = re.compile(r"U(?![a-z])")


def _is_plural(noun: str) -> bool:
    return noun in _SINGULAR or (
        noun.endswith("s") and not noun.endswith(("ss", "us", "is")) and noun not in _MASS
    )


def _plural(noun: str) -> str:
    if _is_plural(noun) or noun in _MASS or not noun.isalpha() or _is_participle(noun):
        return noun
    if noun in _IRREGULAR:
        return _IRREGULAR[noun]
    if re.search(r"[^aeiou]y$", noun):
        return noun[:-1] + "ies"
    return noun + ("es" if re.search(r"(s|x|z|ch|sh)$", noun) else "s")


def _singular(noun: str) -> str:
    if not _is_plural(noun) or len(noun) < 4:
        return noun
    return _SINGULAR.get(noun) or re.sub(
        r"(?<=ss)es$|(?<=[cs]h)es$|(?<=x)es$|s$", "", re.sub("ies$", "y", noun)
    )


def _is_participle(word: str) -> bool:
    return (
        word in _PARTICIPLES
        or (len(word) > 3 and word.endswith("ed") and not word.endswith(("eed", "shed")))
        or word.endswith("ished")
    )


def _head(words: list[str]) -> int:
    """The place of the noun that a name is about: "place" in "place of birth", "city" in "city served"."""
    ends = [at for at, word in enumerate(words) if at and (word in _PREPOSITIONS or word in ("(", "above"))]
    head = (ends[0] if ends else len(words)) - 1
    return head - (head > 0 and _is_participle(words[head]))


def _inflect(words: list[str], change: Callable[[str], str]) -> str:
    head = _head(words)
    return spaced([*words[:head], change(words[head]), *words[head + 1 :]])


def _count(words: list[str], shape: str) -> Label:
    plural = _inflect(words, _plural)
    return Label(Form.COUNT, _inflect(words, _singular) if shape == "one" else plural, f"numbers of {plural}")


def _claim(words: list[str], holds: bool) -> str:
    """The predicate that a boolean's name makes: "is not diabetic", "has no parking"."""
    first, rest = words[0], spaced(words[1:])
    if first in ("has", "had") and rest:
        return f"{first} {rest}" if holds else f"{first} no {rest}"
    if first in _AUXILIARIES and rest:
        return f"{first} {rest}" if holds else f"{first} not {rest}"
    name = spaced(words)
    if first in _VERBS:
        return name if holds else f"does not {spaced([_singular(first), *words[1:]])}"
    if rest and _is_participle(words[-1]) and first not in _PREPOSITIONS:
        return f"is marked as {name}" if holds else f"is not marked as {name}"
    adjective = _ADJECTIVE.search(words[-1]) and not _NOUNS_LIKE_ADJECTIVES.search(words[-1])
    if first in _PREPOSITIONS or (adjective and not (rest and _is_plural(first))):
        return f"is {name}" if holds else f"is not {name}"
    return f"has {name}" if holds else f"has no {name}"


def _predicate(words: list[str], shape: str) -> list[str] | None:
    """The words between subject and value, if the name is a verb's: "was founded by"."""
    first, last = words[0], words[-1]
    if shape == "text" and first in _AGENTS and (len(words) == 1 or (len(words) == 2 and last in _BODIES)):
        return _AGENTS[first].split()
    if first in _VERBS or (first in _AUXILIARIES and (last in _PREPOSITIONS or first != "has")):
        return words
    if last in _PREPOSITIONS and first not in _PREPOSITIONS:
        if first.endswith("s") and len(words) == 2:
            return words
        if _is_participle(words[-2]) and len(words) > 2 and not re.fullmatch(r"first|last|\w+ly", first):
            return ["has", *words]
        if _is_participle(words[-2]):
            past = first not in _PREDICATIVE and (
                last == "by" or shape in ("date", "year") or first == "born"
            )
            return ["was" if past else "is", *words]
        return ["is", *words] if first in _PREDICATIVE or last != "of" else ["is", "a", *words]
    if words[:-1] in ([], ["first"], ["last"]) and _is_participle(last) and shape in ("date", "year"):
        return ["was", *words, "on" if shape == "date" else "in"]
    if len(words) == 1 and _is_participle(first) and shape == "text" and first not in _PREDICATIVE:
        return words
    return ["is", first] if words == ["near"] else None


class English(Language):
    """Names bring their article, and a few words agree with their neighbours."""

    code, stemmer = "en", "english"
    derived_endings = word_list("an ans ian ians ean eans ese ish i is ic ical al ial er ers ern ive ous ly")
    base_endings = ("", *word_list("a e o y ey ia es is"))
    function_words = word_set(
        """a an the this that these those it its he him his she her they them their there here you your we
        our i who whom whose which where when what while whilst and or but nor so yet also too as than then
        if because although though however both either is are was were be been being am has have had having
        do does did can could will would may might should must of in on at to for from by with within into
        onto about over under between through during after before since until up out off not no 's such some
        t any each other another one very quite just only well"""
    )
    pronouns = pronoun_words(m="he him / his", f="she / her", n="it / its", pl="they them / their")
    conjunction = "and"
    negations = word_set(
        """not no non never neither nor without none cannot isn't aren't wasn't weren't doesn't don't didn't
        hasn't haven't hadn't can't won't wouldn't isn aren doesn
        isnt doesnt dont lacks lacking denies denied"""
    )
    articles = word_set("a an the")
    definite = word_set("the this that")
    demonstratives = word_set("this")
    copulas = word_set("is are was were be being as")
    genitives = word_set("of to for")
    relatives = word_set("which who whose whom where that")
    clause_words = word_set("and but although though however while whilst yet whereas because so with")
    impersonal = word_set("seems appears noted worth possible important true said")
    months = word_list(
        "January February March April May June July August September October November December"
    )
    date_words = word_set("of the in")
    numbers = word_list(
        """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen
        sixteen seventeen eighteen nineteen twenty"""
    )
    ordinals = word_list("first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth")
    ordinal_endings = word_list("th st nd rd th th th th th th")
    month_first = True
    abbreviations = word_set(
        """mr mrs ms dr prof st mt ft jr sr inc ltd co corp bros vs approx dept univ gen col lt sgt capt rev
        gov sen rep ave blvd rd sq vol fig no abbr abbrev jan feb apr aug sep sept oct nov dec ph etc"""
    )
    endings = word_list("s es")
    name_links = word_set("of in the and")
    truths = {"yes": True, "true": True, "no": False, "false": False}
    privatives = word_list("free less")
    natural_gender = True

    neutral = word_set(
        """a an the and is are has have be being of in on at to for from by with as which who where that
        whose there 's we"""
    )
    pointing = word_set(
        """also too however but although though yet while whilst then so because both either this these
        those they them their he him his she her here or"""
    )
    hedges = word_set(
        "about around approximately roughly nearly almost over under very quite now still currently"
    )
    opinions = word_set(
        """only just merely sadly unfortunately amazing attractive awful bad beautiful best breathtaking
        brilliant charming comfortable cosy cozy decent delicious delightful disappointing elegant excellent
        exceptional fabulous famous fantastic fine generous glorious good gorgeous great handsome hefty
        ideal impressive incredible lovely magnificent marvellous modest nice outstanding perfect pleasant
        poor popular remarkable renowned spacious spectacular splendid stunning stylish superb tasty terrible
        terrific whopping wonderful"""
    )
    gendered = word_set(
        """mr mrs ms miss sir dame lady lord gentleman man woman boy girl father mother son daughter brother
        sister husband wife uncle aunt widow widower king queen prince princess actress waitress heiress
        himself herself businessman chairman congressman sportsman spokesman statesman businesswoman
        chairwoman congresswoman sportswoman spokeswoman stateswoman"""
    )
    feminine = (("man", "woman"),)
    nothings = word_set("none unknown n/a nil")
    verbs = word_set("is are was were has have had can will does did")
    subjects = frozenset(("he", "she", "we", "they"))
    subject_relatives = frozenset(("which", "who", "that"))
    relative = "which"
    article = "the"
    genitive = "'s"
    adjuncts = word_set("in on at with near")
    belonging, containing = word_set("of"), word_set("in within")
    agreeing = word_set("a an the lead")
    pronoun_forms = {"m": ("he", "his"), "f": ("she", "her"), "n": ("it", "its")}
    genders = gender_words(m="male m man boy mr he he/him", f="female f woman girl mrs ms miss she she/her")
    nameless = "the subject"
    booleans = ("no", "yes")
    patterns = (
        *[
            Pattern(form, label, text.replace("is ", "are ") if form == Form.NOUNS else text, cost)
            for form in (Form.NOUN, Form.AMOUNT, Form.NOUNS)
            for label, text, cost in (
                ("CL", "the LABEL of SUBJECT is VALUE", 0.0),
                ("CL", "SUBJECT 's LABEL is VALUE", 0.1),
                ("CL+", "the LABEL is VALUE", -1.0),
                ("NEXT.", ", whose LABEL is VALUE", -1.5),
            )
        ],
        Pattern(Form.OBJECT, "CL.", "the LABEL of SUBJECT has VALUE"),
        Pattern(Form.OBJECT, "CL.", "SUBJECT 's LABEL has VALUE", 0.1),
        Pattern(Form.COUNT, "VP", "has VALUE LABEL"),
        Pattern(Form.VERB, "VP", "LABEL VALUE"),
        Pattern(Form.CLAIM, "VP", "LABEL"),
    )

    def label(self, name: str, holds: bool | None, shape: str) -> Label:
        words = [word if word.isupper() and len(word) > 1 else word.lower() for word in name_words(name)]
        words = [words[0].upper()] if len(name) == 1 else words
        if shape == "object":
            return Label(Form.OBJECT, _inflect(words, _singular), _inflect(words, _plural))
        if holds is not None:
            claim = _claim(words, holds)
            return Label(Form.CLAIM, claim, claim)
        if predicate := _predicate(words, shape):
            text = spaced(predicate)
            text = (
                text.replace(" a ", f" {self.agree('a', words[0])} ", 1) if predicate[1:2] == ["a"] else text
            )
            return Label(Form.VERB, text, text)
        if words[0] == "has" and len(words) > 1:
            words = words[1:]
        numeric = shape in ("number", "year", "one")
        unit = ""
        if numeric and (measured := _MEASURED.fullmatch(spaced(words))):
            words, unit = name_words(measured["name"]), measured["unit"] or measured["bare"]
        if numeric and len(words) > 2 and words[0] in ("number", "num", "no") and words[1] == "of":
            return _count(words[2:], shape)
        if numeric and len(words) > 1 and words[-1] == "count":
            return _count(words[:-1], shape)
        if numeric and not unit and _is_plural(words[_head(words)]):
            return _count(words, shape)
        if _is_plural(words[_head(words)]):
            return Label(Form.NOUNS, spaced(words), spaced(words))
        form = Form.AMOUNT if shape in ("number", "one", "measure") else Form.NOUN
        return Label(form, spaced(words), _inflect(words, _plural), unit)

    def _derives(self, made: str, base: str) -> bool:
        # "Germany" is made from its adjective, but "county" is not made from "count".
        return super()._derives(made, base) or (made.endswith("an") and base == made + "y")

    def names_many(self, name: str) -> bool:
        return name.islower() and _is_plural(name.rpartition(" ")[2])

    def names_thing(self, name: str) -> bool:
        return bool(_THING.search(name))

    def singular_verb(self, verb: str, verbs: Container[str]) -> str:
        return _ONE.get(verb) or (
            _plural(verb) if _plural(verb) in verbs and verb not in self.verbs else verb
        )

    def plural_verb(self, verb: str) -> str:
        return _MANY.get(verb) or _singular(verb)

    def agree(self, word: str, filler: str) -> str:
        if word in ("a", "an"):
            return "an" if _VOWEL_SOUND.match(filler) and not _CONSONANT_LETTER.match(filler) else "a"
        if word == "lead" and filler == "by":
            return "led"  # misspelt so often that counting does not tell
        return "" if word == "the" and filler[:4].lower() == "the " else word

    def after(self, word: str, one: bool, gender: str) -> str:
        if word in ("which", "who"):
            return "who" if gender in ("m", "f", "person") else "which" if gender == "n" else word
        return _singular(word) if one and word not in self.neutral else word

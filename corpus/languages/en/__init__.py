"""English."""

import re
from collections.abc import Collection, Iterable, Sequence
from functools import lru_cache

from plansmith.corpus.languages.base import (
    Language,
    gender_words,
    pronoun_words,
    word_list,
    word_pairs,
    word_set,
)
from plansmith.corpus.languages.en import morphology, proper_names, relations, type_names, type_nouns
from plansmith.corpus.languages.en.lexicon import lemmas
from plansmith.corpus.languages.en.wordnet import meanings
from plansmith.corpus.languages.labels import Ends, Form, Label, Looks, Pattern

_WORD_END = re.compile("[ ,-]")
_NATIONWIDE = re.compile(r"[A-Za-z]{4,}-?wide(?:$|,| [a-z])")
_THROUGHOUT = ("throughout ", "across ", "all over ", "Throughout ", "Across ", "All over ")
_THERE_ARE = re.compile(r"\b([Tt]here) (are|were) $")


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
        t any each per other another one very quite just only well"""
    )
    pronouns = pronoun_words(m="he him / his", f="she / her", n="it / its", pl="they them / their")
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
    date_words = word_set("of the in")
    numbers = word_list(
        """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen
        sixteen seventeen eighteen nineteen twenty"""
    )
    ordinals = word_list("first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth")
    ordinal_endings = word_list("th st nd rd th th th th th th")
    abbreviations = word_set(
        """mr mrs ms dr prof st mt ft jr sr inc ltd co corp bros vs approx dept univ gen col lt sgt capt rev
        gov sen rep ave blvd rd sq vol fig no abbr abbrev jan feb apr aug sep sept oct nov dec ph etc"""
    )
    endings = word_list("s es")
    name_links = word_set("of in the and")
    truths = {"yes": True, "true": True, "no": False, "false": False}
    privatives = word_list("free less")
    natural_gender = True

    cell_booleans = {"true": True, "false": False}
    answer_letters = ("yn", "tf")
    text_columns = word_set("text texts")
    description_columns = word_set("description descriptions")
    prose_columns = word_set("ref refs reference references report summary")

    neutral = word_set(
        """a an the and is are has have be being of in on at to for from by with as which who where that
        whose there 's we"""
    )
    pointing = word_set(
        """also too however but although though yet while whilst then so because both either this these
        those they them their he him his she her here or"""
    )
    additive = word_set("also")
    hedges = word_set(
        """about around approximately roughly nearly almost over under very quite now still currently
        previous previously former formerly once sometimes"""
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
    objects = word_set("it")
    subject_relatives = frozenset(("which", "who", "that"))
    parenthetical = word_set("which who whose where")
    relative = "which"
    article = "the"
    genitive = "'s"
    adjuncts = word_set("in on at with near")
    locating, originating = word_set("in within at from"), word_set("from")
    located, originated = "is in", "is from"
    found, foremost = "is found", word_set("main chief major primary principal key")
    uncounted = word_list("ish ench utch elsh ese iss")
    place_relative, also = "where", "also"
    other_countries = ("England", "Scotland", "Wales", "Northern Ireland", "Turkey", "Czech Republic")
    belonging, containing = word_set("of"), word_set("in within")
    agreeing = word_set("a an the lead")
    verb_plurals = word_pairs("is:are was:were has:have does:do")
    pronoun_forms = {"m": ("he", "his"), "f": ("she", "her"), "n": ("it", "its")}
    genders = gender_words(m="male m man boy mr he he/him", f="female f woman girl mrs ms miss she she/her")
    nameless = "the subject"
    booleans = ("no", "yes")
    patterns = (
        *[
            Pattern(form, label, text.replace("is ", "are ") if form == Form.NOUNS else text, cost)
            for form in (Form.NOUN, Form.AMOUNT, Form.NOUNS)
            for label, text, cost in (
                ("clause", "the LABEL of SUBJECT is VALUE", 0.0),
                ("clause", "SUBJECT 's LABEL is VALUE", 0.1),
                ("further clause", "the LABEL is VALUE", 0.6),
                ("further clause", "SUBJECT 's LABEL is VALUE", -1.7),
                ("closed next", ", whose LABEL is VALUE", -1.5),
            )
        ],
        Pattern(Form.NOUN_AND_VERB, "clause", "SUBJECT 's LABEL VALUE", -1.0),
        Pattern(Form.NOUN_AND_VERB, "further clause", "SUBJECT 's LABEL VALUE", -1.7),
        Pattern(Form.NOUN_AND_VERB, "closed next", ", whose LABEL VALUE", -1.5),
        Pattern(Form.COUNT, "predicate", "has VALUE LABEL"),
        Pattern(Form.VERB, "predicate", "LABEL VALUE"),
        Pattern(Form.CLAIM, "predicate", "LABEL"),
    )

    def label(self, name: str, holds: bool | None, shape: str) -> Label:
        return type_names.label(name, holds, shape)

    def relation(self, name: str, shape: str, ends: Ends) -> Label | None:
        return relations.relation(name, shape, ends)

    def looks(self, name: str) -> Looks:
        return relations.looks(name, self.countries)

    def tells_of_death(self, kind: str) -> bool:
        return not {"death", "died", "burial", "buried"}.isdisjoint(type_nouns.plain_words(kind))

    def is_never_had(self, name: str, sentences: Iterable[Sequence[str]]) -> bool:
        return type_names.is_never_had(name, sentences)

    def suits(self, form: Form, words: Sequence[str]) -> bool:
        # "Has a height of" takes an amount; a name makes it "has the sponsor of".
        return form == Form.AMOUNT or list(words[-3:]) != ["LABEL", "of", "VALUE"]

    def _derives(self, made: str, base: str) -> bool:
        # "Germany" is made from its adjective, but "county" is not made from "count".
        return super()._derives(made, base) or (made.endswith("an") and base == made + "y")

    def is_participle(self, word: str) -> bool:
        return morphology.is_participle(word)

    def may_be_finite(self, word: str) -> bool:
        return not word.endswith("ing") and any(verb != word for verb in lemmas(word).get("verb", ()))

    def is_plain_noun(self, word: str) -> bool:
        parts = lemmas(word).keys() or {"noun" * morphology.is_plural(word)}
        return "noun" in parts and parts <= {"noun", "verb"} and not word.endswith(("ed", "ing"))

    def singular(self, noun: str) -> str:
        return morphology.singular(noun)

    def plural(self, noun: str, seen: Collection[str] = ()) -> str:
        return morphology.plural(noun)

    def possessive(self, name: str) -> str:
        if name.lower().endswith(("'s", "’s", "s'", "s’")):
            return ""
        last = name.rpartition(" ")[2]
        known = name.startswith(("The ", "the ")) or name.islower() or "noun" in lemmas(last.lower())
        return "'" if known and last.endswith("s") and morphology.is_plural(last.lower()) else self.genitive

    def names_many(self, name: str) -> bool:
        return name[-1:].isalpha() and name.islower() and morphology.is_plural(name.rpartition(" ")[2])

    def names_class(self, kind: str) -> bool:
        return type_nouns.names_class(kind)

    def place_size(self, kind: str) -> int | None:
        return type_nouns.place_size(kind)

    def locates(self, kind: str) -> bool:
        return type_nouns.locates(kind)

    def gives_name(self, kind: str) -> bool:
        return type_nouns.gives_name(kind)

    def quotes(self, kind: str) -> bool:
        return type_nouns.quotes(kind)

    def gives_amount(self, kind: str) -> bool:
        return type_nouns.gives_amount(kind)

    def opens_with_adverb(self, name: str) -> bool:
        return name.startswith(_THROUGHOUT) or ("wide" in name and bool(_NATIONWIDE.match(name)))

    def names_site(self, name: str) -> bool:
        return proper_names.names_site(name)

    def names_area(self, noun: str) -> bool:
        return type_nouns.names_area(noun)

    def gives_area(self, kind: str) -> bool:
        return type_nouns.gives_area(kind)

    def names_several(self, name: str) -> bool:
        return "," in name or " and " in name or self.names_many(name.lower())

    def type_words(self, kind: str) -> list[str]:
        return type_nouns.plain_words(kind)

    def unit_words(self, unit: str) -> str:
        many, per, one = super().unit_words(unit).partition(" per ")
        start, space, last = many.rpartition(" ")
        return start + space + morphology.plural(last) + per + morphology.singular(one)

    def is_in_dictionary(self, word: str) -> bool:
        return bool(lemmas(word))

    def role_is_person(self, kind: str, slot: str) -> bool | None:
        return type_nouns.is_person(kind, slot)

    def suits_person(self, kind: str) -> bool:
        return type_nouns.suits_person(kind)

    def gist(self, kind: str) -> str:
        return type_nouns.gist(kind)

    def is_common_phrase(self, name: str, likely: bool = False) -> bool:
        cased = (
            name[:1].isupper() and name[1:].islower() and not (name[-1].isdigit() and name.count(" ") == 1)
        )
        return cased and self._is_common_word(_WORD_END.split(name, 1)[0], likely)

    @classmethod
    @lru_cache(maxsize=1 << 12)
    def _is_common_word(cls, word: str, likely: bool) -> bool:
        lower = word.lower()
        known = bool(lemmas(lower)) or (lower in cls.function_words and lower not in cls.articles)
        known = known or (likely and meanings(lower).known and not meanings(lower.title()).known)
        proper = "adj" in lemmas(lower.title()) or "adj" not in lemmas(lower) if likely else True
        return known and not (proper and lemmas(word))

    def is_never_name(self, word: str, kind: str) -> bool:
        return " " not in word and not type_nouns.takes_names(kind) and proper_names.is_commonplace(word)

    def is_proper(self, name: str) -> bool:
        return bool(lemmas(_WORD_END.split(name, 1)[0]))

    def takes_article(self, name: str) -> bool:
        opens = not name[0].islower() and name.partition(" ")[0].lower() not in self.function_words
        return opens and proper_names.takes_article(name, name in self.countries)

    def needs_article(self, name: str, kind: str, slot: str) -> bool:
        shape = type_nouns.articled(kind, slot)
        return shape is not None and proper_names.is_built_as(name, shape)

    def names_thing(self, name: str) -> bool:
        return name in self.countries and " " in name or proper_names.names_thing(name)

    def names_people(self, name: str, likely: bool = False) -> bool:
        if not (name[-1:] == "s" or "s " in name):
            return False
        last = name.partition(" of ")[0].partition(" in ")[0].rpartition(" ")[2]
        if not (last.endswith("s") and last.istitle()):
            return False
        known = "adj" in lemmas(last[:-1]) and not lemmas(last.lower()) and name not in self.countries
        return known or (likely and last.endswith("ans"))

    def may_name_person(self, name: str) -> bool:
        return proper_names.may_name_person(name)

    def sounds_personal(self, name: str) -> bool:
        return proper_names.sounds_personal(name)

    def describes_thing(self, words: str) -> bool | None:
        return proper_names.describes_thing(words)

    def _singular_verbs(self, verb: str) -> Iterable[str]:
        return () if morphology.is_participle(verb) else [morphology.third_person(verb)]

    def plural_verb(self, verb: str) -> str:
        return self.verb_plurals.get(verb) or morphology.base_verb(verb)

    def agree(self, word: str, filler: str) -> str:
        if word in ("a", "an"):
            return morphology.indefinite(filler)
        if word == "lead" and filler == "by":
            return "led"  # misspelt so often that counting does not tell
        return "" if word == "the" and filler[:4].lower() == "the " else word

    def after(self, word: str, gender: str) -> str:
        if word in ("which", "who"):
            return "who" if gender in ("m", "f", "person") else "which" if gender == "n" else word
        return word

    def before_one(self, text: str) -> str:
        return _THERE_ARE.sub(lambda found: f"{found[1]} {self.singular_verb(found[2], ())} ", text)

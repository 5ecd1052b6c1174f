"""All that reading a text needs to know about its language."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple


class Language(NamedTuple):
    """Word tables, in lower case unless the language always capitalises the word."""

    function_words: frozenset[str] = frozenset()
    pronouns: Mapping[str, tuple[str, bool]] = {}
    """Word -> (gender "m", "f", "n" or "pl"; whether it is possessive)."""
    conjunction: str = ""
    negations: frozenset[str] = frozenset()
    articles: frozenset[str] = frozenset()
    definite: frozenset[str] = frozenset()
    """Articles and demonstratives that can open a later mention: "the airport", "this dish"."""
    demonstratives: frozenset[str] = frozenset()
    copulas: frozenset[str] = frozenset()
    genitives: frozenset[str] = frozenset()
    """Words that tie a noun to the next: "the capital of"."""
    relatives: frozenset[str] = frozenset()
    clause_words: frozenset[str] = frozenset()
    """Words that open a new clause, and so end the reach of a negation."""
    impersonal: frozenset[str] = frozenset()
    """Words that show, soon after a neuter pronoun, that it stands for nothing: "it seems"."""
    months: tuple[str, ...] = ()
    date_words: frozenset[str] = frozenset()
    numbers: tuple[str, ...] = ()
    """The words for 0, 1, 2 and so on."""
    ordinals: tuple[str, ...] = ()
    """The words for 1st, 2nd and so on."""
    ordinal_endings: tuple[str, ...] = ()
    """What follows the digits of an ordinal, by its last digit; 11 to 13 take that of 0."""
    decimal: str = "."
    month_first: bool = False
    abbreviations: frozenset[str] = frozenset()
    endings: tuple[str, ...] = ()
    """Inflections that leave a word the same name: plurals and cases."""
    name_links: frozenset[str] = frozenset()
    """Small words that may come and go inside a name: "Adams County in Pennsylvania"."""
    truths: Mapping[str, bool] = {}
    """The values that answer a yes-or-no question."""
    privatives: tuple[str, ...] = ()
    """Words or endings that negate the word before them: "gluten-free"."""
    natural_gender: bool = False
    """Whether "he" and "she" are kept for persons, and "it" for things."""
    capital_nouns: bool = False
    """Whether common nouns are capitalised, so that a capital is no sign of a name."""


def _list(words: str) -> tuple[str, ...]:
    return tuple(words.split())


def word_set(words: str) -> frozenset[str]:
    """The words between white space."""
    return frozenset(words.split())


def _pronouns(**forms: str) -> dict[str, tuple[str, bool]]:
    """From `gender="personal forms / possessive forms"`."""
    return {
        word: (gender, bool(possessive))
        for gender, both in forms.items()
        for possessive, words in enumerate(both.split("/"))
        for word in words.split()
    }


ENGLISH = Language(
    function_words=word_set(
        """a an the this that these those it its he him his she her they them their there here you your we
        our i who whom whose which where when what while whilst and or but nor so yet also too as than then
        if because although though however both either is are was were be been being am has have had having
        do does did can could will would may might should must of in on at to for from by with within into
        onto about over under between through during after before since until up out off not no 's such some
        t any each other another one very quite just only well"""
    ),
    pronouns=_pronouns(m="he him / his", f="she / her", n="it / its", pl="they them / their"),
    conjunction="and",
    negations=word_set(
        """not no non never neither nor without none cannot isn't aren't wasn't weren't doesn't don't didn't
        hasn't haven't hadn't can't won't wouldn't isn aren doesn
        isnt doesnt dont lacks lacking denies denied"""
    ),
    articles=word_set("a an the"),
    definite=word_set("the this that"),
    demonstratives=word_set("this"),
    copulas=word_set("is are was were be being as"),
    genitives=word_set("of to for"),
    relatives=word_set("which who whose whom where that"),
    clause_words=word_set("and but although though however while whilst yet whereas because so with"),
    impersonal=word_set("seems appears noted worth possible important true said"),
    months=_list("January February March April May June July August September October November December"),
    date_words=word_set("of the in"),
    numbers=_list(
        """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen
        sixteen seventeen eighteen nineteen twenty"""
    ),
    ordinals=_list("first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth"),
    ordinal_endings=_list("th st nd rd th th th th th th"),
    month_first=True,
    abbreviations=word_set(
        """mr mrs ms dr prof st mt ft jr sr inc ltd co corp bros vs approx dept univ gen col lt sgt capt rev
        gov sen rep ave blvd rd sq vol fig no abbr abbrev jan feb apr aug sep sept oct nov dec ph etc"""
    ),
    endings=_list("s es"),
    name_links=word_set("of in the and"),
    truths={"yes": True, "true": True, "no": False, "false": False},
    privatives=_list("free less"),
    natural_gender=True,
)

GERMAN = Language(
    function_words=word_set(
        """der die das den dem des ein eine einen einem einer eines dieser diese dieses diesem diesen er sie
        es ihn ihm ihr ihre ihren ihrem ihrer ihres sein seine seinen seinem seiner seines man sich wir und
        oder aber sondern sowie auch als wie dass weil obwohl während wenn doch jedoch ist sind war waren
        wird werden wurde wurden hat haben hatte hatten kann können in im ins an am auf aus bei beim mit nach
        von vom zu zum zur für über unter um durch seit bis nicht kein keine keinen dort hier wo dessen deren
        sehr nur noch außerdem zudem"""
    ),
    pronouns=_pronouns(
        m="er ihn ihm / sein seine seinen seinem seiner seines",
        f="sie / ihr ihre ihren ihrem ihrer ihres",
        n="es",
    ),
    conjunction="und",
    negations=word_set("nicht kein keine keinen keinem keiner keines nie niemals ohne weder"),
    articles=word_set("der die das den dem des ein eine einen einem einer eines"),
    definite=word_set("der die das dieser diese dieses"),
    demonstratives=word_set("dieser diese dieses"),
    copulas=word_set("ist sind als"),
    genitives=word_set("von des der"),
    relatives=word_set("welcher welche welches dessen deren wo"),
    clause_words=word_set("und aber sondern doch jedoch obwohl während weil mit"),
    impersonal=word_set("gibt gab sind handelt scheint"),
    months=_list("Januar Februar März April Mai Juni Juli August September Oktober November Dezember"),
    numbers=_list(
        """null eins zwei drei vier fünf sechs sieben acht neun zehn elf zwölf dreizehn vierzehn fünfzehn
        sechzehn siebzehn achtzehn neunzehn zwanzig"""
    ),
    ordinal_endings=(".",) * 10,
    decimal=",",
    abbreviations=word_set(
        "dr prof hr fr st nr str ca bzw usw inkl zzgl ggf evtl vgl geb mio mrd tel co sog"
    ),
    endings=_list("s es e en n er em"),
    name_links=word_set("von der in im am und"),
    truths={"ja": True, "wahr": True, "nein": False, "falsch": False},
    privatives=_list("frei freie freien freier freies los lose losen loser loses"),
    capital_nouns=True,
)

SPANISH = Language(
    function_words=word_set(
        """el la los las lo un una unos unas este esta estos estas ese esa él ella ellos ellas su sus se le
        les y e o u pero sino ni también además como que quien cuyo cuya donde cuando aunque mientras porque
        si es son era eran fue fueron está están estaba ha han hay tiene tienen ser de del a al en con por
        para sin sobre entre desde hasta no muy más solo"""
    ),
    pronouns=_pronouns(m="él", f="ella", n="/ su sus", pl="ellos ellas"),
    conjunction="y",
    negations=word_set("no ni nunca jamás sin tampoco ningún ninguna ninguno carece"),
    articles=word_set("el la los las un una unos unas"),
    definite=word_set("el la este esta"),
    demonstratives=word_set("este esta"),
    copulas=word_set("es son era fue como"),
    genitives=word_set("de del"),
    relatives=word_set("que quien cuyo cuya donde"),
    clause_words=word_set("y pero sino aunque mientras porque con"),
    months=_list("enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre"),
    date_words=word_set("de del"),
    numbers=_list(
        """cero uno dos tres cuatro cinco seis siete ocho nueve diez once doce trece catorce quince dieciséis
        diecisiete dieciocho diecinueve veinte"""
    ),
    decimal=",",
    abbreviations=word_set("sr sra srta dr dra prof ud uds av avda núm pág aprox etc tel sta sto cía"),
    endings=_list("s es"),
    name_links=word_set("de del la el en y"),
    truths={"sí": True, "si": True, "verdadero": True, "no": False, "falso": False},
)

LANGUAGES: dict[str, Language] = {"en": ENGLISH, "de": GERMAN, "es": SPANISH, "other": Language()}

# Running text in a language is about two fifths function words, and terse text a fifth.
_LEAST_SHARE = 0.1
# French, Portuguese, Italian, Catalan and Dutch do share many with Spanish or German, but not these.
_RELATED = word_set("et est une dans avec sont em com uma não é il di che è amb els és het een van zijn")


def detect(words: Iterable[str]) -> str:
    """The key of the language that these lower-cased words are in."""
    sample = [word for word in words if word.isalpha()]
    hits = {code: sum(word in known.function_words for word in sample) for code, known in LANGUAGES.items()}
    best = max(hits, key=hits.__getitem__)
    related = sum(word in _RELATED for word in sample)
    return best if hits[best] > max(_LEAST_SHARE * len(sample), 4 * related) else "other"

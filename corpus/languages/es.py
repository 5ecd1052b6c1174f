"""Spanish."""

import re
from collections.abc import Collection, Iterable

from plansmith.corpus.languages.base import (
    Language,
    gender_words,
    pronoun_words,
    word_list,
    word_pairs,
    word_set,
)
from plansmith.corpus.languages.dictionary import lemma
from plansmith.corpus.languages.labels import listing
from plansmith.corpus.words import fold

_PARTICIPLE = re.compile(r"(?:(\w{2,})[aií]d|\w*(?:iert|uest|ech|ich|crit|uelt|vist))[oa]s?")
_UNSTRESSED = str.maketrans("áéíóú", "aeiou")
_STRESSED = str.maketrans("aeiou", "áéíóú")


class Spanish(Language):
    """The conjunction changes before an /i/."""

    code, stemmer = "es", "spanish"
    derived_endings = word_list(
        """ano ana anos anas iano iana ianos ianas es esa eses esas ense enses eno ena enos enas
        ico ica icos icas ino ina inos inas al ales"""
    )
    base_endings = ("", *word_list("a e o ia es"))
    function_words = word_set(
        """el la los las lo un una unos unas este esta estos estas ese esa él ella ellos ellas su sus se le
        les y e o u pero sino ni también además como que quien cuyo cuya donde cuando aunque mientras porque
        si es son era eran fue fueron está están estaba ha han hay tiene tienen ser de del a al en con por
        para sin sobre entre desde hasta no muy más solo"""
    )
    pronouns = pronoun_words(m="él", f="ella", n="/ su sus", pl="ellos ellas")
    negations = word_set("no ni nunca jamás sin tampoco ningún ninguna ninguno carece")
    articles = word_set("el la los las un una unos unas")
    definite = word_set("el la este esta")
    demonstratives = word_set("este esta")
    copulas = word_set("es son era fue como")
    genitives = word_set("de del")
    relatives = word_set("que quien cuyo cuya donde")
    clause_words = word_set("y pero sino aunque mientras porque con")
    date_words = word_set("de del")
    numbers = word_list(
        """cero uno dos tres cuatro cinco seis siete ocho nueve diez once doce trece catorce quince dieciséis
        diecisiete dieciocho diecinueve veinte"""
    )
    abbreviations = word_set("sr sra srta dr dra prof ud uds av avda núm pág aprox etc tel sta sto cía")
    endings = word_list("s es")
    name_links = word_set("de del la el en y")
    truths = {"sí": True, "si": True, "verdadero": True, "no": False, "falso": False}

    noun_first = True
    cell_booleans = {"verdadero": True, "falso": False}
    text_columns = word_set("texto textos")
    description_columns = word_set("descripción descripcion")
    prose_columns = word_set("informe resumen")

    neutral = word_set(
        """el la los las un una su sus se y e que donde es son está están tiene tienen de del a al en con
        por para como"""
    )
    pointing = word_set("también además pero embargo allí ese esa")
    additive = word_set("también además")
    hedges = word_set("muy casi unos unas aproximadamente más menos")
    opinions = word_set("solo sólo tan") | {
        stem + ending
        for stem in word_set(
            """bonit hermos maravillos fantástic magnífic perfect estupend delicios famos excelent
            impresionant increíbl encantador acogedor espectacular ideal"""
        )
        for ending in ("", "o", "a", "e", "os", "as", "es")
    }
    gendered = word_set(
        "señor señora sr sra don doña hombre mujer padre madre hijo hija hermano hermana esposo esposa"
    )
    feminine = (("o", "a"), ("or", "ora"), ("és", "esa"))
    nothings = word_set("ninguno ninguna desconocido")
    verbs = word_set("es son era eran fue fueron está están estaba ha han tiene tienen se")
    subject_relatives = word_set("que quien")
    relative = "que"
    agreeing = word_set("y e")
    belonging, containing = word_set("de del"), word_set("en")
    contractions = {("de", "el"): "del", ("a", "el"): "al"}
    verb_plurals = word_pairs("es:son era:eran fue:fueron está:están estaba:estaban ha:han tiene:tienen")
    pronoun_forms = {"m": ("él", ""), "f": ("ella", "")}
    genders = gender_words(m="masculino hombre varón sr h", f="femenino mujer sra f")
    nameless = "el registro"
    booleans = ("no", "sí")
    patterns = listing("LABEL de SUBJECT : VALUE")

    def agree(self, word: str, filler: str) -> str:
        if word in ("y", "e"):
            return "e" if re.match(r"h?[ií](?![aeo])", filler, re.IGNORECASE) else "y"
        return word

    def is_participle(self, word: str) -> bool:
        if not (match := _PARTICIPLE.fullmatch(word)):
            return False
        # The dictionary lists many participles as adjectives, so the infinitive is looked up.
        endings = ("ar",) if re.search("ad[oa]s?$", word) else ("er", "ir")
        forms = [match[1] + ending for ending in endings] if match[1] else [re.sub(r"[oa]s?$", "o", word)]
        return any(map(_is_verb, forms))

    def singular(self, noun: str) -> str:
        if not (noun.islower() and re.search(r"\w\w[aeo]s$", noun)):
            return noun
        found = lemma(noun, self.code)
        # The lemma of "niñas" is "niño", and that of "cocinas" may be a verb.
        if found and fold(found) in map(fold, (noun, noun[:-1], noun[:-2], re.sub("ces$", "z", noun))):
            return found
        return noun[:-1]

    def plural(self, noun: str, seen: Collection[str] = ()) -> str:
        if not noun.isalpha() or self.singular(noun) != noun:
            return noun
        if noun[-1] in "aeiouáéó":
            return noun + "s"
        stem = re.sub("z$", "c", noun)
        # The stress stays on its syllable, which may add an accent or take one away: "jóvenes", "camiones".
        stressed = re.sub(r"[aeiou](?=[^aeiou]+[aeiou]n$)", lambda vowel: vowel[0].translate(_STRESSED), stem)
        forms = (stem.translate(_UNSTRESSED) + "es", stressed + "es", stem + "es", noun + "s")
        known = (form for form in forms if lemma(form, self.code) == noun)
        return next(known, noun if noun[-1] in "sx" else stem + "es")

    def _singular_verbs(self, verb: str) -> Iterable[str]:
        endings = {"aron": "ó", "ieron": "ió", "an": "a", "en": "e", "án": "á"}
        return [verb.removesuffix(many) + one for many, one in endings.items() if verb.endswith(many)]

    def plural_verb(self, verb: str) -> str:
        if verb in self.verb_plurals or verb in self.function_words:
            return self.verb_plurals.get(verb, verb)
        forms = (re.sub("ó$", "aron", verb), re.sub("ió$", "ieron", verb), verb + "n")
        return next((form for form in forms if form != verb and _is_verb(form)), verb)


def _is_verb(word: str) -> bool:
    return (lemma(word, Spanish.code) or "").endswith(("ar", "er", "ir", "ír"))

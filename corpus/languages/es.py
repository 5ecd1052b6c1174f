"""Spanish."""

import re

from plansmith.corpus.languages.base import Language, gender_words, pronoun_words, word_list, word_set
from plansmith.corpus.languages.labels import listing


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
    conjunction = "y"
    negations = word_set("no ni nunca jamás sin tampoco ningún ninguna ninguno carece")
    articles = word_set("el la los las un una unos unas")
    definite = word_set("el la este esta")
    demonstratives = word_set("este esta")
    copulas = word_set("es son era fue como")
    genitives = word_set("de del")
    relatives = word_set("que quien cuyo cuya donde")
    clause_words = word_set("y pero sino aunque mientras porque con")
    months = word_list(
        "enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre"
    )
    date_words = word_set("de del")
    numbers = word_list(
        """cero uno dos tres cuatro cinco seis siete ocho nueve diez once doce trece catorce quince dieciséis
        diecisiete dieciocho diecinueve veinte"""
    )
    decimal = ","
    abbreviations = word_set("sr sra srta dr dra prof ud uds av avda núm pág aprox etc tel sta sto cía")
    endings = word_list("s es")
    name_links = word_set("de del la el en y")
    truths = {"sí": True, "si": True, "verdadero": True, "no": False, "falso": False}

    neutral = word_set(
        """el la los las un una su sus se y e que donde es son está están tiene tienen de del a al en con
        por para como"""
    )
    pointing = word_set("también además pero embargo allí ese esa")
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
    pronoun_forms = {"m": ("él", ""), "f": ("ella", "")}
    genders = gender_words(m="masculino hombre varón sr h", f="femenino mujer sra f")
    nameless = "el registro"
    booleans = ("no", "sí")
    patterns = listing("LABEL de SUBJECT : VALUE")

    def agree(self, word: str, filler: str) -> str:
        if word in ("y", "e"):
            return "e" if re.match(r"h?[ií](?![aeo])", filler, re.IGNORECASE) else "y"
        return word

"""German."""

from plansmith.corpus.languages.base import Language, gender_words, pronoun_words, word_list, word_set
from plansmith.corpus.languages.labels import Form, Label, listing
from plansmith.corpus.words import name_words, spaced


class German(Language):
    """Articles inflect, so they stay in the wording that the corpus gave them."""

    code, stemmer = "de", "german"
    derived_endings = tuple(
        kind + case
        for kind in word_list("isch esisch anisch ig lich er")
        for case in ("", *word_list("e em en er es"))
    )
    base_endings = ("", *word_list("e en ien a ei o es"))
    function_words = word_set(
        """der die das den dem des ein eine einen einem einer eines dieser diese dieses diesem diesen er sie
        es ihn ihm ihr ihre ihren ihrem ihrer ihres sein seine seinen seinem seiner seines man sich wir und
        oder aber sondern sowie auch als wie dass weil obwohl während wenn doch jedoch ist sind war waren
        wird werden wurde wurden hat haben hatte hatten kann können in im ins an am auf aus bei beim mit nach
        von vom zu zum zur für über unter um durch seit bis nicht kein keine keinen dort hier wo dessen deren
        sehr nur noch außerdem zudem"""
    )
    pronouns = pronoun_words(
        m="er ihn ihm / sein seine seinen seinem seiner seines",
        f="sie / ihr ihre ihren ihrem ihrer ihres",
        n="es",
    )
    conjunction = "und"
    negations = word_set("nicht kein keine keinen keinem keiner keines nie niemals ohne weder")
    articles = word_set("der die das den dem des ein eine einen einem einer eines")
    definite = word_set("der die das dieser diese dieses")
    demonstratives = word_set("dieser diese dieses")
    copulas = word_set("ist sind als")
    genitives = word_set("von des der")
    relatives = word_set("welcher welche welches dessen deren wo")
    clause_words = word_set("und aber sondern doch jedoch obwohl während weil mit")
    impersonal = word_set("gibt gab sind handelt scheint")
    months = word_list("Januar Februar März April Mai Juni Juli August September Oktober November Dezember")
    numbers = word_list(
        """null eins zwei drei vier fünf sechs sieben acht neun zehn elf zwölf dreizehn vierzehn fünfzehn
        sechzehn siebzehn achtzehn neunzehn zwanzig"""
    )
    ordinal_endings = (".",) * 10
    decimal = ","
    abbreviations = word_set(
        "dr prof hr fr st nr str ca bzw usw inkl zzgl ggf evtl vgl geb mio mrd tel co sog"
    )
    endings = word_list("s es e en n er em")
    name_links = word_set("von der in im am und")
    truths = {"ja": True, "wahr": True, "nein": False, "falsch": False}
    privatives = word_list("frei freie freien freier freies los lose losen loser loses")
    capital_nouns = True

    neutral = word_set(
        """der die das den dem des ein eine einen einem einer eines und ist sind wird werden hat haben
        in im an am auf aus bei beim mit von vom zu zum zur für als sich es"""
    )
    pointing = word_set("auch aber doch jedoch außerdem zudem dort dieser diese dieses")
    hedges = word_set("noch sehr etwa rund fast knapp ca ungefähr über unter")
    opinions = word_set("nur leider lediglich") | {
        stem + ending
        for stem in word_set(
            """schön wunderschön herrlich traumhaft toll gemütlich charmant ideal perfekt hervorragend
            exzellent großartig beliebt berühmt beeindruckend lecker günstig stolz"""
        )
        for ending in ("", "e", "em", "en", "er", "es")
    }
    gendered = word_set("herr herrn frau mann vater mutter sohn tochter bruder schwester ehemann ehefrau")
    inverts = True
    feminine = (("", "in"), ("mann", "frau"))
    nothings = word_set("kein keine keiner unbekannt")
    verbs = word_set("ist sind war waren wird werden wurde wurden hat haben hatte hatten")
    belonging, containing = word_set("von"), word_set("in im")
    pronoun_forms = {"m": ("er", ""), "f": ("sie", ""), "n": ("es", "")}
    genders = gender_words(m="männlich mann herr m", f="weiblich frau w f")
    nameless = "der Eintrag"
    booleans = ("nein", "ja")
    patterns = listing("LABEL von SUBJECT : VALUE")

    def label(self, name: str, holds: bool | None, shape: str) -> Label:
        text = spaced(name_words(name))
        return Label(Form.NOUN, text[0].upper() + text[1:], text[0].upper() + text[1:])

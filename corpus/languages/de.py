"""German."""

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
from plansmith.corpus.languages.labels import Form, Label, listing
from plansmith.corpus.words import fold

_PARTICIPLE = re.compile(r"(?:\w*ge|be|ent|er|ver|zer)\w{2,}(?:t|en)|\w+iert")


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
        sehr nur noch außerdem zudem pro"""
    )
    pronouns = pronoun_words(
        m="er ihn ihm / sein seine seinen seinem seiner seines",
        f="sie / ihr ihre ihren ihrem ihrer ihres",
        n="es",
    )
    negations = word_set("nicht kein keine keinen keinem keiner keines nie niemals ohne weder")
    articles = word_set("der die das den dem des ein eine einen einem einer eines")
    definite = word_set("der die das dieser diese dieses")
    demonstratives = word_set("dieser diese dieses")
    copulas = word_set("ist sind als")
    genitives = word_set("von des der")
    relatives = word_set("welcher welche welches dessen deren wo")
    clause_words = word_set("und aber sondern doch jedoch obwohl während weil mit")
    impersonal = word_set("gibt gab sind handelt scheint")
    numbers = word_list(
        """null eins zwei drei vier fünf sechs sieben acht neun zehn elf zwölf dreizehn vierzehn fünfzehn
        sechzehn siebzehn achtzehn neunzehn zwanzig"""
    )
    ordinal_endings = (".",) * 10
    abbreviations = word_set(
        "dr prof hr fr st nr str ca bzw usw inkl zzgl ggf evtl vgl geb mio mrd tel co sog"
    )
    endings = word_list("s es e en n er em")
    name_links = word_set("von der in im am und")
    truths = {"ja": True, "wahr": True, "nein": False, "falsch": False}
    privatives = word_list("frei freie freien freier freies los lose losen loser loses")
    capital_nouns = True

    cell_booleans = {"wahr": True, "falsch": False}
    answer_letters = ("jn",)
    text_columns = word_set("text texte")
    description_columns = word_set("beschreibung")
    prose_columns = word_set("bericht")

    neutral = word_set(
        """der die das den dem des ein eine einen einem einer eines und ist sind wird werden hat haben
        in im an am auf aus bei beim mit von vom zu zum zur für als sich es"""
    )
    pointing = word_set("auch aber doch jedoch außerdem zudem dort dieser diese dieses")
    additive = word_set("auch außerdem zudem")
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
    contractions = {
        **{(word, "dem"): both for word, both in word_pairs("an:am bei:beim in:im von:vom zu:zum").items()},
        **{("an", "das"): "ans", ("in", "das"): "ins", ("zu", "der"): "zur"},
    }
    verb_plurals = word_pairs(
        "ist:sind war:waren wird:werden wurde:wurden hat:haben hatte:hatten kann:können"
    )
    pronoun_forms = {"m": ("er", ""), "f": ("sie", ""), "n": ("es", "")}
    genders = gender_words(m="männlich mann herr m", f="weiblich frau w f")
    nameless = "der Eintrag"
    booleans = ("nein", "ja")
    patterns = listing("LABEL von SUBJECT : VALUE")

    def label(self, name: str, holds: bool | None, shape: str) -> Label:
        text = super().label(name, holds, shape).text
        return Label(Form.NOUN, text[0].upper() + text[1:], text[0].upper() + text[1:])

    def _in_label(self, word: str) -> str:
        """Only a noun has a lemma with a capital."""
        other = word in self.function_words or not word.islower() or self.is_participle(word)
        noun = len(word) > 2 and (lemma(word.title(), self.code) or "").istitle()
        return word.title() if noun and not other else word

    def is_participle(self, word: str) -> bool:
        return word.islower() and bool(_PARTICIPLE.fullmatch(word)) and _infinitive(word) not in ("", word)

    def singular(self, noun: str) -> str:
        found = lemma(noun, self.code) if noun.istitle() else None
        return found if found and found.istitle() else noun

    def plural(self, noun: str, seen: Collection[str] = ()) -> str:
        # The dictionary does not tell a plural from a case: "Bette" and "Betten", but "Tage" and "Tagen".
        forms = [word for word in seen if word != noun and fold(word)[:2] == fold(noun)[:2]]
        forms = [word for word in forms if self.singular(word) == noun]
        return min(forms, key=lambda word: (word.endswith("s"), len(word), word), default=noun)

    def _singular_verbs(self, verb: str) -> Iterable[str]:
        if not (verb.islower() and verb.endswith("en")):
            return ()
        return (verb[:-2] + "t", verb[:-1] + "t") if _infinitive(verb) == verb else (verb[:-1], verb[:-2])

    def plural_verb(self, verb: str) -> str:
        if verb in self.verb_plurals:
            return self.verb_plurals[verb]
        infinitive, past = _infinitive(verb), verb.removesuffix("e") + "en"
        if infinitive and _infinitive(past) == infinitive:
            # "Spielt" is in the present, though "spielten" is a word; "bot" is in the past.
            return infinitive if verb.endswith("t") and verb[:-1] in infinitive else past
        return infinitive if infinitive and verb.endswith("t") else verb


def _infinitive(word: str) -> str:
    found = lemma(word, German.code) or ""
    return found if found.islower() and found.endswith("n") else ""

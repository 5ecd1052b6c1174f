"""French."""

import re
from collections.abc import Collection, Iterable, Sequence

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

_PARTICIPLE = re.compile(r"(\w*(?:é|i|u|ert|uit|crit|fait|mis|pris))e?s?")
_ELIDED = re.compile(r"\b([dl]) (?:' )?(?=[aeiouyhéèêâîô])")
_IMPERSONAL = re.compile(
    r"(?:ne )?(?:(?:n')?y |faut |faudra |s'agit |existe |semble |pleut |neige |suffit |convient "
    r"|(?:reste|manque) (?:\d|une? |des |encore |que |plus )"
    r"|vaut mieux |fait (?:beau|chaud|froid|bon|-?[\d,]+ (?:degre|°))"
    r"|est (?:possible|interdit|permis|necessaire|conseille|obligatoire|facile|preferable) (?:de |d'|qu))"
)
# No rule tells a mute h from one that bars elision. Before a name, "de" is never wrong.
_VOWEL_SOUND = re.compile(
    r"(?!onz|oui\b)[aeiou]|y[^aeiou]|h(?:abit|eure|ist|iver|omm|onn|opit|oriz|otel|uile|um)"
)


class French(Language):
    """Prepositions join the article that follows them, and short words lose their vowel before another."""

    code, stemmer = "fr", "french"
    derived_endings = tuple(
        kind + ending for kind in word_list("ais ois ien ienn ain iqu al") for ending in ("", "e", "s", "es")
    )
    base_endings = ("", *word_list("e ie a o"))
    function_words = word_set(
        """le la les un une des du de ce cet cette ces il elle ils elles on nous vous son sa ses leur leurs se
        lui y en et ou mais ni donc aussi comme que qui dont où quand si est sont était étaient fut a ont
        avait été être à au aux dans sur sous avec sans pour par chez entre vers depuis ne pas très plus
        c'est d'un d'une qu'il qu'elle"""
    )
    # "Son" and "sa" agree with what is owned, and so tell nothing of the owner.
    pronouns = pronoun_words(m="il", f="elle", pl="ils elles")
    negations = word_set("ne pas non ni jamais sans aucun aucune n'a n'est n'ont")
    articles = word_set("le la les un une des")
    definite = word_set("le la ce cet cette")
    demonstratives = word_set("ce cet cette")
    copulas = word_set("est sont était fut comme c'est")
    genitives = word_set("de du des")
    relatives = word_set("qui que dont où")
    clause_words = word_set("et mais cependant tandis car avec")
    date_words = word_set("er")
    numbers = word_list(
        "zéro un deux trois quatre cinq six sept huit neuf dix onze douze treize quatorze quinze seize"
    )
    abbreviations = word_set("mme mlle dr pr st ste av bd env etc tél cie janv févr avr juil oct nov déc")
    endings = word_list("s x e es")
    name_links = word_set("de du des la le en et sur")
    truths = {"oui": True, "non": False}
    noun_first = True
    cell_booleans = {"vrai": True, "faux": False}
    answer_letters = ("on",)
    text_columns = word_set("texte textes")
    description_columns = word_set("description")
    prose_columns = word_set("rapport résumé")

    neutral = word_set(
        """le la les un une des du de son sa ses se et qui où est sont a ont à au aux en dans sur avec pour
        par comme d'un d'une"""
    )
    pointing = word_set("aussi également mais cependant pourtant là")
    additive = word_set("aussi également")
    hedges = word_set("très presque environ quelque plus moins encore")
    opinions = word_set("seulement malheureusement beau bel belle beaux belles délicieux délicieuse") | {
        stem + ending
        for stem in word_set(
            """joli magnifique superbe charmant excellent parfait idéal agréable splendide célèbre
            impressionnant incroyable remarquable"""
        )
        for ending in ("", "e", "s", "es")
    }
    gendered = word_set("monsieur madame mme homme femme père mère fils fille frère sœur époux épouse")
    feminine = (("", "e"), ("eur", "euse"), ("teur", "trice"), ("ien", "ienne"), ("er", "ère"))
    nothings = word_set("aucun aucune inconnu inconnue néant")
    verbs = word_set("est sont était étaient fut a ont avait avaient se")
    subjects = word_set("il elle ils elles")
    subject_relatives = word_set("qui")
    relative = "qui"
    belonging, containing = word_set("de du"), word_set("dans en")
    contractions = {("de", "le"): "du", ("de", "les"): "des", ("à", "le"): "au", ("à", "les"): "aux"}
    eliding = word_set("de que lorsque puisque")
    verb_plurals = word_pairs("est:sont a:ont fait:font va:vont fut:furent peut:peuvent doit:doivent")
    pronoun_forms = {"m": ("il", ""), "f": ("elle", "")}
    genders = gender_words(m="masculin homme m h", f="féminin femme mme f")
    nameless = "l'entrée"
    booleans = ("non", "oui")
    patterns = listing("LABEL de SUBJECT : VALUE")

    def label(self, name: str, holds: bool | None, shape: str) -> Label:
        text = _ELIDED.sub(r"\1'", super().label(name, holds, shape).text)
        return Label(Form.NOUN, text, text)

    def stands_for_nothing(self, pronoun: str, following: Sequence[str]) -> bool:
        return pronoun == "il" and bool(_IMPERSONAL.match(" ".join(following) + " "))

    def is_participle(self, word: str) -> bool:
        if not (match := _PARTICIPLE.fullmatch(word)):
            return False
        # The dictionary lists many participles as adjectives, so the infinitive is looked up too.
        return bool(_infinitive(match[1]) or _infinitive(re.sub("é$", "er", re.sub("ert$", "rir", match[1]))))

    def singular(self, noun: str) -> str:
        if not (noun.islower() and re.search(r"\w\w[sx]$", noun)):
            return noun
        found = lemma(noun, self.code)
        # The lemma of "chiennes" is "chien", and that of "places" may be a verb.
        return found if found and (found == noun or noun[-1] == "x") else noun[:-1]

    def plural(self, noun: str, seen: Collection[str] = ()) -> str:
        if not noun.isalpha() or noun[-1] in "sxz":
            return noun
        forms = [re.sub("ai?l$", "aux", noun), noun + "x"] if noun[-1] in "lu" else []
        known = (form for form in forms if form != noun and lemma(form, self.code) == noun)
        return next(known, noun + "s")

    def _singular_verbs(self, verb: str) -> Iterable[str]:
        endings = {"aient": "ait", "issent": "it", "iennent": "ient", "dent": "d", "ent": "e"}
        return [verb.removesuffix(many) + one for many, one in endings.items() if verb.endswith(many)]

    def plural_verb(self, verb: str) -> str:
        if verb in self.verb_plurals or verb in self.function_words - self.verbs:
            return self.verb_plurals.get(verb, verb)
        endings = [("ait", "aient"), ("it", "issent"), ("it", "isent"), ("ient", "iennent"), ("e", "ent")]
        forms = [
            verb.removesuffix(one) + many for one, many in (*endings, ("d", "dent")) if verb.endswith(one)
        ]
        return next(filter(_infinitive, forms), verb)

    def _contraction(self, word: str, article: str) -> str | None:
        # A place's own article joins too: "au Havre".
        return self.contractions.get((word, article.lower()))

    def _elides(self, word: str, value: str) -> bool:
        return (word in self.eliding or word in ("le", "la")) and bool(_VOWEL_SOUND.match(fold(value)))


def _infinitive(word: str) -> str:
    found = lemma(word, French.code) or ""
    return found if found.endswith(("er", "ir", "re")) else ""

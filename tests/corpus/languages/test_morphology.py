"""Number, participles, possessives and contractions in each language."""

import pytest

from plansmith.corpus.languages import LANGUAGES


def pairs(**by_language):
    return [(LANGUAGES[code], *pair.split(":")) for code, all in by_language.items() for pair in all.split()]


@pytest.mark.parametrize(
    ("language", "one", "many"),
    pairs(
        en="""movie:movies bus:buses knife:knives calorie:calories person:people assist:assists leaf:leaves
        balcony:balconies child:children series:series status:statuses hero:heroes homeport:homeports""",
        de="Bett:Betten Zimmer:Zimmer Nacht:Nächte Haus:Häuser Tag:Tage Auto:Autos",
        es="""habitación:habitaciones luz:luces cama:camas mes:meses joven:jóvenes lunes:lunes niña:niñas
        cocina:cocinas coche:coches país:países gol:goles""",
        fr="chambre:chambres cheval:chevaux prix:prix bateau:bateaux place:places pneu:pneus mois:mois",
    ),
)
def test_nouns_have_both_numbers(language, one, many):
    assert language.after_one(f" {many}.", False, ()) == f" {language.singular(one)}." == f" {one}."
    assert language.plural(one, seen=[many, "Tagen", "Tages", "Hauses"]) == many


@pytest.mark.parametrize(
    ("language", "word"), pairs(en="is as news plus km", de="und kostet", es="más dos", fr="dans sous")
)
def test_other_words_after_one_stay(language, word):
    assert language.after_one(f" {word}", False, ()) == f" {word}"


@pytest.mark.parametrize(
    ("language", "one", "many"),
    pairs(
        en="is:are has:have plays:play flies:fly goes:go lies:lie lives:live focuses:focus",
        de="ist:sind liegt:liegen bietet:bieten spielte:spielten gewann:gewannen bot:boten",
        es="es:son ofrece:ofrecen juega:juegan ganó:ganaron perdió:perdieron",
        fr="est:sont compte:comptent jouait:jouaient finit:finissent vend:vendent",
    ),
)
def test_verbs_have_both_numbers(language, one, many):
    assert language.plural_verb(one) == language.plural_verb(many) == many
    assert language.singular_verb(many, {one}) == language.singular_verb(one, {one, many}) == one


@pytest.mark.parametrize(
    ("code", "participles", "others"),
    [
        (
            "en",
            "born built founded known led won sold married tweeted",
            "bed red speed ground cost went hundred",
        ),
        ("de", "gebaut eröffnet gelegen renoviert", "Gebiet gehen liegt gegen"),
        ("es", "situado construida abierto fundados", "nada cada lado tiene"),
        ("fr", "situé située ouvert construit vendus", "café ville compte"),
    ],
)
def test_participles(code, participles, others):
    words = [*participles.split(), *others.split()]
    assert list(filter(LANGUAGES[code].is_participle, words)) == participles.split()


@pytest.mark.parametrize(
    ("code", "word", "value", "text"),
    [
        ("es", "de", "el puerto", "del puerto"),
        ("es", "A", "el museo", "Al museo"),
        ("es", "de", "la playa", "de la playa"),
        ("es", "de", "El Salvador", "de El Salvador"),
        ("fr", "à", "Le Brelot", "au Brelot"),
        ("fr", "de", "Les Ormeaux", "des Ormeaux"),
        ("fr", "de", "le port", "du port"),
        ("fr", "de", "Évrain", "d'Évrain"),
        ("fr", "De", "Yves", "D'Yves"),
        ("fr", "de", "Yann", "de Yann"),
        ("fr", "de", "Hambourg", "de Hambourg"),
        ("fr", "de", "l'église", "de l'église"),
        ("fr", "à", "Lens", "à Lens"),
        ("de", "in", "dem Park", "im Park"),
        ("other", "de", "el puerto", "de el puerto"),
    ],
)
def test_a_word_joins_a_value_and_parts_from_it(code, word, value, text):
    language = LANGUAGES[code]
    assert "".join(language.attach(word, value)) == text
    assert language.detach(f"X, {text}.", [value, "Plim"]) == f"X, {word} {value}."


def test_only_what_stands_before_a_value_is_parted():
    text = "Près d’Aubrive, au bord du lac, à côté du portail."
    assert LANGUAGES["fr"].detach(text, ["Aubrive", "le port"]) == text.replace("d’", "de ")

"""Texts about kinds of thing that the corpus does not have."""

import pytest

from tests.realizer.corpora import learn, names, write


@pytest.fixture(scope="module")
def realizer():
    """Learned from simulated triples about books, songs, lands and their people."""
    name, rows = names(5), []

    def add(subject, kind, value, text):
        rows.append({"triples": [[subject, kind, value]], "texts": [text]})

    for _ in range(12):
        book, song, land, tongue, town, other = (next(name) for _ in range(6))
        add(f"Jo {other}", "birthPlace", land, f"Jo {other} was born in {land}.")
        add(f"Jo {other}", "nationality", town, f"Jo {other} is a {town} national.")
        add(land, "capital", town, f"The capital of {land} is {town}.")
        add(land, "language", tongue, f"{tongue} is spoken in {land}.")
        add(book, "shelf", other, f"{book} stands on {other}.")
        add(book, "language", tongue, f"{book} is written in {tongue}.")
        add(song, "tune", other, f"{song} is sung to {other}.")
        add(song, "language", tongue, f"The words of {song} are in {tongue}.")
    add(land, "language", tongue, f"{land} is written in {tongue}.")  # A writer's slip.
    return learn(rows)[0]


def said(realizer, subject, facts):
    triples = [[subject, *fact.split("=")] for fact in facts.split("; ")]
    written = write(realizer, {"triples": triples})
    assert sum(len(sentence.messages) for sentence in written.sentences) == len(triples)
    return written.text


@pytest.mark.parametrize(
    ("facts", "text"),
    [
        ("releaseDate=1987-03-06", "Oa was released on March 6, 1987."),
        ("approvalYear=2004", "Oa was approved in 2004."),
        ("openingYear=1962", "Oa opened in 1962."),
        ("yearBuilt=1931", "Oa was built in 1931."),
        ("laidDown=1940-02-01", "Oa was laid down on February 1, 1940."),
        ("maidenVoyage=1963-01-09", "Oa's maiden voyage was on January 9, 1963."),
        ("locationSigned=Lund", "Oa was signed in Lund."),
        ("editing=Lee Marsh", "Oa was edited by Lee Marsh."),
        ("screenplay=Anna Bell", "Oa's screenplay is by Anna Bell."),
        ("type=Public_company", "Oa is a public company."),
        ("propulsion=Electric_motor", "Oa's propulsion is an electric motor."),
        ("campus=Peru", "Oa's campus is in Peru."),
        ("crosses=Peru", "Oa crosses Peru."),
        ("competedIn=2012_Summer_Olympics", "Oa competed in the 2012 Summer Olympics."),
        ("basedOn=Ub", "Oa is based on Ub."),
        ("order=Poales; order=Ubales", "Oa belongs to the orders Poales and Ubales."),
        ("cityServed=Ub; cityServed=Ely", "Oa serves the cities of Ub and Ely."),
        ("locationCity=Leeds; locationCountry=England", "Oa is located in Leeds, England."),
        ("firstAired=1983-10-03", "Oa was first aired on October 3, 1983."),
        ("governingLaw=English_law", "Oa is governed by English law."),
        ("roofReplaced=1999-01-02", "Oa's roof was replaced on January 2, 1999."),
        ("recipeVariation=Ub", "Oa's variations include Ub."),
        ("protein=1.8 g", "Oa contains 1.8 g of protein."),
        ("predecessor=Ub", "Oa was preceded by Ub."),
    ],
)
def test_a_name_and_its_value_give_a_verb(realizer, facts, text):
    assert said(realizer, "Oa", facts) == text


@pytest.mark.parametrize(
    ("facts", "text"),
    [
        ("releaseDate=2071-03-06", "release date of Oa is March 6, 2071."),
        ("expectedDate=2001-03-06", "expected date of Oa is March 6, 2001."),
        ("modelYears=2021", "model year of Oa is 2021."),
        ("latestVersion=Ub", "latest version of Oa is Ub."),
        ("premises=Ub", "premises of Oa are Ub."),
        ("slogan=Health first", "slogan of Oa is Health first."),
        ("modelYear=1999", "model year of Oa is 1999."),
        ("electionYear=1999", "election year of Oa is 1999."),
        ("attendance=2000", "attendance of Oa is 2000."),
        ("state=Active", "state of Oa is Active."),
        ("postalCode=44100", "postal code of Oa is 44100."),
        ("platform=Android", "platform of Oa is Android."),
        ("programmingLanguage=Rust", "programming language of Oa is Rust."),
    ],
)
def test_nothing_is_read_into_a_name_that_may_mean_otherwise(realizer, facts, text):
    assert said(realizer, "Oa", facts) == f"The {text}"


@pytest.mark.parametrize(
    ("facts", "text"),
    [
        ("budget=2500000", " 2,500,000."),
        ("sideEffect=Nausea", " nausea."),
        ("ceo=Ub", " CEO of Oa is Ub."),
        ("speed=18.2 (kilometrePerSeconds)", " 18.2 kilometres per second."),
        ("aircraft=Avro_C-102", " the Avro C-102."),
        ("rival=Denver_Broncos", " the Denver Broncos."),
        ("legislature=National_Assembly", " the National Assembly."),
        ("outlet=Central_Park", " is Central Park."),
        ("leaderTitle=Mayor", " the Mayor."),
        ("outlet=River_Seine", " the River Seine."),
    ],
)
def test_a_value_is_written_as_an_editor_would(realizer, facts, text):
    assert said(realizer, "Oa", facts).endswith(text)


@pytest.mark.parametrize(
    ("facts", "text"),
    [
        ("club=Ub; position=Goalkeeper", "is a member of Ub and is a goalkeeper."),
        ("nationality=Spain", "is a national of Spain."),
        ("formerTeam=Ub", "was formerly a member of Ub."),
        ("profession=Lawyer; deathYear=1950", "was a lawyer and died in 1950."),
        ("birthPlace=Ely; birthYear=1951", "was born in Ely in 1951."),
        ("spouse=Al Bo; instrument=Guitar", "is married to Al Bo and plays the guitar."),
    ],
)
def test_a_person_has_verbs_of_their_own(realizer, facts, text):
    assert said(realizer, "Dario Benn", facts) == f"Dario Benn {text}"


def test_two_ends_of_a_period_share_their_noun(realizer):
    assert said(realizer, "Unit 4", "leaseStartYear=2019; leaseEndYear=2024") == (
        "Unit 4's lease started in 2019 and ended in 2024."
    )


def test_records_of_one_shape_keep_their_own_readings(realizer):
    texts = [said(realizer, "Oa", f"launchYear={year}") for year in (1990, 2090, 1991)]
    assert ["was launched" in text for text in texts] == [True, False, True]


def test_a_land_is_spoken_of_as_other_lands_are(realizer):
    assert said(realizer, "Belgium", "language=Ub") == "Ub is spoken in Belgium."


def test_a_format_has_the_writers_decimal_mark_in_an_unknown_language():
    name = names(3)
    rows = [
        {
            "data": {"nazwa": (own := next(name)), "kurs": at + 0.25},
            "texts": [f"Akcje {own} kosztują {at},25 zł."],
        }
        for at in range(10, 34)
    ]
    row = {"data": {"nazwa": "Zed", "kurs": 7.5}}
    written = write(learn(rows)[0], row, patterns={"kurs": "{subject} to {value:.2f} zł."})
    assert written.text == "Zed to 7,50 zł."

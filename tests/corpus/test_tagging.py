"""Mentions, sayings and foreign words in texts that spell their values out."""

import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from plansmith.corpus.annotations import Kind
from plansmith.corpus.errors import PlansmithError
from plansmith.corpus.tagger.pipeline import tag_corpus
from plansmith.corpus.tokens import tokenize
from tests.corpus.tagging_cases import Tagged, fields, triples


@pytest.mark.parametrize(
    ("value", "written"),
    [
        ("1._FC_Köln", "1. F.C. Koln"),
        ("Köln", unicodedata.normalize("NFD", "KÖLN")),
        ("Alan_Shepard", "Alan Shephard"),
        ("Bangalore", "Bangalroe"),
        ("Castle_(novel)", "Castle"),
        ("Castle_(novel)", "Castle (novel)"),
        ("Abilene,_Texas", "Abilene"),
        ("Adams_County,_Pennsylvania", "Adams County in Pennsylvania"),
        ("English_language", "English"),
        ("English_language", "English language"),
        ("Chesterfield_F.C.", "Chesterfield F.C."),
        ("Chesterfield_F.C.", "Chesterfield FC"),
        ("United_States_Air_Force", "U.S.A.F."),
        ("United_States_Navy", "US Navy"),
        ("John_Madin", "J. Madin"),
        ("Tomato", "tomatoes"),
        ("College_of_William_&_Mary", "College of William and Mary"),
        ("The_Six_Bells", "the Six Bells"),
        ('"rice, squid, olive oil"', "rice, squid and olive oil"),
    ],
)
def test_a_name_is_covered_whole_in_any_spelling(value, written):
    tagged = Tagged(triples(f"Zork likes {written} a lot.", ("Zork", "likes", value)))
    assert tagged.mentions() == [("Zork", "Zork"), (unicodedata.normalize("NFC", written), value)]
    assert len(tagged.sentences) == 1
    assert tagged.foreign() == []


@pytest.mark.parametrize(
    ("value", "written"),
    [("Apollo_12", "Apollo 11"), ("Australia", "Austria"), ("1 out of 5", "5 out of 1"), ("2776.4", "2776")],
)
def test_another_name_or_a_rounded_number_is_foreign_and_never_literal(value, written):
    tagged = Tagged(triples(f"Zork likes {written} a lot.", ("Zork", "likes", value)))
    assert tagged.mentions() == [("Zork", "Zork")]
    assert tokenize(written)[0] in " ".join(tagged.foreign())


def test_a_word_of_a_value_that_is_not_spelt_out_is_foreign():
    assert Tagged(triples("Goa pays with the rupee.", ("Goa", "currency", "Indian_rupee"))).foreign() == [
        "rupee"
    ]


def test_a_qualifier_is_given_up_to_an_entity_that_has_no_other_mention():
    facts = ("Zork", "city", "Albany,_Oregon"), ("Albany,_Oregon", "state", "Oregon")
    assert Tagged(triples("Zork is in Albany, Oregon.", *facts)).said() == [
        [("city", "Albany"), ("state", "Oregon")]
    ]


def test_stops_in_names_end_no_sentence_and_a_shared_stop_stays_with_the_sentence():
    text = "Acta Palaeontol. Pol. backs Hull F.C. It is old.\n\nIt is thin."
    tagged = Tagged(triples(text, ("Acta Palaeontol. Pol.", "backs", "Hull_F.C.")))
    assert [(s.text, s.paragraph) for s in tagged.sentences] == [
        ("Acta Palaeontol. Pol. backs Hull F.C.", 0),
        ("It is old.", 0),
        ("It is thin.", 1),
    ]
    assert [words for words, _ in tagged.mentions()] == ["Acta Palaeontol. Pol.", "Hull F.C"]


def test_lists_and_objects():
    drugs = [{"dose": 5, "name": "aspirin"}, {"dose": 5, "name": "codeine"}]
    text = "We gave codeine 5 mg, and much later on aspirin 5 mg. We saw gout, anemia and acne."
    tagged = Tagged(fields(text, drugs=drugs, signs=["acne", "gout", "anemia"]))
    assert [[said.fact for said in s.said] for s in tagged.sentences] == [[2, 3, 0, 1], [5, 6, 4]]
    assert [said.mentions for said in tagged.sentences[0].said] == [(-1, 0), (0, 1), (-1, 2), (2, 3)]


def test_equal_values_are_told_apart_by_the_fields_names():
    tagged = Tagged(fields("It has 3 bathrooms and 3 bedrooms.", bedrooms=3, bathrooms=3))
    assert [kind for kind, _ in tagged.said()[0]] == ["bathrooms", "bedrooms"]


def test_equal_values_are_told_apart_by_words_learned_elsewhere():
    others = [fields(f"It is {n} cm wide and {n + 9} cm tall.", x=n, y=n + 9) for n in range(20, 26)]
    others += [fields(f"It is {n + 9} cm tall.", x=n, y=n + 9) for n in range(30, 33)]
    tagged = Tagged(fields("It is 40 cm tall and 40 cm wide.", x=40, y=40), *others)
    assert [kind for kind, _ in tagged.said()[0]] == ["y", "x"]


def test_two_triples_between_the_same_entities():
    facts = ("Ann_Lee", "birthPlace", "Ohio"), ("Ann_Lee", "deathPlace", "Ohio")
    others = [
        triples(
            f"{name} was born in Utah and died in Iowa.",
            (name, "birthPlace", "Utah"),
            (name, "deathPlace", "Iowa"),
        )
        for name in ("Bob", "Cal", "Dee")
    ]
    tagged = Tagged(triples("Ann Lee died in Ohio. She was born in Ohio.", *facts), *others)
    assert tagged.said() == [[("deathPlace", "Ohio")], [("birthPlace", "Ohio")]]


def test_pronouns_and_short_names_follow_the_links():
    text = "Alan Bean flew on Apollo 12. It was run by NASA. Bean was born in Texas. His rank is captain."
    facts = [
        ("Alan_Bean", p, o) for p, o in (("rank", "Captain"), ("home", "Texas"), ("flight", "Apollo_12"))
    ]
    tagged = Tagged(triples(text, *facts, ("Apollo_12", "operator", "NASA")))
    assert tagged.mentions(Kind.PRONOUN) == [("It", "Apollo_12")]
    assert tagged.mentions(Kind.POSSESSIVE) == [("His", "Alan_Bean")]
    assert tagged.mentions(Kind.DESCRIPTION) == [("Bean", "Alan_Bean")]
    assert [kind for (kind, _), *_ in tagged.said()] == ["flight", "operator", "home", "rank"]


def test_a_noun_of_the_name_describes_it_later():
    facts = ("Agra_Airport", "country", "India"), ("Agra_Airport", "elevation", "167")
    tagged = Tagged(triples("Agra Airport is in India. The airport lies 167 m up.", *facts))
    assert tagged.mentions(Kind.DESCRIPTION) == [("The airport", "Agra_Airport")]


def test_a_record_without_a_topic_is_still_referred_to():
    texts = ["The patient is {a}. He weighs {w}. It was late.", "He is {a}. The patient weighs {w}."]
    tagged = Tagged(
        *[fields(texts[n % 2].format(a=40 + n, w=70 + n), age=40 + n, kg=70 + n) for n in range(8)]
    )
    assert tagged.corpus.topic is None
    assert tagged.mentions(Kind.DESCRIPTION) == [("The patient", None)]
    assert tagged.mentions(Kind.PRONOUN) == [("He", None)]


def test_another_gender_is_another_person():
    tagged = Tagged(fields("She is 40. Her husband says he is well. We saw her.", age=40))
    assert tagged.mentions(Kind.PRONOUN) == [("She", None), ("her", None)]
    assert tagged.mentions(Kind.POSSESSIVE) == [("Her", None)]


def shops():
    names = ["Aromi", "Cotto", "Strada", "Zizzi", "Clowns", "Giraffe"]
    return [
        fields(f"{a} is near {b}. It scores {n} out of 10.", near=b, name=a, score=n)
        for n, (a, b) in enumerate(zip(names, names[1:] + names[:1], strict=True), 2)
    ]


def test_the_topic_is_found_named_or_refused():
    assert tag_corpus(shops()).topic == "name"
    assert tag_corpus(shops(), topic="near").topic == "near"
    assert tag_corpus(shops(), topic="").topic is None
    with pytest.raises(PlansmithError, match="did you mean 'name'"):
        tag_corpus(shops(), topic="nmae")
    with pytest.raises(PlansmithError, match="en, de, es, fr, other"):
        tag_corpus(shops(), language="english")


def test_stray_names_and_numbers_are_foreign_but_a_fields_frame_is_not():
    text = "Wildwood is near Cotto in Luton, with 40 seats. It scores 9 out of 10."
    tagged = Tagged(fields(text, name="Wildwood", near="Cotto", score=9), *shops())
    assert tagged.foreign() == ["Luton", "40"]


PIECES = """Aa Bb Cc F.C. U.S. A. it the this not no and of in big bigs flag
1 2 2.0 1,000 one May 2001 x . . , - ( ) 's ! [ ] İ ß ²"""
phrases = st.lists(st.sampled_from([*PIECES.split(), "\n\n", "[b ", "[SUBJECT "]), max_size=14).map(" ".join)
values = st.one_of(
    st.lists(st.sampled_from(PIECES.split()), max_size=3).map(" ".join),
    st.sampled_from([True, False, 1, 2, 2.0, 1000, "2001-05-01"]),
)
records = st.one_of(
    st.builds(
        lambda text, a, b, flag: fields(text, a=a, b=b, flag=flag),
        phrases,
        values,
        st.lists(values, max_size=3),
        st.booleans(),
    ),
    st.builds(
        lambda text, a, b, c: triples(text, (a, "b", b), (b, "q", c), (c, "b", a)),
        phrases,
        values,
        values,
        values,
    ),
)


@settings(max_examples=250)
@given(st.lists(records, max_size=6), st.sampled_from([None, "en", "de", "other"]))
def test_any_tagging_is_well_formed(corpus, language):
    try:
        tagged = tag_corpus(corpus, language=language)
    except PlansmithError as error:
        assert "markup" in str(error)
        return
    for record, (sentences,) in tagged.records:
        arguments = [(fact.subject, fact.object) for fact in tagged.domain.facts(record).facts]
        said = [one.fact for sentence in sentences for one in sentence.said]
        assert len(said) == len(set(said))
        for s in sentences:
            assert all(s.text.startswith(token, at) for token, at in zip(s.tokens, s.starts, strict=True))
            for spans in ([m[:2] for m in s.mentions], s.foreign):
                edges = [0, *[edge for span in spans for edge in span], len(s.tokens)]
                assert edges == sorted(edges) and all(start < end for start, end in spans)
            for message, mentions in s.said:
                assert max(mentions) >= 0 and min(mentions) >= -1
                for entity, i in zip(arguments[message], mentions, strict=True):
                    assert i < 0 or s.mentions[i].entity == entity


def test_mentions_and_order_agree_with_webnlgs_annotation(public_data):
    from benchmarks.tagging import annotated, score

    scores = score([], list(annotated()))
    assert min(scores["precision"], scores["recall"], scores["order_exact"]) >= 0.93

"""The chart and the ranker against every derivation and the paper's formulas."""

import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from plansmith.corpus.errors import PlansmithError
from plansmith.corpus.readers.reading import to_record
from plansmith.corpus.readers.treebank import Tree, parse_trees, read_treebank
from plansmith.realizer.bags import Bag, realize_bag
from plansmith.realizer.grammar.arrays import ChartSearch
from plansmith.realizer.grammar.symbols import TAG, unpack
from plansmith.realizer.igen import chart as columns
from plansmith.realizer.settings import RealizerSettings
from plansmith.realizer.treebank import learn_from_trees
from tests.realizer import corpora, naive

TAGS = ["A", "B", "C", "D"]
WORDS = ["xa", "xe", "xi", "xo", "xu"]

APPOINTMENTS = """
(S (NP-SBJ-1 (TAG:PERSON (NNP Person) (NNP One))) (VP (VBD was) (VP (VBN elected) (S (NP (-NONE- *-1))
   (NP (DT a) (TAG:POST (NN director)))))) (. .))
(S (NP-SBJ (NP (TAG:PERSON (NNP Person) (NNP Two))) (, ,) (NP (TAG:AGE (CD 51))) (, ,))
   (VP (VBD was) (VP (VBN named) (NP (TAG:POST (NN president)))
   (PP (IN of) (NP (TAG:FIRM (NNP Firm)))))) (. .))
(S (NP-SBJ (TAG:PERSON (NNP Person) (NNP Three))) (VP (VBD became) (NP (TAG:POST (NN treasurer)))
   (SBAR (TAG:ADDITIONAL_INFORMATION_WHY (IN after) (NNS losses)))) (. .))
"""


def random_tree(rng, tags, label="S"):
    def words():
        return tuple(Tree("W", (word,)) for word in rng.choices(WORDS, k=rng.randint(0, 2)))

    if len(tags) == 1:
        return Tree(label, (Tree("W", (rng.choice(WORDS),)), Tree("N", ("filler",), tags[0]), *words()))
    cut = rng.randrange(1, len(tags))
    left, right = (random_tree(rng, part, rng.choice("XY")) for part in (tags[:cut], tags[cut:]))
    return Tree(label, (*words(), left, *words(), right))


@st.composite
def problems(draw):
    rng = random.Random(draw(st.integers(0, 10**6)))
    trees = [random_tree(rng, rng.sample(TAGS, rng.randint(1, 3))) for _ in range(rng.randint(2, 9))]
    bag = [part.tag for part in rng.choice(trees).tagged()]
    bag += [tag for tag in TAGS if tag not in bag][: rng.randint(0, 1)]
    return trees, bag, draw(st.sampled_from(["unigram", "bigram", "both"]))


def bag_of(tags):
    return to_record({"data": {tag: tag for tag in tags}})


def tokens(text):
    return tuple(word if word in TAGS else word.lower() for word in text.rstrip(".").split())


@given(problems(), st.booleans(), st.booleans())
def test_pruned_search_finds_the_best_of_all_sentences(problem, complete, ordered):
    trees, bag, kind = problem
    realizer, ranker = learn_from_trees(trees, RealizerSettings(terms=kind)), naive.Ranker(trees, kind)
    possible = []
    for sentence in naive.sentences(trees, bag):
        said = [token for token in sentence if token in TAGS]
        in_order = "".join(said) in "".join(bag)
        if (len(said) == len(bag) or not complete) and (in_order or not ordered):
            possible.append(sentence)
    expected = sorted(map(ranker.score, possible), reverse=True)[:3]
    found = [
        realize_bag(realizer, bag_of(bag), 3, ordered, exhaustive, complete, nearest=0)
        for exhaustive in (False, True)
    ]
    assert [c.score for c in found[0]] == [c.score for c in found[1]] == pytest.approx(expected)
    for candidate in found[0]:
        assert tokens(candidate.text) in possible
        assert candidate.cosine == pytest.approx(ranker.score(tokens(candidate.text)))


@given(problems())
def test_the_expectation_never_rises_and_bounds_the_cosine(problem):
    trees, bag, kind = problem
    trees.sort(key=lambda tree: str(tree))
    realizer, ranker = learn_from_trees(trees, RealizerSettings(terms=kind)), naive.Ranker(trees, kind)
    chart = Bag(realizer, bag_of(bag)).search(ChartSearch(False, False, False, 0, False, 1, 20_000))
    edges = {}
    for edge in range(len(bag) * 2, chart.counts[columns.EDGES]):
        symbols = chart.symbols[chart.edges[edge, columns.START] : chart.edges[edge, columns.END]].tolist()
        own = tuple(
            realizer.words[symbol] if symbol >= 0 else bag[unpack(symbol)[1]]
            for symbol in symbols
            if symbol >= 0 or unpack(symbol)[0] == TAG
        )
        edges[own] = chart.relevant[edge]
        assert sorted(edges[own]) == pytest.approx(
            sorted(ranker.expectation(own, i) for i in ranker.instances)
        )
        assert ranker.score(own) <= edges[own].max()
    assert edges
    for small in edges:
        for large in edges:
            if f" {' '.join(small)} " in f" {' '.join(large)} ":
                assert (edges[large] <= edges[small]).all()


@given(st.integers(0, 10**6))
def test_weights_and_outside_bounds_lose_no_best_sentence(cabin_realizer, seed):
    rng = random.Random(seed)
    data = rng.choice(corpora.cabins(10))["data"]
    fields = rng.sample([name for name in data if name not in ("name", "features")], rng.randint(1, 3))
    record = to_record({"data": {name: data[name] for name in ["name", *fields]}})
    pruned, exhaustive = (realize_bag(cabin_realizer, record, 1, True, flag) for flag in (False, True))
    assert [c.score for c in pruned] == [c.score for c in exhaustive]


def test_rules_from_two_sentences_make_a_third():
    realizer = learn_from_trees(parse_trees(APPOINTMENTS), RealizerSettings())
    record = to_record({"data": {"POST": "editor", "PERSON": "Person Four", "AGE": 40}})
    (best,) = realize_bag(realizer, record)
    assert best.text == "Person Four, 40, was elected an editor."
    assert [message.type for message in best.messages] == ["PERSON", "AGE", "POST"]
    assert best.nearest == "Person One was elected a director."
    assert 0 < best.cosine < 1


def test_additional_information_is_never_reused():
    realizer = learn_from_trees(parse_trees(APPOINTMENTS), RealizerSettings())
    record = to_record(
        {"data": {"PERSON": "P", "POST": "clerk", "ADDITIONAL_INFORMATION_WHY": "after losses"}}
    )
    assert realize_bag(realizer, record) == []
    assert [c.text for c in realize_bag(realizer, record, complete=False)] == ["P was elected a clerk."]


def test_only_the_nearest_instances_rules_are_used_when_asked():
    realizer = learn_from_trees(parse_trees(APPOINTMENTS), RealizerSettings())
    record = to_record({"data": {"PERSON": "P", "POST": "clerk", "AGE": 40}})
    assert realize_bag(realizer, record, nearest=1) == []
    assert len(realize_bag(realizer, record, nearest=3)) == 1


def test_the_limit_counts_edges_so_a_cut_search_repeats():
    rng = random.Random(5)
    realizer = learn_from_trees(
        [random_tree(rng, rng.sample(TAGS, 4)) for _ in range(60)], RealizerSettings()
    )
    one, two = (
        Bag(realizer, bag_of(TAGS)).search(ChartSearch(False, False, False, 0, False, 5, 300)) for _ in "12"
    )
    assert one.counts[columns.EDGES] == len(one.edges) < 320
    assert np.array_equal(one.ranking, two.ranking) and np.array_equal(one.candidates, two.candidates)


def test_trees_without_tags_and_oversized_bags_are_refused():
    with pytest.raises(PlansmithError, match="semantic tags"):
        learn_from_trees(parse_trees("(S (NP (NN rain)) (VP (VBD fell)))"), RealizerSettings())
    realizer = learn_from_trees(parse_trees(APPOINTMENTS), RealizerSettings())
    with pytest.raises(PlansmithError, match="from 1 to 30 tags"):
        realize_bag(realizer, to_record({"data": {"POST": [f"p{n}" for n in range(31)]}}))


def test_the_public_treebank_gives_sentences(public_data):
    realizer = learn_from_trees(read_treebank(public_data / "webnlg-trees" / "2triples"), RealizerSettings())
    record = to_record({"data": {"SUBJECT": "Zed Field", "runwayLength": "900", "location": "Ulm"}})
    best = realize_bag(realizer, record)[0]
    assert all(word in best.text for word in ("Zed Field", "900", "Ulm", "runway"))

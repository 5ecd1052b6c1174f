"""F_A of plain texts, and the alignment behind it."""

from itertools import groupby
from math import log2
from random import Random

import pytest
from pydantic import ValidationError

from plansmith.corpus.tokens import words
from plansmith.fitness.alignment.traceback import align_words
from plansmith.fitness.information import Information
from plansmith.fitness.scores import score_texts
from plansmith.fitness.settings import UNIT, Scoring
from tests.fitness import naive

WORDS = ["the", "the", "the", "valve", "ring", "aspirin", "</s>", "</p>"]
SCORINGS = [
    Scoring(),
    Scoring(references="best", mismatch=9, gap_open=0),
    Scoring(mismatch=0, gap_open=100, gap_extend=100, paragraph_break=100, break_cost=1),
]


def draw(random):
    return random.choices(WORDS, k=random.randrange(14))


@pytest.mark.parametrize("scoring", SCORINGS)
def test_scores_equal_the_twin(scoring):
    random, information = Random(0), Information([WORDS], scoring)
    texts = [[*draw(random), "unheard"] for _ in range(60)] + [[]]
    references = [[draw(random) for _ in range(random.randint(1, 8))] for _ in texts]
    expected = [naive.record_score(*pair, information) for pair in zip(texts, references, strict=True)]
    assert score_texts(texts, references, information) == pytest.approx(expected)


@pytest.mark.parametrize("scoring", SCORINGS)
def test_the_traceback_is_a_best_alignment(scoring):
    random, information = Random(1), Information([WORDS], scoring)
    match = {word: information.match(word) for word in WORDS}
    mismatch, gap_open, gap_extend = information.mismatch, information.gap_open, information.gap_extend
    for _ in range(300):
        generated, human = draw(random), draw(random)
        pairs = align_words(generated, human, information)
        assert [a for a, _ in pairs if a] == generated
        assert [b for _, b in pairs if b] == human
        gaps = sum(any(kind) for kind, _ in groupby(pairs, lambda pair: (not pair[0], not pair[1])))
        paired = sum(-gap_extend if not (a and b) else match[a] if a == b else -mismatch for a, b in pairs)
        assert paired - gaps * gap_open == naive.gotoh(
            generated, human, match, mismatch, gap_open, gap_extend
        )


def test_rare_words_weigh_more():
    information = Information([["the"] * 900 + ["valve"] * 99 + ["aspirin"]], Scoring())
    assert information.match("the") < information.match("aspirin") < information.match("unheard")
    assert information.match("valve") * UNIT == pytest.approx(-log2(0.099), abs=UNIT / 2)


def test_breaks_score_where_people_put_them_and_cost_elsewhere():
    human = words("Alpha beta gamma. Delta epsilon.\n\nZeta eta.")
    worse = [
        "Alpha beta gamma delta epsilon.\n\nZeta eta.",
        "Alpha beta gamma. Delta epsilon. Zeta eta.",
        "Alpha. Beta gamma. Delta epsilon.\n\nZeta eta.",
        "Alpha beta gamma.\n\nDelta epsilon.\n\nZeta eta.",
    ]
    same, *others = score_texts([human, *map(words, worse)], [[human]] * 5, Information([human], Scoring()))
    assert same - max(others) >= 5


def test_a_text_needs_a_reference():
    information = Information([], Scoring())
    assert len(score_texts([], [], information)) == 0
    with pytest.raises(ValueError, match="reference"):
        score_texts([["a"]], [[]], information)


@pytest.mark.parametrize("setting", [{"mismatch": -1}, {"gap_open": 0.3}, {"gap_extend": 1e9}, {"gap": 1}])
def test_scores_that_the_kernel_would_round_or_overflow_are_refused(setting):
    with pytest.raises(ValidationError):
        Scoring(**setting)

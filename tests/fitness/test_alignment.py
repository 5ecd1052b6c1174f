"""The vector kernel equals plain Gotoh and Biopython, on any CPU."""

import os
import subprocess
import sys
from pathlib import Path
from random import Random

import numpy as np
import pytest
from Bio.Align import PairwiseAligner, substitution_matrices
from llvmlite.binding import get_host_cpu_features

from plansmith.corpus.compiled import kernel
from plansmith.corpus.tokens import words
from plansmith.demo.briefings import simulate
from plansmith.fitness.alignment.aligner import align
from plansmith.fitness.alignment.batches import join
from plansmith.fitness.alignment.sweep import TILE, to_gains
from plansmith.fitness.alignment.vectors import count_lanes
from plansmith.fitness.information import Information
from plansmith.fitness.settings import Scoring
from tests.fitness.naive import gotoh

# The highest match, then mismatch, gap_open and gap_extend.
SCORINGS = [(40, 2, 4, 1), (57, 2, 4, 1), (9, 0, 0, 0), (30, 7, 3, 1), (20, 1, 9, 4), (200, 150, 200, 30)]


def align_texts(texts, references, gains):
    """One record's scores, by reference and text."""
    count, lines = len(texts.starts) - 1, len(references.starts) - 1
    scores = align(texts, np.zeros(count, np.int32), references, np.array([0, lines]), gains)
    return scores.reshape(count, lines).T


def check_records(random, match, costs, counts, longest):
    """Records in any order, some of them twice, with any number of references."""

    def draw(count, shortest):
        return [random.choices(range(len(match)), k=random.randint(shortest, longest)) for _ in range(count)]

    references = [draw(random.randint(1, 4), random.random() < 0.9) for _ in counts]
    records = [record for count in counts for record in [random.randrange(len(counts))] * count]
    texts = [random.choice([*draw(1, 0), random.choice(references[record])[1:]]) for record in records]
    first = np.cumsum([0, *map(len, references)])
    gains = to_gains(np.array(match), *costs)
    scores = align(join(texts), np.array(records, np.int32), join(sum(references, [])), first, gains)
    pairs = [
        (text, other) for text, record in zip(texts, records, strict=True) for other in references[record]
    ]
    assert scores.tolist() == [gotoh(text, other, match, *costs) for text, other in pairs]


def check(texts, references, match, costs):
    scores = align_texts(join(texts), join(references), to_gains(np.array(match), *costs))
    assert scores.tolist() == [[gotoh(text, other, match, *costs) for text in texts] for other in references]


def check_generated(scorings, rounds):
    random = Random(0)
    for highest, *costs in scorings:
        for _ in range(rounds):
            match = random.choices([1, highest // 2, highest, highest], k=random.choice([1, 2, 5, 30]))
            texts, references = (
                [random.choices(range(len(match)), k=random.randrange(22)) for _ in range(count)]
                for count in (random.choice([0, 1, 17, 64, 70]), random.randint(1, 3))
            )
            check([*texts, *references, []], [*references, []], match, costs)
            counts = random.choices([1, 1, 2, 5, 12, 12, 70], k=random.choice([1, 3, 12]))
            check_records(random, match, costs, counts, random.choice([3, 9, 18]))


@pytest.mark.parametrize("scoring", SCORINGS)
def test_generated_cases(scoring):
    check_generated([scoring], 12)


def test_cells_widen_exactly_when_a_byte_would_overflow():
    random = Random(1)
    texts = [random.choices([0, 0, 0, 1], k=random.randrange(40)) for _ in range(30)]
    for highest, cell in [(57, np.uint8), (58, np.uint16)]:
        assert to_gains(np.array([highest]), 2, 4, 1).match.dtype == cell
        check(texts, texts[:6], [highest, 1], (2, 4, 1))


def test_references_with_more_different_words_than_a_byte_holds():
    random = Random(2)
    match = random.choices(range(1, 41), k=700)
    reference = random.sample(range(700), 700) + random.sample(range(700), 99)
    texts = [[word for word in reference if random.random() < 0.3], reference[250:262], reference[::-9]]
    check(texts, [reference, reference[240:530]], match, (2, 4, 1))


def test_records_that_fit_a_page_beside_records_that_do_not():
    random = Random(4)
    check_records(random, random.choices(range(1, 41), k=2000), (2, 4, 1), [1, 2] * 4, 200)


def test_small_batches_of_many_records_share_vectors(monkeypatch):
    monkeypatch.delattr("plansmith.fitness.alignment.aligner.align_shared")
    texts, references = join([[1, 2, 0]] * 90), join([[1, 2]] * 30)
    records = np.repeat(np.arange(30, dtype=np.int32), 3)
    scores = align(texts, records, references, np.arange(31), to_gains(np.array([9, 9, 9]), 2, 4, 1))
    assert scores.tolist() == [9 + 9 - 4 - 1] * 90


def test_very_long_and_very_unequal_texts():
    length = 20_000 + TILE - 1
    text = Random(3).choices(range(900), k=length)
    gains = to_gains(np.full(900, 57), 2, 4, 1)
    scores = align_texts(join([text, text[:5000] + text[6000:], []]), join([text]), gains)
    assert scores.tolist() == [[57 * length, 57 * (length - 1000) - 1004, -4 - length]]
    check([text[:3], text], [text[70:75]], [57] * 900, (2, 4, 1))


def check_with_biopython(texts):
    information = Information(texts, Scoring())
    numbers = {word: n for n, word in enumerate(dict.fromkeys(word for text in texts for word in text))}
    matrix = np.full((len(numbers), len(numbers)), -float(information.mismatch))
    np.fill_diagonal(matrix, [information.match(word) for word in numbers])
    aligner = PairwiseAligner(
        substitution_matrix=substitution_matrices.Array(tuple(numbers), 2, matrix),
        open_gap_score=-information.gap_open - information.gap_extend,
        extend_gap_score=-information.gap_extend,
    )
    numbered = join([numbers[word] for word in text] for text in texts)
    scores = align_texts(numbered, numbered, information.gains(list(numbers)))
    assert scores.tolist() == [[aligner.score(a, b) for a in texts] for b in texts]


def test_equal_to_biopython_on_briefings():
    check_with_biopython([words(record.texts[0]) for record in simulate(n=8)])


def test_equal_to_biopython_on_human_texts(public_data):
    from plansmith.corpus.readers.reading import read_corpus

    records = read_corpus(public_data / "webnlg" / "dev" / "5triples")
    check_with_biopython([words(text) for record in records[::8] for text in record.texts])


def lanes_in_bytes():
    return kernel(lambda cells: count_lanes(cells))(np.zeros(1, np.uint8))


@pytest.mark.parametrize(("features", "lanes"), [("", 16), ("+avx2", 32)])
def test_other_cpus(features, lanes, tmp_path):
    if features and not get_host_cpu_features().get("avx2"):
        pytest.skip("this CPU has no AVX2")
    code = "from tests.fitness.test_alignment import *; check_generated(SCORINGS, 3); print(lanes_in_bytes())"
    target = {"NUMBA_CPU_NAME": "generic", "NUMBA_CPU_FEATURES": features, "NUMBA_CACHE_DIR": str(tmp_path)}
    done = subprocess.run(
        [sys.executable, "-c", code],
        env=os.environ | target,
        cwd=Path(__file__).parents[2],
        capture_output=True,
        text=True,
    )
    assert (done.stdout.strip(), done.returncode) == (str(lanes), 0), done.stderr

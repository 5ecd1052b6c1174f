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

from benchmarks.alignment_entry import align_texts
from plansmith.corpus.compiled import kernel
from plansmith.corpus.tokens import words
from plansmith.demo.briefings import simulate
from plansmith.fitness.alignment.batches import join
from plansmith.fitness.alignment.sweep import TILE, to_gains
from plansmith.fitness.alignment.vectors import count_lanes
from plansmith.fitness.information import Information
from plansmith.fitness.settings import Scoring
from tests.fitness.naive import gotoh

# The highest match, then mismatch, gap_open and gap_extend.
SCORINGS = [(40, 2, 4, 1), (57, 2, 4, 1), (9, 0, 0, 0), (30, 7, 3, 1), (20, 1, 9, 4), (200, 150, 200, 30)]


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

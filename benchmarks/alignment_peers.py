"""Other aligners, each prepared so that only its own work is timed."""

import ctypes
import string
from collections.abc import Callable, Iterator
from functools import partial
from itertools import pairwise
from typing import Any, NamedTuple

import numba
import numpy as np
from Bio.Align import PairwiseAligner, substitution_matrices
from numpy.typing import NDArray

from plansmith.fitness.alignment.batches import Texts, join

Scores = NDArray[np.int64]
Run = Callable[[], Any]
"""Aligns one batch, and returns the scores by reference and text."""


class Batch(NamedTuple):
    """One record: its references, the texts to align with each, and the scoring."""

    texts: Texts
    references: Texts
    match: NDArray[np.int64]
    mismatch: int
    gap_open: int
    gap_extend: int

    @property
    def first_gap(self) -> int:
        """What the peers call opening a gap includes its first word."""
        return self.gap_open + self.gap_extend

    def matrix(self) -> NDArray[np.int64]:
        matrix = np.full((len(self.match), len(self.match)), -self.mismatch)
        np.fill_diagonal(matrix, self.match)
        return matrix


class Variant(NamedTuple):
    peer: str
    name: str
    symbols: int
    """The largest alphabet that it takes."""
    prepare: Callable[[Batch], Run]
    avx512: bool = False


def in_alphabet(batch: Batch, symbols: int) -> Batch:
    """Number the references' words from 1, and all others 0. Words share a symbol only if they must."""
    used = np.unique(batch.references.words)
    symbol_of = np.zeros(len(batch.match), np.int32)
    symbol_of[used] = 1 + np.arange(len(used)) % (symbols - 1)
    return batch._replace(
        texts=Texts(symbol_of[batch.texts.words], batch.texts.starts),
        references=Texts(symbol_of[batch.references.words], batch.references.starts),
        match=np.append(1, batch.match[used[: symbols - 1]]),
    )


def by_length(batch: Batch) -> Batch:
    """Peers that put a text in each lane are faster on sorted texts."""
    return batch._replace(
        texts=join(sorted((text.tolist() for text in split(batch.texts, np.int32)), key=len))
    )


def split(texts: Texts, dtype: type = np.uint8) -> list[NDArray[Any]]:
    return [texts.words[a:b].astype(dtype) for a, b in pairwise(texts.starts)]


def biopython_aligner(batch: Batch) -> Any:
    """It takes texts as arrays of word numbers."""
    alphabet = "".join(map(chr, range(len(batch.match))))
    return PairwiseAligner(
        substitution_matrix=substitution_matrices.Array(alphabet, 2, batch.matrix().astype(float)),
        open_gap_score=-batch.first_gap,
        extend_gap_score=-batch.gap_extend,
    )


def _biopython(batch: Batch) -> Run:
    aligner = biopython_aligner(batch)
    texts, references = split(batch.texts, np.int32), split(batch.references, np.int32)
    return lambda: [[aligner.score(reference, text) for text in texts] for reference in references]


def _pyopal(overflow: str, batch: Batch) -> Run:
    import pyopal
    from scoring_matrices import ScoringMatrix

    letters = string.ascii_uppercase[: len(batch.match)]
    aligner = pyopal.Aligner(
        ScoringMatrix(batch.matrix().tolist(), letters), batch.first_gap, batch.gap_extend
    )
    texts, references = (["".join(letters[s] for s in t) for t in split(side)] for side in batch[:2])
    search = partial(
        aligner.align, database=pyopal.Database(texts, letters), algorithm="nw", overflow=overflow
    )
    return lambda: [[hit.score for hit in search(reference)] for reference in references]


def _stringzilla(capability: str, batch: Batch) -> Run:
    """The references are its queries: the other way round is ten times slower."""
    import stringzilla
    import stringzillas

    costs = np.zeros((32, 32), np.int8)
    costs[: len(batch.match), : len(batch.match)] = batch.matrix()
    classes = (np.arange(256) % 32).astype(np.uint8)
    engine = stringzillas.NeedlemanWunschScores(
        classes, costs, -batch.first_gap, -batch.gap_extend, ("serial", capability)
    )
    texts, references = (stringzilla.Strs([t.tobytes() for t in split(side)]) for side in batch[:2])
    out = np.empty((len(references), len(texts)), np.int64)
    return partial(engine, references, texts, device=stringzillas.DeviceScope(cpu_cores=1), out=out)


@numba.njit
def _call_parasail(
    align: Any, score: Any, free: Any, profiles: Any, base: int, starts: Any, gaps: Any
) -> Scores:
    scores = np.empty((len(profiles), len(starts) - 1), np.int64)
    for r in range(len(profiles)):
        for t in range(len(starts) - 1):
            result = align(profiles[r], base + starts[t], starts[t + 1] - starts[t], gaps[0], gaps[1])
            scores[r, t] = score(result)
            free(result)
    return scores


def _parasail(method: str, width: str, batch: Batch) -> Run:
    """Its C functions are called from compiled code, with the profiles made beforehand."""
    import parasail

    def c(name: str, returns: Any, *arguments: Any) -> Any:
        function = parasail.bindings_v2._lib[f"parasail_{name}"]
        function.restype, function.argtypes = returns, arguments
        return function

    address, integer, chars = ctypes.c_ssize_t, ctypes.c_int, ctypes.c_char_p
    create = c("matrix_create_case_sensitive", address, chars, integer, integer)
    matrix = create(bytes(range(1, len(batch.match) + 1)), 0, -batch.mismatch)
    set_value = c("matrix_set_value", None, address, integer, integer, integer)
    for symbol, match in enumerate(batch.match.tolist()):
        set_value(matrix, symbol, symbol, match)
    references = [(reference + 1).tobytes() for reference in split(batch.references)]
    profile = c(f"profile_create_{width}", address, chars, integer, address)
    profiles = np.array([profile(reference, len(reference), matrix) for reference in references])
    functions = (
        c(f"nw_{method}_profile_{width}", address, address, address, integer, integer, integer),
        c("result_get_score", integer, address),
        c("result_free", None, address),
    )
    letters = (batch.texts.words + 1).astype(np.uint8)

    # The profiles point into `references`, which must outlive them.
    def run(_: object = references) -> Scores:
        gaps = batch.first_gap, batch.gap_extend
        return _call_parasail(*functions, profiles, letters.ctypes.data, batch.texts.starts, gaps)

    return run


@numba.njit
def gotoh(batch: Batch) -> Scores:
    texts, references, match, mismatch, gap_open, gap_extend = batch
    scores = np.empty((len(references.starts) - 1, len(texts.starts) - 1), np.int64)
    best, down = np.empty((2, np.diff(texts.starts).max()), np.int32)
    first_gap = gap_open + gap_extend
    for r in range(len(scores)):
        for t in range(scores.shape[1]):
            text = texts.words[texts.starts[t] : texts.starts[t + 1]]
            for j in range(len(text)):
                best[j] = -first_gap - gap_extend * j
                down[j] = best[j] - first_gap
            edge = 0
            for i, word in enumerate(references.words[references.starts[r] : references.starts[r + 1]]):
                diagonal, edge = edge, -first_gap - gap_extend * i
                across, gain = edge - first_gap, match[word]
                for j in range(len(text)):
                    score = max(diagonal + (gain if text[j] == word else -mismatch), down[j], across)
                    diagonal, best[j] = best[j], score
                    across = max(across - gap_extend, score - first_gap)
                    down[j] = max(down[j] - gap_extend, score - first_gap)
            scores[r, t] = best[len(text) - 1]
    return scores


SCALAR = "scalar Numba"


def variants() -> Iterator[Variant]:
    """Every way of running each peer that may be its fastest."""
    import stringzillas

    for capability in ("icelake", "haswell", "neon", "serial"):
        if capability in stringzillas.__capabilities__:
            yield Variant(
                "StringZilla", capability, 32, partial(_stringzilla, capability), capability == "icelake"
            )
    for method in ("scan", "striped"):
        for width in ("16", "32"):
            yield Variant("parasail", f"{method} profile {width}", 255, partial(_parasail, method, width))
    for overflow in ("simple", "buckets"):
        yield Variant("pyopal", overflow, 26, partial(_pyopal, overflow))
    yield Variant("Biopython", "score only", 2000, _biopython)
    yield Variant(SCALAR, "one pair at a time", 2000, lambda batch: partial(gotoh, batch))

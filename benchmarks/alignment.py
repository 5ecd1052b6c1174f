"""Times the alignment kernel beside parasail, StringZilla, pyopal and Biopython, on one core.

A batch is one record's references against 500 texts, as many as a generation of the paper's search
brings. `long` takes them from the simulated briefings, and `short` from WebNLG texts about as many
facts. `few` is `short` with 12 texts a record, too few to fill a vector: the usual case once
scores are remembered. The scoring is the product's default, and nothing is remembered.

Ours starts from word numbers, and pays for its memory, sorting, packing and its call from Python. A call
takes 32 records, about as many as a shard of the search brings, and a peer gets one at a time, as
sorted and encoded input, prepared profiles and its fastest variant. A peer with too few symbols is timed
on the same lengths with words merged. Every score of a peer is checked against ours on what it was given.
"""

import json
import os
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from functools import partial
from random import Random
from typing import Any

import numpy as np
from llvmlite import ir
from llvmlite.binding import get_host_cpu_features
from numba import njit, types
from numba.core import cgutils
from numba.extending import intrinsic

from benchmarks.alignment_peers import (
    SCALAR,
    Batch,
    Run,
    Variant,
    by_length,
    gotoh,
    in_alphabet,
    split,
    variants,
)
from benchmarks.public import webnlg
from plansmith.corpus.records import Record
from plansmith.corpus.tokens import words
from plansmith.demo.briefings import simulate
from plansmith.fitness.alignment.aligner import align
from plansmith.fitness.alignment.batches import join
from plansmith.fitness.alignment.sweep import TILE, to_gains
from plansmith.fitness.alignment.vectors import Vectors, count_lanes
from plansmith.fitness.information import Information
from plansmith.fitness.settings import Scoring

TEXTS, FEW, RECORDS_A_CALL = 500, 12, 32
SAMPLE_CELLS = 20_000_000
SECONDS = 0.5
"""Quick runs are repeated for this long, and the best time counts."""
INSTRUCTIONS_PER_CELL = 7 + (4 * TILE + 2) / TILE**2
"""The recurrences, and a cell's share of moving to the next tile's corner."""
_CHAINS = 12


def draw_batches(
    records: Sequence[Record], pool: Sequence[Record], alike: Callable[[Record], int]
) -> list[Batch]:
    """For each record, texts from the records of the pool that are like it."""
    said = {text: words(text) for record in (*records, *pool) for text in record.texts}
    information = Information(said.values(), Scoring())
    numbers = {word: n for n, word in enumerate(dict.fromkeys(w for text in said.values() for w in text))}
    numbered = {text: [numbers[word] for word in own] for text, own in said.items()}
    match = np.array([information.match(word) for word in numbers])
    costs = information.mismatch, information.gap_open, information.gap_extend
    random, batches = Random(0), []
    for record in records:
        others = [numbered[text] for other in pool if alike(other) == alike(record) for text in other.texts]
        texts = join(random.choices(others, k=TEXTS))
        batches.append(Batch(texts, join(numbered[text] for text in record.texts), match, *costs))
    return batches


def workloads() -> dict[str, list[Batch]]:
    dev = webnlg("dev")
    short = draw_batches(dev[::8], dev, lambda record: len(record.messages))
    return {
        "long": draw_batches(simulate()[::2], simulate(1, TEXTS), lambda _: 0),
        "short": short,
        "few": [first_texts(batch, FEW) for batch in short],
    }


def first_texts(batch: Batch, count: int) -> Batch:
    starts = batch.texts.starts[: count + 1]
    return batch._replace(texts=batch.texts._replace(words=batch.texts.words[: starts[-1]], starts=starts))


def one_call(batches: Sequence[Batch]) -> Run:
    """Aligns some records' batches together, as the evaluator does."""
    texts, references = (
        join(text.tolist() for batch in batches for text in split(batch[side], np.int32)) for side in (0, 1)
    )
    records = np.repeat(np.arange(len(batches), dtype=np.int32), [len(b.texts.starts) - 1 for b in batches])
    first = np.cumsum([0, *(len(batch.references.starts) - 1 for batch in batches)])
    return partial(align, texts, records, references, first, to_gains(*batches[0][2:]))


def ours(batches: Sequence[Batch]) -> list[Run]:
    """The calls that are timed, once their scores are seen to equal those of a plain loop."""
    runs = [one_call(batches[at : at + RECORDS_A_CALL]) for at in range(0, len(batches), RECORDS_A_CALL)]
    expected = np.concatenate([gotoh(batch).T.ravel() for batch in batches])
    if not np.array_equal(np.concatenate([run() for run in runs]), expected):
        raise SystemExit("Plansmith and the scalar loop disagree on a score.")
    return runs


def count_cells(batches: Sequence[Batch]) -> int:
    return sum(len(batch.texts.words) * len(batch.references.words) for batch in batches)


def speed(batches: Sequence[Batch], runs: Sequence[Run], seconds: float = SECONDS) -> tuple[float, list[Any]]:
    """Billions of cells a second, and the results."""
    runs[0]()
    times: list[float] = []
    while not times or sum(times) < seconds:
        start = time.process_time()
        results = [run() for run in runs]
        times.append(time.process_time() - start)
    return count_cells(batches) / min(times) / 1e9, results


def time_variant(variant: Variant, batches: Sequence[Batch], seconds: float = SECONDS) -> float:
    """Its speed, once its scores are seen to equal ours."""
    given = [in_alphabet(batch, variant.symbols) for batch in batches]
    rate, results = speed(given, [variant.prepare(batch) for batch in given], seconds)
    for batch, scores in zip(given, results, strict=True):
        if not np.array_equal(np.transpose(scores).ravel(), one_call([batch])()):
            raise SystemExit(f"{variant.peer} ({variant.name}) and Plansmith disagree on a score.")
    return rate


def time_peers(batches: Sequence[Batch]) -> dict[str, dict[str, Any]]:
    """Each peer's fastest variant, which is picked on a sample; and its fastest without AVX-512."""
    batches = [by_length(batch) for batch in batches]
    sample = batches[:: max(1, count_cells(batches) // SAMPLE_CELLS)]
    tried = sorted(variants(), key=lambda variant: -time_variant(variant, sample, SECONDS / 5))
    most_words = max(len(np.unique(batch.references.words)) for batch in batches)
    peers = {}
    for peer in dict.fromkeys(variant.peer for variant in tried):
        own = [variant for variant in tried if variant.peer == peer]
        narrow = next(variant for variant in own if not variant.avx512)
        rates = {variant: time_variant(variant, batches) for variant in dict.fromkeys((own[0], narrow))}
        best = max(rates, key=rates.__getitem__)
        peers[peer] = {
            "gcups": round(rates[best], 3),
            "gcups_avx2": round(rates[narrow], 3),
            "variant": best.name,
            "reduced_alphabet": most_words >= best.symbols,
        }
    return peers


def _busy(_: Any, cells: Any, rounds: Any) -> Any:
    """Independent chains of the kernel's kind of instruction, with no loads or stores between them."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        vectors, array = (
            Vectors(context, builder, cells.dtype),
            context.make_array(cells)(context, builder, values[0]),
        )
        places = [ir.IntType(64)(place) for place in range(_CHAINS + 2)]
        *starts, step, floor = [vectors.load(array, place) for place in places]
        chains = [cgutils.alloca_once_value(builder, start) for start in starts]
        with cgutils.for_range(builder, values[1]):
            for chain in chains:
                builder.store(vectors.max(builder.sub(builder.load(chain), step), floor), chain)
        for place, chain in zip(places, chains, strict=False):
            vectors.store(array, place, builder.load(chain))

    return types.void(cells, types.int64), generate


def ceiling() -> float:
    """Billions of cells a second, were the vector units to do the recurrences and never wait."""
    busy, rounds, times = intrinsic(_busy), 2_000_000, []

    @njit
    def run(cells: Any) -> int:
        busy(cells, rounds)
        return count_lanes(cells)

    for _ in range(20):
        start = time.process_time()
        lanes = run(np.zeros(1024, np.uint8))
        times.append(time.process_time() - start)
    return float(2 * _CHAINS * rounds * lanes / INSTRUCTIONS_PER_CELL / min(times) / 1e9)


def time_ours(loads: dict[str, list[Batch]]) -> dict[str, float]:
    return {name: speed(batches, ours(batches))[0] for name, batches in loads.items()}


def time_ours_on_avx2() -> dict[str, float]:
    if not get_host_cpu_features().get("avx2"):
        return {}
    target = {"NUMBA_CPU_NAME": "haswell", "NUMBA_CPU_FEATURES": "+avx2"}
    command = [sys.executable, "-m", "benchmarks.alignment", "--ours"]
    return dict(json.loads(subprocess.check_output(command, env=os.environ | target)))


def main() -> None:
    loads = workloads()
    rates = time_ours(loads)
    if "--ours" in sys.argv:
        print(json.dumps(rates))
        return
    narrow, most = time_ours_on_avx2(), ceiling()
    headline, details = {}, {}
    for name, batches in loads.items():
        peers = time_peers(batches)
        print(f"{name}: billions of cells a second\n  {'Plansmith':<14}{rates[name]:7.2f}")
        for peer, found in peers.items():
            note = ", reduced alphabet" * found["reduced_alphabet"]
            print(f"  {peer:<14}{found['gcups']:7.2f}  {found['variant']}{note}", flush=True)
        scalar = peers.pop(SCALAR)["gcups"]
        headline[name] = round(rates[name] / max(found["gcups"] for found in peers.values()), 2)
        details[name] = {
            "gcups": round(rates[name], 2),
            "over_scalar": round(rates[name] / scalar, 1),
            "share_of_ceiling": round(rates[name] / most, 2),
            "peers": peers,
        }
        if narrow:
            details[name]["gcups_avx2"] = round(narrow[name], 2)
            details[name]["over_peers_avx2"] = round(
                narrow[name] / max(p["gcups_avx2"] for p in peers.values()), 2
            )
    print(json.dumps({**headline, "ceiling_gcups": round(most, 1), "details": details}))


if __name__ == "__main__":
    main()

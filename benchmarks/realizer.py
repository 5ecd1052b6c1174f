"""The realizer: the paper's Figures 4 and 5, BLEU from few records, and the time for a new shape.

python -m benchmarks.realizer [figures] [curve] [shapes]
"""

import json
import random
import runpy
import sys
import tempfile
import time
from collections.abc import Sequence

import numpy as np

from benchmarks.public import data_folder, webnlg
from plansmith.corpus.hashing import held
from plansmith.corpus.readers.treebank import Tree, read_treebank
from plansmith.corpus.records import Message, Record
from plansmith.corpus.tagger.pipeline import tag_corpus
from plansmith.realizer.bags import EDGE_LIMIT, Bag
from plansmith.realizer.grammar.arrays import ChartSearch
from plansmith.realizer.igen.chart import EDGES, FOUND, STEPS
from plansmith.realizer.realizer import Realizer
from plansmith.realizer.settings import RealizerSettings
from plansmith.realizer.treebank import learn_from_trees
from plansmith.realizer.writer import Writer
from tests.realizer.corpora import realizers

_LENGTHS = (0, 5, 10, 15, 20, 30, 512)


def _bag(tree: Tree) -> Record:
    return Record(
        0, tuple(Message(str(part.tag), (("value", " ".join(part.leaves())),)) for part in tree.tagged())
    )


def _search(realizer: Realizer, tests: Sequence[Tree], prune: bool, nearest: int) -> dict[str, float]:
    """One row of Figure 4. As in the paper, a candidate need not say every tag."""
    search = ChartSearch(False, prune, False, nearest, nearest > 0, 1, EDGE_LIMIT)
    bags = [Bag(realizer, _bag(tree)) for tree in tests]
    bags[0].search(search)
    by_length = np.zeros(512, np.int64)
    seconds = edges = failed = cut = score = 0.0
    for bag in bags:
        start = time.perf_counter()
        chart = bag.search(search)
        seconds += time.perf_counter() - start
        by_length += chart.computations
        edges += chart.counts[EDGES]
        cut += chart.counts[EDGES] == len(chart.edges) or chart.counts[STEPS] == 0
        failed += not chart.counts[FOUND]
        score += chart.ranking[0, 0]
    row = {"ms": 1000 * seconds, "edges": edges, "cosine": score, "computations": by_length.sum()}
    row = {name: round(float(total) / len(bags), 3) for name, total in row.items()}
    histogram = np.add.reduceat(by_length, _LENGTHS[:-1]).tolist()
    mode = "expectation" if prune else "exhaustive"
    print(f"  {mode:11} {nearest or 'all':>3} {row} failed {failed:.0f}, cut {cut:.0f}; {histogram}")
    return row


def figures() -> dict[str, float]:
    """Pruned beside exhaustive search, on the paper's numbers of trees and on ten times as many."""
    trees = [tree for tree in read_treebank(data_folder() / "webnlg-trees") if 2 <= len(tree.tagged()) <= 8]
    random.Random(0).shuffle(trees)
    print(f"Means for a bag; then all similarity computations by the edge's symbols, from {_LENGTHS[:-1]}")
    savings = {}
    for training, test in ((105, 37), (1050, 370)):
        for terms in ("unigram", "bigram")[: 2 if training < 1000 else 1]:
            print(f"{training} training trees, {test} test trees, {terms}s")
            realizer = learn_from_trees(trees[:training], RealizerSettings(terms=terms))
            tests = trees[training : training + test]
            rows = {(p, n): _search(realizer, tests, p, n) for n in (5, 20, 0) for p in (False, True)}
            saved = rows[False, 0]["computations"] / rows[True, 0]["computations"]
            savings[f"pruning_{training}_{terms}"] = round(saved, 1)
    return savings


def curve() -> dict[str, float]:
    """BLEU on WebNLG's dev split after a default `learn` on a seeded sample of its training records."""
    data = data_folder()
    yardstick = runpy.run_path(str(data.parent / "tools" / "yardstick.py"))
    train, dev = (yardstick["read_webnlg"](data / "webnlg" / split) for split in ("train", "dev"))
    random.Random(0).shuffle(train)
    scores = {}
    for size in (25, 100, 1000):
        with tempfile.TemporaryDirectory() as folder:
            outputs, _ = yardstick["learn_and_generate"](train[:size], dev, folder)
        scores[f"bleu_{size}"] = round(
            yardstick["webnlg_bleu"](dev, [output["text"] for output in outputs]), 1
        )
    return scores


def shapes() -> dict[str, float]:
    """The time to write each sentence of the dev texts whose shape no earlier one had."""
    realizer, _ = realizers(tag_corpus(webnlg("train")))
    writer, times = Writer(realizer), []
    for facts, texts in tag_corpus(webnlg("dev")).with_facts():
        for sentence in (sentence for text in texts for sentence in text if sentence.said):
            with realizer.caches.borrow() as cache:
                before = held(cache.table)
            start = time.perf_counter()
            casting = writer.cast(facts, tuple(dict.fromkeys(said.fact for said in sentence.said)), True)
            writer.write(facts, casting, ((casting.cover.planned,),))
            seconds = time.perf_counter() - start
            if held(cache.table) > before:
                times.append(1000 * seconds)
    median, worst = np.percentile(times[1:], [50, 99])
    return {"new_shapes": len(times) - 1, "median_ms": round(median, 3), "p99_ms": round(worst, 3)}


def main() -> None:
    parts = {"figures": figures, "curve": curve, "shapes": shapes}
    results: dict[str, float] = {}
    for name in sys.argv[1:] or parts:
        results |= parts[name]()
    print(json.dumps(results))


if __name__ == "__main__":
    main()

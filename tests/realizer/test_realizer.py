"""The realizer as the rest of the product uses it: stored, in folds, in batches and from threads."""

import random
import re
from concurrent.futures import ThreadPoolExecutor
from itertools import accumulate

import numpy as np

from plansmith.corpus.readers.reading import to_record
from plansmith.corpus.tokens import words
from plansmith.realizer.microplanning.inputs import Stage
from plansmith.realizer.realizer import Realizer
from plansmith.realizer.surface import word_numbers
from plansmith.realizer.surface.word_numbers import Speaker
from plansmith.realizer.writer import Writer
from tests.realizer.corpora import cabins, learn, write

ROWS = cabins(30)


def shuffled(realizer):
    """For each row, its facts and a cover that plans a few of them in any order."""
    rng, cover = random.Random(0), Stage(realizer).cover
    records = [realizer.domain.facts(to_record(row)) for row in ROWS]
    return [(facts, cover(facts, rng.sample(range(1, len(facts.facts)), 4))) for facts in records]


def test_a_stored_realizer_writes_the_same(cabin_realizer):
    copy = Realizer.from_bytes(cabin_realizer.to_bytes())
    assert [write(copy, row) for row in ROWS] == [write(cabin_realizer, row) for row in ROWS]


def test_each_sentence_names_a_training_sentence_without_its_values(cabin_realizer):
    corpus = " ".join(row["texts"][0] for row in cabins())
    for sentence in write(cabin_realizer, ROWS[1]).sentences:
        parts = re.split(r"\{[^}]*\}", sentence.nearest)
        assert re.search("[^.]+".join(map(re.escape, parts)), corpus), sentence.nearest
        assert not re.search(r"\d|Lodge", "".join(parts))


def test_a_fold_has_no_wording_from_its_own_records():
    rows = cabins()
    for at in (0, 8, 16):
        rows[at]["data"]["sauna"] = f"barrel{at}"
        rows[at]["texts"][0] += f" Guests sweat in barrel{at}."
    final, folds = learn(rows)
    row = {"data": {"name": "Zed", "bedrooms": 2, "sauna": "tent"}}
    assert len(folds) == 8
    assert ["sweat" in write(one, row).text for one in (final, *folds[:2])] == [True, False, True]


def test_the_fitness_sees_the_words_that_generate_writes(cabin_realizers):
    folds, records = cabin_realizers[1], shuffled(cabin_realizers[0])
    groups, vocabulary = [cover.planned for _, cover in records], {}
    fold_of = [at % len(folds) for at in range(len(records))]
    stage = Stage(folds[0])
    scenes = [stage.scene(*record) for record in records]
    speaker = Speaker(stage, scenes, fold_of, lambda word: vocabulary.setdefault(word, len(vocabulary)))
    tokens, ends, _ = speaker.say(
        folds,
        np.arange(len(records), dtype=np.int32),
        np.full(len(records), -1, np.int32),
        np.array([0, *accumulate(map(len, groups))]),
        np.concatenate(groups, dtype=np.int32),
    )
    known = list(vocabulary)
    for at, (row, group) in enumerate(zip(ROWS, groups, strict=True)):
        written = words(write(folds[fold_of[at]], row, [group]).text.replace(" an ", " a "))
        assert [known[token] for token in tokens[ends[at] : ends[at + 1]]] == written


def test_the_fitness_knows_that_a_lone_triple_is_part_of_a_longer_text(atlas_realizer, monkeypatch):
    row = {"triples": [["Zed", "capital", "Yan"], ["Zed", "leader", "Xi"], ["Zed", "currency", "Wu"]]}
    stage, facts, sizes = Stage(atlas_realizer), atlas_realizer.domain.facts(to_record(row)), []

    def say_groups(prose, shapes, scenes, asked, *rest, real=word_numbers.say_groups):
        sizes.extend(np.diff(scenes.starts[:, 0])[asked[:, 0]])
        return real(prose, shapes, scenes, asked, *rest)

    monkeypatch.setattr(word_numbers, "say_groups", say_groups)
    speaker = Speaker(stage, [stage.scene(facts, stage.cover(facts, range(3)))], [0], len)
    speaker.say(
        [atlas_realizer], np.int32([0, 0]), np.int32([-1, 1]), np.array([0, 1, 3]), np.int32([0, 1, 2])
    )
    assert sizes == [3, 3]


def test_neither_threads_nor_a_full_cache_change_a_text(cabin_realizer):
    records, covers = zip(*shuffled(cabin_realizer), strict=True)
    plans = [((cover.planned,),) for cover in covers]
    castings = list(map(Stage(cabin_realizer).cast, records, covers))
    expected = list(map(Writer(cabin_realizer).write, records, castings, plans))
    fresh = Realizer.from_bytes(cabin_realizer.to_bytes())
    with fresh.caches.borrow() as shapes:
        shapes.used[0] = len(shapes.symbols) - 600
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(Writer(fresh).write, records, castings, plans)) == expected
    assert shapes.used[0] < len(shapes.symbols) // 2


def test_a_fold_can_say_an_item_whose_only_wording_it_never_saw():
    rows = cabins(32)
    for at, row in enumerate(rows):
        row["data"]["staff"] = [
            {"name": f"Al{'abcd'[at // 8]}", "age": 20 + at},
            {"name": "Bo", "age": 60 + at},
        ]
        if at % 8 == 0:
            row["texts"][0] += " It employs {name} aged {age}.".format(**row["data"]["staff"][0])
    final, folds = learn(rows)
    assert any(tag.covers for tag in final.tagset.tags)
    row = {"data": {"name": "Zed", "staff": [{"name": "Cy", "age": 31}]}}
    assert {write(one, row).text for one in (final, *folds)} == {"Zed employs Cy aged 31."}

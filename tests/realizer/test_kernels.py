"""The kernels round the chart against their twins, conditions included."""

from itertools import accumulate, pairwise
from random import Random

import numpy as np
import pytest

from plansmith.corpus.readers.reading import to_record
from plansmith.realizer.grammar import symbols as s
from plansmith.realizer.grammar.arrays import CHOICES, MASK, OBJECT, TESTS_A_WORD, ChartSearch
from plansmith.realizer.grammar.building import Guards, Instance, build_instances
from plansmith.realizer.grammar.extraction import Unit
from plansmith.realizer.grammar.lexicon import Lexicon
from plansmith.realizer.grammar.tagset import split_mask
from plansmith.realizer.igen.selection import select_instances, select_rules
from plansmith.realizer.microplanning.aggregation import CARRY_ON, say_groups
from plansmith.realizer.microplanning.cache import new_shapes
from plansmith.realizer.microplanning.inputs import Stage
from plansmith.realizer.microplanning.referring import write_sentence
from tests.realizer import corpora, naive_kernels

PATTERNS = {
    "bedrooms": [{"text": f"{{subject}} sleeps {n}0.", "when": f"value * 5 == {n}"} for n in range(45)],
    "features": [
        {"text": "{subject} lends {value...}.", "when": "value in ['skis', 'kayaks', 'sledges']"},
        {"text": "{subject} stores {@each}its {value...}{@end}."},
    ],
}
"""More tests on one tag than an integer has bits, and a list whose wording depends on all its items."""


def as_rows(units, words):
    return np.int32([[*tags, 0, 1, *split_mask(mask, words)] for tags, mask in units])


def test_instances_are_selected_as_the_twin_does():
    random = Random(0)
    bits = [1, 4, 1 << TESTS_A_WORD - 1, 1 << TESTS_A_WORD + 2]

    def mask(share):
        return sum(bit for bit in bits if random.random() < share)

    for _ in range(300):
        sequences = [random.choices(range(5), k=random.randint(1, 3)) for _ in range(random.randint(1, 25))]
        instances = [
            Instance(tuple(Unit(tag, 0, 1) for tag in tags), "", (), tuple(mask(0.15) for _ in tags))
            for tags in sequences
        ]
        instances.sort(key=lambda one: (one.tags, one.masks))
        weights, guards = np.array([random.choice([0.0, 0.5, 1.0]) for _ in instances]), Guards(2)
        base = build_instances(instances, weights, Lexicon("", ""), 7, "both", guards)
        units = [((tag, random.choice([-1, 4, 6])), mask(0.6)) for tag in random.choice(sequences)]
        search = ChartSearch(random.random() < 0.5, True, True, random.choice([0, 1, 3, 12]), False, 1, 100)
        found = select_instances(base, guards.needs(), as_rows(units, 2), search).tolist()
        assert found == naive_kernels.select_instances(instances, weights, units, search)


@pytest.fixture(scope="module")
def patterned(cabin_realizer):
    realizer = corpora.with_patterns(cabin_realizer, PATTERNS)
    assert realizer.tagset.mask_words > 1
    return realizer


def test_rules_are_selected_as_the_twin_does(patterned):
    random, prose, tagset = Random(1), patterned.prose, patterned.tagset
    words, sizes = tagset.mask_words, set()
    for _ in range(60):
        tags = random.choices(range(len(tagset.tags)), k=random.randint(1, 8))
        units = [((tag, random.choice([-1, 0])), random.getrandbits(TESTS_A_WORD * words)) for tag in tags]
        search = prose.search._replace(ordered=random.random() < 0.5)
        found = select_rules(prose.grammar, prose.base, as_rows(units, words), np.int32([]), search).tolist()
        assert sorted(found) == naive_kernels.select_rules(prose.grammar, units, search.ordered)
        sizes.add(len(found))
    assert len(sizes) > 10


def random_sentence(random, units):
    """Symbols as a chart writes them. Entity 0 or 1 is the subject, and entity `2 + u` unit u's object."""

    def words():
        pool = [s.GENITIVE, s.COMMA, s.CONJUNCTION, *range(4, 9), *[s.pack(s.MENTION, e) for e in (0, 0, 1)]]
        return random.choices(pool, k=random.randint(0, 3))

    sentence = []
    for unit in range(len(units)):
        said = random.choice([s.pack(s.VALUE, 2 + unit), s.pack(s.SLOT, unit, 1)])
        opened = [s.pack(s.OPEN, unit), *words()] * (random.random() < 0.3)
        label = [s.pack(s.LABEL, unit)] * (random.random() < 0.3)
        tag = s.pack(s.TAG, unit, random.randrange(CHOICES))
        sentence += [*words(), *label, *opened, said, *words(), tag, s.pack(s.RULE, 7)]
    return sentence + words()


def test_a_sentence_is_written_as_the_twin_does():
    random, roles = Random(2), set()
    for _ in range(1500):
        firsts = [0, *accumulate(random.choice([1, 1, 2, 4]) for _ in range(random.randint(1, 3)))]
        group = random.sample(range(12), firsts[-1])
        units, facts = [group[a:b] for a, b in pairwise(firsts)], np.zeros((12, 2 * (MASK + 1)), np.int32)
        facts[:, OBJECT] = random.choices(range(6), k=12)
        objects = [-2 - at if unit[1:] else facts[unit[0], OBJECT] for at, unit in enumerate(units)]
        entities, known = [*random.sample(range(3), 2), *objects], random.choices(range(16), k=6)
        classes, focus = random.choices(range(16), k=9), random.randrange(-1, 3)
        sentence, out, start = random_sentence(random, units), np.full(300, 5, np.int32), random.randrange(3)
        arrays = [np.int32(part) for part in (classes, sentence, entities, facts, known, group, firsts)]
        written = out[start : write_sentence(*arrays, focus, out, start)].tolist()
        assert written == naive_kernels.write_sentence(
            classes, sentence, entities, facts, known, units, focus
        )
        roles |= {s.unpack(symbol)[0] for symbol in written if symbol < 0}
    assert roles >= {s.PRONOUN, s.POSSESSIVE, s.BARE, s.VALUE}


def cabin_row(random):
    data = random.choice(corpora.cabins(12))["data"] | {"roof": "slate, grey"}
    return {"data": {name: value for name, value in data.items() if random.random() < 0.85}}


def atlas_row(random):
    types = ["country", "capital", "leader", "ingredient", "birthPlace", "award", "unseen"]
    names = ["Ab", "Cd", "Ef, Gh", "Ij", "K, L, M, N"]
    ends = [random.sample(names, 2) for _ in range(random.randint(1, 7))]
    return {"triples": [[one, random.choice(types), other] for one, other in ends]}


@pytest.mark.parametrize(
    ("fixture", "make_row"),
    [("cabin_realizer", cabin_row), ("patterned", cabin_row), ("atlas_realizer", atlas_row)],
)
def test_groups_are_said_as_the_twin_does_whatever_the_cache_holds(request, fixture, make_row):
    random, realizer = Random(3), request.getfixturevalue(fixture)
    stage, scenes, requests, groups = Stage(realizer), [], [], []
    for record in range(40):
        facts = realizer.domain.facts(to_record(make_row(random)))
        cover = stage.cover(
            facts, [at for at in range(len(facts.facts)) if at != facts.structure.topic], True
        )
        scenes.append(stage.scene(facts, cover))
        order = sorted(cover.planned, key=lambda at: at + random.gauss(0, 1.5))
        cut = random.randint(0, len(order))
        groups += [order[:cut], order[cut:]]
        requests += [(record, random.randrange(-1, 2)), (record, CARRY_ON)]
    apart = np.random.default_rng(0).random(realizer.prose.apart.shape) < 0.1
    prose, arrays = realizer.prose._replace(apart=apart, longest=4), stage.arrays(scenes)
    expected = naive_kernels.say_groups(prose, arrays, requests, groups)
    offsets, members = np.array([0, *accumulate(map(len, groups))]), np.int32(sum(groups, []))
    for shapes in (new_shapes(3), *[new_shapes(4096)] * 2):
        symbols, ends = say_groups(prose, shapes, arrays, np.int32(requests), offsets, members)
        assert [symbols[start:end].tolist() for start, end in pairwise(ends)] == expected
    stops = sum(s.unpack(symbol)[0] == s.STOP for symbol in symbols.tolist() if symbol < 0)
    assert sum(map(bool, groups)) < stops < len(members)

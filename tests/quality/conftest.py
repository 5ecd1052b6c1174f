"""A generator that is learned from a few simulated examples."""

from random import Random

import pytest

import plansmith

NAMES = [
    a + b + c
    for a in ("Bar", "Cor", "Fen", "Kel", "Nor", "Ros")
    for b in "aeiou"
    for c in ("by", "ham", "ton", "wick")
]


@pytest.fixture
def writer(tmp_path):
    """Learns from `example(random, name)`, which gives fields and a text. Returns a function of fields."""

    def learn(example, size=110, **options):
        random, rows = Random(0), []
        for name in NAMES[:size]:
            data, text = example(random, name)
            rows.append({"data": {"name": name} | data, "texts": [text]})
        model = plansmith.learn(rows, tmp_path / "run", generations=0, workers=1)
        return lambda **data: model.generate({"data": {"name": "Xanby"} | data}, **options).text

    return learn

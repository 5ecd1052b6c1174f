"""One table in four forms: each teaches the same texts, and each is input for a model of any other."""

import json
from datetime import date

import pandas as pd
import pytest

import plansmith
from tests.corpus.files import saved, workbook

HEADER = ["name", "zone", "rooms", "price", "opened", "pool", "description"]


def hotel(n):
    name, opened = f"Hotel {'BCDFGHLM'[n % 8]}{'aeiou'[n // 8]}rano", date(1990 + n, n % 12 + 1, n % 28 + 1)
    zone, rooms, price, pool = f"0{171 + n}", None if n % 7 == 3 else 41 + n, 80.25 + 3 * n, n % 3 > 0
    text = (
        f"{name} in zone {zone} opened on {opened.day} {opened:%B %Y}. "
        + (f"It has {rooms} rooms. " if rooms else "")
        + f"A night costs {price} euros. It has {'a' if pool else 'no'} pool."
    )
    return [name, zone, rooms, price, opened, pool, text]


def forms(folder, rows, header):
    frame = pd.DataFrame(rows, columns=header)
    german = frame.assign(opened=[f"{day:%d.%m.%Y}" for day in frame.opened]).convert_dtypes()
    return [
        saved(
            folder, "t.json", json.dumps([dict(zip(header, row, strict=True)) for row in rows], default=str)
        ),
        saved(folder, "t.csv", german.to_csv(sep=";", decimal=",", index=False)),
        workbook(folder, [header, *rows]),
        frame,
    ]


@pytest.fixture(scope="module")
def texts(tmp_path_factory):
    """What the model of each form writes for each form of input."""
    corpora = forms(tmp_path_factory.mktemp("corpus"), [hotel(n) for n in range(30)], HEADER)
    inputs = forms(tmp_path_factory.mktemp("input"), [hotel(n)[:-1] for n in range(30, 34)], HEADER[:-1])
    models = (
        plansmith.learn(c, tmp_path_factory.mktemp("run"), generations=1, population=20) for c in corpora
    )
    return [[text.text for text in model.generate_all(source)] for model in models for source in inputs]


def test_form_makes_no_difference(texts):
    assert texts == [texts[0]] * 16


def test_values_come_through(texts):
    for words in ("0201", "71 rooms", "170.25", "3 July 2020", "no pool"):
        assert words in texts[0][0]
    assert "rooms" not in texts[0][1] and "a pool" in texts[0][1]

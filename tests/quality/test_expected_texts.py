"""Any change in the texts written for the simulated corpora is noticed."""

import pytest

from tests.quality.corpora import CORPORA, EXPECTED, written


@pytest.mark.parametrize("name", CORPORA)
def test_the_texts_are_the_expected_ones(name, tmp_path):
    expected = (EXPECTED / f"{name}.txt").read_text(encoding="utf-8")
    assert written(name, tmp_path / "run") == expected, "if the new texts are better, run `make expected`"

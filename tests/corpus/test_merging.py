"""Tests on one expression become one."""

import pytest

from plansmith.corpus.conditions.merging import merged


@pytest.mark.parametrize(
    ("tests", "expected"),
    [
        (["-3 <= a <= 9", "b > c", "a <= 4.5", "b > c"], ["-3 <= a <= 4.5", "b > c"]),
        (["a >= 2", "a <= 2"], ["a == 2"]),
        (['`a b` in ["x", "y"]', '`a b` == "y"'], ['`a b` == "y"']),
        (["a - b <= 5", "a <= 1", "a - b >= -1"], ["-1 <= a - b <= 5", "a <= 1"]),
        (["a <= b", "a != b", "a < b", "c >= 0", "2 <= c <= 3"], ["a < b", "2 <= c <= 3"]),
        (["a == b", "a - b == 0", "a > 0", "a <= 5"], ["a == b", "0 < a <= 5"]),
        (["a >= 0", "a > 0", "a != 0", "a < 9", "a <= 9"], ["0 < a < 9"]),
        (["a > 1", "a <= 1"], None),
        (["a == 1", "a >= 2"], None),
        (['a == "x"', 'a == "y"'], None),
    ],
)
def test_merged(tests, expected):
    assert merged(tests) == expected

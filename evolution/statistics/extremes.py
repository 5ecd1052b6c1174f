"""Silence is evidence only about values like those that were passed over."""

import numpy as np

from plansmith.corpus.conditions.columns import Column, Flags, Rows, Scale
from plansmith.corpus.conditions.search import Shares
from plansmith.corpus.expressions.evaluation import parse_expression
from plansmith.corpus.expressions.syntax import literal

_FEWEST = 3
_NEARLY_ALL = 0.8
_MANY = 0.25
"""The share of a number's sayings that must lie beyond those passed over, if the rule says them anyway."""


def sparing_extremes(rule: str, column: Column | None, rows: Rows, shares: Shares, fails: Flags) -> str:
    """A `say` rule for a number, which also holds beyond the values that it was seen to leave out.

    Writers skip a wind without a direction, but all those winds were light. `shares` says how often the
    number was said in each of `rows`, and `fails` where the rule does not hold.
    """
    if column is None or column.scale is not Scale.AMOUNT or parse_expression(rule).ranking:
        return rule
    codes = column.codes[rows]
    skipped = codes[fails & (shares < 1) & (codes >= 0)]
    if not len(skipped):
        return rule
    by_size, tests = set(parse_expression(rule).names) == set(column.fields), [rule]
    for sign, end, beyond in (
        (">", skipped.max(), codes > skipped.max()),
        ("<", skipped.min(), (codes >= 0) & (codes < skipped.min())),
    ):
        lost = np.count_nonzero(fails & beyond) >= _FEWEST
        at_risk = not by_size and shares[beyond].sum() >= max(_FEWEST, _MANY * shares.sum())
        if (lost or at_risk) and shares[beyond].mean() >= _NEARLY_ALL:
            tests.append(f"{column.text} {sign} {literal(column.keys[end])}")
    return " or ".join(tests)

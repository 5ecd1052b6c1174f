"""The formulas that are tried, each as an expression and as the same arithmetic on arrays."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import combinations, permutations
from typing import NamedTuple

import numpy as np

from plansmith.corpus.facts.computed import Formula
from plansmith.corpus.languages.base import word_list
from plansmith.corpus.tagger.formulas.operands import Operand, Quantity
from plansmith.corpus.tagger.mixture import Reals
from plansmith.corpus.words import name_terms

_FACTORS = word_list(
    """60 3600 86400 24 7 30 12 365 1024 1048576 1073741824
    10 1.609344 1609.344 1.852 0.3048 2.54 25.4 0.45359237 453.59237 28.349523125 3.785411784
    3.6 0.44704 0.09290304 0.40468564224 4.184"""
)
"""Between units: of time and of bytes; of length, mass and volume; of speed, area and energy.

No other factor is fitted, since one such as a rate of exchange would not stay true.
"""
_PARTS = (60, 24, 12, 14, 16)
"""What is left over of these is said after the larger unit: "2 hours 15 minutes", "5 ft 11 in"."""
_NUMBERS = (Quantity.FIELD, Quantity.TOTAL)
_YEAR = 365.2425


class Recipe(NamedTuple):
    """A formula with places for its operands."""

    text: str
    name: str
    """`{both}` is what the operands' names share."""
    compute: Callable[..., Reals]
    takes: tuple[Quantity, ...]
    choose: Callable[[Sequence[int], int], Iterator[tuple[int, ...]]] = permutations
    like: bool = False
    """Whether its operands must have the same unit."""

    @property
    def size(self) -> int:
        """The number of its operands."""
        return 1 + ("{b}" in self.text)

    def uses(self, operands: Sequence[Operand]) -> list[tuple[int, ...]]:
        """The places of the operands that it can take together."""
        own = [at for at, one in enumerate(operands) if one.quantity in self.takes]
        return [
            places
            for places in self.choose(own, self.size)
            if len({operands[at].items for at in places} - {""}) < 2
            if not self.like or len({unit for at in places for _, unit in operands[at].units}) < 2
        ]

    def formula(self, operands: Sequence[Operand]) -> Formula:
        """It is named after its operands."""
        terms = [name_terms(one.name) for one in operands]
        both = [term for term in terms[0] if term in terms[-1]] or [*terms[0], "and", *terms[-1]]
        names = {"a": terms[0], "b": terms[-1], "both": both}
        name = self.name.format(**{key: "_".join(own) for key, own in names.items()})
        items = max(one.items for one in operands)
        text = self.text.format(a=operands[0].text, b=operands[-1].text)
        units = tuple(dict.fromkeys(pair for one in operands for pair in one.units))
        return Formula(f"{items}.{name}" if items else name, text, items, units)


def _of_one(text: str, compute: Callable[[Reals], Reals], name: str = "{a}_converted") -> Recipe:
    return Recipe(text, name, compute, _NUMBERS)


def _conversions() -> Iterator[Recipe]:
    for factor in _FACTORS:
        yield _of_one(f"{{a}} / {factor}", partial(lambda by, a: a / by, float(factor)))
        yield _of_one(f"{{a}} * {factor}", partial(np.multiply, float(factor)))
    yield _of_one("{a} * 1000", lambda a: a * 1000)
    yield _of_one("{a} * 1.8 + 32", lambda a: a * 1.8 + 32)
    yield _of_one("({a} - 32) / 1.8", lambda a: (a - 32) / 1.8)
    yield _of_one("{a} - 273.15", lambda a: a - 273.15)
    for size in _PARTS:
        text = f"{{a}} - floor({{a}} / {size}) * {size}"
        yield _of_one(text, partial(lambda of, a: a % of, size), "{a}_left_over")


AS_IT_IS = Recipe("{a}", "{a}", np.asarray, (Quantity.FIELD,))
"""No formula: the tagger finds a field by itself."""
RECIPES = (
    AS_IT_IS,
    Recipe("{a}", "{a}", np.asarray, (Quantity.TOTAL, Quantity.EXTREME)),
    Recipe("{a} - {b}", "{both}_difference", np.subtract, _NUMBERS, like=True),
    Recipe("{a} + {b}", "{both}_in_all", np.add, _NUMBERS, combinations, like=True),
    Recipe("{a} - {b}", "days_from_{b}_to_{a}", np.subtract, (Quantity.DAY,)),
    Recipe("{a} - {b}", "minutes_from_{b}_to_{a}", np.subtract, (Quantity.TIME,)),
    Recipe("({a} - {b}) / 60", "hours_from_{b}_to_{a}", lambda a, b: (a - b) / 60, (Quantity.TIME,)),
    # On arrays this is a day out near an anniversary, which counts as a writer's slip.
    Recipe(
        "years({b}, {a})", "years_from_{b}_to_{a}", lambda a, b: np.floor((a - b) / _YEAR), (Quantity.DAY,)
    ),
    Recipe("{a} / {b} * 100", "{a}_percentage", lambda a, b: a / b * 100, _NUMBERS, like=True),
    Recipe("({a} - {b}) / {b} * 100", "{both}_change", lambda a, b: (a - b) / b * 100, _NUMBERS, like=True),
    Recipe("{a} / ({a} + {b}) * 100", "{a}_share", lambda a, b: a / (a + b) * 100, _NUMBERS, like=True),
    Recipe("{a} / {b}", "{a}_per_{b}", np.divide, _NUMBERS),
    Recipe("{a} * {b}", "{a}_times_{b}", np.multiply, _NUMBERS, combinations),
    *_conversions(),
)
"""Of those that fit equally, the first is taken."""

"""The scales in which writers give a number, and the ways in which they drop its digits."""

from collections.abc import Callable, Iterator
from decimal import Decimal
from typing import NamedTuple

from plansmith.corpus.expressions.functions import NUMERIC

SIZE = "abs(value)"
SCALES: dict[str, Callable[[Decimal], Decimal]] = {
    "value": lambda amount: amount,
    SIZE: abs,
    "value * 100": lambda amount: amount * 100,
    "abs(value) * 100": lambda amount: abs(amount) * 100,
    "value / 100": lambda amount: amount / 100,
    "value / 1000": lambda amount: amount / 1000,
    "value / 1000000": lambda amount: amount / 10**6,
    "value / 1000000000": lambda amount: amount / 10**9,
}
_PLACES = (0, 1, 2)
_TENS = (-1, -2, -3)


class Rounding(NamedTuple):
    """A function that drops digits, of a value in some scale."""

    function: str
    scale: str
    argument: int

    @property
    def text(self) -> str:
        """As an expression."""
        return f"{self.function}({self.scale}{f', {self.argument}' * bool(self.argument)})"

    def of(self, amount: Decimal) -> tuple[Decimal, Decimal]:
        """A value in the scale, before and after."""
        exact = SCALES[self.scale](amount)
        result = NUMERIC[self.function].compute(exact, Decimal(self.argument))
        assert isinstance(result, Decimal)
        return exact, result


def _roundings() -> Iterator[Rounding]:
    """Of those that fit a corpus equally, the first is taken."""
    for function in ("round", "floor", "ceiling"):
        for scale in SCALES:
            places = _PLACES if function == "round" else _PLACES[:2]
            for digits in (*places, *_TENS) if scale == "value" else places:
                yield Rounding(function, scale, digits)
    yield Rounding("nearest", "value", 5)


ROUNDINGS = {rounding.text: rounding for rounding in _roundings()}

"""Where the lines, ticks and labels of a chart over generations go."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

WIDTH, HEIGHT = 440, 180
LEFT, RIGHT, TOP, BOTTOM = 46, 304, 10, 146
_LABEL_HEIGHT = 13
_POINTS = 400
_FAR = 2.0
"""A baseline this many times the curves' range below them is named at the edge, not left to flatten them."""


class Curve(NamedTuple):
    """A curve, or the level of a baseline, with its label at the right."""

    kind: str
    label: str
    value: str
    points: tuple[tuple[float, float], ...]
    """Empty for a baseline that lies far below the chart."""
    label_y: float


class FitnessChart(NamedTuple):
    """All in the units of a WIDTH by HEIGHT drawing."""

    title: str
    lines: tuple[Curve, ...]
    x_ticks: tuple[tuple[float, str], ...]
    y_ticks: tuple[tuple[float, str], ...]


def chart(
    title: str,
    curves: Mapping[str, Sequence[tuple[int, float]]],
    baselines: Mapping[str, float],
    last: int,
    whole: bool = False,
) -> FitnessChart | None:
    """Draw each curve's (generation, value) pairs up to generation `last`. None if there are none."""
    curves = {name: _thinned(points) for name, points in curves.items() if points}
    if not curves:
        return None
    values = [value for points in curves.values() for _, value in points]
    values += sorted(baselines.values())[-1:]
    low, high = min(values), max(values)
    for level in sorted(baselines.values(), reverse=True):
        if level >= low - _FAR * (high - low) or low == high:
            low = min(low, level)
    ticks = _ticks(low, high, whole, 4)

    def x(generation: float) -> float:
        return round(LEFT + (RIGHT - LEFT) * (generation / last if last else 1), 1)

    def y(value: float) -> float:
        return round(BOTTOM - (BOTTOM - TOP) * (value - ticks[0]) / (ticks[-1] - ticks[0]), 1)

    def line(kind: str, name: str, points: Sequence[tuple[int, float]]) -> Curve:
        end = points[-1][1]
        value = _number(end, 0 if whole else 1 if high >= 100 else 2)
        if end < ticks[0]:
            return Curve(kind, f"↓ {name}", value, (), BOTTOM - end + ticks[0])
        return Curve(kind, name, value, tuple((x(g), y(v)) for g, v in points), y(end))

    lines = [line("baseline", name, [(0, level), (last, level)]) for name, level in baselines.items()]
    lines += [line(name, name, points) for name, points in reversed(list(curves.items()))]
    places = max(0, -math.floor(math.log10(ticks[1] - ticks[0]) + 1e-9))
    return FitnessChart(
        title,
        _spread(lines),
        tuple((x(tick), _number(tick, 0)) for tick in _ticks(0, last, True, 6) if 0 <= tick <= last),
        tuple((y(tick), _number(tick, places)) for tick in ticks),
    )


def _number(value: float, places: int) -> str:
    return f"{value:z,.{places}f}".replace("-", "−")


def _thinned(points: Sequence[tuple[int, float]]) -> list[tuple[int, float]]:
    return [*points[: -1 : len(points) // _POINTS + 1], points[-1]]


def _ticks(low: float, high: float, whole: bool, most: int) -> list[float]:
    """Round values, evenly spaced, that enclose a range."""
    if high - low < 1e-6:
        low, high = low - (not whole), high + 1
    rough = max((high - low) / most, whole)
    power = 10.0 ** math.floor(math.log10(rough))
    step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= rough)
    return [n * step for n in range(math.floor(low / step), math.ceil(high / step) + 1)]


def _spread(lines: list[Curve]) -> tuple[Curve, ...]:
    """Move labels apart, keeping their order and staying inside the drawing."""
    order = sorted(range(len(lines)), key=lambda i: (lines[i].label_y, -i))
    heights: list[float] = []
    for i in order:
        wanted = min(lines[i].label_y, BOTTOM)
        heights.append(max(wanted, heights[-1] + _LABEL_HEIGHT) if heights else wanted)
    for above, rank in enumerate(reversed(range(len(order)))):
        height = min(heights[rank], BOTTOM + _LABEL_HEIGHT * (1 - above))
        lines[order[rank]] = lines[order[rank]]._replace(label_y=round(height, 1))
    return tuple(lines)

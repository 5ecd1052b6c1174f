"""The cache of sentences by shape: their units' tags and tests, their links, and what is in focus."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from queue import LifoQueue
from typing import NamedTuple, Self

import numpy as np

from plansmith.corpus.compiled import subroutine
from plansmith.corpus.hashing import KeyTable, forget, held, new_table, number_key
from plansmith.realizer.grammar.arrays import (
    OBJECT,
    SUBJECT,
    Floats,
    Ints,
    Longs,
)
from plansmith.realizer.igen.chart import END, FOUND, START, Chart
from plansmith.realizer.igen.ranker import MAX_SYMBOLS
from plansmith.realizer.microplanning.referring import HAS_COMMA

LEAST = 1e-30
"""The score of a sentence that has no likeness to any instance."""
_MIX = 0x2545F4914F6CDD1D
_SHAPES = 1 << 17


class Shapes(NamedTuple):
    """The best sentence for each shape met so far, by its number in the table. It empties when full."""

    table: KeyTable
    scores: Floats
    places: Ints
    """Where the sentence's symbols start and end, and its nearest instance."""
    symbols: Ints
    used: Longs
    """One number: how many of the symbols are taken."""


def new_shapes(capacity: int = _SHAPES) -> Shapes:
    """An empty cache with room for so many shapes."""
    return Shapes(
        new_table(capacity),
        np.zeros(capacity, np.float64),
        np.zeros((capacity, 3), np.int32),
        np.zeros(12 * capacity + MAX_SYMBOLS, np.int32),
        np.zeros(1, np.int64),
    )


class Caches:
    """The caches of one realizer, lent to one thread at a time because the kernels hold no lock.

    There is one for every two cores. With two folds or more that keeps all cores busy, and a shape
    is seldom realized twice.
    """

    def __init__(self) -> None:
        self._idle: LifoQueue[Shapes | None] = LifoQueue()
        for _ in range(((os.cpu_count() or 1) + 1) // 2):
            self._idle.put(None)

    def __reduce__(self) -> tuple[type[Self], tuple[()]]:
        return type(self), ()

    @property
    def busy(self) -> bool:
        """Whether `borrow` would wait just now."""
        return self._idle.empty()

    @contextmanager
    def borrow(self) -> Iterator[Shapes]:
        """The cache that was used last, of those that are free."""
        shapes = self._idle.get()
        try:
            shapes = shapes or new_shapes()
            yield shapes
        finally:
            self._idle.put(shapes)


@subroutine
def _number(entities: Ints, entity: int) -> int:
    """An entity's number in the shape. The last place of `entities` counts those numbered so far."""
    for number in range(entities[-1]):
        if entities[number] == entity:
            return number
    entities[entities[-1]] = entity
    entities[-1] += 1
    return int(entities[-1] - 1)


@subroutine
def shape_of_units(units: Ints, focus: int, known: Ints, shape: Ints, entities: Ints) -> tuple[int, int, int]:
    """Number the entities of some units from 0.

    Returns the key of that shape, the focus in it, and a bit for each entity that is written with commas.
    """
    entities[-1] = 0
    key = 0
    for unit in range(len(units)):
        for column in range(units.shape[1]):
            value = units[unit, column]
            if SUBJECT <= column <= OBJECT:
                value = _number(entities, value)
            shape[unit, column] = value
            key = (key + value + 2) * _MIX
            key ^= (key >> 32) & 0xFFFFFFFF
    in_focus, commas = -1, 0
    for number in range(entities[-1]):
        if entities[number] == focus:
            in_focus = number
        if entities[number] < 0 or known[entities[number]] & HAS_COMMA:
            commas |= 1 << number
    return (key + (commas << 8) + in_focus + 2) * _MIX, in_focus, commas


@subroutine
def look_up(shapes: Shapes, key: int) -> tuple[int, bool]:
    """The number of a shape, and whether it is new. A new one must then be remembered."""
    if held(shapes.table) == len(shapes.scores) or shapes.used[0] + MAX_SYMBOLS > len(shapes.symbols):
        forget(shapes.table)
        shapes.used[0] = 0
    known = held(shapes.table)
    number = number_key(shapes.table, np.uint64(key))
    return number, number == known


@subroutine
def remember(shapes: Shapes, number: int, chart: Chart) -> None:
    """Keep a chart's best sentence, or a score of -1 if it has none."""
    shapes.scores[number], shapes.places[number, 0] = -1.0, shapes.used[0]
    if chart.counts[FOUND]:
        edge = chart.candidates[0, 0]
        for at in range(chart.edges[edge, START], chart.edges[edge, END]):
            shapes.symbols[shapes.used[0]] = chart.symbols[at]
            shapes.used[0] += 1
        shapes.scores[number] = max(chart.ranking[0, 0], LEAST)
        shapes.places[number, 2] = chart.candidates[0, 1]
    shapes.places[number, 1] = shapes.used[0]

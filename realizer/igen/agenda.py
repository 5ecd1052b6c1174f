"""The agenda: a binary heap of edges, best bound first and of equals the earliest."""

from plansmith.corpus.compiled import subroutine
from plansmith.realizer.grammar.arrays import Floats, Ints


@subroutine
def _before(bounds: Floats, one: int, other: int) -> bool:
    return bounds[one] > bounds[other] or (bounds[one] == bounds[other] and one < other)


@subroutine
def push(agenda: Ints, bounds: Floats, size: int, edge: int) -> None:
    """Add an edge to a heap of `size` edges."""
    while size and _before(bounds, edge, agenda[(size - 1) >> 1]):
        agenda[size] = agenda[(size - 1) >> 1]
        size = (size - 1) >> 1
    agenda[size] = edge


@subroutine
def pop(agenda: Ints, bounds: Floats, size: int) -> int:
    """Take the best edge off a heap of `size` edges."""
    top, moved, place = agenda[0], agenda[size - 1], 0
    while 2 * place + 1 < size - 1:
        child = 2 * place + 1
        if child + 1 < size - 1 and _before(bounds, agenda[child + 1], agenda[child]):
            child += 1
        if not _before(bounds, agenda[child], moved):
            break
        agenda[place] = agenda[child]
        place = child
    agenda[place] = moved
    return int(top)

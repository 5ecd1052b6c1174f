"""The items of a list take turns with the openings of their series, so that no verb runs on."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from plansmith.corpus.facts.pools import OWN_PARTY
from plansmith.corpus.facts.table import Fact
from plansmith.realizer.grammar.tagset import Tagset

_TURN = '"turn '
_FIRST = "top(1,"
_REST = 4
"""An opening is not used again for so many items, if another is true."""


def turn_test(wording_id: str) -> str:
    """A test that always holds. It gives an opening a bit of its own, which `Turns` can clear."""
    return f'{_TURN}{wording_id}" != ""'


class _Opening(NamedTuple):
    needs: int
    bit: int
    first: bool
    """Whether it is for the first of a list."""
    naming: bool
    """Whether it names the item's party."""


def _openings(tagset: Tagset, tag: int) -> Iterator[_Opening]:
    """In the phrasebook's order, which is that of their costs."""
    turns, firsts, names = (
        sum(1 << at for at, test in enumerate(tagset.tests[tag]) if test.startswith(start))
        for start in (_TURN, _FIRST, f"has({OWN_PARTY}")
    )
    for mask in tagset.masks[tag]:
        if mask & turns:
            yield _Opening(mask, mask & turns, bool(mask & firsts), bool(mask & names))


def _next(true: list[_Opening], used: list[_Opening]) -> _Opening:
    """The first of a list is told as such, and with its party. Of equals, the one that has rested longest."""
    last = {one: at for at, one in enumerate(used) if one.first or at >= len(used) - _REST}
    return min(true, key=lambda one: (not one.first, one.first and not one.naming, last.get(one, -1)))


class Turns:
    """Chooses among the openings of one grammar. Threads may share it."""

    def __init__(self, tagset: Tagset) -> None:
        found = {tag: list(_openings(tagset, tag)) for tag in tagset.masks}
        self.openings = {tag: own for tag, own in found.items() if len(own) > 1}

    def masks(self, facts: Iterable[tuple[Fact, int, int]]) -> Iterator[int]:
        """For each fact's link, tag and mask, the mask that leaves it one opening."""
        used: list[_Opening] = []
        led: set[tuple[str, int, int]] = set()
        for link, tag, mask in facts:
            listing, own = (link.type, link.subject, tag), self.openings[tag]
            # Of two that tie at the top, only one leads.
            if true := [one for one in own if not one.needs & ~mask and not (one.first and listing in led)]:
                used.append(chosen := _next(true, used))
                led.update([listing] * chosen.first)
                mask &= ~sum({one.bit for one in own} - {chosen.bit})
            yield mask

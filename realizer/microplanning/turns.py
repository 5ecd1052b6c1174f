"""The items of a list take turns with the openings of their series, so that no verb runs on."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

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


def _openings(tagset: Tagset, tag: int) -> Iterator[_Opening]:
    """In the phrasebook's order, which is that of their costs."""
    tests = list(enumerate(tagset.tests[tag]))
    turns, firsts = (sum(1 << at for at, test in tests if test.startswith(own)) for own in (_TURN, _FIRST))
    return (_Opening(mask, mask & turns, bool(mask & firsts)) for mask in tagset.masks[tag] if mask & turns)


class Turns:
    """Chooses among the openings of one grammar. Threads may share it."""

    def __init__(self, tagset: Tagset) -> None:
        found = {tag: list(_openings(tagset, tag)) for tag in tagset.masks}
        self.openings = {tag: own for tag, own in found.items() if len(own) > 1}

    def masks(self, facts: Iterable[tuple[Fact, int, int]]) -> Iterator[int]:
        """For each fact's link, tag and mask, the mask that leaves it one opening."""
        used: list[_Opening] = []
        led: set[object] = set()
        for link, tag, mask in facts:
            listing = link.type, link.subject, tag
            # Of two that tie at the top, only one leads.
            true = [o for o in self.openings[tag] if not o.needs & ~mask and not (o.first and listing in led)]
            if true:
                recent = used[-_REST:]
                chosen = min(true, key=lambda one: _age(one, recent[-1:] if one.first else recent))
                used.append(chosen)
                led.update([listing] * chosen.first)
                mask &= ~sum({one.bit for one in self.openings[tag]} - {chosen.bit})
            yield mask


def _age(opening: _Opening, recent: list[_Opening]) -> int:
    """The higher, the later it was used; -1 if it was not."""
    return max((at for at, one in enumerate(recent) if one == opening), default=-1)

"""Variety: some reweightings of one grammar, of which each record picks one.

The wording with the greatest log share plus Gumbel noise is a draw in proportion to the shares, among
whichever wordings are true of a record. So the noise is drawn once, and the chart needs no randomness.
"""

import hashlib
import math
from collections.abc import Iterable, Sequence

import numpy as np

from plansmith.corpus.facts.table import Facts
from plansmith.realizer.grammar.arrays import Floats
from plansmith.realizer.learned import FoldCosts
from plansmith.realizer.phrasebook.notation import Placeholder, read_text
from plansmith.realizer.phrasebook.wording import STANDING, Wording
from plansmith.realizer.realizer import Realizer

VARIANTS = 32
_MOST_COST = 3.0
"""What the last wording of a draw may cost beyond the first: less than saying a type by its name."""


def _digest(text: str) -> int:
    return int.from_bytes(hashlib.sha256(text.encode(errors="replace")).digest()[:8])


def _noise(wording: Wording) -> list[float]:
    """Evenly spaced quantiles in an order of the wording's own, which no other wording can change."""
    name = wording.id
    order = sorted(range(VARIANTS), key=lambda at: _digest(f"{name} {at}"))
    return [-math.log(-math.log((at + 0.5) / VARIANTS)) for at in order]


def _is_list(wording: Wording) -> bool:
    return any(isinstance(piece, Placeholder) and piece.many for piece in read_text(wording.text))


def _borrowed(wordings: Sequence[Wording]) -> set[int]:
    """A list's wording that serves for one value, or the reverse, has a support that is not its own."""
    keys = [(one.label, one.source, one.support, _is_list(one)) for one in wordings]
    costs = dict(zip(keys, [one.cost for one in wordings], strict=True))
    return {
        at for at, key in enumerate(keys) if costs.get((*key[:3], not key[3]), math.inf) < wordings[at].cost
    }


def varied_costs(wordings: Sequence[Wording]) -> Floats:
    """A row for each variant. The first of a draw costs what the usual wording did."""
    costs = np.tile(np.array([wording.cost for wording in wordings], np.float64), (VARIANTS, 1))
    rivals: dict[tuple[str, str, bool], list[int]] = {}
    drawn = {at for at, one in enumerate(wordings) if min(one.support) > 0} - _borrowed(wordings)
    for at, one in enumerate(wordings):
        place = "" if one.phrase in STANDING else f"{one.phrase} {one.after} {one.frame}"
        rivals.setdefault((one.label, place, _is_list(one)), []).append(at)
    for group in rivals.values():
        if used := [at for at in group if at in drawn]:
            shares = [math.log(wordings[at].support[0] / wordings[at].support[1]) for at in used]
            keys = np.array([_noise(wordings[at]) for at in used]).T + shares
            behind, least = keys.max(axis=1, keepdims=True) - keys, costs[0, used].min()
            costs[:, group] += _MOST_COST
            costs[:, used] = least + _MOST_COST * behind / (behind + 1)
    return costs


def variants(realizer: Realizer) -> list[Realizer]:
    """They have the realizer's tags, tests and patterns, and differ in their weights. They prefer nothing."""
    learned = realizer.learned
    instances = np.tile(np.array([one.cost for one in learned.instances], np.float64), (VARIANTS, 1))
    costs = FoldCosts(varied_costs(learned.phrasebook.wordings), instances)
    return Realizer.compile(realizer.background, learned, realizer.edits._replace(prefer={}), costs)[1]


def variant_for(facts: Facts, said: Iterable[int]) -> int:
    """Chosen by the topic and the facts to be said: not by the record's id, format or other fields."""
    own = [facts.facts[number] for number in said]
    values = [[value.text for end in fact[1:3] if (value := facts.values[end])] for fact in own]
    lines = sorted("\t".join([fact.type, *texts]) for fact, texts in zip(own, values, strict=True))
    return _digest("\n".join(lines)) % VARIANTS

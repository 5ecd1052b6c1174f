"""Decides by the words around a name or a word which slot it fills there, if any."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import islice
from math import log

from plansmith.corpus.languages import Language
from plansmith.corpus.shards.teams import preceding, summed
from plansmith.corpus.tagger.draft import Draft, Match, Slot
from plansmith.corpus.tagger.matchers.spelling import names_slot
from plansmith.corpus.tokens import STOPS

_BEFORE, _AFTER = 4, 3
_EXAMPLES_OF_A_VALUE = 150
_RIVALS = 8
_SMOOTHING = 4.0
_NAME_BONUS = 4.0
"""What a word of the slot's own name adds to its score."""
_REFUTED = 0.25
"""It adds nothing if it is this much rarer there than elsewhere: "Maps sold 9" is not about `sold out`."""
_CLEAR_MARGIN = 2.0
_FADING, _FADING_AT_A_COMMA = 0.7, 0.4
"""What multiplies a neighbour's weight for each word between it and the value."""


class Contexts:
    """A naive Bayes model of each slot's neighbours, learned where only one slot can be meant."""

    def __init__(
        self, drafts: Sequence[Draft], matches: Sequence[Sequence[Match]], language: Language
    ) -> None:
        self.language = language
        self._near: defaultdict[Slot, Counter[str]] = defaultdict(Counter)
        self._examples: Counter[Slot] = Counter()
        self._holders: defaultdict[str, dict[Slot, None]] = defaultdict(dict)
        for draft, match, (slot, spelt) in _clear_examples(drafts, matches):
            self._examples[slot] += 1
            self._near[slot].update([word for word, _ in _neighbours(draft, match.start, match.end)])
            self._holders[spelt][slot] = None
        self._near, self._examples, self._holders = summed((self._near, self._examples, self._holders))
        self._all: Counter[str] = Counter()
        for counts in self._near.values():
            self._all.update(counts)
        self._total = self._examples.total()
        self._weights: dict[tuple[Slot, str], float] = {}

    def score(self, draft: Draft, start: int, end: int, slot: Slot) -> float:
        """How much likelier the words around these tokens are beside this slot than beside any."""
        return self._score(_neighbours(draft, start, end), slot)

    def _score(self, neighbours: list[tuple[str, float]], slot: Slot) -> float:
        return sum([self._weight(slot, word) * closeness for word, closeness in neighbours])

    def _weight(self, slot: Slot, word: str) -> float:
        weight = self._weights.get((slot, word))
        if weight is None:
            usual = (self._all[word] + 0.5) / (self._total + 1)
            here = (self._near[slot][word] + _SMOOTHING * usual) / (self._examples[slot] + _SMOOTHING)
            weight = max(-1.0, log(here / usual)) if word in self._all else 0.0
            if word[1:] in self.language.function_words or not word[1:].isalpha():
                weight /= 4
            elif names_slot(word[1:], slot, self.language) and here > _REFUTED * usual:
                weight = max(weight, 0.0) + _NAME_BONUS
            # Rounded, so that no choice hangs on the last bit of a logarithm.
            weight = self._weights[slot, word] = round(weight, 6)
        return weight

    def settle(self, draft: Draft, found: Sequence[Match]) -> None:
        """Turn matches into mentions, each of the one entity that it most likely means."""
        facts = draft.facts
        times = Counter([match.entities for match in found])
        doubtful = []
        for match in found:
            entity = match.entities[0]
            if len(match.entities) > 1 or (
                not facts.is_named(entity) and self._is_common(draft, match, times)
            ):
                doubtful.append(match)
            elif draft.is_free(match.start, match.end):
                draft.accept(match, entity)
        if doubtful:
            self._assign(draft, doubtful)

    def _is_common(self, draft: Draft, match: Match, times: Counter[tuple[int, ...]]) -> bool:
        """Whether a field's value could stand here by chance."""
        spelt = draft.facts.spelt[match.entities[0]]
        return len(self._holders.get(spelt, ())) > 1 or (times[match.entities] > 1 and spelt.islower())

    def _assign(self, draft: Draft, doubtful: list[Match]) -> None:
        facts = draft.facts
        options = []
        for match in doubtful:
            around = _neighbours(draft, match.start, match.end)
            holders = islice(self._holders.get(facts.spelt[match.entities[0]], ()), _RIVALS)
            rival = max([self._score(around, slot) for slot in holders], default=0.0)
            for entity in match.entities:
                score = self._score(around, facts.slots[entity])
                if facts.is_named(entity) or rival - score < _CLEAR_MARGIN * (
                    3 if score > _NAME_BONUS else 1
                ):
                    options.append((-score, match.start, entity, match))
        options.sort(key=lambda option: option[:3])
        done = {mention.entity for mention in draft.mentions}
        for again in (False, True):
            for cost, _, entity, match in options:
                # A field's value is said again only where the words around it say so.
                named = facts.is_named(entity)
                allowed = entity not in done or (again and (named or cost < _CLEAR_MARGIN / 2))
                if allowed and draft.is_free(match.start, match.end):
                    draft.accept(match, entity)
                    done.add(entity)


def _clear_examples(
    drafts: Sequence[Draft], matches: Sequence[Sequence[Match]]
) -> list[tuple[Draft, Match, tuple[Slot, str]]]:
    """The corpus's first matches of each slot and value that can mean nothing else."""
    seen: Counter[tuple[Slot, str]] = Counter()
    examples = []
    for draft, found in zip(drafts, matches, strict=True):
        facts = draft.facts
        times = Counter([match.entities for match in found]) if len(found) > 1 else None
        for match in found:
            entity = match.entities[0]
            case = facts.slots[entity], facts.spelt[entity]
            if (place := seen[case]) >= _EXAMPLES_OF_A_VALUE or len(match.entities) > 1:
                continue
            alone = not times or times[match.entities] == 1
            if alone and all(facts.pairs[m][-1] != entity for m in facts.holders[entity][1:]):
                seen[case] += 1
                examples.append((place, (draft, match, case)))
    earlier = sum(preceding(seen), Counter[tuple[Slot, str]]())
    return [one for place, one in examples if earlier.get(one[2], 0) + place < _EXAMPLES_OF_A_VALUE]


def _neighbours(draft: Draft, start: int, end: int) -> list[tuple[str, float]]:
    """The nearby words of the sentence, each marked with its side and weighted by closeness."""
    keys = draft.keys
    found = []
    for side, words in (("<", keys[max(0, start - _BEFORE) : start][::-1]), (">", keys[end : end + _AFTER])):
        closeness = 1.0
        for word in words:
            found.append((side + word, closeness))
            if word in STOPS:
                break
            closeness *= _FADING_AT_A_COMMA if word == "," else _FADING
    return found

"""Learns which words go with which values, for the values that texts do not spell out."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from math import log
from typing import NamedTuple

from plansmith.corpus.annotations import Kind
from plansmith.corpus.languages import Language
from plansmith.corpus.shards.teams import even_sample, summed
from plansmith.corpus.tagger.chance import evidence
from plansmith.corpus.tagger.draft import Draft, Mentionable, Slot
from plansmith.corpus.tagger.matchers.spelling import names_slot, slot_words
from plansmith.corpus.tokens import fold, tokenize

Sense = tuple[Slot, str | bool]
Words = tuple[str, ...]

_FREE = re.compile(rb"\0+")
_CLAUSE_MARKS = frozenset(",.;:!?()")
_LONGEST_CUE = 3
_NEGATION_REACH = 5
_TEXTS_LEARNED_FROM = 9000
SURE_SHARE = 0.85
LEAST_SHARE = 0.6
"""Of a cue's occurrences, the share that must agree with the record: writers also contradict it."""
_LEAST_IF_NAMED = 0.5
"""The same for words that resemble the field's name or its value."""
_LEAST_FOR_A_VALUE = 1 / 8
"""The same for each of the values that one cue stands for."""
_MOST_VALUES = 3
_LEAST_TEXTS, _FEW_TEXTS = 3, 5
"""Those that must have a cue which resembles nothing; and below which counts cannot refute a resemblance."""
_STEM = 3
"""The letters that two related words begin with."""
# Evidence, in nats.
_LEAST_EVIDENCE, _FOR_A_FURTHER_VALUE, _FOR_A_NAME = 6.0, 8.0, 4.0
_NAME_BONUS = 3.0
_WEAKER = 6
"""A further value of a cue has at most so many times less evidence than its first."""
_NAME_VOTES = 1.5
"""The texts that a field's own name counts for, towards meaning yes."""
_PADDING = 0.15
"""A longer cue must be wrong less than half as often as its part, by this margin."""


class Gram(NamedTuple):
    """A few words of a clause, and the negation that reaches them (or -1)."""

    start: int
    end: int
    words: str
    negation: int


class Cue(NamedTuple):
    """What some words say: that a slot has one of these values."""

    slot: Slot
    values: frozenset[str | bool]
    share: float
    evidence: float
    named: bool = False
    """Whether the words resemble the slot's name or its value, which needs no statistics."""


def sense_of(facts: Mentionable, entity: int) -> Sense:
    """An entity's slot and value, with every spelling of yes and no made one."""
    return facts.slots[entity], facts.senses[entity]


def free_runs(draft: Draft) -> list[tuple[int, int]]:
    """The runs of tokens that nothing has claimed. A heading has no stop, so paragraphs end runs too."""
    return [
        run.span() for a, b in pairwise((0, *draft.paragraphs)) for run in _FREE.finditer(draft.taken, a, b)
    ]


class Clauses:
    """Cuts runs of words into the short phrases that may be cues."""

    def __init__(self, language: Language, flags: Sequence[Slot]) -> None:
        self.language = language
        self._flags = flags
        self._names_flag: dict[str, bool] = {}
        self._small = {
            fold(word) for word in (*language.function_words, *language.negations, *language.truths)
        } | {"", "-", "'"}
        self._breaks = _CLAUSE_MARKS | {fold(word) for word in language.clause_words}
        others = (language.articles, language.copulas, language.negations, language.pronouns, self._breaks)
        self._particles = language.function_words.difference(*others)
        # In a field called `glutenFree`, "free" is no negation.
        named = {word for slot in flags for word in slot_words(slot)}
        self._privatives = () if named.intersection(language.privatives) else language.privatives

    def is_content(self, word: str) -> bool:
        """Whether a word can begin or end a cue."""
        return word not in self._small and word not in self._breaks

    def is_break(self, word: str) -> bool:
        """Whether a word ends a clause."""
        return word in self._breaks

    def names_flag(self, word: str) -> bool:
        """Whether a word is in the name of a yes-or-no field."""
        if word not in self._names_flag:
            self._names_flag[word] = self.is_content(word) and any(
                names_slot(word, slot, self.language) for slot in self._flags
            )
        return self._names_flag[word]

    def grams(self, run: Words) -> Iterator[Gram]:
        """Every phrase of a run that begins and ends with a content word."""
        negation = -1
        recent: list[int] = []
        for i, word in enumerate(run):
            if word in self._breaks:
                negation, recent = -1, []
            elif word in self.language.negations:
                negation, recent = i, []
            elif word not in self._small:
                recent = [start for start in recent[1 - _LONGEST_CUE :] if i - start <= _LONGEST_CUE] + [i]
                reach = negation if i - negation <= _NEGATION_REACH else -1
                if run[i + 1 : i + 2] == ("-",) and run[i + 2 : i + 3] and run[i + 2] in self._privatives:
                    reach = i + 2
                for start in recent:
                    words = word if start == i else " ".join([w for w in run[start : i + 1] if w != "-"])
                    yield Gram(start, i + 1, words, reach)
                # Only the small words tell "in stock" from "out of stock".
                if i and run[i - 1] in self._particles and self.names_flag(word):
                    start = i - 1 - (i > 1 and run[i - 2] in self._particles)
                    yield Gram(start, i + 1, " ".join(run[start : i + 1]), reach)


class _Counts:
    """In how many texts each phrase occurs, in all and with each unsaid fact. "!" marks it as negated."""

    def __init__(self, drafts: Sequence[Draft], clauses: Clauses) -> None:
        records = {id(draft.facts): draft.facts for draft in drafts}.values()
        self.words: Counter[str] = Counter()
        self.facts: Counter[Sense] = Counter()
        self.both: defaultdict[Sense, Counter[str]] = defaultdict(Counter)
        self.values: defaultdict[Slot, set[str | bool]] = defaultdict(set)
        known: dict[Words, list[str]] = {}
        texts = []
        for draft in drafts:
            found: set[str] = set()
            for start, end in free_runs(draft):
                run = draft.keys[start:end]
                if run not in known:
                    known[run] = ["!" * (gram.negation >= 0) + gram.words for gram in clauses.grams(run)]
                found.update(known[run])
            self.words.update(found)
            texts.append(found)
        self.texts, self.records, self.words = summed((len(drafts), len(records), self.words))
        self.beginning: defaultdict[str, list[str]] = defaultdict(list)
        for words in sorted(words for words in self.words if " " not in words):
            self.beginning[words[:_STEM]].append(words)
        lone = {words for words, count in self.words.items() if count == 1 and " " in words}
        for draft, found in zip(drafts, texts, strict=True):
            kept = found - lone
            for one in {
                sense_of(draft.facts, e) for e in draft.unmentioned() if not draft.facts.resources[e]
            }:
                self.facts[one] += 1
                self.both[one].update(kept)
        for facts in records:
            for slot, value in zip(facts.slots[1:], facts.senses[1:], strict=True):
                self.values[slot].add(value)
        self.facts, self.both, self.values = summed((self.facts, self.both, self.values))
        self.name_words = Counter([word for slot in self.values for word in set(slot_words(slot))])

    def evidence(self, one: Sense, words: str) -> float:
        return evidence(self.both[one][words], self.words[words], self.facts[one], self.texts)


def learn_cues(drafts: Sequence[Draft], closed: set[str], clauses: Clauses) -> dict[str, Cue]:
    """The phrases that say a value. A yes-or-no cue is listed un-negated, and negation turns it round."""
    counts = _Counts(drafts[even_sample(len(drafts), _TEXTS_LEARNED_FROM)], clauses)
    # Of all the pairs that are tried, about one would reach this by chance.
    tried = sum(n >= _LEAST_TEXTS for n in counts.words.values()) * sum(
        n >= _LEAST_TEXTS for n in counts.facts.values()
    )
    # Texts about one record are not independent witnesses.
    threshold = max(_LEAST_EVIDENCE, log(1 + tried) - 1) * (counts.texts / counts.records) ** 0.5
    by_slot: defaultdict[Slot, list[Sense]] = defaultdict(list)
    for one in sorted(counts.facts, key=str):
        by_slot[one[0]].append(one)
    cues: dict[str, Cue] = {}
    for slot, facts in by_slot.items():
        yes_or_no = all(isinstance(value, bool) for value in counts.values[slot])
        for words, cue in (
            _answers(slot, counts, clauses, slot[0] not in closed)
            if yes_or_no
            else _categories(facts, counts, threshold, clauses.language)
        ):
            rival = cues.get(words)
            shown = cue.evidence >= threshold and slot[0] not in closed
            if (cue.named or shown) and (not rival or _rank(cue) > _rank(rival)):
                cues[words] = cue
    learned = {words: cue for words, cue in cues.items() if not _is_padded(words, cue, cues)}
    return learned | dict(summed(list(_taught(drafts, clauses))))


def _taught(drafts: Sequence[Draft], clauses: Clauses) -> Iterator[tuple[str, Cue]]:
    """What the user has marked in one text holds in the others."""
    for draft in drafts:
        marked = {token for _, token in draft.pinned}
        for start, end, entity, kind, *_ in draft.mentions if marked else ():
            grams = list(clauses.grams(draft.keys[start:end]))
            if start in marked and kind == Kind.PARAPHRASE and grams:
                gram = max(grams, key=lambda gram: gram.end - gram.start)
                slot, value = sense_of(draft.facts, entity)
                negated = gram.negation >= 0
                if isinstance(value, bool):
                    value, negated = value != negated, False
                yield "!" * negated + gram.words, Cue(slot, frozenset([value]), 1.0, 0.0, named=True)


def _rank(cue: Cue) -> float:
    return (cue.evidence + _NAME_BONUS * cue.named) * (1 + cue.named)


def _answers(slot: Slot, counts: _Counts, clauses: Clauses, counted: bool) -> Iterator[tuple[str, Cue]]:
    yes, no = counts.both[slot, True], counts.both[slot, False]
    own = (" ".join([word for word in slot_words(slot) if counts.name_words[word] == 1]), "value")
    for words in {words.removeprefix("!") for words in (*yes, *no)}:
        negated = "!" + words
        total = counts.words[words] + counts.words[negated]
        for_yes, for_no = yes[words] + no[negated], no[words] + yes[negated]
        parts = words.split()
        named = (
            names_slot(words, own, clauses.language)
            if len(parts) == 1
            else _is_whole_name(parts, slot, clauses)
        )
        # The name itself says yes, whatever a careless writer's record holds; a compound may say either.
        itself = named and any(clauses.language.related(word, parts[0]) for word in slot_words(slot))
        answer = not counted or for_yes + _NAME_VOTES * itself > for_no
        share = (for_yes if answer else for_no) / total
        if share >= (_LEAST_IF_NAMED if named and total < _FEW_TEXTS else LEAST_SHARE) and (
            named or total >= _LEAST_TEXTS
        ):
            weight = counts.evidence((slot, answer), words) + counts.evidence((slot, not answer), negated)
            # A name that is often used without telling the answer is the field's frame, not a cue.
            named = named and (total < _FEW_TEXTS or share >= SURE_SHARE or weight >= _FOR_A_NAME)
            yield words, Cue(slot, frozenset([answer]), share, weight, named)


def _is_whole_name(parts: list[str], slot: Slot, clauses: Clauses) -> bool:
    own = slot[0].rpartition(".")[2], slot[1]
    return all(names_slot(part, own, clauses.language) for part in parts if clauses.is_content(part))


def _categories(
    facts: list[Sense], counts: _Counts, threshold: float, language: Language
) -> Iterator[tuple[str, Cue]]:
    slot = facts[0][0]
    holders: defaultdict[str, list[Sense]] = defaultdict(list)
    spelling = {one: [fold(token) for token in tokenize(str(one[1])) if len(token) > _STEM] for one in facts}
    for one in facts:
        both, times = counts.both[one], counts.facts[one]
        tried: Iterable[str] = both
        denies = str(one[1]).lower() in language.negations
        if evidence(times, times, times, counts.texts) < threshold and not denies:
            # Most facts are unsaid too seldom for any count to convince; only a resemblance can.
            tried = [words for own in spelling[one][:1] for words in counts.beginning[own[:_STEM]]]
        for words in tried:
            if both[words] >= _LEAST_FOR_A_VALUE * counts.words[words]:
                holders[words].append(one)
    most = min(_MOST_VALUES, max(1, len(counts.values[slot]) // 2))
    for words, found in holders.items():
        total = counts.words[words]
        if sum(counts.both[one][words] for one in found) < _LEAST_IF_NAMED * total:
            continue
        named = [one for one in found if _resembles(words, one, spelling[one], language)]
        if not named and total < _LEAST_TEXTS:
            continue
        weights = {one: counts.evidence(one, words) for one in found}
        found.sort(key=lambda one: (one not in named, -weights[one]))
        kept = [
            found[0],
            *[
                one
                for one in found[1:]
                if weights[one] >= max(_FOR_A_FURTHER_VALUE, weights[found[0]] / _WEAKER)
            ],
        ]
        share = sum(counts.both[one][words] for one in kept) / total
        if len(kept) <= most and share >= (_LEAST_IF_NAMED if named else LEAST_SHARE):
            values = frozenset(value for _, value in kept)
            yield words, Cue(slot, values, min(share, 1.0), sum(weights[one] for one in kept), bool(named))


def _resembles(words: str, one: Sense, spelling: list[str], language: Language) -> bool:
    """Whether a phrase derives from a one-word value, or negates the name of a field that holds "none"."""
    if words[0] == "!":
        return str(one[1]).lower() in language.negations and names_slot(words[1:], one[0], language)
    return len(spelling) == 1 and " " not in words and language.related(words, spelling[0])


def _is_padded(words: str, cue: Cue, cues: dict[str, Cue]) -> bool:
    """Whether a cue says no more than a part of it does: "friendly restaurant" beside "friendly"."""
    mark = "!" * words.startswith("!")
    parts = words.removeprefix("!").split()
    for length in range(1, len(parts)):
        for start in range(len(parts) - length + 1):
            part = cues.get(mark + " ".join(parts[start : start + length]))
            if part and part.slot == cue.slot and part.values <= cue.values:
                if 1 - part.share < 2 * (1 - cue.share) + _PADDING:
                    return True
            elif part and part.slot != cue.slot and part.share >= cue.share and not cue.named:
                return True
    return False

"""Decides in which sentence, and in what order, a text says each fact."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from functools import lru_cache

from plansmith.corpus.annotations import Kind, Mention, Said, TaggedSentence
from plansmith.corpus.languages import Language
from plansmith.corpus.tagger.disambiguation import Contexts
from plansmith.corpus.tagger.draft import Draft
from plansmith.corpus.tagger.matchers.spelling import names_slot

Saying = tuple[int, tuple[int, ...]]
"""A fact, and for its subject and object an index into the text's mentions, or -1."""

_PAIRS_TRIED = 12
_MARKED = 100
"""How well a pair of mentions fits a triple, for each that the user marked, or for being the only pair."""
_CONTEXT, _FIRST, _ANAPHOR, _TAKEN = 0.5, 2, 2, 3
"""For the object's context and for its first mention; off for a pronoun, or one that another triple has."""
_WITH_SUBJECT, _PER_MENTION, _FARTHEST = 6, 0.4, 5
"""For a subject in the same sentence, less for each mention between the two."""

_said, _mention = lru_cache(maxsize=1 << 16)(Said), lru_cache(maxsize=1 << 16)(Mention)
"""Most recur. As one object they take less room, and are sooner made and copied."""


def find_sayings(draft: Draft, contexts: Contexts) -> list[Saying]:
    """The facts that a text says, in its order. Its mentions must be in order."""
    facts, mentions = draft.facts, draft.mentions
    sentence = [bisect_right(draft.ends, mention.start) for mention in mentions]
    of: defaultdict[int, list[int]] = defaultdict(list)
    for i, mention in enumerate(mentions):
        of[mention.entity].append(i)
    pinned = dict(draft.pinned[::-1])
    placed: list[tuple[tuple[int, ...], Saying]] = []
    triples = []
    for number, (subject, thing) in enumerate(facts.pairs):
        if facts.resources[thing]:
            triples.append(number)
        elif thing and (places := of.get(thing)):
            at = places[0] if len(places) == 1 else _best(draft, places, sentence, pinned.get(number), of)
            placed.append(((at,), (number, (_nearest(of[subject], at, sentence), at))))
    if triples:
        placed += _place_triples(draft, triples, of, sentence, contexts)
    return [saying for _, saying in sorted(placed)]


def _nearest(places: list[int], to: int, sentence: list[int]) -> int:
    """Of these mentions, the last before another in its sentence, else the first after it, else -1."""
    at = bisect_left(places, to)
    for i in places[max(0, at - 1) : at + 2]:
        if i != to and sentence[i] == sentence[to]:
            return i
    return -1


def _best(
    draft: Draft, places: list[int], sentence: list[int], pin: int | None, of: dict[int, list[int]]
) -> int:
    """Of a value's mentions, the marked one, or else a literal one beside most of its object's members."""
    facts, mentions = draft.facts, draft.mentions
    entity = mentions[places[0]].entity
    if entity in facts.table.structure.links:
        return places[0]
    members = [e for e in of if e and of[e] and facts.message(e) == facts.message(entity)]

    def rank(at: int) -> tuple[int, ...]:
        beside = sum(any(sentence[other] == sentence[at] for other in of[member]) for member in members)
        return mentions[at].start != pin, -beside, mentions[at].kind, at

    return min(places, key=rank)


def _place_triples(
    draft: Draft, triples: list[int], of: dict[int, list[int]], sentence: list[int], contexts: Contexts
) -> list[tuple[tuple[int, ...], Saying]]:
    facts, mentions = draft.facts, draft.mentions
    options: dict[int, list[tuple[float, int, int]]] = {}
    for number in triples:
        subject, thing = facts.pairs[number]
        pairs = [(_nearest(of[subject], i, sentence), i) for i in of[thing][:_PAIRS_TRIED]]
        apart = pairs and of[subject] and all(a < 0 for a, _ in pairs)
        if apart and of[subject][0] > pairs[0][1] and len(facts.holders[thing]) > 1:
            # The object came first, in another role; the triple is said where its subject comes in.
            pairs = [(of[subject][0], -1)]
        if len(pairs) == 1:
            options[number] = [(_MARKED, *pairs[0])]
        elif pairs:
            options[number] = [(_fit(draft, number, a, b, of, contexts), a, b) for a, b in pairs]
    placed: list[tuple[tuple[int, ...], Saying]] = []
    used: set[int] = set()
    for number in sorted(options, key=lambda number: -max(options[number])[0]):
        _, a, b = max(options[number], key=lambda option: option[0] - _TAKEN * (option[2] in used))
        used.add(b)
        # A triple is said once both of its ends are; two that end together go by their other ends.
        named = _named_at(draft, facts.table.facts[number].type, mentions[max(a, b)], contexts.language)
        placed.append(((max(a, b), min(a, b), named), (number, (a, b))))
    return placed


def _fit(draft: Draft, number: int, a: int, b: int, of: dict[int, list[int]], contexts: Contexts) -> float:
    """How well a mention of a triple's subject and one of its object say the triple."""
    thing = draft.mentions[b]
    pins = [token for message, token in draft.pinned if message == number]
    fit = _CONTEXT * contexts.score(
        draft, thing.start, thing.end, (draft.facts.table.facts[number].type, "object")
    )
    fit += 2 * _MARKED * (thing.start in pins) + _FIRST * (b == of[thing.entity][0])
    fit -= _ANAPHOR * (thing.kind >= Kind.PRONOUN)
    if a >= 0:
        subject = draft.mentions[a]
        fit += _WITH_SUBJECT - _PER_MENTION * min(_FARTHEST, abs(a - b))
        fit += _MARKED * (subject.start in pins) + (a == of[subject.entity][0])
    return fit


def _named_at(draft: Draft, predicate: str, thing: Mention, language: Language) -> int:
    start, end = draft.sentence(thing.start)
    slot = (predicate, "object")
    return next(
        (i for i in range(start, end) if not draft.taken[i] and names_slot(draft.keys[i], slot, language)), 0
    )


def cut_sentences(draft: Draft, sayings: list[Saying]) -> tuple[TaggedSentence, ...]:
    """A finished draft as sentences, each counting its own tokens and mentions."""
    sentences = []
    places = [mention.start for mention in draft.mentions]
    foreign = _merge(draft)
    foreign_places = [start for start, _ in foreign]
    begin = first = told = 0
    for end in draft.ends:
        last = bisect_left(places, end)
        said = []
        while told < len(sayings) and max(sayings[told][1]) < last:
            message, arguments = sayings[told]
            said.append(
                _said(message, tuple([i - first if i >= 0 else i for i in arguments]) if first else arguments)
            )
            told += 1
        mentions = [_mention(m[0] - begin, m[1] - begin, *m[2:]) for m in draft.mentions[first:last]]
        offset = draft.starts[begin]
        starts = draft.starts[begin:end]
        spans = foreign[bisect_left(foreign_places, begin) : bisect_left(foreign_places, end)]
        sentences.append(
            TaggedSentence(
                draft.source(begin, end),
                draft.tokens[begin:end],
                tuple([start - offset for start in starts] if offset else starts),
                tuple(mentions),
                tuple(said),
                tuple([(a - begin, b - begin) for a, b in spans]),
                bisect_left(draft.paragraphs, end),
            )
        )
        begin, first = end, last
    return tuple(sentences)


def _merge(draft: Draft) -> list[tuple[int, int]]:
    """The foreign spans in order, joined where they touch and cut where a sentence ends."""
    merged: list[tuple[int, int]] = []
    for start, end in sorted(draft.foreign):
        while start < end:
            opening, close = draft.sentence(start)
            if merged and merged[-1][1] == start > opening:
                start = merged.pop()[0]
            merged.append((start, min(end, close)))
            start = min(end, close)
    return merged

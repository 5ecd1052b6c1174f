"""Marks the words that no rule may reuse: names, numbers and claims that are in no slot of the record."""

from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import lru_cache
from itertools import chain, compress, pairwise

from plansmith.corpus.annotations import Kind
from plansmith.corpus.languages import Language
from plansmith.corpus.shards.teams import even_sample, summed
from plansmith.corpus.tagger.chance import ENOUGH_TO_JUDGE
from plansmith.corpus.tagger.draft import Draft, Slot, fold_tokens
from plansmith.corpus.tagger.matchers.spelling import names_slot
from plansmith.corpus.tokens import fold, tokenize

_STRAY_MARKS = frozenset("@#*_|~^<>{}[]\\")
_FRAME_REACH = 4
_TEXTS_LEARNED_FROM = 6000
_OWNED = 0.85
"""The share of a word's sentences that say one field, from which the word belongs to that field."""
_EVERYWHERE = 0.3
"""A name in this share of the records, and in none of their values, is the domain's own."""
_LEAST_RECORDS = 3
"""Those that show a name to be the domain's own, or with different values, to be part of a slot's frame."""
_NAMED = 0.5
"""The share from which a word that resembles a field's name belongs to that field."""
_SHORTEST_PART = 4
"""In letters."""
# Each of these is "one in so many".
_SOMETIMES_A_VALUE = 4
"""Of a word's other uses, for it to contradict a record that has another value."""
_SURER = 5
"""Of the sentences that chance would leave without a word's field; or of another's, to share the word."""
_FRAME_VALUES, _FRAME_MENTIONS = 4, 6
"""Of a slot's values and of its mentions, that a word of its frame stands beside."""


def mark_foreign(drafts: Sequence[Draft], language: Language) -> None:
    """Add foreign spans to texts whose mentions are complete and in order."""
    fields = [draft for draft in drafts if not draft.facts.linked]
    _other_values(fields, language)
    _missing_items(fields)
    _other_fields(fields, language)
    _names_and_numbers(drafts, language)
    for draft in drafts:
        _parts_of_values(draft, language)


@lru_cache(maxsize=1 << 14)
def _value_words(spelt: str, slot: Slot, language: Language) -> frozenset[str]:
    words = [fold(token) for token in tokenize(spelt)]
    return frozenset(
        w for w in words if len(words) > 1 and len(w) >= _SHORTEST_PART and not names_slot(w, slot, language)
    )


def _parts_of_values(draft: Draft, language: Language) -> None:
    """Words of a triple's value that no mention spells out, such as "the rupee" for `Indian_rupee`."""
    facts = draft.facts
    if facts.linked:
        spelt = {mention.entity for mention in draft.mentions if mention.kind == Kind.LITERAL}
        for entity in range(1, len(facts.spelt)):
            if entity not in spelt:
                words = (
                    _value_words(facts.spelt[entity], facts.slots[entity], language) - language.function_words
                )
                for i in [i for i, key in enumerate(draft.keys) if key in words and not draft.taken[i]]:
                    draft.reject(i, i + 1)


def _other_values(drafts: Sequence[Draft], language: Language) -> None:
    """Values of other records, such as "restaurant" where the record has no `eatType`."""
    literal = Counter(
        draft.keys[m.start : m.end]
        for draft in drafts
        for m in draft.mentions
        if m.kind == Kind.LITERAL and not m.style
    )
    literal = summed(literal)
    holder = {d.keys[m.start : m.end]: d.facts.slots[m.entity] for d in drafts if literal for m in d.mentions}
    holder = summed({words: holder[words] for words in literal if words in holder})
    lengths: defaultdict[str, set[int]] = defaultdict(set)
    for words in literal:
        if words[0] not in language.function_words:
            lengths[words[0]].add(len(words))
    places = [
        (draft, i, draft.keys[i : i + length])
        for draft in drafts
        for i in draft.find(lengths)
        if not draft.taken[i]
        for length in sorted(lengths[draft.keys[i]], reverse=True)
        if draft.keys[i : i + length] in literal
    ]
    stray = summed(Counter([words for _, _, words in places]))
    for draft, i, words in places:
        # A word that is mostly no value, like "left" in "left the room", is just a word.
        # One that is used about as often without its field is the domain's own noun, until the field differs.
        differs = holder[words] in draft.facts.slots and _SOMETIMES_A_VALUE * literal[words] >= stray[words]
        if (differs or literal[words] >= stray[words]) and draft.is_free(i, i + len(words)):
            draft.reject(i, i + len(words))


def _missing_items(drafts: Sequence[Draft]) -> None:
    """A text may name an item that its list lacks: "closed on Monday". That is no word for those it has."""
    records = {id(draft.facts): draft.facts for draft in drafts}.values()
    lists = {slot for facts in records for slot, count in Counter(facts.slots[1:]).items() if count > 1}
    lists = summed(lists)
    items = {
        (slot, fold(spelt))
        for facts in records
        if lists
        for slot, spelt in zip(facts.slots, facts.spelt, strict=True)
        if slot in lists
    }
    items = summed(items)
    for draft in drafts if items else ():
        for mention in [one for one in draft.mentions if one.kind == Kind.PARAPHRASE]:
            slot, own = draft.facts.slots[mention.entity], fold(draft.facts.spelt[mention.entity])
            words = " ".join(draft.keys[mention.start : mention.end])
            if words != own and (slot, words) in items and words not in map(fold, draft.facts.spelt):
                draft.withdraw(mention)
                draft.reject(mention.start, mention.end)


def _sentences(draft: Draft) -> list[tuple[int, int, frozenset[str]]]:
    """Each sentence's tokens, and the types of the fields that it says."""
    values = [mention for mention in draft.mentions if mention.entity]
    starts, kinds = [m.start for m in values], [draft.facts.slots[m.entity][0] for m in values]
    return [
        (a, b, frozenset(kinds[bisect_left(starts, a) : bisect_left(starts, b)]))
        for a, b in pairwise((0, *draft.ends))
    ]


def _other_fields(drafts: Sequence[Draft], language: Language) -> None:
    """Words that belong to one field, such as "prices", in a sentence that does not say that field."""
    sample, sentences = even_sample(len(drafts), _TEXTS_LEARNED_FROM), list(map(_sentences, drafts))
    alike: defaultdict[frozenset[str], list[str]] = defaultdict(list)
    times: Counter[frozenset[str]] = Counter()
    for draft, own in zip(drafts[sample], sentences[sample], strict=True):
        free = draft.free()
        for start, end, said in own:
            alike[said] += set(compress(draft.keys[start:end], free[start:end]))
        times.update([said for _, _, said in own])
    both: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for said, found in alike.items():
        for kind in said:
            both[kind].update(found)
    words, times, both = summed((Counter(chain.from_iterable(alike.values())), times, both))
    groups: defaultdict[str, list[frozenset[str]]] = defaultdict(list)
    for said in times:
        for kind in said:
            groups[kind].append(said)
    kinds, total = {kind: sum(times[said] for said in own) for kind, own in groups.items()}, times.total()
    owners: defaultdict[str, set[str]] = defaultdict(set)
    for kind, counts in both.items():
        for word, count in counts.items():
            if word.isalpha() and word not in language.function_words:
                share, usual = count / words[word], kinds[kind] / total
                named = share >= _NAMED and names_slot(word, (kind, "value"), language)
                if named or (
                    count >= ENOUGH_TO_JUDGE and share >= _OWNED and 1 - share < (1 - usual) / _SURER
                ):
                    owners[word].add(kind)
    places = [
        (draft, i, said)
        for draft, own in zip(drafts, sentences, strict=True)
        for i in draft.find(owners)
        if not draft.taken[i]
        and (said := own[bisect_right(draft.ends, i)][2]).isdisjoint(owners[draft.keys[i]])
    ]
    # Fields that share a sentence share its frame: "labs showed" serves each result, alone or not.
    beside = summed(Counter([(draft.keys[i], kind) for draft, i, said in places for kind in said]))
    apart = {
        (word, kind): sample.step * sum(times[said] for said in groups[kind] if said.isdisjoint(owners[word]))
        for word, kind in beside
    }
    for draft, i, said in places:
        if not any(_SURER * beside[draft.keys[i], kind] >= apart[draft.keys[i], kind] for kind in said):
            draft.reject(i, i + 1)


def _names_and_numbers(drafts: Sequence[Draft], language: Language) -> None:
    counting = {fold(word) for word in (*language.numbers[2:], *language.months)} - language.function_words
    tokens = Counter(chain.from_iterable(draft.tokens for draft in drafts))
    openings = Counter([draft.tokens[i] for draft in drafts for i in (0, *draft.ends)[:-1]])
    in_values = {
        key
        for spelt in {spelt for draft in drafts for spelt in draft.facts.spelt}
        if not spelt.isdigit()
        for written in [tokenize(spelt)]
        for key, token in zip(fold_tokens(written, spelt), written, strict=True)
        if token[0].isupper()
    }
    records, own = len({id(draft.facts) for draft in drafts}), list(tokens)
    tokens, openings, in_values, records = summed((tokens, openings, in_values, records))

    def is_suspect(token: str) -> bool:
        key = fold(token)
        if token in _STRAY_MARKS or key in counting or token[-1].isdigit() or token[0].isdigit():
            return True
        if not token[0].isupper() or (key in language.function_words and not (token.isupper() and key[1:])):
            return False
        if language.capital_nouns:
            return key in in_values or token.isupper() or (tokens[token] <= 2 and not openings[token])
        inside = tokens[token] - openings[token]
        return inside > tokens[token.lower()] or (key in in_values and not tokens[token.lower()])

    suspects = set(filter(is_suspect, own))
    places = [
        (draft, i)
        for draft in drafts
        for i, token in enumerate(draft.tokens)
        if token in suspects and not draft.taken[i] and draft.keys[i]
    ]
    spread = summed(Counter([key for key, _ in {(draft.keys[i], id(draft.facts)) for draft, i in places}]))
    frames = _frames(drafts, places) if spread else set()
    for draft, i in places:
        key = draft.keys[i]
        everywhere = (
            key.isalpha()
            and key not in in_values
            and spread[key] >= max(_LEAST_RECORDS, _EVERYWHERE * records)
        )
        in_frame = any((key, slot) in frames for slot, _ in _beside(draft, i))
        if not (everywhere or in_frame or any(names_slot(key, slot, language) for slot in draft.facts.slots)):
            end = i + 1
            while end < len(draft.keys) and not draft.keys[end] and not draft.taken[end]:
                end += 1
            draft.reject(i, end)


def _beside(draft: Draft, i: int) -> list[tuple[Slot, str]]:
    """The slots and values that are mentioned near a token, in its sentence."""
    start, end = draft.sentence(i)
    start, end = max(start, i - _FRAME_REACH), min(end, i + _FRAME_REACH + 1)
    at = bisect_left(draft.mentions, (i,))
    return [
        (draft.facts.slots[m.entity], draft.facts.spelt[m.entity])
        for m in draft.mentions[max(0, at - _FRAME_REACH) : at + _FRAME_REACH]
        if m.start < end and m.end > start and m.kind <= Kind.PARAPHRASE
    ]


def _frames(drafts: Sequence[Draft], places: list[tuple[Draft, int]]) -> set[tuple[str, Slot]]:
    """The names and numbers that stand beside a slot whatever its value: "5" in "4 out of 5", "ISBN"."""
    values: defaultdict[Slot, set[str]] = defaultdict(set)
    for draft in drafts:
        for mention in draft.mentions:
            values[draft.facts.slots[mention.entity]].add(draft.facts.spelt[mention.entity])
    beside: defaultdict[tuple[str, Slot], set[str]] = defaultdict(set)
    times: Counter[tuple[str, Slot]] = Counter()
    for draft, i in places:
        for slot, value in _beside(draft, i):
            beside[draft.keys[i], slot].add(value)
            times[draft.keys[i], slot] += 1
    said = Counter([draft.facts.slots[mention.entity] for draft in drafts for mention in draft.mentions])
    beside, times, said = summed((beside, times, said))
    values = summed(defaultdict(set, {slot: values[slot] for _, slot in beside}))
    return {
        (key, slot)
        for (key, slot), seen in beside.items()
        if len(seen) >= _LEAST_RECORDS
        and _FRAME_VALUES * len(seen) >= len(values[slot])
        and _FRAME_MENTIONS * times[key, slot] >= said[slot]
    }

"""Tags the phrases that say a field's value in other words, and those that say another value."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain, compress
from typing import NamedTuple

from plansmith.corpus.annotations import Kind
from plansmith.corpus.languages import Language
from plansmith.corpus.shards.teams import summed
from plansmith.corpus.tagger.draft import Draft, Slot
from plansmith.corpus.tagger.matchers.cues import (
    LEAST_SHARE,
    SURE_SHARE,
    Clauses,
    Cue,
    Gram,
    Sense,
    Words,
    free_runs,
    learn_cues,
    sense_of,
)
from plansmith.corpus.tagger.matchers.spelling import names_slot, slot_words
from plansmith.corpus.tokens import fold, tokenize

_FEW_TEXTS = 3000
_LONGEST_GAP = 2
_ENOUGH_TO_JUDGE = 5
_ALWAYS = 0.9
"""Words that so many of a value's texts have may be its own, though the field's other values are spelt."""
_RAREST = 0.002
_SHORTEST_WORD = 4
"""A value without a word of so many letters is a code, such as `lb`."""


class CuePhrase(NamedTuple):
    """Neighbouring cues of one slot, with their negation."""

    start: int
    end: int
    slot: Slot
    values: frozenset[str | bool]
    sure: bool
    """Whether one of its cues is enough by itself."""
    whole: bool = True
    """False if its negation stands outside it, as for the second of "not diabetic or asthmatic"."""


_Claim = tuple[Draft, CuePhrase, list[int]]
"""A phrase in its text, and the entities that it may mention: none if it is foreign."""


def tag_paraphrases(drafts: Sequence[Draft], closed: set[str], language: Language) -> None:
    """Add PARAPHRASE mentions and foreign spans. A `closed` field has only cues that resemble it."""
    if not (texts := summed(len(drafts))):
        return
    records = {id(draft.facts): draft.facts for draft in drafts}.values()
    # A text about many items holds words for all of their values.
    of_items = {
        f.slots[e][0]
        for f in records
        for e in range(len(f.slots))
        if f.owner(e) or e in f.table.structure.links
    }
    flags = {
        s for f in records for s, sense in zip(f.slots, f.senses, strict=True) if isinstance(sense, bool)
    }
    of_items, flags, slots = summed((of_items, flags, {s for f in records for s in f.slots}))
    closed = closed | of_items
    clauses = Clauses(language, sorted(flags))
    _tag_cues(drafts, learn_cues(drafts, closed, clauses), clauses)
    if texts < _FEW_TEXTS:
        # A rare wording stands out only once the common ones have explained their share.
        rare = {
            words: cue
            for words, cue in learn_cues(drafts, closed, clauses).items()
            if cue.share >= SURE_SHARE
        }
        _tag_cues(drafts, rare, clauses)
    # What is left of a yes-or-no field's name gives an answer that nobody has checked.
    others = {word for slot in slots - flags for word in slot_words(slot)}
    names = {slot_words(slot)[-1] for slot in flags if slot_words(slot)} - others - language.function_words
    for draft in drafts if names else ():
        for i in [i for i in draft.find(names) if not draft.taken[i]]:
            draft.reject(i, i + 1)


def _tag_cues(drafts: Sequence[Draft], cues: dict[str, Cue], clauses: Clauses) -> None:
    last_words = {words.removeprefix("!").rpartition(" ")[2] for words in cues}
    known: dict[Words, list[CuePhrase]] = {}
    found: list[tuple[Draft, int, CuePhrase, Words, list[int]]] = []
    seen: Counter[Words] = Counter()
    agreed: Counter[Words] = Counter()
    for draft in drafts if cues else ():
        for start, end in free_runs(draft):
            run = draft.keys[start:end]
            if last_words.isdisjoint(run):
                continue
            if run not in known:
                known[run] = _phrases(run, cues, clauses)
            for phrase in known[run]:
                words = run[phrase.start : phrase.end]
                entities = [
                    entity
                    for entity, slot in enumerate(draft.facts.slots)
                    if slot == phrase.slot and sense_of(draft.facts, entity)[1] in phrase.values
                ]
                entities = _in_focus(draft, entities, start + phrase.start)
                seen[words] += 1
                agreed[words] += bool(entities)
                found.append((draft, start, phrase, words, entities))
    seen, agreed = summed((seen, agreed))
    if not seen:
        return
    claimed = []
    for draft, offset, phrase, words, entities in found:
        # "Atmosphere" goes with "family friendly" but does not say it: a phrase must stand on its own record.
        judged = seen[words] >= _ENOUGH_TO_JUDGE
        trusted = (
            agreed[words] >= (LEAST_SHARE if phrase.sure else 0.75) * seen[words] if judged else phrase.sure
        )
        start, end = offset + phrase.start, offset + phrase.end
        draft.claim(start, end)
        claimed.append((draft, phrase._replace(start=start, end=end), entities if trusted else []))
    free = summed(Counter(chain.from_iterable(compress(d.keys, d.free()) for d in drafts)))
    claimed = _grow(_grow(claimed, free, clauses), free, clauses)
    _record(claimed, drafts, clauses)


def _in_focus(draft: Draft, entities: list[int], token: int) -> list[int]:
    """Of the members of several items, that of the item last named."""
    links = draft.facts.table.structure.links
    names = (
        [mention for mention in draft.mentions if mention.entity in links and mention.start < token]
        if links
        else []
    )
    return [e for e in entities if draft.facts.owner(e) in (0, max(names).entity)] if names else entities


def _record(claimed: list[_Claim], drafts: Sequence[Draft], clauses: Clauses) -> None:
    """Make the phrases mentions. Those that are unsafe to reuse are foreign too."""
    spelt: Counter[Sense] = Counter(
        [(d.facts.slots[m.entity], d.facts.spelt[m.entity]) for d in drafts for m in d.mentions if not m.kind]
    )
    wordings: defaultdict[Sense, Counter[Words]] = defaultdict(Counter)
    mentions = []
    for draft, phrase, entities in claimed:
        if entities:
            said = {mention.entity for mention in draft.mentions}
            entity = min(entities, key=said.__contains__)
            draft.mention(phrase.start, phrase.end, entity, Kind.PARAPHRASE)
            one, words = sense_of(draft.facts, entity), draft.keys[phrase.start : phrase.end]
            wordings[one][words] += 1
            mentions.append((draft, phrase, one, words))
        else:
            draft.reject(phrase.start, phrase.end)
    wordings, had = summed(wordings), Counter[Sense]()
    for facts, texts in Counter([draft.facts for draft in drafts]).items():
        had.update(dict.fromkeys(wordings.keys() & zip(facts.slots, facts.senses, strict=True), texts))
    spelling: Counter[Slot] = Counter()
    for (slot, _), count in spelt.items():
        spelling[slot] += count
    had, spelling, spelt = summed((had, spelling, Counter({one: spelt[one] for one in wordings})))
    for one, counts in wordings.items():
        spelling[one[0]] -= counts.total()

    def needs_words(one: Sense, total: int) -> bool:
        """Whether a value is mostly said, and in other words, as a code is even where its like are spelt."""
        code = not any(len(word) >= _SHORTEST_WORD and word.isalpha() for word in tokenize(str(one[1])))
        return (
            2 * spelt[one] < total
            and 2 * (total + spelt[one]) >= had[one]
            and (code or spelling[one[0]] <= 0)
        )

    safe = {
        (one, words)
        for one, counts in wordings.items()
        for total in [counts.total()]
        for words, count in counts.items()
        if count >= _RAREST * (total + spelt[one])
        and (
            needs_words(one, total)
            or (count >= max(_ENOUGH_TO_JUDGE, _ALWAYS * had[one]) and _is_of_its_field(words, one, clauses))
            or _only_derives(words, one, clauses)
        )
    }
    for draft, phrase, one, words in mentions:
        if not (phrase.whole and (one, words) in safe):
            draft.reject(phrase.start, phrase.end)


def _is_of_its_field(words: Words, one: Sense, clauses: Clauses) -> bool:
    """Whether a phrase has the field's name, as "no pleural effusion" has and "puffin" has not."""
    return any(names_slot(word, one[0], clauses.language) for word in words)


def _only_derives(words: Words, one: Sense, clauses: Clauses) -> bool:
    """Whether a phrase is its value in another form, as "moderately priced" is.

    Where writers can spell a value out, their other words for it add something: "sushi" for Japanese food.
    """
    slot, value = one
    own = [word for word in map(fold, tokenize(str(value))) if clauses.is_content(word)]
    written = [word for word in words if clauses.is_content(word)]
    return all(any(clauses.language.related(word, part) for word in written) for part in own) and all(
        names_slot(word, slot, clauses.language) or any(clauses.language.related(word, part) for part in own)
        for word in written
    )


def _grow(claimed: list[_Claim], free: Counter[str], clauses: Clauses) -> list[_Claim]:
    """Give each phrase the words that are hardly used but beside its slot's phrases: "three [stars]"."""

    def neighbours(draft: Draft, phrase: CuePhrase) -> Iterator[int]:
        opening, close = draft.sentence(phrase.start)
        for first, step in ((phrase.start - 1, -1), (phrase.end, 1)):
            for i in (first, first + step):
                if not opening <= i < close or draft.taken[i] or clauses.is_break(draft.keys[i]):
                    break
                yield i
                if clauses.is_content(draft.keys[i]):
                    break

    places = [list(neighbours(draft, phrase)) for draft, phrase, _ in claimed]
    beside = Counter(
        [(d.keys[i], p.slot) for (d, p, _), near in zip(claimed, places, strict=True) for i in near]
    )
    companions = {
        pair for pair, count in summed(beside).items() if count >= 2 and count >= LEAST_SHARE * free[pair[0]]
    }
    grown = []
    for (draft, phrase, entities), near in zip(claimed, places, strict=True):
        for i in near:
            if (draft.keys[i], phrase.slot) not in companions:
                continue
            # "Under" belongs to "£20", but the sentence keeps its "is".
            numeric = any(key[:1].isdigit() for key in draft.keys[phrase.start : phrase.end])
            start, end = (i, phrase.start) if i < phrase.start else (phrase.end, i + 1)
            if (numeric or clauses.is_content(draft.keys[i])) and draft.is_free(start, end):
                draft.claim(start, end)
                phrase = phrase._replace(start=min(phrase.start, start), end=max(phrase.end, end))
        grown.append((draft, phrase, entities))
    return grown


def _phrases(run: Words, cues: dict[str, Cue], clauses: Clauses) -> list[CuePhrase]:
    hits = []
    for gram in clauses.grams(run):
        cue = cues.get("!" + gram.words) if gram.negation >= 0 else None
        if cue:
            hits.append((gram._replace(start=min(gram.start, gram.negation), negation=-1), cue))
        elif cue := cues.get(gram.words):
            hits.append((gram, cue))
    owner: list[Slot | None] = [None] * len(run)
    kept = []
    for gram, cue in sorted(hits, key=lambda hit: (hit[0].start - hit[0].end, -hit[1].share)):
        if set(owner[gram.start : gram.end]) <= {None, cue.slot}:
            owner[gram.start : gram.end] = [cue.slot] * (gram.end - gram.start)
            kept.append((gram, cue))
    groups: list[list[tuple[Gram, Cue]]] = []
    reach = 0
    for gram, cue in sorted(kept, key=lambda hit: hit[0]):
        if groups and (
            gram.start < reach or _continues(run[reach : gram.start], groups[-1][-1][1], cue, clauses)
        ):
            groups[-1].append((gram, cue))
        else:
            groups.append([(gram, cue)])
        reach = max(reach, gram.end)
    phrases: list[CuePhrase] = []
    for group, following in zip(
        groups, [*[group[0][0].start for group in groups[1:]], len(run)], strict=False
    ):
        phrases.append(_phrase(run, group, range(phrases[-1].end if phrases else 0, following), clauses))
    return phrases


def _continues(gap: Words, before: Cue, cue: Cue, clauses: Clauses) -> bool:
    if before.slot != cue.slot or any(map(clauses.is_break, gap)):
        return False
    # Two values of a list are two phrases.
    related = (
        not before.values.isdisjoint(cue.values) or isinstance(min(cue.values, key=str), bool) or not gap
    )
    return related and len(gap) <= _LONGEST_GAP + 1 and sum(map(clauses.is_content, gap)) < 2


def _phrase(run: Words, group: list[tuple[Gram, Cue]], room: range, clauses: Clauses) -> CuePhrase:
    """The phrase around a group of cues, within the tokens that its neighbours leave it."""
    slot = group[0][1].slot
    start, end = group[0][0].start, max(gram.end for gram, _ in group)
    negation = max(gram.negation for gram, _ in group)
    lead = max(group, key=lambda hit: (hit[0].end - hit[0].start, hit[1].share))[1]
    if any(isinstance(value, bool) for value in lead.values):
        if negation < 0:
            negation, end = _later_negation(run, end, room, clauses)
        # "Adults only, no children" has two cues that agree once the second is turned round.
        negated = [cue for gram, cue in group if gram.negation >= 0]
        lead = max(negated, key=lambda cue: cue.share, default=lead)
        values = frozenset[str | bool](value != (negation >= 0) for value in lead.values)
    else:
        values = frozenset() if negation >= 0 else frozenset.intersection(*[cue.values for _, cue in group])
    if negation in room:
        start, end = min(start, negation), max(end, negation + 1)

    def belongs(i: int) -> bool:
        return i in room and clauses.is_content(run[i]) and names_slot(run[i], slot, clauses.language)

    while belongs(start - 1) or (start - 2 in room and run[start - 1] == "-"):
        start -= 1 if run[start - 1] != "-" else 2
    while belongs(end) or (end + 1 in room and run[end] == "-"):
        end += 1 if run[end] != "-" else 2
    sure = any(cue.named or cue.share >= SURE_SHARE for _, cue in group)
    return CuePhrase(start, end, slot, values, sure, negation < 0 or negation in room)


def _later_negation(run: Words, end: int, room: range, clauses: Clauses) -> tuple[int, int]:
    """The negation in "children are not allowed", and where the phrase then ends."""
    negation = -1
    for i in range(end, min(end + _LONGEST_GAP + 2, room.stop)):
        if run[i] in clauses.language.negations:
            negation = i
        elif clauses.is_break(run[i]):
            return negation, max(end, negation + 1)
        elif clauses.is_content(run[i]):
            return negation, i + 1 if negation >= 0 else end
    # It negates whatever comes next.
    return -1, end

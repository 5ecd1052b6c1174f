"""Tags the phrases that say a coded field: "Mostly cloudy" for `skyCover`, "kilometres" for `km`."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby, islice
from typing import NamedTuple

from plansmith.corpus.annotations import Kind
from plansmith.corpus.facts.typed import Sort, Typed
from plansmith.corpus.languages import Language
from plansmith.corpus.shards.teams import even_sample, summed
from plansmith.corpus.tagger.chance import ENOUGH_TO_JUDGE, SURPRISE, log_likelihood
from plansmith.corpus.tagger.draft import Draft
from plansmith.corpus.tagger.matchers.codes import LEAST_EXPLAINED, Stretch, is_word, learn_codes

_MOST_SPELT = 0.1
"""The share of a coded field's values that texts may happen to spell."""
_MOST_NUMBERS = 10
"""A field of numbers with more values than this is a quantity, and no category."""
_PASSAGES_LEARNED_FROM = 4000
_MOSTLY = 0.6
"""How often a word must stand beside phrases to be part of them, and a value have one for it to be said."""
_ALWAYS = 0.9
"""How often a value must have a phrase, if it is the only one of its field that has any."""
_CLEARLY_EXPLAINED = 0.25
"""The share of its entropy that a field must explain of a function word, or of one beside numbers."""
_LEAST_FIRST = 0.25
"""How often a phrase must be the first of its field in a text, and the only one."""
_RAREST = 0.05
"""The least share of a value's phrases that a usual one has."""
_LEAST_RELATIVE = 0.4
"""How often a value must have a phrase, against the value that has it most."""
_FEWEST = 3
"""The texts that show a value's phrase, or a field's place."""
_LONGEST_FILLER = 3
"""In words."""

_Use = tuple[tuple[str, ...], str]
"""A field and the words of a phrase; and a value."""


class _Span(NamedTuple):
    passage: Stretch
    start: int
    end: int
    field: str

    @property
    def phrase(self) -> tuple[str, ...]:
        return self.field, *self.passage.draft.keys[self.start : self.end]

    @property
    def place(self) -> tuple[str, ...]:
        draft = self.passage.draft
        opening, close = draft.sentence(self.start)
        around = [self.start - 1, self.end, self.end + 1]
        keys = [draft.keys[i] if opening <= i < close else "" for i in around]
        return tuple(["#" if key[-1:].isdigit() else key for key in keys])


def tag_categories(drafts: Sequence[Draft], language: Language) -> set[str]:
    """Add PARAPHRASE mentions of coded fields. Returns the fields that no other learned cue may claim."""
    coded, quantities, named = _sort_fields(drafts)
    members = {
        draft.facts.slots[entity][0]: draft.facts.slots[owner][0]
        for draft in (drafts if coded else ())
        for entity in range(1, len(draft.facts.slots))
        if (owner := draft.facts.owner(entity))
    }
    members = summed(members)
    for split in (_item_passages, _record_passages) if coded else ():
        passages = [passage for draft in drafts for passage in split(draft, coded, named) if passage.entities]
        _tag(passages, members, language)
    return coded | quantities


def _sort_fields(drafts: Sequence[Draft]) -> tuple[set[str], set[str], set[str]]:
    """The coded fields, the quantities, and those that texts spell."""
    had: Counter[str] = Counter()
    spelt: Counter[str] = Counter()
    for draft in drafts[even_sample(len(drafts), _PASSAGES_LEARNED_FROM)]:
        slots = draft.facts.slots
        had.update({kind for kind, _ in slots})
        spelt.update({slots[mention.entity][0] for mention in draft.mentions})
    values = defaultdict[str, set[Typed]](set)
    for facts in {id(draft.facts): draft.facts for draft in drafts}.values():
        for (kind, part), value in zip(facts.slots[1:], facts.table.values[1:], strict=True):
            if value and part == "value":
                values[kind].add(value)
    worded = {kind for kind, own in values.items() if any(value.sort is Sort.TEXT for value in own)}
    answers = {kind for kind, own in values.items() if any(value.answer is not None for value in own)}
    values = defaultdict(set, {kind: set(islice(own, _MOST_NUMBERS + 1)) for kind, own in values.items()})
    had, spelt, values, worded, answers = summed((had, spelt, values, worded, answers))
    named = {kind for kind in values if spelt[kind] > _MOST_SPELT * had[kind]}
    quantities = {kind for kind, own in values.items() if len(own) > _MOST_NUMBERS} - worded
    return values.keys() - named - quantities - answers, quantities, named


def _entities(draft: Draft, coded: set[str], owners: set[int]) -> dict[str, list[int]]:
    found: dict[str, list[int]] = {}
    for entity in draft.unmentioned():
        if (kind := draft.facts.slots[entity][0]) in coded and draft.facts.owner(entity) in owners:
            found.setdefault(kind, []).append(entity)
    return found


def _record_passages(draft: Draft, coded: set[str], named: set[str]) -> Iterator[Stretch]:
    """The whole text, which also speaks of the items that are never named."""
    unnamed = {item for item in draft.facts.table.structure.links if draft.facts.slots[item][0] not in named}
    yield Stretch(draft, 0, len(draft.keys), _entities(draft, coded, {0, *unnamed}))


def _item_passages(draft: Draft, coded: set[str], _: set[str]) -> Iterator[Stretch]:
    """From each item's name to the next one's, or to the end of its sentence."""
    names = sorted(m for m in draft.mentions if m.entity in draft.facts.table.structure.links)
    for name, limit in zip(names, [*[m.start for m in names[1:]], len(draft.keys)], strict=False):
        end = min(limit, draft.sentence(name.start)[1])
        yield Stretch(draft, name.start, end, _entities(draft, coded, {name.entity}))


def _tag(passages: list[Stretch], members: dict[str, str], language: Language) -> None:
    sample = passages[even_sample(len(passages), _PASSAGES_LEARNED_FROM)]
    bound = _bound_to_numbers(sample)
    codes = {
        word: code.field
        for word, code in learn_codes(sample, [p.words() for p in sample], members).items()
        if word not in language.function_words or code.by_value >= _CLEARLY_EXPLAINED
        if word not in bound or code.by_value >= _CLEARLY_EXPLAINED
        # A pronoun that went with a job would guess the next holder's gender.
        if word not in language.pronouns
    }
    if not codes:
        return
    spans = [span for passage in passages for span in _spans(passage, codes, members, language)]
    companions = {word: field for word, field in _companions(passages, spans).items() if word not in bound}
    spans = _predicted([_grown(span, companions, codes) for span in spans], sample, members)
    spans = _without_additions(spans)
    _record(passages, _with_their_items(spans + _fillers(passages, spans), members))


def _bound_to_numbers(passages: list[Stretch]) -> set[str]:
    """The words that nearly always stand at one distance from a number, and so may be just its wording."""
    times: Counter[str] = Counter()
    near: Counter[tuple[str, int]] = Counter()
    for draft, start, end, _ in passages:
        keys = draft.keys[start:end]
        times.update(keys)
        for at in [i for i, key in enumerate(keys) if key[-1:].isdigit()]:
            near.update([(keys[i], i - at) for i in range(max(0, at - 2), min(len(keys), at + 3))])
    times, near = summed((times, near))
    return {word for (word, _), count in near.items() if count >= _MOSTLY * times[word]}


def _with_their_items(spans: list[_Span], members: dict[str, str]) -> list[_Span]:
    """A member of an item that is never named is said only in the sentence that says the item."""

    def where(span: _Span, field: str) -> tuple[int, tuple[int, int], str]:
        return id(span.passage), span.passage.draft.sentence(span.start), field

    said = {where(span, span.field) for span in spans}
    return [
        span
        for span in spans
        if (listing := members.get(span.field, "")) not in span.passage.entities
        or where(span, listing) in said
    ]


def _predicted(spans: list[_Span], sample: list[Stretch], members: dict[str, str]) -> list[_Span]:
    """Without the common phrases that their field does not predict, though it predicts a word of them."""
    found: dict[int, set[str]] = {id(passage): set() for passage in sample}
    for span in spans:
        found.get(id(span.passage), set()).add(" ".join(span.phrase))
    times, size = summed((Counter([phrase for phrases in found.values() for phrase in phrases]), len(sample)))
    codes = learn_codes(sample, list(found.values()), members)
    common = max(ENOUGH_TO_JUDGE, _RAREST * size)
    return [span for span in spans if (phrase := " ".join(span.phrase)) in codes or times[phrase] < common]


def _continues(draft: Draft, last: int, at: int, codes: dict[str, str], language: Language) -> bool:
    """Whether two code words are of one run: neighbours, or with one small word between them."""
    if at - last > 2 or draft.sentence(at)[0] > last or not draft.is_free(last, at):
        return False
    gap = draft.keys[last + 1]
    if at == last + 1 or gap == "-" or gap.isdigit() or gap in language.genitives:
        return True
    small = gap in language.function_words if language.function_words else is_word(gap)
    return small and gap != language.conjunction and codes[draft.keys[last]] == codes[draft.keys[at]]


def _spans(
    passage: Stretch, codes: dict[str, str], members: dict[str, str], language: Language
) -> Iterator[_Span]:
    """Runs of code words, cut by field. The word of a field that the record lacks joins its neighbour."""
    draft = passage.draft
    keys = draft.keys
    runs: list[list[int]] = []
    for at in [i for i in range(passage.start, passage.end) if keys[i] in codes and not draft.taken[i]]:
        if runs and _continues(draft, runs[-1][-1], at, codes, language):
            runs[-1].append(at)
        else:
            runs.append([at])
    for run in runs:
        parts: list[_Span] = []
        for field, group in groupby(run, lambda i: codes[keys[i]]):
            places = list(group)
            new = field in passage.entities and all(part.field != field for part in parts)
            apart = parts and (field in members) != (parts[-1].field in members)
            if not parts or apart or (new and parts[-1].field in passage.entities):
                parts.append(_Span(passage, places[0], places[-1] + 1, field))
            else:
                parts[-1] = parts[-1]._replace(end=places[-1] + 1, field=field if new else parts[-1].field)
        yield from parts


def _companions(passages: list[Stretch], spans: list[_Span]) -> dict[str, str]:
    """The words that are hardly used but beside a field's phrases, and tell its values apart there."""
    free = Counter([p.draft.keys[i] for p in passages for i in range(p.start, p.end) if not p.draft.taken[i]])
    said: defaultdict[tuple[str, ...], Counter[str]] = defaultdict(Counter)
    beside: defaultdict[tuple[str, str], dict[tuple[str, ...], Counter[str]]] = defaultdict(dict)
    for span in spans:
        passage, value = span.passage, span.passage.value(span.field)
        said[span.phrase][value] += 1
        for i in (span.start - 1, span.end):
            if passage.start <= i < passage.end and not passage.draft.taken[i]:
                beside[passage.draft.keys[i], span.field].setdefault(span.phrase, Counter())[value] += 1
    free, said, beside = summed((free, said, beside))

    def tells(uses: dict[tuple[str, ...], Counter[str]]) -> bool:
        entropy = -sum(log_likelihood(counts.total(), said[own].total()) for own, counts in uses.items())
        left = -sum(log_likelihood(uses[own][value], n) for own in uses for value, n in said[own].items())
        chance = sum(len(said[own]) - 1 for own in uses) / 2
        return entropy - left - chance >= max(SURPRISE / 2, LEAST_EXPLAINED * entropy)

    return {
        word: field
        for (word, field), uses in beside.items()
        if is_word(word) and sum(map(Counter.total, uses.values())) >= _MOSTLY * free[word] and tells(uses)
    }


def _grown(span: _Span, companions: dict[str, str], codes: dict[str, str]) -> _Span:
    draft = span.passage.draft
    opening, close = draft.sentence(span.start)

    def joins(i: int) -> bool:
        inside = max(opening, span.passage.start) <= i < min(close, span.passage.end) and not draft.taken[i]
        key = draft.keys[i] if inside else ""
        return key.isdigit() or (companions.get(key) == span.field and key not in codes)

    return span._replace(start=span.start - joins(span.start - 1), end=span.end + joins(span.end))


def _without_additions(spans: list[_Span]) -> list[_Span]:
    """Writers state a fact before they enlarge on it, so a phrase that seldom comes first only enlarges."""
    given: Counter[tuple[int, str]] = Counter()
    seen: Counter[tuple[str, ...]] = Counter()
    first: Counter[tuple[str, ...]] = Counter()
    for span in spans:
        seen[span.phrase] += 1
        first[span.phrase] += span.field in span.passage.entities and not given[id(span.passage), span.field]
        given[id(span.passage), span.field] += 1
    seen, first = summed((seen, first))
    spans = [span for span in spans if first[span.phrase] + 1 > _LEAST_FIRST * seen[span.phrase]]
    # Nor does one say the fact that nearly always needs another beside it.
    given = Counter([(id(span.passage), span.field) for span in spans])
    alone = Counter(
        [s.phrase for s in spans if given[id(s.passage), s.field] <= len(s.passage.entities.get(s.field, ()))]
    )
    alone = summed(alone)
    return [span for span in spans if alone[span.phrase] + 1 > _LEAST_FIRST * seen[span.phrase]]


def _fillers(passages: list[Stretch], spans: list[_Span]) -> list[_Span]:
    """Other words in a field's usual place, in texts that have no phrase of it."""
    usual = summed(Counter([(span.place, span.field) for span in spans]))
    fields = {place: field for (place, field), count in reversed(usual.most_common()) if count >= _FEWEST}
    openers = {place[1] for place in fields}
    said = {(id(span.passage), span.field) for span in spans}
    found = []
    for passage in passages:
        draft = passage.draft
        for end in [
            i
            for i in range(passage.start + 1, passage.end)
            if draft.keys[i] in openers or draft.keys[i][-1:].isdigit()
        ]:
            for start in range(end - 1, max(passage.start, end - _LONGEST_FILLER) - 1, -1):
                if draft.taken[start] or not is_word(draft.keys[start]):
                    break
                field = fields.get(_Span(passage, start, end, "").place, "")
                if field in passage.entities and (id(passage), field) not in said:
                    found.append(_Span(passage, start, end, field))
                    break
    others = summed(Counter([(span.place, span.field) for span in found]))
    return [span for span in found if others[span.place, span.field] < usual[span.place, span.field]]


def _record(passages: list[Stretch], spans: list[_Span]) -> None:
    """Make the spans mentions, where writers say their value as a rule. An unusual one is foreign too."""
    given: Counter[tuple[int, str]] = Counter()
    claims: list[tuple[_Span, int, str]] = []
    for span in spans:
        left = span.passage.entities.get(span.field, [])[given[id(span.passage), span.field] :]
        given[id(span.passage), span.field] += 1
        claims.append((span, left[0], span.passage.draft.facts.spelt[left[0]]) if left else (span, -1, ""))
    had = Counter([(field, passage.value(field)) for passage in passages for field in passage.entities])
    said = Counter([(span.field, value) for span, entity, value in claims if entity >= 0])
    both = Counter([(span.phrase, value) for span, entity, value in claims if entity >= 0])
    had, said, both = summed((had, said, both))
    # What only some of a value's texts have is a remark on it, which another record need not deserve.
    worded = {case for case, count in said.items() if count >= _MOSTLY * had[case]}
    commonest = {(phrase[0], value): phrase for (phrase, value), _ in reversed(both.most_common())}
    fields = set()
    for field in {field for field, _ in worded}:
        cases = [case for case in worded if case[0] == field and had[case] >= _FEWEST]
        share = sum(had[case] for case in cases) / sum(n for case, n in had.items() if case[0] == field)
        contrast = len({commonest[case] for case in cases}) > 1
        if share >= _RAREST and (contrast or all(said[case] >= _ALWAYS * had[case] for case in cases)):
            fields.add(field)
    usual = _usual(both, said)
    for span, entity, value in claims:
        draft, case = span.passage.draft, (span.field, value)
        if span.field not in fields or not draft.is_free(span.start, span.end):
            continue
        if case in worded:
            draft.mention(span.start, span.end, entity, Kind.PARAPHRASE)
        numeric = any(key[:1].isdigit() for key in span.phrase[1:])
        if case not in worded or (span.phrase, value) not in usual or numeric:
            draft.reject(span.start, span.end)


def _usual(both: Counter[_Use], said: Counter[tuple[str, str]]) -> set[_Use]:
    """The phrases that a value has often, and not much less often than the value that has them most."""
    rates = {(phrase, value): count / (said[phrase[0], value] + 1) for (phrase, value), count in both.items()}
    highest = {phrase: rate for (phrase, _), rate in sorted(rates.items(), key=lambda pair: pair[1])}
    return {
        (phrase, value)
        for (phrase, value), rate in rates.items()
        if both[phrase, value] > 1 and rate >= max(_RAREST, _LEAST_RELATIVE * highest[phrase])
    }

"""Numbers that writers put into words alone: "Its potassium is normal", "It is sold out"."""

from collections import Counter, defaultdict
from collections.abc import Container, Iterator, Mapping, Sequence
from decimal import Decimal
from functools import cache
from itertools import chain, islice

from plansmith.corpus.annotations import Kind, Mention, Said, TaggedCorpus, TaggedRecord, TaggedSentence
from plansmith.corpus.facts.table import RECORD, Facts
from plansmith.corpus.facts.typed import Sort
from plansmith.corpus.languages import LANGUAGES, Language
from plansmith.corpus.words import name_terms

_Text = Sequence[TaggedSentence]
_Form = tuple[str, ...]

_LEAST_TEXTS = 4
_SLIPS = 0.05
"""The share of a sentence's uses that may stand beside the very number that it replaces."""
_USUAL = 0.25
"""The least share of texts that have the sentence within its range, and the number outside it."""


def _named(facts: Facts, text: _Text, terms: Mapping[str, list[str]]) -> Iterator[tuple[int, int, Mention]]:
    """Each unsaid number whose field a sentence names: the sentence, the fact, and a mention."""
    said = {one.fact for sentence in text for one in sentence.said}
    for number, fact in enumerate(facts.facts):
        name = terms.get(fact.type)
        if name and number not in said and fact.subject == RECORD and facts.value(number).sort is Sort.NUMBER:
            for at, sentence in enumerate(text):
                words: list[str | None] = [token.lower() for token in sentence.tokens]
                for start, end in [one[:2] for one in sentence.mentions]:
                    words[start:end] = [None] * (end - start)
                starts = [start for start in range(len(words)) if words[start : start + len(name)] == name]
                # After another field's number it only tells what that counts: "87 seats empty".
                starts = [
                    start for start in starts if not (start and sentence.tokens[start - 1][-1].isdigit())
                ]
                if starts and not any(word and word[0].isdigit() for word in words):
                    yield at, number, Mention(starts[0], starts[0] + len(name), fact.object, Kind.PARAPHRASE)
                    break


def with_saying(
    sentence: TaggedSentence, fact: int, mention: Mention, subject: int = RECORD
) -> TaggedSentence:
    """A sentence that also says a fact about a subject, unless the mention's words are taken."""
    if any(one.start < mention.end and mention.start < one.end for one in sentence.mentions):
        return sentence
    place = sum(one.start < mention.start for one in sentence.mentions)
    mentions = (*sentence.mentions[:place], mention, *sentence.mentions[place:])
    said = [Said(one.fact, tuple(at + (at >= place) for at in one.mentions)) for one in sentence.said]
    subjects = [at for at, one in enumerate(mentions[:place]) if one.entity == subject]
    said.append(Said(fact, (max(subjects, default=-1), place)))
    return sentence._replace(mentions=mentions, said=tuple(sorted(said, key=lambda one: one.mentions[1])))


def _remark(sentence: TaggedSentence, language: Language) -> tuple[int, int] | None:
    """The words of a sentence that says no fact, from the first that claims something to the last."""
    if sentence.said or any(one.entity != RECORD for one in sentence.mentions):
        return None
    start = max([0, *[one.end for one in sentence.mentions]])
    words = [at for at in range(start, len(sentence.tokens)) if sentence.tokens[at].isalpha()]
    claims = [at for at in words if sentence.tokens[at].lower() not in language.neutral]
    return (claims[0], claims[-1] + 1) if claims else None


def _only_names(sentence: TaggedSentence, kind: str) -> bool:
    """Whether all that was foreign to a sentence is the name of the field that it now says."""
    words = {token.lower() for start, end in sentence.foreign for token in sentence.tokens[start:end]}
    return words <= set(name_terms(kind))


def _amounts(facts: Facts) -> dict[str, tuple[int, Decimal]]:
    """The record's own numbers that are in no list, each after its fact."""
    own = [n for n in facts.structure.about.get(RECORD, ()) if len(facts.structure.siblings(n)) == 1]
    numbers = [(n, facts.value(n)) for n in own if facts.facts[n].message >= 0]
    return {
        facts.facts[n].type: (n, v.key)
        for n, v in numbers
        if v.sort is Sort.NUMBER and isinstance(v.key, Decimal)
    }


def _unsaid(facts: Facts, text: _Text) -> set[str]:
    """The types of the numbers that a text leaves out."""
    left = set(range(len(facts.facts))).difference([one.fact for sentence in text for one in sentence.said])
    return {
        facts.facts[n].type
        for n in left
        if facts.facts[n].message >= 0 and facts.value(n).sort is Sort.NUMBER
    }


def _replaced(uses: list[int], amounts: Mapping[int, Decimal], spelt: Container[int]) -> float:
    """Of the texts in a range where a number, else spelt, is not, the share that has some sentence; or 0."""
    if sum(text not in amounts or text in spelt for text in uses) > _SLIPS * len(uses):
        return 0.0
    own = [amounts[text] for text in uses if text in amounts]
    low, high = min(own), max(own)
    inside = [text in spelt for text, amount in amounts.items() if low <= amount <= high]
    outside = [text in spelt for text, amount in amounts.items() if not low <= amount <= high]
    fits = sum(inside) <= _SLIPS * len(inside) and len(uses) >= _USUAL * len(inside)
    return (
        len(uses) / len(inside) if fits and sum(outside) >= max(_LEAST_TEXTS, _USUAL * len(outside)) else 0.0
    )


def _tag_stand_ins(corpus: TaggedCorpus) -> TaggedCorpus:
    """Where a sentence takes a number's place for some of its values, its words stand for the fact."""
    language = LANGUAGES[corpus.language]
    texts = [(facts, list(text)) for facts, own in corpus.with_facts() for text in own]
    forms: defaultdict[_Form, dict[int, tuple[int, int, int]]] = defaultdict(dict)
    for number, (_, text) in enumerate(texts):
        for at, sentence in enumerate(text):
            if span := _remark(sentence, language):
                forms[tuple(map(str.lower, sentence.tokens[span[0] : span[1]]))][number] = at, *span
    unsaid = cache(lambda number: _unsaid(*texts[number]))
    common = [
        uses
        for uses in forms.values()
        if len(uses) >= _LEAST_TEXTS
        if any(len(uses) - n <= _SLIPS * len(uses) for n in Counter(chain(*map(unsaid, uses))).values())
    ]
    if not common:
        return corpus
    amounts: defaultdict[str, dict[int, Decimal]] = defaultdict(dict)
    spelt: defaultdict[str, set[int]] = defaultdict(set)
    for number, (facts, text) in enumerate(texts):
        said = {one.fact for sentence in text for one in sentence.said}
        for kind, (fact, amount) in _amounts(facts).items():
            amounts[kind][number] = amount
            spelt[kind].update([number] * (fact in said))
    for uses in common:
        shares = {kind: _replaced(list(uses), amounts[kind], spelt[kind]) for kind in amounts}
        kind = max(shares, key=shares.__getitem__, default="")
        for number, (at, start, end) in uses.items() if shares.get(kind) else ():
            facts, text = texts[number]
            if number in amounts[kind] and number not in spelt[kind] and _only_names(text[at], kind):
                fact, _ = _amounts(facts)[kind]
                text[at] = with_saying(
                    text[at]._replace(foreign=()),
                    fact,
                    Mention(start, end, facts.facts[fact].object, Kind.PARAPHRASE),
                )
    changed = (tuple(text) for _, text in texts)
    records = [TaggedRecord(record, tuple(islice(changed, len(own)))) for record, own in corpus.records]
    return corpus._replace(records=tuple(records))


def tag_bands(corpus: TaggedCorpus) -> TaggedCorpus:
    """Add the numbers of fields that texts say without their digits."""
    return _tag_stand_ins(_tag_names(corpus))


def _tag_names(corpus: TaggedCorpus) -> TaggedCorpus:
    """Where writers mostly name a field without its number, the name stands for the fact.

    Which words may go with it, and for which values, is for the realizer to find.
    """
    spelt, held = Counter[str](), Counter[str]()
    for facts, texts in corpus.with_facts() if corpus.domain.answers else ():
        spelt.update([facts.facts[one.fact].type for text in texts for s in text for one in s.said])
        held.update([fact.type for fact in facts.facts if fact.subject == RECORD] * len(texts))
    terms = {kind: list(name_terms(kind)) for kind, count in held.items() if 3 * spelt[kind] < count}
    if not terms:
        return corpus
    found = [[list(_named(facts, text, terms)) for text in texts] for facts, texts in corpus.with_facts()]
    named = Counter(
        facts.facts[number].type
        for (facts, _), texts in zip(corpus.with_facts(), found, strict=True)
        for text in texts
        for _, number, _ in text
    )
    records = []
    for (facts, texts), own in zip(corpus.with_facts(), found, strict=True):
        changed = [list(text) for text in texts]
        for text, names in zip(changed, own, strict=True):
            for at, number, mention in names:
                if named[kind := facts.facts[number].type] > 2 * spelt[kind] + 1:
                    text[at] = with_saying(text[at], number, mention)
        records.append(TaggedRecord(facts.record, tuple(map(tuple, changed))))
    return corpus._replace(records=tuple(records))

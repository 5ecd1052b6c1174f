"""The tagged corpus of format 1, whose sentences said messages, as one whose sentences say facts."""

import json
from typing import Any

from plansmith.corpus.annotations import Kind, Mention, Said, TaggedCorpus, TaggedRecord, TaggedSentence
from plansmith.corpus.facts.domain import Domain
from plansmith.corpus.facts.table import RECORD, WHOLE, Facts
from plansmith.corpus.records import Message, Record

_KINDS = (Kind.LITERAL, Kind.PARAPHRASE, Kind.PRONOUN, Kind.POSSESSIVE, Kind.DESCRIPTION)


class _Renumbering:
    """Entities were numbered in the order of the slots, each name of the triples once, after the record."""

    def __init__(self, facts: Facts) -> None:
        self._facts = facts
        self._of_message: dict[int, list[int]] = {}
        for number, fact in enumerate(facts.facts):
            self._of_message.setdefault(fact.message, []).append(number)
        self._entities = [RECORD]
        for number, message in enumerate(facts.record.messages):
            own = [facts.facts[at] for at in self._of_message[number]]
            if message.linked:
                ends = dict.fromkeys((own[0].subject, own[0].object))
                self._entities += [entity for entity in ends if entity not in self._entities]
            elif own[0].object != RECORD:
                by_slot = {fact.slot: fact.object for fact in own}
                self._entities += [by_slot.get(slot, own[0].subject) for slot in range(len(message.slots))]

    def sentence(self, old: list[Any]) -> TaggedSentence:
        """How its numbers were spelt is left out: only learning the wordings reads that."""
        text, tokens, starts, old_mentions, old_said, foreign, paragraph = old
        mentions = [
            Mention(start, end, self._entities[entity], _KINDS[kind])
            for start, end, entity, kind, _ in old_mentions
        ]
        said = []
        for message, places in old_said:
            of_entity = {mentions[at].entity: at for at in places if at >= 0}
            for number in self._of_message[message]:
                fact = self._facts.facts[number]
                ends = (of_entity.get(fact.subject, -1), of_entity.get(fact.object, -1))
                said.append(Said(number, tuple(places) if fact.slot == WHOLE else ends))
        spans = tuple((start, end) for start, end in foreign)
        return TaggedSentence(
            text, tuple(tokens), tuple(starts), tuple(mentions), tuple(said), spans, paragraph
        )


def convert_tagged(data: bytes, domain: Domain) -> TaggedCorpus | None:
    """`data` is the JSON of `tagged.json.gz`; None if it is today's. `domain` is the converted realizer's."""
    old_records, topic, language, *_ = json.loads(data)
    if not isinstance(topic, str | None):
        return None
    records = []
    for (name, messages, texts, place), tagged in old_records:
        own = [Message(kind, tuple(map(tuple, slots)), linked) for kind, slots, linked in messages]
        record = Record(name, tuple(own), tuple(texts), place)
        convert = _Renumbering(domain.facts(record)).sentence
        records.append(TaggedRecord(record, tuple(tuple(map(convert, text)) for text in tagged)))
    return TaggedCorpus(tuple(records), domain, language)

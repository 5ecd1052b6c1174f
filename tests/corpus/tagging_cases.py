"""Short ways to build records and to read what the tagger made of them."""

import sys

from plansmith.corpus.annotations import Kind
from plansmith.corpus.records import Message, Record
from plansmith.corpus.shards import shared_among
from plansmith.corpus.shards.forking import ForkedWorkers
from plansmith.corpus.tagger.pipeline import tag_corpus


def fields(text, /, **data):
    messages = [
        Message(name, tuple(item.items()) if isinstance(item, dict) else (("value", item),))
        for name, value in data.items()
        for item in (value if isinstance(value, list) else [value])
    ]
    return Record("r", tuple(messages), (text,), "corpus.jsonl:7")


def triples(text, *facts):
    messages = [Message(p, (("subject", s), ("object", o)), True) for s, p, o in facts]
    return Record("r", tuple(messages), (text,), "corpus.jsonl:7")


def _words(sentence, start, end):
    return sentence.text[sentence.starts[start] : sentence.starts[end - 1] + len(sentence.tokens[end - 1])]


class _Trio(ForkedWorkers):
    def team_size(self, seconds):
        return 3


class Tagged:
    """The first record's text, tagged along with the other records. A team must tag them as one does."""

    def __init__(self, *records, topic=None, language="en"):
        self.corpus = tag_corpus(records, topic, language)
        if len(records) > 1 and sys.platform == "linux":
            with shared_among(_Trio(3)):
                assert tag_corpus(records, topic, language) == self.corpus
        self.record, (self.sentences, *_) = self.corpus.records[0]
        self.facts = self.corpus.domain.facts(self.record)

    def mentions(self, kind=Kind.LITERAL):
        """(words, value) from left to right."""
        return [
            (_words(s, m.start, m.end), (value := self.facts.values[m.entity]) and value.raw)
            for s in self.sentences
            for m in s.mentions
            if m.kind == kind
        ]

    def said(self):
        """For each sentence, (type, the words for its last argument) in the order of saying."""
        return [
            [
                (self.facts.facts[said.fact].type, _words(s, *s.mentions[said.mentions[-1]][:2]))
                for said in s.said
            ]
            for s in self.sentences
        ]

    def foreign(self):
        return [_words(s, start, end) for s in self.sentences for start, end in s.foreign]


def made_up(random):
    return "".join(random.choice("bdfgklmnprstvz") + random.choice("aeiou") for _ in range(4)).title()


def readings(tagged):
    """For each record, (words, field, kind, expression) of each mention that holds a digit."""
    return [
        [
            (words, types.get(m.entity), m.kind, m.expression)
            for s in sentences
            for m in s.mentions
            if any(map(str.isdigit, words := _words(s, m.start, m.end)))
        ]
        for facts, (sentences,) in tagged.corpus.with_facts()
        for types in [{fact.object: fact.type for fact in facts.facts}]
    ]

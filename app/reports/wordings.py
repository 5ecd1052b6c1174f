"""The wordings that a run can use, field by field, each with what an editor needs to judge it."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from plansmith.corpus.annotations import TaggedCorpus, TaggedRecord
from plansmith.corpus.expressions.syntax import conjunction, conjuncts
from plansmith.corpus.yaml_files import scalar
from plansmith.editing.listing import entry_of
from plansmith.model import Model
from plansmith.realizer.compiling import is_rejected
from plansmith.realizer.grammar.rules import words_of
from plansmith.realizer.grammar.tagset import PATTERN_TAGS
from plansmith.realizer.phrasebook.notation import read_text, spell_text
from plansmith.realizer.phrasebook.patterns import names_in
from plansmith.realizer.phrasebook.wording import Phrase, Wording

_GUARD = re.compile(r"is_\w+\([^()]*\)|(`[^`]+`|\S+) >= 0")


class ShownWording(NamedTuple):
    """All the lines of the phrasebook that have one id."""

    wording: Wording
    """The best supported of them."""
    fields: tuple[str, ...]
    conditions: Mapping[str, tuple[int, int]]
    """Each with its support, the best first, without tests of a value's sort and what its fields expect."""
    rejected: bool
    sentence: str
    """The sentence of the source record that has these words, if one has them all."""

    @property
    def pieces(self) -> list[tuple[str, bool]]:
        """Its text in pieces, each with whether it is a slot."""
        return [(spell_text([piece]), not isinstance(piece, str)) for piece in read_text(self.wording.text)]

    @property
    def by_name(self) -> bool:
        """Whether it says any field by that field's name."""
        return self.wording.label in PATTERN_TAGS

    @property
    def rejection(self) -> str:
        """Its id, as an item of `reject`."""
        return scalar(self.wording.id)


class FieldWordings(NamedTuple):
    """How one field can be said."""

    name: str
    expects: str
    """What all of its learned wordings ask for."""
    wordings: Sequence[ShownWording]
    """The user's first, then the best supported."""
    words: Mapping[str, str]
    """A value -> the words that stand for it."""
    lacks_wording: bool
    """Whether the plan says it, and has nothing to say it with but its name."""


class Catalogue(NamedTuple):
    """The phrasebook and the plan's patterns together."""

    fields: Sequence[FieldWordings]
    by_id: Mapping[str, ShownWording]


def catalogue(model: Model, corpus: TaggedCorpus) -> Catalogue:
    """A wording of several fields stands under each. Every type that the plan says has an entry."""
    plan, book = model.plan, model.run.phrasebook()
    wordings = [*model.realizer.edits.patterns, *(w for w in book.wordings if w.phrase != Phrase.IMPLIED)]
    wordings.sort(key=lambda one: (not one.pinned, -one.support[0], one.cost))
    types, sources = frozenset(plan.types), _SourceFinder(corpus)
    same: dict[str, list[Wording]] = {}
    for wording in wordings:
        same.setdefault(wording.id, []).append(wording)
    fields = {key: _fields(own[0], types) for key, own in same.items()}
    expected = _expected((wording, fields[wording.id]) for wording in wordings if not wording.pinned)

    by_id: dict[str, ShownWording] = {}
    listed: dict[str, list[ShownWording]] = {name: [] for name in plan.cases[0].types}
    for key, own in same.items():
        best, names = own[0], fields[key]
        known = set() if best.pinned else {test for name in names for test in expected[name]}
        when: dict[str, tuple[int, int]] = {}
        for one in own:
            tests = conjuncts(one.when if one.pinned else entry_of(one).when)
            when.setdefault(conjunction([test for test in tests if test not in known]), one.support)
        rejected = best.label not in PATTERN_TAGS and is_rejected(best, plan.rules.reject)
        by_id[key] = ShownWording(best, names, when, rejected, sources.sentence(best, names))
        for name in names:
            listed.setdefault(name, []).append(by_id[key])
    needy = set(plan.cases[0].types).difference(model.realizer.tagset.implied)
    entries = [
        FieldWordings(
            name,
            conjunction(expected.get(name, [])),
            own,
            book.words.get(name, {}),
            name in needy and all(one.rejected for one in own),
        )
        for name, own in sorted(listed.items(), key=lambda pair: (pair[0].casefold(), pair[0]))
        if own or name in needy
    ]
    return Catalogue(entries, by_id)


def _fields(wording: Wording, types: frozenset[str]) -> tuple[str, ...]:
    """Those of its label, and any others that its slots name."""
    named = () if wording.label in PATTERN_TAGS else filter(types.__contains__, names_in(wording.text))
    return tuple(dict.fromkeys([*entry_of(wording).fields, *named]))


def _expected(wordings: Iterable[tuple[Wording, Sequence[str]]]) -> dict[str, list[str]]:
    """For each field, the guards that all of its wordings have. They would hide the tests that matter."""
    shared: dict[str, list[str]] = {}
    for wording, names in wordings:
        tests = list(filter(_GUARD.fullmatch, conjuncts(wording.when)))
        for name in names:
            shared[name] = [test for test in shared.get(name, tests) if test in tests]
    return shared


def _words(text: str) -> list[str]:
    """Without what follows an apostrophe: a wording has "{subject}'s" where the writer had a pronoun."""
    return re.findall(r"(?<!['’])\b\w+", text.casefold())


class _SourceFinder:
    """A wording names only a record, and records may share an id."""

    def __init__(self, corpus: TaggedCorpus) -> None:
        self._domain = corpus.domain
        self._records: dict[str, list[TaggedRecord]] = {}
        for tagged in corpus.records:
            self._records.setdefault(str(tagged.record.id), []).append(tagged)

    def sentence(self, wording: Wording, fields: Sequence[str]) -> str:
        """The shortest with the wording's words in their order, and with most of its facts and its frame."""
        wanted, frame, found = _words(words_of(wording)), set(_words(wording.frame)), []
        for record, texts in self._records.get(wording.source, ()):
            facts = self._domain.facts(record).facts
            for sentence in (sentence for text in texts for sentence in text):
                words = _words(sentence.text)
                rest = iter(words)
                said = {facts[said.fact].type for said in sentence.said}.intersection(fields)
                if (said or wording.phrase == Phrase.REMARK) and all(word in rest for word in wanted):
                    found.append(
                        (-len(said), len(frame.difference(words)), len(sentence.text), sentence.text)
                    )
        return min(found)[-1] if found else ""

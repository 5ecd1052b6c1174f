"""What the texts of a corpus show about wordings that were learned elsewhere."""

import math
import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from plansmith.corpus.annotations import TaggedCorpus
from plansmith.corpus.expressions.evaluation import parse_expression
from plansmith.corpus.expressions.scope import Context, Scope
from plansmith.corpus.expressions.syntax import VALUE
from plansmith.corpus.facts.kinds import Kinds
from plansmith.corpus.facts.table import Facts
from plansmith.corpus.languages import LANGUAGES
from plansmith.realizer.grammar.arrays import Flags, Longs
from plansmith.realizer.grammar.extraction import units_of
from plansmith.realizer.grammar.lexicon import Lexicon
from plansmith.realizer.grammar.rules import RuleReader, words_of
from plansmith.realizer.grammar.tagset import Tagset
from plansmith.realizer.phrasebook.notation import read_label
from plansmith.realizer.phrasebook.wording import Phrase, Wording
from plansmith.realizer.surface.spelling import word_key

_UNLIKELY = 0.03
"""Texts refute a wording if, at its old rate, so few of them would have it only with this chance."""


class _Saying(NamedTuple):
    """A fact that a text says, and the words of that sentence."""

    text: int
    facts: Facts
    fact: int
    words: frozenset[str]


def _words(text: str) -> frozenset[str]:
    return frozenset(re.findall(r"\w+", text.casefold()))


def too_few(uses: int, chances: int, rate: float) -> bool:
    """Whether a count is strikingly below what a rate, which is less than 1, would give."""
    if uses >= rate * chances:
        return False
    parts = ((uses, rate), (chances - uses, 1 - rate))
    return sum(n * math.log(n / chances / p) for n, p in parts if n) > -math.log(_UNLIKELY)


class Evidence:
    """Each result has a flag for each text. Conditions are read with the kinds of the generator to be."""

    def __init__(self, corpus: TaggedCorpus, kinds: Kinds) -> None:
        self._context = Context(kind=kinds.kind)
        # Cut as the texts are: a sentence with "its" has the wording "{subject}'s", though it has no "s".
        self._neutral = _words(" ".join(LANGUAGES[corpus.language].neutral))
        self._tagset = Tagset()
        self._reader = RuleReader(Lexicon("", ""), self._tagset, lambda _: ())
        self._sayings: dict[str, list[_Saying]] = {}
        texts = [(facts, text) for facts, own in corpus.with_facts() for text in own]
        for at, (facts, text) in enumerate(texts):
            for sentence in text:
                words = _words(sentence.text)
                for number, _ in sentence.said:
                    own = self._sayings.setdefault(facts.facts[number].type, [])
                    own.append(_Saying(at, facts, number, words))
        self._size = len(texts)
        self._remarks = [{one.text for one in text if not one.said} for _, text in texts]
        self._passing, self._texts = cache(self._find_passing), cache(self._find_texts)

    def nowhere(self) -> Flags:
        return np.zeros(self._size, np.bool_)

    def where(self, wording: Wording) -> Flags:
        """The texts that say a wording's facts, where its condition holds."""
        return np.asarray(np.logical_and.reduce([self._flags(*part) for part in self._parts(wording)]))

    def using(self, wording: Wording) -> Flags:
        """Those that have all of its telling words in the sentence of its first fact; a remark, whole."""
        if wording.phrase == Phrase.REMARK:
            return np.array([words_of(wording) in own for own in self._remarks], np.bool_)
        (kind, passing), words = next(self._parts(wording)), _words(words_of(wording)) - self._neutral
        having = np.array([words <= one.words for one in self._sayings.get(kind, ())], np.bool_)
        return self._flags(kind, passing & having)

    def types(self, wording: Wording) -> list[str]:
        """The types that a wording says, those of its computed slots too."""
        if wording.phrase == Phrase.REMARK:
            return [read_label(wording.label)[0].type]
        tags = [self._tagset.tags[unit.tag] for unit in units_of(self._reader.read(wording).node.children)]
        return [kind for tag in tags for kind in (tag.type, *tag.covers)]

    def value_uses(self, kind: str, value: str, words: str) -> Sequence[bool]:
        """For each time that a value is said, whether its sentence has these words."""
        own = [one for one in self._sayings.get(kind, ()) if word_key(one.facts.value(one.fact)) == value]
        return [_words(words) <= one.words for one in own]

    def _parts(self, wording: Wording) -> Iterator[tuple[str, Flags]]:
        """Each type of a wording, and which of its sayings pass the wording's tests."""
        if wording.phrase == Phrase.REMARK:
            yield from [(kind, self._passing(kind, wording.when or "true")) for kind in self.types(wording)]
            return
        phrase = self._reader.read(wording)
        for unit, mask in zip(units_of(phrase.node.children), phrase.masks, strict=True):
            kind = self._tagset.tags[unit.tag].type
            tests = [test for bit, test in enumerate(self._tagset.tests[unit.tag]) if mask >> bit & 1]
            yield kind, np.logical_and.reduce([self._passing(kind, test) for test in ("true", *tests)])

    def _find_passing(self, kind: str, text: str) -> Flags:
        test, known, results = parse_expression(text), dict[object, bool](), []
        by_value = test.local and set(test.names) <= {VALUE}
        for _, facts, number, _ in self._sayings.get(kind, ()):
            key = facts.value(number) if by_value else (id(facts), number)
            if key not in known:
                known[key] = test.holds(Scope(facts, number, self._context))
            results.append(known[key])
        return np.array(results, np.bool_)

    def _find_texts(self, kind: str) -> Longs:
        return np.array([one.text for one in self._sayings.get(kind, ())], np.int64)

    def _flags(self, kind: str, sayings: Flags) -> Flags:
        flags = self.nowhere()
        flags[self._texts(kind)[sayings]] = True
        return flags

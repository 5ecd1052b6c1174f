"""Which words a rule may hold: those that claim nothing, and those that say one of its messages.

Writers add what they know ("the Hong Kong dish") and what they think ("excellent"). Such a word is
true of the source only. It shows in the counts: it is rare, or it goes with the subject whatever is
said of it, or it goes with some values of the record and not with others.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from plansmith.corpus.languages import Language
from plansmith.corpus.records import Record
from plansmith.corpus.tokens import fold
from plansmith.corpus.values import plain, read_number
from plansmith.corpus.words import name_words
from plansmith.realizer.grammar.extraction import Node, Unit, mentioned, units_of
from plansmith.realizer.grammar.lexicon import Lexicon
from plansmith.realizer.grammar.symbols import CONJUNCTION
from plansmith.realizer.grammar.tagset import Tagset, is_linked
from plansmith.realizer.induction.delexicalisation import OPENING, Example, Leaves

_SOME, _MOST = 0.04, 0.5
"""The share of a tag's sentences that must hold a word; and a hedge, or a noun after "is a"."""
_NEARLY_ALL = 0.7
"""A word of a type's name that is in this share of its sentences must be in each of its rules."""
_LIFT = 2
"""How many times likelier a word must be with a tag than in other sentences about the same subjects."""
_WORDLESS = 0.15
"""The share of a tag's sentences that must say it with no word of its own, if a rule is to."""
_MOST_VALUES = 12
"""A field with more values than this is not searched for one that a word depends on."""


def _outside_paraphrases(phrase: Node) -> Iterator[int]:
    """A phrase's words and symbols, but for the words that the tagger found to mean a value."""
    held: list[int] = []
    for leaf in phrase.children:
        if isinstance(leaf, Unit):
            yield from held[:1] if all(symbol >= 0 for symbol in held[1:]) else held
            held = []
        elif isinstance(leaf, int) and (held or leaf == OPENING):
            held.append(leaf)
        elif isinstance(leaf, int):
            yield leaf


class _Values:
    """The fields of the records as a table, to find the words that depend on a value."""

    def __init__(self, records: Sequence[Record]) -> None:
        columns: dict[tuple[str, str], dict[int, str]] = defaultdict(dict)
        for at, record in enumerate(records):
            for message in record.messages:
                for slot, value in () if message.linked else message.slots:
                    columns[message.type, slot][at] = plain(value, False).lower()
        self.words = frozenset(value for column in columns.values() for value in column.values())
        """Said outside its tag, a value is a claim of its own."""
        codes, ranks = [], []
        for column in columns.values():
            values = sorted(set(column.values()))
            numeric = len(values) > 2 and all((n := read_number(value)) and not n.unit for value in values)
            order = {value: at for at, value in enumerate(sorted(values, key=float) if numeric else values)}
            row = np.full(len(records), -1, np.int32)
            row[list(column)] = [order[value] for value in column.values()]
            if numeric:
                ranks.append(row)
            if 1 < len(values) <= _MOST_VALUES:
                codes.append(row)
        self._codes = np.array(codes, np.int32).reshape(-1, len(records))
        self._ranks = np.array(ranks, np.int32).reshape(-1, len(records))

    def depends(self, with_word: Sequence[int], with_tag: Sequence[int]) -> bool:
        """Whether the records in which a word says a tag are unlike the others with that tag."""
        surprise = math.log(100 * (1 + len(self._codes) + len(self._ranks)))
        ours, theirs = self._codes[:, with_word], self._codes[:, with_tag]
        for code in range(int(ours.max(initial=-1)) + 1):
            count = (ours == code).sum(axis=1)
            usual = (theirs == code).sum(axis=1) / np.maximum((theirs >= 0).sum(axis=1), 1)
            only = (count >= 0.9 * len(with_word)) & (usual < 0.9)
            if (count[only] * -np.log(usual[only]) > surprise).any():
                return True
        for row in self._ranks:
            ours, theirs = row[with_word], np.sort(row[with_tag])
            ours, theirs = ours[ours >= 0], theirs[theirs >= 0]
            if len(ours):
                middle = np.searchsorted(theirs, ours, "left") + np.searchsorted(theirs, ours, "right")
                shift = middle.mean() / (2 * len(theirs)) - 0.5
                others = 1 - len(ours) / len(theirs)
                if abs(shift) > 0.2 * others > 0 and 6 * len(ours) * shift * shift > surprise * others:
                    return True
        return False


class Licence:
    """Decides, from the examples of a corpus, which phrases are safe to reuse."""

    def __init__(
        self,
        examples: Sequence[Example],
        records: Sequence[Record],
        tagset: Tagset,
        lexicon: Lexicon,
        language: Language,
    ) -> None:
        self._lexicon, self._types, self._tokens = lexicon, tagset.types, lexicon.tokens()
        self._linked = [is_linked(name) for name in tagset.classes]
        self._names = [[fold(word) for word in name_words(name)] for name in tagset.classes]
        self._copulas, self._indefinite = (
            lexicon.among(language.copulas),
            lexicon.among(language.articles - language.definite),
        )
        marks = [word for word in lexicon.lower if word in ",-:;()\"'/"]
        self._free = lexicon.among([*language.neutral, *marks]) | {CONJUNCTION}
        self._values = _Values(records)
        self._barred = lexicon.among(
            language.pointing | language.opinions | language.gendered | self._values.words
        )
        self._related = language.related
        self._feminine = language.feminine
        self._numbers = dict(zip(lexicon.lower, self._tokens, strict=True))
        self._hedges = lexicon.among(language.hedges | language.negations)
        self._decided: dict[tuple[int, int, bool], bool] = {}

        # Sentences are counted by subject, so that what is true of one subject shows as such.
        self._sentences, self._with_word = Counter[str](), Counter[tuple[str, int]]()
        self._bare = Counter[int]()
        self._with_type = Counter[tuple[str, int]]()
        self._subjects: dict[int, Counter[str]] = defaultdict(Counter)
        self._with_both: dict[tuple[int, int], Counter[str]] = defaultdict(Counter)
        self._records: dict[tuple[int, int], list[int]] = defaultdict(list)
        for leaves, record, subjects, _ in examples:
            words = {
                self._tokens[leaf]
                for leaf in leaves
                if isinstance(leaf, int) and leaf >= 0 and leaf not in self._free
            }
            self._bare.update(self._without_words(leaves))
            said = {(subject, unit.tag) for subject, unit in zip(subjects, units_of(leaves), strict=True)}
            for subject in set(subjects):
                self._sentences[subject] += 1
                self._with_word.update([(subject, word) for word in words])
            for subject, tag in said:
                kind = self._types[tag]
                self._with_type[subject, kind] += 1
                self._subjects[tag][subject] += 1
                self._records[tag, -1].append(record)
                for word in words:
                    self._with_both[kind, word][subject] += 1
                    self._records[tag, word].append(record)
        # "Runway" in `runwayName`: without it, "is named" would be said of the subject.
        self._essential: dict[int, list[str]] = defaultdict(list)
        totals = Counter[int]()
        for (_, kind), count in self._with_type.items():
            totals[kind] += count
        for (kind, word), held in self._with_both.items():
            if (
                held.total() >= max(5, _NEARLY_ALL * totals[kind])
                and fold(lexicon.lower[word]) in self._names[kind]
            ):
                self._essential[kind].append(lexicon.lower[word])
        if not language.neutral:
            self._free |= self._widespread(len(examples))

    def _without_words(self, leaves: Leaves) -> Iterator[int]:
        """The tags that a sentence says by position alone, as "Paris, France" does, or by a paraphrase."""
        content = [isinstance(leaf, int) and leaf >= 0 and leaf not in self._free for leaf in leaves]
        start = 0
        for at, leaf in enumerate(leaves):
            if isinstance(leaf, Unit):
                end = at + 1
                while end < len(leaves) and isinstance(word := leaves[end], int) and word > CONJUNCTION:
                    end += 1
                # Words that lead up to another mention are that one's.
                end = at if end < len(leaves) and mentioned(leaves[end]) >= 0 else end
                if not any(content[start:end]) or mentioned(leaves[at - 1]) < 0:
                    yield leaf.tag
                start = at

    def _widespread(self, sentences: int) -> frozenset[int]:
        """In an unknown language, the short words that are frequent with many types claim nothing."""
        counts, types = Counter[int](), Counter(word for _, word in self._with_both)
        for (_, word), count in self._with_word.items():
            counts[word] += count
        common = {
            word
            for word, count in counts.items()
            if count > 0.1 * sentences and 2 * types[word] > len(self._names)
        }
        return self._lexicon.among(
            self._lexicon.lower[word] for word in common if len(self._lexicon.lower[word]) < 4
        )

    def allows(self, phrase: Node) -> bool:
        """Whether every word of a phrase will be true wherever its tags are, and no relation is lost."""
        tags = [unit.tag for unit in units_of(phrase.children)]
        # "X is Y" says that they are the same, so it needs more writers behind it than "X is in Y".
        equates = any(a in self._copulas and mentioned(b) >= 0 for a, b in pairwise(phrase.children))
        least = _MOST if equates and self._linked[self._types[tags[0]]] else _WORDLESS
        unsaid = {tag for tag in tags if self._bare[tag] < least * len(self._records[tag, -1])}
        last = max(at for at, leaf in enumerate(phrase.children) if isinstance(leaf, Unit))
        afterwards = () if self._linked[self._types[tags[0]]] else phrase.children[last:]
        classifying, previous = False, -1
        for leaf in _outside_paraphrases(phrase):
            if leaf in self._free:
                classifying = leaf in self._indefinite and previous in self._copulas
                # In "the sea view is stunning", what follows the verb is no part of the message.
                classifying |= leaf in self._copulas and leaf in afterwards
            elif leaf >= 0:
                said = [tag for tag in tags if self._says(self._tokens[leaf], tag, classifying)]
                if not said:
                    return False
                unsaid.difference_update(said)
            previous = leaf
        words = [self._lexicon.lower[leaf] for leaf in phrase.children if isinstance(leaf, int) and leaf >= 0]
        return not unsaid and all(
            any(self._related(needed, word) for word in words)
            for tag in tags
            for needed in self._essential[self._types[tag]]
        )

    def _says(self, word: int, tag: int, classifying: bool) -> bool:
        decided = self._decided.get((word, tag, classifying))
        if decided is None:
            decided = self._decided[word, tag, classifying] = self._decide(word, tag, classifying)
        return decided

    def _twins(self, word: str) -> Iterator[str]:
        """What a word would be for the other gender. If writers use both, the record must say which."""
        for endings in self._feminine:
            for one, other in (endings, endings[::-1]):
                if word.endswith(one) and len(word) > len(one) + 2:
                    yield word.removesuffix(one) + other

    def _decide(self, word: int, tag: int, classifying: bool) -> bool:
        kind, subjects = self._types[tag], self._subjects[tag]
        text = fold(self._lexicon.lower[word])
        if any(self._related(text, name) for name in self._names[kind]):
            return True
        # With one or two subjects to go by, only the writers' agreement shows that a word is the type's.
        classifying |= len(subjects) < 3 and "" not in subjects
        records, all_records = self._records.get((tag, word), []), self._records[tag, -1]
        if word in self._barred or len(records) < max(
            2, (_MOST if classifying or word in self._hedges else _SOME) * len(all_records)
        ):
            return False
        if any(
            (kind, self._numbers.get(twin)) in self._with_both
            for twin in self._twins(self._lexicon.lower[word])
        ):
            return False
        with_both = self._with_both[kind, word]
        if len(subjects) > 3 and len(with_both) < 2:
            return False
        expected = 0.0
        for subject, count in subjects.items():
            others = self._sentences[subject] - self._with_type[subject, kind]
            expected += count * (self._with_word[subject, word] - with_both[subject]) / (max(others, 0) + 1)
        if len(records) < _LIFT * expected:
            return False
        return "" not in subjects or not self._values.depends(sorted(set(records)), sorted(set(all_records)))

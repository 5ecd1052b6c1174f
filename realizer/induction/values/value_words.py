"""How writers put each value of a field: as it stands, by a word of its own, or in a phrase of its own."""

from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Iterable
from functools import cached_property
from typing import NamedTuple

import numpy as np

from plansmith.corpus.annotations import Kind, TaggedCorpus
from plansmith.corpus.conditions.search import FIRM, best_split, excludes
from plansmith.corpus.conditions.tables import Place, Tables
from plansmith.corpus.facts.typed import Key, Sort, Typed
from plansmith.realizer.induction.values.clustering import cluster
from plansmith.realizer.style.mention_counts import mention_text
from plansmith.realizer.surface.spelling import word_key

_OWN_CLASS = 12
"""How often a value must be said before its wording can be told from that of others."""
_CODES = 5
"""From how many values on, paraphrases that stand in the same place are a table of words."""
_SAME_PLACE = 0.7
_EXPLAINED = 0.8, 0.95
"""The share of mentions that a test must get right; and a range, which fits more by chance."""
_COMMON, _CLEAR = 3, 1 / 3


class ValueWords(NamedTuple):
    """The values that may have wording of their own, each after its type."""

    frequent: frozenset[tuple[str, Key]]
    phrased: frozenset[tuple[str, Key]]
    """Those that writers hardly ever spell out."""
    words: dict[str, dict[str, str]]
    """Codes that a word stands for in a slot, as "northwest" does for NW."""


class _Uses:
    """The mentions of one value."""

    def __init__(self, value: Typed) -> None:
        self.value, self.literal = value, 0
        self.paraphrases: list[tuple[str, Place]] = []
        self.unusual = Counter[str]()
        """The paraphrases that the tagger took for slips."""
        self.contexts = Counter[Hashable]()

    @cached_property
    def counts(self) -> Counter[str]:
        return Counter([words for words, _ in self.paraphrases]) + self.unusual

    def usual(self, others: Iterable["_Uses"] = ()) -> str:
        """Its commonest words, of those that no other value has more often. Writers do confuse neighbours."""
        others = list(others)
        common = {words: count for words, count in self.counts.most_common() if count >= _COMMON}
        if not common:
            return self.counts.most_common(1)[0][0]

        def ownership(words: str) -> float:
            return min(
                self.times(word) / sum(other.times(word) for other in others) for word in words.split()
            )

        if others and max(common.values()) < _CLEAR * self.counts.total():
            return max(common, key=ownership)
        free = [words for words in common if all(other.counts[words] <= common[words] for other in others)]
        return max(free or common, key=common.__getitem__)

    def distinct(self, others: Collection["_Uses"]) -> str:
        """Its usual words or, if another value has those too, a longer form that is its own."""
        usual = self.usual(others)
        if all(other is self or not other.counts or other.usual(others) != usual for other in others):
            return usual
        longer = (
            words
            for words, count in self.counts.most_common()
            if count >= _COMMON and set(usual.split()) < set(words.split())
            if all(other.counts[words] <= count for other in others)
        )
        return next(longer, usual)

    def times(self, word: str) -> int:
        return sum(count for words, count in self.counts.items() if word in words.split())

    def depends_on_more(self) -> bool:
        """Whether the usual words are true only of some records with the value: "sunny", but not at night."""
        usual, table = self.usual(), self.paraphrases[0][1].table
        rows = np.array([place.row for _, place in self.paraphrases], np.int64)
        shares = np.array([words == usual for words, _ in self.paraphrases], float)
        split = best_split(table, rows, shares, excludes, FIRM)
        least = _EXPLAINED[bool(split and split.is_range)]
        return split is not None and (shares == split.holds(rows)).mean() >= least


def learn_value_words(corpus: TaggedCorpus, tables: Tables) -> ValueWords:
    """Count the mentions of each category and answer."""
    uses: dict[str, dict[Key, _Uses]] = defaultdict(dict)
    inner = {token for _, texts in corpus.records for text in texts for s in text for token in s.tokens[1:]}
    for at, (facts, texts) in enumerate(corpus.with_facts()):
        for sentence in (sentence for text in texts for sentence in text):
            for number, (_, place) in sentence.said:
                fact, value = facts.facts[number], facts.value(number)
                if (
                    place < 0
                    or facts.structure.is_triple(fact)
                    or value.sort not in (Sort.TEXT, Sort.BOOLEAN)
                ):
                    continue
                own = uses[fact.type].get(value.key) or uses[fact.type].setdefault(value.key, _Uses(value))
                mention = sentence.mentions[place]
                if mention.kind != Kind.PARAPHRASE:
                    own.literal += 1
                elif any(start < mention.end and mention.start < end for start, end in sentence.foreign):
                    own.unusual[mention_text(sentence, mention).lower()] += 1
                else:
                    words = mention_text(sentence, mention)
                    if not mention.start and sentence.tokens[0] not in inner:
                        words = words[0].lower() + words[1:]
                    own.paraphrases.append((words, tables.place(at, facts, number)))
                    own.contexts[sentence.tokens[mention.end : mention.end + 1]] += 1
    frequent, phrased, tabled = set(), set(), {}
    for kind, values in uses.items():
        own_words = {
            key: one
            for key, one in values.items()
            if len(one.paraphrases) > 4 * one.literal or one.value.sort is Sort.BOOLEAN
        }
        codes = {key: one.contexts for key, one in own_words.items() if one.value.sort is Sort.TEXT}
        alike = max(cluster(codes, _SAME_PLACE), key=len, default=[])
        alike = [key for key in alike if len(alike) >= _CODES and not values[key].depends_on_more()]
        # A word that many values share, as "lost" for each form that ends in L, is no name for any.
        if len(alike) >= _CODES and 2 * len({values[key].usual(values.values()) for key in alike}) > len(
            alike
        ):
            tabled[kind] = {
                word_key(values[key].value): values[key].distinct(values.values())
                for key in sorted(alike, key=str)
            }
            own_words = {key: one for key, one in own_words.items() if key not in alike}
        phrased |= {
            (kind, key)
            for key, one in own_words.items()
            if len(one.paraphrases) > 1 or one.value.answer is not None
        }
        frequent |= {(kind, key) for key, one in values.items() if one.literal >= _OWN_CLASS}
    return ValueWords(frozenset(frequent), frozenset(phrased), tabled)

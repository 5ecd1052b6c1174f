"""Which tokens of a sentence say each fact, each item with its members, and each list."""

from collections import Counter
from collections.abc import Collection, Container, Hashable, Sequence
from operator import attrgetter
from typing import NamedTuple

from plansmith.corpus.annotations import Kind, TaggedCorpus, TaggedSentence
from plansmith.corpus.facts.kinds import Kinds
from plansmith.corpus.facts.pools import pool_of
from plansmith.corpus.facts.table import RECORD, Facts
from plansmith.corpus.facts.typed import Sort
from plansmith.corpus.languages import Language
from plansmith.corpus.records import make
from plansmith.corpus.tagger.items import named_items
from plansmith.realizer.induction.values.value_classes import Signature, Variety
from plansmith.realizer.induction.values.value_words import ValueWords


class Saying(NamedTuple):
    """The tokens that a fact, or a list of facts, fills."""

    start: int
    end: int
    first_end: int
    """Where the list's first item ends."""
    fact: int
    variety: Variety
    mentions: tuple[int, ...]
    """Of the first item: those of the subject (or -1) and the object, then of the members said with it."""


def find_subject_lists(corpus: TaggedCorpus, verbs: Container[str]) -> frozenset[str]:
    """The lists whose items are the subjects of clauses of their own, as players are and drugs are not."""
    named, subjects = Counter[str](), Counter[str]()
    for fact, sentence, mention in named_items(corpus):
        named[fact.type] += 1
        following = sentence.tokens[mention.end : mention.end + 1]
        subjects[fact.type] += mention.start == 0 or any(word in verbs for word in following)
    pooled = {
        name
        for structure in {facts.structure for facts, _ in corpus.with_facts() if corpus.domain.pools}
        for link in structure.links.values()
        for name in (structure.facts[link].type, structure.facts[link].field)
        if name and pool_of(structure, link)
    }
    return frozenset(kind for kind, count in named.items() if 2 * subjects[kind] >= count) | pooled


class RunFinder:
    """Finds the runs of one corpus."""

    def __init__(
        self,
        language: Language,
        conjunction: str,
        values: ValueWords,
        kinds: Kinds,
        subject_lists: Container[str],
    ) -> None:
        self._language, self._joints = language, (",", ";", conjunction or ",")
        self._values, self._kinds, self._subject_lists = values, kinds, subject_lists
        self._varieties: dict[Hashable, Variety] = {}

    def _variety(self, facts: Facts, number: int, how: Kind) -> Variety:
        structure, value = facts.structure, facts.value(number)
        fact = structure.facts[number]
        triple, own = bool(structure.roles) and structure.is_triple(fact), (fact.type, value.key)
        phrased = not triple and own in self._values.phrased
        key = value.key if phrased or (not triple and own in self._values.frequent) else None
        if not triple and value.sort is Sort.NUMBER:
            phrased = how == Kind.PARAPHRASE
        kind = self._kinds.kind(facts, fact.subject) if triple else ""
        # Equal amounts may be spelt differently, and a test spells its own.
        parts = (
            (fact.type, triple, fact.subject != RECORD),
            value.sort,
            key,
            phrased,
            kind,
            key is None or value.text,
        )
        if parts not in self._varieties:
            self._varieties[parts] = Variety(Signature(*parts[0]), *parts[1:-1])
        return self._varieties[parts]

    def runs(self, sentence: TaggedSentence, facts: Facts) -> list[Saying]:
        """Where each fact is completed. Facts that are only listed share one run."""
        runs: list[Saying] = []
        for run in sorted(self._singles(sentence, facts), key=attrgetter("end")):
            last = runs[-1] if runs else run
            if (
                last is not run
                and not (run.variety.phrased or last.variety.phrased)
                and last.variety.signature == run.variety.signature
                and facts.facts[last.fact].subject == facts.facts[run.fact].subject
                and (max(last.mentions) > last.mentions[0] or not run.variety.signature.triple)
                and (suffix := self._suffix(sentence, last, run)) >= 0
            ):
                first_end = last.first_end + suffix * (not last.variety.many)
                listed = Variety(last.variety.signature, last.variety.sort, many=True)
                runs[-1] = last._replace(end=run.end + suffix, first_end=first_end, variety=listed)
            else:
                runs.append(run)
        return runs

    def _singles(self, sentence: TaggedSentence, facts: Facts) -> list[Saying]:
        said, members = dict(sentence.said), dict[int, list[int]]()
        links, own_facts = facts.structure.links, facts.facts
        for number in [number for number in said if own_facts[number].subject in links] if links else ():
            link = links[own_facts[number].subject]
            if own_facts[link].type in self._subject_lists:
                said.pop(link, None)
            elif link in said and len(facts.structure.siblings(number)) == 1:
                members.setdefault(link, []).append(number)
        members |= _beside_an_item(facts, said, members) if facts.structure.links else {}
        places = {number: said.pop(number)[1] for own in members.values() for number in own if number in said}
        found = []
        for number, mentions in said.items():
            variety = self._variety(facts, number, sentence.mentions[mentions[1]].kind)
            first = last = sentence.mentions[max(mentions) if variety.signature.triple else mentions[1]]
            if number in members:
                own = sorted(members[number])
                prefix = f"{variety.signature.type}."
                sorts = sorted((facts.facts[m].type.removeprefix(prefix), facts.value(m).sort) for m in own)
                variety = variety._replace(signature=variety.signature._replace(members=tuple(sorts)))
                variety = variety if variety.phrased else variety._replace(value=None)
                mentions = (*mentions, *[places[member] for member in own])
                spans = [sentence.mentions[at] for at in mentions[1:]]
                first, last = min(spans), max(spans)
            found.append(make(Saying, (first.start, last.end, last.end, number, variety, mentions)))
        return found

    def _suffix(self, sentence: TaggedSentence, before: Saying, run: Saying) -> int:
        """How many words end each item, such as a unit, if only a list's joints part two runs; else -1."""
        gap = [token.lower() for token in sentence.tokens[before.end : run.start]]
        if gap and self._language.article and gap[-1] in self._language.articles:
            gap.pop()
        if not gap or gap[-1] not in self._joints:
            return -1
        while gap and gap[-1] in self._joints:
            gap.pop()
        if before.variety.many and not gap:
            return before.first_end - _last_end(sentence, before.mentions[1:])
        return len(gap) if gap == list(sentence.tokens[run.end : run.end + len(gap)]) else -1


def _beside_an_item(facts: Facts, said: Collection[int], members: Collection[int]) -> dict[int, list[int]]:
    """The record's own fields in a sentence about one item, which are said with that item's first fact."""
    structure = facts.structure
    of_items = [number for number in said if facts.facts[number].subject != RECORD]
    own = [number for number in said if number not in of_items]
    single = len({facts.facts[number].subject for number in of_items}) == 1
    plain = all(len(structure.siblings(n)) == 1 and facts.facts[n].object not in structure.links for n in own)
    return {of_items[0]: own} if single and own and plain and not members and not structure.roles else {}


def _last_end(sentence: TaggedSentence, mentions: Sequence[int]) -> int:
    return max(sentence.mentions[at].end for at in mentions)

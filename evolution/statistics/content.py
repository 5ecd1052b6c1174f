"""Which facts writers say: by type, by value and by rank."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from plansmith.corpus.annotations import TaggedCorpus
from plansmith.corpus.conditions.columns import Flags, Rows, Scale, Table, Tables
from plansmith.corpus.conditions.search import Shares, Split, best_split
from plansmith.corpus.expressions.syntax import conjunction, literal, quote
from plansmith.corpus.facts.roles import member_of, role_type
from plansmith.corpus.facts.typed import Sort
from plansmith.corpus.words import name_terms

_ENOUGH = 8
"""From so many records on, silence about a type is evidence."""
# Shares of the texts.
_NEARLY_ALL = 0.8
_WORTH_SAYING = 0.35
_HARDLY = 0.1
_PRACTICALLY_NEVER = 0.02
_EVIDENCE = 3.0
"""In nats beyond chance, for a test to enter a rule."""
_TESTS, _ALTERNATIVES = 3, 2
_FEW_VALUES = 3
"""Silence about a field with no more values than this says nothing about another value."""
_OPEN = 0.1
"""The share of records with a field of their own from which new fields are the rule."""


class Content(NamedTuple):
    """What a corpus shows about the choice of facts."""

    unsaid: set[str]
    say: dict[str, str]
    priority: list[str]
    """From the type that writers are surest to mention."""
    open_fields: bool


class _Chances:
    """The rows in which a type could be said, each with the texts that could and that did."""

    def __init__(self, table: Table, triple: bool) -> None:
        self.table, self.triple = table, triple
        self.could, self.said = Counter[int](), Counter[int]()
        self.orders: list[list[int]] = []
        """For a list, the rows of the items that each text names, in its order."""

    @property
    def rate(self) -> float:
        return self.said.total() / max(1, self.could.total())


def _count(corpus: TaggedCorpus, tables: Tables) -> dict[str, _Chances]:
    chances: dict[str, _Chances] = {}
    for at, (facts, texts) in enumerate(corpus.with_facts()):
        structure, own = facts.structure, []
        for number, fact in enumerate(facts.facts):
            table, row = tables.place(at, facts, number)
            kind = chances.get(fact.type) or chances.setdefault(
                fact.type, _Chances(table, structure.is_triple(fact))
            )
            own.append((kind, row, structure.links.get(fact.subject, -1)))
        for text in texts:
            said = dict.fromkeys(one.fact for sentence in text for one in sentence.said)
            for number, (kind, row, link) in enumerate(own):
                # A member is passed over only where its item is named.
                if link < 0 or link in said:
                    kind.could[row] += 1
                    kind.said[row] += number in said
            named = defaultdict[_Chances, list[int]](list)
            for number in said if structure.links else ():
                named[own[number][0]] += [own[number][1]] * (facts.facts[number].object in structure.links)
            for kind, rows in named.items():
                kind.orders += [rows] * bool(rows)
    chances.pop(corpus.topic or "", None)
    return chances


def _separates(inside: Shares, outside: Shares) -> Flags:
    return (outside < _WORTH_SAYING) & (inside > 2 * outside)


def _test(split: Split, rows: Rows, seen: Rows) -> str:
    """Of categories, it names those that go unsaid: silence is no evidence about a new one."""
    column = split.column
    if column.scale is not Scale.CATEGORY or isinstance(column.keys[0], bool):
        return split.text(seen, closed=False)
    silent = [
        literal(column.keys[code]) for code in np.unique(column.codes[rows[~split.holds(rows)]]) if code >= 0
    ]
    if not silent or len(silent) > 2 * split.codes.sum() + _FEW_VALUES:
        return split.text(seen, closed=False)
    return (
        f"{column.text} != {silent[0]}" if len(silent) == 1 else f"{column.text} not in [{', '.join(silent)}]"
    )


def _rule(kind: str, chances: _Chances) -> str:
    """A few alternatives of a few tests each, under which a type is mostly said; nothing if there is none."""
    rows = np.array(sorted(chances.could), np.int64)
    shares = np.array([chances.said[row] / chances.could[row] for row in rows.tolist()])
    parent = kind if kind == chances.table.kind else kind.rpartition(".")[0]
    near = [kind, *[name for name in chances.table.fields if parent and name.rpartition(".")[0] == parent]]
    left, alternatives = np.ones(len(rows), np.bool_), []
    for _ in range(_ALTERNATIVES):
        inside, tests = left.copy(), []
        for _ in range(_TESTS):
            split = best_split(chances.table, rows[inside], shares[inside], _separates, _EVIDENCE, near)
            if split is None:
                break
            tests.append(_test(split, rows[inside], rows[inside & (shares > 0)]))
            inside &= split.holds(rows)
        if not tests or shares[inside].mean() < _WORTH_SAYING:
            break
        alternatives.append(conjunction(tests))
        left &= ~inside
    return " or ".join(alternatives)


def _unless_nothing(kind: str, chances: _Chances) -> str:
    """The test for the one value, such as zero, that goes unsaid of a type that is otherwise said."""
    column = chances.table.fields.get(kind)
    if column is None:
        return ""
    could, said = (
        np.bincount(column.codes[list(rows)] + 1, list(rows.values()), len(column.keys) + 1)[1:]
        for rows in (chances.could, chances.said)
    )
    silent = np.flatnonzero((could >= _ENOUGH) & (said <= _HARDLY * could))
    return conjunction([f"{column.text} != {literal(column.keys[code])}" for code in silent[:_FEW_VALUES]])


def _order(kind: str, chances: _Chances) -> str:
    """The test that has a list said by rank, if writers mostly do so."""
    pairs = np.array([pair for rows in chances.orders for pair in pairwise(rows)], np.int64).reshape(-1, 2)
    best, most = "", 0.65 * len(pairs) + 0.5 * len(pairs) ** 0.5
    for name, column in chances.table.fields.items():
        if name.startswith(f"{kind}.") and column.scale is Scale.AMOUNT:
            descending = int((column.codes[pairs[:, 0]] > column.codes[pairs[:, 1]]).sum())
            best, most = max(
                (best, most), (name.removeprefix(f"{kind}."), descending), key=lambda one: one[1]
            )
    return best and f"top({max(len(rows) for _, rows in chances.table.lists)}, by={quote(best)})"


def _once_it_differs(kind: str, table: Table) -> str:
    """The test for a value that writers never had the chance to pass over; nothing for many values."""
    values = {(value.sort, value.key) for value in table.values.get(kind, {}).values()}
    sorts = {sort for sort, _ in values}
    if not values or Sort.DATE in sorts or len(values) > (_FEW_VALUES if sorts == {Sort.TEXT} else 1):
        return ""
    keys = sorted(literal(key) for _, key in values)
    return f"{quote(kind)} != {keys[0]}" if len(keys) == 1 else f"{quote(kind)} not in [{', '.join(keys)}]"


def _named_but_missed(corpus: TaggedCorpus, types: Sequence[str]) -> set[str]:
    """The types whose own name is in many texts: a sign that their values are too, in a form not found."""
    terms = {kind: set(name_terms(kind.rpartition(".")[2])) for kind in types}
    owners = Counter(term for kind in types for term in set(name_terms(kind)))
    texts = [
        {t.lower() for s in text for t in s.tokens} for _, own in corpus.records[:1000] for text in own[:1]
    ]
    return {
        kind
        for kind, own in terms.items()
        if any(owners[term] == 1 for term in own) and 2 * sum(own <= words for words in texts) > len(texts)
    }


def learn_content(corpus: TaggedCorpus, tables: Tables) -> Content:
    """Where writers say nearly everything, so does the plan."""
    chances = _count(corpus, tables)
    named, unsaid, say = _named_but_missed(corpus, list(chances)), set[str](), dict[str, str]()
    for kind, own in sorted(chances.items()):
        rule = ""
        if own.triple:
            unsaid |= {kind} if len(own.could) >= _ENOUGH and own.rate <= _PRACTICALLY_NEVER else set()
        elif len(own.could) >= _ENOUGH and own.rate < _NEARLY_ALL:
            rule = _rule(kind, own)
            if not rule and own.rate < _WORTH_SAYING and kind not in named:
                rule = _once_it_differs(kind, own.table)
                unsaid |= set() if rule else {kind}
        elif len(own.could) >= _ENOUGH:
            rule = _unless_nothing(kind, own)
        elif not own.could and any(kind.startswith(f"{other}.") for other in unsaid):
            unsaid.add(kind)
        order = _order(kind, own) if own.orders and "top(" not in rule else ""
        say |= {kind: conjunction([rule, order])} if (rule or order) and kind not in unsaid else {}
    _as_in_roles(corpus, chances, unsaid, say)
    priority = sorted(
        chances,
        key=lambda kind: (-(chances[kind].said.total() + 1) / (chances[kind].could.total() + 2), kind),
    )
    lone = sum(len(own.could) == 1 and not own.triple for own in chances.values())
    return Content(unsaid, say, priority, lone >= max(_ENOUGH, _OPEN * len(corpus.records)))


def _as_in_roles(
    corpus: TaggedCorpus, chances: dict[str, _Chances], unsaid: set[str], say: dict[str, str]
) -> None:
    """In a tie the parties keep their own fields. Given few ties, those do as the first role's."""
    for role in corpus.domain.roles[:1]:
        for kind in corpus.types():
            for party in role.parties:
                member = member_of(party, kind)
                if member is not None and (kind not in chances or len(chances[kind].could) < _ENOUGH):
                    like = role_type(role.name, member)
                    rule = say.get(like, "").replace(f"{role.name}.", f"{party}.") if "." in kind else ""
                    unsaid |= {kind} if like in unsaid else set()
                    say |= (
                        {kind: rule}
                        if rule and not any(f"{r.name}." in rule for r in corpus.domain.roles)
                        else {}
                    )

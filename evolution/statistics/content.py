"""Which facts writers say: by type, by value and by rank."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection
from functools import partial
from itertools import pairwise
from math import log
from typing import NamedTuple

import numpy as np

from plansmith.corpus.annotations import TaggedCorpus
from plansmith.corpus.conditions.columns import Column, Flags, Rows, Scale
from plansmith.corpus.conditions.search import Shares, Split, best_split
from plansmith.corpus.conditions.table import Table
from plansmith.corpus.conditions.tables import Tables
from plansmith.corpus.expressions.syntax import conjunction, literal, quote, renamed
from plansmith.corpus.facts.pools import pool_of
from plansmith.corpus.facts.roles import member_of, role_type
from plansmith.corpus.facts.typed import Sort
from plansmith.corpus.tagger.chance import evidence
from plansmith.corpus.tagger.items import subject_lists
from plansmith.corpus.words import name_terms
from plansmith.evolution.statistics.extremes import sparing_extremes

_ENOUGH = 8
"""From so many records on, silence about a type is evidence."""
# Shares of the texts.
_EXACT = 0.95
_NEARLY_ALL = 0.8
_WORTH_SAYING = 0.35
_MOST = 0.5
"""Of the times that an item's figure is said, those that a rule must account for."""
_HARDLY = 0.1
_PRACTICALLY_NEVER = 0.02
_EVIDENCE = 3.0
"""In nats beyond chance, for a test to enter a rule."""
_TESTS, _ALTERNATIVES = 3, 2
_SAMPLE = 1000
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
        self.types = set[str]()
        """Those that it counts: several for the lists of two parties."""
        self.described = False
        """Whether it is a member of items that have sentences of their own."""
        self.orders: list[list[int]] = []
        """For a list, the rows of the items that each text names, in its order."""
        self.positions = Counter[tuple[int, bool]]()
        """For a list, how often what stands at each place in it was said, and was not."""
        self.is_named: Callable[..., bool] = lambda rows, alone=False: False
        """Whether most texts of some rows have the type's name, and so may say it in a form not found."""

    def may_be_missed(self) -> bool:
        """Whether texts may say it as a rule. Among other facts its name only refers to it: "beat par"."""
        return self.is_named(np.array(list(self.could), np.int64), alone=True)

    @property
    def rate(self) -> float:
        return self.said.total() / max(1, self.could.total())


def _count(corpus: TaggedCorpus, tables: Tables) -> dict[str, _Chances]:
    chances: dict[str, _Chances] = {}
    lists = subject_lists(corpus)
    for at, (facts, texts) in enumerate(corpus.with_facts()):
        structure, own = facts.structure, []
        for number, fact in enumerate(facts.facts):
            table, row = tables.place(at, facts, number)
            name = (fact.object in structure.links and pool_of(structure, number)) or fact.type
            kind = chances.get(name) or chances.setdefault(name, _Chances(table, structure.is_triple(fact)))
            kind.types.add(fact.type)
            if (link := structure.links.get(fact.subject, -1)) >= 0:
                kind.described |= (facts.facts[link].field or facts.facts[link].type) in lists
            own.append((kind, row, link))
        lengths = Counter[tuple[int, str]]()
        places = {}
        for number, fact in enumerate(facts.facts if structure.lists and not structure.roles else ()):
            if (fact.subject, fact.type) in structure.lists:
                lengths[fact.subject, fact.type] += 1
                places[number] = lengths[fact.subject, fact.type]
        for text in texts:
            said = dict.fromkeys(one.fact for sentence in text for one in sentence.said)
            subjects = {facts.facts[number].subject for number in said}
            for number, (kind, row, link) in enumerate(own):
                # A member is passed over only where its item is named, and not just in passing.
                if link < 0 or (facts.facts[number].subject in subjects if kind.described else link in said):
                    kind.could[row] += 1
                    kind.said[row] += number in said
                if number in places:
                    kind.positions[places[number], number in said] += 1
            named = defaultdict[tuple[_Chances, str], list[int]](list)
            for number in said if structure.links else ():
                if facts.facts[number].object in structure.links:
                    named[own[number][0], facts.facts[number].type].append(own[number][1])
            for (kind, _), rows in named.items():
                kind.orders.append(rows)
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


def _rule(kind: str, chances: _Chances, least: float = 0.0, rate: float = _WORTH_SAYING) -> str:
    """A few alternatives of a few tests each, under which a type is mostly said; nothing if there is none.

    They must hold for the share `least` of its sayings, and it must be said at this `rate` under each.
    """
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
        if not tests or shares[inside].mean() < rate:
            break
        alternatives.append(conjunction(tests))
        left &= ~inside
    if not alternatives or shares[~left].sum() < least * shares.sum() or chances.is_named(rows[left]):
        return ""
    # A list is said in the order of the first rank in its rule.
    by = _ranking(kind, chances) if chances.orders else ""
    alternatives.sort(key=lambda test: f"by={by})" not in test)
    return sparing_extremes(" or ".join(alternatives), chances.table.fields.get(kind), rows, shares, left)


def _by_value(column: Column, chances: _Chances) -> list[Shares]:
    """For each key of a column, how often a type could be said, and how often it was."""
    return [
        np.bincount(column.codes[list(rows)] + 1, list(rows.values()), len(column.keys) + 1)[1:].astype(
            np.float64
        )
        for rows in (chances.could, chances.said)
    ]


def _unless_nothing(kind: str, chances: _Chances) -> str:
    """The test for the one value, such as zero, that goes unsaid of a type that is otherwise said."""
    column = chances.table.fields.get(kind)
    if column is None:
        return ""
    could, said = _by_value(column, chances)
    silent = np.flatnonzero((could >= _ENOUGH) & (said <= _HARDLY * could)).tolist()
    silent = [code for code in silent if not chances.is_named(np.flatnonzero(column.codes == code))]
    return conjunction([f"{column.text} != {literal(column.keys[code])}" for code in silent[:_FEW_VALUES]])


def _from_a_size(kind: str, chances: _Chances) -> str:
    """The least value from which an item's figure is worth saying, if its size tells."""
    column = chances.table.fields.get(kind)
    if column is None or column.scale is not Scale.AMOUNT:
        return ""
    could, said = (own[::-1].cumsum()[::-1] for own in _by_value(column, chances))
    least = int((said - _WORTH_SAYING * could).round(6).argmax())
    above, total = int(said[least]), int(could[least])
    telling = evidence(above, int(said[0]), total, int(could[0])) >= _EVIDENCE + log(len(could))
    return (
        column.between(least, None)
        if telling and above >= max(_WORTH_SAYING * total, _MOST * said[0])
        else ""
    )


def _the_first_few(kind: str, chances: _Chances) -> str:
    """The test for the head of a list, if writers say that and stop, and no member explains its order."""
    counts, last = chances.positions, 0
    while counts[last + 1, True] > _NEARLY_ALL * (counts[last + 1, True] + counts[last + 1, False]):
        last += 1
    said, skipped = (
        sum(n for (at, was), n in counts.items() if at > last and was is way) for way in (True, False)
    )
    stops = last and skipped >= _ENOUGH and said <= _HARDLY * skipped
    return f"position({quote(kind)}) <= {last}" if stops and not _ranking(kind, chances) else ""


def _ranking(kind: str, chances: _Chances) -> str:
    """What writers mostly order a list by: `points`, or `-time` for the least first. Or else nothing."""
    pairs = np.array([pair for rows in chances.orders for pair in pairwise(rows)], np.int64).reshape(-1, 2)
    best, most = "", 0
    for name, column in chances.table.fields.items():
        if name.startswith(f"{kind}.") and column.scale is Scale.AMOUNT:
            steps = np.sign(column.codes[pairs[:, 0]] - column.codes[pairs[:, 1]])
            unequal, member = int(np.count_nonzero(steps)), quote(name.removeprefix(f"{kind}."))
            for way, by in ((1, member), (-1, f"-{member}")):
                obeying = int((steps == way).sum())
                if obeying > max(most, len(pairs) / 2, 0.65 * unequal + 0.5 * unequal**0.5):
                    best, most = by, obeying
    return best


def _for_the_first(chances: _Chances, listing: _Chances | None) -> str:
    """What writers give for an item here and there is said as often, for the first items of each list."""
    by = _ranking(chances.table.kind, listing) if listing else ""
    often = chances.said.total() / len(listing.orders) if listing and by else 0
    return f"top({max(1, round(often))}, by={by})" if often >= _WORTH_SAYING else ""


def _of_an_item(kind: str, chances: _Chances, listing: _Chances | None) -> str:
    """The rule for a member of items that have sentences of their own."""
    rule = _rule(kind, chances, _EXACT, _EXACT) or _from_a_size(kind, chances) or _rule(kind, chances, _MOST)
    return rule or ("" if chances.rate >= _WORTH_SAYING else _for_the_first(chances, listing))


def _once_it_differs(kind: str, table: Table) -> str:
    """The test for a value that writers never had the chance to pass over; nothing for many values."""
    values = {(value.sort, value.key) for value in table.values.get(kind, {}).values()}
    sorts = {sort for sort, _ in values}
    if not values or Sort.DATE in sorts or len(values) > (_FEW_VALUES if sorts == {Sort.TEXT} else 1):
        return ""
    keys = sorted(literal(key) for _, key in values)
    return f"{quote(kind)} != {keys[0]}" if len(keys) == 1 else f"{quote(kind)} not in [{', '.join(keys)}]"


def _is_named(
    corpus: TaggedCorpus, table: Table, terms: Collection[str], rows: Rows, alone: bool = False
) -> bool:
    texts = [text for at in table.records[rows[:_SAMPLE]].tolist() for text in corpus.records[at].texts[:1]]
    kept = ([one for one in text if not (alone and one.said and not one.foreign)] for text in texts)
    words = ({token.lower() for sentence in text for token in sentence.tokens} for text in kept)
    return 2 * sum(own.issuperset(terms) for own in words) > len(texts)


def learn_content(corpus: TaggedCorpus, tables: Tables) -> Content:
    """Where writers say nearly everything, so does the plan."""
    chances = _count(corpus, tables)
    unsaid, say = set[str](), dict[str, str]()
    # An object's members repeat its name, and are no other owners of it.
    names = [kind.rpartition(".")[2] if kind.rpartition(".")[0] in chances else kind for kind in chances]
    owners = Counter(term for name in names for term in set(name_terms(name)))
    for kind, own in sorted(chances.items()):
        rule, terms = "", {term for term in name_terms(kind.rpartition(".")[2]) if owners[term] == 1}
        if terms and not (own.described or any(own.orders)):
            own.is_named = partial(_is_named, corpus, own.table, terms)
        if own.triple:
            unsaid |= {kind} if len(own.could) >= _ENOUGH and own.rate <= _PRACTICALLY_NEVER else set()
        elif head := _the_first_few(kind, own):
            rule = head
        elif len(own.could) >= _ENOUGH and own.rate < _NEARLY_ALL:
            rate = _rate_for_either(kind, chances, corpus)
            if own.described:
                rule = _of_an_item(kind, own, chances.get(own.table.kind))
            else:
                # One party's few texts must not part a figure from its like.
                rule = _rule(kind, own, _NEARLY_ALL * (rate > own.rate))
            if not rule and rate < _WORTH_SAYING and not own.may_be_missed():
                rule = _once_it_differs(kind, own.table)
                unsaid |= set() if rule else {kind}
        elif len(own.could) >= _ENOUGH:
            rule = _unless_nothing(kind, own)
        elif not own.could and any(kind.startswith(f"{other}.") for other in unsaid):
            unsaid.add(kind)
        if own.orders and "top(" not in rule and (by := _ranking(kind, own)):
            rule = conjunction([rule, f"top({max(len(rows) for _, rows in own.table.lists)}, by={by})"])
        say |= {kind: rule} if rule and kind not in unsaid else {}
    _to_each_party(corpus, chances, unsaid, say)
    _as_in_roles(corpus, chances, unsaid, say)
    priority = sorted(
        chances,
        key=lambda kind: (-(chances[kind].said.total() + 1) / (chances[kind].could.total() + 2), kind),
    )
    lone = sum(len(own.could) == 1 and not own.triple for own in chances.values())
    return Content(unsaid, say, priority, lone >= max(_ENOUGH, _OPEN * len(corpus.records)))


def _rate_for_either(kind: str, chances: dict[str, _Chances], corpus: TaggedCorpus) -> float:
    """A figure that writers give now for one party and now for the other is said for both."""
    domain, rate = corpus.domain, chances[kind].rate
    sides = [role.name for role in domain.roles] or domain.parties
    member = next((own for side in sides if (own := member_of(side, kind))), "") if domain.pools else ""
    rates = [
        own.rate for name, own in chances.items() if member and member in [member_of(s, name) for s in sides]
    ]
    return max(rate, min(sum(rates), 2 * rate))


def _to_each_party(
    corpus: TaggedCorpus, chances: dict[str, _Chances], unsaid: set[str], say: dict[str, str]
) -> None:
    """Give what was found of a pool to each of its lists, in a role or in a tie."""
    domain = corpus.domain
    for pool in domain.pools:
        own, rule = chances.pop(pool), say.pop(pool, "")
        # Under a party's list, a member's name alone could be taken for the party's own field.
        members = {name.removeprefix(f"{pool}."): name for name in chances if name.startswith(f"{pool}.")}
        fields = [kind for kind in domain.items if pool in [member_of(side, kind) for side in domain.parties]]
        for kind in sorted({*own.types, *fields}):
            chances[kind] = own
            say |= {kind: renamed(rule, members | {pool: kind})} if rule else {}
            unsaid.update([kind] * (pool in unsaid))
        unsaid.discard(pool)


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

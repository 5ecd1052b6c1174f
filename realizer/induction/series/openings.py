"""The words with which writers open an item's series, and the condition under which each is true."""

from collections import Counter, defaultdict
from collections.abc import Collection, Container, Iterator, Sequence
from math import log
from typing import NamedTuple

import numpy as np

from plansmith.corpus.conditions.columns import Column, Flags, Rows, Scale
from plansmith.corpus.conditions.search import FIRM, Split, best_split, excludes
from plansmith.corpus.conditions.table import Table
from plansmith.corpus.conditions.tables import Tables
from plansmith.corpus.expressions.syntax import literal
from plansmith.corpus.facts.pools import ROLE
from plansmith.corpus.languages import Language
from plansmith.corpus.words import name_terms
from plansmith.realizer.induction.series.lines import Is, Line, Tokens, spelt

WITNESSES = 3
"""The records whose texts must have some words."""
_LONGEST = 6
_SLIPS = 0.15
"""The share of an opening's uses that may fail its test of rank."""
_UNLIKELY, _SUGGESTIVE = 0.03, 0.2
"""How seldom chance would give the evidence for a test that explains words, and for one that limits them."""
_NAMING, _TELLING, _PLAIN, _RARER = 0.0, 0.3, 0.6, 0.2
"""The costs of an opening that names the party, that tells something, and that does not; and of rarity."""
_PARTY = "@"


class Opening(NamedTuple):
    """The words between an item and its first figure."""

    text: str
    tests: tuple[str, ...]
    firm: bool
    """Whether the tests explain it. Otherwise they only keep it to the cases in which it was seen."""
    bare: bool
    """Whether it is a verb and its particles, and so fits any figure."""
    cost: float
    support: tuple[int, int]
    source: int


class Sample:
    """The rows of the items of which some lines say a type."""

    def __init__(self, tables: Tables, said: Sequence[tuple[Line, int]]) -> None:
        places = [tables.place(line.record, line.facts, number) for line, number in said]
        self.table: Table = places[0].table
        self.rows: Rows = np.array([place.row for place in places], np.int64)
        self.type = said[0][0].facts.facts[said[0][1]].type

    def explain(self, used: Flags) -> Split | None:
        """The test that tells where some words are used, if there is one."""
        return best_split(self.table, self.rows, used.astype(np.float64), excludes, FIRM, [self.type])

    def columns(self, scale: Scale) -> list[Column]:
        """That of the type's own values, or those of their ranks from either end."""
        return [one for one in self.table.columns if one.scale is scale and one.fields == (self.type,)]


def _key(opening: Tokens, language: Language) -> tuple[str, ...]:
    """The same whichever of its names the party has."""
    words: list[str] = []
    for token in opening:
        while token.what is Is.PARTY and words and (words[-1] == _PARTY or words[-1] in language.articles):
            words.pop()
        words.append(_PARTY if token.what is Is.PARTY else token.text)
    return tuple(words)


def _verb_length(key: tuple[str, ...], keys: Sequence[tuple[str, ...]], language: Language) -> int:
    """Two for an auxiliary and its participle. Without a grammar, a word that opens most lines is one."""
    if len(key) < 2 or key[0] in language.copulas:
        return 1
    if language.function_words:
        return 1 + (key[0] in language.verbs and language.is_participle(key[1]))
    return 1 + (key[1] != _PARTY and 2 * sum(other[:1] == key[:1] for other in keys) > len(keys))


def _top(column: Column) -> str:
    return column.text.replace("rank(", "top(1, ", 1)


def _by_rank(sample: Sample, used: Flags) -> tuple[str, bool, Flags] | None:
    """The test for the first of a list or for the others; whether it explains; and where it holds."""
    firsts = [(column, column.codes[sample.rows] == 0) for column in sample.columns(Scale.RANK)]
    tests = [(_top(column), first, _UNLIKELY) for column, first in firsts]
    # Writers name the first at their own end of the list more often than that at the other.
    for column, first in sorted(firsts, key=lambda pair: -pair[1].sum())[:1]:
        tests.append((f"{column.text} >= 2", ~first, _SUGGESTIVE))
    for test, holds, chance in tests:
        fitting = int(holds[used].sum())
        if fitting >= (1 - _SLIPS) * used.sum() and holds.mean() ** (2 * fitting - used.sum()) < chance:
            return test, chance == _UNLIKELY, holds
    return None


def _untied(sample: Sample, used: Flags, tests: Sequence[str]) -> Iterator[str]:
    """The test that keeps words for the first of a list from a tie, unless writers have used them in one."""
    for column in sample.table.columns:
        if column.scale is Scale.RANK and any(_top(column) in test for test in tests):
            tops = ([row for row in rows if column.codes[row] == 0] for _, rows in sample.table.lists)
            if not np.isin(sample.rows[used], [row for rows in tops if len(rows) > 1 for row in rows]).any():
                yield column.untied()


def _by_size(sample: Sample, used: Flags, inside: Flags) -> list[str]:
    """The test that keeps words from an end of the range at which they are strikingly absent."""
    column = next(iter(sample.columns(Scale.AMOUNT)), None)
    if column is None or not (used & inside).any():
        return []
    codes, seen = column.codes[sample.rows[inside]], column.codes[sample.rows[used & inside]]
    low, high = int(seen.min()), int(seen.max())
    below, above = (side.mean() ** (len(seen) - 1) < _UNLIKELY for side in (codes >= low, codes <= high))
    return [column.between(low if below else None, high if above else None)] if below or above else []


def _by_role(sample: Sample, used: Flags) -> list[str]:
    """The test that keeps a verb to the one role that it was seen with, however seldom: "lost with"."""
    roles = {sample.table.roles.get(row) for row in sample.rows[used].tolist()}
    return [f"{ROLE} == {literal(role)}" for role in roles if role and len(roles) == 1]


def _judge(sample: Sample, used: Flags, claims: bool) -> tuple[list[str], bool, Flags] | None:
    """An opening's tests, whether they explain it, and where they hold. One that `claims` needs a reason."""
    split, ranked = sample.explain(used), _by_rank(sample, used)
    tests, firm, inside = ([ranked[0]], *ranked[1:]) if ranked else ([], False, np.ones(len(used), np.bool_))
    # Many openings are tried, so one of them is likely to meet the usual standard by chance.
    if split and split.evidence >= 2 * FIRM and not (firm and split.column.fields == (sample.type,)):
        # "Paced the reserves" goes with a category, but also claims a rank within it, which no test states.
        sorts = split.column.scale in (Scale.CATEGORY, Scale.PRESENCE) and split.column.text != ROLE
        if claims and sorts and not firm:
            return None
        tests.append(split.text(sample.rows[used], closed=True))
        return tests, True, inside & split.holds(sample.rows)
    if claims and not firm:
        return None
    limits = [] if firm else [*_by_size(sample, used, inside), *_by_role(sample, used)]
    return [*tests, *limits], firm, inside


def find_openings(
    lines: Sequence[Line],
    whole: Container[int],
    tables: Tables,
    language: Language,
    verbs: Container[str],
    particles: Collection[str],
) -> list[Opening]:
    """Those of some lines that begin with one type, cheapest first.

    `whole` are the places of the lines that show a sentence to be complete after such a series.
    """
    sample = Sample(tables, [(line, line.pieces[0].facts[0]) for line in lines])
    uses, parties = defaultdict[tuple[str, ...], list[int]](list), Counter[str]()
    # An answer in an opening narrows what it claims: "led the team's bench with".
    keys = [
        () if any(t.what is Is.ANSWER for t in line.opening) else _key(line.opening, language)
        for line in lines
    ]
    for at, (line, key) in enumerate(zip(lines, keys, strict=True)):
        clean = all(
            one.what is Is.PARTY or (one.what is Is.WORD and one.text.isalpha()) for one in line.opening
        )
        if clean and 0 < len(key) <= _LONGEST and key[0] in verbs:
            uses[key].append(at)
            if key.count(_PARTY) == 1:
                start = key.index(_PARTY)
                parties[spelt(line.opening[start : start + len(line.opening) - len(key) + 1])] += 1
    terms, found = name_terms(sample.type.rpartition(".")[2]), []
    unfit = language.pointing | language.negations | language.gendered | {language.conjunction}
    for key, own in uses.items():
        others = [word for word in key[_verb_length(key, keys, language) :] if word not in particles]
        unnamed = [word for word in others if not any(language.related(word, term) for term in terms)]
        claims = any(word not in language.articles for word in unnamed)
        # What "led the way with" claims, "led the way for them with" does too.
        stem = key[: max(at for at, word in enumerate(key) if word not in particles or not at) + 1]
        alike = [at for at, other in enumerate(keys) if other[: len(stem)] == stem] if claims else own
        records = [len({lines[at].record for at in some}) for some in (own, alike)]
        if records[0] < WITNESSES - 1 or records[1] < WITNESSES or not any(at in whole for at in own):
            continue
        used = np.isin(np.arange(len(lines)), alike)
        if unfit.isdisjoint(key) and key.count(_PARTY) < 2 and (verdict := _judge(sample, used, claims)):
            tests, firm, inside = verdict
            # To lead a party is true of either of two that tie. Other words may claim more.
            tests += [] if _PARTY in key else _untied(sample, used, tests)
            # Of equals, the fuller name is the clearer.
            party = max(parties, key=lambda name: (len(name.split()) == 2, parties[name]), default="")
            cost = _NAMING if _PARTY in key else _TELLING if firm else _PLAIN
            text, support = (
                " ".join(key).replace(_PARTY, party),
                (int(inside[own].sum()), int(inside.sum())),
            )
            found.append(Opening(text, tuple(tests), firm, not others, cost, support, lines[own[0]].record))
    most = max([one.support[0] for one in found], default=1)
    costed = [
        one._replace(cost=round(one.cost + _RARER * log(most / max(1, one.support[0])) * (not one.firm), 2))
        for one in found
    ]
    return sorted(costed, key=lambda one: (one.cost, -one.support[0], one.text))

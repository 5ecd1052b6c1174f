"""Where most numbers between the same words have no source, seeks one formula that gives them."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from decimal import Decimal
from functools import cache
from itertools import count
from math import log
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from plansmith.corpus.annotations import Kind, TaggedCorpus, TaggedSentence
from plansmith.corpus.expressions.evaluation import parse_expression
from plansmith.corpus.expressions.scope import Scope
from plansmith.corpus.facts.computed import Formula, from_the_record
from plansmith.corpus.facts.table import Facts
from plansmith.corpus.languages import LANGUAGES, Language
from plansmith.corpus.readers.field_names import name_key
from plansmith.corpus.tagger.chance import SURPRISE, log_likelihood
from plansmith.corpus.tagger.formulas.operands import Operand, Quantity, find_operands
from plansmith.corpus.tagger.formulas.recipes import AS_IT_IS, RECIPES
from plansmith.corpus.tagger.matchers.quantities import read_written
from plansmith.corpus.tagger.mixture import Reals

_TOKENS = 40_000
"""So much text is read, evenly over the corpus."""
_PLACES = ((1, 1), (2, 1), (2, 2), (1, 0), (0, 1))
"""A place is so many words before a number and so many after it."""
_FEWEST, _MOST = 4, 32
"""The records that a place needs, and those that are enough to judge it."""
_OPEN = 0.25
"""The share of a place's numbers that must lack a source. The others may have one by accident."""
_FITS = 0.8
"""The share of a place's numbers that a formula must give."""
_SLIP = 16
"""A writer may get one in so many wrong."""
_FINEST = 12
_SCALES = np.array([1, 1e2, 1e3, 1e6, 1e9])
"""What a result may be divided by, as any field may."""
_SLACK = 1e-6
"""For the errors of floats, in units of the last written digit."""


class _Written(NamedTuple):
    """A number in a text."""

    record: int
    item: int
    """The fact that lists the item that its sentence speaks of, or -1."""
    amount: float
    decimals: int
    tagged: bool


def find_formulas(corpus: TaggedCorpus) -> tuple[Formula, ...]:
    """The formulas that writers use beyond chance, each under a name that no field has."""
    size = sum(len(one.tokens) for _, texts in corpus.records for text in texts[:1] for one in text)
    sample = corpus._replace(records=corpus.records[:: size // _TOKENS + 1])
    if not (places := list(_open_places(sample))):
        return ()
    records = [facts for facts, _ in sample.with_facts()]
    search, found = _Search(records, find_operands(records)), dict[str, Formula]()
    taken, explained = set(map(name_key, (*corpus.domain.answers, *corpus.domain.items))), set[_Written]()
    for numbers in places:
        if not explained.issuperset(numbers) and (formula := search.best(numbers)):
            explained.update(numbers)
            if formula.text not in found:
                names = (formula.type + f"_{n}" * (n > 1) for n in count(1))
                found[formula.text] = formula._replace(
                    type=next(n for n in names if name_key(n) not in taken)
                )
                taken.add(name_key(found[formula.text].type))
    return tuple(sorted(found.values()))


def _open_places(corpus: TaggedCorpus) -> Iterator[tuple[_Written, ...]]:
    """Some numbers of each place that has many without a source, one for each record; the largest first."""
    language, places = LANGUAGES[corpus.language], defaultdict[object, dict[int, _Written]](dict)
    for record, (facts, texts) in enumerate(corpus.with_facts()):
        for text in texts[:1] if not facts.structure.roles else ():
            for sentence in text:
                for number, before, after in _numbers(record, facts, sentence, language):
                    for reach in _PLACES:
                        places[reach, before[: reach[0]], after[: reach[1]]].setdefault(record, number)
    for numbers in dict.fromkeys(
        tuple(own.values())[:_MOST] for own in sorted(places.values(), key=len)[::-1]
    ):
        varied = len(numbers) >= _FEWEST and len({one.amount for one in numbers}) > 1
        if varied and sum(not one.tagged for one in numbers) >= _OPEN * len(numbers):
            yield numbers


def _numbers(
    record: int, facts: Facts, sentence: TaggedSentence, language: Language
) -> Iterator[tuple[_Written, tuple[str, ...], tuple[str, ...]]]:
    """Each with the words before it, the nearest first, and those after it."""
    words, links = [token.lower() for token in sentence.tokens], facts.structure.links
    amounts = {at: found for at, word in enumerate(words) if (found := _read(word, language))}
    named = [
        (one.start, links[one.entity]) for one in sentence.mentions if one.entity in links and not one.style
    ]
    tagged, lists = set[int](), facts.structure.lists
    listed = {
        f.object
        for f in (facts.facts if amounts else ())
        if f.subject in links or (f.subject, f.type) in lists
    }
    for start, end, entity, kind, *_ in sentence.mentions if amounts else ():
        words[start:end] = "@" * (end - start)
        # One of a list, with no name beside it, may be said as the greatest or as a total of one.
        nameless = not named and entity in listed
        tagged.update(range(start, end) if kind != Kind.PARAPHRASE and not nameless else ())
    words = ["#" if at in amounts else word for at, word in enumerate(words)]
    for at, amount in amounts.items():
        item = max([pair for pair in named if pair[0] < at], default=named[0] if named else (0, -1))[1]
        yield (
            _Written(record, item, *amount, at in tagged),
            (*words[:at][:-3:-1],),
            (*words[at + 1 : at + 3],),
        )


@cache
def _counting(language: Language) -> dict[str, tuple[float, int]]:
    return {word: (amount, 0) for amount, word in enumerate(language.numbers)}


def _read(word: str, language: Language) -> tuple[float, int] | None:
    """A written number's size and its decimals."""
    if not word[-1:].isdigit():
        return _counting(language).get(word)
    found = read_written(word, language.decimal)
    return found and (abs(float(found[0])), found[3])


def _hits(results: Reals, written: Reals) -> NDArray[np.bool_]:
    """Where results give the written numbers, if they are rounded to the nearest, down, and up."""
    errors = results - written
    return np.stack(
        [abs(errors) < 0.5 + _SLACK, *[abs(errors + way * (0.5 - _SLACK)) < 0.5 for way in (-1, 1)]]
    )


class _Search:
    """Tries every recipe with every choice of operands, on arrays of floats."""

    def __init__(self, records: Sequence[Facts], operands: Sequence[Operand]) -> None:
        self._records, self._operands, self._values = records, operands, cache(self._evaluate)
        self._chosen: list[int] = []
        """A formula that serves another place goes first, so that "rose by" and "fell by" share one."""
        self._uses = [(recipe, np.array(own)) for recipe in RECIPES if (own := recipe.uses(operands))]
        self._candidates = [
            (RECIPES.index(recipe), own) for recipe, uses in self._uses for own in uses.tolist()
        ]

    def _evaluate(self, record: int, item: int) -> list[float]:
        facts = self._records[record]
        scope = Scope(facts, item if item >= 0 else from_the_record(facts.structure))
        lists = ("", facts.facts[item].type if item >= 0 else "")

        def applies(operand: Operand) -> bool:
            """The greatest of one is no evidence for a greatest."""
            several = (
                operand.quantity is not Quantity.EXTREME or len(scope.all_found(operand.units[0][0])) > 1
            )
            return several and operand.items in lists

        results = [applies(one) and parse_expression(one.text).evaluate(scope) for one in self._operands]
        return [float(result) if isinstance(result, Decimal) else np.nan for result in results]

    def best(self, numbers: Sequence[_Written]) -> Formula | None:
        """The plainest formula that gives most of some numbers, unless a field does or chance could."""
        if not self._candidates:
            return None
        step = 10.0 ** -min(max(one.decimals for one in numbers), _FINEST)
        written = np.array([one.amount for one in numbers]) / step
        with np.errstate(all="ignore"):  # A record may lack a field, or have a zero to divide by.
            columns = np.array([self._values(one.record, one.item) for one in numbers]).T
            signed = np.concatenate([recipe.compute(*columns[uses.T]) for recipe, uses in self._uses]) / step
            large = int(np.argsort(written)[len(written) * 3 // 4])
            apart = abs(np.log(abs(signed[:, large, None]) / _SCALES / max(written[large], 1)))
            scales = _SCALES[np.nan_to_num(apart).argmin(axis=1)]
            results = abs(signed) / scales[:, None]
            fits = _hits(results, written).sum(axis=2).max(axis=0)
            # A formula must do better than a plainer one by more than a writer's slip.
            good = np.flatnonzero(fits >= max(fits.max() - len(numbers) // _SLIP, _FITS * len(numbers)))
            if not len(good) or self._candidates[good[0]][0] == RECIPES.index(AS_IT_IS):
                return None
            rounded = (abs(results - written) < _SLACK).sum(axis=1) < _FITS * len(numbers)
            negative = (signed < 0).sum(axis=1)
            new, recipes = ~np.isin(good, self._chosen), np.array([self._candidates[at][0] for at in good])
            order = np.lexsort((negative[good], -fits[good], recipes, scales[good], rounded[good], new))
            best = int(good[order[0]])
            # Rounding fits a few values in many ways, however often they recur.
            cases = np.unique(results[best], return_index=True)[1] if rounded[best] else slice(None)
            if _evidence(results[best, cases], written[cases]) < SURPRISE + log(len(self._candidates)):
                return None
        self._chosen.append(best)
        recipe, places = self._candidates[best]
        return RECIPES[recipe].formula([self._operands[at] for at in places])


def _evidence(results: Reals, written: Reals) -> float:
    """The gain in log-likelihood if each number comes from its own record's result, and not from any."""
    pairs = max(_hits(results[:, None], written), key=np.trace)
    hits, total = int(np.trace(pairs)), len(written)
    chance = (int(pairs.sum()) - hits + 1) / (total * (total - 1) + 2)
    return log_likelihood(hits, total) - hits * log(chance) - (total - hits) * log(1 - chance)

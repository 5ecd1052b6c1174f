"""Wordings of several fields, for a record that lacks one of them or has a list for one."""

from collections.abc import Callable, Container, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from plansmith.corpus.languages import Language
from plansmith.realizer.grammar.extraction import Node, Unit, mentioned, units_of
from plansmith.realizer.grammar.lexicon import Lexicon
from plansmith.realizer.grammar.symbols import CONJUNCTION
from plansmith.realizer.induction.phrases import Costed
from plansmith.realizer.induction.truth.faithfulness import Verdict
from plansmith.realizer.induction.values.value_classes import ValueClasses
from plansmith.realizer.phrasebook.wording import STANDING

_BORROWED = 1.0
_MOST_CHANGES = 2
_LEAST_SHARE = 0.05
"""Only a wording that writers often use is a model for others."""

_Children = tuple[Node | Unit | int, ...]
_Judge = Callable[[Node], Verdict | None]
_Prune = Callable[[Node, list[int]], Node | None]


class _SeriesItem(NamedTuple):
    """What stands between two commas, or after a verb, and says one fact."""

    start: int
    end: int
    verbless: bool
    after_conjunction: bool


class Variations:
    """Varies the wordings whose fields cannot be said alone."""

    def __init__(
        self,
        classes: ValueClasses,
        lexicon: Lexicon,
        language: Language,
        verbs: Container[object],
        listed: Container[str],
    ) -> None:
        self._classes, self._verbs, self._listed = classes, verbs, listed
        self._commas = lexicon.among(",")
        self._conjunctions = lexicon.among([language.conjunction]) | {CONJUNCTION}
        self._binding = lexicon.among(language.function_words - language.articles)
        self._lexicon, self._language = lexicon, language
        self._counting = lexicon.among(language.articles) | lexicon.among(language.copulas)

    def of(self, own: Sequence[Costed], judge: _Judge, prune: _Prune) -> list[Costed]:
        """Wordings for the sequences of tags that have none, or only under a narrower condition."""
        standing = [one for one in own if one.phrase.label in STANDING]
        known: dict[tuple[int, ...], list[set[str]]] = {}
        for one in standing:
            known.setdefault(_tags(one.phrase.children), []).append(set(one.tests))
        models = [
            one
            for one in standing
            if one.support[0] >= _LEAST_SHARE * one.support[1]
            if len(_tags(one.phrase.children)) > 1
            if any((tag,) not in known for tag in _tags(one.phrase.children))
            if not self._classes.signature(_tags(one.phrase.children)[0]).triple
        ]
        shorter: list[Costed] = []
        last = sorted(models, key=lambda one: one.costs[-1])
        for _ in range(_MOST_CHANGES):
            last, longer = [], last
            for one in longer:
                for children in self._without_a_part(one.phrase.children):
                    phrase = one.phrase._replace(children=children)
                    others = known.get(_tags(children), [])
                    if not any(tests <= set(one.tests) for tests in others) and (verdict := judge(phrase)):
                        last.append(Costed(phrase, one.costs + _BORROWED, one.source, verdict.tests))
                        shorter.append(last[-1])
                        known[_tags(children)] = [*others, set(verdict.tests), set(one.tests)]
        lists = [
            one._replace(phrase=one.phrase._replace(children=children), costs=one.costs + _BORROWED)
            for one in (*models, *shorter)
            for children in self._with_a_list(one.phrase.children)
            if not any(tests <= set(one.tests) for tests in known.get(_tags(children), ()))
        ]
        return [*shorter, *lists, *self._plainer(models, known, judge, prune)]

    def _plainer(
        self,
        models: Sequence[Costed],
        known: dict[tuple[int, ...], list[set[str]]],
        judge: _Judge,
        prune: _Prune,
    ) -> Iterator[Costed]:
        """Each without a noun's modifier that has a condition, for what is neither "minor" nor "strong"."""
        for one in [one for one in models if one.tests]:
            others = known[_tags(one.phrase.children)]
            for at, (leaf, following) in enumerate(pairwise(one.phrase.children)):
                word = isinstance(leaf, int) and leaf > CONJUNCTION and self._is_noun(following)
                phrase = prune(one.phrase, [at]) if word else None
                verdict = phrase and judge(phrase)
                if phrase and verdict and not any(tests <= set(verdict.tests) for tests in others):
                    others.append(set(verdict.tests))
                    yield Costed(phrase, one.costs + 2 * _BORROWED, one.source, verdict.tests)

    def _is_noun(self, leaf: object) -> bool:
        return isinstance(leaf, int) and leaf >= 0 and self._language.is_plain_noun(self._lexicon.words[leaf])

    def _without_a_part(self, children: _Children) -> Iterator[_Children]:
        """Drop one of the things in a series: "has [a hood,] long sleeves, a zip[, and two pockets]"."""
        for at, leaf in enumerate(children[:-1]):
            # Of bare values in a row, each describes the same noun: "blue [checked] casual shirt".
            if (
                isinstance(leaf, Unit)
                and at > 1
                and isinstance(children[at - 2], Unit)
                and mentioned(children[at + 1]) >= 0
            ):
                yield children[: at - 1] + children[at + 1 :]
        ends = [at for at, leaf in enumerate(children) if leaf in self._commas] + [len(children)]
        parts = [self._item(children, start + 1, end) for start, end in pairwise([-1, *ends])]
        for part, following in pairwise(parts):
            if not (part and following and following.verbless) or part.after_conjunction:
                continue
            before, own = children[: part.start], children[part.start : part.end]
            if not following.after_conjunction:
                yield before + children[following.start :]
            elif part.verbless and following.end == len(children):
                yield before + children[following.start :]
                yield (*before, children[following.start], *own)

    def _item(self, children: _Children, start: int, end: int) -> _SeriesItem | None:
        verbs = [at for at in range(start, end) if children[at] in self._verbs]
        start = verbs[-1] + 1 if verbs else start
        if not start or len(units_of(children[start:end])) != 1:
            return None
        joined = children[start] in self._conjunctions
        return (
            None if children[start + joined] in self._binding else _SeriesItem(start, end, not verbs, joined)
        )

    def _with_a_list(self, children: _Children) -> Iterator[_Children]:
        """Put a list for one value, or one for a list, where no neighbour shows how many there are."""
        for at, leaf in enumerate(children):
            if isinstance(leaf, Unit) and mentioned(children[at - 1]) == leaf.object:
                first = self._classes.members[leaf.tag][0]
                around = [*children[max(0, at - 2) : at - 1], *children[at + 1 : at + 2]]
                shows = any(word in self._counting or word in self._verbs for word in around)
                if first.signature.type in self._listed and not (first.signature.members or shows):
                    other = leaf._replace(tag=self._classes.counterpart(leaf.tag))
                    yield (*children[:at], other, *children[at + 1 :])


def _tags(children: _Children) -> tuple[int, ...]:
    return tuple(unit.tag for unit in units_of(children))

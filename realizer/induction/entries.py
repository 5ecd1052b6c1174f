"""The phrases of a corpus as the entries of a phrasebook."""

from collections import Counter
from collections.abc import Collection, Sequence
from functools import reduce

import numpy as np

from plansmith.corpus.annotations import TaggedCorpus
from plansmith.corpus.conditions.columns import Scale
from plansmith.corpus.conditions.merging import implies, merged
from plansmith.corpus.conditions.tables import Tables
from plansmith.corpus.expressions.syntax import conjunction, conjuncts, quote
from plansmith.corpus.languages import LANGUAGES
from plansmith.realizer.grammar.arrays import ANY_TYPE, Floats
from plansmith.realizer.grammar.extraction import Node, mentioned, units_of
from plansmith.realizer.grammar.lexicon import SLOT_WORD, Lexicon
from plansmith.realizer.grammar.symbols import unpack
from plansmith.realizer.grammar.tagset import PATTERN_TAGS
from plansmith.realizer.induction.phrases import Costed
from plansmith.realizer.induction.syntax.brackets import Bracketer
from plansmith.realizer.induction.truth.faithfulness import Judge
from plansmith.realizer.induction.values.value_classes import Signature, ValueClasses
from plansmith.realizer.phrasebook.from_trees import Meaning, by_name_wording, to_wording
from plansmith.realizer.phrasebook.patterns import names_in
from plansmith.realizer.phrasebook.wording import ANYTHING, STANDING, Phrase, Wording

_SET_PIECE, _USUAL = 5, 0.25


def said_rates(corpus: TaggedCorpus) -> dict[str, float]:
    """For each type, the share of its facts that a text says. A member counts where its item is named."""
    said, could = Counter[str](), Counter[str]()
    for facts, texts in corpus.with_facts():
        for text in texts:
            numbers = {one.fact for sentence in text for one in sentence.said}
            said.update([facts.facts[number].type for number in numbers])
            links = facts.structure.links
            could.update(
                [f.type for f in facts.facts if f.subject not in links or links[f.subject] in numbers]
            )
    return {kind: said[kind] / count for kind, count in could.items()}


class Entries:
    """Writes the phrases of one corpus."""

    def __init__(
        self,
        corpus: TaggedCorpus,
        classes: ValueClasses,
        lexicon: Lexicon,
        views: Sequence[str],
        bracketer: Bracketer,
        judge: Judge,
        phrases: Sequence[Costed],
    ) -> None:
        self._ids = [str(record.id) for record, _ in corpus.records]
        self._classes, self._lexicon, self._views = classes, lexicon, views
        self._phrases = phrases
        self._frames = {number: self._frame(*opening) for opening, number in bracketer.frames.items()}
        self._continued = {one.phrase.frame for one in phrases if one.phrase.follows >= 0}
        tags = [[unit.tag for unit in units_of(one.phrase.children)] for one in phrases]
        self._alone = {
            own[0]
            for own, one in zip(tags, phrases, strict=True)
            if len(own) == 1 and one.phrase.label in STANDING
        }
        self._together = {tag for own in tags if len(own) > 1 for tag in own}
        self._usual = {
            tag
            for own, one in zip(tags, phrases, strict=True)
            if len(own) > 1 and one.support[0] > _USUAL * one.support[1]
            for tag in own
        }
        worded, nothings = {tag for own in tags for tag in own}, LANGUAGES[corpus.language].nothings
        self._meanings = {}
        for tag in range(len(PATTERN_TAGS), len(classes.types)):
            meaning = classes.meaning(tag, worded, nothings)
            self._meanings[tag] = meaning._replace(tests=(*meaning.tests, *judge.precedents.of_tag(tag)))

    def _frame(self, words: Sequence[int | None], before_object: bool) -> str:
        texts = [
            "_" if word is None or SLOT_WORD in self._lexicon.lower[word] else self._lexicon.lower[word]
            for word in words
        ]
        return " ".join([*texts, *["..."] * before_object])

    def dependent(self) -> set[str]:
        """The types that have wordings, but only together with others."""
        types = [
            {self._classes.signature(tag).type for tag in tags} for tags in (self._together, self._alone)
        ]
        return types[0] - types[1]

    def bystanders(self, tables: Tables) -> set[str]:
        """The numbers that vary and have no wording, in an object of which another member has one."""
        worded = {self._classes.signature(tag).type for tag in self._together | self._alone}
        objects = {kind.rpartition(".")[0] for kind in worded} - {""}
        return {
            kind
            for kind, column in tables.of_records.fields.items()
            if kind not in worded and kind.rpartition(".")[0] in objects
            if column.scale is Scale.AMOUNT and len(column.keys) > 1
        }

    def _is_set_piece(self, phrase: Node) -> bool:
        """Whether a long sentence is the only way to say its fields, and yet too rare to shape the plan.

        It is filed under its first field, and says the others at that one's place.
        """
        tags = [unit.tag for unit in units_of(phrase.children)]
        firsts = [self._classes.members[tag][0] for tag in tags] if len(tags) >= _SET_PIECE else []
        plain = all(
            one.signature == Signature(one.signature.type) and not (one.many or one.phrased) for one in firsts
        )
        own = 2 * len(self._alone.intersection(tags)) < len(set(tags)) == len(tags)
        return bool(firsts) and plain and own and phrase.label in STANDING and self._usual.isdisjoint(tags)

    def _signs(self, phrase: Node) -> list[Meaning]:
        """The meaning of each tag. A slot that drops a number's sign is for negative numbers."""
        views = {
            mentioned(leaf): self._views[unpack(leaf)[2]]
            for leaf in phrase.children
            if isinstance(leaf, int) and mentioned(leaf) >= 0
        }
        meanings = []
        for unit in units_of(phrase.children):
            meaning = self._meanings[unit.tag]
            unsigned = "abs(value" in views.get(unit.object, "")
            meanings.append(meaning._replace(tests=(*meaning.tests, *["value < 0"] * unsigned)))
        return meanings

    def _wording(self, one: Costed) -> Wording | None:
        """None if its words ask for what cannot be so at once."""
        phrase, units = one.phrase, units_of(one.phrase.children)
        if units[0].tag < len(PATTERN_TAGS):
            wording = by_name_wording(phrase, list(PATTERN_TAGS)[units[0].tag], self._lexicon.words)
        else:
            wording = to_wording(phrase, self._signs(phrase), self._lexicon.words, self._views.__getitem__)
        follows = phrase.follows
        said = [quote(name) for name in names_in(wording.text)]
        asked = (
            reduce(str.removeprefix, [f"not has({name}) or " for name in said], test) for test in one.tests
        )
        own, tests = conjuncts(wording.when), merged(part for test in asked for part in conjuncts(test))
        if tests is None or merged([*own, *tests]) is None:
            return None
        if any(f"not has({name})" in tests for name in said):
            return None
        known = [*own, *[f"has({name})" for name in said]]
        tests = [test for test in tests if not any(implies(other, test) for other in known)]
        if self._is_set_piece(phrase):
            wording, units = (
                wording._replace(label=quote(self._classes.signature(units[0].tag).type)),
                units[:1],
            )
        return wording._replace(
            when=conjunction([*own, *tests]),
            after=ANYTHING
            if follows == ANY_TYPE
            else self._classes.signatures[follows].type
            if follows >= 0
            else "",
            frame=self._frames[phrase.frame] if phrase.frame >= 0 and phrase.frame in self._continued else "",
            cost=round(max(0.0, float(one.costs[-1])), 2),
            support=one.support,
            source=self._ids[one.source] if one.source >= 0 else "",
            movable=len(units) > 1
            and phrase.label in STANDING
            and any(u.tag not in self._alone for u in units),
        )

    def _written(self, phrases: Sequence[Costed], folds: int) -> tuple[list[Wording], Floats]:
        """Those of the whole corpus. One that only a fold would use is not worth a line."""
        kept = [
            (own, one.costs[:-1]) for one in phrases if one.costs[-1] < np.inf and (own := self._wording(one))
        ]
        kept.sort(key=lambda pair: (pair[0].label in PATTERN_TAGS, pair[0].label, pair[0].cost, pair[0].text))
        costs = np.array([costs for _, costs in kept], np.float64).reshape(len(kept), folds).T
        return [wording for wording, _ in kept], np.maximum(costs, 0)

    def wordings(self, subject_lists: Collection[str], folds: int) -> tuple[tuple[Wording, ...], Floats]:
        """The phrasebook's wordings, and their costs in each fold."""
        wordings, costs = self._written(self._phrases, folds)
        implied = [Wording(quote(kind), "", phrase=Phrase.IMPLIED) for kind in sorted(subject_lists)]
        return (*wordings, *implied), np.concatenate([costs, np.zeros((folds, len(implied)))], axis=1)

    def instances(self, sentences: Sequence[Costed], folds: int) -> tuple[tuple[Wording, ...], Floats]:
        """The instances, and their costs in each fold."""
        wordings, costs = self._written(sentences, folds)
        return tuple(wordings), costs

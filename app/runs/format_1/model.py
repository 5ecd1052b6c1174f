"""The `model/` folder of a format-1 run, converted in memory."""

import io
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any, Self

import numpy as np

from plansmith.corpus.errors import PlansmithError
from plansmith.corpus.languages import LANGUAGES
from plansmith.realizer.grammar.arrays import Floats
from plansmith.realizer.grammar.extraction import units_of
from plansmith.realizer.grammar.lexicon import Lexicon
from plansmith.realizer.grammar.rules import RuleReader
from plansmith.realizer.grammar.tagset import PATTERN_TAGS, Tagset
from plansmith.realizer.induction.backoff import built_in
from plansmith.realizer.learned import Edits, FoldCosts, Learned, SentenceHabits
from plansmith.realizer.phrasebook.from_trees import by_name_wording
from plansmith.realizer.phrasebook.wording import Phrasebook, Wording
from plansmith.realizer.realizer import Realizer
from plansmith.realizer.settings import RealizerSettings
from plansmith.runs.format_1.archive import OPENER_MARK, VERB_MARK, Archive, costs_of
from plansmith.runs.format_1.background import Schema, read_background
from plansmith.runs.format_1.wordings import Placed, Rewriter

_PHRASE_AS_INSTANCE = round(123 / 1024, 4)


def _habits(archive: Archive) -> SentenceHabits:
    """Two types stay apart if all of their objects' forms did."""
    table, places = archive.arrays["apart"], dict[str, list[int]]()
    for at, kind in enumerate(archive.kinds[: len(table)]):
        places.setdefault(kind.type, []).append(at)
    apart = {}
    for name, own in places.items():
        row = np.asarray(table[own].all(axis=0)).tolist()
        if others := [other for other, theirs in places.items() if all(map(row.__getitem__, theirs))]:
            apart[name] = others
    verbs, openers = archive.marked(VERB_MARK), archive.marked(OPENER_MARK)
    return SentenceHabits(archive.conjunction, verbs, openers, archive.header["longest"], apart)


def _in_folds(placed: Sequence[Placed], whole: Floats, folds: Floats) -> Floats:
    """What a wording costs beyond its rule, it costs in every fold."""
    places = [at for at, _ in placed]
    beyond = np.array([wording.cost for _, wording in placed]) - costs_of(whole)[places]
    return np.asarray(np.maximum(costs_of(folds)[:, places] + beyond, 0))


def _readable(placed: Sequence[Placed]) -> list[Placed]:
    reader, kept = RuleReader(Lexicon("", ""), Tagset(), lambda _: ()), []
    for at, wording in placed:
        with suppress(PlansmithError):
            reader.read(wording)
            kept.append((at, wording))
    return kept


class ConvertedModel:
    """Made from `realizer.npz`, and the schema and the realizer's settings in `run.json`."""

    def __init__(self, archive: Archive, schema: Schema, settings: Mapping[str, Any]) -> None:
        self._archive = archive
        self._background = read_background(archive, schema)
        self._language, self._settings = (
            LANGUAGES[self._background.style.language],
            RealizerSettings(**settings),
        )
        rewriter = Rewriter(archive, schema, self._background.domain, self._language)
        self._wordings = list(rewriter.wordings())
        self._instances = list(rewriter.instances(_PHRASE_AS_INSTANCE))
        try:
            self.realizer = self._compiled()
        except PlansmithError:
            # Format 1 had other limits, such as none on the facts in a wording. Looking costs a second pass.
            self._wordings, self._instances = _readable(self._wordings), _readable(self._instances)
            self.realizer = self._compiled()

    @classmethod
    def of(cls, data: bytes, schema: Schema, settings: Mapping[str, Any]) -> Self | None:
        """None if the archive is today's."""
        with np.load(io.BytesIO(data), allow_pickle=False) as arrays:
            return cls(Archive(arrays), schema, settings) if "sources.starts" in arrays else None

    def _lacking(self, labels: set[str]) -> list[Wording]:
        """Today's wordings by name, for the cases that format 1 did not tell apart."""
        lexicon, found = Lexicon(self._language.genitive, self._archive.conjunction), []
        for pattern in built_in(lexicon, self._language, 1):
            label = list(PATTERN_TAGS)[units_of(pattern.phrase.children)[0].tag]
            if label not in labels:
                wording = by_name_wording(pattern.phrase, label, lexicon.words)
                found.append(wording._replace(cost=float(pattern.costs[0])))
        return found

    def _compiled(self) -> Realizer:
        own = [wording for _, wording in self._wordings]
        book = Phrasebook((*own, *self._lacking({wording.label for wording in own})))
        instances = tuple(wording for _, wording in self._instances)
        learned = Learned(book, instances, _habits(self._archive), self._settings)
        return Realizer.compile(self._background, learned, Edits())[0]

    def fold_costs(self, rules: Floats, instances: Floats) -> FoldCosts:
        """Given the weights in `folds.npz`."""
        arrays = self._archive.arrays
        return FoldCosts(
            _in_folds(self._wordings, arrays["grammar.weights"], rules),
            _in_folds(self._instances, arrays["base.weights"], instances),
        )

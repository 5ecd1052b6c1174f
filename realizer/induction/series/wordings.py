"""The wordings of a series: openings, terms that continue any of them, and tails.

Writers seldom repeat a whole series, so its parts are counted apart. In "finished with 9 points and four
assists in 30 minutes", "finished with" is the opening, "four assists" a term and "in 30 minutes" a tail.
"""

from collections import Counter, defaultdict
from collections.abc import Container, Sequence
from typing import NamedTuple

import numpy as np

from plansmith.corpus.annotations import TaggedCorpus
from plansmith.corpus.conditions.tables import Tables
from plansmith.corpus.expressions.syntax import SUBJECT, conjunction
from plansmith.corpus.languages import LANGUAGES
from plansmith.corpus.words import name_terms
from plansmith.realizer.induction.series.lines import Line, LineReader, Segment, Use, guards, lines_of, spelt
from plansmith.realizer.induction.series.openings import WITNESSES, Sample, find_openings
from plansmith.realizer.learned import SentenceHabits
from plansmith.realizer.phrasebook.notation import Says, spell_label
from plansmith.realizer.phrasebook.wording import ANYTHING, SERIES, Phrase, Wording

_USUAL_TERM, _USUAL_TAIL = 0.5, 0.2
"""The share of a type's pieces that its words must have."""
_RIVALS, _SYNONYMS = 0.1, 0.3
"""The share of writers who may put another word for one of several, and for a figure's only noun."""
_IN_SERIES = 0.25
"""The share of a list's lines that must have two terms or more."""
_MOST_OPENINGS = 10
_OUT_OF_TURN = 2.0
"""What it costs to open with another member than writers do."""

_Types = tuple[str, ...]


class _Words(NamedTuple):
    """How some types are usually put."""

    text: str
    uses: list[Use]
    chances: int


class SeriesFinder:
    """Finds the series of one corpus."""

    def __init__(self, corpus: TaggedCorpus, tables: Tables, habits: SentenceHabits) -> None:
        self._corpus, self._tables, self._verbs = corpus, tables, frozenset(habits.verbs)
        self._language, self._coordinates = LANGUAGES[corpus.language], bool(habits.conjunction)
        self._reader = LineReader(self._language, habits)

    def of_items(self, lists: Container[str]) -> list[list[Wording]]:
        """The wordings for each of these lists, or each pool of them, whose items are given in series."""
        groups = defaultdict[str, list[Line]](list)
        for line in lines_of(self._corpus, self._reader.of_items) if self._coordinates else ():
            number, structure = line.pieces[0].facts[0], line.facts.structure
            if structure.facts[structure.links[structure.facts[number].subject]].type in lists:
                groups[self._tables.place(line.record, line.facts, number).table.kind].append(line)
        return [found for kind, lines in groups.items() if kind and (found := self._series(lines))]

    def _usable(self, piece: Segment) -> bool:
        unfit = self._verbs, self._language.opinions, self._language.hedges, self._language.gendered
        return piece.sound and not any(token.text in words for token in piece.tokens for words in unfit)

    def _is_contested(self, text: str, texts: Sequence[str], types: _Types) -> bool:
        """Whether a word outside the field's name has rivals: "two flap pockets", "two patch pockets"."""
        language, words = self._language, text.split()
        terms = [term for kind in types for term in name_terms(kind.rpartition(".")[2])]
        claims = [
            at for at, word in enumerate(words) if word.isalpha() and word not in self._reader.particles
        ]
        alike = [other for other in map(str.split, texts) if len(other) == len(words)]
        for at in claims:
            said = Counter(
                own[at] for own in alike if own[:at] + own[at + 1 :] == words[:at] + words[at + 1 :]
            )
            rivals = said.total() - said[words[at]]
            named = any(language.related(words[at].lower(), term) for term in terms)
            if not named and rivals > max(1, (_RIVALS if len(claims) > 1 else _SYNONYMS) * said.total()):
                return True
        return False

    def _usual(self, uses: Sequence[Use], share: float) -> _Words | None:
        """The commonest words of some pieces, less any addition; none if the record decides among them."""
        # After the number one, words may have another form.
        uses = [
            use for use in uses if len(use[1].facts) > 1 or not use[0].facts.value(use[1].facts[0]).is_one
        ]
        texts = [spelt(piece.tokens) for _, piece in uses]
        records = Counter(
            text for text, _ in {(text, use[0].record) for text, use in zip(texts, uses, strict=True)}
        )
        text = max(sorted(records), key=records.__getitem__, default="")
        text = min(
            [own for own in records if records[own] > 1 and f"{text} ".startswith(f"{own} ")], default=text
        )
        used = np.array([f"{own} ".startswith(f"{text} ") for own in texts], np.bool_)
        own = [use for use, has in zip(uses, used, strict=True) if has]
        if len({line.record for line, _ in own}) < WITNESSES or used.mean() < share:
            return None
        if self._is_contested(text, texts, own[0][0].types(own[0][1])):
            return None
        if Sample(self._tables, [(line, piece.facts[0]) for line, piece in uses]).explain(used):
            return None
        return _Words(text, own, len(uses))

    def _terms(self, lines: Sequence[Line]) -> dict[_Types, _Words]:
        uses, listed, several = defaultdict[_Types, list[Use]](list), Counter[_Types](), 0
        for line in lines:
            own = [
                piece
                for piece in line.pieces
                if self._usable(piece) and not piece.bound and len(piece.facts) == 1 < len(piece.tokens)
            ]
            several += len(own) > 1
            listed.subtract([line.types(piece) for piece in line.pieces if piece.bound])
            for piece in own:
                uses[line.types(piece)].append((line, piece))
                listed[line.types(piece)] += len(own) > 1
        if several < _IN_SERIES * len(lines):
            return {}
        found = {
            types: self._usual(own, _USUAL_TERM) for types, own in uses.items() if listed[types] >= WITNESSES
        }
        return {types: words for types, words in found.items() if words}

    def _tails(self, lines: Sequence[Line], terms: Container[_Types]) -> dict[_Types, _Words]:
        uses = defaultdict[_Types, list[Use]](list)
        for line in lines:
            for piece in line.pieces[1:]:
                types = line.types(piece)
                own = len(set(types)) == len(types) and not any((kind,) in terms for kind in types)
                if piece.bound and own and self._usable(piece):
                    uses[types].append((line, piece))
        found = {types: self._usual(own, _USUAL_TAIL) for types, own in uses.items()}
        return {types: words for types, words in found.items() if words}

    def _series(self, lines: Sequence[Line]) -> list[Wording]:
        terms = self._terms(lines)
        firsts = Counter(line.types(line.pieces[0]) for line in lines)
        lead = max(terms, key=firsts.__getitem__, default=())
        led = [
            line
            for line in lines
            if line.types(line.pieces[0]) == lead and self._is(line, line.pieces[0], terms)
        ]
        if len(terms) < 2 or not led:
            return []
        tails = self._tails(lines, terms)
        # A word that closes the clause, as a German participle does, would pass for part of the last term.
        inner = {spelt(piece.tokens) for line in lines for piece in line.pieces[:-1]}
        whole = {
            at
            for at, line in enumerate(led)
            if len(line.pieces) > 1
            and (self._is(line, line.pieces[1], terms | tails) or line.pieces[1].bound)
            if any(piece.last and _may_end(piece, inner) for piece in line.pieces)
        }
        openings = find_openings(
            led, whole, self._tables, self._language, self._verbs, self._reader.particles
        )
        plain = [one for one in openings if one.bare and not one.firm]
        if not plain:
            return []
        usual = max(plain, key=lambda one: (not one.tests, one.support[0]))
        found = []
        for one in [*[own for own in openings if own is not usual][: _MOST_OPENINGS - 1], usual]:
            wording = self._wording(
                lead, terms[lead], Phrase.PREDICATE, one.text, () if one is usual else one.tests
            )
            source = str(self._corpus.records[one.source].record.id)
            found.append(wording._replace(cost=one.cost, support=one.support, source=source))
        found.sort(key=lambda one: one.cost)
        for types, words in terms.items():
            found.append(self._wording(types, words, Phrase.TERM))
            if types != lead:
                found.append(
                    self._wording(types, words, Phrase.PREDICATE, usual.text)._replace(
                        cost=_OUT_OF_TURN, support=(0, 0)
                    )
                )
        return [*found, *[self._wording(types, words, Phrase.TAIL) for types, words in tails.items()]]

    @staticmethod
    def _is(line: Line, piece: Segment, known: dict[_Types, _Words]) -> bool:
        """Whether a piece has its types' usual words, or as many others."""
        words = known.get(line.types(piece))
        return words is not None and len(spelt(piece.tokens).split()) == len(words.text.split())

    def _wording(
        self, types: _Types, words: _Words, phrase: Phrase, opening: str = "", tests: Sequence[str] = ()
    ) -> Wording:
        return Wording(
            spell_label(Says(kind, SUBJECT, kind) for kind in types),
            f"{{subject}} {opening} {words.text}" if opening else words.text,
            conjunction([*guards(words.uses), *tests]),
            phrase,
            after="" if opening else ANYTHING,
            frame=SERIES,
            support=(len(words.uses), words.chances),
            source=str(words.uses[0][0].facts.record.id),
        )


def _may_end(piece: Segment, inner: Container[str]) -> bool:
    """Whether a piece that ends its sentence holds no word that the sentence needs."""
    after = [token.fact >= 0 for token in reversed(piece.tokens)]
    return spelt(piece.tokens) in inner or True in after[:2]

"""Clauses for a party's own figures, from what writers say of either party: "the Owls shot 48 percent"."""

from collections import Counter, defaultdict
from collections.abc import Container, Iterator, Mapping, Sequence
from functools import cache, partial
from itertools import takewhile
from typing import NamedTuple

from plansmith.corpus.annotations import TaggedCorpus
from plansmith.corpus.expressions.syntax import conjunction, quote, renamed
from plansmith.corpus.facts.pools import OTHER_PARTY, OWN_PARTY, party_of
from plansmith.corpus.facts.roles import member_of
from plansmith.corpus.facts.table import RECORD
from plansmith.corpus.languages import LANGUAGES
from plansmith.realizer.induction.series.lines import Is, Line, LineReader, Use, guards, lines_of, spelt
from plansmith.realizer.induction.series.openings import WITNESSES
from plansmith.realizer.learned import SentenceHabits
from plansmith.realizer.phrasebook.notation import Placeholder, read_text
from plansmith.realizer.phrasebook.wording import Phrase, Wording


class _FigureWords(NamedTuple):
    """Those before a figure, those after it, and as many of the latter as a second clause must repeat."""

    before: str
    after: str
    unit: str


class _Clause(NamedTuple):
    type: str
    words: _FigureWords
    use: Use
    support: tuple[int, int]

    def _parts(self) -> tuple[str, list[str]]:
        """Its slot and its tests."""
        line, piece = self.use
        names = {line.types(piece)[0]: self.type}
        (slot,) = read_text(piece.tokens[0].text)
        assert isinstance(slot, Placeholder)
        slot = slot._replace(expression=renamed(slot.expression, names))
        return str(slot), [renamed(test, names) for test in guards([self.use])]

    def wording(self, joint: str = "", other: "_Clause | None" = None) -> Wording:
        """Alone, or as one sentence with the other party's."""
        (before, after, unit), (slot, tests) = self.words, self._parts()
        text, phrase = f"{before} {slot}{after}", Phrase.SENTENCE if other else Phrase.CLAUSE
        if other:
            slot, more = other._parts()
            text, tests = f"{text}{joint} {before.replace(OWN_PARTY, OTHER_PARTY)} {slot}{unit}", tests + more
        source = str(self.use[0].facts.record.id)
        return Wording(
            quote(self.type), text, conjunction(tests), phrase, support=self.support, source=source
        )


def _joint(corpus: TaggedCorpus, default: str) -> str:
    """What writers put between two clauses that give the same figure of each party: ", while"."""
    language, found = LANGUAGES[corpus.language], Counter[str]()
    for facts, texts in corpus.with_facts():
        for sentence in (sentence for text in texts for sentence in text):
            figures = defaultdict[str, dict[str, int]](dict)
            for number, (_, place) in sentence.said:
                party, member = party_of(facts.structure, number)
                if party and facts.facts[number].subject == RECORD and facts.value(number).amount is not None:
                    figures[member][party] = sentence.mentions[place].start
            starts = {mention.start for mention in sentence.mentions}
            for start, end in (sorted(own.values()) for own in figures.values() if len(own) > 1):
                for at in range(start, end - 2):
                    comma, word, after = sentence.tokens[at : at + 3]
                    joins = word in language.pointing and word not in language.pronouns
                    if comma == "," and joins and (at + 2 in starts or after in language.articles):
                        found[f", {word}"] += 1
    return next((joint for joint, count in found.most_common(1) if count > 1), f", {default}")


def _clauses(verb: str, lines: Sequence[Line], particles: Container[str]) -> Iterator[_Clause]:
    """A verb may belong to a role, as "won by" does, so it serves only the types that it was seen with."""
    end, count = Counter(spelt(line.pieces[0].tokens[1:]) for line in lines).most_common(1)[0]
    # Of a party's names, that with an article is the surest to be its own.
    subject = max((spelt(line.subject) for line in lines), key=lambda name: (len(name.split()), name))
    for line in lines if count >= max(WITNESSES, len(lines) / 2) else ():
        (kind,), piece = line.types(line.pieces[0]), line.pieces[0]
        if spelt(piece.tokens[1:]) == end:
            unit = list(takewhile(lambda token: token.text not in particles, piece.tokens))
            after, short = (spelt(own).removeprefix(piece.tokens[0].text) for own in (piece.tokens, unit))
            yield _Clause(
                kind, _FigureWords(f"{subject} {verb}", after, short), (line, piece), (count, len(lines))
            )


def party_clauses(corpus: TaggedCorpus, habits: SentenceHabits, worded: Container[str]) -> list[Wording]:
    """A clause for each figure that is not `worded`, and a sentence for both parties' at once."""
    if not corpus.domain.pools:
        return []
    language, verbs = LANGUAGES[corpus.language], frozenset(habits.verbs)
    reader, small = LineReader(language, habits), language.function_words - verbs
    groups = defaultdict[tuple[str, str], list[Line]](list)
    for line in lines_of(corpus, reader.of_parties):
        piece, words = line.pieces[0], [token.text for token in line.opening]
        bare = (
            words and words[0].isalpha() and words[0] not in small and reader.particles.issuperset(words[1:])
        )
        single = piece.sound and len(piece.facts) == 1 and piece.tokens[0].what is Is.FIGURE
        # Where articles are not known, only a name that opens its sentence is sure to be whole.
        if (
            (language.articles or line.first)
            and bare
            and single
            and verbs.isdisjoint(token.text for token in piece.tokens)
        ):
            groups[party_of(line.facts.structure, piece.facts[0])[1], " ".join(words)].append(line)
    found = defaultdict[str, dict[str, _Clause]](dict)
    for (member, verb), lines in sorted(groups.items(), key=lambda pair: -len(pair[1])):
        if verb.split()[0] in verbs or sum(line.first for line in lines) > 1:
            for clause in _clauses(verb, lines, reader.particles):
                if clause.type not in worded:
                    found[member].setdefault(clause.type, clause)
    domain, types, wordings = corpus.domain, corpus.types(), list[Wording]()
    roles, joint = [role.name for role in domain.roles], cache(partial(_joint, corpus, habits.conjunction))
    for member, own in found.items():
        ranked, sided = (
            [kind for side in sides for kind in types if member_of(side, kind) == member]
            for sides in (roles, domain.parties)
        )
        if _alike(ranked, own):
            # What is said alike of both roles also serves in a tie, where the parties have none.
            own |= {
                kind: own[ranked[0]]._replace(type=kind)
                for kind in sided
                if kind not in worded and kind not in own
            }
        wordings += [clause.wording() for clause in own.values()]
        for pair in (ranked, sided) if habits.conjunction else ():
            if _alike(pair, own):
                wordings.append(own[pair[0]].wording(joint(), own[pair[1]]))
    return wordings


def _alike(pair: Sequence[str], clauses: Mapping[str, _Clause]) -> bool:
    """Whether both of two types have a clause, and in the same words."""
    words = {clauses[kind].words if kind in clauses else None for kind in pair}
    return len(pair) == 2 and len(words) == 1 and None not in words

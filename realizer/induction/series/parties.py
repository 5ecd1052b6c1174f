"""Clauses for a party's own figures, from what writers say of either party: "the Owls shot 48 percent"."""

from collections import Counter, defaultdict
from collections.abc import Container, Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple

from plansmith.corpus.annotations import TaggedCorpus
from plansmith.corpus.expressions.syntax import conjunction, quote
from plansmith.corpus.facts.pools import OTHER_PARTY, OWN_PARTY, party_of
from plansmith.corpus.facts.roles import member_of
from plansmith.corpus.facts.table import RECORD
from plansmith.corpus.languages import LANGUAGES
from plansmith.realizer.induction.series.lines import Is, Line, LineReader, guards, lines_of, spelt
from plansmith.realizer.induction.series.openings import WITNESSES
from plansmith.realizer.learned import SentenceHabits
from plansmith.realizer.phrasebook.wording import Phrase, Wording


class _Clause(NamedTuple):
    wording: Wording
    short: str
    """Its text where it follows its like, and what they share is understood."""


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


def _clauses(verb: str, lines: Sequence[Line], particles: Container[str]) -> Iterator[tuple[str, _Clause]]:
    """A verb may belong to a role, as "won by" does, so it serves only the types that it was seen with."""
    end, count = Counter(spelt(line.pieces[0].tokens[1:]) for line in lines).most_common(1)[0]
    # Of a party's names, that with an article is the surest to be its own.
    subject = max((spelt(line.subject) for line in lines), key=lambda name: (len(name.split()), name))
    for line in lines if count >= max(WITNESSES, len(lines) / 2) else ():
        (kind,), piece = line.types(line.pieces[0]), line.pieces[0]
        if spelt(piece.tokens[1:]) == end:
            text, when = f"{subject} {verb} {spelt(piece.tokens)}", conjunction(guards([(line, piece)]))
            wording = Wording(quote(kind), text, when, Phrase.CLAUSE)
            short = spelt(list(takewhile(lambda token: token.text not in particles, piece.tokens)))
            wording = wording._replace(support=(count, len(lines)), source=str(line.facts.record.id))
            yield kind, _Clause(wording, f"{subject} {verb} {short}".replace(OWN_PARTY, OTHER_PARTY))


def party_clauses(corpus: TaggedCorpus, habits: SentenceHabits, worded: Container[str]) -> list[Wording]:
    """A clause for each figure that is not `worded`, and a sentence for both parties' at once."""
    if not corpus.domain.pools:
        return []
    language, verbs = LANGUAGES[corpus.language], frozenset(habits.verbs)
    reader, small = LineReader(language, habits.conjunction, verbs), language.function_words - verbs
    groups = defaultdict[tuple[str, str], list[Line]](list)
    for line in lines_of(corpus, reader.of_parties):
        piece, words = line.pieces[0], [token.text for token in line.opening]
        bare = (
            words and words[0].isalpha() and words[0] not in small and reader.particles.issuperset(words[1:])
        )
        single = piece.sound and len(piece.facts) == 1 and piece.tokens[0].what is Is.FIGURE
        if bare and single and verbs.isdisjoint(token.text for token in piece.tokens):
            groups[party_of(line.facts.structure, piece.facts[0])[1], " ".join(words)].append(line)
    found = defaultdict[str, dict[str, _Clause]](dict)
    for (member, verb), lines in sorted(groups.items(), key=lambda pair: -len(pair[1])):
        if verb.split()[0] in verbs or sum(line.first for line in lines) > 1:
            for kind, clause in _clauses(verb, lines, reader.particles):
                found[member] |= {} if kind in worded or kind in found[member] else {kind: clause}
    wordings = [clause.wording for own in found.values() for clause in own.values()]
    sides = [role.name for role in corpus.domain.roles] or list(corpus.domain.parties)
    for member, own in found.items() if habits.conjunction else ():
        pair = [own[kind] for side in sides for kind in own if member_of(side, kind) == member]
        if len(pair) == len(sides) and pair[0].short.split("{")[:2] == pair[1].short.split("{")[:2]:
            first, second = pair[0].wording, pair[1]
            text = f"{first.text}{_joint(corpus, habits.conjunction)} {second.short}"
            when = conjunction([first.when, second.wording.when])
            wordings.append(first._replace(text=text, when=when, phrase=Phrase.SENTENCE))
    return wordings

"""What a sentence says of one item or party, cut into its opening words and the pieces that follow."""

from collections.abc import Callable, Iterator, Sequence
from enum import Enum, auto
from typing import NamedTuple

from plansmith.corpus.annotations import Kind, Mention, TaggedCorpus, TaggedSentence
from plansmith.corpus.expressions.syntax import literal, quote
from plansmith.corpus.facts.pools import OWN_PARTY, party_of
from plansmith.corpus.facts.table import RECORD, Facts
from plansmith.corpus.facts.typed import Sort
from plansmith.corpus.languages import Language
from plansmith.corpus.tokens import STOPS
from plansmith.corpus.values import leaves_unit
from plansmith.realizer.learned import SentenceHabits
from plansmith.realizer.phrasebook.from_trees import viewed
from plansmith.realizer.phrasebook.notation import Placeholder, spell_text

_SHORT = 3
"""In a language of which nothing is known, a longer word before a number is taken for no preposition."""


class Is(Enum):
    """What a token of a line is."""

    WORD = auto()
    FIGURE = auto()
    """A number of the line's subject."""
    ANSWER = auto()
    """The words for a yes or a no of the subject's."""
    PARTY = auto()
    """A name of the subject's own party."""
    NUMBER = auto()
    """Any other number."""
    ALIEN = auto()


class Token(NamedTuple):
    """A word or a slot, in the phrasebook's notation."""

    text: str
    spaced: bool
    """Whether a space stands before it."""
    what: Is = Is.WORD
    fact: int = -1


Tokens = tuple[Token, ...]


def spelt(tokens: Sequence[Token]) -> str:
    """Some tokens as the text of a wording."""
    return "".join(" " * token.spaced + token.text for token in tokens).lstrip()


class Segment(NamedTuple):
    """A term of a series ("four assists"), or what may follow one ("in 30 minutes")."""

    tokens: Tokens
    bound: bool
    """Whether a preposition or a bracket opens it."""
    last: bool
    """Whether the sentence ends with it."""

    @property
    def facts(self) -> list[int]:
        """Those that it says, in its order."""
        return [token.fact for token in self.tokens if token.fact >= 0]

    @property
    def sound(self) -> bool:
        """Whether it says some of its subject's facts, and names nothing else."""
        return bool(self.facts) and all(one.what in (Is.WORD, Is.FIGURE, Is.ANSWER) for one in self.tokens)


class Line(NamedTuple):
    """From a subject to the end of its sentence, or to the next item."""

    record: int
    facts: Facts
    subject: Tokens
    """For a party, its name with any article; nothing for an item."""
    first: bool
    """Whether the subject opens the sentence, so that the next word is likely a verb."""
    opening: Tokens = ()
    pieces: tuple[Segment, ...] = ()

    def types(self, piece: Segment) -> tuple[str, ...]:
        """Those of a piece's facts."""
        return tuple(self.facts.facts[number].type for number in piece.facts)


Use = tuple[Line, Segment]


class LineReader:
    """Reads the sentences of one corpus."""

    def __init__(self, language: Language, habits: SentenceHabits) -> None:
        self._articles, self._joints = language.articles, (",", ";", habits.conjunction)
        small = language.function_words or frozenset(word for word in habits.openers if len(word) <= _SHORT)
        claiming = language.pointing | language.negations | language.hedges | language.opinions
        self.particles = small - language.articles - claiming - {habits.conjunction, *habits.verbs}
        """The small words that claim nothing: prepositions, mostly."""

    def of_items(self, record: int, facts: Facts, sentence: TaggedSentence) -> Iterator[Line]:
        """A line from the last mention of each item before its first figure."""
        links = facts.structure.links
        named = [one for one in sentence.mentions if one.entity in links and one.kind != Kind.POSSESSIVE]
        for at, mention in enumerate(named):
            end = named[at + 1].start if at + 1 < len(named) else len(sentence.tokens)
            # Of "A and B added", neither is the subject.
            shared = at and named[at - 1].end + 1 == mention.start and named[at - 1].entity != mention.entity
            if not shared or sentence.tokens[mention.start - 1] not in self._joints:
                own = facts.structure.about.get(mention.entity, ())
                tokens = self._tokens(facts, sentence, mention.end, end, own, links[mention.entity])
                yield from self._line(
                    Line(record, facts, (), not mention.start), tokens, end == len(sentence.tokens)
                )

    def of_parties(self, record: int, facts: Facts, sentence: TaggedSentence) -> Iterator[Line]:
        """A line from each name of a party. What stands in brackets after the name is passed over."""
        structure, words = facts.structure, sentence.tokens
        sides = {number: party_of(structure, number)[0] for number in structure.about.get(RECORD, ())}
        names = {facts.facts[n].object: n for n, side in sides.items() if side and _is_name(facts, n)}
        for mention in sentence.mentions:
            if (number := names.get(mention.entity, -1)) >= 0 and mention.kind == Kind.LITERAL:
                own = [other for other, side in sides.items() if side == sides[number]]
                start = mention.start - (
                    mention.start > 0 and words[mention.start - 1].lower() in self._articles
                )
                subject = self._tokens(facts, sentence, start, mention.end, own, number)
                aside = words[mention.end : mention.end + 1] == ("(",) and ")" in words[mention.end :]
                after = words.index(")", mention.end) + 1 if aside else mention.end
                tokens = self._tokens(facts, sentence, after, len(words), own, number)
                yield from self._line(Line(record, facts, subject, not start), tokens, True)

    def _tokens(
        self, facts: Facts, sentence: TaggedSentence, start: int, end: int, own: Sequence[int], owner: int
    ) -> Tokens:
        words, starts = sentence.tokens, sentence.starts
        mentions = {mention.start: mention for mention in sentence.mentions}
        foreign = {at for first, last in sentence.foreign for at in range(first, last)}
        tokens, at = [], start
        while at < end - (end == len(words) and words[-1] in STOPS):
            word, spaced = words[at], not at or starts[at] > starts[at - 1] + len(words[at - 1])
            if mention := mentions.get(at):
                tokens.append(_slot(facts, sentence, mention, own, owner)._replace(spaced=spaced))
            elif at in foreign:
                tokens.append(Token(word, spaced, Is.ALIEN if word.istitle() else Is.NUMBER))
            else:
                tokens.append(Token(spell_text([word if at else word.lower()]), spaced))
            at = mention.end if mention else at + 1
        return tuple(tokens)

    def _line(self, line: Line, tokens: Tokens, ends: bool) -> Iterator[Line]:
        first = next((at for at, token in enumerate(tokens) if token.what in (Is.FIGURE, Is.NUMBER)), -1)
        if first >= 0:
            # A sign belongs to its number.
            first -= first > 0 and not tokens[first].spaced
            cut = list(self._cut(tokens[first:]))
            pieces = [Segment(own, self._binds(own[0]), ends and own is cut[-1]) for own in cut]
            yield line._replace(opening=tokens[:first], pieces=tuple(pieces))

    def _binds(self, token: Token) -> bool:
        if token.what is Is.ANSWER:
            words = token.text.partition("=")[2].split()
            return words[0] in self.particles or (
                len(words) > 1 and len(words[0]) <= _SHORT and not self._articles
            )
        return token.text in self.particles or token.text == "("

    def _cut(self, tokens: Tokens) -> Iterator[Tokens]:
        """At joints, round brackets and answers, and where a preposition leads to a further number."""
        piece: list[Token] = []
        bracketed = False
        for at, token in enumerate(tokens):
            joint = token.text in self._joints and not bracketed
            following = [one for one in tokens[at + 1 : at + 3] if one.what in (Is.FIGURE, Is.NUMBER)]
            counts = bool(following) and (following[0] is tokens[at + 1] or not following[0].spaced)
            leads = token.spaced and token.text in self.particles and counts and not bracketed
            has_number = any(one.what in (Is.FIGURE, Is.NUMBER) for one in piece)
            if piece and (joint or token.text == "(" or token.what is Is.ANSWER or (leads and has_number)):
                yield tuple(piece)
                piece = []
            piece += [] if joint else [token]
            bracketed = token.text == "(" or (bracketed and token.text != ")")
            if token.text == ")" or token.what is Is.ANSWER:
                yield tuple(piece)
                piece = []
        if piece:
            yield tuple(piece)


def _is_name(facts: Facts, number: int) -> bool:
    fact = facts.facts[number]
    return not fact.member and fact.message >= 0 and facts.value(number).sort is Sort.TEXT


def _slot(facts: Facts, sentence: TaggedSentence, mention: Mention, own: Sequence[int], owner: int) -> Token:
    """The token for a mention in a line about the facts `own`, whose party is that of the fact `owner`."""
    structure = facts.structure
    number = next((one for one in own if facts.facts[one].object == mention.entity), -1)
    if number >= 0 and len(structure.siblings(number)) == 1:
        kind, value = facts.facts[number].type, facts.value(number)
        if value.answer is not None and mention.kind == Kind.PARAPHRASE:
            words = " ".join(sentence.tokens[mention.start : mention.end])
            return Token(str(Placeholder(quote(kind), words=words)), True, Is.ANSWER, number)
        if value.amount is not None:
            view = "" if mention.expression == "value" else mention.expression
            # Words that go with a sign, or that hold a unit, do not fit every value.
            plain = mention.kind != Kind.PARAPHRASE and "abs" not in view and not leaves_unit(mention.style)
            return (
                Token(str(viewed(kind, view)), True, Is.FIGURE, number)
                if plain
                else Token("", True, Is.NUMBER)
            )
    for other in structure.about.get(RECORD, ()) if mention.kind == Kind.LITERAL else ():
        if facts.facts[other].object == mention.entity and _is_name(facts, other):
            party, member = party_of(structure, other)
            if party and member and party == party_of(structure, owner)[0]:
                return Token(str(Placeholder(quote(OWN_PARTY + member))), True, Is.PARTY)
    return Token("", True, Is.ALIEN)


def guards(uses: Sequence[Use]) -> list[str]:
    """What was so of each value wherever some words were used: its sort and sign, or its answer."""
    line, piece = uses[0]
    tests = []
    for at, kind in enumerate(map(quote, line.types(piece))):
        values = [own.facts.value(one.facts[at]) for own, one in uses]
        if values[0].answer is not None:
            tests.append(f"{kind} == {literal(values[0].answer)}")
            continue
        signs = {(value.amount or 0) < 0 for value in values}
        tests += [
            f"is_{values[0].sort}({kind})",
            *[f"{kind} {'<' if True in signs else '>='} 0"] * (len(signs) == 1),
        ]
    return tests


def lines_of(
    corpus: TaggedCorpus, read: Callable[[int, Facts, TaggedSentence], Iterator[Line]]
) -> Iterator[Line]:
    """The lines of a corpus whose first number is their subject's."""
    for at, (facts, texts) in enumerate(corpus.with_facts()):
        for sentence in (sentence for text in texts for sentence in text if sentence.said):
            yield from (line for line in read(at, facts, sentence) if line.pieces[0].facts)

"""The trees that put the phrases of a shallow bracketing together."""

from collections.abc import Iterator

from plansmith.corpus.languages import Language
from plansmith.realizer.grammar.extraction import SENTENCE, Node
from plansmith.realizer.grammar.lexicon import Lexicon, written
from plansmith.realizer.grammar.symbols import COMMA, CONJUNCTION, MENTION, pack
from plansmith.realizer.phrasebook.wording import CLAUSES, PREDICATES, Phrase

# What it costs to add each kind of phrase to a sentence, as minus the logarithm of a weight.
_FURTHER, _OBJECT, _PREDICATE, _RELATIVE, _CLAUSE, _HEADING = 0.2, 0.3, 0.8, 0.8, 2.5, 4.5

_HEAD, _MIDDLE, _TAIL = range(3)
_SUBJECT = pack(MENTION, _HEAD)
_TERMS = "terms"


def _any(label: str, head: int = _HEAD, tail: int = -1) -> Node:
    return Node(label, (), head, tail, general=True)


def _tree(label: str, *children: Node | int, tail: int = -1) -> Node:
    return Node(label, children, _HEAD, tail, general=True)


def _series() -> Iterator[tuple[Node, float]]:
    """An opening with any number of terms, each of which may have tails."""
    opening, term, terms = _any(Phrase.PREDICATE), _any(Phrase.TERM), _any(_TERMS)
    for head in (opening, term):
        yield _tree(head.label, head, _any(Phrase.TAIL)), 0.0
    for mother, first in ((Phrase.CLOSED_PREDICATE, opening), (_TERMS, term)):
        yield _tree(mother, first, CONJUNCTION, term), 0.0
        yield _tree(mother, first, COMMA, terms), 0.0


def glue_rules(
    lexicon: Lexicon, language: Language, coordinates: bool, topic: bool
) -> Iterator[tuple[Node, float]]:
    """Each tree with what it costs. Only the last of several phrases may be a closed one.

    `coordinates` is whether a conjunction is known, and `topic` whether records have names.
    """
    for unclosed, closed in (PREDICATES, CLAUSES):
        for label in (unclosed, closed):
            yield _tree(SENTENCE, *[_SUBJECT] * (label in PREDICATES), _any(label)), 0.0
            for rest, result in ((Phrase.NEXT, label), (Phrase.CLOSED_NEXT, closed)):
                yield _tree(result, _any(label, tail=_MIDDLE), _any(rest, _MIDDLE, _TAIL), tail=_TAIL), 0.0
        for rest, result in ((Phrase.MORE, unclosed), (Phrase.CLOSED_MORE, closed)):
            yield _tree(result, _any(unclosed), _any(rest, tail=_TAIL), tail=_TAIL), 0.0
        if coordinates:
            more = _any(Phrase.OBJECT)
            yield _tree(closed, _any(unclosed), CONJUNCTION, more), _OBJECT
            yield _tree(closed, _any(unclosed), COMMA, more, CONJUNCTION, more), 2 * _OBJECT

    # For a first sentence whose wording leaves the topic understood: "Zed Hut: pets are welcome."
    for label in CLAUSES if topic else ():
        yield _tree(SENTENCE, _SUBJECT, lexicon.number(written(":")), _any(label)), _HEADING

    predicate, clause = _any(Phrase.PREDICATE), _any(Phrase.CLAUSE)
    if coordinates:
        for last in map(_any, PREDICATES):
            yield _tree(SENTENCE, _SUBJECT, predicate, CONJUNCTION, last), _PREDICATE
            yield _tree(SENTENCE, _SUBJECT, predicate, COMMA, predicate, CONJUNCTION, last), 2.5 * _PREDICATE
        for last in map(_any, CLAUSES):
            yield _tree(SENTENCE, _SUBJECT, predicate, CONJUNCTION, last), _CLAUSE
            yield _tree(SENTENCE, clause, CONJUNCTION, last), _CLAUSE
        further = _any(Phrase.FURTHER)
        yield _tree(SENTENCE, clause, CONJUNCTION, further), _FURTHER
        yield _tree(SENTENCE, clause, COMMA, further, CONJUNCTION, further), 2 * _FURTHER
        yield _tree(SENTENCE, clause, CONJUNCTION, _SUBJECT, predicate), 1.2 * _CLAUSE
        yield from _series()
    if language.relative:
        which = lexicon.number(language.relative)
        for label in PREDICATES:
            yield _tree(Phrase.CLOSED_NEXT, COMMA, which, _any(label, tail=_TAIL), tail=_TAIL), _RELATIVE
            yield _tree(SENTENCE, _SUBJECT, COMMA, which, predicate, COMMA, _any(label)), 3 * _RELATIVE
            if coordinates:
                both = _tree(Phrase.CLOSED_NEXT, COMMA, which, predicate, CONJUNCTION, _any(label))
                yield both, _RELATIVE + _PREDICATE
    if language.place_relative and coordinates:
        where, local = lexicon.number(language.place_relative), _any(Phrase.LOCAL)
        yield _tree(Phrase.CLOSED_NEXT, COMMA, where, local, CONJUNCTION, local), 0.0
        yield _tree(Phrase.CLOSED_NEXT, COMMA, where, local, COMMA, local, CONJUNCTION, local), 0.0

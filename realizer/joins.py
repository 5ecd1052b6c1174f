"""The trees that put the phrases of a shallow bracketing together."""

from collections.abc import Iterator

from plansmith.corpus.languages import Language
from plansmith.realizer import tune as T
from plansmith.realizer.brackets import CLAUSES, PREDICATES, Phrase
from plansmith.realizer.extraction import SENTENCE, Node
from plansmith.realizer.idiom import Idiom
from plansmith.realizer.lexicon import Lexicon
from plansmith.realizer.symbols import COMMA, CONJUNCTION, MENTION, pack

_HEAD, _MIDDLE, _TAIL = range(3)
_SUBJECT = pack(MENTION, _HEAD)


def _any(label: str, head: int = _HEAD, tail: int = -1) -> Node:
    return Node(label, (), head, tail, general=True)


def _tree(label: str, *children: Node | int, tail: int = -1) -> Node:
    return Node(label, children, _HEAD, tail, general=True)


def joins(lexicon: Lexicon, idiom: Idiom, language: Language) -> Iterator[tuple[Node, float]]:
    """Each tree with what it costs. Only the last of several phrases may be a closed one."""
    for unclosed, closed in (PREDICATES, CLAUSES):
        for label in (unclosed, closed):
            yield _tree(SENTENCE, *[_SUBJECT] * (label in PREDICATES), _any(label)), 0.0
            for rest, result in ((Phrase.NEXT, label), (Phrase.CLOSED_NEXT, closed)):
                yield _tree(result, _any(label, tail=_MIDDLE), _any(rest, _MIDDLE, _TAIL), tail=_TAIL), 0.0
        for rest, result in ((Phrase.MORE, unclosed), (Phrase.CLOSED_MORE, closed)):
            yield _tree(result, _any(unclosed), _any(rest, tail=_TAIL), tail=_TAIL), 0.0
        if language.conjunction:
            more = _any(Phrase.OBJECT)
            yield _tree(closed, _any(unclosed), CONJUNCTION, more), T.OBJ
            yield _tree(closed, _any(unclosed), COMMA, more, CONJUNCTION, more), T.OBJ3

    predicate, clause = _any(Phrase.PREDICATE), _any(Phrase.CLAUSE)
    if language.conjunction:
        for last in map(_any, PREDICATES):
            yield _tree(SENTENCE, _SUBJECT, predicate, CONJUNCTION, last), T.AND
            yield _tree(SENTENCE, _SUBJECT, predicate, COMMA, predicate, CONJUNCTION, last), T.AND3
        for last in map(_any, CLAUSES):
            yield _tree(SENTENCE, _SUBJECT, predicate, CONJUNCTION, last), T.CAND
            yield _tree(SENTENCE, clause, CONJUNCTION, last), T.CAND
        further = _any(Phrase.FURTHER)
        yield _tree(SENTENCE, clause, CONJUNCTION, further), T.FUR
        yield _tree(SENTENCE, clause, COMMA, further, CONJUNCTION, further), T.FUR * 2
        yield _tree(SENTENCE, clause, CONJUNCTION, _SUBJECT, predicate), T.CAND + 0.5
    if idiom.relative:
        which = lexicon.number(idiom.relative)
        for label in PREDICATES:
            yield _tree(Phrase.CLOSED_NEXT, COMMA, which, _any(label, tail=_TAIL), tail=_TAIL), T.REL
            yield _tree(SENTENCE, _SUBJECT, COMMA, which, predicate, COMMA, _any(label)), T.MID

"""A shallow bracketing of tagged sentences, for corpora that come without trees.

A sentence is cut only where both sides can stand: at a conjunction or a relative pronoun before a
verb, or after a phrase that some writer ended a sentence with. So no rule is half a clause.
"""

from collections.abc import Iterator, Mapping, Sequence
from enum import StrEnum

from plansmith.corpus.languages import Language
from plansmith.realizer import tune as T
from plansmith.realizer.extraction import SENTENCE, Node, Unit
from plansmith.realizer.idiom import Idiom
from plansmith.realizer.lexicon import Lexicon
from plansmith.realizer.symbols import (
    COMMA,
    CONJUNCTION,
    GENITIVE,
    MENTION,
    UNUSABLE,
    VALUE,
    pack,
    unpack,
)
from plansmith.realizer.templates import Leaves

MAX_LEAVES = 120
"""A longer phrase would hardly ever fit another record."""


class Phrase(StrEnum):
    """The labels of the bracketing. A closed phrase ends in a clause, which would catch what came next."""

    PREDICATE = "VP"
    CLOSED_PREDICATE = "VP."
    CLAUSE = "CL"
    CLOSED_CLAUSE = "CL."
    MORE = "MORE"
    """Goes on about the head: "with a rating of 5"."""
    CLOSED_MORE = "MORE."
    NEXT = "NEXT"
    """Goes on about the entity just named: ", Denmark"."""
    CLOSED_NEXT = "NEXT."


STANDING = (Phrase.PREDICATE, Phrase.CLOSED_PREDICATE, Phrase.CLAUSE, Phrase.CLOSED_CLAUSE, SENTENCE)
"""The phrases that make a sentence with no other."""
PREDICATES = STANDING[:2]


def mentioned(leaf: Node | Unit | int) -> int:
    """The variable that a leaf mentions, or -1."""
    if not isinstance(leaf, int) or leaf >= 0:
        return -1
    role, index, _ = unpack(leaf)
    return index if role in (MENTION, VALUE) else -1


def units_of(leaves: Sequence[Node | Unit | int]) -> list[Unit]:
    """The tags among some leaves."""
    return [leaf for leaf in leaves if isinstance(leaf, Unit)]


def _connected(units: Sequence[Unit]) -> bool:
    """Whether each message shares an entity with one before it."""
    met = set(units[0][1:])
    for unit in units[1:]:
        if met.isdisjoint(unit[1:]):
            return False
        met.update(unit[1:])
    return True


def _renumber(leaves: Leaves, head: int) -> tuple[Leaves, int]:
    numbers: dict[int, int] = {}
    for unit in units_of(leaves):
        for variable in unit[1:]:
            numbers.setdefault(variable, len(numbers))
    renumbered: list[Unit | int] = []
    for leaf in leaves:
        if isinstance(leaf, Unit):
            leaf = Unit(leaf.tag, numbers[leaf.subject], numbers[leaf.object])
        elif leaf < 0 and (variable := mentioned(leaf)) >= 0:
            role, _, slot = unpack(leaf)
            leaf = pack(role, numbers[variable], slot)
        renumbered.append(leaf)
    return tuple(renumbered), numbers[head]


class Bracketer:
    """Cuts the sentences of one corpus into phrases."""

    def __init__(
        self,
        lexicon: Lexicon,
        idiom: Idiom,
        verbs: frozenset[str],
        types: Sequence[int],
        linked: Sequence[bool],
    ) -> None:
        self._verbs = lexicon.among(verbs)
        self._relatives = lexicon.among(idiom.relatives | idiom.subject_relatives)
        self._subject_relatives = lexicon.among(idiom.subject_relatives)
        self._joints = lexicon.among([",", ";", lexicon.lower[CONJUNCTION]])
        self._conjunctions = self._joints - lexicon.among([","])
        self._knows_verbs = bool(idiom.verbs)
        self._types, self._linked = types, linked
        self._frames: dict[tuple[object, ...], int] = {}
        self._phrases: dict[tuple[Leaves, bool], Node | None] = {}

    def type_of(self, unit: Unit) -> int:
        """The message type of a tag."""
        return self._types[unit.tag]

    def phrases(self, leaves: Leaves) -> list[Node]:
        """The clauses and predicates of a sentence, whole and in parts."""
        found = [self._phrase(part, predicate, part is leaves) for part, predicate in self._parts(leaves)]
        return list(dict.fromkeys(filter(None, found)))

    def _parts(self, leaves: Leaves) -> Iterator[tuple[Leaves, bool]]:
        subject = mentioned(leaves[0])
        fronted = subject >= 0 and len(leaves) > 1 and leaves[1] in self._verbs
        yield (leaves[1:], True) if fronted else (leaves, False)
        start, predicate, at = int(fronted), fronted, 1
        while at < len(leaves) - 1:
            after = at
            while after < len(leaves) - 1 and leaves[after] in self._joints:
                after += 1
            joined = any(leaf in self._conjunctions for leaf in leaves[at:after])
            if (
                leaves[after] in self._subject_relatives
                and leaves[after + 1 : after + 2]
                and leaves[after + 1] in self._verbs
            ):
                resume = after + 1, True
            elif after > at and leaves[after] in self._verbs:
                resume = after, subject >= 0 or joined
            elif (
                joined
                and mentioned(leaves[after]) >= 0
                and leaves[after + 1 : after + 2]
                and leaves[after + 1] in self._verbs
            ):
                if mentioned(leaves[after]) != subject:
                    at = after + 1
                    continue
                resume = after + 1, True
            elif joined and self._opens_clause(leaves[start:at], leaves[after:]):
                resume = after, False
            else:
                at = after + 1
                continue
            if predicate or leaves[start] not in self._verbs:
                yield leaves[start:at], predicate
            start, predicate = resume
            at = start + 1
        if start > fronted and (predicate or leaves[start] not in self._verbs):
            yield leaves[start:], predicate

    def _opens_clause(self, before: Leaves, after: Leaves) -> bool:
        """Whether a conjunction parts two clauses: each has a verb, and the second its own subject."""
        verb = next((at for at, leaf in enumerate(after) if leaf in self._verbs), 0)
        subject = after[:verb]
        return (
            any(leaf in self._verbs for leaf in before)
            and bool(subject)
            and not units_of(subject)
            and not any(leaf in self._joints or leaf in self._relatives for leaf in subject)
        )

    def _phrase(self, leaves: Leaves, predicate: bool, whole: bool) -> Node | None:
        has_verb = predicate or not self._knows_verbs or any(leaf in self._verbs for leaf in leaves)
        if not (has_verb or whole):
            return None
        key = leaves, predicate
        if key not in self._phrases:
            self._phrases[key] = self._standing(leaves, predicate, has_verb)
        return self._phrases[key]

    def _standing(self, leaves: Leaves, predicate: bool, has_verb: bool) -> Node | None:
        missing = self._missing(leaves)
        if missing is None or len(missing) > 1 or leaves[0] in self._joints or leaves[-1] in self._joints:
            return None
        first = units_of(leaves)[0]
        if not predicate and leaves[0] in self._relatives:
            return None
        # A clause may leave a record's topic understood, but never a triple's subject.
        if (not missing) if predicate else (missing and self._linked[first.tag]):
            return None
        closed = self._closed(leaves)
        if predicate:
            label: str = Phrase.CLOSED_PREDICATE if closed else Phrase.PREDICATE
        else:
            label = SENTENCE if not has_verb else Phrase.CLOSED_CLAUSE if closed else Phrase.CLAUSE
        return self.node(
            label, leaves, missing.pop() if predicate else first.subject, frame=self._frame(leaves, predicate)
        )

    def _missing(self, leaves: Leaves) -> set[int] | None:
        """The entities that a phrase needs from outside; None if it says too little or too much."""
        units = units_of(leaves)
        if not units or UNUSABLE in leaves or len(leaves) > MAX_LEAVES:
            return None
        if not _connected(units) or self._runs_on(leaves):
            return None
        mentions = [unpack(leaf)[1:] for leaf in leaves if isinstance(leaf, int) and mentioned(leaf) >= 0]
        named = {variable for variable, _ in mentions}
        needed = {unit.subject for unit in units} | {unit.object for unit in units if self._linked[unit.tag]}
        if len(set(mentions)) < len(mentions) or not named <= needed | {unit.object for unit in units}:
            return None
        return needed - named

    def _runs_on(self, leaves: Leaves) -> bool:
        """Whether a second verb comes with nothing to open its clause, as where a writer lost a comma."""
        verb = spent = False
        for leaf in leaves:
            if leaf in self._joints or leaf in self._relatives:
                verb = spent = False
            elif leaf in self._verbs:
                if spent:
                    return True
                verb = True
            elif isinstance(leaf, Unit):
                spent = verb
        return False

    def _closed(self, leaves: Leaves) -> bool:
        first = next(at for at, leaf in enumerate(leaves) if isinstance(leaf, Unit))
        return any(leaf in self._conjunctions for leaf in leaves[first:]) or self._has_clause(
            leaves[first:], leaves[first]
        )

    def _has_clause(self, leaves: Leaves, unit: Unit | int) -> bool:
        linked = isinstance(unit, Unit) and self._linked[unit.tag]
        return linked and any(leaf in self._verbs or leaf in self._relatives for leaf in leaves)

    def _frame(self, leaves: Leaves, predicate: bool) -> int:
        opening = tuple(leaf if isinstance(leaf, int) and leaf >= 0 else None for leaf in leaves[:2])
        return self._frames.setdefault((predicate, *opening), len(self._frames))

    def node(self, label: str, leaves: Leaves, head: int, follows: int = -1, frame: int = -1) -> Node:
        """A phrase with its variables numbered in the order of its tags."""
        leaves, head = _renumber(leaves, head)
        last = next(leaf for leaf in reversed(leaves) if not isinstance(leaf, Unit))
        tail = mentioned(last) if self._linked[units_of(leaves)[-1].tag] else -1
        return Node(label, leaves, head, tail, follows, frame, general=True)

    def continuation(self, phrase: Node, standing: Mapping[Node, int]) -> tuple[Node, Node] | None:
        """A phrase as its longest start that stands alone somewhere in the corpus, and the rest."""
        leaves: Leaves = tuple([leaf for leaf in phrase.children if not isinstance(leaf, Node)])
        places = [at for at, leaf in enumerate(leaves) if isinstance(leaf, Unit)]
        if len(places) < 2 or phrase.label == SENTENCE:
            return None
        predicate = phrase.label in PREDICATES
        for cut in range(places[-1] - 1, places[0], -1):
            opener = leaves[cut]
            if not isinstance(opener, int) or opener <= GENITIVE or opener in self._verbs:
                continue
            start = self._phrase(leaves[:cut], predicate, False)
            if start and standing.get(start, 0) > 1:
                rest = self._rest(leaves[:cut], leaves[cut:], phrase, predicate)
                return (start, rest) if rest else None
        return None

    def _rest(self, before: Leaves, leaves: Leaves, phrase: Node, predicate: bool) -> Node | None:
        missing = self._missing(leaves)
        if missing is None or len(missing) != 1:
            return None
        (head,) = missing
        joints = [at for at, leaf in enumerate(leaves[:-1]) if leaf in self._joints]
        if any(leaves[at + 1] in self._verbs for at in joints):
            return None
        has_verb = any(leaf in self._verbs for leaf in leaves)
        conjoined = any(leaf in self._conjunctions for leaf in leaves[:2])
        if conjoined and (predicate or not has_verb):
            return None
        unit = units_of(leaves)[0]
        closed = any(leaf in self._conjunctions for leaf in leaves) or self._has_clause(leaves, unit)
        follows = self._types[units_of(before)[-1].tag]
        last = next(leaf for leaf in reversed(before) if not isinstance(leaf, Unit))
        if self._linked[unit.tag] and head == mentioned(last):
            return self.node(Phrase.CLOSED_NEXT if closed else Phrase.NEXT, leaves, head, follows)
        if head == phrase.head and not self._closed(before):
            return self.node(
                Phrase.CLOSED_MORE if closed else Phrase.MORE, leaves, head, follows, phrase.frame
            )
        return None


def joins(lexicon: Lexicon, idiom: Idiom, language: Language) -> Iterator[tuple[Node, float]]:
    """The trees that put phrases together, each with what it costs."""
    head, middle, tail = 0, 1, 2
    subject = pack(MENTION, head)

    def hole(label: str, about: int = head, ends: int = -1) -> Node:
        return Node(label, (), about, ends, general=True)

    def tree(label: str, *children: Node | int, ends: int = -1) -> Node:
        return Node(label, children, head, ends, general=True)

    clauses = (Phrase.CLAUSE, Phrase.CLOSED_CLAUSE)
    for unclosed, closed in (PREDICATES, clauses):
        for label in (unclosed, closed):
            yield tree(SENTENCE, *[subject] * (label in PREDICATES), hole(label)), 0.0
            for rest, result in ((Phrase.NEXT, label), (Phrase.CLOSED_NEXT, closed)):
                yield tree(result, hole(label, ends=middle), hole(rest, middle, tail), ends=tail), 0.0
        for rest, result in ((Phrase.MORE, unclosed), (Phrase.CLOSED_MORE, closed)):
            yield tree(result, hole(unclosed), hole(rest, ends=tail), ends=tail), 0.0

    predicate = hole(Phrase.PREDICATE)
    for last in PREDICATES if language.conjunction else ():
        yield tree(SENTENCE, subject, predicate, CONJUNCTION, hole(last)), T.AND
        yield tree(SENTENCE, subject, predicate, COMMA, predicate, CONJUNCTION, hole(last)), T.AND3
    for last in clauses if language.conjunction else ():
        yield tree(SENTENCE, subject, predicate, CONJUNCTION, hole(last)), T.CAND
        yield tree(SENTENCE, hole(Phrase.CLAUSE), CONJUNCTION, hole(last)), T.CAND
    if language.conjunction:
        yield tree(SENTENCE, hole(Phrase.CLAUSE), CONJUNCTION, subject, predicate), T.CAND + 0.5
    if idiom.relative:
        which = lexicon.number(idiom.relative)
        for last in PREDICATES:
            yield tree(Phrase.CLOSED_NEXT, COMMA, which, hole(last, ends=tail), ends=tail), T.REL
            yield tree(SENTENCE, subject, COMMA, which, predicate, COMMA, hole(last)), T.MID

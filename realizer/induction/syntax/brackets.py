"""A shallow bracketing of tagged sentences, for corpora that come without trees.

A sentence is cut only where both sides can stand: between the things that it asserts, or after a
phrase that writers have ended sentences with. So no rule is half a clause.
"""

from collections.abc import Container, Mapping, Sequence

from plansmith.corpus.facts.typed import Sort
from plansmith.realizer.grammar.arrays import ANY_TYPE
from plansmith.realizer.grammar.extraction import SENTENCE, Node, Unit, leaves, mentioned, units_of
from plansmith.realizer.grammar.symbols import COMMA, GENITIVE, MENTION, UNUSABLE, pack, unpack
from plansmith.realizer.induction.delexicalisation import Leaves
from plansmith.realizer.induction.syntax.shallow_syntax import Part, Syntax
from plansmith.realizer.induction.values.value_classes import ValueClasses
from plansmith.realizer.phrasebook.wording import CLAUSES, PREDICATES, STANDING, Phrase

MAX_LEAVES = 120
"""A longer phrase would hardly ever fit another record."""
_RECURRING = 3


def with_subject(phrase: Node) -> Leaves:
    """A phrase's leaves, after its subject if it is a predicate."""
    return (*[pack(MENTION, phrase.head)] * (phrase.label in PREDICATES), *leaves(phrase))


def _connected(units: Sequence[Unit]) -> bool:
    """Whether each message shares an entity with one before it."""
    met = set(units[0][1:])
    for unit in units[1:]:
        if met.isdisjoint(unit[1:]):
            return False
        met.update(unit[1:])
    return True


def _last_mention(phrase: Leaves) -> int:
    return mentioned(next(leaf for leaf in reversed(phrase) if not isinstance(leaf, Unit)))


class Bracketer:
    """Cuts the sentences of one corpus into phrases. `nested` is from `nesting`."""

    def __init__(self, syntax: Syntax, classes: ValueClasses, nested: Container[tuple[int, int]]) -> None:
        self._syntax, self._types, self._nested = syntax, classes.types, nested
        self._names = {tag for one, tag in classes.tags.items() if one.sort not in (Sort.NUMBER, Sort.DATE)}
        self.frames: dict[tuple[tuple[int | None, ...], bool], int] = {}
        """The opening words of a phrase, and whether an object follows them -> their number."""
        self._phrases: dict[Part, Node | None] = {}

    def phrases(self, sentence: Leaves, times: int = 1) -> list[Node]:
        """The clauses and predicates of a sentence, whole and in parts. Only the whole may lack a verb."""
        parts = list(self._syntax.parts(sentence))
        found = [self._phrase(part) for part in parts if part.leaves == sentence or self._has_verb(part)]
        if times >= _RECURRING and parts and not self._phrase(parts[0]):
            found.append(self._as_it_stands(sentence))
        return list(dict.fromkeys(filter(None, found)))

    def _as_it_stands(self, sentence: Leaves) -> Node | None:
        """A sentence about fields that writers repeat word for word is no slip, however it is built."""
        units = units_of(sentence)
        if UNUSABLE in sentence or len(sentence) > MAX_LEAVES or not units or not _connected(units):
            return None
        signatures = [self._syntax.signature(unit.tag) for unit in units]
        named = {mentioned(leaf) for leaf in sentence} - {-1}
        unnamed = any(
            own.own_subject and unit.subject not in named for unit, own in zip(units, signatures, strict=True)
        )
        if unnamed or signatures[0].triple or not named <= {end for unit in units for end in unit[1:]}:
            return None
        return self._node(SENTENCE, sentence, units[0].subject)

    def _has_verb(self, part: Part) -> bool:
        return not self._syntax.knows_verbs or not self._syntax.verbs.isdisjoint(part.leaves)

    def _phrase(self, part: Part) -> Node | None:
        if UNUSABLE in part.leaves:
            return None
        if part not in self._phrases:
            self._phrases[part] = self._standing(part)
        return self._phrases[part]

    def _standing(self, part: Part) -> Node | None:
        syntax, (phrase, predicate) = self._syntax, part
        if phrase[0] in syntax.joints or phrase[0] in syntax.relatives or phrase[-1] in syntax.joints:
            return None
        # "The hall, built in 1904" has a name and a participle, but no main verb.
        apposed = mentioned(phrase[0]) >= 0 and not syntax.joints.isdisjoint(phrase[1:2])
        if apposed and syntax.knows_verbs and syntax.first_verb(phrase) <= 2:
            return None
        if syntax.lacks_genitive(phrase):
            return None
        units = units_of(phrase)
        missing = self._missing(phrase, units)
        if missing is None or len(missing) > 1:
            return None
        # A clause may leave a record's topic understood, but no other subject.
        if (not missing) if predicate else (missing and syntax.signature(units[0].tag).own_subject):
            return None
        head = missing.pop() if predicate else units[0].subject
        if not self._has_verb(part) or self._coordinates_verbs(phrase):
            return self._node(SENTENCE, (*[pack(MENTION, head)] * predicate, *phrase), head)
        label = (PREDICATES if predicate else CLAUSES)[
            self._closed(phrase[phrase.index(units[0]) :], units[0])
        ]
        return self._node(label, phrase, head, frame=self._frame(phrase))

    def _missing(self, phrase: Leaves, units: Sequence[Unit]) -> set[int] | None:
        """The entities that a phrase needs from outside; None if it says too little or too much."""
        if (
            not units
            or len(phrase) > MAX_LEAVES
            or not _connected(units)
            or self._runs_on(phrase)
            or (self._syntax.signature(units[0].tag).triple and self._blurs_roles(phrase))
        ):
            return None
        mentions = [
            unpack(leaf)[1:] for leaf in phrase if isinstance(leaf, int) and leaf < 0 and mentioned(leaf) >= 0
        ]
        named = {variable for variable, _ in mentions}
        needed = {unit.subject for unit in units} | {
            unit.object for unit in units if self._syntax.signature(unit.tag).triple
        }
        again = len(mentions) - len(set(mentions)) - self._harmless_repeats(phrase, units[0])
        if again > 0 or not named <= needed | {unit.object for unit in units}:
            return None
        return needed - named

    def _harmless_repeats(self, phrase: Leaves, first: Unit) -> int:
        """The later mentions of a field's subject that open no statement of a fact: "beat its rival's 3"."""
        places = [at for at, leaf in enumerate(phrase) if leaf == pack(MENTION, first.subject)]
        return sum(
            phrase[at + 1 : at + 2] == (GENITIVE,)
            and self._syntax.joints.isdisjoint(phrase[:at])
            or not units_of(phrase[at:])
            for at in places[1:]
            if not self._syntax.signature(first.tag).triple
        )

    def _blurs_roles(self, phrase: Leaves) -> bool:
        """Whether a reader could take a phrase about triples to link other entities than it does."""
        syntax = self._syntax
        previous: Unit | None = None
        gap: list[int] = []
        for leaf in phrase:
            if not isinstance(leaf, Unit):
                gap.append(leaf)
                continue
            named = [variable for symbol in gap if (variable := mentioned(symbol)) >= 0]
            # "in Austin, the capital of Texas": each name must complete one message, in the order of both.
            if not 0 < len(named) <= (1 if previous else 2) or not set(named) <= set(leaf[1:]):
                return True
            # "the X region of Y" or "X in Y", where X and Y are only objects of the same subject.
            sibling = previous is None or previous.subject == leaf.subject
            words = [symbol for symbol in gap[:-1] if symbol not in syntax.joints]
            belongs = 0 < len(words) <= 2 and words[-1] in syntax.genitives and words[0] not in syntax.verbs
            belongs |= 0 < len(words) <= (2 if previous else 1) and words[-1] in syntax.containing
            if previous and len(words) < 2 and gap[-2:-1] in ([], [COMMA]):
                belongs |= (self._types[previous.tag], self._types[leaf.tag]) not in self._nested
            if sibling and belongs and leaf.tag in self._names and named == [leaf.object]:
                return True
            # "a Peru citizen whose leader is": a relative clause is about the name straight before it.
            opening = [symbol for symbol in gap if symbol not in syntax.joints]
            if previous and not syntax.relatives.isdisjoint(gap):
                before = _last_mention(phrase[: phrase.index(previous) + 1])
                if opening[0] not in syntax.relatives or before not in leaf[1:]:
                    return True
            previous, gap = leaf, []
        return any(mentioned(symbol) >= 0 for symbol in gap)

    def _runs_on(self, phrase: Leaves) -> bool:
        """Whether a second verb comes with nothing to open its clause, as where a writer lost a comma."""
        syntax = self._syntax
        verb = spent = False
        for leaf in phrase:
            if isinstance(leaf, Unit):
                spent = verb
            elif leaf in syntax.verbs:
                if spent:
                    return True
                verb = True
            elif leaf in syntax.joints or leaf in syntax.relatives:
                verb = spent = False
        return False

    def _coordinates_verbs(self, phrase: Leaves) -> bool:
        syntax = self._syntax
        return any(a in syntax.joints and b in syntax.verbs for a, b in zip(phrase, phrase[1:], strict=False))

    def _closed(self, end: Leaves, unit: Unit) -> bool:
        """Whether the end of a phrase closes it. Among fields every clause is about the same topic."""
        syntax = self._syntax
        clause = not (syntax.verbs.isdisjoint(end) and syntax.relatives.isdisjoint(end))
        return not syntax.conjunctions.isdisjoint(end) or (clause and syntax.signature(unit.tag).triple)

    def _frame(self, phrase: Leaves) -> int:
        """A number for a phrase's opening: up to its object, or else to the word after its verb."""
        start = self._syntax.object_start(phrase)
        opening = phrase[: start if start >= 0 else max(self._syntax.first_verb(phrase), 0) + 2]
        words = tuple(leaf if isinstance(leaf, int) and leaf >= 0 else None for leaf in opening)
        return self.frames.setdefault((words, start >= 0), len(self.frames))

    def _node(self, label: str, phrase: Leaves, head: int, follows: int = -1, frame: int = -1) -> Node:
        """A phrase with its variables numbered in the order of its tags."""
        units = units_of(phrase)
        numbers = {
            variable: at for at, variable in enumerate(dict.fromkeys(v for unit in units for v in unit[1:]))
        }
        children: list[Unit | int] = []
        for leaf in phrase:
            if isinstance(leaf, Unit):
                leaf = Unit(leaf.tag, numbers[leaf.subject], numbers[leaf.object])
            elif leaf < 0 and mentioned(leaf) >= 0:
                role, variable, slot = unpack(leaf)
                leaf = pack(role, numbers[variable], slot)
            children.append(leaf)
        tail = numbers.get(_last_mention(phrase), -1) if self._syntax.signature(units[-1].tag).triple else -1
        return Node(label, tuple(children), numbers[head], tail, follows, frame, general=True)

    def framed(self, phrase: Node) -> Node:
        """A phrase that was not cut from a sentence, with the frame that it would have had."""
        return (
            phrase._replace(frame=self._frame(tuple(leaves(phrase)))) if phrase.label in STANDING else phrase
        )

    def object_of(self, phrase: Node) -> Node | None:
        """The direct object that says a phrase's one message, for use after the same verb."""
        own = tuple(leaves(phrase))
        start = self._syntax.object_start(own) if phrase.label in (Phrase.PREDICATE, Phrase.CLAUSE) else -1
        units = units_of(own)
        if start < 0 or len(units) > 1 or phrase.head != units[0].subject:
            return None
        if any(mentioned(leaf) not in (-1, phrase.head) for leaf in own[:start]):
            return None
        return self._node(Phrase.OBJECT, own[start:], phrase.head, ANY_TYPE, phrase.frame)

    def continuation(self, phrase: Node, standing: Mapping[Node, int]) -> tuple[Node, Node] | None:
        """A phrase as its longest start that can stand alone, and the rest.

        A start can if writers have ended with it more than once, or if only an adjunct follows its value.
        """
        own = tuple(leaves(phrase))
        places = [at for at, leaf in enumerate(own) if isinstance(leaf, Unit)]
        if len(places) < 2 or phrase.label == SENTENCE:
            return None
        for cut in range(places[-1] - 1, places[0], -1):
            opener = own[cut]
            if isinstance(opener, int) and opener > GENITIVE and opener not in self._syntax.verbs:
                start = self._phrase(Part(own[:cut], phrase.label in PREDICATES))
                adjunct = (
                    self._syntax.opens_adjunct(own[cut:])
                    and isinstance(own[cut - 1], Unit)
                    and self._has_verb(Part(own[:cut], False))
                )
                if start and start.label != SENTENCE and (adjunct or standing.get(start, 0) > 1):
                    rest = self._rest(own[:cut], own[cut:], phrase, start)
                    return (start, rest) if rest else None
        return None

    def _rest(self, before: Leaves, rest: Leaves, phrase: Node, start: Node) -> Node | None:
        syntax, units = self._syntax, units_of(rest)
        missing = self._missing(rest, units)
        if missing is None or len(missing) != 1:
            return None
        (head,) = missing
        # After a conjunction, only a clause of its own is sure to fit wherever its start does.
        conjoined = not syntax.conjunctions.isdisjoint(rest[:2])
        if conjoined and (phrase.label in PREDICATES or syntax.verbs.isdisjoint(rest)):
            return None
        if (
            rest[0] in syntax.joints
            and not conjoined
            and syntax.first_verb(rest) > 0
            and syntax.relatives.isdisjoint(rest)
        ):
            return None
        closed, follows = self._closed(rest, units[0]), self._types[units_of(before)[-1].tag]
        if syntax.signature(units[0].tag).triple and head == _last_mention(before):
            # A relative clause fits its entity however that came to be named; a bare ", Denmark" does not.
            follows = ANY_TYPE if closed and not syntax.relatives.isdisjoint(rest[:2]) else follows
            rest = (COMMA, *rest) if rest[0] in syntax.parenthetical else rest
            return self._node(Phrase.CLOSED_NEXT if closed else Phrase.NEXT, rest, head, follows)
        beside = rest[0] in syntax.joints and mentioned(rest[1]) >= 0
        loose = beside and (follows, self._types[units[0].tag]) not in self._nested
        if syntax.signature(units[0].tag).triple and (loose or not syntax.relatives.isdisjoint(rest)):
            return None
        if head == phrase.head and start.label in (Phrase.PREDICATE, Phrase.CLAUSE):
            return self._node(Phrase.CLOSED_MORE if closed else Phrase.MORE, rest, head, follows, start.frame)
        return None

"""A wording's text as a phrase in the grammar's symbols, with the tests that each of its tags must pass."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from plansmith.corpus.errors import PlansmithError
from plansmith.corpus.expressions.evaluation import parse_expression
from plansmith.corpus.expressions.syntax import OBJECT, SUBJECT, VALUE, conjuncts, quote, renamed
from plansmith.corpus.facts.pools import RELATIVE_NAMES
from plansmith.corpus.facts.table import AGAIN
from plansmith.corpus.tokens import locate_tokens
from plansmith.realizer.grammar import symbols
from plansmith.realizer.grammar.arrays import ANY_TYPE
from plansmith.realizer.grammar.extraction import Node, Unit, mentioned
from plansmith.realizer.grammar.lexicon import TIGHT, Lexicon, written
from plansmith.realizer.grammar.tagset import PATTERN_TAGS, Tag, Tagset
from plansmith.realizer.microplanning.turns import turn_test
from plansmith.realizer.phrasebook.notation import Marker, Piece, Placeholder, Says, read_label, read_text
from plansmith.realizer.phrasebook.wording import ANYTHING, CLAUSES, PREDICATES, SERIES, Phrase, Wording

_LONGEST = 400
"""The words and slots in one wording."""
_MOST_FACTS = 30
"""As many as the chart takes."""
_OPENING = symbols.pack(symbols.OPEN, 0)

Derived = Callable[[str], Sequence[str]]
"""The fields that a name is computed from; none for a field."""

_conjuncts = lru_cache(maxsize=1 << 14)(conjuncts)


class GuardedPhrase(NamedTuple):
    """A phrase, with a mask for each of its tags."""

    node: Node
    masks: tuple[int, ...]


@lru_cache(maxsize=1 << 16)
def _words(text: str, before: bool, after: bool) -> tuple[str, ...]:
    """Words marked where they take no space. `before` and `after` say whether a slot stands there."""
    # The bracket lets "'s" be one token, as it is after a name.
    tokens, starts = locate_tokens(")" + text)
    words = [
        TIGHT * (starts[at] == starts[at - 1] + len(tokens[at - 1]) and (before or at > 1 or text[0] == ","))
        + tokens[at]
        for at in range(1, len(tokens))
    ]
    if words and not before and written(tokens[1])[0] == TIGHT:
        words[0] = written(tokens[1])  # A phrase that goes on from another may begin with a comma.
    if words and after and not text[-1].isspace():
        words[-1] += TIGHT
    return tuple(words)


@lru_cache(maxsize=1 << 14)
def _own_terms(test: str, subject: str, thing: str) -> str:
    return renamed(test, {subject: SUBJECT, thing: VALUE, OBJECT: VALUE})


class _Reading:
    """One wording, as its pieces go by."""

    def __init__(self, wording: Wording, facts: list[Says], pieces: list[Piece], derived: Derived):
        self.facts, self.pieces = facts, pieces
        ends = dict.fromkeys(name for fact in facts for name in fact[1:])
        self.variables = {name: number for number, name in enumerate(ends)}
        if len(facts) == 1:
            self.variables |= dict.fromkeys((VALUE, OBJECT), self.variables[facts[0].object])
        self.slots = [piece for piece in pieces if isinstance(piece, Placeholder)]
        names = {slot: parse_expression(slot.expression).names for slot in self.slots}
        self.named = {s: self.variables.get(own[0], -1) if len(own) == 1 else -1 for s, own in names.items()}
        """The variable that each slot says, or -1."""
        self.triples = any(f.object not in (f.type, VALUE) for f in facts) or (OBJECT,) in names.values()
        stated = [own[0] for own in names.values() if len(own) == 1 and not derived(own[0])]
        if not wording.label and set(stated) <= {SUBJECT}:
            # What is computed of several fields says them only if nothing else is said.
            stated = [source for own in names.values() for name in own for source in derived(name) or [name]]
        self.covers = tuple(
            dict.fromkeys(
                name
                for name in stated
                if name not in self.variables and not name.startswith((AGAIN, *RELATIVE_NAMES))
            )
        )
        self.tests: list[list[str]] = [[] for _ in facts]
        for test in _conjuncts(wording.when):
            self.require(test)
        for name in dict.fromkeys(name for name in stated if name.startswith(AGAIN)):
            self.require(f"is_text({quote(name)})")

    def holder(self, names: Iterable[str]) -> int:
        """The place of the fact whose item has one of these members; else of the first fact."""
        parents = {name.rpartition(".")[0] for name in names}
        return next((at for at, fact in enumerate(self.facts) if fact.type in parents), 0)

    def require(self, test: str) -> None:
        """Give a test to the fact whose value it names."""
        named = {self.variables.get(name, -1) for name in parse_expression(test).names}
        ends = [[self.variables[name] for name in fact[1:]] for fact in self.facts]
        at = max(range(len(ends)), key=lambda at: (ends[at][1] in named, ends[at][0] in named, -at))
        self.tests[at].append(_own_terms(test, *self.facts[at][1:]))


def _repeats_soundly(children: Sequence[Unit | int], units: Sequence[Unit], tags: Sequence[Tag]) -> bool:
    """Whether each list's slots stand between its own tag and the one before, where the kernels look."""
    place, shown = 0, set[int]()
    for child in children:
        if isinstance(child, Unit):
            place += 1
        elif child == _OPENING and place == len(units):
            return False
        elif child < 0:
            role, index, _ = symbols.unpack(child)
            for at, unit in enumerate(units):
                if tags[at].many and (
                    index == at if role == symbols.SLOT else mentioned(child) == unit.object
                ):
                    if at != place:
                        return False
                    shown.add(at)
    return len(shown) == sum(tag.many for tag in tags)


class RuleReader:
    """Reads the wordings of one grammar."""

    def __init__(self, lexicon: Lexicon, tagset: Tagset, derived: Derived) -> None:
        self._lexicon, self._tagset, self._derived = lexicon, tagset, derived
        self.types: dict[str, int] = {}
        """The number of each type, for what a phrase may follow."""
        self._frames: dict[str, int] = {"": -1}

    def type_number(self, kind: str) -> int:
        """The number of a type, which is added if it is new."""
        return self.types.setdefault(kind, len(self.types))

    def read(self, wording: Wording) -> GuardedPhrase:
        """The phrase of a wording, or a `PlansmithError` that names its mistake."""
        by_name = wording.label in PATTERN_TAGS
        facts = read_label(wording.label) if wording.label and not by_name else []
        facts = facts or [Says(wording.label, SUBJECT, VALUE)]
        reading = _Reading(wording, facts, read_text(wording.text), self._derived)
        variables = reading.variables
        lists = {reading.named[slot] for slot in reading.slots if slot.many}
        # Wordings that say the same members compete as one tag, in whatever order they have them.
        covers = sorted(reading.covers) if wording.label else reading.covers
        tags = [
            Tag(
                f.type,
                tuple(name for name in covers if reading.holder([name]) == at),
                wording.skips,
                wording.pinned,
                variables[f.object] in lists,
            )
            for at, f in enumerate(facts)
        ]
        units = [
            Unit(self._tagset.number(tag), variables[fact.subject], variables[fact.object])
            for tag, fact in zip(tags, facts, strict=True)
        ]
        children = list(self._children(reading, units, tags))
        if len(children) > _LONGEST:
            raise PlansmithError(f"a wording has more than {_LONGEST} words")
        if len(units) > _MOST_FACTS:
            raise PlansmithError(f"a wording says more than {_MOST_FACTS} facts")
        if not _repeats_soundly(children, units, tags):
            if not wording.source:
                raise PlansmithError(f"name a list once, and close {{@each}} after it: {wording.text!r}")
            reading.require("false")
        head, said = units[0].subject, [mentioned(child) for child in children if not isinstance(child, Unit)]
        if wording.phrase in PREDICATES:
            head = mentioned(children.pop(0)) if children else -1
            if head < 0:
                raise PlansmithError(f"a predicate begins with the slot of its subject: {wording.text!r}")
        elif wording.phrase not in (*CLAUSES, Phrase.SENTENCE):
            head = next((end for unit in units for end in unit[1:] if end not in said), head)
        tail = said[-1] if said and (reading.triples or by_name) else -1
        after = wording.after
        follows = ANY_TYPE if after == ANYTHING else self.type_number(after) if after else -1
        frame = self._frames.setdefault(wording.frame, len(self._frames))
        if wording.frame == SERIES and wording.phrase == Phrase.PREDICATE:
            reading.tests[0].append(turn_test(wording.id))
        masks = [self._tagset.mask(unit.tag, tests) for unit, tests in zip(units, reading.tests, strict=True)]
        if wording.phrase == Phrase.TAIL:
            # It has no sentence of its own, but there is always a series for it to follow.
            self._tagset.note([unit.tag for unit in units], tuple(masks), wording.support[0])
        node = Node(wording.phrase, tuple(children), head, tail, follows, frame, general=True)
        return GuardedPhrase(node, tuple(masks))

    def _children(
        self, reading: _Reading, units: Sequence[Unit], tags: Sequence[Tag]
    ) -> Iterator[Unit | int]:
        """Words and slots, with each tag after the slot that completes its fact."""
        pieces, waiting = reading.pieces, list(units)
        ahead = [reading.named[slot] for slot in reading.slots]
        met: set[int] = set()
        repeating = False

        def complete(unit: Unit) -> bool:
            later = reading.triples and unit.subject in ahead and unit.subject not in met
            return unit.object in met and not later and not repeating

        for at, piece in enumerate(pieces):
            before = any(piece != Marker.EACH for piece in pieces[max(0, at - 1) : at])
            if isinstance(piece, str):
                # A marker takes no room, so the spacing is that of what stands beyond it.
                after = at + 1 < len(pieces) and pieces[at + 1] != Marker.END
                yield from map(self._lexicon.number, _words(piece, before, after))
            elif piece == Marker.LABEL:
                yield symbols.pack(symbols.LABEL, 0)
            elif isinstance(piece, Marker):
                repeating = piece == Marker.EACH
                yield from [_OPENING] * repeating
            else:
                if at and isinstance(pieces[at - 1], Placeholder):
                    yield self._lexicon.number(TIGHT + TIGHT)
                variable = ahead.pop(0)
                met.add(variable)
                # A list is repeated up to its tag, and a paraphrase ends at it, so theirs cannot wait.
                at_once = piece.many or piece.words is not None
                completes = bool(waiting) and variable in waiting[0][1:] and (at_once or complete(waiting[0]))
                yield from self._slot(reading, piece, completes, units, tags)
                if at_once and completes and not repeating:
                    yield waiting.pop(0)
            while waiting and not isinstance(piece, str) and complete(waiting[0]):
                yield waiting.pop(0)
        yield from waiting

    def _slot(
        self,
        reading: _Reading,
        slot: Placeholder,
        completes: bool,
        units: Sequence[Unit],
        tags: Sequence[Tag],
    ) -> Iterator[int]:
        variable = reading.named[slot]
        if slot.words is not None and completes:
            yield _OPENING
            yield from map(self._lexicon.number, _words(slot.words, False, False))
        elif variable >= 0 and parse_expression(slot.expression).bare and slot[1::2] == ("", None):
            yield symbols.pack(symbols.VALUE if completes else symbols.MENTION, variable)
        else:
            holder = reading.holder(parse_expression(slot.expression).names)
            at = next((at for at, unit in enumerate(units) if unit.object == variable), holder)
            expression = _own_terms(slot.expression, *reading.facts[at][1:])
            if expression != quote(VALUE):
                reading.tests[at].append(f"has({expression})")
            number = self._tagset.slot(tags[at], slot._replace(expression=expression, many=False))
            if number >= symbols.MOST_SLOTS:
                raise PlansmithError(f"the wordings of one type have more than {symbols.MOST_SLOTS} slots")
            yield symbols.pack(symbols.SLOT, at, number)


def words_of(wording: Wording) -> str:
    """The words that a wording says whatever the record, with a space for each slot."""
    pieces = read_text(wording.text)
    return " ".join(p if isinstance(p, str) else getattr(p, "words", None) or "" for p in pieces)

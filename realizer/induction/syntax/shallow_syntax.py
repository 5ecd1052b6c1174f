"""Take a coordinated sentence apart into the clauses and predicates that it asserts."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

from plansmith.corpus.languages import Language
from plansmith.realizer.grammar.extraction import Unit, mentioned, units_of
from plansmith.realizer.grammar.lexicon import Lexicon
from plansmith.realizer.grammar.symbols import CONJUNCTION
from plansmith.realizer.induction.delexicalisation import OPENING, Leaves
from plansmith.realizer.induction.values.value_classes import Signature


class Part(NamedTuple):
    """A clause or, without its subject, a predicate."""

    leaves: Leaves
    predicate: bool


class Syntax:
    """What the words of a corpus show of its sentences' structure."""

    def __init__(
        self,
        lexicon: Lexicon,
        language: Language,
        verbs: frozenset[str],
        signature: Callable[[int], Signature],
    ) -> None:
        known = frozenset(lexicon.lower)
        self._words = lexicon.among(word for word in known if word[:1].isalpha())
        singulars = {verb: language.singular_verb(verb, known) for verb in sorted(verbs)}
        verbs |= set(singulars.values())
        self._singular: dict[Unit | int, Unit | int] = {
            lexicon.number(verb): lexicon.number(singulars[verb]) for verb in singulars
        }
        self.verbs = lexicon.among(verbs)
        self.relatives = lexicon.among(language.relatives | language.subject_relatives)
        self.parenthetical = lexicon.among(language.parenthetical)
        self.joints = lexicon.among([",", ";", lexicon.lower[CONJUNCTION]])
        self.conjunctions = self.joints - lexicon.among([","])
        self.signature = signature
        self.knows_verbs = bool(language.verbs)
        self._subject_relatives = lexicon.among(language.subject_relatives)
        self._copulas, self._articles = lexicon.among(language.copulas), lexicon.among(language.articles)
        self._indefinite = lexicon.among(language.articles - language.definite)
        self.genitives, self.containing = (
            lexicon.among(language.belonging),
            lexicon.among(language.containing),
        )
        self._has_genitive = bool(language.genitive)
        self._adjuncts = lexicon.among(language.adjuncts)
        self._participles = lexicon.among(filter(language.is_participle, lexicon.lower))
        self._explaining = lexicon.among(language.function_words - language.negations - language.verbs)
        self._sharing: set[Leaves] = set()
        self._binding = lexicon.among(language.function_words) - self.joints

    def first_verb(self, leaves: Leaves) -> int:
        """Its place, or -1."""
        return next((at for at, leaf in enumerate(leaves) if leaf in self.verbs), -1)

    def lacks_genitive(self, leaves: Leaves) -> bool:
        """Whether a name runs straight into a noun before the verb: "Alderney runway name is"."""
        if not self._has_genitive or mentioned(leaves[0]) < 0 or self.first_verb(leaves) < 2:
            return False
        after = leaves[1]
        return after in self._words and after not in self._binding | self.joints

    def object_start(self, leaves: Leaves) -> int:
        """Where an object that could have others beside it follows the first verb; else -1."""
        start = self._after_verb(leaves)
        direct = start > 0 and leaves[start - 1] in self.verbs and leaves[start - 1] not in self._copulas
        return start if direct or (start > 0 and leaves[:start] in self._sharing) else -1

    def _after_verb(self, leaves: Leaves) -> int:
        """Where the first object begins, if it is soon after a verb and no message is said before it."""
        verb = self.first_verb(leaves)
        for start in range(verb + 1, min(verb + 5, len(leaves))) if verb >= 0 else ():
            if self._opens_object(leaves[start:]):
                return -1 if units_of(leaves[:start]) else start
        return -1

    def learn_sharing(self, sentences: Iterable[Leaves]) -> None:
        """Note the openings that writers mostly share between indirect objects: "we induced with".

        Not all are fit for it: nobody is "born in Dallas and 1927".
        """
        uses, shared = Counter[Leaves](), Counter[Leaves]()
        for leaves, _ in map(self._part, sentences):
            if (start := self._after_verb(leaves)) > 0:
                uses[leaves[:start]] += 1
                shared[leaves[:start]] += bool(self._split(leaves[start:]))
        self._sharing = {opening for opening, count in shared.items() if count >= max(2, uses[opening] / 2)}

    def _opens_object(self, leaves: Leaves) -> bool:
        first = leaves[1:2] if leaves[0] == OPENING else leaves[:1]
        return leaves[0] in self._articles or any(mentioned(leaf) >= 0 for leaf in first)

    def parts(self, leaves: Leaves) -> Iterator[Part]:
        """A whole sentence, then each thing that it asserts. A predicate's verb is made singular."""
        for part in self._clauses(leaves):
            if part.predicate:
                first = part.leaves[0]
                # "are the tenants of" has no singular to be had by changing the verb; "are an island of" has.
                plural = first in self._copulas and self._singular.get(first, first) != first
                if plural and self._indefinite.isdisjoint(part.leaves[1:2]):
                    continue
                part = Part(
                    (self._singular.get(first, first), *part.leaves[1:]),
                    True,
                )
            yield part
            yield from self._objects(part)

    def _clauses(self, leaves: Leaves) -> Iterator[Part]:
        yield self._part(leaves)
        cuts = list(self._cuts(leaves))
        if not cuts:
            return
        triple = self.signature(units_of(leaves)[0].tag).triple
        # The words that a coordinated verb shares: none if its subject is an entity, None if unknown.
        shared: Leaves | None = None
        before: Leaves = ()
        previous = 0
        starts = [(0, False), *[(start, relative) for _, start, relative in cuts]]
        for (start, relative), end in zip(starts, [*[end for end, _, _ in cuts], len(leaves)], strict=True):
            piece = leaves[start:end]
            if units_of(before) and not units_of(piece) and not triple:
                # "The dose is 9, which is high": the second half can be judged only with the first.
                yield self._part(leaves[previous:end])
            if not start or piece[0] not in self.verbs:
                shared = self._subject(piece)
                if not (start and self._is_dependent(piece)):
                    yield self._part(piece)
            else:
                if relative and not triple:
                    # "had a valve that was 29 mm" is not about the topic, as "is a pub that serves" is.
                    verb = self.first_verb(before)
                    shared = () if shared == () and (verb < 0 or before[verb] in self._copulas) else None
                elif relative:
                    shared = ()
                if shared is not None:
                    yield Part((*shared, *piece), not shared)
            before, previous = piece, start

    def _part(self, leaves: Leaves) -> Part:
        fronted = len(leaves) > 1 and mentioned(leaves[0]) >= 0 and leaves[1] in self.verbs
        return Part(leaves[fronted:], fronted)

    def _subject(self, clause: Leaves) -> Leaves | None:
        verb = self.first_verb(clause)
        if verb < 0:
            return (
                () if mentioned(clause[0]) >= 0 and all(leaf in self.joints for leaf in clause[1:2]) else None
            )
        if verb and mentioned(clause[verb - 1]) >= 0 and (verb == 1 or clause[verb - 2] not in self._binding):
            return ()
        return clause[:verb] if verb and not units_of(clause[:verb]) else None

    def _cuts(self, leaves: Leaves) -> Iterator[tuple[int, int, bool]]:
        """Where one piece ends and the next begins, and whether a relative pronoun is between them."""
        start, at = 0, 1
        while at < len(leaves) - 1:
            after = at
            while after < len(leaves) - 1 and leaves[after] in self.joints:
                after += 1
            relative = (
                leaves[after] in self._subject_relatives and self.first_verb(leaves[after : after + 2]) == 1
            )
            if after > at and not relative and self._subordinates(leaves[start:at], leaves[after:]):
                start = after = after + 1
                yield at, start, False
            elif relative or (
                after > at
                and (leaves[after] in self.verbs or self._opens_clause(leaves[start:at], leaves[after:]))
            ):
                start = after = after + relative
                yield at, start, relative
            at = after + 1

    def _subordinates(self, before: Leaves, after: Leaves) -> bool:
        """Whether one small word opens a clause about the same subject: ", as he scored"."""
        named = [mentioned(leaf) for leaf in (*before[:1], *after[1:2])]
        return self._is_dependent(after) and named[0] == named[1]

    def _is_dependent(self, clause: Leaves) -> bool:
        """Whether a small word stands before a clause's subject."""
        opens = len(clause) > 2 and clause[0] in self._explaining and clause[0] not in self._articles
        return opens and mentioned(clause[1]) >= 0 and clause[2] in self.verbs

    def opens_adjunct(self, leaves: Leaves) -> bool:
        """Whether words add to a phrase that is whole without them: "in Paris", "made by Korv"."""
        described = leaves[0] in self._participles and not self._explaining.isdisjoint(leaves[1:2])
        return leaves[0] in self._adjuncts or (
            described and not self.signature(units_of(leaves)[0].tag).triple
        )

    def _opens_clause(self, before: Leaves, after: Leaves) -> bool:
        """Whether a joint parts two clauses: each has a verb, and the second its own subject."""
        subject = after[: max(0, self.first_verb(after))]
        return (
            self.first_verb(before) >= 0
            and bool(subject)
            and not any(
                isinstance(leaf, Unit) or leaf in self.joints or leaf in self.relatives for leaf in subject
            )
        )

    def _objects(self, part: Part) -> Iterator[Part]:
        """ "showed a pH of 7.4 and a lactate of 2" as the verb with each of its objects."""
        start = self.object_start(part.leaves)
        objects = self._split(part.leaves[start:]) if start >= 0 else []
        # In "led the team with 9 points and 4 assists" the others go on from "with", not from the verb.
        uneven = len(objects) > 1 and objects[0][0] in self._articles and objects[1][0] not in self._articles
        for one in objects[:1] if uneven and not self._binding.isdisjoint(objects[0][1:]) else objects:
            yield Part((*part.leaves[:start], *one), part.predicate)

    def _split(self, rest: Leaves) -> list[Leaves]:
        """The objects that a phrase coordinates; none unless each says something of the same subject."""
        if self.conjunctions.isdisjoint(rest) or not self.verbs.isdisjoint(rest):
            return []
        objects = [tuple(run) for joint, run in groupby(rest, self.joints.__contains__) if not joint]
        alike = len({unit.subject for unit in units_of(rest)}) == 1
        return objects if alike and all(units_of(one) and self._opens_object(one) for one in objects) else []

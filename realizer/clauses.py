"""Take a coordinated sentence apart into the clauses and predicates that it asserts."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from plansmith.corpus.languages import Language
from plansmith.realizer.extraction import Unit, mentioned, units_of
from plansmith.realizer.idiom import Idiom
from plansmith.realizer.lexicon import Lexicon
from plansmith.realizer.symbols import CONJUNCTION
from plansmith.realizer.templates import OPENING, Leaves


class Part(NamedTuple):
    """A clause or, without its subject, a predicate."""

    leaves: Leaves
    predicate: bool


class Syntax:
    """What the words of a corpus show of its sentences' structure."""

    def __init__(
        self,
        lexicon: Lexicon,
        idiom: Idiom,
        language: Language,
        verbs: frozenset[str],
        linked: Sequence[bool],
    ) -> None:
        known = frozenset(lexicon.lower)
        singulars = {verb: idiom.singular_verb(verb, known) for verb in sorted(verbs)}
        verbs |= set(singulars.values())
        self._singular: dict[Unit | int, Unit | int] = {
            lexicon.number(verb): lexicon.number(singulars[verb]) for verb in singulars
        }
        self.verbs = lexicon.among(verbs)
        self.relatives = lexicon.among(language.relatives | idiom.subject_relatives)
        self.joints = lexicon.among([",", ";", lexicon.lower[CONJUNCTION]])
        self.conjunctions = self.joints - lexicon.among([","])
        self.linked = linked
        """For each tag, whether it is a triple's."""
        self.knows_verbs = bool(idiom.verbs)
        self._subject_relatives = lexicon.among(idiom.subject_relatives)
        self._copulas, self._articles = lexicon.among(language.copulas), lexicon.among(language.articles)
        self._indefinite = lexicon.among(language.articles - language.definite)
        self.genitives, self.containing = lexicon.among(idiom.belonging), lexicon.among(idiom.containing)
        self._binding = lexicon.among(language.function_words) - self.joints

    def first_verb(self, leaves: Leaves) -> int:
        """Its place, or -1."""
        return next((at for at, leaf in enumerate(leaves) if leaf in self.verbs), -1)

    def object_start(self, leaves: Leaves) -> int:
        """Where a direct object follows the first verb, with no message said before it; else -1."""
        verb = self.first_verb(leaves)
        if verb < 0 or leaves[verb] in self._copulas or units_of(leaves[:verb]):
            return -1
        return verb + 1 if verb + 1 < len(leaves) and self._opens_object(leaves[verb + 1 :]) else -1

    def _opens_object(self, leaves: Leaves) -> bool:
        return leaves[0] in self._articles or mentioned(leaves[leaves[0] == OPENING]) >= 0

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
        linked = self.linked[units_of(leaves)[0].tag]
        # The words that a coordinated verb shares: none if its subject is an entity, None if unknown.
        shared: Leaves | None = None
        before: Leaves = ()
        starts = [(0, False), *[(start, relative) for _, start, relative in cuts]]
        for (start, relative), end in zip(starts, [*[end for end, _, _ in cuts], len(leaves)], strict=True):
            piece = leaves[start:end]
            if not start or piece[0] not in self.verbs:
                shared = self._subject(piece)
                yield self._part(piece)
            else:
                if relative and not linked:
                    # "had a valve that was 29 mm" is not about the topic, as "is a pub that serves" is.
                    verb = self.first_verb(before)
                    shared = () if shared == () and (verb < 0 or before[verb] in self._copulas) else None
                elif relative:
                    shared = ()
                if shared is not None:
                    yield Part((*shared, *piece), not shared)
            before = piece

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
            if (
                relative
                or (after > at and leaves[after] in self.verbs)
                or (after > at and self._opens_clause(leaves[start:at], leaves[after:]))
            ):
                start = after = after + relative
                yield at, start, relative
            at = after + 1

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
        leaves = part.leaves
        start = self.object_start(leaves)
        rest = leaves[start:]
        if start < 0 or not any(leaf in self.conjunctions for leaf in rest) or self.first_verb(rest) >= 0:
            return
        objects: list[list[Unit | int]] = [[]]
        for leaf in rest:
            if leaf not in self.joints:
                objects[-1].append(leaf)
            elif objects[-1]:
                objects.append([])
        subjects = {unit.subject for unit in units_of(rest)}
        if len(subjects) == 1 and all(units_of(one) and self._opens_object(tuple(one)) for one in objects):
            yield from (Part((*leaves[:start], *one), part.predicate) for one in objects)

"""The rules and instances of format 1 as wordings."""

from collections.abc import Iterator, Sequence
from itertools import islice, product

from plansmith.corpus.expressions.syntax import quote
from plansmith.corpus.facts.domain import Domain, is_owner
from plansmith.corpus.languages import Language
from plansmith.corpus.languages.labels import Form
from plansmith.corpus.readers.field_names import name_key
from plansmith.corpus.words import name_words, spaced
from plansmith.realizer.grammar import symbols
from plansmith.realizer.grammar.extraction import Node, Unit, mentioned, units_of
from plansmith.realizer.grammar.lexicon import SLOT_WORD
from plansmith.realizer.grammar.tagset import BY_NAME
from plansmith.realizer.phrasebook.from_trees import Meaning, by_name_wording, to_wording
from plansmith.realizer.phrasebook.wording import ANYTHING, PREDICATES, STANDING, Phrase, Wording
from plansmith.runs.format_1.archive import AFTER_ANYTHING, BACKOFF, FORMS, Archive, costs_of
from plansmith.runs.format_1.background import Schema
from plansmith.runs.format_1.conditions import LIST, tag_uses
from plansmith.runs.format_1.instances import FIRST_TAG, MENTION_TOKEN, ordered_instances
from plansmith.runs.format_1.style import slot_type

_SOURCE = "a run of format 1"
"""It did not keep which record a wording came from."""
_MOST_VARIANTS = 8
_OPENING = symbols.pack(symbols.OPEN, 0)
_BY_NAME = {str(form): label for form, label in BY_NAME.items()}

Placed = tuple[int, Wording]
"""A wording after the place of its rule or instance, which has its weights in the folds."""


def _whole(phrase: Node) -> tuple[Node | Unit | int, ...]:
    """A phrase's leaves, after its subject if it is a predicate."""
    return (*[symbols.pack(symbols.MENTION, phrase.head)] * (phrase.label in PREDICATES), *phrase.children)


class Rewriter:
    """Writes the wordings of one archive."""

    def __init__(self, archive: Archive, schema: Schema, domain: Domain, language: Language) -> None:
        self._archive, self._schema, self._domain, self._language = archive, schema, domain, language
        self._words = list(archive.words)
        self._uses = tag_uses(archive, language.nothings)
        self._phrases = list(archive.phrases())
        self._continued = {phrase.frame for _, phrase in self._phrases if phrase.follows >= 0} - {-1}
        self._paraphrases: dict[int, set[tuple[int, ...]]] = {}
        self._tokens: list[int] = archive.arrays["base.word_tokens"].tolist()
        self._first_word = FIRST_TAG + len(archive.tag_kinds)

    def _word(self, text: str) -> int:
        self._words.append(text)
        return len(self._words) - 1

    def _slot(self, name: str) -> int:
        return self._word(SLOT_WORD + quote(name))

    def _with_members(self, phrase: Node) -> Node | None:
        """A phrase whose objects' slots are named; None if today's chart has no place for it."""
        units, leaves = units_of(phrase.children), list(phrase.children)
        objects = [own.type for unit in units if (own := self._archive.kind(unit.tag)).slots]
        if len(set(objects)) < len(objects):
            return None  # A member's slot could not tell two items apart.
        for unit in units:
            kind, slots = self._archive.kind(unit.tag)[:2]
            naming = self._domain.items.get(kind, "value")
            if slots and naming not in slots:
                return None
            owners = [slot for slot in slots if is_owner(kind, slot)]
            if owners:
                # It is now about the item that holds it, and no longer about the record.
                if len(units) > 1 or phrase.label not in STANDING:
                    return None
                leaves = list(_whole(phrase))
                phrase = phrase._replace(label=Phrase.SENTENCE)
            for at, leaf in enumerate(leaves if slots else ()):
                if owners and mentioned(leaf) == unit.subject:
                    if self._domain.topic is None:
                        return None
                    leaves[at] = self._slot(self._domain.topic)
                elif isinstance(leaf, int) and mentioned(leaf) == unit.object:
                    leaves[at] = self._member(kind, slots[symbols.unpack(leaf)[2]], unit)
        return phrase._replace(children=tuple(leaves))

    def _member(self, kind: str, slot: str, unit: Unit) -> int:
        if is_owner(kind, slot):
            parent, _, member = slot.rpartition(".")
            own = slot_type(self._domain, parent, member)
            innermost = own == kind.rpartition(".")[0]
            return symbols.pack(symbols.MENTION, unit.subject) if innermost else self._slot(own)
        own = slot_type(self._domain, kind, slot)
        return symbols.pack(symbols.VALUE, unit.object) if own == kind else self._slot(own)

    def _objects_by_name(self, pattern: Node, cost: float) -> Iterator[Wording]:
        """A pattern said an object slot by slot: "its player has name Al and points 30"."""
        (unit,) = units_of(pattern.children)
        for kind, naming in self._domain.items.items():
            worded = [own.slots for own in self._archive.kinds if own.type == kind and "#text" in own.tags]
            label = self._language.label(kind, None, "item")
            noun = label.text if label.form == Form.NOUN else spaced(name_words(kind)).lower()
            every = tuple(sorted(self._schema[kind], key=lambda slot: (slot == "value", name_key(slot))))
            for slots in dict.fromkeys([*worded, every]):
                if naming not in slots or slots == ("value",) or any(is_owner(kind, slot) for slot in slots):
                    continue
                listed = []
                for at, slot in enumerate(slots, 1):
                    listed += [symbols.CONJUNCTION if at == len(slots) else symbols.COMMA] * (at > 1)
                    listed += [self._word(spaced(name_words(slot)).lower()), self._member(kind, slot, unit)]
                filled: dict[object, list[int]] = {
                    symbols.pack(symbols.LABEL, 0): [self._word(noun)],
                    symbols.pack(symbols.VALUE, unit.object): listed,
                }
                leaves = tuple(new for leaf in pattern.children for new in filled.get(leaf, [leaf]))
                wording = to_wording(pattern._replace(children=leaves), [Meaning(kind)], self._words)
                yield wording._replace(cost=round(cost + BACKOFF * (slots in worded), 4))

    def _variants(self, phrase: Node, cost: float) -> Iterator[Wording]:
        """One for each way in which its tags could be chosen, the first choices first."""
        tags = [unit.tag for unit in units_of(phrase.children)]
        if tags[0] < len(FORMS):
            if label := _BY_NAME.get(FORMS[tags[0]]):
                yield by_name_wording(phrase, label, self._words)._replace(cost=cost)
            if FORMS[tags[0]] == ("object" if self._language.code == "en" else "noun"):
                yield from self._objects_by_name(phrase, cost)
            return
        named, kinds = self._with_members(phrase), list(map(self._archive.kind, tags))
        for uses in islice(product(*[self._uses[tag] for tag in tags]), _MOST_VARIANTS) if named else ():
            meanings = [
                Meaning(kind.type, use.tests, kind.tags.get(LIST) == use.tag, kind.triple)
                for kind, use in zip(kinds, uses, strict=True)
            ]
            total = round(cost + BACKOFF * sum(use.second for use in uses), 4)
            yield to_wording(named or phrase, meanings, self._words)._replace(cost=total, source=_SOURCE)

    def wordings(self) -> Iterator[Placed]:
        """Those of the rules, in their order, which settles ties."""
        costs, kinds = costs_of(self._archive.arrays["grammar.weights"]).tolist(), self._archive.kinds
        for at, phrase in self._phrases:
            follows = phrase.follows
            after = ANYTHING if follows == AFTER_ANYTHING else kinds[follows].type if follows >= 0 else ""
            frame = f"opening {phrase.frame}" * (phrase.frame in self._continued)
            for wording in self._variants(phrase, costs[at]):
                yield at, wording._replace(after=after, frame=frame)

    def _as_tokens(self, leaves: Sequence[Node | Unit | int]) -> Iterator[int]:
        for leaf in leaves:
            if isinstance(leaf, Unit):
                yield FIRST_TAG + leaf.tag
            elif isinstance(leaf, int) and leaf >= 0:
                yield self._tokens[leaf]
            elif isinstance(leaf, int) and symbols.unpack(leaf)[0] == symbols.MENTION:
                yield MENTION_TOKEN

    def _note_paraphrases(self, leaves: Sequence[Node | Unit | int]) -> None:
        words: list[Node | Unit | int] | None = None
        for leaf in leaves:
            if isinstance(leaf, Unit) and words:
                self._paraphrases.setdefault(leaf.tag, set()).add(tuple(self._as_tokens(words)))
            is_word = isinstance(leaf, int) and leaf >= 0
            words = [] if leaf == _OPENING else [*words, leaf] if is_word and words is not None else None

    def _sentence(self, tokens: tuple[int, ...]) -> Node:
        """Which entity a mention named was not kept: it becomes the subject of the fact that follows."""
        tags = [token - FIRST_TAG for token in tokens if FIRST_TAG <= token < self._first_word]
        units = [
            Unit(tag, (2 * at + 2) * self._archive.kind(tag).triple, 2 * at + 1)
            for at, tag in enumerate(tags)
        ]
        last, leaves = units[-1], list[Unit | int]()
        for at, token in enumerate(tokens):
            if token >= self._first_word:
                leaves.append(token - self._first_word)
            elif token < FIRST_TAG:
                unplaced = last.object if last.subject else last.subject
                leaves.append(symbols.pack(symbols.MENTION, units[0].subject if units else unplaced))
            else:
                unit = units.pop(0)
                known = self._paraphrases.get(unit.tag, ())
                if length := max((len(own) for own in known if tokens[:at][-len(own) :] == own), default=0):
                    leaves.insert(len(leaves) - length, _OPENING)
                else:
                    slots = range(len(self._archive.kind(unit.tag).slots) or 1)
                    leaves += [_OPENING] * (len(slots) > 1)
                    leaves += [symbols.pack(symbols.VALUE, unit.object, slot) for slot in slots]
                leaves.append(unit)
        return Node(Phrase.SENTENCE, tuple(leaves), general=True)

    def instances(self, phrase_cost: float) -> Iterator[Placed]:
        """The training sentences. Those that were phrases, at `phrase_cost`, are made again in compiling."""
        costs = costs_of(self._archive.arrays["base.weights"]).tolist()
        known = {}
        for _, phrase in self._phrases:
            self._note_paraphrases(phrase.children)
            if phrase.label in STANDING:
                known[tuple(self._as_tokens(_whole(phrase)))] = phrase
        for at, tokens, in_order in ordered_instances(self._archive):
            tags = [token - FIRST_TAG for token in tokens if FIRST_TAG <= token < self._first_word]
            if min(tags) < len(FORMS) or (len(tags) == 1 and costs[at] == phrase_cost):
                continue
            # Where the order of its slots is a guess, `nearest` shows nothing.
            kinds = list(map(self._archive.kind, tags))
            guessed = any(kind.slots for kind in kinds) or (len(kinds) == 1 and kinds[0].triple)
            shown = tokens in known or (in_order and not guessed)
            for wording in islice(self._variants(known.get(tokens) or self._sentence(tokens), costs[at]), 1):
                yield at, wording._replace(cost=costs[at], source=_SOURCE * shown)

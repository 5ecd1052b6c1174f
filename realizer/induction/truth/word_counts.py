"""In which sentences about each tag each word stands."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

from plansmith.corpus.conditions.tables import Place
from plansmith.corpus.expressions.evaluation import parse_expression
from plansmith.corpus.languages import Language
from plansmith.realizer.grammar.extraction import Unit, mentioned, units_of
from plansmith.realizer.grammar.lexicon import SLOT_WORD, TIGHT, Lexicon
from plansmith.realizer.grammar.symbols import CONJUNCTION, MENTION, pack, unpack
from plansmith.realizer.induction.delexicalisation import Example, Leaves
from plansmith.realizer.induction.values.value_classes import ValueClasses
from plansmith.realizer.phrasebook.notation import Placeholder, read_text

_LEAD, _REPEATED = 5, 0.1
_SAMPLE = 5000
_MARKS = frozenset(",-–—:;()\"'/")
_WIDESPREAD, _SHORT = 0.1, 4
"""In an unknown language, a word in this share of the sentences, with fewer letters, claims nothing."""

_Notes = tuple[int, list[list[int]]]
"""A tag, and the lists in which a sentence notes each time that it says it."""


def _add(counts: Counter[int], keys: Iterable[int], times: int) -> None:
    for key in keys:
        counts[key] = counts.get(key, 0) + times


@lru_cache(maxsize=1 << 10)
def _computation(slot: str) -> str:
    """A slot's expression, without its format; nothing for a value as it stands."""
    pieces = read_text(f"{{{slot}}}") if slot else ()
    expressions = [piece.expression for piece in pieces if isinstance(piece, Placeholder)]
    return next((text for text in expressions if not parse_expression(text).bare), "")


class WordCounts:
    """A word is counted by its token, so that its case and spacing play no part."""

    def __init__(
        self,
        examples: Sequence[Example],
        classes: ValueClasses,
        lexicon: Lexicon,
        language: Language,
        views: Sequence[str],
    ) -> None:
        """`views` are the expressions of values' slots, by their numbers."""
        self._views = views
        self.tokens, self._types = lexicon.tokens(), classes.types
        self.numbers = dict(zip(lexicon.lower, self.tokens, strict=True))
        """A word in lower case -> its token."""
        self.slots = {
            at: word.removeprefix(SLOT_WORD)
            for at, word in enumerate(lexicon.words)
            if word.startswith(SLOT_WORD)
        }
        """The words that stand for a slot, each with its expression."""
        self._computes = any(map(_computation, (*views, *self.slots.values())))
        self.marks = lexicon.among(_MARKS)
        self.free = lexicon.among(language.neutral) | self.marks | {CONJUNCTION, *self.slots}
        """The words that claim nothing."""
        if not language.neutral:
            self.free |= self._widespread(examples, lexicon, len(classes.signatures))
        self.small = self.free | lexicon.among(language.function_words)
        """Those, and the other function words."""
        self.places: dict[int, list[Place]] = defaultdict(list)
        """For each tag, the row of each time that it is said."""
        self.sentences: dict[int, list[Leaves]] = defaultdict(list)
        """And the sentence."""
        self.sayings: dict[tuple[int, int], list[int]] = defaultdict(list)
        """A tag and a word -> the times, as indices into `places`, that they share a sentence."""
        self.words: dict[int, dict[int, None]] = defaultdict(dict)
        self.companions: dict[int, Counter[int]] = defaultdict(Counter)
        """For each tag, how often each type is in its sentence."""
        self.wordless = Counter[int]()
        self.before: dict[int, Counter[int]] = defaultdict(Counter)
        self.after: dict[int, Counter[int]] = defaultdict(Counter)
        """For each tag, the words on either side of its value."""
        self.preceded: dict[object, Counter[int]] = defaultdict(Counter)
        """Any word, also one that claims nothing -> the tags of the values straight after it."""
        self.units: dict[int, Counter[tuple[int, ...]]] = defaultdict(Counter)
        """For each tag, the word after its value, with those that no space parts from it: "°C", "km/h"."""
        self._words = lexicon.words
        self.between: dict[tuple[object, object], Counter[int]] = defaultdict(Counter)
        """Two neighbours -> the words that have stood between them."""
        self.sides: dict[tuple[int, int, bool], list[int]] = defaultdict(list)
        """A tag, a word that stands between its value and its subject, and whether the value is first."""
        self.computed: dict[tuple[int, str], list[int]] = defaultdict(list)
        """A tag and the expression of a slot in its sentence -> the times, as in `sayings`."""
        self.subjects: dict[int, Counter[str]] = defaultdict(Counter)
        self.of_subject = Counter[tuple[str, int, int]]()
        """The sentences about a triple's subject that have a type and a word; -1 stands for any."""
        self.local = self._leading_to_several(examples)
        """The words that lead up to two values of one sentence: "a loss of 2, after a loss of 3"."""
        alike = Counter([(example.leaves, any(example.subjects)) for example in examples])
        sentences = {key: self._read(*key, times) for key, times in alike.items()}
        for example in examples:
            self._count(example, *sentences[example.leaves, any(example.subjects)])

    def claims(self, leaves: Sequence[object]) -> set[int]:
        """The tokens of the words among some leaves that claim something."""
        free = self.free
        return {self.tokens[leaf] for leaf in leaves if type(leaf) is int and leaf >= 0 and leaf not in free}

    def signs(self, tag: int) -> list[tuple[int, int]]:
        """The usual word before a tag's value, with its count, if that is a sign such as "$"."""
        return [
            one for one in self.before[tag].most_common(1) if not any(map(str.isalpha, self._words[one[0]]))
        ]

    def is_shared(self, word: int, tag: int) -> bool:
        """Whether a word stands more often with some other type than with a tag."""
        times = len(self.sayings.get((tag, word), ()))
        others = (own for own in self.places if self._types[own] != self._types[tag])
        return any(len(self.sayings.get((own, word), ())) > times for own in others)

    def expressions(self, leaves: Sequence[object], unit: Unit) -> list[str]:
        """Those of the slots that compute something: of a tag's `value`, or of fields by their names."""
        if not self._computes:
            return []
        found = [
            self._views[unpack(leaf)[2]] if leaf < 0 else self.slots[leaf]
            for leaf in leaves
            if type(leaf) is int and (leaf in self.slots or (leaf < 0 and mentioned(leaf) == unit.object))
        ]
        return [expression for text in found if (expression := _computation(text))]

    def side(self, leaves: Sequence[object], unit: Unit) -> tuple[int, bool] | None:
        """The one word between a value and its subject ("A paid B"), and whether A is the value."""
        at, subject = leaves.index(unit), pack(MENTION, unit.subject)
        for word, name, first in ((at - 2, at - 3, False), (at + 1, at + 2, True)):
            if 0 <= name < len(leaves) and leaves[name] == subject and (found := self.claims([leaves[word]])):
                return found.pop(), first
        return None

    def leading(self, leaves: Sequence[object], end: int) -> set[int]:
        """The words just before the value whose tag is at some place."""
        start = max(0, end - _LEAD)
        start = max([start, *[at + 1 for at in range(start, end) if isinstance(leaves[at], Unit)]])
        return self.claims(leaves[start:end])

    def _leading_to_several(self, examples: Sequence[Example]) -> set[int]:
        once, twice = Counter[int](), Counter[int]()
        for leaves in [
            example.leaves
            for example in examples[:: len(examples) // _SAMPLE + 1]
            if not any(example.subjects)
        ]:
            ends = [at for at, leaf in enumerate(leaves) if isinstance(leaf, Unit)]
            leads = Counter([word for end in ends for word in self.leading(leaves, end)])
            once.update(leads.keys())
            twice.update([word for word, count in leads.items() if count > 1])
        return {word for word, count in twice.items() if count >= _REPEATED * once[word]}

    def _read(self, leaves: Leaves, triples: bool, times: int) -> tuple[set[int], list[_Notes]]:
        """Count what does not depend on a sentence's record. Gives its words, and where to note each tag."""
        units, words = units_of(leaves), self.claims(leaves)
        local, types = words & self.local, {self._types[unit.tag] for unit in units}
        for tag in self._without_words(leaves):
            self.wordless[tag] += times
        notes = []
        for unit in units:
            tag, own = unit.tag, words
            if local:
                own = words - (local - self.leading(leaves, leaves.index(unit)))
            lists = [self.sayings[tag, word] for word in own]
            if not triples and (side := self.side(leaves, unit)):
                lists.append(self.sides[tag, *side])
            lists += [self.computed[tag, expression] for expression in self.expressions(leaves, unit)]
            notes.append((tag, lists))
            self.words[tag].update(dict.fromkeys(sorted(own)))
            _add(self.companions[tag], types, times)
        for at, leaf in enumerate(leaves) if not triples else ():
            if type(leaf) is int and leaf >= 0 and leaf not in self.free:
                self.between[self.around(leaves, at)][self.tokens[leaf]] += times
            if isinstance(leaf, Unit) and mentioned(leaves[at - 1]) >= 0:
                self.preceded[self.neighbour(leaves, at - 2)][leaf.tag] += times
                _add(self.before[leaf.tag], self.claims(leaves[max(0, at - 2) : at - 1]), times)
                _add(self.after[leaf.tag], self.claims(leaves[at + 1 : at + 2]), times)
                self.units[leaf.tag][self._unspaced(leaves[at + 1 :])] += times
        return words, notes

    def _count(self, example: Example, words: set[int], notes: list[_Notes]) -> None:
        for (tag, lists), place in zip(notes, example.places, strict=True):
            time = len(self.places[tag])
            for times in lists:
                times.append(time)
            self.places[tag].append(place)
            self.sentences[tag].append(example.leaves)
        if not any(example.subjects):
            return
        said = {(subject, tag) for subject, (tag, _) in zip(example.subjects, notes, strict=True)}
        for subject, tag in said:
            self.subjects[tag][subject] += 1
        kinds = [
            *[(subject, self._types[tag]) for subject, tag in said],
            *{(subject, -1) for subject, _ in said},
        ]
        self.of_subject.update([(subject, kind, word) for subject, kind in kinds for word in (-1, *words)])

    def around(self, leaves: Sequence[object], at: int) -> tuple[object, object]:
        """A word's neighbours, in a form that is equal across sentences."""
        return self.neighbour(leaves, at - 1), self.neighbour(leaves, at + 1)

    def neighbour(self, leaves: Sequence[object], at: int) -> object:
        """The word or the tag at some place, in a form that is equal across sentences."""
        leaf = leaves[at] if 0 <= at < len(leaves) else None
        if isinstance(leaf, int):
            following = leaves[at + 1] if at + 1 < len(leaves) else None
            return self.tokens[leaf] if leaf >= 0 else following[:1] if isinstance(following, Unit) else None
        return leaf[:1] if isinstance(leaf, Unit) else None

    def _unspaced(self, leaves: Leaves) -> tuple[int, ...]:
        found: list[int] = []
        for leaf in leaves:
            if not isinstance(leaf, int) or leaf < 0:
                break
            word = self._words[leaf]
            if found and not (self._words[found[-1]].endswith(TIGHT) or word[0] == word[-1] == TIGHT):
                break
            found.append(leaf)
        return tuple(found)

    def _without_words(self, leaves: Leaves) -> Iterator[int]:
        """The tags that a sentence says by position alone, as "Paris, France" does, or by a paraphrase."""
        content = [isinstance(leaf, int) and leaf >= 0 and leaf not in self.free for leaf in leaves]
        start = 0
        for at, leaf in enumerate(leaves):
            if isinstance(leaf, Unit):
                end = at + 1
                while end < len(leaves) and isinstance(word := leaves[end], int) and word > CONJUNCTION:
                    end += 1
                # Words that lead up to another mention are that one's.
                end = at if end < len(leaves) and mentioned(leaves[end]) >= 0 else end
                if not any(content[start:end]) or mentioned(leaves[at - 1]) < 0:
                    yield leaf.tag
                start = at

    def _widespread(self, examples: Sequence[Example], lexicon: Lexicon, types: int) -> frozenset[int]:
        counts, met = Counter[int](), defaultdict[int, set[int]](set)
        for example in examples:
            for word in self.claims(example.leaves):
                counts[word] += 1
                met[word].update([self._types[unit.tag] for unit in units_of(example.leaves)])
        common = [
            w
            for w, count in counts.items()
            if count > _WIDESPREAD * len(examples) and 2 * len(met[w]) > types
        ]
        return lexicon.among(
            text for w in common if len(text := lexicon.lower[w]) < _SHORT and text.isalpha()
        )

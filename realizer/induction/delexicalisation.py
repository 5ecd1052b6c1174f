"""Tagged sentences without their values: words, mentions of variables, and tags."""

from collections import Counter, defaultdict
from collections.abc import Container, Hashable, Iterator, Sequence
from functools import cache, lru_cache
from itertools import chain
from typing import NamedTuple

from plansmith.corpus.annotations import Kind, Mention, TaggedSentence
from plansmith.corpus.conditions.tables import Place
from plansmith.corpus.expressions.syntax import quote
from plansmith.corpus.facts.pools import PooledStructure
from plansmith.corpus.facts.table import AGAIN, RECORD, Facts
from plansmith.corpus.facts.typed import Sort
from plansmith.corpus.languages import Language
from plansmith.corpus.numbering import Numbering
from plansmith.corpus.tokens import STOPS
from plansmith.corpus.values import Count, Digits, Style, is_ordinal, leaves_unit
from plansmith.realizer.grammar.extraction import Unit, units_of
from plansmith.realizer.grammar.lexicon import SLOT_WORD, TIGHT, Lexicon, written
from plansmith.realizer.grammar.symbols import GENITIVE, MENTION, MOST_SLOTS, OPEN, UNUSABLE, VALUE, pack
from plansmith.realizer.induction.sayings import RunFinder, Saying
from plansmith.realizer.induction.values.value_classes import Variety
from plansmith.realizer.phrasebook.from_trees import viewed
from plansmith.realizer.style.house_style import PERSON, HouseStyle, Position
from plansmith.realizer.style.mention_counts import owns_article

Leaves = tuple[Unit | int, ...]
"""Words and symbols, with each tag after the mention that completes its fact."""

OPENING = pack(OPEN, 0)


class Example(NamedTuple):
    """One sentence of the corpus."""

    leaves: Leaves
    record: int
    subjects: tuple[str, ...]
    """For each unit, the name of its subject if it is a triple."""
    places: tuple[Place, ...]
    """For each unit, the row in which tests on it look."""


class Setting(NamedTuple):
    """What must be known of a corpus before its sentences can lose their values."""

    style: HouseStyle
    runs: RunFinder
    tabled: Container[str]
    """The types whose codes have a table of words."""
    ends_name: Container[str]
    language: Language
    conjunction: str
    inner: Counter[str]
    """How often each token stands anywhere but first in a sentence."""


Bare = tuple[Leaves, tuple[str, ...], tuple[int, ...]]
"""An example's leaves and subjects, and the fact of each unit."""


@lru_cache(maxsize=1 << 16)
def _entry(token: str, left: bool, right: bool, language: Language) -> str:
    """One form for the words that agree with their neighbours, which differ in the next record."""
    return written(language.after(language.agree(token.replace("’", "'"), "b"), "n"), left, right)


def _subject(facts: Facts, number: int) -> str:
    value = facts.values[facts.facts[number].subject]
    return str(value.raw) if value else ""


def _named_again(facts: Facts, mention: Mention) -> str:
    """The record's own single field whose text a mention repeats; else nothing.

    Beside pooled items there is none, since "for the Owls" is true of one party's items only.
    """
    structure = facts.structure
    if mention.kind != Kind.LITERAL or mention.entity == RECORD or isinstance(structure, PooledStructure):
        return ""
    own = [at for at in structure.about.get(RECORD, ()) if facts.facts[at].object == mention.entity]
    single = own and len(structure.siblings(own[0])) == 1 and mention.entity not in structure.links
    return facts.facts[own[0]].type if single and facts.value(own[0]).sort is Sort.TEXT else ""


class Abstractor:
    """Makes examples whose tags are places in `varieties`, and notes the words in which each is said."""

    def __init__(self, setting: Setting) -> None:
        self.varieties = Numbering[Variety]()
        self.contexts: dict[Variety, Counter[Hashable]] = defaultdict(Counter)
        self.views = {"": 0, "value": 0}
        """The expression in a value's slot -> the slot of its symbol."""
        self.lexicon, self._setting = Lexicon(setting.language.genitive, setting.conjunction), setting
        self._style, self._ends_name = setting.style, setting.ends_name
        self._language, self._inner = setting.language, setting.inner
        self._no_verbs = self._language.function_words - self._language.verbs - self._language.pointing
        style = setting.style
        self._has_no_pronoun = not (
            self._language.natural_gender
            or style.description
            or style.gender_field
            or style.gender not in ("", PERSON)
        )
        """Then a record without a name could only be called "the entry", of which its facts are not true."""
        self._numbers: dict[tuple[str, bool, bool], int] = {}
        self._units: dict[tuple[int, ...], Unit] = {}
        self._is_usual = cache(self._has_usual_style)
        self._plain: dict[str, int] = {}
        """The words in lower case, which are the same wherever they do not follow a number."""

    def examples(self, facts: Facts, sentences: Sequence[TaggedSentence]) -> Iterator[Bare]:
        """The examples in one record's sentences."""
        for sentence in sentences:
            placed = all(said.mentions[1] >= 0 for said in sentence.said)
            if placed and sentence.tokens[-1] != "?" and (runs := self._setting.runs.runs(sentence, facts)):
                leaves, runs = self._leaves(sentence, facts, runs)
                names = [_subject(facts, run.fact) if run.variety.signature.triple else "" for run in runs]
                yield leaves, tuple(names), tuple([run.fact for run in runs])

    def _is_common(self, tokens: Sequence[str], at: int) -> bool:
        """Whether a word has its capital only from opening the sentence, or by a slip."""
        upper, lower = self._inner[tokens[at]], self._inner[tokens[at].lower()]
        if at:
            return lower > 3 * upper and not any(
                word.istitle() for word in (tokens[at - 1], *tokens[at + 1 : at + 2])
            )
        known = lower > 0 or tokens[0].lower() in self._language.function_words
        return upper <= lower and (known or not self._language.capital_nouns)

    def _words(self, sentence: TaggedSentence, end: int) -> list[list[Unit | int]]:
        cells: list[list[Unit | int]] = []
        plain, counted = self._plain, False
        number: int | None
        values = {m.start for m in sentence.mentions if m.style and m.kind == Kind.LITERAL}
        for at, token in enumerate(sentence.tokens[:end]):
            if at in values and token[-1].isdigit():
                # It becomes a slot or is unusable, and so need not swell the lexicon.
                number, counted = UNUSABLE, True
            elif counted or (number := plain.get(token)) is None:
                number = self._word(sentence, at)
                if not counted and token.isalpha() and token.islower():
                    plain[token] = number
                counted = token[-1].isdigit()
            cells.append([number])
        return cells

    def _word(self, sentence: TaggedSentence, at: int) -> int:
        tokens, starts = sentence.tokens, sentence.starts
        token = tokens[at]
        right = at + 1 < len(tokens) and starts[at + 1] == starts[at] + len(token)
        prefix = right and token.isupper() and tokens[at + 1][0].isdigit()
        if token.istitle() and not prefix and self._is_common(tokens, at):
            token = token.lower()
        left = at > 0 and starts[at] == starts[at - 1] + len(tokens[at - 1])
        if token[0].isalnum():
            left, right = left and tokens[at - 1][-1].isdigit(), prefix
        else:
            right = right and tokens[at + 1][0].isalnum()
            if token == ":" and left and right and (tokens[at - 1][-1] + tokens[at + 1][0]).isdigit():
                return self.lexicon.number(TIGHT + token + TIGHT)  # A score, as in "3:1".
        number = self._numbers.get((token, left, right))
        if number is None:
            number = self.lexicon.number(_entry(token, left, right, self._language))
            self._numbers[token, left, right] = number
        return number

    def _is_slot(self, mention: Mention, run: Saying | None, kind: str) -> bool:
        """Whether another value, spelt in its type's usual way, could take a mention's place."""
        if mention.kind == Kind.PARAPHRASE:
            return kind in self._setting.tabled
        if leaves_unit(mention.style):
            return False
        if mention.kind != Kind.LITERAL or run is None:
            return mention.kind != Kind.POSSESSIVE or bool(self._language.genitive)
        return self._is_usual(kind, run.variety.signature.triple, mention.style)

    def _has_usual_style(self, kind: str, triple: bool, style: Style | None) -> bool:
        usual = self._style.at(Position(kind, "object" if triple else "value")).styles.get(Sort.NUMBER) or [
            None
        ]
        return is_ordinal(style) == is_ordinal(usual[0])

    def _leaves(
        self, sentence: TaggedSentence, facts: Facts, runs: list[Saying]
    ) -> tuple[Leaves, list[Saying]]:
        """The leaves of a sentence, and the run of each tag among them."""
        end = len(sentence.tokens) - (sentence.tokens[-1] in STOPS)
        cells = self._words(sentence, end)
        cells.append([])
        variables: Numbering[int] = Numbering()
        units = []
        for run in runs:
            fact = facts.facts[run.fact]
            key = self.varieties[run.variety], variables[fact.subject], variables[fact.object]
            units.append(self._units.get(key) or self._units.setdefault(key, Unit(*key)))
        self._put_mentions(sentence, facts, runs, variables, cells)
        for start, _ in sentence.foreign:
            cells[start].append(UNUSABLE)
        previous = 0
        for run, unit in zip(runs, units, strict=True):
            self._note_context(cells, previous, run)
            previous = run.end
            last = sentence.mentions[max(run.mentions)].end
            if run.variety.phrased and len(run.mentions) > 2:
                # A paraphrase ends at its tag, and the members go on after it.
                own = sentence.mentions[run.mentions[1]]
                cells[own.start].insert(0, OPENING)
                cells[own.end - 1].append(unit)
                continue
            if run.variety.phrased or (run.variety.many and (len(run.mentions) > 2 or run.first_end > last)):
                cells[run.start].insert(0, OPENING)
            for at in range(run.first_end, min(run.end, end)):
                cells[at] = []
            cells[run.first_end - 1].append(unit)
        leaves = tuple(chain.from_iterable(cells))
        if len(runs) > 1 or units[0] not in leaves:
            runs = list(map(dict(zip(units, runs, strict=True)).__getitem__, units_of(leaves)))
        return leaves, runs

    def _put_mentions(
        self,
        sentence: TaggedSentence,
        facts: Facts,
        runs: Sequence[Saying],
        variables: dict[int, int],
        cells: list[list[Unit | int]],
    ) -> None:
        """Put a slot for each mention, or mark it as unusable. A paraphrase keeps its words."""
        own, owners, members, anchors, phrased = facts.facts, {}, {}, [], []
        for one in runs:
            owners[own[one.fact].object] = one
            anchors.append(max(one.mentions) if one.variety.signature.triple else one.mentions[1])
            if one.variety.phrased:
                phrased.append(one.mentions[1])
            for at in one.mentions[2:]:
                members[at] = one
        types = {own[number].object: own[number].type for number, _ in sentence.said}
        for at, mention in enumerate(sentence.mentions):
            run, kind = owners.get(mention.entity) or members.get(at), types.get(mention.entity, "")
            if at in phrased or self._stays_a_word(sentence, mention):
                continue
            if at in members and self._is_slot(mention, run, kind):
                name = kind.removeprefix(f"{members[at].variety.signature.type}.")
                slot = str(viewed(name, mention.expression))[1:-1] if mention.expression else quote(name)
                symbol = self.lexicon.number(SLOT_WORD + slot)
            elif self._drops_a_negation(sentence, mention, facts) or (
                mention.entity == RECORD and self._has_no_pronoun and facts.structure.topic < 0
            ):
                symbol = UNUSABLE
            elif mention.entity in variables and self._is_slot(mention, run, kind):
                view = self.views.setdefault(mention.expression, len(self.views))
                role = VALUE if at in anchors else MENTION
                symbol = pack(role, variables[mention.entity], view) if view < MOST_SLOTS else UNUSABLE
            elif again := _named_again(facts, mention):
                # Such a slot gives the bare name, so an article stays among the words.
                cells[mention.start : mention.end] = [[] for _ in range(mention.start, mention.end)]
                cells[mention.start].append(self.lexicon.number(SLOT_WORD + quote(AGAIN + again)))
                continue
            else:
                if (
                    mention.kind != Kind.POSSESSIVE
                    or mention.entity != RECORD
                    or self._style.gender in ("", PERSON)
                ):
                    cells[mention.start].append(UNUSABLE)
                continue
            self._put_slot(sentence, mention, cells, symbol)
            value = facts.values[mention.entity]
            if value and self._lacks_article(sentence, mention, value.text) and not facts.structure.roles:
                cells[mention.start].insert(0, UNUSABLE)
            if value and value.is_one and mention.kind == Kind.LITERAL:
                self._count_many(sentence, mention.end, cells)

    def _lacks_article(self, sentence: TaggedSentence, mention: Mention, name: str) -> bool:
        """Whether a name that will get its article has none: "in town" is no reason for "in the town"."""
        return (
            self._style.articles.get(name, False)
            and mention.kind == Kind.LITERAL
            and sentence.tokens[mention.start - 1].lower() in self._language.locating
            and owns_article(sentence, mention, self._ends_name)
        )

    def _drops_a_negation(self, sentence: TaggedSentence, mention: Mention, facts: Facts) -> bool:
        """Whether the rest of the sentence must be saying a part of the value: "Pets", for "no pets"."""
        value = facts.values[mention.entity]
        if value is None or " " not in value.text or mention.kind != Kind.LITERAL or value.answer is not None:
            return False
        missing = set(value.text.lower().split()).difference(
            map(str.lower, sentence.tokens[mention.start : mention.end])
        )
        return not missing.isdisjoint(self._language.negations)

    def _stays_a_word(self, sentence: TaggedSentence, mention: Mention) -> bool:
        """Whether a pronoun for the topic is no subject: "Jo cooks it", or perhaps no pronoun: "gibt es"."""
        if mention.entity != RECORD or not mention.start or mention.kind != Kind.PRONOUN:
            return False
        thing = sentence.tokens[mention.start] == self._language.pronoun_forms.get("n", ("",))[0]
        # Where the topic is the subject, an object "it" is something else: "It could reach it in a fall".
        after_subject = any(one.entity == RECORD and one.start < mention.start for one in sentence.mentions)
        following = (*sentence.tokens, "")[mention.end]
        last = mention.end >= len(sentence.tokens) - 1
        return not self._language.natural_gender or (
            thing and (last or (after_subject and following in self._no_verbs))
        )

    def _count_many(self, sentence: TaggedSentence, at: int, cells: list[list[Unit | int]]) -> None:
        """Put the noun after the number one as it goes with others. Writing makes it singular again."""
        noun = sentence.tokens[at] if at < len(cells) - 1 else ""
        if noun.isalpha() and noun not in self._language.function_words and len(cells[at]) == 1:
            plural = self._language.plural(noun, self._inner)
            if self._inner[plural] and self._language.singular(plural) == noun:
                cells[at] = [self.lexicon.number(plural)]
                verb = self._language.verb_plurals.get((*sentence.tokens, "")[at + 1])
                if verb and at == 1 and len(cells[2]) == 1:
                    cells[2] = [self.lexicon.number(verb)]

    def _put_slot(
        self, sentence: TaggedSentence, mention: Mention, cells: list[list[Unit | int]], symbol: int
    ) -> None:
        for at in range(mention.start, min(mention.end, len(cells))):
            cells[at] = []
        cells[mention.start] = [symbol, GENITIVE] if mention.kind == Kind.POSSESSIVE else [symbol]
        before = sentence.tokens[mention.start - 1].lower() if mention.start else ""
        if (
            before
            and before == self._language.article
            and not (mention.expression or isinstance(mention.style, Digits | Count))
            and owns_article(sentence, mention, self._ends_name)
        ):
            cells[mention.start - 1] = []

    def _note_context(self, cells: list[list[Unit | int]], previous: int, run: Saying) -> None:
        counts, lower = self.contexts[run.variety], self.lexicon.lower

        def words(some: list[list[Unit | int]]) -> list[str]:
            return [
                lower[leaf] if leaf > UNUSABLE else ""
                for cell in some
                for leaf in cell
                if isinstance(leaf, int)
            ]

        if run.variety.signature.triple:
            before = words(cells[previous : run.start])
            counts.update(
                [word for word in before if word.isalpha() and word not in self._language.neutral] or [""]
            )
        else:
            context = words(cells[max(run.start - 2, 0) : run.start])[-1:]
            for word in words(cells[run.end : run.end + 1]):
                if word not in self._ends_name and word.isalpha():
                    context.append(word)
            counts[tuple(context)] += 1

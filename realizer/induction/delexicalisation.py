"""Tagged sentences without their values: words, mentions of variables, and tags."""

from collections import Counter, defaultdict
from collections.abc import Container, Hashable, Iterator, Sequence
from typing import NamedTuple

from plansmith.corpus.annotations import Kind, Mention, Said, TaggedCorpus, TaggedSentence
from plansmith.corpus.languages import LANGUAGES
from plansmith.corpus.records import Graph, Record
from plansmith.corpus.tokens import STOPS
from plansmith.corpus.values import plain
from plansmith.realizer.grammar.extraction import Unit
from plansmith.realizer.grammar.lexicon import Lexicon, written
from plansmith.realizer.grammar.symbols import CONJUNCTION, GENITIVE, MENTION, OPEN, UNUSABLE, VALUE, pack
from plansmith.realizer.grammar.tagset import LIST, Tagset, is_linked, shape_key, signature
from plansmith.realizer.induction.value_classes import Closed, Key
from plansmith.realizer.style.house_style import HouseStyle, role_of, shape_of
from plansmith.realizer.style.mention_counts import owns_article

Leaves = tuple[Unit | int, ...]
"""Words and symbols, with each tag after the mention that completes its message."""

OPENING = pack(OPEN, 0)


class Example(NamedTuple):
    """One sentence of the corpus."""

    leaves: Leaves
    record: int
    subjects: tuple[str, ...]
    """For each unit, the name of its subject; nothing for a field."""
    text: str


class _Run(NamedTuple):
    """The tokens that a message, or a list of messages, fills."""

    start: int
    end: int
    messages: tuple[Said, ...]
    first_end: int
    """Where the list's first item ends."""


class Abstractor:
    """Makes examples whose tags are places in `keys`, and notes the words in which each key is said."""

    def __init__(
        self,
        corpus: TaggedCorpus,
        lexicon: Lexicon,
        tagset: Tagset,
        closed: Closed,
        naming: HouseStyle,
        ends_name: Container[str],
    ) -> None:
        self.keys: dict[Key, int] = {}
        self.contexts: dict[Key, Counter[Hashable]] = defaultdict(Counter)
        self._lexicon, self._tagset, self._closed = lexicon, tagset, closed
        self._naming, self._ends_name = naming, ends_name
        self._language = LANGUAGES[corpus.language]
        self._numbers: dict[tuple[str, bool, bool], int] = {}
        self._inner = Counter(
            token for _, texts in corpus.records for text in texts for s in text for token in s.tokens[1:]
        )

    def examples(
        self, number: int, record: Record, entities: Graph, sentences: Sequence[TaggedSentence]
    ) -> Iterator[Example]:
        """The examples in one record's sentences."""
        keys = [self._key(record, at) for at in range(len(record.messages))]
        for sentence in sentences:
            placed = all(min(said.mentions[1:]) >= 0 for said in sentence.said)
            if sentence.said and placed and sentence.tokens[-1] != "?":
                runs = self._runs(sentence, entities, keys)
                first = [record.messages[run.messages[0].message] for run in runs]
                subjects = tuple([str(message.slots[0][1]) if message.linked else "" for message in first])
                yield Example(
                    self._leaves(sentence, record, entities, keys, runs), number, subjects, sentence.text
                )

    def _key(self, record: Record, at: int) -> Key:
        message = record.messages[at]
        name, value = signature(message), message.slots[-1][1]
        text = plain(value, message.linked)
        if message.linked:
            return Key(name, shape_key(shape_of(text), self._tagset.kinds[str(message.slots[0][1])]))
        key = Key(name, self._tagset.own_key(message))
        if key in self._closed.frequent or key in self._closed.phrased:
            return key
        return Key(name, shape_key(shape_of(text) if len(message.slots) == 1 else "text"))

    def _runs(self, sentence: TaggedSentence, entities: Graph, keys: Sequence[Key]) -> list[_Run]:
        """Where each message is completed; messages that are only listed share one run."""
        single = []
        for said in sentence.said:
            linked = is_linked(keys[said.message].signature)
            own = [sentence.mentions[at] for at in ([max(said.mentions)] if linked else said.mentions[1:])]
            end = max([mention.end for mention in own])
            single.append(_Run(min([mention.start for mention in own]), end, (said,), end))
        runs: list[_Run] = []
        for run in sorted(single, key=lambda run: run.end):
            said = run.messages[0]
            if runs and keys[said.message] not in self._closed.phrased:
                last = runs[-1].messages[-1]
                if (
                    keys[last.message].signature == keys[said.message].signature
                    and entities.arguments[last.message][0] == entities.arguments[said.message][0]
                    and max(last.mentions) > last.mentions[0]
                    and (suffix := self._suffix(sentence, runs[-1], run)) >= 0
                ):
                    start, _, members, first_end = runs.pop()
                    run = _Run(
                        start, run.end + suffix, (*members, said), first_end + suffix * (len(members) == 1)
                    )
            runs.append(run)
        return runs

    def _suffix(self, sentence: TaggedSentence, before: _Run, run: _Run) -> int:
        """How many words end each item, such as a unit, if only a list's joints part two runs; else -1."""
        gap = [token.lower() for token in sentence.tokens[before.end : run.start]]
        joints = (",", self._lexicon.lower[CONJUNCTION])
        if gap and self._language.article and gap[-1] in self._language.articles:
            gap.pop()
        if not gap or gap[-1] not in joints:
            return -1
        while gap and gap[-1] in joints:
            gap.pop()
        if len(before.messages) > 1 and not gap:
            return before.first_end - max(sentence.mentions[at].end for at in before.messages[0].mentions[1:])
        return len(gap) if gap == list(sentence.tokens[run.end : run.end + len(gap)]) else -1

    def _is_common(self, tokens: Sequence[str], at: int) -> bool:
        """Whether a word has its capital only from opening the sentence, or by a slip."""
        upper, lower = self._inner[tokens[at]], self._inner[tokens[at].lower()]
        if at:
            return lower > 3 * upper and not any(
                word.istitle() for word in (tokens[at - 1], *tokens[at + 1 : at + 2])
            )
        known = lower > 0 or tokens[0].lower() in self._language.function_words
        return upper <= lower and (known or not self._language.capital_nouns)

    def _word(self, sentence: TaggedSentence, at: int) -> int:
        tokens, starts = sentence.tokens, sentence.starts
        token = tokens[at]
        if token.istitle() and self._is_common(tokens, at):
            token = token.lower()
        left = at > 0 and starts[at] == starts[at - 1] + len(tokens[at - 1])
        if token[0].isalnum():
            left, right = left and tokens[at - 1][-1].isdigit(), False
        else:
            right = at + 1 < len(tokens) and starts[at + 1] == starts[at] + len(token)
            right = right and tokens[at + 1][0].isalnum()
        number = self._numbers.get((token, left, right))
        if number is None:
            # One form for the words that agree with their neighbours, which differ in the next record.
            word = self._language.agree(token.replace("’", "'"), "b")
            word = self._language.after(word, False, "n")
            number = self._numbers[token, left, right] = self._lexicon.number(written(word, left, right))
        return number

    def _is_slot(self, mention: Mention, record: Record, entities: Graph, owner: int) -> bool:
        """Whether another value, spelt in its type's usual way, could take a mention's place."""
        if mention.kind == Kind.PARAPHRASE or "|=" in mention.style:
            return False
        if mention.kind != Kind.LITERAL or owner < 0:
            return mention.kind != Kind.POSSESSIVE or bool(self._language.genitive)
        message = record.messages[owner]
        slot = entities.arguments[owner][-len(message.slots) :].index(mention.entity)
        styles = self._naming.styles.get(f"{role_of(message.type, message.slots[slot][0])}\tnumber") or [""]
        return mention.style.startswith("ordinal") == styles[0].startswith("ordinal")

    def _leaves(
        self,
        sentence: TaggedSentence,
        record: Record,
        entities: Graph,
        keys: Sequence[Key],
        runs: Sequence[_Run],
    ) -> Leaves:
        end = len(sentence.tokens) - (sentence.tokens[-1] in STOPS)
        cells: list[list[Unit | int]] = [[self._word(sentence, at)] for at in range(end)]
        cells.append([])
        variables: dict[int, int] = {}
        slots: dict[int, tuple[int, int]] = {}
        owners: dict[int, int] = {}
        anchors, phrased, units = set[int](), set[int](), []
        for run in runs:
            said = run.messages[0]
            subject, *objects = entities.arguments[said.message]
            key = keys[said.message] if len(run.messages) == 1 else keys[said.message]._replace(key=LIST)
            ends = [variables.setdefault(entity, len(variables)) for entity in (subject, objects[0])]
            units.append((key, Unit(self.keys.setdefault(key, len(self.keys)), *ends)))
            slots[subject] = ends[0], 0
            for slot, entity in enumerate(objects):
                slots[entity], owners[entity] = (ends[1], slot), said.message
            anchors.update(
                [max(said.mentions)] if record.messages[said.message].linked else said.mentions[1:]
            )
            if key in self._closed.phrased:
                phrased.add(said.mentions[1])

        for at, mention in enumerate(sentence.mentions):
            if at in phrased:
                continue
            if mention.entity in slots and self._is_slot(
                mention, record, entities, owners.get(mention.entity, -1)
            ):
                self._put_slot(
                    sentence,
                    mention,
                    cells,
                    pack(VALUE if at in anchors else MENTION, *slots[mention.entity]),
                )
            elif mention.kind != Kind.POSSESSIVE or mention.entity or self._naming.gender in ("", "person"):
                cells[mention.start].append(UNUSABLE)
        for start, _ in sentence.foreign:
            cells[start].append(UNUSABLE)
        previous = 0
        for run, (key, unit) in zip(runs, units, strict=True):
            self._note_context(key, cells, previous, run)
            previous = run.end
            said = run.messages[0]
            if (
                key in self._closed.phrased
                or len(said.mentions) > 2
                or run.first_end > sentence.mentions[max(said.mentions)].end
            ):
                cells[run.start].insert(0, OPENING)
            for at in range(run.first_end, min(run.end, end)):
                cells[at] = []
            cells[run.first_end - 1].append(unit)
        return tuple([leaf for cell in cells for leaf in cell])

    def _put_slot(
        self, sentence: TaggedSentence, mention: Mention, cells: list[list[Unit | int]], symbol: int
    ) -> None:
        for at in range(mention.start, min(mention.end, len(cells))):
            cells[at] = []
        cells[mention.start] = [symbol, GENITIVE] if mention.kind == Kind.POSSESSIVE else [symbol]
        before = sentence.tokens[mention.start - 1].lower() if mention.start else ""
        countable = mention.style and not mention.style.startswith("date")
        if (
            before
            and before == self._language.article
            and not countable
            and owns_article(sentence, mention, self._ends_name)
        ):
            cells[mention.start - 1] = []

    def _note_context(self, key: Key, cells: list[list[Unit | int]], previous: int, run: _Run) -> None:
        def words(start: int, end: int) -> list[str]:
            found = [leaf for cell in cells[max(start, 0) : end] for leaf in cell if isinstance(leaf, int)]
            return [self._lexicon.lower[leaf] if leaf > UNUSABLE else "" for leaf in found]

        counts = self.contexts[key]
        if is_linked(key.signature):
            counts.update(
                [
                    word
                    for word in words(previous, run.start)
                    if word.isalpha() and word not in self._language.neutral
                ]
                or [""]
            )
        else:
            after = [
                word for word in words(run.end, run.end + 1) if word not in self._ends_name and word.isalpha()
            ]
            counts[(*words(run.start - 2, run.start)[-1:], *after)] += 1

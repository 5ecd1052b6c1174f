"""A member that closes its item's sentence, in words of its own: "Showers likely[, mainly after midnight]".

It is cut off before wordings are learned, so that the rest counts as one phrase with it and without. Then
each wording that is left gets it back, as a slot with a table of words.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from plansmith.corpus.annotations import Kind, TaggedCorpus, TaggedRecord, TaggedSentence
from plansmith.corpus.expressions.syntax import conjunction, literal, quote
from plansmith.corpus.facts.table import Facts
from plansmith.corpus.tokens import STOPS, tokenize
from plansmith.realizer.grammar.arrays import Floats
from plansmith.realizer.grammar.rules import words_of
from plansmith.realizer.grammar.tagset import PATTERN_TAGS
from plansmith.realizer.phrasebook.notation import Placeholder, read_label, spell_text
from plansmith.realizer.phrasebook.wording import Phrase, Wording
from plansmith.realizer.surface.spelling import word_key

_FEWEST = 3
_USUAL = 0.25
"""The share of a value's adjuncts that must end in the same words, and of all that must open alike."""
_WHOLE = 0.1
"""The share of a type's sentences that must end with it, to show that nothing has to follow."""


class _Ending(NamedTuple):
    """How a sentence goes on after its last item."""

    kinds: tuple[str, ...]
    """The types of its items."""
    at: int
    """Where the last one ends."""
    end: int
    member: int
    """The fact that the rest says, or -1."""


class _Adjunct(NamedTuple):
    key: str
    text: str
    """With the space or the comma before it."""
    head: tuple[str, ...]


def _ending(sentence: TaggedSentence, facts: Facts) -> _Ending | None:
    """None unless the last thing that it says, a member aside, is an item in words."""
    if Kind.PARAPHRASE not in [mention.kind for mention in sentence.mentions]:
        return None
    links = facts.structure.links
    members = [one for one in sentence.said if facts.facts[one.fact].subject in links]
    others = [one for one in sentence.said if one not in members]
    if not others or len(members) > 1 or any(one.mentions[1] < 0 for one in sentence.said):
        return None
    last = max(others, key=lambda one: one.mentions[1])
    phrased = all(sentence.mentions[one.mentions[1]].kind == Kind.PARAPHRASE for one in (last, *members))
    if not phrased or facts.facts[last.fact].object not in links:
        return None
    if any(one.mentions[1] < last.mentions[1] for one in members):
        return None
    kinds = [facts.facts[one.fact].type for one in others if facts.facts[one.fact].object in links]
    end = len(sentence.tokens) - (sentence.tokens[-1] in STOPS)
    return _Ending(
        tuple(kinds), sentence.mentions[last.mentions[1]].end, end, members[0].fact if members else -1
    )


def _text(sentence: TaggedSentence, start: int, end: int) -> str:
    """From the end of the token before `start`."""
    first, last = (sentence.starts[at - 1] + len(sentence.tokens[at - 1]) for at in (start, end))
    return sentence.text[first:last]


def part_of(sentence: TaggedSentence, start: int, end: int) -> TaggedSentence:
    """Some tokens of a sentence, as one."""
    kept = [at for at, one in enumerate(sentence.mentions) if start <= one.start and one.end <= end]
    places = {old: new for new, old in enumerate(kept)}
    mentions = [sentence.mentions[at] for at in kept]
    return sentence._replace(
        tokens=sentence.tokens[start:end],
        starts=sentence.starts[start:end],
        mentions=tuple(one._replace(start=one.start - start, end=one.end - start) for one in mentions),
        said=tuple(
            one._replace(mentions=tuple(places.get(at, -1) for at in one.mentions))
            for one in sentence.said
            if one.mentions[1] in places
        ),
        foreign=tuple(
            (max(a - start, 0), min(b, end) - start) for a, b in sentence.foreign if start < b and a < end
        ),
    )


class Adjuncts:
    """Those of one corpus. `corpus` is without them, and `words` has a table for each member."""

    def __init__(self, corpus: TaggedCorpus) -> None:
        self._found = defaultdict[str, list[_Adjunct]](list)
        self._types = frozenset(corpus.types())
        self._values: dict[tuple[str, str], str] = {}
        endings = [
            (facts, sentence, ending)
            for facts, texts in (corpus.with_facts() if corpus.domain.items else ())
            for text in texts
            for sentence in text
            if (ending := _ending(sentence, facts))
        ]
        said = Counter(ending.kinds[0] for *_, ending in endings)
        ended = Counter(ending.kinds[0] for *_, ending in endings if ending.at == ending.end)
        endings = [
            one for one in endings if ended[one[2].kinds[0]] >= max(_FEWEST, _WHOLE * said[one[2].kinds[0]])
        ]
        openers = {
            _opener(sentence, ending) for _, sentence, ending in endings if _is_whole(sentence, ending)
        }
        heads = {}
        for facts, sentence, ending in endings:
            if _opener(sentence, ending) in openers:
                heads[id(sentence)] = part_of(sentence, 0, ending.at)
                if ending.member >= 0:
                    self._note(facts, sentence, ending)
        records = (
            TaggedRecord(record, tuple(tuple(heads.get(id(one), one) for one in text) for text in texts))
            for record, texts in corpus.records
        )
        self.corpus = corpus._replace(records=tuple(records)) if heads else corpus
        self.words = {kind: table for kind, own in self._found.items() if (table := dict(_usual_words(own)))}

    def _note(self, facts: Facts, sentence: TaggedSentence, ending: _Ending) -> None:
        kind, value = facts.facts[ending.member].type, facts.value(ending.member)
        text = _text(sentence, ending.at, ending.end) * _is_whole(sentence, ending)
        head = tuple(token.lower() for token in sentence.tokens[: ending.at])
        self._found[kind].append(_Adjunct(word_key(value), text, head))
        self._values[kind, word_key(value)] = literal(value.key)

    def added(self, wordings: Sequence[Wording], costs: Floats) -> tuple[tuple[Wording, ...], Floats]:
        """Wordings and their costs in each fold, each followed by its forms with an adjunct."""
        forms = [(at, form) for at, one in enumerate(wordings) for form in (one, *self._forms(one))]
        return tuple(form for _, form in forms), costs[:, np.array([at for at, _ in forms], np.int64)]

    def _forms(self, wording: Wording) -> Iterator[Wording]:
        if not self.words or wording.label in PATTERN_TAGS or wording.phrase != Phrase.SENTENCE:
            return
        kinds = [fact.type for fact in read_label(wording.label)]
        for member, table in self.words.items():
            kind, _, name = member.rpartition(".")
            if kind in kinds and wording.text.endswith("}") and f"{{{quote(member)}" not in wording.text:
                values = ", ".join(self._values[member, key] for key in table)
                # At the end, it is said of all the items alike.
                owners = [
                    owner for other in kinds if other != kind for owner in (other, other.rpartition(".")[0])
                ]
                others = [f"{owner}.{name}" for owner in owners]
                tests = [f"{quote(one)} == {quote(member)}" for one in others if one in self._types]
                text = spell_text([self._joint(member, wording), Placeholder(quote(member))])
                when = conjunction([wording.when, f"{quote(member)} in [{values}]", *tests])
                yield wording._replace(text=wording.text + text, when=when)

    def _joint(self, member: str, wording: Wording) -> str:
        """What writers put before the member's words: after this phrase if they have, or else after any."""
        table, head = self.words[member], tuple(tokenize(words_of(wording).lower()))
        joints = [
            (one.text.removesuffix(table[one.key]), one.head == head)
            for one in self._found[member]
            if one.key in table and one.text.endswith(table[one.key])
        ]
        everywhere = Counter(joint for joint, _ in joints)
        own = Counter(joint for joint, same in joints if same and everywhere[joint] >= _USUAL * len(joints))
        return (own or everywhere).most_common(1)[0][0]


def _opener(sentence: TaggedSentence, ending: _Ending) -> str:
    return next((token for token in sentence.tokens[ending.at : ending.end] if token.isalpha()), "")


def _is_whole(sentence: TaggedSentence, ending: _Ending) -> bool:
    """Whether all that follows the item is its member's paraphrase, and another record could use that."""
    mention = sentence.mentions[-1]
    exact = mention.start - ending.at == (sentence.tokens[ending.at : ending.at + 1] == (",",))
    usable = all(end <= ending.at for _, end in sentence.foreign)
    return ending.member >= 0 and exact and mention.end == ending.end and usable


def _usual_words(adjuncts: Sequence[_Adjunct]) -> Iterator[tuple[str, str]]:
    """Each value that has usual words, with the fewest that do."""
    for key in sorted({one.key for one in adjuncts}):
        own = Counter(one.text.lstrip(", ") for one in adjuncts if one.key == key)
        usual = [
            words
            for words, count in own.items()
            if words and count >= _FEWEST
            if sum(n for other, n in own.items() if other.endswith(words)) >= _USUAL * own.total()
        ]
        yield from [(key, min(usual, key=len))] if usual else ()

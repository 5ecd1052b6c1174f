"""From symbols to text: spacing, agreement and capitals, with the place of every value."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from plansmith.corpus.languages import Language
from plansmith.corpus.languages.labels import Form
from plansmith.corpus.records import Record
from plansmith.corpus.tokens import STOPS
from plansmith.realizer.grammar.lexicon import TIGHT, join
from plansmith.realizer.grammar.symbols import (
    BARE,
    CONJUNCTION,
    LABEL,
    OPEN,
    POSSESSIVE,
    PRONOUN,
    TAG,
    unpack,
)
from plansmith.realizer.grammar.tagset import PATTERN_TAGS
from plansmith.realizer.microplanning.inputs import Scene, Stage
from plansmith.realizer.style.house_style import PLURAL
from plansmith.realizer.text import Sentence, Stated

_HOLE = "\0"
_COMMA = TIGHT + ","


class Hole(NamedTuple):
    """Where an entity is written, or words that stand for it."""

    entity: int
    bare: bool = False
    words: str = ""
    """A pronoun or a paraphrase, in place of the name."""
    agreeing: str = ""
    """The word before it, if its form depends on the name."""
    echo: str = ""
    """The word after it with its space, left out if the name ends in it: "the 2011 season season"."""


class Outline(NamedTuple):
    """A sentence without its values, which serves every record of the same shape."""

    pieces: tuple[tuple[str, Hole], ...]
    """Each hole with the text before it."""
    end: str
    messages: tuple[int, ...]
    nearest: str | None
    paragraph: int


def _expand(symbols: Sequence[int], scene: Scene, stage: Stage) -> Iterator[str | Hole | int]:
    """Words, holes and, after each message, its number."""
    arguments, variants = scene.entities.arguments, scene.variants
    parts = [unpack(symbol) if symbol < 0 else (-1, symbol, 0) for symbol in symbols]
    by_name = {
        arguments[message][1]: variants[message]
        for role, message, choice in parts
        if role == TAG and (*variants[message].tags, *variants[message].list_tags)[choice] < len(PATTERN_TAGS)
    }
    at = 0
    while at < len(parts):
        role, index, slot = parts[at]
        at += 1
        if role < 0:
            yield stage.words[index]
        elif role == TAG:
            yield index
        elif role == LABEL:
            label = variants[index].label
            text = label.plural if slot else label.text
            yield Hole(arguments[index][1], words=text) if label.form == Form.CLAIM else text
        elif role == OPEN:
            end = next(end for end in range(at, len(parts)) if parts[end][0] >= 0)
            if parts[end][0] == TAG:
                yield Hole(arguments[index][1], words=join([stage.words[word] for word in symbols[at:end]]))
                at = end
        elif role in (PRONOUN, POSSESSIVE):
            yield Hole(index, words=stage.pronouns(scene.genders[index])[role == POSSESSIVE])
        elif index in by_name and by_name[index].slots:
            # A pattern has one place for all the slots of an object.
            for offset, name in enumerate(by_name[index].slots):
                joint = stage.words[CONJUNCTION] if offset + 1 == len(by_name[index].slots) else _COMMA
                yield from (joint, name) if offset else (name,)
                yield Hole(index + offset, bare=True)
        else:
            sign, unit = (
                (by_name[index].label.sign, by_name[index].label.unit) if index in by_name else ("", "")
            )
            yield from [sign + TIGHT] if sign else ()
            yield Hole(index + slot, role == BARE)
            yield from [TIGHT * (unit == "%") + unit] if unit else ()


def _agree_backwards(items: list[str | Hole], scene: Scene, stage: Stage) -> None:
    """Fit relative pronouns, counted nouns and verbs to the entity that they go with."""
    language, pairs = stage.language, list(zip(scene.entities.arguments, scene.variants, strict=True))
    ones = {ends[-1] for ends, variant in pairs if variant.one}
    named = {0, *[entity for ends, variant in pairs if variant.linked for entity in ends]}
    near = subject = -1
    bound = False
    for at, item in enumerate(items):
        before = items[at - 1] if at else ""
        if isinstance(item, Hole):
            listed = at > 1 and before == stage.words[CONJUNCTION] and isinstance(items[at - 2], Hole)
            near, bound = item.entity, listed or before in stage.binding
            subject = subject if at else near
            continue
        word, space, rest = item.partition(" ")
        if word in stage.verbs:
            about = subject if before in (_COMMA, stage.words[CONJUNCTION]) else -1 if bound else near
            if about in named:
                word = language.singular_verb(word, stage.verbs)
                items[at] = (
                    (language.plural_verb(word) if scene.genders[about] == PLURAL else word) + space + rest
                )
        elif near >= 0:
            items[at] = language.after(item, near in ones, scene.genders[near])
        if item in language.subject_relatives:
            bound = False
        elif item != _COMMA:
            near = -1


def _may_echo(hole: Hole, word: str, stage: Stage) -> bool:
    """Whether a word straight after a name could be that name's own last word."""
    return word.isalpha() and not (word in stage.small or hole.words or hole.echo)


def make_outline(
    symbols: Sequence[int], scene: Scene, stage: Stage, nearest: str | None, paragraph: int
) -> Outline:
    """Settle all of a sentence that the values themselves do not decide."""
    items: list[str | Hole] = []
    messages: list[int] = []
    topic, language = scene.entities.topic, stage.language
    for item in _expand(symbols, scene, stage):
        if isinstance(item, int):
            messages.append(item)
            continue
        if isinstance(item, Hole) and item.entity == 0 and not item.words and topic not in (-1, *messages):
            messages.append(topic)
        items.append(item)
    _agree_backwards(items, scene, stage)

    kept: list[str | Hole] = []
    for item in items:
        before = kept[-1] if kept else ""
        if isinstance(before, str) and before in language.agreeing:
            if isinstance(item, Hole):
                kept[-1] = item._replace(agreeing=before)
                continue
            kept[-1] = language.agree(before, item)
        elif isinstance(before, Hole) and isinstance(item, str) and _may_echo(before, item, stage):
            # A field's value before a noun, "garden views", has no article of its own.
            modifies = before.entity > 0 and not scene.variants[messages[0]].linked
            kept[-1] = before._replace(echo=f" {item}", bare=before.bare or modifies)
            continue
        kept.append(item)
    *texts, end = join([item if isinstance(item, str) else _HOLE for item in kept]).split(_HOLE)
    holes = [item for item in kept if isinstance(item, Hole)]
    return Outline(tuple(zip(texts, holes, strict=True)), end, tuple(messages), nearest, paragraph)


def fill(outline: Outline, record: Record, scene: Scene, language: Language) -> Sentence:
    """Write a sentence with a record's values."""
    text = ""
    spans: dict[int, tuple[int, int]] = {}
    for before, (entity, bare, words, agreeing, echo) in outline.pieces:
        name, core = (words, words) if words else scene.names[entity]
        if bare:
            name = core
        if agreeing and agreeing != language.article and not echo and language.names_many(name):
            agreeing = ""
        if agreeing and (agreeing := language.agree(agreeing, name)):
            before += agreeing + " "
        text += before + name
        if entity not in spans:
            spans[entity] = len(text) - len(core), len(text)
        if echo and not f" {core}".lower().endswith(echo.lower()):
            text += echo
    text += outline.end
    if text[-1] not in STOPS:
        text += "."
    # "iPhone" and "a@b.org" are values that a capital would change.
    if (
        text[0].islower()
        and (first := text.partition(" ")[0]).islower()
        and not any(mark in first[:-1] for mark in "@./_")
    ):
        text = text[0].upper()[0] + text[1:]
    messages, arguments = record.messages, scene.entities.arguments
    stated = [
        Stated(messages[at], tuple(map(spans.get, arguments[at][-len(messages[at].slots) :])))
        for at in outline.messages
    ]
    return Sentence(text, tuple(stated), outline.nearest, outline.paragraph)

"""From symbols to text: spacing, agreement and capitals, with the place of every value."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from plansmith.corpus.records import Record
from plansmith.corpus.tokens import STOPS
from plansmith.realizer.idiom import TIGHT, Idiom
from plansmith.realizer.lexicon import join
from plansmith.realizer.scene import Scene, Stage
from plansmith.realizer.symbols import BARE, LABEL, OPEN, POSSESSIVE, PRONOUN, TAG, VALUE, unpack
from plansmith.realizer.text import Sentence, Stated

_HOLE = "\0"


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


class Form(NamedTuple):
    """A sentence without its values, which serves every record of the same shape."""

    pieces: tuple[tuple[str, Hole], ...]
    """Each hole with the text before it."""
    end: str
    messages: tuple[int, ...]
    nearest: str | None
    paragraph: int


def _expand(
    symbols: Sequence[int], words: Sequence[str], scene: Scene, stage: Stage
) -> Iterator[str | Hole | int]:
    """Words, holes and, after each message, its number."""
    entities, variants = scene.entities, scene.variants
    at = 0
    labelled = False
    while at < len(symbols):
        symbol = symbols[at]
        at += 1
        if symbol >= 0:
            yield words[symbol]
            continue
        role, index, slot = unpack(symbol)
        if role == TAG:
            yield index
        elif role == LABEL:
            label, labelled = variants[index].label, True
            text = label.plural if slot else label.text
            yield Hole(entities.arguments[index][1], words=text) if label.form == "claim" else text
        elif role == OPEN:
            labelled = False
            end = next(end for end in range(at, len(symbols)) if symbols[end] < 0)
            if unpack(symbols[end])[0] == TAG:
                yield Hole(
                    entities.arguments[index][1], words=join([words[word] for word in symbols[at:end]])
                )
                at = end
        elif role in (PRONOUN, POSSESSIVE):
            yield Hole(index, words=stage.pronouns(scene.genders[index])[role == POSSESSIVE])
        else:
            after = unpack(symbols[at]) if at < len(symbols) and symbols[at] < 0 else (VALUE, 0, 0)
            slots = variants[after[1]].slots if labelled and after[0] == TAG else ()
            # A pattern made from an object's name has one place for all of its slots.
            for offset, name in enumerate(slots):
                yield from (f"{TIGHT},", name) if offset else (name,)
                yield Hole(index + offset, True)
            if not slots:
                yield Hole(index + slot, role == BARE)


def make_form(
    symbols: Sequence[int],
    words: Sequence[str],
    scene: Scene,
    stage: Stage,
    idiom: Idiom,
    nearest: str | None,
    paragraph: int,
) -> Form:
    """Settle all of a sentence that the values themselves do not decide."""
    items: list[str | Hole] = []
    messages: list[int] = []
    ones = {
        ends[-1]
        for ends, variant in zip(scene.entities.arguments, scene.variants, strict=True)
        if variant.one
    }
    last: Hole | None = None
    for item in _expand(symbols, words, scene, stage):
        if isinstance(item, int):
            messages.append(item)
            continue
        before = items[-1] if items and isinstance(items[-1], str) else ""
        if isinstance(item, Hole):
            if (
                item.entity == 0
                and scene.entities.topic >= 0
                and scene.entities.topic not in messages
                and not item.words
            ):
                messages.append(scene.entities.topic)
            if before in idiom.agreeing:
                items.pop()
                item = item._replace(agreeing=before)
            last = item
        else:
            if last and item != f"{TIGHT},":
                item = idiom.after(item, "1" * (last.entity in ones), scene.genders[last.entity])
                if items[-1] is last and not last.words and item.isalpha() and item not in idiom.neutral:
                    items[-1], last = last._replace(echo=f" {item}"), None
                    continue
                last = None
            if before in idiom.agreeing:
                items[-1] = idiom.agree(before, item)
        items.append(item)
    *texts, end = join([item if isinstance(item, str) else _HOLE for item in items]).split(_HOLE)
    holes = [item for item in items if isinstance(item, Hole)]
    return Form(tuple(zip(texts, holes, strict=True)), end, tuple(messages), nearest, paragraph)


def fill(form: Form, record: Record, scene: Scene, idiom: Idiom) -> Sentence:
    """Write a sentence with a record's values."""
    text = ""
    spans: dict[int, tuple[int, int]] = {}
    for before, (entity, bare, words, agreeing, echo) in form.pieces:
        name, core = (words, words) if words else scene.names[entity]
        if bare:
            name = core
        if agreeing and (agreeing := idiom.agree(agreeing, name)):
            before += agreeing + " "
        text += before + name
        if entity not in spans:
            spans[entity] = len(text) - len(core), len(text)
        if echo and not f" {core}".lower().endswith(echo.lower()):
            text += echo
    text += form.end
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
        for at in form.messages
    ]
    return Sentence(text, tuple(stated), form.nearest, form.paragraph)

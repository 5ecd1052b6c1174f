"""From symbols to an outline: the words, their spacing, and all agreement that no value decides."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple, cast

from plansmith.corpus.facts.table import RECORD, EntityKind, Structure
from plansmith.corpus.languages.labels import Form
from plansmith.corpus.memo import shared
from plansmith.realizer.grammar.arrays import CHOICES
from plansmith.realizer.grammar.lexicon import TIGHT, join, written
from plansmith.realizer.grammar.symbols import (
    BARE,
    COMMA,
    CONJUNCTION,
    GENITIVE,
    LABEL,
    OPEN,
    POSSESSIVE,
    PRONOUN,
    RULE,
    SLOT,
    TAG,
    unpack,
)
from plansmith.realizer.grammar.tagset import PATTERN_TAGS
from plansmith.realizer.microplanning.inputs import Stage
from plansmith.realizer.microplanning.scenes import Scene
from plansmith.realizer.microplanning.variants import Variant
from plansmith.realizer.realizer import PackedTexts
from plansmith.realizer.style.house_style import PLURAL
from plansmith.realizer.surface.elision import elided
from plansmith.realizer.surface.holes import Hole

_HOLE = "\0"
_COMMA = TIGHT + ","
unpacked = lru_cache(maxsize=1 << 14)(unpack)
_Parts = Sequence[tuple[int, int, int]]
"""Symbols unpacked. A word has the role -1."""


class Outline(NamedTuple):
    """A sentence without its values, which serves every record of the same shape."""

    pieces: tuple[tuple[str, Hole], ...]
    """Each hole with the text before it."""
    end: str
    facts: tuple[int, ...]
    nearest: str | None
    paragraph: int
    wordings: tuple[str, ...] = ()
    fallbacks: tuple[str, ...] = ()


def _list_joints(parts: _Parts, scene: Scene, stage: Stage) -> dict[int, list[str]]:
    """The words for the joints of each list, by their places. Only the items' commas decide them."""
    joints: dict[int, list[str]] = {}
    tags = [at for at, (role, _, choice) in enumerate(parts) if role == TAG and choice >= CHOICES]
    while tags:
        # A list goes on over its commas, and ends with the item after its conjunction.
        count = next((n for n, at in enumerate(tags[:-1]) if parts[at + 1][:2] != (-1, COMMA)), 0) + 2
        own, tags = tags[:count], tags[count:]
        items = [", " * scene.commas[scene.facts.facts[parts[at][1]].object] for at in own]
        found = stage.language.list_joints(items, conjunction=stage.words[CONJUNCTION].strip(_COMMA))
        joints |= {at + 1: list(map(written, joint.split())) for at, joint in zip(own, found, strict=False)}
    return joints


def _expand(parts: _Parts, scene: Scene, stage: Stage) -> Iterator[str | Hole | int]:
    """Words, holes and, after each fact, its number."""
    facts = scene.facts.facts
    variants = cast(Sequence[Variant], scene.variants)  # Each fact that the symbols name has one.
    by_name = {
        facts[number].object: variants[number].label
        for role, number, choice in parts
        if role == TAG and variants[number].tags[choice] < len(PATTERN_TAGS)
    }
    joints, at = _list_joints(parts, scene, stage), 0
    while at < len(parts):
        role, index, slot = parts[at]
        at += 1
        if role < 0:
            yield from joints.get(at - 1) or [stage.words[index]]
        elif role == TAG:
            yield from (*variants[index].guests, index)
        elif role == LABEL:
            label = variants[index].label
            text = label.plural if slot else label.text
            start, _, last = text.rpartition(" ")
            said = (start, last) if start and last in stage.language.articles else (text,)
            yield from [Hole(facts[index].object, words=text)] if label.form == Form.CLAIM else said
        elif role == OPEN:
            end = next(end for end in range(at, len(parts)) if parts[end][0] >= 0)
            if parts[end][0] == TAG:
                words = join([stage.words[word] for _, word, _ in parts[at:end]])
                yield Hole(facts[index].object, words=words, fact=index)
                at = end
        elif role == SLOT:
            tag = variants[index].tags[0]
            yield Hole(-1, slot=(index, stage.slots(tag)[slot], not stage.tagset.tags[tag].type))
        elif role in (PRONOUN, POSSESSIVE):
            yield Hole(index, words=stage.pronouns(stage.gender(scene, index))[role == POSSESSIVE])
        elif role != RULE:
            sign, unit = (by_name[index].sign, by_name[index].unit) if index in by_name else ("", "")
            yield from [sign + TIGHT] if sign else ()
            # The last name of an address has no article: "Ely, United Kingdom".
            beside = at > 2 and parts[at - 2][:2] == (-1, COMMA) and parts[at - 3][0] in (RULE, TAG)
            apposed = beside and at < len(parts) and parts[at][0] == TAG and parts[at][2] < CHOICES
            yield Hole(index, role == BARE or (apposed and index in scene.facts.structure.roles))
            yield from [TIGHT * (unit == "%") + unit] if unit else ()


def _with_addresses(items: list[str | Hole | int], scene: Scene, stage: Stage) -> list[str | Hole | int]:
    """Name the places within a place before it: "in Ely, England", "in Ely, in the country of England"."""
    facts, locating = scene.facts.facts, stage.language.locating
    for number in [item for item in items if isinstance(item, int)]:
        variant, outer = scene.variants[number], facts[number].object
        if not (variant and variant.inner):
            continue
        inner = [facts[one].object for one in variant.inner if facts[one].object != outer]
        own = [at for at, item in enumerate(items) if isinstance(item, Hole) and item.entity == outer]
        if not (inner and own):
            continue
        start = at = max([own[0], *[at for at in own if at < items.index(number)]])
        while start and isinstance(word := items[start - 1], str) and word != _COMMA and word not in locating:
            start -= 1
        nested = variant.nested
        joint = _COMMA if nested else stage.words[CONJUNCTION]
        words: list[str | Hole | int] = [item for entity in inner for item in (Hole(entity), joint)]
        if 0 < start < at and items[start - 1] in locating:
            items[start:start] = [*words, min(stage.language.containing) if nested else items[start - 1]]
        else:
            items[at : at + 1] = [*words, Hole(outer, bare=nested)]
    return items


def _agree_backwards(items: list[str | Hole], scene: Scene, stage: Stage) -> None:
    """Fit relative pronouns and verbs to the entity that they go with."""
    language, structure = stage.language, scene.facts.structure
    near = subject = -1
    bound = predicated = False
    # "Im Skigebiet X sind alle": after an opening preposition the subject follows its verb.
    opener = items[0].lower() if isinstance(items[0], str) else ""
    fronted = language.inverts and opener in language.function_words - language.articles
    for at, item in enumerate(items):
        before = items[at - 1] if at else ""
        if isinstance(item, Hole):
            listed = at > 1 and before == stage.words[CONJUNCTION] and isinstance(items[at - 2], Hole)
            near, bound = item.entity, before in stage.binding or (fronted and not predicated)
            # After "and", a name may end a list or open a clause. A plural has a plural verb either way.
            bound |= listed and item.entity >= 0 and stage.gender(scene, item.entity) != PLURAL
            subject = subject if at else near
            continue
        word, space, rest = item.partition(" ")
        if word in stage.verbs:
            # After the main verb, a relative clause runs to the end: "is in X, which is old and has".
            subject = near if predicated and before in language.subject_relatives else subject
            predicated = predicated or before not in language.subject_relatives
            about = subject if before in (_COMMA, stage.words[CONJUNCTION]) else -1 if bound else near
            if about == RECORD or (about > RECORD and structure.kinds[about] != EntityKind.VALUE):
                word = stage.agreement.verb(word, stage.gender(scene, about) == PLURAL)
                items[at] = word + space + rest
        elif near >= 0 and item in language.relatives:
            items[at] = language.after(item, stage.gender(scene, near))
        if item in language.subject_relatives:
            bound = False
        elif item != _COMMA:
            near = -1


def _may_echo(hole: Hole, word: str, stage: Stage) -> bool:
    """Whether a word straight after a name could be that name's own last word."""
    return word.isalpha() and not (word in stage.small or hole.words or hole.owner or hole.slot)


def _fallbacks(parts: _Parts, scene: Scene) -> tuple[str, ...]:
    """The types that are said by their names."""
    types = [
        scene.facts.facts[number].field or scene.facts.facts[number].type
        for role, number, choice in parts
        if role == TAG and (variant := scene.variants[number]) and variant.tags[choice] < len(PATTERN_TAGS)
    ]
    return tuple(dict.fromkeys(types))


def make_outline(
    symbols: Sequence[int], scene: Scene, stage: Stage, ids: PackedTexts, nearest: str | None, paragraph: int
) -> Outline:
    """Settle all of a sentence that the values themselves do not decide."""
    items: list[str | Hole] = []
    said: list[int] = []
    structure, language = scene.facts.structure, stage.language
    parts = [unpacked(symbol) if symbol < 0 else (-1, symbol, 0) for symbol in symbols]
    expanded = _with_addresses(list(_expand(parts, scene, stage)), scene, stage)
    fallbacks = _fallbacks(parts, scene)
    for item in elided(expanded, scene, stage) if fallbacks else expanded:
        if isinstance(item, int):
            # That an item is in its list goes with the first thing said about it.
            said += stage.implied_links(scene, item)
            said += [item, *scene.cover.covered.get(item, ())]
            continue
        if isinstance(item, Hole) and item.entity == RECORD and not item.words and structure.topic >= 0:
            said.append(structure.topic)
        items.append(item)
    _agree_backwards(items, scene, stage)

    kept: list[str | Hole] = []
    for item in items:
        before = kept[-1] if kept else ""
        if isinstance(before, str) and isinstance(item, Hole) and before.lower() in language.attaching:
            kept[-1] = item._replace(agreeing=before)
            continue
        if isinstance(before, str) and isinstance(item, str) and before in language.agreeing:
            kept[-1] = language.agree(before, item)
        elif isinstance(before, Hole) and item == stage.words[GENITIVE]:
            kept[-1] = before._replace(owner=True)
            continue
        elif isinstance(before, Hole) and isinstance(item, str) and _may_echo(before, item, stage):
            # A field's value before a noun, "garden views", has no article of its own.
            modifies = before.entity > 0 and structure.kinds[before.entity] == EntityKind.VALUE
            kept[-1] = before._replace(echo=f" {item}", bare=before.bare or modifies)
        kept.append(item)
    *texts, end = join([item if isinstance(item, str) else _HOLE for item in kept]).split(_HOLE)
    holes = [item for item in kept if isinstance(item, Hole)]
    used = [shared(ids.text(rule)) for role, rule, _ in parts if role == RULE]
    pieces = tuple(zip(texts, holes, strict=True))
    return Outline(pieces, end, tuple(dict.fromkeys(said)), nearest, paragraph, tuple(used), fallbacks)


def with_heading(outline: Outline, topic: int) -> Outline:
    """A first sentence after the name of a topic that no sentence says. With no words, only the name."""
    heading, facts = ("", Hole(RECORD)), (topic, *outline.facts)
    if not outline.pieces:
        return outline._replace(pieces=(heading,), end=outline.end and f": {outline.end}", facts=facts)
    (before, hole), *rest = outline.pieces
    return outline._replace(pieces=(heading, (f": {before}", hole), *rest), facts=facts)


def with_also(outlines: Iterable[Outline], structure: Structure, stage: Stage) -> Iterator[Outline]:
    """Mark a sentence whose verb was said before of its value, or just now of its subject in a triple.

    "Y is also a town." "It also comes from Peru."
    """
    language, said, last = stage.language, dict[tuple[int, str], str](), (-1, "")
    for outline in outlines:
        if len(outline.pieces) > 1 and language.also:
            (opening, subject), (words, value), *others = outline.pieces
            verb, _, rest = words.lstrip().partition(" ")
            copula = verb in language.copulas
            alike = copula and not others and said.get((value.entity, value.agreeing), "").endswith(words)
            again = (
                last == (subject.entity, words)
                and verb in stage.verbs
                and bool(rest)
                and subject.entity in structure.roles
            )
            last = subject.entity, words
            if (alike or again) and not (opening or subject.owner) and value.entity > RECORD:
                words = f" {verb} {language.also} {rest}" if copula else f" {language.also}{words}"
                outline = outline._replace(pieces=(("", subject), (words, value), *others))
        yield outline
        said |= {(hole.entity, hole.agreeing): before for before, hole in outline.pieces[1:]}


def mark_repeats(outlines: Iterable[Outline], conjunction: str) -> Iterator[Outline]:
    """The outlines of a text, whose names are short where it has given them before."""
    named: set[int] = set()
    classed: set[int] = set()
    last = -1
    for outline in outlines:
        if RECORD in named and len(outline.pieces) > 1 and outline.pieces[0] == ("", Hole(RECORD)):
            # Only a text's first sentence has the topic for a heading.
            (words, hole), rest = outline.pieces[1], outline.pieces[2:]
            if words.startswith(": "):
                outline = outline._replace(pieces=((words[2:], hole), *rest))
        pieces, near = list[tuple[str, Hole]](), {last, *classed}
        for before, hole in outline.pieces:
            if not (hole.words or hole.slot):
                if hole.entity in named and not (hole.bare or hole.echo):
                    hole = hole._replace(again=True, near=hole.entity in near)
                named.add(hole.entity)
                classed.update([hole.entity] * bool(hole.echo and hole.bare))
                # After "Peru and Chile", "the country" could be either.
                last = -1 if pieces and before.strip() == conjunction else hole.entity
            pieces.append(shared((before, hole)))
        yield outline._replace(pieces=tuple(pieces))

"""Wording for the tags that no sentence of the corpus has: lists, unknown kinds and unknown types."""

from collections import defaultdict
from collections.abc import Container, Iterator, Sequence

import numpy as np

from plansmith.corpus.languages import Language
from plansmith.corpus.languages.labels import Form
from plansmith.realizer.grammar.arrays import ANY_TYPE
from plansmith.realizer.grammar.extraction import Node, Unit, mentioned, units_of
from plansmith.realizer.grammar.lexicon import Lexicon, written
from plansmith.realizer.grammar.symbols import LABEL, MENTION, VALUE, pack
from plansmith.realizer.grammar.tagset import ANY_KIND, LIST, PATTERN_TAGS, Tagset, slots_of
from plansmith.realizer.induction.brackets import STANDING
from plansmith.realizer.induction.delexicalisation import OPENING
from plansmith.realizer.induction.phrases import Wording

_BORROWED = 1.0
"""What it costs to use a single value's wording for a list, or a list's for a single value."""
_FROM_NAME = 3.0
"""What it costs to say a type by its name."""
_USUAL = 0.25
"""A pattern must serve this share of the types that the commonest one serves."""
_BUILT_IN = 2.0
"""What a pattern costs beyond that if no writer of the corpus used it."""


def _retag(phrase: Node, tag: int) -> Node:
    children = tuple(leaf._replace(tag=tag) if isinstance(leaf, Unit) else leaf for leaf in phrase.children)
    return phrase._replace(children=children)


def _singles(wordings: Sequence[Wording]) -> Iterator[tuple[Wording, Unit]]:
    for wording in wordings:
        units = units_of(wording.phrase.children)
        if len(units) == 1 and wording.phrase.label in STANDING:
            yield wording, units[0]


def for_any_kind(wordings: Sequence[Wording], tagset: Tagset) -> Iterator[Wording]:
    """For a subject of unknown kind, the wordings that writers use for at least two kinds."""
    classes = list(tagset.classes.values())
    shared: dict[Node, list[Wording]] = defaultdict(list)
    for wording, unit in _singles(wordings):
        keys = classes[tagset.types[unit.tag]]
        for shape in dict.fromkeys(key.partition("#")[2] for key, tag in keys.items() if tag == unit.tag):
            if keys.get(f"{ANY_KIND}#{shape}", unit.tag) != unit.tag:
                shared[_retag(wording.phrase, keys[f"{ANY_KIND}#{shape}"])].append(wording)
    for phrase, uses in shared.items():
        if len(uses) > 1:
            yield Wording(
                phrase, np.sort([use.costs for use in uses], axis=0)[1] + 1 / len(uses), uses[0].source
            )


def for_lists(
    wordings: Sequence[Wording],
    tagset: Tagset,
    lexicon: Lexicon,
    language: Language,
    verbs: Container[Node | Unit | int],
) -> Iterator[Wording]:
    """The wordings that do not show how many values there are serve one value and many alike."""
    classes = list(tagset.classes.values())
    copulas, indefinite = (
        lexicon.among(language.copulas),
        lexicon.among(language.articles - language.definite),
    )
    telling = copulas | lexicon.among(language.articles)
    for wording, unit in _singles(wordings):
        *before, last = wording.phrase.children
        keys = classes[tagset.types[unit.tag]]
        if last != unit or mentioned(before[-1]) != unit.object:
            continue
        opening = before.index(OPENING) if OPENING in before else len(before) - 1
        # "has an ethnic group of" shows it too, though "is a member of" does not.
        counted = before[0] not in copulas and not indefinite.isdisjoint(before)
        # Only the words after an object's first slot are repeated, so none before it may belong to it.
        if OPENING in before and not (
            opening and before[opening - 1] in verbs and unit.subject not in map(mentioned, before[opening:])
        ):
            continue
        if counted or (opening and before[opening - 1] in telling):
            continue
        if unit.tag != keys[LIST]:
            targets = [keys[LIST]]
        else:
            targets = list(dict.fromkeys(tag for key, tag in keys.items() if key in ("#text", "#number")))
        for tag in targets:
            yield Wording(_retag(wording.phrase, tag), wording.costs + _BORROWED, wording.source)


def unlist_objects(wordings: Sequence[Wording], tagset: Tagset) -> None:
    """Where no wording lists several objects of a type, each is said by itself."""
    worded = {unit.tag for _, unit in _singles(wordings)}
    for name, keys in tagset.classes.items():
        if slots_of(name) and keys[LIST] not in worded:
            del keys[LIST]


def from_names(
    wordings: Sequence[Wording], tagset: Tagset, lexicon: Lexicon, language: Language, folds: int
) -> Iterator[Wording]:
    """Patterns that say any type by its name: those that serve many of the corpus's, and the language's."""
    label = pack(LABEL, 0)
    classes = list(tagset.classes.items())
    neutral = lexicon.among([*language.neutral, ",", ":"])
    types: dict[Form, dict[Node, dict[str, str]]] = defaultdict(lambda: defaultdict(dict))
    for wording, unit in _singles(wordings):
        name, keys = classes[tagset.types[unit.tag]]
        numeric = all(key.endswith(("#number", "#measure")) for key, tag in keys.items() if tag == unit.tag)
        form, text, *_ = language.label(name.partition("\t")[0], None, "number" if numeric else "text")
        children, words = wording.phrase.children, text.lower().split()
        found = [
            at
            for at, leaf in enumerate(children)
            if isinstance(leaf, int) and leaf >= 0 and leaf not in neutral
        ]
        if form not in (Form.NOUN, Form.AMOUNT) or unit.tag == keys[LIST] or OPENING in children or not found:
            continue
        span = children[found[0] : found[-1] + 1]
        if [lexicon.lower[leaf] if isinstance(leaf, int) and leaf >= 0 else "" for leaf in span] == words:
            phrase = wording.phrase._replace(
                children=(*children[: found[0]], label, *children[found[-1] + 1 :]), frame=-1
            )
            # A phrase that puts the value first could turn the relation round for another type.
            # One with nothing between name and value, "has the ground Italy", suits only some names.
            if (
                phrase.children[-1] == unit
                and mentioned(phrase.children[-2]) == unit.object
                and phrase.children[-3] != label
            ):
                types[form][_retag(phrase, PATTERN_TAGS[form])._replace(tail=unit.object)][name] = (
                    wording.source
                )
    for patterns in types.values():
        most = max(map(len, patterns.values()))
        for phrase, uses in patterns.items():
            if len(uses) >= max(2, most * _USUAL):
                yield Wording(
                    phrase, np.full(folds, _FROM_NAME + np.log(most / len(uses))), next(iter(uses.values()))
                )

    symbols = {"SUBJECT": pack(MENTION, 0), "VALUE": pack(VALUE, 1), "LABEL": label}
    for form, kind, pattern, cost in language.patterns:
        leaves = [symbols.get(word) or lexicon.number(written(word)) for word in pattern.split()]
        children = (*leaves, Unit(PATTERN_TAGS[form], 0, 1))
        follows = ANY_TYPE if kind not in STANDING else -1
        phrase = Node(kind, children, 0, mentioned(leaves[-1]), follows, general=True)
        yield Wording(phrase, np.full(folds, _FROM_NAME + _BUILT_IN + cost), "")

"""Wordings for the tags that no sentence of the corpus has: lists, unknown kinds and unknown types."""

from collections import Counter, defaultdict
from collections.abc import Container, Iterator, Sequence
from itertools import pairwise

import numpy as np

from plansmith.corpus.expressions.syntax import literal
from plansmith.corpus.facts.kinds import AREA, SITE, Kinds
from plansmith.corpus.facts.typed import Sort
from plansmith.corpus.languages import Language
from plansmith.corpus.languages.labels import Form
from plansmith.corpus.words import name_words
from plansmith.realizer.grammar.arrays import ANY_TYPE
from plansmith.realizer.grammar.extraction import Node, Unit, mentioned, units_of
from plansmith.realizer.grammar.lexicon import SLOT_WORD, Lexicon, written
from plansmith.realizer.grammar.symbols import COMMA, LABEL, MENTION, VALUE, pack, unpack
from plansmith.realizer.grammar.tagset import BY_NAME, PATTERN_TAGS, UNNAMED
from plansmith.realizer.induction.delexicalisation import OPENING
from plansmith.realizer.induction.phrases import Costed
from plansmith.realizer.induction.values.value_classes import ValueClasses
from plansmith.realizer.phrasebook.wording import STANDING, Phrase

_ANY_KIND = 2.5
"""What it costs to use wording that serves any kind of subject, where one's own kind has some."""
_RARER = 0.3
"""What it costs, by the logarithm, that only small kinds agree on a wording."""
_APPOSED = 0.5
"""What it costs to put a country after a place that was named by any other type than writers do it for."""
_BORROWED = 1.0
"""What it costs to use a single value's wording for a list, or a list's for a single value."""
_FROM_NAME = 3.0
"""What it costs to say a type by its name."""
_OWNING = 0.3
"""What it costs to open with the subject as an owner, which suits a person's name better than a thing's."""
_USUAL = 0.25
"""A pattern must serve this share of the types that the commonest one serves."""
_BUILT_IN = 2.0
"""What a pattern costs beyond that if no writer of the corpus used it."""


def _retag(phrase: Node, tag: int) -> Node:
    children = tuple(leaf._replace(tag=tag) if isinstance(leaf, Unit) else leaf for leaf in phrase.children)
    return phrase._replace(children=children)


def _singles(wordings: Sequence[Costed]) -> Iterator[tuple[Costed, Unit]]:
    for wording in wordings:
        units = units_of(wording.phrase.children)
        if len(units) == 1 and wording.phrase.label in STANDING:
            yield wording, units[0]


def for_own_kind(
    wordings: Sequence[Costed], classes: ValueClasses, lexicon: Lexicon, language: Language
) -> list[Costed]:
    """Keep a wording that only says what its subject is to the kind that it was seen for.

    A book "is" its genre, but a poet is not.
    """
    classing = lexicon.among((language.copulas & language.verbs) | (language.articles - language.definite))
    kept = {}
    for wording, unit in _singles(wordings):
        signature, children = classes.signature(unit.tag), wording.phrase.children
        kinds = {one.kind for one in classes.members[unit.tag]}
        if not signature.triple or len(kinds) > 1 or "" in kinds or unit.tag in classes.any_kind:
            continue
        words = [lexicon.lower[leaf] for leaf in children if isinstance(leaf, int) and leaf >= 0]
        named = any(
            language.related(word, own.lower()) for word in words for own in name_words(signature.type)
        )
        if (
            not named
            and len(words) <= 2
            and children[-2:] == (pack(VALUE, unit.object), unit)
            and not classing.isdisjoint(children[-3:-2])
        ):
            kept[wording.phrase] = f"kind(subject) == {literal(kinds.pop())}"
    return [
        one._replace(tests=(*one.tests, kept[one.phrase])) if one.phrase in kept else one for one in wordings
    ]


def for_any_kind(
    wordings: Sequence[Costed], classes: ValueClasses, lexicon: Lexicon, language: Language, kinds: Kinds
) -> Iterator[Costed]:
    """For a subject of unknown kind, the wordings that writers use for at least two kinds.

    A town or a land gets those of its like and no others: a book "is written in" its language.
    Where they say both, a place is "in" a country, and anything else is "from" it.
    """
    shared: dict[tuple[Node, tuple[str, ...]], list[Costed]] = defaultdict(list)
    areas, of_areas = set(kinds.area_kinds()), set[Node]()
    for wording, unit in _singles(wordings):
        for tag in classes.any_kind.get(unit.tag, ()):
            shared[phrase := _retag(wording.phrase, tag), wording.tests].append(wording)
            if wording.support[0] > 1 and any(one.kind in areas for one in classes.members[unit.tag]):
                of_areas.add(phrase)
    parted = {units_of(phrase.children)[0] for phrase in of_areas}
    shared = {key: uses for key, uses in shared.items() if len(uses) > 1 or key[0] in of_areas}
    origin, inside = lexicon.among(language.originating), lexicon.among(language.containing)
    common = [phrase for (phrase, _), uses in shared.items() if len(uses) > 1]
    both = {phrase.children[-1] for phrase in common if not origin.isdisjoint(phrase.children)}
    both &= {phrase.children[-1] for phrase in common if not inside.isdisjoint(phrase.children)}
    places = f"[{', '.join(map(literal, [SITE, *kinds.area_kinds()]))}]"
    most = Counter[Unit]()
    for (phrase, _), uses in shared.items():
        most |= Counter({units_of(phrase.children)[0]: sum(use.support[0] for use in uses)})
    for (phrase, tests), uses in shared.items():
        costs = np.sort([use.costs for use in uses], axis=0)[:2][-1] + 1 / len(uses) + _ANY_KIND
        costs += _RARER * np.log(most[units_of(phrase.children)[0]] / sum(use.support[0] for use in uses))
        support = np.sum([use.support for use in uses], axis=0).tolist()
        if phrase.children[-1] in both and not (origin | inside).isdisjoint(phrase.children):
            tests += (f"kind(subject) {'in' if origin.isdisjoint(phrase.children) else 'not in'} {places}",)
        if len(uses) == 1 or (phrase not in of_areas and units_of(phrase.children)[0] in parted):
            tests += (f"kind(subject) {'==' if phrase in of_areas else '!='} {literal(AREA)}",)
        yield Costed(phrase, costs, uses[0].source, tests, (support[0], support[1]))


def for_origins(
    wordings: Sequence[Costed], classes: ValueClasses, lexicon: Lexicon, language: Language, kinds: Kinds
) -> list[Costed]:
    """Where the corpus gives a country or a region only of places, anything else "is from" it."""
    origin, inside = lexicon.among(language.originating), lexicon.among(language.containing)
    singles = [
        (one, unit)
        for one, unit in _singles(wordings)
        if (own := classes.signature(unit.tag)).triple
        and language.place_size(own.type) not in (None, -1)
        and not language.locates(own.type)
        and not classes.kind_tests(unit.tag)
    ]
    known = {unit.tag for one, unit in singles if not origin.isdisjoint(one.phrase.children)}
    tests, added = {}, {}
    for one, unit in singles:
        if unit.tag not in known and not inside.isdisjoint(one.phrase.children):
            name = classes.signature(unit.tag).type
            seen = {SITE, *kinds.area_kinds(), *kinds.of_type.get(name, ())}
            places = f"[{', '.join(map(literal, sorted(seen)))}]"
            tests[one.phrase] = f"kind(subject) in {places}"
            noun = [] if language.place_size(name) else [lexicon.number(name.lower())]
            words = map(lexicon.number, [*language.originated.split(), *[language.article] * len(noun)])
            phrase = Node(
                Phrase.PREDICATE, (*words, pack(VALUE, 1), Unit(unit.tag, 0, 1), *noun), 0, 1, general=True
            )
            added[unit.tag] = Costed(
                phrase, np.zeros(len(one.costs)), tests=(f"kind(subject) not in {places}",)
            )
    kept = [
        one._replace(tests=(*one.tests, tests[one.phrase])) if one.phrase in tests else one
        for one in wordings
    ]
    return [*kept, *added.values()]


def for_lists(
    wordings: Sequence[Costed],
    classes: ValueClasses,
    lexicon: Lexicon,
    language: Language,
    verbs: Container[Node | Unit | int],
    listed: Container[str],
) -> Iterator[Costed]:
    """The wordings that do not show how many values there are serve one value and many alike.

    `listed` are the fields that some record has several values of.
    """
    copulas, indefinite = (
        lexicon.among(language.copulas),
        lexicon.among(language.articles - language.definite),
    )
    computed = lexicon.among(word for word in lexicon.lower if word.startswith(SLOT_WORD))
    articles = lexicon.among(language.articles)
    telling = copulas | articles
    for wording, unit in _singles(wordings):
        *before, last = wording.phrase.children
        members = classes.signature(unit.tag).members
        if not (classes.signature(unit.tag).triple or classes.signature(unit.tag).type in listed):
            continue
        if last != unit or not (members or mentioned(before[-1]) == unit.object):
            continue
        slots = [
            at
            for at, leaf in enumerate(before)
            if leaf == OPENING or leaf in computed or mentioned(leaf) == unit.object
        ]
        opening = slots[0]
        # "has an ethnic group of" shows it too, though "is a member of" does not.
        counted = before[0] not in copulas and not indefinite.isdisjoint(before)
        # Only the words after an object's first slot are repeated, so none before it may belong to it.
        if (members or OPENING in before) and not (
            opening and before[opening - 1] in verbs and unit.subject not in map(mentioned, before[opening:])
        ):
            continue
        # So does "has the capital city of".
        triple = classes.signature(unit.tag).triple
        counted |= triple and before[0] not in copulas and not articles.isdisjoint(before[1:])
        if counted or (opening and before[opening - 1] in telling):
            continue
        if not classes.members[unit.tag][0].phrased and not (
            wording.tests and classes.members[unit.tag][0].many
        ):
            children = [
                *before[:opening],
                *[OPENING] * (bool(members) and OPENING not in before),
                *before[opening:],
                last,
            ]
            phrase = _retag(wording.phrase._replace(children=tuple(children)), classes.counterpart(unit.tag))
            kinds = classes.kind_tests(unit.tag)
            yield wording._replace(
                phrase=phrase, costs=wording.costs + _BORROWED, tests=(*wording.tests, *kinds)
            )


def for_several(
    wordings: Sequence[Costed], classes: ValueClasses, lexicon: Lexicon, language: Language
) -> Iterator[Costed]:
    """From ", where X is an ethnic group", the same for a list: ", where X and Y are ethnic groups"."""
    indefinite = language.articles - language.definite
    for wording in wordings:
        phrase, (unit, *others) = wording.phrase, units_of(wording.phrase.children)
        signature = classes.signature(unit.tag)
        if others or phrase.label != Phrase.CLOSED_NEXT or not signature.triple:
            continue
        end = phrase.children.index(unit) + 1
        words = [lexicon.lower[leaf] for leaf in phrase.children[end:] if isinstance(leaf, int) and leaf >= 0]
        if words[2:] == language.type_words(signature.type) and words[1] in indefinite:
            verb = language.plural_verb(language.singular_verb(words[0], ()))
            rest = map(lexicon.number, (verb, *words[2:-1], language.plural(words[-1])))
            phrase = phrase._replace(children=(*phrase.children[:end], *rest))
            tests = (*wording.tests, *classes.kind_tests(unit.tag))
            if words[0] in language.copulas and not classes.members[unit.tag][0].many:
                yield wording._replace(phrase=_retag(phrase, classes.counterpart(unit.tag)), tests=tests)


def after_any_place(
    wordings: Sequence[Costed], classes: ValueClasses, language: Language, kinds: Kinds
) -> Iterator[Costed]:
    """Where writers add a place's country after a comma, it may follow any town, however that was named."""
    beside = [
        (one, units_of(one.phrase.children)[0])
        for one in wordings
        if one.phrase.label == Phrase.NEXT
        and len(one.phrase.children) == 3
        and one.phrase.children[0] == COMMA
    ]
    test = f"kind(subject) in [{', '.join(map(literal, kinds.area_kinds()))}]"
    usual = {
        classes.signature(unit.tag): one for one, unit in sorted(beside, key=lambda pair: pair[0].support)
    }
    for variety, tag in classes.tags.items():
        one = usual.get(variety.signature)
        if one and (language.place_size(variety.signature.type) or 0) > 0 and not variety.many:
            phrase = _retag(one.phrase, tag)._replace(follows=ANY_TYPE)
            yield one._replace(phrase=phrase, costs=one.costs + _APPOSED, tests=(*one.tests, test))


def local_clauses(wordings: Sequence[Costed], lexicon: Lexicon, language: Language) -> Iterator[Costed]:
    """The clauses that follow "where", without it."""
    where = lexicon.among([language.place_relative])
    for wording in wordings:
        phrase = wording.phrase
        opens = (
            phrase.label == Phrase.CLOSED_NEXT and phrase.children[0] == COMMA and phrase.children[1] in where
        )
        if opens and len(units_of(phrase.children)) == 1:
            yield wording._replace(phrase=phrase._replace(label=Phrase.LOCAL, children=phrase.children[2:]))


def from_names(
    wordings: Sequence[Costed], classes: ValueClasses, lexicon: Lexicon, language: Language, folds: int
) -> Iterator[Costed]:
    """Patterns that say any type by its name: those that serve many of the corpus's, and the language's."""
    label, copulas = pack(LABEL, 0), lexicon.among(language.copulas)
    neutral = lexicon.among([*language.neutral, ",", ":"])
    types: dict[Form, dict[Node, dict[str, int]]] = defaultdict(lambda: defaultdict(dict))
    for wording, unit in _singles(wordings):
        first, name = classes.members[unit.tag][0], classes.signature(unit.tag).type
        form, text, *_ = language.label(
            name, None, "number" if first.sort in (Sort.NUMBER, Sort.MEASURE) else "text"
        )
        children, words = wording.phrase.children, text.lower().split()
        found = [
            at
            for at, leaf in enumerate(children)
            if isinstance(leaf, int) and leaf >= 0 and leaf not in neutral
        ]
        if (
            form not in (Form.NOUN, Form.AMOUNT)
            or first.many
            or OPENING in children
            or not found
            or wording.source < 0
        ):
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
                and phrase.children[-3] != label
                and not any(one == COMMA and other in copulas for one, other in pairwise(children))
                and children[-2] == pack(VALUE, unit.object)
                and language.suits(form, _pattern_words(phrase, lexicon))
            ):
                types[form][_retag(phrase, PATTERN_TAGS[BY_NAME[form]])._replace(tail=unit.object)][name] = (
                    wording.source
                )
    for patterns in types.values():
        most = max(map(len, patterns.values()))
        for phrase, uses in patterns.items():
            if len(uses) >= max(2, most * _USUAL):
                owning = _OWNING * (language.genitive in _pattern_words(phrase, lexicon)[1:2])
                cost = _FROM_NAME + np.log(most / len(uses)) + owning
                yield Costed(phrase, np.full(folds, cost), next(iter(uses.values())))

    yield from built_in(lexicon, language, folds)


def _pattern_words(phrase: Node, lexicon: Lexicon) -> list[str]:
    roles = {MENTION: "SUBJECT", VALUE: "VALUE", LABEL: "LABEL"}
    symbols = [leaf for leaf in phrase.children if isinstance(leaf, int)]
    return [lexicon.lower[leaf] if leaf >= 0 else roles.get(unpack(leaf)[0], "") for leaf in symbols]


def built_in(lexicon: Lexicon, language: Language, folds: int) -> Iterator[Costed]:
    """The language's own patterns. A record that has no name gets those that need no subject."""
    symbols = {"SUBJECT": pack(MENTION, 0), "VALUE": pack(VALUE, 1), "LABEL": pack(LABEL, 0)}
    patterns = [(BY_NAME[form], kind, text, cost) for form, kind, text, cost in language.patterns]
    for form, label in UNNAMED.items():
        own = [p.text for p in language.patterns if p.form == form and p.label == Phrase.FURTHER]
        patterns += [
            (label, Phrase.CLAUSE, own[0], 0.0) if own else (label, Phrase.SENTENCE, "LABEL : VALUE", 0.0)
        ]
    for label, kind, text, cost in patterns:
        leaves = [symbols.get(word) or lexicon.number(written(word)) for word in text.split()]
        follows = ANY_TYPE if kind not in STANDING else -1
        phrase = Node(
            kind, (*leaves, Unit(PATTERN_TAGS[label], 0, 1)), 0, mentioned(leaves[-1]), follows, general=True
        )
        yield Costed(phrase, np.full(folds, _FROM_NAME + _BUILT_IN + cost))

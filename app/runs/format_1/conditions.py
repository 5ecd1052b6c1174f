"""When each tag of format 1 could say a message, as the tests of a wording."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from typing import NamedTuple

from plansmith.corpus.expressions.syntax import literal
from plansmith.corpus.facts.typed import Key, parse_value
from plansmith.runs.format_1.archive import Archive, MessageKind
from plansmith.runs.format_1.background import kind_name

LIST = "list"
_ANY_KIND = "*"
_ANSWERS = {"=yes": True, "=no": False}
_SORTS = ("text", "number", "measure", "date")


class TagUse(NamedTuple):
    """Where a tag was a message's first choice, or its second."""

    tag: int
    tests: tuple[str, ...]
    second: bool = False


def _among(name: str, keys: Collection[Key], holds: bool = True) -> list[str]:
    """No test if there are no keys."""
    listed = ", ".join(sorted(map(literal, keys)))
    if len(keys) > 1:
        return [f"{name} {'in' if holds else 'not in'} [{listed}]"]
    return [f"{name} {'==' if holds else '!='} {listed}"] * len(keys)


def _either(cases: list[list[str]]) -> tuple[str, ...]:
    return tuple(cases[0]) if len(cases) == 1 else (" or ".join(map(" and ".join, cases)),)


def _choices(kind: MessageKind, *keys: str) -> Iterator[tuple[int, bool]]:
    tags = list(dict.fromkeys(kind.tags[key] for key in keys if key in kind.tags))
    return zip(tags, (False, True), strict=False)


def _of_field(kind: MessageKind, nothings: Collection[str]) -> Iterator[TagUse]:
    """A value with a class of its own has only that. Any other goes by its shape."""
    own = {
        _ANSWERS.get(key, parse_value(key[1:]).key): tag for key, tag in kind.tags.items() if key[0] in "=~"
    }
    shapes = {sort: [f"is_{sort}(value)"] for sort in _SORTS}
    if "#one" in kind.tags:
        shapes |= {"one": [*shapes["number"], "value == 1"], "number": [*shapes["number"], "value != 1"]}
    cases: dict[tuple[int, bool], list[list[str]]] = defaultdict(list)
    for shape, tests in shapes.items():
        like = [key for key in own if not isinstance(key, bool) and isinstance(key, str) == (shape == "text")]
        taken = {*like, *nothings} if shape == "text" else like if shape in ("number", "one") else ()
        fallback = {"measure": "#text", "one": "#number"}.get(shape, "")
        for tag, second in _choices(kind, f"#{shape}", fallback):
            others = [key for key in taken if second or own.get(key) != tag]
            cases[tag, second].append([*tests, *_among("value", others, holds=False)])
    for tag in dict.fromkeys(own.values()):
        texts_too = kind.tags.get("#text") == tag
        keys = [key for key, its in own.items() if its == tag and not (texts_too and isinstance(key, str))]
        cases[tag, False] += [_among("value", keys)] * bool(keys)
    return (TagUse(tag, _either(tests), second) for (tag, second), tests in cases.items())


def _of_triple(kind: MessageKind) -> Iterator[TagUse]:
    """By the kind of the subject and the sort of the object. A number's wording never serves another sort."""
    subjects = {key.partition("#")[0] for key in kind.tags if key != LIST} | {_ANY_KIND}
    served: dict[tuple[int, bool], dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
    for sort in _SORTS:
        general = sort if sort == "date" or f"{_ANY_KIND}#{sort}" in kind.tags else "text"
        for subject in sorted(subjects):
            for choice in _choices(kind, f"{subject}#{sort}", f"{_ANY_KIND}#{general}"):
                served[choice][sort].add(subject)
    for (tag, second), by_sort in served.items():
        alike: dict[frozenset[str], list[str]] = defaultdict(list)
        for sort, own in by_sort.items():
            alike[frozenset(own)].append(f"is_{sort}(value)")
        cases = []
        for some, sorts in alike.items():
            named = subjects - some if _ANY_KIND in some else some
            test = _among("kind(subject)", list(map(kind_name, named)), _ANY_KIND not in some)
            cases += [[" or ".join(sorts), *test]] if len(alike) == 1 else [[sort, *test] for sort in sorts]
        yield TagUse(tag, _either(cases), second)


def tag_uses(archive: Archive, nothings: Collection[str]) -> dict[int, list[TagUse]]:
    """For each tag, its uses: as a first choice, and then as a second."""
    uses: dict[int, list[TagUse]] = defaultdict(list)
    for kind in archive.kinds:
        if kind.triple:
            own = list(_of_triple(kind))
        elif kind.slots:
            own = [TagUse(tag, ()) for tag, _ in _choices(kind, "#text")]
        else:
            own = list(_of_field(kind, nothings))
        own += [TagUse(tag, ()) for tag, _ in _choices(kind, LIST)]
        for use in sorted(own, key=lambda use: use.second):
            uses[use.tag].append(use)
    return uses

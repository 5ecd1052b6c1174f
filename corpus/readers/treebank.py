"""Semantically tagged treebanks: Penn brackets with tags, and WebNLG's trees.

In Penn brackets a tag wraps the constituents that are its filler, in either of two ways:

    (NP (TAG:POST (JJ chief) (NN executive)))
    (NP [POST (JJ chief) (NN executive)])
"""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from pathlib import Path
from typing import NamedTuple
from xml.etree.ElementTree import Element

from defusedxml import DefusedXmlException, ElementTree

from plansmith.corpus.annotations import SUBJECT
from plansmith.corpus.errors import PlansmithError
from plansmith.corpus.values import plain

MAX_DEPTH = 200
_ITEM = re.compile(r"[()\[\]]|[^\s()\[\]]+")
_CLOSING = {"(": ")", "[": "]"}
_ESCAPES = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}"}
_ESCAPES |= {"``": '"', "''": '"'}
_INDEX = re.compile(r"(?<=\w)(?:[-=]\d+)+$")
_TAG = "TAG:"
_CATEGORY = "(SYNCAT)"
_FEATURES = re.compile(r"\[[^\]]*\]")
_EMPTY = re.compile(r"\(([A-Z-]+) ?\)")
_WORD = re.compile(r"'s\b|\w+(?:[-./,]\w+)*|\S")
_MOST_AUXILIARIES = 2
_ROLE = re.compile(r"(?:AGENT|PATIENT|BRIDGE)-\d+")


class Tree(NamedTuple):
    """A constituent. One with a `tag` is semantically tagged, and its leaves are the tag's filler."""

    label: str
    children: tuple["Tree | str", ...]
    tag: str | None = None

    def leaves(self) -> list[str]:
        """The words, from left to right."""
        return [word for c in self.children for word in ([c] if isinstance(c, str) else c.leaves())]

    def tagged(self) -> list["Tree"]:
        """The outermost tagged constituents, from left to right."""
        if self.tag is not None:
            return [self]
        return [found for child in self.children if isinstance(child, Tree) for found in child.tagged()]


def read_treebank(source: str | Path) -> list[Tree]:
    """One tree for each sentence of a file or a folder. Files named `*.xml` are read as WebNLG's."""
    root = Path(source)
    files = [root]
    if root.is_dir():
        visible = [path for path in root.rglob("*") if path.is_file() and not path.name.startswith(".")]
        files = sorted(path for path in visible if path.suffix.lower() != ".md")
    trees: list[Tree] = []
    for path in files:
        try:
            if path.suffix.lower() == ".xml":
                trees += _read_webnlg(path)
            else:
                trees += parse_trees(path.read_text(encoding="utf-8-sig"), str(path))
        except OSError as error:
            raise PlansmithError(f"{path}: {error.strerror}") from None
        except UnicodeDecodeError as error:
            line = error.object.count(b"\n", 0, error.start) + 1
            raise PlansmithError(f"{path}:{line}: not UTF-8") from None
    if not trees:
        raise PlansmithError(f"{root}: holds no trees")
    return trees


def parse_trees(text: str, place: str = "trees", first_line: int = 1) -> list[Tree]:
    """The trees of a text in Penn brackets, without their traces."""
    trees: list[Tree] = []
    stack: list[tuple[str, int, list[Tree | str]]] = []
    for line, content in enumerate(text.split("\n"), first_line):
        for item in _ITEM.findall(content.replace(_CATEGORY, "\0")):
            if item in _CLOSING:
                if len(stack) == MAX_DEPTH:
                    raise PlansmithError(f"{place}:{line}: brackets nest deeper than {MAX_DEPTH}")
                stack.append((item, line, []))
            elif not stack:
                raise PlansmithError(f"{place}:{line}: {item!r} stands outside any tree")
            elif item in ")]":
                bracket, opened, parts = stack.pop()
                if item != _CLOSING[bracket]:
                    raise PlansmithError(f"{place}:{line}: {item!r} closes the {bracket!r} of line {opened}")
                nodes = _node(bracket, parts, f"{place}:{opened}")
                if stack:
                    # Kept in a wrapper until its parent closes, so that a dropped trace leaves a sign.
                    stack[-1][2].append(Tree("", nodes))
                else:
                    trees += [node for node in nodes if isinstance(node, Tree)]
            else:
                stack[-1][2].append(item)
    if stack:
        raise PlansmithError(f"{place}:{stack[0][1]}: the tree that begins here is never closed")
    return trees


def _node(bracket: str, parts: list[Tree | str], place: str) -> tuple[Tree | str, ...]:
    """What one pair of brackets gives its parent: nothing for a trace, its children if it has no label."""
    label = parts[0] if parts and isinstance(parts[0], str) else ""
    children = tuple(
        child
        for part in parts[bool(label) :]
        for child in ([_ESCAPES.get(part, part)] if isinstance(part, str) else part.children)
    )
    is_tag = bracket == "[" or label.startswith(_TAG)
    if len(parts) == bool(label):
        raise PlansmithError(f"{place}: {bracket}{label}{_CLOSING[bracket]} is empty")
    if is_tag and not label.removeprefix(_TAG):
        raise PlansmithError(f"{place}: a tag has no name")
    if label == "-NONE-" or not children:
        return ()
    only = children[0] if len(children) == 1 and isinstance(children[0], Tree) else None
    if is_tag:
        filler = only if only and only.tag is None else Tree("", children)
        return (filler._replace(tag=label.removeprefix(_TAG)),)
    if not label or label in ("ROOT", "TOP"):
        return children
    label = _INDEX.sub("", label)
    # A tag around several constituents takes its category from the phrase that it stands in.
    named = tuple(_categorised(child, label) if isinstance(child, Tree) else child for child in children)
    return (Tree(label, named),)


def _categorised(node: Tree, parent: str) -> Tree:
    label = node.label or parent
    return Tree(label, node.children, node.tag and node.tag.replace("\0", label))


def _read_webnlg(path: Path) -> Iterator[Tree]:
    try:
        root = ElementTree.parse(path).getroot()
    except ElementTree.ParseError as error:
        raise PlansmithError(
            f"{path}:{error.position[0]}: broken XML ({str(error).partition(':')[0]})"
        ) from None
    except DefusedXmlException:
        raise PlansmithError(f"{path}: XML entities and external references are refused") from None
    lines = [
        n for n, line in enumerate(path.read_bytes().split(b"\n"), 1) for _ in re.findall(rb"<tree\b", line)
    ]
    line_of = dict(zip(root.iter("tree"), lines, strict=False))
    for entry in root.iter("entry"):
        triples = [_cells(triple) for triple in entry.iter("mtriple")]
        entities = {cells[0]: cells[-1] for cells in map(_cells, entry.iter("entity"))}
        for lex in entry.iter("lex"):
            for element in lex.iter("tree"):
                # Some constituents have lost their words; they go the way of traces.
                brackets = _EMPTY.sub(r"(\1 (-NONE- *))", _FEATURES.sub("", element.text or ""))
                for text in parse_trees(brackets, str(path), line_of.get(element, 1)):
                    template, written = lex.findtext("template", ""), lex.findtext("text", "")
                    forms = iter(_forms(text.leaves(), template.split(), _WORD.findall(written)))
                    roles = _Roles(triples, entities)
                    sentences = text.children if text.label == "SENTENCES" else (text,)
                    restored = [roles.restore(s, forms) for s in sentences if isinstance(s, Tree)]
                    # A role that the entity map lacks has no filler, so its sentence cannot be used.
                    yield from (tree for tree in restored if not _ROLE.search(" ".join(tree.leaves())))


def _cells(element: Element) -> list[str]:
    return [cell.strip() for cell in (element.text or "").split(" | ")]


def _forms(lemmas: list[str], template: list[str], text: list[str]) -> list[str]:
    """The written words for each leaf. The trees have "bear" for "was born"."""
    forms = list(lemmas)
    present = {word.lower() for word in text}
    # Where the tree has a name and the template a role, only the text has the words.
    for source in (text, template):
        matcher = SequenceMatcher(
            None, [w.lower() for w in lemmas], [w.lower() for w in source], autojunk=False
        )
        for _, start, end, first, last in matcher.get_opcodes():
            written = source[first:last]
            extra = len(written) - (end - start)
            if start == end or not written:
                continue
            if 0 <= extra <= _MOST_AUXILIARIES and not any(map(_ROLE.search, lemmas[start:end] + written)):
                # Auxiliaries that the tree folds into its verb's features come back with the verb.
                forms[start:end] = [" ".join(written[: extra + 1]), *written[extra + 1 :]]
                continue
            for leaf, word in ((start, written[0]), (end - 1, written[-1])):
                if forms[leaf].islower() and word.islower() and forms[leaf] == lemmas[leaf] not in present:
                    forms[leaf] = word
    return forms


class _Roles:
    """Names the AGENT, PATIENT and BRIDGE tags of one text after its triples."""

    def __init__(self, triples: list[list[str]], entities: dict[str, str]) -> None:
        self._unsaid = [triple for triple in triples if len(triple) == 3]
        self._entities = entities

    def restore(self, tree: Tree, forms: Iterator[str]) -> Tree:
        children: list[Tree | str] = []
        for child in tree.children:
            if isinstance(child, Tree):
                children.append(self.restore(child, forms))
            elif (form := next(forms)) in self._entities:
                name = self._entities[form]
                return Tree("NNP", tuple(plain(name, True).split()), self._tag(name))
            else:
                children += form.split()
        return Tree(tree.label, tuple(children))

    def _tag(self, name: str) -> str:
        """An object is tagged with its predicate once; after that the text is about it."""
        for triple in self._unsaid:
            if triple[2] == name:
                self._unsaid.remove(triple)
                return triple[1]
        return SUBJECT

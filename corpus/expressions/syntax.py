"""The text of an expression: its names, its literals and its parts. Nothing here evaluates one."""

import ast
import json
import keyword
import re
from collections.abc import Mapping
from decimal import MAX_PREC, Context, Decimal
from functools import lru_cache

from plansmith.corpus.errors import PlansmithError
from plansmith.corpus.facts.typed import Key

SUBJECT, VALUE, OBJECT = "@subject", "@value", "@object"
"""The names of a fact's own two entities. A field that is called so is written in backticks."""
_VARIABLES = {name[1:]: name for name in (SUBJECT, VALUE, OBJECT)}
_CONSTANTS = {"true": "True", "false": "False", "True": "True", "False": "False"}
_PLAIN = r"[^\W\d]\w*(?:\.\w+)*"
_TOKEN = re.compile(
    rf"""(?P<literal>"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|\d[\w.]*)|`(?P<quoted>(?:[^`]|``)+)`
    |(?P<plain>{_PLAIN})(?P<called>\s*(?:\(|=(?!=)))?""",
    re.VERBOSE,
)
_STAND_IN = re.compile(r"""("(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*')|\b_(\d+)\b""")
_OPERATORS = frozenset(("and", "or", "not", "in", "if", "else", "is"))
_OR = re.compile(r"\bor\b")
_LONGEST = 100_000
_EXACT = Context(prec=MAX_PREC)


def quote(name: str) -> str:
    """A name as an expression has to write it."""
    if name in _VARIABLES.values():
        return name[1:]
    reserved = name in _VARIABLES or name in _CONSTANTS or keyword.iskeyword(name)
    return name if re.fullmatch(_PLAIN, name) and not reserved else "`" + name.replace("`", "``") + "`"


def literal(key: Key) -> str:
    """A value as an expression has to write it."""
    if isinstance(key, bool):
        return str(key).lower()
    return (
        format(key.normalize(_EXACT), "f")
        if isinstance(key, Decimal)
        else json.dumps(key, ensure_ascii=False)
    )


class Source:
    """An expression's tree, in which the nth name is `_n`."""

    def __init__(self, text: str) -> None:
        self.text = text.strip()
        self.names: list[str] = []
        self._python = _TOKEN.sub(self._stand_in, self.text)
        try:
            if len(text) > _LONGEST:
                raise SyntaxError("it is too long")
            self.tree = ast.parse(self._python, mode="eval").body
            self._check_names()
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            hint = (
                "compare with =="
                if re.search(r"[^=!<>]=[^=]", text)
                else "put a name with spaces or other signs in `backticks`"
            )
            hint = "begin with a field's name" if self.text[:1] in "<>=!" else hint
            raise self.error(f"it cannot be read; {hint}") from None

    def error(self, cause: str) -> PlansmithError:
        """A mistake in this expression."""
        return PlansmithError(f"in the expression {self.text[:200]!r}: {cause}")

    def _check_names(self) -> None:
        """Python's names may go on where ours end, as after an accent that is a character of its own."""
        nodes, ours = list(ast.walk(self.tree)), {f"_{at}" for at in range(len(self.names))}
        called = {node.func for node in nodes if isinstance(node, ast.Call)}
        if any(isinstance(node, ast.Name) and node.id not in ours and node not in called for node in nodes):
            raise SyntaxError("a name has a strange end")

    def _stand_in(self, token: re.Match[str]) -> str:
        plain = token["plain"]
        if token["literal"] or token["called"] or plain in _OPERATORS:
            return token[0]
        if plain in _CONSTANTS:
            return _CONSTANTS[plain]
        name = _VARIABLES.get(plain, plain) if plain else token["quoted"].replace("``", "`")
        if name not in self.names:
            self.names.append(name)
        return f"_{self.names.index(name)}"

    def name(self, node: ast.AST) -> str | None:
        """The name that a node is, if it is one."""
        return self.names[int(node.id[1:])] if isinstance(node, ast.Name) else None

    def spelt(self, node: ast.AST | None = None, renames: Mapping[str, str] | None = None) -> str:
        """The text of a node, or of the whole, with some names changed."""
        names = {str(at): quote((renames or {}).get(name, name)) for at, name in enumerate(self.names)}
        python = self._python if node is None else ast.get_source_segment(self._python, node) or ""
        python = re.sub(
            r"""("(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*')|\b(True|False)\b""",
            lambda m: m[1] or m[2].lower(),
            python,
        )
        return _STAND_IN.sub(lambda found: names.get(found[2], found[0]), python)


def renamed(text: str, renames: Mapping[str, str]) -> str:
    """An expression with other names."""
    return _renamed(text, tuple(renames.items()))


@lru_cache(maxsize=1 << 14)
def _renamed(text: str, renames: tuple[tuple[str, str], ...]) -> str:
    return Source(text).spelt(renames=dict(renames))


def conjuncts(text: str) -> list[str]:
    """The tests that must all hold for a condition to; none for the empty condition."""
    return list(_conjuncts(text)) if text.strip() else []


@lru_cache(maxsize=1 << 14)
def _conjuncts(text: str) -> list[str]:
    source = Source(text)
    joined = isinstance(source.tree, ast.BoolOp) and isinstance(source.tree.op, ast.And)
    return [source.spelt(part) for part in getattr(source.tree, "values", ())] if joined else [source.text]


def conjunction(tests: list[str]) -> str:
    """The condition that all of some tests hold."""
    parts = list(dict.fromkeys(filter(None, tests)))
    return " and ".join(f"({part})" if len(parts) > 1 and _OR.search(part) else part for part in parts)

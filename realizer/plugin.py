"""A user's own realizer: a function from a group of messages to text, as MAGIC was for the paper."""

import importlib
import importlib.util
import json
import re
import sys
import threading
import traceback
from collections.abc import Callable, Sequence
from functools import cached_property, lru_cache
from pathlib import Path
from types import ModuleType
from typing import Any

from plansmith.corpus.errors import PlansmithError
from plansmith.corpus.facts.table import Facts
from plansmith.corpus.records import Message
from plansmith.corpus.values import plain
from plansmith.realizer.microplanning.covering import Cover
from plansmith.realizer.microplanning.scenes import Casting
from plansmith.realizer.text import Omissions, Sentence, Stated, Text, assemble

_REMEMBERED_GROUPS = 20_000


def _parse(spec: str) -> tuple[str, str]:
    source, _, function = spec.rpartition(":")
    if not source or not function.isidentifier():
        raise PlansmithError(f"realizer {spec!r}: write it as module:function or file.py:function")
    return source, function


def plugin_file(spec: str) -> Path | None:
    """The file that a plug-in is loaded from, or None for an installed module."""
    source, _ = _parse(spec)
    if source.endswith(".py"):
        return Path(source)
    # Unlike `python -m`, the `plansmith` command does not look for modules in the working folder.
    beside = Path(f"{source}.py")
    return beside if beside.is_file() else None


def reach_plugin(spec: str) -> None:
    """Let a plug-in import the modules beside it. They come last, so that they shadow nothing installed."""
    folder = str((plugin_file(spec) or Path("module")).resolve().parent)
    if folder not in sys.path:
        sys.path.append(folder)


def _load_file(path: Path) -> ModuleType:
    name = f"_plansmith_plugin_{path.stem}"
    found = importlib.util.spec_from_file_location(name, path.resolve())
    assert found and found.loader
    module = sys.modules[name] = importlib.util.module_from_spec(found)
    found.loader.exec_module(module)
    return module


def _cause(error: BaseException) -> str:
    """The error, and the line of the user's code that it came through."""
    frames = traceback.extract_tb(error.__traceback__)
    theirs = [f for f in frames if f.filename != __file__ and "importlib" not in f.filename]
    place = f" ({theirs[0].filename}:{theirs[0].lineno})" if theirs else ""
    return f"{type(error).__name__}: {error}{place}"


def group_key(messages: Sequence[Message]) -> str:
    """All that a plug-in is told about a group, as JSON. Its texts are remembered by this."""
    return json.dumps([{"type": m.type, "slots": dict(m.slots)} for m in messages], ensure_ascii=False)


def group_messages(facts: Facts, group: Sequence[int], opens: bool) -> list[Message]:
    """The messages of a group of facts. One that `opens` a text begins with the topic's."""
    topic = [facts.structure.topic] * (opens and facts.structure.topic >= 0)
    return [message for message, _ in facts.messages((*topic, *group))]


class Plugin:
    """Loads the function that `spec` names, and calls it once at a time: it need not be thread-safe."""

    def __init__(self, spec: str) -> None:
        self._spec = spec
        self._lock = threading.Lock()
        source, name = _parse(spec)
        path = plugin_file(spec)
        reach_plugin(spec)
        if path and not path.is_file():
            raise PlansmithError(f"realizer {spec}: there is no file {path}")
        try:
            module = _load_file(path) if path else importlib.import_module(source)
        except (Exception, SystemExit) as error:
            raise PlansmithError(f"realizer {spec}: could not be loaded: {_cause(error)}") from error
        if not callable(getattr(module, name, None)):
            raise PlansmithError(f"realizer {spec}: {source} has no function {name!r}")
        self._function: Callable[[list[dict[str, Any]]], object] = getattr(module, name)

    def realize(self, key: str) -> str:
        """The text for the group of a `group_key`."""
        try:
            with self._lock:
                text = self._function(json.loads(key))
        except PlansmithError:
            raise
        except (Exception, SystemExit) as error:
            raise self._failure(key, _cause(error)) from error
        if not isinstance(text, str) or not text.strip():
            raise self._failure(key, f"it returned {text!r:.60}, not a text")
        return text.strip()

    def _failure(self, key: str, cause: str) -> PlansmithError:
        types = ", ".join(dict.fromkeys(message["type"] for message in json.loads(key)))
        return PlansmithError(f"realizer {self._spec} failed on the group [{types}]: {cause}")


class Realizations:
    """All that a plug-in has written in a search. It is loaded only when a text is lacking."""

    def __init__(self, spec: str) -> None:
        self._spec = spec
        self.texts: dict[str, str] = {}

    def realize(self, key: str) -> str:
        """The text for the group of a `group_key`."""
        if key not in self.texts:
            self.texts[key] = self._plugin.realize(key)
        return self.texts[key]

    @cached_property
    def _plugin(self) -> Plugin:
        return Plugin(self._spec)


class PluginWriter:
    """Writes with a plug-in where `realizer.writer.Writer` would with the learned realizer."""

    def __init__(self, spec: str) -> None:
        self._realize = lru_cache(_REMEMBERED_GROUPS)(Plugin(spec).realize)

    def cast(self, facts: Facts, selected: tuple[int, ...], everything: bool = False) -> Casting:
        """A plug-in is given every selected fact."""
        return Casting(facts.structure, Cover(selected))

    def write(
        self,
        facts: Facts,
        casting: Casting,
        paragraphs: Sequence[Sequence[Sequence[int]]],
        omitted: Omissions = (),
    ) -> Text:
        """One entry for each group, however many sentences the plug-in makes of it."""
        if facts.structure.topic >= 0 and not paragraphs:
            paragraphs = [[()]]
        sentences: list[Sentence] = []
        for number, groups in enumerate(paragraphs):
            for group in groups:
                messages = group_messages(facts, group, not sentences)
                text = self._realize(group_key(messages))
                sentences.append(Sentence(text, tuple(_locate(m, text) for m in messages), None, number))
        return assemble(facts.record.id, sentences, omitted)


def _locate(message: Message, text: str) -> Stated:
    """Give a span to each value that the text has once, as a whole word."""
    spans = []
    for _, value in message.slots:
        spellings = {re.escape(str(value)), re.escape(plain(value, message.linked))}
        found = list(re.finditer(rf"(?<!\w)(?:{'|'.join(sorted(spellings, reverse=True))})(?!\w)", text))
        spans.append(found[0].span() if len(found) == 1 else None)
    return Stated(message, tuple(spans))

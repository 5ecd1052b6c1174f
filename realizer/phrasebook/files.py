"""`phrasebook.yaml`: the wordings, grouped by the facts that they say."""

import re
from collections.abc import Iterator

import yaml

from plansmith.corpus.errors import PlansmithError
from plansmith.corpus.expressions.evaluation import parse_expression
from plansmith.corpus.expressions.syntax import OBJECT, conjunction, conjuncts
from plansmith.corpus.yaml_files import NodeReader, compose, entry, expression, scalar
from plansmith.realizer.grammar.lexicon import Lexicon
from plansmith.realizer.grammar.rules import RuleReader
from plansmith.realizer.grammar.tagset import PATTERN_TAGS, Tagset
from plansmith.realizer.phrasebook.notation import Placeholder, read_label, read_text
from plansmith.realizer.phrasebook.wording import OUTSIDE_THE_CHART, Phrase, Phrasebook, Wording
from plansmith.realizer.surface.spelling import check_format

_EXPECTS, _WORDS = "(expects)", "(words)"
_KEYS = ("id", "text", "when", "as", "after", "frame", "movable", "support", "source", "cost")
_HEADING = f"""\
# Every learned wording, under the facts that it says. One is used only where its `when` holds, and what
# {_EXPECTS} asks of each of its facts. `support` counts the sentences that have it, of those that could.
# To correct a text, use `reject`, `words` or `patterns` in plan.yaml: those survive learning again."""


def _own_types(wording: Wording) -> list[str]:
    """The fields that a wording says. The entities of triples have other names than their types."""
    if (
        wording.label in PATTERN_TAGS
        or wording.phrase in OUTSIDE_THE_CHART
        or f"{{{OBJECT[1:]}" in wording.text
    ):
        return []
    return [fact.type for fact in read_label(wording.label) if fact.object == fact.type]


def _common_tests(wordings: tuple[Wording, ...]) -> dict[str, list[str]]:
    """For each field, the tests on it that all of its wordings have."""
    common: dict[str, list[str]] = {}
    for wording in wordings:
        tests = conjuncts(wording.when) if (types := _own_types(wording)) else []
        for kind in types:
            own = [test for test in tests if parse_expression(test).names[:1] == (kind,)]
            common[kind] = [test for test in common.get(kind, own) if test in own]
    return {kind: tests for kind, tests in sorted(common.items()) if tests}


def _line(wording: Wording, common: dict[str, list[str]]) -> str:
    implied = {test for kind in _own_types(wording) for test in common.get(kind, ())}
    when = (
        conjunction([test for test in conjuncts(wording.when) if test not in implied])
        if implied
        else wording.when
    )
    parts = {
        "id": scalar(wording.id),
        "text": scalar(wording.text),
        "when": when and ("'" + when + "'" if when.isprintable() and "'" not in when else scalar(when)),
        "as": "" if wording.phrase == Phrase.SENTENCE else wording.phrase,
        "after": wording.after and scalar(wording.after),
        "frame": wording.frame and scalar(wording.frame),
        "movable": "true" * wording.movable,
        "support": "{} of {}".format(*wording.support) * any(wording.support),
        "source": wording.source and scalar(wording.source),
        "cost": str(wording.cost) if wording.cost else "",
    }
    return "  - {" + ", ".join(f"{key}: {text}" for key, text in parts.items() if text) + "}"


def _lines(book: Phrasebook) -> Iterator[str]:
    yield _HEADING
    if common := _common_tests(book.wordings):
        yield f"{_EXPECTS}:"
        yield from (
            entry("  ", scalar(kind), expression(conjunction(tests))) for kind, tests in common.items()
        )
    if book.words:
        yield f"{_WORDS}:"
        for kind, words in book.words.items():
            yield entry(
                "  ",
                scalar(kind),
                "{" + ", ".join(": ".join(map(scalar, pair)) for pair in words.items()) + "}",
            )
    groups: dict[str, list[Wording]] = {}
    for wording in book.wordings:
        groups.setdefault(wording.label, []).append(wording)
    for label, wordings in groups.items():
        yield entry("", expression(label), "").rstrip()
        yield from (_line(wording, common) for wording in wordings)


def dump_phrasebook(book: Phrasebook) -> str:
    """The text of `phrasebook.yaml`."""
    return "\n".join(_lines(book)) + "\n"


def _read_wording(reader: NodeReader, label: str, node: yaml.Node) -> Wording:
    parts = reader.sections(node, _KEYS)
    texts = dict.fromkeys(_KEYS, "") | {key: reader.text(value) for key, value in parts.items()}
    if not texts["text"].strip() and texts["as"] != Phrase.IMPLIED:
        raise reader.error(node, "`text` is missing")
    if (phrase := texts["as"] or Phrase.SENTENCE) not in tuple(Phrase):
        raise reader.error(node, f"`as` is one of: {', '.join(Phrase)}")
    support = re.fullmatch(r"(\d+) of (\d+)", texts["support"] or "0 of 0")
    if support is None or not re.fullmatch(r"\d+(\.\d+)?", texts["cost"] or "0"):
        raise reader.error(node, "write `support` as in 31 of 33, and `cost` as a number from 0")
    return Wording(
        label,
        texts["text"],
        texts["when"],
        Phrase(phrase),
        texts["after"],
        texts["frame"],
        float(texts["cost"] or 0),
        (int(support[1]), int(support[2])),
        texts["source"],
        reader.flag(parts, "movable"),
    )


def _check_remark(wording: Wording) -> None:
    parse_expression(wording.when or "true")
    if len(read_label(wording.label)) != 1 or not all(
        isinstance(one, str) for one in read_text(wording.text)
    ):
        raise PlansmithError("a remark stands under one type, and has no slots")


def load_phrasebook(text: str, place: str) -> Phrasebook:
    """Read a phrasebook, naming the line of any mistake."""
    reader, rules = NodeReader(place), RuleReader(Lexicon("", ""), Tagset(), lambda _: ())
    groups = {reader.text(key): value for key, value in reader.pairs(compose(text, place, "phrasebook"))}
    common = {}
    for key, value in reader.pairs(groups.pop(_EXPECTS, None)):
        with reader.at(value):
            common[reader.text(key)] = conjuncts(parse_expression(reader.text(value)).text)
    words = {
        reader.text(kind): {
            reader.text(key).casefold(): reader.text(value) for key, value in reader.pairs(own)
        }
        for kind, own in reader.pairs(groups.pop(_WORDS, None))
    }
    wordings = []
    for label, group in groups.items():
        for node in reader.items(group):
            wording = _read_wording(reader, label, node)
            with reader.at(node):
                tests = [test for kind in _own_types(wording) for test in common.get(kind, ())]
                wordings.append(wording._replace(when=conjunction([*tests, *conjuncts(wording.when)])))
                if wording.phrase == Phrase.REMARK:
                    _check_remark(wording)
                elif wording.phrase != Phrase.IMPLIED:
                    rules.read(wordings[-1])
                for piece in read_text(wording.text):
                    if isinstance(piece, Placeholder) and piece.format:
                        check_format(piece.format)
    return Phrasebook(tuple(wordings), words)

"""An inspection as the terminal shows it. Users' words go in as `Text`, which Rich never reads as markup."""

import shlex
from collections.abc import Iterator
from itertools import groupby

from rich import box
from rich.console import Group, RenderableType
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from plansmith.analysis.inspection import Inspection, Passage, TypeSummary, spelt
from plansmith.corpus.records import Record
from plansmith.views.output_formats import printable

_SELDOM = 0.25
"""A type that is found in fewer of its texts than this gets advice."""
_OFTEN_A_LIST = 0.1
"""A type that this share of its texts say as a list gets advice, however often it is found."""
_LISTED = 12
_TEXT_CHARACTERS = 600
_CONTEXT = 36
_ADVICE = (
    "If writers say it in words of their own, mark those in a few texts: [{} the words].",
    "If the data has a code or another unit than the texts, put into the data what writers say.",
    "If a cell holds several values, give --lists with its column's name.",
    "If it is an id or a timestamp, do nothing. What is practically never found is left unsaid, and listed "
    "under `unsaid` in plan.yaml. To have it said anyway, move it into the plan there.",
    "If it should not be read at all, give --ignore with its name.",
)


def render(inspection: Inspection) -> RenderableType:
    """The counts, the table of types, some tagged texts, and what to do next."""
    parts: list[RenderableType] = [_overview(inspection), "", _types(inspection)]
    parts.append(Text("Texts as they were tagged", "bold"))
    for record, passage in inspection.examples:
        parts += [_user(passage.place, "dim"), _indented(_facts(record)), _indented(_tagged(passage)), ""]
    return Group(*parts, *_advice(inspection))


def _user(words: str, style: str = "") -> Text:
    return Text(printable(words), style)


def _indented(text: Text) -> Padding:
    return Padding(text, (0, 0, 0, 2), expand=False)


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def _share(summary: TypeSummary) -> float:
    return summary.found / max(1, summary.texts)


def _overview(inspection: Inspection) -> Text:
    counts = (
        (inspection.records, "record"),
        (inspection.texts, "text"),
        (len(inspection.types), "message type"),
    )
    return Text.assemble(
        (", ".join(_count(*count) for count in counts), "bold"),
        f"\nLanguage: {inspection.language}",
        (" (change it with --language)", "dim"),
        "\nTopic: ",
        _user(inspection.topic or "none"),
        (" (the field that names what a record is about; change it with --topic)", "dim"),
    )


def _types(inspection: Inspection) -> Table:
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False, caption=" ")
    table.add_column("Message type", overflow="fold", max_width=28)
    table.add_column("Records", justify="right", no_wrap=True)
    table.add_column("Found in texts", justify="right", no_wrap=True)
    table.add_column("Example", overflow="fold")
    for summary in inspection.types:
        share = _share(summary)
        colour = "red" if share < _SELDOM else "yellow" if share < 0.75 else "green"
        example = _excerpt(summary.example) if summary.example else Text("not found", "red")
        for value, words in summary.paraphrases:
            example.append(_user(f'\n{value[:40]} = "{words}"', "dim"))
        found = Text.assemble((f"{summary.found:,}/{summary.texts:,} ", "dim"), (f"{share:4.0%}", colour))
        table.add_row(_user(summary.type), f"{summary.records:,}", found, example)
    return table


def _marked(passage: Passage, start: int, end: int, labelled: bool) -> Text:
    """Highlights stand in brackets too, so that they show without colour."""
    shown = Text("…" if start else "")
    for first, last, label in passage.highlights:
        if start <= first and last <= end:
            shown.append(_user(passage.text[start:first]))
            shown.append(_user(f"[{label} " if labelled else "[", "cyan"))
            shown.append(_user(passage.text[first:last], "bold"))
            shown.append("]", "cyan")
            start = last
    return shown.append(_user(passage.text[start:end])).append("…" if end < len(passage.text) else "")


def _excerpt(passage: Passage) -> Text:
    first, last, _ = passage.highlights[0] if passage.highlights else (0, _CONTEXT, "")
    start = passage.text.rfind(" ", 0, max(0, first - _CONTEXT)) + 1
    return _marked(passage, start, _word_end(passage.text, last + _CONTEXT // 2), False)


def _tagged(passage: Passage) -> Text:
    return _marked(passage, 0, _word_end(passage.text, _TEXT_CHARACTERS), True)


def _word_end(text: str, position: int) -> int:
    return max(text.find(" ", position), 0) or len(text)


def _facts(record: Record) -> Text:
    fields = [
        f"{kind} = {' | '.join(map(spelt, messages))[:80]}"
        for kind, messages in groupby(record.messages, lambda message: message.type)
    ]
    more = [f"and {len(fields) - _LISTED:,} more"] if len(fields) > _LISTED else []
    return _user("; ".join(fields[:_LISTED] + more), "dim")


def _advice(inspection: Inspection) -> Iterator[RenderableType]:
    written = [summary for summary in inspection.types if summary.texts]
    lists = [summary for summary in written if summary.listed >= _OFTEN_A_LIST * summary.texts]
    for summary in lists:
        yield _user(summary.type, "yellow") + _user(
            f" seems to hold several values in a cell, said apart in {_count(summary.listed, 'text')}. "
            f"Give --lists {shlex.quote(summary.type)}"
        )
    seldom = [summary for summary in written if _share(summary) < _SELDOM and summary not in lists]
    if not seldom:
        if not lists:
            yield Text("Every message type was found in the texts. Next: plansmith learn", "green")
        return
    yield Text(f"Seldom or never found: {_count(len(seldom), 'message type')}", "bold")
    for summary in seldom[:_LISTED]:
        value, place = summary.missed or ("", "")
        yield _indented(_user(summary.type, "red") + _user(f': no sign of "{value[:60]}" at {place}'))
    if len(seldom) > _LISTED:
        yield _indented(Text(f"and {len(seldom) - _LISTED:,} more, in the table above"))
    yield Text("\nWhat to do", "bold")
    steps = Table.grid(padding=(0, 1))
    for step in _ADVICE:
        steps.add_row("  -", _user(step.format(seldom[0].type)))
    yield steps

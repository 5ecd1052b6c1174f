"""A learned model: a run's plan and realizer, loaded to write texts."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cached_property, partial
from itertools import groupby
from operator import itemgetter
from typing import TYPE_CHECKING, Any

from plansmith.corpus.errors import PlansmithError
from plansmith.corpus.facts.table import Facts
from plansmith.corpus.readers.reading import Source, read_inputs
from plansmith.corpus.readers.rows import RecordParser
from plansmith.corpus.records import Record
from plansmith.editing.holding import HeldBack, reasons_to_hold
from plansmith.files import Location
from plansmith.planner.dumping import dump_plan
from plansmith.planner.plan import Plan
from plansmith.planner.selection import Selection
from plansmith.realizer.microplanning.covering import Cover
from plansmith.realizer.realizer import Realizer
from plansmith.realizer.text import Omitted, Text
from plansmith.realizer.varying import variant_for, variants
from plansmith.realizer.writer import Writer
from plansmith.runs.run import Run

if TYPE_CHECKING:
    from plansmith.realizer.plugin import PluginWriter


class Model:
    """Writes texts for records. `learn`, `resume` and `load` return one, and threads may share it."""

    def __init__(
        self, run: Run, plan: Plan, plugin: str | None = None, realizer: Realizer | None = None
    ) -> None:
        self.run = run
        self.plan = plan
        self.realizer = realizer or run.realizer(plan)
        self._domain = self.realizer.domain if plugin is None else replace(self.realizer.domain, remarks=())
        self._parser = RecordParser(run.schema, run.reading())
        self._writer: Writer | PluginWriter
        if plugin is None:
            self._writer = Writer(self.realizer)
        else:
            from plansmith.realizer import plugin as plugins

            self._writer = plugins.PluginWriter(plugin)

    def __repr__(self) -> str:
        return f"<plansmith.Model of {self.run.store}: {len(self.run.schema)} message types>"

    @cached_property
    def _varied(self) -> list[Writer]:
        if not isinstance(self._writer, Writer):
            raise PlansmithError("a plug-in writes every sentence itself, so its texts cannot be varied")
        return [Writer(variant) for variant in variants(self.realizer)]

    @property
    def plan_yaml(self) -> str:
        """The plan in use, as `plan.yaml` spells it."""
        return dump_plan(self.plan)

    def generate(
        self,
        record: Mapping[str, Any],
        max_messages: int | None = None,
        *,
        everything: bool = False,
        vary: bool = False,
        strict: bool = False,
    ) -> Text:
        """The text for one record, flat or native. With `max_messages`, the other facts are omitted.

        With `everything`, those that the plan leaves out are said too. `vary` draws among the true
        wordings, seeded by the record. `strict` raises `HeldBack` for a text that a person should see first.

        >>> text = load("runs/towns").generate({"town": "Ely", "county": "Cambridgeshire"})
        >>> [stated.message.type for stated in text.sentences[0].messages]
        ['town', 'county']
        """
        return self.write(
            self._parser.record(record), max_messages, None, everything, vary=vary, strict=strict
        )

    def generate_all(
        self,
        records: Source,
        max_messages: int | None = None,
        *,
        everything: bool = False,
        vary: bool = False,
        strict: bool = False,
    ) -> Iterator[Text]:
        """The text for each record of files, dicts or a DataFrame, in order. A bad record is raised.

        >>> [text.id for text in load("runs/towns").generate_all([{"id": "a", "town": "Ely", "people": 20}])]
        ['a']
        """
        for record in read_inputs(records, self.run.reading(), self.run.schema):
            if isinstance(record, PlansmithError):
                raise record
            yield self.write(record, max_messages, None, everything, vary=vary, strict=strict)

    def write(
        self,
        record: Record,
        max_messages: int | None = None,
        plan: Plan | None = None,
        everything: bool = False,
        *,
        vary: bool = False,
        strict: bool = False,
    ) -> Text:
        """The text for a record that has been read. Another `plan` gives it another order and grouping."""
        if max_messages is not None and max_messages < 1:
            raise PlansmithError(f"max_messages must be at least 1, not {max_messages}")
        facts, plan = self._domain.facts(record), plan or self.plan
        selection = plan.select(facts, max_messages, everything)
        # The variants prefer nothing, and are cast alike.
        casting = (self._varied[0] if vary else self._writer).cast(facts, selection.kept, everything)
        cover = casting.cover
        writer = self._varied[variant_for(facts, cover.planned)] if vary else self._writer
        omitted = partial(_omitted, facts, selection, cover) if selection.omitted or cover.omitted else ()
        try:
            text = writer.write(facts, casting, plan.arrange(facts, cover.planned), omitted)
        except PlansmithError as error:
            raise PlansmithError(f"{record.place}: {error}") from error.__cause__
        if strict:
            seen = self.realizer.background.seen
            if reasons := dict.fromkeys(reasons_to_hold(facts, selection, cover, text.sentences, seen)):
                raise HeldBack(record.place, record.id, list(reasons))
        return text


def _omitted(facts: Facts, selection: Selection, cover: Cover) -> tuple[Omitted, ...]:
    """A pattern of the user's may say a fact that the plan leaves out, and so may a conversion's fallback."""
    said = {*cover.planned, *[number for covered in cover.covered.values() for number in covered]}
    reasons = sorted(pair for pair in {**selection.omitted, **cover.omitted}.items() if pair[0] not in said)
    return tuple(
        [
            Omitted(message, reason)
            for reason, pairs in groupby(reasons, itemgetter(1))
            for message, _ in facts.messages(tuple([number for number, _ in pairs]))
        ]
    )


def load(run: Location, plan: Location | None = None, plugin: str | None = None) -> Model:
    """Open a run, with its `plan.yaml` or another plan. No code runs but a `plugin` that is named here.

    >>> load("runs/towns").generate({"town": "Ely", "county": "Cambridgeshire"}).text
    'Ely is a town in Cambridgeshire.'
    """
    opened = Run(run)
    return Model(opened, opened.plan(plan), plugin)

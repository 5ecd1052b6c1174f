"""A learned model: a run's plan and realizer, loaded to write texts."""

from collections.abc import Iterator, Mapping
from typing import Any

from plansmith.corpus.errors import PlansmithError
from plansmith.corpus.readers.reading import Source, read_inputs
from plansmith.corpus.readers.rows import RecordParser
from plansmith.corpus.records import Record, graph
from plansmith.files import Location
from plansmith.planner.dumping import dump_plan
from plansmith.planner.plan import Plan
from plansmith.realizer.realizer import Realizer
from plansmith.realizer.text import Omitted, Text, assemble
from plansmith.realizer.writer import Writer
from plansmith.runs.run import Run


class Model:
    """Writes texts for records. `learn`, `resume` and `load` return one, and threads may share it."""

    def __init__(
        self, run: Run, plan: Plan, plugin: str | None = None, realizer: Realizer | None = None
    ) -> None:
        self.run = run
        self.plan = plan
        self.realizer = realizer or run.realizer()
        self._parser = RecordParser(run.schema, run.reading())
        if plugin is None:
            self._say = Writer(self.realizer, plan.patterns).write
        else:
            from plansmith.realizer.plugin import PluginWriter

            self._say = PluginWriter(plugin, self.realizer.topic).write

    def __repr__(self) -> str:
        return f"<plansmith.Model of {self.run.store}: {len(self.run.schema)} message types>"

    @property
    def plan_yaml(self) -> str:
        """The plan in use, as `plan.yaml` spells it."""
        return dump_plan(self.plan)

    def generate(self, record: Mapping[str, Any], max_messages: int | None = None) -> Text:
        """The text for one record, flat or native. With `max_messages`, the other facts are omitted.

        >>> text = load("runs/towns").generate({"town": "Ely", "county": "Cambridgeshire"})
        >>> [stated.message.type for stated in text.sentences[0].messages]
        ['town', 'county']
        """
        return self.write(self._parser.record(record), max_messages)

    def generate_all(self, records: Source, max_messages: int | None = None) -> Iterator[Text]:
        """The text for each record of files, dicts or a DataFrame, in order. A bad record is raised.

        >>> [text.id for text in load("runs/towns").generate_all([{"id": "a", "town": "Ely", "people": 20}])]
        ['a']
        """
        for record in read_inputs(records, self.run.reading(), self.run.schema):
            if isinstance(record, PlansmithError):
                raise record
            yield self.write(record, max_messages)

    def write(self, record: Record, max_messages: int | None = None, plan: Plan | None = None) -> Text:
        """The text for a record that has been read. Another `plan` gives it another order and grouping."""
        if max_messages is not None and max_messages < 1:
            raise PlansmithError(f"max_messages must be at least 1, not {max_messages}")
        links = graph(record, self.realizer.topic)
        paragraphs, omitted = (plan or self.plan).arrange(record, links, max_messages)
        try:
            sentences = self._say(record, paragraphs, links)
        except PlansmithError as error:
            raise PlansmithError(f"{record.place}: {error}") from error.__cause__
        return assemble(record.id, sentences, [Omitted(record.messages[m], why) for m, why in omitted])


def load(run: Location, plan: Location | None = None, plugin: str | None = None) -> Model:
    """Open a run, with its `plan.yaml` or another plan. No code runs but a `plugin` that is named here.

    >>> load("runs/towns").generate({"town": "Ely", "county": "Cambridgeshire"}).text
    'Ely is a town in Cambridgeshire.'
    """
    opened = Run(run)
    return Model(opened, opened.plan(plan), plugin)

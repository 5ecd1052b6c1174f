"""Realize one bag of tags as a single sentence, and rank the candidates, as IGEN does."""

from typing import NamedTuple

import numpy as np

from plansmith.corpus.errors import PlansmithError
from plansmith.corpus.records import Message, Record
from plansmith.realizer.grammar.arrays import MASK, SUBJECT, ChartSearch, Ints
from plansmith.realizer.igen.chart import END, FOUND, MAX_UNITS, START, Chart, fill_chart
from plansmith.realizer.igen.ranker import MAX_SYMBOLS
from plansmith.realizer.microplanning.inputs import Stage
from plansmith.realizer.microplanning.referring import NAMELESS, write_sentence
from plansmith.realizer.microplanning.scenes import Scene
from plansmith.realizer.realizer import Realizer
from plansmith.realizer.surface.rendering import make_outline
from plansmith.realizer.surface.templates import Template

EDGE_LIMIT = 20_000
"""An unordered bag has many more edges than a planned order."""


class Candidate(NamedTuple):
    """One way to say a bag."""

    text: str
    score: float
    """The cosine, times the weights of the instance and of the rules."""
    cosine: float
    nearest: str | None
    """The training sentence that the cosine is with."""
    messages: tuple[Message, ...]
    """Those that it says, in its order."""


class Bag:
    """A record's messages as the input of one chart."""

    def __init__(self, realizer: Realizer, record: Record) -> None:
        self._realizer, self._stage = realizer, Stage(realizer)
        facts = realizer.domain.facts(record)
        selected = [at for at in range(len(facts.facts)) if at != facts.structure.topic]
        self._scene: Scene = self._stage.scene(facts, self._stage.cover(facts, selected, everything=True))
        self._arrays = self._stage.arrays([self._scene])
        group = [at for at in self._scene.cover.planned if self._arrays.facts[at, 0] >= 0]
        if not 0 < len(group) <= MAX_UNITS:
            raise PlansmithError(
                f"a bag holds from 1 to {MAX_UNITS} tags besides the topic, not {len(group)}"
            )
        self._group = np.array(group, np.int32)
        self._units: Ints = self._arrays.facts[self._group, : self._arrays.facts.shape[1] // 2].copy()
        entities, numbers = np.unique(self._units[:, SUBJECT:MASK], return_inverse=True)
        self._entities, self._units[:, SUBJECT:MASK] = entities, numbers.reshape(-1, 2)
        self._focus = 0 if entities[0] == 0 and self._arrays.known[0] & NAMELESS else -1

    def search(self, search: ChartSearch) -> Chart:
        """The chart when the search has ended."""
        prose = self._realizer.prose
        return fill_chart(prose.grammar, prose.base, self._units, self._focus, 0, 0.0, search)

    def candidates(self, chart: Chart) -> list[Candidate]:
        """The best candidates of a chart as text, best first."""
        realizer, arrays = self._realizer, self._arrays
        firsts, out = np.arange(len(self._group) + 1, dtype=np.int32), np.empty(MAX_SYMBOLS, np.int32)
        found: dict[str, Candidate] = {}
        for rank in range(chart.counts[FOUND]):
            (edge, instance), (score, cosine) = chart.candidates[rank].tolist(), chart.ranking[rank].tolist()
            symbols = chart.symbols[chart.edges[edge, START] : chart.edges[edge, END]]
            size = write_sentence(
                realizer.prose.classes,
                symbols,
                self._entities,
                arrays.facts,
                arrays.known,
                self._group,
                firsts,
                -1,
                out,
                0,
            )
            nearest = realizer.nearest.text(instance) or None
            outline = make_outline(out[:size].tolist(), self._scene, self._stage, realizer.ids, nearest, 0)
            template = Template([outline], self._scene.facts.structure, self._stage)
            (sentence,) = template.trace(template.fill(self._scene)[1], self._scene.facts)
            messages = tuple(stated.message for stated in sentence.messages)
            found.setdefault(sentence.text, Candidate(sentence.text, score, cosine, nearest, messages))
        return list(found.values())


def realize_bag(
    realizer: Realizer,
    record: Record,
    best: int = 5,
    ordered: bool = False,
    exhaustive: bool = False,
    complete: bool = True,
    nearest: int | None = None,
) -> list[Candidate]:
    """The best sentences for a record's messages; none if no one sentence says them all.

    Without `complete`, a candidate may leave messages out, as the paper's do. `nearest` is how many
    instances to compare with, 0 for all; given for a treebank, it also keeps to their rules.
    """
    if not 0 < best <= 1000:
        raise PlansmithError(f"from 1 to 1000 candidates can be shown, not {best}")
    has_rules = len(realizer.prose.base.rules) > 0
    instances = realizer.prose.search.nearest if nearest is None else nearest
    search = ChartSearch(
        ordered, not exhaustive, complete, instances, bool(nearest) and has_rules, best, EDGE_LIMIT
    )
    bag = Bag(realizer, record)
    return bag.candidates(bag.search(search))

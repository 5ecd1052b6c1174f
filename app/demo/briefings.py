"""Simulated briefings after heart surgery: the setting of Duboue and McKeown, whose data is private.

A gold planner orders each record. The speaker then does what real ones do: skips facts, swaps
neighbours, breaks or runs on sentences, varies the words, and says things that are in no record.
"""

import re
from collections.abc import Iterator, Sequence
from random import Random
from typing import Any, TypeAlias, TypeVar

from plansmith.corpus.readers.reading import to_record
from plansmith.corpus.records import Record
from plansmith.demo.briefing_tables import (
    ASIDES,
    GRAFTING,
    HEDGES,
    NUMBER_WORDS,
    OUTLINE,
    BriefingLine,
    Item,
    Outline,
    Span,
    Values,
)
from plansmith.planner.cases import Case
from plansmith.planner.plan import Plan
from plansmith.planner.tree import Node, to_row

T = TypeVar("T")
Tree: TypeAlias = list["str | Tree"]

TOPIC = "case"
BRIEFINGS = 23

# How often a speaker departs from the gold planner, each time that there is a chance to.
SKIP = 0.08
SWAP_FACTS = 0.05
SWAP_SENTENCES = 0.08
SWAP_TOPICS = 0.02
SPLIT = 0.07
RUN_ON = 0.04
ASIDE = 0.07
HEDGE = 0.02
SPELL_OUT = 0.4


def _lines(node: BriefingLine | Outline) -> Iterator[BriefingLine]:
    if isinstance(node, BriefingLine):
        yield node
    else:
        for child in node:
            yield from _lines(child)


def _tree(node: BriefingLine | Outline) -> Tree:
    return (
        [fact.type for fact in node.facts]
        if isinstance(node, BriefingLine)
        else [_tree(child) for child in node]
    )


FACTS = tuple(fact for line in _lines(OUTLINE) for fact in line.facts)
GOLD_TREE = _tree(OUTLINE)
"""The gold planner as nested lists of message types."""


def gold_plan() -> Plan:
    """The planner that the simulated speakers follow."""
    types = tuple(fact.type for fact in FACTS)

    def numbered(tree: Tree) -> Node:
        return [types.index(child) if isinstance(child, str) else numbered(child) for child in tree]

    # The last leaf stands for types never seen.
    return Plan((Case(types),), to_row([[*numbered(GOLD_TREE), len(types)]]), paragraphs=True)


def simulate(seed: int = 0, n: int = BRIEFINGS) -> list[Record]:
    """Simulated records, each with one briefing. A larger `n` adds to the same first records."""
    return [to_record(row) for row in simulate_rows(seed, n)]


def simulate_rows(seed: int = 0, n: int = BRIEFINGS) -> list[dict[str, Any]]:
    """The same records as lines of the native format."""
    random = Random(seed)
    rows = []
    for number in range(n):
        data = _draw_case(random, f"SIM{101 + number}")
        rows.append({"id": data[TOPIC], "data": data, "texts": [_Speaker(random, data).briefing()]})
    return rows


def _draw_case(random: Random, case: str) -> dict[str, Any]:
    data = {fact.type: _draw_fact(random, fact) for fact in FACTS if random.random() < fact.recorded}
    data[TOPIC] = case
    if random.random() < 0.3:
        data["procedure"] = GRAFTING
    if data["procedure"] != GRAFTING:
        del data["grafts"], data["conduits"]
    if not data["procedure"].endswith("replacement"):
        del data["implant"]
    if "clamp_time" in data:
        data["clamp_time"] = round(data["bypass_time"] * random.uniform(0.55, 0.85))
    return data


def _draw_fact(random: Random, fact: Item) -> Any:
    if fact.most == 1:
        return _draw(random, fact.values)
    drawn = [_draw(random, fact.values) for _ in range(random.randint(1, fact.most))]
    # No list names the same drug or condition twice.
    return list({next(iter(v.values())) if isinstance(v, dict) else v: v for v in drawn}.values())


def _draw(random: Random, values: Values) -> Any:
    if isinstance(values, str):
        return random.choice(values.split("|"))
    if isinstance(values, dict):
        return {name: _draw(random, member) for name, member in values.items()}
    if isinstance(values, Span):
        steps = round((values.high - values.low) / values.step)
        number = round(values.low + values.step * random.randint(0, steps), 2)
        return int(number) if number == int(number) else number
    return random.random() < 0.4


def _conjoin(phrases: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(phrases[:-1]), phrases[-1]]))


class _Speaker:
    """One person's briefing about one case."""

    def __init__(self, random: Random, data: dict[str, Any]) -> None:
        self._random = random
        self._data = data

    def briefing(self) -> str:
        return "\n\n".join(filter(None, map(self._paragraph, OUTLINE)))

    def _paragraph(self, section: BriefingLine | Outline) -> str:
        clauses: list[str] = []
        for topic in self._swapped([section] if isinstance(section, BriefingLine) else section, SWAP_TOPICS):
            for line in self._swapped(list(_lines(topic)), SWAP_SENTENCES):
                clauses += self._clauses(line)
        sentences = []
        while clauses:
            sentence = clauses.pop(0)
            if clauses and self._happens(RUN_ON):
                sentence += f", and {clauses.pop(0)}"
            if self._happens(HEDGE):
                sentence += self._random.choice(HEDGES)
            sentences.append(f"{sentence}.")
            if self._happens(ASIDE):
                sentences.append(self._random.choice(ASIDES))
        return " ".join(map(self._finished, sentences))

    def _clauses(self, line: BriefingLine) -> list[str]:
        present = [fact for fact in line.facts if fact.type in self._data]
        said = [fact for fact in present if fact.type == TOPIC or not self._happens(SKIP)]
        parts: list[list[str]] = []
        for fact in self._swapped(said, SWAP_FACTS):
            if not parts or self._happens(SPLIT):
                parts.append([])
            parts[-1].append(self._phrase(fact))
        return [self._pick(line.frames).replace("{}", _conjoin(phrases)) for phrases in parts]

    def _phrase(self, fact: Item) -> str:
        value = self._data[fact.type]
        if isinstance(value, bool):
            return self._pick(fact.phrases.split(" / ")[not value])
        wording = self._pick(fact.item)
        items = [
            wording.format_map({name: self._spelt(member) for name, member in item.items()})
            if isinstance(item, dict)
            else self._spelt(item)
            for item in (value if isinstance(value, list) else [value])
        ]
        return self._pick(fact.phrases).replace("{}", _conjoin(items))

    def _spelt(self, value: Any) -> str:
        if value in NUMBER_WORDS and self._happens(SPELL_OUT):
            return NUMBER_WORDS[value]
        return f"{value:,}" if isinstance(value, int) and value >= 10_000 else str(value)

    def _finished(self, sentence: str) -> str:
        he, his = ("he", "his") if self._data["sex"] == "male" else ("she", "her")
        sentence = re.sub(r"\ba (?=[aeio])", "an ", sentence.format(he=he, his=his))
        return sentence[0].upper() + sentence[1:]

    def _pick(self, wording: str) -> str:
        alternatives = wording.split("|")
        return self._random.choices(alternatives, [1 / (i + 1) for i in range(len(alternatives))])[0]

    def _swapped(self, items: Sequence[T], rate: float) -> list[T]:
        order = list(items)
        for i in range(len(order) - 1):
            if self._happens(rate):
                order[i], order[i + 1] = order[i + 1], order[i]
        return order

    def _happens(self, rate: float) -> bool:
        return self._random.random() < rate

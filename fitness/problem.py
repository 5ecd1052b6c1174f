"""All that a worker needs to score planners, divided into shards that do not depend on the workers."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain, groupby
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from plansmith.corpus.annotations import TaggedCorpus, text_words
from plansmith.corpus.errors import PlansmithError
from plansmith.corpus.facts.domain import Domain
from plansmith.corpus.facts.table import Facts
from plansmith.corpus.records import Record
from plansmith.corpus.shards import map_shards
from plansmith.corpus.tokens import words
from plansmith.fitness.constraints.violations import Constraint, constraint_table
from plansmith.fitness.executions import group_by_profile
from plansmith.fitness.information import Information
from plansmith.fitness.orders import Bonuses, written_orders
from plansmith.fitness.scores import UNKNOWN, References, encode_references
from plansmith.fitness.settings import Scoring
from plansmith.planner.choices import NO_CHOICES, Choices
from plansmith.planner.execution import Encoded
from plansmith.planner.plan import Plan, encode_records
from plansmith.realizer.microplanning.covering import Cover
from plansmith.realizer.microplanning.inputs import Stage
from plansmith.realizer.realizer import Realizer

Part = Literal["training", "held_back"]

# Enough shards for a few dozen workers. Each costs a call in every generation, so no more than that
# unless the corpus is so large that the memory for one call would be too.
_SHARDS = 32
_RECORDS_A_SHARD = 25
_MOST_MESSAGES = 4000
_LEAST_MESSAGES_CHECKED = 1000
_CHECK_COST = 0.05
"""What it costs to check a message against the constraints, beside regenerating and aligning it."""


class Shard(NamedTuple):
    """Records that are scored together, and share caches."""

    task: Part | Literal["constraints"]
    """Either F_A on records of that part, or F_C."""
    profiles: list[list[int]]
    """The records, by profile."""
    weight: float
    """A rough cost, beside that of other shards."""


@dataclass(frozen=True, eq=False)
class Problem:
    """It travels to workers by pickle, without the records' texts, and is never stored."""

    records: tuple[Record, ...]
    domain: Domain
    covers: tuple[Cover, ...]
    """What becomes of the facts of each record that some genome says."""
    language: str
    encoded: Encoded
    """The messages of the starting plan, whose order is checked and rewarded."""
    widest: Encoded
    """Those that some genome says."""
    choices: Choices
    constraints: NDArray[np.int64]
    references: References
    word_numbers: dict[str, int]
    orders: tuple[Bonuses, ...]
    scoring: Scoring
    folds: tuple[Realizer, ...]
    """`folds[i % len(folds)]` never saw record `i`."""
    plugin: str | None
    """A user's realizer, which takes the place of the folds."""
    shards: tuple[Shard, ...]

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"records": tuple(record._replace(texts=()) for record in self.records)}

    def word_number(self, word: str) -> int:
        """A word as the aligner knows it."""
        return self.word_numbers.get(word, UNKNOWN)

    def shards_of(self, task: str) -> list[int]:
        """The numbers of the shards with this task."""
        return [number for number, shard in enumerate(self.shards) if shard.task == task]


def corpus_information(corpus: TaggedCorpus, scoring: Scoring, background: str | None = None) -> Information:
    """Information content from the user's separate text or, without one, from the corpus."""
    own = (text_words(text) for _, texts in corpus.records for text in texts)
    return _information(own, corpus.language, scoring, background)


def _information(
    own: Iterable[list[str]], language: str, scoring: Scoring, background: str | None
) -> Information:
    if background is None:
        return Information(own, scoring)
    if not background.strip():
        raise PlansmithError("the background text for information content is empty")
    return Information([words(background, language)], scoring)


def build_problem(
    corpus: TaggedCorpus,
    plan: Plan,
    constraints: Iterable[Constraint],
    folds: Sequence[Realizer],
    scoring: Scoring,
    held_back: Collection[int] = (),
    background: str | None = None,
    plugin: str | None = None,
    choices: Choices = NO_CHOICES,
) -> Problem:
    """Prepare to score any genome over the leaves of `plan`. F_C counts every record, with a text or not."""
    records = tuple(record for record, _ in corpus.records)
    texts = [[text_words(text) for text in texts] for _, texts in corpus.records]
    information = _information(chain.from_iterable(texts), corpus.language, scoring, background)
    references, numbers = encode_references(texts, information)
    # The corpus's own holds its facts already.
    domain = corpus.domain if plugin or folds[0].domain == corpus.domain else folds[0].domain
    cover = None if plugin else Stage(folds[0]).cover
    facts = [domain.facts(record) for record, _ in corpus.records]
    covers, encoded = _encode(plan, facts, cover)
    planned, widest = [own.planned for own in covers], encoded
    if (wider := choices.widest(plan)).rules.say != plan.rules.say:
        covers, widest = _encode(wider, facts, cover)
    table = constraint_table(plan, constraints)
    sizes: list[int] = np.maximum(np.diff(widest.starts), 1).tolist()
    written = {number for number, own in enumerate(texts) if own}
    shards = [
        *_text_shards("training", group_by_profile(widest, sorted(written.difference(held_back))), sizes),
        *_text_shards("held_back", group_by_profile(widest, sorted(written.intersection(held_back))), sizes),
    ]
    if table.any():
        shards += _constraint_shards(group_by_profile(encoded, range(len(records))), sizes)
    return Problem(
        records,
        domain,
        tuple(covers),
        corpus.language,
        encoded,
        widest,
        choices,
        table,
        references,
        numbers,
        tuple(written_orders(corpus._replace(domain=domain), plan, planned, scoring.same_order)),
        scoring,
        tuple(folds),
        plugin,
        tuple(shards),
    )


def _encode(
    plan: Plan, records: Sequence[Facts], cover: Callable[[Facts, Sequence[int]], Cover] | None
) -> tuple[list[Cover], Encoded]:
    shards = map_shards(partial(_encode_shard, plan, cover), records, _RECORDS_A_SHARD)
    starts = np.cumsum([0, *chain.from_iterable(np.diff(own.starts) for _, own in shards)], dtype=np.int32)
    encoded = Encoded(starts, np.concatenate([own.messages for _, own in shards]))
    return [one for covers, _ in shards for one in covers], encoded


def _encode_shard(
    plan: Plan, cover: Callable[[Facts, Sequence[int]], Cover] | None, records: Sequence[Facts]
) -> tuple[list[Cover], Encoded]:
    selected = [(facts, plan.select(facts).kept) for facts in records]
    covers = [cover(facts, kept) if cover else Cover(kept) for facts, kept in selected]
    return covers, encode_records(plan, zip(records, [own.planned for own in covers], strict=True))


def _text_shards(part: Part, profiles: list[list[int]], sizes: list[int]) -> Iterator[Shard]:
    profile_of = {record: number for number, profile in enumerate(profiles) for record in profile}
    records = list(chain.from_iterable(profiles))
    costs = [sizes[record] for record in records]
    count = max(_SHARDS if part == "training" else _SHARDS // 4, sum(costs) // _MOST_MESSAGES)
    for run in _divide(costs, count):
        by_profile = [list(same) for _, same in groupby(records[run], profile_of.__getitem__)]
        yield Shard(part, by_profile, sum(costs[run]))


def _constraint_shards(profiles: list[list[int]], sizes: list[int]) -> Iterator[Shard]:
    checked = [profile for profile in profiles if sizes[profile[0]] > 1]
    costs = [sizes[profile[0]] for profile in checked]
    count = max(2, min(_SHARDS, sum(costs) // _LEAST_MESSAGES_CHECKED), sum(costs) // _MOST_MESSAGES)
    for run in _divide(costs, count):
        yield Shard("constraints", checked[run], _CHECK_COST * sum(costs[run]))


def _divide(costs: list[int], count: int) -> list[slice]:
    """At most `count` runs of about equal cost."""
    if len(costs) <= count:
        return [slice(at, at + 1) for at in range(len(costs))]
    before = np.cumsum(costs) - costs
    cuts = np.unique(before * count // sum(costs), return_index=True)[1].tolist()
    return [slice(a, b) for a, b in zip(cuts, [*cuts[1:], len(costs)], strict=True)]

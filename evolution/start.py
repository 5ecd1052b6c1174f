"""From a tagged corpus to all that a search starts with."""

import zlib
from dataclasses import dataclass, replace

import numpy as np

from plansmith.corpus.annotations import TaggedCorpus
from plansmith.corpus.conditions.tables import Tables
from plansmith.evolution.enforcement import Enforcer
from plansmith.evolution.proposals import Aims, find_aims
from plansmith.evolution.settings import SearchSettings
from plansmith.evolution.statistics.cases import choose_cases, trees_of
from plansmith.evolution.statistics.choices import find_choices
from plansmith.evolution.statistics.content import learn_content
from plansmith.evolution.statistics.observation import observe
from plansmith.evolution.statistics.seeding import Statistics, random_rows
from plansmith.fitness.constraints.hard import HardConstraints
from plansmith.fitness.constraints.mining import precedences, satisfiable_constraints
from plansmith.fitness.constraints.violations import Constraint
from plansmith.planner.cases import Case
from plansmith.planner.choices import CONSTANTS, NO_CHOICES, Choices
from plansmith.planner.editing import relisted
from plansmith.planner.plan import Plan, encode_records
from plansmith.planner.rules import Rules, spell_role
from plansmith.realizer.phrasebook.wording import Phrasebook
from plansmith.realizer.realizer import Realizer

_FEWEST_HELD_BACK = 3
_NO_CONSTRAINTS = HardConstraints()


@dataclass(frozen=True)
class Start:
    """What the corpus and the user give a search. The same inputs always give the same start."""

    plan: Plan
    """The leaves of every planner, in the best arrangement that is known without a search."""
    constraints: tuple[Constraint, ...]
    held_back: tuple[int, ...]
    """The indices of the records that only judge."""
    baselines: dict[str, Plan]
    aims: Aims
    hard: HardConstraints = _NO_CONSTRAINTS
    given: bool = False
    """Whether the plan is the user's own."""
    choices: Choices = NO_CHOICES
    """They are known only once the wordings are."""

    def planners(self, settings: SearchSettings) -> int:
        """The size of a population."""
        tested = sum(len(one.tests) > len(CONSTANTS) for one in self.choices.all)
        return settings.planners(self.plan.starts[-1] + 2 * tested)


def _hold_back(corpus: TaggedCorpus, share: float) -> tuple[int, ...]:
    written = [number for number, tagged in enumerate(corpus.records) if tagged.texts]
    count = round(share * len(written))
    # A checksum scatters the choice over a sorted file, the same way on every machine.
    written.sort(key=lambda number: zlib.crc32(str(number * 2654435761).encode()))
    return tuple(sorted(written[:count])) if count >= _FEWEST_HELD_BACK else ()


def _has_paragraphs(corpus: TaggedCorpus) -> bool:
    texts = [text for tagged in corpus.records for text in tagged.texts if text]
    return 5 * sum(text[-1].paragraph > text[0].paragraph for text in texts) > len(texts)


def prepare(
    corpus: TaggedCorpus,
    settings: SearchSettings,
    hard: HardConstraints = _NO_CONSTRAINTS,
    own_plan: Plan | None = None,
    tables: Tables | None = None,
) -> Start:
    """Read the corpus's statistics. Records without texts only have to satisfy the constraints."""
    known = corpus.types()
    hard = hard.of_members(known)
    hard.check(known, corpus.topic)
    content = learn_content(corpus, tables or Tables(facts for facts, _ in corpus.with_facts()))
    rules = own_plan.rules if own_plan else Rules(say=content.say)
    learned_roles = {role.name: spell_role(role) for role in corpus.domain.roles}
    formulas = {formula.type: formula.text for formula in corpus.domain.formulas}
    rules = rules._replace(derive={**learned_roles, **rules.derive}, formulas={**formulas, **rules.formulas})
    silent = set(own_plan.unsaid) if own_plan else content.unsaid
    unsaid = tuple(sorted(silent.difference(hard.said()).union(hard.never)))
    types = tuple(sorted({*known, *(own_plan.types if own_plan else ())}.difference(unsaid)))
    rules = rules._replace(say={kind: test for kind, test in rules.say.items() if own_plan or kind in types})
    seen = observe(corpus, types, frozenset(unsaid))
    statistics = Statistics(seen)
    priority = tuple(kind for kind in content.priority if kind in types)
    open_fields = own_plan.open_fields if own_plan else content.open_fields
    flat = Plan((Case(types),), statistics.pair_count_row(), False, unsaid, rules, priority, open_fields)
    paragraphs = _has_paragraphs(corpus)

    tested = own_plan.cases[1:] if own_plan else choose_cases(seen, settings.cases)
    listed = [{*case.types, *hard.said()}.intersection(types) for case in tested]
    cases = (
        Case(types),
        *(Case(tuple(sorted(own)), case.when) for own, case in zip(listed, tested, strict=True)),
    )
    tree_of = trees_of(cases, seen.entities)
    if own_plan:
        plan = replace(
            relisted(own_plan, cases), unsaid=unsaid, rules=rules, priority=own_plan.priority or priority
        )
    else:
        plan = replace(
            flat, cases=cases, row=statistics.seed_row(cases, tree_of, paragraphs), paragraphs=paragraphs
        )
    plan = plan.with_row(Enforcer(plan, hard)(plan.row[None].copy())[0])

    pairs = precedences(seen.precedence_counts(), settings.obeyed, settings.significance)
    for first, then in hard.pairs():
        pairs[plan.leaves[0][first], plan.leaves[0][then]] = True
    selected = ((facts, plan.select(facts).kept) for facts, _ in corpus.with_facts())
    drawn = random_rows(flat, 1, settings.first_mutations, np.random.default_rng(0))[0]
    return Start(
        plan,
        satisfiable_constraints(pairs, plan, encode_records(plan, selected)),
        _hold_back(corpus, settings.held_back),
        {
            "random": replace(flat, row=drawn, paragraphs=paragraphs),
            "mean position": flat.with_row(statistics.mean_position_row()),
            "pair counts": flat,
        },
        find_aims(seen, plan, tree_of),
        hard,
        own_plan is not None,
    )


def with_choices(
    start: Start, corpus: TaggedCorpus, tables: Tables, realizer: Realizer, book: Phrasebook
) -> Start:
    """The start with genes for content and wording. The `say` rules of a user's plan are left alone."""
    fixed = start.plan.types if start.given else start.hard.said()
    return replace(start, choices=find_choices(corpus, tables, start.plan, realizer, book, fixed))

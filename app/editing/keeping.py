"""`learn --keep`: an earlier run's generator, with only the changes that the new corpus calls for."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from typing import TypeVar

import numpy as np
from pydantic import TypeAdapter

from plansmith.corpus.annotations import TaggedCorpus
from plansmith.corpus.errors import PlansmithError
from plansmith.corpus.languages import LANGUAGES
from plansmith.editing.differences import Change, change_between
from plansmith.editing.evidence import Evidence
from plansmith.editing.revising import additions, identity, implied_for, revised_words, unrefuted
from plansmith.model import Model
from plansmith.planner.cases import Case
from plansmith.planner.dumping import dump_plan
from plansmith.planner.editing import relisted
from plansmith.planner.loading import load_plan
from plansmith.planner.plan import Plan
from plansmith.planner.rules import Vocabulary
from plansmith.realizer.grammar.arrays import Floats
from plansmith.realizer.grammar.rules import words_of
from plansmith.realizer.induction.pipeline import Induced
from plansmith.realizer.learned import Background, FoldCosts, Learned
from plansmith.realizer.phrasebook.wording import Phrasebook, Wording
from plansmith.realizer.realizer import Realizer
from plansmith.runs import layout
from plansmith.runs.kept import Kept, Revision
from plansmith.runs.run import Run

_HEADING = f"# Kept from an earlier run. The search's own plan for the new corpus is {layout.LEARNED}.\n"
_PLACE = f"the kept {layout.PLAN}"
_T = TypeVar("_T")


def keep(run: Run, kept_json: str, corpus: TaggedCorpus, fresh: Induced, fresh_plan: Plan) -> Induced:
    """What a run is to be compiled from. Its `plan.yaml`, and its report of the changes, are written here."""
    kept = Kept.from_json(kept_json)
    old, new = kept.background, fresh.background
    for name, was, now in (
        ("topic", old.domain.topic, new.domain.topic),
        ("language", old.style.language, new.style.language),
    ):
        if was != now:
            raise PlansmithError(
                f"the kept run has another {name} than this corpus; give --{name} {was or ''!r}"
            )
    old_plan = load_plan(kept.plan, _PLACE, _vocabulary(old))
    background = _background(old, new)
    types = [kind for kind in _vocabulary(background).required() if kind not in old_plan.types]
    text = dump_plan(_with_types(old_plan, types, fresh_plan)) if types else kept.plan
    text = _HEADING + text.removeprefix(_HEADING)
    plan = load_plan(text, _PLACE, _vocabulary(background))

    learned, revision = _learned(kept, fresh, Evidence(corpus, background.kinds), types)
    before, after = _model(run, old, kept.learned, old_plan), _model(run, background, learned, plan)
    changed: dict[str, list[str | int]] = {}
    for record, _ in corpus.records:
        for cause in dict.fromkeys(
            _causes(change_between(before.write(record), after.write(record)), revision)
        ):
            changed.setdefault(cause, []).append(record.id)
    revision = revision._replace(records=len(corpus.records), changed=changed)
    run.store.write(layout.REVISION, TypeAdapter(Revision).dump_json(revision))
    run.store.write(layout.PLAN, text.encode())
    costs = FoldCosts(
        _fold_costs(learned.phrasebook.wordings, fresh.learned.phrasebook.wordings, fresh.folds.wordings),
        _fold_costs(learned.instances, fresh.learned.instances, fresh.folds.instances),
    )
    return Induced(background, learned, costs)


def _vocabulary(background: Background) -> Vocabulary:
    return Vocabulary(background.types, background.domain, background.seen)


def _model(run: Run, background: Background, learned: Learned, plan: Plan) -> Model:
    edits = plan.rules.edits(
        _vocabulary(background).names(), LANGUAGES[background.style.language], plan.types
    )
    return Model(run, plan, realizer=Realizer.compile(background, learned, edits)[0])


def _background(old: Background, new: Background) -> Background:
    """The old habits for the old types, so that no spelling, article or pronoun changes."""

    def extended(known: dict[str, _T], found: dict[str, _T]) -> dict[str, _T]:
        return {kind: own for kind, own in found.items() if kind not in old.types} | known

    roles = {role.name: role for role in (*new.domain.roles, *old.domain.roles)}
    of_roles = set(old.types).difference(_vocabulary(old).required())
    domain = replace(
        old.domain,
        items=new.domain.items | old.domain.items,
        answers=extended(old.domain.answers, new.domain.answers),
        roles=tuple(roles.values()),
        # A field of the new corpus has the first right to its name.
        formulas=tuple(one for one in old.domain.formulas if one.type not in new.domain.answers),
    ).computing(new.domain.formulas)
    positions, units = (
        extended(old.style.positions, new.style.positions),
        extended(old.style.units, new.style.units),
    )
    not_had = [*old.style.not_had, *[kind for kind in new.style.not_had if kind not in old.types]]
    return replace(
        old,
        domain=domain,
        style=replace(old.style, positions=positions, units=units, not_had=not_had),
        types=tuple(sorted({*new.types, *of_roles})),
        kinds=replace(old.kinds, of_type=extended(old.kinds.of_type, new.kinds.of_type)),
        optional=(*old.optional, *[kind for kind in new.optional if kind not in old.types]),
        seen=old.seen | new.seen,
    )


def _with_types(plan: Plan, types: Sequence[str], fresh: Plan) -> Plan:
    """New types stand where other types do, and are said as often as the corpus's writers say them."""
    learned = [kind for kind in types if kind not in plan.rules.patterns]
    unsaid = [kind for kind in learned if kind in fresh.unsaid]
    listed = tuple(sorted({*plan.cases[0].types, *types}.difference(unsaid)))
    say = {kind: test for kind, test in fresh.rules.say.items() if kind in learned} | dict(plan.rules.say)
    wider = relisted(plan, (Case(listed), *plan.cases[1:]))
    return replace(wider, unsaid=(*plan.unsaid, *unsaid), rules=plan.rules._replace(say=say))


def _learned(
    kept: Kept, fresh: Induced, evidence: Evidence, types: Collection[str]
) -> tuple[Learned, Revision]:
    old, new = kept.learned, fresh.learned
    standing, refuted = unrefuted(old.phrasebook.wordings, new.phrasebook.wordings, evidence)
    offered = [one for one in new.phrasebook.wordings if one.id not in kept.deleted]
    added = additions(standing, offered, evidence)
    words, changes = revised_words(old.phrasebook, new.phrasebook, evidence)
    book = Phrasebook((*standing, *added, *implied_for(types, offered)), words)
    instances = [one for one in new.instances if types and set(evidence.types(one)) & set(types)]
    known, used = ({word for one in own for word in words_of(one).split()} for own in (standing, added))
    verbs = (
        *old.habits.verbs,
        *sorted((used - known).intersection(new.habits.verbs) - set(old.habits.verbs)),
    )
    learned = Learned(book, (*old.instances, *instances), old.habits._replace(verbs=verbs), old.settings)
    return learned, Revision(tuple(types), tuple(added), tuple(refuted), changes)


def _fold_costs(wordings: Sequence[Wording], fresh: Sequence[Wording], folds: Floats) -> Floats:
    """Each wording's own cost, in the folds that could have learned it."""
    places = {identity(one): at for at, one in enumerate(fresh)}
    costs = np.tile(np.array([one.cost for one in wordings], np.float64), (len(folds), 1))
    for at, one in enumerate(wordings):
        if identity(one) in places:
            costs[np.isinf(folds[:, places[identity(one)]]), at] = np.inf
    return costs


def _causes(change: Change, revision: Revision) -> Iterator[str]:
    if not (change.removed or change.added):
        return
    gone, come = ({name for one in own for name in one.wordings} for own in (change.removed, change.added))
    said = {stated.message.type for one in change.added for stated in one.messages}
    types = [
        kind for kind in (*revision.types, *revision.words) if not said.isdisjoint((kind, kind.split(".")[0]))
    ]
    causes = [
        *[f"refuted {one.wording.id}" for one in revision.refuted if one.wording.id in gone],
        *[f"added {one.id}" for one in revision.added if one.id in come],
        *[f"new type {kind}" if kind in revision.types else f"words of {kind}" for kind in types],
    ]
    yield from causes or ["other kept wordings rank first in the changed phrasebook"]

"""The genetic search: what it finds, when it stops, and that it resumes exactly."""

import io
import json
import random
from dataclasses import replace

import numpy as np
import pytest

from benchmarks.search_simulated import FEW_CONSTRAINTS, Briefings
from plansmith.evolution.search import Search
from plansmith.evolution.settings import SearchSettings
from plansmith.evolution.start import prepare
from plansmith.fitness.stages import Fitnesses
from plansmith.planner.tree import RANK, count_nodes, table
from plansmith.settings import make_job
from tests.evolution.rigs import corpus_of, finished, habitual, likeness, said_types, tagged
from tests.planner.naive import fields, outline, plan_of

START = prepare(habitual("a b. c d e. f. g h"), SearchSettings())
TARGET = plan_of("plan: [[b], [a, c], [e, d], [f, g], [h], [(other types)]]").row
PRESETS = [SearchSettings(population=40), make_job(preset="paper", population=60).search]


def until(settings, generations):
    return settings.model_copy(update={"generations": generations})


def assert_same(one, other):
    assert one.history == other.history
    assert one.state().keys() == other.state().keys()
    for name, array in one.state().items():
        assert np.array_equal(array, other.state()[name]), name


def test_the_default_search_reaches_a_plan_several_moves_away_and_then_stops():
    search = finished(START, SearchSettings(), likeness(TARGET))
    assert outline(search.best_plan(), fields(**dict.fromkeys("abcdefgh", 1))) == "b. a c. e d. f g. h"
    gains = [entry["held_back"] for entry in search.history]
    assert gains == sorted(gains)
    assert search.generation == gains.index(gains[-1]) + search.settings.patience


def test_pooling_keeps_many_gains_of_one_generation():
    names = [f"t{i:02}" for i in range(60)]
    start = prepare(habitual(" ".join(names)), SearchSettings())
    target = plan_of(f"plan: {[*(names[i : i + 3] for i in range(0, 60, 3))]}").row
    best = [
        finished(start, SearchSettings(generations=3, pooled=pooled), likeness(target)).history[-1]["best"]
        for pooled in (0, 20)
    ]
    assert best[1] > best[0] / 2


def test_the_held_back_records_choose_and_the_start_is_among_their_choices():
    search = finished(START, SearchSettings(generations=6), likeness(TARGET, START.plan.row))
    assert search.history[-1]["best"] > search.history[0]["best"]
    assert np.array_equal(search.best_plan().row, START.plan.row)


def test_the_place_of_unseen_types_does_not_drift():
    drifted = plan_of("plan: [[(other types), h, g], [a, b], [c, d, e], [f]]").row
    plan = finished(START, SearchSettings(), likeness(drifted)).best_plan()
    said = said_types(replace(plan, open_fields=True), fields(new=1, **dict.fromkeys("abcdefgh", 1)))
    assert said != [*"abcdefgh", "new"]
    assert said[-1] == "new"


def test_survivors_of_different_fitness_lead_out_of_a_local_optimum():
    def trap(rows, part):
        near, far = (likeness(row)(rows, part) for row in (start.plan.row, peak))
        return near._replace(alignment=np.where(far.alignment == 0, 1, near.alignment))

    start = prepare(habitual("a b c d"), SearchSettings())
    peak = plan_of("plan: [[b, a, d, c], [(other types)]]").row
    searches = (finished(start, SearchSettings(generations=12), trap, seed) for seed in range(5))
    assert all(search.history[-1]["best"] == 1 for search in searches)


def test_of_equals_the_smallest_is_returned():
    def indifferent(rows, part):
        judged.extend(count_nodes(rows) if part == "held_back" else [])
        return Fitnesses(np.zeros(len(rows), np.int64), np.zeros(len(rows)), 0, 0)

    judged = []
    best = finished(START, SearchSettings(), indifferent).best_plan()
    assert count_nodes(best.row) == min(judged) < max(judged)


def test_the_paper_preset_replaces_a_quarter_and_puts_f_c_first():
    def two_stages(rows, part):
        sizes.append(len(rows))
        violations = (np.diff(table(rows)[:, :8, RANK]) < 0).sum(axis=1)
        valid = violations == 0
        return Fitnesses(violations, np.where(valid, -1e6, -np.inf), int(valid.sum()), int((~valid).sum()))

    sizes = []
    settings = make_job(preset="paper").search
    history = finished(replace(START, held_back=()), settings, two_stages, seed=1).history
    assert sizes == [2000] + [500] * 20
    assert (history[0]["stage"], history[0]["best"]) == ("F_C", -history[0]["violations"])
    assert (history[-1]["stage"], history[-1]["best"]) == ("F_A", -1e6)
    assert history[-1]["saved"] + history[-1]["regenerations"] == history[-1]["evaluated"] == 12_000
    json.dumps(history, allow_nan=False)


@pytest.mark.parametrize("settings", PRESETS)
@pytest.mark.parametrize("stop", [0, 3])
def test_a_finished_search_goes_on_as_if_it_never_stopped(settings, stop):
    file = io.BytesIO()
    np.savez(file, **finished(START, until(settings, stop), likeness(TARGET)).state())
    state = np.load(io.BytesIO(file.getvalue()), allow_pickle=False)
    resumed = finished(START, until(settings, 8), likeness(TARGET), state=state)
    assert_same(resumed, finished(START, until(settings, 8), likeness(TARGET)))


@pytest.mark.parametrize("call", range(6))
def test_an_interrupted_generation_leaves_no_trace(call):
    def interrupted(rows, part):
        if next(calls) == call:
            raise KeyboardInterrupt
        return likeness(TARGET)(rows, part)

    calls, settings = iter(range(99)), until(PRESETS[0], 5)
    search = Search(START, settings, 0)
    with pytest.raises(KeyboardInterrupt):
        search.run(interrupted)
    resumed = finished(START, settings, likeness(TARGET), state=search.state())
    assert_same(resumed, finished(START, settings, likeness(TARGET)))


@pytest.mark.parametrize("stop", range(3))
def test_a_search_stopped_by_its_listener_keeps_that_generation_and_goes_on(stop):
    def completed():
        if search.generation == stop:
            raise KeyboardInterrupt

    search = Search(START, PRESETS[0], 0)
    with pytest.raises(KeyboardInterrupt):
        search.run(likeness(TARGET), completed)
    assert_same(search, finished(START, until(PRESETS[0], stop), likeness(TARGET)))
    search.run(likeness(TARGET))
    assert_same(search, finished(START, PRESETS[0], likeness(TARGET)))


def test_the_seed_alone_decides_and_the_callers_random_state_is_untouched():
    before = random.getstate(), np.random.get_state()[1].tolist()
    one, again, other = (finished(START, until(PRESETS[1], 3), likeness(TARGET), seed) for seed in (1, 1, 2))
    assert (random.getstate(), np.random.get_state()[1].tolist()) == before
    assert_same(one, again)
    assert one.history != other.history


@pytest.mark.parametrize("preset", ["default", "paper"])
@pytest.mark.parametrize("changes", [{"population": 2}, {"population": 9, "mutation": 0, "replaced": 1}])
@pytest.mark.parametrize("record", [fields(name="A"), fields(name="A", a=1), fields(name="A", a=1, b=2)])
def test_the_smallest_corpora_and_populations_work(preset, changes, record):
    settings = make_job(preset=preset, generations=2, search=changes).search
    start = prepare(corpus_of([tagged(record, "a")], "name"), settings)
    search = finished(start, settings, likeness(start.plan.row))
    assert [entry["generation"] for entry in search.history] == [0, 1, 2]
    assert search.best_plan().types == tuple(message.type for message in record.messages[1:])


def test_the_gold_planner_is_recovered_from_23_simulated_briefings():
    found = Briefings(seed=0).experiment("default")
    assert found["distance"] < min(0.34 * found["random_distance"], found["flat_distance"])
    assert found["order"] >= 0.98
    assert found["sentence_f1"] >= 0.85


def test_under_few_constraints_f_c_sifts_and_f_a_selects_in_the_papers_search():
    found = Briefings(seed=0).experiment("paper", population=200, **FEW_CONSTRAINTS)
    assert found["saved"] > 0
    assert found["aligned_generations"] > 10
    assert found["alignment_gain"] > 0


def test_the_history_has_the_training_fitness_of_the_plan_that_is_returned():
    evaluate = likeness(TARGET, held_back_target=START.plan.row)
    search = finished(START, SearchSettings(generations=3), evaluate)
    last = search.history[-1]
    assert last["training"] == evaluate(search.best_plan().row[None], "training").alignment[0] < last["best"]

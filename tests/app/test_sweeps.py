"""Sweeps: each run is what `learn` alone would make, the corpus is prepared once, and the best is on top."""

import json
import os
import signal

import pytest

import plansmith
from plansmith import Jobs, PlansmithError, Progress, Stopped, Trial, learn, resume
from plansmith.cli.flags import swept
from plansmith.evolution.settings import PAPER
from plansmith.runs import layout
from plansmith.runs.run import Run
from plansmith.runs.store import Store
from plansmith.training import searching
from plansmith.training.grid import Grid
from plansmith.training.progress import best_trial, within_sweep
from plansmith.training.sweeping import LOOP_SETTINGS
from plansmith.training.timing import Stopwatch, Timing
from plansmith.views.jobs import job_list, job_status
from plansmith.views.run_summary import outcome
from tests.app import towns
from tests.cluster.rigs import free_ports

SMALL = {"generations": 2, "population": 12}
SEEDS = {"seed": [1, 2, 3]}


def results(place, *ignored):
    """Every file that does not depend on how long things took."""
    store = Store(place)
    timed = ("checkpoints/", layout.TIMING, *ignored)
    return {name: store.read(name) for name in store.names() if not any(part in name for part in timed)}


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    out = tmp_path_factory.mktemp("sweep") / "seeds"
    learn(towns.rows(), out, sweep=SEEDS, **SMALL)
    return out


@pytest.fixture
def no_head():
    return Jobs(f"127.0.0.1:{free_ports(1)[0]}", token="")


def test_each_run_equals_one_learned_alone_and_only_another_start_is_prepared_again(tmp_path, monkeypatch):
    prepare, prepared = searching.prepare_search, []
    monkeypatch.setattr(searching, "prepare_search", lambda *given: prepared.append(1) or prepare(*given))
    sweep = {"seed": range(2), "search.significance": [0, 0.01], "population": [8, 16]}
    learn(towns.rows(), tmp_path / "sweep", sweep=sweep, generations=1)
    assert len(prepared) == 2
    for level in (0.0, 0.01):
        alone = tmp_path / str(level)
        learn(towns.rows(), alone, seed=1, search={"significance": level}, population=16, generations=1)
        assert results(tmp_path / f"sweep/trials/seed=1,significance={level},population=16") == results(alone)


def test_no_setting_of_the_loop_changes_what_is_prepared(tmp_path):
    others = PAPER | {
        "population": 9,
        "generations": 0,
        "patience": 1,
        "most_generations": 1,
        "tournament": 5,
    }
    learn(towns.rows(), tmp_path / "a", seed=5, search={name: others[name] for name in LOOP_SETTINGS})
    learn(towns.rows(), tmp_path / "b", **SMALL)
    assert results(tmp_path / "a/model") == results(tmp_path / "b/model")


def test_the_sweep_opens_as_its_best_run_and_ends_with_the_table(whole):
    found = plansmith.trials(whole)
    scores = [Run(trial.run).history()[-1]["held_back"] for trial in found]
    assert [trial.held_back for trial in found] == scores == sorted(scores, reverse=True)
    assert results(found[0].run).items() <= results(whole).items()
    assert plansmith.load(whole).run.settings["seed"] == found[0].settings["seed"]
    lines = outcome(Run(whole)).splitlines()
    assert lines[1].split()[:2] == [found[0].name, f"{scores[0]:.2f}"]
    assert lines[4] == f"The best run is {whole}/trials/{found[0].name}"


def test_the_best_is_finished_and_chosen_by_the_held_back_score():
    def trial(*fields):
        return Trial("", "", {}, *fields)

    winner = trial(True, 2, 1.0, 6.0)
    assert best_trial([trial(True, 2), trial(True, 2, 9.0, 5.0), winner, trial(False, 1, 9.0, 9.0)]) is winner
    assert best_trial([trial(True, 2, -3.0), trial(True, 2, -2.0), trial(True, 2)]).training == -2


def test_a_stopped_sweep_shows_how_it_stands_and_goes_on_without_its_corpus(whole, tmp_path, no_head):
    out, seen = tmp_path / "seeds", []

    def stop(state):
        if (state.trial, state.generation) == ("seed=2", 1):
            seen.append(no_head.status(out))
            os.kill(os.getpid(), signal.SIGTERM)

    with pytest.raises(Stopped, match=f"plansmith resume {out}$"):
        learn(towns.rows(), out, sweep=SEEDS, progress=stop, **SMALL)
    assert (seen[0].state, seen[0].progress.trial) == ("running", "seed=2")
    stopped = no_head.status(out)
    assert (stopped.state, stopped.name, stopped.remaining) == ("stopped", "seeds", None)
    assert [(trial.finished, trial.generation) for trial in stopped.trials] == [
        (True, 2),
        (False, 1),
        (False, None),
    ]
    assert job_status(stopped).count("unfinished") == 2
    resume(out)
    assert results(out) == results(whole)
    done = no_head.status(out)
    assert (done.state, done.score) == ("succeeded", plansmith.trials(out)[0].held_back)
    assert done.seconds > stopped.seconds
    assert "seed=1,2,3" in job_list([done]) and f"{done.score:.2f}" in job_list([done])


class Killed(BaseException):
    pass


def test_a_kill_between_writes_loses_nothing(tmp_path, monkeypatch):
    options, write, left = {"sweep": {"seed": [1, 2]}, "generations": 0, "population": 4}, Store.write, 0
    learn(towns.rows(12), tmp_path / "whole", **options)

    def dying(store, name, data):
        nonlocal left
        left -= 1
        if left < 0:
            raise Killed
        write(store, name, data)

    for writes in range(1, 200, 4):
        out, left = tmp_path / str(writes), writes
        with monkeypatch.context() as patch:
            patch.setattr(Store, "write", dying)
            try:
                learn(towns.rows(12), out, **options)
                break
            except Killed:
                pass
        learn(towns.rows(12), out, resume=True, **options)
        # A model that is learned from the run's own copy of the corpus names that copy.
        assert results(out, "model/") == results(tmp_path / "whole", "model/"), (
            f"killed after {writes} writes"
        )
    assert 40 < writes < 190


def test_a_sweep_gains_values_and_generations_and_keeps_the_users_edits(whole, tmp_path):
    out, edited = tmp_path / "seeds", "plan: [river, [people, county]]\n"
    learn(towns.rows(), out, sweep={"seed": [1, 2]}, generations=0, population=12)
    (out / "plan.yaml").write_text(edited)
    phrasebook = b"# Read and approved.\n" + (out / layout.PHRASEBOOK).read_bytes()
    (out / layout.PHRASEBOOK).write_bytes(phrasebook)
    learn(towns.rows(), out, sweep=SEEDS, resume=True, generations=1, population=12)
    resume(out, generations=2)
    assert results(out) == results(whole) | {"plan.yaml": edited.encode(), layout.PHRASEBOOK: phrasebook}


def test_changes_to_a_sweep_are_refused_and_change_nothing(whole, run_copy):
    before = results(whole)
    for options, cause in [
        ({"sweep": SEEDS, "resume": False}, "already holds a run"),
        ({}, "began with the sweep seed=1,2,3"),
        ({"sweep": {"seed": [1, 2]}}, "began with the sweep"),
        ({"sweep": {"seed": range(4)}, "population": 13}, "search.population"),
        ({"sweep": {"seed": range(4)}, "corpus": towns.rows(30)}, "the corpus given now"),
        ({"sweep": SEEDS, "out": run_copy}, "began without a sweep"),
    ]:
        with pytest.raises(PlansmithError, match=cause):
            learn(**{"corpus": towns.rows(), "out": whole, "resume": True} | SMALL | options)
    with pytest.raises(PlansmithError, match="the sweep varies seed"):
        resume(whole, seed=9)
    assert results(whole) == before


@pytest.mark.parametrize(
    ("sweep", "more", "cause"),
    [
        ({"sead": [1]}, {}, "unknown setting 'sead'.*seed"),
        ({"search.crossover": ["../up"]}, {}, "search.crossover: should be"),
        ({"seed": 3}, {}, "expected a list"),
        ({"seed": []}, {}, "expected a list"),
        ({"seed": [1, "1"]}, {}, "given twice"),
        ({"population": [9], "search.population": [8]}, {}, "given twice"),
        ({"seed": range(10**18)}, {}, "more than 100 runs"),
        ({"scoring.gap_open": [4, 5]}, {}, "cannot be swept"),
        ({"search.held_back": [0.1, 0.2]}, {}, "cannot be swept"),
        (SEEDS, {"topic": "twon"}, "twon"),
    ],
)
def test_a_bad_sweep_leaves_nothing(tmp_path, sweep, more, cause):
    with pytest.raises(PlansmithError, match=cause):
        learn(towns.rows(), tmp_path / "runs/new", sweep=sweep, **more)
    assert not (tmp_path / "runs").exists()


def test_flags_are_read_as_the_settings_types():
    flags = ["seed=1..3", "search.distinct = true, false", "search.mutation=.5", "realizer.terms=both"]
    assert json.dumps(list(Grid.of(swept(flags), plansmith.Job()).values.values())) == (
        '[[1, 2, 3], [true, false], [0.5], ["both"]]'
    )


def test_time_adds_up_over_drivers_and_the_estimate_covers_the_runs_to_come(tmp_path):
    store = Store(tmp_path)
    Timing(seconds=100.0).save(store)
    stopwatch = Stopwatch(store)
    for seconds in (60, 2, 2):
        stopwatch.lap(seconds, 50)
    timing = stopwatch.read(generations_left=10, workers=3)
    assert timing.seconds >= 100 and timing[1:] == (20, 25, 3)
    trials = [Trial("a", "", {}, True, seconds=70.0), *(Trial(name, "", {}) for name in "bcd")]
    progress = Progress(2, 12, 0, None, None, checkpoint=2, **timing._asdict())
    assert within_sweep(progress, trials[1], trials).remaining == 20 + 2 * 70
    store.write(layout.TIMING, b'{"seconds": "')
    assert Timing.load(store) == Timing()

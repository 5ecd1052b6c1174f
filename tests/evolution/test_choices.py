"""`say` rules and preferred wordings in the genome, on simulated reports from a harbour."""

from contextlib import closing
from dataclasses import replace
from random import Random

import numpy as np
import pytest

import plansmith
from plansmith.evolution.choosing import Chooser, choose
from plansmith.fitness.backend import ThreadBackend
from plansmith.fitness.evaluator import Evaluator
from plansmith.fitness.problem import build_problem
from plansmith.fitness.stages import Stages
from plansmith.planner.choices import NEVER
from plansmith.planner.dumping import dump_plan
from plansmith.planner.loading import load_plan
from plansmith.runs.run import Run
from plansmith.training.preparation import prepare_search

BOATS = ["Avocet", "Bittern", "Curlew", "Dunlin", "Egret", "Fulmar", "Gannet", "Heron", "Ibis", "Jaeger"]


def report(random, number):
    """Writers lean to another verb for a high tide, but all use both. They skip small swells and catches."""
    boats = [{"name": name, "catch": random.randint(10, 99)} for name in random.sample(BOATS, 3)]
    tide, swell = random.randint(100, 399), random.randint(400, 799)
    verb = "reached" if random.random() < (0.75 if tide >= 300 else 0.25) else "was"
    said = [f"The tide at Port {number} {verb} {tide} cm."]
    said += [f"The swell ran to {swell} mm."] * (random.random() < (0.9 if swell >= 600 else 0.1))
    said += [f"{one['name']} landed {one['catch']} crates." for one in boats if one["catch"] >= 50]
    return {
        "data": {"port": f"Port {number}", "tide": tide, "swell": swell, "boats": boats},
        "texts": [" ".join(said)],
    }


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    random, out = Random(5), tmp_path_factory.mktemp("harbour") / "run"
    plansmith.learn([report(random, number) for number in range(1000, 1500)], out, generations=12, workers=1)
    return Run(out)


@pytest.fixture(scope="module")
def prepared(run):
    return prepare_search(run, run.job, None, lambda _: None)


def mutants(start, count):
    """Each has one more mutation of its choices than the last."""
    chooser, genomes = (
        Chooser(start.choices, np.random.default_rng(1)),
        [start.choices.genomes(start.plan.row)],
    )
    while len(genomes) < count:
        tree, genes = start.choices.split(genomes[-1][None])
        mutations = chooser.draw(genes, 1.0)
        choose(genes, mutations, np.zeros(len(mutations), np.int64))
        genomes.append(np.concatenate([tree[0], genes.ravel()]))
    return np.array(genomes)


def alignment(problem, genomes, part):
    with closing(ThreadBackend(problem, 1)) as backend:
        return Stages(problem, backend)(genomes, part).alignment


def test_the_search_finds_where_writers_lean_to_a_wording(run):
    model = plansmith.load(run.store.folder)
    texts = [model.generate({"port": "Port 7", "tide": tide}).text for tide in (120, 200, 330, 390)]
    assert ["reached" in text for text in texts] == [False, False, True, True]
    assert run.history()[-1]["held_back"] > run.history()[0]["held_back"]


def test_a_genome_scores_as_the_plan_that_it_stands_for(run, prepared):
    start, scoring = prepared.start, run.job.scoring.model_copy(update={"same_order": 0})

    def problem(plan, **more):
        return build_problem(prepared.corpus, plan, (), run.folds(plan), scoring, start.held_back, **more)

    genomes = mutants(start, 40)[::6]
    plans = [
        load_plan(dump_plan(start.choices.plan(start.plan, one)), "p", run.vocabulary) for one in genomes
    ]
    expected = [alignment(problem(plan), plan.row[None], "held_back")[0] for plan in plans]
    assert alignment(problem(start.plan, choices=start.choices), genomes, "held_back").tolist() == expected
    assert len({str(plan.rules.say) for plan in plans}) > 3 < len({str(plan.rules.prefer) for plan in plans})
    assert {"boats", "swell"} <= {one.kind for one in start.choices.all if not one.wording}


def test_a_genome_scores_the_same_alone_and_in_a_crowd(prepared):
    genomes = mutants(prepared.start, 30)
    together, apart = Evaluator(prepared.problem), Evaluator(prepared.problem, cache_bytes=0)
    alone = [apart.partial(one[None], 0)[0] for one in genomes]
    assert together.partial(genomes, 0).tolist() == alone == together.partial(genomes[::-1], 0).tolist()[::-1]


def test_each_changed_gene_has_its_cost(prepared):
    genomes, problem = mutants(prepared.start, 5), prepared.problem
    free = replace(problem, scoring=problem.scoring.model_copy(update={"rule_cost": 0}))
    costs = (alignment(free, genomes, "training") - alignment(problem, genomes, "training")) * 400
    assert costs == pytest.approx(problem.scoring.rule_cost * problem.choices.changes(genomes))
    assert costs[0] == 0 < costs[1]


def test_no_gene_can_silence_what_writers_mostly_say(run, prepared):
    for choice in prepared.start.choices.all:
        assert choice.wording or choice.kind != "tide"
        for test in choice.tests[NEVER + 1 :] if choice.kind == "swell" and not choice.wording else ():
            assert "swell <=" not in test.text


def test_a_preference_never_makes_a_false_wording_true(tmp_path):
    random = Random(2)
    changes = [random.choice((-1, 1)) * random.randint(1, 90) for _ in range(60)]
    rows = [
        {
            "data": {"fund": f"Fund {at}", "change": n},
            "texts": [f"Fund {at} {'rose' if n > 0 else 'fell'} {abs(n)}%."],
        }
        for at, n in enumerate(changes, 100)
    ]
    model = plansmith.learn(rows, tmp_path / "run", generations=0, workers=1)
    (rose,) = {one.text for one in model.run.phrasebook().wordings if "{subject} rose" in one.text}
    (tmp_path / "plan.yaml").write_text(f'plan: [change]\nprefer:\n  change: ["{rose}", "it soared"]\n')
    edited = plansmith.load(tmp_path / "run", tmp_path / "plan.yaml")
    assert edited.generate({"fund": "Fund 7", "change": -4}).text == "Fund 7 fell 4%."
    assert plansmith.review(edited).idle == ("it soared",)
    listed = plansmith.wordings(tmp_path / "run", plan=tmp_path / "plan.yaml")
    assert {one.text for one in listed if one.preferred} == {rose}

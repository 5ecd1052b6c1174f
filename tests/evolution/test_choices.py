"""`say` rules and preferred wordings in the genome, on simulated reports from a harbour."""

import shutil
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


def gales(random, number, said):
    tide, gust = random.randint(100, 399), random.randint(10, 99)
    data = {"port": f"Port {number}", "tide": tide, "gust": gust, "swell": random.randint(400, 799)}
    text = f"The tide at Port {number} was {tide} cm." + f" The swell ran to {data['swell']} mm." * (
        data["swell"] > 600
    )
    return {"data": data, "texts": [f"{text} {said(data, random)}"]}


def in_free_words(data, random):
    words = random.sample(
        [
            "howling",
            "brutal",
            "savage",
            "tore",
            "ripped",
            "swept",
            "quay",
            "pier",
            "roofs",
            "masts",
            "sheds",
            "nets",
        ],
        6,
    )
    return f"{' '.join(words[:3]).capitalize()} {data['gust']} {' '.join(words[3:])}." * (data["gust"] >= 60)


def if_steady(data, random):
    """Only light gusts ever lack a bearing."""
    if data["gust"] < 30 and random.random() < 0.5:
        return ""
    data["bearing"] = random.choice(["north", "south", "east"])
    return f"Gusts from the {data['bearing']} hit {data['gust']} knots."


def at_either_end(data, random):
    data["gust"] = random.randint(85, 95) if random.random() < 0.02 else random.randint(10, 59)
    return f"Gusts hit {data['gust']} knots." * (not 25 < data["gust"] < 85 or random.random() < 0.2)


@pytest.mark.parametrize("said", [in_free_words, if_steady, at_either_end])
def test_no_rule_silences_values_that_writers_always_give(tmp_path, said):
    random = Random(1)
    model = plansmith.learn(
        [gales(random, at, said) for at in range(1000, 1400)], tmp_path / "run", workers=1
    )
    assert "90" in model.generate({"port": "Port 7", "tide": 200, "gust": 90}).text


def test_varied_texts_set_the_preferences_aside(run):
    model, records = (
        plansmith.load(run.store.folder),
        [{"port": "Port 7", "tide": tide} for tide in range(340, 390)],
    )
    assert {"reached" in text.text for text in model.generate_all(records)} == {True}
    assert {"reached" in text.text for text in model.generate_all(records, vary=True)} == {True, False}


def test_a_search_goes_on_after_its_phrasebook_is_edited(run, tmp_path):
    book = shutil.copytree(run.store.folder, tmp_path / "run") / "phrasebook.yaml"
    book.write_text(book.read_text().replace("reached", "rose to"))
    assert plansmith.resume(tmp_path / "run", generations=13).run.status()["generation"] == 13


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

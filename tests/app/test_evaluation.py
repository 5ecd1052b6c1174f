"""`evaluate`, against sacreBLEU's own functions and against plans known to be worse."""

import pytest
import sacrebleu

import plansmith
from tests.app import towns


@pytest.fixture(scope="module")
def corpus():
    rows = towns.rows(30, seed=5)
    rows[0]["texts"].append("A town of some charm.")
    return rows


@pytest.fixture(scope="module")
def evaluation(towns_run, corpus):
    return plansmith.evaluate(towns_run, corpus)


def test_bleu_and_chrf_are_sacrebleus(towns_run, corpus, evaluation):
    texts = [text.text for text in plansmith.load(towns_run).generate_all(corpus)]
    references = [[(*row["texts"], None)[i] for row in corpus] for i in range(2)]
    assert evaluation.plan.bleu.value == pytest.approx(sacrebleu.corpus_bleu(texts, references).score)
    assert evaluation.plan.chrf.value == pytest.approx(sacrebleu.corpus_chrf(texts, references).score)
    assert evaluation.plan.bleu.low < evaluation.plan.bleu.value < evaluation.plan.bleu.high


def test_baselines_stand_beside_the_plan(evaluation):
    assert list(evaluation.baselines) == ["random", "mean position", "pair counts"]
    for name, baseline in evaluation.baselines.items():
        gain = evaluation.plan.alignment.value - baseline.alignment.value
        assert evaluation.gains[name].alignment.value == pytest.approx(gain)


def test_it_repeats(towns_run, corpus, evaluation):
    assert plansmith.evaluate(towns_run, corpus) == evaluation


def test_a_worse_plan_scores_worse(towns_run, corpus, evaluation, tmp_path):
    (tmp_path / "plan.yaml").write_text("plan: [[river], [county]]\nunsaid: [people]\n")
    worse = plansmith.evaluate(towns_run, corpus, plan=tmp_path / "plan.yaml").plan
    fields = [field for row in corpus for field in row["data"]]
    assert worse.coverage.value == pytest.approx(1 - fields.count("people") / len(fields))
    assert worse.violations.value == pytest.approx(fields.count("river") / len(corpus))
    assert worse.alignment.high < evaluation.plan.alignment.value
    assert (evaluation.plan.coverage.value, evaluation.plan.violations.value) == (1, 0)


def test_the_table_says_how_its_alignment_differs_from_the_searchs(evaluation):
    notes = [part for part in evaluation.__rich__().renderables if isinstance(part, str)]
    assert any("F_A" in note and "no reward for a writer's exact order" in note for note in notes)


def test_training_records_are_pointed_out(towns_run):
    assert plansmith.evaluate(towns_run, towns.rows(7)).seen_in_training == 7

"""The evaluator equals arranging, writing and aligning each record by hand, whatever its caches hold."""

import pickle
from collections import Counter, defaultdict
from contextlib import closing
from itertools import count
from random import Random

import numpy as np
import pytest

from plansmith.corpus.annotations import text_words
from plansmith.corpus.errors import PlansmithError
from plansmith.corpus.tagger.pipeline import tag_corpus
from plansmith.corpus.tokens import PARAGRAPH_END, words
from plansmith.demo.briefings import TOPIC, gold_plan, simulate
from plansmith.fitness import evaluator as evaluator_module
from plansmith.fitness.alignment.batches import join
from plansmith.fitness.backend import ThreadBackend
from plansmith.fitness.evaluator import Evaluator
from plansmith.fitness.memo import Memo
from plansmith.fitness.problem import build_problem, corpus_information
from plansmith.fitness.scores import score_texts
from plansmith.fitness.settings import Scoring
from plansmith.fitness.stages import Stages
from plansmith.realizer.microplanning.inputs import Stage
from plansmith.realizer.plugin import PluginWriter
from plansmith.realizer.surface.word_numbers import Speaker
from tests.fitness import naive, rigs
from tests.realizer.corpora import realizers

HELD_BACK = range(0, 120, 5)


@pytest.fixture(scope="module")
def corpus():
    return rigs.make_corpus(120)


@pytest.fixture(scope="module")
def rows():
    return naive.random_rows(Random(1), rigs.make_plan(), 24)


def problem_of(corpus, plan=None, **scoring):
    plan = plan or rigs.make_plan()
    return build_problem(
        corpus, plan, rigs.CONSTRAINTS, [], Scoring(**scoring), HELD_BACK, plugin=rigs.PLUGIN
    )


def score(problem, rows, part="training", workers=2):
    with closing(ThreadBackend(problem, workers)) as backend:
        return Stages(problem, backend)(rows, part)


def by_hand(corpus, plan, scoring, held_back):
    writer, information = PluginWriter(rigs.PLUGIN), corpus_information(corpus, scoring)
    scores = []
    for number, (record, texts) in enumerate(corpus.records):
        if texts and (number in HELD_BACK) == held_back:
            facts = corpus.domain.facts(record)
            casting = writer.cast(facts, plan.select(facts).kept)
            paragraphs = plan.arrange(facts, casting.cover.planned)
            # A record that has only its topic gives a planner nothing to do, and the fitness nothing to say.
            text = writer.write(facts, casting, paragraphs).text if paragraphs else ""
            alignment = naive.record_score(words(text), [text_words(t) for t in texts], information)
            scores.append(alignment + scoring.same_order * naive.share_in_order(record, paragraphs, texts))
    return np.mean(scores)


@pytest.mark.parametrize(
    ("paragraphs", "references", "part"), [(True, "mean", "training"), (False, "best", "held_back")]
)
def test_fitness_equals_the_twin(corpus, rows, paragraphs, references, part):
    plan = rigs.make_plan(paragraphs)
    problem = problem_of(corpus, plan, references=references, align_violators=True)
    fitnesses = score(problem, rows, part)
    plans = [plan.with_row(row) for row in rows]
    assert fitnesses.violations.tolist() == [
        sum(naive.violations(plan, record, "name", rigs.CONSTRAINTS) for record, _ in corpus.records)
        for plan in plans
    ]
    expected = [by_hand(corpus, plan, problem.scoring, part == "held_back") for plan in plans[:8]]
    assert fitnesses.alignment[:8] == pytest.approx(expected, abs=1e-3)


def test_each_record_is_said_by_the_fold_that_never_saw_it():
    corpus = tag_corpus(simulate(n=6), TOPIC)
    folds, plan, scoring = realizers(corpus)[1], gold_plan(), Scoring(same_order=0, fallback=0)
    texts = []
    for number, (facts, _) in enumerate(corpus.with_facts()):
        numbers, stage = defaultdict(count().__next__), Stage(folds[0])
        cover = stage.cover(facts, plan.select(facts).kept)
        speaker = Speaker(stage, [stage.scene(facts, cover)], [number % len(folds)], numbers.__getitem__)
        said, focus = [], -1
        for groups in plan.arrange(facts, cover.planned):
            said += [numbers[PARAGRAPH_END]] * bool(said)
            for group in groups:
                messages, offsets = join([group])
                said += speaker.say(folds, np.int32([0]), np.int32([focus]), offsets, messages)[0].tolist()
                focus = 0
        spelt = list(numbers)
        texts.append([spelt[word] for word in said])
    references = [[text_words(text) for text in own] for _, own in corpus.records]
    expected = score_texts(texts, references, corpus_information(corpus, scoring)).mean()
    rows = np.array([plan.row, *naive.random_rows(Random(3), plan, 5)])
    gold, *random = score(build_problem(corpus, plan, (), folds, scoring), rows).alignment
    assert gold == pytest.approx(expected)
    assert gold > max(random) + 100


def test_a_writers_order_earns_its_bonus(corpus, rows):
    with_it, without = (score(problem_of(corpus, same_order=bits), rows, "held_back") for bits in (100, 0))
    gains = with_it.alignment - without.alignment
    assert 0 < gains.min() < gains.max() < 100


def test_a_planner_scores_the_same_alone_and_in_a_crowd(corpus):
    """In a crowd, planners that relate a record's leaves alike are executed once."""
    problem, crowd = problem_of(corpus), naive.random_rows(Random(2), rigs.make_plan(), 60)
    together, apart = Evaluator(problem), Evaluator(problem, cache_bytes=0)
    for shard in range(len(problem.shards)):
        alone = [apart.partial(row[None], shard)[0] for row in crowd]
        assert together.partial(crowd, shard).tolist() == alone


def test_only_planners_without_violations_are_aligned(corpus, rows):
    corpus = corpus._replace(records=tuple(r for r in corpus.records if not r.record.messages[0].linked))
    fitnesses = score(problem_of(corpus), rows)
    passed = fitnesses.violations == 0
    records = sum(bool(texts) for i, (_, texts) in enumerate(corpus.records) if i not in HELD_BACK)
    assert 0 < passed.sum() < len(rows)
    assert np.isfinite(fitnesses.alignment).tolist() == passed.tolist()
    assert (fitnesses.regenerations, fitnesses.saved) == (passed.sum() * records, (~passed).sum() * records)


def test_records_without_text_count_for_constraints_only(corpus, rows):
    written = corpus._replace(records=tuple(r for r in corpus.records if r.texts))
    more = written._replace(records=written.records + tuple(r._replace(texts=()) for r in written.records))
    few, many = (score(problem_of(c, align_violators=True), rows) for c in (written, more))
    assert many.violations.tolist() == (2 * few.violations).tolist()
    assert many.alignment.tolist() == few.alignment.tolist()


def test_workers_caches_batches_and_pickling_change_nothing(corpus, rows, monkeypatch):
    problem = problem_of(corpus, align_violators=True)
    expected = score(problem, rows, workers=1).alignment.tolist()
    monkeypatch.setattr(evaluator_module, "_MESSAGES_AT_ONCE", 1)
    monkeypatch.setattr(evaluator_module, "_LEAST_ROWS_AT_ONCE", 7)
    shipped = pickle.loads(pickle.dumps(problem))
    with closing(ThreadBackend(shipped, 5)) as backend:
        stages = Stages(shipped, backend)
        stages(rows[::-2])
        assert stages(rows).alignment.tolist() == expected
        assert len(stages(rows[:0]).alignment) == 0


def test_shards_hold_each_record_once(corpus):
    problem = problem_of(corpus)
    parts = {
        part: sorted(
            r for s in problem.shards_of(part) for profile in problem.shards[s].profiles for r in profile
        )
        for part in ("training", "held_back")
    }
    written = [number for number, (_, texts) in enumerate(corpus.records) if texts]
    assert parts["training"] == [number for number in written if number not in HELD_BACK]
    assert parts["held_back"] == [number for number in written if number in HELD_BACK]


def test_a_plugin_is_asked_once_for_each_group_and_never_after_a_resume(corpus, rows):
    problem = problem_of(corpus, align_violators=True)
    rigs.CALLS.clear()
    with closing(ThreadBackend(problem)) as first, closing(ThreadBackend(problem)) as resumed:
        before = Stages(problem, first)(rows)
        assert set(Counter(map(str, rigs.CALLS)).values()) == {1}
        rigs.CALLS.clear()
        resumed.add_realizations(first.realizations)
        assert Stages(problem, resumed)(rows).alignment.tolist() == before.alignment.tolist()
    assert rigs.CALLS == []


def test_missing_names_all_that_partial_needs_and_calls_nothing(corpus, rows):
    problem = problem_of(corpus)
    evaluator, other = Evaluator(problem), Evaluator(problem)
    rigs.CALLS.clear()
    keys = evaluator.missing(rows, 3)
    assert keys and not rigs.CALLS
    evaluator.add_realizations({key: other.realize(key) for key in keys})
    evaluator.partial(rows, 3)
    assert len(rigs.CALLS) == len(keys)
    assert evaluator.missing(rows, 3) == []


def test_a_failure_leaves_the_caches_sound(corpus, rows, monkeypatch):
    problem = problem_of(corpus)
    evaluator, failing = Evaluator(problem), [True]
    say = rigs.say
    monkeypatch.setattr(rigs, "say", lambda messages: None if failing else say(messages))
    with pytest.raises(PlansmithError):
        evaluator.partial(rows, 3)
    failing.clear()
    assert evaluator.partial(rows, 3).tolist() == Evaluator(problem).partial(rows, 3).tolist()


def test_a_separate_text_sets_the_information_content(corpus):
    own = corpus_information(corpus, Scoring())
    other = corpus_information(corpus, Scoring(), "Ash and ash and ash. " * 50)
    assert own.match("the") < own.match("ash")
    assert other.match("the") > other.match("ash")
    with pytest.raises(PlansmithError, match="empty"):
        corpus_information(corpus, Scoring(), " \n")


def test_memo_numbers_keys_as_a_dict_does():
    random, memo, twin = np.random.default_rng(0), Memo(), {}
    for size in (0, 5, 3000, 700):
        keys = random.integers(0, 2000, size).astype(np.uint64) * np.uint64(64)
        known = len(twin)
        numbers, fresh = memo.number(keys)
        assert numbers.tolist() == [twin.setdefault(key, len(twin)) for key in keys.tolist()]
        assert keys[fresh].tolist() == list(twin)[known:]

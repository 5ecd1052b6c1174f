"""What a model remembers of earlier records changes no text, and a trace is built only if it is read."""

import pickle
from random import Random

import pytest

import plansmith
from plansmith.corpus.memo import BoundedDict, Recurring
from plansmith.realizer.surface.templates import Template
from tests.quality.corpora import CORPORA

RULES = {
    "hotels": """
plan: [[kind, town], [rooms, opened], [price, pets]]
derive: {each: price / rooms}
say: {opened: opened < 1980 or price > 150}
patterns:
  price: [{text: "It is dear, at {each:.0f} a room.", when: each > 5}]
  bargain: {text: "Its {rooms} rooms go for {price}.", when: price < rooms}
""",
}


@pytest.fixture(scope="module", params=["hotels", "books", "farms"])
def corpus(request, tmp_path_factory):
    """A run, a plan for it, and new records."""
    random, folder = Random(0), tmp_path_factory.mktemp(request.param)
    rows = [CORPORA[request.param](random) for _ in range(260)]
    model = plansmith.learn(rows[:60], folder / "run", workers=1, generations=0)
    (folder / "plan.yaml").write_text(RULES.get(request.param, model.plan_yaml))
    return folder / "run", folder / "plan.yaml", rows[60:]


def test_a_model_that_remembers_nothing_writes_the_same(corpus, monkeypatch):
    run, plan, rows = corpus
    options = [{}, {"everything": True}, {"max_messages": 2}]
    model = plansmith.load(run, plan)
    texts = [model.generate(row, **own) for row in rows for own in options]
    monkeypatch.setattr(BoundedDict, "keep", lambda memo, key, value, weight=1: value)
    monkeypatch.setattr(Recurring, "__setitem__", lambda memo, key, value: None)
    forgetful = plansmith.load(run, plan)
    assert [forgetful.generate(row, **own) for row in rows for own in options] == texts


def test_a_trace_is_built_once_and_only_if_it_is_read(corpus, monkeypatch):
    run, plan, rows = corpus
    traced, trace = [], Template.trace
    monkeypatch.setattr(Template, "trace", lambda *given: traced.append(1) or trace(*given))
    text = plansmith.load(run, plan).generate(rows[0])
    assert text.text
    assert not traced
    assert text.sentences is text.sentences
    assert len(traced) == 1


def test_a_text_is_a_value_that_can_be_sent_to_another_process(corpus):
    run, plan, rows = corpus
    model = plansmith.load(run, plan)
    copy = pickle.loads(pickle.dumps(model.generate(rows[0], 1)))
    assert copy.omitted
    assert {copy, model.generate(rows[0], 1)} == {copy} != {model.generate(rows[0])}


def test_only_what_recurs_is_kept():
    asked = []
    squares = Recurring(lambda number: asked.append(number) or number**2)
    assert [squares[number,] for number in (3, 3, 3, 3)] == [9] * 4
    assert len(asked) <= 2
    assert all(squares[number,] == number**2 for number in range(100_000))
    assert len(squares) < 1000

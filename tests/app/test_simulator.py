"""The demo's simulated corpus has the paper's setting, and the noise of real briefings."""

from itertools import combinations

from plansmith.corpus.tagger.pipeline import tag_corpus
from plansmith.demo.briefing_tables import ASIDES
from plansmith.demo.briefings import TOPIC, gold_plan, simulate, simulate_rows
from plansmith.planner.tree import DEPTH, table


def test_the_setting_of_the_paper():
    records, gold = simulate(), gold_plan()
    assert len(records) == 23
    assert len(set(gold.types)) == 82
    assert {message.type for record in records for message in record.messages} == set(gold.types)
    assert table(gold.row)[:, DEPTH].max() == 4
    assert all(record.texts[0].count("\n\n") >= 4 for record in records)


def test_the_seed_fixes_the_corpus_and_more_records_only_add():
    assert simulate_rows(3, 30)[:23] == simulate_rows(3) != simulate_rows(4)


def test_data_is_missing_multi_valued_and_of_every_kind():
    cases = [row["data"] for row in simulate_rows()]
    assert all(40 < len(case) < 82 for case in cases)
    assert {type(value) for case in cases for value in case.values()} == {str, int, float, bool, list, dict}
    assert max(len(case.get("drips", ())) for case in cases) > 1


def test_speakers_mostly_follow_the_gold_order_but_skip_swap_and_digress():
    records = simulate()
    ranks = {kind: rank for rank, kind in enumerate(gold_plan().types)}
    in_order, said = [], 0
    for facts, (text,) in tag_corpus(records, TOPIC).with_facts():
        messages = dict.fromkeys(facts.facts[one.fact].message for sentence in text for one in sentence.said)
        order = [ranks[facts.record.messages[number].type] for number in messages]
        in_order += [a <= b for a, b in combinations(order, 2)]
        said += len(order)
    assert 0.9 < sum(in_order) / len(in_order) < 1
    assert 0.6 < said / sum(len(record.messages) for record in records) < 0.97
    assert sum(any(aside in record.texts[0] for aside in ASIDES) for record in records) > 10

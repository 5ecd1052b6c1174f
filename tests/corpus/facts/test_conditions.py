"""The search for a condition against trying every test, and its tests against the expression language."""

import math
from itertools import combinations_with_replacement
from random import Random

import numpy as np
import pytest

from plansmith.corpus.conditions import scanning
from plansmith.corpus.conditions.columns import Scale
from plansmith.corpus.conditions.search import FIRM, Split, best_split, excludes
from plansmith.corpus.conditions.tables import Tables
from plansmith.corpus.expressions.evaluation import parse_expression
from plansmith.corpus.expressions.scope import Scope
from plansmith.corpus.facts.domain import find_domain
from plansmith.corpus.readers.reading import to_record

SIGNS = [({1}, 2), ({-1}, 2), ({0}, 3), ({0, 1}, 3), ({-1, 0}, 3), ({-1, 1}, 4)]


def random_data(random):
    data = {
        "old price": random.randint(1, 12),
        "new price": random.randint(1, 12),
        "change": random.randint(-6, 6) / 2,
        "sky": random.choice(["Sunny", 'a "grey" day', "rain", "it's `wet`"]),
        "in": random.random() < 0.5,
        "mass": f"{random.randint(1, 9)} {random.choice(['kg', 'kg', 'kg', 'g'])}",
        "due": f"2024-03-{random.randint(1, 9):02}",
        "paid": f"2024-03-{random.randint(1, 9):02}",
        "on": f"{random.randint(8, 11)}:30",
        "off": f"{random.randint(8, 11)}:30",
        "tags": ["x", "y", "z"][: random.randint(1, 3)],
    }
    players = [{"name": f"P{n}", "points": random.randrange(9)} for n in range(random.randint(2, 5))]
    return {name: value for name, value in data.items() if random.random() < 0.9} | {
        "size": 1,
        "players": players,
    }


def table_of(kind, count=80):
    """The table that a type's facts are in, and the scope of each row."""
    random = Random(0)
    records = [to_record({"data": random_data(random)}) for _ in range(count)]
    corpus = list(map(find_domain(records).facts, records))
    tables = Tables(corpus)
    found = [
        (tables.place(at, facts, number), Scope(facts, number))
        for at, facts in enumerate(corpus)
        for number, fact in enumerate(facts.facts)
        if fact.type == kind
    ]
    assert [place.row for place, _ in found] == list(range(len(found)))
    return found[0][0].table, [scope for _, scope in found]


def holding(text, scopes):
    return np.array([parse_expression(text).holds(scope) for scope in scopes])


def likelihood(shares):
    counts = sum(shares), len(shares) - sum(shares)
    return sum(count * math.log(count / len(shares)) for count in counts if count > 1e-9)


def every_test(column, codes, shares):
    """Each as the keys that pass it, its price among the tests on this column, and whether it is a range."""
    present = sorted(set(codes) - {-1})
    rate = {key: np.mean(np.array(shares)[np.array(codes) == key]) for key in present}
    hit = [key for key in present if rate[key]]
    for signs, tried in SIGNS:
        yield {key for key, sign in enumerate(column.signs) if sign in signs}, math.log(tried), False
    if column.scale in (Scale.CATEGORY, Scale.PRESENCE):
        hit.sort(key=lambda key: -round(rate[key], 9))
        for size in range(1, len(hit) + 1):
            yield set(hit[:size]), math.log(math.comb(len(present), size)) + (size == len(present)), False
    elif hit:
        place = sum(code * share for code, share in zip(codes, shares, strict=True) if code >= 0)
        place /= sum(share for code, share in zip(codes, shares, strict=True) if code >= 0) * len(column.keys)
        for low, high in combinations_with_replacement([-math.inf, *hit, math.inf], 2):
            ends = math.isfinite(low) + math.isfinite(high)
            price = ends * math.log(2 * math.sqrt(len(present)))
            price += scanning._FROM_AFAR * place * (column.scale is Scale.RANK)
            price += scanning._NOT_THE_SIGN * ({-1, 1} <= set(column.signs))
            yield {key for key in present if low <= key <= high}, price, True


def most_evidence(table, rows, shares, accept, least, near):
    found, whole = [], likelihood(shares)
    for column in table.columns:
        codes, own = column.codes[rows].tolist(), set(column.fields) <= set(near)
        price = math.log(2 * len(near if own else table.columns))
        price += 0.1 * (len(column.fields) == 2 or column.scale is Scale.RANK)
        weight = 1 if column.fields[0].startswith(table.kind) else len(set(table.records[rows])) / len(rows)
        sized = own or len({name.rpartition(".")[0] for name in column.fields}) == 1
        for keys, cost, is_range in every_test(column, codes, shares):
            inside = [share for code, share in zip(codes, shares, strict=True) if code in keys]
            outside = [share for code, share in zip(codes, shares, strict=True) if code not in keys]
            if not (inside and outside) or (is_range and not sized):
                continue
            rates = sum(inside) / len(inside), sum(outside) / len(outside)
            gain = likelihood(inside) + likelihood(outside) - whole
            much = gain >= -whole * (scanning._MUCH_IF_NEAR if own else scanning._MUCH)
            never = rates[1] <= scanning._NEVER * rates[0] and len(outside) >= scanning._GOOD_PART * len(rows)
            if rates[0] > rates[1] and accept(*rates) and (much or (never and (own or not is_range))):
                found.append(weight * gain - price - cost)
    return max((evidence for evidence in found if evidence >= least), default=None)


RULES = {
    "size": ["change < 0", "`new price` > `old price`", "3 <= `old price` <= 6", "sky in ['rain', 'sunny']"]
    + ["`in` == false", "not has(mass)", "unit(mass) == 'kg' and mass >= 5", "paid > due", "count(tags) >= 2"]
    + ["days(paid) - days(due) >= 3", "minutes(off) < minutes(on)"]
    + ["due <= '2024-03-04'", "`old price` - `new price` >= 3", "sky == 'a \"grey\" day'"],
    "players": ["top(2, by=points)", "top(1, by=-points)", "points >= 6", "change > 0"],
}


@pytest.mark.parametrize("kind", RULES)
def test_a_hidden_rule_is_found_and_its_text_means_the_same(kind):
    table, scopes = table_of(kind)
    rows = np.arange(table.size)
    for rule in RULES[kind]:
        happens = holding(rule, scopes)
        split = best_split(table, rows, happens.astype(float), excludes, FIRM)
        assert split and split.holds(rows).tolist() == happens.tolist(), rule
        for closed in (False, True):
            assert holding(split.text(rows, closed), scopes).tolist() == happens.tolist(), rule


@pytest.mark.parametrize("kind", RULES)
def test_the_best_split_is_the_best_of_all_tests(kind):
    random, (table, scopes) = Random(1), table_of(kind)
    for _ in range(30):
        rows = np.array(sorted(random.sample(range(table.size), random.randint(4, 30))))
        happens, noise = holding(random.choice(RULES[kind]), scopes)[rows], random.choice([0, 0.2, 1])
        shares = [random.choice([0, 0.5, 1]) if random.random() < noise else float(one) for one in happens]
        accept = random.choice([excludes, lambda inside, outside: inside > 0])
        least, near = random.choice([-9, -9, FIRM]), random.sample(sorted(table.fields), 2)
        split = best_split(table, rows, np.array(shares), accept, least, near)
        expected = most_evidence(table, rows, shares, accept, least, near)
        assert (split and split.evidence) == pytest.approx(expected, abs=1e-5)
        for closed in (False, True) if split else ():
            assert holding(split.text(rows, closed), scopes)[rows].tolist() == split.holds(rows).tolist()


def test_a_range_that_is_open_at_both_ends_asks_only_for_a_value():
    table, scopes = table_of("size")
    rows, happens = np.arange(table.size), holding("has(change)", scopes)
    column = table.fields["change"]
    assert holding(
        Split(column, np.ones(len(column.keys), bool), "", 9, 9).text(rows, False), scopes
    ).tolist() == list(happens)


def test_chance_is_seldom_taken_for_a_rule():
    random, (table, _) = np.random.default_rng(2), table_of("size")
    rows = np.arange(table.size)
    splits = [
        best_split(table, rows, 1.0 * (random.random(len(rows)) < 0.3), excludes, FIRM) for _ in range(100)
    ]
    assert sum(split is not None for split in splits) <= 3

"""The kernels that attribute numbers, against slow and obvious twins."""

from collections import Counter, defaultdict
from decimal import Decimal
from random import Random

import numpy as np
import pytest

from plansmith.corpus.facts.typed import read_value
from plansmith.corpus.tagger.mixture import Mixture, Proposals
from plansmith.corpus.tagger.numbers.choosing import AGAIN, choose
from plansmith.corpus.tagger.numbers.scaling import VIEWS, Scaled
from plansmith.corpus.tagger.numbers.views import view


def viewed(amount, expression):
    return view(read_value(f"{amount:f}"), expression)


@pytest.mark.parametrize("seed", range(3))
def test_scaled_values_agree_with_what_each_view_gives(seed):
    random = Random(seed)
    odd = [
        "0",
        "2.5",
        "-2.5",
        "7.5",
        "0.005",
        "-0.995",
        "1E-25",
        "999999999999999999",
        "5E+19",
        "12.4" + "9" * 14,
    ]
    amounts = [Decimal(random.randint(-3000, 3000)).scaleb(random.randint(-4, 7)) for _ in range(30)]
    amounts += map(Decimal, odd)
    fields = {field: Counter(random.choices(amounts, k=60)) for field in "ab"}
    scaled = Scaled(fields)
    results = {
        (field, name): Counter(filter(None, [viewed(amount, name) for amount in own.elements()]))
        for field, own in fields.items()
        for name in VIEWS
    }
    values = [(field, amount) for field, rows in scaled.rows.items() for amount in rows]
    written = [Decimal(0), *{result for own in results.values() for result in own}]
    cut, other = len(values) // 2, len(written) // 3
    expected = [
        (at, value, place, own[result], len(own), own.total())
        for value, (field, amount) in enumerate(values)
        for place, name in enumerate(VIEWS)
        for own, result in [(results[field, name], viewed(amount, name))]
        if result and ((at := written.index(result)) < other) == (value < cut)
    ]
    rows = np.array([scaled.rows[field][amount] for field, amount in values])
    found = scaled.agreements(written, rows, np.array([(0, 0), (other, cut), (len(written), len(values))]))
    assert len(expected) > 500
    assert list(zip(*[column.tolist() for column in found], strict=True)) == expected


def test_a_value_of_very_many_digits_rounds_as_it_should():
    below, above = Decimal("12.4" + "9" * 22), Decimal("12." + "0" * 22 + "1")
    scaled = Scaled({"x": {below: 1, above: 1}})
    found = scaled.agreements([Decimal(13)], np.arange(2), np.array([(0, 0), (1, 2)]))
    assert [VIEWS[at] for at in found.views] == ["ceiling(value)"] * 2


def naive_odds(contexts, records, proposals):
    rows = [*zip(*proposals[:4], *proposals.hints, strict=True)]
    rows += [(span, None, 1, 1, 1, 1) for span in range(len(records))]
    spans, sources, ratios, priors, before, after = map(np.array, zip(*rows, strict=True))

    def by_span(values):
        return values / np.bincount(spans, values)[spans]

    def mixed(estimate, weight, left, right):
        parts = [(context[0][:left], context[1][:right]) for context in contexts]
        found = []
        for span, source, guess in zip(spans, sources, estimate, strict=True):
            others = [
                at for at, part in enumerate(parts) if part == parts[span] and records[at] != records[span]
            ]
            seen = shares[np.isin(spans, others) & (sources == source)].sum()
            found.append((weight * guess + seen) / (weight + len(others)))
        return np.array(found)

    odds = priors * before * after
    for depth in [1] * 6 + [4] * 6:
        shares = by_span(odds * ratios)
        base = mixed(priors, 1, 0, 0)
        left, right = base * before, base * after
        for length in range(1, depth + 1):
            left, right = mixed(left, 2, length, 0), mixed(right, 2, 0, length)
        odds = left * right / base
        odds = mixed(by_span(odds), 2, 2, 2) if depth > 1 else odds
        odds = odds / odds[-len(records) :][spans]
    return odds[: -len(records)]


def test_the_mixture_leaves_out_each_records_own_counts():
    random, numbers = Random(0), np.random.default_rng(0)
    contexts = [tuple(tuple(random.choices("ab", k=random.randrange(5))) for _ in "<>") for _ in range(12)]
    which, records = numbers.integers(0, 12, 24), np.sort(numbers.integers(0, 7, 24))
    ratios, priors, *hints = numbers.uniform(0.3, 3, (4, 50))
    spans, sources = np.sort(numbers.integers(0, 24, 50)), numbers.integers(0, 3, 50)
    proposals = Proposals(spans, sources, ratios, priors, tuple(hints))
    expected = naive_odds([contexts[at] for at in which], records, proposals)
    assert Mixture(contexts, which, records).odds(proposals) == pytest.approx(expected, rel=1e-4)


@pytest.mark.parametrize("least", [0.3, 0.7])
def test_the_surest_numbers_of_a_text_choose_first(least):
    numbers = np.random.default_rng(1)
    texts, sites = np.sort(numbers.integers(0, 20, 100)), np.sort(numbers.integers(0, 100, 300))
    targets, odds = numbers.integers(0, 4, 300), 4.0 ** numbers.integers(-2, 4, 300)
    sums = [defaultdict(float) for _ in texts]
    for site, target, own in zip(sites, targets, odds, strict=True):
        sums[site][target] += own
    said, expected = set(), []
    for site in sorted(set(sites), key=lambda s: (-max(sums[s].values()) / (1 + sum(sums[s].values())), s)):
        left = {
            target: own * (AGAIN if (texts[site], target) in said else 1)
            for target, own in sums[site].items()
        }
        best = max(left, key=left.get)
        if left[best] >= least * (1 + sum(left.values())):
            said.add((texts[site], best))
            expected.append(max(np.flatnonzero((sites == site) & (targets == best)), key=odds.__getitem__))
    assert len(expected) > 20
    assert choose(sites, targets, odds, texts, least).tolist() == sorted(expected)

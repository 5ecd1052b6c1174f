"""The agenda-driven chart, interleaved with the ranker (Varges and Mellish, sections 5 and 6).

A candidate's score is the product of its rules' weights, times its best weighted cosine with an
instance. With the expectation in the cosine's place, and the most that the rest of the sentence can
weigh, the same product bounds every extension of an edge, so pruning by it loses no best sentence.
"""

from typing import NamedTuple

import numpy as np

from plansmith.corpus.compiled import inlined, kernel, subroutine
from plansmith.realizer.grammar.arrays import (
    BACKOFF,
    CHOICES,
    DAUGHTERS,
    FOLLOWS,
    FRAME,
    GOAL,
    GUARD,
    HEAD,
    MOTHER,
    OBJECT,
    SUBJECT,
    SYMBOLS,
    TAIL,
    ChartSearch,
    Floats,
    Grammar,
    Instances,
    Ints,
    Longs,
)
from plansmith.realizer.grammar.symbols import LABEL, OPEN, RULE, SLOT, TAG, pack, unpack
from plansmith.realizer.igen.agenda import pop, push
from plansmith.realizer.igen.outside import AFTER, BEFORE, may_follow, outside_bounds
from plansmith.realizer.igen.ranker import (
    DOT,
    EXCESS,
    MAX_SYMBOLS,
    SQUARE,
    Ranker,
    compare,
    cosine,
    expectation,
    make_ranker,
)
from plansmith.realizer.igen.selection import passes, select_instances, select_rules
from plansmith.realizer.igen.suitability import suitability

MAX_UNITS = 30
"""The most tags in one input, and the most daughters in one rule."""
_STEPS_AN_EDGE = 1000
"""The edges that may be tried as daughters, for each that may be built: pruned ones cost time too."""
SLACK = 1 + 1e-12
"""Covers the rounding by which a score may exceed its bound."""

# Columns of `Chart.edges`, after MOTHER, HEAD, TAIL, FOLLOWS and FRAME.
COVERS, FIRST, LAST, START, END, NEXT = range(5, 11)
# Columns of `Chart.scores`: the product of an edge's rule weights, that with the bound on the rest of
# the sentence, and that with its best expectation.
PRIOR, HOPE, BOUND = range(3)
# Places in `Chart.counts`.
EDGES, WAITING, FOUND, FOCUS, COMMAS, STEPS = range(6)


class Chart(NamedTuple):
    """The state of one search, and its result."""

    units: Ints
    edges: Ints
    scores: Floats
    symbols: Ints
    relevant: Floats
    """For each edge, its weighted expectation with each instance; 0 once that is of no use."""
    outside: Floats
    agenda: Ints
    counts: Longs
    candidates: Ints
    """The best candidates, best first: edge and nearest instance."""
    ranking: Floats
    """Their scores and cosines. The places not yet taken hold the lowest score that counts."""
    computations: Longs
    """How many similarities were computed, by the length of the edge."""


@subroutine
def _nominate(chart: Chart, edge: int, instance: int, score: float, similarity: float) -> None:
    """Enter a candidate in the ranking, once for each wording. Of equals, the earlier stays ahead."""
    edges, candidates, ranking = chart.edges, chart.candidates, chart.ranking
    found = chart.counts[FOUND]
    if score < ranking[-1, 0] or (found == len(ranking) and score == ranking[-1, 0]):
        return
    place = min(found, len(ranking) - 1)
    length = edges[edge, END] - edges[edge, START]
    for rank in range(found):
        other = candidates[rank, 0]
        same = edges[other, END] - edges[other, START] == length
        for at in range(length if same else 0):
            same &= chart.symbols[edges[edge, START] + at] == chart.symbols[edges[other, START] + at]
        if same:
            if score <= ranking[rank, 0]:
                return
            place = rank
    chart.counts[FOUND] = max(found, place + 1)
    while place and ranking[place - 1, 0] < score:
        for column in range(2):
            candidates[place, column] = candidates[place - 1, column]
            ranking[place, column] = ranking[place - 1, column]
        place -= 1
    candidates[place, 0], candidates[place, 1] = edge, instance
    ranking[place, 0], ranking[place, 1] = score, similarity


@inlined
def _rank(grammar: Grammar, base: Instances, ranker: Ranker, chart: Chart, search: ChartSearch) -> None:
    """Score the edge just written, and put it on the agenda if any instance is still relevant."""
    edge = chart.counts[EDGES]
    symbols = chart.symbols[chart.edges[edge, START] : chart.edges[edge, END]]
    relevant, hope, sums = chart.relevant[edge], chart.scores[edge, HOPE], ranker.sums
    threshold = chart.ranking[-1, 0] if search.prune else 0.0
    square = compare(base, ranker, chart.units, symbols)
    candidate = grammar.categories[chart.edges[edge, MOTHER], GOAL] != 0
    bound, best, nearest, similarity = 0.0, -1.0, 0, 0.0
    for column in range(len(relevant)):
        if relevant[column] > 0:
            chart.computations[len(symbols)] += 1
            factor = ranker.factors[column]
            relevant[column] = factor * expectation(sums[SQUARE, column], sums[EXCESS, column]) * SLACK
            if hope * relevant[column] < threshold:
                relevant[column] = 0.0
                continue
            bound = max(bound, relevant[column])
            if candidate:
                value = cosine(sums[DOT, column], square, sums[SQUARE, column])
                if factor * value > best:
                    best, nearest, similarity = factor * value, column, value
    if bound > 0:
        chart.scores[edge, BOUND] = hope * bound
        push(chart.agenda, chart.scores[:, BOUND], chart.counts[WAITING], edge)
        chart.counts[WAITING] += 1
        chart.counts[EDGES] += 1
        fit = (
            suitability(chart.units, symbols, chart.counts[FOCUS], chart.counts[COMMAS]) if candidate else 0.0
        )
        if fit > 0:
            _nominate(chart, edge, nearest, chart.scores[edge, PRIOR] * best * fit, similarity)


@inlined
def _combine(
    grammar: Grammar, chart: Chart, search: ChartSearch, rule: int, parts: Ints, bound: Ints
) -> bool:
    """Write the edge that a rule makes of these parts, unless it cannot reach the threshold."""
    edges, rules, symbols, relevant = chart.edges, grammar.rules, chart.symbols, chart.relevant
    edge = chart.counts[EDGES]
    first = rules[rule, DAUGHTERS]
    count = rules[rule + 1, DAUGHTERS] - first
    for at in range(first, first + count):
        for column in range(HEAD, TAIL + 1):
            bound[grammar.daughters[at, column]] = -2
    prior, covers = grammar.weights[rule], 0
    length = rules[rule + 1, SYMBOLS] - rules[rule, SYMBOLS]
    for at in range(count):
        part = parts[at]
        if not passes(grammar.needs, grammar.daughters[first + at, GUARD], chart.units, edges[part, FIRST]):
            return False
        for column in range(HEAD, TAIL + 1):
            variable, entity = grammar.daughters[first + at, column], edges[part, column]
            if variable >= 0:
                if bound[variable] != -2 and (bound[variable] != entity or entity < 0):
                    return False
                bound[variable] = entity
        prior *= chart.scores[part, PRIOR]
        covers |= edges[part, COVERS]
        length += edges[part, END] - edges[part, START]
    goal = grammar.categories[rules[rule, MOTHER], GOAL]
    if goal and search.complete and covers != (1 << len(chart.units)) - 1:
        return False
    hope = (
        prior
        * chart.outside[BEFORE, edges[parts[0], FIRST]]
        * chart.outside[AFTER, edges[parts[count - 1], LAST] + 1]
    )
    end = edges[edge - 1, END]
    if hope == 0 or length >= MAX_SYMBOLS or end + length > len(symbols):
        return False

    threshold = chart.ranking[-1, 0] if search.prune else 0.0
    useful = False
    for column in range(relevant.shape[1]):
        lowest = relevant[parts[0], column]
        for at in range(1, count):
            lowest = min(lowest, relevant[parts[at], column])
        relevant[edge, column] = lowest if hope * lowest >= threshold else 0.0
        useful |= relevant[edge, column] > 0
    if not useful:
        return False

    start = edges[parts[0], FIRST]
    if search.ordered and not may_follow(grammar.categories, chart.units, start - 1, rules[rule, FOLLOWS]):
        return False
    edges[edge, START] = end
    for at in range(rules[rule, SYMBOLS], rules[rule + 1, SYMBOLS]):
        symbol = grammar.symbols[at]
        if symbol < 0:
            role, index, slot = unpack(symbol)
            if role == TAG:
                for copied in range(edges[parts[index], START], edges[parts[index], END]):
                    symbols[end] = symbols[copied]
                    end += 1
                continue
            if role in (LABEL, OPEN, SLOT):
                symbol = pack(role, edges[parts[index], FIRST], slot)
            elif role != RULE:
                symbol = pack(role, bound[index], slot)
        symbols[end] = symbol
        end += 1
    edges[edge, END] = end
    edges[edge, MOTHER] = rules[rule, MOTHER]
    for column in range(HEAD, TAIL + 1):
        edges[edge, column] = bound[rules[rule, column]] if rules[rule, column] >= 0 else -1
    for column in range(FOLLOWS, FRAME + 1):
        edges[edge, column] = max(rules[rule, column], edges[parts[0], column])
    edges[edge, COVERS] = covers
    edges[edge, FIRST], edges[edge, LAST] = edges[parts[0], FIRST], edges[parts[count - 1], LAST]
    chart.scores[edge, PRIOR], chart.scores[edge, HOPE] = prior, hope
    return True


@subroutine
def _may_stand(edges: Ints, edge: int, place: int, count: int, units: int, whole: bool) -> bool:
    """Whether, in a planned order, an edge leaves room for the other daughters, and no more if `whole`."""
    before, after = edges[edge, FIRST] - place, units - edges[edge, LAST] - count + place
    return (
        before >= 0
        and after >= 0
        and not (whole and ((before > 0 and place == 0) or (after > 0 and place + 1 == count)))
    )


@subroutine
def _may_join(categories: Ints, units: Ints, edges: Ints, left: int, right: int, ordered: bool) -> bool:
    """Whether one edge may come straight after another."""
    if ordered and edges[left, LAST] + 1 != edges[right, FIRST]:
        return False
    if edges[right, FOLLOWS] >= 0 and 0 <= edges[right, FRAME] != edges[left, FRAME]:
        return False
    return may_follow(categories, units, edges[left, LAST], edges[right, FOLLOWS])


@subroutine
def _seed(grammar: Grammar, ranker: Ranker, chart: Chart) -> None:
    """Put an edge for each tag of each unit on the agenda, ahead of all that is built of them."""
    units, edges = chart.units, chart.edges
    edge = 0
    for unit in range(len(units)):
        prior = 1.0
        for choice in range(CHOICES):
            if units[unit, choice] >= 0:
                edges[edge, MOTHER], edges[edge, FOLLOWS], edges[edge, FRAME] = units[unit, choice], -1, -1
                edges[edge, HEAD], edges[edge, TAIL] = units[unit, SUBJECT], units[unit, OBJECT]
                edges[edge, COVERS], edges[edge, FIRST], edges[edge, LAST] = 1 << unit, unit, unit
                edges[edge, START], edges[edge, END] = edge, edge + 1
                chart.symbols[edge] = pack(TAG, unit, choice)
                chart.scores[edge, PRIOR], chart.scores[edge, BOUND] = prior, np.inf
                for column in range(len(ranker.factors)):
                    chart.relevant[edge, column] = ranker.factors[column] * SLACK
                chart.agenda[edge] = edge
                prior *= BACKOFF
                edge += 1
    chart.counts[EDGES] = chart.counts[WAITING] = edge


@subroutine
def _work(
    grammar: Grammar,
    base: Instances,
    ranker: Ranker,
    chart: Chart,
    search: ChartSearch,
    latest: Ints,
    uses: Ints,
    room: Ints,
) -> None:
    """Move the best edge from the agenda to the chart and apply every rule to it, until none can win."""
    edges, counts, units, categories = chart.edges, chart.counts, chart.units, grammar.categories
    rules, daughters = grammar.rules, grammar.daughters
    parts, covered, bound = room[0], room[1], room[2]
    while counts[WAITING] and counts[EDGES] < len(edges) and counts[STEPS] > 0:
        edge = pop(chart.agenda, chart.scores[:, BOUND], counts[WAITING])
        counts[WAITING] -= 1
        if search.prune and chart.scores[edge, BOUND] < chart.ranking[-1, 0]:
            break
        edges[edge, NEXT] = latest[edges[edge, MOTHER], 0] - 1
        latest[edges[edge, MOTHER], 0] = edge + 1
        use = latest[edges[edge, MOTHER], 1]
        while use:
            rule, place, use = uses[use, 0], uses[use, 1], uses[use, 2]
            first = rules[rule, DAUGHTERS]
            count = rules[rule + 1, DAUGHTERS] - first
            whole = search.ordered and search.complete and categories[rules[rule, MOTHER], GOAL] != 0
            if search.ordered and not _may_stand(edges, edge, place, count, len(units), whole):
                continue
            # Backtrack through every way to fill the other daughters from the chart.
            covered[0] = edges[edge, COVERS]
            at, part = 0, edge if place == 0 else latest[daughters[first, MOTHER], 0] - 1
            while counts[EDGES] < len(edges) and counts[STEPS] > 0 and (at or part >= 0):
                counts[STEPS] -= 1
                if part < 0:
                    at -= 1
                    part = parts[at]
                elif (
                    (at == place or edges[part, COVERS] & covered[at] == 0)
                    and (not search.ordered or _may_stand(edges, part, at, count, len(units), whole))
                    and (not search.ordered or at + 1 != place or edges[part, LAST] + 1 == edges[edge, FIRST])
                    and (at == 0 or _may_join(categories, units, edges, parts[at - 1], part, search.ordered))
                ):
                    parts[at] = part
                    if at + 1 < count:
                        covered[at + 1] = covered[at] | edges[part, COVERS]
                        at += 1
                        part = edge if at == place else latest[daughters[first + at, MOTHER], 0] - 1
                        continue
                    if _combine(grammar, chart, search, rule, parts, bound):
                        _rank(grammar, base, ranker, chart, search)
                part = -1 if at == place else edges[part, NEXT]


@kernel
def fill_chart(
    grammar: Grammar, base: Instances, units: Ints, focus: int, commas: int, floor: float, search: ChartSearch
) -> Chart:
    """Find the best sentences that say the units and score at least `floor`.

    Entities are numbered below 62. `focus` is one that the reader has in mind, or -1; see `suitability`.
    """
    instances = select_instances(base, grammar.needs, units, search)
    selected = select_rules(grammar, base, units, instances, search)
    ranker = make_ranker(base, instances)
    room = search.edge_limit + CHOICES * len(units)
    chart = Chart(
        units,
        np.empty((room, NEXT + 1), np.int32),
        np.empty((room, 3), np.float64),
        np.empty(room * 48 + MAX_SYMBOLS, np.int32),
        np.empty((room, len(instances)), np.float64),
        outside_bounds(grammar, units, selected, search.ordered and search.complete),
        np.empty(room, np.int32),
        np.zeros(6, np.int64),
        np.zeros((search.best, 2), np.int32),
        np.empty((search.best, 2), np.float64),
        np.zeros(MAX_SYMBOLS, np.int64),
    )
    counts, rules, daughters = chart.counts, grammar.rules, grammar.daughters
    for rank in range(search.best):
        chart.ranking[rank, 0] = floor
    counts[FOCUS], counts[COMMAS], counts[STEPS] = focus, commas, _STEPS_AN_EDGE * room
    _seed(grammar, ranker, chart)

    # Two linked lists a category, counted from 1: its edges in the chart, and its uses as a daughter.
    latest = np.zeros((len(grammar.categories), 2), np.int32)
    size = 1
    for rule in selected:
        size += rules[rule + 1, DAUGHTERS] - rules[rule, DAUGHTERS]
    uses = np.empty((size, 3), np.int32)
    for rule in selected:
        for at in range(rules[rule, DAUGHTERS], rules[rule + 1, DAUGHTERS]):
            size -= 1
            uses[size, 0], uses[size, 1] = rule, at - rules[rule, DAUGHTERS]
            uses[size, 2] = latest[daughters[at, MOTHER], 1]
            latest[daughters[at, MOTHER], 1] = size

    _work(grammar, base, ranker, chart, search, latest, uses, np.empty((3, 2 * MAX_UNITS + 2), np.int32))
    for rank in range(counts[FOUND]):
        chart.candidates[rank, 1] = instances[chart.candidates[rank, 1]]
    return chart

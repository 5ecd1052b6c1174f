"""Slow, obvious twins of the fitness kernels."""

from itertools import pairwise
from math import inf

import numpy as np

from plansmith.fitness.settings import UNIT
from plansmith.planner.tree import LINKS, to_row
from tests.planner.naive import arranged


def gotoh(text, reference, match, mismatch, gap_open, gap_extend):
    """The best global alignment score. A gap of k words costs gap_open + k * gap_extend."""
    best = [0] + [-gap_open - gap_extend * j for j in range(1, len(text) + 1)]
    down = [-inf] * len(best)
    for i, word in enumerate(reference, 1):
        above, best, across = best, [-gap_open - gap_extend * i], -inf
        for j, other in enumerate(text, 1):
            across = max(across, best[j - 1] - gap_open) - gap_extend
            down[j] = max(down[j], above[j] - gap_open) - gap_extend
            best.append(max(above[j - 1] + (match[word] if word == other else -mismatch), across, down[j]))
    return best[-1]


def record_score(text, references, information):
    """F_A of one record in bits, from lists of words."""
    match = {word: information.match(word) for word in text}
    costs = information.mismatch, information.gap_open, information.gap_extend
    scores = [gotoh(text, reference, match, *costs) for reference in references]
    score = max(scores) if information.scoring.references == "best" else sum(scores) / len(scores)
    return (score - sum(map(information.toll, text))) * UNIT


def share_in_order(record, paragraphs, texts):
    """The share of the tagged texts that say the same types in the same order, if there are two or more."""
    planned = [record.messages[m].type for groups in paragraphs for group in groups for m in group]
    said = [dict.fromkeys(said.fact for sentence in text for said in sentence.said) for text in texts]
    same = sum([record.messages[m].type for m in messages] == planned for messages in said)
    return same / len(texts) if len(planned) > 1 else 0


def violations(plan, record, topic, constraints):
    """How many constrained pairs of types the plan says in the wrong order."""
    paragraphs, _ = arranged(plan, record, topic)
    said = [record.messages[m].type for groups in paragraphs for group in groups for m in group]
    pairs = {(a, b) for first, then in constraints for a in first for b in then}
    return sum(a in said and b in said and said.index(b) < said.index(a) for a, b in pairs)


def random_tree(random, leaves):
    """Nested lists over the leaves, in the order given."""
    node = list(leaves)
    for _ in range(random.randrange(len(node))):
        start = random.randrange(len(node))
        end = random.randint(start + 1, min(len(node), start + 4))
        node[start:end] = [node[start:end]]
    return node


def random_rows(random, plan, count):
    """Planners over the leaves of the plan."""
    trees = [range(a, b) for a, b in pairwise(plan.starts)]
    rows = []
    for _ in range(count):
        roots = [random_tree(random, random.sample(leaves, len(leaves))) for leaves in trees]
        rows.append(to_row(roots, [random.randrange(LINKS) for _ in range(plan.starts[-1])]))
    return np.array(rows)

"""Slow, obvious twins of the planner's kernels, and random trees and records to compare them on."""

from plansmith.corpus.facts.domain import Domain
from plansmith.corpus.records import Message, Record
from plansmith.planner.cases import Case
from plansmith.planner.loading import load_plan
from plansmith.planner.plan import Plan
from plansmith.planner.tree import JOINED, LAST, LATER, LINK, LINKS, table, to_roots, to_row


def plan_of(text):
    return load_plan(text, "plan.yaml")


def fields(**data):
    messages = [
        Message(kind, (("value", value),))
        for kind, values in data.items()
        for value in (values if isinstance(values, list) else [values])
    ]
    return Record("r", tuple(messages))


def triples(*lines):
    parts = [line.split() for line in lines]
    return Record("r", tuple(Message(p, (("subject", s), ("object", o)), True) for s, p, o in parts))


def arranged(plan, record, topic=None, most=None):
    """The paragraphs of a record of plain fields or triples, and what is left out with the reason."""
    facts = Domain(topic).facts(record)
    kept, omitted = plan.select(facts, most)
    return plan.arrange(facts, kept), tuple(sorted(omitted.items()))


def outline(plan, record, topic=None, most=None):
    """A record's arrangement as text: groups parted by `.` and paragraphs by `/`."""
    paragraphs, _ = arranged(plan, record, topic, most)
    return " / ".join(
        ". ".join(" ".join(record.messages[m].type for m in group) for group in groups)
        for groups in paragraphs
    )


def leaves_of(node):
    return [leaf for child in node for leaf in (leaves_of(child) if isinstance(child, list) else [child])]


def random_tree(leaves, random, depth=1):
    rest, children = random.sample(list(leaves), len(leaves)), []
    while rest:
        if depth < 5 and random.random() < 0.5:
            size = random.randint(1, len(rest))
            children.append(random_tree(rest[:size], random, depth + 1))
            del rest[:size]
        else:
            children.append(rest.pop(0))
    return children


def random_plan(types, random):
    leaves = range(len(types) + 1)
    row = to_row([random_tree(leaves, random)], [random.randrange(LINKS) for _ in leaves])
    return Plan((Case(tuple(types)),), row, paragraphs=random.random() < 0.5)


def random_triples(types, random, most=12):
    lines = [
        f"e{random.randrange(4)} {random.choice(types)} e{random.randrange(7)}"
        for _ in range(random.randint(1, most))
    ]
    return triples(*lines)


def runs_of(node):
    """The runs of sibling leaves, in order."""
    runs, is_open = [], False
    for child in node:
        if isinstance(child, list):
            runs += runs_of(child)
        elif is_open:
            runs[-1].append(child)
        else:
            runs.append([child])
        is_open = not isinstance(child, list)
    return runs


def ancestors(node, above=()):
    """The nodes above each leaf."""
    above = (*above, id(node))
    found = {}
    for child in node:
        found |= ancestors(child, above) if isinstance(child, list) else {child: set(above)}
    return found


def arrange(plan, record):
    """Walk a one-tree plan without paragraphs over triples of its own types, by recursion."""
    (root,) = to_roots(plan.row)
    leaf = [plan.leaves[0][message.type] for message in record.messages]
    link = [table(plan.row)[number, LINK] for number in leaf]
    run = {number: i for i, numbers in enumerate(runs_of(root)) for number in numbers}
    subject, target = zip(*([name for _, name in m.slots] for m in record.messages), strict=True)
    leads = [target[m] in subject and target[m] != subject[m] for m in range(len(leaf))]
    said, visited = [], set()

    def describe(entity):
        if entity in visited:
            return
        visited.add(entity)
        own = [
            m
            for number in leaves_of(root)
            for m in range(len(leaf))
            if (leaf[m], subject[m]) == (number, entity)
        ]
        own.sort(key=lambda m: (leaves_of(root).index(leaf[m]), leads[m]))
        own.sort(key=lambda m: bool(leads[m] and link[m] & LAST and target[m] not in visited))
        for m in own:
            said.append(m)
            if leads[m] and not link[m] & LATER:
                describe(target[m])
        for m in own:
            if leads[m]:
                describe(target[m])

    led_to = {target[m] for m in range(len(leaf)) if leads[m]}
    for entity in sorted(dict.fromkeys(subject), key=lambda e: (e in led_to, -subject.count(e))):
        describe(entity)
    groups = [[said[0]]]
    for before, m in zip(said, said[1:], strict=False):
        if subject[before] == subject[m]:
            same = run[leaf[before]] == run[leaf[m]]
        else:
            same = target[before] == subject[m] and link[before] & JOINED
        groups[-1].append(m) if same else groups.append([m])
    return tuple(map(tuple, groups))

"""A small corpus with fields, lists, links and paragraphs, and a plug-in that can say it."""

from random import Random

from plansmith.corpus.records import Message, Record
from plansmith.corpus.tagger.pipeline import tag_corpus
from plansmith.fitness.constraints.violations import Constraint
from plansmith.planner.cases import Case, Condition
from plansmith.planner.plan import Plan
from plansmith.planner.tree import to_row

FIELDS = ("colour", "size", "price", "origin", "finish", "shelf", "grade", "batch")
LINKS = ("owner", "home", "maker")
CONSTRAINTS = (Constraint(("colour",), ("size", "price")), Constraint(("owner",), ("home",)))
PLUGIN = "tests.fitness.rigs:say"
CALLS = []


def say(messages):
    CALLS.append(messages)
    clauses = [" ".join([message["type"], "is", *message["slots"].values()]) for message in messages]
    return "The " + " and the ".join(clauses) + "."


def make_record(random, number):
    if random.random() < 0.5:
        kinds = random.choices(FIELDS, k=random.choice([0, 1, 2, 2, 3, 20]))
        messages = [Message("name", (("value", f"Item{number}"),))]
        messages += [Message(kind, (("value", f"{kind[0]}x{i}"),)) for i, kind in enumerate(kinds)]
    else:
        pairs = [random.sample(["Ash", "Birch", "Cedar", "Dogwood"], 2) for _ in range(random.randint(1, 5))]
        messages = [Message(random.choice(LINKS), (("subject", a), ("object", b)), True) for a, b in pairs]
    texts = []
    for _ in range(random.choice([0, 1, 1, 2, 3])):
        shuffled = [{"type": m.type, "slots": dict(m.slots)} for m in random.sample(messages, len(messages))]
        sentences = [say(shuffled[at : at + 2]) for at in range(0, len(shuffled), 2)]
        texts.append("".join(sentence + random.choice([" ", " ", "\n\n"]) for sentence in sentences).strip())
    return Record(number, tuple(messages), tuple(texts))


def make_corpus(count, seed=0):
    random = Random(seed)
    return tag_corpus([make_record(random, number) for number in range(count)], "name", "en")


def make_plan(paragraphs=True):
    """`batch` is left to the leaf for other types, and makers have a tree of their own."""
    main, makers = Case(FIELDS[:-1] + LINKS), Case(LINKS[:2], Condition(object_of=("maker",)))
    first = len(main.types) + 1
    row = to_row([list(range(first)), list(range(first, first + 3))])
    return Plan((main, makers), row, paragraphs, open_fields=True)

"""`realize`: the ranked sentences for one bag of tags, from a run or from a tagged treebank."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from plansmith.corpus.errors import PlansmithError
from plansmith.corpus.readers.reading import to_record
from plansmith.corpus.readers.treebank import read_treebank
from plansmith.corpus.records import Value
from plansmith.files import Location
from plansmith.realizer.bags import Candidate, realize_bag
from plansmith.realizer.settings import RealizerSettings
from plansmith.realizer.treebank import learn_from_trees
from plansmith.runs import layout
from plansmith.runs.run import Run
from plansmith.runs.store import Store

_MOST_INSTANCES = 1000


def realize(
    source: Location,
    bag: Mapping[str, Any],
    *,
    best: int = 5,
    ordered: bool = False,
    exhaustive: bool = False,
    partial: bool = False,
    nearest: int | None = None,
) -> list[Candidate]:
    """The `best` single sentences for a bag of tags and their fillers; none if no sentence says them all.

    `source` is a run, or a treebank's file or folder. `ordered` keeps the bag's order, `exhaustive`
    searches without pruning, and `partial` lets a sentence leave tags out, as IGEN does. `nearest` is
    how many instances are selected, 0 for all; with a treebank, only their rules are used.

    >>> first, *others = realize("runs/towns", {"town": "Ely", "county": "Cambridgeshire"})
    >>> first.text
    'Ely is a town in Cambridgeshire.'
    """
    if nearest is not None and not 0 <= nearest <= _MOST_INSTANCES:
        raise PlansmithError(f"nearest must be from 0 (all) to {_MOST_INSTANCES:,}, not {nearest}")
    store = Store(source)
    if store.folder is None or (store.folder.is_dir() and store.exists(layout.MARKER)):
        run = Run(store)
        realizer, record = run.realizer(run.plan()), to_record(bag, run.schema)
    else:
        realizer = learn_from_trees(read_treebank(store.folder), RealizerSettings())
        record = to_record(bag, realizer.background.types)
    return realize_bag(realizer, record, best, ordered, exhaustive, complete=not partial, nearest=nearest)


def parse_bag(items: Sequence[str]) -> dict[str, Any]:
    """The native record of `TAG=FILLER` and `SUBJECT|PREDICATE|OBJECT` arguments."""
    data: dict[str, list[Value]] = {}
    triples = []
    for item in items:
        tag, equals, filler = item.partition("=")
        if equals and "|" not in tag:
            data.setdefault(tag, []).append({"true": True, "false": False}.get(filler, filler))
        elif item.count("|") == 2:
            triples.append(item.split("|"))
        else:
            raise PlansmithError(f"{item!r} is neither TAG=FILLER nor SUBJECT|PREDICATE|OBJECT")
    return {"data": data, "triples": triples}


def ranking(candidates: Sequence[Candidate]) -> Iterator[str]:
    """Two lines for each candidate."""
    for rank, candidate in enumerate(candidates, 1):
        yield f"{rank}. {candidate.text}"
        nearest = candidate.nearest or "(a pattern of the language)"
        yield f"   score {candidate.score:.3f}, cosine {candidate.cosine:.3f} with: {nearest}"

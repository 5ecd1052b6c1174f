"""What the search finds, over several seeds: on simulated briefings, and on WebNLG's and E2E's dev splits.

The public corpora are scored by the functions of the yardstick that is kept beside them. Each figure
is given as its mean, least and greatest value over the seeds.
"""

import argparse
import json
import runpy
import sys
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from statistics import fmean
from typing import Any

from benchmarks.public import data_folder
from benchmarks.search_learning import Learner
from benchmarks.search_simulated import FEW_CONSTRAINTS, Briefings
from plansmith.corpus.facts.table import Facts
from plansmith.corpus.readers.reading import read_corpus, to_record
from plansmith.planner.plan import Plan
from plansmith.realizer.text import Text
from plansmith.realizer.writer import Writer
from plansmith.settings import make_job
from plansmith.views.output_formats import to_dict

Results = Iterator[tuple[str, dict[str, float]]]
LEFT_OUT = ("Airport", "Food", "SportsTeam")


def simulated(seeds: Sequence[int]) -> Results:
    """The paper's experiment, with the default search and with the paper's."""
    for seed in seeds:
        briefings = Briefings(seed)
        yield "default", briefings.experiment("default")
        yield "paper", briefings.experiment("paper")
        yield "paper_few_constraints", briefings.experiment("paper", **FEW_CONSTRAINTS)


def _part(item: dict[str, Any], *keys: str) -> dict[str, Any]:
    return {key: item[key] for key in ("id", "data", "triples", *keys) if key in item}


def public(name: str, left_out: Sequence[str], seeds: Sequence[int]) -> Results:
    """The default search beside the pair-count order and the best of its own first population."""
    data = data_folder()
    yardstick = runpy.run_path(str(data.parent / "tools" / "yardstick.py"))
    if name == "e2e":
        train, dev = (yardstick["read_e2e"](data / "e2e" / f"{split}.csv") for split in ("train", "dev"))
        score = yardstick["score_records"]
    else:
        train, dev = (yardstick["read_webnlg"](data / "webnlg" / split) for split in ("train", "dev"))
        train = [item for item in train if item["category"] not in left_out]
        score = partial(yardstick["score_webnlg"], seen={item["category"] for item in train})
    learner = Learner(read_corpus([_part(item, "texts") for item in train]))
    writer = Writer(learner.realizer)
    records = [learner.realizer.domain.facts(to_record(_part(item))) for item in dev]
    wanted = ("bleu_unseen", "order_unseen") if left_out else ("bleu", "order")

    def write(plan: Plan, facts: Facts) -> Text:
        casting = writer.cast(facts, plan.select(facts).kept)
        return writer.write(facts, casting, plan.arrange(facts, casting.cover.planned))

    def scores(plan: Plan) -> dict[str, float]:
        texts = (write(plan, facts) for facts in records)
        return {key: value for key, value in score(dev, list(map(to_dict, texts))).items() if key in wanted}

    for search in learner.searches(make_job(generations=0), seeds):
        yield "generation_0", scores(search.best_plan())
    for search in learner.searches(make_job(), seeds):
        yield "default", scores(search.best_plan()) | {"generations": search.generation}
    yield "pair_counts", scores(search.start.baselines["pair counts"])


EXPERIMENTS: dict[str, Callable[[Sequence[int]], Results]] = {
    "simulated": simulated,
    "webnlg": partial(public, "webnlg", ()),
    "webnlg_unseen": partial(public, "webnlg", LEFT_OUT),
    "e2e": partial(public, "e2e", ()),
}


def main() -> None:
    """Run the experiments, with each result on standard error as it comes."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=list(EXPERIMENTS), action="append", help="run only this experiment")
    parser.add_argument("--seeds", type=int, default=5, help="how many seeds, from 0 up")
    arguments = parser.parse_args()
    summary: dict[str, dict[str, dict[str, list[float]]]] = {}
    for name in arguments.only or EXPERIMENTS:
        found = defaultdict(list)
        for planner, figures in EXPERIMENTS[name](range(arguments.seeds)):
            print(name, planner, {key: round(value, 3) for key, value in figures.items()}, file=sys.stderr)
            for key, value in figures.items():
                found[planner, key].append(value)
        for (planner, key), values in found.items():
            spread = [round(figure(values), 3) for figure in (fmean, min, max)]
            summary.setdefault(name, {}).setdefault(planner, {})[key] = spread
    print(json.dumps(summary))


if __name__ == "__main__":
    main()

"""What the search finds, over several seeds: on simulated briefings, and on the public corpora's dev splits.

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
from plansmith.corpus.languages import LANGUAGES
from plansmith.corpus.readers.reading import read_corpus, to_record
from plansmith.planner.plan import Plan
from plansmith.realizer.text import Text
from plansmith.realizer.writer import Writer
from plansmith.settings import make_job
from plansmith.views.output_formats import to_dict

Results = Iterator[tuple[str, dict[str, float]]]
LEFT_OUT = ("Airport", "Food", "SportsTeam")

EFFORTS = {"effort_10": (3, 67), "effort_100": (10, 200)}
"""Times the default population, and the generations in place of at most 20."""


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
    """The default search beside the pair-count order, the best of its first population, and other efforts."""
    data = data_folder()
    yardstick = runpy.run_path(str(data.parent / "tools" / "yardstick.py"))
    if name == "e2e":
        train, dev = (yardstick["read_e2e"](data / "e2e" / f"{split}.csv") for split in ("train", "dev"))
        score = yardstick["score_records"]
    elif name == "weather":
        train, dev = (yardstick["read_jsonl"](data / name / f"{split}.jsonl") for split in ("train", "dev"))
        score = partial(yardstick["score_reports"], name)
    else:
        train, dev = (yardstick["read_webnlg"](data / "webnlg" / split) for split in ("train", "dev"))
        train = [item for item in train if item["category"] not in left_out]
        score = partial(yardstick["score_webnlg"], seen={item["category"] for item in train})
    learner = Learner(read_corpus([_part(item, "texts") for item in train]))
    records = [learner.realizer.domain.facts(to_record(_part(item))) for item in dev]
    wanted = ("bleu_unseen", "order_unseen") if left_out else ("bleu", "order", "false")

    def write(writer: Writer, plan: Plan, facts: Facts) -> Text:
        casting = writer.cast(facts, plan.select(facts).kept)
        return writer.write(facts, casting, plan.arrange(facts, casting.cover.planned))

    def scores(plan: Plan) -> dict[str, float]:
        realizer = learner.realizer
        edits = plan.rules.edits(realizer.background.types, LANGUAGES[realizer.language])
        texts = map(partial(write, Writer(realizer.edited(edits)), plan), records)
        return {key: value for key, value in score(dev, list(map(to_dict, texts))).items() if key in wanted}

    for search in learner.searches(make_job(generations=0), seeds):
        yield "generation_0", scores(search.best_plan())
    yield "pair_counts", scores(search.start.baselines["pair counts"])
    settings: dict[str, dict[str, Any]] = {"trees_only": {"choices": 0}, "default": {}}
    for label, (times, generations) in EFFORTS.items() if name == "weather" else ():
        settings[label] = {"population": times * len(search.population), "generations": generations}
    for label, own in settings.items():
        for search in learner.searches(make_job(search=own), seeds):
            work = {"generations": search.generation, "planners": search.history[-1]["evaluated"]}
            yield label, scores(search.best_plan()) | work


EXPERIMENTS: dict[str, Callable[[Sequence[int]], Results]] = {
    "simulated": simulated,
    "weather": partial(public, "weather", ()),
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

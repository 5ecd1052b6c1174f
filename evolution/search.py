"""The genetic search (Duboue and McKeown, sections 2 and 3), as a strategy for DEAP's loop."""

import json
import math
from collections.abc import Callable, Mapping
from typing import Any, Literal, Protocol

import numpy as np
from deap import algorithms, base, tools
from numpy.typing import NDArray

from plansmith.evolution.breeding import Breeder, Brood
from plansmith.evolution.settings import SearchSettings
from plansmith.evolution.start import Start
from plansmith.planner.plan import Plan
from plansmith.planner.tree import Rows, count_nodes

_FAMOUS = 4
"""The size of the hall of fame. The held-back records judge each planner that enters it."""


class BatchScores(Protocol):
    """The fitnesses of a batch of planners."""

    @property
    def violations(self) -> NDArray[np.int64]:
        """Minus F_C."""

    @property
    def alignment(self) -> NDArray[np.float64]:
        """F_A, or minus infinity where it was not computed."""

    @property
    def regenerations(self) -> int:
        """How many texts were regenerated."""

    @property
    def saved(self) -> int:
        """How many were not, because of F_C."""


class Evaluate(Protocol):
    """The one function that the search sees."""

    def __call__(self, rows: Rows, part: Literal["training", "held_back"], /) -> BatchScores: ...


class Fitness(base.Fitness):  # type: ignore[misc]
    """F_C and then F_A: a planner without a violation outranks any other."""

    weights = (1.0, 1.0)


class Planner:
    """An individual of the population."""

    def __init__(self, row: Rows, values: tuple[float, ...] = ()) -> None:
        self.row = row
        self.fitness = Fitness(values)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Planner) and np.array_equal(self.row, other.row)

    def __deepcopy__(self, memo: object) -> "Planner":
        return Planner(self.row.copy(), self.fitness.values)


def _rows(planners: list[Planner]) -> Rows:
    return np.array([planner.row for planner in planners], np.int16)


def _values(planners: list[Planner]) -> NDArray[np.float64]:
    return np.array([planner.fitness.wvalues for planner in planners], np.float64)


def _planners(rows: Rows, values: NDArray[np.float64]) -> list[Planner]:
    return [Planner(row.copy(), tuple(pair)) for row, pair in zip(rows, values.tolist(), strict=True)]


def _distinct(planners: list[Planner]) -> list[Planner]:
    """The first planner of each fitness. Its equals nearly always write the same texts."""
    firsts: dict[tuple[float, ...], Planner] = {}
    for planner in planners:
        firsts.setdefault(planner.fitness.wvalues, planner)
    return list(firsts.values())


class Search:
    """A search that can be saved after any generation, and goes on from there as if it never stopped."""

    def __init__(
        self,
        start: Start,
        settings: SearchSettings,
        seed: int,
        state: Mapping[str, NDArray[Any]] | None = None,
    ) -> None:
        self.start = start
        self.settings = settings
        self.population: list[Planner] = []
        """Best first."""
        self._random = np.random.default_rng(seed)
        self._hall = tools.HallOfFame(_FAMOUS)
        self._logbook = tools.Logbook()
        self._champion = Planner(start.choices.genomes(start.plan.row), (-math.inf, -math.inf))
        """The planner that does best on the held-back records, with its fitness there."""
        self._champion_training: float | None = None
        """Its F_A on the training records, where another planner may do better."""
        self._tally = {"gained": 0, "evaluated": 0, "regenerations": 0, "saved": 0}
        self._breeder = Breeder(start, settings, self._random)
        self._size = start.planners(settings)
        self._survivors: list[Planner] = []
        self._brood: Brood | None = None
        """With the survivors, what `_generate` leaves for `_update`."""
        if state is not None:
            self._restore(state)

    @property
    def generation(self) -> int:
        """The last generation that is complete. The first population is 0, and before it comes -1."""
        return len(self._logbook) - 1

    @property
    def history(self) -> list[dict[str, Any]]:
        """One entry for each generation.

        `best` and `mean` are the population's F_A, or F_C until some planner has F_A. `training` and
        `held_back` are the F_A of `best_plan`.
        """
        return list(self._logbook)

    @property
    def done(self) -> bool:
        """Whether the settings' generations are complete, or the search has stalled or met its cap."""
        return self._due <= 0

    @property
    def _due(self) -> int:
        """How many more generations will run even if none gains."""
        settings = self.settings
        if settings.generations is not None:
            return settings.generations - self.generation
        return min(self._tally["gained"] + settings.patience, settings.most_generations) - self.generation

    @property
    def capped(self) -> bool:
        """Whether `most_generations` ended the search before it had stopped gaining."""
        return self.settings.generations is None and self.done and not self._stalled

    @property
    def _stalled(self) -> bool:
        return self.generation - self._tally["gained"] >= self.settings.patience

    def follow(self, history: list[dict[str, Any]]) -> None:
        """Breed a first population after the generations of an earlier search, and count on from those."""
        for entry in history:
            self._logbook.record(**entry)
            self._tally = {name: entry.get(name, self.generation) for name in self._tally}

    def best_plan(self) -> Plan:
        """The plan that does best on the held-back records, or on all if none is; of equals, the smallest."""
        return self.start.choices.plan(self.start.plan, self._champion.row)

    def run(self, evaluate: Evaluate, completed: Callable[[], None] = lambda: None) -> None:
        """Search to the end, and call `completed` after each generation.

        If that or `evaluate` raises, the search stands at its last complete generation.
        """
        mark = self._mark()

        def update(children: list[Planner]) -> None:
            nonlocal mark
            self._update(children, evaluate)
            mark = self._mark()
            completed()

        toolbox = base.Toolbox()
        toolbox.register("generate", self._generate)
        toolbox.register("evaluate", self._fitnesses, evaluate=evaluate)
        # A batch is scored in one call, which the back end spreads over threads or actors.
        toolbox.register("map", lambda score, planners: score(planners))
        toolbox.register("update", update)
        try:
            # DEAP's loop takes a fixed count, and each gain puts off the end.
            while not self.done:
                algorithms.eaGenerateUpdate(toolbox, self._due, verbose=False)
        except BaseException:
            self._random.bit_generator.state, self._tally, hall = mark
            self._refill_hall(hall)
            raise

    def _mark(self) -> tuple[Mapping[str, Any], dict[str, int], list[Planner]]:
        """All that a generation changes before its last evaluation."""
        return self._random.bit_generator.state, dict(self._tally), list(self._hall)

    def _generate(self) -> list[Planner]:
        """The first population, or the children of those who survive."""
        if not self.population:
            return [Planner(row.copy()) for row in self._breeder.first_population()]
        ranked = _distinct(self.population) if self.settings.distinct else self.population
        self._survivors = ranked[: max(1, round(self._size * (1 - self.settings.replaced)))]
        self._brood = self._breeder.breed(_rows(self._survivors), max(1, self._size - len(self._survivors)))
        return [Planner(row.copy()) for row in self._brood.rows]

    def _update(self, children: list[Planner], evaluate: Evaluate) -> None:
        """Pool the children's gains, select the next population, and have its best judged."""
        candidates = self._survivors + children + self._pooled(children, evaluate)
        population = tools.selBest(candidates, self._size, fit_attr="fitness.wvalues")
        famous = list(self._hall)
        self._hall.update(population[:_FAMOUS])
        entrants = [planner for planner in self._hall if planner not in famous]
        if not self.population:
            # The starting plan goes first, so that no search ends with one that does worse.
            entrants[:0] = [one for one in population if one == self._champion][:1]
        self._judge(entrants, evaluate)
        self.population = population
        self._log()

    def _pooled(self, children: list[Planner], evaluate: Evaluate) -> list[Planner]:
        brood = self._brood
        if not self.settings.pooled or brood is None or not len(brood.parents):
            return []
        before, after = _values(self._survivors)[brood.parents, 1], _values(children)[: len(brood.parents), 1]
        gains = np.subtract(after, before, out=np.zeros(len(after)), where=np.isfinite(before))
        rows = self._breeder.pool(self._survivors[0].row, brood.mutations, gains)
        return _planners(rows, self._score(rows, evaluate)) if len(rows) else []

    def _fitnesses(self, planners: list[Planner], evaluate: Evaluate) -> list[tuple[float, ...]]:
        return list(map(tuple, self._score(_rows(planners), evaluate).tolist()))

    def _score(self, rows: Rows, evaluate: Evaluate) -> NDArray[np.float64]:
        """F_C and F_A of each row, on the training records."""
        scores = evaluate(rows, "training")
        self._tally["evaluated"] += len(rows)
        self._tally["regenerations"] += scores.regenerations
        self._tally["saved"] += scores.saved
        return np.stack((-scores.violations, scores.alignment), axis=1)

    def _judge(self, entrants: list[Planner], evaluate: Evaluate) -> None:
        training = {one.row.tobytes(): one.fitness.values[1] for one in entrants}
        if self.start.held_back and entrants:
            judged = evaluate(_rows(entrants), "held_back").alignment
            # F_C reads no text, so it has been counted on all the records already.
            values = np.stack((_values(entrants)[:, 0], judged), axis=1)
            entrants = _planners(_rows(entrants), values)
        best = max([self._champion, *entrants], key=lambda one: (one.fitness.wvalues, -self._size_of(one)))
        if best.fitness > self._champion.fitness:
            self._tally["gained"] = self.generation + 1
        if best is not self._champion:
            fitness = training[best.row.tobytes()]
            self._champion, self._champion_training = best, fitness if math.isfinite(fitness) else None

    def _size_of(self, planner: Planner) -> int:
        choices = self.start.choices
        return int(count_nodes(choices.split(planner.row)[0]) + choices.changes(planner.row))

    def _log(self) -> None:
        values = _values(self.population)
        aligned = bool(np.isfinite(values[0, 1]))
        shown = values[np.isfinite(values[:, 1]), 1] if aligned else values[:, 0]
        held_back = self._champion.fitness.values[1]
        self._logbook.record(
            generation=self.generation + 1,
            best=float(shown[0]),
            mean=math.fsum(shown.tolist()) / len(shown),
            stage="F_A" if aligned else "F_C",
            violations=int(-values[0, 0]),
            training=self._champion_training,
            held_back=held_back if self.start.held_back and math.isfinite(held_back) else None,
            **{name: self._tally[name] for name in ("evaluated", "regenerations", "saved")},
        )

    def _refill_hall(self, planners: list[Planner]) -> None:
        self._hall.clear()
        # The hall puts a newcomer before its equals.
        for planner in reversed(planners):
            self._hall.insert(planner)

    def state(self) -> dict[str, NDArray[Any]]:
        """All that an exact resume needs, as plain arrays."""
        notes = {"random": self._random.bit_generator.state, "tally": self._tally, "history": self.history}
        state: dict[str, NDArray[Any]] = {"notes": np.frombuffer(json.dumps(notes).encode(), np.uint8)}
        for name, planners in (
            ("population", self.population),
            ("hall", self._hall),
            ("champion", [self._champion]),
        ):
            state[name] = _rows(list(planners))
            state[f"{name}_fitness"] = _values(list(planners))
        return state

    def _restore(self, state: Mapping[str, NDArray[Any]]) -> None:
        self.population, hall, (self._champion,) = (
            _planners(state[name], state[f"{name}_fitness"]) for name in ("population", "hall", "champion")
        )
        self._refill_hall(hall)
        notes = json.loads(state["notes"].tobytes())
        self._random.bit_generator.state = notes["random"]
        self._tally = notes["tally"]
        for entry in notes["history"]:
            self._logbook.record(**entry)
            self._champion_training = entry["training"]

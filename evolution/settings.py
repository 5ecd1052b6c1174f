"""What a user can set about the search."""

from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field

PAPER: dict[str, Any] = {
    "population": 2000,
    "generations": 20,
    "replaced": 0.25,
    "distinct": False,
    "mutation": 0.4,
    "small_moves": 0.0,
    "shuffle": 0.6,
    "crossover": "subtrees",
    "pooled": 0,
    "choices": 0.0,
    "first_population": "random",
    "cases": 0,
    "held_back": 0.0,
}
"""Where the search of Duboue and McKeown (2002, section 3) differs from the default."""


class SearchSettings(BaseModel):
    """The `[search]` table of a job."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    population: int | None = Field(default=None, ge=2, le=100_000)
    """The number of planners. If unset, 80 and one for each leaf and two for each choice, up to 600."""
    generations: int | None = Field(default=None, ge=0)
    """Run exactly this many generations. If unset, stop when the held-back records stop gaining."""
    patience: int = Field(default=5, ge=1)
    """The number of generations without a gain after which the search stops."""
    most_generations: int = Field(default=20, ge=0)
    """The search stops here even if it still gains, unless `generations` is set."""
    held_back: float = Field(default=0.2, ge=0, le=0.5)
    """The share of the records that only judge the best planners, and breed none."""

    replaced: float = Field(default=0.9, gt=0, le=1)
    """The share of the population, from the worst up, that each generation replaces."""
    distinct: bool = True
    """Whether only one planner of each fitness survives, so that copies do not crowd out the rest."""
    mutation: float = Field(default=0.95, ge=0, le=1)
    """The share of the children that mutation makes. Crossover makes the rest."""
    small_moves: float = Field(default=0.95, ge=0, le=1)
    """The share of the mutations that move, split or merge groups, or change how a link is followed."""
    shuffle: float = Field(default=1.0, ge=0, le=1)
    """The share of the other mutations that shuffle a node. The rest insert or delete one."""
    crossover: Literal["subtrees", "graft"] = "graft"
    """The paper's crossover, or one subtree of a parent grafted into the other."""
    tournament: int = Field(default=2, ge=1)
    """Each parent is the best of this many survivors."""
    pooled: int = Field(default=20, ge=0)
    """How many children of each generation combine the mutations that gained in it."""

    choices: float = Field(default=0.6, ge=0, le=1)
    """The most of the mutations that change a `say` rule or prefer a wording. At 0, only trees evolve."""

    first_population: Literal["statistics", "random"] = "statistics"
    """Start around the order and grouping that the texts show, or from random trees."""
    first_mutations: int = Field(default=40, ge=0)
    """The number of mutations, insertions and shuffles in turn, that make a random tree."""
    cases: int = Field(default=12, ge=0, le=50)
    """The most trees that may stand behind tests on the entity."""

    obeyed: float = Field(default=0.95, gt=0.5, le=1)
    """The share of the texts that must obey a precedence for it to be a constraint."""
    significance: float = Field(default=0.01, ge=0, le=1)
    """The level of the sign test that a constraint must also pass. At 0, none is mined."""

    def planners(self, decisions: int) -> int:
        """The size of the population."""
        return self.population or min(80 + decisions, 600)

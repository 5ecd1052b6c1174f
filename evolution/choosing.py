"""Mutation and crossover on the genes that say where a type is said and where a wording is preferred."""

import numpy as np
from numpy.typing import NDArray

from plansmith.evolution.operators import AMOUNT, CHOOSE, FIRST, SECOND, Mutations
from plansmith.planner.choices import ALWAYS, CONSTANTS, NEVER, TESTS, Choice, Choices
from plansmith.planner.tree import Rows

_UNCONDITIONAL = 0.25
"""How often a wording is first preferred without a test."""
_MOVE, _DROP, _UNDO = 0.45, 0.15, 0.1
"""The shares of a rule's mutations that move a threshold, drop a test, and go back to the start."""
_IN_USE = 3.0
"""How much likelier a rule that the parent has is to be changed, than another to be made."""


def choose(genes: Rows, mutations: Mutations, owners: NDArray[np.int64]) -> None:
    """Apply mutations to genomes' genes, in place. Each sets gene SECOND of choice FIRST to AMOUNT."""
    for owner, (choice, place, test) in zip(
        owners.tolist(), mutations[:, [FIRST, SECOND, AMOUNT]].tolist(), strict=True
    ):
        if test == NEVER:
            genes[owner, choice] = ALWAYS
        genes[owner, choice, place] = test


def cross_choices(mothers: Rows, fathers: Rows, random: np.random.Generator) -> Rows:
    """Each choice whole, from either parent."""
    return np.where(random.random((*mothers.shape[:2], 1)) < 0.5, mothers, fathers)


class Chooser:
    """Draws mutations for the choices of one search."""

    def __init__(self, choices: Choices, random: np.random.Generator) -> None:
        self._choices, self._random = choices.all, random
        self._efforts = np.array([one.effort for one in choices.all])
        # Choices that touch many texts matter more, but have no more ways to go.
        self._weights = np.sqrt(self._efforts) * [
            1 + (len(one.tests) > len(CONSTANTS)) for one in choices.all
        ]

    def draw(self, parents: Rows, effort: float) -> Mutations:
        """A new mutation for each of the first parents: as many as are found, and as `effort` allows."""
        found: dict[tuple[int, int, int], None] = {}
        touched: set[int] = set()
        for _ in range(4 * len(parents) if self._choices else 0):
            if len(found) == len(parents):
                break
            genes = parents[len(found)]
            weights = np.cumsum(self._weights * np.where(genes[:, 0] == NEVER, 1, _IN_USE))
            choice = int(np.searchsorted(weights, self._random.random() * weights[-1]))
            # A second mutation of one choice mostly asks for texts that the first has had written.
            if choice not in touched and touched and self._efforts[[*touched, choice]].sum() > effort:
                continue
            place, test = self._change(self._choices[choice], genes[choice].tolist())
            if test != genes[choice, place]:
                found[choice, place, test] = None
                touched.add(choice)
        return np.array([(CHOOSE, *one) for one in found], np.int64).reshape(-1, 4)

    def _change(self, choice: Choice, genes: list[int]) -> tuple[int, int]:
        """The place of a gene, and a test for it."""
        luck, tested = self._random.random(), [at for at, gene in enumerate(genes) if gene > NEVER]
        if genes[0] == NEVER:
            return 0, ALWAYS if luck < _UNCONDITIONAL else self._aimed(choice)
        place = tested[self._random.integers(len(tested))] if tested else 0
        if luck < _UNDO:
            return (0, NEVER) if choice.wording else (place, choice.start[place])
        if tested and luck < _UNDO + _DROP:
            return place, ALWAYS
        if tested and luck < _UNDO + _DROP + _MOVE:
            return place, self._moved(choice, genes[place])
        free = [at for at in range(TESTS) if genes[at] == ALWAYS]
        return free[0] if free and self._random.random() < 0.5 else place, self._aimed(choice)

    def _aimed(self, choice: Choice) -> int:
        aims = np.cumsum(choice.aims)
        return int(np.searchsorted(aims, self._random.random() * aims[-1], "right")) if aims[-1] else ALWAYS

    def _moved(self, choice: Choice, gene: int) -> int:
        """A test on the same column with a threshold nearby, if there is one."""
        near = gene + int(self._random.geometric(0.5)) * (1 if self._random.random() < 0.5 else -1)
        inside = len(CONSTANTS) <= near < len(choice.tests)
        return near if inside and choice.tests[near].column == choice.tests[gene].column else gene

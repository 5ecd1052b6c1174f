"""The places in a sentence that its record fills."""

from typing import NamedTuple

from plansmith.realizer.phrasebook.notation import Placeholder


class Hole(NamedTuple):
    """Where an entity is written, or words that stand for it."""

    entity: int
    bare: bool = False
    words: str = ""
    """A pronoun or a paraphrase, in place of the name."""
    agreeing: str = ""
    """The word before it, if its form depends on the name."""
    echo: str = ""
    """The word after it with its space, to be left out if the name ends in it: "the 2011 season season"."""
    slot: tuple[int, Placeholder, bool] | None = None
    """A computed slot, after its fact and before whether it means that fact's whole list."""
    fact: int = -1
    """The fact that a paraphrase says."""
    owner: bool = False
    """Whether it is in the genitive."""
    again: bool = False
    """Whether the text has named it before."""
    near: bool = False
    """Whether the sentence before ended in it, or one has called it by a noun: "the Serie A league"."""

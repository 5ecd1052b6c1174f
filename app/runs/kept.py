"""What `learn --keep` takes from an earlier run, and its report of what it changed."""

from dataclasses import dataclass, replace
from typing import NamedTuple, Self

from pydantic import TypeAdapter

from plansmith.files import Location
from plansmith.realizer.learned import Background, Learned
from plansmith.realizer.phrasebook.wording import Wording
from plansmith.runs import layout
from plansmith.runs.run import Run


@dataclass(frozen=True)
class Kept:
    """All that a run writes with. The new run has a copy, and so does not depend on the old one."""

    plan: str
    background: Background
    learned: Learned
    deleted: tuple[str, ...]
    """The ids of the wordings that the user took out of the phrasebook."""

    @classmethod
    def of(cls, location: Location) -> Self:
        run = Run(location)
        run.plan()  # So that a mistake in it is named before any work.
        realizer, book = run.realizer(), run.phrasebook()
        learned = {wording.id for wording in run.learned_phrasebook().wordings}
        # No text can refute what the user wrote.
        own = [one if one.id in learned else one._replace(support=(0, 0)) for one in book.wordings]
        return cls(
            run.text(layout.PLAN),
            realizer.background,
            replace(realizer.learned, phrasebook=book._replace(wordings=tuple(own))),
            tuple(sorted(learned.difference(wording.id for wording in own))),
        )

    @staticmethod
    def from_json(text: str) -> "Kept":
        return TypeAdapter(Kept).validate_json(text)

    def to_json(self) -> str:
        return TypeAdapter(Kept).dump_json(self).decode()


class Refutation(NamedTuple):
    """A kept wording that the new texts speak against."""

    wording: Wording
    uses: int
    chances: int
    """Where it no longer holds: the texts that have it, of those that say its facts."""
    narrowed: tuple[str, ...]
    """The conditions under which it stays; none if it is gone."""


class Revision(NamedTuple):
    """How a run differs from the one that it kept."""

    types: tuple[str, ...]
    """Those that the kept plan had no place for."""
    added: tuple[Wording, ...]
    refuted: tuple[Refutation, ...]
    words: dict[str, dict[str, str | None]]
    """A type -> a value -> the words that were added for it, or None where they were refuted."""
    records: int = 0
    changed: dict[str, list[str | int]] = {}
    """Each cause -> the ids of the training records whose texts it changes."""


def read_revision(run: Run) -> Revision | None:
    """None unless the run was learned with `keep`."""
    data = run.store.read_if_there(layout.REVISION)
    return None if data is None else TypeAdapter(Revision).validate_json(data)

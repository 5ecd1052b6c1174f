"""WordNet's database files, read whole. Only the building of the table needs them."""

from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

_PARTS = {"n": "noun", "v": "verb", "a": "adj", "r": "adv"}


@dataclass(eq=False)
class Synset:
    """One meaning, and the words that have it."""

    part: str
    file: int
    """The number of its lexicographer's file, which is its broadest class."""
    words: list[str]
    gloss: str
    frames: set[int]
    """For a verb, the numbers of the sentence frames that it fits."""
    links: list[tuple[str, "Synset", int, int]] = field(default_factory=list)
    """Each with its symbol and, where it joins two words, their places from 1."""

    def linked(self, *symbols: str) -> list["Synset"]:
        """The meanings that some kinds of link lead to."""
        return [other for symbol, other, _, _ in self.links if symbol in symbols]

    @cached_property
    def ancestors(self) -> dict["Synset", int]:
        """Itself and all that it is a kind or an instance of, each with its distance."""
        found = {self: 0}
        for parent in self.linked("@", "@i"):
            for one, steps in parent.ancestors.items():
                found[one] = min(steps + 1, found.get(one, steps + 1))
        return found


class Database:
    """The files of WordNet 3.0 in one folder."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        places = self._read_synsets()
        self.synsets = list(places.values())
        self.senses: dict[tuple[str, str], list[Synset]] = {}
        """A word in lower case and its part of speech -> its meanings, the commonest first."""
        for part, name in _PARTS.items():
            for cells in map(str.split, self._lines(f"index.{name}")):
                self.senses[cells[0], part] = [places[part, place] for place in cells[-int(cells[2]) :]]
        self.uses = Counter[tuple[str, str, int]]()
        """How often a word, as a part of speech, was tagged with its nth meaning."""
        for key, number, count in map(str.split, self._lines("cntlist.rev")):
            word, _, rest = key.partition("%")
            self.uses[word, "nvara"[int(rest[0]) - 1], int(number)] += int(count)

    def _lines(self, name: str) -> list[str]:
        lines = (self._folder / name).read_text(encoding="latin-1").splitlines()
        return [line for line in lines if not line.startswith(" ")]

    def _read_synsets(self) -> dict[tuple[str, str], Synset]:
        places, pointers = {}, {}
        for part, name in _PARTS.items():
            for line in self._lines(f"data.{name}"):
                data, _, gloss = line.partition(" | ")
                place, file, _, count, *cells = data.split()
                end = 2 * int(count, 16)
                last = end + 1 + 4 * int(cells[end])
                words = [word.partition("(")[0] for word in cells[:end:2]]
                frames = set(map(int, cells[last + 2 :: 3]))
                places[part, place] = own = Synset(part, int(file), words, gloss.strip(), frames)
                pointers[own] = [cells[at : at + 4] for at in range(end + 1, last, 4)]
        for own, found in pointers.items():
            for symbol, place, part, ends in found:
                other = places[part.replace("s", "a"), place]
                own.links.append((symbol, other, int(ends[:2], 16), int(ends[2:], 16)))
        return places

    def named(self, name: str) -> Synset:
        """The meaning with a name such as `region.n.3`."""
        word, part, number = name.split(".")
        return self.senses[word, part][int(number) - 1]

    def total_uses(self, word: str, part: str) -> int:
        """How often a word was tagged as a part of speech."""
        return sum(self.uses[word, part, at + 1] for at in range(len(self.senses.get((word, part), ()))))

    def shares(self, word: str, part: str) -> dict[Synset, float]:
        """How likely each meaning of a word is, names aside. Untagged ones go by their order.

        The root of a count is taken, since the tagged texts are of other matters than records are.
        """
        weights = {
            sense: self.uses[word, part, number] ** 0.5 + 1 / number
            for number, sense in enumerate(self.senses.get((word, part), ()), 1)
            if word in sense.words
        }
        return {sense: weight / sum(weights.values()) for sense, weight in weights.items()}

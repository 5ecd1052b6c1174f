"""The words of a grammar, numbered, each with its case and its spacing."""

from collections.abc import Iterable

TIGHT = "\b"
"""At either end of a word: no space on that side."""
SLOT_WORD = "\0"
"""While a corpus is read, it begins a word that stands for a computed slot: the rest is its expression."""

_CLOSING = frozenset(",;:.!?)]}%")


def written(token: str, tight_left: bool = False, tight_right: bool = False) -> str:
    """A token marked with the sides on which it takes no space. Slips of spacing are evened out."""
    if token in _CLOSING or token[0] in "'’" and len(token) > 1:
        tight_left, tight_right = True, False
    elif token in ("(", "["):
        tight_left, tight_right = False, True
    elif token == "-":
        tight_left = tight_right = tight_left or tight_right
    return TIGHT * tight_left + token + TIGHT * tight_right


def join(words: Iterable[str]) -> str:
    """Words with a space wherever neither neighbour forbids one."""
    return " ".join(words).replace(f"{TIGHT} ", TIGHT).replace(f" {TIGHT}", TIGHT).replace(TIGHT, "")


class Lexicon:
    """Grows as words are met. It starts with those that `symbols` gives a name."""

    def __init__(self, genitive: str, conjunction: str) -> None:
        self.words = [TIGHT + genitive, f"{TIGHT}\ufffd", written(","), conjunction or written(",")]
        self.lower = [word.strip(TIGHT).lower() for word in self.words]
        """Each word without case or spacing."""
        self._numbers = {word: number for number, word in reversed(list(enumerate(self.words)))}

    def number(self, word: str) -> int:
        """The number of a word as `written` gives it."""
        number = self._numbers.get(word)
        if number is None:
            number = self._numbers[word] = len(self.words)
            self.words.append(word)
            self.lower.append(word.strip(TIGHT).lower())
        return number

    def among(self, words: Iterable[str]) -> frozenset[int]:
        """The numbers of the words met so far that are, in lower case, one of these."""
        wanted = frozenset(words)
        return frozenset(number for number, word in enumerate(self.lower) if word in wanted)

    def tokens(self) -> list[int]:
        """For each word, the first word that differs from it only in case or spacing."""
        first: dict[str, int] = {}
        return [first.setdefault(word, number) for number, word in enumerate(self.lower)]
